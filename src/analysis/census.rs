//! Counts the objects in ash.
//!
//! The cells are watched for a while to find their independent parts. A part that repeats when
//! run alone is wound back to the present, and counts if exactly its cells are there.
//! What is left over is then followed for much longer, with only its neighbours, to find long periods and guns.
//! Objects that are going to collide are then joined if they repeat together, and are otherwise unsettled.

mod bodies;
mod collisions;
mod csv;
mod finding;
mod lanes;
mod machines;
mod output;
mod result;
mod runner;
mod search;
mod tally;
mod trace;
mod units;

pub(crate) use self::csv::{as_text, write_csv};
pub use self::result::{Census, ObjectCount};
pub(crate) use self::runner::cost_of_a_cell;
use self::runner::{FIRST_WATCH, Runner};
use self::search::search;
use self::tally::tally;
use self::units::Units;
use super::allowance::{Allowance, cells_bytes};
use super::examiner::small_engine;
use super::separate::{parts_after, pieces};
use super::shape::Shape;
use crate::engine::{EngineError, advance_to, cells_within};
use crate::library::{self, Claim, Entry};
use crate::life::{Cells, Piece, Point, Progress, Rect, Rule, Seed, Start, Tiling, Transition};

const MAX_POPULATION: u128 = 8_000_000;
/// How long the cells are watched. The later spans are tried while something is left unexplained.
const WATCHES: [u64; 3] = [FIRST_WATCH, 128, 1024];
/// The most cell-generations for a later span.
const LONG_WATCH_EFFORT: u64 = 2_000_000;
/// How far past a seam the far side is laid out, so that objects across it are whole.
const SEAM_MARGIN: i64 = 96;
/// A cell's place in the lists of pieces, labels and units.
const BYTES_PER_LISTED_CELL: u64 = 80;
/// A pattern of the library is run for this long, and a few periods, before it is compared with a gun or a puffer.
const LIBRARY_WARM_UP: u64 = 512;
/// The most that is set aside for freed memory. Larger blocks go straight back to the system.
const MAX_KEPT_BYTES: u64 = 64 << 20;

