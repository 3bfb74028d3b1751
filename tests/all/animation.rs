//! Looping animations.

use std::process::Output;

use serde_json::{Value, json};

use crate::support::*;

type Screen = Vec<[u8; 3]>;

/// A GIF as a viewer plays it.
pub struct Animation {
    pub report: Value,
    pub screens: Vec<Screen>,
    delays: Vec<u16>,
    width: usize,
    bytes: usize,
}

pub fn animation(arguments: &str) -> Animation {
    let folder = tempfile::tempdir().unwrap();
    let report = json(&lifescope(folder.path(), &format!("render {arguments} -o a.gif --json")).output().unwrap());
    let bytes = std::fs::read(folder.path().join("a.gif")).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![[0; 3]; width * usize::from(decoder.height())];
    let mut played = Animation { report, screens: Vec::new(), delays: Vec::new(), width, bytes: bytes.len() };
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, columns] = [frame.left, frame.top, frame.width].map(usize::from);
        for (place, rgba) in frame.buffer.chunks(4).enumerate().filter(|(_, rgba)| rgba[3] != 0) {
            screen[(top + place / columns) * width + left + place % columns] = [rgba[0], rgba[1], rgba[2]];
        }
        played.screens.push(screen.clone());
        played.delays.push(frame.delay);
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    played
}

fn render(arguments: &str) -> Output {
    lifescope(tempfile::tempdir().unwrap().path(), &format!("render {arguments}")).output().unwrap()
}

#[test]
fn the_camera_and_the_grid_move_evenly_with_a_ship() {
    let ship = animation("glider --loop --cell-size 12");
    assert_eq!([&ship.report["period"], &ship.report["dx"], &ship.report["dy"]], [4, 1, 1]);
    // The last row of pixels is in the margin, and never on a grid line.
    let first_line = |screen: &Screen| {
        let row = &screen[screen.len() - ship.width..];
        row.iter().position(|pixel| pixel[2] > row.iter().map(|pixel| pixel[2]).min().unwrap()).unwrap()
    };
    assert_eq!(ship.screens.iter().map(first_line).collect::<Vec<_>>(), [0, 9, 6, 3]);
}

#[test]
fn a_loop_begins_once_the_pattern_repeats_and_shows_its_true_phases() {
    let aim = "--area -12,-12,25x25 --cell-size 3";
    let source = "--soup 10x1 --density 1";
    let looped = animation(&format!("{source} {aim} --loop"));
    assert_eq!([&looped.report["generation"], &looped.report["period"], &looped.report["width"]], [2, 15, 75]);
    assert!(looped.screens == animation(&format!("{source} {aim} -g 17 --frames 15")).screens);
    assert_eq!(animation(&format!("{source} --loop --step 5")).screens.len(), 3);
}

#[test]
fn delays_add_up_to_the_frame_rate_and_are_never_too_short_for_a_browser() {
    let delays = |rate: &str| animation(&format!("blinker --size 8x8 --frames 6 {rate}")).delays;
    assert_eq!(delays(""), [5; 6]);
    assert_eq!(delays("--fps 30"), [3, 4, 3, 3, 4, 3]);
    let fastest = animation("blinker --size 8x8 --frames 6 --fps 240");
    assert_eq!((fastest.delays, &fastest.report["fps"]), (vec![2; 6], &json!(50.0)));
}

#[test]
fn what_cannot_loop_is_refused_with_the_reason() {
    assert_refused(&render("acorn -o a.gif --loop --max-generations 300"), &["does not repeat within 300 generations"]);
    assert_refused(&render("diehard -o a.gif --loop"), &["nothing stays alive"]);
    assert_refused(&render("pulsar -o a.gif --loop --step 2"), &["does not divide", "3"]);
    assert_refused(&render("pulsar -o a.gif --area 0,0,9000x9 --cell-size 2"), &["16384"]);
    for misuse in ["a.png --loop", "a.png --fps 5", "a.gif --loop --frames 3", "a.gif --fps 0", "a.gif --area 1,2"] {
        assert_eq!(render(&format!("pulsar -o {misuse}")).status.code(), Some(2), "{misuse}");
    }
}

#[test]
fn a_looping_gun_is_small_enough_for_a_wiki_page() {
    let gun = animation("gosper-glider-gun --loop");
    assert_eq!((&gun.report["period"], gun.screens.len()), (&json!(30), 30));
    assert!(gun.bytes < 100_000 && gun.width >= 400, "{} bytes, {} pixels wide", gun.bytes, gun.width);
}
