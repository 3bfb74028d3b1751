//! When the work is written to its recovery file.

use std::time::{Duration, Instant};

use super::change::Change;
use super::document::{Label, Later};
use super::history::{ChapterId, Moment};
use super::jobs::Role;
use super::{Document, Editor, Event, Recovery};
use crate::engine::EngineError;
use crate::formats::remedy;
use crate::life::{Seed, Start};

/// The wait after an edit, which lets a stroke end.
const DELAY: Duration = Duration::from_secs(1);
/// The wait between two writes, in writes: they take under a twentieth of the time.
const WAIT_A_WRITE: u32 = 20;
/// How long closing waits for a load or a journey.
const LAST_CALL: Duration = Duration::from_millis(500);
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
    /// Set when the work in the file is no longer the work in the editor.
    must_let_go: bool,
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
            must_let_go: false,
        }
    }

    /// Leaves the file for another start: its work could not be opened, and was not given up.
    pub(super) fn let_go(&mut self) {
        self.must_let_go = true;
    }

    fn take_recovery(&mut self) -> Option<Recovery> {
        let mut recovery = self.recovery.take()?;
        if std::mem::take(&mut self.must_let_go) {
            recovery.let_go();
        }
        Some(recovery)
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
        // The file holds the edits that lie ahead on the timeline, and the present cells do not.
        if was_unsaved
            && self.history.is_unsaved()
            && kept.chapter == self.history.end().chapter
            && kept.chapter != place.chapter
        {
            return false;
        }
        // A run alone can be repeated, so it is not worth a write until it stops.
        let has_changed = if self.playback.is_running() { place.chapter != kept.chapter } else { place != kept };
        has_changed || was_unsaved != self.history.is_unsaved()
    }

    /// The present, unless the engine is on its way to the last edit or just passing through.
    fn keepable_moment(&self) -> Option<Moment> {
        let is_passing = self.travel.as_ref().is_some_and(|travel| !travel.is_long() || travel.is_opening);
        self.now.filter(|now| !is_passing && now.chapter == self.history.place().chapter)
    }

    pub(super) fn keeping_due(&self) -> Option<Instant> {
        self.keeper.recovery.as_ref().filter(|_| self.needs_keeping()).and(self.keepable_moment())?;
        Some(self.keeper.changed.map_or(Instant::now(), |changed| self.keeper.not_before.max(changed + DELAY)))
    }

    pub(super) fn keep_safe(&mut self) -> Result<(), EngineError> {
        if self.keeping_due().is_some() {
            self.keeper.changed.get_or_insert_with(Instant::now);
        }
        if self.keeping_due().is_some_and(|due| due <= Instant::now()) { self.keep_now() } else { Ok(()) }
    }

    /// For unsaved edits that are about to go out of view.
    pub(super) fn keep_without_delay(&mut self) -> Result<(), EngineError> {
        if !self.history.is_unsaved() || self.keeper.kept.0.chapter == self.history.place().chapter {
            return Ok(());
        }
        while self.jobs.iter().any(|job| job.role == Role::Safeguards) {
            std::thread::sleep(super::JOB_POLL);
            self.collect_jobs();
        }
        if self.keeping_due().is_some() { self.keep_now() } else { Ok(()) }
    }

    /// The work as it would be recovered; `None` if it is not worth keeping.
    fn keepsake(&mut self) -> Result<Option<Document>, EngineError> {
        let is_unsaved = self.history.is_unsaved();
        if !is_unsaved && (self.history.book().is_demonstration || self.engine.copy_bytes() > LARGEST_LAST_WORK) {
            return Ok(None);
        }
        let (present, label) = (self.snapshot()?, Label::clone(&self.history.book().label));
        // HashLife cannot tell the size beforehand.
        if !is_unsaved && present.cells().bytes() > LARGEST_LAST_WORK {
            return Ok(None);
        }
        let (start, later) = match self.starting_pattern().filter(|start| start.generation < present.generation) {
            Some(start) if self.history.has_only_run() => (start, Some(Later::Evolved(present))),
            Some(start) => (start, Some(Later::Edited(present))),
            None => (present, None),
        };
        Ok(Some(Document { start, later, label, is_unsaved, is_demonstration: false }))
    }

    fn keep_now(&mut self) -> Result<(), EngineError> {
        let began = Instant::now();
        (self.keeper.kept, self.keeper.changed) = ((self.history.place(), self.history.is_unsaved()), None);
        let keepsake = self.keepsake().inspect_err(|_| self.keeper.is_failing = true)?;
        let Some(mut recovery) = self.keeper.take_recovery() else { return Ok(()) };
        let Some(document) = keepsake else {
            recovery.discard();
            self.keeper.recovery = Some(recovery);
            return Ok(());
        };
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

    /// Finishes what is being saved, and keeps the work for next time unless it was given up.
    pub(crate) fn close(&mut self, gives_up_unsaved: bool) {
        self.jobs
            .iter()
            .filter(|job| matches!(job.role, Role::Studies | Role::Exports))
            .for_each(|job| job.progress.cancel());
        self.jobs.retain(|job| job.role != Role::Studies);
        let began = Instant::now();
        while self.has_work_in_hand() {
            self.playback.pause();
            if began.elapsed() > LAST_CALL {
                // The way back to a board is worth its time only for a save.
                if self.travel.take_if(|travel| travel.is_restoring() && self.waiting.is_empty()).is_some() {
                    self.now = None;
                }
                self.travel.iter().filter(|travel| !travel.is_restoring()).for_each(|travel| travel.progress.cancel());
                self.jobs.iter().filter(|job| job.role == Role::Fetches).for_each(|job| job.progress.cancel());
            }
            std::thread::sleep(self.rest().unwrap_or_default().min(super::JOB_POLL));
            self.work();
        }
        self.playback.pause();
        if gives_up_unsaved && self.history.is_unsaved() {
            self.keeper.take_recovery().iter_mut().for_each(Recovery::discard);
        } else if (self.needs_keeping() || self.keeper.is_failing)
            && self.keeper.recovery.is_some()
            && self.keepable_moment().is_some()
        {
            self.keeper.is_failing = false;
            let outcome = self.keep_now();
            self.report(outcome);
            self.settle();
        }
    }
}
