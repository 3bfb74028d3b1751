//! The host of a script that runs with no window.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::terminal::note;
use crate::editor::{Contents, Loan};
use crate::life::{Progress, Rect};
use crate::script::{FileQuestion, Host, LayerId, Question, Stream};

pub(super) struct Terminal {
    /// Until the script has taken it.
    loan: Mutex<Option<Loan>>,
    pub(super) answers: Mutex<VecDeque<String>>,
    pub(super) clipboard: Mutex<String>,
    /// Whether standard output is kept for the JSON or the board.
    pub(super) prints_to_errors: bool,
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
    /// The script finds this board, with no answers and an empty clipboard.
    pub(super) fn new(contents: Contents, selection: Option<Rect>) -> Self {
        let Contents { start: present, description, .. } = contents;
        let loan = Loan { present, description, selection, timeline: None, step: 1, paint_state: 1 };
        Self {
            loan: Mutex::new(Some(loan)),
            answers: Mutex::default(),
            clipboard: Mutex::default(),
            prints_to_errors: false,
        }
    }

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
