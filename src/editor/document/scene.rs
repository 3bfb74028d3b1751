//! What drawing may see of a document.

use crate::editor::compare::comparison::Comparison;
use crate::editor::history::moment::Moment;
use crate::editor::history::tree::History;
use crate::editor::playback::readings::Reading;
use crate::editor::simulation::Simulation;

pub(crate) struct Scene<'a> {
    pub(crate) history: &'a History,
    pub(crate) simulation: &'a mut Simulation,
    pub(crate) comparison: Option<&'a mut Comparison>,
    /// Where the engine's cells are.
    pub(crate) position: Moment,
    pub(crate) motion: Motion,
    /// Whether the cells are worth showing: not in the middle of a short replay, or of a flash.
    pub(crate) is_presentable: bool,
    pub(crate) reading: Option<Reading>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Motion {
    Paused,
    /// With the generation that the step in hand ends at, if it is in the middle of one.
    Running {
        goal: Option<u64>,
    },
    Seeking,
}
