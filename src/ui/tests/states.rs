//! Rules of many states in the window.

use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::tests::glider;
use crate::life::{Cells, Point};

fn rule(user: &User) -> String {
    user.tab().status.rule.to_string()
}

#[test]
fn states_are_chosen_picked_painted_and_named_under_the_cursor() {
    let mut user = User::with(Cells::default());
    user.type_at_once("ctrl+k 3 4 5 / 2 / 4 Enter");
    user.settle();
    user.click(&["Paint with 3 dying"]);
    user.click_cell(2, 1);
    user.sees("Cell 2, 1 · 3 dying");
    user.type_at_once(", ,");
    user.click_cell(3, 1);
    user.click(&["Pick a state"]);
    user.click_cell(2, 1);
    user.click_cell(4, 1);
    assert_eq!(user.copied().states(), [(2, 3), (3, 1), (4, 3)].map(|(x, state)| (Point::new(x, 1), state)));
}

#[test]
fn toggles_change_the_counts_and_one_button_adds_the_envelope() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Rule and board", "Birth with 6", "Survival with 2"]);
    assert_eq!(rule(&user), "B36/S3");
    user.click(&["History rule and envelope", "Survival with 2"]);
    assert_eq!(rule(&user), "B36/S23History");
    user.type_at_once("F9");
    user.settle();
    assert_eq!(rule(&user), "B36/S23");

    user.fill_in("Notation", "Unheard-Of");
    user.click(&["Apply"]);
    user.sees("Dismiss");
    assert_eq!(rule(&user), "B36/S23");
}

#[test]
fn a_preset_is_tried_in_a_tab_with_a_running_soup() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Rule and board"]);
    user.harness.get_by_label("Seeds").hover();
    user.settle();
    user.click(&["Try it"]);
    user.until(|user| user.tab().status.generation > 0);
    assert_eq!((user.tab_names(), rule(&user)), (vec!["Untitled".into(), "Seeds soup".into()], "B2/S".into()));
}

#[test]
fn a_click_lands_on_its_hexagon() {
    let mut user = User::with(glider(0, 0));
    user.type_at_once("ctrl+k b 2 / s 3 4 h Enter");
    user.settle();
    let [middle, below] = [0, 1].map(|y| user.position_of(6, y));
    // All six neighbours of a regular hexagon are equally far.
    assert!((below.x - middle.x, (below.distance(middle) - 32.0).abs() < 0.01) == (-16.0, true));
    // Past the slanted square's own corner, and inside the hexagon.
    let tip = middle + egui::vec2(0.0, 17.0);
    user.drag(tip, tip);
    assert!(user.copied().contains(Point::new(6, 0)));
}
