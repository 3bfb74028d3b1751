//! What the two bindings share: the way to the session, and what they need to start a script.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::api::Function;
use super::host::{Host, Stream};
use super::session::{Ending, Session, Stop};
use super::value::{ABORT, Arguments, Failure, Returned, Value, nothing};
use crate::formats::Language;
use crate::life::Cancelled;

/// How often a stop is looked for.
pub(super) const POLL: Duration = Duration::from_millis(10);
/// Scripts that open each other start an interpreter each time.
const MAX_DEPTH: usize = 16;

/// A script's file, and where it runs.
#[derive(Clone)]
pub(super) struct Source {
    pub(super) path: PathBuf,
    pub(super) language: Language,
    /// The working folder.
    pub(super) folder: PathBuf,
    /// How many scripts it is run from.
    pub(super) depth: usize,
}

pub(super) struct Runtime {
    /// It is taken away when the script has ended, or cannot be made to.
    pub(super) session: Mutex<Option<Session>>,
    pub(super) host: Arc<dyn Host>,
    pub(super) stop: Stop,
    pub(super) memory_limit: u64,
    pub(super) temporary_folder: PathBuf,
    /// The `Scripts` folder of an installed Golly.
    pub(super) golly: Option<PathBuf>,
    pub(super) interpret: fn(&Arc<Self>, &Source) -> Ending,
}

impl Runtime {
    pub(super) fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> Result<T, Failure>) -> Result<T, Failure> {
        work(self.session.lock().unwrap_or_else(PoisonError::into_inner).as_mut().ok_or(Cancelled)?)
    }

    pub(super) fn call(
        self: &Arc<Self>,
        (name, function): (&str, Function),
        values: Vec<Value>,
        caller: &Source,
    ) -> Returned {
        if let ("open", Some(Value::Text(file))) = (name, values.first())
            && let Some(language) = Language::of(Path::new(file))
        {
            let path = caller.folder.join(file);
            let folder = path.parent().unwrap_or(&caller.folder).into();
            return self.run_nested(&Source { path, language, folder, depth: caller.depth + 1 });
        }
        let returned = self.with_session(|session| {
            session.puts_off_stop |= name == "continue" && session.stop().check().is_err();
            let returned = session.stop().check().map_err(Failure::from).and_then(|()| {
                session.working_folder.clone_from(&caller.folder);
                function(session, &mut Arguments::new(values, caller.language))
            });
            // Python has no `continue`, so a stop is raised once there, and its `finally` can still tidy up.
            let is_raised = matches!(&returned, Err(Failure(message)) if message == ABORT);
            session.puts_off_stop |=
                caller.language == Language::Python && is_raised && session.stop().check().is_err();
            session.publish_if_automatic(matches!(name, "setcell" | "getcell"))?;
            returned
        });
        returned.map_err(|failure| failure.of_function(name))
    }

    fn run_nested(self: &Arc<Self>, source: &Source) -> Returned {
        if source.depth > MAX_DEPTH {
            return Err(format!("open: scripts have opened each other {MAX_DEPTH} times").into());
        }
        match (self.interpret)(self, source) {
            Ending::Finished => nothing(),
            Ending::Stopped => Err(Cancelled.into()),
            Ending::Failed(message) => Err(message.into()),
        }
    }

    /// Ends the script at once, with this ending.
    pub(super) fn end(&self, ending: Ending) {
        self.stop.asked.cancel();
        self.stop.forced.cancel();
        if let Some(session) = self.session.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
            session.ending = Some(ending);
        }
    }

    /// A reader that has had enough, such as `head`, stops the script.
    pub(super) fn write(&self, stream: Stream, bytes: &[u8]) {
        match self.host.write(stream, bytes) {
            Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => self.end(Ending::Stopped),
            Err(cause) => self.end(Ending::Failed(format!("the script's output was not written: {cause}"))),
            Ok(()) => {}
        }
    }

    /// Does `work`. From the time of a stop until the work has ended, another thread calls `interrupt` again and again.
    pub(super) fn watching_for_stop<T>(&self, mut interrupt: impl FnMut() + Send, work: impl FnOnce() -> T) -> T {
        let (is_working, ended) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    if self.stop.asked.check().is_err() {
                        interrupt();
                    }
                }
            });
            let result = work();
            drop(is_working);
            result
        })
    }

    /// The same, from the time that the script gets no more of it.
    pub(super) fn interruptibly<T>(&self, mut interrupt: impl FnMut() + Send, work: impl FnOnce() -> T) -> T {
        let interrupt_if_forced = || {
            if self.stop.forced.check().is_err() {
                interrupt();
            }
        };
        self.watching_for_stop(interrupt_if_forced, work)
    }
}
