// The last kernel of every submission. Metal reports a failed submission as finished, so the host
// believes no result that does not come with this number.

struct Sentinel {
    number: u32,
}

@group(0) @binding(0) var<uniform> arguments: Sentinel;
@group(0) @binding(1) var<storage, read_write> status: Sentinel;

@compute @workgroup_size(1)
fn main() {
    status.number = arguments.number;
}
