// Sixteen rows of cells in registers, a word a row. Bit 0 is the leftmost cell.

#import constants
#import next_word

struct Window {
    a: vec4u,
    b: vec4u,
    c: vec4u,
    d: vec4u,
}

// Each row takes the place of the one above it.
fn raised(w: Window) -> Window {
    return Window(vec4u(w.a.yzw, w.b.x), vec4u(w.b.yzw, w.c.x), vec4u(w.c.yzw, w.d.x), vec4u(w.d.yzw, 0u));
}

fn lowered(w: Window) -> Window {
    return Window(vec4u(0u, w.a.xyz), vec4u(w.a.w, w.b.xyz), vec4u(w.b.w, w.c.xyz), vec4u(w.c.w, w.d.xyz));
}

fn united(v: Window, w: Window) -> Window {
    return Window(v.a | w.a, v.b | w.b, v.c | w.c, v.d | w.d);
}

fn common_to(v: Window, w: Window) -> Window {
    return Window(v.a & w.a, v.b & w.b, v.c & w.c, v.d & w.d);
}

fn either_of(rows: vec4u) -> u32 {
    return rows.x | rows.y | rows.z | rows.w;
}

fn columns_of(w: Window) -> u32 {
    return either_of(w.a | w.b | w.c | w.d);
}

// A bit for each row that has cells.
fn rows_of(w: Window) -> u32 {
    let bits = min(w.a, vec4u(1u)) | (min(w.b, vec4u(1u)) << vec4u(4u)) | (min(w.c, vec4u(1u)) << vec4u(8u))
        | (min(w.d, vec4u(1u)) << vec4u(12u));
    return either_of(bits << vec4u(0u, 1u, 2u, 3u));
}

// Under a rule that strobes every result is inverted, which makes the odd step of the even one.
fn next_rows(above: vec4u, rows: vec4u, below: vec4u) -> vec4u {
    let next = vec4u(
        next_word(above.x, rows.x, below.x),
        next_word(above.y, rows.y, below.y),
        next_word(above.z, rows.z, below.z),
        next_word(above.w, rows.w, below.w),
    );
    return select(next, ~next, STROBES);
}

// The outermost cells come out wrong. The compiler drops the rows that nothing reads.
fn stepped(w: Window) -> Window {
    let above = lowered(w);
    let below = raised(w);
    return Window(
        next_rows(above.a, w.a, below.a),
        next_rows(above.b, w.b, below.b),
        next_rows(above.c, w.c, below.c),
        next_rows(above.d, w.d, below.d),
    );
}

// The cells within one of these, along a row.
fn widened(rows: vec4u) -> vec4u {
    return rows | (rows << vec4u(1u)) | (rows >> vec4u(1u));
}

// The cells of a row that can be acted on by those of the rows that are up to one away, and by those up to two away.
fn within_reach(near: vec4u, far: vec4u) -> vec4u {
    return widened(widened(select(near, far, CORNERS_INTERACT)) | far);
}

// The cells that can act on `seed`, directly or through others.
fn cluster_of(seed: Window, cells: Window) -> Window {
    var cluster = seed;
    loop {
        let near = united(cluster, united(raised(cluster), lowered(cluster)));
        let far = united(near, united(raised(near), lowered(near)));
        let reached = Window(
            within_reach(near.a, far.a),
            within_reach(near.b, far.b),
            within_reach(near.c, far.c),
            within_reach(near.d, far.d),
        );
        let grown = common_to(reached, cells);
        let added = Window(grown.a & ~cluster.a, grown.b & ~cluster.b, grown.c & ~cluster.c, grown.d & ~cluster.d);
        if columns_of(added) == 0u {
            break;
        }
        cluster = united(cluster, grown);
    }
    return cluster;
}
