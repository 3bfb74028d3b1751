//! Tabs come back after a quit or a crash, each with its work.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::*;
use crate::editor::tab::ResumedTab;
use crate::life::About;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const VIEW: SavedView = SavedView { centre: Point { x: 1 << 60, y: -7 }, pixels_per_cell: 0.25 };

struct Window {
    workspace: Workspace,
    wakes: Receiver<()>,
    resumed: Vec<ResumedTab>,
    messages: Vec<Event>,
}

impl Window {
    fn open(folder: &Path) -> Self {
        Self::reopening(folder, &[])
    }

    /// With these patterns named on the command line.
    fn reopening(folder: &Path, reopened: &[Contents]) -> Self {
        let (waker, wakes) = channel();
        let mut workspace = Workspace::new(&setup(), EngineKind::Auto, Some(folder), move || _ = waker.send(()));
        let mut messages = Vec::new();
        let resumed = workspace.resume(reopened, &mut messages);
        Self { workspace, wakes, resumed, messages }
    }

    /// The first status after these actions that passes, and the events until then.
    fn act(&mut self, id: TabId, actions: Vec<Action>, passes: impl Fn(&Status) -> bool) -> (Status, Vec<Event>) {
        let worker = self.workspace.worker(id).unwrap();
        // The last changes nothing, but is answered with a status.
        actions.into_iter().chain([Action::Hover(None)]).for_each(|action| worker.act(action));
        let mut events = Vec::new();
        loop {
            let news = worker.news();
            events.extend(news.events);
            match news.status {
                Some(status) if worker.has_caught_up() && passes(&status) => return (status, events),
                _ => self.wakes.recv_timeout(PATIENCE).unwrap(),
            }
        }
    }

    /// Adds and shows a tab with a glider, and waits until these actions are done and safe.
    fn add(&mut self, name: &str, actions: Vec<Action>) -> TabId {
        let id = self.workspace.add_tab().unwrap();
        self.workspace.show(id);
        let actions = [vec![named(name)], actions, vec![Action::KeepNow]].concat();
        self.act(id, actions, |status| {
            status.is_settled && !status.is_saving && status.recovery_state == RecoveryState::Safe
        });
        id
    }

    fn names(&self) -> Vec<&str> {
        self.resumed.iter().map(|tab| tab.name.as_str()).collect()
    }

    /// The cells and generation of a resumed tab, and whether they are unsaved.
    fn look_at(&mut self, index: usize) -> (Cells, u64, bool) {
        let id = self.resumed[index].id;
        self.workspace.show(id);
        let (status, events) = self.act(id, vec![Action::Copy], |status| status.is_settled);
        let Some(Event::Outcome(Outcome::Copied { text, .. })) = events.last() else { panic!("{events:?}") };
        let pattern = crate::formats::read(text.as_bytes(), &Default::default()).unwrap().pattern;
        (pattern.cells, pattern.generation, status.is_unsaved)
    }
}

fn named(name: &str) -> Action {
    let about = About { name: Some(name.into()), ..About::default() };
    Action::Load(Box::new(Contents::new(Pattern { cells: glider(0, 0), about, ..Pattern::default() }, None)))
}

