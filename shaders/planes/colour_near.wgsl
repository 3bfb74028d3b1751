// Mixes the colours in blocks smaller than a tile. An invocation takes the blocks that begin in one
// band of 16 rows in one tile. Blocks of 16 cells a side and more come from the tile's sums.

struct Arguments {
    // The view's first tile, as in `Tile`.
    x: vec2u,
    y: vec2u,
    // The view in blocks, and how many blocks of that tile lie before it.
    size: vec2u,
    skipped: vec2u,
    row_length: u32,
    slot_count: u32,
    scale: u32,
    // For `square_of`: always 0.
    shift: u32,
}

@group(0) @binding(1) var<uniform> arguments: Arguments;
@group(0) @binding(7) var<storage, read_write> texels: array<u32>;

fn put(block: vec2u, total: vec4u) {
    if total.w != 0u && all(block < arguments.size) {
        texels[block.y * arguments.row_length + block.x] = opaque(total.xyz / total.w);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = invocation(id) / BANDS;
    let band = invocation(id) % BANDS;
    if slot >= arguments.slot_count || summaries[slot].population == 0u {
        return;
    }
    let scale = arguments.scale;
    let blocks_a_tile = TILE >> scale;
    let square = vec2u(square_of(tiles[slot].x, arguments.x), square_of(tiles[slot].y, arguments.y));
    if any(square > (arguments.skipped + arguments.size - 1u) / blocks_a_tile) {
        return;
    }
    // Before the view this wraps round, and `put` rejects it.
    let corner = square * blocks_a_tile - arguments.skipped;
    if scale < 4u {
        for (var y = (band * 16u) >> scale; y < (((band + 1u) * 16u) >> scale); y++) {
            add_up_cells(slot, y << scale, scale);
            for (var x = 0u; x < blocks_a_tile; x++) {
                put(corner + vec2u(x, y), unpack_sum(block_sums[x]));
            }
        }
        return;
    }
    let side = 1u << (scale - 4u);
    if band % side == 0u {
        for (var x = 0u; x < blocks_a_tile; x++) {
            put(corner + vec2u(x, band / side), add_up_blocks(slot, vec2u(x * side, band), side));
        }
    }
}
