//! Everything that a key, a button or a script can ask of the editor.

use std::path::PathBuf;
use std::sync::Arc;

use super::editing::figure::Figure;
use super::editing::marking::Marking;
use super::editing::paste_mode::PasteMode;
use super::files::contents::Contents;
use super::files::own_rules::Installation;
use super::files::request::ReadRequest;
use super::files::saving::SaveTarget;
use super::history::journal::ScriptWork;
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
    /// Goes back by the generations of one step.
    StepBack,
    PreviousGeneration,
    GoTo(u64, Gesture),
    Reset,
    /// Begins a new timeline with the present cells, under this number.
    SetGeneration(u64),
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
    /// With no `thickness` it is solid.
    Draw {
        figure: Figure,
        area: Rect,
        thickness: Option<u32>,
    },
    Flood(Point),
    SetPaintState(u8),
    /// Repeats strokes about the middle of the selection, or else of the pattern.
    SetSymmetry(Symmetry),
    /// Paints with this cell's state from now on.
    PickState(Point),
    /// The cell whose state the status is to tell.
    Probe(Option<Point>),
    /// The area whose cells the status is to hold.
    Watch(Option<Rect>),
    /// The cell that coordinates are shown from. It moves nothing.
    SetOrigin(Point),
    Select(Option<Rect>),
    SelectAll,
    /// Selects the cluster of live cells at this one, or nothing if there is none.
    SelectObject(Point),
    ShrinkSelection,
    MoveSelection {
        by: Point,
        gesture: Gesture,
    },
    /// Moves the floating pattern, or else the selection.
    Nudge(Point),
    /// The same, but it is refused where it would be cut short by the edge of the board.
    Shift(Point),
    AdvanceInside,
    AdvanceOutside,
    /// Turns the floating pattern, or else the selection.
    Turn(Orientation),
    ClearInside,
    ClearOutside,
    Invert,
    /// Fills the selection with the floating pattern, or else its own cells, with these gaps across and down.
    Tile([u64; 2]),
    /// Makes the board a torus that holds just the selection.
    WrapSelection,
    /// In the selection, or else everywhere.
    ChangeMarks(Marking),
    FillAtRandom {
        density: f64,
        seed: u64,
    },
    Copy,
    Cut,
    /// The second half of a cut.
    ClearWhatWasCut,

    Float(Box<Pattern>),
    /// Where the floating pattern is, if it is over the board.
    Hover(Option<Point>),
    AdvanceFloating,
    TakeFloatingBack,
    /// Takes the ship that shows what a part of the library does out of the floating pattern.
    DropDemonstration,
    /// Looks for fits of the floating pattern round this cell, or shows the next of those that have been found.
    FindFit(Point),
    /// Shows the fit that is so many places further on.
    StepFit(isize),
    SetPasteMode(PasteMode),
    /// How many generations ahead the preview is; 0 turns it off.
    SetPreviewGenerations(u64),
    /// A fit that is shown takes the place of `at`.
    Place {
        at: Point,
        keep_floating: bool,
    },
    /// Places the floating pattern in the top left corner of the selection.
    PlaceInSelection,
    /// Drops the fits, or else the floating pattern, or else the selection.
    Drop,
    DropFloating,

    SetAbout(Box<About>),
    EditLabels(LabelEdit),

    SetRule(Rule),
    /// Looks for the rule file that this text names, and then changes to it.
    FindRule(String),
    /// Writes a rule file, and then changes to its rule.
    InstallRule(Box<Installation>),
    ToggleHistory,
    /// Where else to look for rule files.
    SetRuleFolders(Vec<PathBuf>),
    SetEngine(EngineKind),
    Load(Box<Contents>),
    /// Opens the work of a recovery file, with its timeline.
    Resume(Box<StoredWork>),
    /// Floats or opens the first pattern of a file or a text. Any others that are to open come in an event.
    Read(Box<ReadRequest>),
    OpenSoup(Soup, Symmetry, Rule),
    /// Gives the present cells, for another tab.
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
    /// Finds the transitions that the selection, or else the whole pattern, relies on.
    TraceTransitions,

    /// Gives the timeline, for another document to compare with.
    ShareTimeline,
    /// Keeps that timeline at this document's generation, until the document is hidden.
    Compare(Option<Arc<Timeline>>),
    /// Looks for the first generation at which the two differ in the selection, or anywhere.
    FindDivergence,

    /// Pauses, and gives the board to a script. No other edit may come before [`Self::EndScript`].
    LendToScript,
    /// Takes the place of the script's earlier work, so that all of it is one step of undo.
    TakeScriptWork(Box<ScriptWork>),
    EndScript,

    /// Stands for a fault in the code.
    #[cfg(test)]
    Panic,
}

