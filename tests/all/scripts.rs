//! `lifescope script`. The API's own cases are the scripts in `tests/scripts`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use lifescope::life::{Blend, Point};
use tempfile::tempdir;

use crate::signals::{send, wait_until};
use crate::support::*;

/// Writes the script, after the line that gives it `g`. Its own first line is then line 2.
fn script(folder: &Path, name: &str, text: &str, arguments: &str) -> Command {
    let header = if name.ends_with(".lua") { "local g = golly()" } else { "import golly as g" };
    std::fs::write(folder.join(name), format!("{header}\n{text}\n")).unwrap();
    let mut command = lifescope(folder, &format!("script {name} {arguments}"));
    command.stdin(Stdio::null());
    command
}

fn run(name: &str, text: &str, arguments: &str) -> Output {
    script(tempdir().unwrap().path(), name, text, arguments).output().unwrap()
}

fn printed(output: &Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

fn shipped(path: &str, arguments: &str) -> Output {
    let folder = tempdir().unwrap();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    lifescope(folder.path(), "script").arg(path).args(arguments.split(' ')).stdin(Stdio::null()).output().unwrap()
}

#[test]
fn every_function_and_both_packages_work_in_both_languages() {
    let answers = "--answer=typed --answer== --answer=/some/in.rle --answer=/some/out.rle";
    for name in ["api.lua", "api.py", "gplus_use.lua", "glife_use.py"] {
        assert_eq!(printed(&shipped(&format!("tests/scripts/{name}"), answers)), "ok\n", "{name}");
    }
}

#[test]
fn the_examples_that_need_no_mouse_do_what_they_say() {
    let stream = json(&shipped("assets/scripts/examples/glider-stream.py", "--answer=7 --answer=30 --json"));
    assert_eq!(stream["population"], 35);
    let found = json(&shipped("assets/scripts/examples/find-methuselahs.lua", "--json"));
    assert!(found["status"].as_str().unwrap().contains("settles after") && found["population"] != 0);
}

#[test]
fn a_script_finds_the_source_the_selection_the_clipboard_and_its_answers() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("ship.rle"), format!("x = 3, y = 3\n{GLIDER}")).unwrap();
    std::fs::write(folder.path().join("clip.rle"), "\u{feff}x = 3, y = 2\r\n$b2o!").unwrap();
    let text =
        "g.run(4) g.paste(g.getstring('Where?'), g.getselrect()[2], 'or') print('said') io.write('too') g.show('Done')";
    let arguments = "ship.rle --select=-4,-5,14x12 --clipboard=clip.rle --answer=-20 --output=out.rle --json";
    let output = script(folder.path(), "a.lua", text, arguments).output().unwrap();
    let report = json(&output);
    assert_eq!(
        (&report["generation"], &report["status"], &report["selection"]["y"]),
        (&4.into(), &"Done".into(), &(-5).into())
    );
    assert_eq!(String::from_utf8_lossy(&output.stderr), "said\ntooDone\n");
    let saved = parse(std::fs::read(folder.path().join("out.rle")).unwrap());
    assert_eq!(saved.cells, shape(GLIDER, 1, 1).blend(&shape("2o!", -19, -4), Blend::Or));
}

#[test]
fn exit_and_cancel_end_only_the_script() {
    let cases = [
        ("a.lua", "g.setcell(0, 0, 1) pcall(os.exit) g.setcell(1, 0, 1)"),
        ("a.lua", "g.setcell(0, 0, 1) coroutine.resume(coroutine.create(os.exit)) g.setcell(1, 0, 1)"),
        ("a.lua", "g.setcell(0, 0, 1) g.getstring('?') g.setcell(1, 0, 1)"),
        ("a.py", "g.setcell(0, 0, 1); sys.exit(); g.setcell(1, 0, 1)"),
        ("a.py", "g.setcell(0, 0, 1); g.exit('Enough'); g.setcell(1, 0, 1)"),
    ];
    for (name, text) in cases {
        assert_eq!(json(&run(name, text, "--json"))["population"], 1, "{text}");
    }
}

