//! The recovery folder: a document's access to it, and the tabs that earlier windows have left there.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::claim::Claim;
use super::folders::set_aside;
use super::recovery_file;
use super::tab_list::{self, Entry, Listing, Sources};
use crate::editor::event::Event;
use crate::editor::files::contents::Contents;
use crate::editor::history::stored::StoredWork;
use crate::editor::history::timeline::Timeline;
use crate::editor::playback::speed::Speed;
use crate::editor::tab::SavedView;
use crate::life::Seed;

/// The extension of a recovery file with edits that no other file has.
pub(crate) const UNSAVED: &str = "unsaved";
/// The extension of one for a tab that needed no saving when it was written.
pub(crate) const SAVED: &str = "lifescope";

pub(crate) struct Recovery {
    folder: PathBuf,
    /// The file that the document's first pattern comes from.
    resumed: Option<Claim>,
    listing: Option<Listing>,
}

impl Recovery {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), resumed: None, listing: None }
    }

    /// For a document that is about to load what this file holds.
    pub(crate) fn resuming(self, resumed: Option<Claim>) -> Self {
        Self { resumed, ..self }
    }

    pub(crate) fn listed_in(self, listing: Option<Listing>) -> Self {
        Self { listing, ..self }
    }

    /// For a lone document with no tabs: the newest work to come back to, unsaved before saved.
    #[cfg(test)]
    pub(crate) fn resume(&mut self, messages: &mut Vec<Event>) -> Option<Box<StoredWork>> {
        let TabSource::Recovered(work, claim) = take_left_tabs(&self.folder, messages).0.pop()?.source else {
            return None;
        };
        self.resumed = Some(claim);
        Some(work)
    }

    #[cfg(test)]
    pub(crate) fn has_orphans(&self) -> bool {
        !Claim::orphans(&self.folder, UNSAVED).is_empty()
    }

    pub(super) fn take_resumed(&mut self) -> Option<Claim> {
        self.resumed.take()
    }

    pub(super) fn claim_new(&self, extension: &str) -> io::Result<Claim> {
        Claim::new(&self.folder, extension)
    }

    /// Tells the list of tabs what the document can be brought back from.
    pub(super) fn list(&mut self, sources: Sources) {
        if let Some(listing) = &mut self.listing {
            listing.update(sources);
        }
    }
}

pub(crate) enum TabSource {
    Recovered(Box<StoredWork>, Claim),
    /// The user's own file, for a saved tab that has no recovery file.
    File(PathBuf),
}

pub(crate) struct LeftTab {
    pub(crate) source: TabSource,
    pub(crate) view: Option<SavedView>,
    pub(crate) speed: Option<Speed>,
    pub(crate) was_shown: bool,
}

impl LeftTab {
    pub(crate) fn name(&self) -> String {
        match &self.source {
            TabSource::Recovered(work, _) => work.title.clone(),
            TabSource::File(path) => Contents::new(Default::default(), Some(path)).description.name(),
        }
    }

    /// Whether opening `contents` gives all that it holds: the same file unchanged, or the same pattern from no file.
    pub(crate) fn is_saved_copy_of(&self, contents: &Contents) -> bool {
        let reopened = &contents.description;
        let work = match &self.source {
            TabSource::File(path) => return reopened.file.as_ref().is_some_and(|(other, _)| other == path),
            TabSource::Recovered(work, _) if work.is_unsaved => return false,
            TabSource::Recovered(work, _) => work,
        };
        let Timeline { start, changes, .. } = &work.timeline;
        match (work.description.saved_file(), reopened.saved_file()) {
            (Some(own), Some(other)) => {
                let is_same_file = own.path == other.path && (own.checksum.is_none() || own.checksum == other.checksum);
                let first = contents.start.generation;
                let has_all_edits = changes.iter().all(|(at, _)| *at == first && start.generation == first);
                is_same_file && has_all_edits
            }
            _ if !changes.is_empty() => false,
            // Versions 1 and 2 store a soup as its cells, but its comment names its seed.
            (None, None) if matches!(contents.start.seed, Seed::Soup(_)) => {
                work.description.about == reopened.about && start.rule == contents.start.rule
            }
            (None, None) => *start == contents.start,
            _ => false,
        }
    }

    pub(crate) fn sources(&self) -> Sources {
        match &self.source {
            TabSource::Recovered(_, claim) => Sources { recovery_files: vec![claim.name()], file: None },
            TabSource::File(path) => Sources { recovery_files: Vec::new(), file: Some(path.clone()) },
        }
    }
}

/// Takes the tabs that no window has open, in order, with the lists that named them. The lists only give
/// order, views and speeds: a recovery file that is in none comes back all the same.
pub(crate) fn take_left_tabs(folder: &Path, messages: &mut Vec<Event>) -> (Vec<LeftTab>, Vec<Claim>) {
    let lists = Claim::orphans(folder, tab_list::EXTENSION);
    let entries = lists.iter().filter_map(|list| read_or_set_aside(list, tab_list::read, messages));
    let entries: Vec<Entry> = entries.flatten().collect();

    let claims = [SAVED, UNSAVED].into_iter().flat_map(|extension| Claim::orphans(folder, extension));
    let read = |claim: Claim| Some((read_or_set_aside(&claim, recovery_file::read, messages)?, claim));
    let mut recovered: Vec<(StoredWork, Claim)> = claims.filter_map(read).collect();
    if recovered.iter().any(|(work, _)| work.is_unsaved) {
        messages.push(Event::Notice("Your unsaved edits are back.".into()));
    }

    let source = |(work, claim)| TabSource::Recovered(Box::new(work), claim);
    let mut tabs = Vec::new();
    for entry in entries {
        let Sources { recovery_files, file } = &entry.sources;
        let own = recovered.extract_if(.., |(_, claim)| recovery_files.contains(&claim.name()));
        let mut sources: Vec<TabSource> = own.map(source).collect();
        if !recovery_files.iter().any(|name| folder.join(name).exists()) {
            sources.extend(file.clone().filter(|path| path.is_file()).map(TabSource::File));
        }
        tabs.extend(sources.into_iter().map(|source| LeftTab {
            source,
            view: entry.view(),
            speed: entry.speed,
            was_shown: entry.is_shown,
        }));
    }
    tabs.extend(recovered.into_iter().map(|unlisted| LeftTab {
        source: source(unlisted),
        view: None,
        speed: None,
        was_shown: false,
    }));

    let shown = tabs.iter().rposition(|tab| tab.was_shown).or(tabs.len().checked_sub(1));
    for (index, tab) in tabs.iter_mut().enumerate() {
        tab.was_shown = Some(index) == shown;
    }
    (tabs, lists)
}

fn read_or_set_aside<T>(claim: &Claim, read: fn(File) -> io::Result<T>, messages: &mut Vec<Event>) -> Option<T> {
    let outcome = File::open(claim.path()).and_then(read);
    outcome.map_err(|error| messages.push(Event::Error(set_aside(claim.path(), error)))).ok()
}
