//! Holding a document beside another's timeline, generation by generation.

pub(super) mod comparison;
pub(super) mod difference;
pub(super) mod follower;
pub(super) mod search;