#[test]
fn an_error_names_its_line() {
    let cases: [(_, _, &[&str]); 11] = [
        ("a.lua", "\ng.setcell(0, 0, 2)", &["a.lua:3:", "setcell", "state 2"]),
        ("a.lua", "local function f() return g.run('far') end\nf()", &["a.lua:3:", "run", "whole number"]),
        ("a.lua", "require('gplus').rect{1}", &["a.lua:2:"]),
        ("a.lua", "for for", &["a.lua:2:"]),
        ("a.lua", "g.overlay('create')", &["a.lua:2:", "overlay", "manual"]),
        ("a.lua", "os.exit(3)", &["a.lua:2:", "os.exit(3)"]),
        ("a.lua", "g.continue(select(2, pcall(function() g.clear(0) end)))", &["a.lua:2:", "no selection"]),
        ("a.py", "\ng.setcell(0, 0, 2)", &["a.py:3:", "setcell", "state 2"]),
        ("a.py", "g.putcells([0.5, 1])", &["a.py:2:", "whole numbers"]),
        ("a.py", "print 'old'", &["a.py:2:", "Python 3"]),
        ("a.py", "g.clone()", &["a.py:2:", "clone", "manual"]),
    ];
    for (name, text, words) in cases {
        assert_refused(&run(name, text, ""), words);
    }
}

#[test]
fn a_script_that_fails_replaces_no_file_and_its_board_is_kept() {
    let folder = tempdir().unwrap();
    let source = format!("x = 3, y = 3\n{GLIDER}");
    std::fs::write(folder.path().join("ship.rle"), &source).unwrap();
    let output = script(folder.path(), "a.lua", "g.new('') g.putcells{5, 6} error('no')", "ship.rle -o ship.rle")
        .output()
        .unwrap();
    assert_refused(&output, &["a.lua:2: no", "not replaced"]);
    assert_eq!(std::fs::read_to_string(folder.path().join("ship.rle")).unwrap(), source);
    let spare = String::from_utf8_lossy(&output.stderr).trim().rsplit(' ').next().unwrap().to_owned();
    assert_eq!(parse(std::fs::read(folder.path().join(spare)).unwrap()).cells.points(), [Point::new(5, 6)]);
}

#[test]
fn lua_and_its_lists_keep_to_the_memory_limit() {
    let cases = [
        "local t = {} while true do t[#t + 1] = #t end",
        "g.parse('99999999999o!')",
        "for at = 1, 2e5 do g.setcell(at * at, at * 999, 1) end os.exit()",
        "g.select{0, 0, 1e7, 1e7} g.randfill(100) g.getcells(g.getselrect())",
        "g.select{0, 0, 1e7, 1e7} g.randfill(50)",
    ];
    for text in cases {
        assert_refused(&run("a.lua", text, "--memory-limit 16M"), &["a.lua", "memory limit"]);
    }
}

#[test]
fn a_missing_python_is_named_and_lua_does_without() {
    let folder = tempdir().unwrap();
    let without = |name, text| script(folder.path(), name, text, "").env("PATH", "/nowhere").output().unwrap();
    assert_refused(&without("a.py", "pass"), &["needs Python 3", "LIFESCOPE_PYTHON"]);
    assert_eq!(printed(&without("a.lua", "print(g.getpop())")), "0\n");
}

#[test]
fn a_script_works_in_its_own_folder_and_can_open_another_or_a_rule() {
    let folder = tempdir().unwrap();
    let inner = folder.path().join("inner");
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(
        inner.join("b.py"),
        "import golly\ngolly.setcell(2, 0, 1)\nleft_open = open('b.txt', 'w')\nleft_open.write('py')",
    )
    .unwrap();
    std::fs::write(inner.join("module.lua"), "return 'found'").unwrap();
    let rule = "@RULE Three\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    std::fs::write(inner.join("any.rule"), rule).unwrap();
    let text = "g.open('b.py') io.open('a.txt', 'w'):write(require('module'), io.open('b.txt'):read('a'))
        g.open('any.rule') g.setrule('Life') g.setrule('Three:T9,9') g.run(1)
        local pipe = io.popen('cat b.txt; exit 4') print(pipe:read('a'), pipe:close())
        io.popen('cat > piped.txt', 'w'):write('piped') print(g.getcell(2, 0), os.execute('test -f module.lua'))";
    let output = script(folder.path(), "inner/a.lua", text, "").output().unwrap();
    assert_eq!(printed(&output), "py\tnil\texit\t4\n2\ttrue\texit\t0\n");
    assert_eq!(
        ["a.txt", "piped.txt"].map(|name| std::fs::read_to_string(inner.join(name)).unwrap()),
        ["foundpy", "piped"]
    );
}

#[test]
fn python_reads_back_what_it_has_held_back() {
    let text = "g.getcell(0, 0)\nfor x in range(-9000, 9000): g.setcell(x, x % 3, 1)\ng.setcell(3, 0, 0)
print(sum(g.getcell(x, x % 3) for x in range(-9000, 9000)), g.getpop()); g.run(1); print(g.getcell(0, 0))";
    assert_eq!(printed(&run("a.py", text, "")), "17999 17999\n0\n");
}

