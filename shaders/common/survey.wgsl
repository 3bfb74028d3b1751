// Brings the summaries of the changed tiles up to date, and reports to the host each tile whose
// need for neighbours has changed. This is all that the host learns of the cells while they run.

#import constants
#import common/dispatch
#import common/tiles
#import common/words
#import packing/summary

struct Arguments {
    // The pass that the cells are ready for.
    pass_number: u32,
    first_slot: u32,
    slot_count: u32,
    // Live cells need a neighbour that is within `sight` cells, and may soon need one within `margin`.
    sight: u32,
    margin: u32,
    // The entries that the host will read. A tile that finds no room stays dirty, for the next survey.
    report_room: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
// Each entry is a slot and its needs: nine bits for the neighbours within the margin, then nine for those in sight.
@group(0) @binding(6) var<storage, read_write> report: array<vec2u>;

// What `summarise_band` finds in one row of a summary's blocks.
struct Band {
    blocks: vec4u,
    // The first and last column, and row, with a live cell.
    across: vec2u,
    down: vec2u,
}

const NO_SPAN = vec2u(TILE, 0u);

fn joined(a: vec2u, b: vec2u) -> vec2u {
    return vec2u(min(a.x, b.x), max(a.y, b.y));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // After an earlier halt, the texture that is bound may be the wrong one.
    if invocation(id) >= arguments.slot_count || is_halted(arguments.pass_number - 1u) {
        return;
    }
    let slot = arguments.first_slot + invocation(id);
    if atomicExchange(&marks[slot].dirty, 0u) == 0u {
        return;
    }
    var population = 0u;
    var across = NO_SPAN;
    var down = NO_SPAN;
    for (var index = 0u; index < BANDS; index++) {
        let band = summarise_band(slot, index);
        summaries[slot].blocks[index] = band.blocks;
        population += (sum(band.blocks) & 0xffffu) + (sum(band.blocks) >> 16u);
        across = joined(across, band.across);
        down = joined(down, band.down);
    }
    summaries[slot].population = population;
    summaries[slot].extent = sum(vec4u(across.x, down.x, across.y, down.y) << vec4u(0u, 8u, 16u, 24u));
    let near = neighbours_near(across, down, arguments.margin) | (neighbours_near(across, down, arguments.sight) << 9u);
    let needs = select(0u, near, population != 0u);
    if needs != summaries[slot].needs {
        let entry = atomicAdd(&status.report_length, 1u);
        if entry < arguments.report_room {
            summaries[slot].needs = needs;
            report[entry] = vec2u(slot, needs);
        } else {
            mark_dirty(slot);
        }
    }
}
