//! Input that could pass for another pattern than it is: it is read right, or refused with its cause.

use std::fs;

use lifescope::formats::{Format, Loaded, ReadError, ReadOptions, RuleChoice, open, read, write};
use lifescope::life::{About, Pattern, Progress, Rect, Rule};
use serde_json::json;

use crate::state_files::{dot, rule_file, states_after_a_step};
use crate::support::*;

fn load(text: impl AsRef<[u8]>) -> Result<Loaded, ReadError> {
    read(text.as_ref(), &ReadOptions::default())
}

fn load_what_there_is(text: &str) -> Loaded {
    let mut options = ReadOptions::default();
    options.accepts_cut_short = true;
    read(text.as_bytes(), &options).unwrap()
}

fn refusal(text: &str) -> String {
    load(text).map(|loaded| panic!("{text:?} gave {loaded:?}")).unwrap_or_else(|error| error.to_string())
}

fn written(pattern: &Pattern, format: Format) -> String {
    let mut text = Vec::new();
    write(&mut text, pattern, format, &Progress::default()).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_macrocell_that_is_cut_anywhere_is_refused() {
    for rule in ["B3/S23", "LifeHistory"] {
        let cells = soup(Rect::new(-90, -3, 90, 0), 0.1, 1);
        let text = written(&Pattern { cells, rule: rule.parse().unwrap(), ..Pattern::default() }, Format::Macrocell);
        for end in text.find('\n').unwrap()..text.len() - 1 {
            let outcome = load(&text[..end]);
            let is_named = matches!(outcome, Err(ReadError::CutShort(_)));
            assert!(is_named || outcome.is_err() && !text[..end].ends_with('\n'), "{}\n{outcome:?}", &text[..end]);
        }
    }
}

#[test]
fn a_cut_macrocell_of_another_program_is_told_by_its_tree() {
    let parts = "[M2]\n**$**$\n4 1 0 0 1\n*$\n";
    for text in [parts, "[M2] (golly 4.2)\n*$\n", "[M2] (Lifescope)\n*$\n4 1 0 0 1\n", "[M2]\n*$\n4 1 0"] {
        assert!(matches!(load(text), Err(ReadError::CutShort(_))), "{text}");
    }
    let largest = load_what_there_is(parts);
    assert!(largest.pattern.cells.population() == 8 && largest.notes[0].contains("cut short"));
    let spare_leaf = load("[M2]\n**$\n*$\n4 2 0 0 2\n").unwrap();
    assert!(spare_leaf.pattern.cells.population() == 2 && spare_leaf.notes[0].contains("left out"));
    let timeline = load("[M2]\n#FRAMES 2 0 2^0\n*$\n4 1 0 0 0\n#FRAME 0 2\n4 1 0 0 1\n#FRAME 1 3\n").unwrap();
    assert_eq!((timeline.pattern.cells.population(), timeline.notes), (2, vec![]));
}

#[test]
fn an_rle_that_is_cut_is_refused_before_its_last_row_and_has_a_note_in_it() {
    let text = written(&Pattern { cells: classic("pulsar", 0, 0), ..Pattern::default() }, Format::Rle);
    let last_row = text.rfind('$').unwrap() + 1;
    for end in text.find("B3/S23").unwrap() + 6..=text.rfind('!').unwrap() {
        match load(&text[..end]) {
            Ok(loaded) => assert!(end > last_row && loaded.notes[0].contains("no `!`"), "{}", &text[..end]),
            Err(ReadError::CutShort(_)) => {
                assert!(load_what_there_is(&text[..end]).notes.concat().contains("cut short"));
            }
            Err(error) => panic!("{}: {error}", &text[..end]),
        }
    }
    assert_eq!(load_what_there_is("x = 3, y = 3\n2o$obo$2").pattern.cells, shape("2o$obo!", 0, 0));
}

#[test]
fn a_script_is_never_read_as_a_pattern() {
    for script in [
        "-- A block\n--\nlocal size = 2\nprint(size)\n",
        "x = 3\nprint(x)\n",
        "--[[\nx = 2, y = 2\n2o$2o!\n]]\nlocal g = golly()\n",
        "# A block\nfrom glife import *\nblock = pattern(\"\"\"\n**\n**\n\"\"\")\n",
        "import golly as g\nrle = '''\nx = 2, y = 2, rule = B3/S23\n2o$2o!\n'''\n",
        "g.putcells(g.parse('2o$2o!'))",
        "def draw():\n    return 'xs4_33'\n",
    ] {
        assert!(refusal(script).contains("Lua or Python script"), "{script}");
    }
    assert!(refusal("Hello\n--\nAda").contains("no pattern"));
    for post in [
        "```\nimport golly as g\n```\nIt makes:\n```\n2o$2o!\n```",
        "[code]local g = golly()[/code]\n[code]x = 2, y = 2\n2o$2o![/code]",
        "x = 2, y = 2\n2o$2o!\nMade by:\nlocal g = golly()",
        "Block(s) from a local soup\nimport it and see\n2o$2o!",
    ] {
        assert_eq!(parse(post).cells, shape(BLOCK, 0, 0), "{post}");
    }
}

#[test]
fn an_embedded_rule_gives_way_to_the_file_that_the_user_names() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let saved = root.join("saved.rle");
    fs::write(&saved, dot("Own") + &rule_file("Own", 2)).unwrap();
    fs::create_dir(root.join("more")).unwrap();
    fs::write(root.join("more/Own.rule"), rule_file("Own", 4)).unwrap();
    let open_with = |choice| {
        let mut options = ReadOptions::default();
        options.rule_choice = choice;
        open(&saved, &options).unwrap()
    };

    fs::write(root.join("Own.rule"), rule_file("Own", 2).replace("For tests.", "Other words.")).unwrap();
    let alike = open_with(None);
    assert_eq!((alike.rule_conflict, alike.notes), (None, vec![]));

    fs::write(root.join("Own.rule"), rule_file("Own", 3)).unwrap();
    let unsettled = open_with(None);
    assert!(unsettled.rule_conflict.unwrap().place.ends_with("Own.rule") && unsettled.notes[0].contains("differs"));
    for (choice, next) in [(RuleChoice::Embedded, 2), (RuleChoice::Separate, 3)] {
        let Loaded { pattern, notes, rule_conflict, .. } = open_with(Some(choice));
        assert_eq!((rule_conflict, notes), (None, vec![]));
        assert!(written(&pattern, Format::Rle).contains(&format!("1,0,0,0,0,{next}")));
    }
    for (arguments, next) in [("", "2"), ("--rule Own --rules .", "3"), ("--rule Own --rules more", "4")] {
        assert_eq!(states_after_a_step(root, &format!("saved.rle {arguments}")), json!({next: 1}), "{arguments}");
    }
}

