//! Identifying and the census under rules with more states or a longer range.

use lifescope::analysis::{Behaviour, Census, Identity, census, identify};
use lifescope::library::find;
use lifescope::life::{Blend, Cells, Orientation, Point, Progress, Rule, Start};

use crate::support::*;

/// Flies up in Brian's Brain.
const BRAIN_SHIP: &[&str] = &["11", "22"];
const GLIDER_ROWS: &[&str] = &[".1.", "..1", "111"];
const BOSCOS_RULE: &str = "R5,C0,M1,S34..58,B34..45,NM";

/// Rows of digits, with their corner at `(x, y)`.
fn drawn(rows: &[&str], x: i64, y: i64) -> Cells {
    let cells = (y..).zip(rows).flat_map(|(y, row)| {
        (x..).zip(row.chars()).filter_map(move |(x, digit)| Some((Point::new(x, y), digit.to_digit(10)? as u8)))
    });
    Cells::from_states(cells)
}

fn together(parts: impl IntoIterator<Item = Cells>) -> Cells {
    parts.into_iter().fold(Cells::default(), |all, part| all.blend(&part, Blend::Or))
}

fn under(cells: Cells, rule: &str) -> Start {
    Start::new(cells, &rule.parse::<Rule>().unwrap(), 0)
}

fn identified(start: &Start) -> Identity {
    identify(start, 2000, &setup(), &Progress::default()).unwrap()
}

fn counted(start: &Start) -> Census {
    census(start, u64::MAX, &Progress::default()).unwrap()
}

/// Each row's count, period and whether it moves.
fn rows(census: &Census) -> Vec<(u64, u64, bool)> {
    census.objects.iter().map(|object| (object.count, object.period, object.moves)).collect()
}

fn table_rule(name: &str, lines: &str) -> Rule {
    let text = format!("@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n{lines}");
    Rule::from_file(name, &text, None).unwrap()
}

#[test]
fn a_circuit_repeats_when_its_states_do() {
    let clock = identified(&under(drawn(&[".21.", "3..33333", ".33."], 0, 0), "WireWorld"));
    assert_eq!((clock.behaviour, clock.period, clock.apgcode), (Behaviour::Oscillator, Some(6), None));
    let wire = identified(&under(drawn(&["21333"], 0, 0), "WireWorld"));
    assert_eq!((wire.behaviour, wire.settles_at), (Behaviour::StillLife, Some(5)));
}

#[test]
fn a_ship_of_many_states_has_a_speed_but_no_apgcode() {
    let ship = identified(&under(drawn(BRAIN_SHIP, 0, 0), "/2/3"));
    assert_eq!((ship.period, ship.displacement, ship.apgcode), (Some(1), Point::new(0, -1), None));
}

#[test]
fn life_in_other_notations_gives_lifes_answers() {
    let pentomino = classic("r-pentomino", 0, 0);
    let ash = after(&pentomino, "B3/S23", 1103);
    for rule in ["R1,C0,M0,S2..3,B3..3,NM", "23/3/2", "LifeHistory"] {
        assert_eq!(identified(&under(drawn(GLIDER_ROWS, 0, 0), rule)).apgcode.unwrap(), "xq4_153", "{rule}");
        assert_eq!(counted(&under(ash.clone(), rule)), counted(&start(ash.clone(), "B3/S23")), "{rule}");
    }
}

#[test]
fn marks_count_where_a_pattern_stays_in_place() {
    let blinker = identified(&under(drawn(&["555"], 0, 0), "LifeHistory"));
    assert_eq!((blinker.period, blinker.settles_at), (Some(2), Some(1)));
    assert_eq!(blinker.apgcode.unwrap(), "xp2_7");
    let walled_in = identified(&under(drawn(&["116", "11."], 0, 0), "LifeHistory"));
    assert_eq!((walled_in.behaviour, walled_in.settles_at, walled_in.apgcode), (Behaviour::StillLife, Some(2), None));
}

#[test]
fn a_history_census_counts_live_cells_unless_there_is_a_boundary() {
    let block = drawn(&["2222", "2134", "2512"], 0, 0);
    let found = counted(&under(block.clone(), "LifeHistory"));
    assert_eq!(
        (found.objects[0].apgcode.as_deref().unwrap(), found.objects.len(), found.unsettled_cells),
        ("xs4_33", 1, 0)
    );
    let found = counted(&under(together([block, drawn(&["116", "11."], 20, 0)]), "LifeHistory"));
    assert_eq!((rows(&found), found.unsettled_cells), (vec![(1, 1, false)], 5));
}

