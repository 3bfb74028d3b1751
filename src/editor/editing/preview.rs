//! What would come of placing the floating pattern, set against the board and the pattern each alone.

use std::sync::Arc;

use crate::life::{Cells, Rect};

/// The cells round the floating pattern, some generations after it is placed.
#[derive(Debug, PartialEq)]
pub(crate) struct Preview {
    /// Cells that the board has with the pattern, and would not have without.
    pub(crate) result: Arc<Cells>,
    /// Cells that the board alone would have, and no longer has.
    pub(crate) lost: Arc<Cells>,
    /// Cells that the pattern alone would have, and that are not there.
    pub(crate) missed: Arc<Cells>,
    /// Where they are known.
    pub(crate) area: Rect,
    outcome: PreviewOutcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PreviewOutcome {
    /// Each goes on as it would alone.
    Apart,
    /// The board loses nothing, but the pattern is gone or altered, as by an eater.
    PatternDestroyed,
    /// The pattern is intact, but the board loses or gains cells.
    BoardChanged,
    BothChanged,
}

impl Preview {
    pub(crate) const USUAL: u64 = 64;
    pub(crate) const FARTHEST: u64 = 1024;

    pub(super) fn new(area: Rect, joint: &Cells, board_alone: &Cells, pattern_alone: &Cells) -> Self {
        let result = joint.differing_from(board_alone);
        let lost = board_alone.differing_from(joint);
        let missed = pattern_alone.differing_from(joint);
        let outcome = match (missed.is_empty(), lost.is_empty()) {
            (true, true) if result.differing_from(pattern_alone).is_empty() => PreviewOutcome::Apart,
            (true, _) => PreviewOutcome::BoardChanged,
            (false, true) => PreviewOutcome::PatternDestroyed,
            (false, false) => PreviewOutcome::BothChanged,
        };
        Self { result: Arc::new(result), lost: Arc::new(lost), missed: Arc::new(missed), area, outcome }
    }

    pub(crate) fn outcome(&self) -> PreviewOutcome {
        self.outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(left: i64, right: i64) -> Cells {
        Cells::filled(Rect::new(left, 0, right, 0))
    }

    #[test]
    fn the_outcome_says_which_of_the_two_has_suffered() {
        for (joint, outcome) in [
            (row(0, 3), PreviewOutcome::Apart),
            (row(0, 1), PreviewOutcome::PatternDestroyed),
            (row(-1, 2), PreviewOutcome::PatternDestroyed),
            (row(1, 3), PreviewOutcome::BoardChanged),
            (row(0, 4), PreviewOutcome::BoardChanged),
            (row(1, 2), PreviewOutcome::BothChanged),
        ] {
            assert_eq!(Preview::new(Rect::WORLD, &joint, &row(0, 1), &row(2, 3)).outcome(), outcome, "{joint:?}");
        }
    }
}
