//! The recovery files that releases 6bf060f and cbe6482 wrote open whole.
//!
//! In each of the first, a window opened a HighLife glider at generation 10, and a blinker may have been painted beside it.

use std::path::Path;

use tempfile::TempDir;

use super::safety::resume;
use super::*;
use crate::life::About;

const RULE: &str = "B36/S23";

/// An editor that starts with only this file in its recovery folder.
fn resumed_from(name: &str) -> (Document, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/6bf060f").join(name);
    std::fs::copy(fixture, folder.path().join(name)).unwrap();
    let mut recovery = Recovery::new(folder.path());
    let mut messages = Vec::new();
    let document = recovery.resume(&mut messages).unwrap();
    assert!(!messages.iter().any(|message| matches!(message, Event::Error(_))), "{messages:?}");
    let mut editor = Document::new(&setup(), EngineKind::Auto, Some(recovery)).unwrap();
    editor.act([Action::Resume(document)]);

    let description = editor.status().description;
    let about = About {
        name: Some("Ship".into()),
        author: Some("Richard K. Guy".into()),
        comments: vec!["The smallest spaceship.".into(), "It moves at c/4.".into()],
    };
    assert_eq!(description.about, about);
    assert_eq!(description.file, Some(("/tmp/patterns/x.rle".into(), 10)));
    (editor, folder)
}

fn with_blinker(cells: &Cells) -> Cells {
    both(cells, &shape("3o!", 7, 6))
}

#[test]
fn an_edited_start_opens_whole() {
    let (mut editor, _folder) = resumed_from("one-state.unsaved");
    assert_eq!(editor.state(), (with_blinker(&glider(0, 0)), 10, RULE.parse().unwrap()));
    assert!(editor.status().is_unsaved);
}

#[test]
fn a_run_with_edits_on_the_way_opens_with_both_states() {
    let (mut editor, _folder) = resumed_from("edited-run.unsaved");
    let present = (with_blinker(&glider(1, 1)), 14, RULE.parse().unwrap());
    assert_eq!(editor.state(), present);
    assert!(editor.status().is_unsaved && editor.has_noticed("Undo leads to"));
    editor.act([Action::Undo]);
    assert_eq!(editor.state(), (glider(0, 0), 10, RULE.parse().unwrap()));
    editor.act([Action::Redo]);
    assert_eq!(editor.state(), present);
}

#[test]
fn undo_to_the_start_of_a_recovered_run_keeps_the_recovered_work() {
    let (mut editor, folder) = resumed_from("edited-run.unsaved");
    let mut present = editor.board();
    // Twice, since the second recovery file is written from the first.
    for x in [-7, -5] {
        editor.act([dot(x, -9)]);
        present = both(&present, &shape("o!", x, -9));
        editor.close(Closing::Keep);
        drop(editor);
        editor = resume(folder.path()).0.unwrap();
        assert_eq!(editor.board(), present);
        editor.act([Action::Undo]);
        editor.write_recovery_files();
        assert_eq!(editor.board(), glider(0, 0));
        assert_eq!((editor.status().is_unsaved, editor.status().unsaved_elsewhere), (true, Some(14)));
        drop(editor);
        editor = resume(folder.path()).0.unwrap();
        assert_eq!(editor.board(), present);
    }
}

#[test]
fn a_run_from_an_edited_start_opens_with_its_timeline() {
    let (mut editor, _folder) = resumed_from("evolved-run.unsaved");
    assert_eq!(editor.state(), (with_blinker(&glider(1, 1)), 14, RULE.parse().unwrap()));
    assert!(editor.status().is_unsaved);
    assert_eq!(editor.status().timeline(), 10..=14);
    editor.act([Action::Reset]);
    assert_eq!(editor.state(), (with_blinker(&glider(0, 0)), 10, RULE.parse().unwrap()));
}

#[test]
fn the_last_work_opens_on_its_board_with_nothing_to_save() {
    let (mut editor, _folder) = resumed_from("last-work.lifescope");
    let torus: Rule = format!("{RULE}:T40,30").parse().unwrap();
    assert_eq!(editor.state(), (glider(2, 2), 18, torus.clone()));
    assert!(!editor.status().is_unsaved);
    editor.act([Action::Reset]);
    assert_eq!(editor.state(), (glider(0, 0), 10, torus));
}

