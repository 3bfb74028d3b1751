//! The recursion on pairs of nodes, as one thread runs it. It stops, resumes and shares work as the plain one does.

use std::array::from_fn;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::heading::PERIOD;
use super::lanes::{Band, Lanes, add_square};
use super::layers::{Account, Answer, Layers, Pair};
use crate::engine::bit_set::set_bits;
use crate::engine::hashlife::bits::{Bits, SIDE};
use crate::engine::hashlife::jump::{Jump, Stopped, Worker, blocks_of_four};
use crate::engine::hashlife::pool::{Full, Item, Reserve};
use crate::engine::hashlife::square::{BitStepper, ROWS, deal, middle_of, rows_of};
use crate::engine::hashlife::store::{EMPTY, NodeId, Reserves, Store};
use crate::engine::vectors::Vectors;

const SQUARE_LEVEL: u32 = Store::<Bits>::SQUARE_LEVEL;
/// The lanes of a larger node would not fit their integers.
const MAX_LEVEL_WITH_LANES: u32 = 28;
/// A node's motion is 0 until it is known, then this, or else one more than the number of its lanes.
const STRAYS: u32 = u32::MAX;

/// The middle half of `node` after the jump, which is at least as long as a square's.
pub(super) fn run(
    layers: &Layers,
    worker: &mut Worker<BitStepper>,
    jump: &Jump<'_, Bits>,
    node: NodeId,
    level: u32,
) -> Result<NodeId, Stopped> {
    worker.begin();
    let mut runner = Runner {
        layers,
        worker,
        jump,
        answers: Reserve::default(),
        lanes: Reserve::default(),
        bands: Vec::new(),
        account: Account::default(),
    };
    let outcome = runner.results([[node, EMPTY]], level);
    jump.must_stop.store(true, Relaxed);
    let mut account = layers.account();
    account.worked_out += runner.account.worked_out;
    account.saved += runner.account.saved;
    drop(account);
    let [result] = outcome?;
    if runner.worker.is_helper {
        return Err(Stopped);
    }
    let merged = runner.merged(result, level - 1, &mut FxHashMap::default());
    merged.map_err(|Full| {
        runner.note_unfinished(&[[node, EMPTY]], &[result], 0, level);
        jump.stop_full()
    })
}

struct Runner<'a> {
    layers: &'a Layers,
    worker: &'a mut Worker<BitStepper>,
    jump: &'a Jump<'a, Bits>,
    answers: Reserve,
    lanes: Reserve,
    bands: Vec<Band>,
    account: Account,
}

