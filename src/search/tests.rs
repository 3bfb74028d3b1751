//! Every way of searching gives the same results, and those are right.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;

use super::growth::linear_code;
use super::ranges::SoupRange;
use super::searcher::{Common, Searcher};
use super::{Plan, Results, SearchError, search, sighting};
use crate::analysis::census;
use crate::editor::tests::setup;
use crate::engine::{Engine, EngineKind, Gpu, HashLife, ReferenceEngine};
use crate::formats::{ReadOptions, read};
use crate::life::{Cells, Orientation, Point, Progress, Rect, Rule, SoupSymmetry, Start};

fn plan(rule: &str, symmetry: &str, soups: Range<u64>) -> Plan {
    let plan = Plan::new(&rule.parse().unwrap(), symmetry.parse().unwrap(), "k_lifescope".into());
    Plan { soups, engine: EngineKind::Cpu, ..plan }
}

fn try_search(plan: &Plan) -> Result<Results, SearchError> {
    let mut results = Results::new(plan);
    search(plan, &mut results, &Progress::default(), |_| Ok(())).map(|()| results)
}

fn searched(plan: &Plan) -> Results {
    try_search(plan).unwrap()
}

fn counts(results: &Results) -> BTreeMap<String, u64> {
    results.objects.iter().map(|(key, row)| (key.clone(), row.tally.count)).collect()
}

#[track_caller]
fn assert_same(a: &Results, b: &Results) {
    assert_eq!(counts(a), counts(b), "{} in {}", a.rule, a.symmetry);
    assert_eq!((&a.ranges, a.soups, &a.objects), (&b.ranges, b.soups, &b.objects));
    assert_eq!((&a.longest_lived, &a.unsettled), (&b.longest_lived, &b.unsettled), "{} in {}", a.rule, a.symmetry);
}

fn after(start: &Start, generations: u64) -> Start {
    let mut engine = HashLife::new(1 << 28, Some(NonZeroUsize::MIN));
    engine.load(start, &Progress::default()).unwrap();
    engine.advance(generations).unwrap();
    Start::new(engine.cells(Rect::WORLD).unwrap(), &start.rule, generations)
}

#[test]
fn a_soup_is_the_digest_of_its_name_and_has_its_symmetry() {
    let soup = |symmetry: &str, name| symmetry.parse::<SoupSymmetry>().unwrap().soup(name, &Rule::default());
    // The SHA-256 of `abc` begins ba78 16bf.
    let row = |y| (0..16).fold(0, |row, x| 2 * row + u32::from(soup("C1", "abc").contains(Point::new(x, y))));
    assert_eq!([row(0), row(1)], [0xba78, 0x16bf]);
    let orders = [1, 2, 2, 2, 4, 4, 2, 2, 2, 4, 4, 4, 4, 4, 8, 8, 1, 1, 1, 2];
    let sizes = [(16, 16), (31, 31), (32, 31), (32, 32), (31, 31), (32, 32), (16, 31), (16, 32), (16, 16), (31, 31)];
    for (place, (symmetry, order)) in SoupSymmetry::all().zip(orders).enumerate() {
        let cells = soup(&symmetry.to_string(), "k_a1").placed_at(Point::default());
        let is_kept = |turn: &Orientation| cells.as_ref().unwrap().oriented(*turn).placed_at(Point::default()) == cells;
        assert_eq!(Orientation::all().filter(is_kept).count(), order, "{symmetry}");
        let bounds = cells.unwrap().bounds().unwrap();
        assert!(sizes.get(place).is_none_or(|&size| size == (bounds.width(), bounds.height())), "{symmetry}");
    }
    assert_eq!(soup("iiC1", "a").population(), 16 * soup("G1", "a").population());
    assert!(soup("C2_2", "l_a").clipped(Rect::new(1, 1, 15, 15)) == soup("C1", "l_a").clipped(Rect::new(1, 1, 15, 15)));
}

