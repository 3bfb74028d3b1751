//! The construction commands, by their keys and controls.

use egui::PointerButton;
use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::Contents;
use crate::editor::tests::{glider, shape};
use crate::formats::{Label, ScriptText};
use crate::life::{Blend, Cells, Pattern, Point, Rect};

impl User {
    fn point_at(&mut self, x: i64, y: i64) {
        self.harness.hover_at(self.position_of(x, y));
        self.settle();
    }

    fn has_stopped_flying(&mut self) -> f64 {
        self.until(|user| !user.tab().navigator.is_moving());
        self.tab().navigator.camera.pixels_per_cell()
    }
}

#[test]
fn a_fit_is_found_at_the_mouse_or_at_a_click_and_stays_while_the_mouse_moves() {
    let mut user = User::with(glider(0, 0));
    user.press("z 8 Enter");
    assert_eq!(user.has_stopped_flying(), 8.0);
    user.take_first_found("snark");
    user.click(&["Leave out its demonstration"]);
    assert_eq!(user.tab().status.floating.as_ref().unwrap().cells.population(), 49);
    user.click(&["Find a fit"]);
    user.click_cell(25, 25);
    user.sees("Fit 1 of");
    user.press("Escape");
    user.point_at(25, 25);
    user.press("ctrl+f ctrl+f");
    user.sees("Fit 2 of");
    user.sees("Out comes: glider to the");
    user.click_cell(-30, 10);
    user.press("g 4 0 0 Enter ctrl+shift+g Enter");
    assert_eq!((user.tab().status.summary.population, user.tab().status.timeline()), (54, 0..=0));
}

#[test]
fn a_lane_is_drawn_for_the_ship_under_the_mouse() {
    let mut user = User::with(glider(0, 0).blend(&shape("2o$2o!", 9, 0), Blend::Or));
    user.point_at(1, 1);
    user.press("shift+l");
    user.point_at(9, 0);
    user.press("shift+l");
    user.sees("not one spaceship");
    let shifts: Vec<Point> = user.tab().findings.lanes.iter().map(|lane| lane.shift).collect();
    assert_eq!((shifts, user.tab().status.selection), (vec![Point::new(1, 1)], None));
    user.click(&["Build", "Clear the lanes"]);
    assert!(user.tab().findings.lanes.is_empty());
}

#[test]
fn shapes_shifts_tiles_and_the_origin_have_their_controls() {
    let mut user = User::with(Cells::default());
    user.sees("for the library");
    user.click(&["Shapes", "Draw rectangles"]);
    user.drag(user.position_of(0, 0), user.position_of(4, 3));
    assert_eq!(user.copied(), shape("5o$o3bo$o3bo$5o!", 0, 0));
    assert!(user.harness.query_by_label_contains("for the library").is_none());
    user.press("k");
    user.click_cell(1, 1);
    user.press("F4");
    user.drag(user.position_of(-2, -2), user.position_of(9, 9));
    user.press("shift+s j 3 , - 1 Enter");
    assert_eq!(user.copied_by_key(), Cells::filled(Rect::new(3, -1, 7, 2)));
    user.drag(user.position_of(14, 2), user.position_of(3, -1));
    user.click(&["Build", "Tile the selection…"]);
    user.press("2 , 0 Enter");
    assert_eq!(user.tab().status.summary.population, 40);
    user.drag(user.position_of(-9, 5), user.position_of(-1, 9));
    user.press("ctrl+shift+v");
    assert_eq!(user.tab().status.summary.bounds.unwrap().left, -9);

    user.press("o");
    user.click_cell(5, 5);
    user.point_at(6, 3);
    user.sees("Cell 1, -2");
    user.press("shift+o");
    user.sees("Cell 6, 3");
    user.press("shift+f");
    assert_eq!(user.has_stopped_flying(), 32.0);
    user.press("z Enter");
    assert_eq!(user.has_stopped_flying(), 1.0);
}

#[test]
fn fit_includes_the_labels_but_not_one_that_is_too_far_to_be_seen() {
    let mut pattern = Pattern { cells: glider(0, 0), ..Pattern::default() };
    ScriptText::add_labels(
        &mut pattern,
        &[Label::new("near", Point::new(90, 0), 8.0), Label::new("far", Point::new(1 << 40, 0), 8.0)],
    );
    let mut user = User::starting(vec![Contents::new(pattern, None)], None);
    user.press("] ] f");
    user.has_stopped_flying();
    let visible = user.tab().navigator.camera.visible();
    assert!(visible.encloses(Rect::new(0, 0, 94, 2)) && visible.width() < 200, "{visible:?}");
}

#[test]
fn every_label_in_view_is_drawn_however_many_come_before_it() {
    let mut pattern = Pattern { cells: glider(0, 0), ..Pattern::default() };
    let labels: Vec<Label> =
        (0..1500).map(|n| Label::new(&format!("n{n}"), Point::new(n % 50 * 4, n / 50 * 4), 4.0)).collect();
    ScriptText::add_labels(&mut pattern, &labels);
    let user = User::starting(vec![Contents::new(pattern, None)], None);
    let is_label = |shape: &&egui::epaint::ClippedShape| matches!(&shape.shape, egui::Shape::Text(text) if text.galley.text().strip_prefix('n').is_some_and(|it| it.parse::<u32>().is_ok()));
    assert_eq!(user.harness.output().shapes.iter().filter(is_label).count(), 1500);
}

#[test]
fn a_click_or_a_drag_on_the_timeline_that_comes_all_at_once_ends_where_it_was_let_go() {
    let mut user = User::with(glider(0, 0));
    user.press("g 1 0 0 Enter");
    let timeline = user.harness.get_by_label("Timeline").rect().shrink(8.0);
    for (from, to, generation) in [(0.25, 0.25, 25), (0.9, 0.6, 60)] {
        let [from, to] = [from, to].map(|share| timeline.lerp_inside(egui::vec2(share, 0.5)));
        let button = |pos, pressed| egui::Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        let events =
            [egui::Event::PointerMoved(from), button(from, true), egui::Event::PointerMoved(to), button(to, false)];
        user.harness.input_mut().events.extend(events);
        user.settle();
        assert_eq!(user.tab().status.generation, generation);
    }
    user.press("ctrl+z");
    assert_eq!(user.tab().status.generation, 25);
}

#[test]
fn ten_tabs_are_readable_and_have_a_list() {
    let names = ["glider", "acorn", "pulsar", "Snark", "diehard", "blinker", "eater 1", "LWSS", "rabbits", "century"];
    let tabs = names.map(|name| Contents::new(crate::library::find(name).unwrap().pattern.clone(), None));
    let mut user = User::starting(tabs.into(), None);
    assert!(user.harness.get_by_label("Tab Century").rect().right() < 1280.0);
    user.harness.set_size([640.0, 480.0].into());
    user.settle();
    user.click(&["All tabs", "Rabbits"]);
    assert_eq!(user.tab().name(), "Rabbits");
}

#[test]
fn a_part_closes_the_library_in_a_narrow_window_and_is_put_away_for_a_tool() {
    let mut user = User::with(glider(0, 0));
    user.harness.set_size([640.0, 480.0].into());
    user.press("l");
    user.harness.event(egui::Event::Text("eater".into()));
    user.settle();
    user.press("Enter");
    user.sees("Eater 1");
    assert!(!user.overlay().settings.side_panel);
    user.click(&["Paste mode", "And"]);
    assert_eq!(user.tab().status.paste_mode, crate::editor::PasteMode::And);
    user.press("k");
    assert!(user.tab().status.floating.is_none());
}
