//! The recovery files that release 6bf060f wrote open whole.
//!
//! In each, a window opened a HighLife glider at generation 10, and a blinker may have been painted beside it.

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
