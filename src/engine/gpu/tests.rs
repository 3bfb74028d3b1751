//! The engine under a driver that fails, and what it asks of one that works. Most tests run on both presets.

use std::time::Duration;

use super::GpuEngine;
use super::engine::shaders_for;
use crate::engine::{Engine, EngineError, EngineSetup, Gpu, HashLife, ReferenceEngine};
use crate::life::{Blend, Cells, Point, Progress, Rect, Seed, Soup, Start};

/// Life, as a rule that runs on bytes.
const LIFE_ON_BYTES: &str = "R1,C0,S2-3,B3";
const PRESETS: [&str; 2] = ["preset=software", "preset=hardware"];

fn engine_on(gpu: &Gpu, kernel: &str) -> Result<GpuEngine, EngineError> {
    let mut setup = EngineSetup::default().with_gpu(gpu.clone());
    setup.kernel = kernel.parse().unwrap();
    GpuEngine::new(&setup)
}

fn soup(area: Rect, rule: &str) -> Start {
    Start { seed: Seed::Soup(Soup { area, density: 0.4, seed: 1 }), rule: rule.parse().unwrap(), ..Start::default() }
}

fn small_soup() -> Start {
    soup(Rect::centred(60, 60), "B3/S23")
}

fn loaded<E: Engine>(mut engine: E, start: &Start) -> E {
    engine.load(start, &Progress::default()).unwrap();
    engine
}

fn assert_exact(engine: &mut GpuEngine, oracle: &mut dyn Engine) {
    oracle.advance(engine.generation() - oracle.generation()).unwrap();
    assert_eq!(engine.cells(Rect::WORLD).unwrap(), oracle.cells(Rect::WORLD).unwrap());
    assert_eq!(engine.summary().unwrap(), oracle.summary().unwrap());
}

/// Steps, with the driver's fault, and gives the outcome.
fn run_miscompiled(preset: &str, fault: fn(&str, String) -> String) -> Result<(), EngineError> {
    run_miscompiled_from(&small_soup(), 50, preset, fault)
}

fn run_miscompiled_from(
    start: &Start,
    generations: u64,
    preset: &str,
    fault: fn(&str, String) -> String,
) -> Result<(), EngineError> {
    let gpu = Gpu::open(None).unwrap();
    gpu.miscompile(fault);
    let mut engine = loaded(engine_on(&gpu, preset).unwrap(), start);
    let outcome = engine.advance(generations);
    assert_eq!(engine.generation(), if outcome.is_ok() { generations } else { 0 });
    assert_exact(&mut engine, &mut loaded(ReferenceEngine::default(), start));
    outcome
}

/// The kernel no longer sees the tile to its left.
fn with_wrong_cells(source: String) -> String {
    assert!(source.contains(".halo >> 31u"));
    source.replace(".halo >> 31u", ".halo & 0u")
}

#[test]
fn a_kernel_that_is_wrong_or_does_not_compile_gives_way_to_a_simpler_one() {
    fn is_fancy(name: &str) -> bool {
        name.starts_with("Step") && name != "StepStrip1"
    }
    for preset in PRESETS {
        assert_eq!(
            run_miscompiled(preset, |name, source| if is_fancy(name) { with_wrong_cells(source) } else { source }),
            Ok(())
        );
        assert_eq!(
            run_miscompiled(preset, |name, source| if is_fancy(name) { source + "nonsense" } else { source }),
            Ok(())
        );
    }
}

#[test]
fn a_driver_that_gets_no_kernel_right_never_touches_the_cells() {
    for preset in PRESETS {
        let wrong = run_miscompiled(
            preset,
            |name, source| if name.starts_with("Step") { with_wrong_cells(source) } else { source },
        );
        assert!(matches!(wrong, Err(EngineError::Untrustworthy(_))), "{wrong:?}");
        let broken =
            run_miscompiled(preset, |name, source| if name.starts_with("Step") { source + "nonsense" } else { source });
        assert!(broken.unwrap_err().to_string().contains("cannot compile"));
    }
}

#[test]
fn a_byte_kernel_that_is_wrong_gives_way_to_a_plain_one_or_never_touches_the_cells() {
    fn blind_to_the_left(source: String) -> String {
        source.replace("row.x, column < 0", "0u, column < 0")
    }
    let run = |rule: &str, fault| run_miscompiled_from(&soup(Rect::centred(14, 14), rule), 3, "", fault);
    for rule in [LIFE_ON_BYTES, "R9,C0,S2-30,B20-30,NC", "LifeSuper", "WireWorld"] {
        let fell_back =
            run(rule, |name, source| if name.contains("Plain") { source } else { blind_to_the_left(source) });
        assert_eq!(fell_back, Ok(()), "{rule}");
        let wrong = run(rule, |_, source| blind_to_the_left(source));
        assert!(matches!(wrong, Err(EngineError::Untrustworthy(_))), "{rule}: {wrong:?}");
    }
    let no_border = run("LifeSuper:T30,30", |_, source| source.replace("HAS_BORDER = true", "HAS_BORDER = false"));
    assert!(matches!(no_border, Err(EngineError::Untrustworthy(_))), "{no_border:?}");
    let broken = run(LIFE_ON_BYTES, |name, source| if name.starts_with("Step") { source + "nonsense" } else { source });
    assert!(broken.unwrap_err().to_string().contains("cannot compile"));
}

