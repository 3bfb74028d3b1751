//! The effect of each command. The compiler finds one that has none.

use super::board::bounds_with_labels;
use super::command::Command::{self, *};
use super::command::{Page, Question, Tool};
use super::dialogs::{AboutDialog, CompareDialog, Dialog, ExportDialog, NumberDialog, QuestionDialog, SoupDialog};
use super::findings::ShipUse;
use super::input::ClipboardUse;
use super::intent::Departure;
use super::numbers::fresh_seed;
use super::overlay::{Overlay, Request};
use super::panels::Section;
use super::purpose::Purpose;
use crate::editor::{Action, Contents, Speed};
use crate::formats::Program;
use crate::life::{About, Orientation, Point, Soup};
use crate::render::ViewMode;

/// The share of the board's height that an arrow key pans by.
const PAN_SHARE: f64 = 0.08;
const WHERE_TO_FIT: &str = "Click where the part should go.";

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
            PreviousGeneration => self.act(Action::PreviousGeneration),
            Reset => self.act(Action::Reset),
            GoToGeneration => self.ask(Question::Generation),
            SetGeneration => {
                // Or the cells would have moved on by the time that they have their number.
                self.act(Action::Pause);
                self.ask(Question::NewGeneration);
            }
            Faster => self.act(Action::Faster),
            Slower => self.act(Action::Slower),
            FlatOut => self.act(Action::SetSpeed(Speed { flat_out: !status.speed.flat_out, ..status.speed })),
            Pin(kind) => self.act(Action::SetEngine(kind)),

            ZoomIn => navigator.zoom(self.pointer.over_board(), 1.0),
            ZoomOut => navigator.zoom(self.pointer.over_board(), -1.0),
            SetZoom => self.ask(Question::Zoom),
            Pan(side) => {
                let height = f64::from(navigator.camera.size()[1]);
                navigator.glide(side.step().map(|way| (-f64::from(way) * PAN_SHARE * height).round()));
            }
            Fit => {
                let labels = if settings.labels { &status.script.labels[..] } else { &[] };
                navigator
                    .fit(bounds_with_labels(status.summary.bounds, labels, status.generation), status.rule.board());
            }
            FitSelection => status.selection.into_iter().for_each(|area| navigator.fly_to_area(area)),
            KeepInView => navigator.keep_in_view(!navigator.keeps_in_view),
            Follow if navigator.drift.is_some() => navigator.drift = None,
            Follow => self.identify(Some(ShipUse::Follow)),
            DrawLane => self.draw_lane(),
            ClearLanes => tab.findings.lanes.clear(),
            GoToCell => self.ask(Question::Cell),
            NextView => {
                let mut views = ViewMode::ALL.into_iter().cycle().skip_while(|&view| view != self.look().view);
                let next = views.nth(1).unwrap_or_default();
                self.choose_view(next);
            }
            ChooseView(view) => self.choose_view(view),
            SidePanel => self.layout.toggle_side_panel(settings),
            BoardAlone => {
                self.layout.toggle_board_alone();
                let way_back = format!("Press {} to bring the controls back.", self.keymap.describe(ctx, BoardAlone));
                self.toasts.withdraw(&way_back);
                if self.layout.is_board_alone() {
                    self.toasts.notice(&way_back);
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
            ToggleRulers => settings.rulers = !settings.rulers,
            ToggleIcons => settings.icons = !settings.icons,
            Preferences => {
                // They would hide the colours that are chosen there.
                tab.script_colours = None;
                self.open_dialog(Dialog::Preferences(Default::default()));
            }
            ToggleHexagons => settings.hexagons = !settings.hexagons,
            ToggleTriangles => settings.triangles = !settings.triangles,
            ToggleBlocks => settings.blocks = !settings.blocks,
            ToggleMinimap => settings.minimap = !settings.minimap,
            ToggleStrobing => settings.show_strobing = !settings.show_strobing,
            AskFor(number) => self.open_dialog(Dialog::Number(NumberDialog::new(number, &self.settings, status.speed))),

            Undo => self.act(Action::Undo),
            Redo => self.act(Action::Redo),
            Cut => self.act(Action::Cut),
            Copy => self.copy(ctx),
            Paste => self.read_clipboard(ClipboardUse::Float),
            PasteIntoSelection if status.floating.is_some() => self.act(Action::PlaceInSelection),
            PasteIntoSelection => self.read_clipboard(ClipboardUse::IntoSelection),
            SelectAll => self.act(Action::SelectAll),
            ShrinkSelection => self.act(Action::ShrinkSelection),
            Drop => self.escape(),
            Use(tool) => {
                self.pointer.tool = tool;
                // Or the next click would place the pattern, while the tool is lit.
                if status.floating.is_some() {
                    self.act(Action::DropFloating);
                }
                if tool == Tool::Origin {
                    self.toasts.notice("Click the cell that coordinates are to count from.");
                }
            }
            RestoreOrigin => self.act(Action::SetOrigin(Point::default())),
            PaintWith(symmetry) => self.act(Action::SetSymmetry(symmetry)),

            Nudge(side) => {
                let [x, y] = side.step();
                self.act(Action::Nudge(Point::new(x.into(), y.into())));
            }
            ShiftBy => self.ask(Question::Shift),
            Tile => self.ask(Question::TileGaps),
            WrapSelection => self.act(Action::WrapSelection),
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
            ChangeMarks(marking) => self.act(Action::ChangeMarks(marking)),
            EditRuleFile => self.edit_rule_file(Some(&status.rule)),
            NewRuleFile => self.edit_rule_file(None),

            FindFit => self.find_fit(),
            NextFit => self.act(Action::StepFit(1)),
            PreviousFit => self.act(Action::StepFit(-1)),
            DropDemonstration => self.act(Action::DropDemonstration),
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
            Save if self.layout.side_panel.is_typing_a_rule(ctx) => self.save_rule_draft(),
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

            RunScriptFile => self.ask_for_path(ctx, Purpose::RunScript),
            RunClipboard => self.read_clipboard(ClipboardUse::Run),
            RunScriptAgain => {
                let last = self.layout.last_script.as_ref().map(|last| last.program.clone());
                match last.or(settings.recent_scripts.first().cloned().map(Program::File)) {
                    Some(program) => self.run_script(ctx, program),
                    None => self.layout.open_page(Page::Scripts, settings),
                }
            }
            ScriptOnKey(index) => {
                self.keymap.script(index).into_iter().for_each(|path| self.run_script(ctx, Program::File(path)));
            }
            StopScript => _ = self.stop_script(),

            Lesson => self.go_to_lesson_step(0),
            Manual => self.open_dialog(Dialog::Manual(Default::default())),
            Help => self.open_dialog(Dialog::Help),
            Search => self.open_dialog(Dialog::Search(Default::default())),
            Identify => {
                self.layout.open_section(Section::Identity, settings);
                self.identify(None);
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

    /// Ends the first of these that there is: a script, a long wait, a tool of one click, a marker, what is held, a message.
    fn escape(&mut self) {
        if self.stop_script() {
            return;
        }
        let tab = self.tabs.shown_mut();
        let status = tab.status.clone();
        if self.toasts.is_long_blocked(&status) {
            return self.toasts.cancel_blocking_work(&status);
        }
        if std::mem::take(&mut self.pointer.awaits_place_to_fit) {
            return self.toasts.withdraw(WHERE_TO_FIT);
        }
        if matches!(self.pointer.tool, Tool::Label | Tool::Origin) {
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

    fn ask(&mut self, question: Question) {
        self.open_dialog(Dialog::Question(QuestionDialog::new(question)));
    }

    pub(super) fn cell_under_pointer(&self) -> Option<Point> {
        self.pointer.over_board().map(|pixel| self.tabs.shown().navigator.camera.cell_at(pixel))
    }

    fn find_fit(&mut self) {
        let status = &self.tabs.shown().status;
        let cell = self.cell_under_pointer();
        // On its way to a button or a menu the mouse has left the place that was meant.
        self.pointer.awaits_place_to_fit = cell.is_none() && status.floating.is_some() && status.fits.is_none();
        if self.pointer.awaits_place_to_fit {
            self.act(Action::DropDemonstration);
            self.toasts.notice(WHERE_TO_FIT);
        } else {
            self.act(Action::FindFit(cell.unwrap_or_default()));
        }
    }

    /// Of the selected ship, or else of the one under the mouse.
    fn draw_lane(&mut self) {
        let pointed = self.cell_under_pointer().filter(|_| self.tabs.shown().status.selection.is_none());
        pointed.into_iter().for_each(|cell| self.act(Action::SelectObject(cell)));
        self.identify(Some(ShipUse::DrawLane));
        pointed.into_iter().for_each(|_| self.act(Action::Select(None)));
    }

    fn identify(&mut self, ship_use: Option<ShipUse>) {
        let findings = &mut self.tabs.shown_mut().findings;
        findings.identified = None;
        findings.ship_use = ship_use;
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
