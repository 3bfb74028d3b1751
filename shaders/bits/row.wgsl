// A row of cells as the two stepping kernels hold it.

#import constants

// A row of the tile, closed into a ring by a fifth word: the 16 cells to its right, then the 16 to
// its left. Where those two meet, the ring is wrong by one more cell each generation, and after 16
// generations that has not yet reached the tile.
struct Row {
    words: vec4u,
    halo: u32,
}

// The nibbles nearest the tile, transposed from the interleaved layout into cell order.
fn halo_of(left: vec4u, right: vec4u) -> u32 {
    let nibbles = (right & vec4u(15u)) | ((left >> vec4u(28u)) << vec4u(16u));
    let packed = nibbles.x | (nibbles.y << 4u) | (nibbles.z << 8u) | (nibbles.w << 12u);
    let near = (packed ^ (packed >> 3u)) & 0x0a0a0a0au;
    let paired = packed ^ near ^ (near << 3u);
    let far = (paired ^ (paired >> 6u)) & 0x00cc00ccu;
    return paired ^ far ^ (far << 6u);
}

// A strobing rule's odd step is its even step with the cells inverted before and after. So in odd
// generations a kernel holds the cells inverted, and one circuit serves both.
fn inverted_if(row: Row, is_odd: bool) -> Row {
    let mask = select(0u, ~0u, STROBES & is_odd);
    return Row(row.words ^ vec4u(mask), row.halo ^ mask);
}

// Each cell's left neighbour.
fn west(row: Row) -> Row {
    let words = vec4u((row.words.w << 1u) | (row.halo >> 31u), row.words.xyz);
    return Row(words, (row.halo << 1u) | (row.words.w >> 31u));
}

fn east(row: Row) -> Row {
    let words = vec4u(row.words.yzw, (row.words.x >> 1u) | (row.halo << 31u));
    return Row(words, (row.halo >> 1u) | (row.words.x << 31u));
}
