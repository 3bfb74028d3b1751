//! The pattern files that the releases saved open whole.
//! Their settings and recovery files are tested beside their readers, in `src`.

use std::path::{Path, PathBuf};

use lifescope::formats::{Format, ReadOptions, open, write};
use lifescope::life::{About, Pattern, Progress};

use crate::support::{GLIDER, json, lifescope, parse, shape};

const LATER: &str = "cbe6482/patterns";

fn fixture(folder: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(folder).join(name)
}

#[track_caller]
fn opened(folder: &str, name: &str) -> Pattern {
    let loaded = open(&fixture(folder, name), &ReadOptions::default()).unwrap();
    assert_eq!(loaded.notes, [""; 0], "{folder}/{name}");
    loaded.pattern
}

#[test]
fn a_pattern_saved_in_each_format_opens_with_all_that_the_format_holds() {
    let about = About {
        name: Some("Ship".into()),
        author: Some("Richard K. Guy".into()),
        comments: vec!["The smallest spaceship.".into(), "It moves at c/4.".into()],
    };
    let whole = Pattern {
        cells: shape(GLIDER, 2, 2),
        rule: "B36/S23".parse().unwrap(),
        generation: 18,
        about,
        ..Pattern::default()
    };
    let picture = Pattern { cells: shape(GLIDER, 0, 0), about: whole.about.clone(), ..Pattern::default() };
    let list = Pattern { cells: whole.cells.clone(), ..Pattern::default() };
    for (extension, expected) in [("rle", &whole), ("mc", &whole), ("cells", &picture), ("lif", &list)] {
        for name in [format!("ship.{extension}"), format!("ship.{extension}.gz")] {
            for folder in ["6bf060f", LATER] {
                assert_eq!(&opened(folder, &name), expected, "{folder}/{name}");
            }
        }
    }
}

#[test]
fn a_pattern_of_many_states_opens_with_them_and_with_its_rule() {
    let table = "@RULE Wheel\n@TABLE\nn_states:7\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,6\n";
    for (name, rule, file) in
        [("history", "LifeHistory", ""), ("generations", "345/2/7", ""), ("rule-file", "Wheel", table)]
    {
        let expected = parse(format!("#CXRLE Pos=-2,5 Gen=7\n#N Row\nx = 6, y = 1, rule = {rule}\nABCDEF!\n{file}"));
        assert_eq!((expected.cells.state_counts().len(), expected.rule.to_string().as_str()), (6, rule));
        for extension in ["rle", "mc", "rle.gz", "mc.gz"] {
            assert_eq!(opened(LATER, &format!("{name}.{extension}")), expected, "{name}.{extension}");
        }
    }
}

/// Each file is of a glider, with one label above where it started and one that flies with its middle cell.
/// An RLE that is written now has the cells of the board in its labels, so it shows where they were read.
#[test]
fn labels_stay_on_their_cells() {
    let folder = tempfile::tempdir().unwrap();
    for (name, corner, start, ship) in [
        ("labels-start.rle", "500,-300", "501 -303", "501 -299"),
        ("labels.rle", "510,-290", "501 -303", "511 -289"),
        ("labels.rle.gz", "510,-290", "501 -303", "511 -289"),
        ("labels.mc", "510,-290", "501 -303", "511 -289"),
        ("labels.cells", "0,0", "-9 -13", "1 1"),
        ("labels-board.rle", "1,15", "-8 2", "2 16"),
    ] {
        let words =
            [format!("Pos={corner} "), format!("LABEL {start} 8 \"start\""), format!("LABEL {ship} 8 \"ship\"")];
        std::fs::copy(fixture(LATER, name), folder.path().join("a.rle")).unwrap();
        // The second time, the file is one that was written now.
        for _ in 0..2 {
            json(&lifescope(folder.path(), "run a.rle -g 0 --engine cpu -o a.rle --json").output().unwrap());
            let text = std::fs::read_to_string(folder.path().join("a.rle")).unwrap();
            assert!(words.iter().all(|word| text.contains(word)), "{name}: {text}");
        }
        let mut text = Vec::new();
        write(&mut text, &opened(LATER, name), Format::Rle, &Progress::default()).unwrap();
        assert!(parse(text).about.comments[0].contains(&words[1]), "{name}");
    }
}
