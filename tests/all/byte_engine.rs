//! The GPU engine on the rules that it runs with a byte a cell: exact on every board, and sparing with the device.

use std::time::Duration;

use lifescope::engine::{Engine, EngineError, EngineKind, Gpu, GpuEngine};
use lifescope::life::{Blend, Cells, Point, Progress, Rect, Rule, Start};
use lifescope::render::{Camera, Film, Look};

use crate::families::{Family, assert_matches_reference, random_states, rule, rules};
use crate::support::{GLIDER, assert_same, is_hardware, loaded, seed, setup, shape, soup};

/// Walls, tubes, tori that wrap by tiles and that do not, and every twist, both tiny and over several tiles.
const BOARDS: [&str; 24] = [
    "P40,33",
    "P0,21",
    "P700,900",
    "T128,256",
    "T128,0",
    "T37,41",
    "T129,127",
    "T0,19",
    "T66,0",
    "T900,700",
    "T1,1",
    "T2,3",
    "T50+7,30",
    "T800,700-301",
    "K40*,31",
    "K130,70*+1",
    "K900*,800",
    "K3*,2",
    "C35,44",
    "C1,2",
    "C700,801",
    "S37",
    "S2",
    "S770",
];
const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM";
/// Its cells move at the speed of light.
const SEEDS: &str = "R1,C0,S,B2";

fn on(rule: &Rule, board: &str) -> Rule {
    rule.on(board.parse().unwrap()).unwrap()
}

fn from_table(name: &str, body: &str) -> Rule {
    Rule::from_file(name, &format!("@RULE Test\n@TABLE\n{body}"), None).unwrap()
}

/// Neither turning nor mirroring leaves it as it is, so a seam that is joined wrongly shows.
fn lopsided() -> Rule {
    let body = "n_states:3\nneighborhood:Moore\nsymmetries:none\n\
        var a={0,1,2}\nvar b=a\nvar c=a\nvar d=a\nvar e=a\nvar f=a\nvar g=a\nvar h=a\n\
        0,1,a,b,c,d,e,0,f,1\n0,a,b,c,2,d,0,e,f,2\n0,0,1,a,b,c,d,e,2,1\n0,a,b,1,c,0,d,0,e,1\n\
        1,a,b,c,d,2,e,f,g,0\n1,a,b,c,d,e,f,1,g,2\n2,a,b,0,c,d,e,f,g,0\n";
    from_table("Test", body)
}

fn engine_and_oracle(cells: Cells, rule: &Rule) -> (GpuEngine, Box<dyn Engine>) {
    let start = Start::new(cells, rule, 0);
    let mut engine = GpuEngine::new(&setup()).unwrap();
    engine.load(&start, &Progress::default()).unwrap();
    (engine, loaded(&Default::default(), EngineKind::Reference, &start))
}

fn assert_same_after(engine: &mut dyn Engine, oracle: &mut dyn Engine, generations: u64) {
    engine.advance(generations).unwrap();
    oracle.advance(generations).unwrap();
    assert_same(engine, oracle);
}

fn light_ship() -> Cells {
    [(0, 0), (0, 1), (-1, -1), (-1, 2)].into_iter().map(|(x, y)| Point::new(x, y)).collect()
}

#[test]
fn every_rule_of_range_one_matches_the_reference_on_the_plane_and_on_a_board() {
    let all = [Family::Marked, Family::File].into_iter().flat_map(rules);
    for (index, rule) in all.enumerate() {
        let seed = seed() + index as u64;
        assert_matches_reference(EngineKind::Gpu, &rule, seed);
        assert_matches_reference(EngineKind::Gpu, &on(&rule, BOARDS[seed as usize * 7 % BOARDS.len()]), seed);
    }
}

#[test]
fn a_rule_with_no_symmetry_matches_the_reference_on_every_board() {
    for board in BOARDS {
        for seed in seed()..seed() + 3 {
            assert_matches_reference(EngineKind::Gpu, &on(&lopsided(), board), seed);
        }
    }
}

