//! Identifying and the census, on cases whose answers are known.

use lifescope::analysis::{Behaviour, Census, Identity, census, identify};
use lifescope::library::name_of;
use lifescope::life::{Blend, Cells, Progress};

use crate::support::*;

fn identified(cells: Cells) -> Identity {
    identify(&start(cells, "B3/S23"), 3000, &setup(), &Progress::default()).unwrap()
}

fn census_at(cells: &Cells, rule: &str, generation: u64) -> Census {
    census(&start(after(cells, rule, generation), rule), &Progress::default()).unwrap()
}

fn names(census: &Census) -> Vec<(String, u64)> {
    census
        .objects
        .iter()
        .map(|it| (name_of(&it.apgcode, &Default::default()).unwrap_or(it.apgcode.clone()), it.count))
        .collect()
}

#[test]
fn the_r_pentomino_leaves_its_known_ash() {
    let found = census_at(&classic("r-pentomino", 0, 0), "B3/S23", 1103);
    let mut counts = names(&found);
    counts.sort();
    let known = [("beehive", 4), ("blinker", 4), ("block", 8), ("boat", 1), ("glider", 6), ("loaf", 1), ("ship", 1)];
    assert_eq!((counts, found.unsettled_cells), (known.map(|(name, count)| (name.to_string(), count)).to_vec(), 0));
}

#[test]
fn the_acorn_leaves_its_known_ash() {
    let found = census_at(&classic("acorn", 0, 0), "B3/S23", 5206);
    let known = [("blinker", 41), ("block", 34), ("beehive", 30), ("glider", 13)];
    assert_eq!(names(&found)[..4], known.map(|(name, count)| (name.to_string(), count)));
    assert_eq!((found.objects.iter().map(|object| object.cells).sum::<u64>(), found.unsettled_cells), (633, 0));
}

#[test]
fn unsettled_cells_are_reported_and_none_is_dropped() {
    let cells = classic("r-pentomino", 0, 0);
    for generation in [0, 100, 500, 1000] {
        let found = census_at(&cells, "B3/S23", generation);
        let counted = found.objects.iter().map(|object| object.cells).sum::<u64>() + found.unsettled_cells;
        assert!(found.unsettled_cells > 0 && found.unsettled_example.is_some());
        assert_eq!(u128::from(counted), after(&cells, "B3/S23", generation).population());
    }
}

#[test]
fn an_object_across_a_seam_counts_once() {
    let corners =
        [(-20, -20), (19, -20), (-20, 19), (19, 19)].into_iter().map(|(x, y)| lifescope::life::Point::new(x, y));
    assert_eq!(names(&census_at(&corners.collect(), "B3/S23:T40,40", 0)), [("block".to_string(), 1)]);
}

#[test]
fn a_pattern_that_settles_later_says_when_and_into_what() {
    let tetromino = identified(shape("4o!", 0, 0));
    assert_eq!(
        (tetromino.behaviour, tetromino.settles_at, tetromino.apgcode.as_deref()),
        (Behaviour::StillLife, Some(2), Some("xs6_696"))
    );
    let diehard = identified(classic("diehard", 0, 0));
    assert_eq!((diehard.behaviour, diehard.settles_at), (Behaviour::Dies, Some(130)));
    let pentomino = identified(classic("r-pentomino", 0, 0));
    assert_eq!((pentomino.settles_at, pentomino.ash.unwrap().objects.len()), (Some(1103), 7));
}

#[test]
fn a_gun_is_unknown_and_a_distant_collision_is_not_taken_for_ash() {
    assert_eq!(identified(classic("gosper-glider-gun", 0, 0)).behaviour, Behaviour::Unknown);
    let doomed = identified(shape(GLIDER, 0, 0).blend(&shape(BLOCK, 5000, 5000), Blend::Or));
    assert_eq!((doomed.behaviour, doomed.settles_at), (Behaviour::Unknown, None));
}
