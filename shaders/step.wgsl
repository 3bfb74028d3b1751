// Advances the listed tiles by GENERATIONS generations, from one texture into the other.
//
// An invocation walks down a strip of one tile. Each row that it reads passes through a pipeline
// of stages, one for each generation, and each stage hands on the row above the one it was given.
// The pipeline lives in registers: no barriers, no workgroup memory. The stages are written out by
// src/engine/gpu/step_shader.rs, since a loop over an array of them is five times slower.

struct Params {
    turn: u32,
    first_tile: u32,
    tile_count: u32,
    strip_bits: u32,
}

@group(0) @binding(1) var<uniform> params: Params;

// A row of the tile, closed into a ring by a fifth word: the 16 cells to its right, then the 16 to
// its left. Where those two meet, the ring is wrong by one more cell each generation, and after 16
// generations that has not yet reached the tile.
struct Row {
    words: vec4u,
    halo: u32,
}

fn west_of(row: Row) -> Row {
    return Row(vec4u((row.words.w << 1u) | (row.halo >> 31u), row.words.xyz), (row.halo << 1u) | (row.words.w >> 31u));
}

fn east_of(row: Row) -> Row {
    return Row(vec4u(row.words.yzw, (row.words.x >> 1u) | (row.halo << 31u)), (row.halo >> 1u) | (row.words.x << 31u));
}

fn ring(west: vec4u, words: vec4u, east: vec4u) -> Row {
    if GENERATIONS <= 4u {
        let nearest = (east & vec4u(1u)) | ((west >> vec4u(31u)) << vec4u(28u));
        return Row(words, sum(nearest << vec4u(0u, 1u, 2u, 3u)));
    }
    let nibbles = (east & vec4u(15u)) | ((west >> vec4u(28u)) << vec4u(16u));
    return Row(words, sum(spread_nibbles(nibbles) << vec4u(0u, 1u, 2u, 3u)));
}

// On a walled board, what is born outside must die before the next generation sees it.
fn within_walls(row: Row, inside: Row, is_inside_row: bool) -> Row {
    let keep = select(0u, ~0u, is_inside_row);
    return Row(row.words & inside.words & vec4u(keep), row.halo & inside.halo & keep);
}

fn neighbour_row(slot: u32, first: u32) -> vec3u {
    return vec3u(tiles[slot].neighbours[first], tiles[slot].neighbours[first + 1u], tiles[slot].neighbours[first + 2u]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let listed = atomicLoad(&list.lengths[params.turn]);
    let tile_count = min(listed - min(listed, params.first_tile), params.tile_count);
    let index = invocation(id);
    if index >= tile_count << params.strip_bits {
        return;
    }
    // Neighbouring invocations take the same strip of neighbouring tiles, so their reads coalesce.
    let slot = list.slots[params.first_tile + index % tile_count];
    let strip_rows = i32(TILE >> params.strip_bits);
    let top = i32(index / tile_count) * strip_rows;

    let above = neighbour_row(slot, 0u);
    let level = neighbour_row(slot, 3u);
    let below = neighbour_row(slot, 6u);
    let edges = board_edges(slot);
    let side = i32(TILE);
    let inside = ring(columns(edges.x + side, edges.z + side), columns(edges.x, edges.z), columns(edges.x - side, edges.z - side));

    //STAGE_STATE
    var changed = vec4u();
    var changed_rows = vec2u(TILE, 0u);
    for (var y = top - i32(GENERATIONS); y < top + strip_rows + i32(GENERATIONS);) {
        //BEGIN_ROW
        {
            let slots = select(select(level, below, y >= side), above, y < 0);
            let at = u32(y) & (TILE - 1u);
            var row = ring(load_row(slots.x, at), load_row(slots.y, at), load_row(slots.z, at));
            //STAGES
            let finished = y - i32(GENERATIONS);
            if finished >= top {
                let on_board = select(vec4u(), inside.words, is_board_row(edges, finished));
                store_row(slot, u32(finished), row.words & on_board);
                let difference = (row.words ^ load_row(slot, u32(finished))) & on_board;
                changed |= difference;
                changed_rows = select(changed_rows, vec2u(min(changed_rows.x, u32(finished)), u32(finished)), any_set(difference));
            }
            y++;
        }
        //END_ROW
    }

    // Whatever cannot see a change will repeat its last result, which both textures already hold.
    if any_set(changed) {
        mark(slot, DIRTY);
        wake(slot, neighbours_near(span(changed), changed_rows, GENERATIONS));
    }
}
