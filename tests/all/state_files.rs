//! Files with many states: RLE, macrocell and MCell, their marks, and where their rule files come from.

use std::fs;
use std::path::Path;

use lifescope::formats::{Format, Loaded, ReadOptions, find_rule, open, read, write};
use lifescope::life::{Cells, Pattern, Point, Progress, Rect, Rule};
use proptest::prelude::*;
use serde_json::json;

use crate::families::{Family, random_states, rule, rules};
use crate::support::{assert_refused, json, lifescope, parse, seed, seeded};

/// A rule file in which state 1 becomes `next`, so that a run tells which file was used.
pub fn rule_file(name: &str, next: u8) -> String {
    format!(
        "@RULE {name}\nFor tests.\n@TABLE\nn_states:9\nneighborhood:vonNeumann\nsymmetries:none\n# Alone.\n\
         1,0,0,0,0,{next}\n"
    )
}

pub fn dot(rule: &str) -> String {
    format!("x = 1, y = 1, rule = {rule}\nA!\n")
}

/// The states that `run` counts after one generation.
pub fn states_after_a_step(folder: &Path, arguments: &str) -> serde_json::Value {
    let command = format!("run {arguments} -g 1 --engine reference --json");
    json(&lifescope(folder, &command).output().unwrap())["states"].clone()
}

fn load(text: impl AsRef<[u8]>) -> Result<Loaded, String> {
    read(text.as_ref(), &ReadOptions::default()).map_err(|error| error.to_string())
}

fn row(x: i64, y: i64, states: &[u8]) -> Cells {
    Cells::from_states((x..).zip(states).map(|(x, &state)| (Point::new(x, y), state)))
}

fn written(pattern: &Pattern, format: Format) -> (String, Vec<String>) {
    let mut text = Vec::new();
    let notes = write(&mut text, pattern, format, &Progress::default()).unwrap();
    (String::from_utf8(text).unwrap(), notes)
}

#[test]
fn every_family_is_read_back_as_it_was_written() {
    let mut all = [Family::Generations, Family::Marked, Family::LargerThanLife, Family::File].map(rules).concat();
    all.extend(["/2/256", "R2,C3,S4-6,9,B3,N*", "345/2/4:K90*,90"].map(rule));
    all.push(rule(&format!("R20,C0,S5,B6,NW{}", "01".repeat(41 * 41))));
    for name in ["Own", "WireWorld", "Maze:T200,200"] {
        all.push(Rule::from_file(name, &rule_file("Another", 2), None).unwrap());
    }
    for (seed, rule) in (seed()..).zip(all) {
        let area = Rect::at(Point::new(seed as i64 % 70 - 70, -33), 101, 70);
        let long_run = row(-9000, 37, &[(rule.states() - 1) as u8; 5000]);
        let cells = Cells::from_states([random_states(area, rule.states(), seed).states(), long_run.states()].concat());
        let pattern =
            Pattern { cells: cells.clipped(rule.board().area()), rule, generation: seed, ..Pattern::default() };
        for format in [Format::Rle, Format::Macrocell] {
            let (text, notes) = written(&pattern, format);
            let loaded = load(&text).unwrap_or_else(|error| panic!("{} as {format:?}: {error}", pattern.rule));
            let Pattern { cells, rule, generation, about, .. } = &loaded.pattern;
            assert_eq!((cells, generation, about), (&pattern.cells, &pattern.generation, &pattern.about), "{rule}");
            assert_eq!((rule.to_string(), rule.states()), (pattern.rule.to_string(), pattern.rule.states()));
            let is_past_golly = format == Format::Macrocell && rule.to_string().contains(",C");
            assert_eq!((notes.len(), &loaded.notes), (usize::from(is_past_golly), &vec![]), "{rule}: {notes:?}");
            assert_eq!(written(&loaded.pattern, format).0, text, "{rule}");
        }
    }
}

