//! The commands that build: each under two states and many, on the plane and on boards, and undone.

use super::*;

const RULES: [&str; 4] = ["B3/S23", "345/2/4", "B3/S23:T60,60", "LifeHistory:P60,60"];

fn holding(cells: &Cells, rule: &str) -> Document {
    let mut editor = Document::holding(EngineKind::Auto, Cells::default());
    editor.act([load(cells.clone(), rule)]);
    editor
}

/// A glider in the highest of the states 1 and 3 that the rule has.
fn ship(rule: &str, x: i64, y: i64) -> Cells {
    glider(x, y).in_state(state_under(rule))
}

fn state_under(rule: &str) -> u8 {
    if rule.parse::<Rule>().unwrap().states() > 3 { 3 } else { 1 }
}

fn float(cells: Cells, rule: &str) -> Action {
    Action::Float(Box::new(Pattern { cells, rule: rule.parse().unwrap(), ..Pattern::default() }))
}

fn select(left: i64, top: i64, right: i64, bottom: i64) -> Action {
    Action::Select(Some(Rect::new(left, top, right, bottom)))
}

impl Document {
    /// The board after an action, once undo and redo have been seen to lead from and to it in one step.
    fn undoably(&mut self, action: Action) -> Cells {
        let all = |editor: &mut Self| (editor.state(), editor.status().selection, editor.status().origin);
        let before = all(self);
        self.act([action]);
        let after = all(self);
        assert_ne!(after, before);
        self.act([Action::Undo]);
        assert_eq!(all(self), before);
        self.act([Action::Redo]);
        assert_eq!(all(self), after);
        self.board()
    }

    fn refuses(&mut self, action: Action, words: &str) {
        let before = (self.state(), self.history().depth(Direction::Undo), self.status().selection);
        let errors = self.errors_from([action]);
        assert!(matches!(&errors[..], [error] if error.contains(words)), "{errors:?}");
        assert_eq!((self.state(), self.history().depth(Direction::Undo), self.status().selection), before);
    }
}

#[test]
fn setting_the_generation_makes_the_present_cells_the_start() {
    for rule in RULES {
        let mut editor = holding(&shape("b2o$2o$bo!", 0, 0), rule);
        editor.act([go_to(9), dot(20, 20)]);
        editor.take_events();
        let built = editor.undoably(Action::SetGeneration(0));
        assert!(!editor.events().iter().any(|event| matches!(event, Event::Outcome(Outcome::Opened(_)))));
        assert!(editor.status().is_unsaved);
        editor.act([go_to(7), Action::Reset]);
        assert_eq!((editor.board(), editor.status().timeline()), (built.clone(), 0..=7));
        editor.act([Action::SetGeneration(1000), go_to(1003)]);
        assert_eq!(editor.board(), after(&built, &rule.parse().unwrap(), 3));
        editor.refuses(Action::SetGeneration(u64::MAX), "2^62");
    }
    holding(&glider(0, 0), "B013/S23").refuses(Action::SetGeneration(5), "must be even");
}

#[test]
fn edits_that_lay_ahead_of_a_new_start_are_still_work() {
    let mut editor = holding(&glider(0, 0), "B3/S23");
    editor.act([go_to(8), dot(20, 20), go_to(4), Action::SetGeneration(0)]);
    assert_eq!(editor.history().unsaved_work().len(), 2);
}

#[test]
fn back_goes_by_the_step() {
    let mut editor = holding(&glider(0, 0), "B3/S23");
    editor.act([Action::SetSpeed(Speed { step: 30, ..Speed::default() }), go_to(70)]);
    let generations =
        [Action::StepBack, Action::PreviousGeneration, Action::StepBack, Action::StepBack].map(|action| {
            editor.act([action]);
            editor.status().generation
        });
    assert_eq!(generations, [40, 39, 9, 0]);
}

#[test]
fn a_selection_shrinks_and_shifts_by_exactly_what_is_asked() {
    for rule in RULES {
        let mut editor = holding(&ship(rule, 1, 2), rule);
        editor.act([select(-9, -9, 9, 9)]);
        editor.undoably(Action::ShrinkSelection);
        assert_eq!(editor.status().selection, glider(1, 2).bounds());
        assert_eq!(editor.undoably(Action::Shift(Point::new(12, -5))), ship(rule, 13, -3));
        editor.refuses(
            Action::Shift(Point::new(if rule.contains(':') { 20 } else { Rect::WORLD.right }, 0)),
            "leave the board",
        );
    }
}

