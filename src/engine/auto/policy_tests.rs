//! The policy, on made-up figures.

use super::policy::Adapter::{self, Card, Missing, Software, Unopened};
use super::policy::{Policy, Standing, Verdict, Workload};
use crate::life::{Cells, Rect, Seed, Soup, Start};

fn after(seconds: f64, generations: u64) -> Policy {
    let mut policy = Policy::default();
    policy.note_work(seconds, generations);
    policy
}

fn workload(adapter: Adapter, tiles: u64, generations_left: u64) -> Workload {
    Workload { adapter, tiles, generations_left, effort: 1.0 }
}

fn takers(seed: Seed, rule: &str) -> [bool; 3] {
    let start = Start { seed, rule: rule.parse().unwrap(), generation: 0 };
    [Unopened, Software, Card].map(|adapter| adapter.is_better_for(&start))
}

#[test]
fn each_family_has_its_own_place_to_start() {
    let soup = |side| Seed::Soup(Soup { area: Rect::centred(side, side), density: 0.5, seed: 1 });
    assert_eq!(takers(soup(1024), "Star Wars"), takers(soup(1024), "Life"));
    assert_eq!(takers(soup(4096), "Star Wars"), [true; 3]);
    assert_eq!(takers(soup(64), "Star Wars"), [false; 3]);
    assert_eq!(takers(soup(64), "Star Wars:T64"), [true; 3]);
    assert_eq!(takers(soup(1024), "WireWorld"), [false, false, true]);
    assert_eq!(takers(soup(4096), "Bosco"), [false, false, true]);
    assert_eq!(takers(soup(4096), "Bosco:T64"), [false; 3]);
}

#[test]
fn the_cpu_engine_is_left_only_for_a_card_and_with_much_work_left() {
    let takers = |tiles, generations_left| {
        [Unopened, Missing, Software, Card]
            .map(|adapter| after(0.3, 300).should_leave_cpu(workload(adapter, tiles, generations_left)))
    };
    assert_eq!(takers(64, 10_000), [true, false, false, true]);
    assert_eq!(takers(64, 100), [false, false, false, true]);
    assert_eq!(takers(4, 10_000), [false; 4]);
}

#[test]
fn only_an_open_card_takes_modest_patterns_at_once() {
    let soup = |side, density| Soup { area: Rect::centred(side, side), density, seed: 1 };
    let takers = |seed| takers(seed, "B3/S23");
    assert_eq!(takers(Seed::Soup(soup(4096, 0.5))), [true, true, true]);
    assert_eq!(takers(Seed::Soup(soup(1024, 0.5))), [false, false, true]);
    assert_eq!(takers(Seed::Cells(soup(4096, 0.01).cells())), [false, false, true]);
    assert_eq!(takers(Seed::Soup(soup(64, 0.5))), [false; 3]);
    assert_eq!(takers(Seed::Cells(Cells::filled(Rect::centred(1 << 20, 1 << 20)))), [false; 3]);
}

#[test]
fn hashlife_is_left_early_only_for_an_open_card_that_would_soon_be_done() {
    let leaves = |seconds, workload| after(seconds, 0).should_leave_hashlife(workload, 500.0);
    let takers =
        |seconds| [Unopened, Missing, Software, Card].map(|adapter| leaves(seconds, workload(adapter, 64, 1000)));
    assert_eq!(takers(0.001), [false; 4]);
    assert_eq!(takers(0.01), [false, false, false, true]);
    assert_eq!(takers(0.3), [true, false, true, true]);
    assert!(leaves(0.05, workload(Card, 50_000, 2700)));
    assert!(!leaves(0.05, workload(Card, 50_000, 10)), "the move costs more than it saves");
    assert!(!leaves(0.05, workload(Card, 64, 1 << 40)));
}

#[test]
fn a_slow_hashlife_is_left_soon_for_a_card_and_late_for_a_software_adapter() {
    let leaves = |adapter, seconds, generations_per_second| {
        after(seconds, 0).should_leave_hashlife(workload(adapter, 1000, 10_000), generations_per_second)
    };
    assert!(leaves(Card, 0.05, 100.0));
    assert!(!leaves(Software, 4.0, 100.0));
    assert!(leaves(Software, 6.0, 100.0));
    assert!(!leaves(Software, 6.0, 1000.0));
    assert!(!leaves(Missing, 6.0, 100.0));
}

#[test]
fn hashlife_keeps_what_it_runs_faster() {
    let policy = after(10.0, 0);
    assert!(!policy.should_leave_hashlife(workload(Card, 64, 1 << 40), 1e8));
    assert!(!policy.should_leave_hashlife(workload(Card, 64, 1), 1e4), "each call to a card costs a stall");
    assert!(!policy.should_leave_hashlife(workload(Card, 64, 1000), f64::NAN));
}

#[test]
fn a_measured_gpu_is_not_taken_for_a_fast_one() {
    let mut policy = after(1.0, 1000);
    policy.note_takeover(64);
    policy.note_work(1.0, 0);
    assert!(!policy.should_leave_hashlife(workload(Card, 64, 1 << 20), 2000.0));
    assert!(policy.should_leave_hashlife(workload(Card, 64, 1 << 20), 500.0));
}

#[test]
fn failed_trials_grow_rarer_and_keep_to_their_share() {
    for (adapter, is_boiling, least_wait) in [(Software, false, 4.0), (Software, true, 30.0), (Card, false, 1.0)] {
        for tiles in [1, 1000, 100_000] {
            let workload = workload(adapter, tiles, 1 << 40);
            let mut policy = Policy::default();
            for _ in 0..10 {
                let length = policy.trial_length(workload);
                policy.note_trial();
                policy.note_failed_trial();
                assert_eq!(policy.trial_length(workload), 2.0 * length);
                let wait = policy.until_trial(workload, is_boiling);
                assert!(wait >= least_wait * 2.0 * length && wait >= 7e-5 * tiles as f64, "{workload:?}");
            }
        }
    }
}

#[test]
fn a_large_snapshot_is_taken_early_only_in_a_long_run() {
    let policy = after(0.3, 0);
    assert!(policy.until_trial(workload(Card, 50_000, 2700), false) > 0.0);
    assert!(policy.until_trial(workload(Card, 50_000, 1 << 30), false) <= 0.0);
}

#[test]
fn a_trial_takes_over_only_between_the_gpu_and_the_target() {
    let judge = |generation, generations_per_second, seconds, target| {
        let trial = Standing { generation, generations_per_second, seconds, has_failed: false };
        after(1.0, 1000).judge(trial, 1.0, 5000, target)
    };
    assert_eq!(judge(Some(6000), 1e4, 0.5, 9000), Verdict::TakeOver);
    assert_eq!(judge(Some(5000), 1e4, 0.5, 5001), Verdict::TakeOver);
    assert_eq!(judge(Some(5000), 100.0, 0.5, 5001), Verdict::GoOn);
    assert_eq!(judge(Some(6000), 1e4, 0.5, 5500), Verdict::GiveUp);
    assert_eq!(judge(Some(4000), 1e4, 0.5, 9000), Verdict::Wait);
    assert_eq!(judge(Some(4000), 1e4, 0.5, 5010), Verdict::GoOn);
    assert_eq!(judge(None, 0.0, 0.5, 9000), Verdict::GoOn);
    assert_eq!(judge(Some(4000), 900.0, 1.5, 9000), Verdict::GiveUp);
    assert_eq!(judge(Some(4000), 1500.0, 1.5, 9000), Verdict::GoOn);
    assert_eq!(judge(Some(4000), 1e4, 4.5, 9000), Verdict::GiveUp);
}
