// What the kernels that mix colours share: each tile's sums of colours, and adding up those of cells.

#import constants
#import common/atlas
#import common/edges
#import common/states
#import common/tiles
#import common/words
#import packing/cells

// A sum over up to 256 cells, in 16 bits each: red and green, then blue and the number of cells.
alias PackedSum = vec2u;

struct TileColours {
    // For each block of the summary, row by row.
    blocks: array<PackedSum, BANDS * BANDS>,
    // For colour_far.wgsl: a sum over many tiles in 64 bits. The four low words come first.
    total: array<atomic<u32>, 8>,
}

struct Colours {
    // The sum over one cell in each state.
    palette: array<PackedSum, 256>,
    of_tile: array<TileColours>,
}

@group(0) @binding(6) var<storage, read_write> colours: Colours;

// Red, green, blue and the number of cells.
fn unpack_sum(packed: PackedSum) -> vec4u {
    return (packed.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
}

// The sum over a square of the blocks of a tile's summary.
fn add_up_blocks(slot: u32, corner: vec2u, side: u32) -> vec4u {
    var total = vec4u();
    for (var y = corner.y; y < corner.y + side; y++) {
        for (var x = corner.x; x < corner.x + side; x++) {
            total += unpack_sum(colours.of_tile[slot].blocks[y * BANDS + x]);
        }
    }
    return total;
}

// The sum over a square of cells that is no larger than a summary's block, and so lies within one column of texels.
fn add_up_cells(slot: u32, corner: vec2u, side: u32) -> PackedSum {
    let edges = board_edges(slot);
    let column = corner.x / TEXEL_CELLS;
    let left_edge = i32(column * TEXEL_CELLS);
    let first = max(vec2i(corner), edges.xy);
    let end = min(vec2i(corner + side), edges.zw);
    let inside = columns(first.x - left_edge, end.x - left_edge);
    var total = PackedSum();
    for (var row = first.y; row < end.y; row++) {
        let states = load_states(slot, u32(row) * ROW_TEXELS + column);
        var left = occupied(states[0]) & inside;
        while any_set(left) {
            let alike = in_one_state(states, left);
            total += colours.palette[alike.state] * cell_count(alike.cells);
            left ^= alike.cells;
        }
    }
    return total;
}

// As a texel of the colours' texture.
fn opaque(colour: vec3u) -> u32 {
    return sum(vec4u(colour, 255u) << vec4u(0u, 8u, 16u, 24u));
}
