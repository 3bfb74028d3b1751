// Copies changed entries into the tile table. A new tile is woken, since its neighbours could not
// wake it while it was missing.

#import constants
#import common/dispatch
#import common/tiles

struct Arguments {
    // The next pass, unless an earlier submission has halted.
    pass_number: u32,
    entry_count: u32,
}

struct Entry {
    tile: Tile,
    slot: u32,
    is_new: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> entries: array<Entry>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.entry_count {
        return;
    }
    let entry = entries[invocation(id)];
    tiles[entry.slot] = entry.tile;
    if entry.is_new != 0u {
        wake_for(entry.slot, min(arguments.pass_number, atomicLoad(&status.halt)));
    }
}
