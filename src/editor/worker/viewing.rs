//! What the window wants to see of a document.

use crate::life::{Colouring, Point, View};

/// What the window wants to see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewing {
    pub(crate) view: View,
    /// How many generations back the view compares with; 0 if it does not.
    pub(crate) lag: u64,
    pub(crate) drift: Option<Drift>,
    /// The most blocks along a side of the minimap, if one is shown.
    pub(crate) minimap_blocks: Option<u32>,
    pub(crate) colouring: Colouring,
}

/// The motion of a view that follows a spaceship.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Drift {
    pub(crate) displacement: Point,
    pub(crate) period: u64,
    /// The generation at which the view is where it says.
    pub(crate) generation: u64,
}

impl Drift {
    /// How far it has gone by `generation`, in whole cells and a fraction, which stays exact however far that is.
    pub(crate) fn distance_at(self, generation: u64) -> [(i64, f64); 2] {
        let time = i128::from(generation) - i128::from(self.generation);
        let period = i128::from(self.period);
        [self.displacement.x, self.displacement.y].map(|cells| {
            let far = i128::from(cells) * time;
            (far.div_euclid(period) as i64, far.rem_euclid(period) as f64 / period as f64)
        })
    }
}

impl Viewing {
    pub(super) fn view_at(&self, generation: u64) -> View {
        let [dx, dy] = self.drift.map_or([0; 2], |drift| drift.distance_at(generation).map(|(cells, _)| cells));
        // By whole pairs of blocks, which the renderer merges.
        View { origin: self.view.origin.offset(dx >> self.view.scale & !1, dy >> self.view.scale & !1), ..self.view }
    }
}
