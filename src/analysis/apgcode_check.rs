//! Whether a pattern that was read from an apgcode does what the code's prefix says.

use super::allowance::Allowance;
use super::cycle::{Cycle, Snapshot};
use crate::engine::{EngineError, EngineKind, EngineSetup};
use crate::formats::{Kind, Origin};
use crate::life::{Board, Pattern, Point, Progress, Start};

const MEMORY_LIMIT: u64 = 32 << 20;
/// The most live cells, summed over the generations, that are run.
const MAX_WORK: u128 = 500_000;
const MAX_GENERATIONS: u64 = 4096;

/// A note if the prefix is wrong under the pattern's rule. A pattern too large or too slow to judge gets none,
/// and nor does one under a rule with more states or a longer range.
pub(crate) fn apgcode_note(pattern: &Pattern, origin: &Origin, progress: &Progress) -> Option<String> {
    if origin.kind != Some(Kind::Apgcode) || !pattern.rule.is_binary() {
        return None;
    }
    let (prefix, _) = pattern.about.name.as_deref()?.split_once('_')?;
    let (letters, number) = prefix.split_at_checked(2)?;
    let period = if letters == "xs" { 1 } else { number.parse().ok()? };
    let claim = describe(period, letters == "xq");
    // A code describes an object on the plane, whatever board it is then put on.
    let start = Start::new(pattern.cells.clone(), &pattern.rule.on(Board::default()).ok()?, 0);
    // Where the background strobes, the stored cells can only come back after an even number of generations.
    let period = if start.rule.strobes() && period % 2 == 1 { period.saturating_mul(2) } else { period };
    let finding = match run(&start, period, progress).ok()? {
        Outcome::Undecided => return None,
        Outcome::Repeats(cycle) => {
            let moves = cycle.shift != Point::default();
            if cycle.period == period && moves == (letters == "xq") {
                return None;
            }
            format!("is {}", describe(cycle.period, moves))
        }
        Outcome::Dies => "dies out".into(),
        Outcome::Differs => "is not".into(),
    };
    Some(format!(
        "the prefix `{prefix}` means {claim}, but under {} this pattern {finding}; \
         an apgcode names its rule after a slash, as in xq4_153/b3s23",
        start.rule
    ))
}

enum Outcome {
    Repeats(Cycle),
    Dies,
    Differs,
    Undecided,
}

fn run(start: &Start, period: u64, progress: &Progress) -> Result<Outcome, EngineError> {
    let mut setup = EngineSetup::default();
    setup.memory_limit = Some(MEMORY_LIMIT);
    let mut engine = setup.engine(EngineKind::Reference)?;
    let mut work = start.cells().population();
    if work == 0 || work > MAX_WORK {
        return Ok(Outcome::Undecided);
    }
    engine.load(start, &Progress::default())?;
    let first = Snapshot::of(engine.as_mut(), Allowance::whole(MEMORY_LIMIT))?;
    for _ in 0..period.min(MAX_GENERATIONS) {
        progress.check()?;
        engine.advance(1)?;
        let summary = engine.summary()?;
        work += summary.population;
        if summary.population == 0 {
            return Ok(Outcome::Dies);
        }
        if let Some(cycle) = first.recurs_in(engine.as_mut(), summary)? {
            return Ok(Outcome::Repeats(cycle));
        }
        if work > MAX_WORK {
            break;
        }
    }
    Ok(if engine.generation() == period { Outcome::Differs } else { Outcome::Undecided })
}

fn describe(period: u64, moves: bool) -> String {
    match period {
        _ if moves => format!("a spaceship of period {period}"),
        1 => "a still life".into(),
        _ => format!("an oscillator of period {period}"),
    }
}
