//! Seeded random input to the real window. `LIFESCOPE_TEST_MONKEY_SECONDS` makes it last longer.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::desktop::{Desktop, Window};
use crate::support::seeded;

const MEMORY_LIMIT: u64 = 256 << 20;
/// The limit for the engine and again for a job beside it, half of it for history, and the program itself.
const BUDGET: u64 = MEMORY_LIMIT * 5 / 2 + (600 << 20);

/// No key here can type a folder's name, so whatever is saved stays in the test's own.
const KEYS: &str = "Return Return space Tab b BackSpace plus plus minus bracketleft bracketright f t w v m n x y l r i g \
    greater less Left Right Up Down shift+Left shift+Down Escape Escape Escape Escape Delete shift+Delete F1 F2 F3 F4 F5 F6 F7 F8 \
    ctrl+a ctrl+c ctrl+x ctrl+v ctrl+v ctrl+z ctrl+z ctrl+shift+z ctrl+r ctrl+i ctrl+5 ctrl+g ctrl+n ctrl+shift+n ctrl+o ctrl+s \
    ctrl+t ctrl+w ctrl+w ctrl+Tab ctrl+shift+Tab ctrl+shift+Prior ctrl+shift+o h p a c c d s \
    ctrl+d ctrl+l ctrl+space shift+space shift+n ctrl+shift+i ctrl+shift+e \
    ctrl+e ctrl+k ctrl+plus ctrl+minus ctrl+0 1 7 0 e comma";

fn gesture() -> impl Strategy<Value = String> {
    // Often on the tabs, the rail, the side panel and the timeline.
    let place = || {
        let x = prop_oneof![4 => 0..1000u32, 1 => 8..40u32, 1 => 680..1000u32];
        let y = prop_oneof![4 => 0..700u32, 1 => 5..35u32, 1 => 40..200u32, 1 => 600..700u32];
        (x, y).prop_map(|(x, y)| format!("at {x} {y}"))
    };
    let held = select(&["", "", "shift", "ctrl"][..]);
    prop_oneof![
        8 => select(KEYS.split_whitespace().collect::<Vec<_>>()).prop_map(|key| format!("key {key}")),
        5 => place().prop_map(|place| format!("{place} sleep 0.03 click 1")),
        3 => (place(), place(), 1..=3u8, held).prop_map(|(from, to, button, held)| {
            let drag = format!("{from} mousedown {button} sleep 0.03 {to} sleep 0.03 mouseup {button}");
            if held.is_empty() { drag } else { format!("keydown {held} {drag} keyup {held}") }
        }),
        2 => (place(), 1..12u8, 4..=5u8).prop_map(|(place, notches, way)| format!("{place} click --repeat {notches} --delay 5 {way}")),
        1 => prop_oneof![Just((1000, 700)), (1..1400u32, 1..1000u32)].prop_map(|(width, height)| format!("windowsize ID {width} {height}")),
    ]
}

/// What the program has printed, but for exports that a quit cut short, which it is right to name.
fn faults(window: &Window<'_>) -> String {
    // A line that is still being printed is left for the next look.
    let is_fault = |line: &&str| line.ends_with('\n') && !line.ends_with("was not written: cancelled\n");
    window.errors().split_inclusive('\n').filter(is_fault).collect()
}

#[test]
fn random_input_ends_with_no_fault_and_memory_in_budget() {
    let seconds = std::env::var("LIFESCOPE_TEST_MONKEY_SECONDS").map_or(30, |seconds| seconds.parse().unwrap());
    let (desktop, mut random, gestures) = (Desktop::new(), TestRunner::new(seeded(1)), gesture());
    let arguments = format!("--soup 300x300 --memory-limit {MEMORY_LIMIT}");
    let (began, mut window, mut peak) = (Instant::now(), desktop.open(&arguments), 0);
    while began.elapsed() < Duration::from_secs(seconds) {
        window.send(&format!(
            "{} sleep 0.04",
            gestures.new_tree(&mut random).unwrap().current().replace("ID", &window.id)
        ));
        assert_eq!(faults(&window), "");
        let status = std::fs::read_to_string(format!("/proc/{}/status", window.process.0.id())).unwrap_or_default();
        let kibibytes =
            status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse::<u64>().ok());
        peak = peak.max(kibibytes.unwrap_or(0) << 10);
        // A click may have found Quit.
        if let Some(status) = window.process.0.try_wait().unwrap() {
            assert!(status.success());
            window = desktop.open(&arguments);
        }
    }
    window.process.signal("INT");
    assert!(window.process.wait_for_exit().success());
    println!("peak memory {} MiB", peak >> 20);
    assert_eq!(faults(&window), "");
    assert!((1..BUDGET).contains(&peak), "{} MiB", peak >> 20);
}
