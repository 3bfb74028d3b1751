// As blend.wgsl, for every plane. Where both cells are kept, the buffer's state wins if the buffer
// may add cells, and else it is only a mask.

struct Arguments {
    tile_count: u32,
    // The result where only the board's cell, only the buffer's, or both are non-zero: 0 or all ones.
    board_only: u32,
    buffer_only: u32,
    both: u32,
}

@group(0) @binding(1) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> slots: array<u32>;
@group(0) @binding(7) var<storage, read_write> lines: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id);
    if index >= arguments.tile_count * TILE {
        return;
    }
    let tile = index / TILE;
    let row = index % TILE;
    let slot = slots[tile];
    let on_board = board_cells(board_edges(slot), row);
    let board = deinterleave(load_row(slot, row) & on_board);
    let given = lines[buffer_row(tile, 0u, row)];
    let overlap = board & given & vec4u(arguments.both);
    let from_buffer = ((given & ~board) | overlap) & vec4u(arguments.buffer_only);
    let from_board = ((board & ~given & vec4u(arguments.board_only)) | overlap) & ~from_buffer;
    for (var plane = 0u; plane < PLANES; plane++) {
        let at = buffer_row(tile, plane, row);
        lines[at] = (deinterleave(load_plane_row(slot, plane, row)) & from_board) | (lines[at] & from_buffer);
    }
}
