// What the kernels that mix colours share: each tile's sums of colours, and adding up those of cells.

#import constants
#import common/atlas
#import common/edges
#import common/states
#import common/tiles
#import common/words
#import packing/cells

// An invocation has to clear its sums, so it keeps only so many at a time.
const MAX_RUN = 16u;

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

// How many blocks with sides of 2^scale cells `add_up_cells` takes at once. They lie within one column of texels.
fn run_length(scale: u32) -> u32 {
    return min(MAX_RUN, TEXEL_CELLS >> scale);
}

// The sums over a run of blocks that are no larger than a summary's. It takes a row's cells one state at a time.
fn add_up_cells(slot: u32, corner: vec2u, scale: u32) -> array<PackedSum, MAX_RUN> {
    let edges = board_edges(slot);
    let first = corner.x % TEXEL_CELLS;
    let inside = columns(i32(first), i32(first + (run_length(scale) << scale)));
    var sums: array<PackedSum, MAX_RUN>;
    for (var row = corner.y; row < corner.y + (1u << scale); row++) {
        let index = row * ROW_TEXELS + corner.x / TEXEL_CELLS;
        let states = load_states(slot, index);
        var left = occupied(states[0]) & inside & board_cells(edges, index);
        while any_set(left) {
            var alike = in_one_state(states, left);
            left ^= alike.cells;
            let colour = colours.palette[alike.state];
            while any_set(alike.cells) {
                let block = span(alike.cells).x >> scale;
                let in_block = alike.cells & columns_before(i32((block + 1u) << scale));
                sums[block - (first >> scale)] += colour * cell_count(in_block);
                alike.cells ^= in_block;
            }
        }
    }
    return sums;
}

// As a texel of the colours' texture.
fn opaque(colour: vec3u) -> u32 {
    return sum(vec4u(colour, 255u) << vec4u(0u, 8u, 16u, 24u));
}
