//! A race between whole processes, ours and Golly's `bgolly`, on the same file.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::conditions::Bench;
use super::row::{Row, median};

pub(super) fn is_installed() -> bool {
    Command::new("bgolly").stdin(Stdio::null()).output().is_ok()
}

fn time(command: &mut Command) -> Result<(f64, Vec<u8>)> {
    let began = Instant::now();
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("{program} cannot be run"))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok((began.elapsed().as_secs_f64(), output.stdout))
}

/// What both programs are to do, and the population that it ends with.
pub(super) struct Course<'a> {
    pub(super) file: &'a Path,
    pub(super) generations: u64,
    pub(super) algorithm: &'a str,
    pub(super) population: u128,
}

impl Course<'_> {
    fn golly_command(&self, options: &[&str]) -> Command {
        let generations = self.generations.to_string();
        let mut command = Command::new("bgolly");
        command.args(["-a", self.algorithm, "-M", "4000", "-m", &generations, "-i", &generations]);
        command.args(options).arg(self.file);
        command
    }

    /// Counting takes bgolly time, so this run is not one of the timed ones.
    pub(super) fn population_in_golly(&self) -> Result<u128> {
        let text = String::from_utf8_lossy(&time(&mut self.golly_command(&[]))?.1).replace(',', "");
        let prefix = format!("{}: ", self.generations);
        let population = text.lines().find_map(|line| line.strip_prefix(&prefix)?.trim().parse().ok());
        population.context("bgolly printed no population to check against; --no-golly leaves it out")
    }
}

/// What is read of `run --json`.
#[derive(Deserialize)]
struct Report {
    population: u128,
    seconds: f64,
}

impl Bench<'_> {
    /// Fills in each row's whole-process times, and returns the part of each that went on stepping.
    /// The programs take turns, so that a busy machine slows them alike.
    pub(super) fn race(&self, course: &Course<'_>, rows: &mut [Row]) -> Result<Vec<f64>> {
        let mut theirs = Vec::new();
        let mut ours = vec![Vec::new(); rows.len()];
        let mut stepping = ours.clone();
        for _ in 0..self.args.runs {
            if self.has_golly {
                theirs.push(time(&mut course.golly_command(&["-q", "-q"]))?.0);
            }
            for (n, row) in rows.iter().enumerate() {
                let (seconds, json) = time(&mut self.own_command(course, &row.variant)?)?;
                let Report { population, seconds: stepping_seconds } = serde_json::from_slice(&json)?;
                ensure!(population == course.population, "the population is {population}, not {}", course.population);
                ours[n].push(seconds);
                stepping[n].push(stepping_seconds);
            }
        }
        let theirs = self.has_golly.then(|| median(theirs));
        for (row, ours) in rows.iter_mut().zip(ours.into_iter().map(median)) {
            row.process_seconds = Some(ours);
            row.bgolly_seconds = theirs;
            row.times_bgolly = theirs.map(|theirs| theirs / ours);
        }
        Ok(stepping.into_iter().map(median).collect())
    }

    fn own_command(&self, course: &Course<'_>, engine: &str) -> Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["run", "--json", "--generations", &course.generations.to_string(), "--engine", engine]);
        command.arg(course.file);
        command.args(self.setup.adapter.iter().map(|name| format!("--adapter={name}")));
        command.args(self.setup.memory_limit.map(|bytes| format!("--memory-limit={bytes}")));
        command.args(self.setup.threads.map(|threads| format!("--threads={threads}")));
        command.arg(format!("--kernel={}", self.setup.kernel));
        Ok(command)
    }
}
