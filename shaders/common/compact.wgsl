// Lists the tiles that a pass has to step, and sizes its dispatch. The order of the list does not
// matter, but an invocation's SLOTS_PER_INVOCATION slots stay side by side in it.

#import constants
#import common/dispatch
#import common/edges
#import common/pass
#import common/tiles

@group(0) @binding(7) var<storage, read_write> dispatch_sizes: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = invocation(id) * SLOTS_PER_INVOCATION;
    if is_halted(arguments.pass_number) {
        return;
    }
    var awake = 0u;
    for (var slot = first; slot < min(first + SLOTS_PER_INVOCATION, arguments.count); slot++) {
        awake |= u32(is_woken(slot)) << (slot - first);
    }
    var listed = 0u;
    for (; awake != 0u; awake &= awake - 1u) {
        let bit = firstTrailingBit(awake);
        listed |= u32(is_on_board(first + bit)) << bit;
    }
    if listed == 0u {
        return;
    }
    var end = atomicAdd(&status.awake[arguments.turn], countOneBits(listed));
    for (; listed != 0u; listed &= listed - 1u) {
        list[end] = first + firstTrailingBit(listed);
        end++;
    }
    let groups = (end * arguments.invocations_per_tile + arguments.step_workgroup - 1u) / arguments.step_workgroup;
    atomicMax(&dispatch_sizes[arguments.turn * 3u], min(groups, GROUPS_PER_ROW));
    atomicMax(&dispatch_sizes[arguments.turn * 3u + 1u], (groups + GROUPS_PER_ROW - 1u) / GROUPS_PER_ROW);
    atomicMax(&dispatch_sizes[arguments.turn * 3u + 2u], 1u);
}
