//! What a script has done to a board, and how that becomes one step of undo.
//!
//! A script works on an engine of its own, and notes here how its cells follow from the tab's. Each time that it shows
//! them, the tab's history goes back to where the script found it and takes the whole journal afresh. So a timeline
//! holds at most one edit for each generation, however many calls and updates there were.

use std::sync::Arc;

use super::change::Change;
use super::moment::RevisionId;
use super::timeline::Timeline;
use super::tree::{Bookmark, History};
use super::undo::Gesture;
use crate::editor::files::contents::{Contents, Description};
use crate::formats::LabelEdit;
use crate::life::{About, Blend, Cells, Rect, Rule, Start};

/// A script that edits at more generations than this leaves only the last of them on the timeline.
const MAX_CHANGES: usize = 256;

/// A board as a script finds it.
#[derive(Debug)]
pub(crate) struct Loan {
    pub(crate) present: Start,
    pub(crate) description: Description,
    pub(crate) selection: Option<Rect>,
    /// `None` if the present is its first generation.
    pub(crate) timeline: Option<Arc<Timeline>>,
    /// In generations.
    pub(crate) step: u64,
    pub(crate) paint_state: u8,
}

#[derive(Clone, Debug, Default)]
enum Base {
    /// Where the script found the tab.
    #[default]
    Present,
    FirstGeneration,
    Opened(Arc<Contents>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    base: Base,
    /// The start of a new timeline for the base's pattern.
    restart: Option<Start>,
    /// The base's generation at which the number was last set, and that number.
    renumbering: Option<(u64, u64)>,
    /// In order, each with its generation.
    changes: Vec<(u64, Change)>,
}

impl Journal {
    pub(crate) fn from_first_generation() -> Self {
        Self { base: Base::FirstGeneration, ..Self::default() }
    }

    pub(crate) fn opening(contents: Contents) -> Self {
        Self { base: Base::Opened(Arc::new(contents)), ..Self::default() }
    }

    /// Whether it is time for [`Self::begin_again`].
    pub(crate) fn is_long(&self) -> bool {
        self.changes.len() > MAX_CHANGES
    }

    /// Forgets the way to `present`.
    pub(crate) fn begin_again(&mut self, present: Start) {
        self.restart = Some(present);
        self.changes.clear();
    }

    /// The same, where the cells of generation `from` have been given the number that `present` has.
    pub(crate) fn renumber(&mut self, from: u64, present: Start) {
        let in_base = self.renumbering.map_or(from, |(earlier, number)| earlier.saturating_add(from - number));
        self.renumbering = Some((in_base, present.generation));
        self.begin_again(present);
    }

    /// Keeps the labels that move with a pattern on its cells, if the base's description is given.
    pub(crate) fn renumbered(&self, mut description: Description) -> Description {
        if let Some((from, to)) = self.renumbering {
            description.edit_labels(&LabelEdit::Renumber { from, to });
        }
        description
    }

    /// `old` is all that the board has wherever either has a cell.
    pub(crate) fn note_exchange(&mut self, generation: u64, mut old: Cells, mut new: Cells) {
        let is_mergeable =
            |(at, change): &mut (u64, Change)| *at == generation && matches!(change, Change::Exchange { .. });
        if let Some((_, Change::Exchange { old: first_old, new: first_new })) = self.changes.pop_if(is_mergeable) {
            new = first_new.blend(&old, Blend::Erase).blend(&new, Blend::Or);
            old = first_old.blend(&old.blend(&first_new, Blend::Erase), Blend::Or);
        }
        self.changes.push((generation, Change::Exchange { old, new }));
    }

    pub(crate) fn note_rule(&mut self, generation: u64, rule: &Rule) {
        self.changes.push((generation, Change::Rule(rule.clone())));
    }
}

/// All that a script has made of a board so far.
#[derive(Clone, Debug)]
pub(crate) struct ScriptWork {
    pub(crate) journal: Journal,
    /// What the journal leads to, so that nothing need be run again.
    pub(crate) present: Start,
    pub(crate) name: Option<String>,
    pub(crate) selection: Option<Rect>,
}

/// The history of a board that a script has borrowed, as it was then.
pub(crate) struct BeforeScript {
    bookmark: Bookmark,
    first_revision: RevisionId,
}

impl BeforeScript {
    pub(crate) fn of(history: &History, selection: Option<Rect>) -> Self {
        Self { bookmark: history.bookmark(selection), first_revision: history.next_revision() }
    }

    /// Puts `work` in the place of any earlier work of the same script.
    pub(crate) fn record(&self, work: ScriptWork, history: &mut History) {
        let ScriptWork { journal, present, name, selection } = work;
        let selected = history.return_to_bookmark(self.bookmark.clone());
        history.forget_from(self.first_revision);
        let (place, about) = (history.place(), history.description().about.clone());
        history.remember(Gesture::Begins, selected);

        if matches!(journal.base, Base::Opened(_)) || (journal.restart.is_some() && history.has_edits_ahead()) {
            history.keep_unsaved_timeline();
        }
        match &journal.base {
            Base::Present => {}
            Base::FirstGeneration => history.go_to(history.moment_at(history.first_generation())),
            Base::Opened(contents) => {
                let mut contents = Contents::clone(contents);
                contents.description.about.name = name.clone().or(contents.description.about.name);
                history.begin_pattern(contents);
            }
        }
        if let Some(start) = &journal.restart {
            history.begin_again(start.clone(), journal.renumbered(Description::clone(history.description())));
        }
        for (generation, change) in journal.changes {
            if !matches!(&change, Change::Exchange { old, new } if old == new) {
                run_to(generation, history);
                history.add(Some(history.place()), change);
            }
        }
        run_to(present.generation, history);
        if name.is_some() && name != history.description().about.name {
            let renamed = About { name, ..history.description().about.clone() };
            history.set_about(renamed, Gesture::Continues, selected);
        }

        if history.place() == place && history.description().about == about && selection == selected {
            history.return_to_bookmark(self.bookmark.clone());
        }
        let place = history.place();
        history.checkpoints_mut().keep(place, present.cells());
    }
}

fn run_to(generation: u64, history: &mut History) {
    if generation != history.place().generation {
        history.run_to(generation);
    }
}
