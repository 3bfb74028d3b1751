//! Has the engine count what the window shows, and what the views that compare need of the past.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::past::Past;
use super::textures::Textures;
use super::viewing::Viewing;
use crate::editor::document::scene::{Motion, Scene};
use crate::editor::history::moment::Moment;
use crate::engine::{Counts, EngineError, Frame, Gpu};
use crate::life::{Colouring, View};

/// Numbers the runs of all tabs, so that no tab's frame seems to follow from another's.
static RUNS: AtomicU64 = AtomicU64::new(1);

/// What the last frame was.
#[derive(Clone, Copy)]
struct Shown {
    moment: Moment,
    view: View,
    lag: u64,
    lacks_past: bool,
    run: u64,
}

pub(super) struct Presenter {
    textures: Textures,
    /// The last few moments that were counted.
    recent: Vec<(Moment, Arc<Counts>)>,
    past: Option<Past>,
    shown: Option<Shown>,
}

impl Presenter {
    pub(super) fn new(gpu: Gpu, colouring: Colouring) -> Self {
        Self { textures: Textures::new(gpu, colouring), recent: Vec::new(), past: None, shown: None }
    }

    /// Whether the past of the last frame is being looked for, or can now be.
    pub(super) fn has_work(&self, scene: &Scene<'_>) -> bool {
        if let Some(past) = &self.past {
            return past.is_replaying();
        }
        let lacks_past = self.shown.is_some_and(|shown| shown.lacks_past && shown.moment == scene.position);
        lacks_past && scene.motion == Motion::Paused && scene.is_presentable
    }

    /// A new frame, if there is anything new to show and the window has room for it.
    pub(super) fn frame(
        &mut self,
        scene: &mut Scene<'_>,
        viewing: &Viewing,
        has_room: bool,
    ) -> Result<Option<Frame>, EngineError> {
        let view = viewing.view_at(scene.position.generation);
        if may_become_the_past(scene, viewing.lag) {
            self.count(scene, view, viewing.lag)?;
        }
        let earlier = moment_to_compare_with(scene, viewing.lag);
        self.work_on_past(scene, earlier)?;
        if !has_room || !scene.is_presentable || self.is_shown(scene, viewing) || self.would_flicker(scene, viewing) {
            return Ok(None);
        }
        let counts = self.count(scene, view, viewing.lag)?;
        let earlier_counts = self.earlier_counts(earlier, view)?;
        let has_exact_past = earlier_counts.as_ref().is_some_and(|counts| counts.view() == view);
        let run = self.run_of(scene);
        let lacks_past = earlier.is_some() && !has_exact_past;
        self.shown = Some(Shown { moment: scene.position, view, lag: viewing.lag, lacks_past, run });
        let rule = scene.simulation.engine().rule().clone();
        Ok(Some(Frame { counts, earlier: earlier_counts, generation: scene.position.generation, rule, run }))
    }

    /// The view that `own` has, of the timeline that the document is compared with, if any.
    pub(super) fn other_frame(&mut self, scene: &mut Scene<'_>, own: &Frame) -> Option<Result<Frame, EngineError>> {
        let engine = scene.comparison.as_mut()?.engine()?;
        let counts = self.textures.fill(|counts| engine.draw(own.counts.view(), counts));
        let (generation, rule) = (engine.generation(), engine.rule().clone());
        Some(counts.map(|counts| Frame { counts, earlier: None, generation, rule, run: own.run }))
    }

    /// Whether the last frame shows all that a new one would.
    fn is_shown(&self, scene: &Scene<'_>, viewing: &Viewing) -> bool {
        let Some(shown) = self.shown else { return false };
        let has_found_past = shown.lacks_past && self.past.as_ref().is_some_and(|past| past.cells().is_some());
        let is_same_view = shown.view == viewing.view_at(scene.position.generation) && shown.lag == viewing.lag;
        shown.moment == scene.position && is_same_view && !has_found_past
    }

    /// In the middle of a step there is no past to compare with, so only an edit or a new view gets a frame.
    fn would_flicker(&self, scene: &Scene<'_>, viewing: &Viewing) -> bool {
        let Some(shown) = self.shown else { return false };
        let is_in_step = matches!(scene.motion, Motion::Running { goal: Some(_) });
        let has_only_run =
            shown.moment.revision == scene.position.revision && shown.view == viewing.view_at(shown.moment.generation);
        viewing.lag > 0 && is_in_step && has_only_run
    }

    fn run_of(&self, scene: &Scene<'_>) -> u64 {
        let is_continued =
            |shown: &Shown| shown.moment <= scene.position && shown.moment.revision >= scene.history.current().root;
        self.shown.filter(is_continued).map_or_else(|| RUNS.fetch_add(1, Relaxed), |shown| shown.run)
    }

    /// Replays towards `earlier`, if the board is paused and the last frame had to do without it.
    fn work_on_past(&mut self, scene: &Scene<'_>, earlier: Option<Moment>) -> Result<(), EngineError> {
        let (Some(earlier), Motion::Paused) = (earlier, scene.motion) else {
            self.past = None;
            return Ok(());
        };
        let is_needed = self.shown.is_some_and(|shown| shown.lacks_past);
        self.past.take_if(|past| past.moment() != earlier || (past.is_replaying() && !is_needed));
        match &mut self.past {
            Some(past) => past.work(),
            None if is_needed => self.past = Some(Past::begin(earlier, scene)?),
            None => {}
        }
        Ok(())
    }

    /// The counts at `earlier`: in this view if they can be had, or else in the one that they were made for.
    fn earlier_counts(&mut self, earlier: Option<Moment>, view: View) -> Result<Option<Arc<Counts>>, EngineError> {
        let counted = self.recent.iter().find(|(moment, _)| Some(*moment) == earlier).map(|(_, counts)| counts.clone());
        let is_exact = counted.as_ref().is_some_and(|counts| counts.view() == view);
        match self.past.as_ref().and_then(Past::cells) {
            // Only its counts are compared, so it needs no colours.
            Some(cells) if !is_exact => {
                self.textures.fill(|counts| counts.fill_from(cells, view, &Default::default())).map(Some)
            }
            _ => Ok(counted),
        }
    }

    /// The counts of the present cells, which are kept for `lag` generations.
    fn count(&mut self, scene: &mut Scene<'_>, view: View, lag: u64) -> Result<Arc<Counts>, EngineError> {
        let present = scene.position;
        if let Some((_, counts)) =
            self.recent.iter().find(|(moment, counts)| *moment == present && counts.view() == view)
        {
            return Ok(counts.clone());
        }
        let needed = present.generation.saturating_sub(lag)..present.generation;
        self.recent.retain(|(moment, _)| needed.contains(&moment.generation));
        let counts = self.textures.fill(|counts| scene.simulation.engine_mut().draw(view, counts))?;
        self.recent.push((present, counts.clone()));
        Ok(counts)
    }
}

/// Whether a later frame may compare with the present cells.
fn may_become_the_past(scene: &Scene<'_>, lag: u64) -> bool {
    match scene.motion {
        Motion::Paused | Motion::Running { goal: None } => lag > 0,
        Motion::Running { goal: Some(goal) } => lag > 0 && goal == scene.position.generation + lag,
        Motion::Seeking => false,
    }
}

fn moment_to_compare_with(scene: &Scene<'_>, lag: u64) -> Option<Moment> {
    let generation = scene.position.generation.checked_sub(lag)?;
    (lag > 0 && generation >= scene.history.first_generation()).then(|| scene.history.moment_at(generation))
}
