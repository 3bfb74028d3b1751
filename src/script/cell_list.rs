//! Golly's cell arrays: pairs of x and y, or triples with a state, told apart by the parity of their length.

use super::value::{Arguments, Failure, Returned, list};
use crate::life::{Cells, Point};

/// What a cell takes on its way to a script: in a list here, in a flat one, and in the script's own.
const BYTES_PER_CELL: u64 = 96;

#[derive(Default)]
pub(super) struct CellList {
    /// A state is not yet known to be one of the rule's.
    pub(super) cells: Vec<(Point, i64)>,
    pub(super) has_states: bool,
}

fn check_length(cells: u128, memory_limit: u64) -> Result<(), Failure> {
    let most = memory_limit / BYTES_PER_CELL;
    if cells > most.into() { Err(format!("within the memory limit a list holds {most} cells").into()) } else { Ok(()) }
}

impl CellList {
    pub(super) fn read(arguments: &mut Arguments) -> Result<Self, Failure> {
        let items = arguments.list()?;
        let has_states = items.len() % 2 == 1;
        let cell = |item: &[i64]| (Point::new(item[0], item[1]), item.get(2).copied().unwrap_or(1));
        Ok(Self { cells: items.chunks_exact(if has_states { 3 } else { 2 }).map(cell).collect(), has_states })
    }

    /// By rows, for a rule of so many `states`.
    pub(super) fn of(cells: &Cells, states: u16, memory_limit: u64) -> Result<Self, Failure> {
        check_length(cells.population(), memory_limit)?;
        let cells = cells.states().into_iter().map(|(cell, state)| (cell, state.into())).collect();
        Ok(Self { cells, has_states: states > 2 })
    }

    pub(super) fn into_items(self) -> Vec<i64> {
        let width = if self.has_states { 3 } else { 2 };
        let mut items = Vec::with_capacity(width * self.cells.len() + 1);
        for (cell, state) in self.cells {
            items.extend_from_slice(&[cell.x, cell.y, state][..width]);
        }
        if self.has_states && !items.is_empty() && items.len() % 2 == 0 {
            items.push(0);
        }
        items
    }

    pub(super) fn returned(self) -> Returned {
        list(self.into_items())
    }

    /// Reads the matrix, of which any tail may be left out, and applies it and then the `offset`.
    pub(super) fn transformed(mut self, offset: Point, arguments: &mut Arguments) -> Result<Self, Failure> {
        let mut matrix = [1, 0, 0, 1];
        for entry in &mut matrix {
            *entry = arguments.or(*entry, Arguments::integer)?;
        }
        for (cell, _) in &mut self.cells {
            let row = |across: i64, down: i64, offset: i64| {
                let sum = || cell.x.checked_mul(across)?.checked_add(cell.y.checked_mul(down)?)?.checked_add(offset);
                sum().ok_or("a cell is past the limit of 2^62")
            };
            *cell = Point::new(row(matrix[0], matrix[1], offset.x)?, row(matrix[2], matrix[3], offset.y)?);
        }
        Ok(self)
    }

    /// Scripts rely on how little this checks, so it is not the RLE reader: a header, for one, becomes cells.
    pub(super) fn parse(text: &str, memory_limit: u64) -> Result<Self, Failure> {
        if text.contains('*') { Ok(Self::parse_drawing(text)) } else { Self::parse_runs(text, memory_limit) }
    }

    fn parse_drawing(text: &str) -> Self {
        let mut cells = Vec::new();
        for (y, row) in (0..).zip(text.split('\n').filter(|row| row.contains(['.', '*']))) {
            let marks = (0..).zip(row.chars().filter(|mark| matches!(mark, '.' | '*')));
            cells.extend(marks.filter(|&(_, mark)| mark == '*').map(|(x, _)| (Point::new(x, y), 1)));
        }
        Self { cells, has_states: false }
    }

    fn parse_runs(text: &str, memory_limit: u64) -> Result<Self, Failure> {
        let mut cells = Vec::new();
        let mut at = Point::default();
        let mut count: i64 = 0;
        let mut bytes = text.bytes().take_while(|&byte| byte != b'!').peekable();
        while let Some(byte) = bytes.next() {
            if byte.is_ascii_digit() {
                count = count.saturating_mul(10).saturating_add((byte - b'0').into());
                continue;
            }
            let length = std::mem::take(&mut count).max(1);
            let state = match byte {
                b'$' => {
                    at = Point::new(0, at.y.saturating_add(length));
                    continue;
                }
                b'b' | b'.' => 0,
                b'o' => 1,
                b'A'..=b'X' => i64::from(byte - b'A') + 1,
                b'p'..=b'y' => match bytes.next_if(|letter| matches!(letter, b'A'..=b'X')) {
                    Some(letter) => 24 * (i64::from(byte - b'p') + 1) + i64::from(letter - b'A') + 1,
                    None => 1,
                },
                _ => continue,
            };
            let end = at.x.saturating_add(length);
            if state > 0 {
                check_length(cells.len() as u128 + length as u128, memory_limit)?;
                cells.extend((at.x..end).map(|x| (Point::new(x, at.y), state)));
            }
            at.x = end;
        }
        Ok(Self { cells, has_states: text.contains(|letter| matches!(letter, '.' | 'A'..='X' | 'p'..='y')) })
    }
}
