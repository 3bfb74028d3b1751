//! The CPU engine against the reference, and its promises on time, memory and threads.

use std::num::NonZeroUsize;
use std::time::Duration;

use lifescope::engine::{EngineError, EngineKind, EngineSetup};
use lifescope::life::{Blend, Cells, MAX_GENERATION, Point, Rect, Rule, Start};

use crate::families::{Family, assert_engine_matches_reference, random_states, rule, rules};
use crate::support::{BLOCK, GLIDER, assert_same, cpu_at_each_width, loaded, seed, shape, soup, start};

fn check_on_boards(rules: Vec<Rule>, boards: &[&str]) {
    let mut engine = EngineSetup::default().engine(EngineKind::Cpu).unwrap();
    let cases = rules.iter().flat_map(|rule| boards.iter().map(|board| rule.on(board.parse().unwrap()).unwrap()));
    for (number, rule) in (0..).zip(cases) {
        assert_engine_matches_reference(engine.as_mut(), &rule, 1000 * seed() + number);
    }
}

fn assert_runs_as_the_reference(start: &Start, generations: u64) {
    let [mut engine, mut oracle] =
        [EngineKind::Cpu, EngineKind::Reference].map(|kind| loaded(&EngineSetup::default(), kind, start));
    engine.advance(generations).unwrap();
    oracle.advance(generations).unwrap();
    assert_ne!(oracle.summary().unwrap().population, 0, "{}", start.rule);
    assert_same(engine.as_mut(), oracle.as_mut());
}

#[test]
fn larger_than_life_equals_the_reference_on_each_board() {
    check_on_boards(rules(Family::LargerThanLife), &["", "P131,70", "T131,70", "T128,256", "T1,33", "T21,1"]);
}

#[test]
fn generations_and_history_equal_the_reference_at_each_width() {
    let histories = rules(Family::Marked).into_iter().filter(|rule| rule.states() == 7);
    for (number, rule) in (0..).zip(rules(Family::Generations).into_iter().chain(histories)) {
        for mut engine in cpu_at_each_width() {
            assert_engine_matches_reference(engine.as_mut(), &rule, 1000 * seed() + number);
        }
    }
}

#[test]
fn range_one_equals_the_reference_on_each_board() {
    let mut all: Vec<_> = [Family::Generations, Family::Marked, Family::File].into_iter().flat_map(rules).collect();
    all.extend(["B3/S23", "B026/S1", "B0123478/S01234678", "B2/S34H", "W30"].map(rule));
    let boards = "P0,0 P131,70 P0,9 T131,70 T30,0 T1,2 T70+9,33 T20,131-4 K130*,21 K21,130*+1 C67,130 S67";
    check_on_boards(all, &Vec::from_iter(boards.split(' ')));
}

/// Here running sums are the cheapest way for every shape, and they are 16 or 32 bits wide.
#[test]
fn each_neighbourhood_equals_the_reference_at_a_long_range() {
    let cells = random_states(Rect::centred(5, 5), 3, seed());
    let apart = cells.blend(&cells.moved(-70, 41).unwrap(), Blend::Or);
    for shape in "M N C 2 + X * # B D H A 3 L".split(' ') {
        for (range, board) in [(23, ""), (131, ":T301,263")] {
            assert_runs_as_the_reference(
                &Start::new(apart.clone(), &rule(&format!("R{range},C3,S1-9,B1,3-8,N{shape}{board}")), 0),
                1,
            );
        }
    }
    assert_runs_as_the_reference(&Start::new(apart, &rule("R40,C3,S900-70000,B90-900,5000-7000,NG"), 0), 1);
    let few = Cells::from_iter([Point::new(0, 0), Point::new(-700, 3), Point::new(-320, 700)]);
    assert_runs_as_the_reference(&Start::new(few, &rule("R500,C0,S,B3,NC"), 0), 1);
}

#[test]
fn a_sum_that_fills_its_integer_is_not_taken_for_a_small_one() {
    for text in [
        "R8,C0,S32,288,B1-40",
        "R8,C0,M1,S289..289,B1..40,NM",
        "R1,C0,S255,B127,NW00007F000001007F00",
        "R1,C0,S0,B127,NW00007F000002007F00",
    ] {
        assert_runs_as_the_reference(&Start::new(Cells::filled(Rect::centred(30, 30)), &rule(text), 0), 1);
    }
}

#[test]
fn a_rule_file_that_fills_empty_space_fills_its_board() {
    let text = "@RULE Blink\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n000002\n222220\n";
    let rule = Rule::from_file("Blink:T150,70", text, None).unwrap();
    assert_runs_as_the_reference(&Start::new(shape(BLOCK, 0, 0), &rule, 0), 3);
}

