//! HashLife against the reference engine, in each family of many states.

use std::num::NonZeroUsize;
use std::time::Duration;

use lifescope::engine::{Engine, EngineError, EngineKind, EngineSetup, HashLife};
use lifescope::life::{Blend, Cells, Point, Progress, Rect, Rule, Start};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

const GENERATIONS: &[&str] =
    &["/2/3", "23/3/2", "23/3/3", "345/2/4", "B2-a3/S23-i/5", "34/2/8H", "12/13/9V", "3/2/32", "2/23/33", "23/23/256"];
const MARKED: &[&str] = &[
    "LifeHistory",
    "B36/S23History",
    "B2/S34HHistory",
    "B2/S013VHistory",
    "B0123478/S01234678History",
    "LifeSuper",
    "B2/S34HSuper",
    "LifeInvestigator",
    "B0123478/S01234678Investigator",
];
const LARGER_THAN_LIFE: &[&str] = &[
    "R1,C0,M1,S3..4,B3..3,NM",
    "R1,C0,S1,B0-1,7",
    "R1,C0,S0-4,6-8,B0-4,7-8",
    "R1,C4,S1-2,B2,NN",
    "R1,C3,S2-3,B2,N@5aL",
    "R1,C3,S2-5,B3-4,NW12A102191",
    "R1,C4,S4-9,B4-5,NW111101111,0213",
];

fn parsed(text: &str) -> Rule {
    text.parse::<Rule>().unwrap()
}

fn hashlife(start: &Start, memory_limit: u64, threads: usize) -> HashLife {
    let mut engine = HashLife::new(memory_limit, NonZeroUsize::new(threads));
    engine.load(start, &Progress::default()).unwrap();
    engine
}

fn reference(start: &Start) -> Box<dyn Engine> {
    loaded(&EngineSetup::default(), EngineKind::Reference, start)
}

/// A number below `bound` for each `key`.
fn scattered(key: impl std::hash::Hash, bound: u16) -> u8 {
    let mut hasher = std::hash::DefaultHasher::new();
    key.hash(&mut hasher);
    (std::hash::Hasher::finish(&hasher) % u64::from(bound)) as u8
}

/// Mostly state 1, so that it stays lively.
fn soup_of_states(area: Rect, states: u16, seed: u64) -> Cells {
    let state = |at: Point| {
        if scattered((seed, at.y, at.x, 0), 3) > 0 { 1 } else { 1 + scattered((seed, at.x, at.y), states - 1) }
    };
    Cells::from_states(soup(area, 0.5, seed).states().into_iter().map(|(at, _)| (at, state(at))))
}

/// Random lines under which the lowest `resting` states stay as they are until a higher one is near.
fn random_table(neighbourhood: (&str, u8), states: u16, resting: u16, seed: u64) -> Rule {
    let (name, neighbours) = neighbourhood;
    let mut text = format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{name}\nsymmetries:none\n");
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    for place in 0..neighbours {
        text += &format!("var any{place}={{{}}}\n", all.join(","));
    }
    for line in 0..12 {
        let pick = |what: u8, bound: u16| scattered((seed, line, what), bound);
        let stirring = resting as u8 + pick(0, (states - resting).min(3));
        let stirring_place = pick(1, neighbours.into());
        let entry = |place: u8| if place == stirring_place { stirring.to_string() } else { format!("any{place}") };
        let entries: Vec<String> = (0..neighbours).map(entry).collect();
        text += &format!("{},{},{}\n", pick(2, states.min(5)), entries.join(","), pick(3, states.min(6)));
    }
    Rule::from_file("Random", &text, None).unwrap()
}

fn rule_files() -> impl Strategy<Value = Rule> {
    let neighbourhoods = vec![("vonNeumann", 4), ("Moore", 8), ("hexagonal", 6), ("oneDimensional", 2)];
    (select(neighbourhoods), select(vec![(2, 1), (3, 1), (4, 2), (6, 3), (40, 1)]), any::<u64>())
        .prop_map(|(neighbourhood, (states, resting), seed)| random_table(neighbourhood, states, resting, seed))
}

/// Generations to run, and the edit after them.
fn legs() -> impl Strategy<Value = Vec<(u64, Blend)>> {
    prop::collection::vec((1..40u64, select(vec![Blend::Or, Blend::Xor, Blend::Erase])), 3)
}

