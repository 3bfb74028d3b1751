//! A pattern as a file holds it, and the part of it that an engine needs.

use super::{Cells, Rule, Soup};

/// The last generation that can be reached.
pub const MAX_GENERATION: u64 = 1 << 62;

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
        Start::new(self.cells.clone(), &self.rule, self.generation)
    }
}

impl Start {
    /// `cells` under `rule` at `generation`.
    pub fn new(cells: Cells, rule: &Rule, generation: u64) -> Self {
        Self { seed: Seed::Cells(cells), rule: rule.clone(), generation }
    }

    /// The cells that lie on the board. A soup is made on the spot.
    pub(crate) fn cells(&self) -> Cells {
        let board = self.rule.board().area();
        match &self.seed {
            Seed::Cells(cells) => cells.clipped(board),
            Seed::Soup(soup) => soup.within(board).map(|soup| soup.cells()).unwrap_or_default(),
        }
    }
}

/// Reads a number of generations written as `1000`, `1,000`, `1e9`, `2.5e6` or `2^40`.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let written = text.trim();
    let malformed = || format!("`{written}` is not a whole number such as 1000, 1e9 or 2^40");
    let digits = |part: &str| -> Result<u128, String> {
        let mut groups = part.split([',', '_']);
        let grouped = groups.next().is_some_and(|first| !first.is_empty()) && groups.all(|group| group.len() == 3);
        let plain = part.replace([',', '_'], "");
        let valid = grouped && plain.bytes().all(|byte| byte.is_ascii_digit());
        valid.then(|| plain.parse().unwrap_or(u128::MAX)).ok_or_else(malformed)
    };
    let power = |base: u128, exponent: u128| base.saturating_pow(exponent.min(200) as u32);
    let count = if let Some((base, exponent)) = written.split_once('^') {
        power(digits(base)?, digits(exponent)?)
    } else if let Some((mantissa, exponent)) = written.split_once(['e', 'E']) {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = digits(exponent)?.checked_sub(fraction.len() as u128).ok_or_else(malformed)?;
        digits(&format!("{whole}{fraction}"))?.saturating_mul(power(10, zeros))
    } else {
        digits(written)?
    };
    let allowed = u64::try_from(count).ok().filter(|&count| count <= MAX_GENERATION);
    allowed.ok_or_else(|| format!("`{written}` is past the limit of 2^62"))
}
