//! What comes of a placement that lasts: the ships that it takes in and sends out, and what else it changes.

use super::future::{Placement, STRIDE, TRIAL};
use super::part::clusters;
use super::trial::Trial;
use crate::analysis::examiner::Examiner;
use crate::engine::EngineError;
use crate::library::name_of;
use crate::life::{Blend, Cells, Point, Progress, Rect};

/// How far from the reaction ships are looked for. No ship crosses that between two looks.
const SURROUNDINGS: i64 = 64;
const GENERATIONS_PER_LOOK: u64 = 2 * STRIDE;
/// Nearer than this to the part, or to where a ship first touches, cells are still reacting.
const PART_MARGIN: i64 = 3;
const SHIP_MARGIN: i64 = 24;
/// A cell that has been added at the part for so many of the last looks is no passing spark.
const LOOKS_FOR_A_LEFTOVER: u64 = 8;
/// More changed cells than this are not told apart.
const MAX_CHANGED_CELLS: u128 = 1000;

/// The path of a ship that is in `area` at some time, and moves by `shift` in each period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lane {
    pub(crate) area: Rect,
    pub(crate) shift: Point,
}

impl Lane {
    fn heading(self) -> String {
        let north_or_south = ["north", "", "south"][(self.shift.y.signum() + 1) as usize];
        let west_or_east = ["west", "", "east"][(self.shift.x.signum() + 1) as usize];
        format!("{north_or_south}-{west_or_east}").trim_matches('-').into()
    }
}

/// Ships of one name and heading.
pub(super) struct Stream {
    name: String,
    pub(super) lane: Lane,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) taken: Vec<Stream>,
    pub(super) sent: Vec<Stream>,
    /// Whether cells that are no ships have come or gone.
    pub(super) changes_more: bool,
}

impl Outcome {
    /// `None` if the part and the board go on as they would alone.
    pub(super) fn of(
        placement: &Placement<'_>,
        trial: &mut Trial<'_>,
        examiner: &mut Examiner,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let future = trial.future;
        let site = placement.bounds_after(placement.contact).grown(if placement.part.is_ship() {
            SHIP_MARGIN
        } else {
            PART_MARGIN
        });
        let zone = site.grown(SURROUNDINGS);
        let alone_at = |time: u64| future.after(time).blend(&placement.cells_after(time), Blend::Or);
        let end = placement.start() + TRIAL;
        trial.begin(placement, Rect::WORLD)?;
        trial.engine.advance(TRIAL)?;
        if trial.engine.cells(Rect::WORLD)? == alone_at(end).clipped(future.rule.board().area()) {
            return Ok(None);
        }
        let mut outcome = Self::default();
        let mut leftover = Cells::filled(site);
        trial.begin(placement, Rect::WORLD)?;
        for time in (1..=TRIAL / GENERATIONS_PER_LOOK).map(|look| placement.start() + look * GENERATIONS_PER_LOOK) {
            trial.engine.advance(GENERATIONS_PER_LOOK)?;
            let joint = trial.engine.cells(zone)?;
            let alone = alone_at(time).clipped(zone);
            let mut look = Look { examiner, trial, site, zone, progress };
            let gained = joint.differing_from(&alone);
            if end - time < LOOKS_FOR_A_LEFTOVER * GENERATIONS_PER_LOOK {
                leftover = leftover.blend(&gained, Blend::Keep);
            }
            let gains_more = look.sort(&gained, &mut outcome.sent)?;
            let loses_more = look.sort(&alone.differing_from(&joint), &mut outcome.taken)?;
            outcome.changes_more = gains_more || loses_more;
        }
        outcome.changes_more |= !leftover.is_empty();
        Ok(Some(outcome))
    }

    pub(super) fn describe(&self) -> String {
        let sent = self.sent.iter().map(|stream| format!("{} to the {}", stream.name, stream.lane.heading()));
        let sent = sent.collect::<Vec<_>>().join(", ");
        let ships = match self.taken.first() {
            _ if !sent.is_empty() => format!("Out comes: {sent}"),
            Some(stream) => format!("The {} is absorbed", stream.name),
            None => "No ship comes out".into(),
        };
        if self.changes_more { format!("{ships}, and other cells change") } else { ships }
    }
}

struct Look<'a> {
    examiner: &'a mut Examiner,
    trial: &'a Trial<'a>,
    site: Rect,
    zone: Rect,
    progress: &'a Progress,
}

impl Look<'_> {
    /// Adds the ships among the cells to the streams, and tells whether there is anything else.
    fn sort(&mut self, cells: &Cells, streams: &mut Vec<Stream>) -> Result<bool, EngineError> {
        if cells.population() > MAX_CHANGED_CELLS {
            return Ok(true);
        }
        let rule = &self.trial.future.rule;
        let gap = 2 * i64::from(rule.range());
        let mut has_others = false;
        for cluster in clusters(cells, gap) {
            let is_whole = |area: &Rect| self.zone.encloses(area.grown(gap)) && area.intersection(self.site).is_none();
            let Some(area) = cluster.bounds().filter(is_whole) else { continue };
            let Some(ship) = self.examiner.examine(&cluster, self.progress)?.filter(|object| object.species.moves)
            else {
                has_others = true;
                continue;
            };
            let name = ship.species.apgcode.as_ref().and_then(|apgcode| name_of(apgcode, rule));
            let name = name.unwrap_or_else(|| "spaceship".into());
            if !streams.iter().any(|stream| stream.name == name && stream.lane.shift == ship.shift) {
                streams.push(Stream { name, lane: Lane { area, shift: ship.shift } });
            }
        }
        Ok(has_others)
    }
}
