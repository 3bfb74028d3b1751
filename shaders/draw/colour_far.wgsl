// Mixes the colours in blocks of one tile or more, in three dispatches with an invocation for each tile.
//
// There are never more such blocks with cells than there are tiles. So one of a block's tiles keeps
// the block's total, and the block's square names that tile until it receives the colour.

#import constants
#import common/dispatch
#import common/tiles
#import draw/colour_sums
#import draw/squares

const CHOOSE_KEEPER = 0u;
const ADD_TO_KEEPER = 1u;

fn add_to_total(keeper: u32, part: u32, amount: u32) {
    let before = atomicAdd(&colours.of_tile[keeper].total[part], amount);
    if before + amount < before {
        atomicAdd(&colours.of_tile[keeper].total[part + 4u], 1u);
    }
}

fn total_of(keeper: u32, part: u32) -> f32 {
    let low = atomicLoad(&colours.of_tile[keeper].total[part]);
    let high = atomicLoad(&colours.of_tile[keeper].total[part + 4u]);
    return f32(high) * 4294967296.0 + f32(low);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = invocation(id);
    let square = square_of(slot);
    if square == NO_SQUARE {
        return;
    }
    if arguments.task == CHOOSE_KEEPER {
        atomicMax(&squares[square], slot);
        for (var word = 0u; word < 8u; word++) {
            atomicStore(&colours.of_tile[slot].total[word], 0u);
        }
    } else if arguments.task == ADD_TO_KEEPER {
        let keeper = atomicLoad(&squares[square]);
        let own = add_up_blocks(slot, vec2u(), BANDS);
        for (var part = 0u; part < 4u; part++) {
            add_to_total(keeper, part, own[part]);
        }
    } else if atomicLoad(&squares[square]) == slot {
        // No other tile can take the colour for its slot, since that is a smaller number than any opaque texel.
        let total = vec3f(total_of(slot, 0u), total_of(slot, 1u), total_of(slot, 2u));
        // The margin keeps a whole number from being rounded down after an inexact division.
        atomicStore(&squares[square], opaque(vec3u(total / max(total_of(slot, 3u), 1.0) + 0.001)));
    }
}
