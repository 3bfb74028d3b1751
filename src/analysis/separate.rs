//! Splits cells into the parts that evolve as if the others were not there.
//!
//! Each connected piece starts with a label of its own, which its descendants inherit. Wherever a
//! cell sees several labels, and its fate is not what they would each have made it alone, they merge.
//! So a pulsar's twelve pieces become one part, while two blocks side by side stay two.

use rustc_hash::FxHashMap;

use crate::life::{Cancelled, Point, Progress, Rule, Table};

const OFFSETS: [(i64, i64); 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A union-find forest.
struct Labels(Vec<u32>);

impl Labels {
    fn find(&mut self, mut label: u32) -> u32 {
        while self.0[label as usize] != label {
            self.0[label as usize] = self.0[self.0[label as usize] as usize];
            label = self.0[label as usize];
        }
        label
    }

    fn merge(&mut self, a: u32, b: u32) -> u32 {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
        a.min(b)
    }
}

/// Each cell with the number of its connected piece, which is below the number of cells.
pub(super) fn pieces(cells: &[Point]) -> FxHashMap<Point, u32> {
    let mut pieces: FxHashMap<Point, u32> = cells.iter().copied().zip(0..).collect();
    let mut labels = Labels((0..cells.len() as u32).collect());
    for (cell, &label) in &pieces {
        for other in OFFSETS[..4].iter().filter_map(|&(dx, dy)| pieces.get(&cell.offset(dx, dy))) {
            labels.merge(label, *other);
        }
    }
    pieces.values_mut().for_each(|label| *label = labels.find(*label));
    pieces
}

/// The independent parts as they stand after running `generations`, each in a fixed order.
pub(super) fn parts_after(
    pieces: &FxHashMap<Point, u32>,
    rule: &Rule,
    generations: std::ops::Range<u64>,
    progress: &Progress,
) -> Result<Vec<Vec<Point>>, Cancelled> {
    let mut labels = Labels((0..pieces.len() as u32).collect());
    let mut live = pieces.clone();
    // A cell's live neighbourhood, and the label of all of it, unless there are several.
    let mut seen: FxHashMap<Point, (u16, Option<u32>)> = FxHashMap::default();
    for generation in generations.clone() {
        progress.report(generation - generations.start, generations.end - generations.start)?;
        let step = rule.step_from(generation);
        for (cell, &label) in &live {
            for (dx, dy) in OFFSETS {
                let (cells, only) = seen.entry(cell.offset(-dx, -dy)).or_insert((0, Some(label)));
                *cells |= Table::bit(dx, dy) as u16;
                *only = only.filter(|&only| only == label);
            }
        }
        let next = seen.drain().filter_map(|(cell, (cells, only))| {
            let is_alive = step.get(cells.into());
            let label = only.or_else(|| arbitrate(cell, is_alive, step, &live, &mut labels))?;
            is_alive.then(|| (cell, labels.find(label)))
        });
        live = next.collect::<Vec<_>>().into_iter().collect();
    }
    let mut labelled: Vec<(u32, Point)> = live.into_iter().map(|(cell, label)| (labels.find(label), cell)).collect();
    labelled.sort_unstable();
    Ok(labelled.chunk_by(|a, b| a.0 == b.0).map(|part| part.iter().map(|&(_, cell)| cell).collect()).collect())
}

/// The label for a cell that sees several, merging them if they interfere.
fn arbitrate(
    cell: Point,
    is_alive: bool,
    step: Table,
    live: &FxHashMap<Point, u32>,
    labels: &mut Labels,
) -> Option<u32> {
    let around = OFFSETS.map(|(dx, dy)| live.get(&cell.offset(dx, dy)).map(|&label| labels.find(label)));
    let alone = |label: u32| {
        OFFSETS
            .iter()
            .zip(around)
            .filter(|(_, other)| *other == Some(label))
            .map(|(&(dx, dy), _)| Table::bit(dx, dy))
            .sum()
    };
    let mut parents = around.into_iter().flatten().filter(|&label| step.get(alone(label)));
    let parent = parents.next();
    if parent.is_some() == is_alive && parents.all(|other| Some(other) == parent) {
        return parent;
    }
    around.into_iter().flatten().reduce(|a, b| labels.merge(a, b))
}
