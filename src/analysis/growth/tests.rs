//! The library's claims, which its own tests show by other means.

use crate::analysis::{GrowthKind, identify};
use crate::engine::EngineSetup;
use crate::library::{Claim, entries};
use crate::life::{Progress, Start};

#[test]
fn every_gun_puffer_and_rake_of_the_library_is_what_it_claims() {
    let groups = [("Guns", GrowthKind::Gun), ("Puffers", GrowthKind::Puffer), ("Rakes", GrowthKind::Rake)];
    for (group, kind) in groups {
        let members: Vec<_> = entries().iter().filter(|entry| entry.group == group).collect();
        assert!(!members.is_empty(), "{group}");
        for entry in members {
            let name = entry.name();
            let start = Start::new(entry.pattern.cells.clone(), &entry.pattern.rule, 0);
            let identity = identify(&start, 100_000, &EngineSetup::default(), &Progress::default()).unwrap();
            let growth = identity.growth.expect(name);
            let Claim::Grows { period, speed, output } = &entry.claim else {
                assert_eq!((&entry.claim, growth.kind), (&Claim::Breeds, GrowthKind::Quadratic), "{name}");
                continue;
            };
            assert_eq!((growth.kind, growth.period, &growth.speed()), (kind, Some(*period), speed), "{name}");
            let mut found: Vec<_> = growth.output.into_iter().map(|it| (it.apgcode.unwrap(), it.count)).collect();
            let mut claimed = output.clone();
            found.sort();
            claimed.sort();
            assert_eq!(found, claimed, "{name}");
        }
    }
}
