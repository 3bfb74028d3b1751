// What step_tile.wgsl and step_tile_planes.wgsl share: which tile a lane steps, what lies round it, and what it wakes.

#import constants
#import bits/row
#import common/atlas
#import common/edges
#import common/pass
#import common/tiles

@group(0) @binding(7) var<storage, read_write> border_texels: array<vec4u>;

const LANES = 32u;
const TILES_PER_GROUP = WORKGROUP_SIZE / LANES;

// What a row contributes to the rows above and below it.
struct Prepared {
    first: Row,
    second: Row,
}

// For each of the nine tiles in sight: its first texel, and which border rows are its own.
var<workgroup> around: array<vec4u, 9u * TILES_PER_GROUP>;
// The group's tiles; 0 for one that sleeps.
var<workgroup> chosen: array<u32, TILES_PER_GROUP>;
var<workgroup> changed_near: array<atomic<u32>, TILES_PER_GROUP>;

// Sets the group's tile `which` to the pass's tile of this index.
fn choose_tile(index: u32, which: u32, lane: u32) {
    if lane == 0u {
        chosen[which] = slot_to_step(index, true);
        atomicStore(&changed_near[which], 0u);
    }
}

// Each of the first nine lanes enters one tile in `around`, and gives its slot.
fn locate_neighbour(slot: u32, first_tile: u32, lane: u32) -> u32 {
    var neighbour = 0u;
    if lane < 9u {
        neighbour = tiles[slot].neighbours[lane];
        var border = 0u;
        if HAS_BORDER {
            border = tiles[neighbour].border;
        }
        around[first_tile + lane] = vec4u(locate(atlas, neighbour), border);
    }
    return neighbour;
}

// A bit for each neighbour that can see these changes in a row.
fn neighbours_that_see(difference: vec4u, y: i32) -> u32 {
    let changed = difference.x | difference.y | difference.z | difference.w;
    let across = u32((changed & 15u) != 0u) | (u32(changed != 0u) << 1u) | (u32((changed >> 28u) != 0u) << 2u);
    return across * (8u | u32(y < i32(HALO)) | (u32(y >= i32(TILE - HALO)) << 6u));
}

// Whatever cannot see a change will repeat its last result, which both textures already hold.
fn wake_near_changes(slot: u32, neighbour: u32, which: u32, lane: u32) {
    let near = atomicLoad(&changed_near[which]);
    if ((near >> lane) & 1u) != 0u {
        wake_for(neighbour, arguments.pass_number + 1u);
        if lane == 4u {
            note_change(slot, near);
        }
    }
}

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
