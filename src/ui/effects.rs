//! The effect of each command. The compiler finds one that has none.

use super::command::Command::{self, *};
use super::command::{Page, Tool};
use super::dialogs::{AboutDialog, CompareDialog, Dialog, ExportDialog, NumberDialog, SoupDialog};
use super::input::ClipboardUse;
use super::intent::Departure;
use super::numbers::fresh_seed;
use super::overlay::{Overlay, Request};
use super::panels::Section;
use super::purpose::Purpose;
use crate::editor::{Action, Contents, Speed};
use crate::life::{About, Orientation, Point, Soup};
use crate::render::ViewMode;

/// The share of the board's height that an arrow key pans by.
const PAN_SHARE: f64 = 0.08;
const BRING_BACK: &str = "Press H to bring the controls back.";

impl Overlay {
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn perform(&mut self, ctx: &egui::Context, command: Command) {
        let tab = self.tabs.shown_mut();
        let status = tab.status.clone();
        let navigator = &mut tab.navigator;
        let settings = &mut self.settings;
        match command {
            RunOrPause => self.act(Action::RunOrPause),
            NextGeneration => self.act(Action::PauseOrNextGeneration),
            NextStep => self.act(Action::Step),
            Back => self.act(Action::StepBack),
            Reset => self.act(Action::Reset),
            GoToGeneration => self.open_dialog(Dialog::Generation(String::new())),
            Faster => self.act(Action::Faster),
            Slower => self.act(Action::Slower),
            FlatOut => self.act(Action::SetSpeed(Speed { flat_out: !status.speed.flat_out, ..status.speed })),
            Pin(kind) => self.act(Action::SetEngine(kind)),

            ZoomIn => navigator.zoom(self.pointer.over_board(), 1.0),
            ZoomOut => navigator.zoom(self.pointer.over_board(), -1.0),
            Pan(side) => {
                let height = f64::from(navigator.camera.size()[1]);
                navigator.glide(side.step().map(|way| (-f64::from(way) * PAN_SHARE * height).round()));
            }
            Fit => navigator.fit(status.summary.bounds, status.rule.board()),
            KeepInView => navigator.keep_in_view(!navigator.keeps_in_view),
            Follow if navigator.drift.is_some() => navigator.drift = None,
            Follow => self.identify(true),
            GoToCell => self.open_dialog(Dialog::Cell(String::new())),
            NextView => {
                let mut views = ViewMode::ALL.into_iter().cycle().skip_while(|&view| view != self.look().view);
                let next = views.nth(1).unwrap_or_default();
                self.choose_view(next);
            }
            ChooseView(view) => self.choose_view(view),
            SidePanel => self.layout.toggle_side_panel(settings),
            BoardAlone => {
                self.layout.toggle_board_alone();
                self.toasts.withdraw(BRING_BACK);
                if self.layout.is_board_alone() {
                    self.toasts.notice(BRING_BACK);
                }
            }
            FullScreen => {
                let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
                ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!is_full));
            }

            ChooseTheme(theme) => settings.theme = theme,
            ChooseScrolling(scrolling) => settings.scrolling = scrolling,
            ToggleGrid => settings.grid = !settings.grid,
            ToggleLabels => settings.labels = !settings.labels,
            ToggleHexagons => settings.hexagons = !settings.hexagons,
            ToggleMinimap => settings.minimap = !settings.minimap,
            ToggleStrobing => settings.show_strobing = !settings.show_strobing,
            AskFor(number) => self.open_dialog(Dialog::Number(NumberDialog::new(number, &self.settings, status.speed))),

            Undo => self.act(Action::Undo),
            Redo => self.act(Action::Redo),
            Cut => self.act(Action::Cut),
            Copy => self.copy(ctx),
            Paste => self.read_clipboard(ClipboardUse::Float),
            SelectAll => self.act(Action::SelectAll),
            Drop => self.escape(),
            Use(tool) => self.pointer.tool = tool,
            PaintWith(symmetry) => self.act(Action::SetSymmetry(symmetry)),

            Nudge(side) => {
                let [x, y] = side.step();
                self.act(Action::Nudge(Point::new(x.into(), y.into())));
            }
            RotateRight => self.act(Action::Turn(Orientation::CLOCKWISE)),
            RotateLeft => self.act(Action::Turn(Orientation::ANTICLOCKWISE)),
            FlipX => self.act(Action::Turn(Orientation::FLIP_X)),
            FlipY => self.act(Action::Turn(Orientation::FLIP_Y)),
            AdvanceInside => self.act(Action::AdvanceInside),
            AdvanceOutside => self.act(Action::AdvanceOutside),
            ClearInside => self.act(Action::ClearInside),
            ClearOutside => self.act(Action::ClearOutside),
            Invert => self.act(Action::Invert),
            Fill => self.act(Action::FillAtRandom { density: self.settings.density, seed: fresh_seed() }),

