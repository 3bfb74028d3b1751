//! Makes the file in the background, without writing it, and sends small copies of its frames.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::{Color32, ColorImage};

use crate::editor::Export;
use crate::engine::EngineSetup;
use crate::life::{Progress, Start};
use crate::render::{ExportError, Look, Picture, Plan, Shots};
use crate::ui::export::arrange;

/// A copy's longest side, and the pixels of all copies together.
const LONGEST_COPY: u64 = 720;
const MAX_COPIED_PIXELS: u64 = 1 << 24;
/// Larger pictures take too much memory to be drawn on the off chance.
const MAX_PIXELS: u64 = 1 << 25;

pub(super) enum News {
    Arranged(Box<Shots>),
    Frame(ColorImage),
    /// The file's bytes, unless it is too large to preview.
    Ended(Result<Option<usize>, ExportError>),
}

enum Message {
    Began(Progress),
    News(News),
}

/// Dropping it cancels the work.
pub(super) struct PreviewJob {
    messages: Receiver<Message>,
    progress: Option<Progress>,
    is_cancelled: bool,
    has_ended: bool,
}

impl PreviewJob {
    /// The job, and the work that the editor must be given for it.
    pub(super) fn new(plan: Plan, look: Look, ctx: egui::Context) -> (Self, Export) {
        let (sender, messages) = channel();
        let work = move |start: &Start, setup: &EngineSetup, progress: &Progress| {
            let send = |message| {
                if sender.send(message).is_err() {
                    progress.cancel();
                }
                ctx.request_repaint();
            };
            send(Message::Began(progress.clone()));
            let tell = |news| send(Message::News(news));
            tell(News::Ended(draw(&plan, look, start, setup, progress, tell)));
            Ok(None)
        };
        let job = Self { messages, progress: None, is_cancelled: false, has_ended: false };
        (job, Export { is_preview: true, needs_cells: true, work: Box::new(work) })
    }

    pub(super) fn cancel(&mut self) {
        self.is_cancelled = true;
        self.take_news();
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// What has come since the last call. A cancelled job brings nothing.
    pub(super) fn take_news(&mut self) -> Vec<News> {
        let mut all = Vec::new();
        loop {
            match self.messages.try_recv() {
                Ok(Message::Began(progress)) => self.progress = Some(progress),
                Ok(Message::News(news)) => {
                    self.has_ended |= matches!(news, News::Ended(_));
                    all.push(news);
                }
                Err(error) => {
                    self.has_ended |= error == TryRecvError::Disconnected;
                    break;
                }
            }
        }
        if self.is_cancelled {
            self.progress.iter().for_each(Progress::cancel);
            all.clear();
        }
        all
    }
}

impl Drop for PreviewJob {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn draw(
    plan: &Plan,
    look: Look,
    start: &Start,
    setup: &EngineSetup,
    progress: &Progress,
    tell: impl Fn(News),
) -> Result<Option<usize>, ExportError> {
    let (shots, mut engine) = arrange(plan, look, start, setup, progress)?;
    tell(News::Arranged(Box::new(shots)));
    let [width, height] = shots.camera.size().map(u64::from);
    if width * height > MAX_PIXELS {
        return Ok(None);
    }
    let for_memory = ((width * height * shots.count) as f64 / MAX_COPIED_PIXELS as f64).sqrt().ceil() as u64;
    let factor = width.max(height).div_ceil(LONGEST_COPY).max(for_memory) as usize;
    let watch = |picture: &Picture| tell(News::Frame(shrunk(picture, factor)));
    Ok(Some(shots.take(engine.as_mut(), &setup.gpu()?, progress, watch)?.len()))
}

/// Each pixel is the mean of a square of `factor` pixels a side.
fn shrunk(picture: &Picture, factor: usize) -> ColorImage {
    let size = picture.size.map(|pixels| (pixels as usize).div_ceil(factor));
    let mut sums = vec![[0u32; 4]; size[0] * size[1]];
    for (y, row) in picture.pixels.chunks(picture.size[0] as usize).enumerate() {
        for (sum, pixels) in sums[y / factor * size[0]..].iter_mut().zip(row.chunks(factor)) {
            for &[red, green, blue] in pixels {
                *sum = [sum[0] + u32::from(red), sum[1] + u32::from(green), sum[2] + u32::from(blue), sum[3] + 1];
            }
        }
    }
    let mean = |sum: [u32; 4]| {
        let [red, green, blue] = [0, 1, 2].map(|part| (sum[part] / sum[3]) as u8);
        Color32::from_rgb(red, green, blue)
    };
    ColorImage::new(size, sums.into_iter().map(mean).collect())
}
