//! The advancing that the commands begin with, which outlives a lost device.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::terminal::{note, with_progress};
use crate::engine::{
    Engine, EngineError, EngineKind, EngineSetup, GpuTraffic, ReferenceEngine, catch_quietly, check_generation,
    snapshot,
};
use crate::life::{Progress, Start};

const DEVICE_RETRIES: u32 = 3;

/// How often a run does what besides stepping.
#[derive(Clone, Copy)]
pub(super) struct Intervals {
    /// How long stepping goes on between two looks for an interruption.
    pub(super) slice: Duration,
    /// A long run on the GPU copies its cells to main memory this often, in case the device is lost.
    pub(super) checkpoint: Duration,
    /// The first wait for a lost device to come back.
    pub(super) retry: Duration,
}

impl Default for Intervals {
    fn default() -> Self {
        Self {
            slice: Duration::from_millis(100),
            checkpoint: Duration::from_secs(60),
            retry: Duration::from_millis(200),
        }
    }
}

/// A run whose device never came back, with the last state that main memory held.
#[derive(Debug, thiserror::Error)]
#[error("stopped at generation {}: {cause}", checkpoint.generation)]
pub(super) struct Stranded {
    cause: EngineError,
    pub(super) checkpoint: Start,
}

/// An engine that has been taken as far as it would go.
pub(super) struct Advanced {
    pub(super) engine: Box<dyn Engine>,
    pub(super) setup: EngineSetup,
    pub(super) seconds: f64,
    intervals: Intervals,
    /// That of the engines whose device was lost.
    lost_traffic: GpuTraffic,
    /// Why it stopped short, at a whole generation.
    stop: Option<EngineError>,
}

impl Advanced {
    pub(super) fn new(start: &Start, generations: u64, kind: EngineKind, setup: EngineSetup) -> Result<Self> {
        Self::with_intervals(start, generations, kind, setup, Intervals::default())
    }

    pub(super) fn with_intervals(
        start: &Start,
        generations: u64,
        kind: EngineKind,
        setup: EngineSetup,
        intervals: Intervals,
    ) -> Result<Self> {
        let target = start.generation.saturating_add(generations);
        check_generation(target)?;
        let mut run = Self {
            engine: setup.engine(kind)?,
            setup,
            seconds: 0.0,
            intervals,
            lost_traffic: GpuTraffic::default(),
            stop: None,
        };
        let mut checkpoint = start.clone();
        let mut outcome = Ok(());
        let mut was_on_card = false;
        for attempt in 0..=DEVICE_RETRIES {
            if let Err(cause) = &outcome {
                note(format!("note: {cause}; rebuilding it, and going on from generation {}", checkpoint.generation));
                was_on_card |= run.release_device();
                // After a reset, the driver can take seconds to come back.
                std::thread::sleep(intervals.retry * attempt.pow(3));
                outcome = run.reopen(kind, was_on_card && attempt < DEVICE_RETRIES);
            }
            outcome = outcome.and_then(|()| run.attempt(target, &mut checkpoint));
            match &outcome {
                Err(EngineError::DeviceLost(_)) => {}
                Err(EngineError::NoAdapter(_)) if attempt > 0 => {}
                _ => break,
            }
        }
        match outcome {
            Err(cause) if checkpoint.generation > start.generation => return Err(Stranded { cause, checkpoint }.into()),
            outcome => outcome?,
        }
        if let Some(Err(missing)) = run.setup.opened_gpu() {
            note(format!("note: running on the CPU alone, since {missing}"));
        }
        Ok(run)
    }

    /// Direct3D 12 cannot open a GPU again while any part of the lost device lives. Tells whether that was a card.
    fn release_device(&mut self) -> bool {
        let was_card = matches!(self.setup.opened_gpu(), Some(Ok(gpu)) if !gpu.is_software());
        self.lost_traffic = self.gpu_traffic().unwrap_or_default();
        let engine = std::mem::replace(&mut self.engine, Box::new(ReferenceEngine::default()));
        let fresh = self.setup.afresh();
        let setup = std::mem::replace(&mut self.setup, fresh);
        // The remains of a lost device may panic as they go.
        catch_quietly(|| drop((engine, setup))).ok();
        was_card
    }

    /// While a driver restarts only the software adapter is there, which a run that `needs_card` declines.
    fn reopen(&mut self, kind: EngineKind, needs_card: bool) -> Result<(), EngineError> {
        if self.setup.gpu()?.is_software() && needs_card {
            return Err(EngineError::NoAdapter("the graphics card is not back yet".into()));
        }
        self.engine = self.setup.engine(kind)?;
        Ok(())
    }

    /// Fails if it leaves no cells to read; a stop at a whole generation is only noted.
    fn attempt(&mut self, target: u64, checkpoint: &mut Start) -> Result<(), EngineError> {
        with_progress("Loading", |progress| self.engine.load(checkpoint, progress))?;
        self.stop = with_progress("Running", |progress| self.step(target, checkpoint, progress)).err();
        self.stop.take_if(|stop| matches!(stop, EngineError::DeviceLost(_))).map_or(Ok(()), Err)?;
        self.engine.summary().map(drop)
    }

    fn step(&mut self, target: u64, checkpoint: &mut Start, progress: &Progress) -> Result<(), EngineError> {
        let first = checkpoint.generation;
        let mut kept = Instant::now();
        while self.engine.generation() < target {
            let before = self.engine.generation();
            let began = Instant::now();
            progress.report(before - first + self.engine.unfinished_generations() as u64, target - first)?;
            let outcome = self.engine.advance_toward(target, self.intervals.slice);
            self.seconds += began.elapsed().as_secs_f64();
            outcome?;
            let is_affordable = (1..=self.setup.main_memory_limit() / 8).contains(&self.engine.copy_bytes());
            if kept.elapsed() > self.intervals.checkpoint && is_affordable && self.engine.generation() > before {
                *checkpoint = snapshot(self.engine.as_mut())?;
                kept = Instant::now();
            }
        }
        Ok(())
    }

    /// `None` if no GPU has stepped.
    pub(super) fn gpu_traffic(&self) -> Option<GpuTraffic> {
        let traffic = self.lost_traffic.plus(self.engine.gpu_traffic().unwrap_or_default());
        (traffic != GpuTraffic::default()).then_some(traffic)
    }

    /// Fails, saying where and why, if the run stopped short.
    pub(super) fn check_arrival(&self) -> Result<()> {
        let generation = self.engine.generation();
        match &self.stop {
            None => Ok(()),
            Some(EngineError::Cancelled(_)) => Err(anyhow!("interrupted at generation {generation}")),
            Some(cause) => Err(anyhow!("stopped at generation {generation}: {cause}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Gpu;

    #[test]
    fn a_run_survives_a_destroyed_device() {
        let gpu = Gpu::open(None).unwrap();
        let setup = EngineSetup::default().with_gpu(gpu.clone());
        gpu.destroy();
        let start = crate::library::find("r-pentomino").unwrap().pattern.start();
        let mut run =
            Advanced::new(&Start { rule: "B3/S23:T999,999".parse().unwrap(), ..start }, 1103, EngineKind::Auto, setup)
                .unwrap();
        run.check_arrival().unwrap();
        assert_eq!((run.engine.kind(), run.engine.summary().unwrap().population), (EngineKind::Cpu, 116));
    }
}
