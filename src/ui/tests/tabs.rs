//! Opening, switching, closing and keeping tabs.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::tests::{glider, shape};
use crate::editor::{Action, Contents};
use crate::life::{Blend, Cells, Point};
use crate::render::Camera;
use crate::ui::Request;

const TWO_PATTERNS: &str =
    "#N First\n#C A remark.\nx = 3, y = 1\n3o!\n\n#N Second\nx = 2, y = 2, rule = B36/S23\n2o$2o!\n";

#[test]
fn each_tab_has_its_own_cells_camera_undo_and_timeline() {
    let mut user = User::with(glider(0, 0));
    user.click_cell(7, 7);
    user.click(&["Next generation"]);
    let camera = user.tab().navigator.camera;
    user.click(&["Random soup…", "64²"]);
    user.fill_in("Seed", "7");
    user.click(&["Create"]);
    assert_eq!(user.overlay().title(), "Soup 64x64, seed 7 - Lifescope");
    assert_eq!((user.tab().status.generation, user.tab().status.is_unsaved), (0, false));
    assert_ne!(user.tab().navigator.camera, camera);

    user.click(&["Tab Untitled, unsaved"]);
    assert_eq!((user.tab().status.generation, user.tab().navigator.camera), (1, camera));
    user.click(&["Undo", "Undo"]);
    assert_eq!(user.copied(), glider(0, 0));
    user.sees("Tab Soup 64x64");
}

#[test]
fn keys_make_switch_and_close_tabs_in_order() {
    let mut user = User::with(glider(0, 0));
    user.type_at_once("ctrl+c ctrl+t ctrl+v");
    user.settle();
    user.click_cell(1, 1);
    assert_eq!(user.copied(), glider(0, 0));
    user.type_at_once("ctrl+t Space Space Space ctrl+Tab Space ctrl+shift+Tab ctrl+shift+Tab Space Space");
    user.settle();
    user.until(|user| user.overlay().tabs.all().iter().map(|tab| tab.status.destination).eq([1, 2, 3]));
    user.type_at_once("ctrl+Tab ctrl+w");
    user.settle();
    assert_eq!((user.tab_names().len(), user.tab().status.generation), (2, 2));
}

#[test]
fn closing_asks_about_unsaved_work_and_the_last_tab_gives_way_to_an_empty_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(glider(0, 0));
    user.click_cell(7, 7);
    user.click(&["New tab"]);
    user.click_cell(1, 1);
    user.click(&["File", "Close tab", "Cancel"]);
    assert_eq!(user.tab_names().len(), 2);
    user.click(&["File", "Close tab", "Discard", "Close Untitled", "Save"]);
    user.fill_in("File name", folder.path().join("kept").to_str().unwrap());
    user.click(&["Save"]);
    user.until(|user| user.tab().status.summary.population == 0);
    let saved = crate::formats::open(&folder.path().join("kept.rle"), &Default::default()).unwrap().pattern.cells;
    assert_eq!(saved, glider(0, 0).blend(&shape("o!", 7, 7), Blend::Or));
    assert_eq!(user.tab_names(), ["Untitled"]);
}

#[test]
fn closing_asks_about_a_tab_whose_file_was_deleted_or_overwritten_from_another_tab() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let save = |user: &mut User| {
        user.harness.state_mut().act(Action::Save(path.clone()));
        user.settle();
    };
    let mut user = User::with(glider(0, 0));
    save(&mut user);
    std::fs::remove_file(&path).unwrap();
    user.type_at_once("ctrl+w");
    user.sees("this is the only copy");
    user.click(&["Cancel"]);
    save(&mut user);
    assert!(!user.tab().status.is_unsaved);

    user.click(&["New tab"]);
    user.click_cell(1, 1);
    save(&mut user);
    user.sees("Tab a.rle, unsaved");
    user.type_at_once("ctrl+w");
    user.settle();
    user.type_at_once("ctrl+w");
    user.sees("this is the only copy");
    user.click(&["Cancel"]);
    assert_eq!((user.tab_names().len(), user.copied()), (1, glider(0, 0)));
}

