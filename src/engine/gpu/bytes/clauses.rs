//! A rule file's clauses as data for their kernel.

use super::encoding::{Encoding, RuleHeader};
use super::tree::asking;
use crate::engine::gpu::host::RuleTable;
use crate::life::{ClauseMasks, Rule};

/// clauses.wgsl explains the entries.
pub(super) fn encode(rule: &Rule, clauses: &ClauseMasks) -> Encoding {
    let groups = clauses.results.len().div_ceil(ClauseMasks::GROUP) as u32;
    let masks = clauses.masks.iter().map(|mask| [0, 32, 64, 96].map(|shift| (mask >> shift) as i32));
    let results = clauses.results.iter().map(|&state| [state.into(), 0, 0, 0]);
    Encoding {
        method: "Clauses",
        shader: asking(&clauses.order).choose("next_state", "bytes/clauses"),
        // Each of a row's sixteen cells may go through every group.
        header: RuleHeader { tap_count: 16 * groups, ..RuleHeader::of(rule) },
        table: RuleTable::Fours(masks.chain(results).collect()),
        stand_in: None,
    }
}
