// What the kernels of the byte engine share: where cells lie, and arithmetic on sixteen of them at once.
//
// A texel is sixteen cells of a row, the leftmost in the lowest byte of `x`. A tile's 64 rows of four
// texels lie one after the other along a row of the texture.

const TILE: i32 = 64;
const TEXELS_A_TILE: u32 = 256u;
const LOW_BITS = vec4u(0x01010101u);

// As `TileRecord`.
struct Tile {
    // In reading order, with its own in the middle.
    neighbours: array<u32, 9>,
    borders: array<u32, 9>,
    // A byte each: its first column and row on the board, then the first ones past that.
    edges: u32,
    woken_until: u32,
    lacks_tile_across_seam: u32,
}

// As `Status`.
struct Status {
    halted_after: atomic<u32>,
    awake: atomic<u32>,
    padding: u32,
    sentinel: u32,
}

fn invocation(id: vec3u) -> u32 {
    return id.y * GROUPS_A_ROW * WORKGROUP_SIZE + id.x;
}

fn texel_at(slot: u32, index: u32) -> vec2u {
    return vec2u((slot & ((1u << COLUMN_BITS) - 1u)) * TEXELS_A_TILE + index, slot >> COLUMN_BITS);
}

fn any_set(texel: vec4u) -> bool {
    return (texel.x | texel.y | texel.z | texel.w) != 0u;
}

// One cell of each word.
fn byte_of(texel: vec4u, byte: u32) -> vec4u {
    return (texel >> vec4u(8u * byte)) & vec4u(255u);
}

// 1 for each cell that is not 0.
fn non_zero(texel: vec4u) -> vec4u {
    let low = vec4u(0x7f7f7f7fu);
    return ((((texel & low) + low) | texel) >> vec4u(7u)) & LOW_BITS;
}

// 1 for each cell in this state.
fn in_state(texel: vec4u, state: u32) -> vec4u {
    return non_zero(texel ^ (LOW_BITS * state)) ^ LOW_BITS;
}

// The cells must add up to less than 256 down each byte of the words.
fn sum_of_cells(texel: vec4u) -> u32 {
    let bytes = texel.x + texel.y + texel.z + texel.w;
    let halves = (bytes & 0x00ff00ffu) + ((bytes >> 8u) & 0x00ff00ffu);
    return (halves & 0xffffu) + (halves >> 16u);
}

// A mask of the first so many cells.
fn first_cells(count: i32) -> vec4u {
    let half_bits = 4u * vec4u(clamp(vec4i(count) - vec4i(0, 4, 8, 12), vec4i(0), vec4i(4)));
    // In two steps, since a shift by 32 does nothing.
    return ~((vec4u(~0u) << half_bits) << half_bits);
}

// The first and the last cell that is not 0, in a texel that has one.
fn span(texel: vec4u) -> vec2i {
    let starts = vec4u(0u, 4u, 8u, 12u);
    let is_set = texel != vec4u();
    let firsts = select(vec4u(15u), starts + (firstTrailingBit(texel) >> vec4u(3u)), is_set);
    let lasts = select(vec4u(), starts + (firstLeadingBit(texel) >> vec4u(3u)), is_set);
    let first = min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
    let last = max(max(lasts.x, lasts.y), max(lasts.z, lasts.w));
    return vec2i(vec2u(first, last));
}
