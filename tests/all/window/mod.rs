//! The real program in a real window, under Xvfb and under Wayland.

mod desktop;
mod drivers;
mod monkey;
mod scripts;
mod survival;

use lifescope::life::{Blend, Cells, Orientation, Point, Rect};

use crate::support::*;
use desktop::{Desktop, Window, eventually};

/// Of the room that the bars leave in a 1280 x 800 window.
const BOARD_SIZE: (u32, u32) = (1234, 660);
const BOARD_MIDDLE: [i64; 2] = [663, 369];

/// The pixel in the middle of a cell, in a 1280 x 800 window that was fitted to [`open_glider`]'s pattern.
fn pixel(x: i64, y: i64) -> String {
    format!("at {} {}", BOARD_MIDDLE[0] + 32 * (x - 1), BOARD_MIDDLE[1] + 32 * (y - 1))
}

fn open_glider(desktop: &Desktop) -> Window<'_> {
    std::fs::write(desktop.path("ship.rle"), format!("#N Ship\nx = 3, y = 3\n{GLIDER}")).unwrap();
    let window = desktop.open("ship.rle");
    window.wait_until_idle();
    window
}

fn with(cells: &Cells, rle: &str, x: i64, y: i64) -> Cells {
    cells.blend(&shape(rle, x, y), Blend::Or)
}

#[test]
fn open_step_paint_pan_zoom_place_and_copy() {
    let desktop = Desktop::new();
    let window = open_glider(&desktop);
    assert_eq!(window.title(), "Ship - Lifescope");
    window.keys("space space Tab space");
    let stepped = window.copied();
    assert_eq!((&stepped.cells, stepped.generation), (&shape(GLIDER, 1, 1), 4));

    // One jump of the mouse leaves no gap, and a stroke from a live cell erases.
    window.input(&format!("{} mousedown 1 {} mouseup 1", pixel(-9, -4), pixel(0, -4)));
    window.input(&format!("{} mousedown 1 {} mouseup 1", pixel(-9, -4), pixel(-8, -4)));
    let painted = with(&stepped.cells, "8o!", -7, -4);
    assert_eq!(window.copied().cells, painted);

    window.input(&format!("{} mousedown 3 {} mouseup 3 {} click 1", pixel(8, 5), pixel(3, 3), pixel(5, 5)));
    let panned = with(&painted, "o!", 10, 7);
    assert_eq!(window.copied().cells, panned);

    // xdotool's press and release are a notch each, which halves the zoom about the cursor.
    window.input("click 5");
    window.wait_until_idle();
    window.input(&format!("{} click 1", pixel(8, 5)));
    let zoomed = with(&panned, "o!", 16, 7);
    assert_eq!(window.copied().cells, zoomed);

    desktop.set_clipboard("x = 3, y = 1\n3o!");
    // A window that is held up finds all the events at once, and must still place before it would paint.
    window.process.signal("STOP");
    window.send(&format!("{} key ctrl+v greater click 1", pixel(5, 0)));
    window.process.signal("CONT");
    window.wait_until_idle();
    assert_eq!(window.copied().cells, with(&zoomed, "o$o$o!", 10, -4));
    assert_eq!(window.errors(), "");
}

#[test]
fn select_copy_paste_rotate_undo_and_step_back() {
    let desktop = Desktop::new();
    let (window, glider) = (open_glider(&desktop), shape(GLIDER, 0, 0));
    window.input(&format!("{} keydown shift mousedown 1 {} mouseup 1 keyup shift", pixel(0, 1), pixel(2, 2)));
    assert_eq!(window.copied().cells, glider.clipped(Rect::new(0, 1, 2, 2)));

    window.input(&format!("key ctrl+a ctrl+c ctrl+v greater {} click 1", pixel(10, 1)));
    window.keys("Escape");
    let both = glider.blend(&glider.oriented(Orientation::CLOCKWISE).placed_at(Point::new(9, 0)).unwrap(), Blend::Or);
    assert_eq!(window.copied().cells, both);

    window.keys("space space space b BackSpace");
    assert_eq!(window.copied().cells, after(&both, "B3/S23", 1));
    window.keys("ctrl+r ctrl+z ctrl+z ctrl+z");
    assert_eq!(window.copied().generation, 3);
    window.keys("ctrl+z ctrl+z ctrl+z ctrl+z Escape");
    assert_eq!(window.copied().cells, glider);
    window.keys("ctrl+shift+z Escape");
    assert_eq!(window.copied().cells, both);

    // Typed faster than the dialog can open.
    window.keys("--delay 0 g 2 5 Return");
    window.wait_until_idle();
    assert_eq!(window.copied().cells, after(&both, "B3/S23", 25));
}

