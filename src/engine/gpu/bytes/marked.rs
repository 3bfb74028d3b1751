//! Super and Investigator as data for their kernels.

use super::encoding::{Encoding, RuleHeader};
use crate::engine::gpu::host::RuleTable;
use crate::engine::shader::Shader;
use crate::life::{Marks, Rule, Table};

/// `neighbours` has the truth table's bits of the cells that are near.
pub(super) fn encode(rule: &Rule, marks: Marks, neighbours: usize) -> Encoding {
    let (method, file) = match marks {
        // History's states are the first seven of Super's.
        Marks::History | Marks::Super => ("Super", "bytes/super"),
        Marks::Investigator => ("Investigator", "bytes/investigator"),
    };
    let shader = Shader::new("bytes/step_near")
        .choose("next_state", file)
        .number("NEIGHBOURS", (neighbours & !Table::CENTRE) as u32);
    let step = rule.step_from(0);
    let table = RuleTable::Words((0..=Table::ALL_ALIVE).map(|cells| step.get(cells).into()).collect());
    Encoding { method, shader, header: RuleHeader::of(rule), table, stand_in: None }
}
