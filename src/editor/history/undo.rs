//! The steps of undo and redo.

use std::sync::Arc;

use super::moment::Moment;
use super::root::Text;
use crate::life::{Point, Rect};

/// Whether an action opens a step of undo, or belongs to the one before it, as the rest of a drag does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Begins,
    Continues,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

/// What undo goes back to.
#[derive(Clone)]
pub(super) struct Mark {
    pub(super) place: Moment,
    pub(super) end: Moment,
    pub(super) left_behind: Arc<Vec<Moment>>,
    pub(super) selection: Option<Rect>,
    /// That of the pattern that `place` is in.
    pub(super) text: Arc<Text>,
    pub(super) origin: Point,
}

#[derive(Clone, Default)]
pub(super) struct UndoStack {
    undo: Vec<Mark>,
    redo: Vec<Mark>,
}

impl UndoStack {
    pub(super) fn depth(&self, direction: Direction) -> usize {
        match direction {
            Direction::Undo => self.undo.len(),
            Direction::Redo => self.redo.len(),
        }
    }

    /// Notes that the user is about to leave `here`.
    pub(super) fn push(&mut self, here: Mark, gesture: Gesture) {
        if gesture == Gesture::Begins {
            self.undo.push(here);
        }
        self.redo.clear();
    }

    /// The next mark in this direction. `here` becomes the next in the other.
    pub(super) fn exchange(&mut self, direction: Direction, here: Mark) -> Option<Mark> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let mark = from.pop()?;
        to.push(here);
        Some(mark)
    }

    /// Makes the last step of undo keep this timeline as work, although it leads away from it.
    pub(super) fn keep_past_undo(&mut self, end: Moment) {
        if let Some(mark) = self.undo.last_mut() {
            Arc::make_mut(&mut mark.left_behind).push(end);
        }
    }

    pub(super) fn retain(&mut self, is_known: impl Fn(Moment) -> bool) {
        self.undo.retain(|mark| is_known(mark.place));
        self.redo.retain(|mark| is_known(mark.place));
    }
}
