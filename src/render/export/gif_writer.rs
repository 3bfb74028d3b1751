//! Small GIFs: exact colours in one table, and of each frame only what has changed.

use std::ops::Range;

use super::palette::{Palette, UNCHANGED, histogram};
use crate::render::Picture;
use crate::render::theme::Colour;

/// Makes a GIF that repeats for ever, from pictures of one size with sides below 65,536.
pub(super) struct GifWriter {
    frame_rate: f64,
    /// It grows as colours appear, so the frames wait, compressed, until it is complete.
    palette: Palette,
    frames: Vec<gif::Frame<'static>>,
    last: Option<Picture>,
}

impl GifWriter {
    pub(super) fn new(frame_rate: f64) -> Self {
        Self { frame_rate, palette: Palette::default(), frames: Vec::new(), last: None }
    }

    pub(super) fn add(&mut self, picture: Picture) {
        let [width, height] = picture.size.map(|pixels| pixels as usize);
        let last = self.last.take();
        let [columns, rows] = last.as_ref().map_or([0..width, 0..height], |last| changed_part(last, &picture));
        let places = || rows.clone().flat_map(|row| row * width + columns.start..row * width + columns.end);
        let blank = gif::Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            delay: self.next_delay(),
            dispose: gif::DisposalMethod::Keep,
            transparent: last.as_ref().map(|_| UNCHANGED),
            ..gif::Frame::default()
        };
        let is_new = |place: usize| last.as_ref().is_none_or(|last| last.pixels[place] != picture.pixels[place]);
        let changes: Vec<_> = places().map(|place| is_new(place).then_some(picture.pixels[place])).collect();
        let mut frame = self.compress(&changes, blank.clone());
        // Where much has changed, as under a moving grid, the holes can cost more than they save.
        if last.is_some() && changes.iter().flatten().count() > changes.len() / 8 {
            let whole = self.compress(&places().map(|place| Some(picture.pixels[place])).collect::<Vec<_>>(), blank);
            if whole.palette.is_none() && whole.buffer.len() < frame.buffer.len() {
                frame = whole;
            }
        }
        self.frames.push(frame);
        self.last = Some(picture);
    }

    /// In hundredths of a second. Each frame ends at the one nearest to its true time, so no error builds up.
    fn next_delay(&self) -> u16 {
        let time = |frames: usize| (frames as f64 * 100.0 / self.frame_rate).round();
        (time(self.frames.len() + 1) - time(self.frames.len())) as u16
    }

    fn compress(&mut self, pixels: &[Option<Colour>], blank: gif::Frame<'static>) -> gif::Frame<'static> {
        let histogram = histogram(pixels);
        let own = (!self.palette.try_to_add(&histogram)).then(|| Palette::nearest_to(&histogram));
        let indices = own.as_ref().unwrap_or(&self.palette).index(pixels);
        let mut frame = gif::Frame { buffer: indices.into(), palette: own.map(|own| own.table()), ..blank };
        frame.make_lzw_pre_encoded();
        frame
    }

    pub(super) fn finish(self) -> Result<Vec<u8>, gif::EncodingError> {
        let [width, height] = self.last.map_or([1; 2], |last| last.size.map(|pixels| pixels as u16));
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &self.palette.table())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        self.frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
        encoder.into_inner()
    }
}

/// The columns and rows in which two pictures differ; one pixel if they are equal, as a frame cannot be empty.
fn changed_part(before: &Picture, after: &Picture) -> [Range<usize>; 2] {
    let width = after.size[0] as usize;
    let mut part: Option<[Range<usize>; 2]> = None;
    for (row, (before, after)) in before.pixels.chunks(width).zip(after.pixels.chunks(width)).enumerate() {
        let differs = |&column: &usize| before[column] != after[column];
        if let Some((first, last)) = (0..width).find(differs).and_then(|it| Some((it, (0..width).rfind(differs)?))) {
            let [columns, rows] = part.unwrap_or([first..last, row..row]);
            part = Some([columns.start.min(first)..columns.end.max(last + 1), rows.start..row + 1]);
        }
    }
    part.unwrap_or([0..1, 0..1])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a viewer shows after each frame.
    fn played(bytes: &[u8]) -> Vec<Vec<Colour>> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(bytes).unwrap();
        let width = usize::from(decoder.width());
        let mut screen = vec![[0; 3]; width * usize::from(decoder.height())];
        let show = |frame: Result<gif::Frame<'_>, _>| {
            let frame = frame.unwrap();
            let [left, top, columns] = [frame.left, frame.top, frame.width].map(usize::from);
            for (place, rgba) in frame.buffer.chunks(4).enumerate().filter(|(_, rgba)| rgba[3] != 0) {
                screen[(top + place / columns) * width + left + place % columns] = [rgba[0], rgba[1], rgba[2]];
            }
            screen.clone()
        };
        decoder.into_iter().map(show).collect()
    }

    fn written(pictures: &[Vec<Colour>]) -> Vec<u8> {
        let mut writer = GifWriter::new(20.0);
        pictures.iter().for_each(|pixels| writer.add(Picture { size: [64, 64], pixels: pixels.clone() }));
        writer.finish().unwrap()
    }

    #[test]
    fn frames_of_few_colours_are_exact_even_after_the_shared_table_is_full() {
        let mut pictures = vec![vec![[9; 3]; 4096]; 2];
        for frame in 0..5u8 {
            let mut next = pictures.last().unwrap().clone();
            (0..=254).for_each(|shade| next[usize::from(shade) * usize::from(frame + 3) + 70] = [frame, shade, 0]);
            pictures.push(next);
        }
        assert_eq!(played(&written(&pictures)), pictures);
    }

    #[test]
    fn among_too_many_colours_the_ground_stays_exact_and_the_rest_stay_close() {
        let colour = |place: u32| if place < 2048 { [11, 16, 24] } else { [place as u8, (place / 16) as u8, 200] };
        let picture: Vec<Colour> = (0..4096).map(colour).collect();
        let shown = played(&written(std::slice::from_ref(&picture))).remove(0);
        assert_eq!(shown[..2048], picture[..2048]);
        assert!(shown.as_flattened().iter().zip(picture.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 12));
    }
}
