//! The keys that give commands.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::ui) enum Trigger {
    Key(Modifiers, Key),
    /// Matched by the character, so that it works on any keyboard layout.
    Typed(char),
}

pub(super) fn key(key: Key) -> Trigger {
    Trigger::Key(Modifiers::NONE, key)
}

pub(super) fn ctrl(key: Key) -> Trigger {
    Trigger::Key(Modifiers::COMMAND, key)
}

pub(super) fn shift(key: Key) -> Trigger {
    Trigger::Key(Modifiers::SHIFT, key)
}

pub(super) fn ctrl_shift(key: Key) -> Trigger {
    Trigger::Key(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

impl Trigger {
    /// With `is_lenient`, a letter is the same letter with Shift or Caps Lock, as the manual writes it.
    pub(super) fn matches(self, event: &egui::Event, is_lenient: bool) -> bool {
        match (self, event) {
            (Self::Key(wanted, own), egui::Event::Key { key, pressed: true, modifiers, .. }) => {
                let forgives_shift = is_lenient && wanted.is_none() && (Key::A..=Key::Z).contains(key);
                own == *key
                    && Modifiers { shift: modifiers.shift && !forgives_shift, ..*modifiers }.matches_exact(wanted)
            }
            (Self::Typed(own), egui::Event::Text(text)) => text.chars().eq([own]),
            _ => false,
        }
    }

    pub(in crate::ui) fn describe(self, ctx: &egui::Context) -> String {
        match self {
            Self::Key(modifiers, key) => ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
            Self::Typed(character) => character.into(),
        }
    }

    /// Whether it is one of the keys for the clipboard that few keyboards have.
    pub(in crate::ui) fn is_rare(self) -> bool {
        matches!(self, Self::Key(_, Key::Cut | Key::Copy | Key::Paste))
    }
}
