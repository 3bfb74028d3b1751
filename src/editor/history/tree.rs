//! History: a tree of changes with runs between them, and the user's place in it. `unsaved.rs` tells what of it is saved.
//!
//! Stepping is deterministic, so runs are not stored. A *revision* is one change, made at some generation of its
//! parent's run, and a *moment* is a revision and a generation of the run that follows it. Loading a pattern makes
//! a *root*, which has no parent.
//!
//! ```text
//! generation  0       40      90     120
//! revision 1  load ---+-------+------>
//! revision 2          |       stroke ------> left behind
//! revision 3          paste -------x-------> end
//!                                  place
//! ```
//!
//! Here the user loaded a pattern, ran it to 90 and drew, went back to 40 and pasted, ran on, and stepped back.
//! The *timeline* is the path from the root to `end`: revision 1 up to generation 40, and then revision 3. `place` is
//! always on it, and going back moves only `place`. An edit or a run from a place that has edits ahead of it begins
//! a new timeline. The old one was not undone, so its end is kept in `left_behind`, and counts as unsaved work.
//!
//! No revision is changed once it is made. A step of undo is a `Mark`, a copy of `place`, `end` and `left_behind`, so
//! undo and redo only put those back. The cells of any moment come from replaying its path from the root, or from the
//! last checkpoint on that path.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::change::Change;
use super::checkpoints::Checkpoints;
use super::moment::{Moment, RevisionId};
use super::root::{Root, Text};
use super::saved::SavedEdits;
use super::undo::{Direction, Gesture, Mark, UndoStack};
use crate::editor::files::contents::{Contents, Description};
use crate::engine::{Engine, EngineError};
use crate::formats::{LabelEdit, Script};
use crate::life::{About, Pastes, Point, Rect, Rule, Start};

/// The empty board that every history begins with.
const BLANK: RevisionId = 0;

/// The timeline shows no more of a script's pastes than this.
const MAX_SHOWN_PASTES: usize = 256;

/// A change, and the run that follows it.
pub(crate) struct Revision {
    /// The state that was changed; `None` for a root.
    pub(crate) parent: Option<Moment>,
    pub(crate) change: Change,
    pub(crate) generation: u64,
    pub(crate) rule: Rule,
    /// The revision that loaded the pattern.
    pub(crate) root: RevisionId,
    /// The last of its ancestors that is at an earlier generation.
    earlier: Option<RevisionId>,
    /// Whether any edit since the load has touched cells.
    pub(super) has_other_cells: bool,
    bytes: u64,
}

/// A place with its undo and redo, to return to if a replay fails.
#[derive(Clone)]
pub(crate) struct Bookmark {
    mark: Mark,
    steps: UndoStack,
}

impl Bookmark {
    pub(super) fn is_blank(&self) -> bool {
        self.mark.place.revision == BLANK
    }
}

pub(crate) struct History {
    revisions: BTreeMap<RevisionId, Revision>,
    next_revision: RevisionId,
    roots: BTreeMap<RevisionId, Root>,
    checkpoints: Checkpoints,
    /// Where the user is, or is on the way to.
    pub(super) place: Moment,
    /// The far end of the timeline. `place` is always on the way to it.
    pub(super) end: Moment,
    /// The ends of timelines whose edits a new future has taken the place of. They were not undone,
    /// so they are still work.
    pub(super) left_behind: Arc<Vec<Moment>>,
    pub(super) saved: SavedEdits,
    pub(super) steps: UndoStack,
    /// The cell that the user counts coordinates from. It is here because undo brings it back.
    origin: Point,
    /// The most memory for checkpoints. Changes may take as much again.
    budget: u64,
    change_bytes: u64,
}

impl History {
    pub(crate) fn new(budget: u64) -> Self {
        let place = Moment { revision: BLANK, generation: 0 };
        let mut history = Self {
            revisions: BTreeMap::new(),
            next_revision: BLANK,
            roots: BTreeMap::new(),
            checkpoints: Checkpoints::default(),
            place,
            end: place,
            left_behind: Arc::default(),
            saved: SavedEdits::default(),
            steps: UndoStack::default(),
            origin: Point::default(),
            budget,
            change_bytes: 0,
        };
        history.leave_room_for(0);
        history.begin_empty();
        history
    }

