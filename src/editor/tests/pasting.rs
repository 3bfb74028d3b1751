//! A pattern's own `PASTE` script belongs to its timeline.

use super::safety::{keeping_in, resume};
use super::*;

/// Only the pastes change anything: a cell further along the row in every tenth generation.
const ROW: &str = "x = 1, y = 1, rule = B/S012345678\nb!\n#C [[ PASTET EVERY 10 PASTEDELTA 1 0 PASTE o! ]]";

fn row(length: u64) -> Cells {
    Cells::filled(Rect::at(Point::default(), length, 1))
}

fn load_row() -> Action {
    let pattern = crate::formats::read(ROW.as_bytes(), &Default::default()).unwrap().pattern;
    Action::Load(Box::new(Contents::new(pattern, None)))
}

#[test]
fn pastes_are_marked_on_the_timeline_and_outlast_going_back_and_editing() {
    let mut editor = Document::new(&setup(), EngineKind::Auto, None).unwrap();
    editor.act([load_row(), go_to(30)]);
    assert_eq!(
        (editor.board(), &*editor.status().edits, editor.status().is_unsaved),
        (row(4), &[10, 20, 30][..], false)
    );
    editor.act([Action::StepBack]);
    assert_eq!(editor.board(), row(3));
    editor.act([go_to(15), dot(0, 5), go_to(40)]);
    assert_eq!(editor.board(), both(&row(5), &shape("o!", 0, 5)));
    editor.act([Action::SetGeneration(1003), go_to(1013)]);
    assert_eq!(editor.board(), both(&row(6), &shape("o!", 0, 5)));
}

#[test]
fn pastes_and_parity_come_back_from_a_recovery_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = keeping_in(folder.path());
    let blocks = Action::SetRule("Margolus,MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15,X1,Y0".parse().unwrap());
    editor.act([load_row(), go_to(15), dot(0, 5), blocks, go_to(43)]);
    let later = editor.state();
    editor.act([go_to(25)]);
    editor.close(Closing::Keep);
    drop(editor);
    let mut editor = resume(folder.path()).0.unwrap();
    editor.act([go_to(43)]);
    assert_eq!((editor.state(), editor.board().population()), (later, 6));
}
