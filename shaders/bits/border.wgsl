// Fetches border cells from the tiles across a seam.

#import constants
#import bits/cells
#import common/atlas
#import common/border_jobs
#import common/edges
#import common/words

fn moved_right(cells: vec4u, distance: i32) -> vec4u {
    let origin = vec4i(0, 1, 2, 3) - distance;
    let odd = select(cells, cells.yzwx, (origin.x & 1) != 0);
    let words = select(odd, odd.zwxy, (origin.x & 2) != 0);
    let bits = origin >> vec4u(2u);
    let amount = vec4u(abs(bits)) & vec4u(31u);
    return select(words << amount, words >> amount, bits >= vec4i(0));
}

// The piece's part of one of its tile's texels.
fn cells_of(piece: Piece, index: u32) -> vec4u {
    let first_row = vec2i(0, i32(plane_offset(atlas, index / TILE)));
    let start = first_row + piece.start + piece.downward * (i32(index % TILE) - piece.area.y);
    if piece.rightward.y == 0 {
        let cells = load_row(piece.slot, u32(start.y));
        let mirrored = piece.rightward.x < 0;
        let first = select(start.x, i32(TILE) - 1 - start.x, mirrored);
        let facing = select(cells, reverseBits(cells.wzyx), mirrored);
        return moved_right(facing, piece.area.x - first) & columns(piece.area.x, piece.area.z);
    }
    // On a sphere a row of border cells shows a column of cells.
    var border = vec4u();
    for (var x = piece.area.x; x < piece.area.z; x++) {
        let cells = load_row(piece.slot, u32(start.y + piece.rightward.y * (x - piece.area.x)));
        border |= select(vec4u(), columns(x, x + 1), any_set(cells & columns(start.x, start.x + 1)));
    }
    return border;
}
