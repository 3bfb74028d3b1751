// Turns counts of live cells into tones, a texel a block. No colours yet: board.wgsl filters these.
//
//   red    how much of the block's light comes from live cells
//   green  the part of that which is newborn or active
//   blue   what lies beneath: deaths, or a fading trail
//   alpha  the part of red that has the colour of dense life, not of sparse
//
// Each is a share of light, so averaging them keeps the brightness wherever the pixels fall.
//
// MERGED is 2 for the coarser of the two levels that a zoom blends, whose blocks are merged two by two.

#import constants
#import draw/fullscreen

struct Params {
    size: vec2i,
    // Where this view's first block is in the earlier counts, and how many blocks those have.
    earlier_offset: vec2i,
    earlier_size: vec2i,
    // From a block of this view to a place in the last frame's tones.
    memory_offset: vec2f,
    memory_scale: vec2f,
    // How much the last frame's trails and activity have faded since; 1 forgets them.
    fade: f32,
    density_of_one: f32,
    scale: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var counts: texture_2d<u32>;
@group(0) @binding(3) var earlier_counts: texture_2d<u32>;
@group(0) @binding(4) var memory: texture_2d<f32>;

fn within(block: vec2i, size: vec2i) -> bool {
    return all(block >= vec2i(0)) && all(block < size);
}

fn count_at(texture: texture_2d<u32>, block: vec2i, size: vec2i) -> f32 {
    var total = f32(textureLoad(texture, block, 0).r);
    if MERGED > 1 {
        total += f32(textureLoad(texture, block + vec2i(1, 0), 0).r);
        total += f32(textureLoad(texture, block + vec2i(0, 1), 0).r);
        total += f32(textureLoad(texture, block + vec2i(1, 1), 0).r);
    }
    return select(0.0, total, within(block + MERGED - 1, size));
}

// Any life at all is well above the background, and the rest of the range tells densities apart.
fn shade(count: f32) -> f32 {
    let density = min(count * params.density_of_one / f32(MERGED * MERGED), 1.0);
    let root = sqrt(density);
    return select(0.0, 0.3 + 0.7 * root * (0.6 + 0.4 * root), count > 0.0);
}

fn is_empty(block: vec2i) -> f32 {
    return f32(textureLoad(counts, clamp(block, vec2i(0), params.size - 1), 0).r == 0u);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let block = vec2i(position.xy) * MERGED;
    let count = count_at(counts, block, params.size);
    var tone = shade(count);
    if FAR_OUT {
        // A speck in empty space has no neighbours to be seen with, so it gets brighter.
        let gap = 3 * MERGED;
        let empty = is_empty(block + vec2i(gap, 1)) + is_empty(block - vec2i(gap, 1))
            + is_empty(block + vec2i(-1, gap)) + is_empty(block - vec2i(-1, gap));
        let distance = clamp((params.scale + f32(MERGED) - 5.0) / 3.0, 0.0, 1.0);
        tone = select(0.0, max(tone, distance * (empty - 1.0) / 3.0), count > 0.0);
    }
    var accent = 0.0;
    var beneath = 0.0;
    var earlier = count;
    if VIEW == CHANGES || VIEW == ACTIVITY {
        let there = block + params.earlier_offset;
        earlier = select(count, count_at(earlier_counts, there, params.earlier_size), within(there, params.earlier_size - MERGED + 1));
    }
    if VIEW == CHANGES {
        accent = min(2.0 * max(count - earlier, 0.0) / max(count, 1.0), 1.0);
        beneath = shade(max(earlier - count, 0.0));
    }
    if VIEW == TRAILS || VIEW == ACTIVITY {
        let place = params.memory_offset + position.xy * f32(MERGED) * params.memory_scale;
        let is_remembered = all(place >= vec2f(0.0)) && all(place <= vec2f(1.0));
        let remembered = select(0.0, textureSampleLevel(memory, smoothly, place, 0.0).b - params.fade, is_remembered);
        beneath = max(remembered, select(f32(count != earlier), tone, VIEW == TRAILS));
        accent = select(beneath, 0.0, VIEW == TRAILS);
    }
    let cover = saturate(1.6 * tone) * saturate(1.6 * tone);
    let dense = saturate(2.0 * tone - 1.0);
    return vec4f(cover, cover * accent, beneath, cover * dense * (0.4 + 0.6 * dense));
}
