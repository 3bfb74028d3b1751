//! Messages, progress bars, and the hint for a newcomer.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Align2, Margin, RichText, Ui};
use lucide_icons::Icon;

use super::command::{Command, Keymap, Page};
use super::controls::Controls;
use super::intent::{Departure, Intent};
use super::numbers::grouped;
use super::style::{size, widgets};
use crate::editor::{Busy, BusyKind, Status, TabId};
use crate::formats::tells_of_missing_rule;
use crate::life::Rule;

const NOTICE_TIME: Duration = Duration::from_secs(3);
/// Added for each character, so that a long message can be read.
const READING_TIME: Duration = Duration::from_millis(40);
const MAX_TOASTS: usize = 4;
const LONGEST_TEXT: usize = 600;
const WIDEST: f32 = 560.0;
/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A line at the foot of the board, for someone who may not know how to begin.
#[derive(Clone, Copy)]
pub(super) enum Hint {
    Demonstration,
    EmptyTab,
}

impl Hint {
    fn text(self, ctx: &egui::Context, keymap: &Keymap) -> String {
        let (mouse, keys): (&str, &[(Command, &str)]) = match self {
            Self::Demonstration => (
                "Drag to paint  ·  right-drag to pan  ·  scroll to zoom",
                &[(Command::RunOrPause, "runs or pauses"), (Command::Help, "for help")],
            ),
            Self::EmptyTab => (
                "Drag to paint",
                &[
                    (Command::Show(Page::Library), "for the library"),
                    (Command::NextSoup, "for a random soup"),
                    (Command::Paste, "to paste"),
                ],
            ),
        };
        let bound = keys.iter().filter(|(command, _)| !keymap.keys(*command).is_empty());
        bound.fold(mouse.into(), |text, (command, words)| {
            format!("{text}  ·  {} {words}", keymap.describe(ctx, *command))
        })
    }
}

enum Kind {
    Notice {
        until: Instant,
    },
    /// It stays until it is dismissed or crowded out.
    Error,
    /// The same, but it also goes once a rule has been chosen.
    RuleError,
    /// An offer to open a tab's file again.
    Reload(TabId, PathBuf),
}

struct Toast {
    text: String,
    kind: Kind,
}

impl Toast {
    fn until(&self) -> Option<Instant> {
        if let Kind::Notice { until } = self.kind { Some(until) } else { None }
    }

    /// Tells whether it stays.
    fn show(&self, ui: &mut Ui, controls: &mut Controls<'_>, widest: f32) -> bool {
        let is_notice = self.until().is_some();
        let buttons = if is_notice { 0.0 } else { 4.0 * size::ICON_BUTTON };
        let (icon, tint) = if is_notice {
            (Icon::Info, controls.colours.accent_text)
        } else {
            (Icon::CircleAlert, controls.colours.error)
        };
        ui.label(widgets::icon(icon).color(tint));
        let text = egui::WidgetText::from(&self.text);
        let wrap = Some(egui::TextWrapMode::Wrap);
        ui.label(text.into_galley(ui, wrap, (widest - buttons).max(size::LABEL_COLUMN), egui::TextStyle::Body));
        if let Kind::Reload(tab, path) = &self.kind
            && ui.button("Reload").clicked()
        {
            controls.ask(Intent::Leave(Departure::Reload(*tab, path.clone())));
        }
        is_notice || !widgets::add_icon_button(ui, Icon::X, "Dismiss").clicked()
    }
}

#[derive(Default)]
pub(super) struct Toasts {
    shown: Vec<Toast>,
    busy_since: Option<Instant>,
}

fn is_stopped_by_escape(busy: &Busy) -> bool {
    matches!(busy.kind, BusyKind::Blocking | BusyKind::Analysis)
}

fn is_blocking(busy: &Busy) -> bool {
    busy.kind == BusyKind::Blocking
}

fn cancel(status: &Status, is_meant: fn(&Busy) -> bool) {
    status.busy.iter().filter(|busy| is_meant(busy)).for_each(|busy| busy.progress.cancel());
}

/// A box at an edge of `room`. Gives its bottom edge.
fn card(
    ctx: &egui::Context,
    name: &str,
    anchor: Align2,
    room: egui::Rect,
    takes_clicks: bool,
    contents: impl FnOnce(&mut Ui),
) -> f32 {
    let area = widgets::floating_area(name, anchor, room).order(egui::Order::Foreground).interactable(takes_clicks);
    let shown = area.show(ctx, |ui| {
        let margin = Margin::symmetric(size::GAP as i8, size::SMALL_GAP as i8);
        widgets::floating_frame(ui.style()).inner_margin(margin).show(ui, |ui| ui.horizontal(contents));
    });
    shown.response.rect.bottom()
}

impl Toasts {
    pub(super) fn notice(&mut self, text: &str) {
        let until = Instant::now() + NOTICE_TIME + READING_TIME * text.len().min(LONGEST_TEXT) as u32;
        self.add(text, Kind::Notice { until });
    }

    pub(super) fn error(&mut self, text: &str) {
        self.add(text, Kind::Error);
    }

    pub(super) fn rule_error(&mut self, text: &str) {
        self.add(text, Kind::RuleError);
    }

