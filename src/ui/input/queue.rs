//! Takes keys and mouse events before egui's widgets can, and holds each until its turn has come.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, PointerButton};

use super::backlog::{Backlog, Receiver, for_text_field};
use super::{keyboard, pointer};
use crate::editor::{Action, Status};
use crate::ui::command::{Command, Focus, Keymap, Wait};
use crate::ui::intent::{Departure, Intent};
use crate::ui::style::size;

/// After this long a wait, Escape and Quit are taken out of turn, and Fit uses what is known.
pub(in crate::ui) const PATIENCE: Duration = Duration::from_millis(1500);
/// The least time between two looks at the document's file, unless the window has just got the focus.
const FILE_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// What input has to know of the rest of the overlay.
pub(in crate::ui) struct Surroundings {
    /// That of the tab that is shown; `None` until its editor has seen every action so far.
    pub(in crate::ui) status: Option<Arc<Status>>,
    pub(in crate::ui) keymap: Arc<Keymap>,
    pub(in crate::ui) board: egui::Rect,
    pub(in crate::ui) has_dialog: bool,
    /// Whether a field is about to take the focus, and with it the next keys.
    pub(in crate::ui) is_focus_moving: bool,
    pub(in crate::ui) is_quitting: bool,
}

impl Surroundings {
    /// Whether a click there is for the board, and not for a control.
    pub(super) fn is_board(&self, ctx: &egui::Context, position: egui::Pos2) -> bool {
        // The side panel's handle reaches this far over the board.
        let board = self.board.with_max_x(self.board.right() - size::SMALL_GAP);
        let is_uncovered = ctx.layer_id_at(position).is_none_or(|layer| layer.order == egui::Order::Background);
        !egui::Popup::is_any_open(ctx) && !self.has_dialog && is_uncovered && board.contains(position)
    }
}

#[derive(Clone, Copy, Default)]
pub(in crate::ui) enum ClipboardUse {
    #[default]
    Float,
    IntoSelection,
    Open,
    Run,
    /// A running script has asked.
    ForScript,
}

pub(in crate::ui) enum Item {
    Intent(Intent),
    Clipboard(ClipboardUse, String),
    Pointer { event: Event, is_over_board: bool },
}

impl Item {
    fn is(&self, command: Command) -> bool {
        matches!(self, Self::Intent(Intent::Command(own)) if *own == command)
    }

    /// Whether it must wait for the editor, which has `status` if it has caught up. A click, for
    /// one, places only if the paste before it has arrived.
    fn must_wait(&self, status: Option<&Status>, is_patient: bool) -> bool {
        let wait = match self {
            Self::Intent(Intent::Command(command)) => command.declaration().wait,
            Self::Intent(Intent::Leave(Departure::Quit)) => Command::Quit.declaration().wait,
            Self::Intent(Intent::OpenInTab(_) | Intent::RunScript(_)) => Wait::BrieflyForStatus,
            Self::Intent(Intent::Leave(_)) => Wait::ForStatus,
            Self::Pointer {
                event: Event::PointerButton { button: PointerButton::Primary, pressed: true, .. },
                is_over_board: true,
            } => Wait::ForStatus,
            _ => Wait::Never,
        };
        let is_unknown = status.is_none_or(|status| !status.is_predictable);
        match wait {
            Wait::Never => false,
            Wait::ForStatus => is_unknown,
            Wait::BrieflyForStatus => is_unknown && is_patient,
            Wait::BrieflyForBoard => status.is_none_or(|status| !status.is_settled) && is_patient,
        }
    }
}

#[derive(Default)]
pub(in crate::ui) struct Input {
    backlog: Backlog,
    queue: VecDeque<Item>,
    waiting_since: Option<Instant>,
    /// Whether the editor has been asked for a copy, and has yet to give it.
    awaits_copy: bool,
    /// What was copied last, until the input that came while it was made has had its turn.
    just_copied: Option<String>,
    /// What the clipboard was last asked for.
    clipboard_use: ClipboardUse,
    /// Whether a save may yet come back with a question, which the next keys would be for.
    awaits_save: bool,
    is_touched: bool,
    /// Whether a dialog or a menu was open when the last frame began.
    was_covered: bool,
    position: Option<egui::Pos2>,
    file_checked: Option<Instant>,
}

