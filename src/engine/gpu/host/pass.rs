//! The dispatches that make up one pass.

use super::arguments::PassArguments;
use super::atlas::{Access, DISPATCH_SIZE_BYTES, TileBatch};
use super::kernels::Common;
use super::pipelines::BoundKernel;
use super::program::Passes;
use super::tiles::Tiles;
use crate::engine::error::EngineError;

/// What tells one pass of a series from another.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub(super) generation: u64,
    /// The passes before it that have not finished yet.
    pub(super) ahead: u32,
    /// Which of its submission's passes it is.
    pub(super) turn: u32,
    pub(super) wakes_all: bool,
}

/// The kernels for the passes from one of the two textures into the other.
pub(super) struct PassKernels<'a> {
    tiles: &'a Tiles,
    passes: &'a Passes,
    border: Vec<BoundKernel>,
    /// `None` where the stepping kernel looks at every slot itself.
    compact: Option<BoundKernel>,
    step: BoundKernel,
}

impl<'a> PassKernels<'a> {
    /// For the pass that has so many `ahead` of it, and for every second one after that.
    pub(super) fn new(tiles: &'a Tiles, passes: &'a Passes, ahead: u32, has_list: bool) -> Result<Self, EngineError> {
        let atlas = &tiles.atlas;
        let buffers = &atlas.storage.buffers;
        let border = tiles.border().map(|border| border.kernels(atlas, ahead, passes.needs_preparation));
        let compact = || atlas.bind(Common::Compact, Access::NoCells, &[&buffers.awake_list, &atlas.dispatch_sizes]);
        // With no border the kernel reads none, and any buffer can stand in.
        let border_texels = tiles.border().map_or(&buffers.report, |border| &border.texels);
        Ok(Self {
            tiles,
            passes,
            border: border.transpose()?.unwrap_or_default(),
            compact: has_list.then(compact).transpose()?,
            step: atlas.bind_kernel(
                passes.kernel.clone(),
                Access::Steps(ahead),
                &[&buffers.awake_list, border_texels],
            )?,
        })
    }

    /// For a pass over the whole list, with the strips that suit so many tiles.
    fn arguments(&self, pass: Pass, tiles: u32) -> PassArguments {
        let strip_bits = self.passes.strips.bits(tiles);
        PassArguments {
            rule: self.passes.rule[(pass.generation % 2) as usize],
            pass_number: self.tiles.atlas.next_pass + pass.ahead,
            turn: pass.turn,
            generations: self.passes.length,
            starts_odd: (pass.generation % 2) as u32,
            first: 0,
            count: self.tiles.table.slot_count(),
            has_list: 1,
            counts_awake: 0,
            wakes_all: pass.wakes_all.into(),
            alternates: self.tiles.alternates(self.passes).into(),
            strip_bits,
            invocations_per_tile: self.passes.strips.invocations << strip_bits,
            step_workgroup: self.passes.kernel.workgroup,
        }
    }

    /// Refills the border, and lists the tiles to step, of which there may be about `awake`.
    pub(super) fn record_preparation(&self, batch: &mut TileBatch<'_>, pass: Pass, awake: u32) {
        let arguments = self.arguments(pass, awake);
        if let Some(border) = self.tiles.border() {
            for kernel in &self.border {
                batch.dispatch(kernel, &border.arguments(arguments.pass_number), border.job_count);
            }
        }
        if let Some(compact) = &self.compact {
            batch.dispatch(compact, &arguments, arguments.count.div_ceil(self.tiles.atlas.tuning.slots_per_invocation));
        }
    }

    /// The whole pass. With no list, its tiles are counted only if it `counts_awake`.
    pub(super) fn record(&self, batch: &mut TileBatch<'_>, pass: Pass, awake: u32, counts_awake: bool) {
        self.record_preparation(batch, pass, awake);
        if self.compact.is_some() {
            let offset = u64::from(pass.turn) * DISPATCH_SIZE_BYTES;
            batch.dispatch_indirect(&self.step, &self.arguments(pass, awake), &self.tiles.atlas.dispatch_sizes, offset);
        } else {
            let count = self.tiles.table.slot_count() - 1;
            let arguments = PassArguments {
                first: 1,
                count,
                has_list: 0,
                counts_awake: counts_awake.into(),
                ..self.arguments(pass, count)
            };
            batch.dispatch(&self.step, &arguments, count * arguments.invocations_per_tile);
        }
    }

    /// A part of the list that an earlier submission has made.
    pub(super) fn record_slice(&self, batch: &mut TileBatch<'_>, pass: Pass, first: u32, count: u32) {
        let arguments = PassArguments { first, count, ..self.arguments(pass, count) };
        batch.dispatch(&self.step, &arguments, count * arguments.invocations_per_tile);
    }
}
