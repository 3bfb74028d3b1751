//! The commands write nothing that loses cells, states or rules.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::{Output, Stdio};

use lifescope::formats::{Format, write};
use lifescope::life::{Pattern, Progress};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{GLIDER, assert_refused, json, lifescope, parse, shape};

const MARKED: &str = "#N marked\n#C my notes\nx = 4, y = 2, rule = LifeHistory\n.CD$3BE!\n";
const TOO_WIDE: &str = "#CXRLE Pos=0,0\nx = 30, y = 2, rule = B3/S23:T20,20\n2o26b2o$2o26b2o!\n";
const OWN_RULE: &str = "x = 1, y = 1, rule = Own\nA!\n@RULE Own\n@TABLE\nn_states:2\nneighborhood:vonNeumann\n\
    symmetries:rotate4\n0,1,0,0,0,1\n";
/// No run of this many generations on the reference engine ends, so a refusal shows that none began.
const FOR_EVER: &str = "-g 2^60 --engine reference";

struct Folder(TempDir);

impl Folder {
    fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path(name), contents).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn output(&self, arguments: &str) -> Output {
        lifescope(self.0.path(), arguments).output().unwrap()
    }

    fn run(&self, arguments: &str) -> Value {
        json(&self.output(&format!("run {arguments} --engine cpu --json")))
    }

    /// A note on what was left out in reading may come before the error.
    #[track_caller]
    fn assert_kept(&self, name: &str, loss: &str, command: impl FnOnce() -> Output) {
        let before = fs::read(self.path(name)).unwrap();
        let output = command();
        let messages = String::from_utf8_lossy(&output.stderr);
        let error = messages.lines().last().unwrap_or_default();
        assert_eq!(output.status.code(), Some(1), "{name}: {messages}");
        assert!([loss, "the source", "--lossy"].iter().all(|word| error.contains(word)), "{name}: {messages}");
        assert_eq!(fs::read(self.path(name)).unwrap(), before, "{name}");
    }
}

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_source_is_overwritten_with_all_that_it_held() {
    let second = "#N two\nx = 3, y = 1\n3o! Some words.\n\n#N second\n#O Someone Else\nx = 2, y = 2\n2o$2o!\n";
    let blocks = "#Life 1.05\n#D Words\n#R 23/36\n#P -7 -1\n***\n";
    for (name, text, kept) in [
        ("a.rle", MARKED, "#C my notes\nx = 4, y = 2, rule = LifeHistory\n.CD$3BE!"),
        ("a.rle", second, "Some words.\n\n#N second\n#O Someone Else\nx = 2, y = 2\n2o$2o!"),
        ("a.rle", OWN_RULE, "0,1,0,0,0,1"),
        ("a.lif", blocks, blocks),
        ("a.cells", "!Name: Row\n! Words\n!Rule: B36/S23\nOOO\n", "! Words\n!Rule: B36/S23\nOOO"),
    ] {
        let folder = Folder::with(name, text);
        folder.run(&format!("{name} -g 0 -o {name}"));
        assert!(folder.text(name).contains(kept), "{}", folder.text(name));
        assert_eq!(parse(folder.text(name)), parse(text));
    }
}

#[test]
fn a_source_is_overwritten_with_less_only_when_that_is_allowed() {
    let bundle = zipped(&[("a.rle", "x = 1, y = 1\no!"), ("notes.html", "Words")]);
    let cases: [(&str, &[u8], &str, &str); 11] = [
        ("a.rle", TOO_WIDE.as_bytes(), "", "4 cells outside the board"),
        ("a.rle", b"x = 5, y = 1\n5o!", "--rule B3/S23:P3,3", "2 cells outside the board"),
        ("a.rle", MARKED.as_bytes(), "--keep-marks=false", "marks"),
        ("a.rle", b"A title\nx = 1, y = 1\no!", "", "the text around the pattern"),
        ("a.rle", &bundle, "", "the other files in the zip"),
        ("a.mc", b"[M2]\n#FRAMES 1 0 2^0\n*$\n#FRAME 0 1", "", "timeline frames"),
        ("a.lif", b"#Life 1.05\n**\n#Life 1.05\n**", "", "a second pattern"),
        ("a.cells", b".O.\n..O\nOOO\n\n!Name: Another\nOO\nOO\n", "", "a second pattern"),
        ("a.lif", b"#Life 1.06\n#D Words\n0 0\n", "", "comments"),
        ("a.lif", b"x = 1, y = 1\no! Words", "", "comments"),
        ("a.txt", b"#CXRLE Pos=5,5 Gen=9\nx = 1, y = 1\no!", "", "the generation and the position"),
    ];
    for (name, contents, options, loss) in cases {
        let folder = Folder::with(name, contents);
        folder.assert_kept(name, loss, || folder.output(&format!("run {name} {options} {FOR_EVER} -o {name}")));
        // A copy is not the source.
        fs::write(folder.path(&format!("copy-{name}")), contents).unwrap();
        folder.run(&format!("{name} {options} -g 0 -o copy-{name}"));
        folder.run(&format!("{name} {options} -g 0 -o {name} --lossy"));
        assert_ne!(fs::read(folder.path(name)).unwrap(), contents);
    }
}

