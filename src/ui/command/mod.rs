//! Everything that a key, a button, a menu or the search box can ask for.
//!
//! A command is declared in `list.rs`, and has its effect in `ui/effects.rs`. All else reads the declaration.

mod declaration;
mod keys;
mod list;
mod values;

pub(super) use declaration::{Focus, Mark, Menu, Now, Wait};
#[cfg(test)]
pub(super) use keys::Trigger;
pub(super) use list::Command;
pub(super) use values::{Arrangement, Number, Page, Side, Tool};
