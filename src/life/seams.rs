//! What lies beyond a joined edge: rectangles outside a board, folded back onto it.

use super::{Board, Point, Rect, Topology};

/// A rigid motion of the grid: `x' = xx·x + xy·y + dx`, and `y'` likewise.
#[derive(Clone, Copy, Debug)]
struct Motion {
    x: [i64; 3],
    y: [i64; 3],
}

impl Motion {
    const IDENTITY: Self = Self { x: [1, 0, 0], y: [0, 1, 0] };

    fn apply(self, cell: Point) -> Point {
        let row = |[x, y, offset]: [i64; 3]| x * cell.x + y * cell.y + offset;
        Point::new(row(self.x), row(self.y))
    }

    fn apply_to(self, area: Rect) -> Rect {
        Rect::spanning(self.apply(area.corner()), self.apply(Point::new(area.right, area.bottom)))
    }

    fn then(self, next: Self) -> Self {
        let row = |[x, y, offset]: [i64; 3]| {
            [x * self.x[0] + y * self.y[0], x * self.x[1] + y * self.y[1], x * self.x[2] + y * self.y[2] + offset]
        };
        Self { x: row(next.x), y: row(next.y) }
    }

    fn inverse(self) -> Self {
        let row = |axis: usize| [self.x[axis], self.y[axis], -self.x[axis] * self.x[2] - self.y[axis] * self.y[2]];
        Self { x: row(0), y: row(1) }
    }
}

/// A rectangle of the board, and the way it is seen across the seams.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) source: Rect,
    source_from_image: Motion,
}

impl Piece {
    /// Where the piece appears.
    pub(crate) fn image(&self) -> Rect {
        self.source_from_image.inverse().apply_to(self.source)
    }

    pub(crate) fn source_of(&self, image: Point) -> Point {
        self.source_from_image.apply(image)
    }

    pub(crate) fn image_of(&self, source: Point) -> Point {
        self.source_from_image.inverse().apply(source)
    }

    pub(crate) fn within(&self, source: Rect) -> Option<Self> {
        Some(Self { source: self.source.intersection(source)?, ..*self })
    }
}

impl Board {
    /// Splits `area` into pieces that each show one rectangle of the board. Walls show nothing.
    pub(crate) fn fold(self, area: Rect) -> Vec<Piece> {
        let Rect { left, top, right, bottom } = self.area();
        let (width, height) = self.size();
        let beyond = [
            (height, Rect::new(i64::MIN, i64::MIN, i64::MAX, top - 1)),
            (height, Rect::new(i64::MIN, bottom + 1, i64::MAX, i64::MAX)),
            (width, Rect::new(i64::MIN, top, left - 1, bottom)),
            (width, Rect::new(right + 1, top, i64::MAX, bottom)),
        ];
        let crossings = self.crossings();
        let mut pieces = Vec::new();
        let mut pending = vec![Piece { source: area, source_from_image: Motion::IDENTITY }];
        while let Some(piece) = pending.pop() {
            pieces.extend(piece.within(self.area()));
            for (&(side, outside), crossing) in beyond.iter().zip(crossings.into_iter().flatten()) {
                if side != 0
                    && let Some(part) = piece.source.intersection(outside)
                {
                    let source_from_image = piece.source_from_image.then(crossing);
                    pending.push(Piece { source: crossing.apply_to(part), source_from_image });
                }
            }
        }
        pieces
    }

    /// The motions that bring a cell back from above, below, the left and the right.
    fn crossings(self) -> Option<[Motion; 4]> {
        let Rect { left, top, right, bottom } = self.area();
        let width = self.size().0 as i64;
        let height = self.size().1 as i64;
        let opposite_edges = |columns: [[i64; 3]; 2], rows: [[i64; 3]; 2]| {
            [
                Motion { x: columns[0], y: [0, 1, height] },
                Motion { x: columns[1], y: [0, 1, -height] },
                Motion { x: [1, 0, width], y: rows[0] },
                Motion { x: [1, 0, -width], y: rows[1] },
            ]
        };
        let mirror_x = |shifted: bool| [[-1, 0, left + right - i64::from(shifted)]; 2];
        let mirror_y = |shifted: bool| [[0, -1, top + bottom - i64::from(shifted)]; 2];
        Some(match self.topology() {
            Topology::Walled => return None,
            Topology::Torus { shift_x, shift_y } => {
                opposite_edges([[1, 0, -shift_x], [1, 0, shift_x]], [[0, 1, -shift_y], [0, 1, shift_y]])
            }
            Topology::Klein { mirrors_x: true, shifted } => opposite_edges(mirror_x(shifted), [[0, 1, 0]; 2]),
            Topology::Klein { mirrors_x: false, shifted } => opposite_edges([[1, 0, 0]; 2], mirror_y(shifted)),
            Topology::CrossSurface => opposite_edges(mirror_x(false), mirror_y(false)),
            // Quarter turns about the top-left and bottom-right corners.
            Topology::Sphere => [
                Motion { x: [0, -1, 2 * top - 1], y: [1, 0, 0] },
                Motion { x: [0, -1, 2 * bottom + 1], y: [1, 0, 0] },
                Motion { x: [0, 1, 0], y: [-1, 0, 2 * left - 1] },
                Motion { x: [0, 1, 0], y: [-1, 0, 2 * right + 1] },
            ],
        })
    }
}
