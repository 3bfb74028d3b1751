// Takes ships off the board at its rim, and makes sure that they meet nothing. `Flight` in Rust has the reasoning.

#import constants
#import soups/board
#import soups/known
#import soups/window

struct Ship {
    corner: vec2i,
    entry: u32,
    // The pass before which it was taken off, and the first before which it is clear of the whole board.
    since: i32,
    until: i32,
}

var<workgroup> ships: array<Ship, MAX_SHIPS>;
var<workgroup> ship_count: u32;
// The latest `until`.
var<workgroup> ships_until: i32;

fn area_of(ship: Ship, now: i32) -> vec4i {
    let moved = ship.corner + known[ship.entry].shift * (now - ship.since) / known[ship.entry].passes;
    return known[ship.entry].area + moved.xyxy;
}

// Whether one is clear of the other along an axis on which it is no slower.
fn is_ahead(a: Ship, b: Ship, now: i32) -> bool {
    let is_clear = area_of(a, now).xy - area_of(b, now).zw > vec2i(CLEARANCE + 2);
    let keeps_ahead = known[a.entry].shift * known[b.entry].passes >= known[b.entry].shift * known[a.entry].passes;
    return (is_clear.x && keeps_ahead.x) || (is_clear.y && keeps_ahead.y);
}

// The cell must be in a ship that is going out by the part of the rim where it is. It is for one lane.
fn take_off_ship(copy: u32, cell: vec2i, now: i32) -> bool {
    let origin = cell - vec2i(12, 8);
    let cluster = cluster_of(Window(vec4u(), vec4u(), vec4u(1u << 12u, 0u, 0u, 0u), vec4u()), window_at(copy, origin));
    let entry = entry_of(cluster);
    if !is_whole(cluster) || entry == UNKNOWN || ship_count == MAX_SHIPS {
        return false;
    }
    let outwards = select(vec2i(), vec2i(1), cell >= SIZE - 4) - select(vec2i(), vec2i(1), cell < vec2i(4));
    let speeds = known[entry].shift * outwards;
    let speed = max(speeds.x, speeds.y);
    if speed <= 0 {
        return false;
    }
    let size = known[entry].area.zw - known[entry].area.xy;
    let way = max(size.x, size.y) + CLEARANCE + 1;
    let ship = Ship(origin + vec2i(corner_in(cluster)), entry, now, now + way * known[entry].passes / speed + 1);
    var is_free = true;
    for (var other = 0u; other < ship_count; other++) {
        is_free = is_free && (is_ahead(ship, ships[other], now) || is_ahead(ships[other], ship, now));
    }
    ships[ship_count] = ship;
    ship_count++;
    ships_until = max(ships_until, ship.until);
    erase(copy, cluster, origin);
    return is_free;
}

fn erase(copy: u32, cluster: Window, origin: vec2i) {
    var rest = cluster;
    for (var y = origin.y; columns_of(rest) != 0u; y++) {
        for (var row = rest.a.x; row != 0u; row &= row - 1u) {
            let x = u32(origin.x + i32(firstTrailingBit(row)));
            let tile = u32(y) / 8u * COLUMNS + x / WIDTH;
            let is_row = vec4u(0u, 1u, 2u, 3u) == vec4u(u32(y) % 4u);
            halves[half_index(copy, tile, u32(y) / 4u % 2u)] &= ~select(vec4u(), vec4u(16u << (x % WIDTH)), is_row);
            wake_near(copy, tile, OWN, OWN);
        }
        rest = raised(rest);
    }
}

// Whether all that a tile has in the rim was ships that have now been taken off. It is for one lane.
fn clear_rim(copy: u32, tile: u32, now: i32) -> bool {
    var row = 0u;
    while row < 8u {
        let cells = word_at(copy, tile, row) & rim_of(tile, row >= 4u).x;
        if cells == 0u {
            row++;
        } else if !take_off_ship(copy, corner_of(tile) + vec2i(i32(firstTrailingBit(cells)) - 4, i32(row)), now) {
            return false;
        }
    }
    return true;
}

// Whether this lane's share of the rows round each ship that is still near is empty.
fn are_ships_clear(copy: u32, lane: u32, now: i32) -> bool {
    var seen = 0u;
    for (var number = 0u; number < ship_count; number++) {
        let ship = ships[number];
        if now < ship.until {
            let area = area_of(ship, now) + vec4i(-CLEARANCE, -CLEARANCE, CLEARANCE, CLEARANCE);
            let width = u32(area.z - area.x + 1);
            let masks = (vec2u(1u) << min(vec2u(width, max(width, WIDTH) - WIDTH), vec2u(WIDTH))) - 1u;
            for (var y = area.y + i32(lane); y <= area.w; y += i32(WORKGROUP_SIZE)) {
                seen |= (row_at(copy, vec2i(area.x, y)) & masks.x) | (row_at(copy, vec2i(area.x + i32(WIDTH), y)) & masks.y);
            }
        }
    }
    return seen == 0u;
}