#[test]
fn every_shader_imports_all_the_names_that_it_uses() {
    let rules =
        ["B3/S23", "B3/S2-i34q", "345/2/4", "LifeHistory", "LifeSuper", "LifeInvestigator", "WireWorld", LIFE_ON_BYTES];
    let shaders: Vec<_> = rules.iter().flat_map(|rule| shaders_for(&rule.parse().unwrap())).collect();
    let modules: std::collections::BTreeMap<_, _> = shaders.iter().flat_map(|shader| shader.modules_alone()).collect();
    assert!(modules.len() > 60, "{:?}", modules.keys());
    for (name, source) in modules {
        if let Err(error) = naga::front::wgsl::parse_str(&source) {
            panic!("{name}: {}", error.emit_to_string(&source));
        }
    }
}

/// One call of a session that makes tiles come and go and the atlas grow.
#[derive(Clone, Copy)]
enum Call {
    Load,
    Advance(u64),
    Edit(Blend),
    Read,
}

const SESSION: [Call; 8] = [
    Call::Load,
    Call::Advance(32),
    Call::Edit(Blend::Or),
    Call::Advance(160),
    Call::Edit(Blend::Erase),
    Call::Advance(720),
    Call::Edit(Blend::Xor),
    Call::Read,
];

impl Call {
    fn make(self, engine: &mut dyn Engine, rule: &str) -> Result<(), EngineError> {
        // Gliders, each in tiles of its own.
        let glider =
            |n: i64| [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(400 * n + x - 2900, y + 90));
        match self {
            Self::Load => engine.load(&soup(Rect::centred(12, 12), rule), &Progress::default()),
            // A pass on bytes is one generation, and not sixteen.
            Self::Advance(target) if rule.starts_with(LIFE_ON_BYTES) => {
                engine.advance(target / 16 - engine.generation())
            }
            Self::Advance(target) => engine.advance(target - engine.generation()),
            Self::Edit(Blend::Erase) => engine.edit(&Cells::filled(Rect::new(-3000, 100, 0, 300)), Blend::Erase),
            // It takes two submissions, and the second must not fail after the first.
            Self::Edit(Blend::Xor) => engine.erase_and_blend(
                &Cells::filled(Rect::centred(9, 400)),
                &(0..15).flat_map(glider).collect(),
                Blend::Xor,
            ),
            Self::Edit(blend) => engine.edit(&(0..15).flat_map(glider).collect(), blend),
            Self::Read => engine.cells(Rect::WORLD).and_then(|_| engine.summary()).map(drop),
        }
    }
}

/// The cells after each call of the session.
fn expected(rule: &str) -> Vec<Cells> {
    let mut oracle = ReferenceEngine::default();
    SESSION.iter().map(|call| call.make(&mut oracle, rule).and_then(|()| oracle.cells(Rect::WORLD)).unwrap()).collect()
}

#[test]
fn a_failed_allocation_at_each_place_in_turn_leaves_right_cells() {
    assert_failed_allocations_leave_right_cells(["B3/S23", "B3/S23:T0,300"]);
}

#[test]
fn a_failed_allocation_leaves_right_bytes() {
    assert_failed_allocations_leave_right_cells([LIFE_ON_BYTES, "R1,C0,S2-3,B3:T7000,200"]);
}

fn assert_failed_allocations_leave_right_cells(rules: [&str; 2]) {
    let gpu = Gpu::open(None).unwrap();
    // The tile kernel takes a minute over this on a software adapter, so it has its turn in another run.
    let preset = &std::env::var("LIFESCOPE_TEST_KERNEL").unwrap_or_default();
    for rule in rules {
        let expected = expected(rule);
        let mut refusals = 0;
        for nth in 1.. {
            let mut engine = engine_on(&gpu, preset).unwrap();
            gpu.faults.failed_allocation.set(nth);
            for (index, call) in SESSION.into_iter().enumerate() {
                let Err(error) = call.make(&mut engine, rule) else { continue };
                assert_eq!(error, EngineError::OutOfMemory);
                refusals += 1;
                if let Call::Edit(_) = call {
                    assert_eq!(engine.cells(Rect::WORLD).unwrap(), expected[index - 1], "{preset}, allocation {nth}");
                }
                // Wrong cells, or a wrong generation, would show in all that follows.
                call.make(&mut engine, rule).unwrap();
            }
            let has_failed = gpu.faults.failed_allocation.has_gone_off();
            gpu.faults.failed_allocation.set(0);
            assert_eq!(engine.cells(Rect::WORLD).ok().as_ref(), expected.last(), "{preset}, allocation {nth}");
            if !has_failed {
                break;
            }
        }
        assert!(refusals > 20, "{refusals}");
    }
}