#[test]
fn a_library_pattern_or_a_soup_gets_the_note_for_cells_outside_the_board() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let output = lifescope(folder.path(), &format!("run {arguments} -g 0 --engine reference --json")).output();
        let output = output.unwrap();
        (json(&output)["population"].as_u64().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    for source in ["gosper-glider-gun", "--soup 16x16", "--soup 16x16 --symmetry D8"] {
        let (whole, notes) = run(&format!("{source} --rule B3/S23:T40,40"));
        assert_eq!(notes, "");
        let (left, notes) = run(&format!("{source} --rule B3/S23:T10,10"));
        assert!(
            notes.contains(&format!("{} live cells outside the board T10,10 were dropped", whole - left)),
            "{notes}"
        );
    }
    assert!(run("--soup 10000x10000 --rule B3/S23:T10,10").1.contains("about 49999950 live cells"));
}

#[test]
fn an_unknown_name_is_not_taken_for_a_known_one_that_it_starts_with() {
    let names = ["Life 3999", "Conway+++", "Conway-", "2x2 9", "Vote 4/9", "Bugs R33", "Snowflakes (Mine)", "Life²"];
    for name in names.into_iter().chain(["B - heron", "Maze with Cats", "WireWorld 2"]) {
        assert!(name.parse::<Rule>().is_err(), "{name}");
        for text in [
            format!("x = 3, y = 1, rule = {name}\n3o!"),
            format!("x = 3, y = 1, rule = {name} 3o!"),
            format!("rule = {name}\n3o!"),
            format!("[M2]\n#R {name}\n***$\n"),
        ] {
            assert!(refusal(&text).contains(&format!("rule `{}", name.trim_end_matches(')'))), "{}", refusal(&text));
        }
    }
    for text in ["rule = Life 2o$2o!", "rule = Conway's Life 2o\n$2o!", "rule = game-of-life\n2o$2o!"] {
        let pattern = parse(format!("x = 2, y = 2, {text}"));
        assert_eq!((pattern.cells, pattern.rule), (shape(BLOCK, 0, 0), Rule::default()), "{text}");
    }
}

