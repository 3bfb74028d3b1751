//! What the commands do when the machine lets them down.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use lifescope::engine::{EngineError, EngineKind, EngineSetup, Gpu};
use lifescope::life::{Blend, Rect};

use crate::support::*;

/// The program, started by a shell that has first run `prelude`.
fn under_shell(folder: &Path, prelude: &str, arguments: &str) -> Command {
    let program = lifescope(folder, arguments);
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("{prelude} \"$0\" \"$@\"")])
        .arg(program.get_program())
        .args(program.get_args())
        .current_dir(folder);
    shell.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell
}

#[test]
fn a_destroyed_device_is_an_error_from_every_call() {
    let gpu = Gpu::open(None).unwrap();
    let mut engine =
        loaded(&EngineSetup::default().with_gpu(gpu.clone()), EngineKind::Gpu, &start(shape(GLIDER, 0, 0), "B3/S23"));
    gpu.destroy();
    let outcomes = [
        engine.advance(16),
        engine.edit(&shape(BLOCK, 9, 9), Blend::Or),
        engine.cells(Rect::WORLD).map(drop),
        engine.summary().map(drop),
    ];
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(EngineError::DeviceLost(_)))), "{outcomes:?}");
}

#[test]
fn with_no_display_the_window_says_what_to_use_instead() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(&lifescope(folder.path(), "glider").output().unwrap(), &["no display", "lifescope run"]);
    assert_refused(
        &lifescope(folder.path(), "").env("WAYLAND_DISPLAY", "no-such-socket").output().unwrap(),
        &["no display"],
    );
}

#[test]
fn with_no_adapter_only_pictures_and_the_gpu_engine_fail() {
    let folder = tempfile::tempdir().unwrap();
    // This backend does not exist on Linux.
    let run = |arguments: &str| lifescope(folder.path(), arguments).env("WGPU_BACKEND", "dx12").output().unwrap();
    for arguments in ["adapters", "render glider -o a.png", "run glider -g 1 --engine gpu", "bench gun"] {
        assert_refused(&run(arguments), &["no graphics adapter", "install"]);
    }
    let vast = run("run --soup 16384x16384 -g 0 --kernel preset=hardware");
    assert!(vast.status.success() && String::from_utf8_lossy(&vast.stderr).contains("on the CPU"));
    for source in ["--soup 2100x2100", "--soup 50x50 --rule B3/S23:T50,50"] {
        let output = run(&format!("run {source} -g 8 --json"));
        let on_gpu =
            json(&lifescope(folder.path(), &format!("run {source} -g 8 --json --engine gpu")).output().unwrap());
        assert_eq!(json(&output)["population"], on_gpu["population"]);
    }
}

#[test]
fn a_full_disk_is_named_and_damages_no_file() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path().join("full.rle")).unwrap();
    assert_refused(
        &lifescope(folder.path(), "run glider -g 1 -o full.rle").output().unwrap(),
        &["full.rle", "disk is full", "generation 1 is kept in"],
    );
    let mut paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let spare = paths.find(|path| path.extension().is_some_and(|ending| ending == "mc")).unwrap();
    assert_eq!(parse(std::fs::read(&spare).unwrap()).generation, 1);
    std::fs::remove_file(spare).unwrap();
    assert_refused(
        &under_shell(folder.path(), "exec >/dev/full", "run glider -g 1").output().unwrap(),
        &["disk is full"],
    );

    std::fs::write(folder.path().join("old.rle"), "3o!").unwrap();
    let output = under_shell(folder.path(), "trap '' XFSZ; ulimit -f 8; exec", "run --soup 500x500 -g 0 -o old.rle")
        .output()
        .unwrap();
    assert_refused(&output, &["old.rle", "save elsewhere"]);
    assert_eq!(std::fs::read_to_string(folder.path().join("old.rle")).unwrap(), "3o!");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_read_only_folder_is_found_before_the_run() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o555)).unwrap();
    // Root may write anywhere, unless it gives that right up.
    let prelude = "if [ $(id -u) = 0 ]; then exec setpriv --bounding-set=-dac_override \"$0\" \"$@\"; fi; exec";
    let output =
        under_shell(folder.path(), prelude, "run glider -g 2^60 --engine reference -o a.rle").output().unwrap();
    assert_refused(&output, &["a.rle", "read-only"]);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in ["run --soup 900x900 -g 0 -o -", "library", "completions zsh", "census glider --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = lifescope(folder.path(), arguments).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()),
            (Some(0), ""),
            "{arguments}"
        );
    }
}

/// Checks that the run stopped at the generation that it names, and saved exactly that.
fn assert_stopped_whole(folder: &Path, output: &std::process::Output, cause: &str, source: &str) {
    let saved = parse(std::fs::read(folder.join("out.mc")).unwrap());
    assert_refused(output, &[cause, &format!("generation {}", saved.generation), "out.mc"]);
    let again = lifescope(folder, &format!("run {source} -g {} -o -", saved.generation)).output().unwrap();
    assert_eq!(parse(again.stdout).cells, saved.cells);
}

#[test]
fn ctrl_c_stops_at_a_whole_generation_and_saves_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = lifescope(folder.path(), "run gosper-glider-gun -g 2^50 --engine reference -o out.mc");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let has_handler = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        u64::from_str_radix(status.split("SigCgt:\t").nth(1).unwrap().lines().next().unwrap(), 16).unwrap() & 2 != 0
    };
    while !has_handler() {
        std::thread::sleep(Duration::from_millis(10));
    }
    std::thread::sleep(Duration::from_millis(300));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_stopped_whole(folder.path(), &child.wait_with_output().unwrap(), "interrupted", "gosper-glider-gun");
}

#[test]
fn the_memory_limit_stops_at_a_whole_generation_and_saves_it() {
    let folder = tempfile::tempdir().unwrap();
    let source = "--soup 40x40 --rule B2/S";
    let output = lifescope(folder.path(), &format!("run {source} -g 1e6 --engine gpu --memory-limit 1M -o out.mc"))
        .output()
        .unwrap();
    assert_stopped_whole(folder.path(), &output, "memory limit", source);
}
