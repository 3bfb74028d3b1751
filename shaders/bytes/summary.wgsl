// Counts the live cells in a band of 8 rows.

#import constants
#import bytes/cells
#import common/atlas
#import common/survey
#import common/words

fn summarise_band(slot: u32, band: u32) -> Band {
    var found = Band(vec4u(), NO_SPAN, NO_SPAN);
    for (var column = 0u; column < ROW_TEXELS; column++) {
        // Each byte counts the live cells down its column.
        var counts = vec4u();
        for (var row = band * 8u; row < band * 8u + 8u; row++) {
            let live = non_zero(load_cells(slot, row * ROW_TEXELS + column));
            counts += live;
            found.down = select(found.down, joined(found.down, vec2u(row)), any_set(live));
        }
        found.across = select(found.across, joined(found.across, span(counts) + column * TEXEL_CELLS), any_set(counts));
        let pair = vec2u(sum_of_cells(vec4u(counts.xy, 0u, 0u)), sum_of_cells(vec4u(counts.zw, 0u, 0u)));
        found.blocks += select(vec4u(pair, 0u, 0u), vec4u(0u, 0u, pair), (column & 1u) != 0u) << vec4u(column / 2u * 16u);
    }
    return found;
}
