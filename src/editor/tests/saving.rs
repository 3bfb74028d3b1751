//! A save never destroys what it cannot write back.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::*;
use crate::formats;

fn opened(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> (Document, PathBuf) {
    let path = folder.join(name);
    std::fs::write(&path, bytes).unwrap();
    let mut editor = Document::new(&setup(), EngineKind::Auto, Some(Recovery::new(&folder.join("recovery")))).unwrap();
    editor.act([Action::open(path.clone())]);
    (editor, path)
}

fn question(editor: &mut Document) -> Option<SaveQuestion> {
    editor.take_events().into_iter().find_map(|event| match event {
        Event::Outcome(Outcome::SaveNeedsConsent(question)) => Some(question),
        _ => None,
    })
}

fn text(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn a_file_keeps_the_format_that_was_read_with_its_rule() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content, start) in [
        ("a.lif", "#Life 1.05\n#D Words\n#R 23/36\n#P -70 -1\n***\n.\n*\n", "#Life 1.05\n#D Words\n#R 23/36\n"),
        ("b.txt", "x = 3, y = 1, rule = B36/S23\n3o!", "#CXRLE"),
        ("c.rle", "[M2]\n#R B36/S23\n***$\n4 0 0 0 1\n", "[M2]"),
        ("d", "!Name: Row\nOOO\n", "!Name: Row"),
        ("e.life", "#Life 1.06\n0 0\n", "#Life 1.06"),
    ] {
        let (mut editor, path) = opened(folder.path(), name, content);
        editor.act([dot(90, 80), Action::SaveInPlace]);
        assert_eq!((question(&mut editor), editor.status().is_unsaved), (None, false), "{name}");
        let saved = formats::open(&path, &Default::default()).unwrap().pattern;
        assert!(text(&path).starts_with(start), "{}", text(&path));
        assert_eq!((saved.cells, saved.generation, saved.rule), editor.state());
        assert_eq!(saved.about, editor.status().description.about);
    }
}

#[test]
fn a_gzip_stays_one_whatever_it_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(b"x = 3, y = 1\n3o!").unwrap();
    let (mut editor, path) = opened(folder.path(), "a.rle", gzip.finish().unwrap());
    editor.act([dot(3, 0), Action::SaveInPlace]);
    assert!(std::fs::read(&path).unwrap().starts_with(b"\x1f\x8b"));
    assert_eq!(formats::open(&path, &Default::default()).unwrap().pattern.cells, shape("4o!", 0, 0));
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_format_that_is_only_read_needs_another_name() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [("a.rle", zip(&[("a.rle", "3o!")])), ("b.rle", b"#MCell 4.20\n#L 3A\n".to_vec())] {
        let (mut editor, path) = opened(folder.path(), name, &content);
        editor.act([dot(9, 9), Action::SaveInPlace]);
        assert!(editor.take_events().iter().any(|event| matches!(event, Event::Outcome(Outcome::NeedsName))), "{name}");
        editor.act([Action::Save(path.clone())]);
        assert!(!question(&mut editor).expect(name).risks.overwritten.is_empty());
        assert_eq!(std::fs::read(&path).unwrap(), content);
    }
}

#[test]
fn each_sound_pattern_of_a_zip_opens_with_no_file_to_save_over() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = zip(&[("a.rle", "3o!"), ("bad.rle", "x = 1, y = 1\no?!"), ("more/b.rle", "4o!")]);
    let (mut editor, _) = opened(folder.path(), "a.zip", bundle);
    assert_eq!(editor.board(), shape("3o!", 0, 0));
    let events = editor.take_events();
    let [Event::Notice(note), Event::MorePatterns(more), Event::Outcome(Outcome::Opened(_))] = &events[..] else {
        panic!("{events:?}")
    };
    assert!(note.contains("bad.rle"), "{note}");
    assert_eq!((more.len(), more[0].description.name(), &more[0].description.file), (1, "b.rle".into(), &None));
}

#[test]
fn the_text_after_the_cells_survives_saves_and_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let words = "Found on a Tuesday.\n\n  It blinks.\n";
    let (mut editor, path) = opened(folder.path(), "a.rle", format!("x = 3, y = 1\n3o!\n{words}"));
    editor.act([dot(3, 0), Action::SaveInPlace, dot(4, 0)]);
    assert!(text(&path).ends_with(&format!("4o!\n{words}")), "{}", text(&path));
    editor.close(Closing::Keep);
    drop(editor);
    let mut editor = super::safety::resume(&folder.path().join("recovery")).0.unwrap();
    editor.act([Action::SaveInPlace, Action::Save(folder.path().join("b.mc"))]);
    assert!(text(&path).ends_with(&format!("5o!\n{words}")), "{}", text(&path));
    assert!(text(&folder.path().join("b.mc")).contains("#C Found on a Tuesday."));
}

