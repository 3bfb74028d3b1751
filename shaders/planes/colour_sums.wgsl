// What the kernels that mix colours share: each tile's sums of colours, and adding up those of cells.

// The 16 x 16 blocks across a tile.
const BANDS = 8u;

// A sum over up to 256 cells, in 16 bits each: red and green, then blue and the number of cells.
alias PackedSum = vec2u;

struct TileColours {
    // For each 16 x 16 block, row by row.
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

// What `add_up_cells` has found.
var<private> block_sums: array<PackedSum, TILE>;

// Red, green, blue and the number of cells.
fn unpack_sum(packed: PackedSum) -> vec4u {
    return (packed.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
}

// The sum over a square of a tile's 16 x 16 blocks.
fn add_up_blocks(slot: u32, corner: vec2u, side: u32) -> vec4u {
    var total = vec4u();
    for (var y = corner.y; y < corner.y + side; y++) {
        for (var x = corner.x; x < corner.x + side; x++) {
            total += unpack_sum(colours.of_tile[slot].blocks[y * BANDS + x]);
        }
    }
    return total;
}

// Adds up a row of blocks with sides of 2^scale cells, at most 16. It takes a row's cells a state at a time.
fn add_up_cells(slot: u32, first_row: u32, scale: u32) {
    let edges = board_edges(slot);
    for (var block = 0u; block < (TILE >> scale); block++) {
        block_sums[block] = PackedSum();
    }
    for (var row = first_row; row < first_row + (1u << scale); row++) {
        var left = load_row(slot, row) & board_cells(edges, row);
        var digits: array<vec4u, PLANES - 1u>;
        for (var digit = 0u; digit < PLANES - 1u; digit++) {
            digits[digit] = load_plane_row(slot, digit + 1u, row);
        }
        while any_set(left) {
            // Narrows them down to those of the highest state.
            var alike = left;
            var state = 1u;
            for (var place = 1u; place < PLANES; place++) {
                let digit = PLANES - 1u - place;
                let is_set = any_set(alike & digits[digit]);
                alike = select(alike, alike & digits[digit], is_set);
                state += u32(is_set) << digit;
            }
            left ^= alike;
            let colour = colours.palette[state];
            while any_set(alike) {
                let block = span(alike).x >> scale;
                let in_block = alike & columns_before(i32((block + 1u) << scale));
                block_sums[block] += colour * sum(countOneBits(in_block));
                alike ^= in_block;
            }
        }
    }
}

// As a texel of the colours' texture.
fn opaque(colour: vec3u) -> u32 {
    return sum(vec4u(colour, 255u) << vec4u(0u, 8u, 16u, 24u));
}
