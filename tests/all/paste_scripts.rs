//! LifeViewer's `PASTE` words, which change a pattern's cells as it runs.

use lifescope::analysis::{Behaviour, identify};
use lifescope::engine::{EngineKind, EngineSetup};
use lifescope::formats::{Format, ReadOptions, read, write};
use lifescope::life::{Blend, Cells, Pattern, Point, Progress, Rect};

use crate::support::*;

/// Under this rule nothing changes but by a paste.
fn frozen(body: &str, script: &str) -> String {
    format!("x = 0, y = 0, rule = B/S012345678\n{body}\n#C [[ {script} ]]\n")
}

fn cells_after(pattern: &Pattern, kind: EngineKind, generations: u64) -> Cells {
    let mut engine = loaded(&setup(), kind, &pattern.start());
    engine.advance(generations).unwrap();
    engine.cells(Rect::WORLD).unwrap()
}

fn points(cells: &[(i64, i64)]) -> Cells {
    cells.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

#[test]
fn a_shape_turns_about_its_first_cell_and_then_moves() {
    let turns = [
        ("IDENTITY", (2, 1)),
        ("FLIP", (-2, -1)),
        ("FLIPX", (-2, 1)),
        ("FLIPY", (2, -1)),
        ("SWAPXY", (1, 2)),
        ("SWAPXYFLIP", (-1, -2)),
        ("RCW", (-1, 2)),
        ("RCCW", (1, -2)),
    ];
    for (turn, (x, y)) in turns {
        assert_eq!(
            parse(frozen("b!", &format!("PASTE $ 2bo! 10 20 {turn}"))).cells,
            points(&[(10 + x, 20 + y)]),
            "{turn}"
        );
    }
    assert_eq!(parse(frozen("b!", "RLE dot bo! 5 0 RCW PASTE dot 0 7 FLIPX")).cells, points(&[(-5, 8)]));
    let below = read(b"x = 1, y = 1\no!\n[[ PASTE 2o$o! 5 5 ]]\n".as_slice(), &ReadOptions::default()).unwrap();
    assert_eq!((below.pattern.cells.population(), below.notes), (4, vec![]));
    // The position moves the cells, and not the pastes.
    assert_eq!(parse(format!("#CXRLE Pos=9,9\n{}", frozen("o!", "PASTE o! 1 1"))).cells, points(&[(1, 1), (9, 9)]));
}

#[test]
fn each_mode_covers_the_shapes_rectangle_with_its_dead_cells() {
    for (mode, row) in [("OR", "3obo!"), ("COPY", "2o2bo!"), ("XOR", "b2obo!"), ("AND", "o3bo!"), ("DIFF", "2bobo!")] {
        let pattern = parse(frozen("obobo!", &format!("PASTEMODE {mode} PASTET 2 PASTE 2o2b!")));
        assert_eq!(cells_after(&pattern, EngineKind::Cpu, 1), shape("obobo!", 0, 0));
        assert_eq!(cells_after(&pattern, EngineKind::Cpu, 2), parse(frozen(row, "")).cells, "{mode}");
    }
}

#[test]
fn every_engine_pastes_in_the_listed_generations_however_far_it_jumps() {
    let script = "PASTEMODE XOR PASTET 3 5 8 PASTE o! -1 0 PASTET EVERY 10 5 25 PASTEDELTA 2 1 PASTE o! 4 0";
    let pattern = parse(format!("#CXRLE Gen=100\n{}", frozen("b!", script)));
    for kind in [EngineKind::Auto, EngineKind::Gpu, EngineKind::HashLife, EngineKind::Cpu, EngineKind::Reference] {
        assert_eq!(cells_after(&pattern, kind, 3), points(&[(-1, 0)]));
        assert_eq!(cells_after(&pattern, kind, 15), points(&[(4, 0), (6, 1)]));
        assert_eq!(cells_after(&pattern, kind, 500), points(&[(-1, 0), (4, 0), (6, 1), (8, 2)]));
    }
}

#[test]
fn a_file_that_was_saved_on_the_way_takes_each_paste_once() {
    let big = format!("{}!", "ob2o2b".repeat(30));
    let script = format!(
        "ZOOM 4 PASTEMODE XOR PASTE 3o! 9 9 PASTET EVERY 7 PASTEDELTA 1 -1 PASTE bo$2bo$3o! -9 2 RCW ]]\n\
         #C [[ PASTEMODE COPY PASTET 9 11 PASTE o3b$2b$4b! PASTEMODE AND PASTET EVERY 5 8 30 PASTE 2b$b2o!\n\
         #C PASTEMODE OR PASTET 22 PASTE {big} -30 14"
    );
    for rule in ["B3/S23", "B3/S23:T40,37", "B456/S345L:T42,38", "345/2/4"] {
        let pattern =
            parse(format!("#C A note.\nx = 5, y = 4, rule = {rule}\n2ob2o$o2bo$b3o$2obo!\n#C [[ {script} ]]"));
        assert_eq!(pattern.about.comments, ["A note.", "[[ ZOOM 4 ]]", "[[ ", "]]"]);
        for (generation, format) in [(0, Format::Rle), (7, Format::Rle), (9, Format::Macrocell), (13, Format::Rle)] {
            let cells = cells_after(&pattern, EngineKind::Cpu, generation);
            let mut file = Vec::new();
            write(&mut file, &Pattern { cells, generation, ..pattern.clone() }, format, &Progress::default()).unwrap();
            let resumed = cells_after(&parse(&file), EngineKind::Cpu, 45 - generation);
            assert_eq!(resumed, cells_after(&pattern, EngineKind::Cpu, 45), "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn a_script_that_is_not_understood_is_kept_whole_with_a_note() {
    for (words, cause) in [
        ("PASTE g[3] 0 0", "`g[3]`"),
        ("PASTE nothing", "`nothing`"),
        ("PASTEMODE NAND PASTE g", "PASTEMODE"),
        ("PASTET EVERY 0 PASTE g", "PASTET"),
        ("PASTE g 5.5 5", "5.5"),
        ("PASTET EVERY 2 9 3 PASTE g", "PASTET"),
        ("PASTE g 0 0 XT 5 5", "XT"),
        ("PASTE g 9223372036854775807 0", "2^62"),
    ] {
        let script = format!("RLE g 3o! PASTE g 5 5 {words}");
        let loaded = read(frozen("o!", &script).as_bytes(), &ReadOptions::default()).unwrap();
        assert!(loaded.notes.concat().contains(cause), "{:?}", loaded.notes);
        assert_eq!(
            (loaded.pattern.cells.population(), loaded.pattern.about.comments),
            (1, vec![format!("[[ {script} ]]")])
        );
    }
}

#[test]
fn a_run_past_the_limit_of_repeats_is_refused_at_once() {
    let pattern = parse(frozen("b!", "PASTET EVERY 3 PASTE o!"));
    let mut engine = loaded(&EngineSetup::default(), EngineKind::Auto, &pattern.start());
    assert!(engine.advance(1 << 40).unwrap_err().to_string().contains("runs to generation 299,999"));
    assert_eq!(engine.generation(), 0);
}

#[test]
fn a_pattern_is_identified_once_its_pastes_have_ended() {
    let found = |script: &str| {
        let pattern = parse(format!("x = 2, y = 2\n2o$2o!\n#C [[ {script} ]]"));
        identify(&pattern.start(), 1000, &EngineSetup::default(), &Progress::default())
    };
    let identity = found("PASTET 50 PASTE 3o! 10 0").unwrap();
    assert_eq!((identity.behaviour, identity.period, identity.settles_at), (Behaviour::Oscillator, Some(2), Some(50)));
    assert!(found("PASTET EVERY 50 PASTE 3o! 10 0").unwrap_err().to_string().contains("PASTE"));
}

#[test]
fn the_commands_run_and_save_a_script() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("gun.rle"), "x = 1, y = 1\nb!\n#C [[ PASTET EVERY 24 PASTE bo$2bo$3o! ]]")
        .unwrap();
    std::fs::write(folder.path().join("run.lua"), "golly().run(30)").unwrap();
    let run = |words: &str| {
        json(&lifescope(folder.path(), &format!("{words} --json")).output().unwrap())["population"].clone()
    };
    assert_eq!(run("run gun.rle -g 30 --output later.rle"), 10);
    assert_eq!(run("run later.rle -g 18 --output last.rle"), 15);
    assert_eq!(run("script run.lua later.rle"), 15);
    let cells =
        lifescope::formats::open(&folder.path().join("last.rle"), &ReadOptions::default()).unwrap().pattern.cells;
    assert_eq!(
        cells,
        shape(GLIDER, 0, 0).blend(&shape(GLIDER, 6, 6), Blend::Or).blend(&shape(GLIDER, 12, 12), Blend::Or)
    );
}
