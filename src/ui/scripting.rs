//! Starting a script, serving it in each frame, and keeping the user's edits out of its way.

use std::sync::Arc;

use super::command::{Command, Tool};
use super::dialogs::{Dialog, PathDialog, ScriptDialog};
use super::input::{ClipboardUse, script_events};
use super::intent::{Departure, Intent};
use super::last_script::LastScript;
use super::overlay::{Overlay, Request};
use super::purpose::Purpose;
use super::running_script::{Awaited, RunningScript};
use super::tabs::Tab;
use crate::engine::EngineKind;
use crate::formats::Program;
use crate::life::Progress;
use crate::script::{self, Ending, Launch, Link, Preferences, Question, Reply, Wish};

const BUSY: &str = "A script is running. Esc stops it.";
const CURSORS: [(&str, Tool); 4] =
    [("Draw", Tool::Draw), ("Pick", Tool::Pick), ("Select", Tool::Select), ("Move", Tool::Pan)];

/// Whether it leaves alone the cells and the tabs, which a running script has.
fn goes_beside_script(intent: &Intent) -> bool {
    match intent {
        Intent::Command(command) => command.goes_beside_script(),
        Intent::Act(action) => action.is_instant(),
        Intent::Leave(departure) | Intent::StopExportsAndLeave(departure) => matches!(departure, Departure::Quit),
        Intent::UsePath(purpose, _) => matches!(purpose, Purpose::Script(_)),
        Intent::ShowPage(_)
        | Intent::FlyToArea(_)
        | Intent::FlyToCell(_)
        | Intent::ZoomTo(_)
        | Intent::FlyToLabel(_) => true,
        Intent::AnswerScript(_) | Intent::ChooseScriptKey(_) => true,
        _ => false,
    }
}

impl Overlay {
    /// Tells the user if it is so.
    pub(super) fn is_held_by_script(&mut self, intent: Option<&Intent>) -> bool {
        let is_held = self.script.is_some() && !intent.is_some_and(goes_beside_script);
        if is_held {
            self.toasts.notice(BUSY);
        }
        is_held
    }

    pub(super) fn run_script(&mut self, ctx: &egui::Context, program: Program) {
        if let Program::File(path) = &program {
            self.settings.note_script(path);
        }
        self.stop_comparing();
        self.lesson = None;
        self.pointer.end_drag();
        let tab = self.tabs.shown();
        let settings = &self.settings;
        let options =
            [("showgrid", settings.grid), ("showicons", settings.icons), ("autofit", tab.navigator.keeps_in_view)];
        let cursor = CURSORS.into_iter().find(|(_, tool)| *tool == self.pointer.tool).map_or("Draw", |(name, _)| name);
        let launch = Launch {
            program: program.clone(),
            layers: self.tabs.all().iter().map(Tab::pattern_name).collect(),
            current: self.tabs.all().iter().position(|other| other.id == tab.id).unwrap_or_default(),
            setup: self.tabs.setup().clone(),
            engine: EngineKind::Auto,
            folders: settings.script_folders.clone(),
            preferences: Preferences {
                options: options.into_iter().map(|(name, is_on)| (name, is_on.into())).collect(),
                cursor: cursor.into(),
                colours: [settings.theme.background, settings.theme.live],
            },
            stop: Progress::default(),
        };
        let ctx = ctx.clone();
        let link = Arc::new(Link::new(move || ctx.request_repaint()));
        match RunningScript::start(launch, &self.tabs, link.clone()) {
            Ok(script) => self.script = Some(script),
            Err(cause) => return self.toasts.error(&format!("The script could not begin: {cause}")),
        }
        self.layout.last_script =
            Some(LastScript { title: program.name(), program, link, ending: None, shows_bar: true });
    }

    /// Stops a script that runs, or else puts the last one's bar away. Tells whether there was either.
    pub(super) fn stop_script(&mut self) -> bool {
        self.script.iter().for_each(RunningScript::stop);
        self.script.is_some()
            || self.layout.last_script.as_mut().is_some_and(|last| std::mem::take(&mut last.shows_bar))
    }

    /// Takes Escape out of the events, and the keys and clicks that the script listens for.
    pub(super) fn divert_to_script(&mut self, ctx: &egui::Context, events: &mut Vec<egui::Event>) {
        let Some(script) = &self.script else { return };
        let is_covered = self.dialogs.is_open() || egui::Popup::is_any_open(ctx);
        if (!is_covered || script.awaited == Some(Awaited::Answer)) && script_events::take_escape(events) {
            script.stop();
        }
        if !is_covered && script.link.open().listens {
            let taken = script_events::take(events, ctx, &self.surroundings(), &self.tabs.shown().navigator);
            taken.into_iter().for_each(|event| script.link.send_event(event));
        }
    }

    pub(super) fn answer_script(&mut self, answer: Option<String>) {
        if let Some(script) = &mut self.script {
            script.reply(Awaited::Answer, Reply::Text(answer));
        }
    }

