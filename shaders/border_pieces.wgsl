// Fetches border cells from the tiles across a seam.

// A rectangle of border cells that all come from one tile. The host has folded the board's shape into these.
struct Piece {
    // Left, top, right and bottom in their own tile; the last two exclusive.
    area: vec4i,
    // The source of the top-left one, and how the source moves for a step right and a step down.
    start: vec2i,
    rightward: vec2i,
    downward: vec2i,
    slot: u32,
}

fn piece_at(index: u32) -> Piece {
    let first = arguments.job_count + 3u * index;
    let start = bitcast<vec4i>(plan[first + 1u]);
    let rest = plan[first + 2u];
    return Piece(bitcast<vec4i>(plan[first]), start.xy, start.zw, bitcast<vec2i>(rest.xy), rest.z);
}

fn moved_right(cells: vec4u, distance: i32) -> vec4u {
    let origin = vec4i(0, 1, 2, 3) - distance;
    let odd = select(cells, cells.yzwx, (origin.x & 1) != 0);
    let words = select(odd, odd.zwxy, (origin.x & 2) != 0);
    let bits = origin >> vec4u(2u);
    let amount = vec4u(abs(bits)) & vec4u(31u);
    return select(words << amount, words >> amount, bits >= vec4i(0));
}

fn cells_of(piece: Piece, row: i32) -> vec4u {
    let start = piece.start + piece.downward * (row - piece.area.y);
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
