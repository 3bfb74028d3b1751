//! Compares with a real `bgolly`, on files that we write.

use std::path::Path;
use std::process::Command;

use lifescope::engine::EngineKind;
use lifescope::formats::{ReadOptions, open, save};
use lifescope::life::{Blend, Cells, Pattern, Point, Progress, Rect};
use proptest::prelude::*;

use crate::random::{any_rule, patch};
use crate::support::*;

/// What bgolly makes of the file. It writes no position, so the result is at the origin.
fn bgolly(input: &Path, algorithm: &str, generations: u64) -> Cells {
    let output = input.with_file_name("golly.rle");
    let options = ["-q", "-q", "-a", algorithm, "-m", &generations.to_string(), "-o"];
    let run = Command::new("bgolly")
        .args(options)
        .args([&output, input])
        .output()
        .expect("this test needs bgolly: apt install golly");
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let mut on_the_plane = ReadOptions::default();
    on_the_plane.rule = Some("B3/S23".into());
    at_origin(&open(&output, &on_the_plane).unwrap().pattern.cells)
}

fn at_origin(cells: &Cells) -> Cells {
    cells.placed_at(Point::default()).unwrap()
}

fn compare(pattern: &Pattern, generations: u64, kinds: &[EngineKind]) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ours.rle");
    save(&file, pattern, &Progress::default()).unwrap();
    let theirs = bgolly(&file, "QuickLife", generations);
    let mut setup = setup();
    setup.kernel = "generations=2".parse().unwrap();
    for &kind in kinds {
        let mut engine = loaded(&setup, kind, &pattern.start());
        engine.advance(generations).unwrap();
        assert_eq!(at_origin(&engine.cells(Rect::WORLD).unwrap()), theirs, "{kind} under {}", pattern.rule);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn random_rules_run_as_in_golly(rule in any_rule(), patches in [patch(), patch()], generations in 1..50u64) {
        let [a, b] = patches.map(|patch| patch.cells(Rect::WORLD));
        let pattern = Pattern { cells: a.blend(&b, Blend::Or), rule: rule.parse().unwrap(), ..Pattern::default() };
        compare(&pattern, generations, &[EngineKind::Gpu, EngineKind::HashLife, EngineKind::Reference]);
    }
}

#[test]
fn every_board_runs_as_in_golly() {
    for board in ["P40,31", "T40,31", "T0,20", "P33,0", "T40+7,31", "T40,31-5", "K40*,31", "K40,30*+1", "C41,30", "S35"]
    {
        let rule: lifescope::life::Rule = format!("B3/S23:{board}").parse().unwrap();
        let cells = soup(Rect::centred(50, 50), 0.4, 7).clipped(rule.board().area());
        compare(&Pattern { cells, rule, ..Pattern::default() }, 90, &[EngineKind::Gpu, EngineKind::Reference]);
    }
}

#[test]
fn golly_opens_every_format_that_we_write() {
    let folder = tempfile::tempdir().unwrap();
    let cells = soup(Rect::new(-170, 30, 20, 140), 0.3, 9);
    let pattern = Pattern { cells: cells.clone(), ..lifescope::library::find("acorn").unwrap().pattern.clone() };
    for name in ["a.rle", "a.mc", "a.cells", "a.lif", "a.rle.gz", "a.mc.gz", "a.cells.gz", "a.lif.gz"] {
        let path = folder.path().join(name);
        save(&path, &pattern, &Progress::default()).unwrap();
        assert_eq!(bgolly(&path, "HashLife", 4), at_origin(&after(&cells, "B3/S23", 4)), "{name}");
    }
}
