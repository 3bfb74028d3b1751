//! Holds events back until what came before them has had its effect.
//!
//! A key can open a dialog, and a click can press a button, only once a frame has run. Whatever
//! follows such an event therefore waits for a later frame, however fast it came.

use std::collections::VecDeque;

use egui::{Event, Key, Modifiers, PointerButton};

use crate::ui::command::{Command, Focus, Keymap};

/// Who would get the next key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Receiver {
    Board,
    /// A text field, a dialog or a menu.
    Control,
}

#[derive(Default)]
pub(super) struct Backlog {
    events: VecDeque<Event>,
}

impl Backlog {
    /// A paste takes the clipboard as it is now, not as it may be when its turn comes. After a
    /// copy that is still under way, the key stays a key, and its turn finds what was copied.
    pub(super) fn push(
        &mut self,
        event: Event,
        keymap: &Keymap,
        is_copying: bool,
        read_clipboard: &mut dyn FnMut() -> Option<String>,
    ) {
        let copies = |event: &Event| matches!(keymap.command_for(event), Some(Command::Copy | Command::Cut));
        // It is not yet known whether it is for the board or for a text field, so it must paste in both.
        let pastes =
            [keymap, Keymap::standard()].iter().all(|keymap| keymap.command_for(&event) == Some(Command::Paste));
        if pastes && !is_copying && !self.events.iter().any(copies) {
            self.events.push_back(Event::Paste(read_clipboard().unwrap_or_default()));
        } else {
            self.events.push_back(event);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// Takes the first press of this command's key out of turn. Tells whether there was one.
    pub(super) fn take_out_of_turn(&mut self, command: Command, keymap: &Keymap) -> bool {
        let found = self.events.iter().position(|event| keymap.command_for(event) == Some(command));
        found.and_then(|index| self.events.remove(index)).is_some()
    }

    /// Forgets the presses, and keeps what tells where the mouse is and which keys are up.
    pub(super) fn forget_presses(&mut self) {
        self.events.retain(|event| {
            !matches!(
                event,
                Event::Key { pressed: true, .. }
                    | Event::PointerButton { pressed: true, .. }
                    | Event::Text(_)
                    | Event::Paste(_)
            )
        });
    }

    /// The events for one frame: up to the first that may change who gets the next.
    pub(super) fn next_frame(&mut self, receiver: Receiver, keymap: &Keymap) -> Vec<Event> {
        let mut events = Vec::new();
        while let Some(event) = self.events.pop_front() {
            let is_last = may_move_focus(&event, receiver, keymap);
            let is_key = matches!(event, Event::Key { .. });
            events.push(event);
            if is_last {
                // A letter comes as a key and then as text.
                events.extend(self.events.pop_front_if(|next| is_key && matches!(next, Event::Text(_))));
                break;
            }
        }
        events
    }
}

fn may_move_focus(event: &Event, receiver: Receiver, keymap: &Keymap) -> bool {
    match event {
        // egui misses a drag that begins and ends in one frame, so a press ends a frame too.
        Event::PointerButton { button: PointerButton::Primary, .. } => true,
        Event::Key { key: Key::Enter | Key::Escape | Key::Tab | Key::Space, pressed: true, .. }
            if receiver == Receiver::Control =>
        {
            true
        }
        _ => keymap.command_for(event).is_some_and(|command| command.declaration().focus != Focus::Stays),
    }
}

/// In a text field, the clipboard's keys are for its text.
pub(super) fn for_text_field(event: Event, read_clipboard: &mut dyn FnMut() -> Option<String>) -> Option<Event> {
    let is_forward_delete =
        matches!(event, Event::Key { key: Key::Delete, pressed: true, modifiers: Modifiers::SHIFT, .. });
    match Keymap::standard().command_for(&event) {
        Some(Command::Copy) => Some(Event::Copy),
        Some(Command::Cut) => Some(Event::Cut),
        Some(Command::Paste) => read_clipboard().map(Event::Paste),
        _ if is_forward_delete && cfg!(windows) => Some(Event::Cut),
        _ => Some(event),
    }
}
