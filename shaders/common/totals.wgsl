// Reduces the tiles' summaries to a population and bounds for every SLOTS_PER_TOTAL slots.

#import constants
#import common/dispatch
#import common/tiles
#import common/words

struct Arguments {
    slot_count: u32,
}

// Coordinates are biased 64-bit numbers, low word first.
struct Total {
    left: vec2u,
    top: vec2u,
    right: vec2u,
    bottom: vec2u,
    population: vec2u,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> totals: array<Total>;

fn cell(tile: vec2u, offset: u32) -> vec2u {
    return vec2u((tile.x << TILE_LEVEL) | offset, (tile.y << TILE_LEVEL) | (tile.x >> (32u - TILE_LEVEL)));
}

fn is_less(a: vec2u, b: vec2u) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn least(a: vec2u, b: vec2u) -> vec2u {
    return select(b, a, is_less(a, b));
}

fn most(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, is_less(a, b));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = invocation(id) * SLOTS_PER_TOTAL;
    if first >= arguments.slot_count {
        return;
    }
    var total = Total(vec2u(~0u), vec2u(~0u), vec2u(), vec2u(), vec2u());
    for (var slot = first; slot < min(first + SLOTS_PER_TOTAL, arguments.slot_count); slot++) {
        if summaries[slot].population != 0u {
            let extent = unpack_bytes(summaries[slot].extent);
            total.left = least(total.left, cell(tiles[slot].x, extent.x));
            total.top = least(total.top, cell(tiles[slot].y, extent.y));
            total.right = most(total.right, cell(tiles[slot].x, extent.z));
            total.bottom = most(total.bottom, cell(tiles[slot].y, extent.w));
            total.population.x += summaries[slot].population;
        }
    }
    totals[invocation(id)] = total;
}
