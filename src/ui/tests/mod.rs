//! The real overlay over the real editor.

mod building;
mod census;
mod commands;
mod constructing;
mod desktops;
mod editing;
mod export;
mod identity;
mod layout;
mod lesson;
mod library;
mod opening;
mod preferences;
mod released;
mod scripts;
mod soups;
mod states;
mod tabs;
mod user;
mod workshop;
