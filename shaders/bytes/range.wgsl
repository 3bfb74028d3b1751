// What the two kernels of Larger than Life share: the way from sums to states.
// The rule's entries are the thresholds, then the taps, then the states' weights.

#import bytes/cells
#import bytes/rule
#import common/pass

// A number for each cell of a texel: the first cell of each word, then the second, and so on.
struct Sums {
    first: vec4i,
    second: vec4i,
    third: vec4i,
    fourth: vec4i,
}

fn widened(texel: vec4u) -> Sums {
    return Sums(vec4i(byte_of(texel, 0u)), vec4i(byte_of(texel, 1u)), vec4i(byte_of(texel, 2u)), vec4i(byte_of(texel, 3u)));
}

// The thresholds are for birth and for survival.
fn reaches(sums: vec4i, states: vec4i, thresholds: vec2i, bit: u32) -> vec4u {
    let threshold = select(vec4i(thresholds.y), vec4i(thresholds.x), states == vec4i());
    return select(vec4u(), vec4u(1u << bit), sums >= threshold);
}

// A sum is listed if it reaches an odd number of thresholds.
fn next_cells(cells: vec4u, sums: Sums) -> vec4u {
    let states = widened(cells);
    var listed = vec4u();
    var index = 0u;
    loop {
        let entry = bitcast<vec4i>(rule_entry(index));
        let thresholds = select(entry.xy, entry.zw, arguments.starts_odd != 0u);
        listed ^= reaches(sums.first, states.first, thresholds, 0u) | reaches(sums.second, states.second, thresholds, 8u)
            | reaches(sums.third, states.third, thresholds, 16u) | reaches(sums.fourth, states.fourth, thresholds, 24u);
        continuing {
            index++;
            break if index >= rule().threshold_count;
        }
    }
    let alive = listed & ~non_zero(cells & ~LOW_BITS);
    let ageing = non_zero(cells) & ~in_state(cells, rule().last_state) & ~alive;
    return ((cells & (ageing * 255u)) + ageing) | alive;
}