/// Whether keys are for a text field or a dialog just now.
fn is_typing(ctx: &egui::Context, surroundings: &Surroundings) -> bool {
    surroundings.has_dialog || ctx.text_edit_focused()
}

impl Input {
    pub(in crate::ui) fn enqueue(&mut self, intent: Intent) {
        self.queue.push_back(Item::Intent(intent));
    }

    /// For what finishes an earlier input.
    pub(in crate::ui) fn enqueue_first(&mut self, intent: Intent) {
        self.queue.push_front(Item::Intent(intent));
    }

    pub(in crate::ui) fn is_idle(&self) -> bool {
        self.queue.is_empty() && self.backlog.is_empty()
    }

    /// Whether the user has done anything yet.
    pub(in crate::ui) fn is_touched(&self) -> bool {
        self.is_touched
    }

    fn is_patient(&self) -> bool {
        self.waiting_since.is_none_or(|since| since.elapsed() < PATIENCE)
    }

    /// Takes note of an action whose outcome later input may depend on.
    pub(in crate::ui) fn note(&mut self, action: &Action) {
        self.awaits_save |= action.is_save();
        self.awaits_copy |= matches!(action, Action::Copy | Action::Cut);
    }

    pub(in crate::ui) fn note_copy(&mut self, text: String) {
        self.just_copied = Some(text);
    }

    /// Gives the clipboard's text if it was copied just now, which the desktop may not know yet.
    pub(in crate::ui) fn ask_for_clipboard(&mut self, purpose: ClipboardUse) -> Option<String> {
        self.clipboard_use = purpose;
        self.just_copied.clone()
    }

    pub(in crate::ui) fn clipboard_use(&self) -> ClipboardUse {
        self.clipboard_use
    }

    /// Leaves in `events` those that the next frame may see. Gives Escape or Quit if it is to be taken out of turn.
    pub(in crate::ui) fn admit(
        &mut self,
        ctx: &egui::Context,
        events: &mut Vec<Event>,
        surroundings: &Surroundings,
        read_clipboard: &mut dyn FnMut() -> Option<String>,
    ) -> Option<Command> {
        if self.is_idle() {
            self.just_copied = None;
        }
        let will_copy = self.queue.iter().any(|item| item.is(Command::Copy) || item.is(Command::Cut));
        for event in events.drain(..) {
            self.backlog.push(event, &surroundings.keymap, will_copy || self.awaits_copy, read_clipboard);
        }
        self.awaits_save &= surroundings.status.as_ref().is_none_or(|status| status.is_saving);
        // egui tests a click against the last frame, so a dialog or menu is in its way for one frame more.
        let has_menu = egui::Popup::is_any_open(ctx);
        let is_covered = surroundings.has_dialog || has_menu;
        let has_just_closed = std::mem::replace(&mut self.was_covered, is_covered) && !is_covered;
        let may_ask = self.awaits_save || surroundings.is_quitting;
        if !self.queue.is_empty() || may_ask || surroundings.is_focus_moving || has_just_closed {
            self.waiting_since.get_or_insert_with(Instant::now);
            return self.take_urgent(&surroundings.keymap);
        }
        self.waiting_since = None;
        let is_typing = is_typing(ctx, surroundings);
        let receiver = if is_typing || has_menu { Receiver::Control } else { Receiver::Board };
        *events = self.backlog.next_frame(receiver, &surroundings.keymap);
        if is_typing {
            *events = events.drain(..).filter_map(|event| for_text_field(event, read_clipboard)).collect();
            if events.iter().any(|event| matches!(event, Event::Copy | Event::Cut)) {
                self.just_copied = None;
            }
        }
        None
    }

    /// Lets a long wait be ended, and drops the input that waited.
    fn take_urgent(&mut self, keymap: &Keymap) -> Option<Command> {
        if self.is_patient() {
            return None;
        }
        // A long save asks nothing, and need not hold up the window.
        self.awaits_save = false;
        let is_quit =
            |item: &Item| item.is(Command::Quit) || matches!(item, Item::Intent(Intent::Leave(Departure::Quit)));
        let urgent = if self.backlog.take_out_of_turn(Command::Quit, keymap) || self.queue.iter().any(is_quit) {
            Command::Quit
        } else if self.backlog.take_out_of_turn(Command::Drop, keymap) {
            Command::Drop
        } else {
            return None;
        };
        self.backlog.forget_presses();
        self.queue.clear();
        Some(urgent)
    }

