//! A pattern that was read, and how it is fitted to the rule and the board that it is to run on.

use super::origin::Origin;
use super::read_error::ReadError;
use super::rule_search::RuleConflict;
use crate::life::{Board, Paste, Pattern, Rect, Rule};

/// A pattern that was read.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// The pattern.
    pub pattern: Pattern,
    /// What was left out, for the user to see.
    pub notes: Vec<String>,
    /// Set where the embedded rule was used although nobody chose it over another of its name.
    pub rule_conflict: Option<RuleConflict>,
    pub(crate) origin: Origin,
    /// The rectangle that an RLE's header gives, margins included.
    pub(crate) frame: Option<Rect>,
}

impl Loaded {
    /// Puts the pattern under `rule`, and drops the cells outside that rule's board.
    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<(), ReadError> {
        if self.pattern.rule.has_history() && rule.states() == 2 && !self.try_drop_marks() {
            return Err(ReadError::Content("state 6 is a wall, which two states cannot express".into()));
        }
        let highest_state = self.pattern.cells.highest_state();
        if u16::from(highest_state) >= rule.states() {
            return Err(ReadError::Content(no_such_state(highest_state.into(), &rule)));
        }
        let board = rule.board();
        let on_board = self.pattern.cells.clipped(board.area());
        let lost = self.pattern.cells.population() - on_board.population();
        self.pattern.cells = on_board;
        self.pattern.rule = rule;
        if lost > 0 {
            self.notes.push(outside_board_note(lost, board));
            self.origin.dropped.push(format!("{lost} {} outside the board", if lost == 1 { "cell" } else { "cells" }));
        }
        Ok(())
    }

    /// Leaves the live cells of a History or Super pattern unless it has a wall, and says which in a note.
    pub(crate) fn drop_marks(&mut self) {
        if self.pattern.rule.has_history() && !self.try_drop_marks() {
            let note = "the History or Super marks were kept, since state 6 is a wall that changes how it runs";
            self.notes.push(note.into());
        }
    }

    fn try_drop_marks(&mut self) -> bool {
        let Some((cells, rule)) = self.pattern.rule.unmarked(&self.pattern.cells) else { return false };
        let unmarked = |paste: &Paste| Paste { cells: self.pattern.rule.without_marked_cells(&paste.cells), ..*paste };
        self.pattern.pastes = self.pattern.pastes.iter().map(unmarked).collect();
        self.pattern.cells = cells;
        self.pattern.rule = rule;
        self.notes.push("the History or Super marks were dropped; odd states are alive".into());
        self.origin.dropped.push("its History or Super marks".into());
        true
    }
}

pub(super) fn no_such_state(state: u64, rule: &Rule) -> String {
    format!("state {state} does not exist under the rule {rule}")
}

pub(crate) fn outside_board_note(lost: u128, board: Board) -> String {
    let (noun, verb) = if lost == 1 { ("cell", "was") } else { ("cells", "were") };
    format!("{lost} live {noun} outside the board {board} {verb} dropped")
}
