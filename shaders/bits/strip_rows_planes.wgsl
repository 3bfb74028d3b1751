// For step_strip.wgsl: a row's way through the pipeline, under a rule of more than two states.

#import constants
#import family
#import next_row
#import plane_functions
#import bits/cells
#import bits/planes
#import bits/row
#import bits/step_strip
#import common/atlas
#import common/edges
#import common/tiles
#import common/words

// What the rule still needs of the two rows that a stage was given last.
struct Carried {
    alive_above: Row,
    boundary_above: Row,
    level: Cells,
}

var<private> carried: array<Carried, GENERATIONS>;

fn read_plane(slots: vec3u, plane: u32, row: u32) -> Row {
    let at = plane_offset(atlas, plane) + row;
    return ring(load_row(slots.x, at), load_row(slots.y, at), load_row(slots.z, at));
}

fn read_row(y: i32) -> Cells {
    let slots = tiles_at_row(strip.around, y);
    return from_stored(read_planes(slots, u32(y) & (TILE - 1u)));
}

// Takes row `y - index` after `index` generations, and gives the row above it a generation later.
fn stage(index: u32, y: i32, below: Cells) -> Cells {
    let was = carried[index];
    let boundary_level = boundary(was.level);
    carried[index] = Carried(was.level[0], boundary_level, below);
    var ruled = next_row(was.alive_above, was.level[0], below[0]);
    if WALLED {
        ruled = within_walls(ruled, y - i32(index + 1u), false);
    }
    return next_cells(was.level, ruled, near_boundary(was.boundary_above, boundary_level, boundary(below)));
}

// The first rows out of the pipeline lie above the strip, and are not yet right.
fn finish_row(y: i32, cells: Cells) {
    if y >= strip.top {
        let on_board = select(vec4u(), strip.board_columns.words, is_board_row(strip.edges, y));
        let difference = store_planes(locate(atlas, strip.slot) + vec3u(0u, u32(y), 0u), to_stored(cells), on_board);
        let rows = select(changes.rows, vec2u(min(changes.rows.x, u32(y)), u32(y)), any_set(difference));
        changes = Changes(changes.columns | difference, rows);
    }
}
