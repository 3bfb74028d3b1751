//! The cells under a brush that is drawn from one cell to another.

use crate::life::{Blend, Cells, CellsBuilder, Point, Rect};

pub(crate) const MAX_BRUSH: u32 = 64;
/// A longer line becomes a staircase, whose straight runs share their nodes. It can only have been
/// drawn from so far out that it looks the same.
const LONGEST_EXACT_LINE: u64 = 1 << 16;
const STAIRS: u64 = 64;

/// The square that a brush covers when it is on `cell`.
pub(crate) fn dab(cell: Point, brush: u32) -> Rect {
    let side = brush.clamp(1, MAX_BRUSH);
    let before = i64::from((side - 1) / 2);
    Rect::at(cell.offset(-before, -before), side.into(), side.into())
}

/// A line with no gaps, `brush` cells thick.
pub(super) fn line(from: Point, to: Point, brush: u32) -> Cells {
    let swept = |a: Point, b: Point| dab(a, brush).union(dab(b, brush));
    let part_way = |done: u64, total: u64| {
        let between = |a: i64, b: i64| {
            let (done, total) = (i128::from(done), i128::from(total.max(1)));
            (i128::from(a) + (2 * (i128::from(b) - i128::from(a)) * done + total).div_euclid(2 * total)) as i64
        };
        Point::new(between(from.x, to.x), between(from.y, to.y))
    };
    let length = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
    if length > LONGEST_EXACT_LINE {
        let runs = (0..STAIRS).flat_map(|stair| {
            let (a, b) = (part_way(stair, STAIRS), part_way(stair + 1, STAIRS));
            [swept(a, Point::new(b.x, a.y)), swept(Point::new(b.x, a.y), b)]
        });
        return runs.fold(Cells::default(), |cells, run| cells.blend(&Cells::filled(run), Blend::Or));
    }
    let mut builder = CellsBuilder::default();
    for cell in (0..=length).map(|done| part_way(done, length)) {
        let Some(dab) = dab(cell, brush).intersection(Rect::WORLD) else { continue };
        (dab.top..=dab.bottom).for_each(|y| builder.insert_run(Point::new(dab.left, y), dab.width()));
    }
    builder.finish()
}