#[test]
fn the_source_is_known_by_any_name_and_on_standard_input() {
    let folder = Folder::with("a.rle", TOO_WIDE);
    fs::create_dir(folder.path("inner")).unwrap();
    let mut names = vec!["./a.rle", "inner/../a.rle"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.rle", folder.path("soft.mc")).unwrap();
        fs::hard_link(folder.path("a.rle"), folder.path("hard.rle")).unwrap();
        names.extend(["soft.mc", "hard.rle"]);
    }
    for name in names {
        folder.assert_kept("a.rle", "outside", || folder.output(&format!("run a.rle -g 0 -o {name}")));
        folder.assert_kept("a.rle", "outside", || folder.output(&format!("run {name} -g 0 -o a.rle")));
    }
    let command = || lifescope(folder.0.path(), "run - -g 0 -o a.rle");
    let redirected = || command().stdin(File::open(folder.path("a.rle")).unwrap()).output().unwrap();
    folder.assert_kept("a.rle", "outside", redirected);
    folder.assert_kept("a.rle", "outside", || {
        let mut piped = command().stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        piped.stdin.take().unwrap().write_all(TOO_WIDE.as_bytes()).unwrap();
        piped.wait_with_output().unwrap()
    });
}

#[test]
fn a_format_that_would_lose_the_rule_or_a_state_is_refused_before_the_run() {
    let folder = Folder::with("own.rle", OWN_RULE);
    fs::write(folder.path("marked.rle"), MARKED).unwrap();
    for (source, name, loss) in [
        ("glider --rule HighLife", "a.lif", "the rule B36/S23"),
        ("glider --rule B3/S23:T20,20", "b.lif.gz", "the rule B3/S23:T20,20"),
        ("glider --rule 23/3/3", "c.cells", "the states above 1"),
        ("marked.rle", "d.cells", "the states above 1"),
        ("own.rle", "e.cells", "the rule file"),
    ] {
        assert_refused(&folder.output(&format!("run {source} {FOR_EVER} -o {name}")), &[name, loss, "--lossy"]);
        assert!(!folder.path(name).exists());
        let allowed = folder.output(&format!("run {source} -g 1 --engine cpu -o {name} --lossy"));
        assert!(allowed.status.success() && folder.path(name).exists());
        assert!(String::from_utf8_lossy(&allowed.stderr).contains(loss), "{source}");
    }
    assert_refused(&folder.output("run marked.rle -g 0 -o f.cells"), &["the states above 1"]);
    folder.run("marked.rle --keep-marks=false -g 1 -o f.cells");
    folder.run("glider --rule 23/3/3 -g 0 -o g.cells");
    assert_eq!(folder.run("g.cells -g 0")["rule"], "23/3/3");
}

#[test]
fn plaintext_runs_on_as_the_pattern_that_it_was_saved_from() {
    let folder = Folder::with("a.rle", "#CXRLE Pos=3,2\n#N R\nx = 3, y = 3\nb2o$2o$bo!");
    for rule in ["HighLife", "B2/S34H", "B3/S23:P14,12", "B3/S23:T0,12", "B03/S23", "R2,C0,M1,S4..7,B4..5,NM"] {
        folder.run(&format!("a.rle --rule {rule} -g 3 -o a.cells"));
        let [resumed, whole] = ["a.cells -g 8".into(), format!("a.rle --rule {rule} -g 11")].map(|it| folder.run(&it));
        let figures = |run: &Value| json!([run["rule"], run["population"], run["bounds"]["width"]]);
        assert_eq!(figures(&resumed), figures(&whole), "{rule}");
    }
}

#[test]
fn only_a_rule_line_above_the_rows_sets_the_rule_of_plaintext() {
    let glider = ".O\n..O\nOOO\n";
    let centred = parse(format!("!Rule: B36/S23:T9,9\n{glider}"));
    assert_eq!((centred.rule.to_string(), centred.cells), ("B36/S23:T9,9".into(), shape(GLIDER, -1, -1)));
    for text in [format!("! Rule: B36/S23\n{glider}"), format!("!Position: top\n{glider}!Rule: B36/S23\n")] {
        let pattern = parse(text);
        assert_eq!((pattern.rule, pattern.cells), (Default::default(), shape(GLIDER, 0, 0)));
    }
    let mut pattern = Pattern { cells: shape(GLIDER, 0, 0), rule: "HighLife".parse().unwrap(), ..Pattern::default() };
    pattern.about.comments = vec!["Rule: B2/S".into(), "Generation: 5".into()];
    let mut text = Vec::new();
    assert_eq!(write(&mut text, &pattern, Format::Plaintext, &Progress::default()).unwrap(), [""; 0]);
    assert_eq!(parse(text), pattern);

    let folder = Folder::with("a.cells", format!("!Rule: Nonesuch\n{glider}"));
    assert_refused(&folder.output("run a.cells -g 0"), &["line 1", "Nonesuch"]);
}

#[test]
fn a_result_that_has_outgrown_its_format_is_kept_as_macrocell() {
    let folder = Folder::with("a.cells", "old");
    let output = folder.output("run r-pentomino -g 2^20 --engine hashlife -o a.cells");
    assert_refused(&output, &["a.cells was not written", "too large", "generation 1048576 is kept in "]);
    let message = String::from_utf8(output.stderr).unwrap();
    let kept = parse(folder.text(message.trim_end().rsplit(' ').next().unwrap()));
    assert_eq!((kept.generation, kept.cells.population(), folder.text("a.cells")), (1 << 20, 116, "old".into()));
}

#[test]
fn a_picture_replaces_its_source_only_when_that_is_allowed() {
    let folder = Folder::with("a.png", "x = 1, y = 1\no!");
    folder.assert_kept("a.png", "its pattern", || folder.output("render a.png -o ./a.png"));
    json(&folder.output("render a.png -o a.png --size 16x16 --lossy --json"));
    assert!(fs::read(folder.path("a.png")).unwrap().starts_with(b"\x89PNG"));
}
