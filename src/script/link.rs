//! The host of a script in the window: what its thread and the window's frames pass to each other.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::host::{Host, LayerId, Question, Stream, Update, Viewpoint};
use super::runtime::POLL;
use super::transcript::Transcript;
use crate::editor::Loan;
use crate::life::{Point, Progress};

/// A hidden window takes no updates, and must not hold the script up.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
const MAX_EVENTS: usize = 1000;

/// What the script waits for.
pub(crate) enum Request {
    Borrow(LayerId),
    Ask(Question),
    Clipboard,
}

pub(crate) enum Reply {
    Lent(Box<Loan>),
    Refused(String),
    /// `None` is Cancel.
    Text(Option<String>),
}

#[derive(Default)]
pub(crate) struct Shared {
    // From the script.
    pub(crate) update: Option<Update>,
    pub(crate) request: Option<Request>,
    /// With whether it is an error.
    pub(crate) status: (String, bool),
    pub(crate) transcript: Transcript,
    /// What has yet to go to the desktop's clipboard.
    pub(crate) copied: Option<String>,
    pub(crate) listens: bool,
    pub(crate) has_ended: bool,
    pub(crate) events_to_perform: VecDeque<String>,

    // From the window.
    pub(crate) viewpoints: Vec<(LayerId, Viewpoint)>,
    pub(crate) pointer: Option<Point>,
    events: VecDeque<String>,
    reply: Option<Reply>,

    /// The clipboard's text, while the user has had no chance to copy another.
    clipboard: Option<String>,
    /// The layers and the current one at the last update.
    arrangement: (Vec<LayerId>, LayerId),
    is_window_hidden: bool,
}

pub(crate) struct Link {
    shared: Mutex<Shared>,
    changed: Condvar,
    /// Asks for a frame.
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Link {
    pub(crate) fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { shared: Mutex::default(), changed: Condvar::new(), wake: Box::new(wake) }
    }

    pub(crate) fn open(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The views that the window had told of are from before it.
    pub(crate) fn take_update(&self) -> Option<Update> {
        let mut shared = self.open();
        let update = shared.update.take()?;
        shared.viewpoints.clear();
        shared.is_window_hidden = false;
        self.changed.notify_one();
        Some(update)
    }

    pub(crate) fn note_end(&self) {
        self.open().has_ended = true;
        (self.wake)();
    }

    pub(crate) fn reply(&self, reply: Reply) {
        self.open().reply = Some(reply);
        self.changed.notify_one();
    }

    pub(crate) fn send_event(&self, event: String) {
        let mut shared = self.open();
        shared.clipboard = shared.copied.clone();
        if shared.events.len() < MAX_EVENTS {
            shared.events.push_back(event);
        }
    }

    fn wait<'a>(&self, shared: MutexGuard<'a, Shared>) -> MutexGuard<'a, Shared> {
        self.changed.wait_timeout(shared, POLL).unwrap_or_else(PoisonError::into_inner).0
    }

    fn request(&self, request: Request, stop: &Progress) -> Option<Reply> {
        let mut shared = self.open();
        shared.reply = None;
        shared.request = Some(request);
        drop(shared);
        (self.wake)();
        let mut shared = self.open();
        while shared.reply.is_none() && stop.check().is_ok() {
            shared = self.wait(shared);
        }
        shared.request = None;
        shared.reply.take()
    }

    fn request_text(&self, request: Request, stop: &Progress) -> Option<String> {
        if let Some(Reply::Text(text)) = self.request(request, stop) { text } else { None }
    }
}

impl Host for Link {
    fn borrow(&self, layer: LayerId, stop: &Progress) -> Result<Loan, String> {
        match self.request(Request::Borrow(layer), stop) {
            Some(Reply::Lent(loan)) => Ok(*loan),
            Some(Reply::Refused(cause)) => Err(cause),
            _ => Err("the tab did not answer".into()),
        }
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.open().transcript.write(stream, bytes);
        (self.wake)();
        Ok(())
    }

    fn show(&self, text: &str, is_error: bool) {
        self.open().status = (text.into(), is_error);
        (self.wake)();
    }

    fn ask(&self, question: Question, stop: &Progress) -> Option<String> {
        let answer = self.request_text(Request::Ask(question), stop);
        self.open().clipboard = None;
        answer
    }

    fn clipboard(&self, stop: &Progress) -> String {
        let known = self.open().clipboard.clone();
        let text = known.or_else(|| self.request_text(Request::Clipboard, stop)).unwrap_or_default();
        self.open().clipboard.insert(text).clone()
    }

    fn set_clipboard(&self, text: String) {
        let mut shared = self.open();
        shared.copied = Some(text.clone());
        shared.clipboard = Some(text);
        drop(shared);
        (self.wake)();
    }

    fn has_window(&self) -> bool {
        true
    }

    fn update(&self, update: Update, stop: &Progress) {
        let mut shared = self.open();
        let arrangement = (update.layers.clone(), update.current);
        if update.wishes.is_empty() && arrangement == shared.arrangement {
            return;
        }
        shared.arrangement = arrangement;
        let began = Instant::now();
        while shared.update.is_some() && !shared.is_window_hidden && stop.check().is_ok() {
            shared.is_window_hidden = began.elapsed() > LONGEST_FRAME;
            shared = self.wait(shared);
        }
        shared.update.get_or_insert_default().absorb(update);
        drop(shared);
        (self.wake)();
    }

    fn viewpoint(&self, layer: LayerId) -> Option<Viewpoint> {
        let shared = self.open();
        let is_outdated = shared.update.as_ref().is_some_and(|update| update.moves_view_of(layer));
        shared.viewpoints.iter().find(|(own, _)| *own == layer && !is_outdated).map(|(_, viewpoint)| *viewpoint)
    }

    fn next_event(&self, listens: bool) -> Option<String> {
        let mut shared = self.open();
        shared.listens = listens;
        shared.events.pop_front()
    }

    fn perform_event(&self, event: String) {
        let mut shared = self.open();
        if shared.events_to_perform.len() < MAX_EVENTS {
            shared.events_to_perform.push_back(event);
        }
        drop(shared);
        (self.wake)();
    }

    /// Drawing tools ask in a loop with no pause of their own, which would take a whole core.
    fn pointer(&self) -> Option<Point> {
        std::thread::sleep(Duration::from_millis(1));
        self.open().pointer
    }
}
