//! The dispatches that make up one pass.

use super::arguments::{CompactArguments, PassArguments};
use super::batch::{Batch, Job, Target};
use super::family::Family;
use super::kernels::Kernel;
use super::shape::{LANES_A_TILE, Shape};
use super::step_shader::StepKernel;
use super::tiles::Tiles;
use crate::engine::error::EngineError;
use crate::life::Rule;

/// Two passes with the same rhythm do the same to the same cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rhythm {
    kernel: StepKernel,
    length: u32,
    starts_odd: bool,
}

/// A series of passes of one length.
#[derive(Clone)]
pub(super) struct Passes {
    /// The generations in each.
    pub(super) length: u32,
    /// That of the longest pass, so that a shorter one needs no other border.
    pub(super) border_depth: u32,
    pub(super) kernel: StepKernel,
    strobes: bool,
}

impl Passes {
    /// The longest passes that do not overshoot the generations that are `left`.
    pub(super) fn new(rule: &Rule, family: Family, shape: &Shape, left: u64) -> Self {
        let length = StepKernel::length(rule, family, shape, left);
        Self {
            length,
            border_depth: StepKernel::length(rule, family, shape, u64::MAX),
            kernel: StepKernel::new(rule, family, length, shape),
            strobes: rule.strobes(),
        }
    }

    pub(super) fn rhythm_at(&self, generation: u64) -> Rhythm {
        Rhythm { kernel: self.kernel, length: self.length, starts_odd: self.strobes && generation % 2 == 1 }
    }

    /// Whether listing the awake tiles is worth a dispatch of its own. The tile kernel can return
    /// at once for a tile that sleeps; the strip kernel's lanes would stand idle.
    pub(super) fn needs_list(&self, awake: u32, slot_count: u32, shape: &Shape) -> bool {
        shape.strips.is_some() || (slot_count as usize > 2 * shape.host.cheap_tiles && awake < slot_count / 4)
    }
}

pub(super) struct Pass<'a> {
    pub(super) passes: &'a Passes,
    pub(super) tiles: &'a Tiles,
    pub(super) generation: u64,
    /// The passes before it that have not finished yet.
    pub(super) ahead: u32,
    /// Which of its submission's passes it is.
    pub(super) turn: u32,
    pub(super) wakes_all: bool,
}

impl Pass<'_> {
    fn number(&self) -> u32 {
        self.tiles.atlas.next_pass() + self.ahead
    }

    /// For so many tiles: the `strip_bits`, and the invocations for each tile.
    fn spread(&self, tiles: u32) -> (u32, u32) {
        match self.tiles.atlas.shape.strips {
            Some(strips) => {
                let bits = strips.bits(tiles, self.passes.length);
                (bits, 1 << bits)
            }
            None => (0, LANES_A_TILE),
        }
    }

    fn arguments(&self) -> PassArguments {
        PassArguments {
            pass_number: self.number(),
            turn: self.turn,
            first: 0,
            count: u32::MAX,
            strip_bits: 0,
            has_list: 1,
            wakes_all: self.wakes_all.into(),
            counts_awake: 0,
            generations: self.passes.length,
            starts_odd: (self.generation % 2) as u32,
        }
    }

    fn job<'a>(&'a self, arguments: &'a PassArguments) -> Job<'a> {
        let kernel = Kernel::Step(self.passes.kernel);
        let job = Job::new(kernel, arguments).with(&self.tiles.atlas.storage.buffers.awake_list);
        self.tiles.border().map_or(job, |border| job.with(&border.rows)).writing(Target::After(self.ahead))
    }

    fn record_border(&self, batch: &mut Batch<'_>) -> Result<(), EngineError> {
        let in_textures = self.tiles.atlas.shape.strips.is_some();
        self.tiles.border().map_or(Ok(()), |border| border.refill(batch, self.number(), self.ahead, in_textures))
    }

    /// The whole pass in one dispatch, after the border's if there is one.
    pub(super) fn record_for_every_slot(&self, batch: &mut Batch<'_>, counts_awake: bool) -> Result<(), EngineError> {
        self.record_border(batch)?;
        let count = self.tiles.table.slot_count() - 1;
        let arguments =
            PassArguments { first: 1, count, has_list: 0, counts_awake: counts_awake.into(), ..self.arguments() };
        batch.dispatch(self.job(&arguments), count * LANES_A_TILE)
    }

    /// Refills the border, and lists the tiles to step, of which there may be about `awake`.
    pub(super) fn record_list(&self, batch: &mut Batch<'_>, awake: u32) -> Result<(), EngineError> {
        self.record_border(batch)?;
        let atlas = &self.tiles.atlas;
        let arguments = CompactArguments {
            pass_number: self.number(),
            turn: self.turn,
            slot_count: self.tiles.table.slot_count(),
            wakes_all: self.wakes_all.into(),
            invocations_a_tile: self.spread(awake).1,
            step_workgroup: atlas.shape.step_workgroup,
        };
        let slots_a_lister = atlas.shape.host.slots_a_lister;
        let job = Job::new(Kernel::Compact { slots_a_lister }, &arguments);
        let job = job.with(&atlas.storage.buffers.awake_list).with(&atlas.dispatch_sizes);
        batch.dispatch(job, arguments.slot_count.div_ceil(slots_a_lister))
    }

    /// The whole pass, over a list of about `awake` tiles.
    pub(super) fn record_listed(&self, batch: &mut Batch<'_>, awake: u32) -> Result<(), EngineError> {
        self.record_list(batch, awake)?;
        let arguments = PassArguments { strip_bits: self.spread(awake).0, ..self.arguments() };
        batch.dispatch_as_compacted(self.job(&arguments), self.turn)
    }

    /// A part of the list that an earlier submission has made.
    pub(super) fn record_slice(&self, batch: &mut Batch<'_>, first: u32, count: u32) -> Result<(), EngineError> {
        let (strip_bits, invocations_a_tile) = self.spread(count);
        let arguments = PassArguments { first, count, strip_bits, ..self.arguments() };
        batch.dispatch(self.job(&arguments), count * invocations_a_tile)
    }
}
