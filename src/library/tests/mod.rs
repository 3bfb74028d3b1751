//! Runs every entry and checks what it claims.

mod circuits;
mod growth;
mod parts;
mod syntheses;

use super::*;
use crate::analysis::{Behaviour, identify};
use crate::life::{Blend, Cells, Orientation, Point, Progress, Start};
use parts::{Finder, Runner, without};

fn after(cells: &Cells, rule: &Rule, generations: u64) -> Cells {
    Runner::new(rule).after(cells, generations)
}

fn identified(cells: Cells, rule: &Rule) -> crate::analysis::Identity {
    identify(&Start::new(cells, rule, 0), 100_000, &Default::default(), &Progress::default()).unwrap()
}

#[test]
fn every_entry_parses_and_can_be_found_by_name() {
    let written: usize = GROUPS.iter().map(|(_, text)| text.matches("#N ").count()).sum();
    assert_eq!(entries().len(), written);
    assert!(entries().iter().filter(|entry| entry.pattern.rule == Rule::default()).count() >= 200);
    for entry in entries() {
        assert!(std::ptr::eq(find(&entry.name().replace(' ', "-")).unwrap(), entry));
        for name in &entry.other_names {
            assert!(std::ptr::eq(find(name).unwrap(), entry), "{name} is the name of two entries");
        }
        assert_eq!(entry.pattern.about.comments.len(), 1, "{} needs one line of description", entry.name());
    }
    assert_eq!(find("LWSS").unwrap().name(), "Lightweight spaceship");
    assert_eq!(name_of("xp2_7", &"HighLife".parse().unwrap()).unwrap(), "blinker");
}

#[test]
fn only_proper_names_keep_their_capital_in_a_sentence() {
    let named = |apgcode| name_of(apgcode, &Rule::default()).unwrap();
    assert_eq!(named("xs14_g88b96z123"), "big S");
    assert_eq!(named("xp8_4b23021eaz57840c4d2"), "Kok's galaxy");
    assert_eq!(find("big-s").unwrap().name(), "Big S");
    assert_eq!(name_of("xs4_nonesuch", &Rule::default()), None);
}

/// The phases and orientations to try: all of them for a small entry, and else a few that differ in both.
fn views(pattern: &Pattern, period: u64) -> Vec<(u64, Orientation)> {
    let symmetries = || pattern.rule.symmetries().into_iter();
    if pattern.cells.population() * u128::from(period) <= 40 {
        return (0..period).flat_map(|phase| symmetries().map(move |orientation| (phase, orientation))).collect();
    }
    (0..).map(|index| index * period.div_ceil(8) % period).zip(symmetries()).step_by(3).collect()
}

#[test]
fn periodic_entries_are_identified_in_any_phase_and_orientation() {
    for entry in entries() {
        let Claim::Repeats { period, apgcode, speed } = &entry.claim else { continue };
        let Pattern { cells, rule, .. } = &entry.pattern;
        let mut runner = Runner::new(rule);
        for (phase, orientation) in views(&entry.pattern, *period) {
            let found = identified(runner.after(cells, phase).oriented(orientation), rule);
            let found = (found.period, found.settles_at, found.apgcode.clone(), found.speed());
            let claimed = (Some(*period), Some(0), apgcode.clone(), speed.clone());
            assert_eq!(found, claimed, "{} phase {phase}", entry.name());
        }
        if let Some(apgcode) = apgcode {
            assert!(name_of(apgcode, rule).unwrap().eq_ignore_ascii_case(entry.name()));
        }
    }
}

/// Whether Life's cells are only gliders and objects of period 3 or less, and stay so.
fn is_ash(cells: &Cells) -> bool {
    let gliders = Finder::new("glider");
    let rest = gliders.all(cells).iter().fold(cells.clone(), |rest, glider| without(&rest, glider));
    let count = gliders.count_beside(cells, &rest);
    let mut life = Runner::life();
    [6, 600].iter().all(|&later| gliders.count_beside(&life.after(cells, later), &rest) == count)
}

#[test]
fn the_other_entries_do_what_they_claim() {
    for entry in entries() {
        let Pattern { cells, rule, .. } = &entry.pattern;
        let population = |generation| after(cells, rule, generation).population() as u64;
        match entry.claim {
            // Each of these has a test of its own.
            Claim::Repeats { .. } | Claim::Eats { .. } | Claim::Reflects(_) | Claim::Conducts(_) => {}
            Claim::Converts { .. } | Claim::Builds { .. } | Claim::Collides { .. } => {}
            Claim::Grows { ref output, .. } if !output.is_empty() => {
                assert!(["Guns", "Puffers", "Rakes"].contains(&entry.group), "{}", entry.name());
            }
            Claim::Settles { generation, population: last } if *rule == Rule::default() => {
                let settled = [generation - 1, generation].map(|generation| is_ash(&after(cells, rule, generation)));
                assert_eq!((settled, population(generation)), ([false, true], last), "{}", entry.name());
            }
            Claim::Settles { generation, population: last } => {
                let found = identified(cells.clone(), rule);
                assert_eq!((found.settles_at, population(generation)), (Some(generation), last), "{}", entry.name());
                assert_eq!(found.behaviour == Behaviour::Dies, last == 0);
            }
            Claim::Grows { period, .. } => {
                // Over three periods, since a trail with pulsars in it takes that long to repeat.
                let starts = if rule.range() == 1 { [20_000, 20_001, 20_007, 30_011] } else { [500, 501, 507, 711] };
                let gains = starts.map(|start| population(start + 3 * period) as i64 - population(start) as i64);
                assert!(gains[0] > 0 && gains.iter().all(|&gain| gain == gains[0]), "{}: {gains:?}", entry.name());
            }
            Claim::Breeds => assert_eq!((100 * population(1 << 21) + population(1 << 19)) / population(1 << 20), 400),
            Claim::Replicates { generation, copies } => {
                let later = after(cells, rule, generation);
                let holds_copy = |at: &Point| cells.placed_at(*at).unwrap().blend(&later, Blend::Erase).is_empty();
                let found = later.bounds().unwrap().squares(0).filter(holds_copy).count() as u64;
                assert_eq!((found, population(generation)), (copies, copies * population(0)), "{}", entry.name());
            }
            Claim::Covers { generation, cells: covered } => {
                let plain = rule.without_marks().unwrap();
                let mut live = rule.without_marked_cells(cells);
                let mut envelope = cells.in_state(1);
                for _ in 0..generation {
                    live = after(&live, &plain, 1);
                    envelope = envelope.blend(&live, Blend::Or);
                }
                assert_eq!(after(cells, rule, generation).in_state(1), envelope, "{}", entry.name());
                assert_eq!(population(generation), covered, "{}", entry.name());
            }
            Claim::Signals { period, signals } => {
                let found = identified(cells.clone(), rule);
                assert_eq!((found.period, found.settles_at), (Some(period), Some(0)), "{}", entry.name());
                let bounds = cells.bounds().unwrap();
                let is_head_at_edge = |&(cell, state): &(Point, u8)| cell.x == bounds.right && state == 1;
                let heads = |generation| after(cells, rule, generation).states().into_iter().filter(is_head_at_edge);
                assert_eq!((0..period).flat_map(heads).count() as u64, signals, "{}", entry.name());
            }
        }
    }
}