#[test]
fn the_first_soups_of_life_have_the_objects_that_apgsearch_finds() {
    let expected = [("xp2_7", 11), ("xq4_153", 5), ("xs4_33", 11), ("xs5_253", 2), ("xs6_356", 2)];
    let rarer = [("xs6_39c", 1), ("xs6_696", 6), ("xs7_2596", 2)];
    let results = searched(&plan("B3/S23", "C1", 0..3));
    assert_eq!(counts(&results), expected.into_iter().chain(rarer).map(|(code, count)| (code.into(), count)).collect());
    assert_eq!(results.objects.get("xs7_2596").unwrap().tally.samples, ["k_lifescope0", "k_lifescope1"]);
}

#[test]
fn a_glider_that_hits_something_late_is_waited_for() {
    // In the last, two gliders meet far from the ash.
    for (symmetry, soup) in [("C1", 7318), ("C1", 48476), ("C1", 53071), ("C1", 75743), ("C1", 76302), ("D2_+1", 155)] {
        let plan = plan("B3/S23", symmetry, soup..soup + 1);
        let ash = census(&after(&plan.start_of(&plan.name_of(soup)), 1 << 20), 1 << 28, &Progress::default()).unwrap();
        let expected = ash.objects.into_iter().map(|object| (object.apgcode.unwrap(), object.count)).collect();
        assert_eq!(counts(&searched(&plan)), expected, "{soup}");
    }
}

/// Rules with long periods, other ships, B0, hexagons and births from opposite corners.
const TWO_STATE_CASES: [(&str, &str); 7] = [
    ("B3/S23", "C1"),
    ("B3/S23", "D4_x1"),
    ("B3/S2-i34q", "C2_2"),
    ("B3678/S34678", "iC1"),
    ("B01245/S0125", "C4_1"),
    ("B2/S34H", "4x64"),
    ("B2n3/S23-q", "C1"),
];

#[test]
fn the_quick_way_equals_hashlife_with_the_census() {
    for (rule, symmetry) in TWO_STATE_CASES {
        let quick = plan(rule, symmetry, 0..120);
        assert_same(&searched(&quick), &searched(&Plan { engine: EngineKind::HashLife, ..quick.clone() }));
        let common = Common::new(&quick);
        let progress = Progress::default();
        let mut searcher = Searcher::new(&common, &progress);
        let settled = quick.soups.clone().filter(|&soup| searcher.settle_quickly(&quick.seed, soup).unwrap().is_some());
        assert!(settled.count() > 110, "{rule}");
    }
}

fn on_gpu(plan: &Plan, preset: &str, gpu: Gpu) -> Results {
    let mut setup = setup().with_gpu(gpu);
    setup.kernel = format!("preset={preset}").parse().unwrap();
    let results = searched(&Plan { engine: EngineKind::Gpu, setup, ..plan.clone() });
    assert_same(&results, &searched(plan));
    results
}

#[test]
fn the_gpu_counts_nine_life_soups_in_ten_by_itself() {
    let results = on_gpu(&plan("B3/S23", "C1", 1000..1800), "hardware", setup().gpu().unwrap());
    let work = results.gpu.unwrap();
    assert!(work.soups_on_cpu <= 80 && work.traffic.stalls <= 2, "{work:?}");
}

#[test]
fn the_gpu_equals_the_cpu_in_other_rules_and_with_the_least_memory() {
    let modest = Gpu::open_with_default_limits().unwrap();
    for (rule, symmetry) in &TWO_STATE_CASES[1..] {
        let work = on_gpu(&plan(rule, symmetry, 0..150), "software", modest.clone()).gpu.unwrap();
        assert!(work.soups_on_cpu < 140, "{rule} {work:?}");
    }
    assert_eq!(on_gpu(&plan("B3/S23", "1x256", 0..20), "software", modest).gpu.unwrap().soups_on_cpu, 20);
}

