//! A pattern's name, author, comments, labels and script.

use super::*;
use crate::formats::{Label, LabelEdit};
use crate::life::About;

const GUN: &str = "#N A gun\n#O Bill Gosper, 1970\n#C It fires.\nx = 2, y = 2\n2o$2o!";

fn opened(text: &str) -> Document {
    let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
    editor.act([Action::open_text(text.into())]);
    editor
}

fn about(name: &str, author: Option<&str>, comments: &[&str]) -> About {
    About {
        name: Some(name.into()),
        author: author.map(String::from),
        comments: comments.iter().map(|&it| it.into()).collect(),
    }
}

impl Document {
    fn copied_about(&mut self) -> About {
        self.act([Action::Copy]);
        let Some(Event::Outcome(Outcome::Copied { text, .. })) = self.events().pop() else {
            panic!("nothing was copied")
        };
        crate::formats::read(text.as_bytes(), &Default::default()).unwrap().pattern.about
    }

    fn labels(&self) -> Vec<(String, Point)> {
        self.status().script.labels.iter().map(|label| (label.text.clone(), label.cell)).collect()
    }
}

fn add_label(text: &str, x: i64, y: i64) -> Action {
    Action::EditLabels(LabelEdit::Add(Label::new(text, Point::new(x, y), 4.0)))
}

fn library_gun() -> (Document, About) {
    let pattern = crate::library::find("gosper-glider-gun").unwrap().pattern.clone();
    let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
    editor.act([Action::Load(Box::new(Contents::new(pattern.clone(), None)))]);
    (editor, pattern.about)
}

fn about_in(path: &std::path::Path) -> About {
    crate::formats::open(path, &Default::default()).unwrap().pattern.about
}

#[test]
fn changed_cells_of_the_library_are_no_longer_their_discoverers_but_still_credit_them() {
    let (mut editor, original) = library_gun();
    let credit = "Modified from Gosper glider gun by Bill Gosper, 1970.";
    let modified = about("Gosper glider gun (modified)", None, &[credit, &original.comments[0]]);
    editor.act([go_to(30), Action::ToggleHistory, Action::ToggleHistory]);
    assert_eq!(editor.copied_about(), original);
    editor.act([dot(90, 90)]);
    assert_eq!(editor.copied_about(), modified);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gun.rle");
    editor.act([Action::Save(path.clone())]);
    assert!(!editor.status().is_unsaved);
    let mut recovery = Vec::new();
    recovery_file::write(&mut recovery, &stored(&mut editor)).unwrap();
    let mut recovered = Document::holding(EngineKind::HashLife, Cells::default());
    recovered.act([Action::Resume(Box::new(recovery_file::read(&recovery[..]).unwrap())), dot(1, 1)]);
    assert_eq!(recovered.copied_about(), modified);
    editor.act([dot(95, 95), Action::SaveInPlace]);
    assert_eq!(about_in(&path), modified);
    editor.act([Action::Undo, Action::Undo]);
    assert_eq!(editor.copied_about(), original);
    editor.act([Action::open(path), dot(20, 20)]);
    assert_eq!(editor.copied_about(), modified);
}

#[test]
fn only_the_user_changes_the_header_of_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gun.rle");
    let (mut editor, original) = library_gun();
    editor.act([Action::Save(path.clone()), dot(90, 90), Action::SaveInPlace]);
    assert_eq!(about_in(&path), original);
    editor.act([Action::open(path.clone()), dot(95, 95), Action::SaveInPlace]);
    assert_eq!(about_in(&path), original);

    std::fs::write(&path, GUN).unwrap();
    editor.act([Action::open(path.clone()), dot(9, 9), Action::SaveInPlace]);
    assert_eq!(about_in(&path), about("A gun", Some("Bill Gosper, 1970"), &["It fires."]));
    assert_eq!(crate::formats::open(&path, &Default::default()).unwrap().pattern.cells.population(), 5);
}

#[test]
fn words_that_were_typed_or_pasted_stay_when_the_cells_change() {
    let (mut editor, original) = library_gun();
    let own = About { name: Some("Mine".into()), ..original };
    editor.act([Action::SetAbout(Box::new(own.clone())), dot(90, 90)]);
    assert_eq!(editor.copied_about(), own);

    let mut editor = opened("#N Block\nx = 1, y = 1\no!");
    editor.act([dot(9, 9)]);
    assert_eq!(editor.copied_about(), about("Block", None, &[]));
}

#[test]
fn text_is_work_that_holds_for_every_generation_and_can_be_undone() {
    let mut editor = opened(GUN);
    editor.act([go_to(40), add_label("here", 5, 6), Action::Reset]);
    assert_eq!(editor.labels(), [("here".into(), Point::new(5, 6))]);
    assert!(editor.status().is_unsaved);
    assert_eq!(editor.status().description.name(), "A gun");
    editor.act([Action::Undo, Action::Undo]);
    assert!(editor.labels().is_empty() && !editor.status().is_unsaved);
    editor.act([Action::Redo]);
    assert_eq!(editor.labels().len(), 1);
}

