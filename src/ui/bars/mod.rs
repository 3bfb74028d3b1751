//! The bars round the board.

pub(super) mod compare_bar;
mod menus;
pub(super) mod rail;
mod tab_strip;
mod timeline;
pub(super) mod top_bar;
pub(super) mod transport;

pub(super) use tab_strip::TabStrip;
pub(super) use timeline::Timeline;
