//! `lifescope run`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::advance::{Advanced, Intervals, Stranded};
use super::args::RunArgs;
use super::output::{Output, check_usable, file_of};
use super::terminal::{catch_interrupts, note, print, print_json, printable};
use crate::engine::{Engine, EngineKind, EngineSetup, GpuTraffic, is_opening_a_gpu, snapshot};
use crate::life::{Rect, Start};

#[derive(Serialize)]
pub(super) struct Bounds {
    x: i64,
    y: i64,
    width: u64,
    height: u64,
}

impl From<Rect> for Bounds {
    fn from(area: Rect) -> Self {
        Self { x: area.left, y: area.top, width: area.width(), height: area.height() }
    }
}

#[derive(Serialize)]
pub(super) struct Report {
    generation: u64,
    population: u128,
    /// The cells in each state above 0 that has any.
    states: Option<BTreeMap<u8, u128>>,
    bounds: Option<Bounds>,
    rule: String,
    engine: String,
    adapter: Option<String>,
    seconds: f64,
    gpu: Option<GpuTraffic>,
}

impl Report {
    pub(super) fn of(
        engine: &mut dyn Engine,
        setup: &EngineSetup,
        seconds: f64,
        gpu: Option<GpuTraffic>,
        counts_states: bool,
    ) -> Result<Self> {
        let summary = engine.summary()?;
        Ok(Self {
            generation: engine.generation(),
            population: summary.population,
            states: if counts_states { count_states(engine) } else { None },
            bounds: summary.bounds.map(Bounds::from),
            rule: engine.rule().to_string(),
            engine: engine.kind().to_string(),
            adapter: (engine.kind() == EngineKind::Gpu).then(|| setup.gpu()).transpose()?.map(|gpu| gpu.name()),
            seconds,
            gpu,
        })
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "generation {}, population {}", self.generation, self.population)?;
        if let Some(Bounds { x, y, width, height }) = self.bounds {
            write!(out, ", {width} x {height} at ({x}, {y})")?;
        }
        let adapter = self.adapter.as_ref().map(|name| format!(" on {name}")).unwrap_or_default();
        write!(out, "; {} in {:.3} s with {}{adapter}", self.rule, self.seconds, self.engine)
    }
}

/// If the device is lost for good, the last checkpoint goes to the output file.
fn advance_or_save(
    start: &Start,
    args: &RunArgs,
    output: Option<&Output>,
    setup: EngineSetup,
    intervals: Intervals,
) -> Result<Advanced> {
    let run = Advanced::with_intervals(start, args.generations, args.common.engine.engine, setup, intervals);
    let stranded = run.as_ref().err().and_then(anyhow::Error::downcast_ref::<Stranded>);
    let Some((stranded, output)) = stranded.zip(output) else { return run };
    output.save(stranded.checkpoint.clone()).with_context(|| stranded.to_string())?;
    match args.output.as_deref().and_then(file_of) {
        Some(path) => Err(anyhow!("{stranded}; that generation is saved in {}", path.display())),
        None => run,
    }
}

pub(super) fn run(args: &RunArgs) -> Result<()> {
    let file = args.output.as_deref().and_then(file_of);
    let to_stdout = check_usable(args.output.as_deref(), args.common.json)?;
    let (document, setup) = args.common.prepare(false)?;
    let output = args.output.as_deref().map(|path| Output::new(path, &document, args.generations, args.lossy));
    let output = output.transpose()?;
    catch_interrupts();
    let mut run = advance_or_save(&document.start, args, output.as_ref(), setup, Intervals::default())?;
    drop(document);

    let traffic = run.gpu_traffic();
    let engine = run.engine.as_mut();
    if let Some(output) = output {
        output.save(snapshot(engine)?)?;
    }
    let report = Report::of(engine, &run.setup, run.seconds, traffic, args.common.json)?;
    let printed = match () {
        () if args.common.json => print_json(&report),
        () if to_stdout => Ok(()),
        () => print(printable(&report)),
    };
    // A stop matters more than a report that nobody was left to read.
    run.check_arrival().map_err(|stop| match file {
        Some(path) => anyhow!("{stop}; that generation is saved in {}", path.display()),
        None => stop,
    })?;
    if printed.is_ok() && is_opening_a_gpu() {
        exit_at_once();
    }
    printed
}

/// A count that cannot be made, as on a device that was just lost, does not fail the run.
fn count_states(engine: &mut dyn Engine) -> Option<BTreeMap<u8, u128>> {
    match engine.state_counts() {
        Ok(counts) => Some(counts.into_iter().collect()),
        Err(cause) => {
            note(format!("note: the states were not counted: {cause}"));
            None
        }
    }
}

/// Ends a run that has succeeded, without waiting for a driver that is still starting and is no longer needed.
/// Where that cannot be done safely it returns, and dropping the engine waits.
fn exit_at_once() {
    #[cfg(unix)]
    if std::io::Write::flush(&mut std::io::stdout()).is_ok() {
        // SAFETY: `_exit` runs none of the exit handlers, which would pull the driver from under its thread.
        unsafe { libc::_exit(0) }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use clap::Parser;

    use super::*;
    use crate::cli::args::{Arguments, Command};
    use crate::editor::Contents;
    use crate::engine::{Gpu, HashLife};
    use crate::life::Progress;

    #[test]
    fn a_run_whose_device_never_comes_back_saves_its_last_checkpoint() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("so-far.rle");
        let words = "lifescope run acorn -g 1e9 --engine gpu --output".split(' ').chain(path.to_str());
        let Some(Command::Run(args)) = Arguments::parse_from(words).command else { panic!("that is a run") };
        let gpu = Gpu::open(None).unwrap();
        gpu.lose_at_submission(40);
        let mut setup = EngineSetup::default().with_gpu(gpu);
        setup.adapter = Some("one that is gone".into());
        let document = Contents::new(crate::library::find("acorn").unwrap().pattern.clone(), None);
        let intervals = Intervals { slice: Duration::ZERO, checkpoint: Duration::ZERO, retry: Duration::ZERO };

        let output = Output::new(&path, &document, args.generations, false).unwrap();
        let message =
            advance_or_save(&document.start, &args, Some(&output), setup, intervals).err().unwrap().to_string();
        let saved = crate::formats::open(&path, &Default::default()).unwrap().pattern;
        assert!(saved.generation > 0 && message.starts_with(&format!("stopped at generation {}:", saved.generation)));
        let mut expected = HashLife::new(EngineSetup::DEFAULT_MEMORY_LIMIT, None);
        expected.load(&document.start, &Progress::default()).unwrap();
        expected.advance(saved.generation).unwrap();
        assert_eq!((saved.cells, saved.about), (expected.cells(Rect::WORLD).unwrap(), document.description.about));
    }
}
