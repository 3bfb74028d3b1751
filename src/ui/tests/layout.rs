//! The side panel, the room that is left for the board, and what the bars say.

use egui::Role;
use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::tests::{glider, shape};
use crate::life::{Blend, Rect};

fn board(user: &User) -> egui::Rect {
    user.tab().navigator.viewport().place
}

#[test]
fn the_panel_shows_one_page_and_fit_uses_the_room_that_is_left() {
    let mut user = User::with(glider(0, 0).blend(&glider(300, 0), Blend::Or));
    let whole = board(&user);
    user.click(&["Side panel"]);
    for (page, own_label) in
        [("Rule", "Apply"), ("Analysis", "Log scale"), ("Pattern", "Comments"), ("Library", "Add folder…")]
    {
        assert!(user.harness.query_by_label(own_label).is_none(), "{page}");
        user.harness.get_by_role_and_label(Role::Tab, page).click();
        user.settle();
        assert!(user.harness.get_by_label(own_label).rect().left() >= board(&user).right(), "{page}");
    }
    let pattern = user.tab().navigator.screen_rect(Rect::new(0, 0, 302, 2));
    assert!(board(&user).width() < whole.width() && board(&user).contains_rect(pattern));

    let edge = board(&user).right_center();
    user.drag(edge, edge - egui::vec2(100.0, 0.0));
    assert!((board(&user).right() - (edge.x - 100.0)).abs() <= 1.0);
    assert_eq!((user.overlay().settings.panel_width, user.tab().status.is_unsaved), (420, false));
}

#[test]
fn one_key_leaves_the_board_alone_and_cells_stay_where_they_were() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Zoom out"]);
    user.until(|user| !user.tab().navigator.is_moving());
    let before = user.position_of(0, 0);
    user.type_at_once("r h");
    user.settle();
    assert_eq!((board(&user).size(), user.position_of(0, 0)), (egui::vec2(1280.0, 800.0), before));
    assert!(user.harness.query_by_label("Timeline").is_none());
    user.type_at_once("h");
    user.sees("Apply");
}

#[test]
fn every_bar_s_control_is_inside_a_small_window() {
    let mut user = User::with(glider(0, 0));
    user.harness.set_size([640.0, 480.0].into());
    user.type_at_once("i ctrl+c ctrl+v");
    user.settle();
    let window = egui::Rect::from_x_y_ranges(0.0..=640.0, 0.0..=480.0);
    let places: Vec<_> = user.harness.query_all_by_role(Role::Button).map(|button| button.rect()).collect();
    assert!(places.len() > 25);
    for (index, place) in places.iter().enumerate() {
        assert!(window.contains_rect(*place), "{place:?}");
        assert!(places[..index].iter().all(|other| !other.shrink(1.0).intersects(*place)), "{place:?}");
    }
}

#[test]
fn a_small_window_shows_the_whole_rail_and_help_keeps_to_its_width() {
    let mut user = User::with(glider(0, 0));
    // The harness keeps 8 points above and below the bars.
    user.harness.set_size([640.0, 480.0 + 16.0].into());
    user.settle();
    let (redo, board) = (user.harness.get_by_label("Redo").rect(), board(&user));
    assert!(board.height() <= 331.0 && redo.bottom() <= board.bottom(), "{redo:?} beside {board:?}");
    user.type_at_once("F1");
    user.settle();
    let right = user.harness.get_by_label("Close help").rect().right();
    assert!((600.0..=610.0).contains(&right), "{right}");
}

#[test]
fn the_preview_says_what_becomes_of_the_floating_pattern() {
    let mut user =
        User::with(crate::library::find("eater 1").unwrap().pattern.cells.placed_at(Default::default()).unwrap());
    user.clipboard = "x = 3, y = 3\nbo$2bo$3o!".into();
    user.type_at_once("ctrl+v");
    user.settle();
    for ((x, y), verdict) in [((-5, -5), "It is destroyed"), ((9, -4), "No collision by then")] {
        user.harness.hover_at(user.position_of(x, y));
        user.sees(verdict);
    }
}

#[test]
fn the_cell_readout_and_the_view_belong_to_the_pattern_and_help_lists_every_key() {
    let mut user = User::with(shape("o!", 0, 0));
    user.harness.hover_at(user.position_of(3, 4));
    user.sees("Cell 3, 4");
    user.click(&["View", "Trails", "New tab"]);
    assert!(user.harness.query_by_label_contains("Cell 3").is_none());
    assert_eq!(user.overlay().look().view, crate::render::ViewMode::Trails);
    user.click(&["Help", "Keys and mouse"]);
    let top_of = |label| user.harness.get_by_label(label).rect().left_top();
    let below_its_title = top_of("Find a fit") - top_of("Floating pattern");
    assert!(below_its_title.x == 0.0 && (1.0..30.0).contains(&below_its_title.y));
}
