//! Finds the bodies whose reach a body's own is going to overlap, without trying every pair.
//!
//! Seen from bodies of one velocity, a body of another goes along a straight line. So the plane is cut into lanes
//! in that direction, and only the bodies that lie ahead of it in its own lanes are candidates.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::bodies::Body;
use crate::analysis::cycle::Cycle;
use crate::analysis::numbers::greatest_common_divisor;
use crate::life::Rect;

/// About as many cells as a lane is wide.
const LANE_WIDTH: i128 = 16;

/// How far `a` gains on `b` in the product of their periods.
fn gain(a: Cycle, b: Cycle) -> [i128; 2] {
    let axis = |of_a: i64, of_b: i64| i128::from(of_a) * i128::from(b.period) - i128::from(of_b) * i128::from(a.period);
    [axis(a.shift.x, b.shift.x), axis(a.shift.y, b.shift.y)]
}

/// The generations from now in which both bodies exist and their reaches overlap.
/// The end is `i128::MAX` if they keep together.
pub(super) fn overlap(a: &Body, b: &Body) -> Option<Range<i128>> {
    let periods = i128::from(a.cycle.period) * i128::from(b.cycle.period);
    let sides = |it: Rect| [[it.left, it.right], [it.top, it.bottom]].map(|side| side.map(i128::from));
    let mut times = i128::from(a.since.max(b.since))..i128::MAX;
    for ((of_a, of_b), gain) in sides(a.reach).into_iter().zip(sides(b.reach)).zip(gain(a.cycle, b.cycle)) {
        // They overlap on this axis while `a` has gained between so many cells.
        let [least, most] = [of_b[0] - of_a[1], of_b[1] - of_a[0]];
        if gain != 0 {
            let [one, other] = [least, most].map(|cells| cells * periods / gain);
            times = times.start.max(one.min(other) - 1)..times.end.min(one.max(other) + 2);
        } else if least > 0 || most < 0 {
            return None;
        }
    }
    (!times.is_empty()).then_some(times)
}

/// Bodies of one velocity, as they lie in the way of bodies of another, or beside bodies of the same.
pub(super) struct Lanes {
    direction: [i128; 2],
    /// If there is no motion between them: the greatest length of a body along the lanes.
    longest: Option<i128>,
    /// In order: a lane, how far along it a body ends, and that body's place in the list of all.
    entries: Vec<(i64, i128, u32)>,
    /// How far along the lanes a traveller gains in a generation.
    speed: f64,
}

impl Lanes {
    /// The lanes that `travellers` take through `targets`. Each is a list of places in `bodies`, and not empty.
    pub(super) fn new(bodies: &[Body], travellers: &[u32], targets: &[u32]) -> Self {
        let body = |&place: &u32| &bodies[place as usize];
        let gain = gain(body(&travellers[0]).cycle, body(&targets[0]).cycle);
        let common = i128::from(greatest_common_divisor(gain[0].unsigned_abs() as u64, gain[1].unsigned_abs() as u64));
        let direction = if common == 0 { [1, 0] } else { gain.map(|cells| cells / common) };
        let periods = body(&travellers[0]).cycle.period * body(&targets[0]).cycle.period;
        let speed = (gain[0] * direction[0] + gain[1] * direction[1]) as f64 / periods as f64;
        let mut lanes = Self { direction, longest: None, entries: Vec::new(), speed };
        let spans = || targets.iter().map(|target| lanes.along(body(target).reach));
        let longest = (common == 0).then(|| spans().map(|[start, end]| end - start).fold(0, i128::max));
        // Most ships have left everything behind.
        let last = spans().map(|[_, end]| end).fold(i128::MIN, i128::max);
        let reaches = travellers.iter().map(|traveller| body(traveller).reach);
        let ahead = reaches.filter(|&reach| lanes.along(reach)[0] <= last);
        let taken: FxHashSet<i64> = ahead.flat_map(|reach| lanes.lanes_of(reach)).map(|lane| lane as i64).collect();
        for target in targets {
            let reach = body(target).reach;
            let end = lanes.along(reach)[1];
            let own = lanes.lanes_of(reach).map(|lane| lane as i64).filter(|lane| taken.contains(lane));
            lanes.entries.extend(own.map(|lane| (lane, end, *target)));
        }
        lanes.entries.sort_unstable();
        Self { longest, ..lanes }
    }

    /// For each lane of a traveller, the targets that it may come to, the nearest first.
    pub(super) fn ahead_of(
        &self,
        traveller: &Body,
        bodies: &[Body],
    ) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        let [start, end] = self.along(traveller.reach);
        let last = self.longest.map_or(i128::MAX, |longest| end + longest);
        // It has passed some places by the time that it and their targets exist.
        let gained_by = move |time: u64| (self.speed * time as f64) as i64 - 1;
        let first = start + i128::from(gained_by(traveller.since));
        self.lanes_of(traveller.reach).map(move |lane| {
            let lane = lane as i64;
            let ahead = &self.entries[self.entries.partition_point(|entry| (entry.0, entry.1) < (lane, first))..];
            let in_lane = ahead.iter().take_while(move |entry| entry.0 == lane && entry.1 <= last);
            in_lane.filter(move |it| it.1 - start >= gained_by(bodies[it.2 as usize].since).into()).map(|it| it.2)
        })
    }

    fn along(&self, reach: Rect) -> [i128; 2] {
        projected(reach, self.direction)
    }

    /// Lanes that are 2^64 apart share a number in the list, which only adds candidates.
    fn lanes_of(&self, reach: Rect) -> RangeInclusive<i128> {
        let [x, y] = self.direction;
        let [first, last] = projected(reach, [y, -x]).map(|side| side.div_euclid(LANE_WIDTH * (x.abs() + y.abs())));
        first..=last
    }
}

/// The least and the greatest product of a cell of the area with a direction.
fn projected(area: Rect, [x, y]: [i128; 2]) -> [i128; 2] {
    let [left, right] = [area.left, area.right].map(|side| i128::from(side) * x);
    let [top, bottom] = [area.top, area.bottom].map(|side| i128::from(side) * y);
    [left.min(right) + top.min(bottom), left.max(right) + top.max(bottom)]
}
