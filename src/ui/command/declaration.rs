//! All that can be said of a command, but its effect.

use super::keys::Trigger;
use super::values::Tool;
use crate::editor::Status;
use crate::render::ViewMode;
use crate::ui::settings::Settings;

/// What decides whether a command applies, and whether what it stands for is on.
pub(in crate::ui) struct Now<'a> {
    pub(in crate::ui) status: &'a Status,
    pub(in crate::ui) settings: &'a Settings,
    pub(in crate::ui) tool: Tool,
    pub(in crate::ui) view: ViewMode,
    pub(in crate::ui) keeps_in_view: bool,
    pub(in crate::ui) is_following: bool,
    pub(in crate::ui) has_lanes: bool,
    pub(in crate::ui) is_comparing: bool,
    pub(in crate::ui) has_run_a_script: bool,
    pub(in crate::ui) is_searching_soups: bool,
}

type Test = Box<dyn Fn(&Now<'_>) -> bool>;

/// Something without which a command does not apply.
#[derive(Clone, Copy)]
pub(in crate::ui) struct Need {
    /// For the user: what is lacking.
    pub(in crate::ui) what: &'static str,
    pub(super) is_met: fn(&Now<'_>) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ui) enum Menu {
    File,
    Edit,
    Build,
    View,
    Time,
    Analyse,
    Help,
    Theme,
    Scrolling,
    Symmetry,
    Shapes,
    Engine,
}

/// How a menu shows that a command is on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ui) enum Mark {
    #[default]
    Highlight,
    Checkbox,
    /// It is one of the choices of this name.
    Radio(&'static str),
}

/// What a command waits for when the editor has yet to catch up with earlier input.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ui) enum Wait {
    /// The editor keeps its actions in order, and that is enough.
    #[default]
    Never,
    /// It reads the selection, the floating pattern or the tab's state, and would be wrong with stale ones.
    ForStatus,
    /// The same, but it goes ahead after a moment. A copy or a load should finish in the tab that it began in.
    BrieflyForStatus,
    /// It reads the cells, and after a moment makes do with what is known.
    BrieflyForBoard,
}

/// How a command's key gets on with text fields.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ui) enum Focus {
    #[default]
    Stays,
    /// It may open a dialog or a text field, which the keys after it would be for.
    MayMove,
    /// The same, and its key works in a text field too, which has no use for it.
    WorksInText,
}

#[derive(Default)]
pub(in crate::ui) struct Declaration {
    pub(in crate::ui) label: String,
    /// Other words that people look for it by.
    pub(in crate::ui) words: &'static str,
    pub(in crate::ui) tip: &'static str,
    pub(in crate::ui) keys: Vec<Trigger>,
    /// Whether holding its key repeats it.
    pub(super) repeats: bool,
    /// With its group there. Groups are in order, with a line between them.
    pub(in crate::ui) menu: Option<(Menu, u8)>,
    pub(in crate::ui) mark: Mark,
    pub(in crate::ui) wait: Wait,
    pub(in crate::ui) focus: Focus,
    pub(in crate::ui) need: Option<Need>,
    is_on: Option<Test>,
    pub(super) is_only_for_mac: bool,
}

pub(super) fn named(label: impl Into<String>) -> Declaration {
    Declaration { label: label.into(), ..Declaration::default() }
}

impl Declaration {
    pub(super) fn words(self, words: &'static str) -> Self {
        Self { words, ..self }
    }

    pub(super) fn tip(self, tip: &'static str) -> Self {
        Self { tip, ..self }
    }

    /// The first is the one that menus and tooltips show.
    pub(super) fn keys(self, keys: &[Trigger]) -> Self {
        Self { keys: keys.to_vec(), ..self }
    }

    pub(super) fn repeats(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub(super) fn menu(self, menu: Menu, group: u8) -> Self {
        Self { menu: Some((menu, group)), ..self }
    }

    pub(super) fn waits(self, wait: Wait) -> Self {
        Self { wait, ..self }
    }

    pub(super) fn focus(self, focus: Focus) -> Self {
        Self { focus, ..self }
    }

    pub(super) fn needs(self, need: Need) -> Self {
        Self { need: Some(need), ..self }
    }

    /// It stands for something that can be on.
    pub(super) fn on(self, mark: Mark, is_on: impl Fn(&Now<'_>) -> bool + 'static) -> Self {
        Self { mark, is_on: Some(Box::new(is_on)), ..self }
    }

    pub(super) fn only_for_mac(self) -> Self {
        Self { is_only_for_mac: true, ..self }
    }

    pub(in crate::ui) fn is_on(&self, now: &Now<'_>) -> bool {
        self.is_on.as_ref().is_some_and(|is_on| is_on(now))
    }

    pub(in crate::ui) fn applies(&self, now: &Now<'_>) -> bool {
        self.need.is_none_or(|need| (need.is_met)(now))
    }

    /// The label, for where no menu says what a choice is of.
    pub(in crate::ui) fn full_label(&self) -> String {
        match self.mark {
            Mark::Radio(name) => format!("{name}: {}", self.label),
            Mark::Highlight | Mark::Checkbox => self.label.clone(),
        }
    }
}
