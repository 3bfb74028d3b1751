//! A tab comes back with its whole timeline, whatever became of its run, its file or the disk.

use std::path::{Path, PathBuf};

use super::memory::MemoryPool;
use super::safety::{keeping_in, resume};
use super::*;
use crate::life::{Orientation, Seed};

fn restarted(mut editor: Document, folder: &Path) -> Document {
    editor.close(Closing::Keep);
    drop(editor);
    resume(folder).0.unwrap()
}

/// The state at each generation. The editor is then where it was.
fn every_generation(editor: &mut Document) -> Vec<(Cells, u64, Rule)> {
    let status = editor.status();
    let mut state_at = |generation| {
        editor.act([go_to(generation)]);
        editor.state()
    };
    let states = status.timeline().map(&mut state_at).collect();
    state_at(status.destination);
    states
}

/// What the folder's recovery files hold.
fn on_disk(folder: &Path) -> Vec<StoredWork> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "unsaved" || it == "lifescope"));
    paths.filter_map(|path| recovery_file::read(std::fs::File::open(path).ok()?).ok()).collect()
}

#[test]
fn a_drawing_made_during_a_run_comes_back_beside_its_ash() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.act([Action::Load(Box::default()), go_to(3), dot(0, 0), dot(1, 0), dot(2, 0), dot(1, 1), go_to(30)]);
    let mut editor = restarted(editor, folder.path());
    let drawing = shape("3o$bo!", 0, 0);
    assert_eq!(editor.state(), (after(&drawing, &Rule::default(), 27), 30, Rule::default()));
    editor.act([go_to(3)]);
    assert_eq!(editor.board(), drawing);
    editor.act([Action::StepBack]);
    assert_eq!((editor.board(), editor.status().is_unsaved), (Cells::default(), true));
}

#[test]
fn every_kind_of_change_comes_back_before_and_after_the_present() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    let select = |left| Action::Select(Some(Rect::new(left, -4, left + 9, 7)));
    let rule = |text: &str| Action::SetRule(text.parse().unwrap());
    let place = |mode, x| {
        let at = Point::new(x, 1);
        vec![Action::SetPasteMode(mode), Action::paste("2ob2o$obo!".into()), Action::Place { at, keep_floating: false }]
    };
    let edits = [
        vec![select(10), Action::FillAtRandom { density: 0.37, seed: u64::MAX }],
        vec![Action::Turn(Orientation::CLOCKWISE), Action::Nudge(Point::new(-3, 2))],
        vec![rule("B36/S23"), select(8), Action::Invert],
        vec![select(4), Action::AdvanceInside, Action::AdvanceOutside],
        vec![Action::ToggleHistory, dot(30, 0), dot(30, 0)],
        [place(PasteMode::Replace, 9), place(PasteMode::Xor, 12), place(PasteMode::Or, 3)].concat(),
        vec![rule("23/3/4"), select(14), Action::ClearInside],
        vec![select(3), Action::ClearOutside, rule("WireWorld")],
    ];
    for (generation, actions) in (1..).zip(edits) {
        editor.act([go_to(2 * generation)]);
        editor.act(actions);
    }
    editor.act([go_to(19), go_to(7)]);
    let states = every_generation(&mut editor);
    assert!(states.iter().all(|(cells, ..)| !cells.is_empty()));
    // The second file is written from the first, with another present.
    for [present, next] in [[7, 12], [12, 0]] {
        editor = restarted(editor, folder.path());
        assert_eq!(editor.state(), states[present]);
        assert_eq!(*editor.status().edits, [2, 4, 6, 8, 10, 12, 14, 16]);
        assert_eq!(every_generation(&mut editor), states);
        editor.act([go_to(next as u64)]);
    }
}

#[test]
fn the_present_comes_back_with_no_replay() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.act([dot(-9, -9), go_to(1 << 40)]);
    editor.close(Closing::Keep);
    drop(editor);
    // This engine would never get there by stepping, and has no room for checkpoints.
    let mut editor = Document::new(&setup(), EngineKind::Gpu, None).unwrap();
    editor.history().set_budget(0);
    editor.act([Action::Resume(Box::new(on_disk(folder.path()).remove(0)))]);
    assert_eq!(editor.state(), (glider(1 << 38, 1 << 38), 1 << 40, Rule::default()));
}

#[test]
fn a_vast_soup_is_kept_as_its_recipe() {
    let folder = tempfile::tempdir().unwrap();
    let soup = Contents::soup([16384; 2], 0.5, 7, Rule::default());
    let recovery = Some(Recovery::new(folder.path()));
    let mut editor = Document::hidden(&setup(), EngineKind::Auto, recovery, &MemoryPool::new(1 << 30));
    editor.act([Action::Load(Box::new(soup.clone()))]);
    editor.close(Closing::Keep);
    let [work] = &on_disk(folder.path())[..] else { panic!("the tab would not come back") };
    assert_eq!((&work.timeline.start, work.title.as_str()), (&soup.start, "Soup 16384x16384"));
}

