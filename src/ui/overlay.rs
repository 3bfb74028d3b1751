//! The overlay's frame: news from the editors, then input, then the controls.
//!
//! `perform` acts on what the controls ask for, `effects` on commands, `objects` on finds, `rule_files` on those,
//! `scripting` on scripts, and `react` on the news.

use std::path::PathBuf;
use std::sync::Arc;

use super::bars::compare_bar::Compared;
use super::board::Scene;
use super::command::{Arrangement, Keymap, Now};
use super::comparing::Comparing;
use super::controls::Controls;
use super::dialogs::{Dialogs, OpeningDialog};
use super::export;
use super::input::{Input, Pointer, Surroundings};
use super::intent::FindTab;
use super::layout::Layout;
use super::lesson::Lesson;
use super::quitting::Quitting;
use super::running_script::RunningScript;
use super::settings::Settings;
use super::style::{self, Colours};
use super::tabs::Tabs;
use super::toasts::{Hint, Toasts};
use crate::editor::{Action, Contents, Event, ReadQuestion, TabId, Viewing, Workspace};
use crate::engine::{EngineSetup, Frame};
use crate::render::{CellShape, Look, Picture, Theme, ViewMode};

/// What only the window can do for the overlay.
#[derive(Debug, PartialEq)]
pub(crate) enum Request {
    /// Answered with [`Overlay::take_clipboard`].
    ReadClipboard,
    /// Answered with [`Overlay::save_picture`].
    TakePicture(PathBuf),
    /// These two are only asked for on macOS.
    Hide,
    HideOthers,
    Quit,
}

pub(crate) struct Overlay {
    pub(crate) settings: Settings,
    pub(super) tabs: Tabs,
    pub(super) comparing: Option<Comparing>,
    /// Whether the copy of a tab that is awaited is for comparing with.
    pub(super) awaits_copy_to_compare: bool,
    pub(super) find_tab: Option<FindTab>,
    pub(super) lesson: Option<Lesson>,
    pub(super) script: Option<RunningScript>,
    pub(super) keymap: Arc<Keymap>,
    pub(super) input: Input,
    pub(super) pointer: Pointer,
    pub(super) layout: Layout,
    pub(super) dialogs: Dialogs,
    pub(super) toasts: Toasts,
    pub(super) requests: Vec<Request>,
    pub(super) quitting: Option<Quitting>,
    /// The tab that has been told the settings, and those that it was told.
    briefed: Option<(TabId, u64, bool)>,
    styled_for: Option<Theme>,
}

impl Overlay {
    /// Shows the tabs of the last start and those `asked_for`, or else the `fallback`.
    pub(crate) fn new(
        workspace: Workspace,
        asked_for: Vec<Contents>,
        fallback: impl FnOnce() -> Contents,
        settings: Settings,
    ) -> Result<Self, String> {
        let mut messages = Vec::new();
        let mut overlay = Self {
            keymap: Arc::new(Keymap::new(&settings.keys)),
            settings,
            tabs: Tabs::start(workspace, asked_for, fallback, &mut messages)?,
            comparing: None,
            awaits_copy_to_compare: false,
            find_tab: None,
            lesson: None,
            script: None,
            input: Input::default(),
            pointer: Pointer::default(),
            layout: Layout::default(),
            dialogs: Dialogs::default(),
            toasts: Toasts::default(),
            requests: Vec::new(),
            quitting: None,
            briefed: None,
            styled_for: None,
        };
        messages.into_iter().for_each(|message| overlay.tell(message));
        Ok(overlay)
    }

    /// Asks the desktop for file dialogs from now on, beside the overlay's own.
    pub(crate) fn use_system_dialogs(&mut self) {
        self.dialogs.uses_system_dialogs = true;
    }

    /// Called before each frame with the events that have come. It leaves those that the frame may see.
    pub(crate) fn admit(
        &mut self,
        ctx: &egui::Context,
        events: &mut Vec<egui::Event>,
        read_clipboard: &mut dyn FnMut() -> Option<String>,
    ) {
        self.divert_to_script(ctx, events);
        let surroundings = self.surroundings();
        if let Some(command) = self.input.admit(ctx, events, &surroundings, read_clipboard) {
            self.perform_out_of_turn(command);
        }
    }

