//! What the host gives the kernels and gets back, as their WGSL declares it.
//!
//! Each `…Arguments` is `Arguments` in the shader of that name, which explains its fields.

use bytemuck::{Pod, Zeroable};

/// The most passes in one submission.
pub(super) const MAX_PASSES: u32 = 512;
/// The size of `Marks` in tiles.wgsl.
pub(super) const MARKS_BYTES: u64 = 12;
/// The size of `Summary` in tiles.wgsl.
pub(super) const SUMMARY_BYTES: u64 = 144;
/// The size of `TileColours` in colour_sums.wgsl.
pub(super) const COLOUR_BYTES: u64 = 544;
/// The size of `palette` in colour_sums.wgsl.
pub(super) const PALETTE_BYTES: u64 = 2048;

macro_rules! shared_with_wgsl {
    ($($(#[$doc:meta])* struct $name:ident { $($field:ident: $type:ty),+ $(,)? })+) => {$(
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Pod, Zeroable)]
        pub(super) struct $name { $(pub(super) $field: $type),+ }
    )+};
}

shared_with_wgsl! {
    /// `Atlas` in atlas.wgsl.
    struct AtlasLayout { column_bits: u32, band_bits: u32, texture_bits: u32 }
    /// `Tile` in tiles.wgsl.
    struct TileRecord { neighbours: [u32; 9], edges: u32, x: [u32; 2], y: [u32; 2], missing: u32, border: u32 }
    /// In tiles.wgsl.
    struct Status { sentinel: u32, halt: u32, report_length: u32, awake: [u32; MAX_PASSES as usize] }

    /// For the stepping kernels and compact.wgsl, in pass.wgsl.
    struct PassArguments {
        rule: [u32; 12],
        pass_number: u32,
        turn: u32,
        generations: u32,
        starts_odd: u32,
        first: u32,
        count: u32,
        has_list: u32,
        counts_awake: u32,
        wakes_all: u32,
        alternates: u32,
        strip_bits: u32,
        invocations_per_tile: u32,
        step_workgroup: u32,
    }

    struct SurveyArguments { pass_number: u32, first_slot: u32, slot_count: u32, sight: u32, margin: u32, report_room: u32 }
    /// An entry of the report in survey.wgsl.
    struct ReportEntry { slot: u32, needs: u32 }

    struct InstallArguments { pass_number: u32, entry_count: u32 }
    /// `Entry` in install.wgsl.
    struct InstallEntry { record: TileRecord, slot: u32, is_new: u32 }

    struct EraseArguments { tile_count: u32 }
    struct RelocateArguments { first_slot: u32, slot_count: u32, earlier: AtlasLayout }

    struct TotalsArguments { slot_count: u32 }
    /// In totals.wgsl.
    struct Total { left: [u32; 2], top: [u32; 2], right: [u32; 2], bottom: [u32; 2], population: [u32; 2] }

    struct CountStatesArguments { first_slot: u32, slot_count: u32 }

    struct BlendArguments { tile_count: u32, board_only: u32, buffer_only: u32, both: u32 }
    struct UploadArguments { pass_number: u32, tile_count: u32 }
    struct SoupArguments { tiles: [u32; 4], edges: [i32; 4], first_slot: u32, slot_count: u32, key: u32, threshold: u32 }

    /// In border_jobs.wgsl.
    struct BorderArguments { pass_number: u32, job_count: u32, sight: u32 }
    /// `Job` in border_jobs.wgsl.
    struct BorderJob { slot: u32, index: u32, first_piece: u32, end_piece: u32 }
    /// `Piece` in border_jobs.wgsl.
    struct BorderPiece {
        area: [i32; 4],
        start: [i32; 2],
        rightward: [i32; 2],
        downward: [i32; 2],
        slot: u32,
        padding: u32,
    }

    struct SquaresArguments {
        x: [u32; 2],
        y: [u32; 2],
        size: [u32; 2],
        row_length: u32,
        shift: u32,
        slot_count: u32,
        task: u32,
        unit_shift: u32,
    }

    struct NearArguments {
        size: [u32; 2],
        skipped: [u32; 2],
        row_length: u32,
        grid_width: u32,
        scale: u32,
    }

    struct ColourSurveyArguments { first_slot: u32, slot_count: u32, last_pass_number: u32 }
}

impl Status {
    /// `halt` while nothing is wrong.
    pub(super) const RUNNING: u32 = u32::MAX;
}
