// The frame of every stepping kernel. An invocation walks down a strip that is one texel wide, from one
// texture into the other, and then wakes the tiles that can see what it has changed.
//
// The kernels' loops test last, since llvmpipe would otherwise run one more turn with every lane masked.

#import constants
#import textures
#import bytes/cells
#import bytes/rule
#import common/atlas
#import common/dispatch
#import common/edges
#import common/pass
#import common/tiles
#import common/words

@group(0) @binding(7) var<storage, read_write> border_texels: array<vec4u>;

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

fn borders_of(slots: vec3u) -> vec3u {
    return vec3u(tiles[slots.x].border, tiles[slots.y].border, tiles[slots.z].border);
}

// Whether this invocation has work.
fn begin_strip(id: vec3u) -> bool {
    let index = invocation(id);
    let part = index & (arguments.invocations_per_tile - 1u);
    let slot = slot_to_step(index >> (arguments.strip_bits + 2u), part == 0u);
    if slot == 0u {
        return false;
    }
    let rows = i32(TILE >> arguments.strip_bits);
    strip.slot = slot;
    strip.column = i32(part % ROW_TEXELS);
    strip.top = i32(part / ROW_TEXELS) * rows;
    strip.end = strip.top + rows;
    strip.slots = slots_around(slot);
    if HAS_BORDER {
        strip.borders = Around(borders_of(strip.slots.above), borders_of(strip.slots.level), borders_of(strip.slots.below));
    }
    let edges = board_edges(slot);
    strip.board_columns = columns(edges.x - 16 * strip.column, edges.z - 16 * strip.column);
    strip.board_top = edges.y;
    strip.board_end = edges.w;
    changes = Changes(vec4u(), i32(TILE), 0);
    return true;
}

fn pick(around: Around, column: i32, y: i32) -> u32 {
    let row = tiles_at_row(around, y);
    return select(select(row.y, row.z, column >= 4), row.x, column < 0);
}

// The cells so many texels to the right of the strip, in a row that is counted from the tile's top.
fn load(right: i32, y: i32) -> vec4u {
    let column = strip.column + right;
    let place = vec2u(u32(column) % ROW_TEXELS, u32(y) % TILE);
    var cells = load_texel(atlas, locate(atlas, pick(strip.slots, column, y)) + vec3u(place, 0u));
    if HAS_BORDER {
        let border = pick(strip.borders, column, y);
        if border != 0u {
            cells |= border_texels[(border - 1u) * SLOT_TEXELS + place.y * ROW_TEXELS + place.x];
        }
    }
    return cells;
}

fn finish_row(y: i32, before: vec4u, after: vec4u) {
    let on_board = select(vec4u(), strip.board_columns, y >= strip.board_top && y < strip.board_end);
    store_texel(locate(atlas, strip.slot) + vec3u(u32(strip.column), u32(y), 0u), after & on_board);
    let difference = (before ^ after) & on_board;
    let has_changed = any_set(difference);
    changes.columns |= difference;
    changes.top = select(changes.top, min(changes.top, y), has_changed);
    changes.bottom = select(changes.bottom, y, has_changed);
}

fn end_strip() {
    if any_set(changes.columns) {
        let across = span(changes.columns) + TEXEL_CELLS * u32(strip.column);
        let near = neighbours_near(across, vec2u(vec2i(changes.top, changes.bottom)), u32(rule().reach));
        wake_neighbours_for(strip.slot, near, arguments.pass_number + 1u);
        note_change(strip.slot, near);
    }
}
