//! The editor, driven by actions with no window.

mod building;
mod comparing;
mod constructing;
mod describing;
mod editing;
mod faults;
mod fitting;
mod hiding;
mod labelling;
mod limits;
mod model;
mod pasting;
mod recovering;
mod released;
mod rule_files;
mod safety;
mod saving;
mod scripting;
mod states;
mod tabs;
mod time_travel;

use super::document::work::Closing;
use super::history::stored::StoredWork;
use super::history::undo::Direction;
use super::storage::recovery::Recovery;
use super::storage::recovery_file;
use super::*;
use crate::engine::{Engine, EngineKind, EngineSetup, Gpu, ReferenceEngine};
use crate::life::{Blend, Cells, Pattern, Point, Progress, Rect, Rule, Start};

const ENGINES: [EngineKind; 2] = [EngineKind::Gpu, EngineKind::HashLife];

pub(crate) fn setup() -> EngineSetup {
    static GPU: std::sync::LazyLock<Gpu> =
        std::sync::LazyLock::new(|| Gpu::open(None).expect("these tests need an adapter"));
    EngineSetup::default().with_gpu(GPU.clone())
}

/// The cells of an RLE body, with the corner of their bounds at `(x, y)`.
pub(crate) fn shape(rle: &str, x: i64, y: i64) -> Cells {
    let text = format!("x = 0, y = 0\n{rle}");
    crate::formats::read(text.as_bytes(), &Default::default())
        .unwrap()
        .pattern
        .cells
        .placed_at(Point::new(x, y))
        .unwrap()
}

pub(crate) fn glider(x: i64, y: i64) -> Cells {
    shape("bo$2bo$3o!", x, y)
}

fn both(a: &Cells, b: &Cells) -> Cells {
    a.blend(b, Blend::Or)
}

fn after(cells: &Cells, rule: &Rule, generations: u64) -> Cells {
    let mut engine = ReferenceEngine::default();
    engine.load(&Start::new(cells.clone(), rule, 0), &Progress::default()).unwrap();
    engine.advance(generations).unwrap();
    engine.cells(Rect::WORLD).unwrap()
}

pub(crate) fn load(cells: Cells, rule: &str) -> Action {
    Action::Load(Box::new(Contents::new(
        Pattern { cells, rule: rule.parse::<Rule>().unwrap(), ..Pattern::default() },
        None,
    )))
}

/// What a recovery file holds of the editor's timeline.
fn stored(editor: &mut Document) -> StoredWork {
    let history = editor.history();
    StoredWork::of(history, history.place(), history.end(), None, history.is_timeline_unsaved())
}

fn dot(x: i64, y: i64) -> Action {
    Action::Stroke { from: Point::new(x, y), to: Point::new(x, y), brush: 1, gesture: Gesture::Begins }
}

fn go_to(generation: u64) -> Action {
    Action::GoTo(generation, Gesture::Begins)
}

impl Document {
    fn holding(kind: EngineKind, cells: Cells) -> Self {
        let mut editor = Self::new(&setup(), kind, None).unwrap();
        editor.act([load(cells, "B3/S23")]);
        editor
    }

    /// Applies the actions all at once, as fast typing would, and expects no error.
    fn act(&mut self, actions: impl IntoIterator<Item = Action>) {
        let errors = self.errors_from(actions);
        assert!(errors.is_empty(), "{errors:?}");
    }

    fn errors_from(&mut self, actions: impl IntoIterator<Item = Action>) -> Vec<String> {
        actions.into_iter().for_each(|action| self.apply(action));
        self.settle();
        let errors = self.events().extract_if(.., |event| event.error_message().is_some());
        errors.filter_map(|event| event.error_message()).collect()
    }

    fn has_noticed(&mut self, words: &str) -> bool {
        self.events().iter().any(|event| matches!(event, Event::Notice(text) if text.contains(words)))
    }

    fn board(&mut self) -> Cells {
        self.engine().cells(Rect::WORLD).unwrap()
    }

    fn state(&mut self) -> (Cells, u64, Rule) {
        (self.board(), self.engine().generation(), self.engine().rule().clone())
    }

    fn work_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        while !is_done(self) {
            std::thread::sleep(self.rest().expect("the editor has gone to rest"));
            self.work();
        }
    }
}
