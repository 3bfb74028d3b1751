//! Undo, redo and the timeline give back exactly what was there.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::document::scene::Motion;
use super::*;
use crate::life::{Orientation, Soup};

fn point() -> impl Strategy<Value = Point> {
    (-20..20i64, 110..140i64).prop_map(|(x, y)| Point::new(x, y))
}

fn first_cells() -> Cells {
    Soup { area: Rect::new(-12, 116, 12, 138), density: 0.4, seed: 1 }.cells()
}

/// One step of undo at most, sometimes after actions that prepare it.
fn edit() -> impl Strategy<Value = Vec<Action>> {
    let on_selection = prop_oneof![
        select(vec![Action::ClearInside, Action::ClearOutside, Action::Invert, Action::Cut]),
        select(Orientation::all().collect::<Vec<_>>()).prop_map(Action::Turn),
        any::<u64>().prop_map(|seed| Action::FillAtRandom { density: 0.5, seed }),
    ];
    let nudge = || (-3..4i64, -3..4i64).prop_map(|(x, y)| Point::new(x, y));
    prop_oneof![
        2 => (point(), point(), point(), 1..4u32).prop_map(|(a, b, c, brush)| vec![
            Action::Stroke { from: a, to: b, brush, gesture: Gesture::Begins },
            Action::Stroke { from: b, to: c, brush, gesture: Gesture::Continues },
        ]),
        3 => (point(), point(), on_selection).prop_map(|(a, b, action)| vec![Action::Select(Some(Rect::spanning(a, b))), action]),
        2 => (nudge(), nudge()).prop_map(|(a, b)| vec![
            Action::MoveSelection { by: a, gesture: Gesture::Begins },
            Action::MoveSelection { by: b, gesture: Gesture::Continues },
        ]),
        2 => (point(), select(vec![PasteMode::Or, PasteMode::Xor, PasteMode::Replace])).prop_map(|(at, mode)| vec![
            Action::paste("b2o$2o$bo!".into()),
            Action::SetPasteMode(mode),
            Action::Place { at, keep_floating: false },
        ]),
        1 => select(vec!["B3/S23", "B36/S23"]).prop_map(|rule| vec![Action::SetRule(rule.parse().unwrap())]),
    ]
}

