//! The host's side of all work on the GPU.
//!
//! `batch`, `pipelines`, `pace` and `tuning` know nothing of boards, and serve any kernel. The rest keeps a board as a
//! sparse set of tiles in a pair of ping-pong textures, for whatever rule a [`Program`] describes.
//!
//! The host keeps the table of tiles and never scans cells. A *pass* steps the awake tiles from one texture into
//! the other, and a submission holds many. A *survey* tells the host which tiles the live cells are near, and the
//! host provides them ahead of time. If life gets to a missing tile first, the remaining passes *halt*.

mod arguments;
mod atlas;
mod batch;
mod border;
mod colours;
mod draw;
mod growth;
mod kernels;
mod layout;
mod measure;
mod pace;
mod pass;
mod pipelines;
mod program;
mod scheduler;
mod self_check;
mod slot_map;
mod surface;
mod table;
mod tile;
mod tiles;
mod transfer;
mod tuning;

pub(super) use batch::{Queue, Submitted};
pub(super) use draw::draw;
pub(super) use kernels::shaders_of;
pub(super) use layout::{Room, slot_bytes};
pub(super) use measure::{state_counts, summary};
pub(super) use pipelines::{BoundKernel, Kernel, Resource};
pub(super) use program::{Packing, Passes, Program, RuleTable, Strips, Trial};
pub(super) use scheduler::Scheduler;
pub(super) use self_check::is_sound;
pub(super) use surface::Edges;
pub(super) use tile::{EDGE_MARGIN, Grid};
pub(super) use tiles::{Tiles, unless_lack_of_memory};
pub(super) use transfer::{download, edit, load_cells, load_soup};
pub(super) use tuning::{SurveyIntervals, Tuning};

#[cfg(test)]
mod tests;
