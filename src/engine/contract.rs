//! What every engine can do.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::counts::Counts;
use super::error::EngineError;
use crate::life::{Blend, Cells, MAX_GENERATION, Pastes, Point, Progress, Rect, Rule, Seed, Start, View};

/// The engines by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever of the others is fastest just now.
    #[default]
    Auto,
    /// Bit-packed tiles on the GPU: best on chaos.
    Gpu,
    /// A memoised quadtree on the CPU: best on regular patterns and long jumps.
    HashLife,
    /// The plain rule, cell by cell.
    Reference,
    /// Tiles on the CPU's threads and vector units: best on chaos where there is no graphics card, and on small boards.
    Cpu,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::HashLife => "hashlife",
            Self::Reference => "reference",
            Self::Cpu => "cpu",
        })
    }
}

impl EngineKind {
    pub(crate) const ALL: [Self; 5] = [Self::Auto, Self::Gpu, Self::HashLife, Self::Cpu, Self::Reference];
}

impl FromStr for EngineKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| "the engines are auto, gpu, hashlife, cpu and reference".into())
    }
}

/// How much is alive, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The number of live cells.
    pub population: u128,
    /// `None` where nothing is alive.
    pub bounds: Option<Rect>,
}

/// How much of the board an engine has tiles for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Occupancy {
    pub(super) cells: u64,
    /// Those that the next pass will step.
    pub(super) awake_cells: u64,
    pub(super) bytes: u64,
}

/// What stepping has asked of a GPU. Each of these costs a fast card more than the work in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct GpuTraffic {
    /// Runs of a kernel.
    pub dispatches: u64,
    /// Batches of them.
    pub submissions: u64,
    /// Waits by the host with nothing else queued behind them.
    pub stalls: u64,
}

impl GpuTraffic {
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            dispatches: self.dispatches.saturating_add(other.dispatches),
            submissions: self.submissions.saturating_add(other.submissions),
            stalls: self.stalls.saturating_add(other.stalls),
        }
    }

    pub(crate) fn since(self, earlier: Self) -> Self {
        Self {
            dispatches: self.dispatches - earlier.dispatches,
            submissions: self.submissions - earlier.submissions,
            stalls: self.stalls - earlier.stalls,
        }
    }
}

/// Holds cells and advances them. Every engine gives the same cells.
pub trait Engine: Send {
    /// The engine that is at work; never [`EngineKind::Auto`].
    fn kind(&self) -> EngineKind;

    /// The rule and board in force.
    fn rule(&self) -> &Rule;

    /// The generation that the cells are at.
    fn generation(&self) -> u64;

    /// The edits that it makes on the way, as [`Start::pastes`] gave them.
    fn pastes(&self) -> &Pastes {
        const { &Pastes::NONE }
    }

    /// Replaces everything. A soup that is too large is refused before its cells are made, and
    /// making them can be cancelled. After a failure the engine may be empty.
    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError>;

    /// Works towards generation `target` for about `budget` at most, and may return earlier.
    ///
    /// Unfinished work is kept for the next call, so repeating it always gets there, and stopping
    /// between calls leaves a whole generation. A target past 2^62 is refused.
    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError>;

    /// About how many generations the unfinished work that is kept is worth, for a progress bar.
    fn unfinished_generations(&self) -> f64 {
        0.0
    }

    /// Clears the cells of `erased`, and then blends `cells` into the board. Those outside a bounded board are ignored.
    ///
    /// After any failure but [`EngineError::DeviceLost`], the cells are exactly as they were. An edit
    /// that is too large is refused at a cost that follows the memory limit, not the edit's size.
    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError>;

    /// Blends cells into the board, as [`Self::erase_and_blend`] does.
    fn edit(&mut self, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        self.erase_and_blend(&Cells::default(), cells, blend)
    }

    /// Puts `new` in the place of `old`, in one edit.
    fn replace(&mut self, old: &Cells, new: &Cells) -> Result<(), EngineError> {
        self.erase_and_blend(old, new, Blend::Or)
    }

    /// The live cells in `area`, in main memory.
    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError>;

    /// The state of one cell; 0 where there is none.
    fn state_at(&mut self, cell: Point) -> Result<u8, EngineError> {
        Ok(self.cells(Rect::at(cell, 1, 1))?.state(cell))
    }

    /// Roughly the main memory that fetching all the cells would add.
    fn copy_bytes(&self) -> u64 {
        0
    }

