//! A pattern in a store, with the threads that advance it.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::collect::collect;
use super::convert::Converter;
use super::jump::{Jump, Worker};
use super::leaf::Stepper;
use super::measure;
use super::pool::Full;
use super::root::Root;
use super::shortcut::Shortcut;
use super::store::{NodeId, Store};
use crate::engine::contract::Summary;
use crate::engine::error::EngineError;
use crate::life::{Cells, Progress};

/// A stretch of work on one jump.
pub(super) struct Stretch<'a> {
    /// The jump is `2^exponent` generations long.
    pub(super) exponent: u32,
    /// Whether an alternating rule starts on its second step.
    pub(super) is_odd: bool,
    pub(super) deadline: Option<Instant>,
    /// The threads that may help the caller's, and how many of them should.
    pub(super) helpers: Option<(&'a rayon_core::ThreadPool, usize)>,
}

pub(super) enum Outcome {
    Finished,
    /// With about how much of the jump is done, from 0 to 1.
    Unfinished(f64),
    /// The memory limit leaves no room for a jump of this length.
    TooLong,
}

/// What the engine needs of its nodes, whatever their leaves are.
pub(super) trait Universe: Send + Sync {
    /// After a failure the cells are as they were.
    fn set_cells(&mut self, cells: &Cells, progress: &Progress) -> Result<(), EngineError>;
    fn cells(&mut self) -> Cells;
    fn summary(&mut self) -> Summary;
    fn count_squares(&self, level: u32) -> u64;
    /// Works on a jump. The cells change only when it is finished.
    fn work(&mut self, stretch: &Stretch<'_>) -> Result<Outcome, EngineError>;
    fn bytes(&self) -> u64;
    fn collections(&self) -> u64;
}

pub(super) struct Quadtree<S: Stepper> {
    store: Store<S::Leaf>,
    converter: Converter,
    root: Root,
    /// The first is that of the caller's thread.
    workers: Vec<Worker<S>>,
    stepper: S,
    shortcut: Option<Box<dyn Shortcut<S>>>,
    memory_limit: u64,
    collections: u64,
}

impl<S: Stepper> Quadtree<S> {
    pub(super) fn new(stepper: S, memory_limit: u64) -> Result<Self, EngineError> {
        Ok(Self {
            store: Store::new()?,
            converter: Converter::default(),
            root: Root::EMPTY,
            workers: vec![Worker::new(stepper.clone(), 0)],
            stepper,
            shortcut: None,
            memory_limit,
            collections: 0,
        })
    }

    pub(super) fn with_shortcut(self, shortcut: impl Shortcut<S> + 'static) -> Self {
        Self { shortcut: Some(Box::new(shortcut)), ..self }
    }

    fn shortcut_bytes(&self) -> u64 {
        self.shortcut.as_ref().map_or(0, |shortcut| shortcut.bytes())
    }

    /// A shortcut that remembers anything has a quarter of the memory.
    fn shortcut_limit(&self) -> u64 {
        if self.shortcut_bytes() == 0 { 0 } else { self.memory_limit / 4 }
    }

    /// An eighth of the memory is left to the converter.
    fn node_limit(&self) -> u64 {
        self.memory_limit - self.memory_limit / 8 - self.shortcut_limit()
    }

    /// Keeps the nodes of a stopped jump, and renumbers those in `unfinished`.
    fn collect(&mut self, unfinished: &mut Vec<NodeId>, keep_results: bool) {
        self.converter = Converter::default();
        self.workers.iter_mut().for_each(|worker| worker.reserves = Default::default());
        let before = self.store.bytes();
        let own = unfinished.len();
        unfinished.extend(self.shortcut.as_mut().map(|shortcut| shortcut.nodes_to_keep()).unwrap_or_default());
        collect(&mut self.store, &mut self.root.node, unfinished, keep_results);
        if let Some(shortcut) = &mut self.shortcut {
            shortcut.note_collection(&self.store, &unfinished.split_off(own));
        }
        self.collections += 1;
        log::debug!("HashLife collected its nodes from {before} bytes to {}", self.store.bytes());
    }

    /// Keeps only the pattern.
    fn collect_all(&mut self) {
        if let Some(shortcut) = &mut self.shortcut {
            shortcut.give_up(&self.store);
        }
        self.collect(&mut Vec::new(), false);
    }

    /// Tells whether there is room for more, in the store and in the shortcut.
    fn grow(&mut self) -> Result<bool, EngineError> {
        let limit = self.shortcut_limit();
        let has_room = self.shortcut.as_mut().map_or(Ok(true), |shortcut| shortcut.make_room(limit))?;
        Ok(self.store.make_room(self.node_limit())? && has_room)
    }

