// What the kernels for blocks smaller than a tile share. An invocation takes one row of blocks in one tile of the view.

#import constants
#import common/dispatch

struct Arguments {
    // The view in blocks, and how many blocks of its first tile lie before it.
    size: vec2u,
    skipped: vec2u,
    row_length: u32,
    grid_width: u32,
    scale: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
// A word for each block of the view, and the slots that cull.wgsl has found in it.
@group(0) @binding(7) var<storage, read_write> texels: array<u32>;
@group(0) @binding(8) var<storage, read_write> grid: array<u32>;

struct BlockRow {
    // 0 if there is nothing to draw.
    slot: u32,
    first_row: u32,
    // The first block's place in the view. Left of the view, x wraps round and `put` rejects it.
    x: u32,
    y: u32,
}

fn block_row(id: vec3u) -> BlockRow {
    let y = invocation(id) % arguments.size.y;
    let column = invocation(id) / arguments.size.y;
    if column >= arguments.grid_width {
        return BlockRow();
    }
    let row = (y + arguments.skipped.y) << arguments.scale;
    let slot = grid[(row / TILE) * arguments.grid_width + column];
    return BlockRow(slot, row % TILE, column * (TILE >> arguments.scale) - arguments.skipped.x, y);
}

fn put(blocks: BlockRow, block: u32, value: u32) {
    if value != 0u && blocks.x + block < arguments.size.x {
        texels[blocks.y * arguments.row_length + blocks.x + block] = value;
    }
}