#[test]
fn tiles_fill_the_selection_and_no_more() {
    let area = Rect::new(-20, -13, 22, 9);
    for rule in RULES {
        let copies = |x: i64, y: i64, across: i64, down: i64| {
            let places = (-15..15).flat_map(|row| (-15..15).map(move |column| (x + column * across, y + row * down)));
            places.fold(Cells::default(), |all, (x, y)| both(&all, &ship(rule, x, y))).clipped(area)
        };
        let outside = ship(rule, 0, 20);
        let mut editor = holding(&both(&ship(rule, 17, 2), &outside), rule);
        editor.act([Action::Select(Some(area))]);
        assert_eq!(editor.undoably(Action::Tile([2, 0])), both(&copies(17, 2, 5, 3), &outside));
        editor.act([float(ship(rule, 0, 0), rule)]);
        assert_eq!(editor.undoably(Action::Tile([1, 4])), both(&copies(-20, -13, 4, 7), &outside));
    }
    let mut editor = holding(&glider(0, 0), "B3/S23");
    editor.act([select(0, 0, 1 << 40, 1 << 40)]);
    editor.refuses(Action::Tile([0, 0]), "32,768");
    editor.act([select(0, 0, 9, 9), Action::Tile([u64::MAX, 1 << 62])]);
    assert_eq!(editor.board(), glider(0, 0));
}

#[test]
fn rectangles_and_ellipses_are_closed_and_a_flood_fills_them() {
    for rule in RULES {
        let mut editor = holding(&Cells::default(), rule);
        editor.act([Action::SetPaintState(3)]);
        for (figure, [width, height]) in [Figure::Rectangle, Figure::Ellipse]
            .into_iter()
            .flat_map(|it| [[9, 7], [40, 5], [6, 31]].map(|size| (it, size)))
        {
            let area = Rect::centred(width, height);
            let solid = editor.undoably(Action::Draw { figure, area, thickness: None });
            assert_eq!((solid.bounds(), solid.highest_state()), (Some(area), state_under(rule)));
            assert_eq!(solid.contains(area.corner()), figure == Figure::Rectangle);
            editor.act([Action::Undo]);
            let outline = editor.undoably(Action::Draw { figure, area, thickness: Some(1) });
            assert!(outline.bounds() == Some(area) && !outline.contains(Point::default()));
            assert_eq!(editor.undoably(Action::Flood(Point::default())), solid);
            assert_eq!(editor.undoably(Action::Flood(Point::default())), Cells::default());
        }
    }
    let mut editor = holding(&Cells::default(), "B3/S23");
    editor.act([Action::Draw { figure: Figure::Ellipse, area: Rect::new(0, 0, 6, 4), thickness: Some(1) }]);
    assert_eq!(editor.board(), shape("b5o$o5bo$o5bo$o5bo$b5o!", 0, 0));
    editor.refuses(Action::Draw { figure: Figure::Ellipse, area: Rect::centred(1 << 30, 9), thickness: None }, "16384");
}

#[test]
fn a_flood_stops_at_the_selection_and_the_board_and_refuses_open_space() {
    let mut editor = holding(&glider(0, 0), "B3/S23");
    for x in [0, 1 << 50] {
        editor.events().clear();
        editor.act([Action::Flood(Point::new(x, 0))]);
        assert!(editor.has_noticed("not enclosed") && editor.board() == glider(0, 0));
    }
    editor.act([select(10, 10, 19, 14)]);
    assert_eq!(editor.undoably(Action::Flood(Point::new(12, 12))).population(), 55);
    assert_eq!(holding(&Cells::default(), "B3/S23:T30,20").undoably(Action::Flood(Point::default())).population(), 600);
    // On hexagons, a cell touches the one to its south-east and not the one to its south-west.
    let mut editor = holding(&shape("bo$obo!", 0, 0), "B2/S34H");
    assert_eq!(editor.undoably(Action::Flood(Point::new(1, 0))), shape("o!", 0, 1));
}

#[test]
fn a_pattern_is_pasted_into_the_selection_and_by_and() {
    for rule in RULES {
        let mut editor = holding(&Cells::default(), rule);
        editor.act([select(4, 5, 5, 9), float(ship(rule, 0, 0), rule), Action::PlaceInSelection]);
        assert!(editor.has_noticed("larger than the selection") && editor.board().is_empty());
        editor.act([select(4, 5, 9, 9)]);
        assert_eq!(editor.undoably(Action::PlaceInSelection), ship(rule, 4, 5));

        editor.act([float(shape("obo2$o!", 0, 0), "B3/S23"), Action::SetPasteMode(PasteMode::And)]);
        let kept = editor.undoably(Action::Place { at: Point::new(6, 6), keep_floating: false });
        assert_eq!(kept, shape("bo2$2o!", 4, 5).in_state(state_under(rule)));
    }
}