#[test]
fn an_evolved_pattern_is_saved_under_a_new_name_and_bad_input_changes_nothing() {
    let desktop = Desktop::new();
    let window = open_glider(&desktop);
    desktop.set_clipboard("x = 1, y = 1, rule = nonsense\no!");
    window.keys("ctrl+v space space space space ctrl+s");
    window.wait_until_idle();
    window.keys("Return");
    let saved = eventually("the file", || std::fs::read(desktop.path("ship-gen4.rle")).ok());
    assert_eq!(parse(saved).cells, shape(GLIDER, 1, 1));
    assert_eq!(parse(std::fs::read(desktop.path("ship.rle")).unwrap()).cells, shape(GLIDER, 0, 0));

    window.keys("ctrl+e");
    window.wait_until_idle();
    window.keys("Return");
    window.wait_until_idle();
    window.keys("Return");
    let png = eventually("the picture", || std::fs::read(desktop.path("ship-gen4.png")).ok());
    assert_eq!(png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap().info().size(), BOARD_SIZE);
}

#[test]
fn the_first_start_is_a_running_demonstration_and_the_next_is_the_last_work() {
    let desktop = Desktop::new();
    let mut window = desktop.open("");
    eventually("it to run", || (window.copied().generation > 0).then_some(()));
    window.keys("ctrl+q");
    assert!(window.process.wait_for_exit().success());

    let mut window = open_glider(&desktop);
    desktop.xdotool(&format!("windowsize --sync {} 900 700", window.id));
    window.keys("space ctrl+q");
    assert!(window.process.wait_for_exit().success());
    let window = desktop.open("");
    assert_eq!((window.title().as_str(), window.copied().generation), ("Ship - Lifescope", 1));
    assert!(desktop.xdotool(&format!("getwindowgeometry {}", window.id)).contains("900x700"));
}

#[test]
fn several_files_and_the_clipboard_open_in_tabs() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("row.rle"), "x = 3, y = 1\n3o!").unwrap();
    let window = desktop.open("row.rle glider");
    assert_eq!((window.copied().cells.population(), window.title().as_str()), (3, "row.rle - Lifescope"));
    window.keys("ctrl+Tab");
    assert_eq!((window.copied().cells.population(), window.title().as_str()), (5, "Glider - Lifescope"));

    desktop.set_clipboard("#N Block\nx = 2, y = 2\n2o$2o!");
    window.keys("ctrl+shift+o");
    eventually("the tab", || (window.title() == "Block - Lifescope").then_some(()));
    window.keys("ctrl+w ctrl+w");
    assert_eq!(window.copied().cells.population(), 3);
}

#[test]
fn a_maximised_window_reopens_maximised_and_keeps_its_other_size() {
    let desktop = Desktop::new();
    let has_size = |window: &Window<'_>, size: &str| {
        eventually(size, || desktop.xdotool(&format!("getwindowgeometry {}", window.id)).contains(size).then_some(()));
        window.wait_until_idle();
    };
    let mut window = open_glider(&desktop);
    window.keys("super+F12");
    // Twice, since a start must also leave the setting as it found it.
    for _ in 0..2 {
        has_size(&window, "1400x1000");
        window.keys("ctrl+q");
        assert!(window.process.wait_for_exit().success());
        window = desktop.open("");
    }
    has_size(&window, "1400x1000");
    window.keys("super+F12");
    has_size(&window, "1280x800");
}

#[test]
fn a_rule_file_that_is_named_is_installed_and_a_change_in_it_is_picked_up() {
    let desktop = Desktop::new();
    let text = "@RULE Dots\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    std::fs::write(desktop.path("download.rule"), text).unwrap();
    std::fs::write(desktop.path("dot.rle"), "x = 1, y = 1\no!").unwrap();
    let window = desktop.open("dot.rle download.rule");
    let installed = desktop.path("lifescope/rules/Dots.rule");
    eventually("the rule's file", || installed.is_file().then_some(()));
    window.wait_until_idle();
    std::fs::write(&installed, text.replace("n_states:3", "n_states:10")).unwrap();
    eventually("the change", || (window.copied().rule.states() == 10).then_some(()));
    assert_eq!(window.errors(), "");
}
