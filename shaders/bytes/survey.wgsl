// Finds the population, bounds and mean colour of each tile that may have changed since the last survey.

// As `SurveyArguments`.
struct Arguments {
    first_slot: u32,
    slot_count: u32,
    since_pass: u32,
}

// As `TileSummary`.
struct Summary {
    population: u32,
    // A byte each: left, top, right, bottom.
    bounds: u32,
    colour: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(1) var<storage, read> awake_until: array<u32>;
@group(0) @binding(2) var<storage, read> tiles: array<Tile>;
@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var<storage, read> palette: array<u32>;
@group(0) @binding(5) var<storage, read_write> summaries: array<Summary>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count {
        return;
    }
    let slot = arguments.first_slot + invocation(id);
    if max(awake_until[slot], tiles[slot].woken_until) < arguments.since_pass {
        return;
    }
    var mixed = vec4u();
    var first = vec2u(63u);
    var last = vec2u();
    for (var index = 0u; index < TEXELS_A_TILE; index++) {
        let texel = textureLoad(source, texel_at(slot, index), 0);
        if any_set(texel) {
            let y = index >> 2u;
            let across = vec2u(span(texel)) + 16u * (index & 3u);
            first = min(first, vec2u(across.x, y));
            last = max(last, vec2u(across.y, y));
            mixed += mix_of(texel, y);
        }
    }
    summaries[slot] = Summary(mixed.w, first.x | (first.y << 8u) | (last.x << 16u) | (last.y << 24u), mean_of(mixed));
}
