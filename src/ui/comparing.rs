//! Two tabs that are compared. Whichever is shown replays the other's timeline beside its own.

use std::sync::Arc;

use super::command::Arrangement;
use super::tabs::{Tab, Tabs};
use crate::editor::{Action, Divergence, Gesture, TabId, Timeline};
use crate::life::Rect;

/// Where two tabs first differ, within an area if there is one.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub(super) divergence: Divergence,
    pub(super) area: Option<Rect>,
}

pub(super) struct Comparing {
    pair: [TabId; 2],
    pub(super) arrangement: Arrangement,
    pub(super) verdict: Option<Verdict>,
    /// The last revision of each, when the search for the verdict began.
    searched: Option<[u64; 2]>,
    /// The one of the pair that was shown last.
    leader: TabId,
    /// The count of tab switches, and the other's last revision, when its timeline was last asked for.
    asked: Option<(u64, u64)>,
}

impl Comparing {
    pub(super) fn new(shown: TabId, other: TabId, arrangement: Arrangement) -> Self {
        Self { pair: [shown, other], arrangement, verdict: None, searched: None, leader: shown, asked: None }
    }

    /// The tab that the shown one is compared with, if it is one of the pair.
    pub(super) fn other<'a>(&self, tabs: &'a Tabs) -> Option<&'a Tab> {
        let index = self.pair.iter().position(|&id| id == tabs.shown().id)?;
        tabs.get(self.pair[1 - index])
    }

    fn revisions(&self, tabs: &Tabs) -> Option<[u64; 2]> {
        let [first, second] = self.pair.map(|id| Some(tabs.get(id)?.status.last_revision));
        Some([first?, second?])
    }

    /// Keeps the two in step. Tells whether both are still there.
    pub(super) fn keep_up(&mut self, tabs: &mut Tabs) -> bool {
        let Some(revisions) = self.revisions(tabs) else { return false };
        if self.searched.take_if(|searched| *searched != revisions).is_some() {
            self.verdict = None;
        }
        let Some(other) = self.other(tabs) else { return true };
        let (other_id, status, camera) = (other.id, other.status.clone(), other.navigator.camera);
        if std::mem::replace(&mut self.leader, tabs.shown().id) == other_id {
            tabs.shown_mut().keep_view(camera);
            tabs.act(Action::SetSpeed(status.speed));
            tabs.act(Action::GoTo(status.destination, Gesture::Begins));
        }
        let wanted = (tabs.switches(), status.last_revision);
        if self.asked.replace(wanted) != Some(wanted) {
            tabs.act_in(other_id, Action::ShareTimeline);
        }
        true
    }

    pub(super) fn pass_on(&self, timeline: Arc<Timeline>, from: TabId, tabs: &mut Tabs) {
        if self.other(tabs).is_some_and(|other| other.id == from) {
            tabs.act(Action::Compare(Some(timeline)));
        }
    }

    pub(super) fn note_search(&mut self, tabs: &Tabs) {
        self.verdict = None;
        self.searched = self.revisions(tabs);
    }

    /// One that comes after an edit is about cells that are no longer there.
    pub(super) fn take_verdict(&mut self, verdict: Verdict) {
        self.verdict = self.searched.map(|_| verdict);
    }
}
