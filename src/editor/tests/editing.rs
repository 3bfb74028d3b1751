//! Each edit does what it says, on both engines.

use super::*;
use crate::life::{Orientation, Soup};

fn select(left: i64, top: i64, right: i64, bottom: i64) -> Action {
    Action::Select(Some(Rect::new(left, top, right, bottom)))
}

fn nudge(x: i64, y: i64) -> Action {
    Action::MoveSelection { by: Point::new(x, y), gesture: Gesture::Begins }
}

fn place(x: i64, y: i64) -> Action {
    Action::Place { at: Point::new(x, y), keep_floating: false }
}

#[test]
fn edits_of_a_selection() {
    let far = shape("2o$2o!", 20, 20);
    let random = Soup { area: Rect::new(0, 0, 2, 2), density: 0.5, seed: 4 }.cells();
    let cases = [
        (Action::ClearInside, far.clone()),
        (Action::Cut, far.clone()),
        (Action::ClearOutside, glider(0, 0)),
        (Action::Invert, both(&far, &shape("obo$2o!", 0, 0))),
        (Action::Turn(Orientation::CLOCKWISE), both(&far, &shape("o$obo$2o!", 0, 0))),
        (Action::Turn(Orientation::FLIP_Y), both(&far, &shape("3o$2bo$bo!", 0, 0))),
        (Action::FillAtRandom { density: 0.5, seed: 4 }, both(&far, &random)),
        (nudge(-1, 2), both(&far, &glider(-1, 2))),
    ];
    for kind in ENGINES {
        for (action, expected) in cases.clone() {
            let mut editor = Document::holding(kind, both(&glider(0, 0), &far));
            editor.act([Action::SelectObject(Point::new(1, 1)), action.clone()]);
            assert_eq!(editor.board(), expected, "{action:?} on {kind}");
        }
    }
}

#[test]
fn four_quarter_turns_come_back_to_the_same_place() {
    let cells = shape("4o$o!", 5, 5);
    let mut editor = Document::holding(EngineKind::HashLife, cells.clone());
    editor.act([select(5, 5, 9, 6)].into_iter().chain(vec![Action::Turn(Orientation::ANTICLOCKWISE); 4]));
    assert_eq!((editor.board(), editor.status().selection), (cells, Some(Rect::new(5, 5, 9, 6))));
}

#[test]
fn a_moving_selection_passes_over_other_cells_and_stops_at_a_wall() {
    let block = shape("2o$2o!", 5, 1);
    let mut editor = Document::holding(EngineKind::Gpu, Cells::default());
    editor.act([load(both(&glider(0, 0), &block), "B3/S23:P30,30"), select(0, 0, 2, 2)]);
    editor.act(vec![nudge(1, 0); 20]);
    assert_eq!(editor.board(), both(&glider(12, 0), &block));
    editor.act([Action::Undo, Action::Undo]);
    assert_eq!(editor.board(), both(&glider(10, 0), &block));
}

#[test]
fn paste_modes() {
    for (mode, expected) in [(PasteMode::Or, "4o!"), (PasteMode::Xor, "bobo!"), (PasteMode::Replace, "ob2o!")] {
        let mut editor = Document::holding(EngineKind::Gpu, shape("4o!", 0, 0));
        editor.act([Action::paste("obo!".into()), Action::SetPasteMode(mode), place(1, 0)]);
        assert_eq!(editor.board(), shape(expected, i64::from(mode == PasteMode::Xor), 0));
    }
}

#[test]
fn a_stroke_has_no_gaps_at_any_length_and_the_brush_has_a_size() {
    let mut editor = Document::holding(EngineKind::Auto, Cells::default());
    let stroke =
        |x, y, brush| Action::Stroke { from: Point::default(), to: Point::new(x, y), brush, gesture: Gesture::Begins };
    editor.act([stroke(-6, 2, 1)]);
    assert_eq!(editor.board(), shape("5b2o$2b3o$2o!", -6, 0));
    editor.act([Action::Undo, stroke(4, 0, 3)]);
    assert_eq!(editor.board(), Cells::filled(Rect::new(-1, -1, 5, 1)));
    editor.act([Action::Undo, stroke(1 << 40, 1 << 39, 1)]);
    assert_eq!(editor.board().population(), (1 << 40) + (1 << 39) + 1);
}

#[test]
fn huge_selections_work_and_what_cannot_fit_is_refused_whole() {
    let side = 1i64 << 40;
    let mut editor = Document::holding(EngineKind::Auto, glider(0, 0));
    editor.act([
        select(0, 0, side - 1, side - 1),
        Action::Invert,
        Action::Turn(Orientation::CLOCKWISE),
        nudge(3, 1),
        Action::Copy,
    ]);
    assert_eq!(editor.summary().unwrap().population, (1 << 80) - 5);
    assert!(
        editor
            .events()
            .iter()
            .any(|event| matches!(event, Event::Outcome(Outcome::Copied { text, .. }) if text.starts_with("[M2]")))
    );

    let mut editor = Document::holding(EngineKind::Gpu, glider(0, 0));
    let errors =
        editor.errors_from([select(0, 0, side, side), Action::Invert, Action::FillAtRandom { density: 0.5, seed: 1 }]);
    assert!(errors.len() == 2 && errors.iter().all(|error| error.contains("memory")), "{errors:?}");
    assert_eq!((editor.board(), editor.status().can_undo), (glider(0, 0), false));
}

