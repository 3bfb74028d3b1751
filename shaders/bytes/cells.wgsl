// Cells as bytes. bits/cells.wgsl has the same functions for the other packing.
//
// A tile is 64 x 64 cells. A texel holds sixteen cells of a row, the leftmost in the lowest byte of `x`.

#import common/states

const LOW_BITS = vec4u(0x01010101u);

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

// The sixteen cells that begin so many, up to 15, into two texels.
fn shifted(low: vec4u, high: vec4u, cells: u32) -> vec4u {
    let by_two = (cells & 8u) != 0u;
    let by_one = (cells & 4u) != 0u;
    let half_way = select(low, vec4u(low.zw, high.xy), by_two);
    let rest = select(high.xy, high.zw, by_two);
    let words = select(half_way, vec4u(half_way.yzw, rest.x), by_one);
    let following = vec4u(words.yzw, select(rest.x, rest.y, by_one));
    let bits = 8u * (cells & 3u);
    return (words >> vec4u(bits)) | ((following << vec4u(1u)) << vec4u(31u - bits));
}

// The cells must add up to less than 256 down each byte of the words.
fn sum_of_cells(texel: vec4u) -> u32 {
    let bytes = texel.x + texel.y + texel.z + texel.w;
    let halves = (bytes & 0x00ff00ffu) + ((bytes >> 8u) & 0x00ff00ffu);
    return (halves & 0xffffu) + (halves >> 16u);
}

// A mask of the cells left of `x`.
fn columns_before(x: i32) -> vec4u {
    let half_bits = 4u * vec4u(clamp(vec4i(x) - vec4i(0, 4, 8, 12), vec4i(0), vec4i(4)));
    // In two steps, since a shift by 32 does nothing.
    return ~((vec4u(~0u) << half_bits) << half_bits);
}

// The first and the last cell that is not 0, in a texel that has one.
fn span(texel: vec4u) -> vec2u {
    let starts = vec4u(0u, 4u, 8u, 12u);
    let is_set = texel != vec4u();
    let firsts = select(vec4u(15u), starts + (firstTrailingBit(texel) >> vec4u(3u)), is_set);
    let lasts = select(vec4u(), starts + (firstLeadingBit(texel) >> vec4u(3u)), is_set);
    let first = min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
    let last = max(max(lasts.x, lasts.y), max(lasts.z, lasts.w));
    return vec2u(first, last);
}

// A mask of the non-zero cells.
fn occupied(texel: vec4u) -> vec4u {
    return non_zero(texel) * 255u;
}

// Narrows some non-zero cells down to those in the state of one of them.
fn in_one_state(states: States, among: vec4u) -> Alike {
    let texel = states[0] & among;
    let word = max(max(texel.x, texel.y), max(texel.z, texel.w));
    let state = (word >> (firstTrailingBit(word) & 24u)) & 255u;
    return Alike(state, in_state(texel, state) * 255u);
}

// A texel of cells in state 1, from a line with a bit for each cell of a tile's row.
fn from_bits(line: vec4u, column: u32) -> vec4u {
    let bits = select(line.x, line.y, column >= 2u) >> (16u * (column & 1u));
    let nibbles = (vec4u(bits) >> vec4u(0u, 4u, 8u, 12u)) & vec4u(15u);
    return (nibbles * 0x00204081u) & LOW_BITS;
}

// The host's lines of cells are already in the order of a texel.
fn from_line(line: vec4u) -> vec4u {
    return line;
}

fn to_line(texel: vec4u) -> vec4u {
    return texel;
}
