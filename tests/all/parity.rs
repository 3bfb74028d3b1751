//! The families of LifeViewer and MCell, many of which depend on the parity of a cell or a generation.

use lifescope::analysis::{Behaviour, census, identify};
use lifescope::engine::{EngineKind, EngineSetup};
use lifescope::formats::{Format, write};
use lifescope::life::{Cells, Pattern, Point, Progress, Rect, Rule, Start};

use crate::families::{Family, assert_engine_matches_reference, assert_matches_reference, random_states, rule, rules};
use crate::support::*;

const BBM: &str = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15";

fn all_rules() -> Vec<Rule> {
    [Family::Shapes, Family::Phased, Family::MCell].map(rules).concat()
}

/// Boards whose corners are odd and even, one that is narrower than some ranges, and any stranger ones that it takes.
fn on_boards(rule: &Rule) -> Vec<Rule> {
    let boards = ["", "T70,132", "P66,40", "T128,128", "T2,0", "K37*,40", "S31"];
    boards.into_iter().filter_map(|board| rule.on(board.parse().unwrap()).ok()).collect()
}

/// These run as they are written, and so on a bounded board only.
fn filling_rules() -> Vec<Rule> {
    let texts = [
        "VoteForLife,0358:T70,66",
        "C3,NN,Sab,Bbab:P66,70",
        "WeightedGen,C3,SW1;2;0,PW1;2;1;2;2;1;2;1,RS9;10,RB11;12:T70,66",
        "R2/T0/C3/NN:P70,66",
        "Margolus,MS,D15;14;13;3;11;5;6;1;7;9;10;2;12;4;8;0,X1,Y1:T70,66",
    ];
    texts.map(rule).into()
}

fn states(cells: &[(i64, i64, u8)]) -> Cells {
    Cells::from_states(cells.iter().map(|&(x, y, state)| (Point::new(x, y), state)))
}