#[test]
fn larger_than_life_matches_the_reference_in_every_neighbourhood() {
    let boards = ["P41,30", "T37,41", "T128,128", "T900,701", "T18,18", "P64,63"];
    for (index, rule) in rules(Family::LargerThanLife).into_iter().enumerate() {
        let seed = seed() + index as u64;
        assert_matches_reference(EngineKind::Gpu, &rule, seed);
        assert_matches_reference(EngineKind::Gpu, &on(&rule, boards[seed as usize % boards.len()]), seed);
    }
}

#[test]
fn the_longest_ranges_match_the_reference() {
    let mask: String = (0..1056).map(|digit: u32| format!("{:X}", digit.wrapping_mul(0x9e37_79b9) >> 28)).collect();
    let texts = [
        "R15,C0,S30-120,B60-70".into(),
        "R16,C3,M1,S30..120,B60..70,NM:T32,45".into(),
        "R17,C0,S30-120,B60-70:T128,128".into(),
        "R32,C0,S30-120,B60-61,NC".into(),
        "R16,C0,S30-120,B60-70,NL:T67,65".into(),
        "R16,C0,S2000-9000,B7000-8000,NG".into(),
        "R16,C4,S10-60,B30-34,NB".into(),
        format!("R32,C0,S10-60,B30,N@{mask}"),
    ];
    for text in texts {
        let rule = rule(&text);
        let cells = random_states(Rect::at(Point::new(-11, -13), 20, 20), rule.states(), seed());
        let (mut engine, mut oracle) = engine_and_oracle(cells, &rule);
        assert_same_after(&mut engine, oracle.as_mut(), 1);
        assert!(oracle.summary().unwrap().population > 20, "{text}");
        assert_same_after(&mut engine, oracle.as_mut(), 1);
    }
}

#[test]
fn a_longer_range_is_refused_and_changes_nothing() {
    let (mut engine, mut oracle) = engine_and_oracle(soup(Rect::centred(20, 20), 0.5, 1), &rule(BOSCO));
    let refusal = engine.set_rule(&rule("R33,C0,S30-120,B60-70"));
    assert!(matches!(refusal, Err(EngineError::Unsupported(_))), "{refusal:?}");
    assert_same_after(&mut engine, oracle.as_mut(), 2);
}

#[test]
fn a_table_that_fills_empty_space_fills_the_whole_board() {
    let body = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n000001\n111112\n222220\n101112\n";
    for board in ["P9,700", "T6500,3", "K20*,9"] {
        let (mut engine, mut oracle) = engine_and_oracle(Cells::default(), &from_table(&format!("Test:{board}"), body));
        for generations in [1, 1, 5] {
            assert_same_after(&mut engine, oracle.as_mut(), generations);
        }
    }
}

#[test]
fn ships_cross_tiles_and_seams_that_were_empty() {
    let seeds = "n_states:2\nneighborhood:Moore\nsymmetries:permute\n0110000001\n\
        var a={0,1}\nvar b=a\nvar c=a\nvar d=a\nvar e=a\nvar f=a\nvar g=a\nvar h=a\n1,a,b,c,d,e,f,g,h,0\n";
    let ship = light_ship().moved(0, 200).unwrap();
    for board in ["", "T900,90000", "T896,89600", "T900,90000+1001", "K900,90000*", "C901,90000", "S4500", "T0,500"] {
        let (mut engine, mut oracle) = engine_and_oracle(ship.clone(), &on(&from_table("Test", seeds), board));
        assert_same_after(&mut engine, oracle.as_mut(), 2500);
        assert_eq!(engine.summary().unwrap().population, 4);
        assert!(engine.tile_count() < 300, "{board}: {} tiles", engine.tile_count());
    }
}

#[test]
fn tiles_that_life_has_left_are_used_again() {
    let (mut engine, _) = engine_and_oracle(light_ship(), &rule(SEEDS));
    engine.advance(6000).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), light_ship().moved(6000, 0).unwrap());
    // The ship has passed through 188 tiles.
    assert!(engine.tile_count() <= if is_hardware() { 128 } else { 64 }, "{}", engine.tile_count());
}

