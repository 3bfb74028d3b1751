//! The scale of spacing and type, in points.

pub(in crate::ui) const SMALL_GAP: f32 = 4.0;
pub(in crate::ui) const GAP: f32 = 8.0;
pub(in crate::ui) const LARGE_GAP: f32 = 16.0;

/// The height of a field, a button with words, or a row in a list.
pub(in crate::ui) const ROW: f32 = 26.0;
/// The side of a button that shows an icon.
pub(in crate::ui) const ICON_BUTTON: f32 = 30.0;
/// The column of a form's labels.
pub(in crate::ui) const LABEL_COLUMN: f32 = 72.0;
pub(in crate::ui) const CORNER: u8 = 6;
pub(in crate::ui) const LARGE_CORNER: u8 = 10;

pub(in crate::ui) const SMALL_TEXT: f32 = 11.5;
pub(in crate::ui) const TEXT: f32 = 13.0;
pub(in crate::ui) const HEADING: f32 = 16.0;
pub(in crate::ui) const ICON: f32 = 16.0;

/// A narrower window folds its menus into one, and puts its figures on a row of their own.
pub(in crate::ui) const WIDE_WINDOW: f32 = 980.0;
/// A lower window has a lower timeline, and keeps its tabs beside the menus.
pub(in crate::ui) const HIGH_WINDOW: f32 = 600.0;
