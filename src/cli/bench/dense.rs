//! Times the GPU on dense soups, with the steady stepping apart from the set-up.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::cases::Dense;
use super::checks::{check_corner, check_samples};
use super::row::{Row, median};
use super::subject::soup;
use crate::engine::{Engine, EngineKind, EngineSetup, Summary};
use crate::life::{Progress, Rect, Start};

/// How long a card should step steadily for one figure.
const STEADY_SECONDS: f64 = 0.3;
/// Whole passes of every length that a sweep tries. After the longest, tiles would begin to sleep.
const STEADY_GENERATIONS: [u64; 4] = [240, 480, 1008, 2064];
/// A board that a card steps in a blink is loaded and stepped again, up to this many times.
const MAX_ROUNDS: usize = 200;

#[derive(Clone, Copy)]
struct Stretch {
    generations: u64,
    seconds: f64,
}

impl Stretch {
    fn time(engine: &mut dyn Engine, generations: u64) -> Result<Self> {
        let began = Instant::now();
        engine.advance(generations)?;
        Ok(Self { generations, seconds: began.elapsed().as_secs_f64() })
    }
}

/// The times from one load.
struct Round {
    setup_seconds: f64,
    /// From the load to the end of the opening generations.
    opening_seconds: f64,
    steady: Stretch,
}

/// Times one soup, in any number of kernel shapes.
pub(super) struct DenseTimer {
    work: Dense,
    /// The generations that `seconds` and `figure` are for. On a card they are also the warm-up.
    opening: u64,
    /// By generation, the outcomes of the long runs that have been checked against the CPU.
    checked: HashMap<u64, Summary>,
}

impl DenseTimer {
    pub(super) fn new(work: Dense, setup: &EngineSetup) -> Result<Self> {
        let opening = if work.side > 1 << 12 && setup.gpu()?.is_software() { 48 } else { 240 };
        Ok(Self { work, opening, checked: HashMap::new() })
    }

    fn start(&self, side: u64) -> Result<Start> {
        let board = if self.work.is_torus { format!(":T{side},{side}") } else { String::new() };
        Ok(soup(side, &format!("{}{board}", self.work.rule).parse()?))
    }

    pub(super) fn time(&mut self, setup: &EngineSetup, runs: u32) -> Result<Row> {
        let began = Instant::now();
        let mut small = setup.engine(EngineKind::Gpu)?;
        small.load(&self.start(256)?, &Progress::default())?;
        small.advance(self.opening)?;
        drop(small);
        let compile_seconds = began.elapsed().as_secs_f64();

        let mut rounds = Vec::new();
        let mut steady = Vec::new();
        for _ in 0..runs {
            let mut total = Stretch { generations: 0, seconds: 0.0 };
            for turn in 0..MAX_ROUNDS {
                let round = self.round(setup, turn == 0)?;
                total.generations += round.steady.generations;
                total.seconds += round.steady.seconds;
                rounds.push(round);
                if total.seconds >= STEADY_SECONDS || setup.gpu()?.is_software() {
                    break;
                }
            }
            steady.push(total);
        }
        let cells = Rect::centred(self.work.side, self.work.side).area() as f64;
        let seconds = median(rounds.iter().map(|round| round.opening_seconds).collect());
        steady.sort_by(|a, b| (a.generations as f64 / a.seconds).total_cmp(&(b.generations as f64 / b.seconds)));
        let steady = steady[steady.len() / 2];
        Ok(Row {
            variant: "gpu".into(),
            seconds,
            figure: cells * self.opening as f64 / seconds,
            unit: "cell updates/s",
            compile_seconds: Some(compile_seconds),
            setup_seconds: Some(median(rounds.iter().map(|round| round.setup_seconds).collect())),
            steady_seconds: Some(steady.seconds),
            steady_generations: Some(steady.generations),
            steady_figure: Some(cells * steady.generations as f64 / steady.seconds),
            ..Row::default()
        })
    }

    fn round(&mut self, setup: &EngineSetup, is_first: bool) -> Result<Round> {
        let start = self.start(self.work.side)?;
        let began = Instant::now();
        let mut engine = setup.engine(EngineKind::Gpu)?;
        let engine = engine.as_mut();
        engine.load(&start, &Progress::default())?;
        let first = Stretch::time(engine, (self.opening / 3).min(48))?;
        let setup_seconds = began.elapsed().as_secs_f64();
        let warm = Stretch::time(engine, self.opening - first.generations)?;

        let is_long_enough = warm.seconds >= STEADY_SECONDS || setup.gpu()?.is_software();
        let steady = if is_long_enough { warm } else { self.step_on(engine, &start, warm)? };
        if is_long_enough {
            check_samples(engine, &start)?;
        } else if is_first {
            // The check of a long run covers one corner. This covers more, and leaves the card idle
            // only when nothing is being timed.
            engine.load(&start, &Progress::default())?;
            engine.advance(self.opening)?;
            check_samples(engine, &start)?;
        }
        Ok(Round { setup_seconds, opening_seconds: first.seconds + warm.seconds, steady })
    }

    /// Steps on for as long as the warm-up suggests, and checks the outcome.
    fn step_on(&mut self, engine: &mut dyn Engine, start: &Start, warm: Stretch) -> Result<Stretch> {
        let wanted = (STEADY_SECONDS * warm.generations as f64 / warm.seconds) as u64;
        let [.., longest] = STEADY_GENERATIONS;
        let generations = STEADY_GENERATIONS.into_iter().find(|&length| length >= wanted).unwrap_or(longest);
        let steady = Stretch::time(engine, generations)?;
        let summary = engine.summary()?;
        match self.checked.get(&engine.generation()) {
            Some(known) => ensure!(summary == *known, "one run ends with {summary:?}, and another with {known:?}"),
            None => {
                check_corner(engine, start)?;
                self.checked.insert(engine.generation(), summary);
            }
        }
        Ok(steady)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Blend, Cells};

    #[test]
    fn a_long_run_is_sized_by_its_warm_up_and_checked() {
        let setup = EngineSetup::default();
        for is_torus in [false, true] {
            let mut timer = DenseTimer::new(Dense { side: 256, rule: "B3/S23", is_torus }, &setup).unwrap();
            let start = timer.start(256).unwrap();
            let mut engine = setup.engine(EngineKind::Gpu).unwrap();
            let warm = Stretch { generations: 100, seconds: 0.1 };
            engine.load(&start, &Progress::default()).unwrap();
            assert_eq!(timer.step_on(engine.as_mut(), &start, warm).unwrap().generations, 480);
            engine.load(&start, &Progress::default()).unwrap();
            engine.edit(&Cells::filled(Rect::centred(50, 50)), Blend::Xor).unwrap();
            assert!(timer.step_on(engine.as_mut(), &start, warm).is_err());
        }
    }
}
