//! The standard streams, progress bars and Ctrl+C.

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

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(20);
const BAR_STEPS: u64 = 1000;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Writes a line to standard output. Unlike `println!`, it does not panic on a closed pipe.
pub(super) fn print(line: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{line}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => error.into(),
        _ => anyhow!("standard output: {}", remedy(&error)),
    })
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value)?)
}

/// Writes a line to standard error, without the control characters that a file could have put in it.
pub(super) fn note(line: impl Display) {
    // With standard error gone too, there is nobody left to tell.
    writeln!(io::stderr(), "{}", line.to_string().replace(char::is_control, " ")).ok();
}

pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(WriteError::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// From now on Ctrl+C cancels the work in hand. If that has not happened yet, another ends the program.
pub(super) fn catch_interrupts() {
    // Without a handler Ctrl+C still stops the program, only less gently.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(1);
        }
    })
    .ok();
}

/// Does `work` under a progress bar, if that takes a while and standard error is a terminal.
pub(super) fn with_progress<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    let (done, ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
            let bar = ProgressBar::new(BAR_STEPS).with_message(label);
            bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if INTERRUPTED.load(Relaxed) {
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
        if progress.check().is_err() {
            INTERRUPTED.store(false, Relaxed);
        }
        outcome
    })
}
