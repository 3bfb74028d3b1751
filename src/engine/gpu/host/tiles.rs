//! The set of tiles on the device, kept in step with the cells: surveys, new tiles, and freeing idle ones.

use std::sync::Arc;

use super::arguments::{EraseArguments, InstallArguments, ReportEntry, Status, SurveyArguments};
use super::atlas::{Access, Atlas, TileBatch};
use super::batch::Results;
use super::border::Border;
use super::colours::ColourSums;
use super::growth::grow;
use super::kernels::Common;
use super::layout::Room;
use super::pace::Pace;
use super::program::{Passes, Program};
use super::surface::{Edges, Surface};
use super::table::{Margin, TileTable};
use super::tile::Tile;
use crate::engine::contract::GpuTraffic;
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;

/// A neighbour is provided when life comes this near to it; half as near once there are `MANY_TILES`.
const MARGIN: u32 = 64;
/// From this many tiles on, a halt costs less than the spare tiles that would save it.
const MANY_TILES: u32 = 1 << 15;
/// The most records in one trip to the device.
const MAX_INSTALLED: usize = 1 << 15;

pub(crate) struct Tiles {
    pub(crate) program: Arc<dyn Program>,
    pub(super) atlas: Atlas,
    pub(super) table: TileTable,
    pub(crate) pace: Pace,
    border: Option<Border>,
    /// From the first drawing of more than two states, until they are of no more use.
    pub(super) colours: Option<ColourSums>,
    /// Whether the summaries and the table describe the present cells.
    is_surveyed: bool,
    /// Idle tiles are looked for when the table has grown to this size.
    next_sweep: usize,
    /// Set when the second generation's textures, or the marks, no longer say which tiles may sleep.
    must_wake_all: bool,
}

impl Tiles {
    /// An empty board.
    pub(crate) fn new(gpu: &Gpu, program: Arc<dyn Program>, memory_limit: u64) -> Result<Self, EngineError> {
        Ok(Self {
            atlas: Atlas::new(gpu, program.tuning(), Room::new(gpu, program.as_ref(), memory_limit))?,
            table: TileTable::new(Surface::new(program.rule().board(), program.packing().grid, program.sight())),
            pace: Pace::new(program.tuning(), program.cost()),
            program,
            border: None,
            colours: None,
            is_surveyed: true,
            next_sweep: usize::MAX,
            must_wake_all: true,
        })
    }

    /// Goes on with a program that has the same packing, board and sight.
    pub(crate) fn set_program(&mut self, program: Arc<dyn Program>) {
        if program.cost() != self.program.cost() {
            self.pace = Pace::new(program.tuning(), program.cost());
        }
        self.program = program;
        self.atlas.rule_table = None;
        self.colours = None;
    }

    pub(crate) fn len(&self) -> usize {
        self.table.len()
    }

    /// The tiles that had live cells at the last survey.
    pub(crate) fn live_count(&self) -> usize {
        self.table.live_count()
    }

    /// Whether [`Self::live_count`] may be far out of date, as on a board that has all its tiles and needs no surveys.
    pub(crate) fn is_live_count_stale(&self) -> bool {
        self.table.is_complete() && !self.is_surveyed
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.atlas.bytes()
    }

    pub(crate) fn traffic(&self) -> GpuTraffic {
        *self.atlas.queue.traffic()
    }

    /// Whether each of these passes differs from the one before it.
    pub(super) fn alternates(&self, passes: &Passes) -> bool {
        passes.length % 2 == 1 && self.program.rule().alternates()
    }

    pub(super) fn border(&self) -> Option<&Border> {
        self.border.as_ref()
    }

    pub(crate) fn is_surveyed(&self) -> bool {
        self.is_surveyed
    }

    pub(super) fn note_cells_changed(&mut self) {
        self.is_surveyed = false;
        if let Some(colours) = &mut self.colours {
            colours.note_cells_changed();
        }
    }

    pub(super) fn take_must_wake_all(&mut self) -> bool {
        std::mem::take(&mut self.must_wake_all)
    }

