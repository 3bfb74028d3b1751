//! The threads that documents run on, one for each tab, and the frames that they leave for the window.

pub(super) mod handle;
pub(super) mod mailbox;
pub(super) mod minimap;
pub(super) mod past;
pub(super) mod presenter;
pub(super) mod server;
pub(super) mod textures;
pub(super) mod viewing;
pub(super) mod workspace;
