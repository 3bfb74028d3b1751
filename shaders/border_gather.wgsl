// Works out each border row from the tiles across the seam, and wakes whatever sees it change.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.job_count || is_halted(arguments.pass_number) {
        return;
    }
    let job = job_at(invocation(id));
    var border = vec4u();
    for (var index = job.first_piece; index < job.end_piece; index++) {
        let piece = piece_at(index);
        if is_board_row(piece.area, i32(job.row)) {
            border |= cells_of(piece, i32(job.row));
        }
    }
    let on_board = board_cells(board_edges(job.slot), job.row);
    let changed = (border_rows[border_row_of(job)] & ~on_board) ^ border;
    border_rows[border_row_of(job)] = (load_row(job.slot, job.row) & on_board) | border;
    if any_set(changed) {
        wake_neighbours_for(job.slot, neighbours_near(span(changed), vec2u(job.row), HALO), arguments.pass_number);
    }
}