    /// Adds a survey of some slots after so many more `passes`, with room for so many entries in its report.
    pub(super) fn record_survey(
        &self,
        batch: &mut TileBatch<'_>,
        passes: u32,
        slots: std::ops::Range<u32>,
        report_room: u32,
    ) -> Result<(), EngineError> {
        let arguments = SurveyArguments {
            pass_number: self.atlas.next_pass + passes,
            first_slot: slots.start,
            slot_count: slots.end - slots.start,
            sight: self.table.surface().sight,
            margin: if self.table.slot_count() > MANY_TILES { MARGIN / 2 } else { MARGIN },
            report_room,
        };
        let survey = self.atlas.bind(Common::Survey, Access::Reads(passes), &[&self.atlas.storage.buffers.report])?;
        batch.dispatch(&survey, &arguments, arguments.slot_count);
        Ok(())
    }

    /// Takes in what a survey has reported, and tells whether that is all it had to report.
    pub(super) fn take_report(&mut self, results: &Results<Status, ReportEntry>) -> bool {
        let length = results.status.report_length as usize;
        self.table.report(&results.items[..length.min(results.items.len())]);
        length <= results.items.len()
    }

    /// Notes that a whole survey has seen the present cells.
    pub(super) fn note_surveyed(&mut self) {
        self.is_surveyed = true;
    }

    /// Brings the summaries and the table up to date. No submission may be under way.
    pub(crate) fn survey(&mut self) -> Result<(), EngineError> {
        if self.is_surveyed {
            return Ok(());
        }
        let slot_count = self.table.slot_count();
        let slice = self.pace.light_slice();
        for first in (1..slot_count).step_by(slice as usize) {
            let count = slice.min(slot_count - first);
            let mut batch = self.atlas.counting_batch();
            self.record_survey(&mut batch, 0, first..first + count, count)?;
            let results = batch.read(&self.atlas.storage.buffers.report, count as usize)?;
            self.take_report(&results);
        }
        self.is_surveyed = true;
        Ok(())
    }

    /// The rings of spare tiles that the table has room for, and the most tiles that those may add.
    fn spare_room(&self) -> (i64, usize) {
        let tuning = &self.atlas.tuning;
        let cheap = (4 * tuning.cheap_tiles).max(self.table.live_count() / 4 * 5);
        let affordable = usize::try_from(self.atlas.room.affordable_slots() / 4 * 3).unwrap_or(usize::MAX);
        (tuning.rings, cheap.min(affordable).saturating_sub(self.table.len()))
    }

    /// The tiles that the live cells need, with rings to spare where memory is cheap.
    fn wanted(&self) -> Vec<Tile> {
        let (rings, most) = self.spare_room();
        let mut choices = [rings, rings / 2].into_iter().filter(|&rings| rings > 0);
        let generous = choices.find_map(|rings| self.table.wanted(Margin::Rings(rings), most));
        generous.unwrap_or_else(|| self.needed(Margin::Rings(0)))
    }

    fn needed(&self, margin: Margin) -> Vec<Tile> {
        self.table.wanted(margin, usize::MAX).unwrap_or_default()
    }

    fn are_in_world(&self, tiles: &[Tile]) -> bool {
        tiles.iter().all(|&tile| self.table.surface().grid.is_in_world(tile))
    }

    fn fits(&self, more: usize) -> bool {
        self.table.slot_count_with(more) <= self.atlas.capacity() as usize
    }

    /// Meets the latest reports while submissions are under way, where that needs no wait. Tells whether it could.
    pub(super) fn provide_without_waiting(&mut self) -> bool {
        if !self.table.is_wanting() {
            return true;
        }
        let wanted = self.wanted();
        let is_plain = self.table.surface().edges != Edges::Bordered && self.are_in_world(&wanted);
        let is_small = wanted.len() <= MAX_INSTALLED / 16 && self.table.len() + wanted.len() < self.next_sweep;
        let can = wanted.is_empty() || (is_plain && is_small && self.fits(wanted.len()));
        if can {
            self.table.add(&wanted);
            self.table.clear_wants();
        }
        can
    }

