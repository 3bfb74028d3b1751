// Works out each border row from the tiles across the seam, and wakes whatever sees it change.

#import constants
#import common/atlas
#import common/border_jobs
#import common/dispatch
#import common/edges
#import common/tiles
#import common/words
#import packing/border
#import packing/cells

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.job_count || is_halted(arguments.pass_number) {
        return;
    }
    let job = job_at(invocation(id));
    for (var part = 0u; part < PLANES * ROW_TEXELS; part++) {
        let index = texel_of(job, part);
        var border = vec4u();
        for (var number = job.first_piece; number < job.end_piece; number++) {
            let piece = piece_at(number);
            if is_board_row(piece.area, i32(job.row)) {
                border |= cells_of(piece, index);
            }
        }
        let on_board = board_cells(board_edges(job.slot), index % PLANE_TEXELS);
        let at = first_border_texel(job) + index;
        let changed = (border_texels[at] & ~on_board) ^ border;
        border_texels[at] = (load_cells(job.slot, index) & on_board) | border;
        if any_set(changed) {
            let across = span(changed) + part % ROW_TEXELS * TEXEL_CELLS;
            wake_neighbours_for(job.slot, neighbours_near(across, vec2u(job.row), arguments.sight), arguments.pass_number);
        }
    }
}