    pub(crate) fn place(&self) -> Moment {
        self.place
    }

    pub(crate) fn end(&self) -> Moment {
        self.end
    }

    /// Whether nothing has been loaded or edited.
    pub(crate) fn is_blank(&self) -> bool {
        self.place.revision == BLANK
    }

    pub(crate) fn revision(&self, id: RevisionId) -> &Revision {
        &self.revisions[&id]
    }

    pub(crate) fn current(&self) -> &Revision {
        self.revision(self.place.revision)
    }

    pub(crate) fn root_of(&self, id: RevisionId) -> &Root {
        &self.roots[&self.revision(id).root]
    }

    /// Those of the pattern that a revision began with. They are part of every run from it, and so of any replay.
    pub(super) fn pastes_of(&self, id: RevisionId) -> &Pastes {
        match &self.revision(self.revision(id).root).change {
            Change::Load(start) => &start.pastes,
            _ => const { &Pastes::NONE },
        }
    }

    pub(crate) fn description(&self) -> &Arc<Description> {
        self.description_of(self.place.revision)
    }

    pub(crate) fn description_of(&self, id: RevisionId) -> &Arc<Description> {
        self.root_of(id).description(self.revision(id).has_other_cells)
    }

    /// The script, while the timeline is the one that it was written for: a loop would leave any edit behind.
    pub(crate) fn script_for_playing(&self) -> Option<&Script> {
        let root = self.root_of(self.place.revision);
        let last = self.revision(self.end.revision);
        let is_edited =
            last.has_other_cells || last.generation > self.first_generation() || root.earlier_start.is_some();
        (!is_edited).then(|| root.script().as_ref())
    }

    // The name, author, comments and labels, which hold for every generation.

    pub(crate) fn set_about(&mut self, about: About, gesture: Gesture, selection: Option<Rect>) {
        if about != self.description().about {
            self.set_text(self.root_of(self.place.revision).text_with(about), gesture, selection);
        }
    }

    pub(crate) fn edit_labels(&mut self, edit: &LabelEdit, gesture: Gesture, selection: Option<Rect>) {
        self.set_text(self.root_of(self.place.revision).text_after(edit), gesture, selection);
    }

    fn set_text(&mut self, text: Arc<Text>, gesture: Gesture, selection: Option<Rect>) {
        self.remember(gesture, selection);
        self.return_to(Mark { text, ..self.mark(selection) });
    }

    pub(super) fn root_mut(&mut self, id: RevisionId) -> Option<&mut Root> {
        self.roots.get_mut(&self.revisions.get(&id)?.root)
    }

    /// The one that the next change will make.
    pub(super) fn next_revision(&self) -> RevisionId {
        self.next_revision
    }

    pub(crate) fn knows(&self, id: RevisionId) -> bool {
        self.revisions.contains_key(&id)
    }

    pub(crate) fn origin(&self) -> Point {
        self.origin
    }

    pub(crate) fn set_origin(&mut self, origin: Point, selection: Option<Rect>) {
        if origin != self.origin {
            self.remember(Gesture::Begins, selection);
            self.origin = origin;
        }
    }

    // The timeline.

    pub(crate) fn first_generation(&self) -> u64 {
        self.revision(self.current().root).generation
    }

    /// The state straight after a revision's change.
    pub(crate) fn opening_of(&self, id: RevisionId) -> Moment {
        Moment { revision: id, generation: self.revision(id).generation }
    }

    /// The state at `generation` on the timeline, after any edits made there.
    pub(crate) fn moment_at(&self, generation: u64) -> Moment {
        let generation = generation.max(self.first_generation());
        let mut id = self.end.revision;
        while self.revision(id).generation > generation
            && let Some(earlier) = self.revision(id).earlier
        {
            id = earlier;
        }
        Moment { revision: id, generation }
    }

    /// Whether the timeline has edits after the present.
    pub(crate) fn has_edits_ahead(&self) -> bool {
        self.end.revision != self.place.revision
    }

