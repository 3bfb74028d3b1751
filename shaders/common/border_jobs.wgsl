// The texels that hold border cells: copies, just outside a board, of the cells across its seams.

#import constants
#import common/atlas
#import common/tiles

struct Arguments {
    pass_number: u32,
    job_count: u32,
    // How far a pass looks.
    sight: u32,
}

struct Job {
    slot: u32,
    // That of a texel in plane 0. The job is for the same texel of every plane.
    index: u32,
    first_piece: u32,
    end_piece: u32,
}

// The jobs, and after them the pieces, a vector at a time.
@group(0) @binding(6) var<storage, read_write> plan: array<vec4u>;
// A slot's worth of texels for each tile that has border cells: those and the board's own cells together.
@group(0) @binding(7) var<storage, read_write> border_texels: array<vec4u>;
@group(0) @binding(0) var<uniform> arguments: Arguments;

fn job_at(index: u32) -> Job {
    let words = plan[index];
    return Job(words.x, words.y, words.z, words.w);
}

// A rectangle of border cells that all come from one tile. The host has folded the board's shape into these.
struct Piece {
    // Left, top, right and bottom in their own tile; the last two exclusive.
    area: vec4i,
    // The source of the top-left one, and how the source moves for a step right and a step down.
    start: vec2i,
    rightward: vec2i,
    downward: vec2i,
    slot: u32,
}

fn piece_at(index: u32) -> Piece {
    let first = arguments.job_count + 3u * index;
    let start = bitcast<vec4i>(plan[first + 1u]);
    let rest = plan[first + 2u];
    return Piece(bitcast<vec4i>(plan[first]), start.xy, start.zw, bitcast<vec2i>(rest.xy), rest.z);
}

fn first_border_texel(job: Job) -> u32 {
    return (tiles[job.slot].border - 1u) * SLOT_TEXELS;
}
