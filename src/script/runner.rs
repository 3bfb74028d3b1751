//! Runs a script to its end, or stops it.
//!
//! A stop has three stages, which together take less than a second. First the API's functions fail, so that the script
//! can tidy up. Then its interpreter is interrupted. If that is stuck in a call of the C library, it is left behind
//! without its session.

use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::host::Host;
use super::runtime::{POLL, Runtime, Source};
use super::session::{Ending, Launch, Session, Stop};
use super::value::{ABORT, Failure};
use super::{api, lua, python};
use crate::editor::Description;
use crate::engine::Engine;
use crate::formats::{self, Language, Program};
use crate::life::{Progress, Rect};

const TIME_TO_TIDY_UP: Duration = Duration::from_millis(500);
const TIME_TO_END: Duration = Duration::from_millis(700);
/// Lua allows 200 nested calls through C, each of which may come through the binding.
const STACK_BYTES: usize = 32 << 20;

/// How a script has ended, and its last layer.
pub(crate) struct Finished {
    pub(crate) ending: Ending,
    /// The last text of `show`, `error` or `exit`.
    pub(crate) status: Option<String>,
    /// What `setclipstr` has left on the clipboard, which for many scripts is their result.
    pub(crate) clipboard_text: Option<String>,
    pub(crate) engine: Box<dyn Engine>,
    pub(crate) description: Description,
    pub(crate) selection: Option<Rect>,
}

/// It gives an ending alone if the script could not begin, or its last board is lost.
pub(crate) fn run(launch: Launch, host: Arc<dyn Host>) -> Result<Finished, Ending> {
    try_to_run(launch, host)
        .map_err(|Failure(cause)| if cause == ABORT { Ending::Stopped } else { Ending::Failed(cause) })
}

fn try_to_run(mut launch: Launch, host: Arc<dyn Host>) -> Result<Finished, Failure> {
    let temporary = tempfile::Builder::new().prefix("lifescope-script-").tempdir();
    let temporary = temporary.map_err(|cause| format!("no temporary folder could be made: {cause}"))?;
    let program = launch.program.clone();
    let source = source_of(&program, temporary.path(), launch.folders.own.as_deref());
    let source = source.map_err(|cause| format!("{}: {cause}", program.name()))?;
    if matches!(program, Program::Zip { .. }) {
        launch.folders.more_rules.push(source.folder.clone());
    }
    let stop = Stop { asked: launch.stop.clone(), forced: Progress::default() };
    let golly = launch.folders.golly.clone();
    let mut session = Session::new(launch, host.clone(), stop.clone(), &source.folder)?;
    session.named_folders.insert("temp".into(), temporary.path().into());
    if let Program::Zip { pattern: Some(pattern), .. } = &program {
        // As with any file that the user opens, it replaces only an empty board.
        if session.universe.summary()?.population > 0 {
            api::add_layer(&mut session)?;
        }
        api::open_pattern(&mut session, &temporary.path().join(pattern))?;
    }
    let memory_limit = session.memory_limit();
    let session = Mutex::new(Some(session));
    let temporary_folder = temporary.path().into();
    let runtime = Arc::new(Runtime { session, host, stop, memory_limit, temporary_folder, golly, interpret });

    let ending = supervise(&runtime, source)?;
    let session = runtime.session.lock().unwrap_or_else(PoisonError::into_inner).take();
    let mut session = session.ok_or(ABORT)?;
    let ending = match (ending, session.ending.take()) {
        (Ending::Failed(message), None) if runtime.stop.forced.check().is_ok() => Ending::Failed(message),
        (_, Some(own)) => own,
        _ if runtime.stop.asked.check().is_err() => Ending::Stopped,
        _ => Ending::Finished,
    };
    session.publish()?;
    let mut description = session.description();
    let Session { universe, layer, status, clipboard_text, .. } = session;
    description.about.name = layer.new_name.or(description.about.name);
    Ok(Finished {
        ending,
        status,
        clipboard_text,
        engine: universe.into_engine()?,
        description,
        selection: layer.selection,
    })
}

/// A text has no folder of its own, so it works in the user's, where what it writes is kept.
fn source_of(
    program: &Program,
    temporary: &Path,
    own_folder: Option<&Path>,
) -> Result<Source, Box<dyn std::error::Error>> {
    let (path, folder) = match program {
        Program::File(path) => (std::path::absolute(path)?, None),
        Program::Text { name, text } => {
            std::fs::write(temporary.join(name), text)?;
            (temporary.join(name), own_folder.filter(|folder| std::fs::create_dir_all(folder).is_ok()))
        }
        Program::Zip { path, script, .. } => {
            formats::unpack_zip(path, temporary)?;
            (temporary.join(script), None)
        }
    };
    std::fs::File::open(&path)?;
    let language = Language::of(&path).ok_or("a script's name ends in .lua or .py")?;
    let folder = folder.or(path.parent()).unwrap_or(temporary).into();
    Ok(Source { path, language, folder, depth: 0 })
}

fn interpret(runtime: &Arc<Runtime>, source: &Source) -> Ending {
    let outcome = match source.language {
        Language::Lua => lua::run(runtime, source),
        Language::Python => python::run(runtime, source),
    };
    match outcome {
        Ok(()) => Ending::Finished,
        Err(message) if message.contains(ABORT) => Ending::Stopped,
        Err(message) => Ending::Failed(message),
    }
}

fn supervise(runtime: &Arc<Runtime>, source: Source) -> Result<Ending, Failure> {
    let (sender, endings) = channel();
    let own = runtime.clone();
    let thread = std::thread::Builder::new().name("script".into()).stack_size(STACK_BYTES);
    thread.spawn(move || sender.send(interpret(&own, &source))).map_err(|cause| cause.to_string())?;
    let mut asked_at = None;
    loop {
        match endings.recv_timeout(POLL) {
            Ok(ending) => return Ok(ending),
            Err(RecvTimeoutError::Disconnected) => {
                return Ok(Ending::Failed("Lifescope has met a fault of its own".into()));
            }
            Err(RecvTimeoutError::Timeout) if runtime.stop.asked.check().is_ok() => continue,
            Err(RecvTimeoutError::Timeout) => {}
        }
        let waited = asked_at.get_or_insert_with(Instant::now).elapsed();
        if waited > TIME_TO_TIDY_UP {
            runtime.stop.forced.cancel();
        }
        if waited > TIME_TO_END {
            return Ok(Ending::Stopped);
        }
    }
}
