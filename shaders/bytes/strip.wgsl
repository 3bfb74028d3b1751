// The frame of every stepping kernel. An invocation walks down a strip that is one texel wide, from one
// texture into the other, and then wakes the tiles that can see what it has changed.
//
// The kernels' loops test last, since llvmpipe would otherwise run one more turn with every lane masked.

@group(0) @binding(3) var<storage, read> tiles: array<Tile>;
@group(0) @binding(4) var source: texture_2d<u32>;
@group(0) @binding(5) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(6) var<storage, read> border_cells: array<vec4u>;
// In a texture, which llvmpipe reads three to nine times as fast as a buffer.
@group(0) @binding(7) var rule_entries: texture_2d<u32>;

// The slot that stands for a tile that the host has yet to provide.
const MISSING: u32 = 0u;

// A number for each of the nine tiles in sight.
struct Around {
    above: vec3u,
    level: vec3u,
    below: vec3u,
}

struct Strip {
    slot: u32,
    // In texels.
    column: i32,
    top: i32,
    end: i32,
    slots: Around,
    borders: Around,
    board_columns: vec4u,
    board_top: i32,
    board_end: i32,
}

// The columns in which a cell has changed, and the first and last such row.
struct Changes {
    columns: vec4u,
    top: i32,
    bottom: i32,
}

var<private> strip: Strip;
var<private> changes: Changes;

fn rule_entry(index: u32) -> vec4u {
    let width = TEXELS_A_TILE << COLUMN_BITS;
    return textureLoad(rule_entries, vec2u(index % width, index / width), 0);
}

fn neighbour_row(slot: u32, first: u32) -> vec3u {
    return vec3u(tiles[slot].neighbours[first], tiles[slot].neighbours[first + 1u], tiles[slot].neighbours[first + 2u]);
}

fn border_row(slot: u32, first: u32) -> vec3u {
    return vec3u(tiles[slot].borders[first], tiles[slot].borders[first + 1u], tiles[slot].borders[first + 2u]);
}

// Whether this invocation has work. A tile that is woken during the pass may be stepped in part, which
// changes nothing: both textures already hold its next state.
fn begin_strip(id: vec3u) -> bool {
    let index = invocation(id);
    let tile = index >> (arguments.strip_bits + 2u);
    if tile >= arguments.slot_count || is_halted() {
        return false;
    }
    let slot = arguments.first_slot + tile;
    if max(atomicLoad(&awake_until[slot]), tiles[slot].woken_until) < arguments.pass_number {
        return false;
    }
    let rows = TILE >> arguments.strip_bits;
    strip.slot = slot;
    strip.column = i32(index & 3u);
    strip.top = (i32(index >> 2u) * rows) & (TILE - 1);
    strip.end = strip.top + rows;
    strip.slots = Around(neighbour_row(slot, 0u), neighbour_row(slot, 3u), neighbour_row(slot, 6u));
    if BORDERED {
        strip.borders = Around(border_row(slot, 0u), border_row(slot, 3u), border_row(slot, 6u));
    }
    let edges = vec4i((vec4u(tiles[slot].edges) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
    strip.board_columns = first_cells(edges.z - 16 * strip.column) & ~first_cells(edges.x - 16 * strip.column);
    strip.board_top = edges.y;
    strip.board_end = edges.w;
    changes = Changes(vec4u(), TILE, 0);
    return true;
}

fn pick(around: Around, column: i32, y: i32) -> u32 {
    let row = select(select(around.level, around.below, y >= TILE), around.above, y < 0);
    return select(select(row.y, row.z, column >= 4), row.x, column < 0);
}

// The cells so many texels to the right of the strip, in a row that is counted from the tile's top.
fn load(right: i32, y: i32) -> vec4u {
    let column = strip.column + right;
    let index = u32(4 * (y & (TILE - 1)) + (column & 3));
    var cells = textureLoad(source, texel_at(pick(strip.slots, column, y), index), 0);
    if BORDERED {
        let border = pick(strip.borders, column, y);
        if border != 0u {
            cells |= border_cells[(border - 1u) * TEXELS_A_TILE + index];
        }
    }
    return cells;
}

fn finish_row(y: i32, before: vec4u, after: vec4u) {
    let on_board = select(vec4u(), strip.board_columns, y >= strip.board_top && y < strip.board_end);
    textureStore(destination, texel_at(strip.slot, u32(4 * y + strip.column)), after & on_board);
    let difference = (before ^ after) & on_board;
    let has_changed = any_set(difference);
    changes.columns |= difference;
    changes.top = select(changes.top, min(changes.top, y), has_changed);
    changes.bottom = select(changes.bottom, y, has_changed);
}

fn end_strip() {
    if !any_set(changes.columns) {
        return;
    }
    let across = span(changes.columns) + 16 * strip.column;
    let first = (vec2i(across.x, changes.top) + TILE - arguments.rule.reach) >> vec2u(6u);
    let last = (vec2i(across.y, changes.bottom) + TILE + arguments.rule.reach) >> vec2u(6u);
    var must_halt = BORDERED && tiles[strip.slot].lacks_tile_across_seam != 0u;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let slot = pick(strip.slots, 4 * (x - 1), TILE * (y - 1));
            must_halt = must_halt || slot == MISSING;
            // Every writer in a pass stores the same number.
            atomicStore(&awake_until[slot], arguments.wakes_until);
        }
    }
    if must_halt {
        atomicStore(&status.halted_after, arguments.pass_number);
    }
}
