//! Pasting what the forums post: scripts with `PASTE`, and patterns whose parity matters.

use super::safety::{keeping_in, resume};
use super::*;
use crate::life::Orientation;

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

#[test]
fn a_pasted_pattern_keeps_its_parity_wherever_and_whenever_it_is_placed() {
    let cells = shape("2obo$b3o$2o2bo$2b2o!", 3, 0);
    for rule in ["B456/S345L", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"] {
        let pattern = Pattern { cells: cells.clone(), rule: rule.parse().unwrap(), ..Pattern::default() };
        let expected = after(&cells, &pattern.rule, 6);
        for (x, y, generation, turn) in [(0, 0, 0, 0), (1, 0, 1, 0), (0, 1, 0, 1), (5, -3, 1, 2)] {
            let turn = Orientation::all().nth(turn).unwrap();
            let mut editor = Document::new(&setup(), EngineKind::Cpu, None).unwrap();
            editor.act([load(Cells::default(), rule), go_to(generation), Action::Float(Box::new(pattern.clone()))]);
            let place = Action::Place { at: Point::new(x, y), keep_floating: false };
            editor.act([Action::Turn(turn), place, go_to(generation + 6)]);
            let shape_of = |cells: Cells| cells.placed_at(Point::default());
            assert_eq!(shape_of(editor.board()), shape_of(expected.oriented(turn)), "{rule} at {x},{y}");
        }
    }
}
