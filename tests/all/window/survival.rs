//! The work survives whatever happens to the window.

use super::desktop::{Desktop, Window, eventually};
use super::{open_glider, pixel, with};
use crate::support::*;

/// Paints one cell, and waits until a recovery file holds it.
pub(super) fn paint_safely(desktop: &Desktop, window: &Window<'_>, x: i64) -> lifescope::life::Cells {
    let files = desktop.recovery_files().len();
    window.input(&format!("{} click 1", pixel(x, 6)));
    eventually("a recovery file", || (desktop.recovery_files().len() > files).then_some(()));
    with(&shape(GLIDER, 0, 0), "o!", x, 6)
}

#[test]
fn two_killed_windows_both_come_back() {
    let desktop = Desktop::new();
    let first = open_glider(&desktop);
    let first_cells = paint_safely(&desktop, &first, 7);
    let second = open_glider(&desktop);
    let second_cells = paint_safely(&desktop, &second, 9);
    first.kill();
    second.kill();

    let window = desktop.open("");
    assert_eq!((window.title().as_str(), window.copied().cells), ("Ship (2) - Lifescope", second_cells));
    window.keys("ctrl+Tab");
    assert_eq!(window.copied().cells, first_cells);
}

#[test]
fn a_window_that_another_program_destroys_ends_in_order() {
    let desktop = Desktop::new();
    let mut window = open_glider(&desktop);
    let cells = paint_safely(&desktop, &window, 7);
    window.wait_until_idle();
    desktop.xdotool(&format!("windowclose {}", window.id));
    assert!(window.process.wait_for_exit().success());
    assert_eq!(desktop.open("").copied().cells, cells);
}

#[test]
fn three_edited_tabs_come_back_after_a_kill_and_again_after_a_quit() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("ship.rle"), format!("x = 3, y = 3\n{GLIDER}")).unwrap();
    let window = desktop.open("ship.rle ship.rle ship.rle");
    let painted = [5, 7, 9].map(|x| {
        window.wait_until_idle();
        let cells = paint_safely(&desktop, &window, x);
        window.keys("ctrl+Tab");
        cells
    });
    window.wait_until_idle();
    window.kill();

    for _ in 0..2 {
        let mut window = desktop.open("");
        for cells in &painted {
            assert_eq!(&window.copied().cells, cells);
            window.keys("ctrl+Tab");
        }
        window.keys("ctrl+q");
        assert!(window.process.wait_for_exit().success());
    }
    assert_eq!(parse(std::fs::read(desktop.path("ship.rle")).unwrap()).cells, shape(GLIDER, 0, 0));
}

#[test]
fn a_drawing_made_after_a_step_comes_back_on_the_timeline_after_a_quit() {
    let desktop = Desktop::new();
    let mut window = open_glider(&desktop);
    window.input(&format!("key space {} click 1", pixel(7, 6)));
    window.keys("--delay 0 g 3 0 Return ctrl+q");
    assert!(window.process.wait_for_exit().success());

    let window = desktop.open("");
    assert_eq!(window.copied().cells, after(&shape(GLIDER, 0, 0), "B3/S23", 30));
    window.keys("--delay 0 g 1 Return");
    assert_eq!(window.copied().cells, with(&after(&shape(GLIDER, 0, 0), "B3/S23", 1), "o!", 7, 6));
}

#[test]
fn the_released_recovery_files_open_as_tabs() {
    let desktop = Desktop::new();
    let folder = desktop.path("lifescope/recovery");
    std::fs::create_dir_all(&folder).unwrap();
    for name in ["one-state.unsaved", "edited-run.unsaved", "evolved-run.unsaved", "last-work.lifescope"] {
        std::fs::copy(format!("{}/tests/fixtures/6bf060f/{name}", env!("CARGO_MANIFEST_DIR")), folder.join(name))
            .unwrap();
    }
    let window = desktop.open("");
    let mut populations = [(); 4].map(|()| {
        window.keys("ctrl+Tab");
        let pattern = window.copied();
        assert_eq!(pattern.rule.on(Default::default()).unwrap().to_string(), "B36/S23");
        pattern.cells.population()
    });
    populations.sort();
    assert_eq!((populations, window.errors().as_str()), ([5, 8, 8, 8], ""));
}

#[test]
fn closing_a_tab_with_unsaved_work_asks_first() {
    let desktop = Desktop::new();
    let mut window = open_glider(&desktop);
    let cells = paint_safely(&desktop, &window, 7);
    window.keys("--delay 0 ctrl+w Return ctrl+q");
    assert!(window.process.wait_for_exit().success());
    assert_eq!(parse(std::fs::read(desktop.path("ship.rle")).unwrap()).cells, cells);
    assert!(desktop.recovery_files().is_empty());
}

#[test]
fn saving_on_closing_goes_back_to_the_edits_after_a_reset() {
    let desktop = Desktop::new();
    let mut window = open_glider(&desktop);
    window.input(&format!("key --delay 0 g 1 0 0 Return {} click 1", pixel(7, 6)));
    window.keys("--delay 0 ctrl+r ctrl+w Return Return ctrl+q");
    assert!(window.process.wait_for_exit().success());
    let cells_in = |name| parse(std::fs::read(desktop.path(name)).unwrap()).cells;
    assert_eq!(cells_in("ship-gen100.rle"), with(&shape(GLIDER, 25, 25), "o!", 7, 6));
    assert_eq!((cells_in("ship.rle"), desktop.recovery_files().len()), (shape(GLIDER, 0, 0), 0));
}

#[test]
fn a_logout_keeps_the_latest_edit() {
    for signal in ["TERM", "HUP"] {
        let desktop = Desktop::new();
        let mut window = open_glider(&desktop);
        window.input(&format!("{} click 1", pixel(7, 6)));
        let cells = window.copied().cells;
        window.process.signal(signal);
        assert!(window.process.wait_for_exit().success());
        assert_eq!((cells.population(), desktop.open("").copied().cells), (6, cells));
    }
}

#[test]
fn a_running_window_survives_being_shrunk_and_hidden() {
    let desktop = Desktop::new();
    let window = open_glider(&desktop);
    window.keys("Return");
    for change in [
        "windowsize ID 1 1",
        "windowsize ID 1399 999",
        "windowminimize --sync ID",
        "windowmap ID",
        "windowunmap --sync ID",
        "windowmap --sync ID",
    ] {
        desktop.xdotool(&format!("{} sleep 0.3", change.replace("ID", &window.id)));
    }
    window.focus();
    window.keys("Return");
    let pattern = window.copied();
    assert_eq!(pattern.cells, after(&shape(GLIDER, 0, 0), "B3/S23", pattern.generation));
    window.wait_until_idle();
    assert_eq!((pattern.generation > 0, window.errors().as_str()), (true, ""));
}
