// Fills tiles with random cells, exactly as src/life/soup.rs does in main memory.

struct Params {
    tile_count: u32,
    key: u32,
    threshold: u32,
}

struct Job {
    slot: u32,
    // The soup's part of the tile, a byte each: left, top, right, bottom; the last two exclusive.
    part: u32,
    // The low 32 bits of the tile's first 32-cell column, and of its first row.
    column: u32,
    row: u32,
}

@group(0) @binding(1) var<uniform> params: Params;
@group(0) @binding(7) var<storage, read_write> jobs: array<Job>;

fn scramble(seed: vec4u) -> vec4u {
    var value = (seed ^ (seed >> vec4u(16u))) * 0x85ebca6bu;
    value = (value ^ (value >> vec4u(13u))) * 0xc2b2ae35u;
    return value ^ (value >> vec4u(16u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= params.tile_count {
        return;
    }
    let job = jobs[invocation(id)];
    let part = vec4i(unpack_bytes(job.part));
    let counters = (vec4u(0u, 1u, 2u, 3u) + job.column) * DENSITY_BITS;
    for (var row = 0u; row < TILE; row++) {
        let row_key = scramble(vec4u(params.key) ^ scramble(vec4u(job.row + row)));
        var line = vec4u(select(0u, ~0u, (params.threshold >> DENSITY_BITS) != 0u));
        for (var digit = countTrailingZeros(params.threshold); digit < DENSITY_BITS; digit++) {
            let coins = scramble(row_key ^ scramble((counters + digit) ^ vec4u(0x5bd1e995u)));
            line = select(line & coins, line | coins, ((params.threshold >> digit) & 1u) != 0u);
        }
        store_row(job.slot, row, interleave(line) & board_cells(part, row));
    }
    mark(job.slot, DIRTY);
}
