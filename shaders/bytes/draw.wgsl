// Counts the cells and mixes the colours of blocks that are smaller than a tile, one block to an invocation.

// As `DrawArguments`.
struct Arguments {
    size: vec2u,
    row_length: u32,
    scale: u32,
}

// As `TileInView`.
struct TileInView {
    // Its top-left block, from that of the view.
    corner: array<i32, 2>,
    slot: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var<storage, read> palette: array<u32>;
@group(0) @binding(3) var<storage, read> in_view: array<TileInView>;
@group(0) @binding(4) var<storage, read_write> counts: array<u32>;
@group(0) @binding(5) var<storage, read_write> colours: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id);
    let side_bits = 6u - arguments.scale;
    if (index >> (2u * side_bits)) >= arrayLength(&in_view) {
        return;
    }
    let tile = in_view[index >> (2u * side_bits)];
    let block = vec2u(index, index >> side_bits) & vec2u((1u << side_bits) - 1u);
    // A block before the view wraps round to one far past it.
    let place = bitcast<vec2u>(vec2i(tile.corner[0], tile.corner[1]) + vec2i(block));
    if any(place >= arguments.size) {
        return;
    }
    let first = block << vec2u(arguments.scale);
    let end = first + (1u << arguments.scale);
    var mixed = vec4u();
    for (var column = first.x >> 4u; 16u * column < end.x; column++) {
        let left = i32(16u * column);
        let inside = first_cells(i32(end.x) - left) & ~first_cells(i32(first.x) - left);
        for (var y = first.y; y < end.y; y++) {
            let texel = textureLoad(source, texel_at(tile.slot, 4u * y + column), 0) & inside;
            if any_set(texel) {
                mixed += mix_of(texel, y);
            }
        }
    }
    if mixed.w != 0u {
        counts[place.y * arguments.row_length + place.x] = mixed.w;
        colours[place.y * arguments.row_length + place.x] = mean_of(mixed);
    }
}
