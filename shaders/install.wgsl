// Copies changed entries into the tile table. A new tile is woken, since its neighbours could not
// wake it while it was missing. A reused slot may hold its earlier tile's last cells, and is emptied.

struct Params {
    entry_count: u32,
}

struct Entry {
    tile: Tile,
    slot: u32,
    change: u32,
}

@group(0) @binding(1) var<uniform> params: Params;
@group(0) @binding(7) var<storage, read_write> entries: array<Entry>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= params.entry_count {
        return;
    }
    let entry = entries[invocation(id)];
    tiles[entry.slot] = entry.tile;
    if entry.change != RELINKED {
        mark(entry.slot, AWAKE);
    }
    if entry.change == REUSED {
        for (var row = 0u; row < TILE; row++) {
            store_row(entry.slot, row, vec4u());
        }
    }
}
