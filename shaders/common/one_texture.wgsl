// The tiles of each generation in one texture. A texel is named by x, y and layer.

#import common/atlas

@group(0) @binding(10) var source: texture_2d_array<u32>;
@group(0) @binding(11) var destination: texture_storage_2d_array<rgba32uint, write>;

fn load_texel(within: Atlas, at: vec3u) -> vec4u {
    return textureLoad(source, at.xy, at.z, 0);
}

fn store_texel(at: vec3u, cells: vec4u) {
    textureStore(destination, at.xy, at.z, cells);
}
