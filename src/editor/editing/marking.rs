//! Changing the marks of a History or Super rule, and none of its live cells.

use super::recorder::Recorder;
use crate::engine::EngineError;
use crate::life::Rect;

const ENVELOPE: u8 = 2;
const MARKED_ALIVE: u8 = 3;
const WALL: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Marking {
    Mark,
    Unmark,
    ClearEnvelope,
}

impl Marking {
    fn new_state(self, state: u8) -> u8 {
        let is_alive = state % 2 == 1;
        match self {
            Self::Mark if is_alive => MARKED_ALIVE,
            Self::Unmark if state != ENVELOPE && state != WALL => is_alive.into(),
            Self::ClearEnvelope if state == ENVELOPE => 0,
            _ => state,
        }
    }

    pub(crate) fn apply(self, recorder: &mut Recorder<'_>, area: Rect) -> Result<(), EngineError> {
        if !recorder.engine().rule().has_history() {
            return Err(EngineError::Unsupported("only a History or Super rule has marks".into()));
        }
        let before = recorder.simulation().cells_in(area)?;
        recorder.exchange(&before, &before.mapped(|state| self.new_state(state)))
    }
}
