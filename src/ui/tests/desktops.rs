//! Other people's keyboards and trackpads.

use egui::os::OperatingSystem;
use egui::{Event, Key, Modifiers, MouseWheelUnit, vec2};

use super::user::User;
use crate::editor::tests::glider;
use crate::life::Orientation;
use crate::ui::Request;
use crate::ui::scrolling::Scrolling;

impl User {
    /// The key in the place of a Latin one, with what it types.
    fn strike(&mut self, key: Key, modifiers: Modifiers, text: &str) {
        let event = |pressed| Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers };
        let text = (!text.is_empty()).then(|| Event::Text(text.into()));
        self.harness.input_mut().events.extend([event(true)].into_iter().chain(text).chain([event(false)]));
        self.come_to_rest();
    }

    fn come_to_rest(&mut self) {
        self.settle();
        self.until(|user| !user.tab().navigator.is_moving());
    }

    /// Gives how far the origin has moved on the screen, if the zoom has stayed.
    fn scroll(&mut self, unit: MouseWheelUnit, delta: egui::Vec2, modifiers: Modifiers) -> Option<egui::Vec2> {
        let (place, zoom) = (self.position_of(0, 0), self.zoom());
        let (phase, source) = (egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
        self.harness.input_mut().events.push(Event::MouseWheel { unit, delta, phase, source, modifiers });
        self.come_to_rest();
        (self.zoom() == zoom).then(|| self.position_of(0, 0) - place)
    }

    fn zoom(&self) -> f64 {
        self.tab().navigator.camera.pixels_per_cell()
    }
}

#[test]
fn a_russian_layout_zooms_and_turns_and_still_types_its_letters() {
    let mut user = User::with(glider(0, 0));
    user.strike(Key::OpenBracket, Modifiers::NONE, "х");
    assert_eq!(user.zoom(), 16.0);
    user.strike(Key::OpenBracket, Modifiers::NONE, "[");
    assert_eq!(user.zoom(), 8.0);
    user.strike(Key::CloseBracket, Modifiers::NONE, "ъ");
    assert_eq!(user.zoom(), 16.0);

    user.strike(Key::A, Modifiers::COMMAND, "");
    user.strike(Key::Period, Modifiers::SHIFT, "Ю");
    assert_eq!(Some(user.copied()), glider(0, 0).oriented(Orientation::CLOCKWISE).placed_at(Default::default()));
    user.strike(Key::Comma, Modifiers::SHIFT, "Б");
    assert_eq!(user.copied(), glider(0, 0));

    user.strike(Key::I, Modifiers::COMMAND | Modifiers::SHIFT, "");
    user.strike(Key::OpenBracket, Modifiers::NONE, "х");
    user.click(&["Apply"]);
    assert_eq!(user.tab().name(), "х");
}

#[test]
fn on_a_mac_the_delete_key_clears_and_the_system_s_keys_hide() {
    for (system, generation, population) in [(OperatingSystem::Mac, 1, 0), (OperatingSystem::Nix, 0, 5)] {
        let mut user = User::with(glider(0, 0));
        user.harness.ctx.set_os(system);
        user.type_at_once("Space ctrl+a Backspace");
        user.settle();
        assert_eq!((user.tab().status.generation, user.tab().status.summary.population), (generation, population));
    }
    let mut user = User::with(glider(0, 0));
    let command = Modifiers::MAC_CMD | Modifiers::COMMAND;
    for modifiers in [Modifiers::CTRL | Modifiers::COMMAND, command, command | Modifiers::ALT] {
        user.strike(Key::H, modifiers, "");
    }
    assert_eq!(user.requests, [Request::Hide, Request::HideOthers]);
}

#[test]
fn a_trackpad_pans_and_a_wheel_zooms_unless_the_user_says_otherwise() {
    use MouseWheelUnit::{Line, Point};
    let mut user = User::with(glider(0, 0));
    user.harness.hover_at(user.position_of(4, 4));
    user.settle();
    assert_eq!(user.scroll(Point, vec2(12.0, -30.0), Modifiers::NONE), Some(vec2(12.0, -30.0)));
    assert_eq!(user.scroll(Point, vec2(0.0, -50.0), Modifiers::CTRL), None);
    assert_eq!(user.scroll(Line, vec2(0.0, -1.0), Modifiers::NONE), None);
    assert_eq!(user.scroll(Line, vec2(1.0, 0.1), Modifiers::NONE), Some(vec2(50.0, 0.0)));

    user.harness.state_mut().settings.scrolling = Scrolling::Pans;
    user.frame();
    assert_eq!(user.scroll(Line, vec2(0.0, -0.5), Modifiers::NONE), Some(vec2(0.0, -25.0)));
    assert_eq!(user.scroll(Line, vec2(0.0, -1.0), Modifiers::CTRL), None);
    user.harness.state_mut().settings.scrolling = Scrolling::Zooms;
    user.frame();
    assert_eq!(user.scroll(Point, vec2(0.0, 50.0), Modifiers::NONE), None);
}
