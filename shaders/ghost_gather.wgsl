// Works out each ghost row from the tiles across the seam, and wakes whatever sees it change.

// A rectangle of ghosts that all come from one tile. The host has folded the board's shape into these.
struct Piece {
    // Left, top, right and bottom in the ghosts' tile; the last two exclusive.
    area: vec4i,
    // The source of the top-left ghost, and how the source moves for a step right and a step down.
    start: vec2i,
    rightward: vec2i,
    downward: vec2i,
    slot: u32,
}

@group(0) @binding(8) var<storage, read_write> pieces: array<Piece>;

fn moved_right(cells: vec4u, distance: i32) -> vec4u {
    let origin = vec4i(0, 1, 2, 3) - distance;
    let odd = select(cells, cells.yzwx, (origin.x & 1) != 0);
    let words = select(odd, odd.zwxy, (origin.x & 2) != 0);
    let bits = origin >> vec4u(2u);
    let amount = vec4u(abs(bits)) & vec4u(31u);
    return select(words << amount, words >> amount, bits >= vec4i(0));
}

fn ghosts_in(piece: Piece, row: i32) -> vec4u {
    let start = piece.start + piece.downward * (row - piece.area.y);
    if piece.rightward.y == 0 {
        let cells = load_row(piece.slot, u32(start.y));
        let mirrored = piece.rightward.x < 0;
        let first = select(start.x, i32(TILE) - 1 - start.x, mirrored);
        let facing = select(cells, reverseBits(cells.wzyx), mirrored);
        return moved_right(facing, piece.area.x - first) & columns(piece.area.x, piece.area.z);
    }
    // On a sphere a row of ghosts shows a column of cells.
    var ghosts = vec4u();
    for (var x = piece.area.x; x < piece.area.z; x++) {
        let cells = load_row(piece.slot, u32(start.y + piece.rightward.y * (x - piece.area.x)));
        ghosts |= select(vec4u(), columns(x, x + 1), any_set(cells & columns(start.x, start.x + 1)));
    }
    return ghosts;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= params.row_count {
        return;
    }
    let job = ghost_rows[invocation(id)];
    var ghosts = vec4u();
    for (var index = job.first_piece; index < job.end_piece; index++) {
        if is_board_row(pieces[index].area, i32(job.row)) {
            ghosts |= ghosts_in(pieces[index], i32(job.row));
        }
    }
    let on_board = board_cells(board_edges(job.slot), job.row);
    ghost_rows[invocation(id)].cells = (load_row(job.slot, job.row) & on_board) | ghosts;
    let changed = (job.cells & ~on_board) ^ ghosts;
    if any_set(changed) {
        wake(job.slot, neighbours_near(span(changed), vec2u(job.row), HALO));
    }
}
