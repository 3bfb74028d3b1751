// Advances tiles by up to HALO generations, from one texture into the other: the kernel for hardware.
//
// 32 lanes step one tile. The tile and the 16 cells round it make 160 rows of five words, and each
// lane keeps five of those rows in registers. Every generation, a lane passes what it has prepared
// from its first and last rows to the lanes above and below. Errors creep in from the outside by
// one cell per generation, and never reach the tile.

#import constants
#import next_row
#import textures
#import bits/row
#import bits/tile_lanes
#import common/atlas
#import common/dispatch
#import common/edges
#import common/pass

// Five vectors per lane. Odd and even generations use different halves, so one barrier is enough.
var<workgroup> exchange: array<vec4u, 2u * 5u * WORKGROUP_SIZE>;

fn load_near(tile: u32, y: i32) -> vec4u {
    let at = around[tile];
    let row = u32(y) & (TILE - 1u);
    var cells = load_texel(atlas, at.xyz + vec3u(0u, row, 0u));
    if HAS_BORDER && at.w != 0u {
        cells |= border_texels[(at.w - 1u) * TILE + row];
    }
    return cells;
}

fn read_row(first_tile: u32, y: i32) -> Row {
    let left = first_tile + u32((y >> TILE_LEVEL) + 1) * 3u;
    let row = Row(load_near(left + 1u, y), halo_of(load_near(left, y), load_near(left + 2u, y)));
    return inverted_if(row, arguments.starts_odd != 0u);
}

// Stores a row of the tile, and gives a bit for each neighbour that can see a change in it.
fn finish_row(first_tile: u32, y: i32, row: Row, walls: Walls) -> u32 {
    if u32(y) >= TILE {
        return 0u;
    }
    let ends_odd = ((arguments.starts_odd + arguments.generations) & 1u) != 0u;
    let on_board = select(vec4u(), walls.columns.words, is_board_row(walls.edges, y));
    let cells = inverted_if(row, ends_odd).words & on_board;
    let at = around[first_tile + 4u].xyz + vec3u(0u, u32(y), 0u);
    store_texel(at, cells);
    let difference = cells ^ (load_texel(atlas, at) & on_board);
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
    var row0 = read_row(first_tile, top);
    var row1 = read_row(first_tile, top + 1);
    var row2 = read_row(first_tile, top + 2);
    var row3 = read_row(first_tile, top + 3);
    var row4 = read_row(first_tile, top + 4);
    for (var generation = 0u; generation < arguments.generations; generation++) {
        let prepared0 = prepare(row0);
        let prepared4 = prepare(row4);
        let base = (generation & 1u) * 5u * WORKGROUP_SIZE;
        let own = base + member;
        exchange[own] = prepared0.first.words;
        exchange[own + WORKGROUP_SIZE] = prepared0.second.words;
        exchange[own + 2u * WORKGROUP_SIZE] = prepared4.first.words;
        exchange[own + 3u * WORKGROUP_SIZE] = prepared4.second.words;
        exchange[own + 4u * WORKGROUP_SIZE] =
            vec4u(prepared0.first.halo, prepared0.second.halo, prepared4.first.halo, prepared4.second.halo);
        workgroupBarrier();
        let up = base + lane_above;
        let down = base + lane_below;
        let above = Prepared(
            Row(exchange[up + 2u * WORKGROUP_SIZE], exchange[up + 4u * WORKGROUP_SIZE].z),
            Row(exchange[up + 3u * WORKGROUP_SIZE], exchange[up + 4u * WORKGROUP_SIZE].w),
        );
        let below = Prepared(
            Row(exchange[down], exchange[down + 4u * WORKGROUP_SIZE].x),
            Row(exchange[down + WORKGROUP_SIZE], exchange[down + 4u * WORKGROUP_SIZE].y),
        );
        let prepared1 = prepare(row1);
        let prepared2 = prepare(row2);
        let prepared3 = prepare(row3);
        row0 = inverted_if(next_row(above, prepared0, prepared1, row0), true);
        row1 = inverted_if(next_row(prepared0, prepared1, prepared2, row1), true);
        row2 = inverted_if(next_row(prepared1, prepared2, prepared3, row2), true);
        row3 = inverted_if(next_row(prepared2, prepared3, prepared4, row3), true);
        row4 = inverted_if(next_row(prepared3, prepared4, below, row4), true);
        if is_at_wall {
            let is_odd = ((arguments.starts_odd + generation) & 1u) == 0u;
            row0 = within_walls(row0, walls, top, is_odd);
            row1 = within_walls(row1, walls, top + 1, is_odd);
            row2 = within_walls(row2, walls, top + 2, is_odd);
            row3 = within_walls(row3, walls, top + 3, is_odd);
            row4 = within_walls(row4, walls, top + 4, is_odd);
        }
    }

    if slot != 0u {
        var near = finish_row(first_tile, top, row0, walls);
        near |= finish_row(first_tile, top + 1, row1, walls);
        near |= finish_row(first_tile, top + 2, row2, walls);
        near |= finish_row(first_tile, top + 3, row3, walls);
        near |= finish_row(first_tile, top + 4, row4, walls);
        atomicOr(&changed_near[which], near);
    }
    workgroupBarrier();
    wake_near_changes(slot, neighbour, which, lane);
}