    /// The next input, unless it must wait. Escape need not if it `can_cancel` what it would wait for.
    pub(in crate::ui) fn next(&mut self, surroundings: &Surroundings, can_cancel: bool) -> Option<Item> {
        let status = surroundings.status.as_deref();
        self.awaits_copy &= status.is_none_or(|status| !status.is_predictable);
        let is_patient = self.is_patient();
        self.queue.pop_front_if(|item| (can_cancel && item.is(Command::Drop)) || !item.must_wait(status, is_patient))
    }

    /// Asks for the frames that input which is still waiting needs. The editor's news brings some too.
    pub(in crate::ui) fn keep_moving(&self, ctx: &egui::Context) {
        if !self.is_idle() {
            let is_stuck = self.waiting_since.is_some_and(|since| since.elapsed() > Duration::from_millis(100));
            ctx.request_repaint_after(Duration::from_millis(if is_stuck { 50 } else { 0 }));
        }
    }

    /// Only while the user is there, so that a window at rest stays at rest.
    fn check_file(&mut self, events: &[Event], surroundings: &Surroundings) {
        let is_due = self.file_checked.is_none_or(|checked| checked.elapsed() > FILE_CHECK_INTERVAL);
        let has_come_back = events.contains(&Event::WindowFocused(true));
        let may_have_file = surroundings.status.as_ref().is_none_or(|status| status.description.file.is_some());
        if may_have_file && (has_come_back || (is_due && !events.is_empty())) {
            self.file_checked = Some(Instant::now());
            self.enqueue(Intent::Act(Action::CheckFile));
        }
    }

    /// Queues this frame's commands and what the mouse does, and leaves egui the rest.
    pub(in crate::ui) fn gather(&mut self, ctx: &egui::Context, surroundings: &Surroundings) {
        let is_typing = is_typing(ctx, surroundings);
        let has_menu = egui::Popup::is_any_open(ctx);
        if !is_typing {
            // Tab steps, and Space and Enter must not press whichever button was clicked last.
            ctx.memory_mut(|memory| {
                memory.move_focus(egui::FocusDirection::None);
                memory.stop_text_input();
            });
        }
        let mut others = Vec::new();
        let mut events = ctx.input_mut(|input| std::mem::take(&mut input.events));
        if !is_typing {
            keyboard::translate(&mut events, ctx.os());
        }
        self.check_file(&events, surroundings);
        let mut follows_command = false;
        for event in events {
            let command = surroundings.keymap.command_for(&event);
            // A letter arrives as a key and then as text, and the key has been acted on.
            if std::mem::take(&mut follows_command) && matches!(event, Event::Text(_)) && command.is_none() {
                continue;
            }
            let closes_menu = has_menu && matches!(event, Event::Key { key: Key::Escape, .. });
            // The user may have given such a command a key that types.
            let has_command_key = matches!(event, Event::Key { modifiers, .. } if modifiers.command || modifiers.ctrl || modifiers.mac_cmd);
            if let Some(command) = command
                && !surroundings.has_dialog
                && ((!is_typing && !closes_menu)
                    || (has_command_key && command.declaration().focus == Focus::WorksInText))
            {
                self.is_touched = true;
                self.enqueue(Intent::Command(command));
                follows_command = matches!(event, Event::Key { .. });
                continue;
            }
            match event {
                Event::Paste(text) if !is_typing => {
                    self.is_touched = true;
                    self.queue.push_back(Item::Clipboard(ClipboardUse::Float, text));
                    continue;
                }
                Event::PointerMoved(position) | Event::PointerButton { pos: position, .. } => {
                    self.position = Some(position)
                }
                Event::PointerGone => self.position = None,
                _ => {}
            }
            if pointer::concerns(&event) {
                let is_over_board = self.position.is_some_and(|position| surroundings.is_board(ctx, position));
                self.is_touched |=
                    !matches!(event, Event::PointerMoved(_) | Event::PointerGone | Event::WindowFocused(_));
                self.queue.push_back(Item::Pointer { event: event.clone(), is_over_board });
            }
            others.push(event);
        }
        ctx.input_mut(|input| input.events = others);
        for file in ctx.input(|input| input.raw.dropped_files.clone()) {
            self.enqueue(Intent::OpenInTab(Action::open(file.path().to_owned())));
        }
    }
}
