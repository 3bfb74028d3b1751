//! The structs that the host shares with the kernels in `shaders/bytes`, where their fields are explained.

use bytemuck::{Pod, Zeroable};

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct TileRecord {
    pub(super) neighbours: [u32; 9],
    /// For each place in sight, 1 more than the number of its border cells' tile, or 0 if it has none.
    pub(super) borders: [u32; 9],
    pub(super) edges: [u8; 4],
    /// The last pass for which the host has woken it.
    pub(super) woken_until: u32,
    pub(super) lacks_tile_across_seam: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Status {
    /// The pass in which life came near a missing tile, or 0.
    pub(super) halted_after: u32,
    pub(super) awake: u32,
    pub(super) padding: u32,
    pub(super) sentinel: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct PassArguments {
    pub(super) rule: RuleHeader,
    pub(super) pass_number: u32,
    pub(super) wakes_until: u32,
    pub(super) is_odd_generation: u32,
    pub(super) first_slot: u32,
    pub(super) slot_count: u32,
    pub(super) strip_bits: u32,
}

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
    pub(super) padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct BorderWord {
    pub(super) index: u32,
    pub(super) sources: [u32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct SurveyArguments {
    pub(super) first_slot: u32,
    pub(super) slot_count: u32,
    pub(super) since_pass: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct TileSummary {
    pub(super) population: u32,
    pub(super) bounds: [u8; 4],
    pub(super) colour: [u8; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct DrawArguments {
    pub(super) size: [u32; 2],
    pub(super) row_length: u32,
    pub(super) scale: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct TileInView {
    pub(super) corner: [i32; 2],
    pub(super) slot: u32,
}