/// An editor on the file of cbe6482 whose name ends so: as it is, and then after it has been written anew.
fn before_and_after_rewriting(ending: &str) -> [Document; 2] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cbe6482/recovery");
    let mut paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut bytes = std::fs::read(paths.find(|path| path.to_string_lossy().ends_with(ending)).unwrap()).unwrap();
    [(); 2].map(|()| {
        let mut editor = Document::new(&setup(), EngineKind::Auto, None).unwrap();
        editor.act([Action::Resume(Box::new(recovery_file::read(&bytes[..]).unwrap()))]);
        bytes.clear();
        recovery_file::write(&mut bytes, &stored(&mut editor)).unwrap();
        editor
    })
}

fn labels(editor: &Document) -> Vec<(String, Point)> {
    editor.status().script.labels.iter().map(|label| (label.text.clone(), label.cell)).collect()
}

fn states(cells: &[(i64, i64, u8)]) -> Cells {
    Cells::from_states(cells.iter().map(|&(x, y, state)| (Point::new(x, y), state)))
}

#[test]
fn an_edited_start_of_the_second_release_opens_with_its_typed_author_label_and_trailer() {
    for mut editor in before_and_after_rewriting("-5.unsaved") {
        assert_eq!(editor.state(), (with_blinker(&glider(1, 1)), 14, RULE.parse().unwrap()));
        let Status { description, is_unsaved, .. } = editor.status();
        assert_eq!((description.name().as_str(), description.about.author.as_deref()), ("Ship", Some("Ada Tester")));
        assert_eq!((description.about.comments[0].as_str(), is_unsaved), ("The smallest spaceship.", true));
        assert_eq!(description.origin.trailer.trim(), "It moves at c/4.");
        assert_eq!((&description.file, description.checksum.is_some()), (&Some(("/tmp/x/ship.rle".into(), 10)), true));
        assert_eq!(labels(&editor), [("nose".into(), Point::new(1, 0))]);
        editor.act([Action::Reset]);
        assert_eq!(editor.state(), (with_blinker(&glider(0, 0)), 10, RULE.parse().unwrap()));
    }
}

#[test]
fn an_edited_run_of_the_second_release_opens_with_its_rule_file_and_its_start() {
    for mut editor in before_and_after_rewriting("-6.unsaved") {
        let (cells, generation, rule) = editor.state();
        assert_eq!((cells, generation), (states(&[(0, 0, 2), (2, 0, 1), (2, 2, 2), (7, 6, 1)]), 5));
        assert_eq!((rule.to_string().as_str(), editor.status().is_unsaved), ("Swap", true));
        editor.act([go_to(6)]);
        assert_eq!(editor.board(), states(&[(0, 0, 1), (2, 0, 2), (2, 2, 1), (7, 6, 2)]));
        editor.act([Action::Undo, Action::Undo]);
        assert_eq!(editor.state(), (states(&[(0, 0, 1), (2, 0, 2), (2, 2, 1)]), 0, rule));
    }
}

#[test]
fn the_runs_of_the_second_release_open_with_their_timelines_and_nothing_to_save() {
    let embers = |age: u8| states(&[(0, 0, 2 + age), (2, 0, 25 + age), (4, 0, 217 + age)]);
    for (ending, rule, start, present, generation) in [
        ("-2.lifescope", "B3/S23:T40,30", glider(0, 0), glider(2, 2), 8),
        ("-3.lifescope", "/2/256", embers(0), embers(3), 3),
    ] {
        for mut editor in before_and_after_rewriting(ending) {
            assert_eq!(editor.state(), (present.clone(), generation, rule.parse().unwrap()));
            assert_eq!((editor.status().timeline(), editor.status().is_unsaved), (0..=generation, false));
            editor.act([Action::Reset]);
            assert_eq!(editor.board(), start);
        }
    }
}

#[test]
fn the_labels_of_the_second_release_stay_on_their_cells() {
    for (ending, cells, label) in [
        ("far-label.unsaved", glider(-19, 8), Point::new(-19, 7)),
        ("torus-label.unsaved", glider(4, -6), Point::new(4, -6)),
    ] {
        for mut editor in before_and_after_rewriting(ending) {
            assert_eq!((editor.board(), labels(&editor)), (cells.clone(), vec![("nose".into(), label)]));
        }
    }
}
