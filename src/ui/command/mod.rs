//! Everything that a key, a button, a menu or the search box can ask for.
//!
//! A command is declared in `list.rs`, and has its effect in `ui/effects.rs`. All else reads the declaration.

mod declaration;
mod keymap;
mod keys;
mod list;
mod values;

pub(super) use declaration::{Focus, Mark, Menu, Now, Wait};
pub(super) use keymap::Keymap;
pub(super) use keys::Trigger;
pub(super) use list::Command;
pub(super) use values::{Arrangement, Number, Page, Question, Side, Tool};
