//! `identify` and the census agree with each other, and with the claims that the library's own tests show by other means.

use crate::analysis::allowance::Allowance;
use crate::analysis::census::count;
use crate::analysis::{Behaviour, Growth, identify};
use crate::engine::{Engine, EngineSetup, HashLife};
use crate::library::{Claim, Entry, entries};
use crate::life::{Blend, Cells, Progress, Rect, Start};

#[test]
fn every_gun_of_the_library_is_what_it_claims() {
    check_group("Guns", Behaviour::Gun, &[0, 1013]);
}

#[test]
fn every_puffer_of_the_library_is_what_it_claims() {
    // A dirty trail takes thousands of generations to become regular.
    check_group("Puffers", Behaviour::Puffer, &[7013]);
}

#[test]
fn every_rake_of_the_library_is_what_it_claims() {
    check_group("Rakes", Behaviour::Rake, &[1013]);
}

fn check_group(group: &str, kind: Behaviour, generations: &[u64]) {
    let members: Vec<_> = entries().iter().filter(|entry| entry.group == group).collect();
    assert!(!members.is_empty(), "{group}");
    for entry in members {
        let name = entry.name();
        let start = Start::new(entry.pattern.cells.clone(), &entry.pattern.rule, 0);
        let identity = identify(&start, 100_000, &EngineSetup::default(), &Progress::default()).unwrap();
        let growth = identity.growth.expect(name);
        assert_eq!(identity.behaviour, growth.kind, "{name}");
        let Claim::Grows { period, speed, output } = &entry.claim else {
            assert_eq!((&entry.claim, growth.kind), (&Claim::Breeds, Behaviour::Quadratic), "{name}");
            continue;
        };
        assert_eq!((growth.kind, growth.period, &growth.speed()), (kind, Some(*period), speed), "{name}");
        let mut found: Vec<_> = growth.output.iter().map(|it| (it.apgcode.clone().unwrap(), it.count)).collect();
        let mut claimed = output.clone();
        found.sort();
        claimed.sort();
        assert_eq!(found, claimed, "{name}");
        generations.iter().for_each(|&generation| check_census(entry, &start, generation, &growth));
    }
}

/// The census has the one source that `identify` has found, and nothing is unsettled.
fn check_census(entry: &Entry, start: &Start, generation: u64, growth: &Growth) {
    let mut engine = HashLife::on_one_thread(1 << 28);
    let mut after = |cells: &Cells, generations| {
        engine.load(&Start::new(cells.clone(), &start.rule, 0), &Progress::default()).unwrap();
        engine.advance(generations).unwrap();
        engine.cells(Rect::WORLD).unwrap()
    };
    let cells = after(&entry.pattern.cells, generation);
    let found = count(&cells, start, Allowance::whole(u64::MAX), &Progress::default()).unwrap();
    let (sources, others): (Vec<_>, Vec<_>) = found.objects.iter().partition(|object| object.apgcode.is_none());
    let sources: Vec<_> = sources.iter().map(|source| (source.kind(), Some(source.period), source.count)).collect();
    let case = format!("{} at generation {generation}", entry.name());
    assert_eq!((sources, found.unsettled_cells), (vec![(growth.kind, growth.period, 1)], 0), "{case}");
    // The rest goes on alike without any one of the other objects.
    let together = after(&cells, 4096);
    for object in others {
        let own = cells.clipped(object.example);
        if own.population() * u128::from(object.count) == object.cells.into() {
            let apart = after(&cells.blend(&own, Blend::Erase), 4096).blend(&after(&own, 4096), Blend::Or);
            assert!(apart == together, "{:?} of {case}", object.apgcode);
        }
    }
}
