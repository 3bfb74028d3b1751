// Counts the live cells in a row of blocks with sides of up to 4 cells.

#import constants
#import bytes/cells
#import common/atlas
#import common/words
#import draw/near

fn count_cells(blocks: BlockRow) {
    let scale = arguments.scale;
    for (var column = 0u; column < ROW_TEXELS; column++) {
        // Each byte counts the live cells down its column.
        var left = vec4u();
        for (var row = blocks.first_row; row < blocks.first_row + (1u << scale); row++) {
            left += non_zero(load_cells(blocks.slot, row * ROW_TEXELS + column));
        }
        while any_set(left) {
            let block = span(left).x >> scale;
            let in_block = left & columns_before(i32((block + 1u) << scale));
            put(blocks, ((column * TEXEL_CELLS) >> scale) + block, sum_of_cells(in_block));
            left ^= in_block;
        }
    }
}
