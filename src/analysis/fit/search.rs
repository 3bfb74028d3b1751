//! Tries every placement, and keeps the nearest on each lane.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::collisions::one_of_each_collision;
use super::future::{Future, Placement};
use super::outcome::{Lane, Outcome};
use super::part::{MAX_PERIOD, Part, small_engine};
use super::trial::Trial;
use crate::analysis::allowance::Allowance;
use crate::analysis::examiner::Examiner;
use crate::engine::{EngineError, EngineSetup};
use crate::life::{Board, Cells, Orientation, Point, Progress, Rect, Start};

const MAX_SIDE: u64 = 256;
const MAX_POPULATION: u128 = 4096;
const MAX_RANGE: u32 = 16;
const MAX_FITS: usize = 64;
/// The longest period of a ship that is recognised.
const LONGEST_SHIP_PERIOD: u64 = 32;

/// A placement at which the part meets something, and survives.
#[derive(Debug, PartialEq)]
pub(crate) struct Fit {
    /// The part after `phase` generations alone. It is to be turned, and then moved.
    pub(crate) cells: Cells,
    pub(crate) phase: u64,
    pub(crate) turn: Orientation,
    pub(crate) by: Point,
    /// What comes of it, as a sentence without its stop.
    pub(crate) result: String,
    pub(crate) outputs: Vec<Lane>,
}

/// The fits of a part whose `cells` are measured from the cell `at`. Those come first that change nothing but ships,
/// then those that send one out, then the nearest. Of placements that differ only in timing there is one.
pub(crate) fn find_fits(
    board: &Start,
    cells: &Cells,
    at: Point,
    setup: &EngineSetup,
    progress: &Progress,
) -> Result<Vec<Fit>, EngineError> {
    let Some(bounds) = cells.bounds() else { return Ok(Vec::new()) };
    let refusal = |cause: String| Err(EngineError::Unsupported(format!("a fit can be found only {cause}")));
    if bounds.width().max(bounds.height()) > MAX_SIDE || cells.population() > MAX_POPULATION {
        return refusal(format!("for a pattern of up to {MAX_SIDE} cells a side, and {MAX_POPULATION} live ones"));
    }
    if board.rule.range() > MAX_RANGE {
        return refusal(format!("under a rule with a range of up to {MAX_RANGE}"));
    }
    if board.rule.depends_on_place() {
        return refusal("where a pattern runs the same in every place, as it does not on triangles or blocks".into());
    }
    // Marks would make every place that a ship has passed look changed.
    let (board, cells) = match board.rule.unmarked(&board.cells()) {
        Some((live, rule)) => (Start::new(live, &rule, board.generation), board.rule.without_marked_cells(cells)),
        None => (board.clone(), cells.clone()),
    };
    let room = Allowance::whole(setup.main_memory_limit()).part(4);
    let mut engine = small_engine(room.bytes)?;
    let Some(part) = Part::of(&Start::new(cells, &board.rule, board.generation % 2), engine.as_mut())? else {
        return refusal(format!("for a still life, or an oscillator or a spaceship of period {MAX_PERIOD} or less"));
    };
    let parts: Vec<Part> = board.rule.symmetries().into_iter().map(|turn| part.turned(turn)).collect();
    let centre = bounds.centre().offset(at.x, at.y);
    if !Rect::WORLD.grown(-(1 << 20)).contains(centre) {
        return Err(EngineError::PAST_THE_WORLD);
    }
    let (future, mut placements) = Future::of(&board, (&parts, centre), engine.as_mut(), room, progress)?;
    placements.sort_by_key(|placement| placement.offset.x.pow(2) + placement.offset.y.pow(2));
    let placements = one_of_each_collision(&placements, &future, engine.as_mut(), progress)?;
    let lasting = those_that_last(&placements, &future, setup.thread_count(), room, progress)?;

    let mut trial = Trial::new(&future, engine);
    let mut examiner = Examiner::new(&future.rule.on(Board::default())?, future.parity, LONGEST_SHIP_PERIOD, room)?;
    let mut found: Vec<(Placement<'_>, Outcome)> = Vec::new();
    for placement in lasting {
        progress.check()?;
        if found.len() < MAX_FITS
            && !found.iter().any(|(earlier, outcome)| is_on_lane_of(&placement, earlier, outcome))
            && let Some(outcome) = Outcome::of(&placement, &mut trial, &mut examiner, progress)?
        {
            found.push((placement, outcome));
        }
    }
    found.sort_by_key(|(_, outcome)| (outcome.changes_more, outcome.sent.is_empty()));
    let fit = |(placement, outcome): (Placement<'_>, Outcome)| Fit {
        cells: part.phases[placement.phase as usize].cells(),
        phase: placement.phase,
        turn: placement.part.turn,
        by: placement.by,
        result: outcome.describe(),
        outputs: outcome.sent.iter().map(|stream| stream.lane).collect(),
    };
    Ok(found.into_iter().map(fit).collect())
}

/// In the order that they have in `placements`.
fn those_that_last<'a>(
    placements: &[Placement<'a>],
    future: &Future,
    threads: usize,
    room: Allowance,
    progress: &Progress,
) -> Result<Vec<Placement<'a>>, EngineError> {
    let next = AtomicUsize::new(0);
    let work = || -> Result<Vec<usize>, EngineError> {
        let mut trial = Trial::new(future, small_engine(room.part(threads as u64).bytes)?);
        let mut lasting = Vec::new();
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(placement) = placements.get(index) else { return Ok(lasting) };
            progress.report(index as u64, placements.len() as u64)?;
            lasting.extend(trial.lasts(placement)?.then_some(index));
        }
    };
    let shares: Result<Vec<_>, _> = std::thread::scope(|scope| {
        // The work of a thread that cannot be started is done by the others.
        let helpers: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let own = work();
        let others =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        others.chain([own]).collect()
    });
    let mut lasting = shares?.concat();
    lasting.sort_unstable();
    Ok(lasting.into_iter().map(|index| placements[index]).collect())
}

/// Whether a placement is an `earlier` one, moved along the path of the ship that is taken in or placed.
fn is_on_lane_of(placement: &Placement<'_>, earlier: &Placement<'_>, outcome: &Outcome) -> bool {
    let taken = outcome.taken.first().map(|stream| stream.lane.shift);
    let Some(shift) = Some(earlier.part.shift).filter(|_| earlier.part.is_ship()).or(taken) else { return false };
    let [dx, dy] = [placement.by.x - earlier.by.x, placement.by.y - earlier.by.y];
    placement.part.turn == earlier.part.turn && dx * shift.y == dy * shift.x
}
