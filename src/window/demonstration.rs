//! What a first start shows: a kaleidoscope that a ring of guns keeps stirring.

use crate::editor::Contents;
use crate::library;
use crate::life::{About, Blend, Cells, Orientation, Pattern, Point, Rect, Soup};

/// With this seed no debris reaches the guns for tens of thousands of generations.
pub(super) fn document() -> Contents {
    let seed = Soup { area: Rect::new(0, 0, 43, 43), density: 0.22, seed: 20 }.cells();
    let gun = library::find("gosper-glider-gun").and_then(|gun| gun.pattern.cells.placed_at(Point::new(-128, -74)));
    let mirrored = |cells: &Cells, turns: &[Orientation]| {
        turns.iter().fold(cells.clone(), |all, &turn| all.blend(&all.oriented(turn), Blend::Or))
    };
    let flips = [Orientation::FLIP_X, Orientation::FLIP_Y];
    let cells = mirrored(&seed, &flips).blend(&mirrored(&gun.unwrap_or_default(), &flips), Blend::Or);
    let about = About {
        name: Some("Kaleidoscope".into()),
        author: None,
        comments: vec!["Four of Bill Gosper's glider guns fire into a mirrored soup.".into()],
    };
    let mut document = Contents::new(Pattern { cells, about, ..Pattern::default() }, None);
    document.is_demonstration = true;
    document
}
