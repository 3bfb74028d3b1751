//! The text of a rule file, which is compiled as it is typed.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::{Align2, Button, Key, Modifiers, TextStyle, Ui};
use lucide_icons::Icon;

use crate::editor::{Action, is_same_text};
use crate::life::{Board, Rule, RuleError};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::settings::RuleDraft;
use crate::ui::style::{size, widgets};

/// The width of the line numbers.
const GUTTER: f32 = 34.0;

/// A text and a board, and the number of states that the rule has there.
type Verdict = ((String, Board), Result<u16, RuleError>);

#[derive(Default)]
pub(super) struct RuleEditor {
    verdict: Option<Verdict>,
    /// There is one compilation at a time, since a large table takes seconds.
    coming: Option<Receiver<Verdict>>,
    is_asking_to_discard: bool,
    wants_faulty_line: bool,
    pub(super) has_focus: bool,
}

fn compile(text: &str, board: Board) -> Result<u16, RuleError> {
    let name = Rule::name_in_file(text)?;
    Ok(Rule::from_file(&format!("{name}:{board}"), text, None)?.states())
}

impl RuleEditor {
    fn check(&mut self, ctx: &egui::Context, text: &str, board: Board) {
        match self.coming.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(Ok(verdict)) => self.verdict = Some(verdict),
            Some(Err(TryRecvError::Disconnected)) | None => {}
        }
        self.coming = None;
        if self.verdict.as_ref().is_some_and(|((checked, own), _)| checked == text && *own == board) {
            return;
        }
        let (sender, receiver) = channel();
        let (text, ctx) = (text.to_owned(), ctx.clone());
        let work = move || {
            let states = compile(&text, board);
            sender.send(((text, board), states)).ok();
            ctx.request_repaint();
        };
        // Without the thread, errors show only when it is saved.
        self.coming = std::thread::Builder::new().spawn(work).ok().map(|_| receiver);
    }

    /// Takes the whole page. Tells whether the editor stays open.
    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, draft: &mut RuleDraft) -> bool {
        self.check(ui.ctx(), &draft.text, controls.status.rule.board());
        let is_saved = is_same_text(&draft.text, &draft.saved);
        let name = Rule::name_in_file(&draft.text).unwrap_or("Unnamed");
        let title = format!("{name:.30}.rule{}", if is_saved { "" } else { ", unsaved" });
        let mut is_closed = false;
        widgets::section(ui, &title, |ui| {
            is_closed = widgets::add_icon_button(ui, Icon::X, "Close the editor").clicked()
        });
        self.is_asking_to_discard = (self.is_asking_to_discard || is_closed) && !is_saved;
        if self.is_asking_to_discard {
            ui.horizontal(|ui| {
                let keeps = ui.button("Keep editing").clicked();
                is_closed = ui.button("Discard changes").clicked();
                self.is_asking_to_discard = !is_closed && !keeps;
            });
        } else {
            self.show_buttons(ui, controls, &draft.text);
        }
        self.show_verdict(ui, controls, draft);
        self.show_text(ui, controls, &mut draft.text);
        !is_closed
    }

    fn show_buttons(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, text: &str) {
        let is_entered = self.has_focus && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
        ui.horizontal_wrapped(|ui| {
            let apply = ui.add(Button::new("Save and apply").selected(true));
            let applies = apply.on_hover_text("From this generation on  (Ctrl+Enter)").clicked() || is_entered;
            let restart = ui.button("Apply from start").on_hover_text("Save it, go back to the start, and run");
            if self.verdict.as_ref().is_some_and(|((checked, _), states)| checked == text && states.is_err()) {
                self.wants_faulty_line |= applies || restart.clicked();
            } else if applies {
                controls.ask(Intent::SaveRuleDraft);
            } else if restart.clicked() {
                controls.act(Action::Reset);
                controls.ask(Intent::SaveRuleDraft);
                controls.act(Action::Run);
            }
        });
    }

    fn show_verdict(&mut self, ui: &mut Ui, controls: &Controls<'_>, draft: &RuleDraft) {
        let is_in_force = controls.status.rule.file().is_some_and(|file| is_same_text(&file.text, &draft.text));
        // It keeps its height, so that the text does not jump as errors come and go.
        let room = egui::vec2(ui.available_width(), 2.0 * size::HEADING);
        ui.allocate_ui(room, |ui| {
            ui.set_min_size(room);
            match self.verdict.as_ref().map(|(_, states)| states) {
                Some(Err(error)) => {
                    let text = egui::RichText::new(error.cause()).color(controls.colours.error);
                    let label = ui.add(egui::Label::new(text).sense(egui::Sense::click()));
                    self.wants_faulty_line |= label.on_hover_text("Click to go to the line").clicked();
                }
                Some(Ok(states)) if is_in_force => {
                    drop(ui.weak(format!("No errors; {states} states. The board runs it.")))
                }
                Some(Ok(states)) => drop(ui.weak(format!("No errors; {states} states. Not applied yet."))),
                None => {}
            }
        });
    }

    fn show_text(&mut self, ui: &mut Ui, controls: &Controls<'_>, text: &mut String) {
        let faulty_line = self.verdict.as_ref().and_then(|(_, states)| states.as_ref().err()?.line());
        let font = TextStyle::Monospace.resolve(ui.style());
        let colours = controls.colours;
        // Lines are not wrapped, so that each row has one number.
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
            ui.painter().layout_no_wrap(text.as_str().into(), font.clone(), colours.text)
        };
        let room = ui.available_size() - egui::vec2(0.0, size::GAP);
        let area = egui::ScrollArea::both()
            .id_salt("rule text")
            .auto_shrink(false)
            .max_height(room.y)
            .min_scrolled_height(0.0);
        area.show(ui, |ui| {
            let margin = egui::Margin { left: GUTTER as i8, ..egui::Margin::same(size::SMALL_GAP as i8) };
            let field = egui::TextEdit::multiline(text).code_editor().margin(margin).layouter(&mut layouter);
            let mut output = field.desired_width(f32::INFINITY).min_size(room).show(ui);
            widgets::name(&output.response, egui::Role::MultilineTextInput, "Rule file");
            self.has_focus = output.response.has_focus();
            let wants_faulty_line = std::mem::take(&mut self.wants_faulty_line);
            for (number, row) in (1..).zip(&output.galley.rows) {
                let place = row.rect().translate(output.galley_pos.to_vec2());
                let line = egui::Rect::from_x_y_ranges(output.response.rect.x_range(), place.y_range());
                let is_faulty = faulty_line == Some(number);
                if is_faulty {
                    ui.painter().rect_filled(line, 0.0, colours.error.gamma_multiply(0.2));
                }
                if is_faulty && wants_faulty_line {
                    let end = output.galley.cursor_from_pos(row.rect().right_center().to_vec2());
                    output.state.cursor.set_char_range(Some(egui::text::CCursorRange::one(end)));
                    output.state.clone().store(ui.ctx(), output.response.id);
                    output.response.request_focus();
                    ui.scroll_to_rect(line.with_max_x(line.left() + GUTTER), Some(egui::Align::Center));
                }
                if ui.is_rect_visible(line) {
                    let corner = egui::pos2(output.galley_pos.x - size::GAP, place.top());
                    let tint = if is_faulty { colours.error } else { colours.weak_text };
                    ui.painter().text(corner, Align2::RIGHT_TOP, number, font.clone(), tint);
                }
            }
        });
    }
}
