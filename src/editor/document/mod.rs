//! One open pattern: its parts, and what actions and time do to them.
//!
//! `work` and `actions` have the `Document`, which only passes work between its parts. Every other part is
//! handed the `Player`, and none sees the document.

mod actions;
mod observer;
mod player;
mod queue;
mod saving;
pub(super) mod scene;
mod state;
mod status;
mod suspension;
mod tools;
pub(super) mod work;
