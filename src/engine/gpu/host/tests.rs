//! The host with no engine round it.

use std::sync::Arc;
use std::time::Duration;

use super::batch::Queue;
use super::pipelines::Resource;
use super::{Kernel, Scheduler, Tiles, Tuning, download, load_cells};
use crate::engine::gpu::bytes::ByteProgram;
use crate::engine::{Engine, Gpu, ReferenceEngine, Shader};
use crate::life::{Progress, Rect, Soup, Start};

/// Each invocation steps a ring of 32 cells of its own under Wolfram's rule 90, and counts the rings that live on.
const RINGS: &str = "
#import common/dispatch

struct Status { sentinel: u32, alive: atomic<u32> }

@group(0) @binding(0) var<uniform> ring_count: u32;
@group(0) @binding(1) var<storage, read_write> status: Status;
@group(0) @binding(2) var<storage, read_write> rings: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) < ring_count {
        let ring = rings[invocation(id)];
        let next = ((ring << 1u) | (ring >> 31u)) ^ ((ring >> 1u) | (ring << 31u));
        rings[invocation(id)] = next;
        atomicAdd(&status.alive, u32(next != 0u));
    }
}";

#[test]
fn a_queue_runs_a_kernel_that_knows_nothing_of_tiles() {
    let queue = Queue::<[u32; 2]>::new(&Gpu::open(None).unwrap(), 1).unwrap();
    let shader = Shader::new("rings").module("rings", RINGS.into());
    let kernel = Kernel { name: "Rings".into(), shader, workgroup: 64, is_unchecked: false };
    let mut batch = queue.batch();
    let rings = batch.scratch_with("rings", &[0b100, u32::MAX, 1u32]).unwrap();
    let bound =
        queue.bind(&kernel, vec![(1, Resource::Storage(&queue.status)), (2, Resource::Storage(&rings))]).unwrap();
    batch.dispatch(&bound, &3u32, 3);
    let results = batch.read::<u32>(&rings, 3).unwrap();
    assert_eq!((results.items, results.status[1]), (vec![0b1010, 0, 1 << 31 | 2], 2));
}

#[test]
fn the_numbers_of_the_passes_never_run_out() {
    let gpu = Gpu::open(None).unwrap();
    let cells = Soup { area: Rect::centred(14, 14), density: 0.4, seed: 1 }.cells();
    let start = Start::new(cells, &"R1,C0,S2-3,B3".parse().unwrap(), 0);
    let program = ByteProgram::new(&start.rule, Tuning::new(&gpu, Default::default())).unwrap();
    let mut tiles = Tiles::new(&gpu, Arc::new(program), u64::MAX).unwrap();
    tiles.atlas.next_pass = (1 << 31) - 10;
    load_cells(&mut tiles, &start.cells(), &Progress::default()).unwrap();
    tiles.pace.begin(Duration::MAX);
    let passes = tiles.program.passes(1);
    let mut scheduler = Scheduler::new(&tiles, 0);
    let mut oracle = ReferenceEngine::default();
    oracle.load(&start, &Progress::default()).unwrap();
    for target in [15, 30] {
        scheduler.advance(&mut tiles, &passes, target, true).unwrap();
        oracle.advance(15).unwrap();
        assert_eq!(download(&mut tiles, Rect::WORLD).unwrap(), oracle.cells(Rect::WORLD).unwrap());
    }
    assert!(tiles.atlas.next_pass < 30);
}
