// What the kernels of a pass are told, and when a pass is halted.

// As `RuleHeader`.
struct Rule {
    reach: i32,
    last_state: u32,
    fills_empty_space: u32,
    // The rest is for Larger than Life.
    corner_is_odd: i32,
    threshold_count: u32,
    tap_count: u32,
    // How far a cell looks up and down.
    rows: i32,
    // The rows that a running sum needs before its first right one.
    lead_rows: i32,
    // How often the sums one and two rows up count in a sum.
    carried: vec2i,
    padding: vec2u,
}

// As `PassArguments`.
struct Arguments {
    rule: Rule,
    pass_number: u32,
    // The last pass for which a change in this one wakes a tile.
    wakes_until: u32,
    is_odd_generation: u32,
    first_slot: u32,
    slot_count: u32,
    // A tile is cut into 2^strip_bits strips of rows.
    strip_bits: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(1) var<storage, read_write> status: Status;
// The last pass for which a kernel has woken each slot.
@group(0) @binding(2) var<storage, read_write> awake_until: array<atomic<u32>>;

// The pass that raises the flag goes on to its end, whichever invocations see it.
fn is_halted() -> bool {
    let last = atomicLoad(&status.halted_after);
    return last != 0u && last < arguments.pass_number;
}
