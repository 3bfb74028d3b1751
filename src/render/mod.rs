//! Draws a board from its counts, in a window or into a picture. It knows no engine's insides.

mod board;
mod camera;
mod export;
mod passes;
mod theme;

pub(crate) use board::{BoardRenderer, PreparedBoard};
pub use camera::Camera;
pub use export::{Film, Picture};
pub(crate) use passes::begin_pass;
pub use passes::shader_variants;
pub use theme::{Look, Theme, ViewMode};
