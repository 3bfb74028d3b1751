//! Where the user is in the lesson, and the actions that lead to another step.

use super::steps::{COUNTED_AREA, Notes, STEPS};
use crate::editor::{Action, Speed, TabId};

pub(in crate::ui) struct Lesson {
    pub(in crate::ui) tab: TabId,
    pub(in crate::ui) step: usize,
}

impl Lesson {
    /// The actions that set a tab up for a step, once it has that step's pattern.
    pub(in crate::ui) fn preparations(step: usize) -> [Action; 2] {
        let step = &STEPS[step];
        let speed = Speed { steps_per_second: step.steps_per_second, ..Speed::default() };
        [Action::SetSpeed(speed), Action::Watch((step.notes != Notes::None).then_some(COUNTED_AREA))]
    }
}
