// What the kernels of a pass share: their arguments, which tiles they step, and what a change causes.

#import common/edges
#import common/tiles

struct Arguments {
    // Whatever a stepping kernel needs to know of a rule that is not compiled into it.
    rule: array<vec4i, 3>,
    pass_number: u32,
    // Which of the submission's passes it is.
    turn: u32,
    generations: u32,
    starts_odd: u32,
    // The part of the list, or of the slots, that this dispatch takes.
    first: u32,
    count: u32,
    has_list: u32,
    // With no list, whether the stepping kernel counts the tiles that are awake.
    counts_awake: u32,
    // Whether every tile is stepped, woken or not.
    wakes_all: u32,
    // Whether odd and even passes differ.
    alternates: u32,
    // A tile is cut into 2^strip_bits strips of rows.
    strip_bits: u32,
    // How many invocations the stepping kernel has for a tile, and in a workgroup.
    invocations_per_tile: u32,
    step_workgroup: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> list: array<u32>;

fn is_woken(slot: u32) -> bool {
    let number = arguments.pass_number;
    if arguments.wakes_all != 0u || atomicLoad(&marks[slot].woken_for[number & 1u]) == number {
        return true;
    }
    // What one of two alternating passes leaves alone may change in the other, so a tile then stays awake for
    // both. This pass may already have replaced the last one's mark with the next one's. If that wakes a tile
    // that was asleep, stepping some or all of it changes nothing.
    return arguments.alternates != 0u && atomicLoad(&marks[slot].woken_for[~number & 1u]) - (number - 1u) <= 2u;
}

// How many of the list's tiles this dispatch takes.
fn listed_count() -> u32 {
    let listed = atomicLoad(&status.awake[arguments.turn]);
    return min(listed - min(listed, arguments.first), arguments.count);
}

// The slot of this dispatch's tile of that index, or 0 if there is nothing to do for it.
// Exactly one of a tile's callers is its leader.
fn slot_to_step(index: u32, is_leader: bool) -> u32 {
    if arguments.has_list != 0u {
        if index >= listed_count() {
            return 0u;
        }
        return list[arguments.first + index];
    }
    if index >= arguments.count || is_halted(arguments.pass_number) {
        return 0u;
    }
    let slot = arguments.first + index;
    let is_awake = is_woken(slot) && is_on_board(slot);
    if is_awake && is_leader && arguments.counts_awake != 0u {
        atomicAdd(&status.awake[arguments.turn], 1u);
    }
    return select(0u, slot, is_awake);
}

// `near` has a bit for each neighbour that can see a change. A tile that has no slot is
// like one that sleeps, until a change comes near it.
fn note_change(slot: u32, near: u32) {
    mark_dirty(slot);
    if (near & tiles[slot].missing) != 0u {
        atomicMin(&status.halt, arguments.pass_number + 1u);
    }
}
