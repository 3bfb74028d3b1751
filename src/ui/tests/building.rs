//! Building a mechanism, comparing it, labelling it, and hunting in soups.

use super::user::User;
use crate::life::{Cells, Point, Rect, Symmetry};
use crate::render::ViewMode;

impl User {
    fn place_from_library(&mut self, name: &str, keys: &str, x: i64, y: i64) {
        self.press("ctrl+k");
        self.fill_in("Search everything", name);
        self.press(&format!("Enter{keys}"));
        self.click_cell(x, y);
    }

    fn go_to(&mut self, generation: &str) {
        self.press("g");
        self.fill_in("Generation", generation);
        self.press("Enter");
    }

    fn select(&mut self, area: Rect) {
        self.press("F4");
        self.drag(self.position_of(area.left, area.top), self.position_of(area.right, area.bottom));
    }

    fn population(&self) -> u128 {
        self.tab().status.summary.population
    }
}

#[test]
fn a_gun_and_an_eater_are_placed_retimed_compared_labelled_saved_and_reopened() {
    let mut user = User::with(Cells::default());
    user.place_from_library("Gosper glider gun", "", -10, -10);
    user.place_from_library("Eater 1", " shift+Left", 12, 11);
    let built = user.copied();
    user.go_to("300");
    let working = user.population();
    user.go_to("600");
    assert_eq!(user.population(), working, "the eater should keep up with the gun");
    user.press("ctrl+r");

    user.press("ctrl+d");
    assert_eq!(user.tab_names(), ["Untitled", "Untitled (copy)"]);
    user.select(Rect::new(-30, -16, 10, -3));
    user.press("ctrl+Space ctrl+Space");
    assert_eq!(user.tab().status.generation, 0);

    user.press("c Enter");
    user.sees("Compared with");
    user.select(Rect::new(7, 5, 16, 15));
    user.click(&["Find the first difference in the selection"]);
    user.sees("They first differ in the selection at generation");
    user.click(&["Go there"]);
    let first = user.tab().status.generation;
    assert!((30..90).contains(&first), "{first}");
    user.until(|user| user.tab().other_frame.as_ref().is_some_and(|frame| frame.generation == first));
    assert_eq!(user.overlay().board_scene().unwrap().look.view, ViewMode::Changes);

    user.click(&["Side by side", "Swap, to edit the other"]);
    user.until(|user| user.tab().other_frame.is_some() && user.tab().status.generation == first);
    assert_eq!(user.tab().name(), "Untitled");
    let [own, other] = [user.overlay().board_scene(), user.overlay().other_scene()].map(Option::unwrap);
    assert!(own.camera == other.camera && own.corner[0] + own.camera.size()[0] == other.corner[0]);
    user.click(&["Swap, to edit the other", "Stop comparing"]);
    user.press("ctrl+r Escape a");

    user.click_cell(14, 5);
    user.fill_in("Text", "Two ticks early");
    user.press("Enter ctrl+shift+i");
    user.fill_in("Name", "Retimed gun");
    user.click(&["Apply"]);
    let retimed = user.copied();
    assert_ne!(retimed, built);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gun.rle").display().to_string();
    user.press("ctrl+shift+s");
    user.fill_in("File name", &path);
    user.press("Enter");
    user.sees("Saved");

    let mut user = User::with(Cells::default());
    user.press("ctrl+o");
    user.fill_in("File name", &path);
    user.press("Enter i");
    assert_eq!((user.copied(), user.tab().name()), (retimed, "Retimed gun".into()));
    user.click(&["Two ticks early"]);
    user.until(|user| !user.tab().navigator.is_moving());
    let camera = user.tab().navigator.camera;
    assert_eq!(camera.cell_at(camera.middle()), Point::new(14, 5));
    user.click(&["Remove the label Two ticks early"]);
    assert!(user.tab().status.script.labels.is_empty() && user.tab().status.is_unsaved);
}

#[test]
fn one_key_compares_a_lone_tab_with_itself_as_it_was_until_that_is_closed() {
    let mut user = User::with(crate::editor::tests::glider(0, 0));
    user.press("c");
    user.sees("The same at this generation");
    user.click_cell(5, 5);
    user.sees("1 only here");
    user.click(&["Close Untitled (copy)"]);
    assert!(user.overlay().comparing.is_none() && user.tab().status.difference.is_none());
}

#[test]
fn a_script_sets_the_view_and_the_playback_of_a_file_that_opens() {
    let text = "#C [[ ZOOM -4 X 3000 Y -800 STEP 5 GPS 60 AUTOSTART STOP 35 ]]\nx = 2, y = 2\n2o$2o!";
    let contents =
        crate::editor::read_each_contents(text.as_bytes(), None, &Default::default()).unwrap().patterns.remove(0);
    let mut user = User::starting(vec![contents], None);
    user.sees("script stops at generation 35");
    let (camera, speed) = (user.tab().navigator.camera, user.tab().status.speed);
    assert_eq!((camera.pixels_per_cell(), speed.step, speed.steps_per_second), (0.25, 5, 60));
    assert!(Rect::new(3000, -800, 3000, -800).grown(200).contains(camera.cell_at(camera.middle())));
}

#[test]
fn a_symmetric_soup_shows_its_seed_and_one_key_makes_the_next() {
    let mut user = User::with(Cells::default());
    user.press("ctrl+shift+n");
    user.click(&["16²", "C4"]);
    user.fill_in("Seed", "41");
    user.click(&["Create"]);
    let first = user.copied();
    user.press("s");
    assert_eq!(user.tab_names(), ["Soup 16x16 C4, seed 42"]);
    let second = user.copied();
    assert!(first != second && Symmetry::C4.orientations().iter().all(|&turn| second.oriented(turn) == second));

    user.click(&["Symmetry", "Paint with half turns (C2)"]);
    let before = user.population();
    user.click_cell(20, 3);
    assert_eq!(user.population(), before + 2);
    user.press("s");
    assert_eq!(user.tab_names(), ["Soup 16x16 C4, seed 42", "Soup 16x16 C4, seed 43"]);
}
