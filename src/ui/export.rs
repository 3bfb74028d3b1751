//! Pictures, animations and figures on their way to files, in the background.

use std::fmt::Write as _;
use std::path::PathBuf;
use std::sync::Arc;

use super::purpose::Purpose;
use super::tabs::Tab;
use crate::editor::Export;
use crate::engine::{Engine, EngineKind, EngineSetup};
use crate::formats::write_bytes;
use crate::life::{Progress, Start};
use crate::render::{ExportError, Look, Picture, Plan, Shots, Subject};

fn to_file(
    path: PathBuf,
    needs_cells: bool,
    make: impl FnOnce(&Start, &EngineSetup, &Progress) -> anyhow::Result<Vec<u8>> + Send + 'static,
) -> Export {
    let work = move |start: &Start, setup: &EngineSetup, progress: &Progress| {
        let written = make(start, setup, progress).and_then(|bytes| Ok(write_bytes(&path, &bytes)?));
        written.map_err(|error| format!("{} was not written: {error}", path.display()))?;
        Ok(Some(format!("Exported {}", path.display())))
    };
    Export { is_preview: false, needs_cells, work: Box::new(work) }
}

/// The job that writes this kind of file, if the tab has anything for it.
pub(super) fn of_tab(purpose: Purpose, path: PathBuf, tab: &Tab, look: Look) -> Option<Export> {
    match purpose {
        Purpose::Planned { plan, has_grid } => Some(planned(path, plan, look_for(&plan, has_grid, look))),
        Purpose::Csv => Some(csv(path, tab.status.samples.clone())),
        Purpose::CensusCsv => {
            let text = tab.findings.census.as_ref()?.csv(&tab.findings.census_rule);
            Some(to_file(path, false, move |_, _, _| Ok(text.into_bytes())))
        }
        _ => None,
    }
}

pub(super) fn png(path: PathBuf, picture: Picture) -> Export {
    to_file(path, false, move |_, _, _| {
        let mut png = Vec::new();
        picture.write_png(&mut png)?;
        Ok(png)
    })
}

/// The look of a planned picture. Only the view as it is has lines as wide as the screen's.
pub(super) fn look_for(plan: &Plan, has_grid: bool, window: Look) -> Look {
    let is_as_on_screen = matches!(plan.subject, Subject::View(_)) && plan.cell_size.is_none();
    Look { grid: has_grid, line_width: if is_as_on_screen { window.line_width } else { 1.0 }, ..window }
}

/// Works a plan out from the present generation on, with an engine of its own.
pub(super) fn arrange(
    plan: &Plan,
    look: Look,
    start: &Start,
    setup: &EngineSetup,
    progress: &Progress,
) -> Result<(Shots, Box<dyn Engine>), ExportError> {
    let mut engine = setup.engine(EngineKind::Auto)?;
    engine.load(start, progress)?;
    Ok((plan.arrange(engine.as_mut(), start.generation, look, setup, progress)?, engine))
}

fn planned(path: PathBuf, plan: Plan, look: Look) -> Export {
    to_file(path, true, move |start, setup, progress| {
        let (shots, mut engine) = arrange(&plan, look, start, setup, progress)?;
        Ok(shots.take(engine.as_mut(), &setup.gpu()?, progress, |_| {})?)
    })
}

fn csv(path: PathBuf, samples: Arc<Vec<(u64, u128)>>) -> Export {
    to_file(path, false, move |_, _, _| {
        let mut csv = String::from("generation,population\n");
        samples.iter().try_for_each(|(generation, population)| writeln!(csv, "{generation},{population}"))?;
        Ok(csv.into_bytes())
    })
}
