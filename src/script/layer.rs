//! What a script knows of one board, besides its cells.

use std::sync::Arc;

use super::host::Viewpoint;
use crate::editor::{Description, Journal, Loan, Timeline};
use crate::life::{Colouring, Rect, Start};

/// A step is `base` to the power of `exponent` generations.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) base: u64,
    pub(super) exponent: i64,
}

impl Step {
    pub(super) const MAX_BASE: u64 = 2_000_000_000;

    /// A step of one generation, with the base that Golly has for this algorithm.
    pub(super) fn usual(algorithm: &str) -> Self {
        Self { base: if matches!(algorithm, "QuickLife" | "Larger than Life") { 10 } else { 8 }, exponent: 0 }
    }

    fn of(generations: u64) -> Self {
        let power = |base: u64| Self { base, exponent: generations.ilog(base).into() };
        let exact = [10, 2].map(power).into_iter().find(|step| step.generations() == generations);
        exact.unwrap_or(Self { base: generations.min(Self::MAX_BASE), exponent: 1 })
    }

    pub(super) fn generations(self) -> u64 {
        self.base.saturating_pow(self.exponent.clamp(0, 64) as u32)
    }
}

/// What `reset` goes back to.
#[derive(Clone, Default)]
pub(super) enum Beginning {
    /// The board has not run yet.
    #[default]
    Present,
    /// It had run before the script began.
    Timeline(Arc<Timeline>),
    Saved(Arc<Saved>),
}

/// A layer as it was before its first run.
pub(super) struct Saved {
    pub(super) board: (Start, Journal),
    pub(super) selection: Option<Rect>,
    pub(super) step: Step,
    pub(super) viewpoint: Viewpoint,
}

impl Beginning {
    pub(super) fn generation(&self) -> Option<u64> {
        match self {
            Self::Present => None,
            Self::Timeline(timeline) => Some(timeline.first_generation()),
            Self::Saved(saved) => Some(saved.board.0.generation),
        }
    }
}

#[derive(Clone)]
pub(super) struct Layer {
    pub(super) description: Description,
    /// The name that the script has given to the pattern.
    pub(super) new_name: Option<String>,
    pub(super) selection: Option<Rect>,
    pub(super) beginning: Beginning,
    pub(super) step: Step,
    /// The algorithm that was asked for. No engine follows from it.
    pub(super) algorithm: &'static str,
    /// Golly keeps this one name as it was given, and spells out every other.
    pub(super) is_named_life: bool,
    pub(super) viewpoint: Viewpoint,
    pub(super) colouring: Box<Colouring>,
    pub(super) paint_state: u8,
    /// Whether its tab lacks some of the script's work.
    pub(super) is_changed: bool,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            description: Description::default(),
            new_name: None,
            selection: None,
            beginning: Beginning::Present,
            step: Step::of(1),
            algorithm: "QuickLife",
            is_named_life: false,
            viewpoint: Viewpoint::default(),
            colouring: Box::default(),
            paint_state: 1,
            is_changed: false,
        }
    }
}

impl Layer {
    pub(super) fn borrowed(loan: &Loan) -> Self {
        Self {
            description: loan.description.clone(),
            selection: loan.selection,
            beginning: loan.timeline.clone().map_or(Beginning::Present, Beginning::Timeline),
            step: Step::of(loan.step.max(1)),
            paint_state: loan.paint_state,
            ..Self::default()
        }
    }
}