#[test]
fn no_other_command_runs_a_script() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("a.lua"), "local g = golly()\nlocal file = io.open('ran', 'w')").unwrap();
    for command in ["run a.lua -g 1", "identify a.lua", "census a.lua", "script a.lua a.lua"] {
        assert_refused(&lifescope(folder.path(), command).output().unwrap(), &["lifescope script"]);
    }
    assert!(!folder.path().join("ran").exists());
}

/// Starts a script, and gives the first line that it prints.
fn started(folder: &Path, name: &str, text: &str) -> (Child, String) {
    let mut command = script(folder, name, text, "--output=out.rle");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (child, line.trim().into())
}

fn is_gone(process: &str) -> bool {
    assert!(process.parse::<u32>().is_ok(), "{process}");
    std::fs::read_to_string(format!("/proc/{process}/status")).map_or(true, |status| status.contains("State:\tZ"))
}

#[test]
fn ctrl_c_stops_any_script_and_leaves_a_whole_board() {
    let endless = "function() while true do end end";
    let cases = [
        ("a.lua", format!("print() while true do pcall({endless}) end")),
        ("a.lua", format!("print() while true do coroutine.resume(coroutine.create({endless})) end")),
        ("a.lua", "print() while true do pcall(g.continue, '') pcall(g.sleep, 1e9) end".into()),
        ("a.lua", "print(); (('a'):rep(99)):find(('a*'):rep(30) .. 'b')".into()),
        ("a.py", "print()\nwhile True:\n try: g.sleep(10 ** 9)\n except BaseException: pass".into()),
    ];
    for (name, text) in cases {
        let folder = tempdir().unwrap();
        let (child, _) = started(folder.path(), name, &format!("g.putcells(g.parse('3o!'))\n{text}"));
        send(&child, libc::SIGINT);
        assert_refused(&child.wait_with_output().unwrap(), &["stopped"]);
        assert_eq!(parse(std::fs::read(folder.path().join("out.rle")).unwrap()).cells, shape("3o!", 0, 0), "{text}");
    }
}

#[test]
fn a_python_script_that_calls_nothing_can_still_tidy_up_after_a_stop() {
    for busy in ["pass", "time.sleep(999)"] {
        let folder = tempdir().unwrap();
        let text = format!("import time\ntry:\n print()\n while True: {busy}\nfinally: g.setcell(4, 4, 1)");
        let (child, _) = started(folder.path(), "a.py", &text);
        send(&child, libc::SIGINT);
        assert_refused(&child.wait_with_output().unwrap(), &["stopped"]);
        assert_eq!(parse(std::fs::read(folder.path().join("out.rle")).unwrap()).cells, shape("o!", 4, 4));
    }
}

#[test]
fn under_ruleloader_a_notation_does_not_stand_in_for_a_file_of_its_name() {
    let text = "io.open(g.getdir('rules') .. 'W90.rule', 'w'):write('@RULE W90'):close() g.setrule('W90')
        g.setalgo('RuleLoader') g.setrule('W90:T9,9')";
    assert_refused(&run("a.lua", text, ""), &["a.lua:3:", "reads as a notation"]);
}

#[test]
fn a_text_that_is_left_on_the_clipboard_is_reported() {
    assert_eq!(json(&run("a.lua", "g.setclipstr('found')", "--json"))["clipboard"], "found");
    assert!(run("a.py", "g.setclipstr('found')", "").stderr.ends_with(b"clipboard:\nfound\n"));
}

#[test]
fn a_reader_that_has_had_enough_stops_the_script_and_no_file_is_replaced() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("out.rle"), "earlier").unwrap();
    let (mut child, _) = started(folder.path(), "a.lua", "while true do print() end");
    drop(child.stdout.take());
    assert_refused(&child.wait_with_output().unwrap(), &["stopped", "not replaced"]);
}

#[test]
fn no_child_outlives_a_stop_or_a_kill() {
    let grandchild = "import subprocess\nprint(subprocess.Popen(['sleep', '999']).pid)\nwhile True: pass";
    let cases = [
        ("a.py", grandchild, libc::SIGINT),
        ("a.py", grandchild, libc::SIGKILL),
        ("a.lua", "os.execute('sleep 999 & echo $!; wait')", libc::SIGINT),
        ("a.lua", "local pipe = io.popen('sleep 999 & echo $!; wait') print(pipe:read()) pipe:read()", libc::SIGINT),
    ];
    for (name, text, signal) in cases {
        let folder = tempdir().unwrap();
        let (mut child, process) = started(folder.path(), name, text);
        assert!(!is_gone(&process));
        send(&child, signal);
        child.wait().unwrap();
        let began = std::time::Instant::now();
        wait_until(|| is_gone(&process) || began.elapsed().as_secs() > 60);
        assert!(is_gone(&process), "{text}");
    }
}
