//! The overlay: it reads each tab's status, turns input into commands, and those into actions.
//!
//! Each part has its own state, and asks for things by leaving an `Intent`. Only [`Overlay`] acts on those.

mod bars;
mod board;
mod cell_image;
mod census_table;
mod command;
mod comparing;
mod controls;
mod dialogs;
mod effects;
mod export;
mod findings;
mod input;
mod intent;
mod last_script;
mod layout;
mod leaving;
mod lesson;
mod moving_picture;
mod numbers;
mod objects;
mod overlay;
mod panels;
mod perform;
mod purpose;
mod quitting;
mod react;
mod rule_files;
mod rule_folders;
mod running_script;
mod samples;
mod script_list;
mod scripting;
mod scrolling;
mod settings;
mod style;
mod tabs;
mod toasts;

pub(crate) use board::Scene;
pub(crate) use overlay::{Overlay, Request};
pub(crate) use rule_folders::RuleFolders;
pub(crate) use settings::{Settings, SettingsFile};

#[cfg(test)]
mod tests;
