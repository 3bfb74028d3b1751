//! What is known of a pattern that grows.

use crate::analysis::behaviour::Behaviour;
use crate::analysis::cycle::Cycle;
use crate::analysis::species::Species;
use crate::life::{Cells, Point, Rect};

/// A source reaches about this far beyond the cells that it is recognised by.
const SOURCE_MARGIN: i64 = 24;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Growth {
    pub(crate) kind: Behaviour,
    /// That of the source and its output together. Set for guns, rakes and puffers.
    pub(crate) period: Option<u64>,
    /// That of a gun's streams alone, where it is shorter.
    pub(crate) stream_period: Option<u64>,
    /// How far the source moves in one period.
    pub(crate) displacement: Point,
    /// The objects that one period adds, the most common first.
    pub(crate) output: Vec<Output>,
    /// Whether it also makes a trail or a stream that does not fall apart into objects.
    pub(crate) leaves_wick: bool,
    /// About where the source is, and at which generation.
    pub(crate) source: Option<(Rect, u64)>,
}

impl Growth {
    pub(super) fn without_period(kind: Behaviour) -> Self {
        Self {
            kind,
            period: None,
            stream_period: None,
            displacement: Point::default(),
            output: Vec::new(),
            leaves_wick: false,
            source: None,
        }
    }

    /// About where the source is at any generation, had it always moved as it does in the end.
    pub(crate) fn source_at(&self, generation: u64) -> Option<Rect> {
        let (bounds, seen_at) = self.source?;
        let laps = (generation as i64 - seen_at as i64) / self.period? as i64;
        let Point { x, y } = self.displacement;
        let swing = x.abs().max(y.abs()) + SOURCE_MARGIN;
        Some(bounds.moved(x.saturating_mul(laps), y.saturating_mul(laps)).grown(swing))
    }

    /// That of a puffer or a rake, in the usual notation.
    pub(crate) fn speed(&self) -> Option<String> {
        Cycle { period: self.period?, shift: self.displacement }.speed()
    }
}

/// One kind of object that a source emits or leaves.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Output {
    /// Only where the rule has apgcodes.
    pub(crate) apgcode: Option<String>,
    pub(crate) period: u64,
    pub(crate) moves: bool,
    /// How many in each period of the source.
    pub(crate) count: u64,
    /// One of them, in any phase and place.
    pub(crate) example: Cells,
}

impl Output {
    pub(super) fn new(species: Species, count: u64, example: Cells) -> Self {
        Self { apgcode: species.apgcode, period: species.period, moves: species.moves, count, example }
    }

    /// The kind of object in a few words.
    pub(crate) fn label(&self) -> String {
        let cells = self.example.population();
        match self.period {
            period if self.moves => format!("{cells}-cell p{period} spaceship"),
            1 => format!("{cells}-cell still life"),
            period => format!("{cells}-cell p{period} oscillator"),
        }
    }
}
