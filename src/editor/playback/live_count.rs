//! The live cells of a History or Super rule, whose population counts the marks too.

use std::time::Instant;

use crate::editor::history::moment::Moment;
use crate::engine::{Engine, EngineError};

/// Some engines read every cell for it, so a run waits for so many times as long as the last count took.
const REST_PER_COUNT: u32 = 20;

/// With its moment, and the time from which a run may be counted again.
#[derive(Default)]
pub(crate) struct LiveCount(Option<(u128, Moment, Instant)>);

impl LiveCount {
    pub(crate) fn latest(&self) -> Option<u128> {
        self.0.map(|(count, ..)| count)
    }

    /// The engine is at `moment`.
    pub(crate) fn take(
        &mut self,
        moment: Moment,
        is_running: bool,
        is_affordable: bool,
        engine: &mut dyn Engine,
    ) -> Result<(), EngineError> {
        let began = Instant::now();
        if !engine.rule().has_history() || !is_affordable {
            self.0 = None;
        } else if self.0.is_none_or(|(_, counted, next)| counted != moment && (!is_running || next <= began)) {
            let live = engine.state_counts()?.into_iter().filter(|(state, _)| state % 2 == 1).map(|(_, cells)| cells);
            self.0 = Some((live.sum(), moment, Instant::now() + REST_PER_COUNT * began.elapsed()));
        }
        Ok(())
    }
}
