//! A pattern as a file holds it, and the part of it that an engine needs.

use super::{Cancelled, Cells, Pastes, Progress, Rule, Soup};

/// In cells: a square of 16,384.
const MAX_MIXED_SOUP: u128 = 1 << 28;

/// Cells, with the rule that they run under and what their author said about them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    /// The live cells.
    pub cells: Cells,
    /// The rule and its board.
    pub rule: Rule,
    /// The generation that the cells are at.
    pub generation: u64,
    /// The name, author and comments.
    pub about: About,
    /// The edits that its script makes in later generations.
    pub pastes: Pastes,
}

/// The text that comes with a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    /// What it is called.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Free text, a line each.
    pub comments: Vec<String>,
}

/// What an engine starts from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// The live cells. Those outside a bounded board are dropped.
    pub seed: Seed,
    /// The rule and its board.
    pub rule: Rule,
    /// The generation that the cells are at.
    pub generation: u64,
    /// The edits of later generations. An engine from `EngineSetup::engine` makes them.
    pub pastes: Pastes,
}

/// Cells, or a recipe that lets the GPU make billions of them in place.
#[derive(Clone, Debug, PartialEq)]
pub enum Seed {
    /// These cells.
    Cells(Cells),
    /// Random cells.
    Soup(Soup),
}

impl Default for Seed {
    fn default() -> Self {
        Self::Cells(Cells::default())
    }
}

impl Pattern {
    /// What an engine needs to run this pattern.
    pub fn start(&self) -> Start {
        Start::new(self.cells.clone(), &self.rule, self.generation).with_pastes(&self.pastes)
    }
}

impl Start {
    /// `cells` under `rule` at `generation`.
    pub fn new(cells: Cells, rule: &Rule, generation: u64) -> Self {
        Self { seed: Seed::Cells(cells), rule: rule.clone(), generation, pastes: Pastes::NONE }
    }

    pub(crate) fn with_pastes(self, pastes: &Pastes) -> Self {
        Self { pastes: pastes.clone(), ..self }
    }

    /// The same cells under another generation's number.
    pub(crate) fn renumbered(self, generation: u64) -> Result<Self, String> {
        if self.rule.alternates() && self.generation % 2 != generation % 2 {
            let parity = ["even", "odd"][(self.generation % 2) as usize];
            return Err(format!("under this rule odd and even generations differ, so the new number must be {parity}"));
        }
        Ok(Self { generation, pastes: self.pastes.renumbered(self.generation, generation), ..self })
    }

    pub(crate) fn into_pattern(self, about: About) -> Pattern {
        Pattern { cells: self.cells(), rule: self.rule, generation: self.generation, about, pastes: self.pastes }
    }

    /// Gives a soup all the states of a rule that needs them. One that is too large to make in main memory stays as it is.
    pub(crate) fn mix_soup(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        if let Seed::Soup(soup) = self.seed
            && self.rule.needs_mixed_soup()
            && soup.area.area() <= MAX_MIXED_SOUP
        {
            self.seed = Seed::Cells(soup.make_mixed((self.rule.states() - 1) as u8, progress)?);
        }
        Ok(())
    }

    /// A soup does not count, whatever it comes to.
    pub(crate) fn has_no_cells(&self) -> bool {
        matches!(&self.seed, Seed::Cells(cells) if cells.is_empty())
    }

    /// The cells that lie on the board. A soup is made on the spot.
    pub(crate) fn cells(&self) -> Cells {
        let board = self.rule.board().area();
        match &self.seed {
            Seed::Cells(cells) => self.rule.admitted(cells),
            Seed::Soup(soup) => soup.within(board).map(|soup| soup.cells()).unwrap_or_default(),
        }
    }
}
