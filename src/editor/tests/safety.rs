//! Nothing is lost: failed loads, saves, recovery files and a lost device.

use std::path::Path;

use super::*;
use crate::life::Soup;

pub(super) fn keeping_in(folder: &Path) -> Document {
    let mut editor = Document::new(&setup(), EngineKind::Auto, Some(Recovery::new(folder))).unwrap();
    editor.act([load(glider(0, 0), "B3/S23")]);
    editor
}

pub(super) fn resume(folder: &Path) -> (Option<Document>, Vec<Event>) {
    let mut recovery = Recovery::new(folder);
    let mut messages = Vec::new();
    let editor = recovery.resume(&mut messages).map(|document| {
        let mut editor = Document::new(&setup(), EngineKind::Auto, Some(recovery)).unwrap();
        editor.act([Action::Resume(document)]);
        editor
    });
    (editor, messages)
}

fn work_until_kept(editor: &mut Document) {
    editor.work_until(|editor| editor.rest().is_none());
}

#[test]
fn a_failed_load_leaves_the_board_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bad.rle"), "x = 1, y = 1\n\n3o?!").unwrap();
    let vast = Action::Load(Box::new(Contents::soup([1 << 20; 2], 0.5, 1, Rule::default())));
    for kind in ENGINES {
        let mut editor = Document::holding(kind, glider(0, 0));
        editor.act([go_to(4)]);
        for (action, cause) in [
            (Action::open(folder.path().join("bad.rle")), "line 3"),
            (vast.clone(), "memory"),
            (Action::paste("hello".into()), "clipboard"),
        ] {
            assert!(editor.errors_from([action])[0].contains(cause));
            assert_eq!((editor.board(), editor.history().depth(Direction::Undo)), (glider(1, 1), 1));
        }
    }
}

#[test]
fn only_edits_make_work_unsaved() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Document::holding(EngineKind::Auto, glider(0, 0));
    let save = Action::Save(folder.path().join("a.rle"));
    let script = [
        (go_to(9), false),
        (dot(9, 0), true),
        (go_to(5), true),
        (go_to(9), true),
        (save, false),
        (Action::StepBack, false),
        (dot(8, 0), true),
        (Action::Undo, false),
    ];
    for (action, is_unsaved) in script {
        editor.act([action.clone()]);
        assert_eq!(editor.status().is_unsaved, is_unsaved, "after {action:?}");
    }
    assert!(editor.errors_from([dot(7, 0), Action::Save(folder.path().join("no/a.rle"))])[0].contains("folder"));
    assert!(editor.status().is_unsaved);
}

#[test]
fn a_crash_keeps_the_present_and_the_edited_start() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.act([dot(20, 0), dot(21, 0), dot(22, 0), go_to(40), dot(-9, -9)]);
    work_until_kept(&mut editor);
    assert!(resume(folder.path()).0.is_none(), "another window took work that is still open");
    let present = editor.state();
    drop(editor);

    let mut editor = resume(folder.path()).0.unwrap();
    assert_eq!((editor.state(), editor.status().is_unsaved), (present, true));
    assert_eq!((editor.status().timeline(), &*editor.status().edits), (0..=40, &[0, 40][..]));
    editor.act([Action::Reset]);
    assert_eq!(editor.board(), both(&glider(0, 0), &shape("3o!", 20, 0)));
    editor.close(Closing::Forget);
    assert!(!Recovery::new(folder.path()).has_orphans() && folder.path().read_dir().unwrap().next().is_none());
}

#[test]
fn a_damaged_recovery_file_is_set_aside_whatever_the_damage() {
    let mut bytes = Vec::new();
    let cells = Soup { area: Rect::centred(70, 9), density: 0.5, seed: 1 }.cells();
    let mut editor = Document::holding(EngineKind::HashLife, cells);
    editor.act([dot(90, 0)]);
    let document = stored(&mut editor);
    recovery_file::write(&mut bytes, &document).unwrap();
    assert_eq!(recovery_file::read(&bytes[..]).unwrap(), document);
    // Past gzip's own header, which says nothing of the content.
    for at in 10..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        assert!(recovery_file::read(&bytes[..at]).is_err());
        assert!(recovery_file::read(&flipped[..]).ok().is_none_or(|read| read == document));
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("1.unsaved"), &bytes[..40]).unwrap();
    let (editor, messages) = resume(folder.path());
    assert!(editor.is_none() && matches!(&messages[..], [Event::Error(text)] if text.contains("set aside")));
    assert_eq!(std::fs::read(folder.path().join("1.unsaved.damaged-1")).unwrap(), bytes[..40]);
}

