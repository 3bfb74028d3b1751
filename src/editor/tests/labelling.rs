//! Labels travel with their cells.

use super::*;
use crate::life::Orientation;

const TWO_SHIPS: &str = "#C [[ LABEL 1 0 8 \"near\" LABELTRACK 0.25 0 LABEL 21 2 8 \"far\" ]]\n\
                         #CXRLE Pos=0,0\nx = 23, y = 3\nbo19bo$2bo19bo$3o17b3o!";

fn two_ships() -> Document {
    let mut editor = Document::holding(EngineKind::Auto, Cells::default());
    editor.act([Action::open_text(TWO_SHIPS.into())]);
    editor
}

/// Each label's text and cell, so many generations from now.
pub(super) fn labels_after(editor: &Document, generations: u64) -> Vec<(String, i64, i64)> {
    let status = editor.status();
    let place = |label: &crate::formats::Label| {
        let (cell, _) = label.place_at(status.generation + generations);
        (label.text.clone(), cell.x, cell.y)
    };
    status.script.labels.iter().map(place).collect()
}

fn label(text: &str, x: i64, y: i64) -> (String, i64, i64) {
    (text.into(), x, y)
}

#[test]
fn a_label_moves_and_turns_with_the_selection_in_one_step_of_undo() {
    let mut editor = two_ships();
    let by = |x, gesture| Action::MoveSelection { by: Point::new(x, 0), gesture };
    // On its way it passes over the other label, and leaves that where it is.
    editor.act([Action::Select(glider(0, 0).bounds()), by(20, Gesture::Begins), by(20, Gesture::Continues)]);
    assert_eq!(labels_after(&editor, 0), [label("near", 41, 0), label("far", 21, 2)]);
    editor.act([Action::Undo, Action::Select(glider(20, 0).bounds()), Action::Turn(Orientation::CLOCKWISE)]);
    assert_eq!(labels_after(&editor, 0), [label("near", 1, 0), label("far", 20, 1)]);
    assert_eq!(labels_after(&editor, 8), [label("near", 1, 0), label("far", 20, 3)]);
    editor.act([Action::Undo]);
    assert_eq!(labels_after(&editor, 8), [label("near", 1, 0), label("far", 23, 2)]);
}

#[test]
fn a_label_is_cut_and_pasted_with_its_cells() {
    let mut editor = two_ships();
    editor.act([Action::Select(glider(20, 0).bounds())]);
    let Ok(Outcome::Copied { text, .. }) = editor.execute(Action::Cut) else { panic!("nothing was cut") };
    assert_eq!(labels_after(&editor, 0), [label("near", 1, 0)]);
    let place = Action::Place { at: Point::new(50, 50), keep_floating: false };
    editor.act([
        go_to(40),
        Action::paste(text),
        Action::Turn(Orientation::FLIP_X),
        Action::Nudge(Point::new(0, 3)),
        place,
    ]);
    assert_eq!(labels_after(&editor, 0), [label("near", 1, 0), label("far", 50, 54)]);
    assert_eq!(labels_after(&editor, 8)[1], label("far", 48, 54));
    editor.act(vec![Action::Undo; 3]);
    assert_eq!(labels_after(&editor, 0), [label("near", 1, 0), label("far", 21, 2)]);
}

#[test]
fn the_whole_pattern_takes_the_labels_beside_it_and_a_new_start_keeps_a_moving_one_in_place() {
    let mut editor = two_ships();
    editor.act([go_to(40), Action::SetGeneration(0)]);
    assert_eq!(labels_after(&editor, 4), [label("near", 1, 0), label("far", 32, 2)]);
    editor.act([Action::SelectAll, Action::Shift(Point::new(0, 7))]);
    assert_eq!(labels_after(&editor, 4), [label("near", 1, 7), label("far", 32, 9)]);
}