/// It starts with few states, so that an edit brings in higher ones.
fn assert_follows_reference(rule: &Rule, seed: u64, legs: &[(u64, Blend)]) {
    let start = Start::new(soup_of_states(Rect::centred(70, 50), rule.states().min(7), seed), rule, seed % 2);
    let mut engine = hashlife(&start, 1 << 30, 2);
    let mut oracle = reference(&start);
    for &(generations, blend) in legs {
        let edit = soup_of_states(Rect::new(-9, -40, 45, 11), rule.states(), seed ^ generations);
        for each in [&mut engine, oracle.as_mut()] {
            each.advance(generations).unwrap();
        }
        assert_same(&mut engine, oracle.as_mut());
        for each in [&mut engine, oracle.as_mut()] {
            each.edit(&edit, blend).unwrap();
            each.advance(1).unwrap();
        }
        assert_same(&mut engine, oracle.as_mut());
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn generations_follow_the_reference(seed in any::<u64>(), legs in legs()) {
        GENERATIONS.iter().for_each(|rule| assert_follows_reference(&parsed(rule), seed, &legs));
    }

    #[test]
    fn marks_follow_the_reference(seed in any::<u64>(), legs in legs()) {
        MARKED.iter().for_each(|rule| assert_follows_reference(&parsed(rule), seed, &legs));
    }

    #[test]
    fn larger_than_life_of_range_one_follows_the_reference(seed in any::<u64>(), legs in legs()) {
        LARGER_THAN_LIFE.iter().for_each(|rule| assert_follows_reference(&parsed(rule), seed, &legs));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn rule_files_follow_the_reference(rule in rule_files(), seed in any::<u64>(), legs in legs()) {
        assert_follows_reference(&rule, seed, &legs);
    }
}

#[test]
fn a_tight_memory_limit_and_dropped_jumps_leave_exact_states() {
    for (rule, memory_limit) in [
        ("345/2/4", 300 << 10),
        ("23/23/256", 800 << 10),
        ("LifeHistory", 200 << 10),
        ("LifeSuper", 500 << 10),
        ("WireWorld", 500 << 10),
    ] {
        let rule = parsed(rule);
        let start = Start::new(soup_of_states(Rect::centred(200, 200), rule.states(), seed()), &rule, 0);
        let mut engine = hashlife(&start, memory_limit, 3);
        let mut oracle = reference(&start);
        for leg in 0..6 {
            engine.advance_toward(engine.generation() + 32, Duration::from_micros(300 * leg)).unwrap();
            engine.advance(17).unwrap();
            oracle.advance(engine.generation() - oracle.generation()).unwrap();
            assert_same(&mut engine, oracle.as_mut());
            let edit = soup_of_states(Rect::centred(120, 120), rule.states(), seed() + leg);
            engine.edit(&edit, Blend::Or).unwrap();
            oracle.edit(&edit, Blend::Or).unwrap();
        }
        assert!(engine.collections() > 0, "{rule}");
    }
}

#[test]
fn a_change_of_family_keeps_the_states_that_the_new_rule_has() {
    let start = Start::new(Cells::default(), &Rule::default(), 0);
    let mut engine = hashlife(&start, 1 << 30, 1);
    let mut oracle = reference(&start);
    for rule in ["23/23/256", "LifeSuper", "LifeHistory", "WireWorld", "/2/3", "B3/S23", "LifeInvestigator"] {
        for each in [&mut engine, oracle.as_mut()] {
            each.set_rule(&parsed(rule)).unwrap();
            each.advance(2).unwrap();
            each.edit(&soup_of_states(Rect::centred(40, 40), 256, seed()), Blend::Xor).unwrap();
            each.advance(9).unwrap();
        }
        assert_same(&mut engine, oracle.as_mut());
    }
}

#[test]
fn a_glider_leaves_its_exact_envelope_across_a_vast_jump() {
    let start = Start::new(shape(GLIDER, 0, 0), &parsed("LifeHistory"), 0);
    let mut oracle = reference(&start);
    let [early, later] = [64, 4].map(|generations| {
        oracle.advance(generations).unwrap();
        oracle.summary().unwrap().population - 5
    });
    let mut engine = hashlife(&start, 1 << 30, 1);
    engine.advance(64 + (4 << 50)).unwrap();
    let envelope = early + ((later - early) << 50);
    assert_eq!(engine.summary().unwrap().population, 5 + envelope);
    assert_eq!(engine.cells(Rect::WORLD).unwrap().state_counts(), [(1, 5), (2, envelope)]);
}

#[test]
fn a_rule_file_that_fills_a_diamond_is_counted_exactly_past_64_bits() {
    let text = "@RULE Diamond\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
        var a={0,1,2}\nvar b=a\nvar c=a\nvar d=a\n0,1,a,b,c,1\n1,a,b,c,d,2\n";
    let rule = Rule::from_file("Diamond", text, None).unwrap();
    let mut engine = hashlife(&Start::new(shape("o!", 0, 0), &rule, 0), 1 << 30, 1);
    let radius: u128 = (1 << 40) + 3;
    engine.advance(radius as u64).unwrap();
    let inside = 2 * radius * (radius - 1) + 1;
    assert_eq!(engine.summary().unwrap().population, 4 * radius + inside);
    assert_eq!(engine.cells(Rect::WORLD).unwrap().state_counts(), [(1, 4 * radius), (2, inside)]);
}

#[test]
fn a_rule_that_it_cannot_run_is_refused_and_nothing_is_lost() {
    let start = Start::new(soup_of_states(Rect::centred(20, 20), 4, seed()), &parsed("345/2/4"), 0);
    let mut engine = hashlife(&start, 1 << 30, 1);
    for (rule, cause) in
        [("R2,C3,S4-6,B3", "has range 2"), ("R1,C3,S2-3,B2,N@f0L", "odd and even"), ("345/2/4:T40,40", "unbounded")]
    {
        let error = engine.set_rule(&parsed(rule)).unwrap_err();
        assert!(matches!(&error, EngineError::Unsupported(message) if message.contains(cause)), "{error}");
        assert_same(&mut engine, reference(&start).as_mut());
    }
}