#[test]
fn a_driver_that_miscounts_is_not_trusted() {
    let gpu = Gpu::open(None).unwrap();
    gpu.miscompile(|_, source| source.replace("status.counts[kind], 1u", "status.counts[kind], 2u"));
    let plan = Plan { engine: EngineKind::Gpu, setup: setup().with_gpu(gpu), ..plan("B3/S2-i34q", "C1", 0..10) };
    assert!(try_search(&plan).unwrap_err().to_string().contains("wrong results"));
}

#[test]
fn a_lost_device_leaves_whole_results_to_go_on_from() {
    let gpu = Gpu::open(None).unwrap();
    gpu.lose_at_submission(4);
    let on_cpu = plan("B3/S2-i34q", "C1", 0..3000);
    let on_gpu = Plan { engine: EngineKind::Gpu, setup: setup().with_gpu(gpu), ..on_cpu.clone() };
    let mut results = Results::new(&on_gpu);
    let error = search(&on_gpu, &mut results, &Progress::default(), |_| Ok(())).unwrap_err();
    assert!(error.to_string().contains("lost") && results.soups < 3000, "{error}");
    search(&on_cpu, &mut results, &Progress::default(), |_| Ok(())).unwrap();
    assert_same(&results, &searched(&on_cpu));
}

#[test]
fn threads_splits_and_interruptions_change_nothing() {
    let with_threads = |soups, threads| {
        let mut plan = plan("B3/S2-i34q", "C1", soups);
        plan.setup.threads = NonZeroUsize::new(threads);
        plan
    };
    let endless = with_threads(5..Plan::END, 3);
    let mut interrupted = Results::new(&endless);
    let progress = Progress::default();
    let stop_once_begun = |results: &Results| {
        if results.soups > 100 {
            progress.cancel();
        }
        Ok(())
    };
    search(&endless, &mut interrupted, &progress, stop_once_begun).unwrap();
    let reached = 5 + interrupted.soups;
    assert_eq!(interrupted.ranges, [SoupRange::new("k_lifescope", 5..reached)]);

    let whole = with_threads(0..reached + 50, 1);
    let mut merged = searched(&with_threads(reached..reached + 50, 7));
    merged.merge(interrupted.clone()).unwrap();
    merged.merge(searched(&with_threads(0..5, 2))).unwrap();
    search(&whole, &mut interrupted, &Progress::default(), |_| Ok(())).unwrap();
    assert_same(&interrupted, &merged);
    assert_same(&interrupted, &searched(&whole));
}

#[test]
fn the_longest_lives_are_those_of_the_reference_engine() {
    let plan = plan("B3/S2-i34q", "C1", 0..40);
    let lifespan = |soup: u64| {
        let mut engine = ReferenceEngine::default();
        engine.load(&plan.start_of(&plan.name_of(soup)), &Progress::default()).unwrap();
        let step = |_| (engine.summary().unwrap().population, engine.advance(1).unwrap()).0;
        let populations: Vec<u128> = (0..1200).map(step).collect();
        populations.iter().zip(&populations[160..]).rposition(|(a, b)| a != b).map_or(0, |last| last as u64 + 1)
    };
    let mut lives: Vec<(u64, String)> = plan.soups.clone().map(|soup| (lifespan(soup), plan.name_of(soup))).collect();
    lives.sort_by_key(|&(generations, _)| std::cmp::Reverse(generations));
    let found: Vec<_> = searched(&plan).longest_lived.into_iter().map(|life| (life.generations, life.soup)).collect();
    assert_eq!(found, lives[..10]);
}

