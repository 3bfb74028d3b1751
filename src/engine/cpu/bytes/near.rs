//! Steps a window under a rule that looks at the 3 x 3 square round a cell.

use std::array::from_fn;

use super::tiles::{SIDE, Tile};
use super::window::Window;
use crate::life::{Rect, Transition};

/// The three rows that the row of a tile at `index` sees, each with a cell more at either end.
fn rows_round(window: &Window, index: usize) -> [&[u8]; 3] {
    [index - window.stride, index, index + window.stride].map(|start| &window.states[start - 1..][..SIDE + 2])
}

pub(super) fn step_by_cell(window: &Window, area: Rect, transition: &Transition) -> Option<Tile> {
    let of_empty_space = transition.next_state([0; 9]);
    window.next_tile(area, |index, _| {
        let rows = rows_round(window, index);
        let columns: [u8; SIDE + 2] = from_fn(|x| rows[0][x] | rows[1][x] | rows[2][x]);
        from_fn(|x| match columns[x] | columns[x + 1] | columns[x + 2] {
            0 => of_empty_space,
            _ => transition.next_state(from_fn(|cell| rows[cell / 3][x + cell % 3])),
        })
    })
}
