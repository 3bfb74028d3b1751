// What step_tile.wgsl and step_tile_planes.wgsl share: which tile a lane steps, and what lies round it.

#import constants
#import bits/row
#import common/edges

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
