//! Totals and distant views of the tiles, with no copy of their cells.

use super::surface::{HALO, WIDTH, area_at, window_at};
use super::tiles::{Number, Tiles};
use super::transfer::tiles_in;
use crate::engine::contract::{Summary, occurring_states};
use crate::engine::vectors::Vectors;
use crate::life::{self, Leaf, Rect, Rule, View};

/// A tile is made of whole squares of side `2^BLOCK_LEVEL`, and so is a block of a view from this scale on.
pub(super) const BLOCK_LEVEL: u32 = 4;
const BLOCK: usize = 1 << BLOCK_LEVEL;

pub(super) fn summary(tiles: &Tiles, vectors: Vectors) -> Summary {
    let mut summary = Summary::default();
    for number in tiles.numbers() {
        let rows = tiles.plane(number, 0);
        let (population, columns) = vectors.run(
            #[inline(always)]
            || rows.iter().fold((0, 0), |(count, any), row| (count + u64::from(row.count_ones()), any | row)),
        );
        let is_live = |row: &u64| *row != 0;
        let Some((top, bottom)) = rows.iter().position(is_live).zip(rows.iter().rposition(is_live)) else { continue };
        let place = tiles.tile(number).place;
        let bounds = Rect::new(columns.trailing_zeros().into(), top as i64, columns.ilog2().into(), bottom as i64)
            .moved(window_at(place).left, area_at(place).top);
        summary.population += u128::from(population);
        summary.bounds = Some(summary.bounds.map_or(bounds, |known| known.union(bounds)));
    }
    summary
}

fn for_each_state(tiles: &Tiles, number: Number, mut visit: impl FnMut(u8, &Leaf)) {
    if tiles.planes == 1 {
        return visit(1, tiles.plane(number, 0));
    }
    let planes: Vec<Leaf> = (0..tiles.planes).map(|index| *tiles.plane(number, index)).collect();
    life::for_each_state(&planes, &mut visit);
}

pub(super) fn state_counts(tiles: &Tiles) -> Vec<(u8, u128)> {
    let mut counts = [0; 256];
    for number in tiles.numbers() {
        for_each_state(tiles, number, |state, rows| {
            counts[usize::from(state)] += u128::from(rows.iter().map(|row| row.count_ones()).sum::<u32>());
        });
    }
    occurring_states(counts)
}

/// The cells in each block of a view, and under a rule of many states their mean colour.
pub(super) fn blocks(
    tiles: &Tiles,
    view: View,
    rule: &Rule,
    palette: &[[u8; 3]; 256],
) -> (Vec<u64>, Option<Vec<[u8; 4]>>) {
    let width = view.width as usize;
    let mut counts = vec![0; width * view.height as usize];
    let mut sums = vec![[0.0_f32; 3]; if rule.states() > 2 { counts.len() } else { 0 }];
    let area = view.area();
    for (number, place) in tiles_in(tiles, area) {
        let corner = area_at(place).corner();
        for_each_state(tiles, number, |state, rows| {
            for (row, band) in rows.as_chunks::<BLOCK>().0.iter().enumerate() {
                let fields = band.iter().map(|row| counts_by_block(row >> HALO)).sum::<u64>();
                for column in 0..WIDTH / BLOCK {
                    let cell = corner.offset((column * BLOCK) as i64, (row * BLOCK) as i64);
                    let count = fields >> (column * BLOCK) & 0xffff;
                    if !area.contains(cell) {
                        continue;
                    }
                    let x = ((cell.x >> view.scale) - view.origin.x) as usize;
                    let index = ((cell.y >> view.scale) - view.origin.y) as usize * width + x;
                    counts[index] += count;
                    for (sum, part) in sums.get_mut(index).into_iter().flatten().zip(palette[usize::from(state)]) {
                        *sum += f32::from(part) * count as f32;
                    }
                }
            }
        });
    }
    let mean = |(sum, &count): (&[f32; 3], &u64)| {
        let [red, green, blue] = sum.map(|sum| (sum / count as f32) as u8);
        [red, green, blue, if count == 0 { 0 } else { u8::MAX }]
    };
    let colours = (rule.states() > 2).then(|| sums.iter().zip(&counts).map(mean).collect());
    (counts, colours)
}

/// The number of set bits in each 16 of a word.
fn counts_by_block(word: u64) -> u64 {
    let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
    let fours = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    let eights = (fours + (fours >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
    (eights + (eights >> 8)) & 0x00ff_00ff_00ff_00ff
}