    /// Grows the store, or frees what it can: garbage, then remembered results, then the unfinished
    /// jump. Tells whether that jump can go on.
    fn make_room(&mut self) -> Result<bool, EngineError> {
        match self.grow() {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            // The system has less than the limit allows, so that is the limit from now on.
            Err(_) if self.store.bytes() < self.node_limit() / 2 => self.memory_limit = self.store.bytes(),
            Err(error) => return Err(error),
        }
        let limit = self.node_limit();
        let mut unfinished: Vec<NodeId> =
            self.workers.iter_mut().flat_map(|worker| worker.unfinished.drain(..)).collect();
        self.collect(&mut unfinished, true);
        if self.store.bytes() > limit / 2 {
            self.collect(&mut unfinished, false);
        }
        if self.store.bytes() <= limit / 8 * 7 && self.grow()? {
            return Ok(true);
        }
        self.collect_all();
        self.grow().map(|_| false)
    }

    /// The root after the jump, or `None` if time is up first.
    fn try_jump(&mut self, stretch: &Stretch<'_>) -> Result<Option<Root>, Full> {
        let longest = self.shortcut.as_mut().map_or(Duration::MAX, |it| it.prepare(&self.store, stretch.exponent));
        let deadline = [stretch.deadline, Instant::now().checked_add(longest)].into_iter().flatten().min();
        let threads = 1 + stretch.helpers.map_or(0, |(_, count)| count);
        while self.workers.len() < threads {
            self.workers.push(Worker::new(self.stepper.clone(), self.workers.len()));
        }
        self.workers.iter_mut().for_each(|worker| worker.unfinished.clear());
        let Some((own, others)) = self.workers[..threads].split_first_mut() else { return Ok(None) };
        // Light must not leave the middle half, which is all that a result covers.
        let level = self.root.level.max(stretch.exponent + 1) + 2;
        let padded = self.root.padded(level, &self.store, &mut own.reserves)?.node;
        let jump = &Jump {
            store: &self.store,
            exponent: stretch.exponent,
            is_odd: stretch.is_odd,
            deadline,
            has_company: threads > 1,
            must_stop: AtomicBool::new(false),
            is_full: AtomicBool::new(false),
        };
        let shortcut = self.shortcut.as_deref();
        let run = move |worker: &mut Worker<S>| {
            shortcut
                .and_then(|it| it.run(worker, jump, padded, level))
                .unwrap_or_else(|| worker.run(jump, padded, level))
        };
        let outcome = match stretch.helpers {
            None => run(own),
            Some((pool, _)) => pool.in_place_scope(|scope| {
                for worker in others {
                    // What a helper finds is in the nodes.
                    scope.spawn(move |_| drop(run(worker)));
                }
                run(own)
            }),
        };
        match outcome {
            Ok(node) => {
                own.unfinished.push(padded);
                Root { node, level: level - 1 }.trimmed(&self.store, &mut own.reserves).map(Some)
            }
            Err(_) if jump.is_full.load(std::sync::atomic::Ordering::Relaxed) => Err(Full),
            Err(_) => Ok(None),
        }
    }
}

impl<S: Stepper> Universe for Quadtree<S> {
    fn set_cells(&mut self, cells: &Cells, progress: &Progress) -> Result<(), EngineError> {
        // The second attempt has the room that the garbage took.
        for _ in 0..2 {
            let limit = self.node_limit();
            if let Some(root) =
                self.converter.import(&mut self.store, &mut self.workers[0].reserves, cells, limit, progress)?
            {
                self.root = root;
                return Ok(());
            }
            self.collect_all();
        }
        Err(EngineError::MemoryLimit(self.memory_limit))
    }

    fn cells(&mut self) -> Cells {
        self.converter.export(&self.store, self.root, self.memory_limit / 8)
    }

    fn summary(&mut self) -> Summary {
        if !self.converter.is_warm() {
            return measure::summary(&self.store, self.root);
        }
        let cells = self.cells();
        Summary { population: cells.population(), bounds: cells.bounds() }
    }

    fn count_squares(&self, level: u32) -> u64 {
        measure::count_squares(&self.store, self.root, level)
    }

    fn work(&mut self, stretch: &Stretch<'_>) -> Result<Outcome, EngineError> {
        let began = Instant::now();
        let outcome = self.try_jump(stretch);
        if let Some(shortcut) = &mut self.shortcut {
            shortcut.note_work(began.elapsed(), matches!(outcome, Ok(Some(_))));
        }
        match outcome {
            Ok(Some(root)) if root.level > Cells::MAX_LEVEL => Err(EngineError::PAST_THE_WORLD),
            Ok(Some(root)) => {
                self.root = root;
                Ok(Outcome::Finished)
            }
            Err(Full) if !self.make_room()? => Ok(Outcome::TooLong),
            _ => Ok(Outcome::Unfinished(self.workers[0].fraction)),
        }
    }

    fn bytes(&self) -> u64 {
        self.store.bytes() + self.shortcut_bytes()
    }

    fn collections(&self) -> u64 {
        self.collections
    }
}