#[test]
fn growth_has_catagolues_codes() {
    let switch_engine = Plan { seed: "k_a".into(), ..plan("B3/S23", "C1", 6280..6281) };
    let results = searched(&switch_engine);
    let row = results.objects.get("yl144_1_16_afb5f3db909e60548f086e22ee3353ac").unwrap();
    assert_eq!((row.species.kind.as_str(), row.species.period, row.tally.count), ("puffer", Some(288), 1));
    assert!(results.longest_lived.is_empty());
    assert_eq!(counts(&searched(&plan("B36/S23", "C1", 34..35))), [("zz_REPLICATOR".into(), 1)].into());

    let mut engine = HashLife::new(1 << 28, None);
    engine.load(&crate::library::find("pulsar").unwrap().pattern.start(), &Progress::default()).unwrap();
    assert_eq!(linear_code(&mut engine, 0, &Progress::default()).unwrap(), None);
}

#[test]
fn a_soup_that_never_settles_is_listed() {
    let results = searched(&plan("B34/S34:T48,48", "C1", 0..2));
    assert_eq!(results.unsettled.samples, ["k_lifescope0", "k_lifescope1"]);
    assert_eq!((results.soups, results.unsettled.count, results.objects.iter().len()), (2, 2, 0));
}

#[test]
fn explosive_rules_and_those_with_no_census_are_refused() {
    for rule in ["B2/S", "B3/S12345", "B1357/S1357", "/2/3", "345/2/4"] {
        assert!(matches!(try_search(&plan(rule, "C1", 0..1)), Err(SearchError::Explosive(_))), "{rule}");
    }
    assert!(matches!(try_search(&plan("R2,C0,S2-3,B0-3", "C1", 0..1)), Err(SearchError::Rule(_))));
}

#[test]
fn objects_of_many_states_can_be_read_back_and_found_in_their_soups() {
    for rule in ["23/3/3", "WireWorld", "R5,C0,M1,S34..58,B34..45,NM", "LifeHistory"] {
        let plan = plan(rule, "D2_x", 0..16);
        let results = searched(&plan);
        assert!(results.objects.iter().len() > 0, "{rule}");
        for (_, row) in results.objects.iter().filter(|(_, row)| row.species.periodic_kind().is_some()).take(3) {
            let described = |cells: Cells| {
                let ash = census(&Start::new(cells, &plan.rule, 0), 1 << 28, &Progress::default()).unwrap();
                ash.objects.iter().map(|object| super::Species::of(object, &plan.rule)).collect::<Vec<_>>()
            };
            assert_eq!(described(row.species.cells(&plan.rule).unwrap()), std::slice::from_ref(&row.species), "{rule}");
            let soup = &row.tally.samples[0];
            let seen = sighting(&plan, soup, &row.species, &Progress::default()).unwrap().unwrap();
            let address = format!("hashsoup/D2_x/{soup}/{}", plan.rule);
            let pattern = read(address.as_bytes(), &ReadOptions::default()).unwrap().pattern;
            let mut engine = ReferenceEngine::default();
            engine.load(&pattern.start(), &Progress::default()).unwrap();
            engine.advance(seen.generation).unwrap();
            assert!(described(engine.cells(seen.area).unwrap()).contains(&row.species), "{rule} {soup}");
        }
    }
}

#[test]
fn ranges_overlap_also_where_one_seed_is_another_with_digits() {
    let shared = |a: (&str, Range<u64>), b: (&str, Range<u64>)| {
        let [a, b] = [a, b].map(|(seed, numbers)| SoupRange::new(seed, numbers));
        assert_eq!(a.soup_shared_with(&b), b.soup_shared_with(&a));
        a.soup_shared_with(&b)
    };
    assert_eq!(shared(("k", 0..100), ("k", 99..200)).as_deref(), Some("k99"));
    assert_eq!(shared(("k", 0..100), ("k", 100..200)), None);
    assert_eq!(shared(("k1", 0..100), ("k12", 3..50)).as_deref(), Some("k123"));
    assert_eq!(shared(("k1", 0..100), ("k12", 10..50)), None);
    assert_eq!(shared(("k", 0..Plan::END), ("k0", 0..50)), None);
    assert_eq!(shared(("k", 0..Plan::END), ("ka", 0..50)), None);
}
