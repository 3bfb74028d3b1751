//! `lifescope census`.

use anyhow::Result;
use serde::Serialize;

use super::advance::Advanced;
use super::args::CensusArgs;
use super::run::Bounds;
use super::terminal::{print, print_json, with_progress};
use crate::analysis::{self, Census};
use crate::engine::snapshot;
use crate::life::Rule;

#[derive(Serialize)]
pub(super) struct CensusReport {
    generation: u64,
    objects: Vec<Row>,
    unsettled_cells: u64,
}

#[derive(Serialize)]
struct Row {
    apgcode: Option<String>,
    name: Option<String>,
    kind: String,
    period: u64,
    moves: bool,
    /// Only where there is no apgcode.
    #[serde(skip_serializing_if = "Option::is_none")]
    rle: Option<String>,
    #[serde(skip)]
    label: String,
    count: u64,
    cells: u64,
    example: Bounds,
}

impl CensusReport {
    pub(super) fn new(census: &Census, rule: &Rule) -> Self {
        let rows = census.objects.iter().map(|object| Row {
            apgcode: object.apgcode.clone(),
            name: object.name(rule),
            kind: object.kind().to_string(),
            period: object.period,
            moves: object.moves,
            rle: object.rle(rule),
            label: object.label(),
            count: object.count,
            cells: object.cells,
            example: object.example.into(),
        });
        Self { generation: census.generation, objects: rows.collect(), unsettled_cells: census.unsettled_cells }
    }

    pub(super) fn table(&self) -> String {
        let rows = self
            .objects
            .iter()
            .map(|row| format!("{:>9}  {:<24} {}", row.count, row.name.as_deref().unwrap_or("-"), row.label));
        let unsettled =
            (self.unsettled_cells > 0).then(|| format!("{:>9}  cells that have not settled", self.unsettled_cells));
        let cells = self.objects.iter().map(|row| row.cells).sum::<u64>() + self.unsettled_cells;
        let title = format!("generation {}, population {cells}", self.generation);
        [title].into_iter().chain(rows).chain(unsettled).collect::<Vec<_>>().join("\n")
    }
}

pub(super) fn census(args: &CensusArgs) -> Result<()> {
    let (document, setup) = args.common.prepare(false)?;
    let limit = setup.main_memory_limit();
    let kind = analysis::engine_for(args.common.engine.engine, &document.start, &setup);
    let mut run = Advanced::new(&document.start, args.generations, kind, setup)?;
    drop(document);
    run.check_arrival()?;
    analysis::check_census_size(run.engine.summary()?.population, limit)?;
    let ash = snapshot(run.engine.as_mut())?;
    // The counting gets the engine's memory.
    drop(run);
    let census = with_progress("Counting", |progress| analysis::census(&ash, limit, progress))?;
    if args.csv {
        return print(census.csv(&ash.rule).trim_end());
    }
    let report = CensusReport::new(&census, &ash.rule);
    if args.common.json { print_json(&report) } else { print(report.table()) }
}
