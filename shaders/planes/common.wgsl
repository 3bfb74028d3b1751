// The way that cells of more than two states sit in the textures.
//
// A slot has PLANES bit planes, each laid out like a two-state tile. Plane 0 is the non-zero cells, so
// the kernels that only count or place cells serve both. The others are the binary digits of state - 1,
// lowest first. A layer holds all its slots' plane 0, below that all their plane 1, and so on.

// How far below a slot's plane 0 another of its planes lies.
fn plane_offset(within: Atlas, plane: u32) -> u32 {
    return (plane * TILE) << within.band_bits;
}

fn load_plane_row(slot: u32, plane: u32, row: u32) -> vec4u {
    return load_row(slot, plane_offset(atlas, plane) + row);
}

fn store_plane_row(slot: u32, plane: u32, row: u32, cells: vec4u) {
    store_row(slot, plane_offset(atlas, plane) + row, cells);
}

// A buffer of rows holds tile after tile, each of them plane after plane.
fn buffer_row(tile: u32, plane: u32, row: u32) -> u32 {
    return (tile * PLANES + plane) * TILE + row;
}
