// A generation of a rule that looks at the 3 x 3 square.

#import constants
#import next_state
#import bytes/cells
#import bytes/rule
#import bytes/strip
#import common/words

// Sixteen cells, and the neighbour on either side of each.
struct Row {
    west: vec4u,
    centre: vec4u,
    east: vec4u,
}

fn read_row(y: i32) -> Row {
    let centre = load(0, y);
    let west = (centre << vec4u(8u)) | (vec4u(load(-1, y).w, centre.xyz) >> vec4u(24u));
    let east = (centre >> vec4u(8u)) | (vec4u(centre.yzw, load(1, y).x) << vec4u(24u));
    return Row(west, centre, east);
}

fn bytes_of(row: Row, byte: u32) -> Row {
    return Row(byte_of(row.west, byte), byte_of(row.centre, byte), byte_of(row.east, byte));
}

fn three(row: Row, word: u32) -> vec3u {
    return vec3u(row.west[word], row.centre[word], row.east[word]);
}

fn merged(row: Row) -> vec4u {
    return row.west | row.centre | row.east;
}

fn next_row(above: Row, level: Row, below: Row) -> vec4u {
    var cells = vec4u();
    if any_set(merged(above) | merged(level) | merged(below)) || rule().fills_empty_space {
        var byte = 0u;
        loop {
            let a = bytes_of(above, byte);
            let l = bytes_of(level, byte);
            let b = bytes_of(below, byte);
            let states = vec4u(
                next_state(three(a, 0u), three(l, 0u), three(b, 0u)),
                next_state(three(a, 1u), three(l, 1u), three(b, 1u)),
                next_state(three(a, 2u), three(l, 2u), three(b, 2u)),
                next_state(three(a, 3u), three(l, 3u), three(b, 3u)),
            );
            cells |= states << vec4u(8u * byte);
            continuing {
                byte++;
                break if byte == 4u;
            }
        }
    }
    return cells;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !begin_strip(id) {
        return;
    }
    var y = strip.top;
    var above = read_row(y - 1);
    var level = read_row(y);
    loop {
        let below = read_row(y + 1);
        finish_row(y, level.centre, next_row(above, level, below));
        above = level;
        level = below;
        continuing {
            y++;
            break if y >= strip.end;
        }
    }
    end_strip();
}
