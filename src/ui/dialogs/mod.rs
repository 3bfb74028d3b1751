//! Questions that hold the window until they are answered. There is at most one at a time.

mod about;
mod browser;
mod compare;
mod export;
mod form;
mod help;
mod host;
mod label;
mod manual;
mod number;
mod opening;
mod path;
mod preferences;
mod question;
mod saving;
mod script;
mod search;
mod soup;

pub(super) use about::AboutDialog;
pub(super) use compare::CompareDialog;
pub(super) use export::ExportDialog;
pub(super) use host::{Dialog, Dialogs};
pub(super) use label::LabelDialog;
pub(super) use number::NumberDialog;
pub(super) use opening::OpeningDialog;
pub(super) use path::PathDialog;
pub(super) use question::QuestionDialog;
pub(super) use script::ScriptDialog;
pub(super) use soup::SoupDialog;
