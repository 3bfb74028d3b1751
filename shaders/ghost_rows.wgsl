// The rows that hold ghost cells: copies, just outside a board, of the cells across its seams.

struct Params {
    row_count: u32,
}

struct GhostRow {
    // The row as it should be, ghosts and real cells together.
    cells: vec4u,
    slot: u32,
    row: u32,
    first_piece: u32,
    end_piece: u32,
}

@group(0) @binding(1) var<uniform> params: Params;
@group(0) @binding(7) var<storage, read_write> ghost_rows: array<GhostRow>;
