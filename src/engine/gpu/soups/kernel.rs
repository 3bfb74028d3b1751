//! The search's kernel for a rule, the size of its board, and how soups are laid out on that.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use super::table;
use crate::engine::gpu::bits::with_ternary_circuit;
use crate::engine::gpu::host::Kernel;
use crate::engine::shader::Shader;
use crate::engine::soups::{CLEARANCE, PASS, SoupBoard, do_corners_interact};
use crate::life::{Point, Rect, Rule};

const TILE_WIDTH: i64 = 24;
const TILE_HEIGHT: i64 = 8;

/// What a workgroup has room for.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// At most 11 and 32.
    columns: u32,
    bands: u32,
    list_length: u32,
    ships: u32,
}

/// `Recipe` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Recipe {
    tile: u32,
    half: u32,
    cells: u32,
    sources: [[u8; 4]; TILE_WIDTH as usize],
}

impl Room {
    /// For the 16 KiB of workgroup memory that every adapter has.
    const SMALL: Self = Self { columns: 9, bands: 26, list_length: 160, ships: 16 };
    const LARGE: Self = Self { columns: 11, bands: 32, list_length: 320, ships: 24 };
    const LARGE_BYTES: u32 = 32 << 10;

    pub(super) fn within(limits: &wgpu::Limits) -> Self {
        if limits.max_compute_workgroup_storage_size >= Self::LARGE_BYTES { Self::LARGE } else { Self::SMALL }
    }

    /// `placements` has the cells that each bit of a soup makes alive. `None` if they are too many for the board.
    pub(super) fn recipes(self, placements: &[(u8, Point)]) -> Option<Vec<Recipe>> {
        let size = Point::new(i64::from(self.columns) * TILE_WIDTH, i64::from(self.bands) * TILE_HEIGHT);
        let inside_rim = Rect::new(0, 0, size.x - 1, size.y - 1).grown(-(PASS as i64));
        let centre = Rect::around(placements.iter().map(|&(_, cell)| cell))?.centre();
        let mut sources: BTreeMap<Point, Vec<u8>> = BTreeMap::new();
        for &(bit, cell) in placements {
            sources.entry(cell.offset(size.x / 2 - centre.x, size.y / 2 - centre.y)).or_default().push(bit);
        }
        let mut recipes = BTreeMap::new();
        for (cell, bits) in sources {
            if !inside_rim.contains(cell) || bits.len() > 4 {
                return None;
            }
            let tile = (cell.y / TILE_HEIGHT) as u32 * self.columns + (cell.x / TILE_WIDTH) as u32;
            let half = (cell.y % TILE_HEIGHT / 4) as u32;
            let rows = recipes.entry((tile, half)).or_insert([Recipe { tile, half, ..Recipe::default() }; 4]);
            let recipe = &mut rows[cell.y as usize % 4];
            recipe.cells |= 1 << (cell.x % TILE_WIDTH);
            recipe.sources[(cell.x % TILE_WIDTH) as usize] = std::array::from_fn(|nth| bits[nth % bits.len()]);
        }
        (4 * recipes.len() <= self.list_length as usize).then(|| recipes.into_values().flatten().collect())
    }
}

/// A workgroup is one warp of a card, or one vector of a software adapter.
pub(super) fn search_kernel(rule: &Rule, room: Room, is_software: bool) -> Kernel {
    let shader = Shader::new("soups/search")
        .number("COLUMNS", room.columns)
        .number("BANDS", room.bands)
        .number("LIST_LENGTH", room.list_length)
        .number("MAX_SHIPS", room.ships)
        .constant("CLEARANCE", format_args!("{CLEARANCE}i"))
        .constant("CORNERS_INTERACT", do_corners_interact(rule))
        .constant("STROBES", rule.strobes());
    let files = ["soups/word_summed", "soups/word_plain"];
    let shader = with_ternary_circuit(table::with_constants(shader), rule.step_from(0), "next_word", files);
    Kernel { name: "SearchSoups".into(), shader, workgroup: if is_software { 8 } else { 32 }, is_unchecked: true }
}

/// The kernels for the least that an adapter may have.
pub(in crate::engine::gpu) fn shaders_for(rule: &Rule) -> Vec<Shader> {
    let presets = [false, true].into_iter().filter(|_| SoupBoard::runs(rule));
    presets.map(|is_software| search_kernel(rule, Room::SMALL, is_software).whole_shader()).collect()
}