    /// The population and bounds.
    fn summary(&mut self) -> Result<Summary, EngineError> {
        let cells = self.cells(Rect::WORLD)?;
        Ok(Summary { population: cells.population(), bounds: cells.bounds() })
    }

    /// The number of cells in each state above 0 that has any, by rising state.
    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        Ok(self.cells(Rect::WORLD)?.state_counts())
    }

    /// Changes the rule, keeping the generation and the cells that fit the new board.
    ///
    /// After any failure but [`EngineError::DeviceLost`] and [`EngineError::CellsLost`], the rule and
    /// the cells are as they were.
    fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        reload_under(self, rule)
    }

    /// Fills `counts` with the live cells in each block of `view`.
    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        counts.fill_from(&self.cells(Rect::WORLD)?, view, self.rule())
    }

    /// What the stepping since the last load has asked of the GPU; `None` if that was not used.
    fn gpu_traffic(&self) -> Option<GpuTraffic> {
        None
    }

    /// Advances by exactly this many generations, however long that takes.
    fn advance(&mut self, generations: u64) -> Result<(), EngineError> {
        let target = self.generation().saturating_add(generations);
        while self.generation() < target {
            self.advance_toward(target, Duration::from_secs(1))?;
        }
        Ok(())
    }
}

/// The cells in each state, as [`Engine::state_counts`] lists them.
pub(super) fn occurring_states(counts: [u128; 256]) -> Vec<(u8, u128)> {
    (0..=u8::MAX).zip(counts).filter(|&(state, count)| state > 0 && count > 0).collect()
}

/// [`Engine::state_counts`] under a rule of two states, which needs only the population.
pub(super) fn live_state(population: u128) -> Vec<(u8, u128)> {
    if population == 0 { Vec::new() } else { vec![(1, population)] }
}

/// [`Engine::erase_and_blend`] on the cells of `board`, within `memory_limit`.
pub(super) fn edited(
    board: &Cells,
    erased: &Cells,
    cells: &Cells,
    blend: Blend,
    memory_limit: u64,
) -> Result<Cells, EngineError> {
    let rest = board.blend_within(erased, Blend::Erase, memory_limit);
    rest.and_then(|rest| rest.blend_within(cells, blend, memory_limit)).ok_or(EngineError::MemoryLimit(memory_limit))
}

/// The engine's present state, in main memory.
pub(crate) fn snapshot(engine: &mut (impl Engine + ?Sized)) -> Result<Start, EngineError> {
    Ok(Start::new(engine.cells(Rect::WORLD)?, engine.rule(), engine.generation()).with_pastes(engine.pastes()))
}

/// Advances to `generation`, unless that is cancelled first.
pub(crate) fn advance_to(engine: &mut dyn Engine, generation: u64, progress: &Progress) -> Result<(), EngineError> {
    while engine.generation() < generation {
        progress.check()?;
        engine.advance_toward(generation, Duration::from_millis(100))?;
    }
    Ok(())
}

/// The cells of `start` that lie on its board. A soup is made only if it takes at most `most_bytes`;
/// otherwise the error names `limit`.
pub(crate) fn cells_within(
    start: &Start,
    most_bytes: u64,
    limit: u64,
    progress: &Progress,
) -> Result<Cells, EngineError> {
    let Seed::Soup(soup) = start.seed else { return Ok(start.cells()) };
    match soup.within(start.rule.board().area()) {
        Some(soup) if soup.bytes() > most_bytes => Err(EngineError::MemoryLimit(limit)),
        Some(soup) => Ok(soup.make(progress)?),
        None => Ok(Cells::default()),
    }
}

/// Loads the engine's own cells under `rule`, and puts them back if a failure has emptied it.
pub(super) fn reload_under(engine: &mut (impl Engine + ?Sized), rule: &Rule) -> Result<(), EngineError> {
    let before = snapshot(engine)?;
    let Err(error) = engine.load(&Start { rule: rule.clone(), ..before.clone() }, &Progress::default()) else {
        return Ok(());
    };
    let population = before.cells().population();
    let is_intact = *engine.rule() == before.rule && engine.summary().is_ok_and(|it| it.population == population);
    if !is_intact && let Err(cause) = engine.load(&before, &Progress::default()) {
        // Another program may have taken the memory that it has just held.
        return Err(match cause {
            EngineError::DeviceLost(_) => cause,
            _ => EngineError::CellsLost(cause.to_string()),
        });
    }
    Err(error)
}

pub(crate) fn check_generation(generation: u64) -> Result<(), EngineError> {
    if generation > MAX_GENERATION { Err(EngineError::OutOfRange("the generation")) } else { Ok(()) }
}
