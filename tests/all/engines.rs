//! Every engine against the reference, and against known facts.

use std::time::Duration;

use lifescope::engine::{AutoEngine, Engine, EngineError, EngineKind, GpuEngine, HashLife};
use lifescope::life::{Blend, Cells, MAX_GENERATION, Point, Progress, Rect, Seed, Soup, Start};
use proptest::prelude::*;
use proptest::sample::select;

use crate::random::{FAMILIES, Move, any_board, any_rule, every_board, moves, rule};
use crate::support::*;

const FAST: [EngineKind; 4] = [EngineKind::Gpu, EngineKind::HashLife, EngineKind::Cpu, EngineKind::Auto];

/// Empties `engine`, and returns the reference engine in the same state.
fn begin(engine: &mut dyn Engine, rule: &str) -> Box<dyn Engine> {
    let start = start(Cells::default(), rule);
    engine.load(&start, &Progress::default()).unwrap();
    loaded(&setup(), EngineKind::Reference, &start)
}

fn make_move(engine: &mut dyn Engine, step: Move) {
    match step {
        Move::Advance(generations) => engine.advance(generations).unwrap(),
        Move::Edit(patch, blend) => engine.edit(&patch.cells(engine.rule().board().area()), blend).unwrap(),
    }
}

/// Plays the moves on `engine` and on the reference.
fn play(engine: &mut dyn Engine, rule: &str, moves: &[Move]) {
    let mut oracle = begin(engine, rule);
    for &step in moves {
        make_move(engine, step);
        make_move(oracle.as_mut(), step);
        assert_same(engine, oracle.as_mut());
    }
}

