//! What the host has to know of a rule to run it on tiles.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::pipelines::Kernel;
use super::tile::Grid;
use super::tuning::Tuning;
use crate::engine::error::EngineError;
use crate::life::{Cells, CellsBuilder, Point, Rule};

/// A rule, with the choices that have been made for one adapter.
pub(crate) trait Program: Send + Sync {
    fn rule(&self) -> &Rule;

    fn packing(&self) -> Packing;

    fn tuning(&self) -> Tuning;

    /// About how many tiles of Life take as long to step as one of these.
    fn cost(&self) -> u32;

    /// How many cells a pass can see on each side of a tile: at most half a tile.
    fn sight(&self) -> u32;

    /// The longest passes that do not overshoot the generations that are `left`.
    fn passes(&self, left: u64) -> Passes;

    /// What its stepping kernel looks up.
    fn table(&self) -> Option<&RuleTable> {
        None
    }

    /// A small run that uses the kernel for passes of this length.
    fn trial(&self, length: u32) -> Result<Trial, EngineError>;

    /// What to try when the driver fails with this one's kernel; `None` if it is the simplest there is.
    fn simpler(&self) -> Option<Arc<dyn Program>>;

    /// Appends the cells of the tile with this corner, in the order of its texels.
    fn pack(&self, cells: &Cells, corner: Point, lines: &mut Vec<u8>);

    /// The reverse of [`Self::pack`].
    fn unpack(&self, lines: &[u8], corner: Point, builder: &mut CellsBuilder);
}

/// How cells lie in a tile's texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packing {
    /// The folder in `shaders` that the imports from `packing` come from.
    pub(crate) folder: &'static str,
    pub(crate) grid: Grid,
    /// A tile has so many planes, and each row of those has so many texels.
    pub(crate) planes: u32,
    pub(crate) row_texels: u32,
    /// Whether a cell can have more than two states.
    pub(crate) has_colours: bool,
}

impl Packing {
    pub(super) const fn plane_texels(self) -> u32 {
        self.row_texels << self.grid.level
    }

    /// What a tile's cells take in one generation.
    pub(crate) const fn tile_bytes(self) -> u64 {
        (16 * self.planes * self.plane_texels()) as u64
    }
}

/// A series of passes of one length.
pub(crate) struct Passes {
    pub(crate) kernel: Kernel,
    /// The generations in each.
    pub(crate) length: u32,
    /// That of the longest pass, so that a shorter one needs no other border.
    pub(crate) border_depth: u32,
    pub(crate) strips: Strips,
    /// Whether the kernel takes its tiles only from a list, and its border cells only from the textures.
    pub(crate) needs_preparation: bool,
    /// `rule` in the kernel's arguments, for a pass from an even and from an odd generation.
    pub(crate) rule: [[u32; 12]; 2],
}

/// How a tile is cut into strips of rows, each with invocations of its own.
pub(crate) struct Strips {
    pub(crate) invocations: u32,
    /// How many a tile may have. Both ends are powers of two.
    pub(crate) per_tile: RangeInclusive<u32>,
    /// So many strips keep the adapter busy.
    pub(crate) busy: u32,
}

impl Strips {
    /// Into how many strips, as a power of two, to cut each of so many tiles.
    pub(super) fn bits(&self, tiles: u32) -> u32 {
        let wanted = self.busy.div_ceil(tiles.max(1)).next_power_of_two();
        wanted.min(*self.per_tile.end()).max(*self.per_tile.start()).ilog2()
    }
}

/// A rule's data, with a texel for each entry.
pub(crate) enum RuleTable {
    Words(Vec<u32>),
    Fours(Vec<[i32; 4]>),
}

impl RuleTable {
    /// The entries fill a texture of this width row by row.
    pub(crate) const WIDTH: u32 = 8192;

    /// Puts the entries of another of its kind after its own, and gives the index of the first of them.
    pub(crate) fn append(&mut self, other: Self) -> u32 {
        fn append<T>(own: &mut Vec<T>, others: Vec<T>) -> u32 {
            let first = own.len() as u32;
            own.extend(others);
            first
        }
        match (self, other) {
            (Self::Words(own), Self::Words(others)) => append(own, others),
            (Self::Fours(own), Self::Fours(others)) => append(own, others),
            _ => unreachable!("the halves of a rule share a kernel"),
        }
    }
}

/// What a self-check runs: a square soup, over the corner where four tiles meet.
pub(crate) struct Trial {
    pub(crate) program: Arc<dyn Program>,
    pub(crate) soup_side: u64,
    pub(crate) generations: u32,
}
