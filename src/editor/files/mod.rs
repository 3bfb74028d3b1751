//! The user's pattern files and the clipboard: what is read from them, and how they are written.

pub(super) mod checksum;
pub(super) mod clipboard;
pub(super) mod contents;
pub(super) mod credit;
pub(super) mod own_library;
pub(super) mod own_rules;
pub(super) mod reading;
pub(super) mod request;
pub(super) mod rule_watch;
pub(super) mod saving;
pub(super) mod watch;
