//! Settled tiles sleep on the GPU, and that changes no result.

use lifescope::engine::{Engine, EngineKind, GpuEngine};
use lifescope::life::{Blend, Cells, Orientation, Point, Progress, Rect, Rule};
use proptest::prelude::*;
use proptest::sample::select;

use crate::random::{Patch, any_board, patch};
use crate::support::*;

#[derive(Clone, Debug)]
enum Disturbance {
    /// A glider from afar, heading one of four ways.
    Glider(usize, i64, i64),
    Edit(Patch, Blend),
    Rule(&'static str),
    Nothing,
}

/// Blocks and blinkers, many of them on the edges of tiles and of the board.
fn ash(board: Rect) -> Cells {
    let places = |low: i64, high: i64| [low.max(-200), -129, -64, -1, 60, 126, high.min(200) - 3];
    let corners =
        places(board.left, board.right).into_iter().flat_map(|x| places(board.top, board.bottom).map(|y| (x, y)));
    corners.fold(Cells::default(), |all, (x, y)| {
        all.blend(&shape(if (x + y) % 2 == 0 { BLOCK } else { "3o!" }, x, y), Blend::Or)
    })
}

fn disturbance(rules: &'static [&'static str]) -> impl Strategy<Value = Disturbance> {
    prop_oneof![
        3 => (0..4usize, -150..150i64, -8..8i64).prop_map(|(way, x, lane)| Disturbance::Glider(way, x, lane)),
        2 => (patch(), select(&[Blend::Or, Blend::Xor, Blend::Erase][..])).prop_map(|(patch, blend)| Disturbance::Edit(patch, blend)),
        1 => select(rules).prop_map(Disturbance::Rule),
        1 => Just(Disturbance::Nothing),
    ]
}

/// Whole passes, which let tiles sleep, and odd ones, which wake them.
fn run() -> impl Strategy<Value = u64> {
    prop_oneof![3 => (3..25u64).prop_map(|passes| 16 * passes), 1 => 1..200u64]
}

fn check(rule: &str, board: &str, script: &[(Disturbance, u64)]) {
    let rule: Rule = format!("{rule}{board}").parse().unwrap();
    let area = rule.board().area();
    let start = lifescope::life::Start::new(ash(area), &rule, 0);
    let mut engines = [EngineKind::Gpu, EngineKind::Reference].map(|kind| loaded(&setup(), kind, &start));
    for (disturbance, generations) in [(Disturbance::Nothing, 64)].iter().chain(script) {
        for engine in &mut engines {
            match *disturbance {
                Disturbance::Glider(way, x, lane) => {
                    let turn = Orientation::all().nth(way).unwrap();
                    engine.edit(&shape(GLIDER, x + lane, x).oriented(turn), Blend::Or).unwrap();
                }
                Disturbance::Edit(patch, blend) => engine.edit(&patch.cells(area), blend).unwrap(),
                Disturbance::Rule(other) => {
                    engine.set_rule(&other.parse::<Rule>().unwrap().on(rule.board()).unwrap()).unwrap()
                }
                Disturbance::Nothing => {}
            }
            engine.advance(*generations).unwrap();
        }
        let [engine, oracle] = &mut engines;
        assert_same(engine.as_mut(), oracle.as_mut());
    }
}

const CALM_RULES: &[&str] = &["B3/S23", "B36/S23", "B3/S2-i34q"];
/// Under both, small patterns stay small.
const STROBING_RULES: &[&str] = &["B0123478/S0123467", "B01245/S0125"];

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn on_the_plane(script in proptest::collection::vec((disturbance(CALM_RULES), run()), 5)) {
        check("B3/S23", "", &script);
    }

    #[test]
    fn across_seams(board in any_board(), script in proptest::collection::vec((disturbance(CALM_RULES), run()), 4)) {
        check("B3/S23", &board, &script);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn under_strobing_rules(
        (rule, board) in (select(STROBING_RULES), select(&["", ":T140,90", ":P130,70", ":K100*,129"][..])),
        script in proptest::collection::vec((disturbance(STROBING_RULES), run().prop_map(|run| run % 112 + 16)), 3),
    ) {
        check(rule, board, &script);
    }
}

/// Life and HighLife, spelt so that they run with a byte per cell.
const BYTE_RULES: &[&str] = &["R1,C0,S2-3,B3", "LifeSuper", "R1,C0,S2-3,B3,6"];
/// `STROBING_RULES`, spelt so that they run with a byte per cell.
const STROBING_BYTE_RULES: &[&str] = &["R1,C0,S0-4,6-7,B0-4,7-8", "R1,C0,S0-2,5,B0-2,4-5"];

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn with_a_byte_per_cell(
        (rule, board) in (select(BYTE_RULES), select(&["", ":T140,90", ":P130,70", ":T256,128"][..])),
        script in proptest::collection::vec((disturbance(BYTE_RULES), run().prop_map(|run| run % 97 + 1)), 4),
    ) {
        check(rule, board, &script);
    }

    #[test]
    fn with_a_byte_per_cell_under_strobing_rules(
        (rule, board) in (select(STROBING_BYTE_RULES), select(&["", ":T140,90", ":P130,70"][..])),
        script in proptest::collection::vec((disturbance(STROBING_BYTE_RULES), run().prop_map(|run| run % 37 + 1)), 3),
    ) {
        check(rule, board, &script);
    }
}

#[test]
fn only_the_tiles_round_a_glider_stay_awake() {
    let field: Cells =
        (0..32 * 32).flat_map(|n| (0..3).map(move |dx| Point::new(n % 32 * 64 + dx, n / 32 * 64))).collect();
    let mut engine = GpuEngine::new(&setup()).unwrap();
    let cells = field.blend(&shape(GLIDER, 1000, 1030), Blend::Or);
    engine.load(&start(cells.clone(), "B3/S23"), &Progress::default()).unwrap();
    engine.advance(96).unwrap();
    assert!(
        engine.tile_count() >= 256 && (1..=16).contains(&engine.awake_tile_count()),
        "{}",
        engine.awake_tile_count()
    );
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), after(&cells, "B3/S23", 96));
}

#[test]
fn a_freed_tile_can_be_used_again() {
    let mut engine = loaded(&setup(), EngineKind::Gpu, &start(soup(Rect::centred(2000, 2000), 0.4, 1), "B3/S23"));
    engine.advance(16).unwrap();
    engine.edit(&Cells::default(), Blend::Keep).unwrap();
    let gliders = (0..12).fold(Cells::default(), |all, n| all.blend(&shape(GLIDER, 300 * n - 1500, 120), Blend::Or));
    engine.edit(&gliders, Blend::Or).unwrap();
    engine.advance(2048).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), gliders.moved(512, 512).unwrap());
}