#[test]
fn one_submission_holds_many_generations_at_a_dispatch_each_or_two_with_a_border() {
    for (board, dispatches) in [("P100,100", 41), ("T128,128", 41), ("T100,100", 81)] {
        let (mut engine, _) = engine_and_oracle(soup(Rect::centred(100, 100), 0.5, 1), &on(&rule(BOSCO), board));
        engine.advance_toward(40, Duration::MAX).unwrap();
        let traffic = engine.gpu_traffic().unwrap();
        assert_eq!((engine.generation(), traffic.dispatches, traffic.stalls), (40, dispatches, 1), "{board}");
    }
}

#[test]
fn a_card_is_sent_the_next_submission_while_it_works() {
    let mut setup = setup();
    setup.kernel = "preset=hardware".parse().unwrap();
    let start = Start::new(soup(Rect::centred(100, 100), 0.5, 1), &on(&rule(SEEDS), "T128,128"), 0);
    let mut engine = loaded(&setup, EngineKind::Gpu, &start);
    engine.advance(3000).unwrap();
    let traffic = engine.gpu_traffic().unwrap();
    assert!(traffic.submissions >= 2 * traffic.stalls, "{traffic:?}");
}

#[test]
fn still_tiles_sleep_until_life_reaches_them() {
    let life = rule("R1,C0,S2-3,B3");
    let blocks = (0..8).flat_map(|n| shape("2o$2o!", 63 + 128 * n, 63).points()).collect();
    let (mut engine, mut oracle) = engine_and_oracle(blocks, &life);
    assert_same_after(&mut engine, oracle.as_mut(), 5);
    assert_eq!(engine.awake_tile_count(), 0);
    engine.edit(&shape(GLIDER, 20, 20), Blend::Or).unwrap();
    oracle.edit(&shape(GLIDER, 20, 20), Blend::Or).unwrap();
    assert_same_after(&mut engine, oracle.as_mut(), 20);
    assert_eq!(engine.awake_tile_count(), 1);
    assert_same_after(&mut engine, oracle.as_mut(), 300);

    engine.edit(&Cells::filled(Rect::new(150, 0, 2000, 100)), Blend::Keep).unwrap();
    let still = engine.cells(Rect::WORLD).unwrap();
    engine.advance(1 << 50).unwrap();
    assert!(still.population() >= 28 && engine.cells(Rect::WORLD).unwrap() == still);
}

#[test]
fn a_pass_that_takes_several_submissions_can_be_read_and_edited_midway() {
    let rule = rule("R12,C0,S1-9,B3-4,NC:T9000,9000");
    let pairs = (0..400).flat_map(|n| [0, 1].map(|dx| Point::new(n % 20 * 450 - 4500 + dx, n / 20 * 450 - 4500)));
    let start = Start::new(pairs.collect(), &rule, 0);
    // A card's first submission could hold the whole pass.
    let mut setup = setup();
    setup.kernel = "preset=software".parse().unwrap();
    let [mut engine, mut oracle] = [EngineKind::Gpu, EngineKind::Reference].map(|kind| loaded(&setup, kind, &start));
    engine.advance_toward(1, Duration::ZERO).unwrap();
    assert_eq!(engine.generation(), 0);
    assert_same(engine.as_mut(), oracle.as_mut());
    let third = Cells::from_iter([Point::new(-4500, 4499)]);
    engine.edit(&third, Blend::Or).unwrap();
    oracle.edit(&third, Blend::Or).unwrap();
    while engine.generation() < 3 {
        engine.advance_toward(3, Duration::ZERO).unwrap();
    }
    oracle.advance(3).unwrap();
    assert_same(engine.as_mut(), oracle.as_mut());
}

#[test]
fn a_change_of_rule_carries_the_cells_between_the_engines() {
    let (mut engine, mut oracle) = engine_and_oracle(soup(Rect::centred(50, 50), 0.4, 1), &Rule::default());
    for text in ["WireWorld", "R2,C9,S4-9,B5-8", "LifeSuper:K40*,44", "12345/23/256", "B36/S23", BOSCO, "B3/S23"] {
        engine.set_rule(&rule(text)).unwrap();
        oracle.set_rule(&rule(text)).unwrap();
        assert_eq!(engine.rule(), oracle.rule());
        assert_same_after(&mut engine, oracle.as_mut(), 3);
    }
}

