// What the device knows of each tile: its neighbours, whether it is awake, and a summary of its cells.
//
// A kernel declares its `Arguments` at binding 0, and its own buffers from binding 6 on.

#import constants

struct Tile {
    // Row by row, with the tile itself in the middle. Slot 0 is always empty.
    neighbours: array<u32, 9>,
    // The board's edges as seen from this tile; see `board_edges`.
    edges: u32,
    // The tile's column and row as 64-bit numbers, low word first, biased to be positive.
    x: vec2u,
    y: vec2u,
    // A bit for each of `neighbours` that life must not reach, since it has no slot.
    missing: u32,
    // Which slot's worth of the border's texels is this tile's, counted from 1; 0 if it has no border cells.
    border: u32,
}

struct Marks {
    // The even pass and the odd pass that the tile was last woken for. They are kept apart so that
    // waking a tile for the next pass cannot put it to sleep in this one.
    woken_for: array<atomic<u32>, 2>,
    // Whether the cells have changed since the summary was made.
    dirty: atomic<u32>,
}

struct Summary {
    // Live cells in each block. Word j of a band holds blocks j (low half) and j + 4.
    blocks: array<vec4u, BANDS>,
    population: u32,
    // The live cells' bounds, a byte each: left, top, right, bottom.
    extent: u32,
    // What the host was last told of the neighbours that the live cells are near; see survey.wgsl.
    needs: u32,
}

// What the host reads at the end of every submission.
struct Status {
    // The submission's number, written by its last kernel.
    sentinel: u32,
    // Passes from this one on do nothing, since life is about to reach a missing tile.
    halt: atomic<u32>,
    // The entries that surveys have tried to add to the report.
    report_length: atomic<u32>,
    // For each pass of the submission, the tiles that were awake, where they were counted.
    awake: array<atomic<u32>, MAX_PASSES>,
}

@group(0) @binding(2) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(3) var<storage, read_write> marks: array<Marks>;
@group(0) @binding(4) var<storage, read_write> summaries: array<Summary>;
@group(0) @binding(5) var<storage, read_write> status: Status;

const EVERY_NEIGHBOUR = 511u;
// A summary divides a tile into BANDS x BANDS blocks, whose sides are 2^BLOCK_LEVEL cells.
const BANDS = 8u;
const BLOCK_LEVEL = TILE_LEVEL - 3u;

// A bit for each of a tile's `neighbours` that lies within `reach` cells of this part of it.
fn neighbours_near(across: vec2u, down: vec2u, reach: u32) -> u32 {
    let row = 2u | u32(across.x < reach) | (u32(across.y + reach >= TILE) << 2u);
    return (row << 3u) | select(0u, row, down.x < reach) | select(0u, row << 6u, down.y + reach >= TILE);
}

// Passes are numbered from the start of the pattern's run.
fn is_halted(pass_number: u32) -> bool {
    return pass_number >= atomicLoad(&status.halt);
}

fn wake_for(slot: u32, pass_number: u32) {
    atomicStore(&marks[slot].woken_for[pass_number & 1u], pass_number);
}

fn wake_neighbours_for(slot: u32, neighbours: u32, pass_number: u32) {
    for (var left = neighbours; left != 0u; left &= left - 1u) {
        wake_for(tiles[slot].neighbours[firstTrailingBit(left)], pass_number);
    }
}

fn mark_dirty(slot: u32) {
    atomicStore(&marks[slot].dirty, 1u);
}

// The slots of the three rows of tiles that a tile can see.
struct Around {
    above: vec3u,
    level: vec3u,
    below: vec3u,
}

fn neighbour_row(slot: u32, first: u32) -> vec3u {
    return vec3u(tiles[slot].neighbours[first], tiles[slot].neighbours[first + 1u], tiles[slot].neighbours[first + 2u]);
}

fn slots_around(slot: u32) -> Around {
    return Around(neighbour_row(slot, 0u), neighbour_row(slot, 3u), neighbour_row(slot, 6u));
}

// The row of tiles that has row `y`, which is counted from the middle tile's top.
fn tiles_at_row(around: Around, y: i32) -> vec3u {
    return select(select(around.level, around.below, y >= i32(TILE)), around.above, y < 0);
}
