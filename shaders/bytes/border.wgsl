// Fetches border cells from the tiles across a seam.

#import constants
#import common/atlas
#import common/border_jobs

fn state_at(slot: u32, cell: vec2u) -> u32 {
    let texel = load_cells(slot, cell.y * ROW_TEXELS + cell.x / TEXEL_CELLS);
    let pair = select(texel.xy, texel.zw, (cell.x & 8u) != 0u);
    return (select(pair.x, pair.y, (cell.x & 4u) != 0u) >> (8u * (cell.x & 3u))) & 255u;
}

// The piece's part of one of its tile's texels.
fn cells_of(piece: Piece, index: u32) -> vec4u {
    let start = piece.start + piece.downward * (i32(index / ROW_TEXELS) - piece.area.y);
    let left = i32(index % ROW_TEXELS * TEXEL_CELLS);
    var border = vec4u();
    for (var x = max(piece.area.x, left); x < min(piece.area.z, left + i32(TEXEL_CELLS)); x++) {
        let state = state_at(piece.slot, vec2u(start + piece.rightward * (x - piece.area.x)));
        border |= select(vec4u(), vec4u(state << (8u * u32(x & 3))), vec4i(0, 1, 2, 3) == vec4i((x - left) >> 2u));
    }
    return border;
}