#[test]
fn letters_stand_for_the_states_that_golly_gives_them() {
    let expected = row(0, 0, &[0, 1, 2, 2, 15, 24, 25, 49, 217, 255, 0, 1]);
    for runs in [".A2BOXpAqAxAyObo!", ".A2BOX\npAqA\nxAyO\nbo!", ".A2BOXp\nAqAxAy\nO.A!"] {
        assert_eq!(parse(format!("x = 12, y = 1, rule = /2/256\n{runs}")).cells, expected, "{runs}");
    }
    let pattern = Pattern { cells: expected, rule: rule("/2/256"), ..Pattern::default() };
    assert!(written(&pattern, Format::Rle).0.ends_with("\nA2BOXpAqAxAyO.A!\n"));
    let macrocell = parse("[M2]\n#R /2/256\n1 0 0 2 255\n2 0 0 0 1\n");
    assert_eq!(macrocell.cells, row(0, 2, &[2, 255]));
    for (text, cause) in [
        ("x = 1, y = 1, rule = /2/3\nAB\nC!", "line 3: state 3 does not exist"),
        ("x = 1, y = 1, rule = /2/256\nyP!", "state 256 does not exist"),
        ("x = 1, y = 1, rule = /2/256\nAq", "cut short"),
        ("[M2]\n#R /2/3\n1 0 0 0 3\n", "line 3: state 3 does not exist"),
    ] {
        assert!(load(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn a_rule_keeps_its_commas_and_its_last_star() {
    for text in ["R2,C3,S4-6,9,B3,N*", "R5,C0,M1,S34..58,B34..45,NM:T40,30", "R2,C0,S,B3,NX", "B3/S23:K10*"] {
        let escaped = text.replace('*', "\\*");
        for header in [
            format!("x = 1, y = 1, rule = {text}"),
            format!("x = 1, y = 1, rule = {escaped}"),
            format!("**x = 1, y = 1, rule = {text}**"),
            format!("> rule = {text}, x = 1, y = 1"),
            format!("rule = {text}\nx = 1, y = 1"),
        ] {
            if !header.starts_with('*') || !text.contains(":K") {
                assert_eq!(load(format!("{header}\no!")).unwrap().pattern.rule, rule(text), "{header}");
            }
        }
    }
}

#[test]
fn marks_are_kept_unless_the_user_asks_for_two_states() {
    let kept = load("x = 5, y = 1, rule = LifeHistory\nABCDE!").unwrap();
    assert_eq!((kept.pattern.cells, kept.notes), (row(0, 0, &[1, 2, 3, 4, 5]), vec![]));
    assert_eq!(kept.pattern.rule.to_string(), "LifeHistory");
    assert_eq!(find_rule("LifeHistory", &ReadOptions::default()).unwrap(), kept.pattern.rule);

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), "x = 1, y = 1, rule = LifeHistory\nC!").unwrap();
    fs::write(folder.path().join("row.rle"), "x = 5, y = 1, rule = LifeHistory\nABCDE!").unwrap();
    fs::write(folder.path().join("wall.rle"), "x = 2, y = 1, rule = LifeSuper\nAF!").unwrap();
    let run = |arguments| lifescope(folder.path(), &format!("run {arguments} -g 0 --json")).output().unwrap();
    for (arguments, rule, population, words) in [
        ("row.rle --keep-marks=false", "B3/S23", 3, "dropped"),
        ("row.rle --rule B36/S23", "B36/S23", 3, "dropped"),
        ("wall.rle --keep-marks=false", "LifeSuper", 2, "kept"),
        ("--soup 2x2 --density 1 --rule LifeHistory --keep-marks=false", "B3/S23", 4, ""),
    ] {
        let output = run(arguments);
        assert_eq!((&json(&output)["rule"], &json(&output)["population"]), (&json!(rule), &json!(population)));
        assert!(String::from_utf8_lossy(&output.stderr).contains(words), "{arguments}");
    }
    assert_refused(&run("wall.rle --rule Life"), &["wall"]);
    for (arguments, states) in [
        ("a.rle --keep-marks=false", json!({})),
        ("a.rle", json!({"4": 1})),
        ("a.rle --keep-marks", json!({"4": 1})),
        ("a.rle --keep-marks --rule B/S0", json!({"1": 1})),
        ("blinker --rule LifeHistory --keep-marks=false", json!({"1": 3})),
        ("blinker --rule LifeHistory", json!({"1": 3, "2": 2})),
    ] {
        assert_eq!(states_after_a_step(folder.path(), arguments), states, "{arguments}");
    }
}

#[test]
fn a_two_state_format_says_that_it_loses_the_states() {
    for (name, alive) in [("LifeHistory", [1, 0, 1]), ("WireWorld", [1, 1, 1])] {
        let pattern = Pattern { cells: row(0, 0, &[1, 2, 3]), rule: rule(name), ..Pattern::default() };
        for format in [Format::Plaintext, Format::Life105, Format::Life106] {
            let (text, notes) = written(&pattern, format);
            assert!(notes[0].contains("the states above 1"), "{notes:?}");
            assert_eq!(parse(text).cells, row(0, 0, &alive));
        }
    }
}

#[test]
fn mcell_files_are_placed_and_run_as_golly_does() {
    let plain = parse("#MCell 4.20\n#GAME Generations\n#RULE /2/256\n#D Words\n#L .A2B\n#L aAjO\n");
    assert_eq!((plain.cells, plain.about.comments), (row(1, 0, &[1, 2, 2, 25, 255]), vec!["Words".to_owned()]));
    let torus = parse("#MCell 4.20\n#GAME Life\n#RULE 23/36\n#BOARD 10x6\n#WRAP 1\n#L 3A\n");
    assert_eq!((torus.cells, torus.rule), (row(-1, 0, &[1, 1, 1]), rule("B36/S23:T10,6")));
    let named = load("#MCell 4.00\n#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0\n#L CD").unwrap();
    assert_eq!((named.pattern.cells, named.pattern.rule), (row(0, 0, &[3, 1]), rule("WireWorld")));
    assert!(named.notes[0].contains("line 5"));
    let table = "#MCell 4.00\n#GAME Rules table\n#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    assert_eq!(load(format!("{table}\n#L CE")).unwrap().pattern.cells, row(0, 0, &[3, 5]));
    assert_eq!(load(format!("{table},\n#RULE 0,4\n#L CEH")).unwrap().pattern.cells, row(0, 0, &[5, 3, 4]));
    for (rest, cause) in [
        ("#GAME User DLL\n#RULE Hodge\n#L A", "User DLL"),
        ("#BOARD wide\n#L A", "line 2"),
        ("#L A?", "`?`"),
        ("#L A3", "middle of a run"),
        ("#L A\n2A\n#L A", "line 3"),
    ] {
        assert!(load(format!("#MCell 4.20\n{rest}")).unwrap_err().contains(cause), "{rest}");
    }
}

#[test]
fn a_rule_file_is_found_wherever_a_post_puts_it() {
    let (cells, file) = (dot("Own"), rule_file("Own", 2));
    let quoted: String = format!("{cells}{file}").lines().map(|line| format!("> {line}\n")).collect();
    for text in [
        format!("{cells}\n{file}"),
        format!("{cells}{file}").replace('\n', "\r\n"),
        format!("{cells}{}{file}", rule_file("Other", 3)),
        format!("{file}\n#N Dot\n{cells}"),
        format!("```\n{file}```\nAnd a pattern:\n```\n{cells}```\n"),
        format!("[code]{}[/code]\n[code]{}[/code]\nHave fun", cells.trim(), file.trim()),
        quoted,
    ] {
        let loaded = load(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((loaded.pattern.cells, loaded.pattern.rule.states(), loaded.notes), (row(0, 0, &[1]), 9, vec![]));
    }
    assert!(load(format!("{cells}{}", rule_file("Other", 2))).unwrap_err().contains("`Other`"));
    assert!(load(format!("{cells}{file}1,2,3\n")).unwrap_err().contains("line 11"));
    assert!(load(file).unwrap_err().contains("not a pattern"));
}

#[test]
fn nearer_rule_files_come_first() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let mut places = vec!["second", "first", "patterns"];
    if cfg!(target_os = "linux") {
        places.insert(0, "lifescope/rules");
    }
    places.iter().for_each(|place| fs::create_dir_all(root.join(place)).unwrap());
    let arguments = "patterns/a.rle --rules first --rules second";
    for name in ["Own", "WireWorld", "Maze"] {
        fs::write(root.join("patterns/a.rle"), dot(name)).unwrap();
        for (next, place) in (3..).zip(&places) {
            fs::write(root.join(place).join(format!("{name}.rule")), rule_file(name, next)).unwrap();
            assert_eq!(states_after_a_step(root, arguments), json!({next.to_string(): 1}), "{name} in {place}");
        }
        fs::write(root.join("patterns/a.rle"), dot(name) + &rule_file(name, 8)).unwrap();
        assert_eq!(states_after_a_step(root, arguments), json!({"8": 1}));
    }
    assert_eq!(states_after_a_step(root, "patterns/a.rle --rule Maze:T9,9"), json!({"8": 1}));
    assert!(states_after_a_step(root, "--soup 1x1 --density 1 --rule Own --rules first").get("1").is_none());
}

#[cfg(target_os = "linux")]
#[test]
fn gollys_rule_files_come_last_and_by_any_of_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir_all(root.join("golly/Rules")).unwrap();
    for (file, name, state) in [("JvN29", "jvn-29", "5"), ("A_B", "A/B", "5"), ("WireWorld", "WireWorld", "2")] {
        fs::write(root.join(format!("golly/Rules/{file}.rule")), rule_file(file, 5)).unwrap();
        fs::write(root.join("a.rle"), dot(name)).unwrap();
        assert_eq!(states_after_a_step(root, "a.rle"), json!({state: 1}), "{name}");
    }
}

#[test]
fn a_missing_rule_file_is_reported_with_the_places_that_were_searched() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("more")).unwrap();
    fs::write(folder.path().join("more/Nowhere.rule"), "@RULE Nowhere\n@COLORS\n1 0 0 0\n").unwrap();
    fs::write(folder.path().join("a.rle"), dot("Nowhere")).unwrap();
    let run = |arguments| lifescope(folder.path(), arguments).output().unwrap();
    let own_folder = folder.path().file_name().unwrap().to_str().unwrap();
    assert_refused(&run("run a.rle -g 0 --rules more"), &["Nowhere.rule", own_folder, "more (that one has no @TABLE"]);
    assert_refused(&run("run a.rle -g 0 --rules typo"), &["typo", "no such folder"]);
}

