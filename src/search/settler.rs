//! The quick way with a soup, for two-state rules of range 1: it runs on a board of its own until that repeats.

use super::catalogue::{Cache, Catalogue, SpeciesId};
use super::clusters::Envelope;
use super::error::SearchError;
use super::general::{MAX_POPULATION, MAX_WORK};
use super::plan::Plan;
use super::ships::Ships;
use crate::engine::{Outgrown, PASS, SoupBoard};
use crate::life::{Point, Progress, Rect, SoupBits, Start, live_cells};

const MAX_PASSES: i64 = 1 << 13;
/// Ships are looked for after every so many passes.
const SHIP_INTERVAL: i64 = 16;
/// The cells are remembered for at least so many passes, or for a quarter of those so far, to see if they come back.
const LEAST_MEMORY: i64 = 32;

enum Stop {
    /// The soup needs the general way.
    GivesUp,
    Failed(SearchError),
}

impl From<Outgrown> for Stop {
    fn from(_: Outgrown) -> Self {
        Self::GivesUp
    }
}

impl From<SearchError> for Stop {
    fn from(error: SearchError) -> Self {
        Self::Failed(error)
    }
}

/// The board as it was before a pass.
#[derive(Default)]
struct Memory {
    /// `None` once a ship has been taken off or put back.
    pass: Option<i64>,
    fingerprint: u64,
    words: Vec<u64>,
}

/// One thread's. It allocates only for cells that it has not met before.
pub(super) struct Settler<'a> {
    plan: &'a Plan,
    catalogue: &'a Catalogue,
    progress: &'a Progress,
    placements: Vec<(u8, Point)>,
    soup_area: Rect,
    board: SoupBoard,
    passes: i64,
    ships: Ships,
    memory: Memory,
    envelope: Envelope,
    /// As the catalogue's, in the order in which the envelope gives the cells.
    clusters: Cache<Option<Box<[SpeciesId]>>>,
}

impl<'a> Settler<'a> {
    pub(super) fn new(plan: &'a Plan, catalogue: &'a Catalogue, board: SoupBoard, progress: &'a Progress) -> Self {
        let placements = plan.symmetry.placements(&plan.seed);
        Self {
            plan,
            catalogue,
            progress,
            soup_area: Rect::around(placements.iter().map(|&(_, cell)| cell)).unwrap_or(Rect::WORLD),
            placements,
            ships: Ships::new(board.another()),
            board,
            passes: 0,
            memory: Memory::default(),
            envelope: Envelope::new(&plan.rule),
            clusters: Cache::default(),
        }
    }

    /// Fills `objects`, and gives a generation from which the soup only repeats. `None` if it needs the general way.
    pub(super) fn settle(&mut self, soup: SoupBits, objects: &mut Vec<SpeciesId>) -> Result<Option<u64>, SearchError> {
        objects.clear();
        match self.run(soup, objects) {
            Ok(pass) => Ok(Some(pass as u64 * PASS as u64)),
            Err(Stop::GivesUp) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// A soup at a generation, which is rounded down to a pass. `None` if it outgrows the board.
    pub(super) fn replay(&mut self, soup: SoupBits, generation: u64) -> Option<Start> {
        self.load(soup).ok()?;
        while (self.passes as u64 + 1) * PASS as u64 <= generation {
            self.pass().ok()?;
            if self.passes % SHIP_INTERVAL == 0 {
                self.take_off_ships().ok()?;
            }
        }
        let mut cells: Vec<Point> = self.ships.cells_at(self.passes).collect();
        self.board.for_each_cell_in(self.board.used_area(), |cell| cells.push(cell));
        Some(Start::new(cells.into_iter().collect(), &self.plan.rule, self.passes as u64 * PASS as u64))
    }

    fn load(&mut self, soup: SoupBits) -> Result<(), Outgrown> {
        self.board.clear();
        self.ships.clear();
        self.passes = 0;
        self.board.set(live_cells(&self.placements, soup), self.soup_area, true)
    }

    #[inline]
    fn pass(&mut self) -> Result<(), Outgrown> {
        if self.ships.put_back_near(&mut self.board, self.passes)? {
            self.memory.pass = None;
        }
        self.passes += 1;
        self.board.pass()
    }

    fn take_off_ships(&mut self) -> Result<bool, SearchError> {
        self.ships.take_off(&mut self.board, self.passes, (self.plan, self.catalogue, self.progress))
    }

    fn run(&mut self, soup: SoupBits, objects: &mut Vec<SpeciesId>) -> Result<i64, Stop> {
        self.load(soup)?;
        let (since, period) = loop {
            let (since, period) = self.run_until_periodic()?;
            if self.do_ships_escape()? {
                break (since, period);
            }
        };
        self.envelope.trace(&mut self.board, period)?;
        while let Some(cluster) = self.envelope.next_cluster(&self.board) {
            let known = match self.clusters.get(cluster) {
                Some(known) => known,
                None => self.clusters.insert(cluster, self.catalogue.objects_in(cluster, self.plan, self.progress)?),
            };
            objects.extend_from_slice(known.as_ref().ok_or(Stop::GivesUp)?);
        }
        objects.extend(self.ships.objects());
        Ok(since)
    }

    /// Gives a pass from which the board repeats, and its period in passes.
    fn run_until_periodic(&mut self) -> Result<(i64, i64), Stop> {
        self.memory.pass = None;
        let mut next_memory = self.passes + LEAST_MEMORY;
        loop {
            self.pass()?;
            if self.board.is_asleep() {
                return Ok((self.passes - 1, 1));
            }
            if let Some(since) = self.memory.pass.filter(|_| self.is_as_remembered()) {
                return Ok((since, self.passes - since));
            }
            if self.passes % SHIP_INTERVAL != 0 {
                continue;
            }
            if self.take_off_ships()? {
                self.memory.pass = None;
            } else if self.passes >= next_memory {
                self.check_limits()?;
                self.remember();
                next_memory = self.passes + LEAST_MEMORY.max(self.passes / 4);
            }
            if self.passes >= MAX_PASSES {
                return Err(Stop::GivesUp);
            }
        }
    }

    /// Whatever settles here must do so within the limits of the general way too, or the engine would matter.
    fn check_limits(&self) -> Result<(), Stop> {
        let cells = 64 * self.board.words().map(<[u64]>::len).sum::<usize>() as u64;
        let is_within = cells <= MAX_POPULATION && cells * self.passes as u64 * PASS as u64 <= MAX_WORK;
        if is_within { Ok(()) } else { Err(Stop::GivesUp) }
    }

    fn remember(&mut self) {
        self.memory.pass = Some(self.passes);
        self.memory.fingerprint = self.board.fingerprint();
        self.memory.words.clear();
        self.board.words().for_each(|words| self.memory.words.extend_from_slice(words));
    }

    fn is_as_remembered(&self) -> bool {
        self.board.fingerprint() == self.memory.fingerprint && self.board.words().flatten().eq(&self.memory.words)
    }

    /// Follows the ships until they have left a board that repeats, or one of them is put back on it.
    fn do_ships_escape(&mut self) -> Result<bool, Stop> {
        let area = self.board.used_area();
        while !self.ships.have_left(area, self.passes) {
            for _ in 0..SHIP_INTERVAL / 2 {
                if self.ships.put_back_near(&mut self.board, self.passes)? {
                    return Ok(false);
                }
                if !self.board.is_asleep() {
                    self.board.pass()?;
                }
                self.passes += 1;
            }
            if self.passes >= MAX_PASSES {
                return Err(Stop::GivesUp);
            }
        }
        self.check_limits()?;
        Ok(true)
    }
}
