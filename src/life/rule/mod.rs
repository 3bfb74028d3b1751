//! Rules of every family, together with their board.

mod definition;
mod file;
mod icons;
mod lookup;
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

pub(crate) use definition::{ClauseMasks, DecisionTree, Definition};
pub(crate) use file::{MAX_RULE_FILE_BYTES, built_in_rule_file};
pub(crate) use icons::Icons;
pub(crate) use lookup::{LookupRule, States};
pub(crate) use marks::Marks;
pub(crate) use names::NAMED_RULES;
pub(crate) use notation::{IsotropicShape, Tiling, isotropic_shapes, spell_mcell_rule};
pub(crate) use palette::Colouring;
use palette::Palette;
pub(crate) use table::Table;
pub(crate) use transition::{RangeRule, RuleFile, Transition};

use super::{Board, Cells, Isometry, Orientation, Point, Topology};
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
    tiling: Tiling,
    needs_plain_board: bool,
    board: Board,
}

impl Rule {
    fn new(notation: String, transition: Transition, tiling: Tiling, board: Board) -> Self {
        Self { notation, transition, tiling, needs_plain_board: false, board }
    }

    /// The same rule, run by another transition that does the same to its cells.
    pub(crate) fn run_by(&self, transition: Transition) -> Self {
        Self { transition, ..self.clone() }
    }

    /// A rule string's notation or name, and its board without the colon.
    pub(crate) fn split_board(text: &str) -> (&str, &str) {
        // A name may hold a colon itself.
        let second_end = text.match_indices(':').nth(1).map_or(text.len(), |(at, _)| at);
        let (name, rest) = text.split_at(second_end);
        if name.contains(':') && names::resolve(name) != name {
            return (name, rest.strip_prefix(':').unwrap_or(rest));
        }
        text.split_once(':').unwrap_or((text, ""))
    }

    /// The rule that the text of a `.rule` file defines. `rule_text` is its name and board, as in `WireWorld:T40,20`.
    /// Colours, icons and names that the file lacks come from `shared`, the text of its family's `-shared.rule`.
    pub fn from_file(rule_text: &str, file_text: &str, shared: Option<&str>) -> Result<Self, RuleError> {
        Self::from_file_at(rule_text, file_text, shared, 1)
    }

    /// The same for a file of the kinds that came before `.rule`. `heading` is `@TABLE` or `@TREE`, which those lack.
    pub(crate) fn from_old_file(rule_text: &str, heading: &str, body: &str) -> Result<Self, RuleError> {
        Self::from_file_at(rule_text, &format!("{heading}\n{body}"), None, 0)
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
        let tiling = if file.definition.order().len() == 7 { Tiling::Hexagons } else { Tiling::Squares };
        let rule = Self::new(file.name.clone(), Transition::File(Arc::new(file)), tiling, board);
        rule.check_empty_space()?;
        Ok(rule)
    }

