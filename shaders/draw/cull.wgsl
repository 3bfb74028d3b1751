// Enters each tile in a grid over the view. Close up, a square is one tile and receives its slot. From
// further out it is a block of tiles and receives their population.

#import constants
#import common/dispatch
#import common/tiles
#import draw/squares

const ENTER_SLOTS = 1u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = invocation(id);
    let square = square_of(slot);
    if square != NO_SQUARE {
        let units = (summaries[slot].population + (1u << arguments.unit_shift) - 1u) >> arguments.unit_shift;
        atomicAdd(&squares[square], select(units, slot, arguments.task == ENTER_SLOTS));
    }
}
