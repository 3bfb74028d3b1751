//! The border of a board with seams: which cells are copied where before each pass.

use std::ops::Range;

use super::arguments::{BorderArguments, BorderJob, BorderPiece};
use super::atlas::{Access, Atlas};
use super::kernels::Common;
use super::pipelines::BoundKernel;
use super::program::Packing;
use super::surface::Surface;
use super::table::TileTable;
use super::tile::{Grid, Tile};
use crate::engine::error::EngineError;
use crate::life::{Piece, Point, Rect};

pub(super) struct Border {
    /// How many cells deep it is.
    pub(super) depth: u32,
    pub(super) job_count: u32,
    sight: u32,
    plan: wgpu::Buffer,
    /// The border cells, where the stepping kernels read them.
    pub(super) texels: wgpu::Buffer,
}

impl Border {
    pub(super) fn plan(atlas: &Atlas, table: &mut TileTable, depth: u32) -> Result<Self, EngineError> {
        let Surface { board, grid, sight, .. } = *table.surface();
        let packing = atlas.packing();
        let bordered = board.area().grown(depth.into());
        let tiles = table.number_border_tiles();
        let texel_bytes = tiles.len() as u64 * packing.tile_bytes();
        let mut jobs = Vec::new();
        let mut pieces = Vec::new();
        for tile in tiles {
            let Some(area) = grid.area(tile).intersection(bordered) else { continue };
            // For each texel of a plane that has border cells, the pieces that it takes them from.
            let mut ranges: Vec<Option<Range<u32>>> = vec![None; packing.plane_texels() as usize];
            for piece in board.fold(area).into_iter().filter(|piece| !board.area().encloses(piece.image())) {
                for index in texels_over(packing, tile, piece.image()) {
                    ranges[index].get_or_insert_default();
                }
                for source in grid.tiles_over(piece.source).filter(|&source| table.slot(source) != 0) {
                    let Some(part) = piece.within(grid.area(source)) else { continue };
                    let number = pieces.len() as u32;
                    pieces.push(record(grid, &part, tile, source, table.slot(source)));
                    for index in texels_over(packing, tile, part.image()) {
                        let first =
                            ranges[index].take().filter(|range| !range.is_empty()).map_or(number, |it| it.start);
                        ranges[index] = Some(first..number + 1);
                    }
                }
            }
            let slot = table.slot(tile);
            let ranges = (0..).zip(ranges).filter_map(|(index, range)| Some((index, range?)));
            jobs.extend(ranges.map(|(index, range)| BorderJob {
                slot,
                index,
                first_piece: range.start,
                end_piece: range.end,
            }));
            // On a thin board every tile has border cells, and they outweigh the others. The plan is held twice.
            let plan_bytes = (size_of_val(jobs.as_slice()) + size_of_val(pieces.as_slice())) as u64;
            if atlas.bytes() + texel_bytes + 2 * plan_bytes > atlas.room.memory_limit {
                return Err(EngineError::MemoryLimit(atlas.room.memory_limit));
            }
        }
        let job_bytes = size_of_val(jobs.as_slice()) as u64;
        let plan = atlas.queue.scratch("border plan", job_bytes + size_of_val(pieces.as_slice()) as u64)?;
        let texels = atlas.queue.scratch("border cells", texel_bytes)?;
        // The plan passes through a buffer of its own size on its way to the device.
        atlas.queue.gpu.check_headroom(atlas.bytes() + plan.size())?;
        atlas.queue.write(&plan, 0, &jobs);
        atlas.queue.write(&plan, job_bytes, &pieces);
        Ok(Self { depth, job_count: jobs.len() as u32, sight, plan, texels })
    }

    /// The kernels that bring the border up to date after so many more `passes`, and may store it `in_textures` too.
    pub(super) fn kernels(
        &self,
        atlas: &Atlas,
        passes: u32,
        in_textures: bool,
    ) -> Result<Vec<BoundKernel>, EngineError> {
        let own = [&self.plan, &self.texels];
        let mut kernels = vec![atlas.bind(Common::BorderGather, Access::Reads(passes), &own)?];
        if in_textures {
            kernels.push(atlas.bind(Common::BorderScatter, Access::Writes(passes), &own)?);
        }
        Ok(kernels)
    }

    pub(super) fn arguments(&self, pass_number: u32) -> BorderArguments {
        BorderArguments { pass_number, job_count: self.job_count, sight: self.sight }
    }
}

/// The texels of a tile's first plane that hold the cells of `area`, which lies within the tile.
fn texels_over(packing: Packing, tile: Tile, area: Rect) -> impl Iterator<Item = usize> {
    let [left, top, right, bottom] = packing.grid.edges_of(tile, area, 0).map(|edge| edge as usize);
    let row_texels = packing.row_texels as usize;
    let texel_cells = packing.grid.side() as usize / row_texels;
    (top..bottom).flat_map(move |row| {
        (left / texel_cells..right.div_ceil(texel_cells)).map(move |column| row * row_texels + column)
    })
}

fn record(grid: Grid, piece: &Piece, tile: Tile, source_tile: Tile, slot: u32) -> BorderPiece {
    let image = piece.image();
    let start = piece.source_of(image.corner());
    let between = |from: Point, to: Point| [(to.x - from.x) as i32, (to.y - from.y) as i32];
    BorderPiece {
        area: grid.edges_of(tile, image, 0),
        start: between(grid.corner(source_tile), start),
        rightward: between(start, piece.source_of(image.corner().offset(1, 0))),
        downward: between(start, piece.source_of(image.corner().offset(0, 1))),
        slot,
        padding: 0,
    }
}
