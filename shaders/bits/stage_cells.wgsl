// For step_strip.wgsl, under a rule that tells its neighbours apart.

#import circuit
#import bits/row
#import bits/step_strip

// Each argument is a word between the words of its cells' left and right neighbours.
fn next_word(above: vec3u, level: vec3u, below: vec3u) -> u32 {
    return rule(above.x, above.y, above.z, level.x, level.y, level.z, below.x, below.y, below.z);
}

fn around_x(row: Row) -> vec3u {
    return vec3u(west_of_x(row), row.words.xy);
}

fn around_w(row: Row) -> vec3u {
    return vec3u(row.words.zw, east_of_w(row));
}

fn around_halo(row: Row) -> vec3u {
    return vec3u(west_of_halo(row), row.halo, east_of_halo(row));
}

fn next_row(above: Row, level: Row, below: Row) -> Row {
    let words = vec4u(
        next_word(around_x(above), around_x(level), around_x(below)),
        next_word(above.words.xyz, level.words.xyz, below.words.xyz),
        next_word(above.words.yzw, level.words.yzw, below.words.yzw),
        next_word(around_w(above), around_w(level), around_w(below)),
    );
    return Row(words, next_word(around_halo(above), around_halo(level), around_halo(below)));
}
