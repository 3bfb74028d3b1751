//! Every command, flag and JSON field. New fields may appear beside these.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::{ExitCode, Output};

use serde_json::{Value, json};

use crate::support::{GLIDER, assert_refused, json, lifescope, parse, setup, shape};

const _: fn() -> ExitCode = lifescope::main;

const KERNEL: &str = "generations=2,strip=32,workgroup=64,unroll=1";

fn run(arguments: &str) -> Output {
    lifescope(tempfile::tempdir().unwrap().path(), arguments).output().unwrap()
}

fn report_in(folder: &Path, arguments: &str) -> Value {
    json(&lifescope(folder, &format!("{arguments} --json")).output().unwrap())
}

fn report(arguments: &str) -> Value {
    json(&run(&format!("{arguments} --json")))
}

fn printed(arguments: &str) -> String {
    let output = run(arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Whether `found` has every field of `expected`, at every depth. A missing field is not null.
fn includes(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(fields)) => {
            fields.iter().all(|(name, value)| found.get(name).is_some_and(|found| includes(found, value)))
        }
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len() && found.iter().zip(expected).all(|(found, value)| includes(found, value))
        }
        _ => found == expected,
    }
}

#[track_caller]
fn assert_includes(found: &Value, expected: Value) {
    assert!(includes(found, &expected), "{found} lacks some of {expected}");
}

#[track_caller]
fn assert_lists(found: &Value, expected: Value) {
    assert!(found.as_array().unwrap().iter().any(|item| includes(item, &expected)), "{found} lacks {expected}");
}

fn is_positive(number: &Value) -> bool {
    number.is_f64() && number.as_f64() > Some(0.0)
}

/// `--adapter`, `--kernel` and `--memory-limit`, with values that work here.
fn setup_flags() -> String {
    let name = setup().gpu().unwrap().name();
    format!("--adapter {} --kernel {KERNEL} --memory-limit 512M", name.split_whitespace().next().unwrap())
}

/// What every command on a pattern takes. The soup is a block.
fn common_flags() -> String {
    format!("--soup 2x2 --density 1 --seed 9 --rule B36/S23 --engine gpu {}", setup_flags())
}

#[test]
fn run_has_its_flags_and_fields() {
    let block = report(&format!("run --generations 1e1 {}", common_flags()));
    let bounds = json!({"x": -1, "y": -1, "width": 2, "height": 2});
    assert_includes(&block, json!({"generation": 10, "population": 4, "bounds": bounds, "rule": "B36/S23"}));
    assert_includes(&block, json!({"engine": "gpu", "adapter": setup().gpu().unwrap().name()}));
    assert!(is_positive(&block["seconds"]));
    for engine in ["hashlife", "reference"] {
        let dead = report(&format!("run diehard -g 2^8 --engine {engine}"));
        assert_includes(&dead, json!({"population": 0, "bounds": null, "engine": engine, "adapter": null}));
    }
}

#[test]
fn run_reads_each_kind_of_source_and_writes_its_output() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.rle"), format!("x = 3, y = 3\n{GLIDER}")).unwrap();
    report_in(folder.path(), "run in.rle -g 4 --engine auto --output out.mc");
    let mut piped = lifescope(folder.path(), "run - -g 4 -o -");
    let piped = piped.stdin(File::open(folder.path().join("out.mc")).unwrap()).output().unwrap();
    assert_eq!(parse(piped.stdout).cells, shape(GLIDER, 2, 2));
    assert_includes(&report("run xs4_33 -g 1"), json!({"population": 4}));
}

#[test]
fn a_seed_gives_the_soup_that_it_always_gave() {
    assert_eq!(parse(printed("run --soup 8x4 -g 0 -o -")).cells, shape("obob2obo$2o2bobo$2obob2o$4b2obo!", -4, -2));
    assert_eq!(
        parse(printed("run --soup 8x4 --density 0.7 --seed 9 -g 0 -o -")).cells,
        shape("5ob2o$2o4b2o$bobobobo$ob6o!", -4, -2)
    );
}

