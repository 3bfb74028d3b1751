//! How fast a run goes.

use serde::{Deserialize, Serialize};

use crate::life::MAX_GENERATION;

/// Past this speed, several steps are taken at once.
const MAX_PICTURES_PER_SECOND: u64 = 64;

/// The list of tabs stores it under these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Speed {
    /// The generations in one step. A run moves by whole steps.
    pub(crate) step: u64,
    #[serde(rename = "steps_a_second")]
    pub(crate) steps_per_second: u64,
    /// As fast as the machine allows, whatever `steps_per_second` is.
    pub(crate) flat_out: bool,
}

impl Default for Speed {
    fn default() -> Self {
        Self { step: 1, steps_per_second: 32, flat_out: false }
    }
}

impl Speed {
    pub(crate) fn faster(self) -> Self {
        if self.flat_out { self } else { Self { steps_per_second: self.steps_per_second.saturating_mul(2), ..self } }
    }

    pub(crate) fn slower(self) -> Self {
        if self.flat_out {
            Self { flat_out: false, ..self }
        } else {
            Self { steps_per_second: self.steps_per_second / 2, ..self }
        }
    }

    /// With at least one generation a second, and no more than there are.
    pub(super) fn within_range(self) -> Self {
        let step = self.step.clamp(1, MAX_GENERATION);
        Self { step, steps_per_second: self.steps_per_second.clamp(1, MAX_GENERATION / step), ..self }
    }

    pub(crate) fn generations_per_second(self) -> f64 {
        self.step as f64 * self.steps_per_second as f64
    }

    /// The generations from one picture to the next: as many steps as the speed asks for.
    pub(crate) fn generations_per_step(self) -> u64 {
        self.step * (self.steps_per_second / MAX_PICTURES_PER_SECOND).max(1)
    }
}
