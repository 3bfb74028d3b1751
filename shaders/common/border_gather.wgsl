// Works out each border texel from the tiles across the seam, and wakes whatever sees it change.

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
    let row = job.index / ROW_TEXELS;
    let on_board = board_cells(board_edges(job.slot), job.index);
    let first = first_border_texel(job);
    var changed = vec4u();
    for (var plane = 0u; plane < PLANES; plane++) {
        let index = plane * PLANE_TEXELS + job.index;
        var border = vec4u();
        for (var number = job.first_piece; number < job.end_piece; number++) {
            let piece = piece_at(number);
            if is_board_row(piece.area, i32(row)) {
                border |= cells_of(piece, index);
            }
        }
        changed |= (border_texels[first + index] & ~on_board) ^ border;
        border_texels[first + index] = (load_cells(job.slot, index) & on_board) | border;
    }
    if any_set(changed) {
        let across = span(changed) + job.index % ROW_TEXELS * TEXEL_CELLS;
        wake_neighbours_for(job.slot, neighbours_near(across, vec2u(row), arguments.sight), arguments.pass_number);
    }
}
