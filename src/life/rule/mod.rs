//! Rules of every family, together with their board.

mod file;
mod icons;
mod marks;
mod names;
mod notation;
mod palette;
mod symmetry;
mod table;
mod transition;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use file::{MAX_RULE_FILE_BYTES, built_in_rule_file};
pub(crate) use icons::Icons;
pub(crate) use marks::Marks;
pub(crate) use names::NAMED_RULES;
pub(crate) use notation::{IsotropicShape, isotropic_shapes};
pub(crate) use palette::Colouring;
use palette::Palette;
pub(crate) use table::Table;
pub(crate) use transition::{DecisionTree, RangeRule, RuleFile, Transition};

use super::{Board, Cells, Isometry, Orientation, Topology};
use notation::Parsed;

/// The state of History and Super that kills the live cells next to it, so that two states cannot stand for it.
const WALL: u8 = 6;
const PLAIN_TORUS: Topology = Topology::Torus { shift_x: 0, shift_y: 0 };

/// A rule string that cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule `{rule}`: {cause}")]
pub struct RuleError {
    rule: String,
    cause: String,
    name: Option<String>,
}

impl RuleError {
    pub(crate) fn new(rule: &str, cause: impl Into<String>) -> Self {
        Self { rule: rule.trim().chars().take(120).collect(), cause: cause.into(), name: None }
    }

    /// The rule string without its board, if a rule file of that name may define it.
    pub fn unknown_name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// The line of a rule file that is at fault, counted from 1.
    pub(crate) fn line(&self) -> Option<usize> {
        self.cause.strip_prefix("line ")?.split(':').next()?.parse().ok()
    }
}

/// A rule and its board, parsed from and displayed in Golly's notation, as in `B36/S23:T100,80`.
/// The default is Life on the unbounded plane.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    notation: String,
    transition: Transition,
    is_hexagonal: bool,
    board: Board,
}

impl Rule {
    pub(crate) fn new(notation: String, transition: Transition, is_hexagonal: bool, board: Board) -> Self {
        Self { notation, transition, is_hexagonal, board }
    }

    /// The rule that the text of a `.rule` file defines. `rule_text` is its name and board, as in `WireWorld:T40,20`.
    /// Colours, icons and names that the file lacks come from `shared`, the text of its family's `-shared.rule`.
    pub fn from_file(rule_text: &str, file_text: &str, shared: Option<&str>) -> Result<Self, RuleError> {
        Self::from_file_at(rule_text, file_text, shared, 1)
    }

    /// The name on the `@RULE` line of a file's text, if patterns could name that file by it.
    pub(crate) fn name_in_file(file_text: &str) -> Result<&str, RuleError> {
        let Some(name) = file::declared_name(file_text) else {
            return Err(RuleError::new("", "line 1: a rule file begins with @RULE and its name"));
        };
        let is_notation = notation::parse(name).is_ok() && !Self::is_known_name(name);
        if is_notation || name.contains(':') {
            let line = 1 + file_text.lines().position(|line| line.starts_with("@RULE")).unwrap_or(0);
            return Err(RuleError::new(name, format!("line {line}: this name reads as a notation; choose another")));
        }
        Ok(name)
    }

    /// The rule of a file that ends a pattern, from line `first_line` on. It must bear the name in `rule_text`.
    pub(crate) fn from_embedded_file(rule_text: &str, file_text: &str, first_line: usize) -> Result<Self, RuleError> {
        let name = rule_text.split(':').next().unwrap_or_default().trim();
        if file::declared_name(file_text) != Some(name) {
            let cause = format!("line {first_line}: the rule file in the pattern is for another rule");
            return Err(RuleError::new(rule_text, cause));
        }
        Self::from_file_at(rule_text, file_text, None, first_line)
    }

    fn from_file_at(rule_text: &str, text: &str, shared: Option<&str>, first_line: usize) -> Result<Self, RuleError> {
        let error = |cause: String| RuleError::new(rule_text, cause);
        let (name, suffix) = rule_text.split_once(':').unwrap_or((rule_text, ""));
        let board = suffix.split_whitespace().collect::<String>().parse().map_err(error)?;
        let file = file::read_rule_file(name.trim(), text, shared, first_line).map_err(error)?;
        let is_hexagonal = file.tree.order.len() == 7;
        let rule = Self::new(file.name.clone(), Transition::File(Arc::new(file)), is_hexagonal, board);
        rule.check_empty_space()?;
        Ok(rule)
    }

