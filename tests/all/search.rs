//! `lifescope search` as people run it: its report, its file, and many machines.

use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

fn search(folder: &Path, arguments: &str) -> Output {
    lifescope(folder, &format!("search {arguments}")).output().unwrap()
}

/// All that does not depend on how the soups were searched.
fn findings(report: &Value) -> Vec<&Value> {
    ["rule", "symmetry", "ranges", "soups", "objects", "longest_lived", "unsettled"].map(|field| &report[field]).into()
}

fn stored(path: &Path) -> Option<Value> {
    Some(serde_json::from_slice(&std::fs::read(path).ok()?).unwrap())
}

fn wait_for<T>(child: &mut Child, found: impl Fn() -> Option<T>) -> T {
    loop {
        assert_eq!(child.try_wait().unwrap(), None);
        match found() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    }
}

#[test]
fn the_report_has_the_fields_of_the_manual() {
    let folder = tempfile::tempdir().unwrap();
    let mut report = json(&search(folder.path(), "--rule b3s23 --seed k_lifescope --first 2 --soups 1 --json"));
    assert!(report["seconds"].take().as_f64().unwrap() > 0.0);
    let lifespan = report["longest_lived"][0]["generations"].clone();
    let objects = report["objects"].take();
    let expected = json!({
        "version": 1, "rule": "B3/S23", "symmetry": "C1", "ranges": [{"seed": "k_lifescope", "first": 2, "soups": 1}],
        "soups": 1, "seconds": null, "engine": "cpu", "gpu": null, "objects": null,
        "longest_lived": [{"soup": "k_lifescope2", "generations": lifespan}], "unsettled": {"count": 0, "samples": []},
    });
    assert_eq!(report, expected);
    let blinker = json!({
        "apgcode": "xp2_7", "name": "blinker", "kind": "oscillator", "period": 2, "count": 5, "samples": ["k_lifescope2"],
    });
    assert_eq!(objects[0], blinker);
    let soup = "https://catagolue.hatsya.com/hashsoup/C1/k_lifescope2/b3s23";
    let ash = json(&lifescope(folder.path(), &format!("census {soup} -g {lifespan} --json")).output().unwrap());
    assert_eq!((&ash["objects"][0]["apgcode"], &ash["objects"][0]["count"]), (&json!("xp2_7"), &json!(5)));
    assert_eq!(std::fs::read_dir(folder.path().join("lifescope/searches")).unwrap().count(), 0);
}

#[test]
fn a_rule_whose_soups_sometimes_explode_is_searched_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let output = search(folder.path(), "--rule B36ck/S0234ez --symmetry D8_1 --seed k_f --first 1 --soups 1 --json");
    assert_eq!(json(&output)["objects"][0]["apgcode"], "zz_QUADRATIC");
    assert!(String::from_utf8_lossy(&output.stderr).contains("partly explosive: 1 of 1 soups"));
}

#[test]
fn a_seed_stays_text_in_a_csv() {
    let folder = tempfile::tempdir().unwrap();
    let csv = String::from_utf8(search(folder.path(), "--seed =1+,\"a --soups 1 --csv").stdout).unwrap();
    assert!(csv.starts_with("apgcode,name,kind,period,count,samples,soups,rule,symmetry,rle\n"), "{csv}");
    assert!(csv.contains(",\"'=1+,\"\"a0\",1,B3/S23,C1,\n"), "{csv}");
}

#[test]
fn the_soups_of_any_seed_open_by_the_source_that_the_report_gives() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = lifescope(folder.path(), "search --symmetry D2_+1 --soups 1 --output a.json --seed");
    let report = String::from_utf8(command.arg("é a/b#(c)%41").output().unwrap().stdout).unwrap();
    let source = report.split([' ', ',']).find(|word| word.starts_with("hashsoup/")).unwrap().replace('+', "%2B");
    let ash = json(&lifescope(folder.path(), &format!("census {source} -g 1e5 --json")).output().unwrap());
    let counts = |report: &Value| {
        let rows = report["objects"].as_array().unwrap().iter();
        rows.map(|row| (row["apgcode"].clone(), row["count"].clone())).collect::<Vec<_>>()
    };
    assert_eq!(counts(&ash), counts(&stored(&folder.path().join("a.json")).unwrap()));
    for (source, word) in
        [("hashsoup/C3/a1", "symmetries are"), ("hashsoup/C1/", "no name"), ("hashsoup/C1/a1/b9s", "b9s")]
    {
        assert_refused(&lifescope(folder.path(), &format!("run {source} -g 0")).output().unwrap(), &[word]);
    }
}