    pub(super) fn surroundings(&self) -> Surroundings {
        let tab = self.tabs.shown();
        Surroundings {
            status: tab.has_caught_up().then(|| tab.status.clone()),
            keymap: self.keymap.clone(),
            board: tab.navigator.viewport().whole,
            has_dialog: self.dialogs.is_open(),
            is_focus_moving: self.dialogs.is_new() || self.layout.side_panel.is_taking_focus(),
            is_quitting: self.quitting.is_some(),
        }
    }

    pub(crate) fn show(&mut self, ui: &mut egui::Ui) {
        let ctx = &ui.ctx().clone();
        if self.styled_for.replace(self.settings.theme) != Some(self.settings.theme) {
            style::apply(ctx, &self.settings.theme);
        }
        for (tab, event) in self.tabs.read_news() {
            self.react(ctx, tab, event);
        }
        self.dialogs.keep_to_tab(self.tabs.shown().id);
        let surroundings = self.surroundings();
        self.input.gather(ctx, &surroundings);
        self.pointer.scrolling = self.settings.scrolling;
        self.perform_queued(ctx);
        self.dialogs.keep_to_tab(self.tabs.shown().id);

        let status = self.tabs.shown().status.clone();
        let keymap = self.keymap.clone();
        let mut controls = Controls::new(&status, Colours::of(&self.settings.theme), &keymap, &self.now());
        self.layout.lesson_step = self.lesson.as_ref().filter(|it| it.tab == self.tabs.shown().id).map(|it| it.step);
        let compared = self.compared();
        let viewport = self.layout.show_docked(
            ui,
            &mut controls,
            &mut self.settings,
            &self.tabs,
            &self.pointer,
            compared.as_ref(),
        );
        self.tabs.set_viewport(if self.arrangement() == Some(Arrangement::SideBySide) {
            viewport.halved()
        } else {
            viewport
        });
        let tab = self.tabs.shown_mut();
        tab.navigator.set_shape(CellShape::of(&status.rule, self.settings.hexagons, self.settings.triangles));
        tab.navigator.animate(ctx, status.summary.bounds);
        for action in self.pointer.track(ctx, tab.id, &tab.navigator, &status, self.settings.brush) {
            controls.act(action);
        }
        let room = self.layout.show_over_board(ctx, &mut controls, &mut self.settings, tab, &self.pointer);
        let hint = match tab.own_view {
            _ if self.script.is_some() => None,
            // In a low window the two together would hide the pattern.
            Some(_) if self.settings.offers_lesson && ctx.content_rect().height() < style::size::HIGH_WINDOW => None,
            Some(_) => (!self.input.is_touched()).then_some(Hint::Demonstration),
            None => (tab.is_empty() && self.layout.lesson_step.is_none()).then_some(Hint::EmptyTab),
        };
        self.toasts.show(ctx, &mut controls, room, hint);
        self.dialogs.show(ctx, &mut controls, &mut self.settings);

        for intent in controls.into_intents() {
            self.input.enqueue(intent);
            ctx.request_repaint();
        }
        self.perform_queued(ctx);
        self.serve_script(ctx);
        if self.comparing.as_mut().is_some_and(|comparing| !comparing.keep_up(&mut self.tabs)) {
            self.stop_comparing();
            ctx.request_repaint();
        }
        if !self.keymap.is_for(&self.settings.keys) {
            self.keymap = Arc::new(Keymap::new(&self.settings.keys));
            ctx.request_repaint();
        }
        self.go_on_quitting(ctx);
        self.input.keep_moving(ctx);
        self.brief_editor();
    }

    /// How the shown tab is compared with another, if it is.
    pub(super) fn arrangement(&self) -> Option<Arrangement> {
        let comparing = self.comparing.as_ref()?;
        comparing.other(&self.tabs).map(|_| comparing.arrangement)
    }

    fn compared(&self) -> Option<Compared> {
        let comparing = self.comparing.as_ref()?;
        let other = comparing.other(&self.tabs)?;
        Some(Compared {
            other: other.id,
            name: other.name(),
            first_generation: *other.status.timeline().start(),
            arrangement: comparing.arrangement,
            verdict: comparing.verdict,
        })
    }

    pub(super) fn stop_comparing(&mut self) {
        self.comparing = None;
        self.tabs.act(Action::Compare(None));
    }

