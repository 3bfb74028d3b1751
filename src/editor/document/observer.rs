//! Looks at the board when it is fit to be seen: for readings, for a comparison, and for drawing.

use super::player::Player;
use super::scene::{Motion, Scene};
use super::state::State;
use crate::editor::compare::comparison::Comparison;
use crate::editor::editing::probe::Probe;
use crate::editor::event::Event;
use crate::editor::history::moment::Moment;
use crate::editor::playback::live_count::LiveCount;
use crate::engine::EngineError;

#[derive(Default)]
pub(super) struct Observer {
    pub(super) probe: Probe,
    pub(super) live_count: LiveCount,
    pub(super) comparison: Option<Comparison>,
    pub(super) has_warned_of_size: bool,
}

fn is_between_steps(player: &Player) -> bool {
    player.state.is_settled() && player.playback.goal().is_none()
}

impl Observer {
    /// The two are shown, and move on, only together.
    pub(super) fn is_level_with_other(&self, player: &Player) -> bool {
        self.comparison.as_ref().is_none_or(|comparison| comparison.is_at(player.simulation.engine().generation()))
    }

    pub(super) fn is_comparison_due(&self, player: &Player) -> bool {
        let has_work = |comparison: &Comparison| comparison.has_work(player.history.place(), player.playback.is_on());
        player.is_shown && player.state.is_settled() && self.comparison.as_ref().is_some_and(has_work)
    }

    pub(super) fn work_on_comparison(&mut self, player: &mut Player) -> Result<(), EngineError> {
        let (true, Some(comparison)) = (self.is_comparison_due(player), &mut self.comparison) else { return Ok(()) };
        let outcome = comparison.work(player.history.place(), player.playback.is_on(), &mut player.simulation);
        if !matches!(outcome, Ok(()) | Err(EngineError::DeviceLost(_))) {
            self.comparison = None;
            player.events.push(Event::ComparisonEnded);
        }
        outcome
    }

    fn is_presentable(&self, player: &Player) -> bool {
        let is_passing = player.state.seek().is_some_and(|seek| seek.is_load() || !seek.is_long());
        let engine = player.simulation.engine();
        let is_flash = player.playback.hides_odd_generations(engine.rule()) && engine.generation() % 2 == 1;
        player.is_shown && player.position().is_some() && !is_passing && !is_flash && self.is_level_with_other(player)
    }

    /// The moment to take a reading of.
    pub(super) fn due_reading(&self, player: &Player) -> Option<Moment> {
        let position = player.position()?;
        (self.is_presentable(player) && player.readings.is_due(position, is_between_steps(player))).then_some(position)
    }

    pub(super) fn take_readings(&mut self, player: &mut Player) -> Result<(), EngineError> {
        if let Some(position) = player.position()
            && self.is_presentable(player)
            && is_between_steps(player)
        {
            self.probe.look(position, player.simulation.engine_mut())?;
            let engine = player.simulation.engine_mut();
            let is_affordable = player.history.checkpoints().can_hold(engine);
            self.live_count.take(position, player.playback.is_on(), is_affordable, engine)?;
        }
        let Some(position) = self.due_reading(player) else { return Ok(()) };
        let is_between_steps = is_between_steps(player);
        player.readings.take(position, is_between_steps, player.simulation.engine_mut(), &player.history)?;
        if matches!(player.state, State::Running) {
            player.readings.measure_rate(position.generation);
        }
        if !self.has_warned_of_size && !player.history.checkpoints().can_hold(player.simulation.engine()) {
            self.has_warned_of_size = true;
            let notice = "This board is too large for checkpoints: going back replays it from its start.";
            player.notice(notice);
        }
        Ok(())
    }

    /// What there is to draw, for a view that compares with `lag` generations before. `None` if hidden, or with no whole cells.
    pub(super) fn scene<'a>(&'a mut self, player: &'a mut Player, lag: u64) -> Option<Scene<'a>> {
        if !player.is_shown {
            return None;
        }
        player.playback.set_lag(lag);
        let motion = match player.state {
            State::Idle => Motion::Paused,
            State::Running => Motion::Running { goal: player.playback.goal() },
            _ => Motion::Seeking,
        };
        Some(Scene {
            position: player.position()?,
            motion,
            is_presentable: self.is_presentable(player),
            reading: player.readings.latest(),
            history: &player.history,
            simulation: &mut player.simulation,
            comparison: self.comparison.as_mut(),
        })
    }
}
