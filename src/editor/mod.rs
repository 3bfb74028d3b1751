//! The open document and everything that can be done to it. It needs no window.
//!
//! Input becomes an [`Action`]. [`Editor::apply`] is the one place that acts on it, and
//! [`Editor::work`] does whatever takes time, a slice at a go. A [`Worker`] runs both off the UI thread.

mod action;
mod change;
mod dispatch;
mod document;
mod editing;
mod files;
mod floating;
mod history;
mod jobs;
mod keeping;
mod playback;
mod presenter;
mod recovery;
mod recovery_file;
mod replay;
mod status;
mod storage;
mod stroke;
mod travel;
mod worker;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub(crate) use action::{Action, Gesture, PasteMode};
pub(crate) use document::Document;
pub(crate) use floating::{Floating, Ghost};
pub(crate) use jobs::{COUNTING, Chore, IDENTIFYING};
pub(crate) use playback::Speed;
pub(crate) use presenter::{Drift, Viewing};
pub(crate) use recovery::Recovery;
pub(crate) use status::{Event, Status};
pub(crate) use storage::{Folders, set_aside};
pub(crate) use stroke::{MAX_BRUSH, dab};
pub(crate) use worker::Worker;

use crate::engine::{Engine, EngineError, EngineKind, EngineSetup, Summary};
use crate::life::{Cells, Rect};
use history::{History, Moment};

/// How long stepping goes on before input is looked at again.
pub(crate) const SLICE: Duration = Duration::from_millis(10);
/// How often background jobs are asked whether they have finished.
const JOB_POLL: Duration = Duration::from_millis(10);

pub(crate) struct Editor {
    setup: EngineSetup,
    engine: Box<dyn Engine>,
    /// The engine that was asked for, which may be `Auto`.
    pinned: EngineKind,
    history: History,
    /// Where the engine's cells are in history; `None` while they cannot be trusted.
    now: Option<Moment>,
    travel: Option<travel::Travel>,
    playback: playback::Playback,
    selection: Option<Rect>,
    hand: editing::Hand,
    floating: Option<Floating>,
    foresight: floating::Foresight,
    jobs: Vec<jobs::Job>,
    /// Actions that wait for a load or a journey to end.
    waiting: VecDeque<Action>,
    keeper: keeping::Keeper,
    readings: status::Readings,
    events: Vec<Event>,
    has_lost_device: bool,
}

impl Editor {
    /// An editor on an empty board. With a `recovery`, work is kept safe there.
    pub(crate) fn new(setup: &EngineSetup, kind: EngineKind, recovery: Option<Recovery>) -> Result<Self, EngineError> {
        let history = History::new(History::budget_within(setup.main_memory_limit()));
        Ok(Self {
            setup: setup.clone(),
            engine: setup.engine(kind)?,
            pinned: kind,
            now: Some(history.place()),
            keeper: keeping::Keeper::new(recovery, history.place()),
            history,
            travel: None,
            playback: Default::default(),
            selection: None,
            hand: Default::default(),
            floating: None,
            foresight: Default::default(),
            jobs: Vec::new(),
            waiting: VecDeque::new(),
            readings: Default::default(),
            events: Vec::new(),
            has_lost_device: false,
        })
    }

    /// Does a slice of whatever is under way.
    pub(crate) fn work(&mut self) {
        self.collect_jobs();
        self.release_waiting();
        if self.has_lost_device {
            return;
        }
        let advance = if self.travel.is_some() { Self::travel_on } else { Self::play };
        for stage in [advance, Self::take_readings, Self::look_ahead, Self::keep_safe] {
            let outcome = stage(self);
            self.report(outcome);
        }
    }

    /// How long until there is work to do; `None` if only an action can bring some.
    pub(crate) fn rest(&self) -> Option<Duration> {
        let polling = (!self.jobs.is_empty()).then_some(JOB_POLL);
        if self.has_lost_device {
            return polling;
        }
        let can_release = self.waiting.front().is_some_and(|action| !self.must_wait(action));
        if self.travel.is_some() || can_release || self.wants_to_look_ahead() || self.readings_are_due() {
            return Some(Duration::ZERO);
        }
        let until = |due: Instant| due.saturating_duration_since(Instant::now());
        [polling, self.playback.due().map(until), self.keeping_due().map(until)].into_iter().flatten().min()
    }

    /// Whether an action has yet to have its effect, and can.
    fn has_work_in_hand(&self) -> bool {
        !self.has_lost_device && (self.travel.is_some() || !self.waiting.is_empty() || !self.jobs.is_empty())
    }

    /// Works until every action so far has had its effect.
    pub(crate) fn settle(&mut self) {
        self.work();
        while self.has_work_in_hand() {
            std::thread::sleep(self.rest().unwrap_or_default().min(JOB_POLL));
            self.work();
        }
    }

    /// The population and bounds of the present cells.
    pub(crate) fn summary(&mut self) -> Result<Summary, EngineError> {
        self.engine.summary()
    }

    /// The cells in `area`, or all of them, unless main memory could not hold a copy.
    fn cells_in(&mut self, area: Option<Rect>) -> Result<Cells, EngineError> {
        let area = area.unwrap_or(Rect::WORLD);
        self.check_copy_fits(area)?;
        self.engine.cells(area)
    }

    fn check_copy_fits(&self, area: Rect) -> Result<(), EngineError> {
        let (bytes, limit) =
            (u128::from(self.engine.copy_bytes()).min(area.area() / 6), self.setup.main_memory_limit());
        if bytes > limit.into() { Err(EngineError::MemoryLimit(limit)) } else { Ok(()) }
    }

    /// Stops the run on an error, and tells the user.
    fn report(&mut self, outcome: Result<(), EngineError>) {
        let Err(error) = outcome else { return };
        self.playback.pause();
        match error {
            EngineError::Cancelled(_) => {}
            EngineError::DeviceLost(_) => self.has_lost_device = true,
            error => self.events.push(Event::Error(sentence(&error))),
        }
    }
}

/// An engine's error is worded to follow a colon, and here it stands alone.
fn sentence(error: &EngineError) -> String {
    let mut text = format!("{error}.");
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text
}

#[cfg(test)]
pub(crate) mod tests;
