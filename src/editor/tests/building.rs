//! Adjusting a construction's timing and place.

use super::*;
use crate::library;
use crate::life::{Orientation, Symmetry};

fn life_after(cells: &Cells, generations: u64) -> Cells {
    after(cells, &Rule::default(), generations)
}

fn floating(editor: &Document) -> Cells {
    Cells::clone(&editor.status().floating.unwrap().cells)
}

#[test]
fn a_part_advances_as_an_edit_and_the_selection_keeps_hold_of_it() {
    for kind in ENGINES {
        let (near, far) = (glider(0, 0), glider(40, 0));
        let mut editor = Document::holding(kind, both(&near, &far));
        editor.act([Action::Select(near.bounds())]);
        editor.act(vec![Action::AdvanceInside; 9]);
        assert_eq!(editor.state(), (both(&life_after(&near, 9), &far), 0, Rule::default()));
        editor.act([Action::AdvanceOutside, Action::AdvanceOutside]);
        let adjusted = both(&life_after(&near, 9), &life_after(&far, 2));
        assert_eq!(editor.board(), adjusted);

        editor.act([go_to(50), Action::Reset]);
        assert_eq!(editor.board(), adjusted);
        editor.act(vec![Action::Undo; 13]);
        assert_eq!((editor.board(), editor.status().selection), (both(&near, &far), near.bounds()));
    }
}

#[test]
fn neither_part_writes_over_the_other() {
    let blinker = shape("3o!", 0, 0);
    let neighbour = shape("o!", 0, 1);
    let mut editor = Document::holding(EngineKind::HashLife, both(&blinker, &neighbour));
    editor.act([Action::Select(blinker.bounds()), Action::AdvanceInside]);
    assert_eq!(editor.board(), both(&shape("o!", 1, 0), &neighbour));
    assert!(editor.has_noticed("left out") && editor.status().selection == blinker.bounds());

    editor.act([Action::Undo, Action::Select(Some(Rect::new(0, 1, 2, 1))), Action::AdvanceOutside]);
    assert_eq!(editor.board(), both(&shape("o$o!", 1, -1), &neighbour));
}

#[test]
fn a_part_advances_with_its_states_and_in_step_with_a_strobing_rule() {
    for (rule, generations) in [("345/2/4", 1), ("B013/S23", 2), ("B3/S23:T8,8", 1)] {
        let cells = shape("2o$b2o$bo!", 1, 1);
        let mut editor = Document::holding(EngineKind::Auto, Cells::default());
        editor.act([load(cells.clone(), rule), Action::SelectAll]);
        editor.act(vec![Action::AdvanceInside; 3]);
        assert_eq!(editor.board(), after(&cells, &rule.parse().unwrap(), 3 * generations), "{rule}");
    }
}

#[test]
fn a_floating_pattern_is_nudged_and_its_phase_goes_back_as_it_came() {
    let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
    editor.act([Action::Float(Box::new(Pattern { cells: shape("b2o$2o$bo!", 0, 0), ..Pattern::default() }))]);
    let first = floating(&editor);
    editor.act([Action::AdvanceFloating, Action::AdvanceFloating, Action::Nudge(Point::new(3, -1))]);
    editor.act(vec![Action::Turn(Orientation::CLOCKWISE); 4]);
    editor.act([Action::TakeFloatingBack, Action::TakeFloatingBack, Action::TakeFloatingBack]);
    assert!(editor.has_noticed("No earlier phase"));
    editor.act([Action::Place { at: Point::new(10, 10), keep_floating: false }]);
    assert_eq!(editor.board(), first.moved(13, 9).unwrap());
}

#[test]
fn what_comes_round_again_goes_back_before_its_first_phase() {
    for (name, emitted) in [("glider", 0), ("lwss", 0), ("pulsar", 0), ("beacon", 0), ("gosper glider gun", 5)] {
        let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
        editor.act([Action::Float(Box::new(library::find(name).unwrap().pattern.clone()))]);
        let first = floating(&editor);
        editor.act(vec![Action::TakeFloatingBack; 5]);
        assert_eq!(editor.status().floating.unwrap().phase, -5, "{name}");
        let again = life_after(&floating(&editor), 5);
        assert_eq!(
            (again.clipped(first.bounds().unwrap()), again.population()),
            (first.clone(), first.population() + emitted),
            "{name}"
        );
    }
}

#[test]
fn strokes_are_repeated_about_the_middle_of_the_selection() {
    let sizes = [1, 2, 4, 2, 4, 8];
    for (symmetry, size) in Symmetry::ALL.into_iter().zip(sizes) {
        for area in [Rect::new(10, 20, 14, 24), Rect::new(-9, 4, -4, 9)] {
            let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
            editor.act([Action::Select(Some(area)), Action::SetSymmetry(symmetry), dot(area.left + 1, area.top)]);
            let cells = editor.board();
            assert_eq!(cells.population(), size, "{symmetry}");
            for &turn in symmetry.orientations() {
                let corner = turn.apply_to(area).corner();
                assert_eq!(cells.oriented(turn).moved(area.left - corner.x, area.top - corner.y).unwrap(), cells);
            }
            editor.act([dot(area.left + 1, area.top)]);
            assert!(editor.board().is_empty());
        }
    }
}
