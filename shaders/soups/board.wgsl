// One soup's board in workgroup memory: tiles of 24 x 8 cells, in two copies that passes go back and forth between.
//
// A tile's rows have their cells in bits 4 to 27. A sleeping tile is the same in both copies. Before a pass the four
// outermost cells on each side, the rim, are empty. So the tiles at an edge may read any others in place of those beyond.

#import constants
#import soups/window

const WIDTH = 24u;
const OWN = 0x0ffffff0u;
const TILES = COLUMNS * BANDS;
const SIZE = vec2i(vec2u(COLUMNS * WIDTH, BANDS * 8u));

// Four rows each, by copy, half and tile.
var<workgroup> halves: array<vec4u, 4u * TILES>;
// For each copy, a bit for each band of each column that has been woken for the pass that reads it. There is a column
// to spare on the left, and one on the right.
const WOKEN = 13u;
var<workgroup> woken: array<atomic<u32>, 2u * WOKEN>;

// A bit for each band of each column.
struct Tiles {
    left: vec4u,
    middle: vec4u,
    right: vec4u,
}

fn half_index(copy: u32, tile: u32, half: u32) -> u32 {
    return (2u * copy + half) * TILES + tile;
}

fn word_at(copy: u32, tile: u32, row: u32) -> u32 {
    return halves[half_index(copy, tile, row / 4u)][row % 4u];
}

// Four rows with the four cells on either side.
fn half_with_sides(copy: u32, tile: u32, half: u32) -> vec4u {
    let left = halves[half_index(copy, select(tile - 1u, TILES - 1u, tile == 0u), half)] >> vec4u(WIDTH);
    let right = halves[half_index(copy, select(tile + 1u, 0u, tile == TILES - 1u), half)] << vec4u(WIDTH);
    return left | halves[half_index(copy, tile, half)] | right;
}

// A tile and the four cells round it.
fn window_round(copy: u32, tile: u32) -> Window {
    return Window(
        half_with_sides(copy, select(tile, tile + TILES, tile < COLUMNS) - COLUMNS, 1u),
        half_with_sides(copy, tile, 0u),
        half_with_sides(copy, tile, 1u),
        half_with_sides(copy, select(tile + COLUMNS, tile + COLUMNS - TILES, tile + COLUMNS >= TILES), 0u),
    );
}

fn corner_of(tile: u32) -> vec2i {
    return vec2i(vec2u(tile % COLUMNS * WIDTH, tile / COLUMNS * 8u));
}

// The 24 cells from `at` on. Those off the board are empty.
fn row_at(copy: u32, at: vec2i) -> u32 {
    let x = u32(clamp(at.x, -i32(WIDTH), SIZE.x) + i32(WIDTH));
    let y = u32(clamp(at.y, 0, SIZE.y - 1));
    // These count from 1.
    let columns = vec2u(x / WIDTH, x / WIDTH + 1u);
    let inner = clamp(columns, vec2u(1u), vec2u(COLUMNS));
    let tiles = y / 8u * COLUMNS + inner - 1u;
    let words = vec2u(word_at(copy, tiles.x, y % 8u), word_at(copy, tiles.y, y % 8u));
    let pair = select(vec2u(), words >> vec2u(4u), inner == columns);
    let row = ((pair.x >> (x % WIDTH)) | (pair.y << (WIDTH - x % WIDTH))) & (OWN >> 4u);
    return select(0u, row, i32(y) == at.y);
}

fn rows_at(copy: u32, at: vec2i) -> vec4u {
    return vec4u(row_at(copy, at), row_at(copy, at + vec2i(0, 1)), row_at(copy, at + vec2i(0, 2)), row_at(copy, at + vec2i(0, 3)));
}

// The 24 x 16 cells from `at` on.
fn window_at(copy: u32, at: vec2i) -> Window {
    return Window(rows_at(copy, at), rows_at(copy, at + vec2i(0, 4)), rows_at(copy, at + vec2i(0, 8)), rows_at(copy, at + vec2i(0, 12)));
}

// The cells of a tile's upper or lower half that are in the rim.
fn rim_of(tile: u32, is_lower: bool) -> vec4u {
    let sides = select(0u, 0xf0u, tile % COLUMNS == 0u) | select(0u, 0x0f000000u, tile % COLUMNS == COLUMNS - 1u);
    return vec4u(select(sides, OWN, tile / COLUMNS == select(0u, BANDS - 1u, is_lower)));
}

// Wakes the tiles that see these changes in the upper and the lower half of a tile of a copy.
fn wake_near(copy: u32, tile: u32, upper: u32, lower: u32) {
    let band = 1u << (tile / COLUMNS);
    let seen = vec3u(0xf0u, OWN, 0x0f000000u);
    let bands = select(vec3u(), vec3u(band | (band >> 1u)), (seen & vec3u(upper)) != vec3u())
        | select(vec3u(), vec3u(band | (band << 1u)), (seen & vec3u(lower)) != vec3u());
    let left = copy * WOKEN + tile % COLUMNS;
    atomicOr(&woken[left], bands.x);
    atomicOr(&woken[left + 1u], bands.y);
    atomicOr(&woken[left + 2u], bands.z);
}

fn woken_in(copy: u32, column: u32) -> u32 {
    if column >= COLUMNS {
        return 0u;
    }
    return atomicLoad(&woken[copy * WOKEN + column + 1u]) & (0xffffffffu >> (32u - BANDS));
}

fn woken_from(copy: u32, first: u32) -> vec4u {
    return vec4u(woken_in(copy, first), woken_in(copy, first + 1u), woken_in(copy, first + 2u), woken_in(copy, first + 3u));
}

fn woken_tiles(copy: u32) -> Tiles {
    return Tiles(woken_from(copy, 0u), woken_from(copy, 4u), woken_from(copy, 8u));
}

fn count_in(columns: vec4u) -> u32 {
    let counts = countOneBits(columns);
    return counts.x + counts.y + counts.z + counts.w;
}

fn count_of(tiles: Tiles) -> u32 {
    return count_in(tiles.left) + count_in(tiles.middle) + count_in(tiles.right);
}

fn band_step(band: u32, step: u32, bands: u32, rank: u32) -> u32 {
    return select(band, band + step, countOneBits(bands & ((1u << (band + step)) - 1u)) <= rank);
}

// The one with this number, by a binary search of the columns and one of the bands.
fn nth_tile(tiles: Tiles, number: u32) -> u32 {
    let starts = vec2u(count_in(tiles.left), count_in(tiles.left) + count_in(tiles.middle));
    let is_past = vec2u(number) >= starts;
    let four = select(select(tiles.left, tiles.middle, is_past.x), tiles.right, is_past.y);
    let in_four = number - select(select(0u, starts.x, is_past.x), starts.y, is_past.y);
    let in_first_two = countOneBits(four.x) + countOneBits(four.y);
    let is_in_last_two = in_four >= in_first_two;
    let two = select(four.xy, four.zw, is_in_last_two);
    let in_two = in_four - select(0u, in_first_two, is_in_last_two);
    let is_second = in_two >= countOneBits(two.x);
    let bands = select(two.x, two.y, is_second);
    let rank = in_two - select(0u, countOneBits(two.x), is_second);
    let column = 4u * (u32(is_past.x) + u32(is_past.y)) + 2u * u32(is_in_last_two) + u32(is_second);
    let coarse = band_step(band_step(band_step(0u, 16u, bands, rank), 8u, bands, rank), 4u, bands, rank);
    return band_step(band_step(coarse, 2u, bands, rank), 1u, bands, rank) * COLUMNS + column;
}
