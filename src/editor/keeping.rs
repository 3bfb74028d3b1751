//! When the work is written to its recovery file.

use std::time::{Duration, Instant};

use super::change::Change;
use super::history::{ChapterId, Moment};
use super::jobs::Role;
use super::{Document, Editor, Event, Recovery};
use crate::engine::{Engine, EngineError};
use crate::formats::remedy;
use crate::life::{Rect, Seed, Start};

/// The wait after an edit, which lets a stroke end.
const DELAY: Duration = Duration::from_secs(1);
/// The wait between two writes, in writes: they take under a twentieth of the time.
const WAIT_A_WRITE: u32 = 20;
/// A larger board is kept only while it has unsaved edits.
const LARGEST_LAST_WORK: u64 = 32 << 20;

pub(super) struct Keeper {
    /// Away while a write is under way.
    recovery: Option<Recovery>,
    /// The state that was last written, and whether it was unsaved.
    kept: (Moment, bool),
    changed: Option<Instant>,
    not_before: Instant,
    /// The edited pattern that the run set out from, which reset leads back to.
    start: Option<(ChapterId, Start)>,
    is_failing: bool,
}

impl Keeper {
    pub(super) fn new(recovery: Option<Recovery>, place: Moment) -> Self {
        Self {
            recovery,
            kept: (place, false),
            changed: None,
            not_before: Instant::now(),
            start: None,
            is_failing: false,
        }
    }
}

impl Editor {
    /// Holds on to an edited starting pattern before it runs, so that a crash cannot take it.
    pub(super) fn keep_start(&mut self) -> Result<(), EngineError> {
        let place = self.history.place();
        let is_edited_start =
            place.generation == self.history.first_generation() && self.history.current().parent.is_some();
        let is_new = self.keeper.start.as_ref().is_none_or(|(chapter, _)| *chapter != place.chapter);
        if is_edited_start && is_new && self.now == Some(place) && self.engine.copy_bytes() <= LARGEST_LAST_WORK {
            self.keeper.start = Some((place.chapter, self.snapshot()?));
        }
        Ok(())
    }

    /// The pattern that reset leads to, where it is at hand.
    fn starting_pattern(&self) -> Option<Start> {
        let chapter = self.history.moment_at(0).chapter;
        match (&self.history.chapter(chapter).change, &self.keeper.start) {
            (Change::Load(Start { seed: Seed::Soup(soup), .. }), _)
                if soup.area.area() / 8 > LARGEST_LAST_WORK.into() =>
            {
                None
            }
            (Change::Load(start), _) => Some(start.clone()),
            (_, Some((kept, start))) if *kept == chapter => Some(start.clone()),
            _ => None,
        }
    }

    fn needs_keeping(&self) -> bool {
        let (place, (kept, was_unsaved)) = (self.history.place(), self.keeper.kept);
        // A run alone can be repeated, so it is not worth a write until it stops.
        let has_changed = if self.playback.is_running() { place.chapter != kept.chapter } else { place != kept };
        has_changed || was_unsaved != self.history.is_unsaved()
    }

    pub(super) fn keeping_due(&self) -> Option<Instant> {
        self.keeper.recovery.as_ref().filter(|_| self.now.is_some() && self.needs_keeping())?;
        Some(self.keeper.changed.map_or(Instant::now(), |changed| self.keeper.not_before.max(changed + DELAY)))
    }

    pub(super) fn keep_safe(&mut self) -> Result<(), EngineError> {
        if self.keeping_due().is_some() {
            self.keeper.changed.get_or_insert_with(Instant::now);
        }
        if self.keeping_due().is_some_and(|due| due <= Instant::now()) { self.keep_now() } else { Ok(()) }
    }

    fn keep_now(&mut self) -> Result<(), EngineError> {
        let Some(now) =
            self.now.filter(|_| self.travel.as_ref().is_none_or(|travel| travel.is_long() && !travel.is_opening))
        else {
            return Ok(());
        };
        // On a long journey, only once it has passed the last edit.
        if now.chapter != self.history.place().chapter {
            return Ok(());
        }
        let (began, is_unsaved) = (Instant::now(), self.history.is_unsaved());
        (self.keeper.kept, self.keeper.changed) = ((self.history.place(), is_unsaved), None);
        let is_large = |engine: &mut dyn Engine| -> Result<bool, EngineError> {
            Ok(engine.copy_bytes() > LARGEST_LAST_WORK || engine.cells(Rect::WORLD)?.bytes() > LARGEST_LAST_WORK)
        };
        if !is_unsaved && (self.history.book().is_demonstration || is_large(self.engine.as_mut())?) {
            self.keeper.recovery.iter_mut().for_each(Recovery::discard);
            return Ok(());
        }
        let (present, label) = (self.snapshot()?, self.history.book().label.clone());
        let (start, later) = match self.starting_pattern().filter(|start| start.generation < present.generation) {
            Some(start) => (start, Some(present)),
            None => (present, None),
        };
        let document = Document { start, later, label, is_unsaved, is_demonstration: false };
        let Some(mut recovery) = self.keeper.recovery.take() else { return Ok(()) };
        self.spawn("Writing the recovery file", Role::Safeguards, move |_| {
            let outcome = recovery.store(&document);
            let not_before = Instant::now() + WAIT_A_WRITE * began.elapsed();
            Ok(Box::new(move |editor: &mut Editor| {
                (editor.keeper.recovery, editor.keeper.not_before) = (Some(recovery), not_before);
                let was_failing = std::mem::replace(&mut editor.keeper.is_failing, outcome.is_err());
                if let Some(error) = outcome.err().filter(|_| !was_failing) {
                    editor.events.push(Event::Error(format!("The recovery file was not written: {}.", remedy(&error))));
                }
                Ok(())
            }))
        });
        Ok(())
    }

    /// Finishes what is being written, and keeps the work for next time unless it was given up.
    pub(crate) fn close(&mut self, gives_up_unsaved: bool) {
        self.playback.pause();
        let is_dispensable = |role: Role| matches!(role, Role::Fetches | Role::Studies);
        self.jobs.iter().filter(|job| is_dispensable(job.role)).for_each(|job| job.progress.cancel());
        self.jobs.retain(|job| !is_dispensable(job.role));
        // A save that was asked for is worth waiting for, whatever is before it.
        if !self.waiting.iter().any(|action| matches!(action, super::Action::Save(_))) {
            self.waiting.clear();
            self.travel.iter().filter(|travel| travel.is_long()).for_each(|travel| travel.progress.cancel());
        }
        self.settle();
        if gives_up_unsaved && self.history.is_unsaved() {
            self.keeper.recovery.iter_mut().for_each(Recovery::discard);
        } else if self.needs_keeping() && self.keeper.recovery.is_some() {
            let outcome = self.keep_now();
            self.report(outcome);
            self.settle();
        }
    }
}
