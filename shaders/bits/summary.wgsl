// Counts the live cells in a band of 16 rows.

#import constants
#import bits/cells
#import common/edges
#import common/survey
#import common/words

fn summarise_band(slot: u32, band: u32) -> Band {
    let edges = board_edges(slot);
    let board_columns = columns(edges.x, edges.z);
    var live_columns = vec4u();
    var live_rows = NO_SPAN;
    // A nibble of each word holds a quarter of a block's row; bytes collect the nibbles' counts.
    var even = vec4u();
    var odd = vec4u();
    for (var row = band * 16u; row < band * 16u + 16u; row++) {
        let cells = select(vec4u(), load_row(slot, row) & board_columns, is_board_row(edges, i32(row)));
        live_columns |= cells;
        live_rows = select(live_rows, vec2u(min(live_rows.x, row), row), any_set(cells));
        let pairs = cells - ((cells >> vec4u(1u)) & vec4u(0x55555555u));
        let nibbles = (pairs & vec4u(0x33333333u)) + ((pairs >> vec4u(2u)) & vec4u(0x33333333u));
        even += nibbles & vec4u(0x0f0f0f0fu);
        odd += (nibbles >> vec4u(4u)) & vec4u(0x0f0f0f0fu);
    }
    let low = vec4u(0x00ff00ffu);
    let blocks = vec4u(sum(even & low), sum(odd & low), sum((even >> vec4u(8u)) & low), sum((odd >> vec4u(8u)) & low));
    return Band(blocks, select(NO_SPAN, span(live_columns), any_set(live_columns)), live_rows);
}