    fn now(&self) -> Now<'_> {
        let tab = self.tabs.shown();
        Now {
            status: &tab.status,
            settings: &self.settings,
            tool: self.pointer.tool,
            view: self.look().view,
            keeps_in_view: tab.navigator.keeps_in_view,
            is_following: tab.navigator.drift.is_some(),
            has_lanes: !tab.findings.lanes.is_empty(),
            is_comparing: self.arrangement().is_some(),
            has_run_a_script: self.layout.last_script.is_some(),
            is_searching_soups: self.layout.side_panel.is_searching_soups(),
        }
    }

    /// Tells the shown tab's editor the settings that concern it, and what to draw.
    fn brief_editor(&mut self) {
        let tab = self.tabs.shown();
        let viewing = Viewing {
            view: tab.navigator.camera.view(),
            lag: if self.arrangement().is_some() { 0 } else { self.look().view.lag() },
            drift: tab.navigator.drift,
            minimap_blocks: self.layout.minimap.blocks(),
            colouring: tab.colouring(self.settings.colouring(&tab.status.rule)),
        };
        let Settings { preview_generations, show_strobing, .. } = self.settings;
        let brief = Some((tab.id, preview_generations, show_strobing));
        if self.briefed != brief {
            self.briefed = brief;
            self.tabs.act(Action::SetPreviewGenerations(preview_generations));
            self.tabs.act(Action::ShowStrobing(show_strobing));
        }
        self.tabs.view(viewing);
    }

    pub(super) fn look(&self) -> Look {
        let tab = self.tabs.shown();
        let Settings { theme, grid, view, .. } = self.settings;
        let line_width = tab.navigator.viewport().pixels_per_point.round().max(1.0);
        Look {
            blocks: self.settings.blocks,
            theme,
            view: tab.own_view.unwrap_or(view),
            grid,
            line_width,
            colouring: tab.colouring(self.settings.colouring(&tab.status.rule)),
        }
    }

    /// The board, once there is one to draw.
    pub(crate) fn board_scene(&self) -> Option<Scene> {
        let tab = self.tabs.shown();
        let mut frame = tab.frame.clone()?;
        let mut look = self.look();
        match (self.arrangement(), &tab.other_frame) {
            // The view of births and deaths, with the other board in the place of the generation before.
            (Some(Arrangement::Overlaid), Some(other)) => {
                let (counts, earlier) = (frame.counts.clone(), Some(other.counts.clone()));
                frame = Arc::new(Frame { counts, earlier, rule: frame.rule.clone(), ..*frame });
                look.view = ViewMode::Changes;
            }
            (Some(_), _) if look.view.lag() > 0 => look.view = ViewMode::Plain,
            _ => {}
        }
        Some(Scene { frame, camera: tab.navigator.camera, look, corner: tab.navigator.viewport().corner() })
    }

    /// The board of the tab that is compared side by side.
    pub(crate) fn other_scene(&self) -> Option<Scene> {
        let tab = self.tabs.shown();
        let corner = tab.navigator.viewport().other_corner()?;
        Some(Scene { frame: tab.other_frame.clone()?, corner, ..self.board_scene()? })
    }

    pub(crate) fn minimap_scene(&self) -> Option<Scene> {
        self.layout.minimap.scene(self.tabs.shown().minimap_frame.as_ref()?, self.look())
    }

    /// Forgets what was on a device that is gone.
    pub(crate) fn forget_device(&mut self) {
        self.styled_for = None;
        self.tabs.release_device();
        self.layout.forget_textures();
    }

    pub(crate) fn move_to_device(&mut self, setup: EngineSetup) {
        self.tabs.move_to_device(setup);
    }

    pub(crate) fn title(&self) -> String {
        format!("{} - Lifescope", self.tabs.shown().name())
    }

    pub(crate) fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// Shows a notice or an error.
    pub(crate) fn tell(&mut self, event: Event) {
        if let Event::Notice(text) = &event {
            self.toasts.notice(text);
        } else if let Some(message) = event.error_message() {
            self.toasts.error(&message);
        }
    }

    /// Asks about a pattern that is to open in a new tab.
    pub(crate) fn ask_before_opening(&mut self, question: ReadQuestion) {
        self.dialogs.ask_in_turn(OpeningDialog { question, tab: None });
    }

    pub(crate) fn save_picture(&mut self, path: PathBuf, picture: Picture) {
        self.tabs.export(export::png(path, picture));
    }

    /// Waits for files to be written, and gives the events that nobody has seen.
    pub(crate) fn finish(&mut self) -> Vec<Event> {
        self.end_script(None);
        self.tabs.finish()
    }
}