    /// The generations at which the timeline has edits, the user's or a script's pastes, ascending.
    pub(crate) fn edit_generations(&self) -> Vec<u64> {
        let last = self.revision(self.end.revision);
        let revisions = std::iter::successors(Some(last), |revision| Some(self.revision(revision.earlier?)));
        let edits = revisions.filter(|revision| !matches!(revision.change, Change::Load(_)));
        let mut generations: Vec<u64> = edits.map(|revision| revision.generation).collect();
        let next_paste = |generation: &u64| self.pastes_of(self.end.revision).next_after(*generation);
        let pastes = std::iter::successors(next_paste(&self.first_generation()), next_paste);
        generations.extend(pastes.take_while(|&generation| generation <= self.end.generation).take(MAX_SHOWN_PASTES));
        generations.sort_unstable();
        generations.dedup();
        generations
    }

    /// The first generation at which the timeline may differ from the one that ends in `other`.
    pub(crate) fn first_difference_from(&self, other: RevisionId) -> Option<u64> {
        if !self.knows(other) || self.revision(other).root != self.current().root {
            return Some(self.first_generation());
        }
        let mut ends = [self.end.revision, other];
        let mut generations = Vec::new();
        while ends[0] != ends[1] {
            ends.sort();
            let newer = self.revision(ends[1]);
            generations.push(newer.generation);
            ends[1] = newer.parent.map_or(ends[0], |parent| parent.revision);
        }
        generations.into_iter().min()
    }

    // Moving.

    /// Moves along the timeline, or on past its end.
    pub(crate) fn go_to(&mut self, place: Moment) {
        self.place = place;
        self.end = self.end.max(place);
    }

    /// Goes to the last edit of this timeline, or of one that was left behind.
    pub(crate) fn go_to_last_edit_of(&mut self, end: Moment) {
        if end != self.end {
            Arc::make_mut(&mut self.left_behind).retain(|other| *other != end);
            self.leave_timeline_behind();
        }
        self.place = self.opening_of(end.revision);
        self.end = end;
    }

    /// Runs on from the present, which leaves behind the edits that lay ahead.
    pub(crate) fn run_to(&mut self, generation: u64) {
        if self.has_edits_ahead() {
            self.leave_timeline_behind();
        }
        self.place.generation = generation;
        if self.end.revision != self.place.revision || self.end < self.place {
            self.end = self.place;
        }
    }

    /// Stays where a replay from `origin` has got to. The timeline does not reach to a generation that was
    /// only asked for.
    pub(super) fn stop_at(&mut self, reached: Moment, origin: Option<&Bookmark>) {
        self.place = reached;
        if let Some(origin) = origin
            && origin.mark.end.revision == self.end.revision
        {
            self.end = origin.mark.end.max(reached);
        }
    }

    // Undo.

    fn mark(&self, selection: Option<Rect>) -> Mark {
        let text = self.root_of(self.place.revision).text().clone();
        Mark {
            place: self.place,
            end: self.end,
            left_behind: self.left_behind.clone(),
            selection,
            text,
            origin: self.origin,
        }
    }

    fn return_to(&mut self, mark: Mark) -> Option<Rect> {
        self.place = mark.place;
        self.end = mark.end;
        self.left_behind = mark.left_behind;
        self.origin = mark.origin;
        if let Some(root) = self.root_mut(mark.place.revision) {
            root.set_text(mark.text);
        }
        mark.selection
    }

    /// Opens a step of undo, which leads back to the present and this selection.
    pub(crate) fn remember(&mut self, gesture: Gesture, selection: Option<Rect>) {
        self.steps.push(self.mark(selection), gesture);
    }

    pub(crate) fn depth(&self, direction: Direction) -> usize {
        self.steps.depth(direction)
    }

    /// Undoes or redoes a step, and gives the selection there.
    pub(crate) fn retrace(&mut self, direction: Direction, selection: Option<Rect>) -> Option<Rect> {
        match self.steps.exchange(direction, self.mark(selection)) {
            Some(mark) => self.return_to(mark),
            None => selection,
        }
    }

    pub(crate) fn bookmark(&self, selection: Option<Rect>) -> Bookmark {
        Bookmark { mark: self.mark(selection), steps: self.steps.clone() }
    }

