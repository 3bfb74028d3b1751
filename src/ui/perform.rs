//! What each command, intent and event does.

use std::path::PathBuf;

use super::command::Command::{self, *};
use super::command::{Page, Tool};
use super::comparing::{Comparing, Verdict};
use super::dialogs::{
    AboutDialog, CompareDialog, Dialog, ExportDialog, LabelDialog, OpeningDialog, PathDialog, SoupDialog,
};
use super::export;
use super::input::{ClipboardUse, Item};
use super::intent::{Departure, Intent};
use super::numbers::{counted, fresh_seed};
use super::overlay::{Overlay, Request};
use super::panels::Section;
use super::purpose::Purpose;
use super::quitting::{QuitStep, Quitting, can_quit_at_once};
use crate::editor::{Action, Contents, Event, Speed, TabId};
use crate::formats::Label;
use crate::life::{About, Orientation, Point, Progress, Soup};
use crate::render::ViewMode;

/// The share of the board's height that an arrow key pans by.
const PAN_SHARE: f64 = 0.08;
/// Cells left round an object that is flown to.
const ROOM: i64 = 10;
const BRING_BACK: &str = "Press H to bring the controls back.";

impl Overlay {
    /// Performs the input that has come, up to the first that must wait for the editor.
    pub(super) fn perform_queued(&mut self, ctx: &egui::Context) {
        while !self.requests.contains(&Request::ReadClipboard) {
            let surroundings = self.surroundings();
            let can_cancel = self.toasts.is_long_blocked(&self.tabs.shown().status);
            match self.input.next(&surroundings, can_cancel) {
                None => break,
                Some(Item::Intent(intent)) => self.carry_out(ctx, intent),
                Some(Item::Clipboard(purpose, text)) => self.use_clipboard(purpose, text),
                Some(Item::Pointer { event, is_over_board }) => {
                    let tab = self.tabs.shown_mut();
                    let brush = self.settings.brush;
                    for intent in self.pointer.handle(&event, is_over_board, &mut tab.navigator, &tab.status, brush) {
                        self.carry_out(ctx, intent);
                    }
                }
            }
        }
    }