fn with_dot(cells: Cells, x: i64) -> Cells {
    both(&cells, &shape("o!", x, 9))
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

#[test]
fn tabs_come_back_in_order_with_their_work_their_views_and_the_shown_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path());
    let first = window.add("Edited", vec![dot(9, 9)]);
    let second = window.add("Run", vec![go_to(8)]);
    let unseen = window.workspace.add_tab().unwrap();
    window.act(unseen, vec![named("Never shown")], |_| true);
    window.workspace.add_tab().unwrap();
    window.add("Both", vec![go_to(4), dot(20, 9)]);
    window.workspace.remember_view(first, VIEW);
    window.workspace.show(second);
    // The second time, the window is closed with no tab having been shown.
    for _ in 0..2 {
        drop(window);
        window = Window::open(folder.path());
        assert_eq!(window.names(), ["Edited", "Run", "Never shown", "Both"]);
        assert_eq!(Vec::from_iter(window.resumed.iter().map(|tab| tab.view)), [Some(VIEW), None, None, None]);
        assert_eq!(Vec::from_iter(window.resumed.iter().map(|tab| tab.was_shown)), [false, true, false, false]);
    }
    let (status, events) = window.act(window.resumed[0].id, Vec::new(), |_| true);
    assert_eq!(
        (status.description.name().as_str(), status.is_unsaved, status.recovery_state),
        ("Edited", true, RecoveryState::Safe)
    );
    assert!(events.is_empty(), "a hidden tab was loaded: {events:?}");
    let (_, events) = window.act(window.resumed[3].id, Vec::new(), |_| true);
    assert!(events.is_empty(), "a hidden tab spoke of its undo: {events:?}");
    let boards = [0, 1, 2, 3].map(|index| window.look_at(index));
    let expected = [
        (with_dot(glider(0, 0), 9), 0, true),
        (glider(2, 2), 8, false),
        (glider(0, 0), 0, false),
        (with_dot(glider(1, 1), 20), 4, true),
    ];
    assert_eq!(boards, expected);
    drop(window);
    assert_eq!(["unsaved", "lifescope", "tabs"].map(|extension| files(folder.path(), extension).len()), [2, 2, 1]);
}

#[test]
fn what_is_safe_survives_a_crash_and_is_not_taken_from_a_live_window() {
    let [folder, copy] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut window = Window::open(folder.path());
    for x in [10, 20, 30] {
        window.add(&x.to_string(), vec![dot(x, 9)]);
    }
    assert!(Window::open(folder.path()).resumed.is_empty());

    // A copy is what a crash would leave, here with the list damaged too.
    for path in files(folder.path(), "unsaved") {
        std::fs::copy(&path, copy.path().join(path.file_name().unwrap())).unwrap();
    }
    std::fs::write(copy.path().join("1.tabs"), r#"{"version":1,"tabs":[{"recovery_f"#).unwrap();
    let mut window = Window::open(copy.path());
    assert!(matches!(&window.messages[..], [Event::Error(text), Event::Notice(_)] if text.contains("set aside")));
    assert_eq!(window.resumed.iter().filter(|tab| tab.was_shown).count(), 1);
    assert_eq!(window.resumed.len(), 3);
    for index in 0..3 {
        let x = window.resumed[index].name.parse().unwrap();
        assert_eq!(window.look_at(index), (with_dot(glider(0, 0), x), 0, true));
    }
}

#[test]
fn a_closed_tab_ends_its_save_and_does_not_come_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let mut window = Window::open(folder.path());
    let closed = window.add("Closed", vec![dot(9, 9)]);
    window.add("Closed unseen", vec![dot(9, 9)]);
    window.add("Kept", Vec::new());
    window.workspace.worker(closed).unwrap().act(Action::Save(path.clone()));
    window.workspace.close_tab(closed);
    assert!(window.workspace.worker(closed).is_none());
    drop(window);
    assert_eq!(crate::formats::open(&path, &Default::default()).unwrap().pattern.cells, with_dot(glider(0, 0), 9));

    let mut window = Window::open(folder.path());
    assert_eq!(window.names(), ["Closed unseen", "Kept"]);
    window.workspace.close_tab(window.resumed[0].id);
    drop(window);
    assert_eq!(Window::open(folder.path()).names(), ["Kept"]);
}

#[test]
fn an_untouched_demonstration_or_empty_board_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path());
    let mut demonstration = Contents::new(Pattern { cells: glider(0, 0), ..Pattern::default() }, None);
    demonstration.is_demonstration = true;
    for contents in [demonstration, Contents::empty(Rule::default())] {
        let id = window.workspace.add_tab().unwrap();
        window.workspace.show(id);
        window.act(id, vec![Action::Load(Box::new(contents)), go_to(8)], |status| status.generation == 8);
    }
    drop(window);
    assert!(folder.path().read_dir().unwrap().next().is_none());
}

