//! Zip bundles: what is taken from them, and how damaged and oversized ones are refused.

use std::fs;
use std::io::{Cursor, Write};

use lifescope::formats::{ReadOptions, read};
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::state_files::{dot, rule_file, states_after_a_step};
use crate::support::{parse, shape};

fn zip(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        writer.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        writer.write_all(contents.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn refusal(bytes: &[u8]) -> String {
    read(bytes, &ReadOptions::default()).unwrap_err().to_string()
}

#[test]
fn a_bundle_gives_its_pattern_under_its_own_rule_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = zip(&[
        ("__MACOSX/deep/._a dot.rle", "\0\0".into()),
        ("old/Own.rule", rule_file("Own", 3)),
        ("deep/a dot.RLE", dot("Own")),
        ("deep/Own.rule", rule_file("Own", 4)),
        ("../Spare.rule", rule_file("Spare", 5)),
        ("Own.ruel", "stray".into()),
        ("read me.txt", "OO".into()),
        ("init.lua", "error()".into()),
    ]);
    fs::write(folder.path().join("bundle"), bundle).unwrap();
    fs::write(folder.path().join("Own.rule"), rule_file("Own", 6)).unwrap();
    assert_eq!(states_after_a_step(folder.path(), "bundle"), json!({"4": 1}));
    assert_eq!(states_after_a_step(folder.path(), "bundle --rule Spare"), json!({"5": 1}));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_bundle_that_cannot_be_opened_says_what_it_holds() {
    let cases = [
        (zip(&[("draw.lua", "")]), &["no pattern", "draw.lua"][..]),
        (zip(&[("", ""); 0]), &["no pattern", "empty"]),
        (zip(&[("a.rle", "o!"), ("b/c.mc", "[M2]")]), &["2 patterns", "a.rle", "b/c.mc"]),
        (zip(&[("a.rle", "x = 1, y = 1\no?!")]), &["a.rle", "line 2"]),
        (zip(&[("a.rle", dot("Absent"))]), &["Absent.rule", "the zip"]),
        (zip(&[("a.rle", dot("Own")), ("r/Own.rule", rule_file("Own", 9))]), &["r/Own.rule", "line 8"]),
        (zip(&[("a.rle", zip(&[("b.rle", "o!")]))]), &["a zip inside"]),
    ];
    for (bundle, words) in cases {
        let message = refusal(&bundle);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_position_below_the_comments_is_ignored_in_a_bundle_or_with_many_states() {
    let early = "#CXRLE Pos=5,7\n#C Words\nx = 1, y = 1\no!";
    let late = "#C Words\n#CXRLE Pos=5,7\nx = 1, y = 1\no!";
    assert_eq!(parse(zip(&[("a.rle", early)])).cells, shape("o!", 5, 7));
    assert_eq!(parse(late).cells, shape("o!", 5, 7));
    assert_eq!(parse(late.replace("y = 1", "y = 1, rule = 23/3/3")).cells, shape("o!", 0, 0));
    let loaded = read(&zip(&[("a.rle", late)])[..], &ReadOptions::default()).unwrap();
    assert_eq!(loaded.pattern.cells, shape("o!", 0, 0));
    assert!(loaded.notes[0].contains("line 2 was ignored"));
}

#[test]
fn a_script_is_named_as_one() {
    assert!(refusal(b"import golly as g\ng.new('')\n").contains("scripts are not run"));
    assert!(refusal(b"local g = golly()\nlocal p = parse(\"2o$2o!\")\n").contains("scripts are not run"));
}

#[test]
fn a_damaged_bundle_is_refused_or_gives_the_same_pattern() {
    let sound = zip(&[("a.rle", "x = 3, y = 2, rule = Own\nA2H$.B!".into()), ("Own.rule", rule_file("Own", 2))]);
    let expected = parse(&sound);
    for at in 4..sound.len() {
        assert!(refusal(&sound[..at]).contains("zip"), "cut at {at}");
        for flip in [1, 0x80] {
            let mut bytes = sound.clone();
            bytes[at] ^= flip;
            if let Ok(loaded) = read(&bytes[..], &ReadOptions::default()) {
                assert_eq!(loaded.pattern, expected, "flipped at {at}");
            }
        }
    }
}

#[test]
fn a_bundle_past_a_limit_is_refused() {
    let many: Vec<_> = (0..10_001).map(|number| (format!("{number}/"), "")).collect();
    let vast = "# filler\n".repeat(2 << 20);
    for bundle in [zip(&many), zip(&[("a.rle", &vast)]), zip(&[("a.rle", &dot("Own")), ("Own.rule", &vast)])] {
        assert!(refusal(&bundle).contains("limit"));
    }
}
