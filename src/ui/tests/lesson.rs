//! The first two minutes, and the manual.

use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::Contents;
use crate::editor::tests::glider;
use crate::life::{Cells, Pattern};
use crate::ui::lesson::counts::fate;

fn first_start() -> User {
    let contents = Contents::new(Pattern { cells: glider(0, 0), ..Pattern::default() }, None);
    User::starting(vec![Contents { is_demonstration: true, ..contents }], None)
}

#[test]
fn the_lesson_is_taken_in_a_small_window_and_its_marks_come_true() {
    let mut user = first_start();
    user.harness.set_size([640.0, 480.0].into());
    user.settle();
    user.click(&["Take the 2-minute lesson"]);
    user.sees("1 of 5");
    let corner = user.tab().status.summary.bounds.unwrap().corner();
    user.click_cell(corner.x, corner.y);
    user.click(&["Next"]);
    let cells = user.tab().status.watched.clone().unwrap();
    let foretold: Cells = cells.bounds().unwrap().grown(1).squares(0).filter(|&cell| fate(&cells, cell).1).collect();
    user.press("Space");
    assert_eq!((cells.population(), user.tab().status.watched.as_ref()), (6, Some(&foretold)));
    for (title, population) in [("A blinker", 3), ("A glider", 5), ("A gun", 36)] {
        user.click(&["Next"]);
        user.sees(title);
        let summary = user.tab().status.summary;
        assert!(
            summary.population == population && user.tab().navigator.camera.visible().encloses(summary.bounds.unwrap())
        );
    }
    user.click(&["Finish"]);
    assert!(!user.overlay().settings.side_panel);
    user.press("l");
    user.sees("Start here 8");
    assert!(!user.overlay().settings.offers_lesson && !user.tab().status.is_unsaved);
}

#[test]
fn the_lesson_can_be_declined_and_taken_later_and_skipped() {
    let mut user = first_start();
    user.click(&["No, thanks"]);
    assert!(user.harness.query_by_label_contains("New to").is_none());
    user.click(&["Help", "First lesson", "Skip"]);
    assert!(user.harness.query_by_label_contains("1 of 5").is_none() && user.tab().status.watched.is_none());
}

#[test]
fn the_manual_is_searched_and_its_links_are_followed() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Help", "Manual", "the library"]);
    assert!(user.harness.query_by_label("Using the window").is_none());
    user.fill_in("Search the manual", "klein");
    user.sees("Choose a board");
}
