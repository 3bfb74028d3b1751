// For step_strip.wgsl: a row's way through the pipeline, under a rule of two states.

#import constants
#import next_row
#import bits/cells
#import bits/row
#import bits/step_strip
#import common/edges
#import common/tiles
#import common/words

// The two rows that a stage was given last.
struct Carried {
    above: Row,
    level: Row,
}

var<private> carried: array<Carried, GENERATIONS>;

fn read_row(y: i32) -> Row {
    let slots = tiles_at_row(strip.around, y);
    let at = u32(y) & (TILE - 1u);
    return inverted_if(ring(load_row(slots.x, at), load_row(slots.y, at), load_row(slots.z, at)), is_odd_after(0u));
}

// Takes row `y - index` after `index` generations, and gives the row above it a generation later.
fn stage(index: u32, y: i32, below: Row) -> Row {
    let was = carried[index];
    carried[index] = Carried(was.level, below);
    var row = next_row(was.above, was.level, below);
    if STROBES {
        row = inverted_if(row, true);
    }
    if WALLED {
        row = within_walls(row, y - i32(index + 1u), is_odd_after(index + 1u));
    }
    return row;
}

// The first rows out of the pipeline lie above the strip, and are not yet right.
fn finish_row(y: i32, row: Row) {
    if y >= strip.top {
        let on_board = select(vec4u(), strip.board_columns.words, is_board_row(strip.edges, y));
        let cells = inverted_if(row, is_odd_after(GENERATIONS)).words;
        store_row(strip.slot, u32(y), cells & on_board);
        let difference = (cells ^ load_row(strip.slot, u32(y))) & on_board;
        let rows = select(changes.rows, vec2u(min(changes.rows.x, u32(y)), u32(y)), any_set(difference));
        changes = Changes(changes.columns | difference, rows);
    }
}
