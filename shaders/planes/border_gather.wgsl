// As border_gather.wgsl, for every plane.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.job_count || is_halted(arguments.pass_number) {
        return;
    }
    let job = job_at(invocation(id));
    let on_board = board_cells(board_edges(job.slot), job.row);
    var changed = vec4u();
    for (var plane = 0u; plane < PLANES; plane++) {
        var border = vec4u();
        for (var index = job.first_piece; index < job.end_piece; index++) {
            var piece = piece_at(index);
            piece.start.y += i32(plane_offset(atlas, plane));
            if is_board_row(piece.area, i32(job.row)) {
                border |= cells_of(piece, i32(job.row));
            }
        }
        let at = buffer_row(tiles[job.slot].border - 1u, plane, job.row);
        changed |= (border_rows[at] & ~on_board) ^ border;
        border_rows[at] = (load_plane_row(job.slot, plane, job.row) & on_board) | border;
    }
    if any_set(changed) {
        wake_neighbours_for(job.slot, neighbours_near(span(changed), vec2u(job.row), HALO), arguments.pass_number);
    }
}
