//! A race between whole processes, ours and Golly's `bgolly`, on the same file.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::cases::Stepping;
use super::{Bench, Row, median};
use crate::formats;
use crate::life::{Pattern, Progress, Start};

pub(super) fn is_installed() -> bool {
    Command::new("bgolly").stdin(Stdio::null()).output().is_ok()
}

fn time(command: &mut Command) -> Result<(f64, Vec<u8>)> {
    let (began, program) = (Instant::now(), command.get_program().to_string_lossy().into_owned());
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("{program} cannot be run"))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok((began.elapsed().as_secs_f64(), output.stdout))
}

impl Bench<'_> {
    /// Fills in each row's comparison. The programs take turns, so that a busy machine slows them alike.
    pub(super) fn race(&self, work: &Stepping, start: &Start, rows: &mut [Row]) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (file, generations) = (folder.path().join("case.rle"), work.generations.to_string());
        formats::save(&file, &Pattern { cells: start.cells(), ..Pattern::default() }, &Progress::default())?;
        let (mut ours, mut theirs) = (vec![Vec::new(); rows.len()], Vec::new());
        for _ in 0..self.args.runs {
            let options =
                ["-a", work.golly_algorithm, "-M", "2000", "-q", "-q", "-m", &generations, "-i", &generations];
            theirs.push(time(Command::new("bgolly").args(options).arg(&file))?.0);
            for (row, times) in rows.iter().zip(&mut ours) {
                let mut command = Command::new(std::env::current_exe()?);
                command.args(["run", "--json", "--generations", &generations, "--engine", &row.variant]).arg(&file);
                command.args(self.setup.adapter.iter().map(|name| format!("--adapter={name}")));
                command.args(self.setup.memory_limit.map(|bytes| format!("--memory-limit={bytes}")));
                let (seconds, json) = time(command.arg(format!("--kernel={}", self.setup.kernel)))?;
                let population = serde_json::from_slice::<serde_json::Value>(&json)?["population"].to_string();
                ensure!(
                    population == work.population.to_string(),
                    "the population is {population}, not {}",
                    work.population
                );
                times.push(seconds);
            }
        }
        let theirs = median(theirs);
        for (row, ours) in rows.iter_mut().zip(ours.into_iter().map(median)) {
            (row.process_seconds, row.bgolly_seconds, row.times_bgolly) =
                (Some(ours), Some(theirs), Some(theirs / ours));
        }
        Ok(())
    }
}
