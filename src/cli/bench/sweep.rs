//! Looks for the GPU kernel's fastest shape.

use anyhow::{Result, anyhow};

use super::cases::Dense;
use super::conditions::Bench;
use super::dense::DenseTimer;
use super::row::Row;
use crate::cli::terminal::note;

/// The name in the table, the part that varies, its values, and other parts that go with them.
type Choice = (&'static str, &'static str, &'static [u32], &'static str);

const FOR_STRIPS: &[Choice] = &[
    ("generations", "generations", &[1, 2, 3, 4, 6, 8, 12, 16], ""),
    ("strip", "strip", &[16, 32, 64, 128], ""),
    ("workgroup", "workgroup", &[8, 32, 64, 128, 256], ""),
    ("unroll", "unroll", &[1, 2, 4], ""),
];
const FOR_TILES: &[Choice] = &[
    ("generations", "generations", &[4, 8, 12, 16], ""),
    ("workgroup", "workgroup", &[32, 64], ""),
    ("strip-kernel", "generations", &[4, 8], "strip=128,workgroup=64"),
];

impl Bench<'_> {
    /// Varies one part of the shape at a time, keeping the best so far by the steady figure.
    pub(super) fn sweep(&self, report: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        let gpu = self.setup.gpu()?;
        let side = if gpu.is_software() { 1 << 12 } else { 1 << 15 };
        let mut timer = DenseTimer::new(Dense { side, rule: "B3/S23", is_torus: true }, &self.setup)?;
        let mut best = self.setup.kernel.resolved(&gpu);
        let mut best_figure = None;
        let choices = if best.to_string().contains("strip=") { FOR_STRIPS } else { FOR_TILES };
        for &(case, part, values, others) in choices {
            let base = best;
            for value in values {
                let mut setup = self.setup.clone();
                let shape = format!("{base},{others},{part}={value}");
                setup.kernel = shape.parse().map_err(|cause: String| anyhow!(cause))?;
                let row = timer.time(&setup, self.args.runs)?;
                if row.steady_figure > best_figure {
                    best = setup.kernel;
                    best_figure = row.steady_figure;
                }
                report(Row { case: case.into(), variant: value.to_string(), ..row })?;
            }
        }
        note(format!("the fastest on a torus of side {side}: --kernel {best}"));
        Ok(())
    }
}
