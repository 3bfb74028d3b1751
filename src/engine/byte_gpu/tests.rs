//! The engine under a driver that fails.

use std::time::Duration;

use super::ByteEngine;
use super::kernels::Shape;
use super::program::Program;
use super::stepper::Stepper;
use super::tiles::Tiles;
use super::transfer;
use crate::engine::{Engine, EngineError, EngineSetup, Gpu, ReferenceEngine};
use crate::life::{Blend, Cells, Point, Progress, Rect, Rule, Soup, Start};

/// Life, as a rule that only this engine runs.
const LIFE: &str = "R1,C0,S2-3,B3";

fn soup(rule: &str) -> Start {
    Start::new(Soup { area: Rect::centred(14, 14), density: 0.4, seed: 1 }.cells(), &rule.parse().unwrap(), 0)
}

fn engine_on(gpu: &Gpu) -> ByteEngine {
    ByteEngine::new(&EngineSetup::default().with_gpu(gpu.clone()), &LIFE.parse().unwrap()).unwrap()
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
    Call::Advance(9),
    Call::Edit(Blend::Or),
    Call::Advance(20),
    Call::Edit(Blend::Erase),
    Call::Advance(31),
    Call::Edit(Blend::Xor),
    Call::Read,
];

impl Call {
    fn make(self, engine: &mut dyn Engine, rule: &str) -> Result<(), EngineError> {
        // Gliders, each in tiles of its own.
        let glider =
            |n: i64| [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(400 * n + x - 2900, y + 96));
        match self {
            Self::Load => engine.load(&soup(rule), &Progress::default()),
            Self::Advance(target) => engine.advance(target - engine.generation()),
            Self::Edit(Blend::Erase) => engine.edit(&Cells::filled(Rect::new(-3000, -300, -99, 300)), Blend::Erase),
            Self::Edit(blend) => engine.edit(&(0..15).flat_map(glider).collect(), blend),
            Self::Read => engine.cells(Rect::WORLD).and_then(|_| engine.summary()).map(drop),
        }
    }
}

#[test]
fn a_failed_allocation_at_each_place_in_turn_leaves_right_cells() {
    let gpu = Gpu::open(None).unwrap();
    for rule in [LIFE, "R1,C0,S2-3,B3:T7000,200"] {
        let mut oracle = ReferenceEngine::default();
        let expected =
            SESSION.map(|call| call.make(&mut oracle, rule).and_then(|()| oracle.cells(Rect::WORLD)).unwrap());
        let mut refusals = 0;
        for nth in 1.. {
            let mut engine = engine_on(&gpu);
            gpu.faults.failed_allocation.set(nth);
            for (index, call) in SESSION.into_iter().enumerate() {
                let Err(error) = call.make(&mut engine, rule) else { continue };
                assert_eq!(error, EngineError::OutOfMemory);
                refusals += 1;
                if let Call::Edit(_) = call {
                    assert_eq!(engine.cells(Rect::WORLD).unwrap(), expected[index - 1], "allocation {nth}");
                }
                call.make(&mut engine, rule).unwrap();
            }
            let has_failed = gpu.faults.failed_allocation.has_gone_off();
            gpu.faults.failed_allocation.set(0);
            assert_eq!(engine.cells(Rect::WORLD).ok().as_ref(), expected.last(), "allocation {nth}");
            if !has_failed {
                break;
            }
        }
        assert!(refusals > 20, "{refusals}");
    }
}

#[test]
fn a_submission_that_does_not_run_is_a_lost_device_and_never_wrong_cells() {
    for nth in 1.. {
        let gpu = Gpu::open(None).unwrap();
        let mut engine = engine_on(&gpu);
        gpu.faults.dropped_submission.set(nth);
        let outcome = SESSION[..4].iter().chain([&Call::Read]).try_for_each(|call| call.make(&mut engine, LIFE));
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

/// Why a driver with this fault cannot step the rule.
fn refusal(rule: &str, fault: fn(&str, String) -> String) -> EngineError {
    let gpu = Gpu::open(None).unwrap();
    gpu.faults.miscompile.set(fault).unwrap();
    let mut engine = engine_on(&gpu);
    engine.load(&soup(rule), &Progress::default()).unwrap();
    let error = engine.advance(5).unwrap_err();
    assert_eq!((engine.generation(), engine.cells(Rect::WORLD).unwrap()), (0, soup(rule).cells()));
    error
}

#[test]
fn a_kernel_that_is_wrong_or_does_not_compile_never_touches_the_cells() {
    for rule in [LIFE, "R9,C0,S2-3,B3,NC", "345/2/4", "WireWorld"] {
        let blind_to_the_left = refusal(rule, |_, source| source.replace("row.x, column < 0", "0u, column < 0"));
        assert!(matches!(blind_to_the_left, EngineError::Untrustworthy(_)), "{rule}: {blind_to_the_left}");
    }
    let no_border = refusal("345/2/4:T30,30", |_, source| source.replace("BORDERED = true", "BORDERED = false"));
    assert!(matches!(no_border, EngineError::Untrustworthy(_)), "{no_border}");
    let broken = refusal(LIFE, |name, source| if name.starts_with("Step") { source + "nonsense" } else { source });
    assert!(broken.to_string().contains("cannot compile"), "{broken}");
}

#[test]
fn the_numbers_of_the_passes_never_run_out() {
    let gpu = Gpu::open(None).unwrap();
    let start = soup(LIFE);
    let rule: &Rule = &start.rule;
    let mut tiles = Tiles::new(&gpu, Shape::new(gpu.is_software(), &gpu.limits()), u64::MAX, rule).unwrap();
    tiles.table.next_pass = (1 << 31) - 10;
    let mut stepper = Stepper::new(&tiles, Program::new(rule).unwrap(), 0).unwrap();
    transfer::load(&mut tiles, &start.cells(), &Progress::default()).unwrap();
    let mut oracle = ReferenceEngine::default();
    oracle.load(&start, &Progress::default()).unwrap();
    for target in [15, 30] {
        stepper.advance(&mut tiles, target, Duration::MAX).unwrap();
        oracle.advance(15).unwrap();
        assert_eq!(transfer::download(&mut tiles, Rect::WORLD).unwrap(), oracle.cells(Rect::WORLD).unwrap());
    }
    assert!(tiles.table.next_pass < 30);
}
