//! The census reports objects apart only where they evolve apart.

use lifescope::analysis::{Behaviour, census};
use lifescope::engine::{Engine, EngineKind};
use lifescope::life::{Blend, Cells, Orientation, Point, Progress, Rect};

use crate::support::*;

const LIFE: &str = "B3/S23";
const SNARK: &str = "9b2o$8bobo$2b2o4bo$o2bo2b2ob4o$2obobobobo2bo$3bobobobo$3bobob2o$4bo2$\
    17b2o$8b2o7bo$8b2o5bobo$15b2o7$5b2o$6bo$3b3o$3bo!";

/// Each row's kind, period and count, and the unsettled cells.
fn rows_at(cells: &Cells, generation: u64) -> (Vec<(Behaviour, u64, u64)>, u64) {
    let mut engine: Box<dyn Engine> = loaded(&setup(), EngineKind::HashLife, &start(cells.clone(), LIFE));
    engine.advance(generation).unwrap();
    let later = start(engine.cells(Rect::WORLD).unwrap(), LIFE);
    let found = census(&later, u64::MAX, &Progress::default()).unwrap();
    (found.objects.iter().map(|object| (object.kind(), object.period, object.count)).collect(), found.unsettled_cells)
}

fn with(cells: &Cells, more: &Cells) -> Cells {
    cells.blend(more, Blend::Or)
}

/// Four Snarks and one glider. The period is 392, and 16 more for each step of `stretch`.
fn glider_loop(stretch: i64) -> Cells {
    let next = |snark: &Vec<Point>| {
        Some(snark.iter().map(|cell| Point::new(cell.y - 30 - stretch, 40 + stretch - cell.x)).collect())
    };
    let snarks = std::iter::successors(Some(shape(SNARK, 0, 0).points()), next).take(4);
    with(&snarks.flatten().collect(), &shape("2o$obo$o!", 15, 21))
}

#[test]
fn a_gun_of_several_parts_is_one_gun_at_any_generation() {
    for (name, period) in [("period-44-gun", 44), ("period-48-gun", 48), ("period-60-gun", 60), ("period-690-gun", 690)]
    {
        for generation in [0, 17, 345, 689, 5000] {
            let (mut rows, unsettled) = rows_at(&classic(name, 0, 0), generation);
            rows.retain(|row| (row.0, row.1) != (Behaviour::Spaceship, 4));
            assert_eq!((rows, unsettled), (vec![(Behaviour::Gun, period, 1)], 0), "{name} at {generation}");
        }
    }
}

#[test]
fn a_loop_is_one_oscillator_wherever_its_glider_is() {
    for generation in [0, 20, 100, 500] {
        assert_eq!(rows_at(&glider_loop(200), generation), (vec![(Behaviour::Oscillator, 3592, 1)], 0), "{generation}");
    }
}

#[test]
fn a_loop_that_is_too_long_to_follow_is_unsettled() {
    let (rows, unsettled) = rows_at(&glider_loop(1_000_000), 500);
    assert!(rows.iter().all(|row| row.0 == Behaviour::StillLife) && unsettled > 5, "{rows:?}");
}

#[test]
fn a_ship_is_unsettled_however_far_it_has_to_go_to_hit_something_but_not_if_it_misses() {
    let glider = shape(GLIDER, 0, 0);
    for aside in -9..=9 {
        let pair = |distance: i64| with(&glider, &shape(BLOCK, distance + aside, distance));
        let misses = after(&pair(12), LIFE, 120) == with(&after(&glider, LIFE, 120), &shape(BLOCK, 12 + aside, 12));
        for distance in [400, 1 << 50] {
            assert_eq!(rows_at(&pair(distance), 0).1, if misses { 0 } else { 9 }, "{aside} aside at {distance}");
        }
    }
}

#[test]
fn oscillators_whose_sparks_never_meet_stay_apart() {
    let shuttles = with(&classic("queen-bee-shuttle", 0, 0), &classic("twin-bees-shuttle", 0, 16));
    assert_eq!(rows_at(&shuttles, 0), (vec![(Behaviour::Oscillator, 30, 1), (Behaviour::Oscillator, 46, 1)], 0));
}

#[test]
fn guns_are_counted_apart_unless_their_streams_are_going_to_meet() {
    let gun = classic("gosper-glider-gun", 0, 0);
    let mirrored = |x| gun.oriented(Orientation::FLIP_X).placed_at(Point::new(x, 1)).unwrap();
    assert_eq!(rows_at(&with(&gun, &mirrored(-9000)), 0), (vec![(Behaviour::Gun, 30, 2)], 0));
    assert_eq!(rows_at(&with(&gun, &mirrored(9000)), 0), (vec![], 72));
    assert_eq!(rows_at(&with(&gun, &mirrored(9000)), 300), (vec![], 172));
    assert_eq!(rows_at(&with(&gun, &shape(BLOCK, 9014, 9000)), 0), (vec![(Behaviour::Gun, 30, 1)], 4));
}
