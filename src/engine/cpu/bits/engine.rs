//! The engine contract for bit planes.

use std::time::{Duration, Instant};

use super::batch::Batch;
use super::surface::{HEIGHT, WIDTH, places_over, places_under};
use super::tiles::MISSING;
use super::universe::{Stepper, Universe};
use super::{measure, transfer};
use crate::engine::circuit::Family;
use crate::engine::contract::{Engine, EngineKind, Occupancy, Summary, check_generation};
use crate::engine::counts::Counts;
use crate::engine::cpu::workers::Workers;
use crate::engine::error::EngineError;
use crate::engine::setup::EngineSetup;
use crate::engine::vectors::Vectors;
use crate::life::{Blend, Cells, LEAF_LEVEL, Node, Point, Progress, Rect, Rule, Seed, Start, View};

pub(in crate::engine::cpu) struct BitEngine {
    stepper: Stepper,
    universe: Universe,
    workers: Workers<Batch>,
    memory_limit: u64,
}

impl BitEngine {
    pub(in crate::engine::cpu) fn new(setup: &EngineSetup, rule: &Rule, family: Family) -> Self {
        Self {
            stepper: Stepper::new(rule, family, setup.kernel.vectors.unwrap_or_else(Vectors::widest)),
            universe: Universe::new(family, setup.main_memory_limit()),
            workers: Workers::new(setup.threads),
            memory_limit: setup.main_memory_limit(),
        }
    }

    pub(in crate::engine::cpu) fn occupancy(&self) -> Occupancy {
        let tiles = &self.universe.tiles;
        Occupancy {
            cells: tiles.count() * (WIDTH * HEIGHT) as u64,
            awake_cells: tiles.awake_count() * (WIDTH * HEIGHT) as u64,
            bytes: tiles.count() * tiles.bytes_per_tile(),
        }
    }

    /// Changes the rule if that leaves the tiles as they are, and tells whether it does.
    pub(in crate::engine::cpu) fn swap_rule(&mut self, rule: &Rule) -> bool {
        let fits = Family::of(rule) == Some(self.stepper.family) && rule.board() == self.rule().board();
        if fits {
            self.use_rule(rule, self.stepper.family);
        }
        fits
    }

    fn use_rule(&mut self, rule: &Rule, family: Family) {
        if *rule != self.stepper.rule {
            self.stepper = Stepper::new(rule, family, self.stepper.vectors);
            self.universe.forget_the_rule();
        }
    }

    /// The places of the tiles that `cells` may need, unless those are sure to be too many.
    fn places_for(&self, cells: &Cells) -> Result<Vec<Point>, EngineError> {
        // No tile lies on more than two leaves.
        let least = cells.count_squares(LEAF_LEVEL) / 2;
        self.universe.check_room(least.saturating_sub(self.universe.tiles.count().into()))?;
        Ok(transfer::places_of(cells))
    }

    /// The places of the present tiles that are within the bounds of `cells`.
    fn places_meeting(&self, cells: &Cells) -> Vec<Point> {
        let tiles = cells.bounds().into_iter().flat_map(|bounds| transfer::tiles_in(&self.universe.tiles, bounds));
        tiles.map(|(_, place)| place).collect()
    }

    fn blend_at(&mut self, places: &[Point], cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        let mut own = vec![[0; 64]; self.universe.tiles.planes];
        let mut given = own.clone();
        for &place in places {
            let number = self.universe.tiles.number_at(place);
            own.iter_mut().enumerate().for_each(|(index, plane)| *plane = *self.universe.tiles.plane(number, index));
            transfer::cut(cells, place, &mut given);
            transfer::blend_into(&mut own, &given, blend);
            self.universe.set_tile(&self.stepper.surface, place, &own)?;
        }
        Ok(())
    }
}

impl Engine for BitEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn rule(&self) -> &Rule {
        &self.stepper.rule
    }

    fn generation(&self) -> u64 {
        self.universe.generation
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        check_generation(start.generation)?;
        let family = Family::of(&start.rule)
            .ok_or_else(|| EngineError::Unsupported(format!("{} is no circuit on bit planes", start.rule)))?;
        if family.planes() == self.stepper.family.planes() {
            self.universe.clear();
        } else {
            self.universe = Universe::new(family, self.memory_limit);
        }
        self.use_rule(&start.rule, family);
        self.universe.generation = start.generation;
        let surface = &self.stepper.surface;
        let mut planes = vec![[0; 64]; self.universe.tiles.planes];
        if let Seed::Soup(soup) = start.seed
            && let Some(soup) = soup.within(start.rule.board().area()).filter(|soup| soup.uniform_cells().is_none())
        {
            let count = places_under(soup.area).area();
            self.universe.check_room(count)?;
            for (done, place) in (0..).zip(places_over(soup.area)) {
                progress.report(done, count as u64)?;
                planes[0] = self.stepper.vectors.run(
                    #[inline(always)]
                    || transfer::cut_soup(&soup, place),
                );
                self.universe.set_tile(surface, place, &planes)?;
            }
            return Ok(());
        }
        let cells = start.cells();
        for place in self.places_for(&cells)? {
            progress.check()?;
            transfer::cut(&cells, place, &mut planes);
            self.universe.set_tile(surface, place, &planes)?;
        }
        Ok(())
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        check_generation(target)?;
        let began = Instant::now();
        let is_late = || began.elapsed() >= budget;
        while self.generation() < target {
            self.universe.work(&self.stepper, target, &mut self.workers, is_late)?;
            if is_late() {
                break;
            }
        }
        Ok(())
    }

    fn unfinished_generations(&self) -> f64 {
        self.universe.unfinished_generations()
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        let cells = self.rule().admitted(cells);
        let places = match blend {
            Blend::Or | Blend::Xor => self.places_for(&cells)?,
            Blend::Erase => self.places_meeting(&cells),
            Blend::Keep => transfer::tiles_in(&self.universe.tiles, Rect::WORLD).map(|(_, place)| place).collect(),
        };
        let added = places.iter().filter(|&&place| self.universe.tiles.number_at(place) == MISSING);
        self.universe.check_room(added.count() as u128)?;
        self.universe.cancel_pass();
        self.blend_at(&self.places_meeting(erased), erased, Blend::Erase)?;
        self.blend_at(&places, &cells, blend)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        Ok(transfer::cells(&self.universe.tiles, area))
    }

    fn state_at(&mut self, cell: Point) -> Result<u8, EngineError> {
        Ok(transfer::state_at(&self.universe.tiles, cell))
    }

    fn copy_bytes(&self) -> u64 {
        let tiles = &self.universe.tiles;
        tiles.count() * (Node::BYTES + tiles.planes as u64 * Node::ROWS_BYTES)
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        Ok(measure::summary(&self.universe.tiles, self.stepper.vectors))
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        Ok(measure::state_counts(&self.universe.tiles))
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        if view.scale < measure::BLOCK_LEVEL {
            return counts.fill_from(&transfer::cells(&self.universe.tiles, view.area()), view, self.rule());
        }
        let palette = counts.palette(view, self.rule());
        counts.fill_with(view, |unit_shift| {
            let (blocks, colours) = measure::blocks(&self.universe.tiles, view, self.rule(), &palette);
            (blocks.iter().map(|&cells| cells.div_ceil(1 << unit_shift.min(63)) as u32).collect(), colours)
        })
    }
}
