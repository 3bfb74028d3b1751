//! What `run` does when it is told to end.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use libc::{SIGHUP, SIGINT, SIGTERM, c_int};

use crate::support::*;

const ENDLESS: &str = "run gosper-glider-gun -g 2^50 --engine reference -o out.rle";

/// Starts the program, with SIGHUP set to `on_hangup`, and waits until it catches signals.
fn started(command: &mut Command, on_hangup: libc::sighandler_t) -> Child {
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::signal(SIGHUP, on_hangup);
            Ok(())
        });
    }
    let child = command.spawn().unwrap();
    wait_until(|| is_in_mask(&child, "SigCgt", SIGINT));
    child
}

pub fn wait_until(is_so: impl Fn() -> bool) {
    while !is_so() {
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn is_in_mask(child: &Child, mask: &str, signal: c_int) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let digits = status.lines().find_map(|line| line.strip_prefix(mask)).unwrap().trim_start_matches([':', '\t']);
    u64::from_str_radix(digits, 16).unwrap() >> (signal - 1) & 1 != 0
}

/// Sends the signal, and waits until it has arrived.
pub fn send(child: &Child, signal: c_int) {
    // SAFETY: the child has not been waited for, so the number is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
    wait_until(|| !is_in_mask(child, "ShdPnd", signal) || has_ended(child));
}

fn has_ended(child: &Child) -> bool {
    std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap().contains("State:\tZ")
}

/// Checks that the file holds the gun at the generation that it names, and gives that generation.
fn saved_generation(folder: &Path) -> u64 {
    let saved = parse(std::fs::read(folder.join("out.rle")).unwrap());
    let again = lifescope(folder, &format!("run gosper-glider-gun -g {} -o -", saved.generation)).output().unwrap();
    assert_eq!(parse(again.stdout).cells, saved.cells);
    saved.generation
}

#[test]
fn sigterm_and_sighup_save_the_generation_reached() {
    for signal in [SIGTERM, SIGHUP] {
        let folder = tempfile::tempdir().unwrap();
        let child =
            started(lifescope(folder.path(), ENDLESS).stdout(Stdio::null()).stderr(Stdio::piped()), libc::SIG_DFL);
        send(&child, signal);
        let output = child.wait_with_output().unwrap();
        assert_refused(
            &output,
            &[&format!("interrupted at generation {};", saved_generation(folder.path())), "out.rle"],
        );
    }
}

#[test]
fn a_hangup_that_takes_the_standard_streams_still_saves_and_exits_with_1() {
    let folder = tempfile::tempdir().unwrap();
    let mut child =
        started(lifescope(folder.path(), ENDLESS).stdout(Stdio::piped()).stderr(Stdio::piped()), libc::SIG_DFL);
    drop((child.stdout.take(), child.stderr.take()));
    send(&child, SIGHUP);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    saved_generation(folder.path());
}

#[test]
fn an_ignored_sighup_stays_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let mut child =
        started(lifescope(folder.path(), ENDLESS).stdout(Stdio::null()).stderr(Stdio::null()), libc::SIG_IGN);
    let is_ignored = is_in_mask(&child, "SigIgn", SIGHUP);
    send(&child, SIGTERM);
    assert_eq!((is_ignored, child.wait().unwrap().code()), (true, Some(1)));
}

/// A program that is in the middle of writing its output, since nobody reads on. Also what it has written.
fn saving(folder: &Path) -> (Child, Vec<u8>) {
    let mut command = lifescope(folder, "run --soup 2000x2000 -g 0 --engine hashlife -o -");
    let mut child = started(command.stdout(Stdio::piped()), libc::SIG_DFL);
    let mut written = vec![0];
    child.stdout.as_mut().unwrap().read_exact(&mut written).unwrap();
    (child, written)
}

#[test]
fn the_signals_of_a_logout_do_not_cut_a_save_short() {
    let folder = tempfile::tempdir().unwrap();
    let (child, mut written) = saving(folder.path());
    for signal in [SIGHUP, SIGTERM, SIGHUP, SIGINT, SIGTERM] {
        send(&child, signal);
    }
    written.extend(child.wait_with_output().unwrap().stdout);
    assert_eq!(parse(written).cells, soup(lifescope::life::Rect::centred(2000, 2000), 0.5, 1));
}

#[test]
fn a_second_ctrl_c_ends_the_program_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let (mut child, _) = saving(folder.path());
    send(&child, SIGINT);
    send(&child, SIGINT);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
