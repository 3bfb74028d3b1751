// Fills tiles with random cells, exactly as src/life/soup.rs does in main memory.

#import constants
#import common/atlas
#import common/dispatch
#import common/edges
#import common/tiles
#import packing/cells

struct Arguments {
    // The low words of the columns and rows of the soup's first and last tiles.
    tiles: vec4u,
    // The soup's left and top in its first tile, and its right and bottom, exclusive, in its last.
    edges: vec4i,
    first_slot: u32,
    slot_count: u32,
    key: u32,
    threshold: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;

fn scramble(seed: vec4u) -> vec4u {
    var value = (seed ^ (seed >> vec4u(16u))) * 0x85ebca6bu;
    value = (value ^ (value >> vec4u(13u))) * 0xc2b2ae35u;
    return value ^ (value >> vec4u(16u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count {
        return;
    }
    let slot = arguments.first_slot + invocation(id);
    let tile = vec2u(tiles[slot].x.x, tiles[slot].y.x);
    let part = select(vec4i(vec2i(0), vec2i(i32(TILE))), arguments.edges, tile.xyxy == arguments.tiles);
    let counters = (vec4u(0u, 1u, 2u, 3u) + TILE / 32u * tile.x) * DENSITY_BITS;
    for (var row = 0u; row < TILE; row++) {
        let row_key = scramble(vec4u(arguments.key) ^ scramble(vec4u(tile.y * TILE + row)));
        var line = vec4u(select(0u, ~0u, (arguments.threshold >> DENSITY_BITS) != 0u));
        for (var digit = countTrailingZeros(arguments.threshold); digit < DENSITY_BITS; digit++) {
            let coins = scramble(row_key ^ scramble((counters + digit) ^ vec4u(0x5bd1e995u)));
            line = select(line & coins, line | coins, ((arguments.threshold >> digit) & 1u) != 0u);
        }
        for (var column = 0u; column < ROW_TEXELS; column++) {
            let index = row * ROW_TEXELS + column;
            store_cells(slot, index, from_bits(line, column) & board_cells(part, index));
        }
    }
    mark_dirty(slot);
}
