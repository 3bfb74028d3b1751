//! Has the engine count what the window shows, and what the views that compare need of the past.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::history::Moment;
use super::replay::Replay;
use super::{Editor, SLICE};
use crate::engine::{Counts, Engine, EngineError, EngineKind, Frame, Gpu};
use crate::life::{Cells, Point, Progress, Rect, View};

/// Textures that are kept for reuse once no frame shows them.
const SPARE_TEXTURES: usize = 6;

const MINIMAP_INTERVAL: Duration = Duration::from_millis(250);
/// A larger board's past is not replayed just to colour a paused view.
const LARGEST_HINDSIGHT: u64 = 64 << 20;

/// What the window wants to see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewing {
    pub(crate) view: View,
    /// How many generations back the view compares with; 0 if it does not.
    pub(crate) lag: u64,
    pub(crate) drift: Option<Drift>,
    /// The most blocks along a side of the minimap, if one is shown.
    pub(crate) minimap_blocks: Option<u32>,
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
        let (time, period) = (i128::from(generation) - i128::from(self.generation), i128::from(self.period));
        [self.displacement.x, self.displacement.y].map(|cells| {
            let far = i128::from(cells) * time;
            (far.div_euclid(period) as i64, far.rem_euclid(period) as f64 / period as f64)
        })
    }
}

impl Viewing {
    fn view_at(&self, generation: u64) -> View {
        let [dx, dy] = self.drift.map_or([0; 2], |drift| drift.distance_at(generation).map(|(cells, _)| cells));
        // By whole pairs of blocks, which the renderer merges.
        View { origin: self.view.origin.offset(dx >> self.view.scale & !1, dy >> self.view.scale & !1), ..self.view }
    }
}

/// The cells of a moment just past, worked out on the side.
enum Hindsight {
    Working(Replay, Box<dyn Engine>),
    Known(Cells),
    Unavailable,
}

pub(super) struct Presenter {
    gpu: Gpu,
    textures: Vec<Arc<Counts>>,
    /// The last few moments that were counted.
    recent: VecDeque<(Moment, Arc<Counts>)>,
    hindsight: Option<(Moment, Hindsight)>,
    /// The moment, view and lag of the last frame, and whether it lacked its past.
    shown: Option<((Moment, View, u64), bool)>,
    mapped: Option<(Moment, Instant)>,
    run: u64,
}

impl Presenter {
    pub(super) fn new(gpu: Gpu) -> Self {
        Self { gpu, textures: Vec::new(), recent: VecDeque::new(), hindsight: None, shown: None, mapped: None, run: 0 }
    }

    pub(super) fn is_working(&self) -> bool {
        matches!(self.hindsight, Some((_, Hindsight::Working(..))))
    }

    /// A new frame, if there is anything new to show and the window has room for it.
    pub(super) fn frame(
        &mut self,
        editor: &mut Editor,
        viewing: &Viewing,
        has_room: bool,
    ) -> Result<Option<Frame>, EngineError> {
        editor.playback.lag = viewing.lag;
        let Some(now) = editor.now.filter(|_| !editor.has_lost_device) else { return Ok(None) };
        let view = viewing.view_at(now.generation);
        let goal = editor.playback.goal();
        if viewing.lag > 0 && goal.is_none_or(|goal| goal == now.generation + viewing.lag) && editor.travel.is_none() {
            self.count(editor, now, view)?;
        }
        let past = now
            .generation
            .checked_sub(viewing.lag)
            .filter(|&past| viewing.lag > 0 && past >= editor.history.first_generation());
        let past = past.map(|generation| editor.history.moment_at(generation));
        let is_paused = !editor.playback.is_running() && editor.travel.is_none();
        let lacked_past = self.shown.is_some_and(|(_, lacked_past)| lacked_past);
        let has_learnt = self.look_back(editor, past.filter(|_| is_paused), lacked_past)?;

        let last = self.shown.map(|(last, _)| last);
        let is_same = last == Some((now, view, viewing.lag)) && !(lacked_past && has_learnt);
        // In the middle of a step there is no past to compare with, and the colours would flicker.
        let is_unripe = viewing.lag > 0
            && goal.is_some()
            && last.is_some_and(|(moment, shown, _)| {
                moment.chapter == now.chapter && shown == viewing.view_at(moment.generation)
            });
        if is_same || is_unripe || !has_room || !editor.is_presentable() {
            return Ok(None);
        }
        let counts = self.count(editor, now, view)?;
        let counted = self.recent.iter().find(|(moment, _)| Some(*moment) == past).map(|(_, counts)| counts.clone());
        let is_exact = past.is_none() || counted.as_ref().is_some_and(|counts| counts.view() == view);
        let known = match &self.hindsight {
            Some((_, Hindsight::Known(cells))) if !is_exact => Some(cells.clone()),
            _ => None,
        };
        let replayed = known.map(|cells| self.fill(|counts| counts.fill_from(&cells, view))).transpose()?;
        let root = editor.history.current().root;
        self.run += u64::from(last.is_none_or(|(moment, ..)| moment > now || moment.chapter < root));
        self.shown = Some(((now, view, viewing.lag), !is_exact && replayed.is_none()));
        let (generation, board) = (now.generation, editor.engine.rule().board());
        Ok(Some(Frame { counts, earlier: replayed.or(counted), generation, board, run: self.run }))
    }