#[test]
fn all_the_files_of_the_first_release_open_as_tabs() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["one-state.unsaved", "edited-run.unsaved", "evolved-run.unsaved", "last-work.lifescope"] {
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/6bf060f").join(name);
        std::fs::copy(fixture, folder.path().join(name)).unwrap();
    }
    // The first quit finds that the file of the saved one is gone.
    for has_lost_its_file in [false, true] {
        let mut window = Window::open(folder.path());
        assert_eq!(window.names(), ["Ship"; 4]);
        let mut tabs = [0, 1, 2, 3]
            .map(|index| window.look_at(index))
            .map(|(cells, at, unsaved)| (at, cells.population(), unsaved));
        tabs.sort();
        assert_eq!(tabs, [(10, 8, true), (14, 8, true), (14, 8, true), (18, 5, has_lost_its_file)]);
    }
}

#[test]
fn the_tabs_of_the_second_release_come_back_as_its_list_has_them() {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cbe6482/recovery");
    for entry in fixtures.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    for _ in 0..2 {
        let mut window = Window::open(folder.path());
        // The other two are in no list.
        assert_eq!((&window.names()[..4], window.resumed.len()), (&["Ship", "Lamps", "Embers", "Runner"][..], 6));
        assert_eq!(window.resumed.iter().position(|tab| tab.was_shown), Some(2));
        assert_eq!(window.resumed[2].view, Some(SavedView { centre: Point::new(2, 0), pixels_per_cell: 32.0 }));
        let (status, _) = window.act(window.resumed[0].id, Vec::new(), |_| true);
        assert_eq!((status.speed.steps_per_second, status.destination), (128, 14));
    }
}

#[test]
fn a_file_that_is_named_again_replaces_its_tab_only_if_it_holds_all_of_that() {
    for (actions, is_overwritten, tabs_kept) in
        [(vec![dot(9, 9)], false, 0), (vec![dot(9, 9)], true, 1), (vec![dot(9, 9), go_to(4)], false, 1)]
    {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.rle");
        Window::open(folder.path()).add("Ship", [actions, vec![Action::Save(path.clone())]].concat());
        if is_overwritten {
            std::fs::write(&path, "x = 3, y = 1\n3o!").unwrap();
        }
        let file = std::fs::File::open(&path).unwrap();
        let contents = read_each_contents(file, Some(&path), &Default::default()).unwrap().patterns.remove(0);
        assert_eq!(Window::reopening(folder.path(), &[contents]).resumed.len(), tabs_kept);
    }
}

#[test]
fn only_the_shown_tab_draws_and_its_frames_never_continue_another_tab() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path());
    let ids = ["One", "Two"].map(|name| window.add(name, Vec::new()));
    let view = crate::life::View::covering(Rect::centred(64, 64), 64);
    let mut runs = Vec::new();
    for [shown, hidden] in [[ids[1], ids[0]], ids, [ids[1], ids[0]]] {
        window.workspace.show(shown);
        for id in ids {
            window.workspace.worker(id).unwrap().view(Viewing {
                view,
                lag: 0,
                drift: None,
                minimap_blocks: None,
                colouring: Default::default(),
            });
        }
        window.act(hidden, Vec::new(), |_| true);
        runs.push(loop {
            match window.workspace.worker(shown).unwrap().news().frame {
                Some(frame) => break frame.run,
                None => window.wakes.recv_timeout(PATIENCE).unwrap(),
            }
        });
        assert!(window.workspace.worker(hidden).unwrap().news().frame.is_none());
    }
    assert!(runs.is_sorted_by(|a, b| a < b), "{runs:?}");
}
