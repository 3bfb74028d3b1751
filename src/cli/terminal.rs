//! The standard streams, progress bars and interruptions.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::formats::{WriteError, remedy};
use crate::life::Progress;
use crate::signals::on_termination;

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(20);
const BAR_STEPS: u64 = 1000;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// `text` on one line, without the control characters that a file or its name could have put in it.
pub(super) fn printable(text: impl Display) -> String {
    let replace = |c: char| match c {
        _ if !c.is_control() => c,
        _ if c.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.to_string().chars().map(replace).collect()
}

/// Writes lines to standard output, with no control character but their ends. A name that might
/// hold a line's end goes through [`printable`] first.
pub(super) fn print(lines: impl Display) -> Result<()> {
    print_exactly(lines.to_string().split('\n').map(printable).collect::<Vec<_>>().join("\n"))
}

/// Writes text of our own to standard output. Unlike `println!`, it does not panic on a closed pipe.
pub(super) fn print_exactly(line: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{line}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => error.into(),
        _ => anyhow!("standard output: {}", remedy(&error)),
    })
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    // JSON lets DEL and the C1 controls stand in a string unescaped, but a terminal obeys them.
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    print_exactly(serde_json::to_string(value)?.chars().map(escape).collect::<String>())
}

/// Writes a line to standard error.
pub(super) fn note(line: impl Display) {
    // With standard error gone too, there is nobody left to tell.
    writeln!(io::stderr(), "{}", printable(line)).ok();
}

/// Writes each as a note on standard error.
pub(super) fn print_notes(notes: impl IntoIterator<Item = String>) {
    notes.into_iter().for_each(|text| note(format!("note: {text}")));
}

/// Whether the only fault is that the reader of standard output has had enough.
pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(WriteError::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) && !INTERRUPTED.load(Relaxed)
}

/// From now on Ctrl+C, SIGTERM and SIGHUP cancel the work in hand, and all work after it.
pub(super) fn catch_interrupts() {
    on_termination(|| INTERRUPTED.store(true, Relaxed));
}

/// Does `work` under a progress bar, if that takes a while and standard error is a terminal.
pub(super) fn with_progress<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    under_bar(Some(label), || INTERRUPTED.load(Relaxed), work)
}

/// [`with_progress`] for work that shows its progress itself.
pub(super) fn with_interrupts<T>(work: impl FnOnce(&Progress) -> T) -> T {
    under_bar(None, || INTERRUPTED.load(Relaxed), work)
}

/// [`with_progress`] for work that an interruption must not cancel, since it keeps what was reached.
pub(super) fn with_progress_to_the_end<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    under_bar(Some(label), || false, work)
}

fn under_bar<T>(label: Option<&'static str>, should_stop: fn() -> bool, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    let (done, ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
            let bar = label.map_or_else(ProgressBar::hidden, |label| ProgressBar::new(BAR_STEPS).with_message(label));
            bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if should_stop() {
                    progress.cancel();
                }
                if bar.elapsed() > PATIENCE {
                    bar.set_position((progress.fraction() * BAR_STEPS as f32) as u64);
                }
            }
            bar.finish_and_clear();
        });
        let outcome = work(progress);
        drop(done);
        outcome
    })
}

/// Sends the log to standard error if `LIFESCOPE_LOG` asks for it. A bare level is for Lifescope's
/// own messages, with the warnings of its libraries; anything else is a filter as `RUST_LOG` takes it.
pub(super) fn start_log() {
    let Ok(filter) = std::env::var("LIFESCOPE_LOG") else { return };
    let filter = filter.parse::<log::Level>().map_or(filter, |level| format!("warn,lifescope={level}"));
    let began = std::time::Instant::now();
    let mut builder = env_logger::Builder::new();
    builder.parse_filters(&filter).format(move |out, record| {
        let seconds = began.elapsed().as_secs_f64();
        writeln!(out, "{seconds:8.3} {:5} {}: {}", record.level(), record.target(), printable(record.args()))
    });
    builder.try_init().ok();
    log::info!("Lifescope {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
}
