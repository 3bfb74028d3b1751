//! The engine's contract, met with the parts beside this file.

use std::time::{Duration, Instant};

use super::family::Family;
use super::layout::Room;
use super::pass::Passes;
use super::shape::Shape;
use super::stepper::Stepper;
use super::tile::{TILE_BYTES, TILE_LEVEL, Tile};
use super::tiles::{Tiles, unless_lack_of_memory};
use super::{measure, self_check, transfer};
use crate::engine::contract::{Engine, EngineKind, GpuTraffic, Summary, check_generation, live_state, reload_under};
use crate::engine::counts::Counts;
use crate::engine::error::EngineError;
use crate::engine::setup::EngineSetup;
use crate::life::{Blend, Cells, Progress, Rect, Rule, Seed, Start, View};

/// Runs cells as bit planes on any board, at a cost that follows the activity.
pub(in crate::engine) struct BitEngine {
    rule: Rule,
    family: Family,
    tiles: Tiles,
    stepper: Stepper,
    /// With the generation that it describes.
    summary: Option<(u64, Summary)>,
    /// That of the stepping since the last load.
    traffic: GpuTraffic,
    warm_up: Duration,
}

impl BitEngine {
    /// Whether it may be given this rule.
    pub(in crate::engine) fn runs(rule: &Rule) -> bool {
        Family::of(rule).is_some()
    }

    /// An empty engine on the setup's GPU.
    pub(in crate::engine) fn new(setup: &EngineSetup) -> Result<Self, EngineError> {
        let gpu = setup.gpu()?;
        let has_own_memory = gpu.adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu;
        let memory_limit =
            if has_own_memory { setup.memory_limit.unwrap_or(u64::MAX) } else { setup.main_memory_limit() };
        let shape = Shape::new(&gpu, setup.kernel);
        log::debug!("a GPU engine with {shape:?}");
        Ok(Self {
            rule: Rule::default(),
            family: Family::TwoStates,
            tiles: Tiles::new(&gpu, shape, memory_limit, &Rule::default())?,
            stepper: Stepper::new(0),
            summary: None,
            traffic: GpuTraffic::default(),
            warm_up: Duration::ZERO,
        })
    }

    /// The tiles in use, live or about to be reached.
    pub(in crate::engine) fn tile_count(&self) -> usize {
        self.tiles.table.len()
    }

    /// The tiles that the last pass had to step.
    pub(in crate::engine) fn awake_tile_count(&self) -> usize {
        self.stepper.awake() as usize
    }

    /// The tiles that had live cells at the last survey.
    pub(in crate::engine) fn live_tile_count(&self) -> usize {
        self.tiles.table.live_count()
    }

    /// The memory that the tiles take.
    pub(in crate::engine) fn bytes(&self) -> u64 {
        self.tiles.atlas.bytes()
    }

    /// The time that has gone on compiling and checking kernels since the last call. It says nothing of their speed.
    pub(in crate::engine) fn take_warm_up(&mut self) -> Duration {
        std::mem::take(&mut self.warm_up)
    }

    /// Makes the summaries current. In the middle of a pass they may be so already.
    fn survey(&mut self) -> Result<(), EngineError> {
        self.tiles.atlas.gpu.check()?;
        if !self.tiles.is_surveyed() {
            self.stepper.abandon_pass();
        }
        self.tiles.survey()
    }

    /// The next passes towards a generation that is so far off, on a kernel that this driver gets right.
    fn sound_passes(&mut self, left: u64) -> Result<Passes, EngineError> {
        let began = Instant::now();
        loop {
            let atlas = &self.tiles.atlas;
            let passes = Passes::new(&self.rule, self.family, &atlas.shape, left);
            let generation = self.generation();
            let is_sound = |generation| self_check::is_sound(atlas, &self.rule, &passes, generation);
            let verdict =
                is_sound(generation).and_then(|first| Ok(first && is_sound(generation + u64::from(passes.length))?));
            let failure = match verdict {
                Ok(true) => {
                    self.warm_up += began.elapsed();
                    return Ok(passes);
                }
                Ok(false) => EngineError::Untrustworthy(atlas.gpu.name()),
                Err(not_compiled @ EngineError::NoAdapter(_)) => not_compiled,
                Err(error) => return Err(error),
            };
            self.tiles.atlas.shape = atlas.shape.simpler().ok_or(failure)?;
            log::warn!("falling back to a simpler kernel: {:?}", self.tiles.atlas.shape);
            self.stepper.wake_everything();
        }
    }

    fn step_toward(&mut self, target: u64) -> Result<(), EngineError> {
        let first_generation = self.generation();
        while self.generation() < target {
            let left = target - self.generation();
            let passes = self.sound_passes(left)?;
            let goal = target - left % u64::from(passes.length);
            let is_first = self.generation() == first_generation;
            self.stepper.advance(&mut self.tiles, &passes, goal, is_first)?;
            if self.generation() < goal || self.tiles.pace.is_time_up() {
                break;
            }
        }
        Ok(())
    }
}

