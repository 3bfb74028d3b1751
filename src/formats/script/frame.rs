//! The cell that a file's labels count from.
//!
//! In a pattern's own text they count from cell 0,0, as LifeViewer has them in an RLE: `#CXRLE Pos` moves the cells
//! and not the labels, and 0,0 is the centre of a bounded board. The other formats count from the corner of their
//! cells. So does an RLE that has Lifescope's own header but lacks [`MARK`].

use super::text::ScriptText;
use crate::formats::lines::{Line, Lines};
use crate::formats::origin::{Anchor, Kind, Origin};
use crate::life::{Cells, Pattern};

/// The first comment of an RLE that has labels. It is added in writing and taken away in reading.
const MARK: &str = "Labels count from cell 0,0.";

/// Counts the labels of a pattern that was just read from cell 0,0.
///
/// `origin.anchor` is the cell that its reader found them to count from, if any. `cells` are all that the file
/// holds, and `first` is the pattern's first line below those `above` it.
pub(in crate::formats) fn after_reading(
    pattern: &mut Pattern,
    origin: &mut Origin,
    cells: &Cells,
    above: &Lines<'_>,
    first: Line<'_>,
) {
    let generation = pattern.generation;
    let comments = &mut pattern.about.comments;
    let is_marked = comments.extract_if(.., |comment| comment == MARK).count() > 0;
    let is_released = !is_marked && origin.kind == Some(Kind::Rle) && has_our_header(cells, generation, above, first);
    let anchor = origin.anchor.filter(|_| !is_released).unwrap_or_else(|| Anchor::at_corner(cells, generation));
    origin.anchor = Some(Anchor { generation, ..anchor });
    let mut text = ScriptText::new(&pattern.about, origin);
    text.move_anchor(Anchor::at_zero(generation));
    text.store(&mut pattern.about, origin);
}

/// Golly writes no `Gen=0`, LifeViewer no `#CXRLE`, and a person seldom the exact box of the cells.
fn has_our_header(cells: &Cells, generation: u64, above: &Lines<'_>, header: Line<'_>) -> bool {
    let Some(bounds) = cells.bounds() else { return false };
    let extension = format!("#CXRLE Pos={},{} Gen={generation}", bounds.left, bounds.top);
    let size = format!("x = {}, y = {}, rule = ", bounds.width(), bounds.height());
    header.text.starts_with(&size) && above.clone().any(|line| line.text == extension)
}

/// Whether a pattern has labels, in its comments or in the text after them.
pub(in crate::formats) fn has_labels(pattern: &Pattern, trailer: &str) -> bool {
    !ScriptText::of(pattern, trailer).script().labels.is_empty()
}

/// Tells an RLE with labels from one with the same header whose labels count from its cells.
pub(in crate::formats) fn mark(pattern: &mut Pattern) {
    pattern.about.comments.insert(0, MARK.into());
}

/// Counts the labels in the comments from the corner of the cells, as every format but RLE does.
pub(in crate::formats) fn count_from_corner(pattern: &mut Pattern) {
    let mut text = ScriptText::of(pattern, "");
    text.move_anchor(Anchor::of(pattern));
    text.store(&mut pattern.about, &mut Origin::default());
}
