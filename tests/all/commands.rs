//! The command line's contract.

use std::process::Output;

use serde_json::json;

use crate::support::*;

fn run(arguments: &str) -> Output {
    lifescope(tempfile::tempdir().unwrap().path(), arguments).output().unwrap()
}

#[test]
fn run_reports_the_same_on_every_engine() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("r"), "x = 3, y = 3\nb2o$2o$bo!").unwrap();
    for engine in ["gpu", "hashlife", "reference"] {
        let report = json(
            &lifescope(folder.path(), &format!("run r --generations 1103 --json --engine {engine}")).output().unwrap(),
        );
        assert_eq!(
            [&report["generation"], &report["population"], &report["engine"], &report["rule"]],
            [&json!(1103), &json!(116), &json!(engine), &json!("B3/S23")]
        );
        assert_eq!(report["bounds"], json!({"x": -240, "y": -258, "width": 501, "height": 525}));
        assert!(report["seconds"].is_f64() && report["adapter"].is_string() == (engine == "gpu"));
    }
    assert_eq!(json(&run("run diehard -g 1e3 --json"))["bounds"], json!(null));
}

#[test]
fn rle_passes_through_the_standard_streams_with_all_that_it_holds() {
    let folder = tempfile::tempdir().unwrap();
    let text = "#CXRLE Pos=-5,7 Gen=10\n#N Ship\n#C Hello\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!";
    let output = assert_cmd::Command::from_std(lifescope(folder.path(), "run - --generations 2^3 --output -"))
        .write_stdin(text)
        .ok()
        .unwrap();
    let expected = lifescope::life::Pattern { cells: shape(GLIDER, -3, 9), generation: 18, ..parse(text) };
    assert_eq!(parse(output.stdout), expected);
}

#[test]
fn counts_past_64_bits_are_exact() {
    let output = run("run rileys-breeder --generations 2^44 --json");
    let text = String::from_utf8(output.stdout).unwrap();
    let population: u128 = text.split("\"population\":").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
    // As bgolly counts it.
    assert_eq!(population, 122_811_511_840_540_951_819_320);
}

#[test]
fn a_macrocell_that_golly_cannot_open_is_written_with_a_note() {
    let folder = tempfile::tempdir().unwrap();
    for (rule, name) in [
        ("B013/S23", "a.mc"),
        ("B013/S23", "a.rle"),
        ("B0123478/S01234678", "b.mc"),
        ("Bosco", "a.mc"),
        ("Bosco", "a.rle"),
    ] {
        let output = lifescope(folder.path(), &format!("run glider --rule {rule} -g 2 -o {name}")).output().unwrap();
        let opens_under = |algorithm: &str| {
            let mut bgolly = std::process::Command::new("bgolly");
            let printed = bgolly.args(["-a", algorithm, "-m", "4", name]).current_dir(folder.path()).output().unwrap();
            String::from_utf8_lossy(&printed.stdout).contains("4: ")
        };
        let has_note = String::from_utf8_lossy(&output.stderr).contains("Golly cannot open");
        assert!(output.status.success() && has_note == (name == "a.mc"), "{name}");
        assert_eq!(["HashLife", "QuickLife", "Larger than Life"].into_iter().any(opens_under), !has_note, "{name}");
    }
}

#[test]
fn a_library_name_may_hold_a_slash_but_a_path_is_no_name() {
    let folder = tempfile::tempdir().unwrap();
    let identified = lifescope(folder.path(), "identify --json").arg("c/3 rake").output().unwrap();
    assert_eq!(json(&identified)["growth"]["speed"], "c/3 orthogonal");
    assert_refused(&run("identify ./glider"), &["no such file"]);
}

#[test]
fn a_soup_or_a_library_pattern_is_centred_as_its_board_is() {
    assert_eq!(
        json(&run("run pulsar --rule B3/S23:T20,20 -g 0 --json"))["bounds"],
        json!({"x": -6, "y": -6, "width": 13, "height": 13})
    );
    let report = json(&run("run --soup 5x4 --density 1 --rule B3/S23:T5,4 -g 0 --json"));
    assert_eq!(
        (&report["population"], &report["bounds"]),
        (&json!(20), &json!({"x": -2, "y": -2, "width": 5, "height": 4}))
    );
}

