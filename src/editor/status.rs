//! What a document tells the window of its state.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::busy::Busy;
use super::compare::difference::Difference;
use super::editing::fits::Fits;
use super::editing::floating::Floating;
use super::editing::mirror::Mirror;
use super::editing::paste_mode::PasteMode;
use super::editing::preview::Preview;
use super::files::contents::Description;
use super::files::watch::SavedFile;
use super::playback::speed::Speed;
use super::storage::autosave::RecoveryState;
use crate::analysis::Lane;
use crate::engine::{EngineKind, Summary};
use crate::formats::Script;
use crate::life::{Cells, Point, Rect, Rule};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Status {
    pub(crate) description: Arc<Description>,
    pub(crate) script: Arc<Script>,
    pub(crate) rule: Rule,
    /// Names the last edit, load or change of rule that led to the board. Running keeps it.
    pub(crate) revision: u64,
    /// The same for the far end of the timeline.
    pub(crate) last_revision: u64,
    /// The generation that `summary` describes.
    pub(crate) generation: u64,
    pub(crate) summary: Summary,
    /// Under a History or Super rule, the population without the marks on dead cells.
    pub(crate) live_population: Option<u128>,
    /// Generations a second, while running.
    pub(crate) rate: Option<f64>,
    /// Generations with their populations, in order: all of the timeline that has been seen, its future too.
    pub(crate) samples: Arc<Vec<(u64, u128)>>,
    /// A hidden document that says so stands still, and goes on when it is shown.
    pub(crate) is_running: bool,
    pub(crate) speed: Speed,
    /// The engine at work, and the one that was asked for.
    pub(crate) engine: EngineKind,
    pub(crate) pinned: EngineKind,
    /// The generation that the editor is at or heading for, and the ends of the timeline.
    pub(crate) destination: u64,
    pub(super) timeline: (u64, u64),
    /// The checkpoints and their bytes; `None` if the board is too large for any.
    pub(crate) checkpoints: Option<(usize, u64)>,
    pub(crate) history_budget: u64,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
    pub(crate) is_unsaved: bool,
    /// Whether it would be unsaved even if no file had been deleted or overwritten.
    pub(crate) has_unsaved_edits: bool,
    /// It is saved only for as long as these are intact.
    pub(crate) files: Vec<SavedFile>,
    pub(crate) recovery_state: RecoveryState,
    /// The generations on the timeline at which there are edits, ascending.
    pub(crate) edits: Arc<[u64]>,
    /// The generation of unsaved edits that a save would have to go to first.
    pub(crate) unsaved_elsewhere: Option<u64>,
    pub(crate) paint_state: u8,
    pub(crate) mirror: Option<Mirror>,
    /// The cell that was asked about, and its state.
    pub(crate) probed: Option<(Point, u8)>,
    /// The cells of the area that was asked about.
    pub(crate) watched: Option<Cells>,
    /// The cell that coordinates are shown from.
    pub(crate) origin: Point,
    pub(crate) selection: Option<Rect>,
    pub(crate) floating: Option<Floating>,
    pub(crate) preview: Option<Arc<Preview>>,
    /// While there are any, the floating pattern stays at the one that is shown.
    pub(crate) fits: Option<Fits>,
    /// The lanes out of the fit that is shown, or has just been placed.
    pub(crate) outputs: Vec<Lane>,
    pub(crate) paste_mode: PasteMode,
    /// From the timeline that it is compared with, where that has been counted.
    pub(crate) difference: Option<Arc<Difference>>,
    pub(crate) busy: Vec<Busy>,
    /// Whether the selection and the floating pattern are as the actions so far will leave them.
    pub(crate) is_predictable: bool,
    /// Whether a save has yet to succeed, fail or ask.
    pub(crate) is_saving: bool,
    /// Whether every action that the editor has been given has had its effect on the board.
    pub(crate) is_settled: bool,
}

impl Status {
    pub(crate) fn timeline(&self) -> RangeInclusive<u64> {
        self.timeline.0..=self.timeline.1
    }

    /// A cell's coordinates as the user reads them.
    pub(crate) fn spell_cell(&self, cell: Point) -> String {
        let [x, y] =
            [(cell.x, self.origin.x), (cell.y, self.origin.y)].map(|(at, zero)| i128::from(at) - i128::from(zero));
        format!("{x}, {y}")
    }

    /// The cell whose coordinates the user has typed.
    pub(crate) fn parse_cell(&self, text: &str) -> Result<Point, String> {
        let cell = text.parse::<Point>()?.offset(self.origin.x, self.origin.y);
        if Rect::WORLD.contains(cell) { Ok(cell) } else { Err("that cell is past the limit of 2^62".into()) }
    }
}
