// The mean colour of many cells, from one sample in each texel. `palette` has a packed colour for each state.

// The sums of red, green and blue, and the number of cells in them. The texel must have a cell.
fn mix_of(texel: vec4u, y: u32) -> vec4u {
    let ends = span(texel);
    // The first and the last by turns, so that neither side of a shape is favoured.
    let place = u32(select(ends.x, ends.y, (y & 1u) != 0u));
    let pair = select(texel.xy, texel.zw, (place & 8u) != 0u);
    let state = (select(pair.x, pair.y, (place & 4u) != 0u) >> (8u * (place & 3u))) & 255u;
    let colour = (vec3u(palette[state]) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
    return vec4u(colour, 1u) * sum_of_cells(non_zero(texel));
}

fn mean_of(mixed: vec4u) -> u32 {
    let mean = mixed.xyz / max(mixed.w, 1u);
    return select(mean.x | (mean.y << 8u) | (mean.z << 16u) | 0xff000000u, 0u, mixed.w == 0u);
}
