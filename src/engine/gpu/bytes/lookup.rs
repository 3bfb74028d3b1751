//! A rule of tests and a table as data for its kernel.

use super::encoding::{Encoding, RuleHeader};
use crate::engine::gpu::host::RuleTable;
use crate::engine::shader::Shader;
use crate::life::{LookupRule, Rule, States};

/// step_lookup.wgsl explains the entries.
pub(super) fn encode(whole: &Rule, rule: &LookupRule) -> Encoding {
    let rows = rule.tests.iter().map(|test| test.offset.1.abs()).max().unwrap_or(0);
    let mut tests: Vec<[u32; 2]> = Vec::new();
    for dy in -rows..=rows {
        let in_row = rule.tests.iter().filter(|test| test.offset.1 == dy).map(|test| {
            [[test.offset.0 as u8, test.mask, test.value, 0], bytemuck::cast(test.weights)].map(u32::from_le_bytes)
        });
        let mut in_row: Vec<[u32; 2]> = in_row.collect();
        // The kernel makes one test in each row before it looks for the last.
        let [last, weights] = in_row.pop().unwrap_or_default();
        tests.extend(in_row.into_iter().chain([[last | 1 << 24, weights]]));
    }
    let table = rule.table.as_flattened().iter().map(|&state| u32::from(state));
    let is_cyclic = rule.meaning == States::Cycle;
    Encoding {
        method: if is_cyclic { "Cyclic" } else { "Lookup" },
        shader: Shader::new("bytes/step_lookup").constant("IS_CYCLIC", is_cyclic),
        header: RuleHeader { rows: rows as u32, tap_count: tests.len() as u32, ..RuleHeader::of(whole) },
        table: RuleTable::Words(tests.into_iter().flatten().chain(table).collect()),
        stand_in: Some(if is_cyclic { "R2/T3/C4/NN" } else { "345/45/5L" }),
    }
}
