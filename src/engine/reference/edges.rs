//! Which cell of the board lies beyond an edge.

use crate::life::{Board, Point, Topology};

/// `None` behind a wall. The cell is less than a board's side outside it, and on a twisted or shifted board, touches it.
pub(super) fn across_edges(board: Board, cell: Point) -> Option<Point> {
    let width = board.size().0 as i64;
    let height = board.size().1 as i64;
    let u = cell.x + width / 2;
    let v = cell.y + height / 2;
    // -1 before the board, 1 after it, 0 on it.
    let side = |at: i64, size: i64| if size == 0 { 0 } else { at.div_euclid(size) };
    let off_x = side(u, width);
    let off_y = side(v, height);
    let (u, v) = match board.topology() {
        _ if off_x == 0 && off_y == 0 => return Some(cell),
        Topology::Walled => return None,
        Topology::Torus { shift_x, shift_y } => (u + off_y * shift_x, v + off_x * shift_y),
        Topology::Klein { mirrors_x: true, shifted } if off_y != 0 => (width - 1 - u - i64::from(shifted), v),
        Topology::Klein { mirrors_x: false, shifted } if off_x != 0 => (u, height - 1 - v - i64::from(shifted)),
        Topology::Klein { .. } => (u, v),
        Topology::CrossSurface | Topology::Sphere if off_x != 0 && off_y != 0 => (u - off_x, v - off_y),
        Topology::CrossSurface if off_y != 0 => (width - 1 - u, v),
        Topology::CrossSurface => (u, height - 1 - v),
        Topology::Sphere => (v - off_y, u - off_x),
    };
    let wrapped = |at: i64, size: i64| if size == 0 { at } else { at.rem_euclid(size) - size / 2 };
    Some(Point::new(wrapped(u, width), wrapped(v, height)))
}