    /// Escape or Quit, after a long wait. What waited was meant for the outcome of the work that is cancelled.
    pub(super) fn perform_out_of_turn(&mut self, command: Command) {
        self.pointer.end_drag();
        if command == Quit {
            self.begin_quitting();
        } else {
            self.toasts.cancel_blocking_work(&self.tabs.shown().status);
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        self.input.note(&action);
        self.tabs.act(action);
    }

    fn carry_out(&mut self, ctx: &egui::Context, intent: Intent) {
        let tab = self.tabs.shown_mut();
        match intent {
            Intent::Command(command) => self.perform(ctx, command),
            Intent::Act(action) => self.act(action),
            Intent::OpenInTab(filling) => self.open_in_tab(filling, true),
            Intent::ShowTab(id) => drop(self.tabs.show(id)),
            Intent::MoveTab(id, place) => self.tabs.move_to(id, place),
            Intent::Leave(departure) => self.ask_to_leave(departure),
            Intent::SaveAndLeave(departure) => {
                self.dialogs.after_save = Some((tab.id, departure));
                self.act(Action::SaveWork);
            }
            Intent::DiscardAndLeave(departure) => self.leave(departure),
            Intent::StopExportsAndLeave(departure) => {
                tab.exports().for_each(Progress::cancel);
                self.ask_to_leave(departure);
            }
            Intent::ShowPage(page) => self.layout.open_page(page, &mut self.settings),
            Intent::ChooseView(view) => self.choose_view(view),
            Intent::FlyToArea(area) => tab.navigator.fly_to_area(area),
            Intent::FlyToCell(cell) => tab.navigator.fly_to_cell(cell),
            Intent::PointOut(area) => {
                tab.navigator.fly_to_area(area.grown(ROOM));
                tab.findings.pointed_out = Some((area, tab.status.revision, tab.status.destination));
            }
            Intent::FlyToLabel(index) => {
                if let Some(label) = tab.status.script.labels.get(index) {
                    tab.navigator.fly_to_zoom(label.place_at(tab.status.generation).0, label.zoom);
                    self.settings.labels = true;
                }
            }
            Intent::AskForLabelAt(cell) => {
                let label = Label::new("", cell, tab.navigator.points_a_cell());
                self.ask_for_label(&label, None);
            }
            Intent::AskToChangeLabel(index) => {
                tab.status.script.labels.get(index).cloned().inspect(|label| self.ask_for_label(label, Some(index)));
            }
            Intent::CompareWith(other) => self.compare_with(other),
            Intent::Arrange(arrangement) => self.comparing.iter_mut().for_each(|it| it.arrangement = arrangement),
            Intent::Export(export) => self.tabs.export(export),
            Intent::FollowShip => self.follow_ship(),
            Intent::AskForPath(purpose) => self.ask_for_path(ctx, purpose),
            Intent::UsePath(purpose, path) => self.use_path(purpose, path),
        }
    }

    fn perform(&mut self, ctx: &egui::Context, command: Command) {
        let tab = self.tabs.shown_mut();
        let status = tab.status.clone();
        let action = match command {
            RunOrPause => Action::RunOrPause,
            NextGeneration => Action::PauseOrNextGeneration,
            NextStep => Action::Step,
            Back => Action::StepBack,
            Reset => Action::Reset,
            Faster => Action::Faster,
            Slower => Action::Slower,
            FlatOut => Action::SetSpeed(Speed { flat_out: !status.speed.flat_out, ..status.speed }),
            NextState | PreviousState => {
                let states = status.rule.states();
                let ahead = if command == NextState { 1 } else { states - 1 };
                Action::SetPaintState(((u16::from(status.paint_state) + ahead) % states) as u8)
            }
            PaintWith(symmetry) => Action::SetSymmetry(symmetry),
            ToggleHistory => Action::ToggleHistory,
            Undo => Action::Undo,
            Redo => Action::Redo,
            Cut => Action::Cut,
            Copy => Action::Copy,
            SelectAll => Action::SelectAll,
            Drop if self.toasts.is_long_blocked(&status) => return self.toasts.cancel_blocking_work(&status),
            Drop if self.pointer.tool == Tool::Label => return self.pointer.tool = Tool::Draw,
            Drop if tab.findings.pointed_out.take().is_some_and(|(_, _, at)| at == status.generation) => return,
            Drop if status.floating.is_none() && status.selection.is_none() => return self.toasts.dismiss(&status),
            Drop => Action::Drop,
            Nudge(x, y) => Action::Nudge(Point::new(x.into(), y.into())),
            RotateRight => Action::Turn(Orientation::CLOCKWISE),
            RotateLeft => Action::Turn(Orientation::ANTICLOCKWISE),
            FlipX => Action::Turn(Orientation::FLIP_X),
            FlipY => Action::Turn(Orientation::FLIP_Y),
            NextPhase => Action::AdvanceFloating,
            PreviousPhase => Action::TakeFloatingBack,
            AdvanceInside => Action::AdvanceInside,
            AdvanceOutside => Action::AdvanceOutside,
            DuplicateTab => {
                self.awaits_copy_to_compare = false;
                Action::Duplicate
            }
            FindDifference => {
                self.comparing.iter_mut().for_each(|comparing| comparing.note_search(&self.tabs));
                Action::FindDivergence
            }
            Invert => Action::Invert,
            Save => Action::SaveInPlace,
            Fill => Action::FillAtRandom { density: self.settings.density, seed: fresh_seed() },
            ClearInside => Action::ClearInside,
            ClearOutside => Action::ClearOutside,
            Follow if tab.navigator.drift.take().is_some() => return,
            Identify | Follow => {
                tab.findings.identified = None;
                tab.findings.wants_to_follow = command == Follow;
                if command == Identify {
                    self.layout.open_section(Section::Identity, &mut self.settings);
                }
                Action::Identify
            }
            Census => {
                tab.findings.census = None;
                tab.findings.census_revision = tab.status.revision;
                self.layout.open_section(Section::Census, &mut self.settings);
                Action::Census
            }
            _ => return self.perform_without_editor(ctx, command),
        };
        self.act(action);
    }

    fn perform_without_editor(&mut self, ctx: &egui::Context, command: Command) {
        let tab = self.tabs.shown_mut();
        let status = tab.status.clone();
        let navigator = &mut tab.navigator;
        match command {
            ZoomIn => navigator.zoom(self.pointer.over_board(), 1.0),
            ZoomOut => navigator.zoom(self.pointer.over_board(), -1.0),
            Pan(x, y) => {
                let height = f64::from(navigator.camera.size()[1]);
                navigator.glide([x, y].map(|way| (-f64::from(way) * PAN_SHARE * height).round()));
            }
            Fit => navigator.fit(status.summary.bounds, status.rule.board()),
            KeepInView => navigator.keep_in_view(!navigator.keeps_in_view),
            NextView => {
                let mut views = ViewMode::ALL.into_iter().cycle().skip_while(|&view| view != self.look().view);
                let next = views.nth(1).unwrap_or_default();
                self.choose_view(next);
            }
            FullScreen => {
                let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
                ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!is_full));
            }
            BoardAlone => {
                self.layout.toggle_board_alone();
                self.toasts.withdraw(BRING_BACK);
                if self.layout.is_board_alone() {
                    self.toasts.notice(BRING_BACK);
                }
            }
            Use(tool) => self.pointer.tool = tool,
            Paste => self.read_clipboard(ClipboardUse::Float),
            OpenClipboard => self.read_clipboard(ClipboardUse::Open),
            GoToGeneration => self.open_dialog(Dialog::Generation(String::new())),
            GoToCell => self.open_dialog(Dialog::Cell(String::new())),
            NewTab => self.open_in_tab(Action::Load(Box::new(Contents::empty(status.rule.clone()))), false),
            CloseTab => self.ask_to_leave(Departure::CloseTab(self.tabs.shown().id)),
            NextTab => self.tabs.show_neighbour(1),
            PreviousTab => self.tabs.show_neighbour(-1),
            MoveTab(places) => self.tabs.move_shown(places),
            Search => self.open_dialog(Dialog::Search(Default::default())),
            Help => self.open_dialog(Dialog::Help),
            NewSoup => self.open_dialog(Dialog::Soup(SoupDialog::new())),
            NextSoup => self.make_next_soup(),
            EditAbout => self.open_dialog(Dialog::About(AboutDialog::new(status.description.about.clone(), None))),
            SaveToLibrary => self.ask_to_save_to_library(),
            Compare if self.arrangement().is_some() => self.stop_comparing(),
            Compare if self.tabs.all().len() == 1 => self.compare_with(None),
            Compare => {
                let others = self.tabs.all().iter().filter(|other| other.id != self.tabs.shown().id);
                self.open_dialog(Dialog::Compare(CompareDialog::new(others.map(|other| (other.id, other.name())))));
            }
            Open => self.ask_for_path(ctx, Purpose::Open),
            SaveAs => self.ask_for_path(ctx, Purpose::Save),
            ExportPng | ExportGif => {
                let dialog = ExportDialog::new(command == ExportGif, self.tabs.shown(), self.look());
                self.open_dialog(Dialog::Export(Box::new(dialog)));
            }
            Quit => self.begin_quitting(),
            Hide => self.requests.push(Request::Hide),
            HideOthers => self.requests.push(Request::HideOthers),
            Minimise => ctx.send_viewport_cmd(egui::ViewportCommand::Minimized(true)),
            SidePanel => self.layout.toggle_side_panel(&mut self.settings),
            // Its key is for typing a name, so it never closes the panel.
            Show(Page::Library) => self.layout.search_library(&mut self.settings),
            Show(page) => self.layout.toggle_page(page, &mut self.settings),
            _ => {}
        }
    }

    pub(super) fn react(&mut self, ctx: &egui::Context, id: TabId, event: Event) {
        match event {
            Event::Notice(_) => self.tell(event),
            Event::Error(_) => {
                self.awaits_copy_to_compare = false;
                self.dialogs.after_save.take_if(|(saved, _)| *saved == id);
                self.tell(event);
            }
            Event::FileChanged(path) => self.toasts.offer_reload(id, path),
            Event::Opened(_) => {
                self.toasts.withdraw_reload_offer(id);
                if let Some((path, _)) = self.tabs.get_mut(id).and_then(|tab| tab.status.description.file.as_ref()) {
                    self.settings.note_file(path);
                }
                if id == self.tabs.shown().id {
                    self.pointer.forget_cell();
                }
            }
            Event::ReadNeedsAnswer(question) => {
                let tab = self.tabs.get(id).filter(|tab| tab.is_open()).map(|tab| tab.id);
                // A tab that was made for the pattern goes, and the answer makes another.
                if tab.is_none()
                    && let Err(error) = self.tabs.close(id)
                {
                    self.toasts.error(&error);
                }
                self.dialogs.ask_in_turn(OpeningDialog { question: *question, tab });
            }
            Event::MorePatterns(patterns) => {
                for contents in patterns {
                    if let Err(error) = self.tabs.add(Action::Load(Box::new(contents))) {
                        return self.toasts.error(&error);
                    }
                }
            }
            Event::Duplicated(contents) => {
                match (self.tabs.add_copy(contents, id), std::mem::take(&mut self.awaits_copy_to_compare)) {
                    (Ok(copy), true) => self.compare_with(Some(copy)),
                    (Ok(copy), false) => drop(self.tabs.show(copy)),
                    (Err(error), _) => self.toasts.error(&error),
                }
            }
            Event::Timeline(timeline) => {
                if let Some(comparing) = &self.comparing {
                    comparing.pass_on(timeline, id, &mut self.tabs);
                }
            }
            Event::ComparisonEnded => self.comparing = None,
            Event::Diverged { divergence, area } => {
                self.comparing.iter_mut().for_each(|comparing| comparing.take_verdict(Verdict { divergence, area }));
            }
            Event::AddedToLibrary(name) => {
                self.toasts.notice(&format!("{name} is now among your patterns in the library."));
                self.settings.own_library_changes += 1;
            }
            Event::Saved(path) => {
                self.toasts.notice(&format!("Saved {}", path.display()));
                self.toasts.withdraw_reload_offer(id);
                self.settings.note_file(&path);
                // Asked again, since the file may hold only a part of the work.
                if let Some((_, departure)) = self.dialogs.after_save.take_if(|(saved, _)| *saved == id)
                    && id == self.tabs.shown().id
                {
                    self.input.enqueue_first(Intent::Leave(departure));
                }
            }
            Event::NeedsName if self.tabs.show(id) => self.ask_for_path(ctx, Purpose::SaveCopy),
            Event::SaveNeedsConsent(question) if self.tabs.show(id) => self.open_dialog(Dialog::RiskySave(question)),
            Event::NeedsName | Event::SaveNeedsConsent(_) => {}
            Event::Copied { text, population } => {
                ctx.copy_text(text.clone());
                self.input.note_copy(text);
                self.toasts.notice(&format!("Copied {}", counted(population, "cell")));
            }
            Event::Identified(identified) => {
                let Some(tab) = self.tabs.get_mut(id) else { return };
                tab.findings.identified = Some(*identified);
                tab.findings.forget_identity_unless_of(tab.status.revision);
                if std::mem::take(&mut tab.findings.wants_to_follow) && id == self.tabs.shown().id {
                    self.follow_ship();
                }
            }
            Event::Counted(census, rule) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.findings.census = Some(census.into());
                    tab.findings.census_rule = rule;
                }
            }
        }
    }

    fn open_dialog(&mut self, dialog: Dialog) {
        self.dialogs.open(dialog, self.tabs.shown().id);
    }

    fn open_in_tab(&mut self, filling: Action, replaces_blank: bool) {
        if let Err(error) = self.tabs.open(filling, replaces_blank) {
            self.toasts.error(&error);
        }
    }

    fn compare_with(&mut self, other: Option<TabId>) {
        let Some(other) = other else {
            self.awaits_copy_to_compare = true;
            return self.act(Action::Duplicate);
        };
        let arrangement = self.comparing.as_ref().map(|comparing| comparing.arrangement).unwrap_or_default();
        self.comparing = Some(Comparing::new(self.tabs.shown().id, other, arrangement));
    }

    /// In the place of the last, unless that has been worked on.
    fn make_next_soup(&mut self) {
        let tab = self.tabs.shown();
        let rule = &tab.status.rule;
        let Some((last, symmetry)) = tab.soup else {
            return self.open_in_tab(self.settings.soup(fresh_seed(), false, rule), true);
        };
        let next = Soup { seed: last.seed.wrapping_add(1), ..last };
        if !tab.status.is_unsaved && tab.status.description.file.is_none() {
            self.tabs.replace_soup(next, symmetry);
        } else {
            self.open_in_tab(Action::OpenSoup(next, symmetry, rule.clone()), true);
        }
    }

    fn ask_for_label(&mut self, label: &Label, index: Option<usize>) {
        self.settings.labels = true;
        self.open_dialog(Dialog::Label(LabelDialog::new(label, index, self.tabs.shown().status.generation)));
    }

    fn ask_to_save_to_library(&mut self) {
        let status = self.tabs.shown().status.clone();
        let Some(folder) = self.settings.own_library.clone() else {
            return self.toasts.error("There is no home folder to keep your patterns in.");
        };
        if status.summary.population == 0 {
            return self.toasts.notice("There are no live cells to save.");
        }
        // Or the cells would have moved on by the time that they have a name.
        self.act(Action::Pause);
        let about = match status.selection {
            Some(_) => About { author: self.settings.user.clone(), ..About::default() },
            None => status.description.about.clone(),
        };
        self.open_dialog(Dialog::About(AboutDialog::new(about, Some(folder))));
    }

    fn choose_view(&mut self, view: ViewMode) {
        self.settings.view = view;
        self.tabs.shown_mut().own_view = None;
    }

    fn follow_ship(&mut self) {
        let tab = self.tabs.shown_mut();
        let generation = tab.frame.as_ref().map_or(tab.status.generation, |frame| frame.generation);
        match tab.findings.ship() {
            Some((area, drift)) => tab.navigator.follow(area, drift, generation),
            None => {
                self.toasts.notice("That is not one spaceship, puffer or rake. Select one to follow: Shift + click it.")
            }
        }
    }

    fn read_clipboard(&mut self, purpose: ClipboardUse) {
        match self.input.ask_for_clipboard(purpose) {
            Some(just_copied) => self.use_clipboard(purpose, just_copied),
            None => self.requests.push(Request::ReadClipboard),
        }
    }

    /// The answer to [`Request::ReadClipboard`].
    pub(crate) fn take_clipboard(&mut self, text: Option<String>) {
        self.use_clipboard(self.input.clipboard_use(), text.unwrap_or_default());
    }

    fn use_clipboard(&mut self, purpose: ClipboardUse, text: String) {
        match purpose {
            _ if text.trim().is_empty() => self.toasts.notice("The clipboard holds no text."),
            ClipboardUse::Float => self.act(Action::Paste(text)),
            ClipboardUse::Open => self.open_in_tab(Action::OpenText(text), true),
        }
    }

    fn ask_for_path(&mut self, ctx: &egui::Context, purpose: Purpose) {
        if matches!(purpose, Purpose::Save | Purpose::SaveCopy) {
            self.act(Action::Pause);
        }
        let mut dialog = PathDialog::new(purpose, &self.tabs.shown().status, &self.settings);
        if self.dialogs.uses_system_dialogs {
            dialog.ask_desktop_too(ctx);
        }
        self.open_dialog(Dialog::Path(dialog));
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let tab = self.tabs.shown();
        match purpose {
            Purpose::Open => self.open_in_tab(Action::Open(path), true),
            // JSON cannot hold such a path, and the settings must stay writable.
            Purpose::Folder if path.to_str().is_none() => {
                self.toasts.error("That folder's name is not valid Unicode; rename it.");
            }
            Purpose::Folder => self.layout.side_panel.add_folder(path, &mut self.settings),
            Purpose::Save | Purpose::SaveCopy => self.act(Action::Save(path)),
            Purpose::Png => self.requests.push(Request::TakePicture(path)),
            _ => export::of_tab(purpose, path, tab, self.look()).into_iter().for_each(|job| self.tabs.export(job)),
        }
    }

    fn ask_to_leave(&mut self, departure: Departure) {
        let (Departure::CloseTab(id) | Departure::Reload(id, _)) = departure else { return self.begin_quitting() };
        let Some(tab) = self.tabs.get_mut(id) else { return };
        // Reloading is the answer to a file that was overwritten, and can be undone.
        let is_reload = matches!(departure, Departure::Reload(..));
        let question = if tab.is_exporting() && !is_reload {
            Dialog::Exporting(departure)
        } else if tab.status.has_unsaved_edits || !tab.has_caught_up() {
            Dialog::Unsaved(departure)
        } else if !is_reload && tab.is_only_copy() {
            self.tabs.act_in(id, Action::CheckFile);
            Dialog::Unsaved(departure)
        } else {
            return self.leave(departure);
        };
        self.tabs.show(id);
        self.open_dialog(question);
    }

    /// Gives up unsaved work. For quitting, it is that of the tab that is shown.
    fn leave(&mut self, departure: Departure) {
        let id = match departure {
            Departure::Reload(id, path) => return self.tabs.act_in(id, Action::Open(path)),
            Departure::CloseTab(id) => id,
            Departure::Quit => self.tabs.shown().id,
        };
        self.toasts.withdraw_reload_offer(id);
        match self.tabs.close(id) {
            Err(error) => self.toasts.error(&error),
            Ok(()) if matches!(departure, Departure::Quit) => self.begin_quitting(),
            Ok(()) => {}
        }
    }

    /// The window's close button.
    pub(crate) fn ask_to_quit(&mut self) {
        // A hidden window may get no frame, so with nothing to wait for this does not wait for one.
        if self.input.is_idle() && can_quit_at_once(&self.tabs) {
            self.requests.push(Request::Quit);
        } else {
            self.input.enqueue(Intent::Command(Quit));
        }
    }

    fn begin_quitting(&mut self) {
        self.quitting = Some(Quitting::begin(&mut self.tabs));
    }

    pub(super) fn go_on_quitting(&mut self, ctx: &egui::Context) {
        let Some(quitting) = &self.quitting else { return };
        match quitting.next_step(&self.tabs) {
            QuitStep::Wait(time) => return ctx.request_repaint_after(time),
            QuitStep::Ask(id, question) => {
                self.tabs.show(id);
                self.open_dialog(*question);
                ctx.request_repaint();
            }
            QuitStep::Quit => self.requests.push(Request::Quit),
        }
        self.quitting = None;
    }
}
