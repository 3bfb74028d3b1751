//! Random edits, runs, undos, saves, kills and restarts, against a model of what must not be lost.
//!
//! Each edit adds a block in a place of its own. A block never changes, so a file holds an edit
//! exactly if it holds that block.

use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::files::contents::Later;
use super::*;

#[derive(Clone, Copy, Debug)]
enum Step {
    Edit,
    GoTo(u64),
    Run,
    Undo,
    Redo,
    Save,
    SaveAs,
    /// Long enough for the recovery files to be written.
    Rest,
    Kill,
    Logout,
    /// Answering Save to every question.
    Quit,
}

type Edits = BTreeSet<i64>;

struct Session<'a> {
    folder: &'a Path,
    editor: Document,
    edits_made: i64,
    files_named: u32,
    /// The edits that have not been undone, now and at each step of undo and redo.
    work: Edits,
    undo: Vec<Edits>,
    redo: Vec<Edits>,
    /// The part of the work that has had time to reach the disk.
    rested: Edits,
    /// Edits in the recovery files that this window has not opened.
    orphaned: Edits,
}

fn block(edit: i64) -> Rect {
    Rect::at(Point::new(10 * edit, -20), 2, 2)
}

impl<'a> Session<'a> {
    fn new(folder: &'a Path) -> Self {
        std::fs::write(folder.join("0.rle"), "x = 3, y = 3\nbo$2bo$3o!").unwrap();
        let editor = Self::start(folder);
        let (work, rested, orphaned) = Default::default();
        Self {
            folder,
            editor,
            edits_made: 0,
            files_named: 0,
            work,
            undo: Vec::new(),
            redo: Vec::new(),
            rested,
            orphaned,
        }
    }

    fn start(folder: &Path) -> Document {
        let mut recovery = Recovery::new(folder);
        let resumed = recovery.resume(&mut Vec::new()).map(|document| Action::Load(Box::new(document)));
        let mut editor = Document::new(&EngineSetup::default(), EngineKind::HashLife, Some(recovery)).unwrap();
        editor.act([resumed.unwrap_or(Action::Open(folder.join("0.rle")))]);
        editor
    }

    fn edits_in(&self, cells: &Cells) -> Edits {
        (0..self.edits_made).filter(|&edit| cells.contains(block(edit).corner())).collect()
    }

    fn edits_in_files(&self, extension: &str) -> Edits {
        let paths = self.folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let cells =
            paths.filter(|path| path.extension().is_some_and(|it| it == extension)).map(|path| match extension {
                "rle" => crate::formats::open(&path, &Default::default()).unwrap().pattern.cells,
                _ => match recovery_file::read(std::fs::File::open(path).unwrap()).unwrap() {
                    Contents { later: Some(Later::Edited(later) | Later::Evolved(later)), .. } => later.cells(),
                    Contents { start, .. } => start.cells(),
                },
            });
        cells.flat_map(|cells| self.edits_in(&cells)).collect()
    }

    /// Does something that may open a step of undo.
    fn undoable(&mut self, action: impl FnOnce(&mut Document)) {
        let steps = self.editor.history().depth(Direction::Undo);
        action(&mut self.editor);
        if self.editor.history().depth(Direction::Undo) > steps {
            self.undo.push(self.work.clone());
            self.redo.clear();
        }
    }

    fn save(&mut self, action: Action) {
        self.editor.take_events();
        self.undoable(|editor| editor.act([action]));
        if self.editor.events().iter().any(|event| matches!(event, Event::NeedsName | Event::SaveNeedsConsent(_))) {
            self.take(Step::SaveAs);
        }
    }

    fn restart(&mut self, promised: &Edits) {
        self.editor = Document::new(&EngineSetup::default(), EngineKind::HashLife, None).unwrap();
        let recoverable = self.edits_in_files("unsaved");
        let on_disk = &recoverable | &self.edits_in_files("rle");
        assert!((promised | &self.orphaned).is_subset(&on_disk), "{promised:?} {:?}, but {on_disk:?}", self.orphaned);

        self.editor = Self::start(self.folder);
        let board = self.editor.board();
        let is_recovered = self.editor.status().is_unsaved;
        self.work = if is_recovered { self.edits_in(&board) } else { Edits::new() };
        self.orphaned = &recoverable - &self.work;
        self.rested = self.work.clone();
        // Undo may lead to where a recovered run started, but it undoes no edit.
        self.undo = vec![self.work.clone(); self.editor.history().depth(Direction::Undo)];
        self.redo.clear();
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Edit => {
                let edit = self.edits_made;
                let at = block(edit).corner();
                self.undoable(|editor| {
                    editor.act([Action::Stroke { from: at, to: at, brush: 2, gesture: Gesture::Begins }])
                });
                self.edits_made += 1;
                self.work.insert(edit);
            }
            Step::GoTo(generation) => self.undoable(|editor| editor.act([go_to(generation)])),
            Step::Run => self.undoable(|editor| editor.act([Action::Run])),
            Step::Undo | Step::Redo => {
                let (from, to, action) = match step {
                    Step::Undo => (&mut self.undo, &mut self.redo, Action::Undo),
                    _ => (&mut self.redo, &mut self.undo, Action::Redo),
                };
                to.extend(from.pop().map(|work| std::mem::replace(&mut self.work, work)));
                self.editor.act([action]);
            }
            Step::Save => self.save(Action::SaveInPlace),
            Step::SaveAs => {
                self.files_named += 1;
                self.editor.act([Action::Save(self.folder.join(format!("{}.rle", self.files_named)))]);
            }
            Step::Rest => {
                self.editor.write_recovery_files();
                self.rested = self.work.clone();
            }
            Step::Kill => self.restart(&self.rested.clone()),
            Step::Logout => {
                self.editor.close(Closing::Keep);
                self.restart(&self.work.clone());
            }
            Step::Quit => {
                for _ in 0..=self.edits_made {
                    if self.editor.status().is_unsaved {
                        self.save(Action::SaveWork);
                    }
                }
                assert!(!self.editor.status().is_unsaved, "the questions never end");
                assert!(self.work.is_subset(&self.edits_in_files("rle")), "Quit asks nothing about {:?}", self.work);
                self.editor.close(Closing::Keep);
                self.restart(&self.work.clone());
            }
        }
        self.editor.act([Action::Pause]);
        self.rested = &self.rested & &self.work;
    }
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        8 => Just(Step::Edit),
        4 => Just(Step::GoTo(0)),
        6 => (1..4u64).prop_map(Step::GoTo),
        3 => Just(Step::Run),
        5 => Just(Step::Undo),
        3 => Just(Step::Redo),
        3 => Just(Step::Save),
        1 => Just(Step::SaveAs),
        4 => Just(Step::Rest),
        2 => Just(Step::Kill),
        1 => Just(Step::Logout),
        1 => Just(Step::Quit),
    ]
}

fn config() -> Config {
    let seed = std::env::var("LIFESCOPE_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    Config { cases: 150, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_work_is_lost_without_a_question(steps in prop::collection::vec(step(), 1..40)) {
        let folder = tempfile::tempdir().unwrap();
        let mut session = Session::new(folder.path());
        steps.into_iter().chain([Step::Quit]).for_each(|step| session.take(step));
    }
}

#[test]
fn a_save_over_the_only_copy_of_another_timeline_first_gives_that_a_recovery_file() {
    use Step::*;
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::new(folder.path());
    for step in [GoTo(3), Edit, Save, GoTo(0), Edit, Rest, GoTo(3), Save, Kill] {
        session.take(step);
    }
    assert_eq!(session.work, Edits::from([0]));
}
