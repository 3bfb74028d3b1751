//! Pictures, animations and figures on their way to files, in the background.

use std::fmt::Write as _;
use std::path::PathBuf;

use super::Overlay;
use crate::editor::Chore;
use crate::engine::{EngineKind, EngineSetup};
use crate::formats::write_bytes;
use crate::life::{Progress, Start};
use crate::render::{Film, Picture};

impl Overlay {
    fn export(
        &mut self,
        path: PathBuf,
        needs_cells: bool,
        make: impl FnOnce(&Start, &EngineSetup, &Progress) -> anyhow::Result<Vec<u8>> + Send + 'static,
    ) {
        let work = move |start: &Start, setup: &EngineSetup, progress: &Progress| {
            let written = make(start, setup, progress).and_then(|bytes| Ok(write_bytes(&path, &bytes)?));
            written.map_err(|error| format!("{} was not written: {error}", path.display()))?;
            Ok(format!("Exported {}", path.display()))
        };
        self.worker.do_chore(Chore { label: "Exporting", needs_cells, work: Box::new(work) });
    }

    pub(crate) fn save_picture(&mut self, path: PathBuf, picture: Picture) {
        self.export(path, false, move |_, _, _| {
            let mut png = Vec::new();
            picture.write_png(&mut png)?;
            Ok(png)
        });
    }

    /// Films the view from the present generation on, with an engine of its own.
    pub(super) fn export_gif(&mut self, path: PathBuf, frames: u64, step: u64) {
        let (camera, look) = (self.navigator.camera, self.look());
        self.export(path, true, move |start, setup, progress| {
            let mut engine = setup.engine(EngineKind::Auto)?;
            engine.load(start, progress)?;
            let generations: Vec<u64> =
                (0..frames).map(|frame| start.generation.saturating_add(frame.saturating_mul(step))).collect();
            Ok(Film::new(&setup.gpu()?, look).animate(engine.as_mut(), &generations, &camera, progress)?)
        });
    }

    pub(super) fn export_samples(&mut self, path: PathBuf) {
        let samples = self.status.samples.clone();
        self.export(path, false, move |_, _, _| {
            let mut csv = String::from("generation,population\n");
            samples.iter().try_for_each(|(generation, population)| writeln!(csv, "{generation},{population}"))?;
            Ok(csv.into_bytes())
        });
    }
}
