//! Makes other systems' and other alphabets' keys mean on the board what their places suggest.

use egui::os::OperatingSystem;
use egui::{Event, Key};

/// For each key, what it types on a Latin layout, and with Shift.
const PUNCTUATION: [(Key, [char; 2]); 4] = [
    (Key::OpenBracket, ['[', '{']),
    (Key::CloseBracket, [']', '}']),
    (Key::Comma, [',', '<']),
    (Key::Period, ['.', '>']),
];

/// Only for events that no text field is to get.
pub(super) fn translate(events: &mut [Event], system: OperatingSystem) {
    let mut latin = None;
    for event in events {
        let typed_by_last_key = latin.take();
        match event {
            // A Mac's delete key is called Backspace everywhere else.
            Event::Key { key: key @ Key::Backspace, .. } if system == OperatingSystem::Mac => *key = Key::Delete,
            // egui gives a key its Latin name where the layout's own is unknown to it.
            Event::Key { key, physical_key, modifiers, pressed: true, .. } if Some(*key) == *physical_key => {
                let found = PUNCTUATION.iter().find(|(place, _)| place == key);
                latin = found.map(|(_, characters)| characters[usize::from(modifiers.shift)]);
            }
            Event::Text(text) if !text.is_ascii() => *text = typed_by_last_key.map_or(text.clone(), String::from),
            _ => {}
        }
    }
}
