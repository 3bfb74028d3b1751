//! The pages of `docs` that are for users, read in the window.

mod dialog;
mod markdown;

pub(super) use dialog::Manual;
