// A generation of Larger than Life on a square of range 16 at most, at a cost that does not grow with the range.
// The strip keeps a running count down each column, and a running sum of those goes along each row.

#import constants
#import bytes/cells
#import bytes/range
#import bytes/rule
#import bytes/strip

// The strip's own columns, and the sixteen on either side.
struct Columns {
    west: vec4u,
    centre: vec4u,
    east: vec4u,
}

fn live_in_row(y: i32) -> Columns {
    return Columns(in_state(load(-1, y), 1u), in_state(load(0, y), 1u), in_state(load(1, y), 1u));
}

fn plus(a: Columns, b: Columns) -> Columns {
    return Columns(a.west + b.west, a.centre + b.centre, a.east + b.east);
}

fn minus(a: Columns, b: Columns) -> Columns {
    return Columns(a.west - b.west, a.centre - b.centre, a.east - b.east);
}

fn sums_along(counts: Columns, reach: i32) -> Sums {
    // The columns at the right and the left end of each cell's square.
    let right = widened(select(shifted(counts.centre, counts.east, u32(reach)), counts.east, reach == 16));
    let left = widened(shifted(counts.west, counts.centre, u32(16 - reach)));
    let start = sum_of_cells(counts.west & ~columns_before(16 - reach)) + sum_of_cells(counts.centre & columns_before(reach));
    // First as if each word began from nothing.
    let first = right.first;
    let second = first - left.first + right.second;
    let third = second - left.second + right.third;
    let fourth = third - left.third + right.fourth;
    let gains = fourth - left.fourth;
    let before = i32(start) + vec4i(0, gains.x, gains.x + gains.y, gains.x + gains.y + gains.z);
    return Sums(before + first, before + second, before + third, before + fourth);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !begin_strip(id) {
        return;
    }
    let reach = rule().reach;
    var counts = Columns();
    var y = strip.top - reach;
    loop {
        counts = plus(counts, live_in_row(y));
        continuing {
            y++;
            break if y >= strip.top + reach;
        }
    }
    y = strip.top;
    loop {
        counts = plus(counts, live_in_row(y + reach));
        let cells = load(0, y);
        finish_row(y, cells, next_cells(cells, sums_along(counts, reach)));
        counts = minus(counts, live_in_row(y - reach));
        continuing {
            y++;
            break if y >= strip.end;
        }
    }
    end_strip();
}
