//! The speed of a soup search, from its first soup to its report.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};

use super::conditions::Bench;
use super::row::{Row, median};
use crate::engine::EngineKind;
use crate::life::{Progress, SoupSymmetry};
use crate::search::{Plan, Results, search};

const SOUPS: u64 = 100_000;
/// A software adapter is far slower than the CPU's own search, and a card needs more soups to get going.
const SOUPS_IN_SOFTWARE: u64 = 2000;
const SOUPS_ON_A_CARD: u64 = 2_000_000;
/// These are searched the general way too, with HashLife and the census, and the results must be equal.
const CHECKED_SOUPS: u64 = 256;

pub(super) fn life(bench: &Bench<'_>) -> Result<Vec<Row>> {
    time(bench, "B3/S23")
}

pub(super) fn hensel(bench: &Bench<'_>) -> Result<Vec<Row>> {
    time(bench, "B3/S2-i34q")
}

fn searched(plan: &Plan, soups: u64) -> Result<Results> {
    let mut results = Results::new(plan);
    search(&Plan { soups: 0..soups, ..plan.clone() }, &mut results, &Progress::default(), |_| Ok(()))?;
    Ok(results)
}

fn time(bench: &Bench<'_>, rule: &str) -> Result<Vec<Row>> {
    let usual = Plan::new(&rule.parse()?, SoupSymmetry::default(), "k_lifescope".into());
    let on = |engine| Plan { engine, setup: bench.setup.clone(), ..usual.clone() };
    let expected = searched(&on(EngineKind::HashLife), CHECKED_SOUPS)?;
    let mut one_thread = on(EngineKind::Cpu);
    one_thread.setup.threads = Some(NonZeroUsize::MIN);
    let on_gpu = if bench.setup.gpu()?.is_software() { SOUPS_IN_SOFTWARE } else { SOUPS_ON_A_CARD };
    let variants =
        [("one thread", one_thread, SOUPS), ("cpu", on(EngineKind::Cpu), SOUPS), ("gpu", on(EngineKind::Gpu), on_gpu)];
    let row = |(variant, plan, soups): (&str, Plan, u64)| {
        ensure!(searched(&plan, CHECKED_SOUPS)?.objects == expected.objects, "{variant} has counted other objects");
        let times = (0..bench.args.runs).map(|_| Ok(searched(&plan, soups)?.seconds));
        let seconds = median(times.collect::<Result<_>>()?);
        Ok(Row { variant: variant.into(), seconds, figure: soups as f64 / seconds, unit: "soups/s", ..Row::default() })
    };
    variants.into_iter().map(row).collect()
}
