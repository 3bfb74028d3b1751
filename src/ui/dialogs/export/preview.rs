//! Keeps a preview of the file up to date with the plan, and plays it.

use std::sync::Arc;

use egui::{Align2, Color32, ColorImage, Sense, TextureHandle, TextureOptions, Ui, Vec2, vec2};

use super::preview_job::{News, PreviewJob};
use crate::editor::Export;
use crate::life::Point;
use crate::render::{ExportError, Look, Plan, Shots};
use crate::ui::numbers::counted;
use crate::ui::style::{Colours, size, widgets};

#[derive(Default)]
pub(super) struct Preview {
    /// What the job and the outcome are for.
    asked: Option<(Plan, Look)>,
    /// At most one, so a new one waits until a cancelled one has ended.
    job: Option<PreviewJob>,
    /// The file's bytes, unless it is too large to preview.
    outcome: Option<Result<Option<usize>, ExportError>>,
    /// These two stay until the next plan's arrive, so that the dialog does not blink.
    shots: Option<Shots>,
    frames: Vec<Arc<ColorImage>>,
    are_shots_current: bool,
    /// With the number of the frame that it holds.
    texture: Option<(TextureHandle, usize)>,
}

impl Preview {
    pub(super) fn shots(&self) -> Option<&Shots> {
        self.shots.as_ref()
    }

    /// Why the plan cannot be carried out.
    pub(super) fn error(&self) -> Option<&ExportError> {
        self.outcome.as_ref()?.as_ref().err()
    }

    /// Whether the plan is for a loop, and there is none or nothing moves in it.
    pub(super) fn has_nothing_to_loop(&self) -> bool {
        let is_still = self.shots.is_some_and(|shots| shots.motion().is_some() && shots.count == 1);
        (is_still && self.are_shots_current) || self.error().is_some_and(ExportError::rules_out_loop)
    }

    /// Takes in what the job has made. If the plan has changed, it gives the work of the next one.
    pub(super) fn follow(&mut self, plan: Plan, look: Look, ctx: &egui::Context) -> Option<Export> {
        // The frame rate changes neither the pictures nor the file's size.
        let wanted = (Plan { frame_rate: None, ..plan }, look);
        if self.asked.take_if(|asked| *asked != wanted).is_some() {
            self.job.iter_mut().for_each(PreviewJob::cancel);
            self.outcome = None;
            self.are_shots_current = false;
        }
        for news in self.job.as_mut().map(PreviewJob::take_news).unwrap_or_default() {
            match news {
                News::Arranged(shots) => {
                    self.shots = Some(*shots);
                    self.are_shots_current = true;
                    self.frames.clear();
                    self.texture = None;
                }
                News::Frame(frame) => self.frames.push(Arc::new(frame)),
                News::Ended(outcome) => self.outcome = Some(outcome),
            }
        }
        self.job.take_if(|job| job.has_ended());
        if self.asked.is_some() || self.job.is_some() {
            return None;
        }
        let (job, work) = PreviewJob::new(wanted.0, look, ctx.clone());
        self.job = Some(job);
        self.asked = Some(wanted);
        Some(work)
    }

    /// The picture in a box of this height, and two lines about it.
    pub(super) fn show(&mut self, ui: &mut Ui, height: f32, plan: &Plan, colours: &Colours) {
        let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        widgets::name(&response, egui::Role::Image, "Preview");
        ui.painter().rect_filled(room, size::CORNER, colours.field);
        let inside = room.shrink(size::GAP);
        match &self.outcome {
            Some(Err(error)) => say(ui, inside, &capitalised(&error.to_string()), colours.warning),
            Some(Ok(None)) => say(ui, inside, "Too large for a preview", colours.weak_text),
            _ if self.frames.is_empty() => say(ui, inside, "Working it out…", colours.weak_text),
            _ => self.play(ui, inside, plan, colours),
        }
        let shots = self.shots.filter(|_| self.are_shots_current && self.error().is_none());
        let bytes = self.outcome.as_ref().and_then(|outcome| *outcome.as_ref().ok()?);
        ui.spacing_mut().item_spacing.y = size::SMALL_GAP;
        ui.add(egui::Label::new(shots.map(|shots| sizes(&shots, bytes)).unwrap_or_default()).truncate());
        let contents = egui::RichText::new(shots.map(|shots| contents(&shots)).unwrap_or_default());
        ui.add(egui::Label::new(contents.weak()).truncate());
    }

