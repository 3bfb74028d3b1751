// Stores the gathered rows in the texture that is about to be stepped. The strip kernel needs that,
// since one more read for each row would slow it down on a CPU.

#import constants
#import common/atlas
#import common/border_jobs
#import common/dispatch
#import common/tiles

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) < arguments.job_count && !is_halted(arguments.pass_number) {
        let job = job_at(invocation(id));
        for (var plane = 0u; plane < PLANES; plane++) {
            let index = plane * PLANE_TEXELS + job.index;
            store_cells(job.slot, index, border_texels[first_border_texel(job) + index]);
        }
    }
}
