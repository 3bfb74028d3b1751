//! The user's own keys and colours.

use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::user::User;
use crate::editor::tests::glider;
use crate::ui::Settings;
use crate::ui::command::{Command, Keymap};

#[test]
fn a_key_is_changed_and_a_clash_is_shown_settled_and_reset() {
    let mut user = User::with(glider(0, 0));
    user.press("ctrl+Comma");
    user.fill_in("Find a command", "next generation");
    user.click(&["Space for Next generation"]);
    user.press("f");
    user.sees("F is also Fit, and this one gets it");
    user.click(&["Keep it here only", "Add a key for Next generation"]);
    user.press("ctrl+c");
    user.sees("2 commands share a key");
    user.click(&["Ctrl+C for Next generation"]);
    user.press("Backspace");
    user.click(&["Add a key for Next generation"]);
    user.press("Escape");
    assert!(user.overlay().dialogs.is_open());
    assert_eq!(
        serde_json::to_value(&user.overlay().settings.keys).unwrap(),
        json!({"Next generation": ["F"], "Fit": []})
    );
    user.press("Escape Space f f");
    assert_eq!(user.tab().status.generation, 2);

    user.press("ctrl+Comma");
    user.click(&["Reset all keys", "Close preferences"]);
    user.press("Space f");
    assert_eq!(user.tab().status.generation, 3);
}

#[test]
fn a_plain_key_for_paste_or_save_still_types_in_a_text_field() {
    let mut user = User::with(glider(0, 0));
    let keys = json!({"Paste": ["P"], "Save as": ["U"], "Gone since": ["X"], "Fit": ["no such key"]});
    user.harness.state_mut().settings.keys = serde_json::from_value(keys).unwrap();
    user.clipboard = "x = 1, y = 1\no!".into();
    user.settle();
    user.press("l p u l s a r Enter");
    assert_eq!(user.tab().status.floating.as_ref().unwrap().name.as_deref(), Some("Pulsar"));
    user.press("p");
    assert_eq!(user.tab().status.floating.as_ref().unwrap().cells.population(), 1);
}

#[test]
fn every_declared_key_is_stored_and_read_back_and_none_clashes() {
    let mut chosen = Default::default();
    for command in Command::all() {
        for key in command.declaration().keys {
            assert_eq!(Vec::from_iter(Keymap::standard().commands_on(key)), [command]);
            Keymap::choose(&mut chosen, Command::Tile, &[key]);
            assert!(Keymap::new(&chosen).keys(Command::Tile)[0].is_same_press(key), "{key:?}");
        }
    }
}

#[test]
fn chosen_colours_are_stored_for_the_rules_that_share_their_states_and_are_reset() {
    let stored =
        r#"{"version": 1, "colours": {"History rules": {"2": [1, 2, 3]}, "rules of 2 states": {"1": [9, 8, 7]}}}"#;
    let mut user = User::with(glider(0, 0));
    user.harness.state_mut().settings = serde_json::from_str::<Settings>(stored).unwrap();
    assert_eq!(user.overlay().settings.theme_under(&user.tab().status.rule).live, [9, 8, 7]);
    user.press("F9 ctrl+Comma");
    assert_eq!(user.overlay().look().colouring.chosen[..3], [None, None, Some([1, 2, 3])]);
    user.click(&["Colours", "Reset these colours"]);
    assert!(user.harness.query_by_label("Colour of 6 boundary").is_some());
    assert_eq!(Vec::from_iter(user.overlay().settings.colours.keys()), ["rules of 2 states"]);
}
