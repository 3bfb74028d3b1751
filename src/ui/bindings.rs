//! Every command with its label and its keys. Buttons, tooltips and the help all read this table.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::command::Command::{self, *};
use super::command::{Page, Tool};
use crate::life::Symmetry;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trigger {
    Key(Modifiers, Key),
    /// Matched by the character, so that it works on any keyboard layout.
    Typed(char),
}

pub(super) struct Binding {
    pub(super) command: Command,
    pub(super) label: &'static str,
    pub(super) triggers: &'static [Trigger],
}

const fn key(key: Key) -> Trigger {
    Trigger::Key(Modifiers::NONE, key)
}

const fn ctrl(key: Key) -> Trigger {
    Trigger::Key(Modifiers::COMMAND, key)
}

const fn shift(key: Key) -> Trigger {
    Trigger::Key(Modifiers::SHIFT, key)
}

const fn ctrl_shift(key: Key) -> Trigger {
    Trigger::Key(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn bind(command: Command, label: &'static str, triggers: &'static [Trigger]) -> Binding {
    Binding { command, label, triggers }
}

use Trigger::Typed;

pub(super) const SECTIONS: &[(&str, &[Binding])] = &[
    (
        "Time",
        &[
            bind(RunOrPause, "Run or pause", &[key(Key::Enter)]),
            bind(NextGeneration, "Next generation", &[key(Key::Space)]),
            bind(NextStep, "Next step", &[key(Key::Tab)]),
            bind(Back, "Back", &[key(Key::B), key(Key::Backspace)]),
            bind(Reset, "Reset", &[ctrl(Key::R)]),
            bind(GoToGeneration, "Go to generation…", &[key(Key::G)]),
            bind(Faster, "Faster", &[Typed('+'), Typed('=')]),
            bind(Slower, "Slower", &[Typed('-')]),
            bind(FlatOut, "Flat out", &[key(Key::M)]),
        ],
    ),
    (
        "View",
        &[
            bind(ZoomIn, "Zoom in", &[Typed(']')]),
            bind(ZoomOut, "Zoom out", &[Typed('[')]),
            bind(Pan(-1, 0), "Pan left", &[key(Key::ArrowLeft)]),
            bind(Pan(1, 0), "Pan right", &[key(Key::ArrowRight)]),
            bind(Pan(0, -1), "Pan up", &[key(Key::ArrowUp)]),
            bind(Pan(0, 1), "Pan down", &[key(Key::ArrowDown)]),
            bind(Fit, "Fit", &[key(Key::F)]),
            bind(KeepInView, "Keep in view", &[key(Key::T)]),
            bind(Follow, "Follow spaceship", &[key(Key::W)]),
            bind(GoToCell, "Go to cell…", &[ctrl(Key::G)]),
            bind(NextView, "Next view", &[key(Key::V)]),
            bind(FullScreen, "Full screen", &[key(Key::F11)]),
            bind(BoardAlone, "Board alone", &[key(Key::H)]),
        ],
    ),
    (
        "Edit",
        &[
            bind(Use(Tool::Draw), "Draw", &[key(Key::F2)]),
            bind(Use(Tool::Line), "Line", &[key(Key::F3)]),
            bind(Use(Tool::Select), "Select", &[key(Key::F4)]),
            bind(Use(Tool::Pan), "Pan", &[key(Key::F5)]),
            bind(Use(Tool::Label), "Add a label", &[key(Key::A)]),
            bind(Undo, "Undo", &[ctrl(Key::Z)]),
            bind(Redo, "Redo", &[ctrl_shift(Key::Z), ctrl(Key::Y)]),
            bind(Cut, "Cut", &[ctrl(Key::X), key(Key::Cut)]),
            bind(Copy, "Copy", &[ctrl(Key::C), key(Key::Copy)]),
            bind(Paste, "Paste", &[ctrl(Key::V), key(Key::Paste), shift(Key::Insert)]),
            bind(SelectAll, "Select all", &[ctrl(Key::A)]),
            bind(Drop, "Put away, or deselect", &[key(Key::Escape)]),
        ],
    ),
    (
        "Selection",
        &[
            bind(Nudge(-1, 0), "Move left", &[shift(Key::ArrowLeft)]),
            bind(Nudge(1, 0), "Move right", &[shift(Key::ArrowRight)]),
            bind(Nudge(0, -1), "Move up", &[shift(Key::ArrowUp)]),
            bind(Nudge(0, 1), "Move down", &[shift(Key::ArrowDown)]),
            bind(RotateRight, "Rotate right", &[Typed('>')]),
            bind(RotateLeft, "Rotate left", &[Typed('<')]),
            bind(FlipX, "Flip left to right", &[key(Key::X)]),
            bind(FlipY, "Flip top to bottom", &[key(Key::Y)]),
            // With Control on macOS too, where Cmd+Space is the system's.
            bind(AdvanceInside, "Advance the selection", &[Trigger::Key(Modifiers::CTRL, Key::Space)]),
            bind(AdvanceOutside, "Advance all but the selection", &[shift(Key::Space)]),
            bind(Invert, "Invert", &[ctrl(Key::I)]),
            bind(Fill, "Fill at random", &[ctrl(Key::Num5)]),
            bind(ClearInside, "Clear inside", &[key(Key::Delete)]),
            bind(ClearOutside, "Clear outside", &[shift(Key::Delete)]),
        ],
    ),
    (
        "States",
        &[
            bind(NextState, "Paint with the next state", &[Typed('.')]),
            bind(PreviousState, "Paint with the previous state", &[Typed(',')]),
            bind(Use(Tool::Pick), "Pick a state", &[key(Key::E)]),
            bind(ToggleHistory, "History rule and envelope", &[key(Key::F9)]),
        ],
    ),
    (
        "Floating pattern",
        &[bind(NextPhase, "Next phase", &[key(Key::N)]), bind(PreviousPhase, "Previous phase", &[shift(Key::N)])],
    ),
    (
        "Symmetry",
        &[
            bind(PaintWith(Symmetry::C1), "Paint with no symmetry", &[]),
            bind(PaintWith(Symmetry::C2), "Paint with half turns (C2)", &[]),
            bind(PaintWith(Symmetry::C4), "Paint with quarter turns (C4)", &[]),
            bind(PaintWith(Symmetry::D2), "Paint with one mirror (D2)", &[]),
            bind(PaintWith(Symmetry::D4), "Paint with two mirrors (D4)", &[]),
            bind(PaintWith(Symmetry::D8), "Paint with four mirrors (D8)", &[]),
        ],
    ),
    (
        "File",
        &[
            bind(NewSoup, "Random soup…", &[ctrl_shift(Key::N)]),
            bind(NextSoup, "Next soup", &[key(Key::S)]),
            bind(Open, "Open…", &[ctrl(Key::O)]),
            bind(OpenClipboard, "Open the clipboard", &[ctrl_shift(Key::O)]),
            bind(Save, "Save", &[ctrl(Key::S)]),
            bind(SaveAs, "Save as…", &[ctrl_shift(Key::S)]),
            bind(EditAbout, "Name, author and comments…", &[ctrl_shift(Key::I)]),
            bind(SaveToLibrary, "Save to my patterns…", &[ctrl(Key::L)]),
            bind(ExportPng, "Export PNG…", &[ctrl(Key::E)]),
            bind(ExportGif, "Export GIF…", &[ctrl_shift(Key::E)]),
            bind(Quit, "Quit", &[ctrl(Key::Q)]),
        ],
    ),
    (
        "Tabs",
        &[
            bind(NewTab, "New tab", &[ctrl(Key::T), ctrl(Key::N)]),
            bind(DuplicateTab, "Duplicate the tab", &[ctrl(Key::D)]),
            bind(Compare, "Compare with a tab…", &[key(Key::C)]),
            bind(FindDifference, "Find the first difference", &[key(Key::D)]),
            bind(CloseTab, "Close tab", &[ctrl(Key::W)]),
            // With Control on macOS too, where Cmd+Tab goes to another program.
            bind(NextTab, "Next tab", &[Trigger::Key(Modifiers::CTRL, Key::Tab), ctrl(Key::PageDown)]),
            bind(
                PreviousTab,
                "Previous tab",
                &[Trigger::Key(Modifiers::CTRL.plus(Modifiers::SHIFT), Key::Tab), ctrl(Key::PageUp)],
            ),
            bind(MoveTab(-1), "Move the tab left", &[ctrl_shift(Key::PageUp)]),
            bind(MoveTab(1), "Move the tab right", &[ctrl_shift(Key::PageDown)]),
        ],
    ),
    (
        "Panels",
        &[
            bind(Search, "Search everything…", &[ctrl(Key::K)]),
            bind(SidePanel, "Side panel", &[key(Key::P)]),
            bind(Show(Page::Library), "Search the library", &[key(Key::L)]),
            bind(Show(Page::Pattern), "About this pattern", &[key(Key::I)]),
            bind(Show(Page::Rule), "Rule and board", &[key(Key::R)]),
            bind(Identify, "Identify", &[key(Key::F6)]),
            bind(Census, "Take a census", &[key(Key::F7)]),
            bind(Show(Page::Analysis), "Population graph", &[key(Key::F8)]),
            bind(Help, "Keys and mouse", &[key(Key::F1), Typed('?')]),
        ],
    ),
];

/// What every program on macOS has in its menus. No other system has that modifier, so no list shows these.
const MAC_BINDINGS: &[Binding] = &[
    bind(Hide, "Hide Lifescope", &[Trigger::Key(Modifiers::MAC_CMD, Key::H)]),
    bind(HideOthers, "Hide others", &[Trigger::Key(Modifiers::MAC_CMD.plus(Modifiers::ALT), Key::H)]),
    bind(Minimise, "Minimise", &[Trigger::Key(Modifiers::MAC_CMD, Key::M)]),
];

pub(super) fn bindings() -> impl Iterator<Item = &'static Binding> {
    SECTIONS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Trigger {
    /// With `is_lenient`, a letter is the same letter with Shift or Caps Lock, as the manual writes it.
    fn matches(self, event: &egui::Event, is_lenient: bool) -> bool {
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

    pub(super) fn describe(self, ctx: &egui::Context) -> String {
        match self {
            Self::Key(modifiers, key) => ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
            Self::Typed(character) => character.into(),
        }
    }
}

impl Command {
    pub(super) fn for_event(event: &egui::Event) -> Option<Self> {
        let is_repeat = matches!(event, egui::Event::Key { repeat: true, .. });
        let find = |is_lenient| {
            bindings()
                .chain(MAC_BINDINGS)
                .find(|binding| binding.triggers.iter().any(|it| it.matches(event, is_lenient)))
        };
        let command = find(false).or_else(|| find(true))?.command;
        let repeats = matches!(command, NextGeneration | NextStep | Back | Pan(..) | Nudge(..) | Undo | Redo)
            || matches!(command, NextPhase | PreviousPhase | AdvanceInside | AdvanceOutside);
        (repeats || !is_repeat).then_some(command)
    }

    /// Whether it may open a dialog or a text field, which the keys after it would be for.
    pub(super) fn may_move_focus(self) -> bool {
        self.works_in_text_field() || matches!(self, GoToGeneration | Compare | Help | SidePanel | BoardAlone | Show(_))
    }

    /// Whether its key keeps its meaning in a text field, which has no use for it.
    pub(super) fn works_in_text_field(self) -> bool {
        let is_for_files =
            matches!(self, Open | OpenClipboard | NewSoup | Save | SaveAs | ExportPng | ExportGif | Quit);
        is_for_files
            || matches!(self, Hide | HideOthers | Minimise)
            || matches!(self, SaveToLibrary | EditAbout | NewTab | CloseTab | NextTab | PreviousTab | Search | GoToCell)
    }

    fn binding(self) -> Option<&'static Binding> {
        bindings().find(|binding| binding.command == self)
    }

    pub(super) fn label(self) -> &'static str {
        self.binding().map_or("", |binding| binding.label)
    }

    /// Its first key, as this platform writes it.
    pub(super) fn key(self, ctx: &egui::Context) -> String {
        self.binding().and_then(|binding| binding.triggers.first()).map(|key| key.describe(ctx)).unwrap_or_default()
    }
}
