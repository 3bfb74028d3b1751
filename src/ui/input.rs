//! Takes keys and mouse events in the order that they came, before egui's widgets can.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Event, Key, PointerButton};

use super::dialogs::Intent;
use super::{Command, Overlay, Request};
use crate::editor::Action;

/// The longest that input waits for the editor to catch up.
const PATIENCE: Duration = Duration::from_millis(1500);

enum Item {
    Command(Command),
    /// With whether it happened over the board, and not over a control.
    Pointer(Event, bool),
}

impl Item {
    fn opens_dialog(&self) -> bool {
        use Command::*;
        matches!(self, Self::Command(GoToGeneration | GoToCell | Open | SaveAs | ExportPng | NewSoup))
    }

    /// Whether its meaning depends on what came before it: a click places only if the paste has arrived.
    fn needs_fresh_status(&self) -> bool {
        use Command::*;
        match self {
            Self::Command(command) => matches!(command, Paste | SaveAs | New | Quit | Fit | FlatOut | ExportPng),
            Self::Pointer(event, is_over_board) => {
                *is_over_board
                    && matches!(event, Event::PointerButton { button: PointerButton::Primary, pressed: true, .. })
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Input {
    queue: VecDeque<Item>,
    waiting_since: Option<Instant>,
    /// The clipboard gets its text only when this frame ends.
    pub(super) has_just_copied: bool,
    /// Whether the user has done anything yet.
    pub(super) is_touched: bool,
    position: Option<egui::Pos2>,
    /// Keys that were typed for a dialog before it was there to take them.
    typed_ahead: Vec<Event>,
}

impl Input {
    pub(super) fn enqueue(&mut self, command: Command) {
        self.is_touched = true;
        self.queue.push_back(Item::Command(command));
    }
}

impl Overlay {
    /// Whether keys are for a text field or a dialog just now.
    pub(crate) fn is_typing(&self, ctx: &egui::Context) -> bool {
        self.dialogs.is_open() || ctx.text_edit_focused()
    }

    pub(super) fn handle_input(&mut self, ctx: &egui::Context) {
        self.gather(ctx);
        let is_clipboard_stale = std::mem::take(&mut self.input.has_just_copied);
        while let Some(item) = self.input.queue.pop_front() {
            let is_pasting = is_clipboard_stale || self.requests.contains(&Request::ReadClipboard);
            let is_fresh = self.worker.has_caught_up() && self.status.is_settled;
            let is_behind = item.needs_fresh_status() && !is_fresh;
            let is_patient = self.input.waiting_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE;
            if is_pasting || (is_behind && is_patient) {
                self.input.queue.push_front(item);
                return ctx.request_repaint_after(Duration::from_millis(if is_pasting { 0 } else { 50 }));
            }
            // A whole queue shares one wait, or each click would hold up the keys behind it anew.
            self.input.waiting_since.take_if(|_| is_fresh || self.input.queue.is_empty());
            match item {
                Item::Command(command) => self.perform(ctx, command),
                Item::Pointer(event, is_over_board) => self.handle_pointer(&event, is_over_board),
            }
        }
    }

    fn gather(&mut self, ctx: &egui::Context) {
        let (is_typing, has_menu) = (self.is_typing(ctx), egui::Popup::is_any_open(ctx));
        if !is_typing {
            // Tab steps, and Space and Enter must not press whichever button was clicked last.
            ctx.memory_mut(|memory| {
                memory.move_focus(egui::FocusDirection::None);
                memory.stop_text_input();
            });
        }
        let is_board = |position: egui::Pos2| {
            let layer = ctx.layer_id_at(position);
            !has_menu && !self.dialogs.is_open() && layer.is_none_or(|layer| layer.order == egui::Order::Background)
        };
        let mut others = Vec::new();
        let events =
            [std::mem::take(&mut self.input.typed_ahead), ctx.input_mut(|input| std::mem::take(&mut input.events))];
        let mut follows_command = false;
        for event in events.into_iter().flatten() {
            // A letter arrives as a key and then as text, and the key has been acted on.
            if std::mem::take(&mut follows_command)
                && matches!(event, Event::Text(_))
                && Command::for_event(&event).is_none()
            {
                continue;
            }
            let awaits_dialog = self.dialogs.is_new() || self.input.queue.iter().any(Item::opens_dialog);
            if awaits_dialog && matches!(event, Event::Key { .. } | Event::Text(_)) {
                self.input.typed_ahead.push(event);
                ctx.request_repaint();
                continue;
            }
            let closes_menu = has_menu && matches!(event, Event::Key { key: Key::Escape, .. });
            // A text field has no use for these, so they keep their meaning there.
            let is_global = |command: &Command| {
                use Command::*;
                !self.dialogs.is_open() && matches!(command, Save | SaveAs | Open | New | Quit)
            };
            if let Some(command) = Command::for_event(&event).filter(|it| (!is_typing && !closes_menu) || is_global(it))
            {
                self.input.enqueue(command);
                follows_command = matches!(event, Event::Key { .. });
                continue;
            }
            match event {
                Event::PointerMoved(position) | Event::PointerButton { pos: position, .. } => {
                    self.input.position = Some(position)
                }
                Event::PointerGone => self.input.position = None,
                _ => {}
            }
            if super::pointer::concerns(&event) {
                let is_over_board = self.input.position.is_some_and(is_board);
                self.input.is_touched |=
                    !matches!(event, Event::PointerMoved(_) | Event::PointerGone | Event::WindowFocused(_));
                self.input.queue.push_back(Item::Pointer(event.clone(), is_over_board));
            }
            others.push(event);
        }
        ctx.input_mut(|input| input.events = others);
        if let Some(path) = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.unless_unsaved(Intent::Act(Action::Open(path)));
        }
    }
}