    /// Gives slots to all that the last reports call for. No submission may be under way.
    fn provide_wanted(&mut self) -> Result<(), EngineError> {
        if self.provide_without_waiting() {
            return Ok(());
        }
        self.make_room(self.wanted().len())?;
        let mut outcome = self.add(&self.wanted());
        for margin in [Margin::Rings(0), Margin::Least] {
            if outcome.as_ref().is_err_and(EngineError::is_lack_of_memory) {
                outcome = self.sweep(margin).and_then(|()| self.add(&self.needed(margin)));
            }
        }
        outcome.inspect(|()| self.table.clear_wants())
    }

    /// Makes sure that each of `tiles` has a slot on the device, or changes no cell.
    pub(super) fn provide(&mut self, tiles: &[Tile]) -> Result<(), EngineError> {
        let absent =
            |table: &TileTable| tiles.iter().copied().filter(|&tile| table.slot(tile) == 0).collect::<Vec<_>>();
        self.make_room(absent(&self.table).len())?;
        match self.add(&absent(&self.table)) {
            Err(error) if error.is_lack_of_memory() => {
                self.sweep(Margin::Least).and_then(|()| self.add(&absent(&self.table)))?
            }
            outcome => outcome?,
        }
        self.install(0)
    }

    /// Does ahead of time what the first pass would need. A small board gets all its tiles, and so needs no surveys.
    pub(crate) fn prepare_after_load(&mut self) -> Result<(), EngineError> {
        let small = self.atlas.tuning.small_board.min(self.atlas.room.affordable_slots() / 4);
        if self.table.surface().tile_count() <= small.into() {
            self.provide_whole_board().or_else(unless_lack_of_memory)?;
        }
        self.prepare_for_passes(self.program.passes(1).border_depth)?;
        self.install(0)
    }

    fn provide_whole_board(&mut self) -> Result<(), EngineError> {
        if self.table.is_complete() {
            return Ok(());
        }
        let surface = *self.table.surface();
        self.atlas.room.check_tiles(surface.tile_count())?;
        let absent: Vec<Tile> = surface.all_tiles().filter(|&tile| self.table.slot(tile) == 0).collect();
        self.add(&absent)
    }

    /// Frees idle tiles, if the table has grown by much or would otherwise need a larger atlas.
    fn make_room(&mut self, more: usize) -> Result<(), EngineError> {
        let has_grown = self.table.len() + more >= self.next_sweep;
        if more > 0 && self.table.len() > 0 && (has_grown || !self.fits(more)) {
            let (rings, most) = self.spare_room();
            self.sweep(Margin::Rings(if most > 0 { rings } else { 0 }))?;
            // With too little to spare, the next sweep would come at once.
            if !self.fits(more + self.table.len() / 16) {
                self.reserve(self.table.slot_count_with(more + self.table.len() / 16))
                    .or_else(unless_lack_of_memory)?;
            }
        }
        Ok(())
    }

    /// Frees the tiles that no live cells need.
    fn sweep(&mut self, margin: Margin) -> Result<(), EngineError> {
        self.survey()?;
        for slots in self.table.idle_slots(margin).chunks(self.pace.light_slice() as usize) {
            let mut batch = self.atlas.queue.batch();
            let list = batch.scratch_with("slots to free", slots)?;
            let arguments = EraseArguments { tile_count: slots.len() as u32 };
            for generation in 0..1 + u32::from(self.atlas.storage.spare.is_some()) {
                let erase = self.atlas.bind(Common::Erase, Access::Writes(generation), &[&list])?;
                batch.dispatch(&erase, &arguments, arguments.tile_count);
            }
            batch.run()?;
            self.table.free(slots);
        }
        self.plan_next_sweep();
        Ok(())
    }

    /// Idle tiles cost little while they sleep, and are often needed again, so they go in batches.
    fn plan_next_sweep(&mut self) {
        self.next_sweep = self.table.len() + (self.table.len() / 4).max(self.atlas.tuning.cheap_tiles / 4) + 8;
    }