    /// Gives the selection there.
    pub(crate) fn return_to_bookmark(&mut self, bookmark: Bookmark) -> Option<Rect> {
        self.steps = bookmark.steps;
        self.return_to(bookmark.mark)
    }

    // Changes.

    /// Records a change to the state at `parent`, and goes there.
    pub(crate) fn add(&mut self, parent: Option<Moment>, change: Change) {
        if parent.is_some() && self.has_edits_ahead() {
            self.leave_timeline_behind();
        }
        let id = self.next_revision;
        let before = parent.map(|parent| self.revision(parent.revision));
        let (generation, rule) = match &change {
            Change::Load(start) => (start.generation, start.rule.clone()),
            Change::Rule(rule) => (self.place.generation, rule.clone()),
            _ => (self.place.generation, before.map(|before| before.rule.clone()).unwrap_or_default()),
        };
        let root = before.map_or(id, |before| before.root);
        let earlier = match before {
            Some(before) if before.generation == generation => before.earlier,
            _ => parent.map(|parent| parent.revision),
        };
        let has_other_cells = change.edits_cells() || before.is_some_and(|before| before.has_other_cells);
        let bytes = change.bytes();
        self.revisions.insert(id, Revision { parent, change, generation, rule, root, earlier, has_other_cells, bytes });
        self.next_revision += 1;
        self.change_bytes += bytes;
        self.place = Moment { revision: id, generation };
        self.end = self.place;
        if parent.is_some() {
            self.note_if_still_empty();
        }
    }

    fn begin_root(&mut self, start: Start, description: Description) -> &mut Root {
        self.add(None, Change::Load(start));
        self.roots.entry(self.place.revision).or_insert(Root::new(description, self.place.revision))
    }

    /// Makes a root of the present pattern's cells.
    pub(super) fn begin_again(&mut self, present: Start, description: Description) {
        let opened_as = self.root_of(self.place.revision).opened_as;
        self.begin_root(present, description).opened_as = opened_as;
    }

    /// Begins a timeline with the present cells, which `start` gives another generation.
    pub(crate) fn renumber(&mut self, start: Start, selection: Option<Rect>) {
        self.remember(Gesture::Begins, selection);
        if self.has_edits_ahead() {
            self.leave_timeline_behind();
        }
        let mut description = Description::clone(self.description());
        description.edit_labels(&LabelEdit::Renumber { from: self.place.generation, to: start.generation });
        self.begin_again(start, description);
    }

    fn begin_empty(&mut self) {
        self.begin_root(Start::default(), Description::default()).is_placeholder = true;
        self.note_opened();
    }

    /// Goes to another pattern, and gives up the timelines that were left behind.
    pub(crate) fn open(&mut self, contents: Contents, selection: Option<Rect>) {
        // The empty board that a document starts on is nothing to go back to.
        if !self.is_blank() {
            self.remember(Gesture::Begins, selection);
        }
        self.left_behind = Arc::default();
        self.begin_pattern(contents);
    }

    pub(super) fn begin_pattern(&mut self, contents: Contents) {
        let Contents { start, description, is_unsaved, is_demonstration } = contents;
        self.origin = Point::default();
        let is_empty = start.has_no_cells() && description.file.is_none();
        self.begin_root(start, description).is_placeholder = is_demonstration || is_empty;
        if !is_unsaved {
            self.note_opened();
        }
    }

    /// Goes to an empty board, as a last resort that undo still leads back from. False if it is on one.
    pub(crate) fn fall_back_to_empty(&mut self, selection: Option<Rect>) -> bool {
        if self.current().parent.is_none() && self.root_of(self.place.revision).is_placeholder {
            return false;
        }
        self.remember(Gesture::Begins, selection);
        self.leave_timeline_behind();
        self.begin_empty();
        true
    }

    // Memory.

    pub(crate) fn checkpoints(&self) -> &Checkpoints {
        &self.checkpoints
    }

    pub(crate) fn checkpoints_mut(&mut self) -> &mut Checkpoints {
        &mut self.checkpoints
    }

    pub(crate) fn budget(&self) -> u64 {
        self.budget
    }