#[test]
fn a_new_or_recovered_tab_that_cannot_open_leaves_no_empty_board_under_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let [small, vast] = [8, 1 << 20].map(|side| Contents::soup([side, side], 0.5, 1, Default::default()));
    assert_eq!(User::starting(vec![vast.clone()], None).tab_names(), ["Untitled"]);
    drop(User::starting(vec![small, vast], Some(folder.path())));
    // It is tried again at the next start, when there may be more memory.
    for _ in 0..2 {
        let mut user = User::starting(Vec::new(), Some(folder.path()));
        user.type_at_once("ctrl+Tab");
        user.sees("memory");
        user.until(|user| user.tab_names() == ["Soup 8x8"]);
    }
}

#[test]
fn the_clipboard_opens_a_tab_for_each_pattern_in_place_of_a_blank_one() {
    let mut user = User::with(Cells::default());
    user.clipboard = TWO_PATTERNS.into();
    user.type_at_once("ctrl+shift+o");
    user.until(|user| user.tab_names() == ["First", "Second"]);
    user.click(&["Side panel", "Pattern"]);
    user.sees("A remark.");
    user.click(&["Tab Second"]);
    assert_eq!((user.tab().status.rule.to_string().as_str(), user.tab().status.summary.population), ("B36/S23", 4));
}

#[test]
fn what_cannot_be_opened_leaves_no_tab() {
    let mut user = User::with(glider(0, 0));
    user.click(&["New tab", "Next generation"]);
    user.type_at_once("ctrl+Tab");
    user.clipboard = "x = 1, y = 1, rule = nonsense\no!".into();
    user.type_at_once("ctrl+shift+o");
    user.sees("nonsense");
    user.settle();
    assert_eq!((user.tab_names().len(), user.tab().status.summary.population), (2, 5));
}

#[test]
fn a_hidden_tab_stands_still_and_runs_on_when_it_is_shown() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Run", "New tab"]);
    let hidden_at = |user: &User| user.overlay().tabs.all()[0].status.destination;
    user.click(&["Run"]);
    user.until(|user| user.tab().status.generation > 5);
    let before = hidden_at(&user);
    user.until(|user| user.tab().status.generation > 15);
    assert_eq!(hidden_at(&user), before);
    user.type_at_once("ctrl+Tab");
    user.until(|user| hidden_at(user) > before);
}

#[test]
fn quitting_asks_only_about_work_that_cannot_be_kept() {
    let mut user = User::with(glider(0, 0));
    user.click_cell(7, 7);
    user.click(&["New tab", "File", "Quit", "Cancel"]);
    assert_eq!((user.tab().status.summary.population, user.requests.len()), (6, 0));
    user.click(&["File", "Quit", "Discard"]);
    assert_eq!(user.requests, [Request::Quit]);

    let folder = tempfile::tempdir().unwrap();
    let soup = || Contents::soup([8, 8], 0.5, 1, Default::default());
    let mut user = User::starting(vec![Contents::default(), soup()], Some(folder.path()));
    user.click_cell(2, 3);
    user.click(&["Zoom out", "File", "Quit"]);
    assert_eq!(user.requests, [Request::Quit]);
    drop(user);

    // The soup is asked for again, and does not come back twice.
    let mut user = User::starting(vec![soup()], Some(folder.path()));
    assert_eq!(user.tab_names(), ["Untitled", "Soup 8x8"]);
    user.click(&["Tab Untitled, unsaved"]);
    assert_eq!(user.copied(), shape("o!", 2, 3));
}

#[test]
fn tabs_of_one_name_are_numbered_and_keep_their_numbers_when_they_move() {
    let mut user = User::with(glider(0, 0));
    user.click(&["New tab", "New tab"]);
    assert_eq!(user.tab_names(), ["Untitled", "Untitled (2)", "Untitled (3)"]);
    user.type_at_once("ctrl+shift+PageDown ctrl+shift+PageUp");
    user.settle();
    assert_eq!(user.tab_names(), ["Untitled", "Untitled (3)", "Untitled (2)"]);
    assert_eq!(user.tab().name(), "Untitled (3)");

    let [first, last] = ["Tab Untitled", "Tab Untitled (2)"].map(|label| user.harness.get_by_label(label).rect());
    user.drag(first.center(), last.right_center());
    assert_eq!(user.tab_names(), ["Untitled (3)", "Untitled (2)", "Untitled"]);
    assert_eq!(user.copied(), glider(0, 0));
}

