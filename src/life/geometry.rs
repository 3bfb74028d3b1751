//! Cell coordinates. x grows to the right and y grows downwards.

/// The position of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Point {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub(crate) fn offset(self, dx: i64, dy: i64) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }
}

/// A rectangle of at least one cell. All four edges are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub left: i64,
    /// The first row.
    pub top: i64,
    /// The last column.
    pub right: i64,
    /// The last row.
    pub bottom: i64,
}

impl Rect {
    /// Every cell that can be addressed: 2^62 in each direction from the origin.
    pub const WORLD: Self = Self::new(-(1 << 62), -(1 << 62), (1 << 62) - 1, (1 << 62) - 1);

    /// The rectangle with these inclusive edges.
    pub const fn new(left: i64, top: i64, right: i64, bottom: i64) -> Self {
        Self { left, top, right, bottom }
    }

    /// The rectangle of this size, at least 1 x 1, whose top-left cell is `corner`.
    pub fn at(corner: Point, width: u64, height: u64) -> Self {
        let right = corner.x.saturating_add_unsigned(width.saturating_sub(1));
        let bottom = corner.y.saturating_add_unsigned(height.saturating_sub(1));
        Self::new(corner.x, corner.y, right, bottom)
    }

    /// A rectangle placed as Golly places a bounded grid of that size.
    pub fn centred(width: u64, height: u64) -> Self {
        Self::at(Point::new(-((width / 2) as i64), -((height / 2) as i64)), width, height)
    }

    /// The smallest rectangle that holds both cells.
    pub(crate) fn spanning(a: Point, b: Point) -> Self {
        Self::new(a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y))
    }

    /// The bounds of these cells, if there are any.
    pub(crate) fn around(cells: impl IntoIterator<Item = Point>) -> Option<Self> {
        cells.into_iter().map(|cell| Self::at(cell, 1, 1)).reduce(Self::union)
    }

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.right.abs_diff(self.left).saturating_add(1)
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.bottom.abs_diff(self.top).saturating_add(1)
    }

    /// The top-left cell.
    pub fn corner(self) -> Point {
        Point::new(self.left, self.top)
    }

    /// Whether the cell lies inside.
    pub fn contains(self, cell: Point) -> bool {
        (self.left..=self.right).contains(&cell.x) && (self.top..=self.bottom).contains(&cell.y)
    }

    pub(crate) fn area(self) -> u128 {
        u128::from(self.width()) * u128::from(self.height())
    }

    pub(crate) fn centre(self) -> Point {
        self.corner().offset((self.width() / 2) as i64, (self.height() / 2) as i64)
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.intersection(other) == Some(other)
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let left = self.left.max(other.left);
        let top = self.top.max(other.top);
        let right = self.right.min(other.right);
        let bottom = self.bottom.min(other.bottom);
        (left <= right && top <= bottom).then_some(Self::new(left, top, right, bottom))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let left = self.left.min(other.left);
        let top = self.top.min(other.top);
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    pub(crate) fn grown(self, margin: i64) -> Self {
        let far = Point::new(self.right, self.bottom).offset(margin, margin);
        Self::spanning(self.corner().offset(-margin, -margin), far)
    }

    pub(crate) fn moved(self, dx: i64, dy: i64) -> Self {
        let far = Point::new(self.right, self.bottom).offset(dx, dy);
        Self::spanning(self.corner().offset(dx, dy), far)
    }

    /// The corners of the aligned squares of side `2^level` that this rectangle touches, row by row.
    pub(crate) fn squares(self, level: u32) -> impl Iterator<Item = Point> {
        (self.top >> level..=self.bottom >> level).flat_map(move |y| {
            (self.left >> level..=self.right >> level).map(move |x| Point::new(x << level, y << level))
        })
    }
}

/// One of the eight symmetries of the square: swap the axes, then mirror.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orientation {
    pub(crate) transpose: bool,
    pub(crate) flip_x: bool,
    pub(crate) flip_y: bool,
}

impl Orientation {
    /// Swaps left and right.
    pub const FLIP_X: Self = Self { transpose: false, flip_x: true, flip_y: false };
    /// Swaps top and bottom.
    pub const FLIP_Y: Self = Self { transpose: false, flip_x: false, flip_y: true };
    /// A quarter turn clockwise.
    pub const CLOCKWISE: Self = Self { transpose: true, flip_x: true, flip_y: false };
    /// A quarter turn anticlockwise.
    pub const ANTICLOCKWISE: Self = Self { transpose: true, flip_x: false, flip_y: true };

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|n| Self { transpose: n & 4 != 0, flip_x: n & 1 != 0, flip_y: n & 2 != 0 })
    }

    /// Mirrors run between the cells -1 and 0, so the world maps onto itself.
    pub(crate) fn apply(self, cell: Point) -> Point {
        let (x, y) = if self.transpose { (cell.y, cell.x) } else { (cell.x, cell.y) };
        Point::new(if self.flip_x { !x } else { x }, if self.flip_y { !y } else { y })
    }

    pub(crate) fn apply_to(self, area: Rect) -> Rect {
        Rect::spanning(self.apply(area.corner()), self.apply(Point::new(area.right, area.bottom)))
    }
}

/// A grid of square blocks of cells, for counting what lives in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// The top-left block. Block `n` starts at cell `n << scale`.
    pub origin: Point,
    /// A block is `2^scale` cells wide.
    pub scale: u32,
    /// Blocks in a row.
    pub width: u32,
    /// Rows of blocks.
    pub height: u32,
}

impl View {
    /// The finest view of `area` that has at most `most` blocks a side.
    pub(crate) fn covering(area: Rect, most: u32) -> Self {
        let at_scale =
            |scale: u32| Rect::new(area.left >> scale, area.top >> scale, area.right >> scale, area.bottom >> scale);
        let fits = |blocks: Rect| blocks.width().max(blocks.height()) <= u64::from(most);
        let scale = (0..62).find(|&scale| fits(at_scale(scale))).unwrap_or(62);
        let blocks = at_scale(scale);
        Self { origin: blocks.corner(), scale, width: blocks.width() as u32, height: blocks.height() as u32 }
    }

    /// The cells under the view.
    pub(crate) fn area(self) -> Rect {
        let edge = |block: i64, extra: u32, inset: i128| {
            let cell = ((i128::from(block) + i128::from(extra)) << self.scale) - inset;
            cell.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        };
        let Point { x, y } = self.origin;
        Rect::new(edge(x, 0, 0), edge(y, 0, 0), edge(x, self.width, 1), edge(y, self.height, 1))
    }
}

/// Reads `x,y` or `x y`, where each may be written as a count of generations is: `-1e12, 2^40`.
impl std::str::FromStr for Point {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let coordinate = |part: &str| match part.strip_prefix('-') {
            Some(size) => super::parse_count(size).map(|size| -(size as i64)),
            None => super::parse_count(part).map(|size| (size as i64).min(Rect::WORLD.right)),
        };
        let mut parts = text.split([',', ' ', '(', ')']).filter(|part| !part.is_empty());
        match (parts.next(), parts.next(), parts.next()) {
            (Some(x), Some(y), None) => Ok(Self::new(coordinate(x)?, coordinate(y)?)),
            _ => Err("a cell is two whole numbers, as in 100,-250".into()),
        }
    }
}
