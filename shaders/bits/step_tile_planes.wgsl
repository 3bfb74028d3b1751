// The kernel for hardware, as step_tile.wgsl explains it, under a rule of more than two states.
//
// Only the live cells pass between lanes. The other planes stay in their lane's registers.

#import family
#import plane_functions
#import constants
#import next_row
#import textures
#import bits/planes
#import bits/row
#import bits/tile_lanes
#import common/atlas
#import common/dispatch
#import common/edges
#import common/pass

// Three vectors per lane. Odd and even generations use different halves, so one barrier is enough.
var<workgroup> exchange: array<vec4u, 2u * 3u * WORKGROUP_SIZE>;

fn load_near(tile: u32, plane: u32, row: u32) -> vec4u {
    let at = around[tile];
    var cells = load_texel(atlas, at.xyz + vec3u(0u, plane_offset(atlas, plane) + row, 0u));
    if HAS_BORDER && at.w != 0u {
        cells |= border_texels[(at.w - 1u) * SLOT_TEXELS + plane * TILE + row];
    }
    return cells;
}

fn read_plane(near: vec3u, plane: u32, row: u32) -> Row {
    return Row(load_near(near.y, plane, row), halo_of(load_near(near.x, plane, row), load_near(near.z, plane, row)));
}

fn read_row(first_tile: u32, y: i32) -> Cells {
    let left = first_tile + u32((y >> TILE_LEVEL) + 1) * 3u;
    return from_stored(read_planes(left + vec3u(0u, 1u, 2u), u32(y) & (TILE - 1u)));
}

// Stores a row of the tile, and gives a bit for each neighbour that can see a change in it.
fn finish_row(first_tile: u32, y: i32, cells: Cells, walls: Walls) -> u32 {
    if u32(y) >= TILE {
        return 0u;
    }
    let on_board = select(vec4u(), walls.columns.words, is_board_row(walls.edges, y));
    let difference = store_planes(around[first_tile + 4u].xyz + vec3u(0u, u32(y), 0u), to_stored(cells), on_board);
    return neighbours_that_see(difference, y);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) member: u32) {
    let lane = member % LANES;
    let which = member / LANES;
    choose_tile(invocation(id) / LANES, which, lane);
    // Barriers need the whole group, so a sleeping tile is stepped along with one that is awake.
    let slots = workgroupUniformLoad(&chosen);
    if (slots[0] | slots[TILES_PER_GROUP - 1u]) == 0u {
        return;
    }
    let slot = select(slots[TILES_PER_GROUP - 1u], slots[0], which == 0u);
    let first_tile = 9u * which;
    let neighbour = locate_neighbour(slot, first_tile, lane);
    workgroupBarrier();

    let top = i32(lane) * 5 - i32(HALO);
    let walls = walls_of(slot);
    let is_at_wall = WALLED && any(walls.edges != vec4i(vec2i(-i32(HALO)), vec2i(i32(TILE + HALO))));
    let lane_above = which * LANES + (lane + LANES - 1u) % LANES;
    let lane_below = which * LANES + (lane + 1u) % LANES;
    var cells0 = read_row(first_tile, top);
    var cells1 = read_row(first_tile, top + 1);
    var cells2 = read_row(first_tile, top + 2);
    var cells3 = read_row(first_tile, top + 3);
    var cells4 = read_row(first_tile, top + 4);
    // Boundaries never change. Compilers drop the two further reads under a rule that has none.
    let near_boundary0 = near_boundary(boundary(read_row(first_tile, top - 1)), boundary(cells0), boundary(cells1));
    let near_boundary1 = near_boundary(boundary(cells0), boundary(cells1), boundary(cells2));
    let near_boundary2 = near_boundary(boundary(cells1), boundary(cells2), boundary(cells3));
    let near_boundary3 = near_boundary(boundary(cells2), boundary(cells3), boundary(cells4));
    let near_boundary4 = near_boundary(boundary(cells3), boundary(cells4), boundary(read_row(first_tile, top + 5)));
    for (var generation = 0u; generation < arguments.generations; generation++) {
        let base = (generation & 1u) * 3u * WORKGROUP_SIZE;
        let own = base + member;
        exchange[own] = cells0[0].words;
        exchange[own + WORKGROUP_SIZE] = cells4[0].words;
        exchange[own + 2u * WORKGROUP_SIZE] = vec4u(cells0[0].halo, cells4[0].halo, 0u, 0u);
        workgroupBarrier();
        let up = base + lane_above;
        let down = base + lane_below;
        let above = prepare(Row(exchange[up + WORKGROUP_SIZE], exchange[up + 2u * WORKGROUP_SIZE].y));
        let below = prepare(Row(exchange[down], exchange[down + 2u * WORKGROUP_SIZE].x));
        let prepared0 = prepare(cells0[0]);
        let prepared1 = prepare(cells1[0]);
        let prepared2 = prepare(cells2[0]);
        let prepared3 = prepare(cells3[0]);
        let prepared4 = prepare(cells4[0]);
        cells0 = next_cells(cells0, next_row(above, prepared0, prepared1, cells0[0]), near_boundary0);
        cells1 = next_cells(cells1, next_row(prepared0, prepared1, prepared2, cells1[0]), near_boundary1);
        cells2 = next_cells(cells2, next_row(prepared1, prepared2, prepared3, cells2[0]), near_boundary2);
        cells3 = next_cells(cells3, next_row(prepared2, prepared3, prepared4, cells3[0]), near_boundary3);
        cells4 = next_cells(cells4, next_row(prepared3, prepared4, below, cells4[0]), near_boundary4);
        // A cell that has just been born behind a wall is in state 1, which is the first plane alone.
        if is_at_wall {
            cells0[0] = within_walls(cells0[0], walls, top, false);
            cells1[0] = within_walls(cells1[0], walls, top + 1, false);
            cells2[0] = within_walls(cells2[0], walls, top + 2, false);
            cells3[0] = within_walls(cells3[0], walls, top + 3, false);
            cells4[0] = within_walls(cells4[0], walls, top + 4, false);
        }
    }

    if slot != 0u {
        var near = finish_row(first_tile, top, cells0, walls);
        near |= finish_row(first_tile, top + 1, cells1, walls);
        near |= finish_row(first_tile, top + 2, cells2, walls);
        near |= finish_row(first_tile, top + 3, cells3, walls);
        near |= finish_row(first_tile, top + 4, cells4, walls);
        atomicOr(&changed_near[which], near);
    }
    workgroupBarrier();
    wake_near_changes(slot, neighbour, which, lane);
}
