//! The user's own keys and colours. A change holds at once.

mod colours;
mod dialog;
mod keys;

pub(super) use dialog::Preferences;
