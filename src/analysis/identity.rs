//! What a pattern has been found to be, and the words for it.

use super::behaviour::Behaviour;
use super::census::Census;
use super::cycle::Cycle;
use super::figures::Figures;
use super::growth::Growth;
use crate::life::Point;

/// What [`identify`](super::identify) found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    /// The kind of pattern that it is, or becomes.
    pub behaviour: Behaviour,
    /// Set for whatever repeats as a whole; 1 for a still life.
    pub period: Option<u64>,
    /// How far it moves in one period.
    pub displacement: Point,
    /// Set along with the period, for two-state cells on squares.
    pub apgcode: Option<String>,
    /// The generations that pass before it repeats, dies or has become ash; 0 if it already has.
    pub settles_at: Option<u64>,
    /// The objects that it ends as, where there are more than one.
    pub ash: Option<Census>,
    /// The generations that were run.
    pub generations_run: u64,
    /// Set for a pattern that grows without end.
    pub(crate) growth: Option<Growth>,
    /// Set along with the period, unless going through it all would take too long.
    pub(crate) figures: Option<Figures>,
}

impl Identity {
    /// A spaceship's speed in the usual notation: `c/4 diagonal`, `2c/7 orthogonal`, `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        if self.behaviour != Behaviour::Spaceship {
            return None;
        }
        Cycle { period: self.period?, shift: self.displacement }.speed()
    }

    /// The finding as a sentence. `name` is the object's common name, if it has one.
    pub fn describe(&self, name: Option<&str>) -> String {
        if let Some(growth) = &self.growth {
            return describe_growth(growth);
        }
        let what = match (self.behaviour, self.period, self.settles_at) {
            (Behaviour::Dies, _, Some(0)) => return "Nothing is alive.".into(),
            (Behaviour::Dies, _, Some(end)) => {
                return format!("Dies out after {end} generation{}.", if end == 1 { "" } else { "s" });
            }
            (Behaviour::StillLife, ..) => "a still life".into(),
            (Behaviour::Oscillator, Some(period), _) => format!("an oscillator of period {period}"),
            (Behaviour::Spaceship, Some(period), _) => {
                let Point { x, y } = self.displacement;
                format!("a spaceship of period {period}, moving ({x}, {y}) at {}", self.speed().unwrap_or_default())
            }
            _ => match &self.ash {
                Some(ash) => format!("{} separate objects, some of them in flight", ash.object_count()),
                None => return format!("Still changing after {} generations.", self.generations_run),
            },
        };
        let what = name.map_or(what.clone(), |name| format!("{what}: the {name}"));
        match self.settles_at {
            Some(time) if time > 0 => {
                format!("After {time} generation{} it settles into {what}.", if time == 1 { "" } else { "s" })
            }
            _ => format!("This is {what}."),
        }
    }
}

fn describe_growth(growth: &Growth) -> String {
    let Point { x, y } = growth.displacement;
    let kind = growth.kind;
    match (growth.period, growth.speed()) {
        (Some(period), Some(speed)) => format!("This is a {kind} of period {period}, moving ({x}, {y}) at {speed}."),
        (Some(period), None) => match growth.stream_period {
            Some(shorter) => format!("This is a {kind} of period {period}, whose output alone has period {shorter}."),
            None => format!("This is a {kind} of period {period}."),
        },
        _ if kind == Behaviour::Quadratic => {
            "Its growth is quadratic: twice the time gives four times the cells.".into()
        }
        _ => "Its growth is linear, but no one source with a period was found.".into(),
    }
}