#[test]
fn what_cannot_be_written_back_is_asked_about_first() {
    let folder = tempfile::tempdir().unwrap();
    let highlife = Action::SetRule("HighLife".parse().unwrap());
    for (name, content, edit, loss) in [
        ("b.rle", "x = 5, y = 1, rule = B3/S23:P3,3\n5o!", dot(0, 1), "outside"),
        ("c.lif", "#Life 1.06\n1 0\n0 0\n", highlife, "B36/S23"),
        ("d.lif", "#Life 1.06\n#D Words\n0 0\n", dot(9, 9), "comments"),
    ] {
        let (mut editor, path) = opened(folder.path(), name, content);
        editor.act([edit, Action::SaveInPlace]);
        let asked = question(&mut editor).expect(name);
        assert!(format!("{:?}", asked.risks).contains(loss), "{asked:?}");
        assert_eq!((text(&path).as_str(), editor.status().is_unsaved), (content, true));

        editor.act([Action::SaveAnyway(Box::new(asked.accepted()))]);
        assert_eq!((text(&path) == content, editor.status().is_unsaved), (false, false));
    }
}

#[test]
fn a_save_in_place_keeps_the_marks() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, path) = opened(folder.path(), "a.rle", "#CXRLE Pos=0,0\nx = 3, y = 1, rule = LifeHistory\nADC!");
    editor.act([dot(3, 0), Action::SaveInPlace]);
    assert!(text(&path).contains("rule = LifeHistory\nADCA!"), "{}", text(&path));
}

#[test]
fn a_file_that_another_program_changed_is_asked_about_and_offered_for_reloading() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, path) = opened(folder.path(), "a.rle", "x = 3, y = 1\n3o!");
    let offers = |editor: &mut Document| {
        editor.act([Action::CheckFile]);
        editor.take_events().iter().filter(|event| matches!(event, Event::FileChanged(_))).count()
    };
    std::fs::write(&path, "x = 3, y = 1\n3o!").unwrap();
    assert_eq!(offers(&mut editor), 0, "the same bytes are no change");
    std::fs::write(&path, "x = 3, y = 1\nobo!").unwrap();
    assert_eq!([offers(&mut editor), offers(&mut editor)], [1, 0]);

    editor.act([dot(9, 9), Action::SaveInPlace]);
    let asked = question(&mut editor).unwrap();
    assert!(asked.risks.has_file_changed());
    // Consent is for the change that was shown, not for a later one.
    std::fs::write(&path, "x = 3, y = 1\n2bo!").unwrap();
    editor.act([Action::SaveAnyway(Box::new(asked.accepted()))]);
    assert_eq!(text(&path), "x = 3, y = 1\n2bo!");
    let asked = question(&mut editor).unwrap();
    editor.act([Action::SaveAnyway(Box::new(asked.accepted())), dot(8, 8), Action::SaveInPlace]);
    assert_eq!((question(&mut editor), offers(&mut editor)), (None, 0));
    assert_eq!(formats::open(&path, &Default::default()).unwrap().pattern.cells, editor.board());
}

#[test]
fn saving_the_start_does_not_save_the_edits_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, path) = opened(folder.path(), "a.rle", "x = 3, y = 3\nbo$2bo$3o!");
    editor.act([go_to(100), dot(-9, -9), Action::Reset, Action::SaveInPlace]);
    assert!(editor.has_noticed("generation 100 are not in this file"));
    assert_eq!((editor.status().is_unsaved, editor.status().unsaved_elsewhere), (true, Some(100)));

    editor.act([Action::SaveWork]);
    assert!(editor.events().iter().any(|event| matches!(event, Event::Outcome(Outcome::NeedsName))));
    assert_eq!(editor.board(), both(&glider(25, 25), &shape("o!", -9, -9)));
    editor.act([Action::Save(folder.path().join("b.rle"))]);
    assert!(!editor.status().is_unsaved);
    assert_eq!(formats::open(&path, &Default::default()).unwrap().pattern.cells, glider(0, 0));
}
