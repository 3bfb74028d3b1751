//! The real overlay over the real editor.

mod building;
mod census;
mod commands;
mod desktops;
mod editing;
mod export;
mod identity;
mod layout;
mod library;
mod opening;
mod released;
mod soups;
mod states;
mod tabs;
mod user;
