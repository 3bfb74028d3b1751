//! The engine that keeps cells as bits or as bytes, whichever their rule needs.

use std::time::Duration;

use super::bits::BitEngine;
use super::bytes::ByteEngine;
use crate::engine::circuit::Family;
use crate::engine::contract::{Engine, EngineKind, Occupancy, Summary, reload_under};
use crate::engine::counts::Counts;
use crate::engine::error::EngineError;
use crate::engine::setup::EngineSetup;
use crate::life::{Blend, Cells, Point, Progress, Rect, Rule, Start, View};

enum Packing {
    Bits(Box<BitEngine>),
    Bytes(Box<ByteEngine>),
}

pub(in crate::engine) struct CpuEngine {
    setup: EngineSetup,
    packing: Packing,
}

impl CpuEngine {
    pub(in crate::engine) fn new(setup: &EngineSetup) -> Self {
        let life = BitEngine::new(setup, &Rule::default(), Family::TwoStates);
        Self { setup: setup.without_gpu(), packing: Packing::Bits(Box::new(life)) }
    }

    pub(in crate::engine) fn occupancy(&self) -> Occupancy {
        match &self.packing {
            Packing::Bits(engine) => engine.occupancy(),
            Packing::Bytes(engine) => engine.occupancy(),
        }
    }

    fn inner(&self) -> &dyn Engine {
        match &self.packing {
            Packing::Bits(engine) => engine.as_ref(),
            Packing::Bytes(engine) => engine.as_ref(),
        }
    }

    fn inner_mut(&mut self) -> &mut dyn Engine {
        match &mut self.packing {
            Packing::Bits(engine) => engine.as_mut(),
            Packing::Bytes(engine) => engine.as_mut(),
        }
    }
}

impl Engine for CpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn rule(&self) -> &Rule {
        self.inner().rule()
    }

    fn generation(&self) -> u64 {
        self.inner().generation()
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        match (&self.packing, Family::of(&start.rule)) {
            (Packing::Bytes(_), Some(family)) => {
                self.packing = Packing::Bits(Box::new(BitEngine::new(&self.setup, &start.rule, family)));
            }
            (Packing::Bits(_), None) => self.packing = Packing::Bytes(Box::new(ByteEngine::new(&self.setup))),
            _ => {}
        }
        self.inner_mut().load(start, progress)
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        self.inner_mut().advance_toward(target, budget)
    }

    fn unfinished_generations(&self) -> f64 {
        self.inner().unfinished_generations()
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        self.inner_mut().erase_and_blend(erased, cells, blend)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        self.inner_mut().cells(area)
    }

    fn state_at(&mut self, cell: Point) -> Result<u8, EngineError> {
        self.inner_mut().state_at(cell)
    }

    fn copy_bytes(&self) -> u64 {
        self.inner().copy_bytes()
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        self.inner_mut().summary()
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        self.inner_mut().state_counts()
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        if let Packing::Bits(engine) = &mut self.packing
            && engine.swap_rule(rule)
        {
            return Ok(());
        }
        reload_under(self, rule)
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        self.inner_mut().draw(view, counts)
    }
}
