// As border_scatter.wgsl, for every plane.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.job_count || is_halted(arguments.pass_number) {
        return;
    }
    let job = job_at(invocation(id));
    for (var plane = 0u; plane < PLANES; plane++) {
        store_plane_row(job.slot, plane, job.row, border_rows[buffer_row(tiles[job.slot].border - 1u, plane, job.row)]);
    }
}
