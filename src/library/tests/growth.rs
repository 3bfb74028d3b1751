//! Guns, puffers and rakes have the period, speed and output that they claim.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::parts::{Runner, clusters, objects};
use crate::library::{Claim, entries};
use crate::life::{Cells, Orientation, Point};

/// How far from its first bounds a source may reach, as it moves.
const MARGIN: i64 = 100;

/// The distance in one period at a speed such as `2c/5 orthogonal`, in one of its directions.
fn step_at(speed: &str, period: u64) -> Point {
    let (cells, rest) = speed.split_once("c/").unwrap();
    let (time, direction) = rest.split_once(' ').unwrap();
    let time: i64 = time.parse().unwrap();
    let distance = cells.parse().unwrap_or(1) * period as i64;
    assert_eq!(distance % time, 0);
    Point::new(distance / time, if direction == "diagonal" { distance / time } else { 0 })
}

/// The objects that `later` has more of. Clusters that both have, the source among them, cancel out.
fn gained(earlier: &Cells, later: &Cells) -> BTreeMap<String, i64> {
    let mut shapes: FxHashMap<Vec<Point>, i64> = FxHashMap::default();
    for (cells, sign) in [(earlier, -1), (later, 1)] {
        for cluster in clusters(cells) {
            let shape = cluster.iter().map(|cell| cell.offset(-cluster[0].x, -cluster[0].y)).collect();
            *shapes.entry(shape).or_default() += sign;
        }
    }
    let mut gained = BTreeMap::new();
    for (shape, times) in shapes.into_iter().filter(|(_, times)| *times != 0) {
        for (apgcode, count) in objects(shape.into_iter().collect()) {
            *gained.entry(apgcode).or_default() += times * count as i64;
        }
    }
    gained.retain(|_, count| *count != 0);
    gained
}

#[test]
fn guns_puffers_and_rakes_have_their_period_speed_and_output() {
    for entry in entries().iter().filter(|entry| ["Guns", "Puffers", "Rakes"].contains(&entry.group)) {
        let name = entry.name();
        let &Claim::Grows { period, ref speed, ref output } = &entry.claim else {
            assert_eq!(entry.claim, Claim::Breeds, "{name}");
            continue;
        };
        let only_ships = output.iter().all(|(apgcode, _)| apgcode.starts_with("xq"));
        assert_eq!((speed.is_none(), only_ships), (entry.group == "Guns", entry.group != "Puffers"), "{name}");

        // A dirty trail takes thousands of generations to become regular.
        let start = if only_ships { 2000_u64 } else { 7000 }.next_multiple_of(period);
        let mut life = Runner::life();
        let first = life.after(&entry.pattern.cells, start);
        let window = entry.pattern.cells.bounds().unwrap().grown(MARGIN);
        let source = |cells: &Cells, generation: u64, step: Point| {
            let [dx, dy] = [step.x, step.y].map(|step| step * generation as i64 / period as i64);
            cells.clipped(window.moved(dx, dy)).moved(-dx, -dy).unwrap()
        };
        let mut recurs = |time: u64, step: Point| {
            let now = source(&first, start, step);
            !now.is_empty() && now == source(&life.after(&first, time), start + time, step)
        };
        let step = speed.as_deref().map_or(Point::default(), |speed| step_at(speed, period));
        let turned = |turn: Orientation| {
            let origin = turn.apply(Point::default());
            turn.apply(step).offset(-origin.x, -origin.y)
        };
        let step = Orientation::all().map(turned).find(|&step| recurs(period, step));
        let step = step.unwrap_or_else(|| panic!("{name} does not recur at that period and speed"));
        let divides = |parts: &i64| [period as i64, step.x, step.y].iter().all(|whole| whole % parts == 0);
        for parts in (2..=period as i64).filter(divides) {
            assert!(!recurs(period / parts as u64, step), "{name} has a shorter period");
        }

        // After a multiple of 12 generations, common ash and ships are in the same phase again.
        let periods = (1..=12).find(|periods| (periods * period).is_multiple_of(12)).unwrap();
        let claimed = output.iter().map(|(apgcode, count)| (apgcode.clone(), (count * periods) as i64)).collect();
        assert_eq!(gained(&first, &life.after(&first, periods * period)), claimed, "{name}");
    }
}

#[test]
fn guns_are_listed_by_period() {
    let periods = entries().iter().filter(|entry| entry.group == "Guns").map(|entry| match entry.claim {
        Claim::Grows { period, .. } => period,
        _ => panic!("{} is no gun", entry.name()),
    });
    assert!(periods.is_sorted());
}
