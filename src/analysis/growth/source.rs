//! Compares cells to show that a source and all that is near it come back, and finds how soon.
//!
//! A periodic source is back after a period, with each object of its streams in the place of the one
//! before. So the two generations differ only at the far ends of the streams, which recede.

use super::debris::without_debris;
use crate::analysis::cycle::{Cycle, Snapshot, keeps_future};
use crate::analysis::numbers::{greatest_common_divisor, prime_factors};
use crate::analysis::scout::{Scout, Stop};
use crate::life::{Blend, Cells, Point, Rect};

/// A first look, which spares a wrong guess the comparison of everything.
const NEAR: i64 = 256;

/// A part of the plane whose cells all come back, moved as one.
pub(super) struct Zone {
    pub(super) state: Snapshot,
    pub(super) cycle: Cycle,
    pub(super) centre: Point,
    /// Half of its side.
    pub(super) radius: i64,
}

impl Zone {
    /// The largest zone round `centre`, to within half. `later` is one cycle after `state`.
    pub(super) fn round(centre: Point, state: &Snapshot, later: &Cells, cycle: Cycle) -> Option<Self> {
        let square = |radius: i64| Rect::at(centre, 1, 1).grown(radius);
        if !differences(&state.cells, later, cycle.shift, square(NEAR))?.is_empty() {
            return None;
        }
        let differing = differences(&state.cells, later, cycle.shift, Rect::WORLD.grown(-(1 << 56)))?;
        let radii = (NEAR.ilog2()..56).map(|exponent| 1 << exponent);
        let radius = radii.take_while(|&radius| differing.clipped(square(radius)).is_empty()).last()?;
        Some(Self { state: state.clone(), cycle, centre, radius })
    }

    pub(super) fn square(&self, radius: i64) -> Rect {
        Rect::at(self.centre, 1, 1).grown(radius)
    }

    /// Takes out of the period each factor that the source and its output do not need.
    pub(super) fn shorten(&mut self, scout: &mut Scout<'_>) -> Result<(), Stop> {
        for prime in prime_factors(self.cycle.period) {
            while let Some(shorter) = self.cycle.divided_by(prime)
                && keeps_future(&scout.rule, shorter.shift)
                && shorter.period.is_multiple_of(scout.rule.stride())
                && self.comes_back_after(scout, shorter)?
            {
                self.cycle = shorter;
            }
        }
        Ok(())
    }

    /// The period of a gun's streams alone, if it is shorter. The count of each object is a multiple of `repeats`.
    pub(super) fn stream_period(&self, scout: &mut Scout<'_>, repeats: u64) -> Result<Option<u64>, Stop> {
        let mut period = self.cycle.period;
        let inside = Cells::filled(self.square(self.radius / 4));
        for prime in prime_factors(greatest_common_divisor(repeats, period)) {
            while period.is_multiple_of(prime) {
                let later = scout.after(&self.state, period / prime)?.cells;
                let differing = differences(&self.state.cells, &later, Point::default(), self.square(self.radius / 2));
                if !differing.is_some_and(|cells| cells.blend(&inside, Blend::Erase).is_empty()) {
                    break;
                }
                period /= prime;
            }
        }
        Ok((period < self.cycle.period).then_some(period))
    }

    /// Drops any oscillator that only lies beside a gun, if that is all that has not come back.
    fn comes_back_after(&mut self, scout: &mut Scout<'_>, cycle: Cycle) -> Result<bool, Stop> {
        let area = self.square(self.radius / 2);
        let later = scout.after(&self.state, cycle.period)?.cells;
        let differing = differences(&self.state.cells, &later, cycle.shift, area).ok_or(Stop::TooHard)?;
        if differing.is_empty() || cycle.shift != Point::default() {
            return Ok(differing.is_empty());
        }
        let Some(bare) = without_debris(scout, &self.state, &differing, self.cycle.period)? else { return Ok(false) };
        let later = scout.after(&bare, cycle.period)?.cells;
        let is_back = differences(&bare.cells, &later, cycle.shift, area).is_some_and(|cells| cells.is_empty());
        if is_back {
            self.state = bare;
        }
        Ok(is_back)
    }
}

/// The places in `area` whose state is not found `shift` away in `later`.
fn differences(earlier: &Cells, later: &Cells, shift: Point, area: Rect) -> Option<Cells> {
    let earlier = earlier.clipped(area);
    let later = later.clipped(area.moved(shift.x, shift.y)).moved(-shift.x, -shift.y)?;
    Some(earlier.differing_from(&later).blend(&later.differing_from(&earlier), Blend::Or))
}
