//! What a pattern has been found to be, and the words for it.

use std::fmt;

use super::census::Census;
use super::cycle::Cycle;
use super::figures::Figures;
use super::growth::{Growth, GrowthKind};
use crate::life::Point;

/// What a pattern does in the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// It stays as it is.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats somewhere else.
    Spaceship,
    /// Nothing is left.
    Dies,
    /// It was not seen to repeat as a whole.
    #[default]
    Unknown,
}

impl fmt::Display for Behaviour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Dies => "dies",
            Self::Unknown => "unknown",
        })
    }
}

/// What [`identify`](super::identify) found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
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
    /// The objects that it ends as, where they fly apart and so never repeat as a whole.
    pub ash: Option<Census>,
    /// The generations that were run.
    pub generations_run: u64,
    /// Set for a pattern that grows without end, whose behaviour is unknown.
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
                Some(ash) => format!(
                    "{} separate objects, some of them in flight",
                    ash.objects.iter().map(|o| o.count).sum::<u64>()
                ),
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
        _ if kind == GrowthKind::Quadratic => {
            "Its growth is quadratic: twice the time gives four times the cells.".into()
        }
        _ => "Its growth is linear, but no one source with a period was found.".into(),
    }
}
