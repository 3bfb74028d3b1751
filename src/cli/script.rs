//! `lifescope script`.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use super::args::{ScriptArgs, misuse};
use super::output::{Output, check_usable, file_of, keep_elsewhere};
use super::run::{Bounds, Report};
use super::source::Purpose;
use super::terminal::{catch_interrupts, note, print_json, with_interrupts};
use crate::editor::{Contents, Loan};
use crate::formats::{self, Program};
use crate::life::{Pattern, Progress, Rect};
use crate::script::{
    self, Ending, FileQuestion, Finished, Host, Launch, LayerId, Preferences, Question, ScriptFolders, Stream,
};

#[derive(Serialize)]
struct ScriptReport {
    #[serde(flatten)]
    board: Report,
    selection: Option<Bounds>,
    status: Option<String>,
}

struct Terminal {
    /// Until the script has taken it.
    loan: Mutex<Option<Loan>>,
    answers: Mutex<VecDeque<String>>,
    clipboard: Mutex<String>,
    /// Whether standard output is kept for the JSON or the board.
    prints_to_errors: bool,
}

fn open<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The line is read on another thread, since a read cannot be interrupted. `None` at the end of the input.
fn read_line(stop: &Progress) -> Option<String> {
    let (sender, lines) = channel();
    std::thread::spawn(move || sender.send(io::stdin().lines().next()));
    loop {
        match lines.recv_timeout(Duration::from_millis(20)) {
            Err(RecvTimeoutError::Timeout) => stop.check().ok()?,
            line => return line.ok()??.ok(),
        }
    }
}

impl Terminal {
    fn answer(&self, prompt: &str, suggestion: &str, stop: &Progress) -> Option<String> {
        if let Some(answer) = open(&self.answers).pop_front() {
            return Some(if answer == "=" { suggestion.into() } else { answer });
        }
        prompt.lines().for_each(note);
        if !io::stdin().is_terminal() {
            note("note: that question was cancelled, since no --answer is left");
            return None;
        }
        if !suggestion.is_empty() {
            note(format!("(Enter alone gives {suggestion})"));
        }
        read_line(stop).map(|line| if line.is_empty() { suggestion.into() } else { line })
    }
}

impl Host for Terminal {
    fn borrow(&self, _: LayerId, _: &Progress) -> Result<Loan, String> {
        Ok(open(&self.loan).take().ok_or("there is only one board")?)
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if stream == Stream::Errors || self.prints_to_errors {
            return io::stderr().write_all(bytes);
        }
        let mut out = io::stdout().lock();
        out.write_all(bytes)?;
        out.flush()
    }

    fn show(&self, text: &str, _: bool) {
        text.lines().for_each(note);
    }

    fn ask(&self, question: Question, stop: &Progress) -> Option<String> {
        match question {
            Question::Note { text, .. } => {
                text.lines().for_each(note);
                Some(String::new())
            }
            Question::Text { prompt, suggestion, .. } => self.answer(&prompt, &suggestion, stop),
            Question::SaveChanges { title, text } => self.answer(&format!("{title}\n{text} (yes or no)"), "", stop),
            Question::File(FileQuestion { title, folder, name, .. }) => {
                // The script works in its own folder, and the user means a path from theirs.
                let path = self.answer(&title, &folder.join(name).to_string_lossy(), stop)?;
                Some(std::path::absolute(path).ok()?.to_string_lossy().into())
            }
        }
    }

    fn clipboard(&self, _: &Progress) -> String {
        open(&self.clipboard).clone()
    }

    fn set_clipboard(&self, text: String) {
        *open(&self.clipboard) = text;
    }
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
    let to_stdout = args.output.as_deref().is_some_and(|path| file_of(path).is_none());
    if to_stdout && args.json {
        misuse("--json and --output - both need standard output");
    }
    args.output.as_deref().and_then(file_of).map(check_usable).transpose()?;
    let contents = first_board(args)?;
    args.output.as_deref().map(|path| Output::new(path, &contents, 0, args.lossy)).transpose()?;
    let read_text = |path: &std::path::Path| formats::read_text_file(path).with_context(|| path.display().to_string());
    let clipboard = args.clipboard.as_deref().map(read_text).transpose()?.unwrap_or_default();

    let Contents { start: present, description, .. } = contents;
    let layers = vec![description.file.as_ref().and_then(|(path, _)| path.file_name()).map_or_else(
        || description.about.name.clone().unwrap_or("untitled".into()),
        |name| name.to_string_lossy().into(),
    )];
    let loan = Loan { present, description, selection: args.select, timeline: None, step: 1, paint_state: 1 };
    let terminal = Arc::new(Terminal {
        loan: Mutex::new(Some(loan)),
        answers: Mutex::new(args.answer.clone().into()),
        clipboard: Mutex::new(clipboard),
        prints_to_errors: args.json || to_stdout,
    });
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
        script::run(launch, terminal)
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
        print_json(&ScriptReport { board, selection: finished.selection.map(Bounds::from), status: finished.status })?;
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
fn save(finished: &mut Finished, path: &std::path::Path, is_lossy: bool) -> Result<()> {
    let (rule, generation) = (finished.engine.rule().clone(), finished.engine.generation());
    let about = finished.description.about.clone();
    let pattern = Pattern { cells: finished.engine.cells(Rect::WORLD)?, rule, generation, about };
    let contents =
        Contents { start: pattern.start(), description: finished.description.clone(), ..Contents::default() };
    let output = match finished.ending != Ending::Finished && file_of(path).is_some_and(|file| file.exists()) {
        true => Err(anyhow!("{} was not replaced", path.display())),
        false => Output::new(path, &contents, 0, is_lossy),
    };
    match output {
        Ok(output) => output.keeping_any_result().save(pattern.cells, pattern.rule, generation),
        Err(refusal) if pattern.cells.is_empty() => Err(refusal),
        Err(refusal) => Err(keep_elsewhere(refusal, path, &pattern, "")),
    }
}
