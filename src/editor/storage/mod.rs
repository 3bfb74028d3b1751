//! Lifescope's own files, by which work and tabs come back after a quit or a crash.

pub(super) mod autosave;
pub(super) mod claim;
pub(super) mod folders;
pub(super) mod recovery;
pub(super) mod recovery_file;
pub(super) mod tab_list;
mod timeline_json;
mod tree_bytes;
