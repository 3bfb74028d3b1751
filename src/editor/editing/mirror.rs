//! The symmetry that strokes are repeated in.

use crate::editor::history::change::carried;
use crate::life::{Blend, Cells, Point, Rect, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mirror {
    pub(crate) symmetry: Symmetry,
    /// The one, two or four cells at its centre.
    pub(crate) centre: Rect,
}

impl Mirror {
    /// About the middle of `area`. `None` for no symmetry.
    pub(crate) fn new(symmetry: Symmetry, area: Rect) -> Option<Self> {
        let side = |cells: u64| 2 - cells % 2;
        let turns = symmetry.orientations().iter().any(|orientation| orientation.transpose);
        // Only a square maps onto itself in a quarter turn.
        let height = side(if turns { area.width() } else { area.height() });
        let corner: Point = area.corner().offset(((area.width() - 1) / 2) as i64, ((area.height() - 1) / 2) as i64);
        (symmetry != Symmetry::C1).then(|| Self { symmetry, centre: Rect::at(corner, side(area.width()), height) })
    }

    /// The cells with all their images, but for those that would be past the edge of the world.
    pub(super) fn repeat(self, cells: &Cells) -> Cells {
        let turns = self.symmetry.orientations().iter();
        let images = turns.filter_map(|&turn| carried(cells, self.centre, turn, self.centre.corner()).ok());
        images.fold(Cells::default(), |all, image| all.blend(&image, Blend::Or))
    }
}
