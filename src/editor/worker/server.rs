//! A document's thread: it takes messages, works, draws and publishes, and sleeps when there is nothing to do.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::mailbox::{Mailbox, Message};
use super::minimap::Minimap;
use super::presenter::Presenter;
use super::viewing::Viewing;
use crate::editor::action::Action;
use crate::editor::document::work::{Closing, Document};
use crate::engine::{EngineError, Frame};

#[derive(Default)]
struct Frames {
    board: Option<Frame>,
    other: Option<Frame>,
    minimap: Option<Frame>,
}

pub(super) struct Server {
    document: Document,
    /// They hold textures, so they exist only while the document is shown.
    drawers: Option<(Presenter, Minimap)>,
    viewing: Option<Viewing>,
    /// One that could not be drawn, to be tried again after the next action.
    failed_viewing: Option<Viewing>,
    mailbox: Mailbox,
    wake: Box<dyn Fn() + Send>,
    actions_seen: u64,
    actions_published: Option<u64>,
}

impl Server {
    pub(super) fn new(document: Document, mailbox: Mailbox, wake: Box<dyn Fn() + Send>) -> Self {
        Self {
            document,
            drawers: None,
            viewing: None,
            failed_viewing: None,
            mailbox,
            wake,
            actions_seen: 0,
            actions_published: None,
        }
    }

    pub(super) fn serve(mut self, inbox: &Receiver<Message>) {
        let closing = loop {
            let messages = self.receive(inbox);
            let before = self.document.fingerprint();
            if let Some(closing) = messages.into_iter().find_map(|message| self.handle(message)) {
                break closing;
            }
            // A load does not return until it is done, so its progress bar must be up before.
            self.document.prepare();
            let is_loading = self.document.is_loading();
            if is_loading {
                self.publish(Frames::default());
            }
            self.document.work();
            let frames = self.draw().unwrap_or_else(|error| self.give_up_viewing(error));
            let has_frames = frames.board.is_some() || frames.minimap.is_some();
            let has_acted = self.actions_published != Some(self.actions_seen);
            if has_frames
                || has_acted
                || is_loading
                || self.document.has_events()
                || before != self.document.fingerprint()
            {
                self.publish(frames);
            }
        };
        self.drop_textures();
        self.document.close(closing);
        self.mailbox.open().events.extend(self.document.take_events());
    }

    fn rest(&mut self) -> Option<Duration> {
        let is_drawing = match (&self.drawers, self.viewing) {
            (Some((presenter, _)), Some(viewing)) => {
                self.document.scene(viewing.lag).is_some_and(|scene| presenter.has_work(&scene))
            }
            _ => false,
        };
        if is_drawing || self.actions_published.is_none() { Some(Duration::ZERO) } else { self.document.rest() }
    }

    /// Waits for a message until there is other work, and takes all that have come.
    fn receive(&mut self, inbox: &Receiver<Message>) -> Vec<Message> {
        let first = match inbox.recv_timeout(self.rest().unwrap_or(Duration::MAX)) {
            Ok(first) => first,
            Err(RecvTimeoutError::Timeout) => return Vec::new(),
            Err(RecvTimeoutError::Disconnected) => Message::Close(Closing::Keep),
        };
        let mut messages = vec![first];
        for message in inbox.try_iter() {
            if let (Some(Message::Act(last)), Message::Act(next)) = (messages.last_mut(), &message)
                && last.absorb(next)
            {
                self.actions_seen += 1;
            } else {
                messages.push(message);
            }
        }
        messages
    }

    /// Gives `Some` when it is time to close.
    fn handle(&mut self, message: Message) -> Option<Closing> {
        match message {
            Message::Act(action) => {
                self.note_action();
                if matches!(action, Action::Compare(_)) {
                    // So that the same cells are drawn again.
                    self.drawers = None;
                }
                self.document.apply(action);
            }
            Message::SetShown(is_shown) => {
                self.note_action();
                self.document.set_shown(is_shown);
                self.drop_textures();
            }
            Message::View(viewing) => self.viewing = Some(viewing),
            Message::Export(export) => self.document.export(export),
            Message::ReleaseDevice => {
                self.document.release_device();
                self.drop_textures();
            }
            Message::NewDevice(setup) => {
                self.document.move_to_device(&setup);
                self.drawers = None;
            }
            Message::Taken => {}
            Message::Close(closing) => return Some(closing),
        }
        None
    }

    fn drop_textures(&mut self) {
        self.drawers = None;
        let mut news = self.mailbox.open();
        news.frame = None;
        news.other_frame = None;
        news.minimap = None;
    }

    fn note_action(&mut self) {
        self.actions_seen += 1;
        self.viewing = self.viewing.or(self.failed_viewing.take());
    }

    fn draw(&mut self) -> Result<Frames, EngineError> {
        let Some(viewing) = self.viewing else { return Ok(Frames::default()) };
        let Some(mut scene) = self.document.scene(viewing.lag) else { return Ok(Frames::default()) };
        let (presenter, minimap) = match &mut self.drawers {
            Some(drawers) => drawers,
            none => {
                let gpu = scene.simulation.setup().gpu()?;
                none.insert((Presenter::new(gpu.clone()), Minimap::new(gpu)))
            }
        };
        // A hidden window takes no frames, so none are made.
        let has_room = self.mailbox.open().frame.is_none();
        let board = presenter.frame(&mut scene, &viewing, has_room)?;
        let other = board.as_ref().and_then(|board| presenter.other_frame(&mut scene, board)).transpose()?;
        let minimap = match viewing.minimap_blocks {
            Some(blocks) if has_room => minimap.frame(&mut scene, blocks)?,
            _ => None,
        };
        Ok(Frames { board, other, minimap })
    }

    /// The same view would only fail again, unless the device was at fault.
    fn give_up_viewing(&mut self, error: EngineError) -> Frames {
        self.document.report(Err(error));
        if !self.document.has_lost_device() {
            self.failed_viewing = self.viewing.take();
        }
        Frames::default()
    }

    fn publish(&mut self, frames: Frames) {
        let status = self.document.status();
        self.actions_published = Some(self.actions_seen);
        let mut news = self.mailbox.open();
        news.status = Some(status);
        news.actions_seen = self.actions_seen;
        if let Some(board) = frames.board {
            news.frame = Some(Arc::new(board));
            news.other_frame = frames.other.map(Arc::new);
        }
        news.minimap = frames.minimap.map(Arc::new).or(news.minimap.take());
        news.events.extend(self.document.take_events());
        drop(news);
        (self.wake)();
    }
}
