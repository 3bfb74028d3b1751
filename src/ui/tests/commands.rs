//! Every command and setting can be found, by its key and in the search box.

use egui::Role;
use egui_kittest::kittest::Queryable;
use serde_json::Value;

use super::user::User;
use crate::editor::tests::glider;
use crate::ui::command::{Command, Keymap, Trigger};

impl User {
    fn search_for(&mut self, words: &str) {
        if !self.overlay().dialogs.is_open() {
            self.type_at_once("ctrl+k");
            self.settle();
        }
        self.fill_in("Search everything", words);
    }

    /// Whether the search box has a row of this name. Buttons behind it do not count.
    fn is_offered(&self, name: &str) -> bool {
        let field = self.harness.get_by_role_and_label(Role::TextInput, "Search everything").rect();
        let is_row = |row: egui::Rect| row.top() > field.top() && row.width() >= field.width();
        self.harness.query_all_by_role_and_label(Role::Button, name).any(|row| is_row(row.rect()))
    }

    pub(super) fn take_first_found(&mut self, words: &str) {
        self.search_for(words);
        self.type_at_once("Enter");
        self.settle();
    }

    fn stored_settings(&self) -> Value {
        serde_json::to_value(&self.overlay().settings).unwrap()
    }
}

#[test]
fn every_key_gives_the_one_command_that_it_is_declared_for() {
    for command in Command::all() {
        for trigger in command.declaration().keys {
            let event = match trigger {
                Trigger::Typed(character) => egui::Event::Text(character.into()),
                Trigger::Key(modifiers, key) => {
                    egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
                }
            };
            assert_eq!(Keymap::standard().command_for(&event), Some(command));
        }
    }
}

#[test]
fn the_search_box_finds_every_command_by_its_name_and_by_its_other_words() {
    let mut user = User::with(glider(0, 0));
    let mut names = std::collections::BTreeSet::new();
    for declaration in Command::all().map(Command::declaration) {
        let name = declaration.full_label();
        for words in [name.trim_end_matches('…'), declaration.words].into_iter().filter(|words| !words.is_empty()) {
            user.search_for(words);
            assert!(user.is_offered(&name), "`{words}` does not find {name}");
        }
        assert!(names.insert(name));
    }
    assert!(names.len() > 100);
    let tried = [
        ("theme", "Theme: Paper"),
        ("dark", "Theme: Midnight"),
        ("grid", "Grid lines"),
        ("torus", "Board shape and size…"),
        ("rotate", "Rotate left"),
        ("hyperspeed", "Flat out"),
        ("algorithm", "Engine: HashLife"),
    ];
    for (words, name) in tried {
        user.search_for(words);
        assert!(user.is_offered(name), "`{words}` does not find {name}");
    }
    assert!(!user.is_offered("Undo"));
}

#[test]
fn a_command_that_does_not_apply_says_why_and_does_nothing() {
    let mut user = User::with(glider(0, 0));
    user.take_first_found("rotate");
    assert!(user.overlay().dialogs.is_open() && user.is_offered("Rotate right"));
    user.type_at_once("Escape ctrl+a");
    user.settle();
    user.take_first_found("rotate");
    assert!(!user.overlay().dialogs.is_open());
    assert_ne!(user.copied(), glider(0, 0));
}

#[test]
fn the_search_box_leads_to_every_setting() {
    let mut user = User::with(glider(0, 0));
    let mut unseen: Vec<String> = user.stored_settings().as_object().unwrap().keys().cloned().collect();
    // The user chooses these by dragging, or not at all.
    unseen.retain(|field| !["version", "window_size", "maximized", "panel_width"].contains(&field.as_str()));

    let changed_there = [
        ("theme", "theme paper", None, Value::from("paper")),
        ("view", "trails", None, "trails".into()),
        ("grid", "grid", None, false.into()),
        ("hexagons", "hexagons", None, false.into()),
        ("triangles", "triangles", None, false.into()),
        ("blocks", "margolus blocks", None, true.into()),
        ("labels", "labels", None, false.into()),
        ("rulers", "rulers", None, true.into()),
        ("icons", "icons", None, false.into()),
        ("minimap", "minimap", None, false.into()),
        ("show_strobing", "strobing", None, true.into()),
        ("scrolling", "scrolling always pans", None, "pans".into()),
        ("side_panel", "sidebar", None, true.into()),
        ("brush", "brush", Some("5"), 5.into()),
        ("foresight", "preview", Some("2^7"), 128.into()),
        ("density", "density", Some("12.5%"), 0.125.into()),
    ];
    for (field, words, typed, expected) in changed_there {
        assert_ne!(user.stored_settings()[field], expected);
        user.take_first_found(words);
        if let Some(typed) = typed {
            user.fill_in("Value", "-1");
            user.sees("It must be");
            user.fill_in("Value", typed);
            user.click(&["Set"]);
        }
        assert_eq!(user.stored_settings()[field], expected);
        unseen.retain(|other| other != field);
    }

    let in_dialogs = [
        ("soup_size", "soup size", "Width"),
        ("soup_symmetry", "soup symmetry", "D8"),
        ("user", "author", "Author"),
        ("folders", "folders", "Folder"),
        ("keys", "rebind", "Keys"),
        ("colours", "colours states", "Colours"),
    ];
    for (field, words, control) in in_dialogs {
        user.take_first_found(words);
        assert!(
            user.overlay().dialogs.is_open() && user.harness.query_all_by_label(control).next().is_some(),
            "{field}"
        );
        user.type_at_once("Escape");
        user.settle();
        unseen.retain(|other| other != field);
    }

    user.harness.state_mut().settings.recent_files.push("seen-before.rle".into());
    user.search_for("recent");
    assert!(user.is_offered("seen-before.rle"));
    user.take_first_found("new rule file");
    user.take_first_found("lesson");
    assert!(user.stored_settings()["rule_draft"].is_object() && user.stored_settings()["offers_lesson"] == false);
    unseen.sort();
    assert_eq!(unseen, ["offers_lesson", "recent_files", "recent_scripts", "rule_draft"]);
}

#[test]
fn the_step_and_the_speed_can_be_typed() {
    let mut user = User::with(glider(0, 0));
    for (words, typed) in [("step size", "30"), ("steps per second", "1,000")] {
        user.take_first_found(words);
        user.fill_in("Value", typed);
        user.click(&["Set"]);
    }
    assert_eq!((user.tab().status.speed.step, user.tab().status.speed.steps_per_second), (30, 1000));
}
