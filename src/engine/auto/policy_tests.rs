//! The choice of a first engine and the policy, on made-up figures.

use super::estimate::Adapter::{Card, Missing, Software};
use super::estimate::Place::{self, Cpu, Gpu, HashLife};
use super::estimate::{Effort, Machine, Workload};
use super::policy::{Policy, Standing, Verdict};
use super::start::{places_for, should_open_for};
use crate::life::{Cells, Rect, Seed, Soup, Start};

const CARD: Machine = Machine { adapter: Card, is_open: true, threads: 2 };
const UNOPENED: Machine = Machine { is_open: false, ..CARD };
const SOFTWARE: Machine = Machine { adapter: Software, ..CARD };
const MISSING: Machine = Machine { adapter: Missing, ..CARD };
const MACHINES: [Machine; 4] = [UNOPENED, MISSING, SOFTWARE, CARD];

fn after(seconds: f64, generations: f64) -> Policy {
    let mut policy = Policy::default();
    policy.note_work(seconds, generations);
    policy
}

fn workload(machine: Machine, place: Place, tiles: u64, generations_left: u64) -> Workload {
    let effort = Effort::of(&Default::default());
    Workload { machine, place, tiles, generations_left, unfinished_generations: 0.0, effort }
}

fn under(rule: &str, workload: Workload) -> Workload {
    Workload { effort: Effort::of(&rule.parse().unwrap()), ..workload }
}

fn soup(side: u64, density: f64) -> Soup {
    Soup { area: Rect::centred(side, side), density, seed: 1 }
}

fn start(seed: Seed, rule: &str) -> Start {
    Start { seed, rule: rule.parse().unwrap(), ..Start::default() }
}

/// Without a card, and with an open one.
fn first_places(seed: Seed, rule: &str) -> [Place; 2] {
    let [unopened, missing, software, card] = MACHINES.map(|it| places_for(&start(seed.clone(), rule), it)[0]);
    assert_eq!([unopened, software], [missing; 2], "{rule}");
    [missing, card]
}

#[test]
fn each_family_has_its_own_place_to_start() {
    let places = |side, rule| first_places(Seed::Soup(soup(side, 0.5)), rule);
    assert_eq!(places(1024, "Life"), [Cpu, Gpu]);
    assert_eq!(places(1024, "Star Wars"), [Cpu, Gpu]);
    assert_eq!(places(64, "Star Wars"), [HashLife; 2]);
    assert_eq!(places(1024, "WireWorld"), [HashLife, Gpu]);
    assert_eq!(places(4096, "Bosco"), [Cpu, Gpu]);
}

#[test]
fn a_thin_or_regular_pattern_starts_in_hashlife() {
    assert_eq!(first_places(Seed::Cells(soup(4096, 0.01).cells()), "Life"), [HashLife, Gpu]);
    assert_eq!(first_places(Seed::Cells(Cells::filled(Rect::centred(1 << 20, 1 << 20))), "Life"), [HashLife; 2]);
}

#[test]
fn a_small_board_never_goes_to_the_gpu_and_only_a_vast_one_waits_for_a_driver() {
    for rule in ["Life:T120,100", "Star Wars:K64*,64", "Bosco:T64", "WireWorld:P300,300"] {
        for machine in MACHINES {
            let start = start(Seed::Soup(soup(1 << 20, 0.5)), rule);
            assert_eq!((places_for(&start, machine), should_open_for(&start, machine)), (vec![Cpu], false), "{rule}");
            assert_eq!(after(100.0, 1.0).better_place(under(rule, workload(machine, Cpu, 9, 1 << 40)), 0.01), None);
        }
    }
    let waits = |side| MACHINES.map(|it| should_open_for(&start(Seed::Soup(soup(side, 0.5)), "Life"), it));
    assert_eq!([waits(4096), waits(1 << 16)], [[false; 4], [true, false, false, false]]);
}

