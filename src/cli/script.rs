//! `lifescope script`.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use super::args::ScriptArgs;
use super::output::{Output, check_usable, file_of, keep_elsewhere};
use super::run::{Bounds, Report};
use super::script_host::Terminal;
use super::source::Purpose;
use super::terminal::{catch_interrupts, note, print_json, with_interrupts};
use crate::editor::Contents;
use crate::engine::snapshot;
use crate::formats::{self, Program};
use crate::script::{self, Ending, Finished, Launch, Preferences, ScriptFolders};

#[derive(Serialize)]
struct ScriptReport {
    #[serde(flatten)]
    board: Report,
    selection: Option<Bounds>,
    status: Option<String>,
    clipboard: Option<String>,
}

fn first_board(args: &ScriptArgs) -> Result<Contents> {
    let source = &args.source;
    let contents = match source.source.is_some() || source.soup.is_some() {
        true => source.read(Purpose::Command)?.swap_remove(0),
        false => Contents::empty(source.rule()?.unwrap_or_default()),
    };
    let board = contents.start.rule.board();
    ensure!(args.select.is_none_or(|area| board.area().encloses(area)), "--select is outside the board {board}");
    Ok(contents)
}

pub(super) fn script(args: &ScriptArgs) -> Result<()> {
    let to_stdout = check_usable(args.output.as_deref(), args.json)?;
    let contents = first_board(args)?;
    args.output.as_deref().map(|path| Output::new(path, &contents, 0, args.lossy)).transpose()?;
    let read_text = |path: &Path| formats::read_text_file(path).with_context(|| path.display().to_string());
    let clipboard = args.clipboard.as_deref().map(read_text).transpose()?.unwrap_or_default();

    let description = &contents.description;
    let file_name = description.file.as_ref().and_then(|(path, _)| Some(path.file_name()?.to_string_lossy().into()));
    let layers = vec![file_name.or(description.about.name.clone()).unwrap_or("untitled".into())];
    let mut terminal = Terminal::new(contents, args.select);
    terminal.answers = Mutex::new(args.answer.clone().into());
    terminal.clipboard = Mutex::new(clipboard);
    terminal.prints_to_errors = args.json || to_stdout;
    let setup = args.engine.setup.setup();
    catch_interrupts();
    let began = Instant::now();
    let finished = with_interrupts(|stop| {
        let launch = Launch {
            program: Program::File(args.script.clone()),
            layers,
            current: 0,
            setup: setup.clone(),
            engine: args.engine.engine,
            folders: ScriptFolders::usual(&args.source.rules),
            preferences: Preferences::default(),
            stop: stop.clone(),
        };
        script::run(launch, Arc::new(terminal))
    });
    let mut finished = match finished {
        Ok(finished) => finished,
        Err(ending) => return check(&ending),
    };
    let seconds = began.elapsed().as_secs_f64();
    let saved = args.output.as_deref().map_or(Ok(()), |path| save(&mut finished, path, args.lossy));
    if args.json {
        let traffic = finished.engine.gpu_traffic();
        let board = Report::of(finished.engine.as_mut(), &setup, seconds, traffic, true)?;
        let selection = finished.selection.map(Bounds::from);
        print_json(&ScriptReport { board, selection, status: finished.status, clipboard: finished.clipboard_text })?;
    } else if let Some(text) = finished.clipboard_text {
        note("The script has left this on the clipboard:");
        text.lines().for_each(note);
    }
    match (check(&finished.ending), saved) {
        (Err(failure), Err(unsaved)) => Err(anyhow!("{failure}; {unsaved:#}")),
        (ended, saved) => ended.and(saved),
    }
}

fn check(ending: &Ending) -> Result<()> {
    match ending {
        Ending::Finished => Ok(()),
        Ending::Stopped => Err(anyhow!("the script was stopped")),
        Ending::Failed(message) => {
            // A traceback follows the line that names the place.
            let mut lines = message.lines();
            let first = lines.next().unwrap_or_default();
            lines.for_each(note);
            Err(anyhow!("{first}"))
        }
    }
}

/// The board of a script that has failed or was stopped is half done, so it replaces no file.
fn save(finished: &mut Finished, path: &Path, is_lossy: bool) -> Result<()> {
    let pattern = snapshot(finished.engine.as_mut())?.into_pattern(finished.description.about.clone());
    let contents =
        Contents { start: pattern.start(), description: finished.description.clone(), ..Contents::default() };
    let output = match finished.ending != Ending::Finished && file_of(path).is_some_and(|file| file.exists()) {
        true => Err(anyhow!("{} was not replaced", path.display())),
        false => Output::new(path, &contents, 0, is_lossy),
    };
    match output {
        Ok(output) => output.keeping_any_result().save(contents.start),
        Err(refusal) if pattern.cells.is_empty() => Err(refusal),
        Err(refusal) => Err(keep_elsewhere(refusal, path, &pattern, "")),
    }
}
