//! The tiles on the host and the device together: where their cells are, and which of them must exist.

use rustc_hash::FxHashSet;
use wgpu::BindingResource::TextureView;

use super::arguments::{SurveyArguments, TileRecord, TileSummary};
use super::atlas::Atlas;
use super::batch::{Batch, Device, buffer_of};
use super::border::Border;
use super::kernels::{Kernel, Shape};
use super::surface::Surface;
use super::table::{FIRST_SLOT, TileTable};
use super::tile::{TILE, Tile};
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;
use crate::life::{Rect, Rule};

/// The tiles that one submission surveys.
const SURVEY_SLICE: u32 = 1 << 15;
/// A board of so many tiles has them all, and is never surveyed as it runs: on a software adapter, and on a card.
const SMALL_BOARD: [u128; 2] = [100, 4096];
/// A card gets wide margins round so many live tiles, since a halt costs it more than they do.
const FEW_TILES: usize = 512;

pub(super) struct Tiles {
    pub(super) device: Device,
    pub(super) atlas: Atlas,
    pub(super) table: TileTable,
    pub(super) border: Option<Border>,
    pub(super) palette: wgpu::Buffer,
    pub(super) memory_limit: u64,
    fills_empty_space: bool,
    /// Whether the border and the records' parts in it are those for the tiles that there are.
    is_border_planned: bool,
    /// By slot, as of the last survey.
    summaries: Vec<TileSummary>,
    is_surveyed: bool,
    /// The first pass that the last survey has not seen.
    unsurveyed_pass: u32,
}

#[derive(Clone, Copy)]
pub(super) struct LiveTile {
    pub(super) tile: Tile,
    pub(super) slot: u32,
    pub(super) summary: TileSummary,
}

impl LiveTile {
    pub(super) fn bounds(&self) -> Rect {
        let [left, top, right, bottom] = self.summary.bounds.map(i64::from);
        let corner = self.tile.corner();
        Rect::new(left, top, right, bottom).moved(corner.x, corner.y)
    }
}