#[test]
fn a_killed_search_goes_on_from_its_file_and_its_random_seed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("haul.json");
    let command = "--rule 23/3/3 --threads 1 --output haul.json";
    let mut child = lifescope(folder.path(), &format!("search {command}")).stderr(Stdio::null()).spawn().unwrap();
    wait_for(&mut child, || stored(&path).filter(|stored| stored["soups"] != 0));
    assert_refused(&search(folder.path(), command), &["haul.json", "another search"]);
    child.kill().unwrap();
    child.wait().unwrap();

    let kept = stored(&path).unwrap();
    let soups = kept["soups"].as_u64().unwrap() + 20;
    let resumed = json(&search(folder.path(), &format!("{command} --soups {soups} --json")));
    assert!(resumed["seconds"].as_f64() > kept["seconds"].as_f64());
    let seed = kept["ranges"][0]["seed"].as_str().unwrap();
    let fresh = json(&search(folder.path(), &format!("--rule 23/3/3 --seed {seed} --soups {soups} --json")));
    assert_eq!(findings(&resumed), findings(&fresh));
    assert_eq!(findings(&stored(&path).unwrap()), findings(&fresh));
}

#[test]
fn with_no_output_file_an_interrupted_search_is_kept_all_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = lifescope(folder.path(), "search --threads 1 --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let path = wait_for(&mut child, || {
        let files = std::fs::read_dir(folder.path().join("lifescope/searches")).ok()?;
        let mut paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("json".as_ref()));
        paths.find(|path| stored(path).is_some_and(|stored| stored["soups"] != 0))
    });
    // SAFETY: the child has not been waited for, so the number is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) }, 0);
    let output = child.wait_with_output().unwrap();
    assert_eq!(findings(&json(&output)), findings(&stored(&path).unwrap()));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("--output {}", path.display())));
}

#[test]
fn results_that_do_not_fit_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| search(folder.path(), arguments);
    for (name, arguments) in
        [("a", ""), ("b", "--first 9"), ("c", "--first 10 --rule B36/S23"), ("d", "--symmetry D8_1")]
    {
        assert!(run(&format!("--seed k_a --soups 10 {arguments} --output {name}")).status.success());
    }
    let whole = std::fs::read_to_string(folder.path().join("a")).unwrap();
    let later = whole.replace("\"version\":1", "\"version\":2");
    for (name, text) in [("notes", "Do not lose this."), ("cut", &whole[..200]), ("later", &later)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for (arguments, words) in [
        ("--merge a b", ["b", "overlap", "k_a9"]),
        ("--merge a a", ["a", "overlap", "k_a0"]),
        ("--merge a c", ["c", "another rule", "B36/S23"]),
        ("--merge a d", ["d", "another symmetry", "D8_1"]),
        ("--merge a cut", ["cut", "not the results", "EOF"]),
        ("--merge later", ["later", "version 2", "later Lifescope"]),
        ("--merge b --output a", ["a", "other results", "merge it too"]),
        ("--rule B36/S23 --soups 20 --output a", ["a", "another rule", "B3/S23"]),
        ("--seed k_b --soups 20 --output a", ["a", "another seed", "--merge"]),
        ("--soups 1 --output notes", ["notes", "not the results", "line 1"]),
        ("--rule B2/S --output a", ["a", "another rule", "B2/S"]),
        ("--rule B2/S --output e", ["B2/S", "explosive", "grow"]),
        ("--rule /2/3 --engine gpu", ["GPU", "two-state", "--engine cpu"]),
    ] {
        assert_refused(&run(arguments), &words);
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("a")).unwrap(), whole);
    assert_eq!(std::fs::read_to_string(folder.path().join("notes")).unwrap(), "Do not lose this.");
    assert!(!folder.path().join("e").exists() && !folder.path().join("a.lock").exists());
}

#[test]
fn results_merge_as_an_editor_or_powershell_saves_them() {
    let folder = tempfile::tempdir().unwrap();
    let report = json(&search(folder.path(), "--seed k_a --soups 10 --json"));
    let text = format!("\u{feff}{report:#}\n").replace('\n', "\r\n");
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        std::fs::write(folder.path().join("a.json"), bytes).unwrap();
        assert_eq!(findings(&json(&search(folder.path(), "--merge a.json --json"))), findings(&report));
    }
}

#[test]
fn the_manuals_lines_for_gnu_parallel_equal_one_search() {
    let folder = tempfile::tempdir().unwrap();
    let manual = include_str!("../../docs/search.md");
    let lines =
        manual.split("```sh\n").find(|block| block.contains("| parallel ")).unwrap().split("```").next().unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_lifescope"));
    let path = format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-ec", &lines.replace("e6", "e1")]).current_dir(&folder).env("PATH", path).env("HOME", folder.path());
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let whole = json(&search(folder.path(), "--seed k_abc --soups 80 --json"));
    assert_eq!(findings(&stored(&folder.path().join("all.json")).unwrap()), findings(&whole));
}

#[test]
fn results_of_version_1_go_on_as_if_never_stopped() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("haul.json"), include_str!("../fixtures/search-1.json")).unwrap();
    let resumed = json(&search(folder.path(), "--symmetry D8_1 --soups 40 --output haul.json --json"));
    let fresh = json(&search(folder.path(), "--symmetry D8_1 --seed k_abc --soups 40 --json"));
    assert_eq!(findings(&resumed), findings(&fresh));
}
