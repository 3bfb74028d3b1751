//! The edits that a pattern's own script makes to it as it runs.

use std::sync::Arc;

use super::{Blend, Cells, MAX_GENERATION, Point, Rect};

/// How often one paste may repeat. Each costs an edit, and so no jump can pass over it.
pub(crate) const MAX_PASTE_REPEATS: u64 = 100_000;

/// How a shape combines with the cells in its rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum PasteLogic {
    Or,
    Copy,
    Xor,
    And,
    Diff,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Paste {
    /// Where they go the first time, and the rectangle round them with its dead cells.
    pub(crate) cells: Cells,
    pub(crate) area: Rect,
    pub(crate) logic: PasteLogic,
    /// It is made in generation `first`, and again after each `period` up to `last`, each time `shift` further on.
    pub(crate) first: u64,
    pub(crate) period: u64,
    pub(crate) last: u64,
    pub(crate) shift: Point,
}

impl Paste {
    /// The first generation from this one on in which it is made.
    fn next_from(&self, generation: u64) -> Option<u64> {
        let wait = generation.saturating_sub(self.first).checked_next_multiple_of(self.period)?;
        self.first.checked_add(wait).filter(|&next| next <= self.last)
    }

    /// The same without the repeats before `generation`; `None` if no other is left within the coordinate limit.
    pub(crate) fn starting_from(&self, generation: u64) -> Option<Self> {
        let first = self.next_from(generation)?;
        let repeats = i64::try_from((first - self.first) / self.period).ok()?;
        let by = Point::new(self.shift.x.checked_mul(repeats)?, self.shift.y.checked_mul(repeats)?);
        let area = Some(self.area.moved(by.x, by.y)).filter(|&area| Rect::WORLD.encloses(area))?;
        Some(Self { cells: self.cells.moved(by.x, by.y)?, area, first, ..*self })
    }

    /// The cells that it clears first, and then those that it blends in.
    pub(crate) fn as_edit(&self) -> (Cells, Cells, Blend) {
        let cells = self.cells.clone();
        match self.logic {
            PasteLogic::Or => (Cells::default(), cells, Blend::Or),
            PasteLogic::Xor => (Cells::default(), cells, Blend::Xor),
            PasteLogic::Diff => (Cells::default(), cells, Blend::Erase),
            PasteLogic::Copy => (Cells::filled(self.area), cells, Blend::Or),
            PasteLogic::And => (Cells::default(), Cells::filled(self.area).blend(&cells, Blend::Erase), Blend::Erase),
        }
    }
}

/// The pastes of a LifeViewer script. A generation is computed first, and then takes its pastes in order, so cells at a
/// generation already have those that were due there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pastes(Option<Arc<[Paste]>>);

impl Pastes {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Paste> {
        self.0.iter().flat_map(|pastes| pastes.iter())
    }

    /// The first generation after this one that has any.
    pub(crate) fn next_after(&self, generation: u64) -> Option<u64> {
        self.iter().filter_map(|paste| paste.next_from(generation + 1)).min()
    }

    /// Those of this generation, each where it goes there.
    pub(crate) fn due_at(&self, generation: u64) -> impl Iterator<Item = Paste> {
        let due = self.iter().filter(move |paste| paste.next_from(generation) == Some(generation));
        due.filter_map(move |paste| paste.starting_from(generation))
    }

    /// The last generation that has any.
    pub(crate) fn last_generation(&self) -> Option<u64> {
        self.iter().map(|paste| paste.last - (paste.last - paste.first) % paste.period).max()
    }

    /// The first generation that would pass [`MAX_PASTE_REPEATS`].
    pub(crate) fn limit(&self) -> Option<u64> {
        let past_limit =
            |paste: &Paste| paste.next_from(paste.first.saturating_add(paste.period.saturating_mul(MAX_PASTE_REPEATS)));
        self.iter().filter_map(past_limit).min()
    }

    /// Those after generation `from`, once that has the number `to`.
    pub(crate) fn renumbered(&self, from: u64, to: u64) -> Self {
        let later = self.iter().filter_map(|paste| paste.starting_from(from + 1));
        let renumbered = later.map(|paste| {
            let last =
                if paste.last == MAX_GENERATION { paste.last } else { (paste.last - from + to).min(MAX_GENERATION) };
            Paste { first: paste.first - from + to, last, ..paste }
        });
        renumbered.filter(|paste| paste.first <= paste.last).collect()
    }
}

impl FromIterator<Paste> for Pastes {
    fn from_iter<I: IntoIterator<Item = Paste>>(pastes: I) -> Self {
        Self(Some(pastes.into_iter().collect::<Arc<[Paste]>>()).filter(|pastes| !pastes.is_empty()))
    }
}