#[test]
fn the_preview_is_what_placing_and_running_would_give() {
    for rule in ["B3/S23", "B3/S23:T60,50", "B3/S23:K400*,300", "B3/S23:P400,300"] {
        for (kind, at) in [(EngineKind::Auto, Point::new(3, -2)), (EngineKind::Gpu, Point::new(-195, 144))] {
            let rule: Rule = rule.parse().unwrap();
            let cells = Soup { area: Rect::centred(400, 300), density: 0.25, seed: 2 }.cells();
            let mut editor = Document::holding(kind, Cells::default());
            editor.act([load(cells, &rule.to_string()), Action::paste("bo$2bo$3o!".into()), Action::AdvanceFloating]);
            editor.act([Action::SetPreviewGenerations(20), Action::Hover(Some(at))]);
            editor.work_until(|editor| editor.status().preview.is_some());
            let preview = editor.status().preview.unwrap();
            let without = after(&editor.board(), &rule, 20).clipped(preview.area);
            editor.act([place(at.x, at.y), go_to(20)]);
            let with = editor.board().clipped(preview.area);
            assert_eq!(*preview.lost, without.blend(&with, Blend::Erase));
            assert_eq!(*preview.result, with.blend(&without, Blend::Erase), "{rule} at {at:?}");
        }
    }
}

#[test]
fn a_floating_pattern_advances_by_itself_and_brings_its_rule_to_an_empty_board() {
    let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
    editor.act([Action::paste("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!".into())]);
    editor.act(vec![Action::AdvanceFloating; 4].into_iter().chain([place(1, 1)]));
    assert_eq!(editor.state(), (glider(1, 1), 0, "HighLife".parse().unwrap()));
}

#[test]
fn pinning_an_engine_changes_no_cell_and_a_refusal_changes_nothing() {
    let mut editor = Document::holding(EngineKind::Auto, glider(0, 0));
    editor.act([go_to(4), Action::SetEngine(EngineKind::Gpu), go_to(8), Action::SetEngine(EngineKind::HashLife)]);
    let errors = editor.errors_from([Action::SetRule("B3/S23:T9,9".parse().unwrap())]);
    assert!(errors[0].contains("unbounded"), "{errors:?}");
    assert_eq!((editor.state(), editor.status().engine), ((glider(2, 2), 8, Rule::default()), EngineKind::HashLife));
}

#[test]
fn a_pattern_is_moved_onto_a_new_board_that_it_fits() {
    let mut editor = Document::holding(EngineKind::Auto, glider(100, 100));
    editor.act([Action::SetRule("B3/S23:T9,9".parse().unwrap())]);
    assert_eq!(editor.board(), glider(-1, -1));
    editor.act([Action::Undo]);
    assert_eq!(editor.state(), (glider(100, 100), 0, Rule::default()));
}

#[test]
fn the_preview_tells_a_miss_from_a_meal_and_a_crash() {
    let eater = shape("2o$obo$2bo$2b2o!", 4, 4);
    let block = shape("2o$2o!", 4, 4);
    for (board, at, outcome) in [
        (&eater, Point::new(20, 1), PreviewOutcome::Apart),
        (&eater, Point::new(1, 1), PreviewOutcome::PatternDestroyed),
        (&block, Point::new(1, 1), PreviewOutcome::BothChanged),
    ] {
        let mut editor = Document::holding(EngineKind::Auto, board.clone());
        editor.act([Action::paste("bo$2bo$3o!".into()), Action::Hover(Some(at))]);
        editor.work_until(|editor| editor.status().preview.is_some());
        let preview = editor.status().preview.unwrap();
        let alone = glider(at.x - 1 + 16, at.y - 1 + 16);
        let missed = if outcome == PreviewOutcome::Apart { Cells::default() } else { alone };
        assert_eq!((preview.outcome(), &*preview.missed), (outcome, &missed), "at {at:?}");
    }
}

#[test]
fn a_text_opens_as_its_first_pattern_and_hands_over_the_rest() {
    let mut editor = Document::holding(EngineKind::Auto, glider(0, 0));
    editor.take_events();
    assert!(editor.errors_from([Action::open_text("hello".into())])[0].contains("no pattern"));
    assert!(editor.take_events().is_empty() && editor.board() == glider(0, 0));

    editor.act([Action::open_text("#N One\n#C First\nx = 3, y = 1\n3o!\n#N Two\nx = 2, y = 2\n2o$2o!".into())]);
    let about = editor.status().description.about.clone();
    assert_eq!((about.name.unwrap(), about.comments), ("One".into(), vec!["First".to_owned()]));
    assert_eq!(editor.board(), shape("3o!", 0, 0));
    let events = editor.take_events();
    let [Event::MorePatterns(more), Event::Outcome(Outcome::Opened(_))] = &events[..] else { panic!("{events:?}") };
    assert!(matches!(&more[..], [two] if two.description.name() == "Two" && two.start.cells().population() == 4));
}
