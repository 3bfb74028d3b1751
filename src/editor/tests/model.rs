//! Random edits, runs, undos, saves, deleted files, kills and restarts, against a model of what must not be lost.
//!
//! Each edit adds a block in a place of its own. A block never changes, so a file holds an edit
//! exactly if it holds that block, and each generation of a timeline is the glider and the blocks made until then.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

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
    /// The user deletes one of the pattern files, or another program overwrites it.
    Delete(usize),
    Overwrite(usize),
    /// Long enough for the recovery files to be written.
    Rest,
    Kill,
    Logout,
    /// Answering Save to every question.
    Quit,
}

type Edits = BTreeSet<i64>;

const GLIDER: &str = "#CXRLE Pos=0,0\nx = 3, y = 3\nbo$2bo$3o!";

/// A timeline as the user sees it.
#[derive(Debug, PartialEq)]
struct Seen {
    edits: Edits,
    present: u64,
    end: u64,
}

struct Session<'a> {
    folder: &'a Path,
    editor: Document,
    /// The generation of each edit.
    made_at: Vec<u64>,
    files_named: u32,
    /// The edits that have not been undone, now and at each step of undo and redo.
    work: Edits,
    undo: Vec<Edits>,
    redo: Vec<Edits>,
    /// The part of the work that has had time to reach the disk.
    rested: Edits,
    /// Whether nothing has happened since, so that the timeline must come back exactly as it is.
    is_all_rested: bool,
    /// Edits in the recovery files that this window has not opened.
    orphaned: Edits,
}

fn block(edit: i64) -> Rect {
    Rect::at(Point::new(10 * edit, -20), 2, 2)
}

impl<'a> Session<'a> {
    fn new(folder: &'a Path) -> Self {
        let editor = Self::start(folder);
        let (work, rested, orphaned) = Default::default();
        Self {
            folder,
            editor,
            made_at: Vec::new(),
            files_named: 0,
            work,
            undo: Vec::new(),
            redo: Vec::new(),
            rested,
            is_all_rested: false,
            orphaned,
        }
    }

    fn start(folder: &Path) -> Document {
        let first = folder.join("0.rle");
        if !first.exists() {
            std::fs::write(&first, GLIDER).unwrap();
        }
        let mut recovery = Recovery::new(folder);
        let resumed = recovery.resume(&mut Vec::new()).map(Action::Resume);
        let mut editor = Document::new(&EngineSetup::default(), EngineKind::HashLife, Some(recovery)).unwrap();
        editor.act([resumed.unwrap_or(Action::open(first)), Action::CheckFile]);
        editor
    }

    fn edits_in(&self, cells: &Cells) -> Edits {
        (0..self.made_at.len() as i64).filter(|&edit| cells.contains(block(edit).corner())).collect()
    }

    fn files(&self, extension: &str) -> Vec<PathBuf> {
        let paths = self.folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut paths: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
        paths.sort();
        paths
    }

    fn edits_in_patterns(&self) -> Edits {
        let cells_in = |path: &PathBuf| crate::formats::open(path, &Default::default()).unwrap().pattern.cells;
        self.files("rle").iter().flat_map(|path| self.edits_in(&cells_in(path))).collect()
    }

    /// Opens the work in an editor of its own, and checks its present and then every generation of its timeline.
    fn look_at(&self, work: StoredWork) -> Seen {
        let mut editor = Document::new(&EngineSetup::default(), EngineKind::HashLife, None).unwrap();
        editor.act([Action::Resume(Box::new(work))]);
        let (present_cells, present, _) = editor.state();
        let end = *editor.status().timeline().end();
        editor.act([go_to(end)]);
        let edits = self.edits_in(&editor.board());
        let expected = |generation: u64| {
            let made = edits.iter().filter(|&&edit| self.made_at[edit as usize] <= generation);
            let glider = after(&glider(0, 0), &Rule::default(), generation);
            made.fold(glider, |cells, &edit| both(&cells, &Cells::filled(block(edit))))
        };
        assert_eq!(present_cells, expected(present));
        for generation in 0..=end {
            editor.act([go_to(generation)]);
            assert_eq!(editor.state(), (expected(generation), generation, Rule::default()));
        }
        Seen { edits, present, end }
    }