#[test]
fn cells_evolve_up_to_the_edge_of_the_world_and_are_not_lost_beyond_it() {
    let growing = rule("R3,C0,S0-48,B1-48");
    for (x, y) in [(Rect::WORLD.right - 7, 0), (Rect::WORLD.left + 6, Rect::WORLD.top + 6)] {
        let start = Start::new(shape(BLOCK, x, y), &growing, 0);
        assert_runs_as_the_reference(&start, 2);
        let mut engine = loaded(&EngineSetup::default(), EngineKind::Cpu, &start);
        assert!(matches!(engine.advance(3), Err(EngineError::OutOfRange(_))));
        assert_eq!((engine.generation(), engine.summary().unwrap().population), (2, 14 * 14));
    }
}

#[test]
fn the_cells_depend_on_neither_the_threads_nor_the_budget() {
    check_threads_and_budget(&Start::new(random_states(Rect::centred(700, 700), 2, seed()), &rule("Bosco"), 0), 12);
    for text in ["B3/S23", "345/2/4:T1500,1400"] {
        check_threads_and_budget(&start(soup(Rect::centred(1500, 1400), 0.4, seed()), text), 43);
    }
}

fn check_threads_and_budget(start: &Start, generations: u64) {
    let with_threads = |threads: usize| {
        let mut setup = EngineSetup::default();
        setup.threads = NonZeroUsize::new(threads);
        loaded(&setup, EngineKind::Cpu, start)
    };
    let mut alone = with_threads(1);
    let mut together = with_threads(5);
    let edit = random_states(Rect::centred(90, 700), 2, seed() + 1);
    alone.advance_toward(1, Duration::ZERO).unwrap();
    assert!(alone.unfinished_generations() > 0.0, "no budget is enough for one block only");
    assert_same(alone.as_mut(), together.as_mut());
    alone.edit(&edit, Blend::Xor).unwrap();
    together.edit(&edit, Blend::Xor).unwrap();
    while alone.generation() < generations {
        alone.advance_toward(generations, Duration::ZERO).unwrap();
    }
    together.advance(generations).unwrap();
    assert_same(alone.as_mut(), together.as_mut());
}

#[test]
fn a_soup_of_many_tiles_settles_as_it_does_in_hashlife() {
    let start = start(soup(Rect::centred(900, 900), 0.4, seed()), "B3/S23");
    let [mut engine, mut oracle] =
        [EngineKind::Cpu, EngineKind::HashLife].map(|kind| loaded(&EngineSetup::default(), kind, &start));
    for (generations, next_rule) in [(3000, "B3/S23"), (5, "B3/S23"), (800, "B36/S23"), (400, "B3/S23")] {
        for engine in [&mut engine, &mut oracle] {
            engine.advance(generations).unwrap();
            engine.set_rule(&rule(next_rule)).unwrap();
        }
        assert_same(engine.as_mut(), oracle.as_mut());
    }
}

#[test]
fn a_ship_gives_back_the_tiles_behind_it_and_growth_stops_at_the_limit() {
    let mut setup = EngineSetup::default();
    setup.memory_limit = Some(64 << 10);
    let mut engine = loaded(&setup, EngineKind::Cpu, &start(shape(GLIDER, 0, 0), "B3/S23"));
    engine.advance(100_000).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), shape(GLIDER, 25_000, 25_000));
    let mut engine = loaded(&setup, EngineKind::Cpu, &start(shape(BLOCK, -1, -1), "B12345678/S012345678"));
    assert_eq!(engine.advance(1000), Err(EngineError::MemoryLimit(64 << 10)));
    let side = 2 + 2 * engine.generation();
    assert_eq!((side > 200, engine.cells(Rect::WORLD).unwrap()), (true, Cells::filled(Rect::centred(side, side))));
}

#[test]
fn blinkers_on_a_torus_reach_any_generation() {
    let blinker = shape("3o!", 58, -50);
    let mut engine = loaded(&EngineSetup::default(), EngineKind::Cpu, &start(blinker.clone(), "B3/S23:T123,100"));
    engine.advance(MAX_GENERATION - 2).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), blinker);
}

#[test]
fn growth_past_the_memory_limit_leaves_a_whole_generation() {
    let start = Start::new(shape(BLOCK, -1, -1), &rule("R20,C0,S0-1680,B1-1680"), 0);
    let mut setup = EngineSetup::default();
    setup.memory_limit = Some(1 << 20);
    let mut engine = loaded(&setup, EngineKind::Cpu, &start);
    assert_eq!(engine.advance(1000), Err(EngineError::MemoryLimit(1 << 20)));
    let side = 2 + 40 * engine.generation();
    assert!((300..1000).contains(&side));
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), Cells::filled(Rect::centred(side, side)));
}

#[test]
fn a_still_pattern_reaches_any_generation() {
    let start = Start::new(shape(BLOCK, 0, 0), &rule("R2,C0,S3,B9"), 0);
    let mut engine = loaded(&EngineSetup::default(), EngineKind::Cpu, &start);
    engine.advance(MAX_GENERATION).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), shape(BLOCK, 0, 0));
}