    fn add(&mut self, tiles: &[Tile]) -> Result<(), EngineError> {
        if !self.are_in_world(tiles) {
            return Err(EngineError::PAST_THE_WORLD);
        }
        self.reserve(self.table.slot_count_with(tiles.len()))?;
        self.table.add(tiles);
        if self.next_sweep == usize::MAX || self.table.len() >= self.next_sweep {
            self.plan_next_sweep();
        }
        Ok(())
    }

    fn reserve(&mut self, slots: usize) -> Result<(), EngineError> {
        let wished = (slots + slots / 4 + 32).max(self.atlas.tuning.cheap_tiles / 2);
        self.reserve_exactly(slots, wished)
    }

    /// Grows the atlas to `wished` slots if it lacks `needed`, or as near to that as memory allows.
    pub(super) fn reserve_exactly(&mut self, needed: usize, wished: usize) -> Result<(), EngineError> {
        if needed <= self.atlas.capacity() as usize {
            return Ok(());
        }
        self.atlas.room.layout_for(needed as u128)?;
        let wished = wished.clamp(needed, u32::MAX as usize) as u32;
        self.colours = None;
        grow(&mut self.atlas, self.table.slot_count(), needed as u32, wished, self.pace.light_slice())
    }

    /// Adds the table's changes to a batch, before the pass that comes after `passes` more. Gives
    /// their number, for [`TileTable::clear_changes`] once the batch has been submitted.
    pub(super) fn record_install(&self, batch: &mut TileBatch<'_>, passes: u32) -> Result<usize, EngineError> {
        let entries = self.table.changes(MAX_INSTALLED);
        if !entries.is_empty() {
            let buffer = batch.scratch_with("changed tiles", &entries)?;
            let arguments =
                InstallArguments { pass_number: self.atlas.next_pass + passes, entry_count: entries.len() as u32 };
            batch.dispatch(
                &self.atlas.bind(Common::Install, Access::NoCells, &[&buffer])?,
                &arguments,
                arguments.entry_count,
            );
        }
        Ok(entries.len())
    }

    /// Sends the table's changes, until at most `left` remain.
    pub(super) fn install(&mut self, left: usize) -> Result<(), EngineError> {
        let mut last = None;
        while self.table.changed_count() > left {
            let mut batch = self.atlas.queue.batch();
            let submitted = self.record_install(&mut batch, 0).and_then(|count| Ok((count, batch.submit(None)?)));
            // The next records are worked out while the device takes these.
            self.atlas.queue.finish(last.take())?;
            let (count, submitted) = submitted?;
            self.table.clear_changes(count);
            last = Some(submitted);
        }
        self.atlas.queue.finish(last)
    }

    /// Provides all that passes need, with a border so many cells deep. No submission may be under way.
    pub(super) fn prepare_for_passes(&mut self, border_depth: u32) -> Result<(), EngineError> {
        if self.program.rule().fills_empty_space() {
            self.provide_whole_board()?;
        }
        self.provide_wanted()?;
        if let (Some(table), None) = (self.program.table(), &self.atlas.rule_table) {
            self.atlas.upload_rule_table(table)?;
        }
        self.must_wake_all |= self.atlas.ensure_spare()?;
        if self.atlas.needs_renumbering() {
            self.atlas.next_pass = 1;
            self.atlas.lift_halt();
            self.must_wake_all = true;
            self.colours = None;
        }
        let has_other_depth = self.border.as_ref().is_some_and(|border| border.depth != border_depth);
        if self.table.have_seams_changed() || has_other_depth {
            self.border = Some(Border::plan(&self.atlas, &mut self.table, border_depth)?);
            self.table.clear_seam_changes();
            self.must_wake_all = true;
        }
        self.install(MAX_INSTALLED)
    }

    /// Whether the passes have halted before the one that is next.
    pub(super) fn has_halted(&self, status: &Status) -> bool {
        status.halt <= self.atlas.next_pass
    }
}

pub(crate) fn unless_lack_of_memory(error: EngineError) -> Result<(), EngineError> {
    if error.is_lack_of_memory() { Ok(()) } else { Err(error) }
}
