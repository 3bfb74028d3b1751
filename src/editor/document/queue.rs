//! The actions that wait for a load, a replay or a job to end.

use std::collections::VecDeque;

use crate::editor::action::{Action, Kind};

#[derive(Default)]
pub(super) struct ActionQueue {
    actions: VecDeque<Action>,
}

impl ActionQueue {
    pub(super) fn next(&self) -> Option<&Action> {
        self.actions.front()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.actions.is_empty()
    }

    pub(super) fn has(&self, is_such: impl Fn(&Action) -> bool) -> bool {
        self.actions.iter().any(is_such)
    }

    /// Whether the actions leave the selection and the floating pattern alone.
    pub(super) fn is_predictable(&self) -> bool {
        self.actions.iter().all(|action| matches!(action.kind(), Kind::Stroke | Kind::Jump))
    }

    pub(super) fn push(&mut self, action: Action) {
        if !self.actions.back_mut().is_some_and(|last| last.absorb(&action)) {
            self.actions.push_back(action);
        }
    }

    /// For the second half of an action, which comes before all that were asked for after it.
    pub(super) fn push_front(&mut self, action: Action) {
        self.actions.push_front(action);
    }

    pub(super) fn pop(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    pub(super) fn retain(&mut self, is_wanted: impl Fn(&Action) -> bool) {
        self.actions.retain(is_wanted);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::history::undo::Gesture;

    #[test]
    fn a_drag_along_the_timeline_waits_as_one_action() {
        let mut queue = ActionQueue::default();
        for (generation, gesture) in [(1, Gesture::Begins), (2, Gesture::Continues), (3, Gesture::Begins)] {
            queue.push(Action::GoTo(generation, gesture));
        }
        assert!(matches!(queue.pop(), Some(Action::GoTo(2, Gesture::Begins))));
        assert!(matches!((queue.pop(), queue.pop()), (Some(Action::GoTo(3, _)), None)));
    }
}