    /// Whether it turns a stored cell with nothing round it into another state.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.transition.fills_empty_space()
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
        self.transition.reach()
    }

    pub(crate) fn transition(&self) -> &Transition {
        &self.transition
    }

    /// Whether it has two states and a table over the 3 x 3 neighbourhood.
    pub(crate) fn is_binary(&self) -> bool {
        matches!(self.transition, Transition::Binary(_))
    }

    /// Whether it is Larger than Life, or two such rules by turns.
    pub(crate) fn is_larger_than_life(&self) -> bool {
        matches!(self.transition.at(0), Transition::Range(_))
    }

    /// Whether a cell sees only those that touch it. Triangles do so from two columns away.
    pub(crate) fn sees_only_adjacent_cells(&self) -> bool {
        self.range() == 1 || self.tiling == Tiling::Triangles && !self.is_larger_than_life()
    }

    /// Whether it is left to engines that take a generation at a time, since HashLife would gain nothing or refuse it.
    pub(crate) fn is_stepped_singly(&self) -> bool {
        self.is_larger_than_life() || !self.sees_only_adjacent_cells()
    }

    pub(crate) fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// Whether a cell's neighbours are those of a hexagon.
    pub(crate) fn is_hexagonal(&self) -> bool {
        self.tiling == Tiling::Hexagons
    }

    /// Whether what becomes of a cell depends on the parity of its coordinates.
    pub(crate) fn depends_on_place(&self) -> bool {
        matches!(self.tiling, Tiling::Triangles | Tiling::Blocks(_))
    }

    /// A triangle that points down, or the top left of a block in an even generation.
    pub(crate) fn even_cell(&self) -> Point {
        match self.tiling {
            Tiling::Blocks(corner) => corner,
            _ if self.is_larger_than_life() && !self.board.is_unbounded() => self.board.area().corner(),
            _ => Point::default(),
        }
    }

    /// Whether its board's sides must be even, and a file's pattern begins on an even cell there.
    pub(crate) fn needs_even_sides(&self) -> bool {
        self.depends_on_place() && !self.is_larger_than_life()
    }

    /// Whether state 1 is only one among equals, so that a soup needs them all.
    pub(crate) fn needs_mixed_soup(&self) -> bool {
        matches!(self.transition.at(0), Transition::Lookup(rule) if matches!(rule.meaning, States::Cycle | States::Particles))
    }

    pub(crate) fn file(&self) -> Option<&RuleFile> {
        if let Transition::File(file) = &self.transition { Some(file) } else { None }
    }

    pub(crate) fn palette(&self) -> Palette {
        palette::palette(self.transition.at(0))
    }

    pub(crate) fn icons(&self) -> Option<&Icons> {
        self.file()?.icons.as_ref()
    }

    pub(crate) fn state_name(&self, state: u8) -> Option<String> {
        palette::state_name(self.transition.at(0), state)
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
        let refusal = |cause: &str| Err(RuleError::new(&format!("{:.90}:{board}", self.notation), cause));
        if self.needs_plain_board && board.has_seams() && board.topology() != PLAIN_TORUS {
            let family = if self.is_larger_than_life() { "Larger than Life" } else { "a rule of this family" };
            return refusal(&format!(
                "{family} runs only on the plane, within walls (P) or on a torus with no shift (T)"
            ));
        }
        if self.needs_even_sides() && (board.size().0 | board.size().1) % 2 == 1 {
            return refusal("triangles and Margolus's blocks need a board whose sides are even");
        }
        if self.is_larger_than_life() {
            let topology = if board.has_seams() { PLAIN_TORUS } else { Topology::Walled };
            let side = |cells: u64| if board.is_unbounded() { 0 } else { cells.max(2 * u64::from(self.range())) };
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
    /// the families that have no single such table.
    pub(crate) fn table(&self) -> Table {
        self.transition.table()
    }

    /// Whether empty space is alive in every other generation.
    pub(crate) fn strobes(&self) -> bool {
        match &self.transition {
            Transition::Range(rule) => rule.background(0) != rule.background(1),
            Transition::Alternating { strobes, .. } => *strobes,
            _ => self.table().get(0) && !self.table().get(Table::ALL_ALIVE),
        }
    }

    /// Whether the steps from even and from odd generations differ, as they apply to stored cells.
    pub(crate) fn alternates(&self) -> bool {
        self.strobes() || matches!(self.transition, Transition::Alternating { .. })
    }

    /// The generations after which the rule takes the same step again. Only cells so far apart mean the same.
    pub(crate) fn stride(&self) -> u64 {
        if self.alternates() { 2 } else { 1 }
    }

    /// The step from `generation` as it applies to stored cells.
    ///
    /// Under B0, cells are stored as their difference from the background, as Golly does, so the
    /// result always leaves empty space empty.
    pub(crate) fn step_from(&self, generation: u64) -> Table {
        let table = self.transition.at(generation).table();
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
        let Parsed { notation, transition, tiling, needs_plain_board, .. } = parsed;
        Self { notation, transition, tiling, needs_plain_board, board }
    }

    /// Whether `name` stands for a rule without spelling it, so that a rule file could have that name too.
    pub(crate) fn is_known_name(name: &str) -> bool {
        Self::is_usual_name(name) || names::resolve(name) != name
    }

    /// Whether it is one of the few names that come before the rule files of an installed Golly.
    pub(crate) fn is_usual_name(name: &str) -> bool {
        built_in_rule_file(&name.split_whitespace().collect::<String>()).is_some() || names::usual(name).is_some()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::new("B3/S23".into(), Transition::Binary(Table::life()), Tiling::Squares, Board::default())
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    /// Parses any notation or name.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (name, suffix) = Self::split_board(text);
        if suffix.contains('|') {
            return Err(RuleError::new(text, "an alternating rule has its board once, after both halves"));
        }
        let body: String = name.split_whitespace().collect();
        let suffix: String = suffix.split_whitespace().collect();
        let file_name = names::resolve(&body);
        if let Some(file_text) = built_in_rule_file(file_name) {
            return Self::from_file(&format!("{file_name}:{suffix}"), file_text, None);
        }
        let parsed = match notation::parse(name) {
            Ok(parsed) => parsed,
            Err(cause) if notation::resembles_a_notation(name) => {
                // A file's name, such as `B3S23-wide`, can start as a notation does.
                let may_be_a_name = !body.is_empty() && !body.contains(['/', ',', '|']);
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
        let is_raised = rule.is_larger_than_life() && suffix.starts_with(['T', 't', 'P', 'p']);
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
