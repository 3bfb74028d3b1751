//! Identifying guns, puffers and rakes, and the figures of what repeats.

use std::path::Path;

use lifescope::life::{Blend, Cells, Pattern, Point, Progress};
use serde_json::{Value, json};

use crate::support::*;

const BLINKER: &str = "3o!";

fn report(arguments: &str) -> Value {
    json(&lifescope(Path::new("."), &format!("identify {arguments} --json")).output().unwrap())
}

fn report_on(cells: Cells, rule: &str, options: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let pattern = Pattern { cells, rule: rule.parse().unwrap(), ..Pattern::default() };
    lifescope::formats::save(&folder.path().join("in.mc"), &pattern, &Progress::default()).unwrap();
    json(&lifescope(folder.path(), &format!("identify in.mc {options} --json")).output().unwrap())
}

fn growth_of(parts: &[Cells]) -> Value {
    let cells = parts.iter().fold(Cells::default(), |all, part| all.blend(part, Blend::Or));
    report_on(cells, "B3/S23", "")["growth"].clone()
}

fn assert_has(found: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&found[key], value, "{key} of {found}");
    }
}

/// It fires towards the bottom right.
fn gun() -> Cells {
    shape("24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!", 0, 0)
}

#[test]
fn a_gun_has_its_kind_and_its_growth() {
    let found = report("gosper-glider-gun");
    assert_has(&found, json!({"kind": "gun", "period": null, "settles_at": null, "ash": null, "heat": null}));
    assert_has(&found["growth"], json!({"kind": "gun", "period": 30, "dx": 0, "dy": 0, "speed": null}));
    assert_has(&found["growth"]["output"][0], json!({"apgcode": "xq4_153", "name": "glider", "count": 1}));
    let text = lifescope(Path::new("."), "identify gosper-glider-gun").output().unwrap().stdout;
    assert!(String::from_utf8(text).unwrap().starts_with("This is a gun of period 30.\n"));
}

#[test]
fn growth_is_found_under_rules_of_many_states() {
    assert_has(&report("gosper-glider-gun --rule LifeHistory")["growth"], json!({"kind": "gun", "period": 30}));
    assert_has(
        &report("--soup 5x5 --seed 8 --rule 345/2/4 --max-generations 2000")["growth"],
        json!({"kind": "quadratic"}),
    );
}

#[test]
fn what_lies_beside_a_gun_or_flies_from_it_does_not_change_its_period() {
    let stray = shape("3o$o$bo!", -20, -20);
    let growth = growth_of(&[gun(), classic("figure-eight", 0, 40), stray, classic("r-pentomino", 900, -300)]);
    assert_has(&growth, json!({"kind": "gun", "period": 30}));
    assert_eq!(growth["output"][0]["count"], 1);
}

#[test]
fn two_guns_have_one_period_together() {
    let growth = growth_of(&[gun(), classic("new-gun", 0, 0).placed_at(Point::new(-3000, 700)).unwrap()]);
    assert_has(&growth, json!({"kind": "gun", "period": 690}));
}

#[test]
fn sources_that_move_apart_have_no_one_period() {
    let puffer = classic("blinker-puffer-1", 100, 100);
    let opposite = puffer.points().into_iter().map(|cell| Point::new(-cell.x, -cell.y)).collect();
    assert_has(&growth_of(&[puffer, opposite]), json!({"kind": "linear", "period": null, "speed": null}));
}

#[test]
fn a_gun_that_is_shot_down_after_the_limit_is_not_called_one() {
    let doomed = gun().blend(&shape(GLIDER, -49_990, -50_000), Blend::Or);
    assert_eq!(report_on(doomed, "B3/S23", "--max-generations 4000")["growth"], Value::Null);
}

#[test]
fn a_breeder_and_an_explosion_are_quadratic() {
    assert_has(&report("rileys-breeder")["growth"], json!({"kind": "quadratic", "period": null, "output": []}));
    let seeds = report_on(shape("2o$obo$b3o$3bo!", 0, 0), "B2/S", "--memory-limit 64M");
    assert_eq!(seeds["growth"]["kind"], "quadratic");
}

#[test]
fn ash_in_flight_does_not_grow() {
    assert_has(&report("r-pentomino"), json!({"kind": "ash", "growth": null, "settles_at": 1103, "heat": null}));
}