#[test]
fn a_census_joins_orientations_and_tells_states_apart() {
    let turned = (0..).zip(Orientation::all()).map(|(index, turn)| {
        drawn(BRAIN_SHIP, 0, 0).oriented(turn).placed_at(Point::new(3000 * index, 1000 * index)).unwrap()
    });
    let found = counted(&under(together(turned.chain([drawn(&["22", "22"], -50, -500)])), "/2/3"));
    assert_eq!((rows(&found), found.unsettled_cells), (vec![(8, 1, true)], 4));
    assert_eq!(found.objects[0].shape().unwrap().state_counts(), [(1, 2), (2, 2)]);

    let still = counted(&Start::new(drawn(&["1..2..2"], 0, 0), &table_rule("Still", ""), 0));
    assert_eq!(rows(&still), [(2, 1, false), (1, 1, false)]);
}

#[test]
fn cells_whose_states_have_yet_to_settle_are_not_counted() {
    let found = counted(&under(drawn(&["21333", "", "", "33333"], 0, 0), "WireWorld"));
    assert_eq!((rows(&found), found.unsettled_cells), (vec![(1, 1, false)], 5));
}

#[test]
fn ships_of_many_states_that_fly_apart_are_ash() {
    let found = identified(&under(drawn(&["11", "22", "", "", "22", "11"], 0, 0), "/2/3"));
    assert_eq!((found.settles_at, rows(&found.ash.unwrap())), (Some(0), vec![(2, 1, true)]));
}

#[test]
fn a_census_at_a_longer_range_finds_ships_and_what_they_will_hit() {
    let bug = find("bug").unwrap().pattern.cells.clone();
    let block = drawn(&["111111"; 6], 0, 300);
    let found = counted(&under(together([bug.clone(), bug.moved(0, 100).unwrap(), block.clone()]), BOSCOS_RULE));
    assert_eq!((rows(&found), found.unsettled_cells), (vec![(2, 6, true), (1, 1, false)], 0));
    // Two cells apart, these do not touch, but each is within the other's range.
    let crowded = counted(&under(together([block.moved(8, 0).unwrap(), block]), BOSCOS_RULE));
    assert_eq!((crowded.objects.len(), crowded.unsettled_cells), (0, 72));
}

#[test]
fn on_triangles_a_shape_is_back_only_on_the_same_kind_of_cell() {
    // Each cell copies its western neighbour.
    let squares = identified(&under(drawn(&["1"], 0, 0), "R1,C0,S1,B1,NW000100000"));
    let triangles = identified(&under(drawn(&["1"], 0, 0), "R1,C0,S1,B1,NW000100000L"));
    assert_eq!((squares.period, squares.apgcode.as_deref()), (Some(1), Some("xq1_1")));
    assert_eq!((triangles.period, triangles.displacement, triangles.apgcode), (Some(2), Point::new(2, 0), None));
}

#[test]
fn an_empty_board_that_fills_again_has_not_died() {
    let flashing = Start::new(Cells::default(), &table_rule("Flash:T8,8", "000001\n111110"), 0);
    let found = identified(&flashing);
    assert_eq!((found.behaviour, found.period, found.settles_at), (Behaviour::Oscillator, Some(2), Some(0)));
    assert!(census(&flashing, u64::MAX, &Progress::default()).unwrap_err().to_string().contains("fills empty space"));
}

#[test]
fn a_census_that_cannot_be_right_is_refused() {
    let refusals = [
        ("R2,C0,S3,B4,NL", "triangles"),
        ("R2,C0,S3,B0,4", "B0"),
        ("R500,C0,S3,B4", "at this range is limited to 71 live cells"),
    ];
    for (rule, cause) in refusals {
        let error = census(&under(drawn(&["1111111111"; 10], 0, 0), rule), u64::MAX, &Progress::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_command_gives_a_pattern_in_place_of_an_apgcode() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ship.rle"), "x = 2, y = 2, rule = /2/3\n2A$2B!").unwrap();
    let report = json(&lifescope(folder.path(), "census ship.rle --json").output().unwrap());
    let row = &report["objects"][0];
    assert!(row["apgcode"].is_null() && row["moves"] == true && row["period"] == 1, "{row}");
    assert_eq!(parse(row["rle"].as_str().unwrap()).cells.state_counts(), [(1, 2), (2, 2)]);
}

#[test]
fn the_commands_judge_a_marked_pattern_by_its_live_cells_with_no_option() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| json(&lifescope(folder.path(), arguments).output().unwrap());
    for rule in ["LifeHistory", "LifeSuper"] {
        let text = format!("x = 12, y = 3, rule = {rule}\n2CD6.3E$2AB$3D!");
        std::fs::write(folder.path().join("in.rle"), text).unwrap();
        let found = run("identify in.rle --json");
        assert!(found["kind"] == "oscillator" && found["period"] == 2, "{found}");
        for census in [&found["ash"], &run("census in.rle -g 3 --json")] {
            let names: Vec<_> = census["objects"].as_array().unwrap().iter().map(|row| &row["name"]).collect();
            assert!(names == ["blinker", "block"] && census["unsettled_cells"] == 0, "{census}");
        }
    }
}
