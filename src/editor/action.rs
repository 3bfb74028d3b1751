//! Everything that a key, a button or a test can ask of the editor.

use std::path::PathBuf;
use std::sync::Arc;

use super::editing::paste_mode::PasteMode;
use super::files::contents::Contents;
use super::files::request::ReadRequest;
use super::files::saving::SaveTarget;
use super::history::stored::StoredWork;
use super::history::timeline::Timeline;
use super::history::undo::Gesture;
use super::playback::speed::Speed;
use crate::engine::EngineKind;
use crate::formats::LabelEdit;
use crate::life::{About, Orientation, Pattern, Point, Rect, Rule, Soup, Symmetry};

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Run,
    Pause,
    RunOrPause,
    /// Pauses if running, and else advances one generation.
    PauseOrNextGeneration,
    /// Advances by one step of the current speed.
    Step,
    StepBack,
    GoTo(u64, Gesture),
    Reset,
    Undo,
    Redo,
    Faster,
    Slower,
    SetSpeed(Speed),
    /// Whether a running B0 rule shows its odd generations too.
    ShowStrobing(bool),

    /// Paints a line, or erases if the gesture began on a cell in the brush's state.
    Stroke {
        from: Point,
        to: Point,
        brush: u32,
        gesture: Gesture,
    },
    SetPaintState(u8),
    /// Repeats strokes about the middle of the selection, or else of the pattern.
    SetSymmetry(Symmetry),
    /// Paints with this cell's state from now on.
    PickState(Point),
    /// The cell whose state the status is to tell.
    Probe(Option<Point>),
    Select(Option<Rect>),
    SelectAll,
    /// Selects the cluster of live cells at this one, or nothing if there is none.
    SelectObject(Point),
    MoveSelection {
        by: Point,
        gesture: Gesture,
    },
    /// Moves the floating pattern, or else the selection.
    Nudge(Point),
    AdvanceInside,
    AdvanceOutside,
    /// Turns the floating pattern, or else the selection.
    Turn(Orientation),
    ClearInside,
    ClearOutside,
    Invert,
    FillAtRandom {
        density: f64,
        seed: u64,
    },
    Copy,
    Cut,
    /// Floats the pattern in this text.
    Paste(String),

    Float(Box<Pattern>),
    FloatFile(PathBuf),
    /// Where the floating pattern is, if it is over the board.
    Hover(Option<Point>),
    AdvanceFloating,
    TakeFloatingBack,
    SetPasteMode(PasteMode),
    /// How many generations ahead the preview is; 0 turns it off.
    SetPreviewGenerations(u64),
    Place {
        at: Point,
        keep_floating: bool,
    },
    /// Drops the floating pattern, or else the selection.
    Drop,

    SetAbout(Box<About>),
    EditLabels(LabelEdit),

    SetRule(Rule),
    /// Looks for the rule file that this text names, and then changes to it.
    FindRule(String),
    ToggleHistory,
    /// Where else to look for rule files.
    SetRuleFolders(Vec<PathBuf>),
    SetEngine(EngineKind),
    Load(Box<Contents>),
    /// Opens the work of a recovery file, with its timeline.
    Resume(Box<StoredWork>),
    Open(PathBuf),
    /// Opens the first pattern in this text, and gives any others in an event.
    OpenText(String),
    /// Opens or floats a pattern again, with the user's answer to a question about it.
    Read(Box<ReadRequest>),
    OpenSoup(Soup, Symmetry, Rule),
    /// Gives the present cells in an event, for another tab.
    Duplicate,
    /// Adds the selection, or everything, to the user's library in this folder.
    SaveToLibrary(PathBuf, Box<About>),
    /// Pauses, and writes the recovery files without delay.
    KeepNow,
    Save(PathBuf),
    /// Saves to the document's own file, or asks for a name if that would put another generation there.
    SaveInPlace,
    /// The same, after going to the unsaved edits if they are not on the board.
    SaveWork,
    /// Saves although the user was told what that destroys.
    SaveAnyway(Box<SaveTarget>),
    /// Looks whether the files that hold the document's work have been deleted or overwritten.
    CheckFile,
    Identify,
    Census,

    /// Gives the timeline in an event, for another document to compare with.
    ShareTimeline,
    /// Keeps that timeline at this document's generation, until the document is hidden.
    Compare(Option<Arc<Timeline>>),
    /// Looks for the first generation at which the two differ in the selection, or anywhere.
    FindDivergence,
}

impl Action {
    /// Whether it leaves the cells alone, and so need never wait.
    pub(crate) fn is_instant(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Faster
                | Slower
                | SetSpeed(_)
                | ShowStrobing(_)
                | Hover(_)
                | SetPreviewGenerations(_)
                | CheckFile
                | KeepNow
                | Probe(_)
                | SetRuleFolders(_)
                | ShareTimeline
                | Compare(_)
        )
    }

    /// Whether it only says where in history to be, and so can redirect a replay.
    pub(crate) fn is_navigation(&self) -> bool {
        use Action::*;
        matches!(self, PauseOrNextGeneration | Step | StepBack | GoTo(..) | Reset | Undo | Redo)
    }

    pub(crate) fn is_save(&self) -> bool {
        matches!(
            self,
            Self::Save(_) | Self::SaveInPlace | Self::SaveWork | Self::SaveAnyway(_) | Self::SaveToLibrary(..)
        )
    }

    /// Whether it is still wanted when the jump that it waited for is broken off.
    pub(crate) fn outlasts_a_jump(&self) -> bool {
        self.is_save() || matches!(self, Self::SetAbout(_) | Self::EditLabels(_))
    }

    /// Whether it can change the cells, the rule or the text of the open document.
    pub(crate) fn is_edit(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Stroke { .. }
                | MoveSelection { .. }
                | Nudge(_)
                | AdvanceInside
                | AdvanceOutside
                | SetAbout(_)
                | EditLabels(_)
                | Turn(_)
                | ClearInside
                | ClearOutside
                | Invert
                | FillAtRandom { .. }
                | Cut
                | Place { .. }
                | SetRule(_)
                | FindRule(_)
                | ToggleHistory
        )
    }

    /// Whether it changes what is on the disk or in the document, so that a hidden one must still do it.
    pub(crate) fn is_lasting(&self) -> bool {
        self.is_save() || self.is_edit() || matches!(self, Self::Load(_) | Self::Resume(_))
    }

    /// Takes in `next` if one action can do the work of both, so that a slow drag never falls behind.
    pub(crate) fn absorb(&mut self, next: &Self) -> bool {
        match (self, next) {
            (Self::MoveSelection { by, .. }, Self::MoveSelection { by: more, gesture: Gesture::Continues }) => {
                *by = by.offset(more.x, more.y);
            }
            (Self::GoTo(generation, _), Self::GoTo(later, Gesture::Continues)) => *generation = *later,
            _ => return false,
        }
        true
    }
}