fn anything() -> impl Strategy<Value = Vec<Action>> {
    prop_oneof![
        6 => edit(),
        3 => (0..150u64).prop_map(|generation| vec![go_to(generation)]),
        3 => select(vec![Action::PauseOrNextGeneration, Action::StepBack, Action::Reset, Action::Undo, Action::Redo]).prop_map(|it| vec![it]),
        1 => point().prop_map(|at| vec![load(glider(at.x, at.y), "B3/S23")]),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn undo_leads_to_the_start_and_redo_to_the_end(
        script in proptest::collection::vec((anything(), any::<bool>()), 1..25),
        budget in select(vec![6 << 10, 1 << 30]),
    ) {
        for kind in ENGINES {
            let mut editor = Document::holding(kind, first_cells());
            // The state at each depth of undo.
            let mut states = vec![editor.state()];
            for (actions, checkpoints) in script.clone() {
                let is_retracing = matches!(actions[0], Action::Undo | Action::Redo);
                editor.act(actions);
                let depth = editor.history().depth(Direction::Undo);
                if is_retracing {
                    prop_assert_eq!(&editor.state(), &states[depth]);
                } else {
                    states.resize(depth + 1 + editor.history().depth(Direction::Redo), editor.state());
                    states[depth] = editor.state();
                }
                if checkpoints {
                    let usual = editor.history().budget();
                    editor.history().set_budget(budget);
                    editor.checkpoint().unwrap();
                    editor.history().set_budget(usual);
                }
            }
            for depth in (0..editor.history().depth(Direction::Undo)).rev() {
                editor.act([Action::Undo]);
                prop_assert_eq!(&editor.state(), &states[depth]);
            }
            prop_assert_eq!(editor.state(), (first_cells(), 0, Rule::default()));
            editor.act(vec![Action::Redo; states.len()]);
            prop_assert_eq!(Some(&editor.state()), states.last());
        }
    }

    #[test]
    fn going_back_gives_the_cells_that_were_there(
        script in proptest::collection::vec((edit(), 0..25u64, any::<bool>()), 1..8),
        visits in proptest::collection::vec(any::<prop::sample::Index>(), 8),
    ) {
        for kind in ENGINES {
            let mut editor = Document::holding(kind, first_cells());
            let mut seen = BTreeMap::new();
            for (actions, generations, checkpoints) in script.clone() {
                editor.act(actions);
                let (mut cells, first, rule) = editor.state();
                for generation in first..=first + generations {
                    let next = after(&cells, &rule, 1);
                    seen.insert(generation, std::mem::replace(&mut cells, next));
                }
                editor.act([go_to(first + generations)]);
                if checkpoints {
                    editor.checkpoint().unwrap();
                }
            }
            for generation in visits.iter().map(|visit| visit.index(seen.len()) as u64) {
                editor.act([go_to(generation)]);
                prop_assert_eq!(&editor.board(), &seen[&generation]);
            }
        }
    }
}

#[test]
fn a_run_is_one_step_of_undo_and_an_edit_in_the_past_starts_a_new_future() {
    for kind in ENGINES {
        let mut editor = Document::holding(kind, glider(0, 0));
        editor.act([Action::SetSpeed(Speed { steps_per_second: 512, ..Speed::default() }), Action::Run]);
        editor.work_until(|editor| editor.engine().generation() >= 40);
        editor.act([Action::Undo]);
        assert_eq!((editor.board(), editor.status().is_running), (glider(0, 0), false));
        editor.act([Action::Redo, go_to(8), dot(50, 0), dot(51, 0), dot(52, 0)]);
        assert_eq!(editor.status().timeline(), 0..=8);
        editor.act([go_to(12)]);
        assert_eq!(editor.board(), both(&glider(3, 3), &shape("3o!", 50, 0)));
        editor.act([Action::Reset]);
        assert_eq!((editor.board(), editor.status().timeline()), (glider(0, 0), 0..=12));
    }
}

#[test]
fn checkpoints_keep_to_their_budget_and_a_board_too_large_for_any_says_so() {
    let soup = Soup { area: Rect::centred(500, 500), density: 0.4, seed: 1 }.cells();
    let mut editor = Document::holding(EngineKind::Gpu, soup.clone());
    editor.history().set_budget(400 << 10);
    for lap in 1..20 {
        editor.act([go_to(16 * lap)]);
        editor.checkpoint().unwrap();
    }
    let (count, bytes) = editor.status().checkpoints.unwrap();
    assert!((3..10).contains(&count) && bytes <= 400 << 10, "{count} in {bytes}");
    editor.history().set_budget(1 << 10);
    editor.act([go_to(3)]);
    assert!(editor.has_noticed("too large for checkpoints") && editor.status().checkpoints.is_none());
    assert_eq!(editor.board(), after(&soup, &Rule::default(), 3));
}

#[test]
fn edits_past_the_budget_forget_the_oldest_history_and_keep_the_cells() {
    let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
    editor.history().set_budget(20 << 10);
    editor.act((0..100).map(|x| dot(x, 0)));
    assert!(editor.has_noticed("forgotten") && editor.status().is_unsaved);
    assert_eq!(editor.board(), shape("100o!", 0, 0));
    let kept = editor.history().depth(Direction::Undo);
    editor.act(vec![Action::Undo; 100]);
    assert_eq!(editor.board().population(), 100 - kept as u128);
}

#[test]
fn a_long_replay_can_be_cancelled_at_a_whole_generation() {
    let mut editor = Document::holding(EngineKind::Gpu, glider(0, 0));
    editor.apply(go_to(1 << 50));
    editor.work_until(|editor| editor.engine().generation() > 100);
    editor.status().busy[0].progress.cancel();
    editor.act([]);
    let generation = editor.engine().generation();
    assert_eq!((editor.status().timeline(), editor.status().generation), (0..=generation, generation));
    assert_eq!(editor.board(), after(&glider(0, 0), &Rule::default(), generation));
}

#[test]
fn a_run_moves_by_whole_steps_at_any_speed() {
    for (steps_per_second, flat_out) in [(50, false), (1000, false), (1, true)] {
        let mut editor = Document::holding(EngineKind::HashLife, glider(0, 0));
        editor.act([Action::SetSpeed(Speed { step: 30, steps_per_second, flat_out }), Action::Run]);
        let mut goals = Vec::new();
        for _ in 0..5 {
            let before = editor.engine().generation();
            editor.work_until(|editor| {
                editor.engine().generation() > before
                    && editor.scene(0).unwrap().motion == Motion::Running { goal: None }
            });
            goals.push(editor.engine().generation());
        }
        assert!(goals.iter().all(|goal| goal % 30 == 0), "{goals:?}");
    }
}

#[test]
fn a_running_strobing_rule_shows_only_even_generations() {
    let mut editor = Document::holding(EngineKind::HashLife, Cells::default());
    editor.act([load(glider(0, 0), "B026/S1"), Action::PauseOrNextGeneration, Action::Run]);
    editor.work_until(|editor| editor.status().generation >= 10);
    let shown: Vec<u64> =
        editor.status().samples.iter().map(|(generation, _)| *generation).filter(|&it| it > 1).collect();
    assert_eq!(shown, [2, 4, 6, 8, 10]);
}

#[test]
fn a_step_back_at_the_start_and_a_failed_undo_both_leave_history_whole() {
    let mut editor = Document::holding(EngineKind::Auto, Cells::default());
    editor.act([
        load(glider(0, 0), "B3/S23:T40,40"),
        dot(9, 9),
        Action::Undo,
        Action::StepBack,
        Action::Reset,
        Action::Redo,
    ]);
    editor.act([Action::SetRule(Rule::default()), Action::SetEngine(EngineKind::HashLife)]);
    assert!(editor.errors_from([Action::Undo])[0].contains("unbounded"));
    editor.act([Action::SetEngine(EngineKind::Auto), Action::Undo]);
    assert_eq!((editor.board().population(), editor.engine().rule().board().size()), (6, (40, 40)));
}

#[test]
fn steps_retrace_later_edits_and_a_run_says_that_it_leaves_them_out() {
    let mut editor = Document::holding(EngineKind::HashLife, glider(0, 0));
    editor.act([go_to(4), dot(20, 0), Action::StepBack, Action::PauseOrNextGeneration]);
    assert_eq!(editor.board(), both(&glider(1, 1), &shape("o!", 20, 0)));
    editor.act([Action::Reset, Action::Run]);
    assert!(editor.has_noticed("leaves out the edits"));
}

#[test]
fn the_known_future_stays_after_going_back_until_an_edit_changes_it() {
    let sampled = |editor: &Document| Vec::from_iter(editor.status().samples.iter().copied());
    let mut editor = Document::holding(EngineKind::HashLife, glider(0, 0));
    for action in [go_to(10), dot(50, 50), go_to(20), go_to(5)] {
        editor.act([action]);
    }
    assert_eq!(sampled(&editor), [(0, 5), (5, 5), (10, 6), (20, 5)]);
    assert_eq!(*editor.status().edits, [10]);
    editor.act([dot(60, 60), dot(70, 70)]);
    assert_eq!(sampled(&editor), [(0, 5), (5, 7)]);
    assert_eq!(*editor.status().edits, [5]);
    editor.act([Action::Undo, Action::Undo]);
    assert_eq!(sampled(&editor), [(0, 5), (5, 5)]);
    assert_eq!(*editor.status().edits, [10]);
}
