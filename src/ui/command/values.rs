//! What the commands of one family differ in.

use strum::VariantArray;

/// What the left button does when nothing floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, VariantArray)]
pub(in crate::ui) enum Tool {
    #[default]
    Draw,
    Line,
    Rectangle,
    Ellipse,
    Flood,
    Select,
    Pan,
    /// Asks for a label at a cell.
    Label,
    /// Takes the state to paint with from a cell.
    Pick,
    /// Counts coordinates from a cell.
    Origin,
}

/// What the side panel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, VariantArray)]
pub(in crate::ui) enum Page {
    #[default]
    Library,
    Pattern,
    Rule,
    Analysis,
    Soups,
    Scripts,
}

/// How two tabs that are compared share the window.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ui) enum Arrangement {
    #[default]
    Overlaid,
    SideBySide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(in crate::ui) enum Side {
    Left,
    Right,
    Up,
    Down,
}

impl Side {
    /// One step that way, across and down.
    pub(in crate::ui) fn step(self) -> [i8; 2] {
        match self {
            Self::Left => [-1, 0],
            Self::Right => [1, 0],
            Self::Up => [0, -1],
            Self::Down => [0, 1],
        }
    }
}

/// A setting that a dialog can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(in crate::ui) enum Number {
    Step,
    Speed,
    Brush,
    Density,
    Preview,
}

/// What a dialog of one field can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ui) enum Question {
    Generation,
    NewGeneration,
    Cell,
    Zoom,
    Shift,
    TileGaps,
}
