// A row of cells as the two stepping kernels hold it, under a rule of more than two states.
//
// The rule's circuit sees only the cells that count as alive. generations.wgsl or history.wgsl says
// which those are, and what the circuit's verdict means for each state.

#import constants
#import family
#import plane_functions
#import textures
#import bits/row
#import common/atlas

// The planes as they are stored, except that the first is the live cells and not the non-zero ones.
alias Cells = array<Row, PLANES>;

fn both(a: Row, b: Row) -> Row {
    return Row(a.words & b.words, a.halo & b.halo);
}

fn either(a: Row, b: Row) -> Row {
    return Row(a.words | b.words, a.halo | b.halo);
}

fn differing(a: Row, b: Row) -> Row {
    return Row(a.words ^ b.words, a.halo ^ b.halo);
}

fn without(a: Row, b: Row) -> Row {
    return Row(a.words & ~b.words, a.halo & ~b.halo);
}

fn from_stored(stored: Cells) -> Cells {
    var cells = stored;
    cells[0] = without(stored[0], marked_dead(stored));
    return cells;
}

fn to_stored(cells: Cells) -> Cells {
    var stored = cells;
    stored[0] = either(cells[0], above_state_one(cells));
    return stored;
}

// Stores the board's part of a plane's row, and gives the columns in which that has changed.
fn store_plane(first_texel: vec3u, plane: u32, words: vec4u, on_board: vec4u) -> vec4u {
    let at = first_texel + vec3u(0u, plane_offset(atlas, plane), 0u);
    store_texel(at, words & on_board);
    return (words ^ load_texel(atlas, at)) & on_board;
}
