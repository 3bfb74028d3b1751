//! Golly's scripting API, for Lua and Python. `docs/scripts.md` is its manual.
//!
//! `api` has each function once, over a `Session`. `lua` and `python` only carry values to and from it, and a [`Host`]
//! stands for the terminal or the window.

mod api;
mod cell_list;
mod child;
mod folders;
mod host;
mod layer;
mod link;
mod lua;
mod lua_hook;
mod python;
mod runner;
mod runtime;
mod session;
mod transcript;
mod universe;
mod value;

pub(crate) use folders::ScriptFolders;
pub(crate) use host::{FileQuestion, FileRole, Host, LayerId, Question, Stream, Update, Viewpoint, Wish};
pub(crate) use link::{Link, Reply, Request};
pub(crate) use runner::{Finished, run};
pub(crate) use session::{Ending, Launch, Preferences};