    fn timelines_in(&self, extension: &str) -> Vec<Seen> {
        let read = |path: PathBuf| recovery_file::read(std::fs::File::open(path).unwrap()).unwrap();
        self.files(extension).into_iter().map(|path| self.look_at(read(path))).collect()
    }

    /// The editor's own timeline. Its edits are counted in history, with no part for the code that stores them.
    fn seen(&mut self) -> Seen {
        let Timeline { start, changes, end } = Timeline::of(self.editor.history());
        let mut engine = ReferenceEngine::default();
        engine.load(&start, &Progress::default()).unwrap();
        changes.iter().for_each(|(_, change)| change.apply(&mut engine, &Progress::default()).unwrap());
        Seen {
            edits: self.edits_in(&engine.cells(Rect::WORLD).unwrap()),
            present: self.editor.status().destination,
            end,
        }
    }

    fn spoil_file(&mut self, index: usize, spoil: impl FnOnce(&Path) -> std::io::Result<()>) {
        let files = self.files("rle");
        let Some(path) = files.iter().rev().cycle().nth(index) else { return };
        let held = self.edits_in(&crate::formats::open(path, &Default::default()).unwrap().pattern.cells);
        spoil(path).unwrap();
        self.rested = &self.rested - &held;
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
        if self.editor.events().iter().any(|event| {
            matches!(event, Event::Outcome(Outcome::NeedsName) | Event::Outcome(Outcome::SaveNeedsConsent(_)))
        }) {
            self.take(Step::SaveAs);
        }
    }

    fn restart(&mut self, promised: &Edits) {
        let before = self.seen();
        self.editor = Document::new(&EngineSetup::default(), EngineKind::HashLife, None).unwrap();
        let [unsaved, saved] = ["unsaved", "lifescope"].map(|extension| self.timelines_in(extension));
        let is_back = unsaved.contains(&before) || saved.contains(&before);
        assert!(is_back || !self.is_all_rested, "{before:?} is not among {unsaved:?} or {saved:?}");
        let edits_of = |timelines: Vec<Seen>| timelines.into_iter().flat_map(|seen| seen.edits).collect::<Edits>();
        let recoverable = edits_of(unsaved);
        let on_disk = &(&recoverable | &edits_of(saved)) | &self.edits_in_patterns();
        assert!((promised | &self.orphaned).is_subset(&on_disk), "{promised:?} {:?}, but {on_disk:?}", self.orphaned);

        self.editor = Self::start(self.folder);
        self.work = self.seen().edits;
        self.orphaned = &recoverable - &self.work;
        self.rested = self.work.clone();
        self.undo.clear();
        self.redo.clear();
    }

    fn log_out(&mut self) {
        self.editor.close(Closing::Keep);
        self.is_all_rested = true;
        self.restart(&self.work.clone());
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Edit => {
                let edit = self.made_at.len() as i64;
                self.made_at.push(self.editor.status().destination);
                let at = block(edit).corner();
                self.undoable(|editor| {
                    editor.act([Action::Stroke { from: at, to: at, brush: 2, gesture: Gesture::Begins }])
                });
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
            Step::Delete(index) => self.spoil_file(index, |path| std::fs::remove_file(path)),
            Step::Overwrite(index) => {
                self.spoil_file(index, |path| std::fs::write(path, format!("#C Other\n{GLIDER}")))
            }
            Step::Rest => {
                self.editor.act([Action::CheckFile]);
                self.editor.write_recovery_files();
                self.rested = self.work.clone();
            }
            Step::Kill => self.restart(&self.rested.clone()),
            Step::Logout => self.log_out(),
            Step::Quit => {
                self.editor.act([Action::CheckFile]);
                for _ in 0..=self.made_at.len() {
                    if self.editor.status().is_unsaved {
                        self.save(Action::SaveWork);
                    }
                }
                assert!(!self.editor.status().is_unsaved, "the questions never end");
                assert!(self.work.is_subset(&self.edits_in_patterns()), "Quit asks nothing about {:?}", self.work);
                self.log_out();
            }
        }
        self.editor.act([Action::Pause]);
        self.rested = &self.rested & &self.work;
        self.is_all_rested = matches!(step, Step::Rest);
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
        2 => (0..3usize).prop_map(Step::Delete),
        1 => (0..3usize).prop_map(Step::Overwrite),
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
    assert!(session.timelines_in("unsaved").contains(&Seen { edits: Edits::from([0]), present: 3, end: 3 }));
}
