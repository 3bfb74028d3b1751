//! Tries each stepping kernel on a small board before it is trusted with the user's cells.

use super::GpuEngine;
use super::shaders::Kernel;
use super::shape::Shape;
use super::step_shader::StepKernel;
use crate::engine::{Engine, EngineError, ReferenceEngine};
use crate::life::{Board, Progress, Rect, Soup, Start, Topology};

/// The soup lies over the corner where four tiles meet.
const SOUP_SIDE: u64 = 10;

impl GpuEngine {
    /// Whether `kernel`, which is the next pass's, agrees with the reference engine.
    pub(super) fn passes_self_check(&self, kernel: StepKernel) -> Result<bool, EngineError> {
        if !self.checks_kernels {
            return Ok(true);
        }
        let gpu = &self.atlas.gpu;
        let verdict = gpu.pipelines.get(&gpu.device, Kernel::Step(kernel), self.shape.workgroup).verdict;
        if let Some(&passed) = verdict.get() {
            return Ok(passed);
        }
        let side = if kernel.walled { SOUP_SIDE + 4 } else { 0 };
        let board = Board::new(Topology::Walled, side, side).map_err(EngineError::Unsupported)?;
        let soup = Soup { area: Rect::centred(SOUP_SIDE, SOUP_SIDE), density: 0.45, seed: 3 };
        let start = Start::new(soup.cells(), &self.rule.on(board), self.generation % 2);
        let run = |engine: &mut dyn Engine| {
            engine.load(&start, &Progress::default())?;
            engine.advance(kernel.generations.into())?;
            engine.cells(Rect::WORLD)
        };
        let shape = Shape { generations: kernel.generations, ..self.shape };
        let mut scratch = Self { checks_kernels: false, ..Self::with_shape(gpu, shape, u64::MAX)? };
        let passed = run(&mut scratch)? == run(&mut ReferenceEngine::default())?;
        Ok(*verdict.get_or_init(|| passed))
    }

    /// The plainest kernel there is, unless that is the one that failed.
    pub(super) fn simpler_shape(&self) -> Result<Shape, EngineError> {
        let simplest = Shape { generations: 1, unroll: 1, ..self.shape };
        if simplest == self.shape { Err(EngineError::Untrustworthy(self.atlas.gpu.name())) } else { Ok(simplest) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::EngineSetup;
    use crate::life::Rule;

    fn engine_whose_driver_breaks_kernels_longer_than(generations: u32) -> (GpuEngine, Start) {
        let setup = EngineSetup::default();
        setup.gpu().unwrap().pipelines.miscompiles_above.set(generations).unwrap();
        let soup = Soup { area: Rect::centred(60, 60), density: 0.4, seed: 1 };
        let start = Start::new(soup.cells(), &Rule::default(), 0);
        let mut engine = GpuEngine::new(&setup).unwrap();
        engine.load(&start, &Progress::default()).unwrap();
        (engine, start)
    }

    #[test]
    fn a_wrong_kernel_gives_way_to_a_simpler_one() {
        let (mut engine, start) = engine_whose_driver_breaks_kernels_longer_than(1);
        let mut reference = ReferenceEngine::default();
        reference.load(&start, &Progress::default()).unwrap();
        engine.advance(50).unwrap();
        reference.advance(50).unwrap();
        assert_eq!(engine.shape.generations, 1);
        assert_eq!(engine.cells(Rect::WORLD), reference.cells(Rect::WORLD));
    }

    #[test]
    fn a_driver_that_is_always_wrong_never_touches_the_cells() {
        let (mut engine, start) = engine_whose_driver_breaks_kernels_longer_than(0);
        assert!(matches!(engine.advance(50), Err(EngineError::Untrustworthy(_))));
        assert_eq!((engine.generation(), engine.cells(Rect::WORLD).unwrap()), (0, start.cells()));
    }
}
