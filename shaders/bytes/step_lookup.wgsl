// A generation of a rule that adds up tests of the cells round a cell, and looks its next state up by that sum.
//
// The rule's entries are two for each test, row by row, and then 256 next states for each state. A test's first entry
// has a byte each for dx, its mask, its value, and whether it is its row's last. Its second has its four weights.

#import constants
#import bytes/cells
#import bytes/rule
#import bytes/strip

// The sums of the strip's cells in row `y`, a byte each.
fn sums_of(y: i32, cells: vec4u) -> vec4u {
    let goes_on = in_state(cells, rule().last_state) ^ LOW_BITS;
    let following = (cells & (goes_on * 255u)) + goes_on;
    var sums = vec4u();
    var index = 0u;
    var dy = -rule().rows;
    // Not a `let` in the loop, which naga cannot carry into `continuing` for Metal.
    var test = 0u;
    loop {
        let west = load(-1, y + dy);
        let centre = load(0, y + dy);
        let east = load(1, y + dy);
        loop {
            test = rule_entry(index).x;
            let dx = bitcast<i32>(test << 24u) >> 24u;
            let seen = shifted(select(centre, west, dx < 0), select(east, centre, dx < 0), u32(dx & 15));
            if IS_CYCLIC {
                sums += in_state(seen ^ following, 0u) & non_zero(~sums);
            } else {
                let holds = in_state(seen & (LOW_BITS * ((test >> 8u) & 255u)), (test >> 16u) & 255u);
                let weights = (rule_entry(index + 1u).x >> (16u * u32(y & 1))) & 0xffffu;
                sums += (holds * 255u) & vec4u(weights * 0x10001u);
            }
            continuing {
                index += 2u;
                break if (test >> 24u) != 0u;
            }
        }
        continuing {
            dy++;
            break if dy > rule().rows;
        }
    }
    return sums;
}

// The next states of one cell of each word, in their places.
fn looked_up(cells: vec4u, sums: vec4u, byte: u32) -> vec4u {
    let at = (byte_of(cells, byte) << vec4u(8u)) + byte_of(sums, byte) + 2u * rule().tap_count;
    return vec4u(rule_entry(at.x).x, rule_entry(at.y).x, rule_entry(at.z).x, rule_entry(at.w).x) << vec4u(8u * byte);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !begin_strip(id) {
        return;
    }
    var y = strip.top;
    loop {
        let cells = load(0, y);
        let sums = sums_of(y, cells);
        let low = looked_up(cells, sums, 0u) | looked_up(cells, sums, 1u);
        finish_row(y, cells, low | looked_up(cells, sums, 2u) | looked_up(cells, sums, 3u));
        continuing {
            y++;
            break if y >= strip.end;
        }
    }
    end_strip();
}
