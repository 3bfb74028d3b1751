//! The window's handle on a document and its thread.

use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use super::mailbox::{Mailbox, Message, News};
use super::server::Server;
use super::viewing::Viewing;
use crate::editor::action::Action;
use crate::editor::document::work::{Closing, Document};
use crate::editor::event::Event;
use crate::editor::jobs::tasks::Export;
use crate::engine::EngineSetup;

/// Nothing here waits for the engine, except closing.
pub(crate) struct Worker {
    messages: Sender<Message>,
    mailbox: Mailbox,
    thread: Option<JoinHandle<()>>,
    viewing: Option<Viewing>,
    actions_sent: u64,
    actions_seen: u64,
}

impl Worker {
    /// `wake` is called whenever there is news.
    pub(crate) fn spawn(document: Document, wake: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        let (messages, inbox) = channel();
        let mailbox = Mailbox::default();
        let server = Server::new(document, mailbox.clone(), Box::new(wake));
        let thread = std::thread::Builder::new().name("editor".into()).spawn(move || server.serve(&inbox))?;
        Ok(Self { messages, mailbox, thread: Some(thread), viewing: None, actions_sent: 0, actions_seen: 0 })
    }

    fn send(&self, message: Message) {
        // If the thread is gone, its last news has said so.
        self.messages.send(message).ok();
    }

    pub(crate) fn act(&mut self, action: Action) {
        self.actions_sent += 1;
        self.send(Message::Act(action));
    }

    pub(super) fn set_shown(&mut self, is_shown: bool) {
        self.actions_sent += 1;
        self.send(Message::SetShown(is_shown));
    }

    pub(crate) fn view(&mut self, viewing: Viewing) {
        if self.viewing.replace(viewing) != Some(viewing) {
            self.send(Message::View(Box::new(viewing)));
        }
    }

    pub(crate) fn export(&self, export: Export) {
        self.send(Message::Export(export));
    }

    pub(super) fn release_device(&self) {
        self.send(Message::ReleaseDevice);
    }

    pub(crate) fn move_to_device(&self, setup: EngineSetup) {
        self.send(Message::NewDevice(setup));
    }

    pub(crate) fn news(&mut self) -> News {
        let mut news = std::mem::take(&mut *self.mailbox.open());
        self.actions_seen = self.actions_seen.max(news.actions_seen);
        if news.frame.is_some() {
            self.send(Message::Taken);
        }
        for frame in [&mut news.frame, &mut news.other_frame, &mut news.minimap] {
            frame.take_if(|frame| frame.counts.is_lost());
        }
        news
    }

    /// Whether the last status was written after every action so far had arrived.
    pub(crate) fn has_caught_up(&self) -> bool {
        self.actions_seen == self.actions_sent
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Only the first call counts.
    pub(super) fn begin_closing(&self, closing: Closing) {
        self.send(Message::Close(closing));
    }

    /// Waits for files to be written, and gives the events that nobody has seen.
    pub(crate) fn close(&mut self) -> Vec<Event> {
        self.begin_closing(Closing::Keep);
        self.thread.take().map(JoinHandle::join);
        self.news().events
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.close();
    }
}
