// Advances the listed tiles by GENERATIONS generations, from one texture into the other.
//
// An invocation walks down a strip of one tile. Each row that it reads passes through a pipeline
// of stages, one for each generation, and each stage hands on the row above the one it was given.
// The pipeline lives in registers: no barriers, no workgroup memory.

#import constants
#import rows
#import bits/cells
#import bits/row
#import common/dispatch
#import common/edges
#import common/pass
#import common/tiles
#import common/words

// The neighbours that are not simply the same bit of the next word.
fn west_of_x(row: Row) -> u32 {
    return (row.words.w << 1u) | (row.halo >> 31u);
}

fn east_of_w(row: Row) -> u32 {
    return (row.words.x >> 1u) | (row.halo << 31u);
}

fn west_of_halo(row: Row) -> u32 {
    return (row.halo << 1u) | (row.words.w >> 31u);
}

fn east_of_halo(row: Row) -> u32 {
    return (row.halo >> 1u) | (row.words.x << 31u);
}

fn ring(west: vec4u, words: vec4u, east: vec4u) -> Row {
    return Row(words, halo_of(west, east));
}

fn is_odd_after(generations: u32) -> bool {
    return ((arguments.starts_odd + generations) & 1u) != 0u;
}

struct Strip {
    slot: u32,
    top: i32,
    around: Around,
    edges: vec4i,
    board_columns: Row,
}

// The columns in which a cell has changed, and the first and last such row.
struct Changes {
    columns: vec4u,
    rows: vec2u,
}

var<private> strip: Strip;
var<private> changes: Changes;

// What is born behind a wall must die before the next generation sees it.
fn within_walls(row: Row, y: i32, is_odd: bool) -> Row {
    let cells = inverted_if(row, is_odd);
    let keep = select(0u, ~0u, is_board_row(strip.edges, y));
    let inside = strip.board_columns;
    return inverted_if(Row(cells.words & inside.words & vec4u(keep), cells.halo & inside.halo & keep), is_odd);
}

// The stages are written out, since a loop that indexes `carried` is five times slower.
fn take_row(y: i32) {
    var row = stage(0u, y, read_row(y));
    if GENERATIONS > 1u { row = stage(1u, y, row); }
    if GENERATIONS > 2u { row = stage(2u, y, row); }
    if GENERATIONS > 3u { row = stage(3u, y, row); }
    if GENERATIONS > 4u { row = stage(4u, y, row); }
    if GENERATIONS > 5u { row = stage(5u, y, row); }
    if GENERATIONS > 6u { row = stage(6u, y, row); }
    if GENERATIONS > 7u { row = stage(7u, y, row); }
    if GENERATIONS > 8u { row = stage(8u, y, row); }
    if GENERATIONS > 9u { row = stage(9u, y, row); }
    if GENERATIONS > 10u { row = stage(10u, y, row); }
    if GENERATIONS > 11u { row = stage(11u, y, row); }
    if GENERATIONS > 12u { row = stage(12u, y, row); }
    if GENERATIONS > 13u { row = stage(13u, y, row); }
    if GENERATIONS > 14u { row = stage(14u, y, row); }
    if GENERATIONS > 15u { row = stage(15u, y, row); }
    finish_row(y - i32(GENERATIONS), row);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let tile_count = listed_count();
    let index = invocation(id);
    if index >= tile_count << arguments.strip_bits {
        return;
    }
    // Neighbouring invocations take the same strip of neighbouring tiles, so their reads coalesce.
    let slot = list[arguments.first + index % tile_count];
    let strip_rows = i32(TILE >> arguments.strip_bits);
    let top = i32(index / tile_count) * strip_rows;

    let edges = board_edges(slot);
    let side = i32(TILE);
    let inside = ring(columns(edges.x + side, edges.z + side), columns(edges.x, edges.z), columns(edges.x - side, edges.z - side));
    strip = Strip(slot, top, slots_around(slot), edges, inside);
    changes.rows = vec2u(TILE, 0u);

    // The test comes last, since llvmpipe would otherwise run one more turn with every lane masked.
    var y = top - i32(GENERATIONS);
    loop {
        take_row(y);
        if UNROLL > 1 {
            take_row(y + 1);
        }
        if UNROLL > 2 {
            take_row(y + 2);
            take_row(y + 3);
        }
        continuing {
            y += UNROLL;
            break if y >= top + strip_rows + i32(GENERATIONS);
        }
    }

    // Whatever cannot see a change will repeat its last result, which both textures already hold.
    if any_set(changes.columns) {
        let across = span(changes.columns);
        wake_neighbours_for(slot, neighbours_near(across, changes.rows, GENERATIONS), arguments.pass_number + 1u);
        note_change(slot, neighbours_near(across, changes.rows, HALO));
    }
}
