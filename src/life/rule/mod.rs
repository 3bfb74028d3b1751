//! Two-state rules on the 3 x 3 neighbourhood, together with their board.

mod hensel;
mod names;
mod parse;
mod table;

use std::fmt;
use std::str::FromStr;

pub(crate) use names::NAMED_RULES;
pub(crate) use table::Table;

use super::Board;

/// A rule string that cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule `{rule}`: {cause}")]
pub struct RuleError {
    rule: String,
    cause: String,
}

/// A rule and its board, parsed from and displayed in Golly's notation, as in `B36/S23:T100,80`.
/// The default is Life on the unbounded plane.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    notation: String,
    table: Table,
    board: Board,
}

impl Rule {
    /// The board that the rule runs on.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The same rule on another board.
    pub fn on(&self, board: Board) -> Self {
        Self { board, ..self.clone() }
    }

    /// The canonical spelling, without the board.
    pub(crate) fn notation(&self) -> &str {
        &self.notation
    }

    /// The rule as written: what becomes of each neighbourhood, with no B0 emulation.
    pub(crate) fn table(&self) -> Table {
        self.table
    }

    /// Whether empty space is alive in every other generation.
    pub(crate) fn strobes(&self) -> bool {
        self.table.get(0) && !self.table.get(Table::ALL_ALIVE)
    }

    /// The step from `generation` as it applies to stored cells.
    ///
    /// Under B0, cells are stored as their difference from the background, as Golly does, so the
    /// result always leaves empty space empty.
    pub(crate) fn step_from(&self, generation: u64) -> Table {
        let (before, after) = match (self.table.get(0), self.strobes()) {
            (false, _) => return self.table,
            (true, false) => (true, true),
            (true, true) => (generation % 2 == 1, generation.is_multiple_of(2)),
        };
        Table::from_fn(|cells| self.table.get(if before { cells ^ Table::ALL_ALIVE } else { cells }) != after)
    }

    /// Parses a file's rule, and tells whether it had a History or Super ending.
    pub(crate) fn parse_marked(text: &str) -> Result<(Self, bool), RuleError> {
        let error = |cause: String| RuleError { rule: text.trim().chars().take(120).collect(), cause };
        let compact: String = text.split_whitespace().collect();
        let (body, suffix) = compact.split_once(':').unwrap_or((&compact, ""));
        let (body, marked) = names::without_marks(body);
        let (notation, table) = parse::parse(names::resolve(body)).map_err(error)?;
        Ok((Self { notation, table, board: suffix.parse().map_err(error)? }, marked))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self { notation: "B3/S23".into(), table: Table::life(), board: Board::default() }
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Ok(Self::parse_marked(text)?.0)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.notation)?;
        if self.board.is_unbounded() { Ok(()) } else { write!(out, ":{}", self.board) }
    }
}
