//! `auto` moves a pattern to where it runs faster, and no move shows in the cells.

use std::time::Duration;

use lifescope::engine::{AutoEngine, Engine, EngineKind, EngineSetup};
use lifescope::life::{Blend, Progress, Rect, Start};

use crate::families;
use crate::support::{GLIDER, assert_same, json, lifescope, loaded, seed, setup, shape, soup, start};

fn with_preset(mut setup: EngineSetup, preset: &str) -> EngineSetup {
    setup.kernel = format!("preset={preset}").parse().unwrap();
    setup
}

fn on_the_gpu(setup: &EngineSetup, start: &Start) -> AutoEngine {
    let mut engine = AutoEngine::new(setup);
    engine.load(start, &Progress::default()).unwrap();
    engine.switch().unwrap();
    assert_eq!(engine.kind(), EngineKind::Gpu);
    engine
}

#[test]
fn a_ship_that_starts_on_the_gpu_gets_further_than_a_gpu_can() {
    for preset in ["hardware", "software"] {
        let mut engine = on_the_gpu(&with_preset(setup(), preset), &start(shape(GLIDER, 0, 0), "B3/S23"));
        while engine.generation() < 1 << 40 {
            let before = engine.generation();
            // A simulated card counts a budget in its own time, which is far longer here.
            engine.advance_toward(1 << 40, Duration::ZERO).unwrap();
            assert!(engine.generation() >= before);
        }
        assert_eq!((engine.kind(), engine.generation()), (EngineKind::HashLife, 1 << 40));
        assert_eq!(engine.cells(Rect::WORLD).unwrap(), shape(GLIDER, 1 << 38, 1 << 38));
        assert!(engine.gpu_traffic().unwrap().dispatches > 0);
        engine.load(&start(shape(GLIDER, 0, 0), "B3/S23"), &Progress::default()).unwrap();
        assert_eq!(engine.gpu_traffic(), None);
    }
}

#[test]
fn chaos_that_starts_in_hashlife_moves_to_a_gpu_that_is_opened_meanwhile() {
    // Under this rule a soup boils and spreads for ever.
    let start = start(soup(Rect::centred(256, 256), 0.2, 1), "B2/S");
    let mut engine = loaded(&with_preset(EngineSetup::default(), "hardware"), EngineKind::Auto, &start);
    assert_eq!(engine.kind(), EngineKind::HashLife);
    while engine.kind() != EngineKind::Gpu {
        assert!(engine.generation() < 1 << 16, "it never came to the GPU");
        engine.advance_toward(1 << 20, Duration::from_millis(10)).unwrap();
    }
    let mut oracle = loaded(&setup(), EngineKind::Cpu, &start);
    oracle.advance(engine.generation()).unwrap();
    assert_same(engine.as_mut(), oracle.as_mut());
}

#[test]
fn an_open_card_takes_a_soup_at_once() {
    let start = start(soup(Rect::centred(1024, 1024), 0.5, 1), "B3/S23");
    assert_eq!(loaded(&with_preset(setup(), "hardware"), EngineKind::Auto, &start).kind(), EngineKind::Gpu);
    let unopened = with_preset(EngineSetup::default(), "hardware");
    assert_eq!(loaded(&unopened, EngineKind::Auto, &start).kind(), EngineKind::Cpu);
}

#[test]
fn edits_among_trials_agree_with_the_reference() {
    let patch = |turn: u64| soup(Rect::centred(24, 24), 0.3, 1000 * seed() + turn);
    let start = start(patch(0), "B3/S23");
    let mut engine = on_the_gpu(&with_preset(setup(), "hardware"), &start);
    let mut oracle = loaded(&setup(), EngineKind::Reference, &start);
    for turn in 1..=40 {
        if engine.kind() != EngineKind::Gpu {
            engine.switch().unwrap();
        }
        for engine in [&mut engine as &mut dyn Engine, oracle.as_mut()] {
            for _ in 0..4 {
                engine.advance(1 + turn * 7 % 23).unwrap();
            }
            engine.edit(&patch(turn), Blend::Xor).unwrap();
        }
        assert_same(&mut engine, oracle.as_mut());
    }
}

