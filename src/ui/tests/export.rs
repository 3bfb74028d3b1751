//! The export dialog.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::time::Duration;

use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::tests::{glider, shape};
use crate::editor::{Action, Export};
use crate::life::{Blend, Progress, Rect};
use crate::ui::Request;

fn export_to(user: &mut User, path: &Path) {
    user.click(&["Choose a file…"]);
    user.fill_in("File name", path.to_str().unwrap());
    user.click(&["Export"]);
}

/// Work that goes on until the sender is dropped or it is cancelled.
fn begin_endless(user: &mut User, is_preview: bool) -> Sender<()> {
    let (finish, wait) = channel();
    let work = move |_: &_, _: &_, progress: &Progress| {
        while progress.check().is_ok() && wait.try_recv() == Err(TryRecvError::Empty) {
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(Some(format!("Export ended with {:?}", progress.check())))
    };
    let before = user.tab().status.busy.len();
    user.harness.state_mut().tabs.export(Export { is_preview, needs_cells: false, work: Box::new(work) });
    user.until(|user| user.tab().status.busy.len() > before);
    finish
}

/// The width and the number of frames.
fn measure_gif(path: &Path) -> (u32, usize) {
    let gif = gif::Decoder::new(File::open(path).unwrap()).unwrap();
    (gif.width().into(), gif.into_iter().count())
}

#[test]
fn the_usual_gif_of_a_gun_is_a_small_loop_of_the_size_that_the_preview_gives() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(crate::library::find("gosper-glider-gun").unwrap().pattern.cells.clone());
    user.click(&["File", "Export GIF…"]);
    user.sees("Period 30");
    let sizes = user.harness.get_by_label_contains(" KB").value().unwrap();
    export_to(&mut user, &folder.path().join("gun"));
    user.sees("gun.gif");
    let path = folder.path().join("gun.gif");
    let bytes = path.metadata().unwrap().len();
    let (width, frames) = measure_gif(&path);
    assert!(bytes < 100_000 && frames == 30, "{bytes} bytes, {frames} frames");
    assert!(sizes.starts_with(&format!("{width} ×")) && sizes.ends_with(&format!(" {} KB", bytes.div_ceil(1000))));
}

#[test]
fn a_png_is_the_view_from_the_screen_or_the_selection_cut_to_size() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(glider(0, 0).blend(&shape("3o!", 40, 0), Blend::Or));
    user.harness.state_mut().tabs.act(Action::Select(Some(Rect::new(-1, -1, 3, 2))));
    user.click(&["File", "Export PNG…"]);
    export_to(&mut user, &folder.path().join("view"));
    assert!(matches!(user.requests.last(), Some(Request::TakePicture(path)) if path.ends_with("view.png")));

    user.click(&["File", "Export PNG…", "Selection"]);
    user.sees("80 × 64 pixels");
    export_to(&mut user, &folder.path().join("part"));
    user.sees("part.png");
    let png = png::Decoder::new(BufReader::new(File::open(folder.path().join("part.png")).unwrap()));
    assert_eq!(png.read_info().unwrap().info().size(), (80, 64));

    user.click(&["File", "Export GIF…"]);
    user.sees("Period 4, following it by (1, 1)");
}

#[test]
fn what_does_not_repeat_gets_frames_and_the_dialog_fits_a_small_window() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(shape("6o!", 0, 0));
    user.click(&["File", "Export GIF…"]);
    user.sees("60 frames");
    user.click(&["Loop one period"]);
    user.sees("nothing stays alive");
    user.click(&["Loop one period"]);
    for size in [[640.0, 480.0], [420.0, 500.0]] {
        user.harness.set_size(size.into());
        user.settle();
        let window = user.harness.ctx.content_rect();
        for label in ["Export", "Preview", "Choose a file…"] {
            assert!(window.contains_rect(user.harness.get_by_label(label).rect()), "{label} in {size:?}");
        }
    }
    export_to(&mut user, &folder.path().join("b"));
    user.sees("b.gif");
    assert_eq!(measure_gif(&folder.path().join("b.gif")).1, 60);
}

#[test]
fn escape_puts_a_floating_pattern_away_and_leaves_an_export_alone() {
    let mut user = User::with(glider(0, 0));
    user.type_at_once("ctrl+c ctrl+v");
    user.settle();
    let finish = begin_endless(&mut user, false);
    user.sees("Exporting");
    user.type_at_once("Escape Escape");
    user.until(|user| user.overlay().input.is_idle() && user.tab().status.floating.is_none());
    drop(finish);
    user.sees("Export ended with Ok");
}

#[test]
fn a_preview_has_no_bar_and_does_not_hold_up_quitting() {
    let mut user = User::with(glider(0, 0));
    let _preview = begin_endless(&mut user, true);
    let finish = begin_endless(&mut user, false);
    user.sees("Exporting");
    assert!(user.harness.query_by_label("Previewing").is_none());
    drop(finish);
    user.sees("Export ended with Ok");
    user.type_at_once("ctrl+q");
    user.until(|user| user.requests == [Request::Quit]);
}

#[test]
fn quitting_asks_about_an_export_in_any_tab() {
    let mut user = User::with(glider(0, 0));
    let _export = begin_endless(&mut user, false);
    user.type_at_once("ctrl+t");
    user.until(|user| user.tab_names().len() == 2 && user.overlay().input.is_idle());
    user.harness.state_mut().ask_to_quit();
    user.sees("The export is not finished");
    user.type_at_once("Escape");
    user.until(|user| !user.overlay().dialogs.is_open());
    assert!(user.tab().is_exporting() && user.requests.is_empty());

    user.type_at_once("ctrl+q");
    user.until(|user| user.overlay().dialogs.is_open());
    // A new dialog finds its place in its first frames.
    (0..3).for_each(|_| user.frame());
    user.click(&["Stop and quit"]);
    user.sees("Export ended with Err");
    assert_eq!(user.requests, [Request::Quit]);
}

#[test]
fn closing_a_tab_asks_about_its_export_and_says_when_that_has_ended() {
    let mut user = User::with(glider(0, 0));
    let finish = begin_endless(&mut user, false);
    user.type_at_once("ctrl+w");
    user.sees("Stop and close");
    drop(finish);
    user.sees("Export ended with Ok");
    user.sees("The export has ended");
    assert_eq!(user.tab().status.summary.population, 5);
    user.settle();
    user.click(&["Close"]);
    assert_eq!(user.tab().status.summary.population, 0);
}
