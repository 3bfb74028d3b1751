//! The small pictures that a rule file gives its states.

/// Squares of one size, from state 1 on. The last also serves every later state.
pub(crate) struct Icons {
    side: usize,
    /// Icon after icon, row by row.
    pixels: Vec<[u8; 3]>,
    is_grey: bool,
}

impl Icons {
    /// `None` unless the pixels make at least one whole icon.
    pub(super) fn new(side: usize, pixels: Vec<[u8; 3]>) -> Option<Self> {
        let is_grey = pixels.iter().all(|[red, green, blue]| red == green && green == blue);
        let is_whole = side > 0 && !pixels.is_empty() && pixels.len().is_multiple_of(side * side);
        is_whole.then_some(Self { side, pixels, is_grey })
    }

    pub(crate) fn side(&self) -> usize {
        self.side
    }

    /// Red, green, blue and opacity. As in Golly, black is clear, and grey icons take their state's `colour`.
    pub(crate) fn pixel(&self, state: u8, colour: [u8; 3], [x, y]: [usize; 2]) -> [u8; 4] {
        let area = self.side * self.side;
        let icon = usize::from(state.saturating_sub(1)).min(self.pixels.len() / area - 1);
        match self.pixels[icon * area + y * self.side + x] {
            [grey, ..] if self.is_grey => [colour[0], colour[1], colour[2], grey],
            [0, 0, 0] => [0; 4],
            [red, green, blue] => [red, green, blue, u8::MAX],
        }
    }
}
