//! Scripts in the real window.

use std::process::Command;

use super::desktop::{Desktop, eventually};
use super::{open_glider, pixel, with};
use crate::support::*;

/// Puts it among the user's own, where Ctrl+K finds it.
fn install(desktop: &Desktop, name: &str, text: &str) {
    std::fs::create_dir_all(desktop.path("lifescope/scripts")).unwrap();
    std::fs::write(desktop.path(&format!("lifescope/scripts/{name}")), text).unwrap();
}

fn wait_for_file(desktop: &Desktop, name: &str) {
    let path = desktop.path(&format!("lifescope/scripts/{name}"));
    eventually(name, || std::fs::remove_file(&path).ok());
}

#[test]
fn a_script_is_stopped_undone_run_again_and_fails() {
    let desktop = Desktop::new();
    let clicks = "local g = golly() g.getevent() io.open('listening', 'w'):close()
        local x, y repeat x, y = g.getevent():match('click (%S+) (%S+) left') until x
        for dx = 0, 2 do g.setcell(x + dx, y, 1) g.update() end
        io.open('looping', 'w'):close()
        while true do pcall(function() while true do end end) end";
    install(&desktop, "qq.lua", clicks);
    install(&desktop, "zz.py", "import golly as g\ng.new('')\ng.setcell(7, 7, 1)\nopen('failing', 'w').close()\n1 / 0");
    let glider = shape(GLIDER, 0, 0);
    std::fs::write(desktop.path("ship.rle"), format!("x = 3, y = 3\n{GLIDER}")).unwrap();
    // The window has no PATH.
    let python = Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output().unwrap();
    let window = desktop
        .open_with(desktop.command("ship.rle").env("LIFESCOPE_PYTHON", String::from_utf8(python.stdout).unwrap()));
    window.wait_until_idle();

    for keys in ["ctrl+k q q period l u a Return", "ctrl+shift+r"] {
        window.keys(keys);
        wait_for_file(&desktop, "listening");
        window.input(&format!("{} click 1", pixel(5, 6)));
        wait_for_file(&desktop, "looping");
        window.keys("Escape");
        window.wait_until_idle();
        assert_eq!(window.copied().cells, with(&glider, "3o!", 5, 6));
        window.keys("ctrl+z");
        assert_eq!(window.copied().cells, glider);
    }

    window.keys("ctrl+k z z period p y Return");
    wait_for_file(&desktop, "failing");
    window.wait_until_idle();
    assert_eq!(window.copied().cells, shape("o!", 7, 7));
    window.keys("ctrl+z");
    assert_eq!(window.copied().cells, glider);
    assert_eq!(window.errors(), "");
}

#[test]
fn quitting_under_a_script_keeps_its_work_and_the_work_that_it_replaced() {
    let desktop = Desktop::new();
    install(
        &desktop,
        "qq.lua",
        "local g = golly() g.new('Made') g.setcell(7, 7, 1) io.open('looping', 'w'):close() while true do end",
    );
    let mut window = open_glider(&desktop);
    window.input(&format!("{} click 1", pixel(5, 6)));
    window.keys("ctrl+k q q period l u a Return");
    wait_for_file(&desktop, "looping");
    window.keys("ctrl+q");
    assert!(window.process.wait_for_exit().success());

    let window = desktop.open("");
    let first = window.copied().cells;
    window.keys("ctrl+Tab");
    let mut boards = [first, window.copied().cells];
    boards.sort_by_key(|cells| cells.population());
    assert_eq!(boards, [shape("o!", 7, 7), with(&shape(GLIDER, 0, 0), "o!", 5, 6)]);
}
