// Counts the live cells in a row of blocks with sides of up to 8 cells.

#import bits/cells
#import common/edges
#import common/words
#import draw/near

fn count_cells(blocks: BlockRow) {
    let side = 1u << arguments.scale;
    let edges = board_edges(blocks.slot);
    // Each column's count of up to 8 rows, one binary digit to a plane.
    var ones = vec4u();
    var twos = vec4u();
    var fours = vec4u();
    var eights = vec4u();
    for (var row = blocks.first_row; row < blocks.first_row + side; row++) {
        let cells = load_row(blocks.slot, row) & board_cells(edges, row);
        eights |= fours & twos & ones & cells;
        fours ^= twos & ones & cells;
        twos ^= ones & cells;
        ones ^= cells;
    }
    var left = ones | twos | fours | eights;
    while any_set(left) {
        let block = span(left).x >> arguments.scale;
        let mask = left & columns_before(i32((block + 1u) * side));
        let low = countOneBits(ones & mask) + 2u * countOneBits(twos & mask);
        put(blocks, block, sum(low + 4u * countOneBits(fours & mask) + 8u * countOneBits(eights & mask)));
        left ^= mask;
    }
}
