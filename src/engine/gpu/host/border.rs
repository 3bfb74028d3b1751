//! The border of a board with seams: which cells are copied where before each pass.

use super::arguments::{BorderArguments, BorderJob, BorderPiece};
use super::atlas::{Access, Atlas};
use super::kernels::Common;
use super::pipelines::BoundKernel;
use super::surface::Surface;
use super::table::TileTable;
use super::tile::{Grid, Tile};
use crate::engine::error::EngineError;
use crate::life::{Piece, Point};

pub(super) struct Border {
    /// How many cells deep it is.
    pub(super) depth: u32,
    pub(super) job_count: u32,
    sight: u32,
    plan: wgpu::Buffer,
    /// The border cells, where the stepping kernels read them.
    pub(super) rows: wgpu::Buffer,
}

impl Border {
    pub(super) fn plan(atlas: &Atlas, table: &mut TileTable, depth: u32) -> Result<Self, EngineError> {
        let Surface { board, grid, sight, .. } = *table.surface();
        let bordered = board.area().grown(depth.into());
        let tiles = table.number_border_tiles();
        let row_bytes = tiles.len() as u64 * atlas.packing().tile_bytes();
        let mut jobs = Vec::new();
        let mut pieces = Vec::new();
        for tile in tiles {
            let Some(area) = grid.area(tile).intersection(bordered) else { continue };
            let first_piece = pieces.len() as u32;
            let mut border_rows = 0u128;
            for piece in board.fold(area).into_iter().filter(|piece| !board.area().encloses(piece.image())) {
                let image = piece.image();
                border_rows |= u128::MAX >> (128 - image.height()) << (image.top - grid.corner(tile).y);
                for source in grid.tiles_over(piece.source).filter(|&source| table.slot(source) != 0) {
                    pieces.extend(
                        piece
                            .within(grid.area(source))
                            .map(|part| record(grid, &part, tile, source, table.slot(source))),
                    );
                }
            }
            let job = |row| BorderJob { slot: table.slot(tile), row, first_piece, end_piece: pieces.len() as u32 };
            jobs.extend((0..grid.side() as u32).filter(|row| border_rows >> row & 1 != 0).map(job));
            // On a thin board every tile has border cells, and they outweigh the others. The plan is held twice.
            let plan_bytes = (size_of_val(jobs.as_slice()) + size_of_val(pieces.as_slice())) as u64;
            if atlas.bytes() + row_bytes + 2 * plan_bytes > atlas.room.memory_limit {
                return Err(EngineError::MemoryLimit(atlas.room.memory_limit));
            }
        }
        let job_bytes = size_of_val(jobs.as_slice()) as u64;
        let plan = atlas.queue.scratch("border plan", job_bytes + size_of_val(pieces.as_slice()) as u64)?;
        let rows = atlas.queue.scratch("border rows", row_bytes)?;
        // The plan passes through a buffer of its own size on its way to the device.
        atlas.queue.gpu.check_headroom(atlas.bytes() + plan.size())?;
        atlas.queue.write(&plan, 0, &jobs);
        atlas.queue.write(&plan, job_bytes, &pieces);
        Ok(Self { depth, job_count: jobs.len() as u32, sight, plan, rows })
    }

    /// The kernels that bring the border up to date after so many more `passes`, and may store it `in_textures` too.
    pub(super) fn kernels(
        &self,
        atlas: &Atlas,
        passes: u32,
        in_textures: bool,
    ) -> Result<Vec<BoundKernel>, EngineError> {
        let own = [&self.plan, &self.rows];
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
