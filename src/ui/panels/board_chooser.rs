//! Choosing a board: its kind, its size, and how its edges meet.

use egui::{ComboBox, DragValue, Ui};

use crate::life::{Board, Topology};
use crate::ui::style::{size, widgets};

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

fn kind_of(board: Board) -> &'static Kind {
    let is_it = |(_, _, topology, ends): &&Kind| {
        std::mem::discriminant(topology) == std::mem::discriminant(&board.topology())
            && *ends == [board.size().0 != 0, board.size().1 != 0]
    };
    KINDS.iter().find(is_it).unwrap_or(&KINDS[0])
}

/// A labelled list to choose from, as wide as the panel.
fn chooser(ui: &mut Ui, label: &str, chosen: &str, choices: impl FnOnce(&mut Ui)) {
    widgets::labelled(ui, label, |ui| {
        let chooser = ComboBox::from_id_salt(label).selected_text(chosen).width(ui.available_width()).height(400.0);
        let shown = chooser.truncate().show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            choices(ui);
        });
        shown.response
    });
}

/// Tells whether the user has changed it.
pub(super) fn number_row(ui: &mut Ui, label: &str, number: DragValue<'_>) -> bool {
    widgets::labelled(ui, label, |ui| widgets::number_field(ui, size::LABEL_COLUMN, number)).changed()
}

/// Gives the board as the controls leave it.
pub(super) fn choose_board(ui: &mut Ui, board: Board) -> Board {
    let current = kind_of(board);
    let mut topology = board.topology();
    let mut size = <[u64; 2]>::from(board.size());
    chooser(ui, "Board", current.0, |ui| {
        for (name, about, edges, ends) in KINDS {
            if ui.selectable_label(name == current.0, name).on_hover_text(about).clicked() {
                topology = edges;
                size = [0, 1].map(|axis| match size[axis] {
                    _ if !ends[axis] => 0,
                    0 => USUAL_SIDE,
                    side => side,
                });
            }
        }
    });
    ui.weak(current.1);
    let sides = if topology == Topology::Sphere { &["Side"][..] } else { &["Width", "Height"] };
    for (side, label) in size.iter_mut().zip(sides).filter(|(side, _)| **side != 0) {
        number_row(ui, label, DragValue::new(side).range(1..=Board::MAX_SIDE));
    }
    match &mut topology {
        Topology::Sphere => size[1] = size[0],
        Topology::Torus { shift_x, shift_y } if !size.contains(&0) => {
            if number_row(ui, "Shift x", DragValue::new(shift_x).speed(0.1)) {
                *shift_y = 0;
            }
            if number_row(ui, "Shift y", DragValue::new(shift_y).speed(0.1)) {
                *shift_x = 0;
            }
        }
        Topology::Klein { mirrors_x, shifted } => {
            ui.checkbox(mirrors_x, "Mirror the top and bottom, not the sides");
            ui.checkbox(shifted, "Shift the mirrored edge by one cell");
        }
        _ => {}
    }
    Board::new(topology, size[0], size[1]).unwrap_or(board)
}