#[test]
fn a_zeroed_readback_at_any_place_is_a_lost_device_and_never_wrong_cells() {
    for (preset, rule) in [(PRESETS[0], "B3/S23"), (PRESETS[1], "B3/S23"), (PRESETS[1], LIFE_ON_BYTES)] {
        for nth in 1.. {
            let gpu = Gpu::open(None).unwrap();
            let mut engine = engine_on(&gpu, preset).unwrap();
            gpu.faults.dropped_submission.set(nth);
            let outcome = SESSION[..4].iter().chain([&Call::Read]).try_for_each(|call| call.make(&mut engine, rule));
            if !gpu.faults.dropped_submission.has_gone_off() {
                assert!(outcome.is_ok() && nth > 10, "{nth}");
                break;
            }
            assert!(
                matches!(&outcome, Err(EngineError::DeviceLost(cause)) if cause.contains("did not run")),
                "{outcome:?}"
            );
            assert!(engine.cells(Rect::WORLD).is_err());
        }
    }
}

#[test]
fn tiles_move_into_four_textures_when_one_would_be_too_large() {
    for preset in PRESETS {
        let gpu = Gpu::open(None).unwrap();
        gpu.faults.largest_allocation.set(if preset == PRESETS[0] { 200 << 10 } else { 5 << 20 }).unwrap();
        let mut engine = loaded(engine_on(&gpu, preset).unwrap(), &small_soup());
        let mut oracle = loaded(HashLife::new(1 << 30, None), &small_soup());
        engine.advance(32).unwrap();
        assert_exact(&mut engine, &mut oracle);
        let before = engine.occupancy().bytes;
        let line = Cells::filled(Rect::centred(if preset == PRESETS[0] { 9000 } else { 60_000 }, 1));
        engine.edit(&line, Blend::Xor).unwrap();
        oracle.edit(&line, Blend::Xor).unwrap();
        engine.advance(16).unwrap();
        assert_exact(&mut engine, &mut oracle);
        let largest = gpu.limits().max_buffer_size;
        assert!(
            before < 2 * largest && engine.occupancy().bytes > 2 * largest * 9 / 8,
            "{before}, then {}",
            engine.occupancy().bytes
        );
    }
}

#[test]
fn every_state_moves_into_four_textures() {
    let cases = [
        ("345/2/4", PRESETS[0], 600 << 10, 150),
        ("345/2/4", PRESETS[1], 15 << 20, 3000),
        ("LifeSuper", PRESETS[0], 600 << 10, 150),
    ];
    for (rule, preset, largest, dots) in cases {
        let start = soup(Rect::centred(30, 30), rule);
        let gpu = Gpu::open(None).unwrap();
        gpu.faults.largest_allocation.set(largest).unwrap();
        let mut engine = loaded(engine_on(&gpu, preset).unwrap(), &start);
        let mut oracle = loaded(ReferenceEngine::default(), &start);
        engine.advance(8).unwrap();
        assert_exact(&mut engine, &mut oracle);
        let before = engine.occupancy().bytes;
        let dots = Cells::from_states((0..dots).map(|n| (Point::new(n % 50 * 128 + 70, n / 50 * 128 + 70), 2)));
        engine.edit(&dots, Blend::Or).unwrap();
        oracle.edit(&dots, Blend::Or).unwrap();
        engine.advance(1).unwrap();
        assert_exact(&mut engine, &mut oracle);
        assert!(
            before < 2 * largest && engine.occupancy().bytes > 2 * largest * 9 / 8,
            "{before}, then {}",
            engine.occupancy().bytes
        );
    }
}

#[test]
fn the_self_check_finds_a_kernel_that_is_wrong_only_in_its_last_plane() {
    let gpu = Gpu::open(None).unwrap();
    gpu.faults.miscompile.set(|_, source| source.replace("read_plane(sources, 8u, row)", "Row()")).unwrap();
    let mut engine = loaded(engine_on(&gpu, PRESETS[0]).unwrap(), &soup(Rect::centred(30, 30), "345/2/256"));
    assert!(matches!(engine.advance(4), Err(EngineError::Untrustworthy(_))));
    assert_eq!(engine.generation(), 0);
}

#[test]
fn life_that_outruns_its_tiles_halts_the_passes_in_time() {
    let gpu = Gpu::open(None).unwrap();
    // A ship at the speed of light.
    let ship: Cells = [(0, 0), (0, 1), (-1, -1), (-1, 2)].into_iter().map(|(x, y)| Point::new(x, y)).collect();
    for preset in PRESETS {
        for rule in ["B2/S", "B2/S:T0,256", "B2/S:T0,200", "R1,C0,S,B2", "R1,C0,S,B2:T5000,200"] {
            let mut engine =
                loaded(engine_on(&gpu, preset).unwrap(), &Start::new(ship.clone(), &rule.parse().unwrap(), 0));
            engine.advance_toward(2000, Duration::MAX).unwrap();
            assert_eq!(engine.cells(Rect::WORLD).unwrap(), ship.moved(2000, 0).unwrap(), "{preset} {rule}");
        }
    }
}