#[test]
fn render_has_its_flags_and_fields() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name: &str| BufReader::new(File::open(folder.path().join(name)).unwrap());
    let aim = "--size 64x48 --zoom 8 --centre -2,0 --theme paper --view plain --no-grid";
    let still = report_in(folder.path(), &format!("render --output a.png --generations 3 {aim} {}", common_flags()));
    assert_includes(&still, json!({"output": "a.png", "width": 64, "height": 48, "generation": 3, "frames": 1}));
    let mut png = png::Decoder::new(open("a.png")).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let samples = png.next_frame(&mut pixels).unwrap().color_type.samples();
    let is_dark = |x: usize| pixels[(20 * 64 + x) * samples] < 128;
    assert_eq!([36, 44, 52, 60].map(is_dark), [false, true, true, false]);

    let film = report_in(folder.path(), "render pulsar -o a.gif -g 1 --size 60x60 --frames 3 --step 3");
    assert_includes(&film, json!({"output": "a.gif", "generation": 1, "frames": 3}));
    assert_eq!(gif::DecodeOptions::new().read_info(open("a.gif")).unwrap().into_iter().count(), 3);
    assert_includes(&report("render block -o a.png"), json!({"width": 800, "height": 600, "generation": 0}));
}

#[test]
fn identify_has_its_flags_and_fields() {
    let glider = report("identify xq4_153");
    assert_includes(&glider, json!({"kind": "spaceship", "period": 4, "dx": 1, "dy": -1, "speed": "c/4 diagonal"}));
    assert_includes(&glider, json!({"apgcode": "xq4_153", "name": "glider", "settles_at": 0, "ash": null}));
    assert_includes(&report(&format!("identify {}", common_flags())), json!({"kind": "still life", "period": 1}));

    let early = report("identify r-pentomino --max-generations 10");
    assert_includes(&early, json!({"kind": "unknown", "period": null, "speed": null, "apgcode": null, "name": null}));
    assert_includes(&early, json!({"dx": 0, "dy": 0, "settles_at": null, "ash": null}));
    let late = report("identify r-pentomino");
    assert_includes(&late, json!({"kind": "ash", "settles_at": 1103, "ash": {"unsettled_cells": 0}}));
    assert!(late["ash"]["generation"].as_u64() >= Some(1103));
    assert_lists(&late["ash"]["objects"], json!({"apgcode": "xs4_33", "name": "block", "count": 8, "cells": 32}));
}

#[test]
fn census_has_its_flags_and_fields() {
    let example = json!({"x": -1, "y": -1, "width": 2, "height": 2});
    let block = json!({"apgcode": "xs4_33", "name": "block", "count": 1, "cells": 4, "example": example});
    let settled = report(&format!("census --generations 5 {}", common_flags()));
    assert_includes(&settled, json!({"generation": 5, "objects": [block], "unsettled_cells": 0}));
    assert_includes(&report("census r-pentomino -g 1"), json!({"generation": 1, "objects": [], "unsettled_cells": 6}));
    let nameless = report("census --soup 1x1 --density 1 --rule B3/S0");
    assert_includes(&nameless, json!({"objects": [{"apgcode": "xs1_1", "name": null}]}));
}

#[test]
fn bench_has_its_flags_and_fields() {
    let alone = report(&format!("bench torus-1024 --runs 1 --no-golly {}", setup_flags()));
    assert!(alone["adapter"].as_str().unwrap().contains(&setup().gpu().unwrap().name()));
    assert!(alone["software"].is_boolean());
    assert!(KERNEL.split(',').all(|part| alone["kernel"].as_str().unwrap().contains(part)));
    let row = &alone["results"][0];
    assert_includes(row, json!({"case": "torus-1024", "variant": "gpu", "unit": "cell updates/s"}));
    assert_includes(row, json!({"process_seconds": null, "bgolly_seconds": null, "times_bgolly": null}));
    assert!(is_positive(&row["seconds"]) && is_positive(&row["figure"]));

    let cases = report("bench --list");
    let names = "soup-1024 soup-4096 torus-1024 torus-4096 torus-16384 torus-65536 torus-131072 torus-262144 hensel \
        settling ash methuselah gun breeder far-breeder far-soup frames history census";
    for name in names.split(' ') {
        assert_lists(&cases["cases"], json!({"case": name}));
    }
    assert!(cases["cases"].as_array().unwrap().iter().all(|case| case["work"].is_string()));
    // A sweep takes minutes. Wrong usage would exit with 2, before the adapter is looked for.
    assert_refused(&run("bench --sweep --adapter nonesuch"), &["nonesuch"]);
}

