pub mod analysis;
pub mod engine;
pub mod formats;
pub mod library;
pub mod life;
pub mod render;
