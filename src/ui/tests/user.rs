//! Drives the overlay by the labels that a screen reader would see.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, PointerButton, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::editor::tests::setup;
use crate::editor::{Contents, Workspace};
use crate::engine::EngineKind;
use crate::life::{Cells, Pattern, Rect};
use crate::ui::tabs::Tab;
use crate::ui::{Overlay, Request, Settings};

pub(super) struct User {
    pub(super) harness: Harness<'static, Overlay>,
    pub(super) clipboard: String,
    pub(super) requests: Vec<Request>,
}

impl User {
    pub(super) fn with(cells: Cells) -> Self {
        Self::starting(vec![Contents::new(Pattern { cells, ..Pattern::default() }, None)], None)
    }

    pub(super) fn starting(asked_for: Vec<Contents>, recovery_folder: Option<&Path>) -> Self {
        let workspace = Workspace::new(&setup(), EngineKind::Auto, recovery_folder, || {});
        let overlay = Overlay::new(workspace, asked_for, Contents::default, Settings::default()).unwrap();
        let harness = Harness::builder()
            .with_size([1280.0, 800.0])
            .build_ui_state(|ui, overlay: &mut Overlay| overlay.show(ui), overlay);
        let mut user = Self { harness, clipboard: String::new(), requests: Vec::new() };
        user.settle();
        user
    }

    pub(super) fn overlay(&self) -> &Overlay {
        self.harness.state()
    }

    pub(super) fn tab(&self) -> &Tab {
        self.overlay().tabs.shown()
    }

    pub(super) fn tab_names(&self) -> Vec<String> {
        self.overlay().tabs.all().iter().map(Tab::name).collect()
    }

    /// One frame, with the window's part played here.
    pub(super) fn frame(&mut self) {
        let ctx = self.harness.ctx.clone();
        let mut events = std::mem::take(&mut self.harness.input_mut().events);
        self.harness.state_mut().admit(&ctx, &mut events, &mut || Some(self.clipboard.clone()));
        self.harness.input_mut().events = events;
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard = text.clone();
            }
        }
        for request in self.harness.state_mut().take_requests() {
            match request {
                Request::ReadClipboard => self.harness.state_mut().take_clipboard(Some(self.clipboard.clone())),
                other => self.requests.push(other),
            }
        }
    }

    pub(super) fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < Duration::from_secs(120), "waited in vain, with {:#?}", self.harness.root());
            std::thread::sleep(Duration::from_millis(2));
            self.frame();
        }
    }

    pub(super) fn settle(&mut self) {
        for _ in 0..4 {
            self.frame();
            self.until(|user| {
                let is_quiet = user.overlay().input.is_idle() && user.overlay().quitting.is_none();
                let tab = user.tab();
                is_quiet && tab.has_caught_up() && tab.status.is_settled && tab.status.busy.is_empty()
            });
        }
    }

    pub(super) fn sees(&mut self, text: &str) {
        self.until(|user| user.harness.query_all_by_label_contains(text).next().is_some());
    }

    /// Clicks controls in turn. Of two with one label, the one in a menu or dialog is the later.
    pub(super) fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.harness.get_all_by_label(label).last().unwrap().click();
            self.settle();
        }
    }

    pub(super) fn fill_in(&mut self, label: &str, text: &str) {
        let field = self.harness.get_by_role_and_label(Role::TextInput, label);
        field.focus();
        self.frame();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
    }

    pub(super) fn position_of(&self, x: i64, y: i64) -> egui::Pos2 {
        self.tab().navigator.screen_rect(Rect::new(x, y, x, y)).center()
    }

    pub(super) fn drag(&mut self, from: egui::Pos2, to: egui::Pos2) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.harness.hover_at(pos);
            self.frame();
            self.harness.event(egui::Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
            self.settle();
        }
    }

    pub(super) fn click_cell(&mut self, x: i64, y: i64) {
        self.drag(self.position_of(x, y), self.position_of(x, y));
    }

    /// Keys such as `ctrl+c` or `Enter`, which all arrive before the next frame.
    pub(super) fn type_at_once(&mut self, keys: &str) {
        for word in keys.split(' ') {
            let name = word.trim_start_matches("ctrl+").trim_start_matches("shift+");
            let ctrl = word.contains("ctrl+");
            let modifiers = Modifiers { ctrl, command: ctrl, shift: word.contains("shift+"), ..Modifiers::NONE };
            let events = &mut self.harness.input_mut().events;
            let key = |pressed| {
                Some(egui::Event::Key {
                    key: Key::from_name(name)?,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                })
            };
            events.extend(key(true));
            events.extend((word.len() == 1).then(|| egui::Event::Text(word.into())));
            events.extend(key(false));
        }
    }

    pub(super) fn press(&mut self, keys: &str) {
        self.type_at_once(keys);
        self.settle();
    }

    /// For when the Edit menu does not have the only Copy.
    pub(super) fn copied_by_key(&mut self) -> Cells {
        self.type_at_once("ctrl+c");
        self.settle();
        crate::formats::read(self.clipboard.as_bytes(), &Default::default()).unwrap().pattern.cells
    }

    pub(super) fn copied(&mut self) -> Cells {
        self.click(&["Edit", "Copy"]);
        crate::formats::read(self.clipboard.as_bytes(), &Default::default()).unwrap().pattern.cells
    }
}
