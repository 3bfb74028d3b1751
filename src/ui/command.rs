//! Everything that a key or a button can ask for, as plain data.

use crate::life::Symmetry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    RunOrPause,
    NextGeneration,
    NextStep,
    Back,
    Reset,
    GoToGeneration,
    Faster,
    Slower,
    FlatOut,
    ZoomIn,
    ZoomOut,
    Pan(i8, i8),
    Fit,
    KeepInView,
    Follow,
    GoToCell,
    NextView,
    FullScreen,
    BoardAlone,
    Use(Tool),
    PaintWith(Symmetry),
    NextState,
    PreviousState,
    ToggleHistory,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Drop,
    Nudge(i8, i8),
    RotateRight,
    RotateLeft,
    FlipX,
    FlipY,
    NextPhase,
    PreviousPhase,
    AdvanceInside,
    AdvanceOutside,
    Invert,
    Fill,
    ClearInside,
    ClearOutside,
    NewTab,
    DuplicateTab,
    Compare,
    FindDifference,
    CloseTab,
    NextTab,
    PreviousTab,
    /// By this many places to the right.
    MoveTab(isize),
    NewSoup,
    NextSoup,
    EditAbout,
    Open,
    OpenClipboard,
    Save,
    SaveAs,
    SaveToLibrary,
    ExportPng,
    ExportGif,
    Quit,
    Hide,
    HideOthers,
    Minimise,
    Identify,
    Census,
    Search,
    Help,
    SidePanel,
    Show(Page),
}

/// What the left button does when nothing floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Draw,
    Line,
    Select,
    Pan,
    /// Asks for a label at a cell.
    Label,
    /// Takes the state to paint with from a cell.
    Pick,
}

/// What the side panel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Page {
    #[default]
    Library,
    Pattern,
    Rule,
    Analysis,
}

/// How two tabs that are compared share the window.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Arrangement {
    #[default]
    Overlaid,
    SideBySide,
}
