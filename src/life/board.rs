//! The surface that cells live on, and Golly's notation for it (`T100,80`).

use std::fmt;
use std::str::FromStr;

use super::Rect;

/// How a board's edges are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Not at all: every cell outside is dead.
    #[default]
    Walled,
    /// Opposite edges meet.
    Torus {
        /// Columns gained on leaving through the bottom.
        shift_x: i64,
        /// Rows gained on leaving through the right.
        shift_y: i64,
    },
    /// Opposite edges meet, one pair with a twist.
    Klein {
        /// Whether the twisted pair is top and bottom, rather than left and right.
        mirrors_x: bool,
        /// Whether the twisted pair is also moved along by one cell.
        shifted: bool,
    },
    /// Opposite edges meet, both pairs with a twist.
    CrossSurface,
    /// The top meets the left, and the bottom meets the right.
    Sphere,
}

/// A board. The default is the unbounded plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    topology: Topology,
    width: u64,
    height: u64,
}

impl Board {
    /// Golly's own limit, so that every file we write opens there.
    pub(crate) const MAX_SIDE: u64 = 2_000_000_000;

    /// A board of this size. A side of 0 is endless, which only walls and plain tori allow.
    pub fn new(mut topology: Topology, width: u64, height: u64) -> Result<Self, String> {
        if width.max(height) > Self::MAX_SIDE {
            return Err(format!("a board's side is limited to {} cells", Self::MAX_SIDE));
        }
        let endless = width == 0 || height == 0;
        match &mut topology {
            Topology::Walled | Topology::Torus { shift_x: 0, shift_y: 0 } => {}
            _ if endless => return Err("only walled boards and unshifted tori can have an endless side".into()),
            Topology::Torus { shift_x, shift_y } if *shift_x != 0 && *shift_y != 0 => {
                return Err("a torus can be shifted along one axis only".into());
            }
            Topology::Torus { shift_x, shift_y } => {
                *shift_x %= width as i64;
                *shift_y %= height as i64;
            }
            Topology::Klein { mirrors_x, shifted } => {
                *shifted &= if *mirrors_x { width } else { height }.is_multiple_of(2);
            }
            Topology::Sphere if width != height => return Err("a sphere is square".into()),
            Topology::Sphere | Topology::CrossSurface => {}
        }
        Ok(if width == 0 && height == 0 { Self::default() } else { Self { topology, width, height } })
    }

    /// How the edges are joined.
    pub fn topology(self) -> Topology {
        self.topology
    }

    /// Width and height; 0 is endless.
    pub fn size(self) -> (u64, u64) {
        (self.width, self.height)
    }

    /// Whether this is the plane, with no edge at all.
    pub fn is_unbounded(self) -> bool {
        self == Self::default()
    }

    /// The cells of the board.
    pub fn area(self) -> Rect {
        let side = |cells: u64| if cells == 0 { Rect::WORLD.width() } else { cells };
        Rect::centred(side(self.width), side(self.height))
    }

    pub(crate) fn has_seams(self) -> bool {
        self.topology != Topology::Walled
    }
}

/// One side of a suffix: `40`, `40*`, `40+3` or `40*+1`.
#[derive(Clone, Copy)]
struct Side {
    cells: u64,
    starred: bool,
    shift: i64,
}

fn parse_side(text: &str) -> Result<Side, String> {
    let malformed = |_| format!("`{text}` is not a board size");
    let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let digits = size.strip_suffix('*').unwrap_or(size);
    Ok(Side {
        cells: if text.is_empty() { 0 } else { digits.parse().map_err(malformed)? },
        starred: digits.len() < size.len(),
        shift: if shift.is_empty() { 0 } else { shift.parse().map_err(malformed)? },
    })
}

impl FromStr for Board {
    type Err = String;

    fn from_str(suffix: &str) -> Result<Self, String> {
        let mut characters = suffix.chars();
        let Some(letter) = characters.next() else { return Ok(Self::default()) };
        let sizes = characters.as_str();
        let (first, second) = sizes.split_once(',').unwrap_or((sizes, ""));
        let x = parse_side(first)?;
        let y = if second.is_empty() { Side { starred: false, shift: 0, ..x } } else { parse_side(second)? };
        let topology = match letter.to_ascii_uppercase() {
            'K' if x.starred && y.starred => return Err("a Klein bottle has one twisted side".into()),
            'K' if (if x.starred { y.shift } else { x.shift }) != 0 => {
                return Err("a Klein bottle can be shifted on its twisted side only".into());
            }
            'K' => Topology::Klein { mirrors_x: x.starred, shifted: x.shift != 0 || y.shift != 0 },
            _ if x.starred || y.starred => return Err("only a Klein bottle has a starred side".into()),
            'T' => Topology::Torus { shift_x: x.shift, shift_y: y.shift },
            _ if x.shift != 0 || y.shift != 0 => return Err("only a torus or a Klein bottle can be shifted".into()),
            'P' => Topology::Walled,
            'C' => Topology::CrossSurface,
            'S' if !second.is_empty() => return Err("a sphere takes one size".into()),
            'S' => Topology::Sphere,
            _ => return Err(format!("`{letter}` is not a kind of board: use P, T, K, C or S")),
        };
        Self::new(topology, x.cells, y.cells)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, .. } = *self;
        let shift = |cells: i64| if cells == 0 { String::new() } else { format!("{cells:+}") };
        match self.topology {
            Topology::Walled => write!(out, "P{width},{height}"),
            Topology::Torus { shift_x, shift_y } => {
                write!(out, "T{width}{},{height}{}", shift(shift_x), shift(shift_y))
            }
            Topology::Klein { mirrors_x: true, shifted } => write!(out, "K{width}*{},{height}", shift(shifted.into())),
            Topology::Klein { mirrors_x: false, shifted } => write!(out, "K{width},{height}*{}", shift(shifted.into())),
            Topology::CrossSurface => write!(out, "C{width},{height}"),
            Topology::Sphere => write!(out, "S{width}"),
        }
    }
}