    /// Whether the last frame was drawn without its past, which can now be looked for.
    pub(super) fn misses_past(&self, editor: &Editor) -> bool {
        let is_paused = !editor.playback.is_running() && editor.is_presentable() && editor.travel.is_none();
        let is_current =
            |((moment, ..), lacked_past): ((Moment, View, u64), bool)| lacked_past && Some(moment) == editor.now;
        is_paused && self.hindsight.is_none() && self.shown.is_some_and(is_current)
    }

    /// Works towards the cells at `past`, if they are `needed`. Tells whether they are known.
    fn look_back(&mut self, editor: &Editor, past: Option<Moment>, needed: bool) -> Result<bool, EngineError> {
        self.hindsight.take_if(|(moment, _)| Some(*moment) != past);
        let Some(past) = past.filter(|_| needed) else {
            self.hindsight.take_if(|(_, hindsight)| matches!(hindsight, Hindsight::Working(..)));
            return Ok(false);
        };
        let hindsight = match self.hindsight.take() {
            Some((_, Hindsight::Working(mut replay, mut engine))) => {
                let worked = replay.advance(engine.as_mut(), &mut None, SLICE, &Progress::default());
                match worked.and_then(|_| replay.is_done().then(|| engine.cells(Rect::WORLD)).transpose()) {
                    Ok(Some(cells)) => Hindsight::Known(cells),
                    Ok(None) => Hindsight::Working(replay, engine),
                    Err(_) => Hindsight::Unavailable,
                }
            }
            Some((_, settled)) => settled,
            None if editor.engine.copy_bytes() > LARGEST_HINDSIGHT => Hindsight::Unavailable,
            None => {
                let mut setup = editor.setup.clone();
                setup.memory_limit = Some(editor.history.budget);
                Hindsight::Working(Replay::plan(&editor.history, None, past), setup.engine(EngineKind::Auto)?)
            }
        };
        Ok(matches!(self.hindsight.insert((past, hindsight)), (_, Hindsight::Known(_))))
    }

    /// A small frame of the whole pattern, if the last one is out of date.
    pub(super) fn minimap(&mut self, editor: &mut Editor, blocks: u32) -> Result<Option<Frame>, EngineError> {
        let Some((now, _)) = editor.readings.latest.filter(|(now, _)| Some(*now) == editor.now) else {
            return Ok(None);
        };
        let is_moving = editor.playback.is_running() || editor.travel.is_some();
        let is_fresh =
            |(moment, when): (Moment, Instant)| moment == now || (is_moving && when.elapsed() < MINIMAP_INTERVAL);
        if !editor.is_presentable() || self.mapped.is_some_and(is_fresh) {
            return Ok(None);
        }
        self.mapped = Some((now, Instant::now()));
        let area = editor.readings.summary.bounds.unwrap_or(Rect::new(0, 0, 0, 0));
        let view = View::covering(area, blocks);
        let (left, top) = (view.origin.x & !1, view.origin.y & !1);
        let view = View {
            origin: Point::new(left, top),
            width: (view.width + 2) & !1,
            height: (view.height + 2) & !1,
            ..view
        };
        let mut counts = Counts::new(&self.gpu);
        editor.engine.draw(view, &mut counts)?;
        Ok(Some(Frame::new(counts, editor.engine.as_ref())))
    }

    fn count(&mut self, editor: &mut Editor, now: Moment, view: View) -> Result<Arc<Counts>, EngineError> {
        if let Some((_, counts)) = self.recent.iter().find(|(moment, counts)| *moment == now && counts.view() == view) {
            return Ok(counts.clone());
        }
        let lag = editor.playback.lag;
        let is_needed =
            |moment: &Moment| (now.generation.saturating_sub(lag)..now.generation).contains(&moment.generation);
        self.recent.retain(|(moment, _)| is_needed(moment));
        let counts = self.fill(|counts| editor.engine.draw(view, counts))?;
        self.recent.push_back((now, counts.clone()));
        Ok(counts)
    }

    /// Draws into a texture that nothing else is using.
    fn fill(&mut self, draw: impl FnOnce(&mut Counts) -> Result<(), EngineError>) -> Result<Arc<Counts>, EngineError> {
        let free = self.textures.iter().position(|counts| Arc::strong_count(counts) == 1);
        let reused = free.and_then(|index| Arc::into_inner(self.textures.swap_remove(index)));
        let mut counts = reused.unwrap_or_else(|| Counts::new(&self.gpu));
        draw(&mut counts)?;
        let counts = Arc::new(counts);
        if self.textures.len() < SPARE_TEXTURES {
            self.textures.push(counts.clone());
        }
        Ok(counts)
    }
}