#[test]
fn the_memory_limit_leaves_whole_cells() {
    let mut setup = setup();
    setup.memory_limit = Some(1 << 20);
    let is_refused = |outcome| matches!(outcome, Err(EngineError::MemoryLimit(_)));
    let row: Cells = (0..150).flat_map(|n| shape("2o$2o!", 64 * n + 20, 20).points()).collect();
    let mut engine = loaded(&setup, EngineKind::Gpu, &Start::new(row.clone(), &Rule::default(), 7));
    assert!(is_refused(engine.set_rule(&rule(SEEDS))));
    assert_eq!((engine.rule(), engine.generation()), (&Rule::default(), 7));
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), row);

    // The ships part, and so come to need a tile each.
    let ships = (0..60).map(|n| light_ship().moved(10, 64 * n + 20).unwrap());
    let ships = ships.fold(Cells::default(), |all, ship| all.blend(&ship, Blend::Or));
    engine.load(&Start::new(ships.clone(), &rule(SEEDS), 0), &Progress::default()).unwrap();
    assert!(is_refused(engine.edit(&Cells::filled(Rect::centred(1 << 40, 1 << 40)), Blend::Or)));
    assert!(is_refused(engine.advance(100)));
    assert!((50..60).contains(&engine.generation()), "{}", engine.generation());
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), ships.moved(engine.generation() as i64, 0).unwrap());
    engine.edit(&Cells::filled(Rect::new(0, 0, 100, 600)), Blend::Keep).unwrap();
    engine.advance(100).unwrap();
    assert_eq!(engine.summary().unwrap().population, 40);
}

#[test]
fn life_stops_at_the_edge_of_the_world() {
    let ship = light_ship().moved(Rect::WORLD.right - 100, Rect::WORLD.top + 9).unwrap();
    let (mut engine, _) = engine_and_oracle(ship.clone(), &rule(SEEDS));
    assert!(matches!(engine.advance(200), Err(EngineError::OutOfRange(_))));
    assert_eq!(engine.generation(), 100);
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), ship.moved(100, 0).unwrap());
}

#[test]
fn a_lost_device_is_an_error_everywhere() {
    let gpu = Gpu::open(None).unwrap();
    let start = Start::new(light_ship(), &rule(SEEDS), 0);
    let mut engine = loaded(&setup().with_gpu(gpu.clone()), EngineKind::Gpu, &start);
    engine.advance(3).unwrap();
    gpu.destroy();
    let outcomes = [
        engine.advance(1),
        engine.summary().map(drop),
        engine.cells(Rect::WORLD).map(drop),
        engine.edit(&light_ship(), Blend::Or),
        engine.set_rule(&Rule::default()),
        engine.load(&start, &Progress::default()),
    ];
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(EngineError::DeviceLost(_)))), "{outcomes:?}");
}

#[test]
fn it_draws_what_hashlife_draws_at_every_scale() {
    // Squares of one state each, so that it does not matter which cells stand for a block's colour.
    let square = |corner: Point, state| soup(Rect::at(corner, 256, 256), 0.2, 5).in_state(state);
    let squares = [square(Point::new(-256, 0), 1), square(Point::new(0, 0), 2), square(Point::new(0, -256), 3)];
    let cells = squares.iter().fold(Cells::default(), |all, square| all.blend(square, Blend::Or));
    let start = Start::new(cells, &rule("WireWorld"), 0);
    for level in 0..13 {
        let camera = Camera::new([120, 90], Point::new(-7, 11), 3.6 / f64::from(1 << level));
        let [on_gpu, in_hashlife] = [EngineKind::Gpu, EngineKind::HashLife].map(|kind| {
            let mut film = Film::new(&setup().gpu().unwrap(), Look::default());
            let picture =
                film.shoot(loaded(&setup(), kind, &start).as_mut(), 0, &camera, &Progress::default()).unwrap();
            (0..120 * 90).map(|n| picture.pixel(n % 120, n / 120).unwrap()).collect::<Vec<_>>()
        });
        assert!(on_gpu.iter().any(|pixel| *pixel != on_gpu[0]), "level {level}");
        assert!(on_gpu == in_hashlife, "level {level}");
    }
}
