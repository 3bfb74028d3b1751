//! Times the engines alone, and sweeps the GPU kernel's shapes.

use std::time::Instant;

use anyhow::{Result, anyhow, ensure};

use super::cases::{Stepping, soup};
use super::checks::check_samples;
use super::{Bench, Row, median};
use crate::cli::terminal::note;
use crate::engine::{Engine, EngineKind, EngineSetup, KernelShape};
use crate::life::{Progress, Rect, Start};

/// Enough for the GPU to meet, and compile, every kernel that a run needs.
const WARM_UP: u64 = 64;

fn timed_run(start: &Start, generations: u64, kind: EngineKind, setup: &EngineSetup) -> Result<(f64, Box<dyn Engine>)> {
    let mut engine = setup.engine(kind)?;
    engine.load(start, &Progress::default())?;
    let began = Instant::now();
    engine.advance(generations)?;
    Ok((began.elapsed().as_secs_f64(), engine))
}

impl Bench<'_> {
    pub(super) fn time_stepping(&self, work: &Stepping) -> Result<Vec<Row>> {
        let start = work.subject.start()?;
        timed_run(&soup(256, &start.rule), WARM_UP + work.generations % WARM_UP, EngineKind::Gpu, &self.setup)?;
        let mut times = vec![Vec::new(); work.engines.len()];
        for _ in 0..self.args.runs {
            for (&kind, times) in work.engines.iter().zip(&mut times) {
                let (seconds, mut engine) = timed_run(&start, work.generations, kind, &self.setup)?;
                let population = engine.summary()?.population;
                ensure!(population == work.population, "{kind} ends with {population} cells, not {}", work.population);
                times.push(seconds);
            }
        }
        let row = |(kind, seconds): (&EngineKind, f64)| Row {
            variant: kind.to_string(),
            seconds,
            figure: work.generations as f64 / seconds,
            unit: "generations/s",
            ..Row::default()
        };
        let mut rows: Vec<Row> = work.engines.iter().zip(times.into_iter().map(median)).map(row).collect();
        if self.has_golly {
            self.race(work, &start, &mut rows)?;
        }
        Ok(rows)
    }

    /// The runs are short, so that the soup stays dense and no tile sleeps.
    pub(super) fn time_torus(&self, side: u64, rule: &str, setup: &EngineSetup) -> Result<Row> {
        let on_torus = |side: u64| anyhow::Ok(soup(side, &format!("{rule}:T{side},{side}").parse()?));
        let generations = if side > 1 << 12 && setup.gpu()?.is_software() { 48 } else { 240 };
        timed_run(&on_torus(256)?, generations, EngineKind::Gpu, setup)?;
        let start = on_torus(side)?;
        let run = |_| {
            let (seconds, mut engine) = timed_run(&start, generations, EngineKind::Gpu, setup)?;
            check_samples(engine.as_mut(), &start).map(|()| seconds)
        };
        let seconds = median((0..self.args.runs).map(run).collect::<Result<_>>()?);
        let figure = Rect::centred(side, side).area() as f64 * generations as f64 / seconds;
        Ok(Row { variant: "gpu".into(), seconds, figure, unit: "cell updates/s", ..Row::default() })
    }

    /// Varies one part of the shape at a time, keeping the best so far.
    pub(super) fn sweep(&self, report: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        let gpu = self.setup.gpu()?;
        let side = if gpu.is_software() { 1 << 12 } else { 1 << 15 };
        let choices: [(&str, &[u32]); 4] = [
            ("generations", &[1, 2, 3, 4, 6, 8, 12, 16]),
            ("strip", &[16, 32, 64, 128]),
            ("workgroup", &[8, 32, 64, 128, 256]),
            ("unroll", &[1, 2, 4]),
        ];
        let mut best = (0.0, KernelShape::default().resolved(&gpu));
        for (part, values) in choices {
            let base = best.1;
            for value in values {
                let mut setup = self.setup.clone();
                setup.kernel = format!("{base},{part}={value}").parse().map_err(|cause: String| anyhow!(cause))?;
                let row = self.time_torus(side, "B3/S23", &setup)?;
                if row.figure > best.0 {
                    best = (row.figure, setup.kernel);
                }
                report(Row { case: part, variant: value.to_string(), ..row })?;
            }
        }
        note(format!("the fastest on a torus of side {side}: --kernel {}", best.1));
        Ok(())
    }
}