            NextState | PreviousState => {
                let states = status.rule.states();
                let ahead = if command == NextState { 1 } else { states - 1 };
                self.act(Action::SetPaintState(((u16::from(status.paint_state) + ahead) % states) as u8));
            }
            ToggleHistory => self.act(Action::ToggleHistory),

            NextPhase => self.act(Action::AdvanceFloating),
            PreviousPhase => self.act(Action::TakeFloatingBack),
            PasteWith(mode) => self.act(Action::SetPasteMode(mode)),

            NewTab => self.open_in_tab(Action::Load(Box::new(Contents::empty(status.rule.clone()))), false),
            DuplicateTab => {
                self.awaits_copy_to_compare = false;
                self.act(Action::Duplicate);
            }
            Compare => self.toggle_comparing(),
            FindDifference => {
                if let Some(comparing) = &mut self.comparing {
                    comparing.note_search(&self.tabs);
                }
                self.act(Action::FindDivergence);
            }
            CloseTab => self.ask_to_leave(Departure::CloseTab(self.tabs.shown().id)),
            NextTab => self.tabs.show_neighbour(1),
            PreviousTab => self.tabs.show_neighbour(-1),
            MoveTabLeft => self.tabs.move_shown(-1),
            MoveTabRight => self.tabs.move_shown(1),

            NewSoup => self.open_dialog(Dialog::Soup(SoupDialog::new())),
            NextSoup => self.make_next_soup(),
            Open => self.ask_for_path(ctx, Purpose::Open),
            OpenClipboard => self.read_clipboard(ClipboardUse::Open),
            Save => self.act(Action::SaveInPlace),
            SaveAs => self.ask_for_path(ctx, Purpose::Save),
            EditAbout => self.open_dialog(Dialog::About(AboutDialog::new(status.description.about.clone(), None))),
            SaveToLibrary => self.ask_to_save_to_library(),
            AddFolder => {
                self.layout.open_page(Page::Library, settings);
                self.ask_for_path(ctx, Purpose::Folder);
            }
            ExportPng | ExportGif => {
                let dialog = ExportDialog::new(command == ExportGif, self.tabs.shown(), self.look());
                self.open_dialog(Dialog::Export(Box::new(dialog)));
            }
            Quit => self.begin_quitting(),
            Hide => self.requests.push(Request::Hide),
            HideOthers => self.requests.push(Request::HideOthers),
            Minimise => ctx.send_viewport_cmd(egui::ViewportCommand::Minimized(true)),

            Help => self.open_dialog(Dialog::Help),
            Search => self.open_dialog(Dialog::Search(Default::default())),
            Identify => {
                self.layout.open_section(Section::Identity, settings);
                self.identify(false);
            }
            Census => {
                tab.findings.census = None;
                tab.findings.census_revision = status.revision;
                self.layout.open_section(Section::Census, settings);
                self.act(Action::Census);
            }
            SearchSoups => {
                self.layout.open_page(Page::Soups, settings);
                self.layout.side_panel.search_soups(&status.rule, self.tabs.setup(), settings);
            }
            // Its key is for typing a name, so it never closes the panel.
            Show(Page::Library) => self.layout.search_library(settings),
            Show(page) => self.layout.toggle_page(page, settings),
            ChooseBoard => self.layout.open_page(Page::Rule, settings),
        }
    }

    /// Ends the first of these that there is: a long wait, the label tool, an object's marker, what is held, a message.
    fn escape(&mut self) {
        let tab = self.tabs.shown_mut();
        let status = tab.status.clone();
        if self.toasts.is_long_blocked(&status) {
            return self.toasts.cancel_blocking_work(&status);
        }
        if self.pointer.tool == Tool::Label {
            self.pointer.tool = Tool::Draw;
            return;
        }
        let is_marked = tab.findings.marker_at(status.revision, status.generation).is_some();
        tab.findings.marker = None;
        if is_marked {
            return;
        }
        if status.floating.is_some() || status.selection.is_some() {
            self.act(Action::Drop);
        } else {
            self.toasts.dismiss(&status);
        }
    }

    fn identify(&mut self, wants_to_follow: bool) {
        let findings = &mut self.tabs.shown_mut().findings;
        findings.identified = None;
        findings.wants_to_follow = wants_to_follow;
        self.act(Action::Identify);
    }

    fn toggle_comparing(&mut self) {
        if self.arrangement().is_some() {
            self.stop_comparing();
        } else if self.tabs.all().len() == 1 {
            self.compare_with(None);
        } else {
            let others = self.tabs.all().iter().filter(|other| other.id != self.tabs.shown().id);
            self.open_dialog(Dialog::Compare(CompareDialog::new(others.map(|other| (other.id, other.name())))));
        }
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
}
