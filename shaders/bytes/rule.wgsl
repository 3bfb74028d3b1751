// The rule, which is data to these kernels, so that rules of one kind share a compilation.

#import constants
#import common/pass

// As `RuleHeader`.
struct Rule {
    reach: i32,
    last_state: u32,
    fills_empty_space: bool,
    // The rest is for Larger than Life.
    corner_is_odd: i32,
    threshold_count: u32,
    tap_count: u32,
    // How far a cell looks up and down.
    rows: i32,
    // The rows that a running sum needs before its first right one.
    lead_rows: i32,
    // How often the sums one and two rows up count in a sum.
    carried: vec2i,
}

// In a texture, which llvmpipe reads three to nine times as fast as a buffer.
@group(0) @binding(9) var rule_table: texture_2d<u32>;

fn rule() -> Rule {
    let a = arguments.rule[0];
    let b = arguments.rule[1];
    return Rule(a.x, u32(a.y), a.z != 0, a.w, u32(b.x), u32(b.y), b.z, b.w, arguments.rule[2].xy);
}

fn rule_entry(index: u32) -> vec4u {
    return textureLoad(rule_table, vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}
