// The tiles of each generation in four textures, for a board that is larger than the driver lets
// one allocation be. A texel is named by x, y and a layer that is counted across all four.

#import common/atlas

@group(0) @binding(10) var source0: texture_2d_array<u32>;
@group(0) @binding(11) var destination0: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(12) var source1: texture_2d_array<u32>;
@group(0) @binding(13) var destination1: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(14) var source2: texture_2d_array<u32>;
@group(0) @binding(15) var destination2: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(16) var source3: texture_2d_array<u32>;
@group(0) @binding(17) var destination3: texture_storage_2d_array<rgba32uint, write>;

// The source is still a single texture while its tiles move into four.
fn load_texel(within: Atlas, at: vec3u) -> vec4u {
    let layer = at.z >> within.texture_bits;
    switch at.z - (layer << within.texture_bits) {
        case 0u: { return textureLoad(source0, at.xy, layer, 0); }
        case 1u: { return textureLoad(source1, at.xy, layer, 0); }
        case 2u: { return textureLoad(source2, at.xy, layer, 0); }
        default: { return textureLoad(source3, at.xy, layer, 0); }
    }
}

fn store_texel(at: vec3u, cells: vec4u) {
    switch at.z % 4u {
        case 0u: { textureStore(destination0, at.xy, at.z / 4u, cells); }
        case 1u: { textureStore(destination1, at.xy, at.z / 4u, cells); }
        case 2u: { textureStore(destination2, at.xy, at.z / 4u, cells); }
        default: { textureStore(destination3, at.xy, at.z / 4u, cells); }
    }
}