impl Runner<'_> {
    #[inline(always)]
    fn results<const N: usize>(&mut self, pairs: [Pair; N], level: u32) -> Result<[Pair; N], Stopped> {
        let mut results = [[EMPTY; 2]; N];
        let mut unknown = (0..N).fold(0, |set, n| set | u32::from(pairs[n] != [EMPTY; 2]) << n);
        match self.work_out_each(&pairs, &mut results, &mut unknown, level) {
            Ok(()) => Ok(results),
            Err(stopped) => {
                self.note_unfinished(&pairs, &results, unknown, level);
                Err(stopped)
            }
        }
    }

    #[cold]
    fn note_unfinished(&mut self, pairs: &[Pair], results: &[Pair], unknown: u32, level: u32) {
        self.worker.unfinished.extend(pairs.as_flattened());
        let occupied = (0..pairs.len()).filter(|&n| pairs[n] != [EMPTY; 2]);
        let done = occupied.clone().filter(|n| unknown >> n & 1 == 0);
        self.layers.unfinished().extend(done.clone().map(|n| ((pairs[n], self.jump.tag(level)), results[n])));
        self.worker.fraction = ((done.count() as f64 + self.worker.fraction) / occupied.count() as f64).min(1.0);
    }

    /// Takes each pair out of `unknown` once it has its result.
    #[inline(always)]
    fn work_out_each<const N: usize>(
        &mut self,
        pairs: &[Pair; N],
        results: &mut [Pair; N],
        unknown: &mut u32,
        level: u32,
    ) -> Result<(), Stopped> {
        let (jump, answers) = (self.jump, &self.layers.answers);
        let questions = pairs.map(|pair| (pair, jump.tag(level)));
        let hashes = questions.each_ref().map(Answer::hash);
        set_bits(*unknown).for_each(|n| answers.prefetch_entry(hashes[n]));
        set_bits(*unknown).for_each(|n| answers.prefetch_item(hashes[n]));
        let mut numbers = [0; N];
        for n in set_bits(*unknown) {
            numbers[n] = answers.find(&questions[n], hashes[n], &mut self.answers).map_err(|Full| jump.stop_full())?;
        }
        let mut put_off = 0;
        while *unknown != 0 {
            let n = self.worker.choose(*unknown, put_off);
            let answer = answers.get(numbers[n]);
            results[n] = match answer.result() {
                Some(result) => result,
                None if answer.is_busy() && put_off >> n & 1 == 0 => {
                    put_off |= 1 << n;
                    continue;
                }
                None => {
                    if jump.is_worth_a_mark(level) {
                        answer.set_busy(true);
                    }
                    let result = self.work_out(pairs[n], level).inspect_err(|_| answer.set_busy(false))?;
                    answer.set_result(result);
                    results[n] = result;
                    *unknown &= !(1 << n);
                    self.worker.count_finished(jump)?;
                    result
                }
            };
            *unknown &= !(1 << n);
            put_off &= *unknown;
        }
        Ok(())
    }

    #[inline(never)]
    fn work_out(&mut self, pair: Pair, level: u32) -> Result<Pair, Stopped> {
        let (jump, store) = (self.jump, self.jump.store);
        let full = |Full| jump.stop_full();
        self.account.worked_out += 1.0;
        if level == SQUARE_LEVEL {
            return self.step_square(pair).map_err(full);
        }
        if self.are_apart(pair, level).map_err(full)? {
            let results = self.worker.results(jump, pair, level)?;
            if !pair.contains(&EMPTY) {
                // As one layer, each square along the streams would be new at each of its steps.
                let doublings = level - SQUARE_LEVEL + jump.exponent.min(level - 2) - (SQUARE_LEVEL - 2);
                self.account.saved += (1u64 << doublings) as f64;
            }
            return Ok(results);
        }
        let nine = self.in_each_layer(|layer, reserves| store.nine_squares(pair[layer], reserves)).map_err(full)?;
        let is_full_speed = jump.exponent >= level - 2;
        let halfway = self.results(nine, level - 1).inspect_err(|_| self.worker.stop_before_halfway(is_full_speed))?;
        self.finish(halfway, level).inspect_err(|_| {
            let fraction = self.worker.fraction;
            self.note_unfinished(&nine, &halfway, 0, level - 1);
            self.worker.fraction = fraction;
            self.worker.stop_after_halfway(is_full_speed);
        })
    }

    #[inline(always)]
    fn finish(&mut self, halfway: [Pair; 9], level: u32) -> Result<Pair, Stopped> {
        let (jump, store) = (self.jump, self.jump.store);
        let full = |Full| jump.stop_full();
        let four = |layer: usize| blocks_of_four(halfway.map(|pair| pair[layer]));
        let quadrants = if jump.exponent >= level - 2 {
            let four = self.in_each_layer(|layer, reserves| store.branches(&four(layer), reserves)).map_err(full)?;
            self.results(four, level - 1)?
        } else {
            self.in_each_layer(|layer, reserves| store.middles(&four(layer), level - 1, reserves)).map_err(full)?
        };
        let both = [0, 1].map(|layer| quadrants.map(|pair| pair[layer]));
        store.branches(&both, &mut self.worker.reserves).map_err(full)
    }

    #[inline(always)]
    fn in_each_layer<const N: usize>(
        &mut self,
        nodes: impl Fn(usize, &mut Reserves) -> Result<[NodeId; N], Full>,
    ) -> Result<[Pair; N], Full> {
        let first = nodes(0, &mut self.worker.reserves)?;
        let second = nodes(1, &mut self.worker.reserves)?;
        Ok(from_fn(|n| [first[n], second[n]]))
    }

    /// The base case steps both layers as one, and sorts the result by how its cells moved on the way.
    fn step_square(&mut self, pair: Pair) -> Result<Pair, Full> {
        let store = self.jump.store;
        let against = self.layers.heading.reversed();
        let stepper = &mut self.worker.stepper;
        let [first, second] = Vectors::widest().run(
            #[inline(always)]
            || {
                let [first, second] = pair.map(|node| store.quadrants(node));
                let leaves: [Bits; 4] = from_fn(|q| union(store, [first[q], second[q]]));
                let mut square = [0; ROWS];
                deal(leaves.each_ref(), &mut square);
                stepper.advance(&mut square, PERIOD as u32, false);
                let before = rows_of(&square);
                stepper.advance(&mut square, PERIOD as u32, false);
                let ships = against.flown(&against.ships(&before, &rows_of(&square)), 2);
                stepper.advance(&mut square, 2 * PERIOD as u32, false);
                let cells = middle_of(&square);
                let ships = Bits(from_fn(|y| (ships[y + SIDE / 2] >> (SIDE / 2)) as u32));
                [cells.zip(&ships, |cells, ships| cells & !ships), cells.zip(&ships, |cells, ships| cells & ships)]
            },
        );
        Ok([store.leaf(&first, &mut self.worker.reserves)?, store.leaf(&second, &mut self.worker.reserves)?])
    }

    /// Whether each layer moves along its own way, and no cell ever sees both.
    #[inline(always)]
    fn are_apart(&mut self, pair: Pair, level: u32) -> Result<bool, Full> {
        if level > MAX_LEVEL_WITH_LANES {
            return Ok(false);
        }
        let Some(first) = self.lanes_of(pair[0], 0, level)? else { return Ok(false) };
        let Some(second) = self.lanes_of(pair[1], 1, level)? else { return Ok(false) };
        Ok(self.layers.lanes.get(first).are_apart_from(self.layers.lanes.get(second), self.layers.heading))
    }

    /// The number of a node's lanes, if it moves along as the layer's ships do.
    #[inline(always)]
    fn lanes_of(&mut self, node: NodeId, layer: usize, level: u32) -> Result<Option<u32>, Full> {
        if node == EMPTY {
            return Ok(Some(0));
        }
        let known = &self.layers.motions.get(node as usize).0[layer];
        let mut motion = known.load(Acquire);
        if motion == 0 {
            motion = self.find_lanes(node, layer, level)?.map_or(STRAYS, |number| number + 1);
            known.store(motion, Release);
        }
        Ok((motion != STRAYS).then(|| motion - 1))
    }

    #[inline(never)]
    fn find_lanes(&mut self, node: NodeId, layer: usize, level: u32) -> Result<Option<u32>, Full> {
        let (layers, store) = (self.layers, self.jump.store);
        let axis = layers.heading;
        let quadrants = store.quadrants(node);
        if level == SQUARE_LEVEL {
            let headings = [axis, if layer == 0 { axis } else { axis.reversed() }];
            let leaves = quadrants.map(|leaf| store.cells_of(leaf));
            self.bands.clear();
            let moves_along = Vectors::widest().run(
                #[inline(always)]
                || add_square(leaves, headings, &mut self.worker.stepper, &mut self.bands),
            );
            if !moves_along {
                return Ok(None);
            }
        } else {
            if quadrants.iter().any(|&it| layers.motions.get(it as usize).0[layer].load(Relaxed) == STRAYS) {
                return Ok(None);
            }
            // Each 9 x 9 square lies within one of the nine.
            let mut numbers = [0; 9];
            for (number, part) in numbers.iter_mut().zip(store.nine_squares(node, &mut self.worker.reserves)?) {
                let Some(found) = self.lanes_of(part, layer, level - 1)? else { return Ok(None) };
                *number = found;
            }
            self.bands.clear();
            for (n, number) in (0..).zip(numbers) {
                let offset = axis.lane_of(n % 3, n / 3) << (level - 2);
                self.bands.extend(layers.lanes.get(number).bands().map(|band| band.map(|lane| lane + offset)));
            }
        }
        let lanes = Lanes::covering(&mut self.bands);
        debug_assert!(lanes != Lanes::zeroed());
        layers.lanes.find(&lanes, Lanes::hash(&lanes), &mut self.lanes).map(Some)
    }

    fn merged(&mut self, pair: Pair, level: u32, known: &mut FxHashMap<Pair, NodeId>) -> Result<NodeId, Full> {
        let store = self.jump.store;
        if pair.contains(&EMPTY) {
            return Ok(pair[0] | pair[1]);
        }
        if level < SQUARE_LEVEL {
            return store.leaf(&union(store, pair), &mut self.worker.reserves);
        }
        if let Some(&node) = known.get(&pair) {
            return Ok(node);
        }
        let [first, second] = pair.map(|node| store.quadrants(node));
        let mut quadrants = [EMPTY; 4];
        for (q, quadrant) in quadrants.iter_mut().enumerate() {
            *quadrant = self.merged([first[q], second[q]], level - 1, known)?;
        }
        let node = store.branch(quadrants, &mut self.worker.reserves)?;
        known.insert(pair, node);
        Ok(node)
    }
}

#[inline(always)]
fn union(store: &Store<Bits>, [first, second]: Pair) -> Bits {
    store.cells_of(first).zip(store.cells_of(second), |first, second| first | second)
}
