//! What holds up quitting, and for how long. Every tab comes back at the next start, so only an export or work that
//! could not be kept needs a question.

use std::time::{Duration, Instant};

use super::dialogs::Dialog;
use super::input::PATIENCE;
use super::intent::Departure;
use super::tabs::Tabs;
use crate::editor::{Action, RecoveryState, TabId};

/// How often quitting looks whether the files are written.
const POLL: Duration = Duration::from_millis(50);

pub(super) enum QuitStep {
    Wait(Duration),
    Ask(TabId, Box<Dialog>),
    Quit,
}

/// A quit that has been asked for.
pub(super) struct Quitting {
    since: Instant,
}

impl Quitting {
    pub(super) fn begin(tabs: &mut Tabs) -> Self {
        let ids: Vec<TabId> = tabs.all().iter().map(|tab| tab.id).collect();
        ids.into_iter().for_each(|id| tabs.act_in(id, Action::KeepNow));
        Self { since: Instant::now() }
    }

    pub(super) fn next_step(&self, tabs: &Tabs) -> QuitStep {
        // After a long wait the recovery files are finished with the window closed.
        if has_files_to_finish(tabs) && self.since.elapsed() < PATIENCE {
            return QuitStep::Wait(POLL);
        }
        question(tabs).map_or(QuitStep::Quit, |(id, dialog)| QuitStep::Ask(id, Box::new(dialog)))
    }
}

pub(super) fn can_quit_at_once(tabs: &Tabs) -> bool {
    !has_files_to_finish(tabs) && question(tabs).is_none()
}

fn has_files_to_finish(tabs: &Tabs) -> bool {
    tabs.first_exporting().is_some() || tabs.first_with_recovery(RecoveryState::Pending).is_some()
}

fn question(tabs: &Tabs) -> Option<(TabId, Dialog)> {
    if let Some(id) = tabs.first_exporting() {
        return Some((id, Dialog::Exporting(Departure::Quit)));
    }
    tabs.first_with_recovery(RecoveryState::Failed).map(|id| (id, Dialog::Unsaved(Departure::Quit)))
}
