//! What a census reports.

use std::sync::Arc;

use crate::analysis::behaviour::Behaviour;
use crate::analysis::cycle::Cycle;
use crate::analysis::shape::Shape;
use crate::formats::{self, Format};
use crate::library::name_of;
use crate::life::{Board, Cells, Pattern, Point, Progress, Rect, Rule};

/// The objects on a board.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Census {
    /// The generation that was examined.
    pub generation: u64,
    /// Each kind of object, the most common first.
    pub objects: Vec<ObjectCount>,
    /// The live cells that belong to no settled object.
    pub unsettled_cells: u64,
    /// Where some of those are.
    pub unsettled_example: Option<Rect>,
    pub(in crate::analysis) moves_as_one: bool,
}

impl Census {
    /// How many objects there are of all kinds.
    pub(crate) fn object_count(&self) -> u64 {
        self.objects.iter().map(|object| object.count).sum()
    }

    /// Whether nothing is unsettled, and nothing grows.
    pub(in crate::analysis) fn is_all_periodic(&self) -> bool {
        self.unsettled_cells == 0 && self.objects.iter().all(|object| object.source.is_none())
    }
}

/// One row of a [`Census`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectCount {
    /// Which object it is. `None` for a gun, puffer or rake, and under a rule of more than two states,
    /// where [`Self::shape`] tells.
    pub apgcode: Option<String>,
    /// How many there are.
    pub count: u64,
    /// Their live cells together.
    pub cells: u64,
    /// Where the one nearest to the origin is.
    pub example: Rect,
    /// The generations after which each repeats.
    pub period: u64,
    /// Whether they are spaceships, puffers or rakes.
    pub moves: bool,
    pub(super) shape: Shape,
    /// The nearest few, starting with the example.
    pub(super) places: Arc<[Place]>,
    pub(super) source: Option<Source>,
}

impl ObjectCount {
    /// Where there is no apgcode, the object's smallest phase, or any of a gun, puffer or rake, at the origin.
    /// An oversized object has none.
    pub fn shape(&self) -> Option<Cells> {
        (!self.shape.points().is_empty()).then(|| self.shape.cells())
    }

    /// [`Self::shape`], or else the cells that the apgcode spells.
    pub(crate) fn phase(&self) -> Option<Cells> {
        let spelled = || formats::read(self.apgcode.as_ref()?.as_bytes(), &Default::default()).ok();
        self.shape().or_else(|| Some(spelled()?.pattern.cells))
    }

    /// A still life, an oscillator, a spaceship, a gun, a puffer or a rake.
    pub fn kind(&self) -> Behaviour {
        match &self.source {
            Some(source) => source.kind,
            None => Behaviour::repeating(Cycle { period: self.period, shift: self.places[0].shift }),
        }
    }

    /// What the library calls it.
    pub(crate) fn name(&self, rule: &Rule) -> Option<String> {
        match &self.source {
            Some(source) => source.name.clone(),
            None => name_of(self.apgcode.as_ref()?, rule),
        }
    }

    /// [`Self::shape`] alone on the plane, without the rule file that may follow its cells.
    pub(crate) fn rle(&self, rule: &Rule) -> Option<String> {
        let pattern = Pattern { cells: self.shape()?, rule: rule.on(Board::default()).ok()?, ..Pattern::default() };
        let mut bytes = Vec::new();
        formats::write(&mut bytes, &pattern, Format::Rle, &Progress::default()).ok()?;
        let text = String::from_utf8(bytes).ok()?;
        text.split_inclusive("!\n").next().map(String::from)
    }

    /// How many of them [`Self::place`] knows.
    pub(crate) fn known_places(&self) -> usize {
        self.places.len()
    }

    /// Where the one with this index, counting from the nearest to the origin, is so many generations
    /// after the census, unless it has met something.
    pub(crate) fn place(&self, index: usize, generations: i64) -> Option<Rect> {
        let Place { area, shift } = *self.places.get(index)?;
        let travelled =
            |cells: i64| i64::try_from(i128::from(cells) * i128::from(generations) / i128::from(self.period));
        area.moved(travelled(shift.x).ok()?, travelled(shift.y).ok()?).intersection(Rect::WORLD)
    }

    /// The apgcode, or else the kind of object in a few words.
    pub(crate) fn label(&self) -> String {
        if self.source.is_some() {
            return format!("{}, period {}", self.kind(), self.period);
        }
        if let Some(apgcode) = &self.apgcode {
            return apgcode.clone();
        }
        let kind = match self.period {
            period if self.moves => format!("p{period} spaceship"),
            1 => "still life".into(),
            period => format!("p{period} oscillator"),
        };
        match self.shape.points().len() {
            0 => format!("oversized {kind}"),
            cells => format!("{cells}-cell {kind}"),
        }
    }
}

/// Where one object is, and how far it moves in a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) area: Rect,
    pub(super) shift: Point,
}

/// What tells one gun, puffer or rake from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub(super) kind: Behaviour,
    /// The same in every phase and orientation, and however much it has put out.
    pub(super) signature: Shape,
    pub(super) name: Option<String>,
}