#[test]
fn bad_input_exits_with_1_and_wrong_usage_with_2() {
    assert_refused(&run("run nowhere.rle -g 1"), &["nowhere.rle", "no such file"]);
    assert_refused(&run("run glider -g 1 --rule B3/S2x"), &["B3/S2x"]);
    assert_refused(&run("run glider -g 1 --rule B3/S23:T9,9 --engine hashlife"), &["unbounded"]);
    assert_refused(&run("run glider -g 1 --adapter nonesuch"), &["nonesuch", "lifescope adapters"]);
    assert_refused(&run("run glider -g 1 --output out.doc"), &["out.doc", ".rle"]);
    assert_refused(&run("render glider --output out.jpg"), &[".png"]);
    assert_refused(&run("bench nonesuch"), &["--list"]);
    for arguments in [
        "run glider",
        "run -g 1",
        "run glider -g 1.5",
        "run glider -g 1 --engine magic",
        "run glider -g 1 --json -o -",
        "run --soup 0x4 -g 1",
        "run glider --seed 2 -g 1",
    ] {
        assert_eq!(run(arguments).status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn identify_and_census_give_their_documented_json() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g"), format!("x = 3, y = 3\n{GLIDER}")).unwrap();
    let found = json(&lifescope(folder.path(), "identify g --json").output().unwrap());
    let expected = json!({"kind": "spaceship", "period": 4, "dx": 1, "dy": 1, "speed": "c/4 diagonal", "apgcode": "xq4_153", "name": "glider"});
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&found[key], value));
    let block = json(&run("identify xs4_33 --json"));
    assert_eq!([&block["kind"], &block["period"], &block["dx"]], [&json!("still life"), &json!(1), &json!(0)]);
    let census = json(&run("census r-pentomino --generations 1103 --json"));
    let first = &census["objects"][0];
    assert_eq!(
        [&census["generation"], &first["apgcode"], &first["name"], &first["count"]],
        [&json!(1103), &json!("xs4_33"), &json!("block"), &json!(8)]
    );
}

#[test]
fn render_writes_a_png_and_a_gif_that_moves() {
    let folder = tempfile::tempdir().unwrap();
    json(&lifescope(folder.path(), "render pulsar -o a.png --size 120x90 --theme paper --json").output().unwrap());
    let open = |name: &str| std::io::BufReader::new(std::fs::File::open(folder.path().join(name)).unwrap());
    assert_eq!(png::Decoder::new(open("a.png")).read_info().unwrap().info().size(), (120, 90));
    let frames = crate::animation::animation("pulsar --size 120x90 --frames 4").screens;
    assert!(frames.len() == 4 && frames[0] != frames[1] && frames[0] == frames[3]);
}

#[test]
fn a_soup_takes_a_symmetry_and_names_it() {
    let soup = |options: &str| parse(run(&format!("run --soup 16x16 --seed 7 {options} -g 0 -o -")).stdout);
    assert_eq!(soup("--symmetry C1"), soup(""));
    let turned = soup("--symmetry c4");
    assert_eq!(turned.cells.oriented(lifescope::life::Orientation::CLOCKWISE), turned.cells);
    assert!(
        turned.cells.population() > 64 && ["seed 7", "C4"].iter().all(|it| turned.about.comments.concat().contains(it))
    );
    assert_refused(&run("census --soup 16x8 --symmetry D8"), &["square"]);
    assert_refused(&run("identify --soup 40000x2 --symmetry C2"), &["32768"]);
    assert_eq!(run("run glider -g 1 --symmetry C2").status.code(), Some(2));
}

#[test]
fn bench_checks_its_results_and_races_bgolly() {
    let report = json(&run("bench methuselah torus-1024 --runs 1 --json"));
    let rows = report["results"].as_array().unwrap();
    assert_eq!(
        rows.iter().map(|row| row["case"].as_str().unwrap()).collect::<Vec<_>>(),
        ["torus-1024", "methuselah", "methuselah", "methuselah", "methuselah"]
    );
    assert!(report["adapter"].is_string() && rows[0]["figure"].is_f64() && rows[1]["times_bgolly"].is_f64());
}

