//! Counting guns and long periods.

use lifescope::analysis::{Census, census};
use lifescope::engine::{Engine, HashLife};
use lifescope::life::{Blend, Cells, Orientation, Point, Progress, Rect};

use crate::support::*;

const LIFE: &str = "B3/S23";
const TLIFE: &str = "B3/S2-i34q";
/// An eater for the gliders of the library's Gosper gun at the origin, when it is moved along the diagonal.
const EATER: &str = "2o$obo$2bo$2b2o!";

/// Long streams of gliders are too slow in the reference engine.
fn leapt(cells: &Cells, generations: u64) -> Cells {
    let mut engine = HashLife::new(1 << 28, None);
    engine.load(&start(cells.clone(), LIFE), &Progress::default()).unwrap();
    engine.advance(generations).unwrap();
    engine.cells(Rect::WORLD).unwrap()
}

fn counted(cells: &Cells, rule: &str) -> Census {
    let found = census(&start(cells.clone(), rule), u64::MAX, &Progress::default()).unwrap();
    let total = found.objects.iter().map(|object| object.cells).sum::<u64>() + found.unsettled_cells;
    assert_eq!(u128::from(total), cells.population());
    found
}

/// Each row's count, period and whether it moves, and the unsettled cells.
fn rows(cells: &Cells, rule: &str) -> (Vec<(u64, u64, bool)>, u64) {
    let found = counted(cells, rule);
    (found.objects.iter().map(|object| (object.count, object.period, object.moves)).collect(), found.unsettled_cells)
}

fn together(parts: impl IntoIterator<Item = Cells>) -> Cells {
    parts.into_iter().fold(Cells::default(), |all, part| all.blend(&part, Blend::Or))
}

/// Enough blocks that the board as a whole is watched only briefly.
fn blocks(corner: Point) -> Cells {
    let corners = (0..4096).map(|index| (corner.x + index % 64 * 9, corner.y + index / 64 * 9));
    corners.flat_map(|(x, y)| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| Point::new(x + dx, y + dy))).collect()
}

fn gun() -> Cells {
    classic("gosper-glider-gun", 0, 0)
}

/// The gun with an eater so many cells down its stream, once the stream has reached that.
fn eaten_gun(distance: i64) -> Cells {
    let generations = 4 * distance as u64 + 300;
    let tries = (-6..6).map(|dx| together([gun(), shape(EATER, distance + 14 + dx, distance)]));
    let mut settled = tries.map(|cells| leapt(&cells, generations));
    settled.find(|cells| leapt(cells, 30) == *cells && cells.bounds().unwrap().bottom > distance).unwrap()
}

#[test]
fn gliders_are_counted_however_they_are_spread() {
    let glider = shape(GLIDER, 0, 0).points();
    for (dx, dy) in [(1 << 40, 1 << 40), (1000, 0), (0, 7), (-6, 6)] {
        let cells =
            (0..3000).flat_map(|at| glider.iter().map(move |cell| Point::new(cell.x + at * dx, cell.y + at * dy)));
        assert_eq!(rows(&cells.collect(), LIFE), (vec![(3000, 4, true)], 0));
    }
}

#[test]
fn a_long_period_is_found_in_any_phase_in_large_ash_beside_chaos() {
    let oscillator = parse("xp160_3v").cells;
    let phases = (0..23).map(|index| after(&oscillator, TLIFE, 7 * index as u64).moved(200 * index, -300).unwrap());
    let ash = together(phases.chain([blocks(Point::default()), shape("o!", -99, 0), shape("9o$9o$9o!", -900, 0)]));
    let found = counted(&ash, TLIFE);
    assert_eq!((found.objects[1].apgcode.as_deref().unwrap(), found.objects[1].count), ("xp160_3v", 23));
    assert_eq!((found.objects.len(), found.unsettled_cells), (2, 28));
}

#[test]
fn a_long_period_is_found_across_a_seam_but_not_where_it_will_hit_something() {
    let oscillator = parse("xp160_3v").cells.placed_at(Point::default()).unwrap();
    let torus = format!("{TLIFE}:T80,80");
    let wrapped = oscillator.points().into_iter().map(|cell| Point::new((cell.x + 79) % 80 - 40, cell.y));
    assert_eq!(rows(&wrapped.collect(), &torus), (vec![(1, 160, false)], 0));

    // It reaches this cell only after the first watch.
    let ground = |generations| together((0..generations).map(|time| after(&oscillator, TLIFE, time)));
    let early = ground(34).bounds().unwrap();
    let near = Rect::new(early.left - 4, early.top - 4, early.right + 4, early.bottom + 4);
    let far = ground(160).points().into_iter().find(|&cell| !near.contains(cell)).unwrap();
    let doomed = together([oscillator, shape(BLOCK, far.x, far.y), blocks(Point::new(500, 0))]);
    assert!(counted(&doomed, TLIFE).objects.iter().all(|object| object.period == 1));
}