fn family_of(rule: &Rule) -> Result<Family, EngineError> {
    Family::of(rule).ok_or_else(|| EngineError::Unsupported(format!("the rule {rule} does not run as bit planes")))
}

impl Engine for BitEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn generation(&self) -> u64 {
        self.stepper.generation()
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        check_generation(start.generation)?;
        let family = family_of(&start.rule)?;
        let board = start.rule.board();
        let (soup, cells) = match &start.seed {
            Seed::Soup(soup) => (soup.within(board.area()).filter(|soup| soup.threshold() > 0), Cells::default()),
            Seed::Cells(cells) => (None, start.rule.admitted(cells)),
        };
        let live = soup.map_or(cells.count_squares(TILE_LEVEL), |soup| Tile::count_over(soup.area));
        let atlas = &self.tiles.atlas;
        let planes = family.planes();
        Room { planes, ..atlas.room.clone() }.layout_for(live + 1)?;

        let empty = || Tiles::new(&atlas.gpu, atlas.shape, atlas.room.memory_limit, &start.rule);
        let mut tiles = empty()?;
        if planes == atlas.room.planes {
            tiles.pace = self.tiles.pace.clone();
        }
        // The old textures go before the new ones come, and a failure leaves an empty board.
        self.tiles = empty()?;
        self.rule = start.rule.clone();
        self.family = family;
        self.stepper = Stepper::new(start.generation);
        self.summary = None;
        self.traffic = GpuTraffic::default();
        tiles.atlas.gpu.flush()?;
        match soup {
            Some(soup) => transfer::load_soup(&mut tiles, soup, progress)?,
            None => transfer::load_cells(&mut tiles, &cells, progress)?,
        }
        tiles.survey()?;
        tiles.provide_small_board().or_else(unless_lack_of_memory)?;
        self.tiles = tiles;
        // Cells that fit can be looked at, even if there is no room to step them.
        match self
            .tiles
            .prepare_for_passes(Passes::new(&self.rule, self.family, &self.tiles.atlas.shape, 1).border_depth)
        {
            Err(EngineError::OutOfRange(_)) => Ok(()),
            outcome => outcome.or_else(unless_lack_of_memory),
        }
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        check_generation(target)?;
        let before = *self.tiles.atlas.traffic();
        self.tiles.pace.begin(budget);
        let outcome = self.step_toward(target);
        self.traffic = self.traffic.plus(self.tiles.atlas.traffic().since(before));
        outcome
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        self.stepper.abandon_pass();
        self.summary = None;
        let written = transfer::edit(&mut self.tiles, erased, &self.rule.admitted(cells), blend);
        self.stepper.note_edit(*written.as_ref().unwrap_or(&0));
        written.map(drop)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        self.survey()?;
        transfer::download(&mut self.tiles, area)
    }

    fn copy_bytes(&self) -> u64 {
        // A board that has all its tiles is not surveyed as it runs, so any of them may be live by now.
        let is_unknown = self.tiles.table.is_complete() && !self.tiles.is_surveyed();
        let live =
            if is_unknown { self.live_tile_count().max(self.awake_tile_count()) } else { self.live_tile_count() };
        // Four leaves and the nodes above them.
        live as u64 * (2700 + u64::from(self.tiles.atlas.room.planes - 1) * TILE_BYTES)
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        if self.rule.states() == 2 {
            return Ok(live_state(self.summary()?.population));
        }
        self.survey()?;
        measure::state_counts(&self.tiles)
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        self.tiles.atlas.gpu.check()?;
        if let Some((_, summary)) = self.summary.filter(|(generation, _)| *generation == self.generation()) {
            return Ok(summary);
        }
        self.survey()?;
        let summary = measure::summary(&self.tiles)?;
        self.summary = Some((self.generation(), summary));
        Ok(summary)
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        let family = family_of(rule)?;
        let holds_the_same = family.planes() == self.family.planes() && rule.states() >= self.rule.states();
        if rule.board() != self.rule.board() || !holds_the_same {
            return reload_under(self, rule);
        }
        self.rule = rule.clone();
        self.family = family;
        self.tiles.colours = None;
        self.stepper.wake_everything();
        Ok(())
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        // In the middle of a pass, summaries a few generations old are better than starting it over.
        if !self.stepper.is_mid_pass() {
            self.survey()?;
        }
        measure::draw(&mut self.tiles, &self.rule, view, counts)
    }

    fn gpu_traffic(&self) -> Option<GpuTraffic> {
        Some(self.traffic)
    }
}