#[test]
fn the_cpu_engine_is_left_for_a_card_and_for_a_software_adapter_only_under_a_slow_rule() {
    let moves = |rule, generations_left, speed| {
        let workload = |machine| under(rule, workload(machine, Cpu, 64, generations_left));
        MACHINES.map(|machine| after(0.3, 0.3 * speed).better_place(workload(machine), speed) == Some(Gpu))
    };
    assert_eq!(moves("Bosco", 10_000, 1000.0), [true, false, false, true]);
    assert_eq!(moves("Bosco", 100, 1000.0), [false, false, false, true]);
    assert_eq!(moves("Life", 1 << 20, 1000.0), [true, false, false, true]);
    assert_eq!(moves("WireWorld", 10_000, 100.0), [true, false, true, true]);
    assert_eq!(moves("WireWorld", 10_000, 1000.0), [true, false, false, true]);
}

#[test]
fn a_slow_card_gives_the_pattern_back_and_does_not_get_it_again() {
    let at = |place| under("Bosco", workload(CARD, place, 64, 1 << 20));
    let mut policy = after(1.0, 1000.0);
    assert_eq!(policy.better_place(at(Cpu), policy.speed()), Some(Gpu));
    policy.note_move(at(Cpu), Gpu);
    let mut fast = policy.clone();
    fast.note_work(1.0, 1100.0);
    assert_eq!(fast.better_place(at(Gpu), fast.speed()), None);
    policy.note_work(1.0, 500.0);
    assert_eq!(policy.better_place(at(Gpu), policy.speed()), Some(Cpu));
    policy.note_move(at(Gpu), Cpu);
    policy.note_work(100.0, 100_000.0);
    assert_eq!(policy.better_place(at(Cpu), policy.speed()), None);
}

#[test]
fn hashlife_is_left_early_only_for_an_open_card_that_would_soon_be_done() {
    let place = |seconds, workload| after(seconds, 0.0).better_place(workload, 500.0);
    let places = |seconds| MACHINES.map(|machine| place(seconds, workload(machine, HashLife, 64, 1000)));
    assert_eq!(places(0.001), [None; 4]);
    assert_eq!(places(0.01), [None, None, None, Some(Gpu)]);
    assert_eq!(places(0.1), [Some(Cpu), Some(Cpu), Some(Cpu), Some(Gpu)]);
    assert_eq!(place(0.05, workload(CARD, HashLife, 50_000, 2700)), Some(Gpu));
    assert_eq!(place(0.05, workload(CARD, HashLife, 50_000, 10)), None, "the move costs more than it saves");
    assert_eq!(place(0.05, workload(CARD, HashLife, 64, 1 << 40)), None);
}

#[test]
fn hashlife_gets_half_the_time_that_the_cpu_engine_would_take_and_keeps_a_jump_that_is_nearly_done() {
    let workload = workload(SOFTWARE, HashLife, 1000, 80_000);
    let leaves = |seconds, speed, workload| after(seconds, 0.0).better_place(workload, speed) == Some(Cpu);
    assert!(!leaves(4.0, 100.0, workload));
    assert!(leaves(6.0, 100.0, workload));
    assert!(!leaves(6.0, 5000.0, workload));
    assert!(!leaves(6.0, 100.0, Workload { unfinished_generations: 79_000.0, ..workload }));
}

#[test]
fn hashlife_keeps_what_it_runs_faster() {
    let place = |generations, speed| after(10.0, 0.0).better_place(workload(CARD, HashLife, 64, generations), speed);
    assert_eq!(place(1 << 40, 1e8), None);
    assert_eq!(place(1, 2e4), None, "each call to a card costs a stall");
    assert_eq!(place(1000, f64::NAN), None);
}

#[test]
fn failed_trials_grow_rarer_and_keep_to_their_share() {
    for (place, is_boiling, least_wait) in [(Cpu, false, 4.0), (Cpu, true, 30.0), (Gpu, false, 1.0)] {
        for tiles in [1, 1000, 100_000] {
            let workload = workload(CARD, place, tiles, 1 << 40);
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
    let policy = after(0.3, 0.0);
    assert!(policy.until_trial(workload(CARD, Gpu, 50_000, 2700), false) > 0.0);
    assert!(policy.until_trial(workload(CARD, Gpu, 50_000, 1 << 30), false) <= 0.0);
}

#[test]
fn a_trial_takes_over_only_between_the_tile_engine_and_the_target() {
    let judge = |generation, generations_per_second, seconds, target| {
        let trial = Standing { generation, generations_per_second, seconds, has_failed: false };
        after(1.0, 1000.0).judge(trial, 1.0, 5000, target)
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
