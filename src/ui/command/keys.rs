//! The keys that give commands.

use egui::{Key, KeyboardShortcut, Modifiers};

/// As the settings spell them. `Command` is Ctrl, or Cmd on macOS, where `Control` is another key.
const MODIFIERS: [(&str, Modifiers); 4] = [
    ("Command+", Modifiers::COMMAND),
    ("Control+", Modifiers::CTRL),
    ("Alt+", Modifiers::ALT),
    ("Shift+", Modifiers::SHIFT),
];

#[derive(Clone, Copy, Debug, PartialEq)]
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

/// With one spelling for each way of holding the keys, since Ctrl is also the command key on most systems.
fn canonical(held: Modifiers) -> Modifiers {
    let is_mac = cfg!(target_os = "macos");
    let command = held.command || held.mac_cmd || (held.ctrl && !is_mac);
    Modifiers { command, ctrl: held.ctrl && is_mac, mac_cmd: false, ..held }
}

impl Trigger {
    /// The first key among a frame's events, to be bound.
    pub(in crate::ui) fn pressed_in(events: &[egui::Event]) -> Option<Self> {
        let typed = events.iter().find_map(|event| match event {
            egui::Event::Text(text) => text.parse::<char>().ok(),
            _ => None,
        });
        // Signs and digits lie elsewhere on each layout, so they go by what is typed.
        let sign = typed.filter(|typed| !typed.is_alphabetic() && !typed.is_whitespace()).map(Self::Typed);
        let is_modifier = |key: Key| ["Shift", "Control", "Alt", "Super"].iter().any(|it| key.name().starts_with(it));
        events.iter().find_map(|event| match *event {
            egui::Event::Key { key, pressed: true, modifiers, .. } if !is_modifier(key) => {
                let is_plain = !modifiers.command && !modifiers.ctrl && !modifiers.alt;
                sign.filter(|_| is_plain).or(Some(Self::Key(canonical(modifiers), key)))
            }
            // A dialog gets the clipboard's keys in this form.
            egui::Event::Copy => Some(ctrl(Key::C)),
            egui::Event::Cut => Some(ctrl(Key::X)),
            egui::Event::Paste(_) => Some(ctrl(Key::V)),
            egui::Event::Text(_) => sign,
            _ => None,
        })
    }

    /// Whether one press gives both.
    pub(in crate::ui) fn is_same_press(self, other: Self) -> bool {
        match (self, other) {
            (Self::Key(held, key), Self::Key(also_held, same)) => {
                key == same && canonical(held) == canonical(also_held)
            }
            _ => self == other,
        }
    }

    pub(super) fn spell(self) -> String {
        match self {
            Self::Key(held, key) => {
                let held = canonical(held);
                let is_held = [held.command, held.ctrl, held.alt, held.shift];
                let names = MODIFIERS.iter().zip(is_held).filter(|(_, is_held)| *is_held).map(|((name, _), _)| *name);
                names.chain([key.name()]).collect()
            }
            Self::Typed(character) => format!("'{character}'"),
        }
    }

    pub(super) fn parse(mut text: &str) -> Option<Self> {
        if let Some(quoted) = text.strip_prefix('\'') {
            return quoted.strip_suffix('\'')?.parse().ok().map(Self::Typed);
        }
        let mut held = Modifiers::NONE;
        for (name, modifier) in MODIFIERS {
            if let Some(rest) = text.strip_prefix(name) {
                held |= modifier;
                text = rest;
            }
        }
        Some(Self::Key(held, Key::from_name(text)?))
    }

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
