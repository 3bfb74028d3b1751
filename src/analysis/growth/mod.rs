//! How a pattern grows without end.
//!
//! The population in the far future tells whether it grows at all (`trend`). If that is linear, the
//! population suggests a period (`gain`), and the cells suggest how the source moves (`landmarks`).
//! Both are only guesses until `source` has compared the cells, and `output` has found the objects
//! that account for all of the growth.

mod debris;
mod finding;
mod gain;
mod landmarks;
mod output;
mod search;
mod source;
#[cfg(test)]
mod tests;
mod trend;

pub(crate) use finding::{Growth, Output};
pub(super) use search::{Ahead, growth_ahead};
