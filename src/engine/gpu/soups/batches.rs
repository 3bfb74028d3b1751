//! Sends batches of soups to the kernel, and reads what it has counted.

use std::collections::VecDeque;

use bytemuck::Zeroable;

use super::kernel::{Room, search_kernel};
use super::table::{ENTRIES, Entry, MAX_GPU_KINDS};
use crate::engine::contract::GpuTraffic;
use crate::engine::error::EngineError;
use crate::engine::gpu::host::{BoundKernel, Queue, Resource, Submitted};
use crate::engine::setup::EngineSetup;
use crate::engine::soups::Flight;
use crate::life::{Point, Rule, SoupBits};

/// A soup that takes longer would keep a card waiting at the end of its batch, and has seldom kept to the board.
const MAX_PASSES: u32 = 2048;

/// The sentinel, and then the count of each kind.
type Status = [u32; 128];

pub(crate) struct GpuSoups {
    queue: Queue<Status>,
    kernel: BoundKernel,
    /// The number of recipes, and the most passes for a soup.
    arguments: [u32; 2],
    table: Vec<Entry>,
    known: wgpu::Buffer,
    soup_bits: wgpu::Buffer,
    outcomes: wgpu::Buffer,
    under_way: VecDeque<Submitted>,
}

/// What has come of a batch.
pub(crate) struct CountedSoups {
    /// By kind.
    pub(crate) counts: [u32; MAX_GPU_KINDS],
    /// For each soup that was counted, a generation from which it only repeats, and a bit for each kind that it has.
    pub(crate) soups: Vec<Option<(u64, u128)>>,
}

impl GpuSoups {
    pub(crate) const MAX_BATCH: usize = 1 << 16;

    /// The rule must be one that a `SoupBoard` runs. `placements` has the cells that each bit of a soup makes alive.
    pub(crate) fn new(setup: &EngineSetup, rule: &Rule, placements: &[(u8, Point)]) -> Result<Self, EngineError> {
        let gpu = setup.gpu()?;
        let room = Room::within(&gpu.limits());
        let recipes = room.recipes(placements);
        // A soup that does not fit is given no time, and so comes back uncounted.
        let max_passes = if recipes.is_some() { MAX_PASSES } else { 0 };
        let recipes = recipes.unwrap_or_default();
        let queue = Queue::new(&gpu, 1)?;
        let known = queue.scratch("known clusters", (ENTRIES * size_of::<Entry>()) as u64)?;
        let recipe_buffer = queue.scratch("soup recipes", size_of_val(&recipes[..]) as u64)?;
        let soup_bits = queue.scratch("soups", (Self::MAX_BATCH * size_of::<SoupBits>()) as u64)?;
        let outcomes = queue.scratch("soup outcomes", (Self::MAX_BATCH * size_of::<[u32; 4]>()) as u64)?;
        queue.write(&recipe_buffer, 0, &recipes);
        let buffers = [&queue.status, &known, &recipe_buffer, &soup_bits, &outcomes].map(Resource::Storage);
        let kernel = search_kernel(rule, room, setup.kernel.is_software_on(&gpu));
        let kernel = queue.bind(&kernel, (1..).zip(buffers).collect())?;
        let arguments = [recipes.len() as u32, max_passes];
        let table = vec![Entry::zeroed(); ENTRIES];
        Ok(Self { queue, kernel, arguments, table, known, soup_bits, outcomes, under_way: VecDeque::new() })
    }

    /// From the next batch on, these cells count as objects of these kinds, if the kernel has room for them.
    /// The corner of their bounds is the origin. They must be a ship, or have a period that divides a pass.
    pub(crate) fn learn(&mut self, cells: &[Point], kinds: &[u8], flight: Option<Flight>) {
        if let Some(place) = Entry::new(cells, kinds, flight).and_then(|entry| entry.insert_in(&mut self.table)) {
            self.queue.write(&self.known, (place * size_of::<Entry>()) as u64, &self.table[place..=place]);
        }
    }

    /// Starts on a batch, after any that are under way.
    pub(crate) fn submit(&mut self, soups: &[SoupBits]) -> Result<(), EngineError> {
        assert!((1..=Self::MAX_BATCH).contains(&soups.len()));
        let count = soups.len() as u32;
        let mut batch = self.queue.batch();
        batch.write(&self.soup_bits, bytemuck::cast_slice(soups).to_vec());
        batch.encoder().clear_buffer(&self.queue.status, 0, None);
        let arguments = [count, self.arguments[0], self.arguments[1]];
        batch.dispatch(&self.kernel, &arguments, count * self.kernel.workgroup);
        self.under_way.push_back(batch.submit(Some((&self.outcomes, u64::from(count) * 16)))?);
        Ok(())
    }

    /// Waits for the oldest batch that is under way.
    pub(crate) fn receive(&mut self) -> Result<CountedSoups, EngineError> {
        let submitted = self.under_way.pop_front().expect("a batch is under way");
        let results = self.queue.wait::<[u32; 4]>(submitted)?;
        let outcome = |[generation, low, middle, high]: [u32; 4]| {
            let kinds = u128::from(low) | u128::from(middle) << 32 | u128::from(high) << 64;
            (generation != 0).then_some((generation.into(), kinds))
        };
        Ok(CountedSoups {
            counts: std::array::from_fn(|kind| results.status[kind + 1]),
            soups: results.items.into_iter().map(outcome).collect(),
        })
    }

    pub(crate) fn traffic(&self) -> GpuTraffic {
        *self.queue.traffic()
    }
}
