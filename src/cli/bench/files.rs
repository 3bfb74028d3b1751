//! Cases made from the user's own patterns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::conditions::Bench;
use super::golly;
use super::row::Row;
use crate::cli::terminal::{note, printable};
use crate::engine::{Engine, EngineKind, HashLife};
use crate::formats::{self, Format, ReadOptions};
use crate::life::{Pattern, Progress, parse_count};

const ENGINES: [EngineKind; 2] = [EngineKind::HashLife, EngineKind::Auto];

/// A file, and how far to run it.
pub(super) struct FileCase {
    path: PathBuf,
    generations: u64,
    /// At generation 0, since bgolly's goal counts from there.
    pattern: Pattern,
}

impl FileCase {
    /// Reads `FILE@GENERATIONS`, so that a bad file is found before anything is timed.
    pub(super) fn open(text: &str) -> Result<Self> {
        let (path, generations) = text.rsplit_once('@').context("a file is named as FILE@GENERATIONS")?;
        let generations = parse_count(generations).map_err(|cause| anyhow!("`{text}`: {cause}"))?;
        ensure!(generations > 0, "`{text}` has no generations to time");
        let loaded = formats::open(Path::new(path), &ReadOptions::default()).with_context(|| path.to_owned())?;
        loaded.notes.iter().for_each(|text| note(format!("note: {path}: {text}")));
        ensure!(loaded.pattern.rule.board().is_unbounded(), "{path}: HashLife runs on the unbounded plane only");
        let pattern = Pattern { cells: loaded.pattern.cells, rule: loaded.pattern.rule, ..Pattern::default() };
        Ok(Self { path: path.into(), generations, pattern })
    }

    /// A row for each of [`ENGINES`].
    pub(super) fn time(&self, bench: &Bench<'_>) -> Result<Vec<Row>> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let rows = self.race(bench).with_context(|| self.path.display().to_string())?;
        Ok(rows.into_iter().map(|row| Row { case: printable(&name), ..row }).collect())
    }

    fn race(&self, bench: &Bench<'_>) -> Result<Vec<Row>> {
        // Both programs read one copy.
        let is_macrocell = matches!(Format::of(&self.path), Ok((Format::Macrocell, _)));
        let folder = tempfile::tempdir()?;
        let file = folder.path().join(if is_macrocell { "case.mc" } else { "case.rle" });
        formats::save(&file, &self.pattern, &Progress::default())?;

        let mut course =
            golly::Course { file: &file, generations: self.generations, algorithm: "HashLife", population: 0 };
        course.population = match bench.has_golly {
            true => course.population_in_golly()?,
            false => self.population_on_one_thread(bench.setup.main_memory_limit())?,
        };
        let mut rows = ENGINES.map(|kind| Row { variant: kind.to_string(), unit: "generations/s", ..Row::default() });
        let stepping = bench.race(&course, &mut rows)?;
        for (row, seconds) in rows.iter_mut().zip(stepping) {
            row.seconds = seconds;
            row.figure = self.generations as f64 / seconds;
        }
        Ok(rows.into())
    }

    fn population_on_one_thread(&self, memory_limit: u64) -> Result<u128> {
        let mut engine = HashLife::on_one_thread(memory_limit);
        engine.load(&self.pattern.start(), &Progress::default())?;
        engine.advance(self.generations)?;
        Ok(engine.summary()?.population)
    }
}

/// How many times as fast as bgolly each engine is over all these rows.
pub(super) fn geometric_means(rows: &[Row]) -> BTreeMap<String, f64> {
    let mut logarithms: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for row in rows {
        if let Some(ratio) = row.times_bgolly {
            logarithms.entry(row.variant.clone()).or_default().push(ratio.ln());
        }
    }
    let mean = |values: Vec<f64>| (values.iter().sum::<f64>() / values.len() as f64).exp();
    logarithms.into_iter().map(|(engine, values)| (engine, mean(values))).collect()
}
