// Counts the tiles that the next pass has to step: the one in the arguments, unless an earlier one was halted.

@group(0) @binding(3) var<storage, read> tiles: array<Tile>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count {
        return;
    }
    let slot = arguments.first_slot + invocation(id);
    let next_pass = select(arguments.pass_number, atomicLoad(&status.halted_after) + 1u, is_halted());
    if max(atomicLoad(&awake_until[slot]), tiles[slot].woken_until) >= next_pass {
        atomicAdd(&status.awake, 1u);
    }
}
