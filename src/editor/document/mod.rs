//! One open pattern: its parts, the state that it is in, and what actions and time do to them.

pub(super) mod actions;
pub(super) mod queue;
pub(super) mod scene;
pub(super) mod state;
pub(super) mod work;
