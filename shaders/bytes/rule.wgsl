// The rule, which is data to these kernels, so that rules of one kind share a compilation.

#import constants
#import common/pass

// As `RuleHeader`.
struct Rule {
    reach: i32,
    last_state: u32,
    fills_empty_space: bool,
    // These are for Larger than Life. Other kernels say what they take for taps.
    corner_is_odd: i32,
    threshold_count: u32,
    tap_count: u32,
    // How far a cell looks up and down.
    rows: i32,
    // The rows that a running sum needs before its first right one.
    lead_rows: i32,
    // How often the sums one and two rows up count in a sum.
    carried: vec2i,
    // An alternating rule has the entries of both its halves.
    first_entry: u32,
}

// In a texture, which llvmpipe reads three to nine times as fast as a buffer.
@group(0) @binding(9) var rule_table: texture_2d<u32>;

fn rule() -> Rule {
    let a = arguments.rule[0];
    let b = arguments.rule[1];
    let c = arguments.rule[2];
    return Rule(a.x, u32(a.y), a.z != 0, a.w, u32(b.x), u32(b.y), b.z, b.w, c.xy, u32(c.z));
}

fn rule_entry(index: u32) -> vec4u {
    let at = rule().first_entry + index;
    return textureLoad(rule_table, vec2u(at % TABLE_WIDTH, at / TABLE_WIDTH), 0);
}