#[test]
fn labels_move_with_a_pattern_that_a_new_board_moves() {
    let mut editor = Document::holding(EngineKind::Auto, glider(500, 300));
    editor.act([add_label("nose", 502, 302), Action::SetRule("B3/S23:T20,20".parse().unwrap())]);
    assert_eq!((editor.board(), editor.labels()), (glider(-1, -1), vec![("nose".into(), Point::new(1, 1))]));
    editor.act([Action::Undo]);
    assert_eq!((editor.board(), editor.labels()), (glider(500, 300), vec![("nose".into(), Point::new(502, 302))]));
    editor.act([Action::Redo]);
    assert_eq!((editor.board(), editor.labels()), (glider(-1, -1), vec![("nose".into(), Point::new(1, 1))]));
}

#[test]
fn each_edit_of_the_text_reaches_the_recovery_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Document::new(&setup(), EngineKind::HashLife, Some(Recovery::new(folder.path()))).unwrap();
    editor.act([load(glider(100, 100), "B3/S23")]);
    for (count, edit) in [(1, add_label("one", 1, 2)), (2, add_label("two", 3, 4)), (1, Action::Undo)] {
        editor.act([edit]);
        assert_eq!(editor.status().recovery_state, RecoveryState::Pending);
        editor.write_recovery_files();
        let files = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let kept: Vec<_> = files.filter_map(|path| recovery_file::read(std::fs::File::open(path).ok()?).ok()).collect();
        let [contents] = &kept[..] else { panic!("{kept:?}") };
        let mut recovered = Document::holding(EngineKind::HashLife, Cells::default());
        recovered.act([Action::Resume(Box::new(contents.clone()))]);
        assert_eq!((recovered.labels().len(), recovered.labels()), (count, editor.labels()));
        assert!(recovered.status().is_unsaved);
    }
}

#[test]
fn a_run_pauses_and_loops_where_the_script_says_until_the_cells_are_changed() {
    let mut editor = opened("#C [[ STOP 7 LOOP 20 ]]\nx = 3, y = 3\nbo$2bo$3o!");
    editor.act([Action::SetSpeed(Speed { step: 3, flat_out: true, ..Speed::default() }), Action::Run]);
    editor.work_until(|editor| !editor.status().is_running);
    assert_eq!(editor.engine().generation(), 7);
    editor.act([Action::Run]);
    editor.work_until(|editor| !editor.status().is_running);
    assert_eq!((editor.engine().generation(), editor.status().timeline()), (7, 0..=20));
    assert_eq!(editor.board(), after(&glider(0, 0), &Rule::default(), 7));

    for edit in [Action::ToggleHistory, dot(-9, -9)] {
        editor.act([edit, Action::Run]);
        editor.work_until(|editor| editor.engine().generation() > 20 || !editor.status().is_running);
        assert!(editor.engine().generation() > 20);
        editor.act([Action::Undo, Action::Undo]);
    }
}

#[test]
fn text_that_was_typed_during_a_jump_outlasts_its_cancelling() {
    let mut editor = opened(GUN);
    editor.apply(go_to(1 << 40));
    editor.apply(add_label("typed", 1, 2));
    editor.status().busy[0].progress.cancel();
    editor.settle();
    assert_eq!((editor.labels().len(), editor.status().destination), (1, 0));
}

#[test]
fn a_selection_joins_the_users_library_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("library");
    let mut editor = Document::holding(EngineKind::HashLife, both(&glider(0, 0), &glider(50, 0)));
    let save = || Action::SaveToLibrary(library.clone(), Box::new(about("../My: ship", None, &[])));
    editor.act([Action::Select(glider(50, 0).bounds()), save(), Action::Select(None), save()]);
    let read = |name: &str| crate::formats::open(&library.join(name), &Default::default()).unwrap().pattern;
    assert_eq!(read("my--ship-1.rle").cells, glider(50, 0));
    assert_eq!(read("my--ship-2.rle").cells.population(), 10);
    assert_eq!(read("my--ship-2.rle").about.name.as_deref(), Some("../My: ship"));
}

#[test]
fn a_save_to_the_library_that_still_waits_is_made_when_the_tab_closes() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Document::holding(EngineKind::HashLife, glider(0, 0));
    editor.apply(Action::paste("o!".into()));
    editor.apply(Action::SaveToLibrary(folder.path().into(), Box::new(about("Ship", None, &[]))));
    editor.close(Closing::Forget);
    let saved = crate::formats::open(&folder.path().join("ship-1.rle"), &Default::default()).unwrap();
    assert_eq!(saved.pattern.cells, glider(0, 0));
}
