// Stores the gathered ghost rows in the texture that is about to be stepped.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) < params.row_count {
        let job = ghost_rows[invocation(id)];
        store_row(job.slot, job.row, job.cells);
    }
}
