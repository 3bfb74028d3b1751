//! Conway's Game of Life and its relatives, exact to the cell, on the GPU and with HashLife.
//!
//! [`formats`] reads and writes the patterns of [`life`], an [`engine`] advances them, [`analysis`]
//! tells what they are, and [`render`] takes their picture.
//!
//! Load a pattern, step it and save it:
//!
//! ```
//! use lifescope::engine::{EngineKind, EngineSetup};
//! use lifescope::formats::{self, ReadOptions};
//! use lifescope::life::{Pattern, Progress, Rect};
//!
//! let r_pentomino = "x = 3, y = 3\nb2o$2o$bo!";
//! let pattern = formats::read(r_pentomino.as_bytes(), &ReadOptions::default())?.pattern;
//!
//! let mut engine = EngineSetup::default().engine(EngineKind::Auto)?;
//! engine.load(&pattern.start(), &Progress::default())?;
//! engine.advance(1103)?;
//! assert_eq!(engine.summary()?.population, 116);
//!
//! let later = Pattern { cells: engine.cells(Rect::WORLD)?, generation: engine.generation(), ..pattern };
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("later.rle");
//! formats::save(&path, &later, &Progress::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

pub mod analysis;
pub mod engine;
pub mod formats;
pub mod library;
pub mod life;
pub mod render;

#[cfg(test)]
mod build_checks;
mod cli;
mod editor;
mod script;
mod search;
mod signals;
mod ui;
mod window;

#[doc(hidden)]
pub use cli::main;
