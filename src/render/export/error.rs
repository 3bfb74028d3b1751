//! Why there is no file.

use super::plan::{LONGEST_SIDE, MAX_FRAMES};
use crate::engine::EngineError;
use crate::life::Cancelled;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error("there is no loop: it does not repeat within {0} generations")]
    NoRepeat(u64),
    #[error("there is no loop: it ends as objects that fly apart, and so does not repeat; loop a part of it")]
    FliesApart,
    #[error("there is no loop: it grows with no one periodic source, and so does not repeat; loop a part of it")]
    GrowsUnevenly,
    #[error("there is no loop: nothing stays alive in the picture")]
    NothingLeft,
    #[error("a step of {step} does not divide the period, which is {period}")]
    UnevenStep { step: u64, period: u64 },
    #[error("a loop is limited to {MAX_FRAMES} frames; the period is {0}, so it needs a longer step that divides that")]
    TooManyFrames(u64),
    #[error("a picture's side is limited to {LONGEST_SIDE} pixels; choose a smaller cell size")]
    TooLarge,
    #[error("the GIF cannot be made: {0}")]
    Gif(#[from] gif::EncodingError),
    #[error("the PNG cannot be made: {0}")]
    Png(#[from] std::io::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl ExportError {
    /// Whether the pattern is at fault, so that only an animation that is no loop can be made of it.
    pub(crate) fn rules_out_loop(&self) -> bool {
        matches!(self, Self::NoRepeat(_) | Self::FliesApart | Self::GrowsUnevenly | Self::NothingLeft)
    }
}

impl From<Cancelled> for ExportError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Engine(cancelled.into())
    }
}
