//! One measurement, and its line in the table.

use serde::Serialize;

/// One measurement.
#[derive(Clone, Default, Serialize)]
pub(super) struct Row {
    pub(super) case: String,
    /// The engine, or whatever else tells a case's rows apart.
    pub(super) variant: String,
    /// The work alone.
    pub(super) seconds: f64,
    pub(super) figure: f64,
    pub(super) unit: &'static str,
    /// The load, and for a dense soup its first passes too.
    pub(super) setup_seconds: Option<f64>,
    /// A run on a small board, which compiles and checks the kernels unless an earlier case has.
    pub(super) compile_seconds: Option<f64>,
    /// The stepping of a dense soup once it is set up. The figure is in `unit`.
    pub(super) steady_seconds: Option<f64>,
    pub(super) steady_generations: Option<u64>,
    pub(super) steady_figure: Option<f64>,
    /// While frames are drawn. Only new frames count.
    #[serde(rename = "generations_a_second")]
    pub(super) generations_per_second: Option<f64>,
    #[serde(rename = "frames_a_second")]
    pub(super) frames_per_second: Option<f64>,
    /// The same work from a file, as whole processes.
    pub(super) process_seconds: Option<f64>,
    pub(super) bgolly_seconds: Option<f64>,
    pub(super) times_bgolly: Option<f64>,
}

fn format_figure(figure: f64) -> String {
    if figure.abs() < 1e5 { format!("{figure:.1}") } else { format!("{figure:.2e}") }
}

impl std::fmt::Display for Row {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { case, variant, seconds, unit, .. } = self;
        let setup = self.setup_seconds.map(|seconds| format!("{seconds:.3}")).unwrap_or_default();
        let figure = format_figure(self.figure);
        let steady = self.steady_figure.map(format_figure).unwrap_or_default();
        write!(out, "{case:<13} {variant:<11}{setup:>8}{seconds:>9.3}{figure:>10}{steady:>10} {unit}")?;
        if let (Some(generations), Some(frames)) = (self.generations_per_second, self.frames_per_second) {
            write!(out, "; {frames:.1} new frames/s, {} generations/s", format_figure(generations))?;
        }
        if let (Some(ours), Some(theirs), Some(ratio)) = (self.process_seconds, self.bgolly_seconds, self.times_bgolly)
        {
            let pad = 16usize.saturating_sub(unit.len());
            write!(out, "{:pad$}{ours:>9.3}{theirs:>9.3}{ratio:>7.2}x", "")?;
        }
        Ok(())
    }
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
