//! What each step of the lesson shows and says.

use crate::editor::Contents;
use crate::library;
use crate::life::{About, Pattern, Rect};
use crate::ui::command::Command;

/// The part of the board whose cells get their numbers.
pub(in crate::ui) const COUNTED_AREA: Rect = Rect::new(-100, -100, 100, 100);

/// What is written on the cells.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::ui) enum Notes {
    None,
    Counts,
    /// The counts, and who is about to be born or to die.
    Fates,
}

pub(in crate::ui) struct Step {
    pub(super) title: &'static str,
    /// The key of `command` stands in the place of `{key}`.
    pub(super) text: &'static str,
    /// What the step asks to be tried, and the words on its button.
    pub(super) command: Option<(Command, &'static str)>,
    pub(in crate::ui) notes: Notes,
    /// An entry of the library, and a script for its view. With none, the cells stay as the user has left them.
    pattern: Option<(&'static str, &'static str)>,
    pub(super) steps_per_second: u64,
    pub(in crate::ui) keeps_in_view: bool,
}

pub(in crate::ui) const STEPS: [Step; 5] = [
    Step {
        title: "Cells and neighbours",
        text: "Each square is a cell, alive or dead. Its number counts the live cells among the 8 that touch it. \
               Click some squares, and watch the numbers change.",
        command: None,
        notes: Notes::Counts,
        pattern: Some(("R-pentomino", "")),
        steps_per_second: 2,
        keeps_in_view: false,
    },
    Step {
        title: "The two rules",
        text: "A dead cell with exactly 3 is born (a ring). A live cell with 2 or 3 lives on, and any other dies \
               (red). Press {key} to see it happen to all cells at once.",
        command: Some((Command::NextGeneration, "Step once")),
        notes: Notes::Fates,
        pattern: None,
        steps_per_second: 2,
        keeps_in_view: false,
    },
    Step {
        title: "A blinker",
        text: "Three in a row. The ends die with 1 neighbour, and two cells are born beside the middle, so it \
               turns over for ever. Press {key} a few times.",
        command: Some((Command::NextGeneration, "Step once")),
        notes: Notes::Fates,
        pattern: Some(("blinker", "")),
        steps_per_second: 2,
        keeps_in_view: false,
    },
    Step {
        title: "A glider",
        text: "After 4 generations these five cells have their shape back, one cell further on. So they travel. \
               Press {key} to run, and again to pause.",
        command: Some((Command::RunOrPause, "Run or pause")),
        notes: Notes::Fates,
        pattern: Some(("glider", "")),
        steps_per_second: 4,
        keeps_in_view: true,
    },
    Step {
        title: "A gun",
        text: "This one makes a new glider every 30 generations. Press {key} to run it, then draw in its way. \
               Scroll to zoom, and drag with the right button to move.",
        command: Some((Command::RunOrPause, "Run or pause")),
        notes: Notes::None,
        pattern: Some(("Gosper glider gun", "ZOOM 7 X 5 Y 8")),
        steps_per_second: 32,
        keeps_in_view: false,
    },
];

impl Step {
    pub(in crate::ui) fn contents(&self) -> Option<Contents> {
        let (name, view) = self.pattern?;
        let about = About { name: Some("First lesson".into()), author: None, comments: vec![format!("[[ {view} ]]")] };
        let pattern = Pattern { about, ..library::find(name)?.pattern.clone() };
        Some(Contents { is_demonstration: true, ..Contents::new(pattern, None) })
    }
}
