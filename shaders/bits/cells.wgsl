// Cells as bit planes. bytes/cells.wgsl has the same functions for the other packing.
//
// A tile is 128 x 128 cells, and a texel holds a row of one plane. Cell x is bit x / 4 of word x % 4.
// Interleaving the words like this puts most of a cell's left and right neighbours in the same bit of
// another word, so that stepping needs few shifts.
//
// Plane 0 is the non-zero cells, so the kernels that only count cells read nothing else. The other planes
// are the binary digits of state - 1, lowest first.

#import constants
#import textures
#import common/atlas
#import common/states
#import common/words

// `row` may reach down into another plane.
fn load_row(slot: u32, row: u32) -> vec4u {
    return load_texel(atlas, locate(atlas, slot) + vec3u(0u, row, 0u));
}

fn store_row(slot: u32, row: u32, cells: vec4u) {
    store_texel(locate(atlas, slot) + vec3u(0u, row, 0u), cells);
}

// A mask of the cells left of `x`.
fn columns_before(x: i32) -> vec4u {
    let bits = vec4u(clamp((vec4i(3, 2, 1, 0) + x) >> vec4u(2u), vec4i(0), vec4i(32)));
    return select((vec4u(1u) << (bits & vec4u(31u))) - 1u, vec4u(~0u), bits == vec4u(32u));
}

// The first and last cell that is set in a row.
fn span(cells: vec4u) -> vec2u {
    let first = countTrailingZeros(cells) * 4u + vec4u(0u, 1u, 2u, 3u);
    let last = vec4i(firstLeadingBit(cells)) * 4 + vec4i(0, 1, 2, 3);
    return vec2u(min(min(first.x, first.y), min(first.z, first.w)), u32(max(max(last.x, last.y), max(last.z, last.w))));
}

// A mask of the non-zero cells in a texel of plane 0.
fn occupied(cells: vec4u) -> vec4u {
    return cells;
}

// Narrows some non-zero cells down to those of the highest state among them.
fn in_one_state(states: States, among: vec4u) -> Alike {
    var alike = Alike(1u, among);
    for (var place = 1u; place < PLANES; place++) {
        let plane = PLANES - place;
        let with_digit = alike.cells & states[plane];
        alike.cells = select(alike.cells, with_digit, any_set(with_digit));
        alike.state += u32(any_set(with_digit)) << (plane - 1u);
    }
    return alike;
}

// A texel of cells in state 1, from a line with a bit for each cell of a tile's row.
fn from_bits(line: vec4u, column: u32) -> vec4u {
    return from_line(line);
}

// Moves bit b of each half's low nibble to bit 4b of that half.
fn spread_nibbles(nibbles: vec4u) -> vec4u {
    let pairs = (nibbles | (nibbles << vec4u(6u))) & vec4u(0x03030303u);
    return (pairs | (pairs << vec4u(3u))) & vec4u(0x11111111u);
}

// From four words of 32 cells in a line to the interleaved layout.
fn from_line(line: vec4u) -> vec4u {
    return vec4u(every_fourth(line, 0u), every_fourth(line, 1u), every_fourth(line, 2u), every_fourth(line, 3u));
}

fn every_fourth(line: vec4u, first: u32) -> u32 {
    var bits = (line >> vec4u(first)) & vec4u(0x11111111u);
    bits = (bits | (bits >> vec4u(3u))) & vec4u(0x03030303u);
    bits = (bits | (bits >> vec4u(6u))) & vec4u(0x000f000fu);
    bits = (bits | (bits >> vec4u(12u))) & vec4u(0xffu);
    return sum(bits << vec4u(0u, 8u, 16u, 24u));
}

fn to_line(cells: vec4u) -> vec4u {
    return vec4u(line_word(cells, 0u), line_word(cells, 8u), line_word(cells, 16u), line_word(cells, 24u));
}

fn line_word(cells: vec4u, first_bit: u32) -> u32 {
    let bytes = (cells >> vec4u(first_bit)) & vec4u(0xffu);
    return sum(spread_nibbles((bytes | (bytes << vec4u(12u))) & vec4u(0x000f000fu)) << vec4u(0u, 1u, 2u, 3u));
}
