// Runs a soup in each workgroup until it sleeps, and counts its objects. The next soup starts as soon as one has ended.
//
// A pass takes each awake tile four generations on, a tile to a lane. Whatever is not plain, such as a soup that
// outgrows the board, a longer period or an unknown object, leaves the soup's outcome at 0, and the host takes it.

#import constants
#import soups/board
#import soups/known
#import soups/ships
#import soups/window

struct Arguments {
    soups: u32,
    recipe_count: u32,
    max_passes: i32,
}

struct Status {
    sentinel: u32,
    // By the number of the kind, from 1 on.
    counts: array<atomic<u32>, 127>,
}

// How one row of a tile follows from the 256 bits of a soup. They come in fours, for half a tile.
struct Recipe {
    tile: u32,
    half: u32,
    cells: u32,
    // For each cell, the numbers of four bits, of which any makes it alive.
    sources: array<u32, 24>,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(1) var<storage, read_write> status: Status;
@group(0) @binding(3) var<storage, read_write> recipes: array<Recipe>;
@group(0) @binding(4) var<storage, read_write> soup_bits: array<u32>;
// For each soup, a generation from which it only repeats, and a bit for each kind of object that it has.
@group(0) @binding(5) var<storage, read_write> outcomes: array<vec4u>;

// llvmpipe leaves every loop early once a shader has been round 65,535 times in all, so a soup must end well before.
const MAX_TURNS = 40000u;

// What comes next. The last pass is over all tiles, once they sleep and the ships are gone.
const PASS = 0u;
const SEE_TO_SHIPS = 1u;
const LAST_PASS = 2u;
const GIVE_UP = 3u;

var<workgroup> plan: u32;
var<workgroup> has_failed: atomic<u32>;
// At first the rows of the soup, and then the tiles with cells in the rim. In the census it has the cells that may be
// the first of a cluster, and then their entries.
var<workgroup> list: array<u32, LIST_LENGTH>;
var<workgroup> list_length: atomic<u32>;
var<workgroup> kinds_seen: array<atomic<u32>, 3>;

fn fail() {
    atomicStore(&has_failed, 1u);
}

fn add_to_list(item: u32) {
    let place = atomicAdd(&list_length, 1u);
    if place < LIST_LENGTH {
        list[place] = item;
    } else {
        fail();
    }
}

fn clear(lane: u32) {
    for (var at = lane; at < 4u * TILES; at += WORKGROUP_SIZE) {
        halves[at] = vec4u();
    }
    for (var at = lane; at < 2u * WOKEN; at += WORKGROUP_SIZE) {
        atomicStore(&woken[at], 0u);
    }
    if lane < 3u {
        atomicStore(&kinds_seen[lane], 0u);
    }
    if lane == 0u {
        atomicStore(&has_failed, 0u);
        atomicStore(&list_length, 0u);
        ship_count = 0u;
        ships_until = 0;
    }
}

fn make_rows(soup: u32, lane: u32) {
    for (var number = lane; number < arguments.recipe_count; number += WORKGROUP_SIZE) {
        var row = 0u;
        for (var cells = recipes[number].cells; cells != 0u; cells &= cells - 1u) {
            let x = firstTrailingBit(cells);
            let bits = (vec4u(recipes[number].sources[x]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
            let at = 8u * soup + bits / 32u;
            let sources = vec4u(soup_bits[at.x], soup_bits[at.y], soup_bits[at.z], soup_bits[at.w]);
            row |= (either_of(sources >> (bits % 32u)) & 1u) << (x + 4u);
        }
        list[number] = row;
    }
}

fn store_rows(lane: u32) {
    for (var first = 4u * lane; first < arguments.recipe_count; first += 4u * WORKGROUP_SIZE) {
        let rows = vec4u(list[first], list[first + 1u], list[first + 2u], list[first + 3u]);
        halves[half_index(0u, recipes[first].tile, recipes[first].half)] = rows;
        wake_near(0u, recipes[first].tile, either_of(rows), either_of(rows));
    }
}

// It is for one lane.
fn clear_rims(copy: u32, now: i32) {
    let count = min(atomicExchange(&list_length, 0u), LIST_LENGTH);
    for (var place = 0u; place < count; place++) {
        if !clear_rim(copy, list[place], now) {
            fail();
            break;
        }
    }
}

// The last pass stores the envelope: every cell that is alive in any of its generations.
fn step_tile(copy: u32, tile: u32, is_last: bool) {
    let before = window_round(copy, tile);
    let first = stepped(before);
    let second = stepped(first);
    let third = stepped(second);
    let after = stepped(third);
    let own = vec4u(OWN);
    let upper = after.b & own;
    let lower = after.c & own;
    let upper_odd = select(first.b | third.b, ~(first.b & third.b), STROBES);
    let lower_odd = select(first.c | third.c, ~(first.c & third.c), STROBES);
    let between = select(vec4u(), own, is_last);
    halves[half_index(1u - copy, tile, 0u)] = upper | (between & (upper_odd | second.b));
    halves[half_index(1u - copy, tile, 1u)] = lower | (between & (lower_odd | second.c));
    wake_near(1u - copy, tile, either_of(after.b ^ before.b), either_of(after.c ^ before.c));
    if either_of((upper & rim_of(tile, false)) | (lower & rim_of(tile, true))) != 0u {
        add_to_list(tile);
    }
}

// Lists the cells of a tile's envelope that have no earlier one of that tile near them.
fn list_first_cells(envelope: u32, tile: u32) {
    var above = vec2u();
    for (var y = 0u; y < 8u; y++) {
        let row = word_at(envelope, tile, y);
        let later = within_reach(vec4u(above.x), vec4u(above.x | above.y)).x | (row << 1u) | (row << 2u);
        for (var cells = row & ~later; cells != 0u; cells &= cells - 1u) {
            let cell = vec2u(corner_of(tile)) + vec2u(firstTrailingBit(cells) - 4u, y);
            add_to_list(cell.x | (cell.y << 16u));
        }
        above = vec2u(row, above.x);
    }
}

// The entry of the cluster that begins at this cell. A cluster that has an earlier cell is counted there.
fn recognise(copy: u32, cell: vec2i) -> u32 {
    let origin = cell - vec2i(12, 2);
    let seed = Window(vec4u(0u, 0u, 1u << 12u, 0u), vec4u(), vec4u(), vec4u());
    let cluster = cluster_of(seed, window_at(1u - copy, origin));
    if (cluster.a.x | cluster.a.y | (cluster.a.z & 0xfffu)) != 0u {
        return UNKNOWN;
    }
    let entry = entry_of(common_to(cluster, window_at(copy, origin)));
    if entry == UNKNOWN || !is_whole(cluster) {
        fail();
    }
    return entry;
}

fn count_objects(entry: u32) {
    var kinds = known[entry].kinds;
    while kinds.x != 0u {
        let kind = (kinds.x & 255u) - 1u;
        atomicAdd(&status.counts[kind], 1u);
        atomicOr(&kinds_seen[kind / 32u], 1u << (kind % 32u));
        kinds = vec2u((kinds.x >> 8u) | (kinds.y << 24u), kinds.y >> 8u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let soup = group.x + group.y * GROUPS_PER_ROW;
    if soup >= arguments.soups {
        return;
    }
    clear(lane);
    make_rows(soup, lane);
    workgroupBarrier();
    store_rows(lane);

    var now = 0;
    var turns = 0u;
    var used = Tiles();
    var next = PASS;
    // llvmpipe runs both sides of every branch, so what is seldom needed stays out of the inner loop.
    loop {
        workgroupBarrier();
        if lane == 0u {
            clear_rims(u32(now) & 1u, now);
        }
        workgroupBarrier();
        if !are_ships_clear(u32(now) & 1u, lane, now) {
            fail();
        }
        turns += 6u * ship_count + 20u;
        let ships_seen = now;
        let gone_from = ships_until;
        loop {
            let copy = u32(now) & 1u;
            workgroupBarrier();
            var awake = woken_tiles(copy);
            if lane == 0u {
                let has_ships = now < gone_from || atomicLoad(&list_length) != 0u;
                let is_over = atomicLoad(&has_failed) != 0u || now >= arguments.max_passes || turns > MAX_TURNS;
                let if_ships = select(SEE_TO_SHIPS, PASS, now == ships_seen);
                plan = select(select(select(PASS, LAST_PASS, count_of(awake) == 0u), if_ships, has_ships), GIVE_UP, is_over);
            }
            next = workgroupUniformLoad(&plan);
            if next == SEE_TO_SHIPS || next == GIVE_UP {
                break;
            }
            for (var column = lane; column < WOKEN; column += WORKGROUP_SIZE) {
                atomicStore(&woken[copy * WOKEN + column], 0u);
            }
            used = Tiles(used.left | awake.left, used.middle | awake.middle, used.right | awake.right);
            if next == LAST_PASS {
                awake = used;
            }
            let count = count_of(awake);
            var first = 0u;
            loop {
                if first + lane < count {
                    step_tile(copy, nth_tile(awake, first + lane), next == LAST_PASS);
                }
                continuing {
                    first += WORKGROUP_SIZE;
                    break if first >= count;
                }
            }
            if next == LAST_PASS {
                break;
            }
            turns += count / WORKGROUP_SIZE + 6u;
            now++;
        }
        if next != SEE_TO_SHIPS {
            break;
        }
    }

    let copy = u32(now) & 1u;
    workgroupBarrier();
    for (var number = lane; next == LAST_PASS && number < count_of(used); number += WORKGROUP_SIZE) {
        list_first_cells(1u - copy, nth_tile(used, number));
    }
    workgroupBarrier();
    let clusters = select(0u, min(atomicLoad(&list_length), LIST_LENGTH), next == LAST_PASS);
    for (var place = lane; place < clusters; place += WORKGROUP_SIZE) {
        list[place] = recognise(copy, vec2i(vec2u(list[place] & 0xffffu, list[place] >> 16u)));
    }
    workgroupBarrier();
    let is_counted = next == LAST_PASS && atomicLoad(&has_failed) == 0u;
    for (var place = lane; is_counted && place < clusters + ship_count; place += WORKGROUP_SIZE) {
        var entry = UNKNOWN;
        if place < clusters {
            entry = list[place];
        } else {
            entry = ships[place - clusters].entry;
        }
        if entry != UNKNOWN {
            count_objects(entry);
        }
    }
    workgroupBarrier();
    if lane == 0u {
        let kinds = vec3u(atomicLoad(&kinds_seen[0]), atomicLoad(&kinds_seen[1]), atomicLoad(&kinds_seen[2]));
        outcomes[soup] = vec4u(select(0u, 4u * u32(now + 1), is_counted), kinds);
    }
}
