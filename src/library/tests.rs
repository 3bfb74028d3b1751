//! Runs every entry and checks what it claims.

use super::*;
use crate::analysis::{Behaviour, identify};
use crate::engine::{Engine, HashLife};
use crate::life::{Blend, Cells, Orientation, Point, Progress, Rect, Start};

fn after(cells: &Cells, rule: &Rule, generations: u64) -> Cells {
    let mut engine = HashLife::new(1 << 30);
    engine.load(&Start::new(cells.clone(), rule, 0), &Progress::default()).unwrap();
    engine.advance(generations).unwrap();
    engine.cells(Rect::WORLD).unwrap()
}

fn identified(cells: Cells, rule: &Rule) -> crate::analysis::Identity {
    identify(&Start::new(cells, rule, 0), 100_000, &Default::default(), &Progress::default()).unwrap()
}

#[test]
fn every_entry_parses_and_can_be_found_by_name() {
    let written: usize = GROUPS.iter().map(|(_, text)| text.matches("#N ").count()).sum();
    assert_eq!(entries().len(), written);
    assert!(written >= 60);
    for entry in entries() {
        assert!(std::ptr::eq(find(&entry.name().replace(' ', "-")).unwrap(), entry));
        assert_eq!(entry.pattern.about.comments.len(), 1, "{} needs one line of description", entry.name());
    }
    assert_eq!(find("LWSS").unwrap().name(), "Lightweight spaceship");
    assert_eq!(name_of("xp2_7", &"HighLife".parse().unwrap()).unwrap(), "blinker");
}

#[test]
fn periodic_entries_are_identified_in_every_phase_and_orientation() {
    for entry in entries() {
        let Claim::Repeats { period, apgcode, speed } = &entry.claim else { continue };
        let Pattern { cells, rule, .. } = &entry.pattern;
        for phase in 0..*period {
            let cells = after(cells, rule, phase);
            for orientation in Orientation::all() {
                let found = identified(cells.oriented(orientation), rule);
                let found = (found.period, found.settles_at, found.apgcode.clone(), found.speed());
                assert_eq!(
                    found,
                    (Some(*period), Some(0), Some(apgcode.clone()), speed.clone()),
                    "{} phase {phase}",
                    entry.name()
                );
            }
        }
        assert!(name_of(apgcode, rule).unwrap().eq_ignore_ascii_case(entry.name()));
    }
}

#[test]
fn the_other_entries_do_what_they_claim() {
    for entry in entries() {
        let Pattern { cells, rule, .. } = &entry.pattern;
        let population = |generation| after(cells, rule, generation).population() as u64;
        match entry.claim {
            Claim::Repeats { .. } => {}
            Claim::Settles { generation, population: last } => {
                let found = identified(cells.clone(), rule);
                assert_eq!((found.settles_at, population(generation)), (Some(generation), last), "{}", entry.name());
                assert_eq!(found.behaviour == Behaviour::Dies, last == 0);
            }
            Claim::Grows { period } => {
                // Over three periods, since a trail with pulsars in it takes that long to repeat.
                let gains = [20_000, 20_001, 20_007, 30_011]
                    .map(|start| population(start + 3 * period) as i64 - population(start) as i64);
                assert!(gains[0] > 0 && gains.iter().all(|&gain| gain == gains[0]), "{}: {gains:?}", entry.name());
            }
            Claim::Breeds => assert_eq!((100 * population(1 << 21) + population(1 << 19)) / population(1 << 20), 400),
            Claim::Replicates { generation, copies } => {
                let later = after(cells, rule, generation);
                let holds_copy = |at: &Point| cells.placed_at(*at).unwrap().blend(&later, Blend::Erase).is_empty();
                let found = later.bounds().unwrap().squares(0).filter(holds_copy).count() as u64;
                assert_eq!((found, population(generation)), (copies, copies * population(0)), "{}", entry.name());
            }
        }
    }
}

#[test]
fn eaters_swallow_a_glider() {
    let glider = &find("glider").unwrap().pattern.cells;
    for entry in entries().iter().filter(|entry| entry.group == "Eaters") {
        let Pattern { cells, rule, .. } = &entry.pattern;
        let swallows = Orientation::all().map(|turn| cells.oriented(turn)).any(|eater| {
            (-20..20)
                .any(|lane| after(&eater.blend(&glider.moved(lane - 40, -40).unwrap(), Blend::Or), rule, 400) == eater)
        });
        assert!(swallows, "{}", entry.name());
    }
}
