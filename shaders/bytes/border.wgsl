// Copies the cells that are seen across a board's seams, four to an invocation, and wakes the tiles that see a change.

// As `BorderWord`.
struct Word {
    // Where it is in `border_cells`.
    index: u32,
    // For each cell, 4096 times its slot plus its place in the tile.
    sources: array<u32, 4>,
}

@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var<storage, read> words: array<Word>;
// For each tile's worth of `border_cells`, the slots of the nine tiles that have it in sight.
@group(0) @binding(5) var<storage, read> watchers: array<u32>;
@group(0) @binding(6) var<storage, read_write> border_cells: array<u32>;

fn state_at(address: u32) -> u32 {
    let texel = textureLoad(source, texel_at(address >> 12u, (address >> 4u) & 255u), 0);
    let pair = select(texel.xy, texel.zw, (address & 8u) != 0u);
    return (select(pair.x, pair.y, (address & 4u) != 0u) >> (8u * (address & 3u))) & 255u;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arrayLength(&words) || is_halted() {
        return;
    }
    let word = words[invocation(id)];
    let cells = state_at(word.sources[0]) | (state_at(word.sources[1]) << 8u) | (state_at(word.sources[2]) << 16u)
        | (state_at(word.sources[3]) << 24u);
    if cells != border_cells[word.index] {
        border_cells[word.index] = cells;
        let first = 9u * (word.index / (4u * TEXELS_A_TILE));
        for (var index = first; index < first + 9u; index++) {
            // The change was made in the pass before this one.
            atomicStore(&awake_until[watchers[index]], arguments.wakes_until - 1u);
        }
    }
}