#[test]
fn the_listings_have_their_fields() {
    let adapter = &report("adapters")["adapters"][0];
    assert_includes(adapter, json!({"name": setup().gpu().unwrap().name()}));
    assert!(adapter["backend"].is_string() && adapter["software"].is_boolean() && adapter["driver"].is_string());
    let gun = json!({"source": "gosper-glider-gun", "name": "Gosper glider gun", "group": "Guns", "rule": "B3/S23"});
    assert_lists(&report("library")["patterns"], gun);
}

#[test]
fn help_version_and_completions_are_printed() {
    for command in ["", "run", "render", "identify", "census", "bench", "adapters", "library", "completions"] {
        for arguments in [format!("{command} --help"), format!("{command} -h"), format!("help {command}")] {
            assert!(printed(&arguments).contains(format!("Usage: lifescope {command}").trim_end()), "{arguments}");
        }
    }
    for flag in ["--version", "-V"] {
        assert_eq!(printed(flag), format!("lifescope {}\n", env!("CARGO_PKG_VERSION")));
    }
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(printed(&format!("completions {shell}")).contains("max-generations"), "{shell}");
    }
}

/// The tests in `window` open it. Here it gets as far as looking for a display.
#[test]
fn the_window_takes_its_flags() {
    for arguments in [String::new(), "glider".into(), format!("--stats {}", common_flags())] {
        assert_refused(&run(&arguments), &["display"]);
    }
}

/// Each command of the manual of cbe6482, with smaller sizes and counts where it would take long. Those of `bench`
/// that name a built-in case are in `the_benchmarks_of_the_manual_are_still_known`.
#[test]
fn the_commands_of_the_manual_still_run() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("marked.rle"), "x = 3, y = 1, rule = LifeHistory\nACE!").unwrap();
    for arguments in [
        "run rileys-breeder --generations 1e3",
        "run r-pentomino --generations 1103 --output ash.rle --json",
        "run ash.rle --generations 2^40 --output far.mc.gz",
        "run --soup 64x64 --generations 16 --kernel generations=8,strip=32",
        "run --soup 64x64 --generations 16 --engine gpu --kernel preset=hardware --json",
        "run --soup 64x64 --rule B3/S23:T64,64 --generations 16 --engine gpu --kernel preset=software",
        "run --soup 8x8 --density 0.5 --seed 1 --symmetry C1 -g 1 --threads 1 --memory-limit 512M --rules .",
        "run --keep-marks marked.rle -g 1",
        "render acorn --generations 200 --output acorn.png --size 120x90 --theme paper",
        "render gosper-glider-gun --output gun.gif --loop",
        "render lwss --output ship.gif --loop --view trails --cell-size 8 --fps 10",
        "render --hexagons block --rule B2/S34H --output hex.png --area 0,0,4x4 --no-grid",
        "identify xq4_153 --json",
        "identify gosper-glider-gun --json",
        "census r-pentomino --generations 1103 --json",
        "census ash.rle --csv",
        "bench --list",
        "bench far.mc.gz@2^3 ash.rle@16 --runs 1 --no-golly",
        "adapters",
        "library",
        "completions bash",
    ] {
        let output = lifescope(folder.path(), arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        assert!(!output.stdout.is_empty(), "{arguments}");
    }
    let soup = printed("run --soup 64x64 --rule HighLife:T64,64 --generations 500 --output -");
    fs::write(folder.path().join("piped"), soup).unwrap();
    let piped = File::open(folder.path().join("piped")).unwrap();
    assert_includes(
        &json(&lifescope(folder.path(), "census - --json").stdin(piped).output().unwrap()),
        json!({"generation": 500}),
    );
    for arguments in ["gosper-glider-gun", "snark lwss p46-gun", "--soup 16384x16384", "--soup 16384x16384 --stats"] {
        assert_refused(&run(arguments), &["display"]);
    }
}

/// They take minutes, so each gets as far as looking for an adapter, which comes after its cases are chosen.
#[test]
fn the_benchmarks_of_the_manual_are_still_known() {
    for cases in
        ["", "soup-4096 torus --runs 5 --json", "torus hensel", "frames", "history", "census", "--sweep --runs 1"]
    {
        assert_refused(&run(&format!("bench {cases} --adapter nonesuch")), &["nonesuch"]);
    }
    assert_refused(&run("bench unheard-of --adapter nonesuch"), &["unheard-of"]);
}