#[test]
fn run_reports_the_gpu_only_where_it_stepped() {
    let folder = tempfile::tempdir().unwrap();
    let gpu = |options: &str| {
        json(&lifescope(folder.path(), &format!("run glider --json {options}")).output().unwrap())["gpu"].clone()
    };
    assert!(gpu("-g 64").is_null());
    assert!(gpu("-g 0 --engine gpu").is_null());
    assert!(gpu("-g 64 --engine gpu")["dispatches"].as_u64().unwrap() > 0);
}

/// That backend does not exist on Linux, so looking for an adapter would leave a note.
#[test]
fn a_small_bounded_board_never_opens_the_gpu() {
    let folder = tempfile::tempdir().unwrap();
    for rule in ["B3/S23:T120,100", "345/2/4:K120*,100", "WireWorld:P120,100", "Bosco:T120,100"] {
        let command = format!("run --soup 120x100 -g 300 --json --kernel preset=hardware --rule {rule}");
        let output = lifescope(folder.path(), &command).env("WGPU_BACKEND", "dx12").output().unwrap();
        assert_eq!((json(&output)["engine"].as_str(), &output.stderr[..]), (Some("cpu"), &b""[..]), "{rule}");
    }
}

#[test]
fn larger_than_life_starts_on_the_cpu_unless_it_is_large_and_a_card_runs_it() {
    let kind = |preset: &str, side: u64, rule: &str| {
        let start = start(soup(Rect::centred(side, side), 0.5, 1), rule);
        loaded(&with_preset(setup(), preset), EngineKind::Auto, &start).kind()
    };
    assert_eq!(kind("software", 1024, "Bosco"), EngineKind::Cpu);
    assert_eq!(kind("software", 1024, "Bosco:T1024"), EngineKind::Cpu);
    assert_eq!(kind("hardware", 100, "Bosco"), EngineKind::Cpu);
    assert_eq!(kind("hardware", 1024, "Bosco"), EngineKind::Gpu);
    assert_eq!(kind("hardware", 1024, "R500,C0,S9,B9,NC"), EngineKind::Cpu);
}

#[test]
fn a_change_of_family_moves_the_pattern_to_an_engine_that_runs_it() {
    let start = start(soup(Rect::centred(40, 40), 0.5, seed()), "345/2/4");
    let mut engine = loaded(&setup(), EngineKind::Auto, &start);
    let mut oracle = loaded(&setup(), EngineKind::Reference, &start);
    for (text, kind) in [
        ("LifeHistory", EngineKind::HashLife),
        ("R2,C5,S3-9,B4-7", EngineKind::Cpu),
        ("WireWorld", EngineKind::HashLife),
        ("LifeSuper:K90*,70", EngineKind::Cpu),
        ("R2,C0,S3-9,B4-7:T90,70", EngineKind::Cpu),
        ("B3/S23:T90,70", EngineKind::Cpu),
        ("B3/S23", EngineKind::HashLife),
    ] {
        engine.set_rule(&families::rule(text)).unwrap();
        oracle.set_rule(&families::rule(text)).unwrap();
        assert_eq!(engine.kind(), kind, "{text}");
        engine.advance(3).unwrap();
        oracle.advance(3).unwrap();
        assert_same(engine.as_mut(), oracle.as_mut());
    }
}

#[test]
fn with_no_adapter_a_bounded_board_runs_on_the_cpu_engine() {
    let mut setup = EngineSetup::default();
    setup.adapter = Some("no adapter has this name".into());
    let mut engine = AutoEngine::new(&setup);
    for text in ["B3/S23:C40,30", "345/2/4:T40,30", "LifeSuper:S30", "WireWorld:P40,30"] {
        families::assert_engine_matches_reference(&mut engine, &families::rule(text), seed());
        assert_eq!(engine.kind(), EngineKind::Cpu);
    }
}
