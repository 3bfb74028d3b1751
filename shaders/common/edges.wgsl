// Which cells of a tile are on the board. The others are border cells, or nothing.

#import constants
#import common/atlas
#import common/tiles
#import common/words
#import packing/cells

// Left, top, right and bottom, the last two exclusive, each clamped to EDGE_MARGIN cells round the tile.
fn board_edges(slot: u32) -> vec4i {
    return vec4i(unpack_bytes(tiles[slot].edges)) - i32(EDGE_MARGIN);
}

// False for a free slot, and for a tile that holds only border cells.
fn is_on_board(slot: u32) -> bool {
    let inside = clamp(board_edges(slot), vec4i(0), vec4i(i32(TILE)));
    return all(inside.xy < inside.zw);
}

// A mask of a texel's cells from `first` up to, but not including, `end`.
fn columns(first: i32, end: i32) -> vec4u {
    return columns_before(end) & ~columns_before(first);
}

fn is_board_row(edges: vec4i, row: i32) -> bool {
    return (row >= edges.y) & (row < edges.w);
}

// A mask of the board's cells in a texel of plane 0.
fn board_cells(edges: vec4i, index: u32) -> vec4u {
    let left = i32(index % ROW_TEXELS * TEXEL_CELLS);
    return select(vec4u(), columns(edges.x - left, edges.z - left), is_board_row(edges, i32(index / ROW_TEXELS)));
}
