//! The colour tables of a GIF.

use rustc_hash::FxHashMap;

use crate::render::theme::Colour;

/// The index that leaves a pixel as it was.
pub(super) const UNCHANGED: u8 = 0;
/// One of a table's 256 places is for `UNCHANGED`.
const MAX_COLOURS: usize = 255;

/// How many pixels have each colour, the commonest first.
pub(super) fn histogram(pixels: &[Option<Colour>]) -> Vec<(Colour, usize)> {
    let mut counts = FxHashMap::default();
    for run in pixels.chunk_by(|a, b| a == b) {
        if let Some(colour) = run[0] {
            *counts.entry(colour).or_default() += run.len();
        }
    }
    let mut counts: Vec<(Colour, usize)> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(colour, count)| (std::cmp::Reverse(count), colour));
    counts
}

#[derive(Default)]
pub(super) struct Palette {
    /// From index 1 on.
    colours: Vec<Colour>,
    /// For each colour that it stands for, exactly or not.
    indices: FxHashMap<Colour, u8>,
}

impl Palette {
    /// Adds all these colours, or none if there is no room for all. Tells which.
    pub(super) fn try_to_add(&mut self, histogram: &[(Colour, usize)]) -> bool {
        let new: Vec<_> = histogram.iter().filter(|(colour, _)| !self.indices.contains_key(colour)).collect();
        if self.colours.len() + new.len() > MAX_COLOURS {
            return false;
        }
        for &(colour, _) in new {
            self.colours.push(colour);
            self.indices.insert(colour, self.colours.len() as u8);
        }
        true
    }

    /// Exact if there are few enough colours. Otherwise it takes, one after another, the colour that is worst served
    /// by those before it, so that the ground and the cells stay exact and no dithering is needed.
    pub(super) fn nearest_to(histogram: &[(Colour, usize)]) -> Self {
        let mut colours = Vec::new();
        let mut nearest = vec![(1 << 20, UNCHANGED); histogram.len()];
        let weights: Vec<u64> = histogram.iter().map(|&(_, count)| count.isqrt() as u64).collect();
        while colours.len() < MAX_COLOURS.min(histogram.len()) {
            let worst = (0..histogram.len()).max_by_key(|&entry| nearest[entry].0 * weights[entry]).unwrap_or(0);
            let chosen = histogram[worst].0;
            colours.push(chosen);
            for (best, &(colour, _)) in nearest.iter_mut().zip(histogram) {
                *best = (*best).min((squared_distance(colour, chosen), colours.len() as u8));
            }
        }
        let indices = histogram.iter().zip(nearest).map(|(&(colour, _), (_, index))| (colour, index)).collect();
        Self { colours, indices }
    }

    /// The pixels' indices. It must stand for all their colours.
    pub(super) fn index(&self, pixels: &[Option<Colour>]) -> Vec<u8> {
        let mut indices = Vec::with_capacity(pixels.len());
        for run in pixels.chunk_by(|a, b| a == b) {
            indices.resize(indices.len() + run.len(), run[0].map_or(UNCHANGED, |colour| self.indices[&colour]));
        }
        indices
    }

    /// Red, green and blue for each index.
    pub(super) fn table(&self) -> Vec<u8> {
        // A viewer that shows the background colour shows the commonest.
        let unchanged = self.colours.first().copied().unwrap_or_default();
        [unchanged].iter().chain(&self.colours).flatten().copied().collect()
    }
}

fn squared_distance(a: Colour, b: Colour) -> u64 {
    (0..3).map(|part| u64::from(a[part].abs_diff(b[part])).pow(2)).sum()
}
