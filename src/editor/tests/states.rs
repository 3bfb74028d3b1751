//! Editing, going back and recovering with cells of many states.

use super::*;
use crate::life::Orientation;

const STAR_WARS: &str = "345/2/4";
const SWAP: &str =
    "@RULE Swap\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n";

/// States from x = `left` on, in row 0.
fn row(left: i64, states: &[u8]) -> Cells {
    Cells::from_states((left..).map(|x| Point::new(x, 0)).zip(states.iter().copied()))
}

fn holding(kind: EngineKind, cells: Cells, rule: &str) -> Document {
    let mut editor = Document::new(&setup(), kind, None).unwrap();
    editor.act([load(cells, rule)]);
    editor
}

fn float(cells: Cells, rule: &str) -> Action {
    Action::Float(Box::new(Pattern { cells, rule: rule.parse::<Rule>().unwrap(), ..Pattern::default() }))
}

fn place(x: i64) -> Action {
    Action::Place { at: Point::new(x, 0), keep_floating: false }
}

#[test]
fn the_brush_overwrites_other_states_erases_its_own_and_takes_a_picked_one() {
    for kind in ENGINES {
        let mut editor = holding(kind, row(0, &[1, 2, 3]), STAR_WARS);
        editor.act([Action::SetPaintState(2), dot(0, 0), dot(1, 0), Action::PickState(Point::new(2, 0)), dot(4, 0)]);
        assert_eq!(editor.board(), row(0, &[2, 0, 3, 0, 3]));
        editor.act([Action::Probe(Some(Point::new(0, 0))), Action::Undo, Action::Undo, Action::Undo]);
        assert_eq!((editor.board(), editor.status().probed), (row(0, &[1, 2, 3]), Some((Point::new(0, 0), 1))));
    }
}

#[test]
fn a_selection_keeps_its_states_and_gives_back_those_that_it_passes_over() {
    for kind in ENGINES {
        let mut editor = holding(kind, row(0, &[1, 2, 3, 3]), STAR_WARS);
        let nudge = || Action::MoveSelection { by: Point::new(1, 0), gesture: Gesture::Begins };
        editor.act([Action::Select(Some(Rect::new(0, 0, 1, 0))), nudge()]);
        assert_eq!(editor.board(), row(1, &[1, 2, 3]));
        editor.act([nudge(), nudge(), nudge(), Action::Turn(Orientation::FLIP_X)]);
        assert_eq!(editor.board(), row(2, &[3, 3, 2, 1]));
        editor.act([Action::Undo, Action::Undo]);
        assert_eq!(editor.board(), row(2, &[3, 1, 2]));

        editor.act([Action::SetPasteMode(PasteMode::Replace), float(row(0, &[2, 0, 2]), STAR_WARS), place(3)]);
        assert_eq!(editor.board(), row(2, &[2, 0, 2]));
        editor.act([Action::Select(Some(Rect::new(2, 0, 3, 0))), Action::FillAtRandom { density: 1.0, seed: 1 }]);
        assert_eq!(editor.board(), row(2, &[1, 1, 2]));
    }
}

#[test]
fn the_envelope_is_exact_across_a_jump_and_goes_again_with_its_rule() {
    let life = Rule::default();
    let envelope = (0..=40).fold(Cells::default(), |all, time| both(&all, &after(&glider(0, 0), &life, time)));
    for kind in ENGINES {
        let mut editor = Document::holding(kind, glider(0, 0));
        editor.act([Action::ToggleHistory, go_to(40)]);
        assert_eq!(editor.board(), both(&envelope.in_state(2), &glider(10, 10)));
        editor.act([Action::ToggleHistory]);
        assert_eq!(editor.state(), (glider(10, 10), 40, life.clone()));
        editor.act([Action::Undo]);
        assert_eq!(editor.board().in_state(1), envelope);
    }
}

#[test]
fn a_marked_pattern_brings_its_rule_to_a_life_board_and_only_its_live_cells_to_another() {
    let marked = || float(row(0, &[3, 2, 1]), "LifeHistory");
    let mut editor = holding(EngineKind::Auto, row(9, &[1]), "B3/S23");
    editor.act([marked(), place(1)]);
    assert_eq!(editor.board(), both(&row(0, &[3, 2, 1]), &row(9, &[1])));
    assert_eq!(editor.status().rule.to_string(), "LifeHistory");

    let mut editor = holding(EngineKind::Auto, row(9, &[1]), "B36/S23");
    editor.act([marked(), place(1)]);
    assert_eq!(editor.board(), both(&row(0, &[1, 0, 1]), &row(9, &[1])));
    assert!(editor.has_noticed("was made for LifeHistory"));
}

#[test]
fn no_state_of_another_rule_becomes_a_wall_on_a_history_board() {
    for (pattern_rule, board_rule, placed, rule_after) in [
        ("LifeSuper", "LifeHistory", [9, 10, 6], "LifeSuper"),
        ("LifeSuper", "B36/S23History", [1, 0, 6], "B36/S23History"),
        ("345/2/12", "LifeHistory", [1, 1, 1], "LifeHistory"),
    ] {
        let mut editor = holding(EngineKind::Auto, row(9, &[4]), board_rule);
        editor.act([float(row(0, &[9, 10, 6]), pattern_rule), place(1)]);
        assert_eq!(editor.board(), both(&row(0, &placed), &row(9, &[4])));
        assert_eq!(editor.status().rule.to_string(), rule_after);
    }
    for kind in ENGINES {
        let mut editor = holding(kind, row(0, &[9, 10, 6, 3]), "LifeSuper");
        editor.act([Action::FindRule("LifeHistory".into())]);
        assert_eq!(editor.board(), row(0, &[1, 0, 6, 3]));
    }
}

#[test]
fn the_clipboard_keeps_states() {
    let mut editor = holding(EngineKind::Auto, row(0, &[5, 2, 4]), "LifeHistory");
    editor.act([Action::Copy]);
    let copied = |event: &Event| {
        if let Event::Outcome(Outcome::Copied { text, .. }) = event { Some(text.clone()) } else { None }
    };
    let text = editor.events().iter().find_map(copied).unwrap();
    editor.act([Action::paste(text), place(4)]);
    assert_eq!(editor.board(), row(0, &[5, 2, 4, 5, 2, 4]));
}

#[test]
fn a_rule_file_is_found_by_name_and_recovered_work_no_longer_needs_it() {
    let [rules, recovery] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    std::fs::write(rules.path().join("Swap.rule"), SWAP).unwrap();
    let mut editor = Document::new(&setup(), EngineKind::Auto, Some(Recovery::new(recovery.path()))).unwrap();
    editor.act([Action::SetRuleFolders(vec![rules.path().into()]), Action::FindRule("Swap".into())]);
    editor.act([dot(0, 0), Action::SetPaintState(2), dot(5, 0)]);
    editor.close(Closing::Keep);
    drop((editor, rules));

    let contents = Recovery::new(recovery.path()).resume(&mut Vec::new()).unwrap();
    let mut editor = Document::new(&setup(), EngineKind::Auto, None).unwrap();
    editor.act([Action::Resume(contents), go_to(1)]);
    assert_eq!(editor.board(), row(0, &[2, 0, 0, 0, 0, 1]));
}

#[test]
fn a_recovery_file_holds_every_state() {
    let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
    editor.act([load(row(60, &[255, 1, 0, 128, 129, 2]), "/2/256")]);
    let work = stored(&mut editor);
    let mut bytes = Vec::new();
    recovery_file::write(&mut bytes, &work).unwrap();
    assert_eq!(recovery_file::read(&bytes[..]).unwrap(), work);
}
