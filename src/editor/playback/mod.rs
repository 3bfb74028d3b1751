//! Running the board, and measuring it as it runs.

pub(super) mod live_count;
pub(super) mod readings;
pub(super) mod run;
pub(super) mod speed;
