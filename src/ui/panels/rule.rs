//! The rule box and the board chooser. Both edit one text, which is checked as it is typed.

use egui::{ComboBox, DragValue, Ui};

use crate::editor::Action;
use crate::life::{Board, NAMED_RULES, Rule, Topology};
use crate::ui::Overlay;

const USUAL_SIDE: u64 = 256;
const TORUS: Topology = Topology::Torus { shift_x: 0, shift_y: 0 };

/// A kind of board: its name, what it does, its edges, and which sides have an end.
type Kind = (&'static str, &'static str, Topology, [bool; 2]);

const KINDS: [Kind; 10] = [
    ("Endless plane", "No edge at all.", Topology::Walled, [false, false]),
    ("Walled box", "Everything outside is dead.", Topology::Walled, [true, true]),
    ("Torus", "What leaves one edge comes in at the opposite one.", TORUS, [true, true]),
    ("Horizontal strip", "Endless sideways, with walls above and below.", Topology::Walled, [false, true]),
    ("Vertical strip", "Endless up and down, with walls at the sides.", Topology::Walled, [true, false]),
    ("Horizontal tube", "Endless sideways; the top meets the bottom.", TORUS, [false, true]),
    ("Vertical tube", "Endless up and down; the left meets the right.", TORUS, [true, false]),
    (
        "Klein bottle",
        "Opposite edges meet, one pair mirrored.",
        Topology::Klein { mirrors_x: true, shifted: false },
        [true, true],
    ),
    ("Cross-surface", "Opposite edges meet, both pairs mirrored.", Topology::CrossSurface, [true, true]),
    ("Sphere", "The top meets the left, and the bottom the right.", Topology::Sphere, [true, true]),
];

#[derive(Default)]
pub(super) struct RuleForm {
    text: String,
    /// The board's rule when the text was last set from it.
    source: Option<Rule>,
}

fn kind_of(board: Board) -> &'static Kind {
    let is_it = |(_, _, topology, ends): &&Kind| {
        std::mem::discriminant(topology) == std::mem::discriminant(&board.topology())
            && *ends == [board.size().0 != 0, board.size().1 != 0]
    };
    KINDS.iter().find(is_it).unwrap_or(&KINDS[0])
}

/// Gives the board as the controls leave it.
fn choose_board(ui: &mut Ui, board: Board) -> Board {
    let (current, mut topology, mut size) = (kind_of(board), board.topology(), <[u64; 2]>::from(board.size()));
    ComboBox::from_label("Board").selected_text(current.0).width(190.0).height(400.0).show_ui(ui, |ui| {
        for (name, about, edges, ends) in KINDS {
            if ui.selectable_label(name == current.0, name).on_hover_text(about).clicked() {
                topology = edges;
                size = [0, 1].map(|axis| {
                    if !ends[axis] {
                        0
                    } else if size[axis] == 0 {
                        USUAL_SIDE
                    } else {
                        size[axis]
                    }
                });
            }
        }
    });
    ui.weak(current.1);
    ui.horizontal(|ui| {
        let sides = if topology == Topology::Sphere { &["Side"][..] } else { &["Width", "Height"] };
        for (side, label) in size.iter_mut().zip(sides).filter(|(side, _)| **side != 0) {
            let caption = ui.label(*label);
            ui.add(DragValue::new(side).range(1..=Board::MAX_SIDE)).labelled_by(caption.id);
        }
    });
    match &mut topology {
        Topology::Sphere => size[1] = size[0],
        Topology::Torus { shift_x, shift_y } if !size.contains(&0) => {
            ui.horizontal(|ui| {
                ui.label("Shift on wrapping");
                if ui.add(DragValue::new(shift_x).speed(0.1).prefix("x ")).changed() {
                    *shift_y = 0;
                }
                if ui.add(DragValue::new(shift_y).speed(0.1).prefix("y ")).changed() {
                    *shift_x = 0;
                }
            });
        }
        Topology::Klein { mirrors_x, shifted } => {
            ui.checkbox(mirrors_x, "Mirror across the top and bottom, not the sides");
            ui.checkbox(shifted, "Shift the mirrored edge by one cell");
        }
        _ => {}
    }
    Board::new(topology, size[0], size[1]).unwrap_or(board)
}

impl Overlay {
    pub(super) fn rule_panel(&mut self, ui: &mut Ui) {
        let (form, running) = (&mut self.panels.rule, &self.status.rule);
        if form.source.as_ref() != Some(running) {
            (form.text, form.source) = (running.to_string(), Some(running.clone()));
        }
        let caption = ui.label("Rule, by notation or name");
        let field =
            ui.add(egui::TextEdit::singleline(&mut form.text).desired_width(f32::INFINITY)).labelled_by(caption.id);
        let mut applies = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let typed = form.text.parse::<Rule>();
        match &typed {
            Ok(rule) => ui.weak(format!("Reads as {:.60}", rule.to_string())),
            Err(error) => ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
        };
        let shown = typed.as_ref().unwrap_or(running);
        let mut chosen = shown.clone();
        let name =
            NAMED_RULES.iter().find(|(_, notation)| *notation == shown.notation()).map_or("Custom", |(name, _)| name);
        ComboBox::from_label("Preset").selected_text(name).width(190.0).height(400.0).show_ui(ui, |ui| {
            for (preset, notation) in NAMED_RULES {
                if ui.selectable_label(*preset == name, *preset).on_hover_text(*notation).clicked() {
                    chosen = notation.parse().unwrap_or_default();
                    applies = true;
                }
            }
        });
        ui.separator();
        chosen = chosen.on(choose_board(ui, shown.board()));
        if chosen != *shown || (applies && typed.is_ok()) {
            form.text = chosen.to_string();
        }
        let ready = form.text.parse::<Rule>().ok().filter(|rule| rule != running);
        applies |= ui.add_enabled(ready.is_some(), egui::Button::new("Apply")).clicked();
        if let Some(rule) = ready.filter(|_| applies) {
            self.act(Action::SetRule(rule));
        }
    }
}