#[test]
fn a_header_that_mail_has_encoded_is_named_as_the_cause() {
    for header in [
        "x =3D 2, y =3D 2, rule =3D B36/S23",
        "x=3D2,y=3D2",
        "> Try x =3D 2, y =3D 2, rule =3D B36/S2=\n3",
        "rule =3D LifeHistory",
        "#CXRLE Pos=3D1,1\nx=20=3D=202,=20y=20=3D=202",
    ] {
        assert!(refusal(&format!("{header}\n2o$2o!")).contains("mail has mangled"), "{header}");
    }
    assert_eq!(parse("#C Mail once made x =3D 2 of this.\nx=2,y=2\n2o$2o!").cells, shape(BLOCK, 0, 0));
}

#[test]
fn a_macrocell_with_no_nodes_is_never_taken_for_empty_in_silence() {
    assert!(refusal("[M2] (golly 2.0)\n#R B3/S23\n#C A breeder.\n").contains("cut short"));
    assert!(load("[M2] (golly 2.0)\n#R B3/S23\n").unwrap().notes[0].contains("no nodes"));
    let named = Pattern { about: About { name: Some("Nothing".into()), ..About::default() }, ..Pattern::default() };
    for text in [written(&named, Format::Macrocell), "[M2] (Lifescope)\n#R B3/S23\n#N Nothing\n".into()] {
        let Loaded { pattern, notes, .. } = load(text).unwrap();
        assert_eq!((pattern, notes), (named.clone(), vec![]));
    }
}

#[test]
fn a_second_pattern_keeps_its_name_and_comments_to_itself() {
    let firsts = ["x = 1, y = 1\no!", "x = 1, y = 1\no", "[M2]\n*$", "#Life 1.05\n#R 23/36\n*", "#MCell 4.20\n#L A"];
    let seconds = [
        "#N Two\n#O Ben\n#C Second.\nx = 2, y = 2\n2o$2o!\n#C More.",
        "#N Two\n#O Ben\n\n#C Second.\nx = 2, y = 2\n2o$2o!",
        "[M2]\n#N Two\n#O Ben\n**$**$",
    ];
    for (first, second) in firsts.into_iter().flat_map(|first| seconds.map(|second| (first, second))) {
        if first.ends_with('o') && second.starts_with('[') {
            continue;
        }
        for gap in ["\n", "\n\n"] {
            let both = load(format!("{first}{gap}{second}")).unwrap();
            assert_eq!(both.pattern, parse(first), "{first}{gap}{second}");
            assert!(both.notes.last().unwrap().contains("a second pattern"), "{:?}", both.notes);
        }
    }
    assert_eq!(parse(format!("x = 1, y = 1\no!\n#C First.\n\n{}", seconds[0])).about.comments, ["First."]);
}

#[test]
fn names_and_comments_keep_every_character() {
    assert_eq!(parse(b"#C Conway\x92s \x93gun\x94\nx = 1, y = 1\no!").about.comments, ["Conway’s “gun”"]);
    assert_eq!(parse(b"#O Ren\xe9 M\xfcller\nx = 1, y = 1\no!").about.author.unwrap(), "René Müller");
    let words = "می\u{200c}خواهم 👩\u{200d}🔬 10\u{a0}cells, \u{2212}1, glider\u{ad}gun\u{200f}";
    let about = About { name: Some(words.into()), author: Some(words.into()), comments: vec![words.into()] };
    let pattern = Pattern { cells: shape(BLOCK, 0, 0), about, ..Pattern::default() };
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life105] {
        assert_eq!(parse(written(&pattern, format)), pattern, "{format:?}");
    }
    let pasted = format!(
        "\u{a0}#CXRLE\u{a0}Pos=\u{2212}2,0\n#N\u{a0}{words}\nx\u{a0}= 2, y = 2\n\u{200b}2o$\u{ad}2o!\n{words}\n"
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), &pasted).unwrap();
    let saved = lifescope(folder.path(), "run a.rle -g 0 --engine reference --output -").output().unwrap().stdout;
    assert_eq!(parse(&saved).cells, shape(BLOCK, -2, 0));
    assert_eq!(String::from_utf8(saved).unwrap().matches(words).count(), 2);
}