impl Tiles {
    pub(super) fn new(gpu: &Gpu, shape: Shape, memory_limit: u64, rule: &Rule) -> Result<Self, EngineError> {
        let device = Device::new(gpu, shape)?;
        Ok(Self {
            atlas: Atlas::least(&device)?,
            device,
            table: TileTable::new(Surface::new(rule.board(), rule.range())),
            border: None,
            palette: buffer_of(
                gpu,
                "palette",
                &rule.palette().colours.map(|[red, green, blue]| [red, green, blue, 0]),
            )?,
            memory_limit,
            fills_empty_space: rule.fills_empty_space(),
            is_border_planned: false,
            summaries: Vec::new(),
            is_surveyed: true,
            unsurveyed_pass: 0,
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.atlas.bytes() + self.border.as_ref().map_or(0, Border::bytes)
    }

    /// Fails if so many tiles can never fit.
    pub(super) fn check_room(&self, tiles: u128) -> Result<(), EngineError> {
        Atlas::rows_for(&self.device, self.memory_limit, tiles + u128::from(FIRST_SLOT), 0).map(drop)
    }

    pub(super) fn is_surveyed(&self) -> bool {
        self.is_surveyed
    }

    pub(super) fn note_cells_changed(&mut self) {
        self.is_surveyed = false;
    }

    /// As of the last survey, in the order of their slots.
    pub(super) fn live(&self) -> impl Iterator<Item = LiveTile> {
        let tiles = self.table.iter().filter(|(slot, _)| self.is_live(*slot));
        tiles.map(|(slot, tile)| LiveTile { tile, slot, summary: self.summaries[slot as usize] })
    }

    pub(super) fn is_live(&self, slot: u32) -> bool {
        self.summaries.get(slot as usize).is_some_and(|summary| summary.population != 0)
    }

    /// Makes the summaries current.
    pub(super) fn survey(&mut self) -> Result<(), EngineError> {
        self.device.gpu.check()?;
        if self.is_surveyed {
            return Ok(());
        }
        self.send_records()?;
        let atlas = &self.atlas;
        let end = self.table.end_slot();
        let bytes = u64::from(end) * size_of::<TileSummary>() as u64;
        let readback = self.device.readback(bytes)?;
        let resources = [
            atlas.awake_until.as_entire_binding(),
            atlas.records.as_entire_binding(),
            TextureView(&atlas.current),
            self.palette.as_entire_binding(),
            atlas.summaries.as_entire_binding(),
        ];
        let job = self.device.job(&Kernel::Survey, &resources)?;
        for first_slot in (FIRST_SLOT..end).step_by(SURVEY_SLICE as usize) {
            let slot_count = SURVEY_SLICE.min(end - first_slot);
            let mut batch = Batch::new(&mut self.device);
            batch.dispatch(
                &job,
                &SurveyArguments { first_slot, slot_count, since_pass: self.unsurveyed_pass },
                slot_count,
            );
            if first_slot + slot_count < end {
                batch.run()?;
            } else {
                batch.encoder().copy_buffer_to_buffer(&atlas.summaries, 0, &readback, 0, bytes);
                self.summaries = batch.read(&readback, |_, bytes| bytemuck::pod_collect_to_vec(bytes))?;
            }
        }
        self.is_surveyed = true;
        self.unsurveyed_pass = self.table.next_pass;
        Ok(())
    }

    /// Adds those of these distinct tiles that are missing, or none of them.
    pub(super) fn provide(&mut self, wanted: impl Iterator<Item = Tile>) -> Result<(), EngineError> {
        let mut missing: Vec<_> = wanted.filter(|&tile| self.table.slot(tile).is_none()).collect();
        missing.sort_unstable();
        let needed = (self.table.len() + missing.len()) as u128 + u128::from(FIRST_SLOT);
        if needed > self.atlas.capacity().into() {
            let outcome = self.grow(needed, needed + needed / 2).or_else(|error| match error {
                EngineError::OutOfMemory => self.grow(needed, needed),
                _ => Err(error),
            });
            // The new buffers know nothing of the tiles.
            self.table.wake_all();
            outcome?;
        }
        self.is_border_planned &= missing.is_empty();
        missing.into_iter().for_each(|tile| self.table.insert(tile));
        Ok(())
    }

    fn grow(&mut self, needed: u128, wished: u128) -> Result<(), EngineError> {
        // A border needs its share of the memory, and grows in step with the tiles at most.
        let border_bytes = self.border.as_ref().map_or(0, Border::bytes);
        let share = self.atlas.bytes() as f64 / (self.atlas.bytes() + 2 * border_bytes) as f64;
        let least = Atlas::rows_for(&self.device, self.memory_limit, needed, needed)?;
        let roomy = Atlas::rows_for(&self.device, (self.memory_limit as f64 * share) as u64, needed, wished);
        self.atlas.grow(&mut self.device, roomy.unwrap_or(least))
    }

    /// Takes out the empty tiles that are not wanted. The summaries must be current.
    pub(super) fn release_all_but(&mut self, is_wanted: impl Fn(Tile) -> bool) {
        let unwanted = self.table.iter().filter(|&(slot, tile)| !self.is_live(slot) && !is_wanted(tile));
        for (_, tile) in unwanted.collect::<Vec<_>>() {
            self.table.remove(tile);
            self.is_border_planned = false;
        }
    }

    /// Provides the tiles that life can reach next, and if there is room, those that it may reach soon.
    pub(super) fn follow_life(&mut self) -> Result<(), EngineError> {
        let Surface { board, reach, .. } = self.table.surface;
        let is_software = self.device.shape.is_software;
        let board_tiles = Tile::count_over(board.area());
        let is_small =
            board_tiles <= SMALL_BOARD[usize::from(!is_software)] && self.check_room(2 * board_tiles).is_ok();
        if is_small || self.fills_empty_space {
            self.check_room(board_tiles)?;
            return self.provide(Tile::over(board.area()));
        }
        self.survey()?;
        if !self.live().all(|live| Rect::WORLD.encloses(live.bounds().grown(reach))) {
            return Err(EngineError::PAST_THE_WORLD);
        }
        let tiles_ahead = if !is_software && self.live().count() <= FEW_TILES { 3 } else { 1 };
        match self.surround_life(i64::from(tiles_ahead * TILE)).and_then(|()| self.plan_border()) {
            Err(error) if error.is_lack_of_memory() => self.surround_life(reach),
            outcome => outcome,
        }
    }

    fn surround_life(&mut self, margin: i64) -> Result<(), EngineError> {
        let surface = self.table.surface;
        let mut wanted = FxHashSet::default();
        for live in self.live() {
            // The margins of the tiles round an inner one cover its own.
            let is_inner = self.table.neighbours(live.slot).into_iter().all(|slot| self.is_live(slot));
            if !is_inner {
                wanted.extend(surface.tiles_over(live.bounds().grown(margin)));
            }
            wanted.extend(surface.across_seams(live.tile));
        }
        if margin > surface.reach {
            let across: Vec<_> = wanted.iter().flat_map(|&tile| surface.across_seams(tile)).collect();
            wanted.extend(across);
        }
        self.release_all_but(|tile| wanted.contains(&tile));
        self.provide(wanted.into_iter())
    }

    fn plan_border(&mut self) -> Result<(), EngineError> {
        if !self.is_border_planned {
            self.border = None;
            self.border = Border::plan(&self.device.gpu, &mut self.table, self.atlas.bytes(), self.memory_limit)?;
            self.is_border_planned = true;
        }
        Ok(())
    }

    /// Brings the device up to date for a pass, and gives the texture that this writes.
    pub(super) fn prepare_for_pass(&mut self) -> Result<wgpu::TextureView, EngineError> {
        self.plan_border()?;
        let spare = match self.atlas.spare.clone() {
            Some(spare) => spare,
            None => {
                // A tile may sleep only once both textures hold it.
                self.table.wake_all();
                self.atlas.spare.insert(self.atlas.create_spare(&self.device.gpu)?).clone()
            }
        };
        self.send_records()?;
        Ok(spare)
    }

    /// Takes in so many whole passes.
    pub(super) fn note_passes(&mut self, passes: u32) {
        if passes % 2 == 1
            && let Some(spare) = &mut self.atlas.spare
        {
            std::mem::swap(&mut self.atlas.current, spare);
        }
        self.table.next_pass += passes;
        self.is_surveyed = false;
    }

    /// Counts the passes from 1 again, before their numbers run out.
    pub(super) fn renumber_passes(&mut self) -> Result<(), EngineError> {
        let mut batch = Batch::new(&mut self.device);
        batch.encoder().clear_buffer(&self.atlas.awake_until, 0, None);
        batch.run()?;
        self.table.next_pass = 1;
        self.table.wake_all();
        self.unsurveyed_pass = 0;
        Ok(())
    }

    fn send_records(&mut self) -> Result<(), EngineError> {
        let Some((first_slot, records)) = self.table.take_stale() else { return Ok(()) };
        let offset = u64::from(first_slot) * size_of::<TileRecord>() as u64;
        let gpu = &self.device.gpu;
        gpu.guard(|| gpu.queue.write_buffer(&self.atlas.records, offset, bytemuck::cast_slice(records)))
    }
}
