//! LifeViewer's script comments: labels, and how a pattern is to be shown and played.
//!
//! The comments stay the only store. An edit replaces the words that it concerns, so unknown ones are kept.

pub(super) mod frame;
mod label;
pub(super) mod paste;
mod read;
mod text;
mod words;

pub(crate) use label::Label;
pub(crate) use read::Script;
pub(crate) use text::{LabelEdit, ScriptText, is_only_script};

#[cfg(test)]
mod tests;