    /// Whether it is from a file that turns a cell with nothing round it into another state.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.file().is_some_and(|file| file.tree.next_state([0; 9]) != 0)
    }

    /// Refuses a rule that would fill an endless board.
    fn check_empty_space(&self) -> Result<(), RuleError> {
        let (width, height) = self.board.size();
        if self.fills_empty_space() && (width == 0 || height == 0) {
            let cause = "it fills empty space, so it needs a board with no endless side, such as `:T100,100`";
            return Err(RuleError::new(&self.to_string(), cause));
        }
        Ok(())
    }

    /// The number of states, empty space included: from 2 to 256.
    pub fn states(&self) -> u16 {
        self.transition.states()
    }

    /// How far along either axis a cell looks.
    pub fn range(&self) -> u32 {
        if let Transition::Range(rule) = &self.transition { rule.reach } else { 1 }
    }

    pub(crate) fn transition(&self) -> &Transition {
        &self.transition
    }

    /// Whether it has two states and a table over the 3 x 3 neighbourhood.
    pub(crate) fn is_binary(&self) -> bool {
        matches!(self.transition, Transition::Binary(_))
    }

    /// Whether a cell's neighbours are those of a hexagon.
    pub(crate) fn is_hexagonal(&self) -> bool {
        self.is_hexagonal
    }

    /// Whether every other cell has its neighbourhood upside down.
    pub(crate) fn is_triangular(&self) -> bool {
        matches!(&self.transition, Transition::Range(rule) if rule.flips_for_odd_cells)
    }

    pub(crate) fn file(&self) -> Option<&RuleFile> {
        if let Transition::File(file) = &self.transition { Some(file) } else { None }
    }

    pub(crate) fn palette(&self) -> Palette {
        palette::palette(&self.transition)
    }

    pub(crate) fn icons(&self) -> Option<&Icons> {
        self.file()?.icons.as_ref()
    }

    pub(crate) fn state_name(&self, state: u8) -> Option<String> {
        palette::state_name(&self.transition, state)
    }

    /// Whether it is a History or Super rule, whose odd states are the live cells.
    pub(crate) fn has_history(&self) -> bool {
        matches!(self.transition, Transition::Marked { marks: Marks::History | Marks::Super, .. })
    }

    /// Under a History or Super rule, only the live cells, in state 1. Under any other, all as they are.
    pub(crate) fn without_marked_cells(&self, cells: &Cells) -> Cells {
        if self.has_history() { cells.mapped(|state| state % 2) } else { cells.clone() }
    }

    /// The live cells of a History or Super pattern, and the two-state rule under which they run the same way.
    /// There is none for another rule, or for a pattern with a wall.
    pub(crate) fn unmarked(&self, cells: &Cells) -> Option<(Cells, Self)> {
        let plain = self.without_marks()?;
        let has_wall = cells.highest_state() >= WALL && cells.state_counts().iter().any(|&(state, _)| state == WALL);
        (!has_wall).then(|| (self.without_marked_cells(cells), plain))
    }

    /// The cells that lie on its board, in states that it has.
    pub(crate) fn admitted(&self, cells: &Cells) -> Cells {
        self.with_own_states(cells.clipped(self.board.area()))
    }

    /// The same cells, with any state that it lacks lowered to its last. History's last state is a wall, so
    /// there only whether the cell is alive carries over.
    pub(crate) fn with_own_states(&self, cells: Cells) -> Cells {
        let last = (self.states() - 1) as u8;
        let lowered = |state: u8| if self.has_history() { state % 2 } else { last };
        if cells.highest_state() <= last {
            return cells;
        }
        cells.mapped(|state| if state > last { lowered(state) } else { state })
    }

    /// The board that the rule runs on.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The same rule on another board, if it can run there. Larger than Life raises each side to twice its range.
    pub fn on(&self, mut board: Board) -> Result<Self, RuleError> {
        if let Transition::Range(rule) = &self.transition {
            if board.has_seams() && board.topology() != PLAIN_TORUS {
                let cause = "Larger than Life runs only on the plane, within walls (P) or on a torus with no shift (T)";
                return Err(RuleError::new(&format!("{}:{board}", self.notation), cause));
            }
            let topology = if board.has_seams() { PLAIN_TORUS } else { Topology::Walled };
            let side = |cells: u64| if board.is_unbounded() { 0 } else { cells.max(2 * u64::from(rule.reach)) };
            let (width, height) = board.size();
            board = Board::new(topology, side(width), side(height)).expect("walls and plain tori take any size");
        }
        let rule = Self { board, ..self.clone() };
        rule.check_empty_space()?;
        Ok(rule)
    }

    /// The canonical spelling, without the board.
    pub(crate) fn notation(&self) -> &str {
        &self.notation
    }

    /// The rule as written: what becomes of each neighbourhood, with no B0 emulation. It is empty for
    /// Larger than Life and rule files, which have no such table.
    pub(crate) fn table(&self) -> Table {
        match self.transition {
            Transition::Binary(table) | Transition::Generations { table, .. } | Transition::Marked { table, .. } => {
                table
            }
            Transition::Range(_) | Transition::File(_) => Table::default(),
        }
    }

    /// Whether empty space is alive in every other generation.
    pub(crate) fn strobes(&self) -> bool {
        match &self.transition {
            Transition::Range(rule) => rule.background(0) != rule.background(1),
            _ => self.table().get(0) && !self.table().get(Table::ALL_ALIVE),
        }
    }

    /// The step from `generation` as it applies to stored cells.
    ///
    /// Under B0, cells are stored as their difference from the background, as Golly does, so the
    /// result always leaves empty space empty.
    pub(crate) fn step_from(&self, generation: u64) -> Table {
        let table = self.table();
        let (before, after) = match (table.get(0), self.strobes()) {
            (false, _) => return table,
            (true, false) => (true, true),
            (true, true) => (generation % 2 == 1, generation.is_multiple_of(2)),
        };
        Table::from_fn(|cells| table.get(if before { cells ^ Table::ALL_ALIVE } else { cells }) != after)
    }

    /// The turns and flips under which patterns are known to evolve alike, the identity first.
    pub fn symmetries(&self) -> Vec<Orientation> {
        Orientation::all().filter(|&turn| symmetry::is_unchanged_by(&self.transition, turn)).collect()
    }

    /// As [`Self::symmetries`], but of the rule's own grid, which has twelve if its cells are hexagons.
    pub(crate) fn isometries(&self) -> Vec<Isometry> {
        if self.is_hexagonal() {
            Isometry::of_hexagons().filter(|&turn| symmetry::is_unchanged_by(&self.transition, turn)).collect()
        } else {
            self.symmetries().into_iter().map(Isometry::from).collect()
        }
    }

    /// The History rule of a two-state one. Larger than Life has none, nor has a rule whose empty space flashes.
    pub fn with_history(&self) -> Option<Self> {
        if !self.is_binary() {
            return None;
        }
        Some(Self::from_parsed(notation::with_history(&self.notation)?, self.board))
    }

    /// The two-state rule that the odd states of a History or Super rule follow.
    pub fn without_marks(&self) -> Option<Self> {
        let Transition::Marked { .. } = self.transition else { return None };
        Some(Self::from_parsed(notation::without_marks(&self.notation)?, self.board))
    }

    fn from_parsed(parsed: Parsed, board: Board) -> Self {
        Self::new(parsed.notation, parsed.transition, parsed.is_hexagonal, board)
    }

    /// Whether `name` stands for a rule without spelling it, so that a rule file could have that name too.
    pub(crate) fn is_known_name(name: &str) -> bool {
        let body: String = name.split_whitespace().collect();
        built_in_rule_file(&body).is_some() || names::resolve(&body) != body
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::new("B3/S23".into(), Transition::Binary(Table::life()), false, Board::default())
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    /// Parses any notation or name.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let body: String = name.split_whitespace().collect();
        let suffix: String = suffix.split_whitespace().collect();
        let file_name = names::resolve(&body);
        if let Some(file_text) = built_in_rule_file(file_name) {
            return Self::from_file(&format!("{file_name}:{suffix}"), file_text, None);
        }
        let parsed = match notation::parse(&body) {
            Ok(parsed) => parsed,
            Err(cause) if notation::resembles_a_notation(&body) => {
                // A file's name, such as `B3S23-wide`, can start as a notation does.
                let may_be_a_name = !body.is_empty() && !body.contains(['/', ',']);
                return Err(RuleError {
                    name: may_be_a_name.then(|| name.trim().into()),
                    ..RuleError::new(text, cause)
                });
            }
            Err(_) => {
                let cause = "this is neither a notation nor a built-in name";
                return Err(RuleError { name: Some(name.trim().into()), ..RuleError::new(text, cause) });
            }
        };
        let rule = Self::from_parsed(parsed, Board::default());
        // Under Larger than Life even `T0,0` has its sides raised.
        let is_raised = matches!(rule.transition, Transition::Range(_)) && suffix.starts_with(['T', 't', 'P', 'p']);
        let board = match suffix.parse::<Board>() {
            Ok(board) if is_raised && board.is_unbounded() => format!("{}1", &suffix[..1]).parse(),
            board => board,
        };
        let board = board.map_err(|cause| RuleError::new(text, cause))?;
        rule.on(board).map_err(|error| RuleError::new(text, error.cause))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.notation)?;
        if self.board.is_unbounded() { Ok(()) } else { write!(out, ":{}", self.board) }
    }
}
