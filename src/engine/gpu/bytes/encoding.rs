//! A rule as the kernel that steps it and the data that this reads.

use bytemuck::{Pod, Zeroable};

use crate::engine::gpu::host::RuleTable;
use crate::engine::shader::Shader;
use crate::life::Rule;

/// `Rule` in rule.wgsl, which explains its fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct RuleHeader {
    pub(super) reach: u32,
    pub(super) last_state: u32,
    pub(super) fills_empty_space: u32,
    pub(super) corner_is_odd: u32,
    pub(super) threshold_count: u32,
    pub(super) tap_count: u32,
    pub(super) rows: u32,
    pub(super) lead_rows: u32,
    pub(super) carried: [i32; 2],
    pub(super) first_entry: u32,
    pub(super) padding: u32,
}

impl RuleHeader {
    /// The parts that every rule has.
    pub(super) fn of(rule: &Rule) -> Self {
        let last_state = u32::from(rule.states()) - 1;
        Self { reach: rule.range(), last_state, fills_empty_space: rule.fills_empty_space().into(), ..Self::default() }
    }
}

pub(super) struct Encoding {
    /// For the kernel's name.
    pub(super) method: &'static str,
    pub(super) shader: Shader,
    pub(super) header: RuleHeader,
    pub(super) table: RuleTable,
    /// A rule of short range that the same kernel steps, if this one may not fit a self-check's board.
    pub(super) stand_in: Option<&'static str>,
}
