// The clusters of cells that the host has taken a census of, in a hash table.

#import constants
#import soups/window

// In step with `Entry` in gpu/soups/table.rs.
struct Entry {
    // Up to 16 x 16 cells, from the corner of their bounds. A word has row y in its low half, and y + 4 in its high one.
    upper: vec4u,
    lower: vec4u,
    // For a ship: the left, top, right and bottom of all its phases, and how far it moves in so many passes.
    area: vec4i,
    shift: vec2i,
    // A byte for each object, with the number of its kind from 1 on.
    kinds: vec2u,
    passes: i32,
}

const UNKNOWN = ENTRIES;

@group(0) @binding(2) var<storage, read_write> known: array<Entry>;

// Whether a cluster keeps two cells from the edges of its window of 24 x 16, so that no more can belong to it.
fn is_whole(cluster: Window) -> bool {
    return (columns_of(cluster) & 0xc00003u) == 0u && (rows_of(cluster) & 0xc003u) == 0u;
}

// The corner of the cells' bounds in their window.
fn corner_in(cells: Window) -> vec2u {
    return firstTrailingBit(vec2u(columns_of(cells), rows_of(cells)));
}

fn entry_of(cells: Window) -> u32 {
    let corner = corner_in(cells);
    if columns_of(cells) == 0u || columns_of(cells) >> corner.x > 0xffffu {
        return UNKNOWN;
    }
    var w = cells;
    for (var row = 0u; row < corner.y; row++) {
        w = raised(w);
    }
    let left = vec4u(corner.x);
    let upper = (w.a >> left) | ((w.b >> left) << vec4u(16u));
    let lower = (w.c >> left) | ((w.d >> left) << vec4u(16u));
    let terms = (upper + lower * LOWER_FACTOR) * FACTORS;
    let first = (terms.x + terms.y + terms.z + terms.w) / (0xffffffffu / ENTRIES + 1u);
    for (var probe = 0u; probe < PROBES; probe++) {
        let place = (first + probe) % ENTRIES;
        if all(known[place].upper == upper) && all(known[place].lower == lower) {
            return place;
        }
    }
    return UNKNOWN;
}