    #[cfg(test)]
    pub(crate) fn set_budget(&mut self, budget: u64) {
        self.budget = budget;
        self.leave_room_for(0);
    }

    /// Takes what other documents' checkpoints hold off the budget for its own.
    pub(crate) fn leave_room_for(&mut self, bytes: u64) {
        self.checkpoints.set_budget(self.budget.saturating_sub(bytes));
    }

    /// Whether the cells at `moment` can be had with no replay.
    pub(crate) fn has_cells_at(&self, moment: Moment) -> bool {
        self.is_as_loaded(moment) || self.checkpoints.before(moment).is_some_and(|(kept, _)| kept == moment)
    }

    fn is_as_loaded(&self, moment: Moment) -> bool {
        let revision = self.revision(moment.revision);
        revision.parent.is_none() && revision.generation == moment.generation
    }

    /// Keeps what best brings back an engine that is at `position`, within `room`. Gives the bytes kept.
    pub(crate) fn pack(
        &mut self,
        position: Option<Moment>,
        engine: &mut dyn Engine,
        room: u64,
    ) -> Result<u64, EngineError> {
        let present = position.filter(|&moment| !self.is_as_loaded(moment));
        self.checkpoints.pack(present, engine, room)?;
        Ok(self.checkpoints.bytes())
    }

    /// Forgets the oldest other patterns while changes are over budget. Tells whether it forgot any.
    pub(crate) fn forget_old_roots(&mut self) -> bool {
        let current = self.current().root;
        let count = self.roots.len();
        while self.change_bytes > self.budget
            && let Some(oldest) = self.roots.keys().copied().find(|&root| root != current)
        {
            self.forget(|_, revision| revision.root == oldest);
        }
        self.roots.len() < count
    }

    /// Forgets this revision and all later ones. The place must be in none of them.
    pub(super) fn forget_from(&mut self, first: RevisionId) {
        self.forget(|id, _| id >= first);
        self.saved.forget_from(first);
    }

    fn forget(&mut self, is_unwanted: impl Fn(RevisionId, &Revision) -> bool) {
        self.revisions.retain(|&id, revision| !is_unwanted(id, revision));
        self.roots.retain(|id, _| self.revisions.contains_key(id));
        self.change_bytes = self.revisions.values().map(|revision| revision.bytes).sum();
        let is_known = |moment: Moment| self.revisions.contains_key(&moment.revision);
        self.checkpoints.retain(is_known);
        self.steps.retain(is_known);
    }

    /// Whether the edits of the present pattern alone are over budget.
    pub(crate) fn edits_overflow(&self) -> bool {
        self.roots.len() == 1 && self.change_bytes - self.revision(self.current().root).bytes > self.budget
    }

    /// Makes the present a root of its own, so that all before it can be forgotten.
    pub(crate) fn start_afresh(&mut self, present: Start) {
        self.begin_again(present, Description::clone(self.description()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit_at(history: &mut History, generation: u64) -> RevisionId {
        history.go_to(history.moment_at(generation));
        history.remember(Gesture::Begins, None);
        history.add(Some(history.place()), Change::Stamp(Default::default()));
        history.place().revision
    }

    #[test]
    fn edits_are_listed_once_a_generation_and_only_for_the_present_timeline() {
        let mut history = History::new(1 << 20);
        assert_eq!(history.edit_generations(), [0; 0]);
        let [.., last_at_5, at_9] = [0, 0, 5, 5, 9].map(|generation| edit_at(&mut history, generation));
        history.go_to(history.moment_at(2));
        assert_eq!(history.edit_generations(), [0, 5, 9]);
        assert_eq!(history.moment_at(8).revision, last_at_5);
        assert_eq!(history.first_difference_from(at_9), None);

        let at_7 = edit_at(&mut history, 7);
        assert_eq!(history.edit_generations(), [0, 5, 7]);
        assert_eq!(history.first_difference_from(at_9), Some(7));
        assert_eq!(history.unsaved_edits(), [at_9, at_7]);
        history.retrace(Direction::Undo, None);
        assert_eq!((history.edit_generations(), history.unsaved_edits()), (vec![0, 5, 9], vec![at_9]));
    }
}
