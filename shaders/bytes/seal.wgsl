// Ends a submission with a number that proves that it ran.

struct Arguments {
    sentinel: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(1) var<storage, read_write> status: Status;

@compute @workgroup_size(1)
fn main() {
    status.sentinel = arguments.sentinel;
}