#[test]
fn tabs_come_back_in_their_order_and_with_their_steps() {
    let folder = tempfile::tempdir().unwrap();
    let soups = [8, 9].map(|side| Contents::soup([side, side], 0.5, 1, Default::default()));
    let mut user = User::starting(soups.into(), Some(folder.path()));
    user.harness.get_by_role_and_label(Role::SpinButton, "Step").click();
    user.settle();
    user.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    user.harness.event(egui::Event::Text("30".into()));
    user.harness.key_press(Key::Enter);
    user.settle();
    user.type_at_once("ctrl+shift+PageDown ctrl+d");
    user.until(|user| user.tab_names().len() == 3);
    user.settle();
    drop(user);

    // Twice, since the second start writes a list of its own.
    for _ in 0..2 {
        let mut user = User::starting(Vec::new(), Some(folder.path()));
        user.until(|user| user.overlay().tabs.all().iter().map(|tab| tab.status.speed.step).eq([1, 30, 30]));
        assert!(user.tab_names()[0].starts_with("Soup 9x9"), "{:?}", user.tab_names());
    }
}

#[test]
fn a_view_comes_back_on_the_same_cell_at_every_start() {
    let folder = tempfile::tempdir().unwrap();
    let soup = Contents::soup([8, 8], 0.5, 1, Default::default());
    let mut user = User::starting(vec![soup], Some(folder.path()));
    user.harness.state_mut().tabs.shown_mut().navigator.jump_to(Point::new(40, -30));
    user.settle();
    let view = user.tab().navigator.saved_view();
    assert_eq!(view.centre, Point::new(40, -30));
    drop(user);

    for _ in 0..2 {
        let mut user = User::starting(Vec::new(), Some(folder.path()));
        user.until(|user| user.tab().status.summary.population > 0);
        user.settle();
        assert_eq!(user.tab().navigator.saved_view().centre, view.centre);
    }
}

#[test]
fn a_resized_window_keeps_the_cell_in_its_middle() {
    let mut user = User::with(glider(0, 0));
    user.harness.state_mut().tabs.shown_mut().navigator.jump_to(Point::new(40, -30));
    let camera = user.tab().navigator.camera;
    let offset = |camera: Camera| camera.screen_from_cell(Point::new(40, -30))[1] - camera.middle()[1];
    for size in [[640.0, 480.0], [1280.0, 800.0]] {
        user.harness.set_size(size.into());
        user.settle();
        assert_eq!(offset(user.tab().navigator.camera), offset(camera), "at {size:?}");
    }
}

#[test]
fn a_panic_on_a_tabs_thread_is_a_message_and_loses_nothing() {
    let mut user = User::with(crate::editor::tests::glider(0, 0));
    user.type_at_once("Space Space Space Space");
    user.settle();
    user.click_cell(3, 0);
    let before = user.copied();
    user.harness.state_mut().act(crate::editor::Action::Panic);
    user.sees("a fault of its own");
    user.settle();
    assert_eq!((user.copied(), user.tab().status.generation, before.population()), (before, 4, 6));
}

#[test]
fn a_tab_that_panics_again_and_again_closes_alone_and_comes_back_at_the_next_start() {
    let folder = tempfile::tempdir().unwrap();
    let contents = |x| {
        crate::editor::Contents::new(
            crate::life::Pattern { cells: crate::editor::tests::glider(x, 0), ..Default::default() },
            None,
        )
    };
    let mut user = User::starting(vec![contents(0), contents(50)], Some(folder.path()));
    user.click_cell(0, 0);
    let work = user.copied();
    for _ in 0..20 {
        user.harness.state_mut().act(crate::editor::Action::Panic);
    }
    user.sees("was closed");
    user.settle();
    assert_eq!((user.tab_names().len(), user.tab().status.summary.population), (1, 5));
    user.harness.state_mut().finish();
    drop(user);

    let mut user = User::starting(Vec::new(), Some(folder.path()));
    assert_eq!(user.tab_names().len(), 2);
    if user.tab().status.summary.population == 5 {
        user.type_at_once("ctrl+PageDown");
        user.settle();
    }
    assert_eq!(user.copied(), work);
}
