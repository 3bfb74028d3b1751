//! Gives the document's engine up while it is hidden or its device is lost, and brings it back.

use super::player::Player;
use super::state::State;
use crate::editor::event::Event;
use crate::editor::history::seek::Seek;
use crate::editor::memory::MemoryShare;
use crate::engine::{EngineError, EngineKind, EngineSetup};

pub(super) struct Suspension {
    memory: MemoryShare,
}

impl Suspension {
    pub(super) fn new(memory: MemoryShare) -> Self {
        Self { memory }
    }

    /// What the checkpoints of the documents with no engine take.
    pub(super) fn suspended_bytes(&self) -> u64 {
        self.memory.suspended_bytes()
    }

    /// Whether a checkpoint could hold the cells while the document has no engine.
    pub(super) fn can_keep_cells(&self, player: &Player) -> bool {
        player.simulation.engine().copy_bytes() <= self.memory.room_to_suspend()
    }

    /// A large board is not loaded while another tab still has its engine.
    pub(super) fn waits_for_memory(&self, player: &Player) -> bool {
        let is_held_up =
            |seek: &Seek| seek.progress().check().is_ok() && self.memory.is_crowded_for(|| seek.bytes_to_load());
        player.is_shown && player.state.seek().is_some_and(is_held_up)
    }

    pub(super) fn suspend(&mut self, player: &mut Player) -> Result<(), EngineError> {
        let position = player.position();
        self.memory.give_up_engine(|room| {
            let engine = player.simulation.engine_mut();
            let kept = match player.history.pack(position, engine, room) {
                Err(lost @ EngineError::DeviceLost(_)) => return Err(lost),
                // A replay can stand in for cells that could not be copied.
                packed => packed.or_else(|_| player.history.pack(None, engine, room))?,
            };
            player.simulation.release_engine();
            Ok(kept)
        })?;
        player.state = State::Suspended(std::mem::take(&mut player.state).into_seek());
        Ok(())
    }

    pub(super) fn wake(&mut self, player: &mut Player) {
        if player.state.is_suspended() {
            let seek = std::mem::take(&mut player.state).into_seek();
            self.memory.hold_engine();
            player.restart_engine(seek);
        }
    }

    /// Gives a new document its first engine, with no falling back to another kind.
    pub(super) fn begin_awake(&mut self, player: &mut Player) -> Result<(), EngineError> {
        self.memory.hold_engine();
        player.simulation.renew_engine()?;
        player.is_shown = true;
        player.arrive();
        Ok(())
    }
}

pub(super) fn lose_device(player: &mut Player) {
    if !player.state.has_lost_device() {
        player.state = State::WithoutDevice(Box::new(std::mem::take(&mut player.state)));
    }
}

/// Drops the engine, once main memory has what can be saved of the cells.
pub(super) fn release_device(player: &mut Player) {
    if let State::WithoutDevice(interrupted) = &mut player.state {
        player.state = std::mem::take(interrupted);
    }
    if let Some(position) = player.position()
        && player.simulation.engine().kind() != EngineKind::Gpu
    {
        // Without this one, an earlier checkpoint serves.
        player.history.checkpoints_mut().take(position, player.simulation.engine_mut()).ok();
    }
    player.simulation.set_setup(&player.simulation.setup().without_gpu());
    player.simulation.release_engine();
    let interrupted = match std::mem::take(&mut player.state) {
        State::Suspended(seek) => State::Suspended(seek),
        State::Loading(seek) => State::Loading(seek.restarted(&player.history)),
        _ => State::Replaying(Seek::restore(&player.history)),
    };
    player.state = State::WithoutDevice(Box::new(interrupted));
}

/// Goes on with a new device, from the latest state that main memory holds, and with every edit.
/// The old one must have been released.
pub(super) fn move_to_device(player: &mut Player, setup: &EngineSetup) {
    player.simulation.set_setup(setup);
    if let State::WithoutDevice(interrupted) = &mut player.state {
        player.state = std::mem::take(interrupted);
    }
    if player.state.is_suspended() {
        return player.simulation.release_engine();
    }
    player.pause();
    let load = std::mem::take(&mut player.state).into_seek().filter(Seek::is_load);
    let place = player.history.place();
    let opening = player.history.opening_of(place.revision);
    let latest = player.history.checkpoints().before(place).map_or(opening, |(kept, _)| kept);
    player.history.go_to(latest);
    player.restart_engine(load);
    player.events.push(Event::Error(format!(
        "The graphics device was lost and has been rebuilt. The board is restored at generation {}.",
        latest.generation
    )));
}
