//! The tests that use Lifescope from outside: its library, its commands and its window.
//! They are one program, so that they are linked once.

mod analysis;
mod analysis_states;
mod animation;
mod auto;
mod bundles;
mod byte_engine;
mod census;
mod commands;
mod cpu;
mod engines;
mod families;
mod faults;
mod faulty_driver;
mod formats;
mod golly;
mod growth;
mod hashlife_states;
mod limits;
mod notations;
mod pasted;
mod planes;
mod random;
mod released;
mod render;
mod rule_files;
mod saving;
mod shaders;
mod signals;
mod sleep;
mod state_files;
mod states;
mod structure;
mod support;
mod threads;
mod window;
