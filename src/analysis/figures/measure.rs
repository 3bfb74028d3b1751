//! Goes once round a cycle, and measures each phase.

use super::period_map::{Changes, PeriodMap};
use super::rule_range::Neighbourhoods;
use super::squares::{Squares, cells_of, differences, include, squares_of};
use crate::analysis::allowance::Allowance;
use crate::analysis::cycle::{Cycle, Snapshot};
use crate::analysis::shape::Shape;
use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Cells, Isometry, LEAF_LEVEL, Node, Point, Progress, Rect};

/// The most 64 x 64 squares, summed over the phases, that are measured.
const MAX_SQUARES: u128 = 1_500_000;
/// What one of them takes in the phases and the sets of places that are held at once.
const BYTES_PER_SQUARE: u128 = 8 << 10;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figures {
    /// The mean number of cells that change in a generation.
    pub(crate) heat: f64,
    /// The share, among the cells that are ever alive, of those that are not always alive.
    pub(crate) volatility: f64,
    /// The generations until it recurs in any orientation that the rule does not notice.
    pub(crate) modulus: u64,
    pub(crate) min_population: u128,
    pub(crate) max_population: u128,
    /// The width and height of all phases together; for a ship, the most of any one phase.
    pub(crate) bounding_box: (u64, u64),
    /// The least and the greatest isotropic rule in which it evolves alike.
    pub(crate) rules: Option<(String, String)>,
    /// A ship has none, since none of its cells repeats.
    pub(crate) period_map: Option<PeriodMap>,
}

impl Figures {
    /// Those of the cells in the engine, which are in `cycle`. `None` if that would be too much work or memory.
    pub(in crate::analysis) fn measure(
        engine: &mut dyn Engine,
        cycle: Cycle,
        room: Allowance,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let first = Snapshot::of(engine, room)?.cells;
        let squares = first.count_squares(LEAF_LEVEL);
        let fits = |squares: u128| squares.saturating_mul(BYTES_PER_SQUARE) <= u128::from(room.bytes);
        if squares.saturating_mul(cycle.period.into()) > MAX_SQUARES || !fits(squares) {
            return Ok(None);
        }
        let rule = engine.rule().clone();
        let symmetries = rule.isometries();
        let stays = cycle.shift == Point::default();
        let mut figures = Self::of_no_phase(cycle.period);
        let mut neighbourhoods = Neighbourhoods::under(&rule);
        let mut changes = stays.then(|| Changes::new(room.part(2)));
        let mut changed_cells = 0;
        let mut ever_changed = Squares::default();
        let mut ever_dead = Squares::default();
        let mut phase = first.clone();
        // A cell sees something new only beside one that has changed.
        let mut changed = squares_of(&first);
        for time in 1..=cycle.period {
            progress.check()?;
            figures.include(&phase);
            if let Some(neighbourhoods) = &mut neighbourhoods {
                if rule.alternates() {
                    changed = squares_of(&phase);
                }
                neighbourhoods.add(&phase, &changed, engine.generation());
            }
            engine.advance(1)?;
            let next = engine.cells(Rect::WORLD)?;
            changed = differences(&phase, &next);
            if !fits((changed.len() + ever_changed.len()) as u128 / 2) {
                return Ok(None);
            }
            for (&corner, rows) in &changed {
                changed_cells += rows.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
                if stays {
                    let alive = Node::rows(next.node_at(corner, LEAF_LEVEL));
                    include(&mut ever_changed, corner, rows);
                    include(&mut ever_dead, corner, &std::array::from_fn(|y| rows[y] & !alive[y]));
                }
            }
            changes = changes.and_then(|changes| changes.with(time, &changed, &next));
            let may_be_turned =
                time < figures.modulus && cycle.period.is_multiple_of(time) && time.is_multiple_of(rule.stride());
            if may_be_turned && is_turned(&first, &next, &symmetries) {
                figures.modulus = time;
            }
            phase = next;
        }
        figures.heat = changed_cells as f64 / cycle.period as f64;
        let ever_alive = first.blend(&cells_of(ever_changed), Blend::Or);
        let not_always = if stays { cells_of(ever_dead).population() } else { ever_alive.population() };
        figures.volatility = not_always as f64 / ever_alive.population().max(1) as f64;
        if stays && let Some(bounds) = ever_alive.bounds() {
            figures.bounding_box = (bounds.width(), bounds.height());
        }
        figures.rules = neighbourhoods.and_then(|neighbourhoods| neighbourhoods.rule_range());
        figures.period_map = changes.and_then(|changes| changes.into_map(cycle.period, &ever_alive));
        Ok(Some(figures).filter(|_| !ever_alive.is_empty()))
    }

    /// The least and the most, as in `48 to 72`.
    pub(crate) fn populations(&self) -> String {
        match (self.min_population, self.max_population) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        }
    }

    fn of_no_phase(period: u64) -> Self {
        Self {
            heat: 0.0,
            volatility: 0.0,
            modulus: period,
            min_population: u128::MAX,
            max_population: 0,
            bounding_box: (0, 0),
            rules: None,
            period_map: None,
        }
    }

    fn include(&mut self, phase: &Cells) {
        self.min_population = self.min_population.min(phase.population());
        self.max_population = self.max_population.max(phase.population());
        if let Some(bounds) = phase.bounds() {
            let (width, height) = self.bounding_box;
            self.bounding_box = (width.max(bounds.width()), height.max(bounds.height()));
        }
    }
}

/// Whether `later` is `first` in another orientation.
fn is_turned(first: &Cells, later: &Cells, symmetries: &[Isometry]) -> bool {
    let Some(corner) = later.bounds().map(Rect::corner) else { return false };
    let gives_later = |turn: Isometry| match turn.orientation() {
        Some(orientation) => first.oriented(orientation).placed_at(corner).as_ref() == Some(later),
        None => Shape::of(first).normalised(turn) == Shape::of(later).normalised(Isometry::default()),
    };
    let mut turns = symmetries.iter().copied().filter(|&turn| turn != Isometry::default());
    first.population() == later.population() && turns.any(gives_later)
}
