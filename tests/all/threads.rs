//! HashLife's cells do not depend on its threads, its memory, or where it is stopped.

use std::num::NonZeroUsize;
use std::time::Duration;

use lifescope::engine::{Engine, EngineKind, HashLife};
use lifescope::life::{Blend, Progress, Rect, Start};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

fn hashlife(start: &Start, memory_limit: u64, threads: usize) -> HashLife {
    let mut engine = HashLife::new(memory_limit, NonZeroUsize::new(threads));
    engine.load(start, &Progress::default()).unwrap();
    engine
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn jumps_that_are_dropped_at_random_moments_leave_exact_cells(
        seed in any::<u64>(),
        rule in select(vec!["B3/S23", "B36/S23", "B3/S2-i34q", "B0123478/S01234678", "B017/S1"]),
        threads in select(vec![2, 3, 8, 32]),
        legs in prop::collection::vec((1..200u64, 0..6000u64, any::<bool>()), 6),
    ) {
        let start = start(soup(Rect::centred(300, 300), 0.4, seed), rule);
        let mut engine = hashlife(&start, 400 << 10, threads);
        let mut oracle = loaded(&setup(), EngineKind::Cpu, &start);
        for (generations, microseconds, edits) in legs {
            engine.advance_toward(engine.generation() + generations, Duration::from_micros(microseconds)).unwrap();
            oracle.advance(engine.generation() - oracle.generation()).unwrap();
            assert_same(&mut engine, oracle.as_mut());
            if edits {
                let cells = soup(Rect::centred(90, 90), 0.4, seed ^ generations);
                engine.edit(&cells, Blend::Xor).unwrap();
                oracle.edit(&cells, Blend::Xor).unwrap();
            }
        }
        engine.advance(256).unwrap();
        oracle.advance(256).unwrap();
        assert_same(&mut engine, oracle.as_mut());
        prop_assert!(engine.collections() > 0);
    }
}

/// The jumps here are long enough for every thread to join in.
#[test]
fn many_threads_find_what_one_does() {
    let start = start(soup(Rect::centred(1000, 1000), 0.4, seed()), "B3/S23");
    let mut oracle = loaded(&setup(), EngineKind::Gpu, &start);
    oracle.advance(2000).unwrap();
    for (threads, memory_limit) in
        [(1, 1 << 30), (2, 1 << 30), (16, 1 << 30), (5, 3 << 20), (64, 3 << 20), (usize::MAX, 1 << 30)]
    {
        let mut engine = hashlife(&start, memory_limit, threads);
        engine.advance(2000).unwrap();
        assert_same(&mut engine, oracle.as_mut());
        assert_eq!(engine.collections() > 0, memory_limit < 1 << 30);
    }
}