#[test]
fn a_saved_pattern_opens_away_from_its_rule_file() {
    let (here, there) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(here.path().join("a.rle"), dot("Own-One")).unwrap();
    fs::write(here.path().join("Own-One.rule"), rule_file("Own-One", 7).replace('\n', "\r")).unwrap();
    fs::write(here.path().join("Own-shared.rule"), "@RULE Own-shared\n@NAMES\n7 seventh\n").unwrap();
    assert_eq!(open(&here.path().join("a.rle"), &ReadOptions::default()).unwrap().pattern.rule.states(), 9);
    let save = |folder: &Path, arguments: &str, to: &str| {
        let mut command = lifescope(folder, &format!("run {arguments} -g 0 --engine reference --json --output"));
        json(&command.arg(there.path().join(to)).output().unwrap());
    };
    save(here.path(), "a.rle", "b.mc");
    // The file outlasts a save under another rule, too.
    save(there.path(), "b.mc --rule Life", "c.rle");
    save(there.path(), "c.rle --rule Own-One", "d.rle");
    for name in ["b.mc", "d.rle"] {
        assert_eq!(states_after_a_step(there.path(), name), json!({"7": 1}));
        let text = fs::read_to_string(there.path().join(name)).unwrap();
        assert_eq!((text.matches("@RULE").count(), text.matches("seventh").count()), (1, 1), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn damaged_files_are_read_within_their_rule_or_refused(
        sample in 0..4usize,
        changes in proptest::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = [
            format!("x = 3, y = 2, rule = Own\nA2H$.B!\n{}", rule_file("Own", 2)),
            "x = 3, y = 2, rule = /2/200\npA2wB$.C!".into(),
            "[M2]\n#R LifeHistory\n1 0 6 2 3\n2 1 0 0 1\n3 2 2 0 0\n".into(),
            "#MCell 4.20\n#GAME Generations\n#RULE /2/40\n#BOARD 9x9\n#L 2A.aB$C\n".into(),
        ][sample].clone().into_bytes();
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(Loaded { pattern, .. }) = load(&bytes) {
            prop_assert!(u16::from(pattern.cells.highest_state()) < pattern.rule.states());
        }
    }
}
