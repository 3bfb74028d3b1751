//! Finding the phases of a pattern that comes round again.

use super::advance::SideRun;
use crate::editor::simulation::Simulation;
use crate::engine::EngineError;
use crate::life::{Cells, Rect, Rule};

const LONGEST_PERIOD: usize = 2048;
/// The cells that all the phases looked at may have together, so that a key never takes long.
const MAX_CELLS: u128 = 5_000_000;

/// The phases of the cycle that ends in `cells`, the latest last; none if they are not seen to come back twice.
/// Those of a gun or a puffer have what it emits in that cycle too.
pub(super) fn cycle_before(simulation: &Simulation, cells: &Cells, rule: &Rule) -> Result<Vec<Cells>, EngineError> {
    let mut run = SideRun::new(simulation, cells.clone(), rule)?;
    let mut phases = vec![cells.clone()];
    let mut seen = 0;
    for period in 1..=LONGEST_PERIOD {
        for _ in 0..2 {
            seen += phases.push_mut(run.next_phase()?).population();
        }
        let (once, twice) = (&phases[period], &phases[2 * period]);
        let Some((home, now)) = cells.bounds().zip(once.bounds()).filter(|_| seen <= MAX_CELLS) else { break };
        // One phase can lie inside another, as a beacon's does, but it then gains nothing the second time.
        if 2 * once.population() != cells.population() + twice.population() {
            continue;
        }
        let is_in = |phase: &Cells, dx, dy| cells.moved(dx, dy).is_some_and(|it| it.differing_from(phase).is_empty());
        if let Some((dx, dy)) = shifts(home, now).find(|&(dx, dy)| is_in(once, dx, dy) && is_in(twice, 2 * dx, 2 * dy))
        {
            return Ok(phases[..period].iter().filter_map(|phase| phase.moved(-dx, -dy)).collect());
        }
    }
    Ok(Vec::new())
}

/// None, and those of a ship that is alone or ahead of what it leaves.
fn shifts(home: Rect, now: Rect) -> impl Iterator<Item = (i64, i64)> {
    let across = [0, now.left - home.left, now.right - home.right];
    let down = [0, now.top - home.top, now.bottom - home.bottom];
    across.into_iter().flat_map(move |dx| down.map(|dy| (dx, dy)))
}
