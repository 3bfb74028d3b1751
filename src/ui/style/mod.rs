//! The overlay's look: one scale of sizes, the colours that follow a theme, and the widgets made of both.

mod colours;
mod setup;
pub(super) mod size;
pub(super) mod widgets;

pub(super) use colours::{Colours, colour};
pub(super) use setup::apply;
