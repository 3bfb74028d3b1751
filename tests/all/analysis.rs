//! Identifying and the census, on cases whose answers are known.

use lifescope::analysis::{Behaviour, Census, Identity, census, identify};
use lifescope::library::name_of;
use lifescope::life::{Blend, Cells, Point, Progress, Rule, Start};

use crate::support::*;

fn identified(cells: Cells) -> Identity {
    identify(&start(cells, "B3/S23"), 3000, &setup(), &Progress::default()).unwrap()
}

fn census_at(cells: &Cells, rule: &str, generation: u64) -> Census {
    census(&start(after(cells, rule, generation), rule), u64::MAX, &Progress::default()).unwrap()
}

fn names(census: &Census) -> Vec<(String, u64)> {
    let name = |apgcode: &String| name_of(apgcode, &Default::default()).unwrap_or(apgcode.clone());
    census.objects.iter().map(|it| (name(it.apgcode.as_ref().unwrap()), it.count)).collect()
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
    assert_eq!(pentomino.behaviour, Behaviour::Ash);
    assert_eq!((pentomino.settles_at, pentomino.ash.unwrap().objects.len()), (Some(1103), 7));
}

#[test]
fn a_gun_is_a_gun_and_a_distant_collision_is_not_taken_for_ash() {
    assert_eq!(identified(classic("gosper-glider-gun", 0, 0)).behaviour, Behaviour::Gun);
    let doomed = identified(shape(GLIDER, 0, 0).blend(&shape(BLOCK, 5000, 5000), Blend::Or));
    assert_eq!((doomed.behaviour, doomed.settles_at), (Behaviour::Unknown, None));
}

#[test]
fn what_repeats_as_a_whole_has_its_ash_if_it_is_more_than_one_object() {
    let traffic_light = identified(shape("3o$bo!", 0, 0));
    assert_eq!((traffic_light.behaviour, traffic_light.period), (Behaviour::Oscillator, Some(2)));
    assert_eq!(names(&traffic_light.ash.unwrap()), [("blinker".to_string(), 4)]);
    let fleet = identified(shape(GLIDER, 0, 0).blend(&shape(GLIDER, 20, 0), Blend::Or));
    assert_eq!((fleet.behaviour, names(&fleet.ash.unwrap())), (Behaviour::Spaceship, vec![("glider".to_string(), 2)]));
    assert_eq!(identified(classic("pulsar", 0, 0)).ash, None);
}

#[test]
fn an_object_past_catagolues_area_is_oversized() {
    // With their borders, the bounds of the two blocks are 4 by 10,000 cells, and then one column more.
    let apgcode = |x| identified(shape(BLOCK, 0, 0).blend(&shape(BLOCK, x, 0), Blend::Or)).apgcode.unwrap();
    assert!(apgcode(9996).starts_with("xs8_33yz"));
    assert_eq!(apgcode(9997), "ov_s8");
    let square = identified(shape("3o!", 0, 0).blend(&shape(BLOCK, 200, 200), Blend::Or));
    assert_eq!(square.apgcode.unwrap(), "ov_p2");
}

#[test]
fn a_hexagonal_object_has_one_code_in_all_twelve_orientations() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| json(&lifescope(folder.path(), arguments).output().unwrap());
    let report = run("census --soup 64x64 --rule B2/S34H -g 400 --engine hashlife --json");
    let rows = report["objects"].as_array().unwrap();
    assert_eq!(rows.len(), 6, "{report}");
    for apgcode in rows.iter().map(|row| row["apgcode"].as_str().unwrap()) {
        let mut cells = parse(apgcode).cells;
        for turn in 0..12 {
            let image = |Point { x, y }| if turn == 6 { Point::new(y, x) } else { Point::new(x - y, x) };
            cells = cells.points().into_iter().map(image).collect();
            assert_eq!(census_at(&cells, "B2/S34H", 0).objects[0].apgcode.as_deref(), Some(apgcode));
        }
    }
    // Its second phase is its first in an orientation that squares do not have.
    std::fs::write(folder.path().join("in.rle"), "x = 3, y = 3, rule = B2/S34H\n2o2$obo!").unwrap();
    let found = run("identify in.rle --json");
    assert_eq!((found["period"].as_u64(), found["mod"].as_u64()), (Some(2), Some(1)));
}

#[test]
fn a_hexagonal_rule_that_tells_directions_apart_keeps_their_objects_apart() {
    // State 2 always stays, and state 1 tells the north and the south from the other four directions.
    let lines = "1,0,0,0,0,0,0,0\n1,1,0,0,0,0,0,2\n1,0,0,0,1,0,0,2\n";
    let rows = |symmetries: &str| {
        let text = format!("@TABLE\nn_states:3\nneighborhood:hexagonal\nsymmetries:{symmetries}\n{lines}");
        let rule = Rule::from_file("Pairs", &text, None).unwrap();
        let pairs = [(0, 0), (1, 0), (9, 0), (9, 1), (19, 0), (20, 1)].map(|(x, y)| (Point::new(x, y), 2));
        census(&Start::new(Cells::from_states(pairs), &rule, 0), u64::MAX, &Progress::default()).unwrap().objects.len()
    };
    assert_eq!((rows("rotate6"), rows("none")), (1, 2));
}

#[test]
fn no_text_in_the_csv_is_a_formula() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["=1+1", "@SUM", "+1", "-1"] {
        let table = "@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n2,0,0,0,0,0,0,0,0,0\n";
        let text = format!("#CXRLE Pos=-5,-5\nx = 9, y = 2, rule = {name}\n2A6.B$2A!\n@RULE {name}\n{table}");
        std::fs::write(folder.path().join("in.rle"), text).unwrap();
        let output = lifescope(folder.path(), "census in.rle --csv").output().unwrap();
        let lines: Vec<_> = csv::Reader::from_reader(&output.stdout[..]).into_records().map(Result::unwrap).collect();
        assert_eq!((lines.len(), &lines[0][6]), (2, "-5"), "{output:?}");
        assert!(lines.iter().all(|line| line[11] == format!("'{name}")), "{lines:?}");
    }
}
