// For window.wgsl, under a rule that tells its neighbours apart.

#import circuit

fn next_word(above: u32, row: u32, below: u32) -> u32 {
    return rule(above << 1u, above, above >> 1u, row << 1u, row, row >> 1u, below << 1u, below, below >> 1u);
}
