// A generation of Larger than Life on any neighbourhood. A cell's sum is carried over from those of the
// two cells above it, and corrected by the taps: the few places where the neighbourhoods differ.

#import constants
#import bytes/cells
#import bytes/range
#import bytes/rule
#import bytes/strip

fn weights_of(states: vec4i) -> vec4i {
    let at = vec4u(states) + rule().threshold_count + rule().tap_count;
    return vec4i(vec4u(rule_entry(at.x).x, rule_entry(at.y).x, rule_entry(at.z).x, rule_entry(at.w).x));
}

// What the cells so far to the right of the strip count for.
fn values_at(dx: i32, y: i32) -> Sums {
    let cells = shifted(load(dx >> 4u, y), load((dx >> 4u) + 1, y), u32(dx & 15));
    if WEIGHS_STATES {
        let states = widened(cells);
        return Sums(weights_of(states.first), weights_of(states.second), weights_of(states.third), weights_of(states.fourth));
    }
    return widened(in_state(cells, 1u));
}

// The weights are for the first cell of a word and for the second, and so on by turns.
fn plus(sums: Sums, values: Sums, weights: vec2i) -> Sums {
    return Sums(
        sums.first + values.first * weights.x,
        sums.second + values.second * weights.y,
        sums.third + values.third * weights.x,
        sums.fourth + values.fourth * weights.y,
    );
}

fn corrected(carried: Sums, y: i32) -> Sums {
    let starts_odd = ((y + rule().corner_is_odd) & 1) != 0;
    var sums = carried;
    var index = 0u;
    // Not a `let` in the loop, which naga cannot carry into `continuing` for Metal.
    var is_in_sight = true;
    loop {
        // A tap is dx, dy, and its weights for an even and an odd cell. The lowest come first.
        let tap = bitcast<vec4i>(rule_entry(rule().threshold_count + index));
        // The rows that the strip cannot see count as empty, so that the sums begin at 0.
        is_in_sight = y + tap.y >= strip.top - rule().rows;
        let weights = select(vec2i(), select(tap.zw, tap.wz, starts_odd), is_in_sight);
        sums = plus(sums, values_at(tap.x, y + tap.y), weights);
        continuing {
            index++;
            break if index >= rule().tap_count || !is_in_sight;
        }
    }
    return sums;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !begin_strip(id) {
        return;
    }
    let carried = rule().carried;
    var one_up = Sums();
    var two_up = Sums();
    var y = strip.top - rule().lead_rows;
    loop {
        let sums = corrected(plus(plus(Sums(), one_up, carried.xx), two_up, carried.yy), y);
        if y >= strip.top {
            let cells = load(0, y);
            finish_row(y, cells, next_cells(cells, sums));
        }
        two_up = one_up;
        one_up = sums;
        continuing {
            y++;
            break if y >= strip.end;
        }
    }
    end_strip();
}
