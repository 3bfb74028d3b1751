//! What becomes of one cell under the rules that look at the 3 x 3 square round it.

use super::edges::across_edges;
use super::marks;
use crate::life::{Board, ClauseMasks, DecisionTree, Definition, Marks, Point, Table, Transition};

/// One of the nine cells that `cell` looks at, by its `place` in reading order; `None` behind a wall.
pub(super) fn neighbour(board: Board, cell: Point, place: usize) -> Option<Point> {
    across_edges(board, Point::new(cell.x + place as i64 % 3 - 1, cell.y + place as i64 / 3 - 1))
}

/// The next state of the middle one of `cells`, as stored.
pub(super) fn next_state(transition: &Transition, generation: u64, cells: [u8; 9]) -> u8 {
    let centre = cells[4];
    match transition {
        Transition::Binary(table) => lives(table, generation, cells, |state| state == 1).into(),
        Transition::Generations { table, states } => match centre {
            0 | 1 if lives(table, generation, cells, |state| state == 1) => 1,
            0 => 0,
            _ => ((u16::from(centre) + 1) % states) as u8,
        },
        Transition::Marked { table, neighbours, marks } => {
            let near: Vec<u8> = (0..9).filter(|n| neighbours >> (8 - n) & 1 != 0).map(|n| cells[n]).collect();
            let lives_counting = |is_alive: &dyn Fn(u8) -> bool| lives(table, generation, cells, is_alive);
            match marks {
                Marks::History | Marks::Super => marks::next_super(centre, &near, lives_counting),
                Marks::Investigator => marks::next_investigator(centre, &near, lives_counting),
            }
        }
        Transition::File(file) => match &file.definition {
            Definition::Tree(tree) => walk(tree, cells),
            Definition::Clauses(clauses) => first_match(clauses, cells),
        },
        Transition::Range(_) | Transition::Lookup(_) | Transition::Alternating { .. } => {
            unreachable!("these may look further or depend on parity, and have steps of their own")
        }
    }
}

/// A two-state rule, on cells that are stored as their difference from empty space.
fn lives(table: &Table, generation: u64, stored: [u8; 9], is_alive: impl Fn(u8) -> bool) -> bool {
    // Only B0 rules ever have empty space alive.
    let background = |generation: u64| table.get(0) && (table.get(511) || generation % 2 == 1);
    let is_inverted = background(generation);
    let index = stored.iter().fold(0, |index, &cell| index * 2 + usize::from(is_alive(cell) != is_inverted));
    table.get(index) != background(generation + 1)
}

fn walk(tree: &DecisionTree, cells: [u8; 9]) -> u8 {
    let asked = tree.order.iter().map(|&(dx, dy)| cells[(4 + dx + 3 * dy) as usize]);
    asked.fold(tree.root, |at, state| tree.entries[at as usize + usize::from(state)]) as u8
}

fn first_match(clauses: &ClauseMasks, cells: [u8; 9]) -> u8 {
    let matches = |&clause: &usize| {
        clauses.order.iter().enumerate().all(|(place, &(dx, dy))| {
            let row = clause / ClauseMasks::GROUP * clauses.order.len() + place;
            let mask =
                clauses.masks[row * usize::from(clauses.states) + usize::from(cells[(4 + dx + 3 * dy) as usize])];
            mask >> (clause % ClauseMasks::GROUP) & 1 == 1
        })
    };
    (0..clauses.results.len()).find(matches).map_or(cells[4], |clause| clauses.results[clause])
}
