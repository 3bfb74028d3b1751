// Draws the board: filters the tones down to pixels, colours them, and adds the grid and the edge.
// Colours are sRGB values.

#import constants
#import draw/fullscreen

struct Params {
    background: vec4f,
    outside: vec4f,
    // The alpha of the grid, and of what lies beneath, is how strongly it shows.
    grid: vec4f,
    edge: vec4f,
    accent: vec4f,
    beneath: vec4f,
    sparse: vec4f,
    dense: vec4f,
    // Left, top, right and bottom, in pixels.
    board: vec4f,
    // The viewport's corner in the target.
    corner: vec2f,
    // The block at the viewport's corner, and the cell there, counted from the last major line.
    first_block: vec2f,
    first_cell: vec2f,
    blocks_per_pixel: f32,
    pixels_per_cell: f32,
    // The weight of the coarser level. It reaches 1 just as that level becomes the finer one.
    coarse_weight: f32,
    line_width: f32,
    wants_linear: f32,
    // The row of pixels that a board of hexagons or triangles is slanted and stretched about.
    middle_row: f32,
    // The strength of the major grid lines and of the others, and the cells from one major line to the next.
    major_strength: f32,
    minor_strength: f32,
    major_period: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var fine: texture_2d<f32>;
@group(0) @binding(3) var coarse: texture_2d<f32>;
// The mean colour of each fine block's cells, and zeros where it has none.
@group(0) @binding(4) var colours: texture_2d<f32>;
// A square for each state. With icons, `colours` holds each cell's state.
@group(0) @binding(5) var icons: texture_2d<f32>;

// The average over a pixel: sharp inside a block, and blended only where a pixel straddles two.
fn average(tones: texture_2d<f32>, block: vec2f, blocks_per_pixel: f32) -> vec4f {
    let width = min(blocks_per_pixel, 1.0);
    let near_edge = block - 0.5 * width;
    let overlap = saturate((fract(near_edge) - 1.0) / width + 1.0);
    let place = (floor(near_edge) + 0.5 + overlap) / vec2f(textureDimensions(tones));
    let tone = textureSampleLevel(tones, smoothly, place, 0.0);
    return select(vec4f(0.0), tone, all(place > vec2f(0.0)) && all(place < vec2f(1.0)));
}

// Near enough to linear light, and exactly undone by a square root.
fn light(colour: vec3f) -> vec3f {
    return colour * colour;
}

fn grid_strength(pixel: vec2f) -> f32 {
    let cell = params.first_cell + pixel / params.pixels_per_cell;
    let on_line = fract(cell) * params.pixels_per_cell < vec2f(params.line_width);
    let is_major = fract((floor(cell) + 0.5) / params.major_period) < vec2f(1.0 / params.major_period);
    let strength = select(vec2f(0.0), select(vec2f(params.minor_strength), vec2f(params.major_strength), is_major), on_line);
    return max(strength.x, strength.y) * params.grid.a;
}

// The colour of the cells under a pixel, and under the coarse block as far as that shows.
fn cell_colour(block: vec2f, fallback: vec3f) -> vec3f {
    var mixed = average(colours, block, params.blocks_per_pixel);
    if BLENDS_LEVELS {
        let middle = (2.0 * floor(0.5 * block) + 1.0) / vec2f(textureDimensions(colours));
        mixed = mix(mixed, textureSampleLevel(colours, smoothly, middle, 0.0), 0.99 * params.coarse_weight);
    }
    return select(fallback, mixed.rgb / max(mixed.a, 0.001), mixed.a > 0.001);
}

fn icon_colour(cell: vec2f, ground: vec3f) -> vec3f {
    var state = 1u;
    if HAS_COLOURS {
        let texel = clamp(vec2i(floor(cell)), vec2i(0), vec2i(textureDimensions(colours)) - 1);
        state = u32(round(255.0 * textureLoad(colours, texel, 0).r));
    }
    let side = textureDimensions(icons).x / ICONS_PER_ROW;
    let within = min(vec2u(fract(cell) * f32(side)), vec2u(side - 1u));
    let icon = textureLoad(icons, vec2u(state % ICONS_PER_ROW, state / ICONS_PER_ROW) * side + within, 0);
    return ground * (1.0 - icon.a) + icon.rgb;
}

// How far a point is from a hexagon's middle towards each pair of its sides, which are at 0.5.
fn towards_sides(offset: vec2f) -> vec3f {
    return vec3f(offset.x - 0.5 * offset.y, offset.y - 0.5 * offset.x, 0.5 * (offset.x + offset.y));
}

// The middle of the hexagon that holds a point. Two corners of each slanted square belong to neighbours.
fn hexagon_at(cell: vec2f) -> vec2f {
    let middle = floor(cell) + 0.5;
    let towards = towards_sides(cell - middle).xy;
    let reach = abs(towards);
    let crosses = vec2(reach.x > 0.5 && reach.x >= reach.y, reach.y > 0.5 && reach.y > reach.x);
    return middle + select(vec2f(0.0), sign(towards), crosses);
}

// The slanted side of a triangle that is nearest to a point: the column boundary that it crosses, and how far right
// of it the point is. A view begins on an even cell.
fn nearest_side(cell: vec2f) -> vec2f {
    let boundary = round(cell.x);
    let is_left_odd = fract(0.5 * (boundary - 1.0 + floor(cell.y))) > 0.25;
    let down = fract(cell.y) - 0.5;
    return vec2f(boundary, cell.x - boundary + select(-down, down, is_left_odd == IS_ORIGIN_ODD));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var pixel = position.xy - params.corner;
    if HEXAGONS || TRIANGLES {
        let down = (pixel.y - params.middle_row) / ROW_HEIGHT;
        pixel = vec2f(pixel.x + SLANT * down, params.middle_row + down);
    }
    var block = params.first_block + pixel * params.blocks_per_pixel;
    var grid = grid_strength(pixel);
    // From afar the slant is all that there is to see.
    if HEXAGONS && params.blocks_per_pixel < 0.3 {
        let middle = hexagon_at(block);
        let reach = abs(towards_sides(block - middle));
        let pixels_inside = (0.5 - max(reach.x, max(reach.y, reach.z))) / params.blocks_per_pixel;
        grid = 0.8 * saturate(0.5 * params.line_width + 0.5 - pixels_inside) * params.grid.a;
        pixel += (middle - block) / params.blocks_per_pixel;
        block = middle;
    }
    if TRIANGLES && params.blocks_per_pixel < 0.6 {
        let side = nearest_side(block);
        let to_row = min(fract(block.y), 1.0 - fract(block.y));
        let pixels_inside = ROW_HEIGHT * min(0.5 * abs(side.y), to_row) / params.blocks_per_pixel;
        grid = 0.8 * saturate(0.5 * params.line_width + 0.5 - pixels_inside) * params.grid.a;
        // With the side stood upright, the filter smooths it as it does a square's.
        let upright = side.x + clamp(side.y, -0.5, 0.5);
        pixel.x += (upright - block.x) / params.blocks_per_pixel;
        block.x = upright;
    }
    var tone = average(fine, block, params.blocks_per_pixel);
    if BLENDS_LEVELS {
        tone = mix(tone, average(coarse, 0.5 * block, 0.5 * params.blocks_per_pixel), params.coarse_weight);
    }
    let ground = mix(params.background.rgb, params.beneath.rgb, tone.b * params.beneath.a);
    let shares = saturate(tone.ag / max(tone.r, 0.001));
    var own = mix(light(params.sparse.rgb), light(params.dense.rgb), shares.x);
    if HAS_ICONS {
        own = light(icon_colour(block, ground));
    } else if HAS_COLOURS {
        own = light(cell_colour(block, ground));
    }
    let live = mix(own, light(params.accent.rgb), shares.y);
    var colour = mix(ground, sqrt(live), sqrt(tone.r));
    colour = mix(colour, params.grid.rgb, grid);

    let beyond = max(params.board.xy - pixel, pixel - params.board.zw);
    let distance = max(beyond.x, beyond.y);
    colour = select(colour, select(params.outside.rgb, params.edge.rgb, distance < 1.5 * params.line_width), distance > 0.0);
    let linear = colour * (colour * (colour * 0.305306 + 0.682171) + 0.012523);
    return vec4f(mix(colour, linear, params.wants_linear), 1.0);
}
