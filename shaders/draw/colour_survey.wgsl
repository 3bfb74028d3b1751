// Brings the sums of colours up to date. An invocation takes one band of a tile's summary.

#import constants
#import common/dispatch
#import common/tiles
#import draw/colour_sums

struct Arguments {
    first_slot: u32,
    slot_count: u32,
    // The pass that was next when the sums were last made; 0 if none are of use.
    last_pass_number: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count * BANDS {
        return;
    }
    let slot = arguments.first_slot + invocation(id) / BANDS;
    let band = invocation(id) % BANDS;
    // Whatever changes a tile also wakes it for the next pass.
    let last_woken_for = max(atomicLoad(&marks[slot].woken_for[0]), atomicLoad(&marks[slot].woken_for[1]));
    if last_woken_for < arguments.last_pass_number {
        return;
    }
    for (var first = 0u; first < BANDS; first += run_length(BLOCK_LEVEL)) {
        var sums = add_up_cells(slot, vec2u(first, band) << vec2u(BLOCK_LEVEL), BLOCK_LEVEL);
        for (var block = 0u; block < run_length(BLOCK_LEVEL); block++) {
            colours.of_tile[slot].blocks[band * BANDS + first + block] = sums[block];
        }
    }
}
