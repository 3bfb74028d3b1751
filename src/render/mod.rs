//! Draws a board from its counts, in a window or into a picture. It knows no engine's insides.

mod board;
mod camera;
mod export;
mod film;
mod icons;
mod passes;
mod picture;
mod theme;

pub(crate) use board::{BoardRenderer, PreparedBoard};
pub use camera::Camera;
pub(crate) use camera::CellShape;
pub(crate) use export::{ExportError, FRAME_RATES, LONGEST_SIDE, MAX_FRAMES, Plan, Shots, Subject, Timing};
pub use film::Film;
pub(crate) use passes::begin_pass;
pub use passes::shader_variants;
pub use picture::Picture;
pub use theme::{Look, Theme, ViewMode};
