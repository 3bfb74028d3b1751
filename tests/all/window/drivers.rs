//! The window on drivers and compositors that are missing, fail or differ.

use std::process::{Command, Stdio};

use super::desktop::{Desktop, Process, Window, eventually};
use super::pixel;
use super::survival::paint_safely;
use crate::faulty_driver::use_faulty_driver;
use crate::support::*;

/// The backend of each device that the window has opened.
fn backends(window: &Window<'_>) -> Vec<String> {
    let log = window.errors();
    let opened = log.lines().filter(|line| line.contains(": opening "));
    opened.filter_map(|line| Some(line.split_once(" [")?.1.split_once(',')?.0.into())).collect()
}

#[test]
fn a_lost_device_is_let_go_of_and_rebuilt_with_the_work_on_it() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("ship.rle"), format!("x = 3, y = 3\n{GLIDER}")).unwrap();
    let window = desktop.open_on_faulty_driver("ship.rle ship.rle --engine gpu");
    window.wait_until_idle();
    let cells = paint_safely(&desktop, &window, 7);
    // A hidden tab, a comparison and a floating pattern's preview each have a hold on the device.
    window.keys("ctrl+c ctrl+v c Return");
    window.wait_until_idle();
    std::fs::write(desktop.path("lose-device"), "").unwrap();
    window.input(&pixel(3, 3));
    eventually("another device", || (backends(&window).len() > 1).then_some(()));
    window.wait_until_idle();
    assert_eq!(window.copied().cells, cells);
    window.keys("space");
    assert_eq!(window.copied().cells, after(&cells, "B3/S23", 1));

    // This also shows that the second device is the mock's.
    std::fs::write(desktop.path("lose-device"), "").unwrap();
    window.input(&pixel(5, 5));
    eventually("a third device", || (backends(&window).len() > 2).then_some(()));
    assert_eq!(backends(&window), ["vulkan"; 3], "{}", window.errors());
    assert!(!desktop.path("refused-a-device").exists());
}

#[test]
fn an_adapter_that_cannot_draw_in_the_window_gives_way_to_the_next() {
    let desktop = Desktop::new();
    for fails_from_the_start in [false, true] {
        let window = desktop.open_on_faulty_driver("glider");
        window.wait_until_idle();
        if !fails_from_the_start {
            std::fs::write(desktop.path("no-swapchain"), "").unwrap();
            desktop.xdotool(&format!("windowsize {} 900 700", window.id));
        }
        eventually("OpenGL", || (backends(&window).last()? == "gl").then_some(()));
        window.wait_until_idle();
        assert_eq!(window.copied().cells.population(), 5);
        assert_eq!(
            window.errors().contains("note: the graphics device was lost"),
            !fails_from_the_start,
            "{}",
            window.errors()
        );
    }
    let mut command = desktop.command("glider --adapter vulkan");
    let output = use_faulty_driver(&mut command, desktop.home.path()).env("WGPU_BACKEND", "vulkan").output().unwrap();
    assert_refused(&output, &["cannot draw in the window", "--adapter"]);
}

#[test]
fn a_missing_library_or_adapter_gets_one_message_with_the_remedy() {
    let desktop = Desktop::new();
    assert_refused(&desktop.command("glider").env("WGPU_BACKEND", "dx12").output().unwrap(), &["adapter", "install"]);
    for library in ["libxkbcommon-x11.so.0", "libXcursor.so.1"] {
        // An empty file hides the real library from the loader.
        let folder = tempfile::tempdir().unwrap();
        for name in [library, &library[..library.len() - 2]] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        assert_refused(
            &desktop.command("glider").env("LD_LIBRARY_PATH", folder.path()).output().unwrap(),
            &["apt install"],
        );
    }
}

#[test]
fn the_window_runs_under_wayland_at_two_scales() {
    for scale in [1, 2] {
        let home = tempfile::tempdir().unwrap();
        // With no renderer: weston 10's software one crashes when a window's decorations change scale.
        let options = format!(
            "--backend=headless-backend.so --no-config --socket=test --idle-time=0 --width=800 --height=600 --scale={scale}"
        );
        let mut weston = Command::new("weston");
        let _weston = Process::spawn(
            weston.args(options.split_whitespace()).env("XDG_RUNTIME_DIR", home.path()).stderr(Stdio::null()),
        );
        eventually("weston", || home.path().join("test").exists().then_some(()));
        let log = home.path().join("log");
        let mut command = lifescope(home.path(), "--stats");
        // The protocol's log shows each frame that reaches the compositor.
        command
            .env("WAYLAND_DISPLAY", "test")
            .env("WAYLAND_DEBUG", "client")
            .env("LIFESCOPE_LOG", "lifescope=info")
            .stderr(std::fs::File::create(&log).unwrap());
        let mut program = Process::spawn(&mut command);
        let read = || std::fs::read_to_string(&log).unwrap();
        eventually("twenty frames", || (read().matches(".attach(wl_buffer").count() >= 20).then_some(()));
        program.signal("INT");
        assert!(program.wait_for_exit().success());
        assert!(
            read().contains(" frames: median")
                && !read().contains("was lost")
                && read().contains("Kaleidoscope - Lifescope")
        );
        assert!(read().contains("the monitor shows 60 frames a second"));
        // The size is the compositor's to limit, since a monitor's scale may be a fraction that Wayland rounds up.
        let geometry = read().lines().rfind(|line| line.contains("set_window_geometry")).map(String::from);
        assert!(geometry.as_ref().is_some_and(|line| line.contains(", 1280, ")), "{geometry:?}");
    }
}
