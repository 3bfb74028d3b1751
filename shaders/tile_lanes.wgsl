// What step_tile.wgsl and planes/step_tile.wgsl share: which tile a lane steps, and what lies round it.

@group(0) @binding(7) var<storage, read_write> border_rows: array<vec4u>;

const LANES = 32u;
const TILES_A_GROUP = WORKGROUP_SIZE / LANES;

// What a row contributes to the rows above and below it.
struct Prepared {
    first: Row,
    second: Row,
}

// For each of the nine tiles in sight: its first texel, and which border rows are its own.
var<workgroup> around: array<vec4u, 9u * TILES_A_GROUP>;
// The group's tiles; 0 for one that sleeps.
var<workgroup> chosen: array<u32, TILES_A_GROUP>;
var<workgroup> changed_near: array<atomic<u32>, TILES_A_GROUP>;

// The board's part of the rows in sight.
struct Walls {
    edges: vec4i,
    columns: Row,
}

fn walls_of(slot: u32) -> Walls {
    let edges = board_edges(slot);
    let side = i32(TILE);
    let halo = halo_of(columns(edges.x + side, edges.z + side), columns(edges.x - side, edges.z - side));
    return Walls(edges, Row(columns(edges.x, edges.z), halo));
}

// What is born behind a wall must die before the next generation sees it. `is_odd` is that of the new generation.
fn within_walls(row: Row, walls: Walls, y: i32, is_odd: bool) -> Row {
    let cells = inverted_if(row, is_odd);
    let keep = select(0u, ~0u, is_board_row(walls.edges, y));
    let inside = Row(cells.words & walls.columns.words & vec4u(keep), cells.halo & walls.columns.halo & keep);
    return inverted_if(inside, is_odd);
}

// The slot of this dispatch's tile of that index, or 0 if there is nothing to do for it.
fn choose(index: u32) -> u32 {
    if arguments.has_list != 0u {
        if index >= listed_count() {
            return 0u;
        }
        return list[arguments.first + index];
    }
    if index >= arguments.count || is_halted(arguments.pass_number) {
        return 0u;
    }
    let slot = arguments.first + index;
    let is_awake = (arguments.wakes_all != 0u || is_woken_for(slot, arguments.pass_number)) && is_on_board(slot);
    if is_awake && arguments.counts_awake != 0u {
        atomicAdd(&status.awake[arguments.turn], 1u);
    }
    return select(0u, slot, is_awake);
}