#[test]
fn bench_races_bgolly_on_files_of_the_users_own() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |arguments: &str| lifescope(folder.path(), &format!("bench --runs 1 {arguments}")).output().unwrap();
    std::fs::write(folder.path().join("a@b.rle"), "#CXRLE Gen=5000\nx = 3, y = 3, rule = B36/S23\nb2o$2o$bo!").unwrap();
    json(&lifescope(folder.path(), "run acorn -g 9000 -o late.mc.gz --json").output().unwrap());

    let report = json(&bench("a@b.rle@7 late.mc.gz@2^12 --json"));
    let rows = report["results"].as_array().unwrap();
    let names: Vec<_> = rows.iter().map(|row| [&row["case"], &row["variant"]].map(|it| it.as_str().unwrap())).collect();
    assert_eq!(
        names,
        [["a@b.rle", "hashlife"], ["a@b.rle", "auto"], ["late.mc.gz", "hashlife"], ["late.mc.gz", "auto"]]
    );
    let mean = (rows[0]["times_bgolly"].as_f64().unwrap() * rows[2]["times_bgolly"].as_f64().unwrap()).sqrt();
    assert!((report["files_times_bgolly"]["hashlife"].as_f64().unwrap() / mean - 1.0).abs() < 1e-9);

    let alone = json(&bench("late.mc.gz@100 --no-golly --json"));
    assert!(alone["results"][0]["process_seconds"].is_f64() && alone["results"][0]["bgolly_seconds"].is_null());
    assert_refused(&bench("late.mc.gz"), &["FILE@GENERATIONS"]);
    assert_refused(&bench("late.mc.gz@0"), &["no generations"]);
    assert_refused(&bench("missing.mc@5"), &["missing.mc"]);
}

#[test]
fn the_listings_name_what_the_other_commands_accept() {
    let adapter = json(&run("adapters --json"))["adapters"][0]["name"].as_str().unwrap().to_owned();
    let word = adapter.split_whitespace().next().unwrap();
    assert!(
        json(&run(&format!("run glider -g 1 --engine gpu --adapter {word} --json")))["adapter"]
            .as_str()
            .unwrap()
            .contains(word)
    );
    for entry in json(&run("library --json"))["patterns"].as_array().unwrap() {
        assert_eq!(lifescope::library::find(entry["source"].as_str().unwrap()).unwrap().name(), entry["name"]);
    }
    assert!(String::from_utf8(run("completions bash").stdout).unwrap().contains("--max-generations"));
    assert!(String::from_utf8(run("--help").stdout).unwrap().contains("Examples:"));
}

#[test]
fn no_command_prints_a_control_character() {
    const NAME: &str = "a\x1b[31m\x07\r\n\t\x7f\u{9b}b";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("named"), format!("#N a\x1b[31m\x07\x7f\u{9b}b\nx = 3, y = 3\n{GLIDER}"))
        .unwrap();
    let run = |arguments: &str| {
        let arguments = arguments.split(' ').map(|argument| argument.replace('@', NAME));
        lifescope(folder.path(), "").args(arguments).output().unwrap()
    };
    for (arguments, status) in [
        ("render glider -o @.png", 0),
        ("render glider -o @.png --json", 0),
        ("render glider -o @.jpg", 1),
        ("run named -g 1 -o -", 0),
        ("run @ -g 1", 1),
        ("run glider -g 1 --rule @", 1),
        ("run glider -g 1 --adapter @", 1),
        ("bench @", 1),
        ("run glider -g @", 2),
        ("run glider -g 1 --@", 2),
        ("run glider -g 1 --kernel @=1", 2),
        ("run glider @ -g 1", 2),
        ("completions @", 2),
    ] {
        let output = run(arguments);
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {text:?}");
        assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{arguments}: {text:?}");
        // The name is shown, and does not begin a line of its own.
        assert!(
            text.lines().any(|line| line.split_once("[31m").is_some_and(|(_, rest)| rest.contains('b'))),
            "{arguments}: {text:?}"
        );
    }
    assert_eq!(json(&run("render glider -o @.png --json"))["output"], format!("{NAME}.png"));
    assert!(folder.path().join(format!("{NAME}.png")).exists());
}

#[test]
fn marks_and_hexagons_need_no_option_and_false_turns_each_off() {
    let folder = tempfile::tempdir().unwrap();
    let report = |arguments: String| json(&lifescope(folder.path(), &arguments).output().unwrap());
    let rules = ["", "--keep-marks", "--keep-marks=true", "--keep-marks=false"]
        .map(|option| report(format!("run {option} blinker --rule LifeHistory -g 1 --json"))["rule"].clone());
    assert_eq!(rules, ["LifeHistory", "LifeHistory", "LifeHistory", "B3/S23"]);

    let picture = |options: &str| {
        report(format!("render {options} glider -o a.png --size 64x64 --json"));
        std::fs::read(folder.path().join("a.png")).unwrap()
    };
    let [usual, asked, squares] =
        ["", "--hexagons", "--hexagons=false"].map(|option| picture(&format!("--rule B2/S34H {option}")));
    assert!(usual == asked && usual != squares && squares == picture(""));
}
