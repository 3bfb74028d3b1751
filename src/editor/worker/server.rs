//! A document's thread: it takes messages, works, draws and publishes, and sleeps when there is nothing to do.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::mailbox::{Mailbox, Message};
use super::minimap::Minimap;
use super::presenter::Presenter;
use super::viewing::Viewing;
use crate::editor::action::Action;
use crate::editor::document::work::{Closing, Document};
use crate::editor::status::Status;
use crate::engine::{EngineError, Frame, catch_quietly};

/// After so many panics with no sound board in between, the thread ends.
const MAX_PANICS: u32 = 4;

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
    /// The last status that was published, and the actions that had been seen by then.
    published: Option<(Status, u64)>,
    /// Those that have come and are yet to be handled. They outlast a panic.
    messages: VecDeque<Message>,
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
            published: None,
            messages: VecDeque::new(),
        }
    }

    pub(super) fn serve(mut self, inbox: &Receiver<Message>) {
        let mut panics = 0;
        let closing = loop {
            match catch_quietly(|| self.take_turn(inbox)) {
                Ok(Some(closing)) => break closing,
                Ok(None) if self.published.as_ref().is_some_and(|(status, _)| status.is_settled) => panics = 0,
                Ok(None) => {}
                Err(cause) => {
                    log::error!("a tab's thread has panicked: {cause}");
                    panics += 1;
                    if panics > MAX_PANICS || catch_quietly(|| self.recover_from_panic(&cause)).is_err() {
                        return self.give_up();
                    }
                }
            }
        };
        self.drop_textures();
        self.document.close(closing);
        self.mailbox.open().events.extend(self.document.take_events());
    }

    /// Takes messages, does a slice of work, and tells the window what has changed. Gives `Some` when it is time to close.
    fn take_turn(&mut self, inbox: &Receiver<Message>) -> Option<Closing> {
        self.receive(inbox);
        while let Some(message) = self.messages.pop_front() {
            if let Some(closing) = self.handle(message) {
                return Some(closing);
            }
        }
        // A load does not return until it is done, so its progress bar must be up before.
        self.document.prepare();
        if self.document.is_loading() {
            self.publish(Frames::default());
        }
        self.document.work();
        let frames = self.draw_view();
        self.publish(frames);
        None
    }

    /// The view is put aside meanwhile, so that one that fails or panics is not drawn again at once.
    fn draw_view(&mut self) -> Frames {
        let Some(viewing) = self.viewing.take() else { return Frames::default() };
        self.failed_viewing = Some(viewing);
        let frames = self.draw(viewing);
        // After a lost device the view is not at fault.
        if matches!(frames, Ok(_) | Err(EngineError::DeviceLost(_))) {
            self.viewing = self.failed_viewing.take();
        }
        frames.unwrap_or_else(|error| {
            self.document.fail(error.into());
            Frames::default()
        })
    }

    fn recover_from_panic(&mut self, cause: &str) {
        self.drawers = None;
        self.published = None;
        self.document.recover_from_panic(cause);
    }

    /// Leaves the document's work in its recovery files, as far as they can still be written.
    fn give_up(mut self) {
        catch_quietly(|| {
            self.document.release_device();
            self.document.write_recovery_files();
        })
        .ok();
        self.mailbox.open().has_given_up = true;
        (self.wake)();
    }

    fn rest(&mut self) -> Option<Duration> {
        let is_drawing = match (&self.drawers, self.viewing) {
            (Some((presenter, _)), Some(viewing)) => {
                self.document.scene(viewing.lag).is_some_and(|scene| presenter.has_work(&scene))
            }
            _ => false,
        };
        if is_drawing || self.published.is_none() || !self.messages.is_empty() {
            Some(Duration::ZERO)
        } else {
            self.document.rest()
        }
    }

    /// Waits for a message until there is other work, and takes all that have come.
    fn receive(&mut self, inbox: &Receiver<Message>) {
        let first = match inbox.recv_timeout(self.rest().unwrap_or(Duration::MAX)) {
            Ok(first) => first,
            Err(RecvTimeoutError::Timeout) => return,
            Err(RecvTimeoutError::Disconnected) => Message::Close(Closing::Keep),
        };
        for message in [first].into_iter().chain(inbox.try_iter()) {
            if let (Some(Message::Act(last)), Message::Act(next)) = (self.messages.back_mut(), &message)
                && last.absorb(next)
            {
                self.actions_seen += 1;
            } else {
                self.messages.push_back(message);
            }
        }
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
            Message::View(viewing) => {
                if self.viewing.replace(*viewing).is_none_or(|before| before.colouring != viewing.colouring) {
                    self.drawers = None;
                }
            }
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

    fn draw(&mut self, viewing: Viewing) -> Result<Frames, EngineError> {
        let Some(mut scene) = self.document.scene(viewing.lag) else { return Ok(Frames::default()) };
        let (presenter, minimap) = match &mut self.drawers {
            Some(drawers) => drawers,
            none => {
                let gpu = scene.simulation.setup().gpu()?;
                none.insert((Presenter::new(gpu.clone(), viewing.colouring), Minimap::new(gpu, viewing.colouring)))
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

    /// It wakes the window only if there is news.
    fn publish(&mut self, frames: Frames) {
        let present = Some((self.document.status(), self.actions_seen));
        if present == self.published
            && frames.board.is_none()
            && frames.minimap.is_none()
            && !self.document.has_events()
        {
            return;
        }
        self.published.clone_from(&present);
        let mut news = self.mailbox.open();
        news.status = present.map(|(status, _)| status);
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
