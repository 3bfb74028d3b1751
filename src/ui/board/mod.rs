//! The board's part of the window: its camera, and what is drawn or floats over it.

pub(super) mod context_bar;
mod labels;
mod lanes;
mod marks;
mod minimap;
mod navigator;
pub(super) mod rulers;
pub(super) mod script_bar;
pub(super) mod state_bar;
mod viewport;
pub(super) mod zoom_bar;

pub(super) use labels::bounds_with_labels;
pub(super) use marks::{Annotations, Cursor, Marks};
pub(super) use minimap::Minimap;
pub(super) use navigator::Navigator;
pub(crate) use viewport::Scene;
pub(super) use viewport::Viewport;
