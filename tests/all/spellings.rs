//! Other ways to write a rule or a pattern: names, Catagolue's notations, MCell's files, and old rule files.

use lifescope::formats::{ReadOptions, read};
use lifescope::life::{Cells, Point, Rule};

use crate::families::rule;
use crate::support::*;

fn refusal(text: &str) -> String {
    read(text.as_bytes(), &ReadOptions::default()).unwrap_err().to_string()
}

#[test]
fn every_listed_name_opens_its_own_rule_in_a_header() {
    let lines = include_str!("../../assets/rules/names.txt").lines().filter(|line| !line.starts_with('#'));
    let mut count = 0;
    for (notation, names) in lines.map(|line| line.split_once('\t').unwrap()) {
        for name in names.split('\t') {
            assert_eq!(rule(name), rule(notation), "{name}");
            let in_header = parse(format!("x = 1, y = 1, rule = {name}:T400,400\no!")).rule;
            // An installed Golly has files of these names, which come first.
            let is_file = ["Banks-I", "Banks-III", "Caterpillars"].contains(&name);
            assert!(is_file || in_header == rule(&format!("{notation}:T400,400")), "{name} gave {in_header}");
            count += 1;
        }
    }
    assert!(count > 600);
    assert_ne!(rule("BoatLife"), rule("boatLife"));
    assert!(refusal("x = 1, y = 1, rule = Life 9999\no!").contains("Life 9999"));
}

#[test]
fn each_spelling_gives_its_rule() {
    for (text, notation) in [
        ("g4r2b4t6s3t8", "R2,C4,M1,S3..8,B4..6,NM"),
        ("r2b000030s0000f0", "R2,C0,S5-8,B5-6"),
        ("r1bb0s06z", "R1,C0,S0,2-3,B5-6,8"),
        ("R2,C0,M1,S0..3,B3..4,NN", "R2,C0,M1,S0..3,B3..4,NN"),
        ("g4b2os34h", "34/2o/4H"),
        ("B2o/S34/C4H", "34/2o/4H"),
        ("B45/S345LG5", "345/45/5L"),
        ("b13s1ht", "B13/S1HT"),
        ("S34/B45xl", "B45X/S34L"),
        ("B45/S345/C5LB", "345/45/5LB"),
        ("HighLife | Day & Night:T9,9", "B36/S23|B3678/S34678:T9,9"),
        ("life  3445", "B45/S34L"),
        ("bbm", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"),
        ("History", "LifeHistory"),
        ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ] {
        assert_eq!(rule(text).to_string(), notation);
    }
}

#[test]
fn z_is_alive_and_an_xlife_list_is_read() {
    assert_eq!(parse("x = 3, y = 3\nbz$2bx$3o!").cells, shape(GLIDER, 0, 0));
    for tag in ["#A", "#R"] {
        let pattern = parse(format!("#C a glider\n{tag}\n  0 -1\n  1  0\n -1  1\n  0  1\n  1  1\n"));
        assert_eq!((pattern.cells, pattern.about.comments), (shape(GLIDER, -1, -1), vec!["a glider".to_owned()]));
    }
    let padded = read(b"x = 3, y = 1\n3o2b$4b$".as_slice(), &ReadOptions::default()).unwrap();
    assert!(!padded.notes.concat().contains("larger"), "{:?}", padded.notes);
}

#[test]
fn an_mcell_file_takes_its_family_from_its_game() {
    let file = |game: &str, rule: &str, more: &str| format!("#MCell 4.00\n#GAME {game}\n#RULE {rule}\n{more}#L A\n");
    let rule_of = |game, rule, more| parse(file(game, rule, more)).rule.to_string();
    assert_eq!(rule_of("Vote for Life", "135\n#RULE 79", ""), "VoteForLife,13579");
    assert_eq!(rule_of("Weighted Life", "NN2,HI0,RS2,RB3", "#BOARD 9x8\n"), "WeightedLife,NN2,HI0,RS2,RB3:P9,8");
    assert_eq!(rule_of("Cyclic CA", "R1/T3/C3/NM", "#BOARD 9x8\n#WRAP 1\n"), "R1/T3/C3/NM:T9,8");
    assert_eq!(rule_of("Rules table", "1,0,1,0,0,0,1,0,0,0,0,0,0,0,0,1,1", ""), Rule::default().to_string());
    assert!(refusal(&file("1-D binary", "R1,W12", "")).contains("`1-D binary`"));

    let wrapped = parse(file("Life", "23/3", "#D a long\nline\n#D and more\n"));
    assert_eq!((wrapped.cells.population(), wrapped.about.comments.join(" ")), (1, "a long line and more".into()));
    assert!(refusal(&file("Life", "23/\n3", "#BOARD 9x9\n")).contains("wrapped"));

    // Its blocks begin at the board's corner, whether that is odd or even.
    for (board, from, to) in [("4x4", (-1, -1), (-2, -2)), ("6x8", (-1, -1), (0, -2))] {
        let ball = parse(file("Margolus", "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", &format!("#BOARD {board}\n")));
        let cell = |(x, y)| Cells::from_iter([Point::new(x, y)]);
        assert_eq!((&ball.cells, after(&ball.cells, &ball.rule.to_string(), 1)), (&cell(from), cell(to)), "{board}");
    }
}

#[test]
fn the_longest_rules_table_is_read_back_from_a_header() {
    let notation = format!("RulesTable,1,0,0{}", ",0,255,17,3,0,0,0,0,0,100".repeat(256));
    assert_eq!(parse(format!("x = 1, y = 1, rule = {notation}:T8,8\nA!")).rule, rule(&format!("{notation}:T8,8")));
}

#[test]
fn a_table_or_a_tree_file_is_found_after_a_rule_file_and_saved_with_its_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let put = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let population = |source: &str| {
        let command = format!("run {source} -g 1 --json --output later.rle");
        json(&lifescope(folder.path(), &command).output().unwrap())["population"].as_u64().unwrap()
    };
    let table =
        |symmetries: &str| format!("n_states:2\nneighborhood:vonNeumann\nsymmetries:{symmetries}\n0,1,0,0,0,1\n");
    put("dot.rle", "x = 1, y = 1, rule = Old\no!");
    put("Old.tree", "num_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n");
    assert_eq!(population("dot.rle"), 1);
    put("Old.table", &table("rotate4"));
    assert_eq!(population("dot.rle"), 5);
    put("Old.table", &table("rotate9"));
    assert_eq!(population("later.rle"), 9);
    assert_refused(&lifescope(folder.path(), "run dot.rle -g 1").output().unwrap(), &["Old.table", "line 3"]);
    assert_refused(&lifescope(folder.path(), "run Old.table -g 1").output().unwrap(), &["rule file of `Old`"]);
    put("Old.rule", &format!("@RULE Old\n@TABLE\n{}", table("none")));
    assert_eq!(population("dot.rle"), 2);
}

#[test]
fn a_rule_file_inside_a_pattern_may_bear_a_notation_that_golly_lacks() {
    let pattern =
        parse("x = 1, y = 1, rule = W45\nA!\n@RULE W45\n@TABLE\nn_states:7\nneighborhood:Moore\nsymmetries:none\n");
    assert_eq!(pattern.rule.states(), 7);
}

#[test]
fn an_everyday_word_beside_a_pattern_is_not_taken_for_a_rule() {
    let notes =
        |title: &str| read(format!("{title}\nx = 1, y = 1\no!").as_bytes(), &ReadOptions::default()).unwrap().notes;
    assert_eq!(notes("Simple Stream History"), [""; 0]);
    assert!(notes("Found in SnowLife").concat().contains("names the rule"));
}
