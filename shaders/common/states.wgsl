// Reads the states of a texel's cells, for the kernels that take them one state at a time.

#import constants
#import common/atlas
#import common/words

// The same texel of every plane.
alias States = array<vec4u, PLANES>;

// A mask of cells that are all in one state.
struct Alike {
    state: u32,
    cells: vec4u,
}

fn load_states(slot: u32, index: u32) -> States {
    var states: States;
    for (var plane = 0u; plane < PLANES; plane++) {
        states[plane] = load_cells(slot, plane * PLANE_TEXELS + index);
    }
    return states;
}

fn cell_count(mask: vec4u) -> u32 {
    return sum(countOneBits(mask)) / (128u / TEXEL_CELLS);
}