#[test]
fn a_torus_is_made_of_the_selection() {
    for rule in RULES {
        let mut editor = holding(&both(&ship(rule, 11, 12), &ship(rule, -20, 0)), rule);
        editor.act([select(10, 10, 17, 15)]);
        assert_eq!(editor.undoably(Action::WrapSelection), ship(rule, -3, -1));
        assert_eq!(editor.status().rule.board().to_string(), "T8,6");
    }
    let mut editor = holding(&glider(0, 0), "Bosco");
    editor.act([select(0, 0, 1 << 40, 9)]);
    editor.refuses(Action::WrapSelection, "limited to");
    editor.act([select(1, 1, 4, 4)]);
    editor.refuses(Action::WrapSelection, "twice its range");
    let mut editor = Document::holding(EngineKind::HashLife, glider(0, 0));
    editor.act([select(1, 1, 9, 9)]);
    editor.refuses(Action::WrapSelection, "HashLife");
}

#[test]
fn the_origin_changes_coordinates_and_no_cells() {
    for rule in RULES {
        let mut editor = holding(&ship(rule, 0, 0), rule);
        assert_eq!(editor.undoably(Action::SetOrigin(Point::new(5, -2))), ship(rule, 0, 0));
        let status = editor.status();
        assert_eq!(
            (status.spell_cell(Point::new(6, 0)), status.parse_cell("1, 2")),
            ("1, 2".into(), Ok(Point::new(6, 0)))
        );
        assert!(!status.is_unsaved);
    }
}

#[test]
fn marks_are_set_and_cleared_and_the_live_cells_are_counted_apart() {
    let row = |states: [u8; 7]| Cells::from_states((0..).zip(states).map(|(x, state)| (Point::new(x, 0), state)));
    for rule in ["LifeHistory", "LifeSuper:T30,30"] {
        let mut editor = holding(&row([1, 2, 3, 4, 5, 6, 1]), rule);
        assert_eq!((editor.status().summary.population, editor.status().live_population), (7, Some(4)));
        editor.act([select(0, 0, 5, 0)]);
        assert_eq!(editor.undoably(Action::ChangeMarks(Marking::Mark)), row([3, 2, 3, 4, 3, 6, 1]));
        editor.act([Action::Drop]);
        assert_eq!(editor.undoably(Action::ChangeMarks(Marking::ClearEnvelope)), row([3, 0, 3, 4, 3, 6, 1]));
        assert_eq!(editor.undoably(Action::ChangeMarks(Marking::Unmark)), row([1, 0, 1, 0, 1, 6, 1]));
    }
    let mut editor = holding(&glider(0, 0), "B3/S23");
    assert_eq!(editor.status().live_population, None);
    editor.refuses(Action::ChangeMarks(Marking::Mark), "History");
}

#[test]
fn an_empty_board_changes_its_rule_with_no_warning_and_nothing_to_save() {
    let mut editor = holding(&Cells::default(), "LifeHistory");
    editor.act(["345/2/4", "B3/S23"].map(|rule| Action::SetRule(rule.parse().unwrap())));
    assert!(!editor.has_noticed("") && !editor.status().is_unsaved && !editor.history().is_placeholder());
    editor.act([dot(0, 0)]);
    assert!(editor.status().is_unsaved);
}

#[test]
fn the_transitions_that_a_pattern_relies_on_keep_it_running_alike() {
    let gun = crate::library::find("Gosper glider gun").unwrap().pattern.cells.clone();
    for (cells, rule, repeats) in
        [(glider(0, 0), "B3/S23", true), (gun, "B3/S23", false), (shape("3o!", 1, 1), "B3/S23:T4,4", true)]
    {
        let Ok(Outcome::TransitionsUsed(used)) = holding(&cells, rule).execute(Action::TraceTransitions) else {
            panic!("{rule}")
        };
        assert_eq!(used.repeats, repeats);
        let own: Rule = rule.parse().unwrap();
        // Every transition that is free is made the opposite of Life's.
        let list = |centre: usize| -> String {
            let shapes = crate::life::isotropic_shapes().into_iter();
            let is_on = |shape: &crate::life::IsotropicShape| {
                let is_used = shape.neighbourhoods.iter().any(|cells| used.neighbourhoods.get(cells | centre));
                own.table().get(shape.neighbourhoods[0] | centre) == is_used
            };
            shapes.filter(is_on).map(|shape| shape.name).collect()
        };
        let other = format!("B{}/S{}", list(0), list(16)).parse::<Rule>().unwrap().on(own.board()).unwrap();
        assert_ne!(other, own);
        assert_eq!(after(&cells, &other, 100), after(&cells, &own, 100), "{other}");
    }
}

#[test]
fn tiling_without_room_says_so() {
    let mut editor = holding(&glider(0, 0), "B3/S23");
    editor.act([Action::SelectAll, Action::Tile([0, 0])]);
    assert!(editor.has_noticed("with room round it") && editor.board() == glider(0, 0));
}