#[test]
fn cells_that_are_too_large_to_keep_come_back_by_replay() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Document::new(&setup(), EngineKind::Gpu, Some(Recovery::new(folder.path()))).unwrap();
    editor.history().set_budget(1 << 10);
    editor.act([Action::Load(Box::new(Contents::soup([100; 2], 0.3, 7, Rule::default()))), go_to(8)]);
    let present = editor.state();
    editor.close(Closing::Keep);
    drop(editor);
    let mut work = on_disk(folder.path()).remove(0);
    assert!(matches!(work.timeline.start.seed, Seed::Soup(_)));
    // On a machine that is slow enough, the run was worth keeping the cells for.
    work.checkpoint = None;
    let mut editor = Document::new(&setup(), EngineKind::Auto, None).unwrap();
    editor.act([Action::Resume(Box::new(work))]);
    assert_eq!((editor.state(), editor.status().is_unsaved), (present, false));
}

#[test]
fn a_kill_during_a_run_comes_back_in_that_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.write_recovery_files();
    editor.act([Action::Run]);
    editor.work_until(|_| on_disk(folder.path())[0].present.generation > 0);
    assert!(editor.status().is_running);
    drop(editor);
    let (cells, generation, rule) = resume(folder.path()).0.unwrap().state();
    assert_eq!((generation > 0, cells), (true, after(&glider(0, 0), &rule, generation)));
}

#[test]
fn recovery_goes_on_by_itself_once_the_disk_takes_files_again() {
    let folder = tempfile::tempdir().unwrap();
    let recovery = folder.path().join("recovery");
    std::fs::write(&recovery, "in the way").unwrap();
    let mut editor = keeping_in(&recovery);
    editor.apply(dot(9, 9));
    editor.write_recovery_files();
    assert_eq!((editor.errors_from([]).len(), editor.status().recovery_state), (1, RecoveryState::Failed));

    std::fs::remove_file(&recovery).unwrap();
    editor.work_until(|editor| editor.status().recovery_state == RecoveryState::Safe);
    assert!(editor.has_noticed("written again"));
    drop(editor);
    assert_eq!(resume(&recovery).0.unwrap().board(), both(&glider(0, 0), &shape("o!", 9, 9)));
}

#[test]
fn cancelling_a_recovered_tab_stops_on_its_timeline_and_keeps_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.act([go_to(8), dot(-9, -9), go_to(1 << 40)]);
    let work = StoredWork { checkpoint: None, ..stored(&mut editor) };
    editor.close(Closing::Forget);
    recovery_file::write(std::fs::File::create(folder.path().join("1.unsaved")).unwrap(), &work).unwrap();

    let mut recovery = Recovery::new(folder.path());
    let work = recovery.resume(&mut Vec::new()).unwrap();
    let mut editor = Document::new(&setup(), EngineKind::Gpu, Some(recovery)).unwrap();
    editor.apply(Action::Resume(work));
    editor.status().busy[0].progress.cancel();
    editor.act([]);
    assert!(editor.events().iter().any(|event| matches!(event, Event::Outcome(Outcome::Opened(Some(_))))));
    assert_eq!((editor.board(), editor.status().timeline()), (glider(0, 0), 0..=1 << 40));

    let mut editor = restarted(editor, folder.path());
    editor.act([go_to(8)]);
    assert_eq!((editor.board(), editor.status().is_unsaved), (both(&glider(2, 2), &shape("o!", -9, -9)), true));
}

fn saved_in(folder: &Path) -> (Document, PathBuf) {
    let path = folder.join("a.rle");
    let mut editor = keeping_in(folder);
    editor.act([Action::Save(path.clone())]);
    (editor, path)
}

#[test]
fn a_tab_whose_file_is_deleted_or_overwritten_is_unsaved_and_comes_back() {
    let delete = |path: &Path| std::fs::remove_file(path).unwrap();
    let overwrite =
        |path: &Path| Document::holding(EngineKind::HashLife, glider(5, 5)).act([Action::Save(path.into())]);
    for spoil in [&delete as &dyn Fn(&Path), &overwrite] {
        let folder = tempfile::tempdir().unwrap();
        let (mut editor, path) = saved_in(folder.path());
        let bytes = std::fs::read(&path).unwrap();
        spoil(&path);
        editor.act([Action::CheckFile]);
        assert_eq!((editor.status().is_unsaved, editor.status().has_unsaved_edits), (true, false));
        std::fs::write(&path, bytes).unwrap();
        editor.act([Action::CheckFile]);
        assert!(!editor.status().is_unsaved, "the file is back");

        spoil(&path);
        let mut editor = restarted(editor, folder.path());
        assert_eq!((editor.board(), editor.status().is_unsaved), (glider(0, 0), true));
        editor.act([Action::Save(folder.path().join("b.rle")), Action::CheckFile]);
        assert!(!editor.status().is_unsaved);
    }
}

#[test]
fn a_file_that_holds_later_edits_is_watched_too_even_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, start) = saved_in(folder.path());
    let later = folder.path().join("later.rle");
    editor.act([go_to(8), dot(-9, -9), Action::Save(later.clone()), Action::Reset, Action::Save(start)]);
    let mut editor = restarted(editor, folder.path());
    editor.act([Action::CheckFile]);
    assert!(!editor.status().is_unsaved);
    std::fs::remove_file(later).unwrap();
    editor.act([Action::CheckFile]);
    assert_eq!(editor.status().unsaved_elsewhere, Some(8));
}
