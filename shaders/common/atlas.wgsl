// Where each slot's texels are in the textures.
//
// A slot has PLANES planes, and a plane has TILE rows of ROW_TEXELS texels. `index` numbers a slot's texels
// in that order. A layer holds all its slots' plane 0 in bands, below that all their plane 1, and so on.

#import constants
#import textures

const TEXEL_CELLS = TILE / ROW_TEXELS;
const PLANE_TEXELS = TILE * ROW_TEXELS;
const SLOT_TEXELS = PLANES * PLANE_TEXELS;

struct Atlas {
    // A band has 2^column_bits slots side by side, and a layer has 2^band_bits bands.
    column_bits: u32,
    band_bits: u32,
    // The layers are dealt out in turn to 2^texture_bits textures.
    texture_bits: u32,
}

@group(0) @binding(1) var<uniform> atlas: Atlas;

// A slot's first texel: x, y and layer.
fn locate(within: Atlas, slot: u32) -> vec3u {
    let band = slot >> within.column_bits;
    let x = slot & ((1u << within.column_bits) - 1u);
    return vec3u(x * ROW_TEXELS, (band & ((1u << within.band_bits) - 1u)) * TILE, band >> within.band_bits);
}

// How far below a slot's plane 0 another of its planes lies.
fn plane_offset(within: Atlas, plane: u32) -> u32 {
    return (plane * TILE) << within.band_bits;
}

// How far one of a slot's texels is from its first.
fn texel_offset(within: Atlas, index: u32) -> vec3u {
    let plane = select(index / PLANE_TEXELS, 0u, PLANES == 1u);
    return vec3u(index % ROW_TEXELS, plane_offset(within, plane) + index / ROW_TEXELS % TILE, 0u);
}

fn load_cells(slot: u32, index: u32) -> vec4u {
    return load_texel(atlas, locate(atlas, slot) + texel_offset(atlas, index));
}

fn store_cells(slot: u32, index: u32, cells: vec4u) {
    store_texel(locate(atlas, slot) + texel_offset(atlas, index), cells);
}