/// Why there is no census.
#[derive(Debug, thiserror::Error)]
pub enum CensusError {
    /// There are so many live cells.
    #[error("a census is limited to {MAX_POPULATION} live cells, and there are {0}; select a part")]
    TooManyCells(u128),
    /// A longer range allows fewer.
    #[error("a census at this range is limited to {most} live cells, and there are {cells}; select a part")]
    TooManyForRange {
        /// How many there are.
        cells: u64,
        /// How many there may be.
        most: u64,
    },
    /// Under this kind of rule an object cannot be run alone.
    #[error("a census cannot be taken under {0}")]
    Rule(&'static str),
    /// It was cancelled, or has run out of memory.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Splits the cells into objects that evolve apart, and counts them. What is going to collide is unsettled.
/// Under History and Super only the live cells count, unless there are boundary cells. A gun, a puffer or a rake
/// is one object, apart from what it has put out. It takes at most `memory_limit` bytes, the cells included.
pub fn census(start: &Start, memory_limit: u64, progress: &Progress) -> Result<Census, CensusError> {
    let board = start.rule.board();
    if let Seed::Soup(soup) = start.seed {
        let population = soup.within(board.area()).map_or(0, |soup| soup.expected_population());
        check_census_size(population, memory_limit)?;
    }
    let cells = cells_within(start, memory_limit, memory_limit, progress)?;
    let room = Allowance::whole(memory_limit).less(cells_bytes(&cells))?;
    let census = match start.rule.unmarked(&cells) {
        Some((live, rule)) => {
            let plain = Start::new(live.clone(), &rule, start.generation);
            named_census(&live, &plain, room.less(cells_bytes(&live))?, progress)
        }
        None => named_census(&cells, start, room, progress),
    };
    census.map_err(|error| match error {
        CensusError::Engine(error) => room.name_limit(error).into(),
        refusal => refusal,
    })
}

/// [`count`], with the library's names for guns, puffers and rakes.
fn named_census(cells: &Cells, start: &Start, room: Allowance, progress: &Progress) -> Result<Census, CensusError> {
    let mut census = count(cells, start, room, progress)?;
    for object in &mut census.objects {
        let Some(source) = &mut object.source else { continue };
        for entry in library::entries().iter().filter(|entry| may_be(entry, object.period, &start.rule)) {
            let own = match library_census(entry, object.period, room, progress) {
                Err(CensusError::Engine(EngineError::MemoryLimit(_))) => continue,
                own => own?,
            };
            // An entry that is made of several guns does not lend its name to each.
            let mut sources = own.objects.iter().filter(|other| other.source.is_some());
            let only = sources.next().filter(|only| only.count == 1 && sources.next().is_none());
            if only.is_some_and(|only| only.period == object.period && only.source.as_ref() == Some(source)) {
                source.name = Some(entry.name().into());
                break;
            }
        }
    }
    Ok(census)
}

/// Whether an entry of the library is said to grow with this period under this rule.
fn may_be(entry: &Entry, period: u64, rule: &Rule) -> bool {
    matches!(entry.claim, Claim::Grows { period: own, .. } if own == period)
        && entry.pattern.rule.transition() == rule.transition()
}

fn library_census(entry: &Entry, period: u64, room: Allowance, progress: &Progress) -> Result<Census, CensusError> {
    let rule = &entry.pattern.rule;
    let generation = LIBRARY_WARM_UP + 2 * period;
    let mut engine = small_engine(rule, room.bytes.min(MAX_KEPT_BYTES))?;
    engine.load(&Start::new(entry.pattern.cells.clone(), rule, 0), progress)?;
    advance_to(engine.as_mut(), generation, progress)?;
    let cells = engine.cells(Rect::WORLD)?;
    drop(engine);
    count(&cells, &Start::new(cells.clone(), rule, generation), room, progress)
}

/// The census of `cells`, under the rule and at the generation of `start`. `room` is for the work alone.
pub(super) fn count(cells: &Cells, start: &Start, room: Allowance, progress: &Progress) -> Result<Census, CensusError> {
    check_rule(&start.rule)?;
    check_census_size(cells.population(), room.limit)?;
    let board = start.rule.board();
    // The allocator keeps some of the lists that have been outgrown.
    let room = room.less((room.bytes / 5).min(MAX_KEPT_BYTES))?;
    let laid_out = population_with_far_sides(cells, &start.rule) as u64;
    let cost = cost_of_a_cell(&start.rule);
    let most = MAX_POPULATION as u64 / cost;
    if start.rule.range() > 1 && laid_out > most {
        return Err(CensusError::TooManyForRange { cells: laid_out, most });
    }
    let room = room.less(laid_out * BYTES_PER_LISTED_CELL)?;
    let pieces = pieces(&with_far_sides(cells, &start.rule));
    let mut runner = Runner::new(start, room, progress);
    let mut best: Option<(Units, u64)> = None;
    for watch in WATCHES {
        let is_affordable = !board.has_seams() && laid_out * watch * cost <= LONG_WATCH_EFFORT;
        if best.as_ref().is_some_and(|&(_, unsettled)| unsettled == 0 || !is_affordable) {
            break;
        }
        // A pattern that grows costs far more than its present cells suggest.
        let effort = if best.is_some() { 2 * LONG_WATCH_EFFORT / cost } else { u64::MAX };
        let Some(units) = Units::after_watching(&pieces, watch, effort, &runner)? else { break };
        let unsettled = units.unexplained_cells(board.area());
        best = best.filter(|&(_, least)| least <= unsettled).or(Some((units, unsettled)));
    }
    drop(pieces);
    let Some((units, _)) = best else { return Ok(Census::default()) };
    let verdict = search(&units, &mut runner)?;
    Ok(tally(&units, &verdict, start))
}

/// The parts that a census would take some two-state cells apart into, if they are back after its first watch.
pub(crate) fn parts_that_repeat(
    cells: &[Point],
    rule: &Rule,
    progress: &Progress,
) -> Result<Option<Vec<Vec<Point>>>, EngineError> {
    let pieces = pieces(&cells.iter().map(|&cell| (cell, 1)).collect());
    let parts = parts_after(&pieces, rule, 0..FIRST_WATCH, u64::MAX, Allowance::whole(u64::MAX), progress)?;
    let parts: Vec<Vec<Point>> = parts.iter().flatten().map(|part| part.points().to_vec()).collect();
    let mut later = parts.concat();
    later.sort_unstable();
    Ok(later.into_iter().eq(pieces.iter().map(|cell| cell.point)).then_some(parts))
}

/// Fails if a census of so many cells is sure to be refused, before anyone fetches them.
pub(crate) fn check_census_size(population: u128, memory_limit: u64) -> Result<(), CensusError> {
    if population > MAX_POPULATION {
        return Err(CensusError::TooManyCells(population));
    }
    Ok(Allowance::whole(memory_limit).check(population as u64 * BYTES_PER_LISTED_CELL)?)
}

/// Refuses a rule whose objects cannot be run alone on an empty plane.
fn check_rule(rule: &Rule) -> Result<(), CensusError> {
    let cause = match rule.transition().at(0) {
        _ if rule.fills_empty_space() => "a rule that fills empty space",
        _ if rule.tiling() == Tiling::Triangles => "a rule on triangles",
        _ if rule.depends_on_place() => "a Margolus rule",
        Transition::Lookup(_) if rule.range() > 1 => "a cyclic rule of a range above 1",
        Transition::Range(rule) if rule.state_weights[0] != 0 => "a rule in which empty cells have a weight",
        Transition::Range(rule) if rule.birth.iter().any(|sums| sums.contains(&0)) => "Larger than Life with B0",
        _ => return Ok(()),
    };
    Err(CensusError::Rule(cause))
}

/// The parts of the board that are seen round its cells, across the seams too.
fn seen_round(cells: &Cells, rule: &Rule) -> Vec<Piece> {
    let margin = SEAM_MARGIN.max(8 * i64::from(rule.range()));
    cells.bounds().map_or(Vec::new(), |bounds| rule.board().fold(bounds.grown(margin)))
}

/// How many cells [`with_far_sides`] gives. A thin board shows each of its own many times.
fn population_with_far_sides(cells: &Cells, rule: &Rule) -> u128 {
    if !rule.board().has_seams() {
        return cells.population();
    }
    seen_round(cells, rule).iter().map(|piece| cells.clipped(piece.source).population()).sum()
}

fn with_far_sides(cells: &Cells, rule: &Rule) -> Shape {
    if !rule.board().has_seams() {
        return Shape::of(cells);
    }
    let image = |piece: Piece| {
        cells.clipped(piece.source).states().into_iter().map(move |(cell, state)| (piece.image_of(cell), state))
    };
    seen_round(cells, rule).into_iter().flat_map(image).collect()
}
