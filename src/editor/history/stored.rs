//! All that a recovery file keeps of one timeline, taken from a history and put back into another.

use super::moment::{Moment, RevisionId};
use super::timeline::Timeline;
use super::tree::History;
use crate::editor::files::contents::{Contents, Description};
use crate::editor::files::watch::SavedFile;
use crate::life::{Cells, Rect, Start};

/// A [`Moment`] on a timeline, named without the numbers that one history gave its revisions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StoredMoment {
    /// How many of the timeline's changes have been made.
    pub(crate) changes: usize,
    pub(crate) generation: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StoredWork {
    /// That of the start.
    pub(crate) description: Description,
    /// The name of its tab.
    pub(crate) title: String,
    pub(crate) is_unsaved: bool,
    pub(crate) timeline: Timeline,
    pub(crate) present: StoredMoment,
    /// Cells at or before the present, which spare a replay from the start.
    pub(crate) checkpoint: Option<(StoredMoment, Cells)>,
    /// The numbers of changes after which the work needs no saving, each with the file that holds it, if any.
    pub(crate) saved: Vec<(usize, Option<SavedFile>)>,
    /// The pattern that the work began with, where a recovery file of version 1 or 2 lacks the edits since.
    pub(crate) earlier_start: Option<Start>,
}

impl StoredWork {
    /// The timeline that leads through `present` to `end`. Without the `cells` there, it takes the nearest checkpoint.
    pub(crate) fn of(history: &History, present: Moment, end: Moment, cells: Option<Cells>, is_unsaved: bool) -> Self {
        let parent_of = |moment: &Moment| history.revision(moment.revision).parent;
        let mut revisions: Vec<RevisionId> =
            std::iter::successors(Some(end), parent_of).map(|moment| moment.revision).collect();
        revisions.reverse();
        let changes_in = |revision: RevisionId| revisions.binary_search(&revision).ok();
        let stored = |moment: Moment| StoredMoment {
            changes: changes_in(moment.revision).expect("the present is on the way to the end"),
            generation: moment.generation,
        };
        let nearest = || {
            let mut way_back = std::iter::successors(Some(present), parent_of);
            way_back.find_map(|moment| history.checkpoints().before(moment)).map(|(at, cells)| (at, cells.clone()))
        };
        let checkpoint = cells.map(|cells| (present, cells)).or_else(nearest);
        let saved = history.saved().all().iter().filter(|(edit, _)| !is_unsaved || *edit != end.revision);
        Self {
            description: Description::clone(history.description_of(revisions[0])),
            title: history.description_of(present.revision).name(),
            is_unsaved,
            timeline: Timeline::ending_at(history, end),
            present: stored(present),
            checkpoint: checkpoint.map(|(at, cells)| (stored(at), cells)),
            saved: saved.filter_map(|(edit, file)| Some((changes_in(*edit)?, file.clone()))).collect(),
            earlier_start: history.root_of(end.revision).earlier_start.clone(),
        }
    }

    /// Opens it in `history`, and goes to its present.
    pub(crate) fn restore(self, history: &mut History, selection: Option<Rect>) {
        let Self { description, timeline, present, checkpoint, saved, earlier_start, .. } = self;
        let contents = |start: &Start, is_unsaved| Contents {
            start: start.clone(),
            description: description.clone(),
            is_unsaved,
            ..Contents::default()
        };
        // No timeline joins the earlier start to the work, so it is a step of undo.
        if let Some(earlier_start) = &earlier_start {
            history.open(contents(earlier_start, false), selection);
        }
        history.open(contents(&timeline.start, true), selection);
        let revisions = timeline.add_changes_to(history);
        let moment = |at: StoredMoment| Moment { revision: revisions[at.changes], generation: at.generation };
        history.go_to(Moment { generation: timeline.end, ..history.place() });
        history.go_to(moment(present));
        if let Some((at, cells)) = checkpoint {
            history.checkpoints_mut().keep_recovered(moment(at), cells);
        }
        let saved = saved.into_iter().map(|(changes, file)| (revisions[changes], file));
        history.note_recovered(saved, earlier_start);
    }
}