/// The bytes are spelled out, so that this fails if the format ever changes under version 1.
#[test]
fn version_1_of_the_recovery_file_opens_whole() {
    let header = r#"{"version":1,"name":"N","author":"A","comments":["C"],"file":["f.rle",7],"unsaved":true,"states":[["B36/S23",7]],"edited_since":false}"#;
    let mut bytes = format!("{header}\n\x06\x07").into_bytes();
    bytes.extend([0; 511]);
    for (level, children) in [(7, [1u32, 0, 0, 0]), (8, [0, 0, 0, 2])] {
        bytes.push(level);
        bytes.extend(children.map(u32::to_le_bytes).as_flattened());
    }
    bytes.extend([0, 3, 0, 0, 0]);
    let gzip = flate2::read::GzEncoder::new(&bytes[..], Default::default());
    let document = recovery_file::read(gzip).unwrap();
    assert_eq!(document.timeline.start, Start::new(shape("3o!", 0, 0), &"B36/S23".parse().unwrap(), 7));
    let about = crate::life::About { name: Some("N".into()), author: Some("A".into()), comments: vec!["C".into()] };
    assert_eq!(
        (document.description.about, document.description.file, document.is_unsaved),
        (about, Some(("f.rle".into(), 7)), true)
    );
}

#[test]
fn a_recovery_file_that_cannot_be_written_is_reported_once() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut editor = keeping_in(&file.path().join("not a folder"));
    for x in [7, 9] {
        editor.apply(dot(x, 0));
        editor.write_recovery_files();
    }
    assert!(matches!(&editor.errors_from([])[..], [error] if error.contains("recovery file was not written")));
}

#[test]
fn a_lost_device_restores_the_latest_checkpoint_with_every_edit_and_says_which() {
    for kind in ENGINES {
        let gpu = Gpu::open(None).unwrap();
        let mut editor = Document::new(&setup().with_gpu(gpu.clone()), kind, None).unwrap();
        let block = shape("2o$2o!", -9, 0);
        editor.act([
            load(glider(0, 0), "B3/S23"),
            go_to(16),
            Action::paste("2o$2o!".into()),
            Action::Place { at: Point::new(-8, 1), keep_floating: false },
            go_to(32),
        ]);
        editor.checkpoint().unwrap();
        editor.act([go_to(48)]);
        gpu.destroy();
        editor.act([go_to(64)]);
        assert_eq!(editor.has_lost_device(), kind == EngineKind::Gpu);
        editor.move_to_device(&setup());
        let message = editor.errors_from([]).concat();
        let generation = editor.engine().generation();
        assert!(
            generation >= if kind == EngineKind::Gpu { 32 } else { 64 }
                && message.contains(&format!("generation {generation}.")),
            "{message}"
        );
        editor.act([go_to(64)]);
        assert_eq!(editor.board(), both(&glider(16, 16), &block));
    }
}

#[test]
fn a_run_from_an_edited_start_is_recovered_with_its_timeline() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.act([dot(20, 0), dot(21, 0), dot(22, 0), go_to(40)]);
    for generation in [40, 60] {
        editor.close(Closing::Keep);
        drop(editor);
        editor = resume(folder.path()).0.unwrap();
        assert_eq!(editor.status().timeline(), 0..=generation);
        editor.act([go_to(8)]);
        assert_eq!(editor.board(), both(&glider(2, 2), &shape("3o!", 20, 0)));
        editor.act([go_to(60)]);
    }
}

