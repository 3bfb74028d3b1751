// For step_strip.wgsl, under a rule that only counts neighbours. Each column of three cells is added
// up once, and its two-bit sum serves that column and those to its left and right.

#import circuit
#import bits/row
#import bits/step_strip

// Each sum is its ones, then its twos.
struct Column {
    ends: vec2u,
    whole: vec2u,
    centre: u32,
}

fn column(above: u32, centre: u32, below: u32) -> Column {
    let ends = vec2u(above ^ below, above & below);
    return Column(ends, vec2u(ends.x ^ centre, ends.y | (ends.x & centre)), centre);
}

fn next_word(left: vec2u, own: Column, right: vec2u) -> u32 {
    return rule(left.x, left.y, own.ends.x, own.ends.y, right.x, right.y, own.centre);
}

// The order keeps few values live at once, for a compiler that does not reorder, such as llvmpipe's.
fn next_row(above: Row, level: Row, below: Row) -> Row {
    let x = column(above.words.x, level.words.x, below.words.x);
    let y = column(above.words.y, level.words.y, below.words.y);
    let z = column(above.words.z, level.words.z, below.words.z);
    let next_y = next_word(x.whole, y, z.whole);
    let w = column(above.words.w, level.words.w, below.words.w);
    let next_z = next_word(y.whole, z, w.whole);
    let halo = column(above.halo, level.halo, below.halo);
    let ones = Row(vec4u(x.whole.x, y.whole.x, z.whole.x, w.whole.x), halo.whole.x);
    let twos = Row(vec4u(x.whole.y, y.whole.y, z.whole.y, w.whole.y), halo.whole.y);
    let next_x = next_word(vec2u(west_of_x(ones), west_of_x(twos)), x, y.whole);
    let next_w = next_word(z.whole, w, vec2u(east_of_w(ones), east_of_w(twos)));
    let next_halo =
        next_word(vec2u(west_of_halo(ones), west_of_halo(twos)), halo, vec2u(east_of_halo(ones), east_of_halo(twos)));
    return Row(vec4u(next_x, next_y, next_z, next_w), next_halo);
}