#[test]
fn the_pulsar_has_its_known_figures() {
    let found = report("pulsar");
    assert_has(&found, json!({"growth": null, "mod": 3, "min_population": 48, "max_population": 72}));
    assert_has(&found, json!({"heat": 128.0 / 3.0, "bounding_box": {"width": 15, "height": 15}}));
    assert!((found["volatility"].as_f64().unwrap() - 64.0 / 88.0).abs() < 1e-9);
}

#[test]
fn the_glider_has_its_known_figures() {
    let found = report("glider");
    assert_has(&found, json!({"heat": 4.0, "volatility": 1.0, "mod": 2, "period_map": null}));
    assert_has(&found, json!({"min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678"}));
}

#[test]
fn a_pattern_evolves_alike_at_both_ends_of_its_range_of_rules() {
    // It lies across the corner of four tiles.
    let cells = classic("pentadecathlon", -4, -1);
    let found = report_on(cells.clone(), "B3/S23", "");
    for end in ["min_rule", "max_rule"] {
        let rule = found[end].as_str().unwrap();
        assert_ne!(rule, "B3/S23");
        (1..=15).for_each(|time| assert_eq!(after(&cells, rule, time), after(&cells, "B3/S23", time), "{rule}"));
    }
}

#[test]
fn each_cell_has_its_own_period() {
    let found = report_on(shape(BLINKER, 0, 1).blend(&shape(BLOCK, 6, 0), Blend::Or), "B3/S23", "");
    assert_eq!(found["period_map"]["rows"], json!([".b....aa", "bab...aa", ".b......"]));
    let found = report_on(shape(BLINKER, -30, 0).blend(&classic("pulsar", 0, 0), Blend::Or), "B3/S23", "");
    let periods = found["period_map"]["periods"].as_array().unwrap().iter();
    let counts: Vec<_> = periods.map(|row| [&row["period"], &row["cells"]]).collect();
    assert_eq!((&found["period"], json!(counts)), (&json!(6), json!([[1, 25], [2, 4], [3, 64]])));
}

#[test]
fn a_repeat_is_found_exactly_when_it_lies_within_the_limit() {
    for rule in ["B3/S23", "B3/S23:T40,40"] {
        let within = |limit: u64| report_on(shape("10o!", 0, 0), rule, &format!("--max-generations {limit}"));
        assert_has(&within(17), json!({"kind": "oscillator", "period": 15, "settles_at": 2}));
        assert_has(&within(16), json!({"kind": "unknown", "period": null}));
    }
}

#[test]
fn a_long_cycle_is_found_by_jumps_also_after_a_transient() {
    let parts = [("twin-bees-shuttle", 0), ("pentadecathlon", 100), ("figure-eight", 200), ("diehard", 400)];
    let cells = parts.iter().fold(Cells::default(), |all, (name, y)| all.blend(&classic(name, 0, *y), Blend::Or));
    let within = |limit: u64| report_on(cells.clone(), "B3/S23", &format!("--max-generations {limit}"));
    assert_has(&within(2890), json!({"kind": "oscillator", "period": 2760, "settles_at": 130}));
    assert_eq!(within(2889)["kind"], "unknown");
}

#[test]
fn a_gun_with_a_part_that_toggles_has_the_longer_period() {
    // Dave Buckingham's gun, with a still life that catches every other glider of one barrel as a boat.
    let rle = "31b2o$31b2o5b2o$38b2o3$7b2o8b2o17b2o$7b2o9bo17b2o$18bobo21b2o$19b2o21b\
        2o$b2o$b2o$5b2o$5b2o15bo$22bobo$22b3o$24bo$2o$2o41b2o$43bo$41bobo$41b\
        2o11$6b2o39b2o$6bo40b2o$7bo$6b2o$22bobo$23b2o17b2o$23bo18b2o$46b2o$46b\
        2o$5b2o$5b2o$11b2o27b2o$11b2o27b2o3$9b2o$9b2o5b2o$16b2o!";
    let growth = growth_of(&[shape(rle, 0, 0)]);
    assert_has(&growth, json!({"kind": "gun", "period": 512, "stream_period": 256}));
}