    /// A rule has been chosen, so the failure to find another is past.
    pub(super) fn withdraw_rule_errors(&mut self) {
        self.shown.retain(|toast| !matches!(toast.kind, Kind::RuleError) && !tells_of_missing_rule(&toast.text));
    }

    /// A pattern has opened under this rule, so its file is no longer missing.
    pub(super) fn withdraw_lack_of(&mut self, rule: &Rule) {
        let file = format!(" {}.rule ", rule.notation());
        self.shown.retain(|toast| !(tells_of_missing_rule(&toast.text) && toast.text.contains(&file)));
    }

    pub(super) fn offer_reload(&mut self, tab: TabId, path: PathBuf) {
        let text = format!("Another program has changed {}.", path.file_name().unwrap_or_default().to_string_lossy());
        self.add(&text, Kind::Reload(tab, path));
    }

    /// The tab's file has been read or written anew, or the tab is gone.
    pub(super) fn withdraw_reload_offer(&mut self, tab: TabId) {
        self.shown.retain(|toast| !matches!(toast.kind, Kind::Reload(own, _) if own == tab));
    }

    pub(super) fn withdraw(&mut self, text: &str) {
        self.shown.retain(|toast| toast.text != text);
    }

    fn add(&mut self, text: &str, kind: Kind) {
        let text: String = text.chars().take(LONGEST_TEXT).map(|c| if c.is_control() { ' ' } else { c }).collect();
        self.withdraw(&text);
        self.shown.push(Toast { text, kind });
        self.shown.drain(..self.shown.len().saturating_sub(MAX_TOASTS));
    }

    fn is_long_busy(&self) -> bool {
        self.busy_since.is_some_and(|since| since.elapsed() >= PATIENCE)
    }

    /// Whether a bar is shown for work that the board waits for.
    pub(super) fn is_long_blocked(&self, status: &Status) -> bool {
        self.is_long_busy() && status.busy.iter().any(is_blocking)
    }

    pub(super) fn cancel_blocking_work(&self, status: &Status) {
        cancel(status, is_blocking);
    }

    /// Escape, with nothing to put away. Only its own button stops a file from being written.
    pub(super) fn dismiss(&mut self, status: &Status) {
        if status.busy.iter().any(is_stopped_by_escape) {
            cancel(status, is_stopped_by_escape);
        } else {
            self.shown.retain(|toast| toast.until().is_some());
        }
    }

    pub(super) fn show(
        &mut self,
        ctx: &egui::Context,
        controls: &mut Controls<'_>,
        mut room: egui::Rect,
        hint: Option<Hint>,
    ) {
        let status = controls.status;
        let is_busy = !status.busy.is_empty();
        self.busy_since = is_busy.then(|| self.busy_since.unwrap_or_else(Instant::now));
        self.shown.retain(|toast| toast.until().is_none_or(|until| until > Instant::now()));
        let expiries = self.shown.iter().filter_map(|toast| toast.until()?.checked_duration_since(Instant::now()));
        if let Some(wait) = expiries.chain(is_busy.then_some(PROGRESS_INTERVAL)).min() {
            ctx.request_repaint_after(wait + Duration::from_millis(20));
        }

        let widest = (room.width() - 3.0 * size::LARGE_GAP).clamp(size::LABEL_COLUMN, WIDEST);
        if self.is_long_busy() {
            for (number, busy) in status.busy.iter().filter(|busy| busy.kind != BusyKind::Previewing).enumerate() {
                let show = |ui: &mut Ui| show_progress(ui, controls, busy, widest);
                room.min.y = card(ctx, &format!("progress {number}"), Align2::CENTER_TOP, room, true, show) + size::GAP;
            }
        }
        self.shown.retain(|toast| {
            let mut stays = true;
            // A notice lets clicks through to the board.
            let takes_clicks = toast.until().is_none();
            let show = |ui: &mut Ui| stays = toast.show(ui, controls, widest);
            room.min.y = card(ctx, &toast.text, Align2::CENTER_TOP, room, takes_clicks, show) + size::GAP;
            stays
        });
        if let Some(hint) = hint {
            card(ctx, "hint", Align2::CENTER_BOTTOM, room, false, |ui| {
                let text = egui::WidgetText::from(RichText::new(hint.text(ctx, controls.keymap)).weak());
                let width = room.width() - 2.0 * size::LARGE_GAP;
                ui.label(text.into_galley(ui, Some(egui::TextWrapMode::Wrap), width, egui::TextStyle::Body));
            });
        }
    }
}

fn show_progress(ui: &mut Ui, controls: &Controls<'_>, busy: &Busy, widest: f32) {
    let status = controls.status;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.label(busy.label);
    let bar = egui::ProgressBar::new(busy.progress.fraction()).fill(controls.colours.accent);
    ui.add(bar.desired_width(widest / 3.0).desired_height(size::GAP));
    if status.destination != status.generation && !status.is_running && widest == WIDEST {
        ui.weak(format!("to generation {}", grouped(status.destination)));
    }
    let tip = if is_stopped_by_escape(busy) { "Cancel  (Escape)" } else { "Cancel" };
    if ui.button("Cancel").on_hover_text(tip).clicked() {
        busy.progress.cancel();
    }
}
