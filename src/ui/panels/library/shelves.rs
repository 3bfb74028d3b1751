//! What is known of the folders that the library shows, and when each is listed again.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::ui::panels::folders::{Folder, FolderReader};
use crate::ui::settings::Settings;

#[derive(Default)]
pub(super) struct Shelves {
    listed: FxHashMap<PathBuf, Folder>,
    /// The number of the last request for each folder. An answer to an earlier one is out of date.
    requests: FxHashMap<PathBuf, u64>,
    last_request: u64,
    own_library_changes: u64,
}

impl Shelves {
    /// Asks for the folders of the settings that are new or have changed.
    pub(super) fn follow(&mut self, settings: &Settings, reader: &FolderReader) {
        if let Some(own) = &settings.own_library
            && self.own_library_changes != settings.own_library_changes
        {
            self.own_library_changes = settings.own_library_changes;
            self.list_again(own);
        }
        for folder in settings.own_library.iter().chain(&settings.folders) {
            if !self.requests.contains_key(folder) {
                self.last_request += 1;
                self.requests.insert(folder.clone(), self.last_request);
                reader.list(folder.clone(), self.last_request);
            }
        }
    }

    pub(super) fn receive(&mut self, folder: Folder, request: u64) {
        if self.requests.get(&folder.path) == Some(&request) {
            self.listed.insert(folder.path.clone(), folder);
        }
    }

    /// Has every folder that is or holds `path` listed again.
    pub(super) fn list_again(&mut self, path: &Path) {
        self.requests.retain(|folder, _| !path.starts_with(folder));
    }

    /// For when the answers can no longer arrive.
    pub(super) fn forget_requests(&mut self) {
        self.requests.clear();
    }

    pub(super) fn get(&self, folder: &Path) -> Option<&Folder> {
        self.listed.get(folder)
    }

    pub(super) fn is_waiting_for(&self, folders: &[PathBuf]) -> bool {
        folders.iter().any(|folder| !self.listed.contains_key(folder))
    }
}