    /// Called once in a frame, after the input.
    pub(super) fn serve_script(&mut self, ctx: &egui::Context) {
        let Some(script) = &mut self.script else { return };
        if script.has_ended() {
            return self.end_script(Some(ctx));
        }
        let link = script.link.clone();
        // Its dialog has closed with no answer.
        if script.is_stopping() || (!self.dialogs.is_open() && self.input.is_idle()) {
            script.reply(Awaited::Answer, Reply::Text(None));
        }
        // The tab takes one update at a time, so that a script cannot run ahead of what is shown.
        let tab = self.tabs.shown();
        let is_ready = tab.has_caught_up() && tab.status.is_settled;
        if is_ready && let Some(update) = link.take_update() {
            let mut messages = Vec::new();
            let wishes = script.apply(update, &mut self.tabs, &mut messages);
            self.follow_script(Some(ctx), wishes, messages);
        }
        self.script.iter().for_each(|script| script.tell_views(&self.tabs));

        let mut shared = link.open();
        shared.pointer = self.cell_under_pointer();
        let (copied, events) = (shared.copied.take(), std::mem::take(&mut shared.events_to_perform));
        let is_free = shared.update.is_none() && !self.dialogs.is_open();
        let request = shared.request.take_if(|request| is_free || !matches!(request, script::Request::Ask(_)));
        drop(shared);
        copied.into_iter().for_each(|text| ctx.copy_text(text));
        events.iter().for_each(|event| self.perform_script_event(ctx, event));
        request.into_iter().for_each(|request| self.take_request(ctx, request));
    }

    fn perform_script_event(&mut self, ctx: &egui::Context, event: &str) {
        if let Some((pixel, doublings)) = script_events::zoom_of(event) {
            self.tabs.shown_mut().navigator.zoom(Some(pixel), doublings);
        }
        let command = script_events::keys_of(event).iter().find_map(|event| self.keymap.command_for(event));
        if let Some(command) = command.filter(|&command| command.goes_beside_script() && command != Command::Drop) {
            self.input.enqueue(Intent::Command(command));
        }
        ctx.request_repaint();
    }

    fn take_request(&mut self, ctx: &egui::Context, request: script::Request) {
        let Some(script) = &mut self.script else { return };
        let question = match request {
            script::Request::Borrow(layer) => return script.borrow(layer, &mut self.tabs),
            script::Request::Clipboard => return self.read_clipboard(ClipboardUse::ForScript),
            script::Request::Ask(question) => question,
        };
        script.awaited = Some(Awaited::Answer);
        let dialog = match question {
            Question::File(question) => {
                let mut dialog = PathDialog::for_script(question);
                if self.dialogs.uses_system_dialogs {
                    dialog.ask_desktop_too(ctx);
                }
                Dialog::Path(dialog)
            }
            question => {
                let name = self.layout.last_script.as_ref().map(|last| last.program.name()).unwrap_or_default();
                Dialog::Script(ScriptDialog::new(question, name))
            }
        };
        self.open_dialog(dialog);
        ctx.request_repaint();
    }

    fn follow_script(&mut self, ctx: Option<&egui::Context>, wishes: Vec<Wish>, messages: Vec<String>) {
        messages.iter().for_each(|message| self.toasts.notice(message));
        for wish in wishes {
            match wish {
                Wish::Grid(is_on) => self.settings.grid = is_on,
                Wish::Icons(is_on) => self.settings.icons = is_on,
                Wish::FullScreen(is_on) => {
                    ctx.into_iter().for_each(|ctx| ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(is_on)))
                }
                Wish::Cursor(name) => {
                    let tool = CURSORS.into_iter().find(|(own, _)| *own == name).map(|(_, tool)| tool);
                    self.pointer.tool = tool.unwrap_or(Tool::Pan);
                }
                Wish::Title(title) => self.layout.last_script.iter_mut().for_each(|last| last.title.clone_from(&title)),
                _ => {}
            }
        }
        ctx.into_iter().for_each(egui::Context::request_repaint);
    }

    /// Stops the script if it still runs, and waits for that, which takes less than a second.
    pub(super) fn end_script(&mut self, ctx: Option<&egui::Context>) {
        let Some(script) = self.script.take() else { return };
        if !script.has_ended() {
            script.stop();
        }
        let link = script.link.clone();
        let mut messages = Vec::new();
        let (ending, wishes) = script.finish(&mut self.tabs, &mut messages);
        self.follow_script(ctx, wishes, messages);
        self.dialogs.close_script_question();
        self.requests.retain(|request| *request != Request::ReadClipboard);
        self.toasts.withdraw(BUSY);
        let mut shared = link.open();
        let (copied, has_news) = (shared.copied.take(), !shared.status.0.is_empty() || shared.transcript.len() > 0);
        if let Ending::Failed(message) = &ending {
            shared.transcript.write(script::Stream::Errors, format!("{message}\n").as_bytes());
        }
        drop(shared);
        ctx.zip(copied).into_iter().for_each(|(ctx, text)| ctx.copy_text(text));
        if let Some(last) = &mut self.layout.last_script {
            last.shows_bar = matches!(ending, Ending::Failed(_)) || (has_news && ending == Ending::Finished);
            last.title = last.program.name();
            last.ending = Some(ending);
        }
    }
}
