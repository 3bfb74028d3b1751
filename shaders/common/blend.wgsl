// Blends tiles into a buffer of rows: the first half of an edit, and all of a download.
// The buffer holds plain lines of cells, as the host does. Where both cells are kept, the buffer's state
// wins if the buffer may add cells, and otherwise the buffer is only a mask.

#import constants
#import common/atlas
#import common/dispatch
#import common/edges
#import packing/cells

struct Arguments {
    tile_count: u32,
    // The result where only the board's cell, only the buffer's, or both are non-zero: 0 or all ones.
    board_only: u32,
    buffer_only: u32,
    both: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> slots: array<u32>;
@group(0) @binding(7) var<storage, read_write> lines: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let tile = invocation(id) / PLANE_TEXELS;
    let index = invocation(id) % PLANE_TEXELS;
    if tile >= arguments.tile_count {
        return;
    }
    let slot = slots[tile];
    let first = tile * SLOT_TEXELS + index;
    let line = to_line(load_cells(slot, index) & board_cells(board_edges(slot), index));
    let board = occupied(line);
    let given = occupied(lines[first]);
    let overlap = board & given & vec4u(arguments.both);
    let from_buffer = ((given & ~board) | overlap) & vec4u(arguments.buffer_only);
    let from_board = ((board & ~given & vec4u(arguments.board_only)) | overlap) & ~from_buffer;
    lines[first] = (line & from_board) | (lines[first] & from_buffer);
    for (var offset = PLANE_TEXELS; offset < SLOT_TEXELS; offset += PLANE_TEXELS) {
        let digits = to_line(load_cells(slot, index + offset));
        lines[first + offset] = (digits & from_board) | (lines[first + offset] & from_buffer);
    }
}
