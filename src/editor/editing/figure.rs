//! Rectangles and ellipses.

use crate::engine::EngineError;
use crate::life::{Blend, Cells, CellsBuilder, Point, Rect};

/// An ellipse is made row by row, and shares no nodes.
const LONGEST_ELLIPSE: u64 = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    Rectangle,
    Ellipse,
}

impl Figure {
    /// The figure that fills `area`: its outline of this `thickness`, or with none all of it.
    pub(super) fn cells(self, area: Rect, thickness: Option<u32>) -> Result<Cells, EngineError> {
        let is_hollow = |thickness: &i64| 2 * (*thickness as u64) < area.width().min(area.height());
        let thickness = thickness.map(i64::from).filter(is_hollow);
        match self {
            Self::Rectangle => {
                let hole = thickness.map(|thickness| Cells::filled(area.grown(-thickness)));
                Ok(Cells::filled(area).blend(&hole.unwrap_or_default(), Blend::Erase))
            }
            Self::Ellipse if area.width().max(area.height()) > LONGEST_ELLIPSE => {
                Err(EngineError::Unsupported(format!("an ellipse is at most {LONGEST_ELLIPSE} cells across")))
            }
            Self::Ellipse => Ok(ellipse(area, thickness)),
        }
    }
}

fn ellipse(area: Rect, thickness: Option<i64>) -> Cells {
    let (width, height) = (area.width() as i64, area.height() as i64);
    // The cells of a row that lie outside it, on either side. Every row and column keeps at least one.
    let margin = |row: i64| {
        let from_middle = (2 * row + 1 - height).abs();
        let half_chord =
            if from_middle <= 1 { 1.0 } else { (1.0 - (from_middle as f64 / height as f64).powi(2)).sqrt() };
        let outside = ((1.0 - half_chord) * width as f64 / 2.0).round() as i64;
        if (0..height).contains(&row) { outside.min((width - 1) / 2) } else { width }
    };
    let mut builder = CellsBuilder::default();
    for row in 0..height {
        let outer = margin(row);
        // The outline reaches as far in as the rows above and below it begin, so that it has no gaps.
        let inner = thickness.map_or(width, |it| (outer + it).max(margin(row - it)).max(margin(row + it)));
        let inner = inner.min(width - outer);
        for run in [outer..inner, width - inner..width - outer] {
            builder.insert_run(Point::new(area.left + run.start, area.top + row), (run.end - run.start) as u64);
        }
    }
    builder.finish()
}
