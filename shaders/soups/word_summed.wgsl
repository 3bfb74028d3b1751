// For window.wgsl, under a rule that only counts neighbours.

#import circuit

// The ones and the twos of the sums of each cell and the two beside it.
fn sums_of(row: u32) -> vec2u {
    let left = row << 1u;
    let right = row >> 1u;
    return vec2u(left ^ row ^ right, left ^ ((left ^ row) & (left ^ right)));
}

fn next_word(above: u32, row: u32, below: u32) -> u32 {
    let a = sums_of(above);
    let b = sums_of(row);
    let c = sums_of(below);
    return rule(a.x, a.y, b.x, b.y, c.x, c.y, row);
}