#[test]
fn going_back_on_the_timeline_keeps_later_edits_in_the_recovery_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.act([go_to(40), dot(-9, -9), Action::Reset]);
    work_until_kept(&mut editor);
    drop(editor);
    let mut editor = resume(folder.path()).0.unwrap();
    assert_eq!((editor.board(), editor.status().unsaved_elsewhere), (glider(0, 0), Some(40)));
    editor.act([go_to(40)]);
    assert_eq!(editor.board(), both(&glider(10, 10), &shape("o!", -9, -9)));
}

#[test]
fn recovered_work_that_cannot_be_opened_stays_on_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.act([Action::SetRule("B3/S23:T50,50".parse().unwrap())]);
    editor.close(Closing::Keep);
    drop(editor);
    let mut recovery = Recovery::new(folder.path());
    let document = recovery.resume(&mut Vec::new()).unwrap();
    let mut editor = Document::new(&setup(), EngineKind::HashLife, Some(recovery)).unwrap();
    assert!(editor.errors_from([Action::Resume(document)])[0].contains("unbounded"));
    editor.act([dot(0, 0)]);
    editor.close(Closing::Forget);
    drop(editor);
    assert_eq!(resume(folder.path()).0.unwrap().board(), glider(0, 0));
}

#[test]
fn saving_in_place_never_writes_another_generation_or_document_over_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.rle", "b.rle"].map(|name| folder.path().join(name));
    [&first, &second].iter().for_each(|path| std::fs::write(path, "x = 3, y = 1\n3o!").unwrap());
    let mut editor = Document::holding(EngineKind::Auto, Cells::default());
    editor.act([Action::open(first.clone()), Action::PauseOrNextGeneration, Action::SaveInPlace]);
    assert!(editor.events().iter().any(|event| matches!(event, Event::Outcome(Outcome::NeedsName))));
    editor.act([Action::open(second.clone()), dot(3, 0), Action::SaveInPlace]);
    assert_eq!([first, second].map(|path| std::fs::read_to_string(path).unwrap().contains("4o!")), [false, true]);
}

#[test]
fn closing_ends_an_endless_replay_and_still_saves() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Document::holding(EngineKind::Gpu, glider(0, 0));
    editor.apply(go_to(1 << 50));
    editor.apply(Action::Save(folder.path().join("a.rle")));
    editor.close(Closing::Keep);
    let saved = crate::formats::open(&folder.path().join("a.rle"), &Default::default()).unwrap().pattern;
    assert_eq!(saved.cells, after(&glider(0, 0), &Rule::default(), saved.generation));
}

#[test]
fn edits_that_a_new_run_leaves_out_are_still_unsaved_and_come_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    editor.act([go_to(40), dot(-9, -9), Action::Reset, Action::Run]);
    editor.act([Action::Pause]);
    assert_eq!((editor.status().is_unsaved, editor.status().unsaved_elsewhere), (true, Some(40)));
    editor.close(Closing::Keep);
    drop(editor);
    assert_eq!(resume(folder.path()).0.unwrap().board(), both(&glider(10, 10), &shape("o!", -9, -9)));
}

#[test]
fn work_is_safe_only_once_a_recovery_file_holds_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    assert_eq!(editor.status().recovery_state, RecoveryState::Safe);
    editor.apply(dot(9, 9));
    assert_eq!(editor.status().recovery_state, RecoveryState::Pending);
    let edited = editor.board();
    editor.act([Action::Run, Action::KeepNow]);
    editor.work_until(|editor| editor.status().recovery_state == RecoveryState::Safe);
    assert!(!editor.status().is_running);
    let generation = editor.engine().generation();
    drop(editor);
    assert_eq!(resume(folder.path()).0.unwrap().board(), after(&edited, &Rule::default(), generation));

    let file = tempfile::NamedTempFile::new().unwrap();
    for mut editor in [keeping_in(&file.path().join("no")), Document::holding(EngineKind::Auto, glider(0, 0))] {
        editor.errors_from([dot(9, 9), Action::KeepNow]);
        assert_eq!(editor.status().recovery_state, RecoveryState::Failed);
        editor.errors_from([Action::Undo]);
        assert_eq!(editor.status().recovery_state, RecoveryState::Safe);
    }
}
