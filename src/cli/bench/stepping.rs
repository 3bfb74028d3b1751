//! Times the engines alone, on runs whose outcome is known.

use std::time::Instant;

use anyhow::{Result, ensure};

use super::cases::Stepping;
use super::conditions::Bench;
use super::golly::Course;
use super::row::{Row, median};
use super::subject::soup;
use crate::engine::{Engine, EngineKind, EngineSetup};
use crate::formats;
use crate::life::{Pattern, Progress, Start};

/// Enough for the GPU to meet, and compile, every kernel that a run needs.
const WARM_UP: u64 = 64;

struct Timed {
    engine: Box<dyn Engine>,
    load_seconds: f64,
    seconds: f64,
}

fn timed_run(start: &Start, generations: u64, kind: EngineKind, setup: &EngineSetup) -> Result<Timed> {
    let began = Instant::now();
    let mut engine = setup.engine(kind)?;
    engine.load(start, &Progress::default())?;
    let load_seconds = began.elapsed().as_secs_f64();
    let began = Instant::now();
    engine.advance(generations)?;
    Ok(Timed { engine, load_seconds, seconds: began.elapsed().as_secs_f64() })
}

impl Bench<'_> {
    pub(super) fn time_stepping(&self, work: &Stepping) -> Result<Vec<Row>> {
        let start = work.subject.start()?;
        timed_run(&soup(256, &start.rule), WARM_UP + work.generations % WARM_UP, EngineKind::Gpu, &self.setup)?;
        let mut times = vec![Vec::new(); work.engines.len()];
        for _ in 0..self.args.runs {
            for (&kind, times) in work.engines.iter().zip(&mut times) {
                let Timed { mut engine, load_seconds, seconds } =
                    timed_run(&start, work.generations, kind, &self.setup)?;
                let population = engine.summary()?.population;
                ensure!(population == work.population, "{kind} ends with {population} cells, not {}", work.population);
                times.push((load_seconds, seconds));
            }
        }
        let row = |(kind, times): (&EngineKind, Vec<(f64, f64)>)| {
            let (loads, runs) = times.into_iter().unzip();
            let seconds = median(runs);
            Row {
                variant: kind.to_string(),
                seconds,
                figure: work.generations as f64 / seconds,
                unit: "generations/s",
                setup_seconds: Some(median(loads)),
                ..Row::default()
            }
        };
        let mut rows: Vec<Row> = work.engines.iter().zip(times).map(row).collect();
        if self.has_golly && !work.golly_algorithm.is_empty() {
            let folder = tempfile::tempdir()?;
            let file = folder.path().join("case.rle");
            let pattern = Pattern { cells: start.cells(), rule: start.rule.clone(), ..Pattern::default() };
            formats::save(&file, &pattern, &Progress::default())?;
            let Stepping { generations, population, golly_algorithm, .. } = *work;
            self.race(&Course { file: &file, generations, algorithm: golly_algorithm, population }, &mut rows)?;
        }
        Ok(rows)
    }
}
