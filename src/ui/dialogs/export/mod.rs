//! Asking what to export as a picture or an animation.

mod choices;
mod dialog;
mod preview;
mod preview_job;

pub(in crate::ui) use dialog::ExportDialog;
