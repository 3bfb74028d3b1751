//! Text as people paste it: it reads as the clean pattern, or a note or a refusal says why not.

use std::io::Write;

use flate2::write::GzEncoder;
use lifescope::formats::{Format, Loaded, ReadOptions, read, write};
use lifescope::life::{Cells, Pattern, Point, Progress, Rect};
use proptest::prelude::*;

use crate::support::*;

const BOAT: &str = "2o$obo$bo!";

fn try_read(text: &str) -> Result<Loaded, String> {
    read(text.as_bytes(), &ReadOptions::default()).map_err(|error| error.to_string())
}

fn load(text: &str) -> Loaded {
    try_read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

/// Each text gives a boat at the origin under `rule`, and no note.
fn assert_boats(rule: &str, texts: &[&str]) {
    let clean = (shape(BOAT, 0, 0), rule.to_owned(), Vec::new());
    let outcome = |text: &str| try_read(text).map(|it| (it.pattern.cells, it.pattern.rule.to_string(), it.notes));
    let wrong = texts.iter().map(|text| (text, outcome(text))).filter(|(_, outcome)| outcome.as_ref() != Ok(&clean));
    let wrong: Vec<String> = wrong.map(|(text, outcome)| format!("{text:?} gave {outcome:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_header_is_found_whatever_surrounds_it() {
    assert_boats(
        "B36/S23",
        &[
            "```x = 3, y = 3, rule = B36/S23\n2o$obo$bo!```",
            "```rle\nx = 3, y = 3, rule = B36/S23\n2o$obo$bo!\n```\nNice, no?",
            "```rle x = 3, y = 3, rule = B36/S23 2o$obo$bo!```",
            "`x = 3, y = 3, rule = B36/S23`\n`2o$obo$bo!`",
            "x = 3, y = 3, rule = B36/S23\n```text\n2o$obo$bo!\n```",
            "||x = 3, y = 3, rule = B36/S23\n2o$obo$bo!||",
            "**x = 3, y = 3, rule = B36/S23**\n**2o$obo$bo!**",
            "“x = 3, y = 3, rule = B36/S23\n2o$obo$bo!”",
            "- x = 3, y = 3, rule = B36/S23\n- 2o\\$obo\\$bo\\!",
            "On Monday Ada wrote:\n> > x = 3, y = 3,\n> > rule = B36/S23\n> > 2o$obo$\n> > bo!\n\n-- \nBen",
            "[12:30] ada: have a look: x = 3, y = 3, rule = B36/S23\n2o$obo$bo!",
            "So here it is: x\n= 3, y = 3, rule = B36/S23 2o$obo$bo!",
            "[quote=ada][code]x = 3, y = 3, rule = B36/S23\n2o$obo$bo![/code][/quote]",
            "#N Boat x = 3, y = 3, rule = B36/S23 2o$obo$bo!",
            "rule=B36/S23,y=3,x=3\n2o$obo$bo!",
            "y = 3, x = 3, rule: \"B36/S23\"\n2o$obo$bo!",
            "Rule: HighLife\n2o$obo$bo!",
            "x = 3, y = 3\n#C between\nrule = B36/S23\n2o$obo$bo!",
            "rule = B36/S23\nOO.\nO.O\n.O.",
        ],
    );
}

#[test]
fn a_header_may_be_wrapped_at_any_character() {
    let header = "x = 13, y = 11, rule = B2n36/S23-q:T20,20";
    let clean = parse(format!("{header}\n{BOAT}"));
    for at in 1..header.len() {
        let text = format!("{}\n{}\n{BOAT}", &header[..at], &header[at..]);
        assert_eq!(load(&text).pattern, clean, "{text:?}");
    }
}

#[test]
fn cells_with_no_header_are_found_whatever_surrounds_them() {
    assert_boats(
        "B3/S23",
        &[
            "`2o$obo$bo!`",
            "```2o$obo$bo!```",
            "Here: 2o$obo$\nbo!",
            "bob: try (2o$obo$bo!) some time",
            "2o\n$ob\no$b\no!",
            "OO-\nO-O\n-O-",
            "XX_\nX_X\n_X_",
            "##.\n#.#\n.#.",
            "■■□\n■□■\n□■□",
            "🟩🟩⬛\n🟩⬛🟩\n⬛🟩⬛",
            "\\*\\*.\n\\*.\\*\n.\\*.",
            "```OO.\nO.O\n.O.``` is a boat",
            "**OO.\nO.O\n.O.**",
            "- OO.\n- O.O\n- .O.",
            "\"OO\nO O\n O\"",
            "A boat\n-----\nOO.\nO.O\n.O.\nIt is still",
            "Like this: OO.\nO.O\n.O.",
            "Like this: OO\nO O\n O",
            "Try: [code]OO.\nO.O\n.O.[/code]",
            "OO…\nO.O\n.O…",
            "See: #Life 1.06\n0 0\n1 0\n0 1\n2 1\n1 2\nThanks",
            "```#Life 1.05\n#P 0 0\n**\n*.*\n.*```",
        ],
    );
    assert_eq!(load("#CXRLE\nPos=4,5\n2o$obo$bo!").pattern.cells, shape(BOAT, 4, 5));
    assert_eq!(load("…O\nO").pattern.cells, shape("3bo$o!", 0, 0));
}

#[test]
fn a_catagolue_code_brings_its_rule() {
    assert_boats(
        "B36/S23",
        &[
            "xs5_352/b36s23",
            "xs5_352/B36/S23",
            "https://catagolue.hatsya.com/object/xs5_352/b36s23",
            "I found <https://catagolue.appspot.com/object/xs5_352/b36s23/C1?x=1> today.",
            "[xs5_352](https://catagolue.hatsya.com/object/xs5_352/b36s23).",
            "`xs5\\_352/b36s23`",
        ],
    );
    assert_boats("B2n3/S23-q", &["x = 3, y = 3, rule = leaplife\n2o$obo$bo!", "xs5_352/b2n3s23-q"]);
}

#[test]
fn what_is_left_out_is_named_in_a_note() {
    let cases = [
        ("x = 3, y = 3\n2o$obo$bo", 5, "on line 2 with no `!`"),
        ("x = 3, y = 3, rule = B3/S23\n2o$obo$bo\n\nThanks for looking", 5, "on line 2 with no `!`"),
        ("x = 9, y = 9\noo$\nobo$\nbo$", 5, "at 3 x 3 of the header's 9 x 9"),
        ("x = 3, y = 3\n2o$obo$bo\nbob", 6, "larger than the header's"),
        ("x = 3, y = 3\n2o$obo$bo!\n\nx = 3, y = 1\n3o!", 5, "a second pattern starts at line 4"),
        ("2o$obo$bo! or 2o$2o!", 5, "a second pattern starts at line 1"),
        ("2o$obo$bo!\nx = 3, y = 1\n3o!", 5, "a second pattern starts at line 2"),
        ("!Name: Boat\nOO.\nO.O\n.O.\n!Name: Block\nOO\nOO", 5, "a second pattern starts at line 5"),
        ("OO.\nO.O\n.O.\nand then:\nOO\nOO", 5, "a second pattern starts at line 5"),
        ("xs5_352\nxs4_33", 5, "a second pattern starts at line 2"),
        ("#Life 1.06\n0 0\n#Life 1.06\n5 5", 1, "a second pattern starts at line 3"),
        ("x is 3, y = 3 or so\nand then\n2o$obo$bo!", 5, "was not read, on line 1"),
        ("This one is for HighLife.\n2o$obo$bo!", 5, "line 1 names the rule B36/S23"),
        ("OO.\nO.O\n.O.\nunder B2/S", 5, "line 4 names the rule B2/S"),
        ("!It needs rule = B2/S\nOO.\nO.O\n.O.", 5, "line 1 names the rule B2/S"),
        ("rule = B2/S\nx = 3, y = 3, rule = B3/S23\n2o$obo$bo!", 5, "line 1 names the rule B2/S"),
        ("xx.\nx.x\n.o.", 5, "`o` on line 3"),
        ("⬛⬛⬜\n⬛⬜⬛\n⬜⬛⬜", 5, "black squares"),
        ("OO. O.O .O.", 5, "line 1 was read as one row"),
    ];
    for (text, population, words) in cases {
        let Loaded { pattern, notes, .. } = load(text);
        assert_eq!(pattern.cells.population(), population, "{text:?}");
        assert!(notes.len() == 1 && notes[0].contains(words), "{text:?}: {notes:?}");
    }
    let Loaded { pattern, notes, .. } = load("x = 3, y = 3\n2o$obo$bo\nx = 3, y = 1\n3o!");
    assert_eq!((pattern.cells.population(), notes.len()), (5, 2));
    assert!(notes[0].contains("no `!`") && notes[1].contains("a second pattern starts at line 3"), "{notes:?}");
}

#[test]
fn a_refusal_names_the_true_cause() {
    let cases = [
        ("x = 3, y = 3\n2o$obo$", "cut short: the RLE stops on line 2 with no `!`, at 3 x 2 of the header's 3 x 3"),
        ("x = 3, y = 3\n2o$obo$b", "cut short"),
        ("x = 3, y = 3, rule = B3/S23", "cut short"),
        ("0O.\nO.O\n.O.", "line 1: the digit `0`"),
        ("OQ.\nO.O\n.O.", "line 1: `Q`"),
        ("OQ\nOO", "line 1: `Q`"),
        ("OO\nOQ", "line 2: `Q`"),
        ("#q.\n#.#\n.#.", "line 1: `q`"),
        ("Try x = 3, y = 3, rule = Nonesuch\n2o$obo$bo!", "line 1: rule `Nonesuch`"),
        ("x = 3, y = 3, rule = B3/S232o$obo$bo!", "runs on into the cells"),
        ("Try x = 3, y = 3 some time", "line 1: no pattern found: this could be an RLE header"),
        ("https://example.org/patterns/xs4_33.rle", "not fetched"),
        ("xs5_352/b9s23", "rule `b9s23`"),
    ];
    for (text, words) in cases {
        let message = try_read(text).unwrap_err();
        assert!(message.contains(words), "{text:?}: {message}");
    }
}

#[test]
fn the_command_line_takes_codes_and_checks_their_prefix() {
    let folder = tempfile::tempdir().unwrap();
    let run = |source: &str| {
        lifescope(folder.path(), &format!("run {source} --generations 0 --engine reference --json")).output().unwrap()
    };
    let cases = [
        ("https://catagolue.hatsya.com/object/xq4_153/b36s23", "B36/S23", ""),
        ("xp2_7/b3s23", "B3/S23", ""),
        (
            "xp4_153",
            "B3/S23",
            "means an oscillator of period 4, but under B3/S23 this pattern is a spaceship of period 4",
        ),
        ("xp4_7", "B3/S23", "is an oscillator of period 2"),
        ("xs4_33/b2s", "B2/S", "means a still life, but under B2/S this pattern is not"),
        ("xq4_153 --rule B/S", "B/S", "dies out"),
    ];
    for (source, rule, words) in cases {
        let output = run(source);
        assert_eq!(json(&output)["rule"], rule);
        let notes = String::from_utf8_lossy(&output.stderr);
        assert!(notes.contains(words) && notes.contains("prefix") != words.is_empty(), "{source}: {notes}");
    }
    assert_refused(&run("https://example.org/glider.rle"), &["not fetched"]);
}

#[test]
fn comments_and_other_text_have_limits() {
    let samples = [
        ("#C words\n", "x = 1, y = 1\no!".to_owned()),
        ("!words\n", "O".into()),
        ("#D words\n", "0 0".into()),
        ("#C words\n", "*$".into()),
    ];
    for ((comment, cells), first) in samples.into_iter().zip(["", "", "#Life 1.06\n", "[M2]\n"]) {
        let Loaded { pattern, notes, .. } = load(&format!("{first}{}{cells}", comment.repeat(100_001)));
        assert_eq!((pattern.cells.population(), pattern.about.comments.len()), (1, 100_000));
        assert!(notes.len() == 1 && notes[0].contains("limit"), "{notes:?}");
    }
    let long = load(&format!("#C {}\nx = 1, y = 1\no!", "a".repeat(5 << 20)));
    assert!(long.pattern.about.comments.is_empty() && long.notes[0].contains("4 MiB"));
    assert!(load(&format!("x = 1, y = 1\no!\n{}", "a".repeat(5 << 20))).notes[0].contains("4 MiB"));
    assert!(try_read(&format!("{}{BOAT}", "some words\n".repeat(10_001))).unwrap_err().contains("limit"));

    for line in ["#C words\n", "\n", "some words\n"] {
        let mut encoder = GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(line.repeat((1 << 20) / line.len()).as_bytes()).unwrap();
        let packed = encoder.finish().unwrap().repeat(200);
        let message = read(&packed[..], &ReadOptions::default()).unwrap_err().to_string();
        assert!(message.contains("not cells") && message.contains("16 MiB"), "{message}");
    }
}

/// One thing that happens to a text on its way through a chat, a forum or a mail.
#[derive(Clone, Debug)]
enum Change {
    Around(&'static str, &'static str),
    EachLine(&'static str, &'static str),
    Escape,
    WrapAtSpaces(usize),
}

impl Change {
    fn apply(&self, text: &str) -> String {
        match *self {
            Self::Around(before, after) => format!("{before}{text}{after}"),
            Self::EachLine(before, after) => {
                text.lines().map(|line| format!("{before}{line}{after}")).collect::<Vec<_>>().join("\n")
            }
            Self::Escape => text.replace('$', "\\$").replace('*', "\\*").replace('_', "\\_"),
            Self::WrapAtSpaces(width) => {
                text.lines().map(|line| wrap(line.trim_end(), width)).collect::<Vec<_>>().join("\n")
            }
        }
    }
}

fn wrap(line: &str, width: usize) -> String {
    match line.match_indices(' ').map(|(at, _)| at).find(|&at| at >= width) {
        Some(at) => format!("{}\n{}", &line[..at], wrap(&line[at + 1..], width)),
        None => line.into(),
    }
}

fn change() -> impl Strategy<Value = Change> {
    let around = [
        ("```", "```"),
        ("```text\n", "\n```"),
        ("`", "`"),
        ("||", "||"),
        ("**", "**"),
        ("\"", "\""),
        ("‘", "’"),
        ("[code]", "[/code]"),
        ("Try this: ", ""),
        ("[09:41] ada: ", ""),
        ("ada — Today at 9:41 PM\n", ""),
        ("Hello all,\n\n", "\n\nBest wishes,\nAda"),
        ("", "\nFound last night"),
    ];
    let each_line = [("> ", ""), (">", ""), ("    ", "  "), ("`", "`"), ("- ", ""), ("* ", "")];
    prop_oneof![
        6 => prop::sample::select(around.to_vec()).prop_map(|(before, after)| Change::Around(before, after)),
        2 => prop::sample::select(each_line.to_vec()).prop_map(|(before, after)| Change::EachLine(before, after)),
        1 => Just(Change::Escape),
        1 => (15..40usize).prop_map(Change::WrapAtSpaces),
    ]
}

/// A valid text in each format that is read.
fn clean_text() -> impl Strategy<Value = String> {
    let rules = ["B3/S23", "B36/S23", "B2/S", "B2-a/S12", "B2/S34H", "B3/S23:T20,20", "B3/S23:K20*,20"];
    (prop::sample::select(rules.to_vec()), 3..9i64, 3..9i64, any::<u64>(), 0..8).prop_map(
        |(rule, right, bottom, seed, form)| {
            let area = Rect::new(0, 0, right, bottom);
            let cells = soup(area, 0.5, seed).blend(&shape("2o$2o!", 0, 0), lifescope::life::Blend::Or);
            let pattern = Pattern { cells, rule: rule.parse().unwrap(), ..Pattern::default() };
            let written = |format| {
                let mut text = Vec::new();
                write(&mut text, &pattern, format, &Progress::default()).unwrap();
                String::from_utf8(text).unwrap().trim_end().to_owned()
            };
            let without_lines = |text: String, count: usize| text.splitn(count + 1, '\n').last().unwrap().to_owned();
            match form {
                0 => written(Format::Rle),
                1 => without_lines(written(Format::Rle), 1),
                2 => without_lines(written(Format::Rle), 2),
                3 => written(Format::Macrocell),
                4 => written(Format::Life106),
                5 => format!("#Life 1.05\n#R {rule}\n#P -2 -2\n{}", picture(&pattern.cells, area, '*')),
                6 => format!("{}{}", ["", "!Name: Soup\n"][seed as usize % 2], picture(&pattern.cells, area, 'O')),
                _ => format!("xq4_153/{}", rule.split(':').next().unwrap().to_lowercase().replace('/', "")),
            }
        },
    )
}

fn picture(cells: &Cells, area: Rect, alive: char) -> String {
    let row = |y| (0..=area.right).map(|x| if cells.contains(Point::new(x, y)) { alive } else { '.' }).collect();
    (0..=area.bottom).map(row).collect::<Vec<String>>().join("\n")
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn decoration_gives_the_clean_pattern_a_note_or_a_refusal(
        clean in clean_text(),
        changes in proptest::collection::vec(change(), 1..4),
    ) {
        let expected = load(&clean);
        prop_assert_eq!(&expected.notes, &Vec::<String>::new());
        let essence = |pattern: Pattern| (pattern.cells, pattern.rule, pattern.generation);
        let text = changes.iter().fold(clean, |text, change| change.apply(&text));
        let outcome = try_read(&text);
        // A reader that refused everything would pass, so one layer of anything but stars and bullets must be read.
        let must_be_clean = match changes[..] {
            [Change::Around(before, _) | Change::EachLine(before, _)] => !before.starts_with(['*', '-']),
            _ => false,
        };
        prop_assert!(!must_be_clean || outcome.as_ref().is_ok_and(|it| it.notes.is_empty()), "{text}\n{outcome:?}");
        if let Ok(Loaded { pattern, notes, .. }) = outcome && notes.is_empty() {
            prop_assert_eq!(essence(pattern), essence(expected.pattern), "{}", text);
        }
    }
}