/// What decides when an action may run, and what becomes of it while it waits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It leaves the cells alone, and so need never wait.
    Instant,
    /// It chooses a generation. This and the next kind can redirect a replay.
    Jump,
    UndoOrRedo,
    /// It changes cells, and never the selection.
    Stroke,
    /// It can change the cells or the rule.
    Edit,
    /// It changes the name, comments or labels.
    Text,
    Save,
    /// It needs the engine even in a hidden document, and is no edit.
    Lend,
    /// It replaces the document's pattern with one that is at hand.
    Load,
    /// It needs no cells, and so runs in a document that has no engine.
    NeedsNoCells,
    /// It needs the engine at the history's place, and changes nothing that is saved.
    Other,
}

impl Action {
    pub(crate) fn open(path: PathBuf) -> Self {
        Self::Read(Box::new(ReadRequest::file(path)))
    }

    pub(crate) fn open_text(text: String) -> Self {
        Self::Read(Box::new(ReadRequest::clipboard(text)))
    }

    pub(crate) fn float_file(path: PathBuf) -> Self {
        Self::Read(Box::new(ReadRequest::file(path).floating()))
    }

    pub(crate) fn paste(text: String) -> Self {
        Self::Read(Box::new(ReadRequest::clipboard(text).floating()))
    }

    pub(super) fn kind(&self) -> Kind {
        use Action::*;
        match self {
            Faster | Slower | SetSpeed(_) | ShowStrobing(_) | Hover(_) | SetPreviewGenerations(_) | Probe(_) => {
                Kind::Instant
            }
            CheckFile | KeepNow | SetRuleFolders(_) | ShareTimeline | Compare(_) | Watch(_) => Kind::Instant,
            PauseOrNextGeneration | Step | StepBack | PreviousGeneration | GoTo(..) | Reset => Kind::Jump,
            Undo | Redo => Kind::UndoOrRedo,
            Stroke { .. } | Draw { .. } | Flood(_) => Kind::Stroke,
            MoveSelection { .. } | Nudge(_) | AdvanceInside | AdvanceOutside | Turn(_) | Place { .. } => Kind::Edit,
            ClearInside | ClearOutside | Invert | FillAtRandom { .. } | Cut => Kind::Edit,
            Shift(_) | Tile(_) | WrapSelection | ChangeMarks(_) | ClearWhatWasCut | PlaceInSelection => Kind::Edit,
            SetRule(_) | FindRule(_) | InstallRule(_) | ToggleHistory | SetGeneration(_) => Kind::Edit,
            TakeScriptWork(_) => Kind::Edit,
            LendToScript | EndScript => Kind::Lend,
            SetAbout(_) | EditLabels(_) => Kind::Text,
            Save(_) | SaveInPlace | SaveWork | SaveAnyway(_) | SaveToLibrary(..) => Kind::Save,
            Load(_) | Resume(_) => Kind::Load,
            Read(request) if request.floats => Kind::Other,
            Read(_) | OpenSoup(..) | Pause => Kind::NeedsNoCells,
            Run | RunOrPause | SetEngine(_) | SetPaintState(_) | SetSymmetry(_) | PickState(_) => Kind::Other,
            Select(_) | SelectAll | SelectObject(_) | Copy | Duplicate | Identify | Census | FindDivergence => {
                Kind::Other
            }
            Float(_) | AdvanceFloating | TakeFloatingBack | SetPasteMode(_) | Drop | DropFloating => Kind::Other,
            DropDemonstration | FindFit(_) | StepFit(_) | ShrinkSelection | SetOrigin(_) | TraceTransitions => {
                Kind::Other
            }
            #[cfg(test)]
            Panic => Kind::Other,
        }
    }

    /// Whether it leaves the cells, the selection and the history alone.
    pub(crate) fn is_instant(&self) -> bool {
        self.kind() == Kind::Instant
    }

    pub(crate) fn is_save(&self) -> bool {
        self.kind() == Kind::Save
    }

    pub(super) fn is_for_script(&self) -> bool {
        matches!(self, Self::LendToScript | Self::TakeScriptWork(_) | Self::EndScript)
    }

    /// Whether it can change the cells, the rule or the text of the open document.
    pub(super) fn is_edit(&self) -> bool {
        matches!(self.kind(), Kind::Stroke | Kind::Edit | Kind::Text)
    }

    /// Whether it changes what is on the disk or in the document, so that a hidden one must still do it.
    pub(super) fn is_lasting(&self) -> bool {
        self.is_edit() || matches!(self.kind(), Kind::Save | Kind::Load | Kind::Lend)
    }

    /// Takes in `next` if one action can do the work of both, so that a slow drag never falls behind.
    pub(crate) fn absorb(&mut self, next: &Self) -> bool {
        match (self, next) {
            (Self::MoveSelection { by, .. }, Self::MoveSelection { by: more, gesture: Gesture::Continues }) => {
                *by = by.offset(more.x, more.y);
            }
            (Self::GoTo(generation, _), Self::GoTo(later, Gesture::Continues)) => *generation = *later,
            (Self::TakeScriptWork(work), Self::TakeScriptWork(later)) => work.clone_from(later),
            _ => return false,
        }
        true
    }
}