    fn play(&mut self, ui: &Ui, room: egui::Rect, plan: &Plan, colours: &Colours) {
        let Some(shots) = self.shots else { return };
        let mut number = self.frames.len() - 1;
        if self.frames.len() as u64 == shots.count && shots.count > 1 {
            let rate = plan.frame_rate_for(shots.frames_per_period());
            let time = ui.input(|input| input.time) * rate;
            number = time as usize % self.frames.len();
            ui.ctx().request_repaint_after_secs(((1.0 - time.fract()) / rate) as f32);
        }
        let image = self.frames[number].clone();
        let (texture, shown) = self
            .texture
            .get_or_insert_with(|| (ui.ctx().load_texture("export", image.clone(), TextureOptions::LINEAR), number));
        if std::mem::replace(shown, number) != number {
            texture.set(image, TextureOptions::LINEAR);
        }
        let real = Vec2::from(shots.camera.size().map(|pixels| pixels as f32));
        let scale = (room.size() / real).min_elem().min(1.0);
        let place = Align2::CENTER_CENTER.align_size_within_rect(real * scale, room);
        let place = egui::Rect::from_min_size(place.min.round(), place.size());
        let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, Vec2::splat(1.0));
        let tint = if self.are_shots_current { Color32::WHITE } else { Color32::WHITE.gamma_multiply(0.4) };
        ui.painter().image(texture.id(), place, whole, tint);
        ui.painter().rect_stroke(place, 0.0, (1.0, colours.edge), egui::StrokeKind::Outside);
    }
}

fn say(ui: &mut Ui, room: egui::Rect, text: &str, colour: Color32) {
    let layout = egui::Layout::centered_and_justified(egui::Direction::TopDown);
    ui.new_child(egui::UiBuilder::new().max_rect(room).layout(layout)).colored_label(colour, text);
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect()
}

fn sizes(shots: &Shots, bytes: Option<usize>) -> String {
    let [width, height] = shots.camera.size();
    let file = match bytes {
        None => String::new(),
        Some(bytes @ ..1_000_000) => format!(" · {} KB", bytes.div_ceil(1000)),
        Some(bytes) => format!(" · {:.1} MB", bytes as f64 / 1e6),
    };
    format!("{width} × {height} pixels{file}")
}

fn contents(shots: &Shots) -> String {
    let first = shots.first;
    match shots.motion() {
        Some((period, Point { x: 0, y: 0 })) => format!("Period {period}, from generation {first}"),
        Some((period, Point { x, y })) => format!("Period {period}, following it by ({x}, {y})"),
        None if shots.frame_rate().is_none() => format!("Generation {first}"),
        None => format!("{} from generation {first}", counted(shots.count, "frame")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::tests::{glider, setup};
    use crate::life::{Progress, Rule, Start};
    use crate::render::{Subject, Timing};

    #[test]
    fn there_is_one_job_at_a_time_and_a_stale_one_is_cancelled() {
        let ctx = egui::Context::default();
        let follow = |preview: &mut Preview, count| {
            let plan = Plan {
                subject: Subject::Pattern,
                timing: Timing::Frames { count, step: 1 },
                size: None,
                cell_size: None,
                centre: None,
                frame_rate: None,
                shape: Default::default(),
            };
            preview.follow(plan, Look::default(), &ctx)
        };
        let run = |job: Export| {
            let progress = Progress::default();
            assert_eq!((job.work)(&Start::new(glider(0, 0), &Rule::default(), 0), &setup(), &progress), Ok(None));
            progress
        };
        let mut preview = Preview::default();
        let stale = follow(&mut preview, 1).unwrap();
        assert!((2..=5).all(|count| follow(&mut preview, count).is_none()));
        let progress = run(stale);
        let latest = follow(&mut preview, 5).unwrap();
        assert!(progress.check().is_err() && preview.frames.is_empty());
        run(latest);
        assert!(follow(&mut preview, 5).is_none());
        assert_eq!(preview.frames.len(), 5);

        let abandoned = follow(&mut preview, 6).unwrap();
        drop(preview);
        assert!(run(abandoned).check().is_err());
    }
}
