//! The border of a board with seams: which cells are copied where before each pass.

use super::arguments::{BorderArguments, BorderJob, BorderPiece};
use super::atlas::Atlas;
use super::batch::{Batch, Job, Target};
use super::kernels::Kernel;
use super::table::TileTable;
use super::tile::{TILE, Tile};
use crate::engine::error::EngineError;
use crate::life::{Piece, Point};

pub(super) struct Border {
    /// How many cells deep it is.
    pub(super) depth: u32,
    job_count: u32,
    plan: wgpu::Buffer,
    /// The border cells, where the tile kernel reads them.
    pub(super) rows: wgpu::Buffer,
}

impl Border {
    pub(super) fn plan(atlas: &Atlas, table: &mut TileTable, depth: u32) -> Result<Self, EngineError> {
        let board = table.surface().board;
        let bordered = board.area().grown(depth.into());
        let tiles = table.number_border_tiles();
        let row_bytes = tiles.len() as u64 * atlas.storage.layout.tile_bytes();
        let mut jobs = Vec::new();
        let mut pieces = Vec::new();
        for tile in tiles {
            let Some(area) = tile.area().intersection(bordered) else { continue };
            let first_piece = pieces.len() as u32;
            let mut border_rows = 0u128;
            for piece in board.fold(area).into_iter().filter(|piece| !board.area().encloses(piece.image())) {
                let image = piece.image();
                border_rows |= u128::MAX >> (128 - image.height()) << (image.top - tile.corner().y);
                for source in Tile::over(piece.source).filter(|&source| table.slot(source) != 0) {
                    pieces.extend(
                        piece.within(source.area()).map(|part| record(&part, tile, source, table.slot(source))),
                    );
                }
            }
            let job = |row| BorderJob { slot: table.slot(tile), row, first_piece, end_piece: pieces.len() as u32 };
            jobs.extend((0..TILE as u32).filter(|row| border_rows >> row & 1 != 0).map(job));
            // On a thin board every tile has border cells, and they outweigh the others. The plan is held twice.
            let plan_bytes = (size_of_val(jobs.as_slice()) + size_of_val(pieces.as_slice())) as u64;
            if atlas.bytes() + row_bytes + 2 * plan_bytes > atlas.room.memory_limit {
                return Err(EngineError::MemoryLimit(atlas.room.memory_limit));
            }
        }
        let job_bytes: &[u8] = bytemuck::cast_slice(&jobs);
        let piece_bytes: &[u8] = bytemuck::cast_slice(&pieces);
        let plan = atlas.scratch("border plan", (job_bytes.len() + piece_bytes.len()) as u64)?;
        atlas.gpu.queue.write_buffer(&plan, 0, job_bytes);
        atlas.gpu.queue.write_buffer(&plan, job_bytes.len() as u64, piece_bytes);
        Ok(Self { depth, job_count: jobs.len() as u32, plan, rows: atlas.scratch("border rows", row_bytes)? })
    }

    /// Brings the border up to date for the pass that comes after `passes` more. The strip kernel
    /// needs it `in_textures`.
    pub(super) fn refill(
        &self,
        batch: &mut Batch<'_>,
        pass_number: u32,
        passes: u32,
        in_textures: bool,
    ) -> Result<(), EngineError> {
        let arguments = BorderArguments { pass_number, job_count: self.job_count };
        let job = |kernel| Job::new(kernel, &arguments).with(&self.plan).with(&self.rows);
        batch.dispatch(job(Kernel::BorderGather).writing(Target::After(passes)), self.job_count)?;
        if in_textures {
            batch.dispatch(job(Kernel::BorderScatter).writing(Target::InPlaceAfter(passes)), self.job_count)?;
        }
        Ok(())
    }
}

fn record(piece: &Piece, tile: Tile, source_tile: Tile, slot: u32) -> BorderPiece {
    let image = piece.image();
    let start = piece.source_of(image.corner());
    let between = |from: Point, to: Point| [(to.x - from.x) as i32, (to.y - from.y) as i32];
    BorderPiece {
        area: tile.edges_of(image, 0),
        start: between(source_tile.corner(), start),
        rightward: between(start, piece.source_of(image.corner().offset(1, 0))),
        downward: between(start, piece.source_of(image.corner().offset(0, 1))),
        slot,
        padding: 0,
    }
}