fn live(cells: &[(i64, i64)]) -> Cells {
    cells.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

#[test]
fn a_single_cell_becomes_what_each_familys_definition_says() {
    let ring = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
    let edges = [(0, -1), (-1, 0), (1, 0), (0, 1)];
    let cases = [
        ("B1/SHT", 1, live(&[(-1, -1), (1, 0), (0, 1)])),
        ("B1/SLE", 1, live(&[(0, -1), (-1, 0), (1, 0)])),
        ("B1/SLR", 1, live(&[(-2, -1), (2, -1), (0, 1)])),
        ("B1/SLO", 1, live(&[(-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1)])),
        ("/1/3LE", 1, states(&[(0, -1, 1), (-1, 0, 1), (1, 0, 1), (0, 0, 2)])),
        ("B1/S|B/S012345678", 2, live(&ring)),
        ("R1,C0,S0-8,B|R1,C0,S,B1", 2, live(&ring)),
        (BBM, 2, live(&[(2, 2)])),
        ("Tron", 1, live(&[(1, 0), (0, 1), (1, 1)])),
        ("2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15", 1, states(&[(0, 1, 8)])),
        ("W45", 1, states(&[(0, 0, 1), (-1, 1, 2), (1, 1, 2)])),
        ("W129", 1, live(&[(0, 0), (-1, 1), (0, 1), (1, 1)])),
        ("VoteForLife,13579", 1, Cells::filled(Rect::new(-1, -1, 1, 1))),
        ("NW0,NN2,NE0,WW0,ME0,EE0,SW0,SS0,SE0,HI3,RS1,RB2", 1, states(&[(0, 0, 2), (0, 1, 1)])),
        ("WeightedGen,C3,SW0;2;1,PW0;3;0;0;0;0;0;0,RS,RB3;6", 1, states(&[(0, 0, 2), (0, 1, 1)])),
        ("RulesTable,2,0,0,0,5", 1, states(&edges.map(|(x, y)| (x, y, 5)))),
        ("C0,NN,S16a,Bab14a", 1, live(&[(0, 1)])),
        ("NeumannBinary,201000000000000000000000000000000", 1, live(&[(1, 0)])),
        ("R1/T1/C3/NN", 1, live(&[&edges[..], &[(0, 0)]].concat())),
    ];
    for (rule, generations, expected) in cases {
        assert_eq!(after(&live(&[(0, 0)]), rule, generations), expected, "{rule}");
    }
    assert_eq!(after(&live(&[(0, 0), (1, 0)]), "B2o/SH", 1), live(&[(0, -1), (1, 1)]));
    // An odd triangle points up.
    assert_eq!(after(&live(&[(-1, 0)]), "B1/SLE", 1), live(&[(-1, 1), (-2, 0), (0, 0)]));
}

#[test]
fn blocks_agree_with_cutting_the_grid_up() {
    let outputs = [0, 15, 13, 6, 8, 11, 3, 9, 7, 2, 14, 12, 10, 1, 5, 4];
    let rule = format!("M{}", outputs.map(|output| output.to_string()).join(","));
    let first = soup(Rect::new(-9, -6, 4, 7), 0.5, seed());
    let mut cells = first.clone();
    for generation in 0..4 {
        let corners = (-12..12).flat_map(|y| (-12..12).map(move |x| (2 * x + generation % 2, 2 * y + generation % 2)));
        let next_block = |(x, y): (i64, i64)| {
            let places = [0, 1, 2, 3].map(|place| Point::new(x + place % 2, y + place / 2));
            let value: usize = (0..4).map(|place| usize::from(cells.contains(places[place])) << place).sum();
            (0..4).filter(move |place| outputs[value] >> place & 1 == 1).map(move |place| places[place])
        };
        cells = corners.flat_map(next_block).collect();
        assert_eq!(after(&first, &rule, generation as u64 + 1), cells);
    }
}

#[test]
fn triangles_agree_with_larger_than_life_on_triangles_under_b0_too() {
    let cells = soup(Rect::new(-9, -6, 4, 7), 0.5, seed());
    for (lists, counts) in
        [("B456/S345L", "S3-5,B4-6"), ("B0124/S13L", "S1,3,B0-2,4"), ("B0125/S7XZL", "S7,10,12,B0-2,5")]
    {
        assert_eq!(after(&cells, lists, 5), after(&cells, &format!("R1,C0,{counts},NL"), 5), "{lists}");
    }
}

#[test]
fn the_cpu_engine_matches_the_reference() {
    let rules = all_rules().iter().flat_map(on_boards).chain(filling_rules()).collect::<Vec<_>>();
    let mut engines = cpu_at_each_width();
    for (number, rule) in rules.iter().enumerate() {
        let index = number % engines.len();
        assert_engine_matches_reference(engines[index].as_mut(), rule, seed() + number as u64);
    }
}

#[test]
fn the_gpu_engine_matches_the_reference() {
    // Each circuit would be a compilation of its own, and other tests have those.
    let has_circuit =
        |rule: &Rule| !rule.to_string().contains('|') && rule.to_string().contains('H') && rule.range() == 1;
    let rules = all_rules().into_iter().filter(|rule| !has_circuit(rule)).enumerate().flat_map(|(number, rule)| {
        let boards = on_boards(&rule);
        [boards[0].clone(), boards[1 + number % (boards.len() - 1)].clone()]
    });
    for (number, rule) in (0..).zip(rules.chain(filling_rules()).chain([rule("B13/S2HTHistory")])) {
        assert_matches_reference(EngineKind::Gpu, &rule, seed() + number);
    }
}

#[test]
fn hashlife_matches_the_reference_at_range_one_and_on_triangles() {
    let is_far_sighted = |rule: &Rule| rule.range() > 1 && rule.to_string().starts_with('R');
    for (number, rule) in (0..).zip(all_rules().into_iter().filter(|rule| !is_far_sighted(rule))) {
        assert_matches_reference(EngineKind::HashLife, &rule, seed() + number);
        // Long enough for jumps that pass the leaves, from an odd generation.
        let start = Start::new(random_states(Rect::new(-7, -4, 6, 9), rule.states(), seed()), &rule, 1);
        let [mut jumping, mut stepping] =
            [EngineKind::HashLife, EngineKind::Cpu].map(|kind| loaded(&setup(), kind, &start));
        jumping.advance(75).unwrap();
        stepping.advance(75).unwrap();
        assert_same(jumping.as_mut(), stepping.as_mut());
    }
    let mut ball = loaded(&setup(), EngineKind::HashLife, &start(live(&[(0, 0)]), BBM));
    ball.advance((1 << 50) + 1).unwrap();
    assert_eq!(ball.cells(Rect::WORLD).unwrap(), live(&[((1 << 50) + 1, (1 << 50) + 1)]));
}

#[test]
fn a_file_that_was_saved_at_an_odd_generation_resumes() {
    let rules = all_rules().into_iter().flat_map(|rule| [rule.on("T38,42".parse().unwrap()).unwrap(), rule]);
    for (number, rule) in (0..).zip(rules.chain(filling_rules())) {
        let cells = random_states(Rect::new(-7, -4, 6, 9), rule.states(), seed() + number);
        let mut whole = loaded(&setup(), EngineKind::Cpu, &Start::new(cells, &rule, 0));
        whole.advance(3).unwrap();
        let saved = Pattern { cells: whole.cells(Rect::WORLD).unwrap(), rule, generation: 3, ..Pattern::default() };
        whole.advance(4).unwrap();
        let formats = [Format::Rle, Format::Macrocell, Format::Plaintext];
        let needs_place = saved.rule.to_string().starts_with('M');
        for format in &formats[..2 + usize::from(needs_place && saved.rule.states() == 2)] {
            let mut file = Vec::new();
            write(&mut file, &saved, *format, &Progress::default()).unwrap();
            let read = parse(file);
            assert_eq!(read.rule, saved.rule);
            let mut resumed = loaded(&setup(), EngineKind::Auto, &read.start());
            resumed.advance(4).unwrap();
            assert_same(resumed.as_mut(), whole.as_mut());
        }
    }
}

#[test]
fn on_a_board_a_pattern_with_no_position_begins_on_an_even_cell() {
    let cells = |rule: &str, size: &str, body: &str| parse(format!("{size}, rule = {rule}\n{body}")).cells;
    assert_eq!(cells("B1/SLE:T20,20", "x = 3, y = 4", "o!"), live(&[(0, -2)]));
    assert_eq!(cells("B1/S:T20,20", "x = 3, y = 4", "o!"), live(&[(-1, -2)]));
    // One that fills its torus comes round, and loses nothing.
    assert_eq!(cells("BBM:T6,2", "x = 6, y = 2", "o4bo$5bo!"), live(&[(-2, 0), (-3, 0), (-3, -1)]));
}

#[test]
fn a_cycle_keeps_the_parity_of_its_cells_and_its_generation() {
    let found = |cells: Cells, rule: &str| {
        let identity = identify(&start(cells, rule), 1000, &EngineSetup::default(), &Progress::default()).unwrap();
        (identity.behaviour, identity.period, identity.displacement, identity.apgcode)
    };
    let still = Point::default();
    assert_eq!(found(live(&[(0, 0)]), BBM), (Behaviour::Spaceship, Some(2), Point::new(2, 2), None));
    assert_eq!(found(shape(BLOCK, 1, 0), BBM), (Behaviour::StillLife, Some(1), still, None));
    assert_eq!(
        found(shape(BLOCK, 1, 0), "B3/S23|B36/S23"),
        (Behaviour::StillLife, Some(1), still, Some("xs4_33".into()))
    );
    // The first half leaves it alone, and the second kills it.
    assert_eq!(found(shape(BLOCK, 1, 0), "B3/S23|B3/S2").0, Behaviour::Dies);
}

#[test]
fn a_census_counts_under_an_alternating_rule_and_says_why_not_on_blocks() {
    let cells = shape("2o6b3o8bo$2o18bo$18b3o!", 0, 0);
    let counted =
        |rule: &str| census(&Start::new(cells.clone(), &rule.parse().unwrap(), 1), 1 << 28, &Progress::default());
    let mut codes: Vec<_> = counted("B3/S23|B38/S23").unwrap().objects.into_iter().flat_map(|it| it.apgcode).collect();
    codes.sort();
    // A code spells a phase of an even generation, and this glider has the other two there.
    assert_eq!(codes, ["xp2_7", "xq4_163", "xs4_33"]);
    for (rule, cause) in [(BBM, "Margolus"), ("B4/S3L", "triangles"), ("R2/T2/C4/NN", "cyclic")] {
        assert!(counted(rule).unwrap_err().to_string().contains(cause), "{rule}");
    }
}

#[test]
fn a_soup_of_a_cyclic_rule_has_every_state() {
    let folder = tempfile::tempdir().unwrap();
    let report = json(&lifescope(folder.path(), "run --soup 64x64 -g 0 --rule R1/T3/C5/NM --json").output().unwrap());
    let counts = report["states"].as_object().unwrap();
    assert!(
        counts.len() == 4 && counts.values().all(|count| (400..620).contains(&count.as_u64().unwrap())),
        "{counts:?}"
    );
}

#[test]
fn a_torus_that_has_filled_up_is_identified() {
    let start = start(live(&[(0, 0)]), "R1/T1/C3/NN:T8,8");
    let identity = identify(&start, 100, &EngineSetup::default(), &Progress::default()).unwrap();
    assert_eq!((identity.behaviour, identity.settles_at), (Behaviour::StillLife, Some(8)));
}