fn gpu_with(kernel: &str) -> GpuEngine {
    let mut setup = setup();
    setup.kernel = format!("{},{kernel}", setup.kernel).parse().unwrap();
    GpuEngine::new(&setup).unwrap()
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn the_gpu_equals_the_reference_in_each_family_on_each_board(
        cases in FAMILIES.map(|family| (rule(family), every_board(), proptest::collection::vec(moves(18), 15))),
    ) {
        for (rule, boards, moves) in cases {
            for (board, moves) in boards.iter().zip(moves) {
                play(&mut gpu_with(""), &format!("{rule}{board}"), &moves);
            }
        }
    }

    #[test]
    fn each_width_of_the_cpu_equals_the_reference_in_each_family_on_each_board(
        cases in FAMILIES.map(|family| (rule(family), every_board(), proptest::collection::vec(moves(25), 15))),
    ) {
        for mut engine in cpu_at_each_width() {
            for (rule, boards, moves) in &cases {
                for (board, moves) in boards.iter().zip(moves) {
                    play(engine.as_mut(), &format!("{rule}{board}"), moves);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Whole passes let tiles sleep through the edits.
    #[test]
    fn the_cpu_equals_the_reference_over_long_runs_of_whole_passes(
        rule in select(&["B3/S23", "B3/S2-i34q", "B0123478/S01234678", "B013/S0123", "LifeHistory", "23/3/3"][..]),
        (board, moves) in (any_board(), moves(40)),
    ) {
        let in_passes = |step| if let Move::Advance(passes) = step { Move::Advance(8 * passes) } else { step };
        let moves: Vec<Move> = moves.into_iter().map(in_passes).collect();
        play(setup().engine(EngineKind::Cpu).unwrap().as_mut(), &format!("{rule}{board}"), &moves);
    }

    #[test]
    fn the_gpu_equals_the_reference_in_any_kernel_shape(
        (rule, board, moves) in (any_rule(), any_board(), moves(25)),
        generations in 1..=6u32,
        (strip, workgroup, unroll) in (select(&[8, 32, 64, 128][..]), select(&[8, 64, 256][..]), select(&[1, 2, 4][..])),
    ) {
        let mut engine = gpu_with(&format!("generations={generations},strip={strip},workgroup={workgroup},unroll={unroll}"));
        play(&mut engine, &format!("{rule}{board}"), &moves);
    }

    #[test]
    fn the_tile_kernel_equals_the_reference_in_any_shape(
        (rule, board, moves) in (any_rule(), any_board(), moves(25)),
        (generations, workgroup) in (1..=16u32, select(&[32, 64][..])),
    ) {
        let mut engine = gpu_with(&format!("preset=hardware,generations={generations},workgroup={workgroup}"));
        play(&mut engine, &format!("{rule}{board}"), &moves);
    }

    #[test]
    fn a_torus_that_ends_on_tile_edges_equals_the_reference(
        rule in select(&["B3/S23", "B3/S2-i34q", "B01245/S0125"][..]),
        board in select(&["T256,256", "T512,256", "T0,256", "T256,0", "T25600,512"][..]),
        moves in moves(90),
    ) {
        play(&mut gpu_with(""), &format!("{rule}:{board}"), &moves);
    }

    #[test]
    fn the_gpu_equals_the_reference_over_long_runs_of_life(board in any_board(), moves in moves(400)) {
        play(&mut gpu_with(""), &format!("B3/S23{board}"), &moves);
    }

    #[test]
    fn hashlife_equals_the_reference(rule in any_rule(), moves in moves(30)) {
        play(&mut HashLife::new(1 << 30, None), &rule, &moves);
    }

    #[test]
    fn changing_engines_at_random_moments_changes_no_cell(
        rule in select(&["B3/S23", "B36/S23", "B3/S2-i34q", "B026/S1"][..]),
        moves in moves(70),
        mut coins in any::<u32>(),
    ) {
        let mut engine = AutoEngine::new(&setup());
        let mut oracle = begin(&mut engine, rule);
        for step in moves {
            make_move(&mut engine, step);
            make_move(oracle.as_mut(), step);
            if coins % 3 != 0 {
                let before = engine.kind();
                engine.switch().unwrap();
                assert_ne!(engine.kind(), before);
            }
            coins /= 3;
            assert_same(&mut engine, oracle.as_mut());
        }
    }

    #[test]
    fn a_soup_is_the_same_in_tiles_and_in_a_tree(
        (x, y, width, height) in (-300..300i64, -300..300i64, 1..400u64, 1..400u64),
        (density, seed, board) in (0.0..=1.0, any::<u64>(), any_board()),
    ) {
        let soup = Soup { area: Rect::at(Point::new(x, y), width, height), density, seed };
        let start = Start { seed: Seed::Soup(soup), ..start(Cells::default(), &format!("B3/S23{board}")) };
        for kind in [EngineKind::Gpu, EngineKind::Cpu] {
            let cells = loaded(&setup(), kind, &start).cells(Rect::WORLD).unwrap();
            prop_assert_eq!(cells, soup.cells().clipped(start.rule.board().area()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn hashlife_is_exact_under_a_limit_that_forces_collections(seed in any::<u64>(), runs in [100..700u64, 100..700u64]) {
        let start = start(soup(Rect::centred(150, 150), 0.4, seed), "B3/S23");
        let mut engine = HashLife::new(150 << 10, None);
        let mut oracle = loaded(&setup(), EngineKind::Reference, &start);
        engine.load(&start, &Progress::default()).unwrap();
        for run in runs {
            engine.advance(run).unwrap();
            oracle.advance(run).unwrap();
            assert_same(&mut engine, oracle.as_mut());
        }
        prop_assert!(engine.collections() > 0);
    }
}

#[test]
fn methuselahs_end_as_is_known() {
    for kind in FAST.into_iter().chain([EngineKind::Reference]) {
        for (name, generations, population) in [("r-pentomino", 1103, 116), ("acorn", 5206, 633)] {
            let mut engine = loaded(&setup(), kind, &start(classic(name, -1, -1), "B3/S23"));
            engine.advance(generations).unwrap();
            assert_eq!(engine.summary().unwrap().population, population, "{name} on {kind}");
        }
    }
}

#[test]
fn a_seed_keeps_its_meaning() {
    assert_eq!(soup(Rect::centred(1024, 1024), 0.5, 1).population(), 524_346);
}

#[test]
fn light_speed_fronts_wake_the_tiles_that_they_enter() {
    for rule in ["B2a/S1e3eiy5i", "B1/S", "B2/S"] {
        let start = start(soup(Rect::new(100, -20, 106, -14), 0.5, 3), rule);
        let mut engines = [EngineKind::Gpu, EngineKind::HashLife].map(|kind| loaded(&setup(), kind, &start));
        engines.iter_mut().for_each(|engine| engine.advance(416).unwrap());
        let [engine, oracle] = &mut engines;
        assert_same(engine.as_mut(), oracle.as_mut());
    }
}

#[test]
fn a_glider_flies_on_and_leaves_no_tiles_behind() {
    let far = 1 << 50;
    let mut engine = gpu_with("");
    engine.load(&start(shape(GLIDER, -far, far), "B3/S23"), &Progress::default()).unwrap();
    engine.advance(40_000).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), shape(GLIDER, 10_000 - far, far + 10_000));
    // On hardware, rings of tiles are provided ahead, and they are freed a thousand at a time.
    let most_tiles = if is_hardware() { 1200 } else { 100 };
    assert!(engine.tile_count() < most_tiles, "{} tiles", engine.tile_count());
}

#[test]
fn hashlife_reaches_the_last_generation_and_stops_there() {
    let mut engine = loaded(&setup(), EngineKind::Auto, &start(shape(GLIDER, 0, 0), "B3/S23"));
    engine.advance(MAX_GENERATION - 4).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), shape(GLIDER, (1 << 60) - 1, (1 << 60) - 1));
    assert_eq!(engine.advance(5), Err(EngineError::OutOfRange("the generation")));
}

#[test]
fn the_edge_of_the_world_is_a_clear_stop() {
    for kind in FAST {
        let mut engine = loaded(&setup(), kind, &start(shape(GLIDER, Rect::WORLD.right - 500, 0), "B3/S23"));
        assert!(matches!(engine.advance(4000), Err(EngineError::OutOfRange(_))), "{kind}");
        assert_eq!(engine.summary().unwrap().population, 5);
    }
}

#[test]
fn a_pattern_too_large_for_tiles_opens_in_hashlife() {
    let mut engine =
        loaded(&setup(), EngineKind::Auto, &start(Cells::filled(Rect::centred(1 << 40, 1 << 40)), "B3/S012345678"));
    assert_eq!((engine.kind(), engine.summary().unwrap().population), (EngineKind::HashLife, 1 << 80));
    engine.advance(1).unwrap();
    assert_eq!(engine.summary().unwrap().population, (1 << 80) + 4 * ((1 << 40) - 2));
}

#[test]
fn the_memory_limit_stops_at_a_whole_generation() {
    let start = start(soup(Rect::centred(40, 40), 0.5, 1), "B2/S");
    for kind in FAST {
        let mut small = setup();
        small.memory_limit = Some(1 << 20);
        let mut engine = loaded(&small, kind, &start);
        assert_eq!(engine.advance(100_000), Err(EngineError::MemoryLimit(1 << 20)), "{kind}");
        let mut oracle = loaded(&setup(), EngineKind::Gpu, &start);
        oracle.advance(engine.generation()).unwrap();
        assert!(engine.generation() > 100);
        assert_same(engine.as_mut(), oracle.as_mut());
    }
}

#[test]
fn work_that_is_cut_into_slices_and_interrupted_by_edits_is_exact() {
    let start = start(soup(Rect::centred(7000, 7000), 0.3, 5), "B3/S23");
    let mut engines = [EngineKind::Gpu, EngineKind::HashLife].map(|kind| loaded(&setup(), kind, &start));
    let [engine, oracle] = &mut engines;
    for target in [16, 32, 35] {
        for _ in 0..2 {
            engine.advance_toward(target, Duration::ZERO).unwrap();
        }
        oracle.advance(engine.generation() - oracle.generation()).unwrap();
        for engine in [&mut *engine, &mut *oracle] {
            engine.edit(&Cells::filled(Rect::new(-200, 5, 3600, 6)), Blend::Xor).unwrap();
            while engine.generation() < target {
                engine.advance_toward(target, Duration::ZERO).unwrap();
            }
        }
    }
    assert_same(engine.as_mut(), oracle.as_mut());
}

/// A software adapter's textures are narrow, so these tiles fill dozens of layers.
#[test]
fn many_tiles_spread_over_texture_layers() {
    let field = |phase: &str| {
        let one = shape(phase, 127, 127);
        let doubled = |cells: Cells, level: i64| {
            let row = cells.blend(&cells.moved(256 << level, 0).unwrap(), Blend::Or);
            row.blend(&row.moved(0, 256 << level).unwrap(), Blend::Or)
        };
        (0..6).fold(one, doubled)
    };
    let mut engine = loaded(&setup(), EngineKind::Gpu, &start(field(GLIDER), "B3/S23"));
    engine.advance(16).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), field(GLIDER).moved(4, 4).unwrap());
}

#[test]
fn the_host_stays_out_of_a_fast_cards_way() {
    let folder = tempfile::tempdir().unwrap();
    let run = |options: String| {
        json(&lifescope(folder.path(), &format!("run --soup 1024x1024 -g 4096 --json {options}")).output().unwrap())
    };
    for board in ["", ":T1024,1024", ":P1024,1024"] {
        let [hardware, software] = ["hardware", "software"]
            .map(|preset| run(format!("--rule B3/S23{board} --engine gpu --kernel preset={preset}")));
        let count = |name: &str| hardware["gpu"][name].as_u64().unwrap();
        assert!((256..=400).contains(&count("dispatches")) && (1..=16).contains(&count("stalls")), "{hardware}");
        assert!(count("stalls") < count("submissions"), "no submissions overlap: {hardware}");
        assert_eq!((&hardware["population"], &hardware["bounds"]), (&software["population"], &software["bounds"]));
    }
    assert!(run("--engine hashlife".into())["gpu"].is_null());
}