#[test]
fn guns_of_one_kind_share_a_row_whatever_their_phase_orientation_and_age() {
    let guns = (0..).zip(Orientation::all()).map(|(index, turn)| {
        // Each fires away from all the others.
        leapt(&gun(), 67 * index as u64).moved(3000 + 1100 * index, 2000).unwrap().oriented(turn)
    });
    let simkin = leapt(&classic("simkin-glider-gun", -3000, 0), 500);
    let found = counted(&together(guns.chain([simkin, blocks(Point::default())])), LIFE);
    let kinds: Vec<_> = found.objects.iter().map(|object| (object.apgcode.as_deref(), object.period)).collect();
    assert_eq!(kinds, [(Some("xs4_33"), 1), (Some("xq4_153"), 4), (None, 30), (None, 120)]);
    assert_eq!((found.objects[0].count, found.objects[2].count, found.unsettled_cells), (4096, 8, 0));
    let shown = found.objects[2].shape().unwrap();
    assert_eq!(leapt(&shown, 300).population(), shown.population() + 50);
}

#[test]
fn a_gun_that_fires_into_chaos_is_still_a_gun() {
    let wreck = leapt(&together([gun(), classic("acorn", 200, 180)]), 1200);
    let found = counted(&wreck, LIFE);
    assert!(found.unsettled_cells > 0);
    assert_eq!(found.objects.iter().filter(|object| object.apgcode.is_none()).count(), 1);
}

#[test]
fn a_glider_that_is_about_to_be_eaten_has_not_settled() {
    let eater = shape(EATER, 8, 8);
    let mut tries = (-4..4).map(|x| together([shape(GLIDER, x, 0), eater.clone()]));
    let doomed = tries.find(|cells| leapt(cells, 32) == eater).unwrap();
    assert_eq!(rows(&together([doomed, blocks(Point::new(100, 0))]), LIFE), (vec![(4096, 1, false), (1, 1, false)], 5));
}

#[test]
fn a_gun_whose_stream_is_eaten_is_an_oscillator() {
    for distance in [30, 2000] {
        let cells = together([eaten_gun(distance), blocks(Point::new(-1000, 0))]);
        assert_eq!(rows(&cells, LIFE), (vec![(4096, 1, false), (1, 30, false)], 0), "{distance}");
        assert!(counted(&cells, LIFE).objects[1].apgcode.as_ref().unwrap().contains("p30"));
    }
}

#[test]
fn guns_whose_streams_destroy_each_other_are_one_oscillator() {
    let mirrored = gun().oriented(Orientation::FLIP_X);
    let places = (0..30).flat_map(|dx| (1..4).map(move |dy| Point::new(600 + dx, dy)));
    let pairs = places.map(|place| leapt(&together([gun(), mirrored.placed_at(place).unwrap()]), 1500));
    let pair = pairs.into_iter().find(|cells| leapt(cells, 30) == *cells).unwrap();
    assert_eq!(rows(&pair, LIFE), (vec![(1, 30, false)], 0));
}

#[test]
fn the_command_names_guns_puffers_and_rakes() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| lifescope(folder.path(), arguments).output().unwrap();
    for (source, name, kind, period) in [
        ("gosper-glider-gun", "Gosper glider gun", "gun", 30),
        ("space-rake", "Space rake", "rake", 20),
        ("blinker-puffer-1", "Blinker puffer 1", "puffer", 8),
    ] {
        let report = json(&run(&format!("census {source} -g 307 --engine hashlife --json")));
        let row = &report["objects"][1];
        assert!(row["name"] == name && row["kind"] == kind && row["period"] == period, "{report}");
        assert!(row["count"] == 1 && row["apgcode"].is_null() && report["unsettled_cells"] == 0, "{report}");
    }
    let text = String::from_utf8(run("census gosper-glider-gun --engine hashlife").stdout).unwrap();
    assert!(text.contains("Gosper glider gun") && text.contains("gun, period 30"), "{text}");
}
