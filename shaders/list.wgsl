// A list of slots, as compact.wgsl fills it. Several passes share it in turn, each with its own length.

struct List {
    lengths: array<atomic<u32>, MAX_PASSES>,
    slots: array<u32>,
}

@group(0) @binding(7) var<storage, read_write> list: List;
