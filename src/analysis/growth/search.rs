//! Looks for a periodic source at later and later times.

use super::finding::Growth;
use super::gain::{Lag, period_of_gain};
use super::landmarks::moves;
use super::output::{Flow, flow_from};
use super::source::Zone;
use super::trend::Trend;
use crate::analysis::behaviour::Behaviour;
use crate::analysis::cycle::{Cycle, Snapshot, keeps_future};
use crate::analysis::numbers::greatest_common_divisor;
use crate::analysis::scout::{Scout, Stop, rounds, unless_too_hard};
use crate::engine::EngineError;
use crate::life::{Cells, Point, Rect};

/// The scout's units of work for the trend, and for the search.
const TREND_WORK: u64 = 1;
const SEARCH_WORK: u64 = 3;
/// Multiples of the periods of most objects, and of nearly all.
const LAGS: [Lag; 2] = [Lag::Of(32 * 9 * 5 * 7), Lag::Of(128 * 27 * 25 * 49 * 11 * 13 * 17 * 19 * 23)];
const LAG_IN_STEPS: Lag = Lag::Of(60);
/// The population can repeat sooner than the cells do, as when they come back mirrored.
const MULTIPLES: [u64; 4] = [2, 4, 24, 840];
const MULTIPLES_IN_STEPS: [u64; 2] = [1, 4];
/// A period must be seen to hold this many times as long as the pattern took to settle.
const FORESIGHT: u64 = 16;
/// Cells are compared this many times as late as the pattern took to settle, or is large.
const LATENESS: u64 = 32;
/// The same where every generation must be run.
const LATENESS_IN_STEPS: u64 = 4;
/// By then the ends of the streams are at least so many generations away.
const MIN_LATENESS: u64 = 1 << 16;

pub(in crate::analysis) enum Ahead {
    Grows(Growth),
    /// It is still growing long after the limit, but neither linearly nor quadratically.
    GrowsOtherwise,
    /// One that `spreads` gets ever larger, so it is not worth searching for a long cycle.
    Unclear {
        spreads: bool,
    },
}

/// How the scout's pattern grows, if it does so without end.
pub(in crate::analysis) fn growth_ahead(scout: &mut Scout<'_>, max_generations: u64) -> Result<Ahead, EngineError> {
    scout.allow(TREND_WORK);
    let mut trend = Trend::measure(scout, max_generations)?;
    if trend.is_of_large_machine() && scout.enlarge() {
        scout.allow(TREND_WORK);
        trend = Trend::measure(scout, max_generations)?;
    }
    log::debug!("populations ahead: {:?}", trend.samples);
    let kind = trend.kind();
    if kind != Some(Behaviour::Quadratic) && trend.may_be_linear() {
        scout.allow(SEARCH_WORK);
        if let Some(growth) = unless_too_hard(search(scout, &trend, max_generations))? {
            return Ok(Ahead::Grows(growth));
        }
    }
    if kind.is_none() && trend.outgrows(max_generations) {
        return Ok(Ahead::GrowsOtherwise);
    }
    let unclear = Ahead::Unclear { spreads: trend.keeps_spreading() };
    Ok(kind.map_or(unclear, |kind| Ahead::Grows(Growth::without_period(kind))))
}

fn search(scout: &mut Scout<'_>, trend: &Trend, max_generations: u64) -> Result<Option<Growth>, Stop> {
    let Some(&last) = trend.samples.last() else { return Ok(None) };
    let lags: &[Lag] = match scout.can_jump() {
        true if trend.is_smooth() => &[Lag::Stride, LAGS[0]],
        true => &LAGS,
        false => &[Lag::Stride, LAG_IN_STEPS],
    };
    let multiples: &[u64] = if scout.can_jump() { &MULTIPLES } else { &MULTIPLES_IN_STEPS };
    let foresight = if scout.can_jump() { FORESIGHT } else { LATENESS_IN_STEPS };
    for &lag in lags {
        let mut anchor = scout.first.clone();
        let mut failures = 0;
        for (time, span) in rounds(max_generations).take_while(|&(time, _)| time <= last.0 / foresight) {
            scout.progress.report(time, max_generations)?;
            anchor = scout.after(&anchor, time - scout.time_of(&anchor))?;
            log::debug!("looking for a period of up to {span} from generation {time}");
            let Some(period) = period_of_gain(scout, &anchor, span, lag, last)? else { continue };
            log::debug!("the population gains the same in every {period} generations");
            for period in multiples.iter().map(|multiple| period * multiple) {
                if period > max_generations.saturating_mul(4) {
                    break;
                }
                match sources(scout, &anchor, period, trend.first_size)? {
                    Sources::One(growth) => return Ok(Some(growth)),
                    Sources::Unclear => return Ok(None),
                    Sources::None => {}
                }
            }
            // A young source may still be changing in ways that the population does not show.
            failures += 1;
            if failures == 2 {
                return Ok(None);
            }
        }
    }
    Ok(None)
}

enum Sources {
    None,
    One(Growth),
    /// Several move apart, or it cannot be told which end of a trail makes it.
    Unclear,
}

/// Those whose cells come back in `period`.
fn sources(scout: &mut Scout<'_>, anchor: &Snapshot, period: u64, size: u64) -> Result<Sources, Stop> {
    let next = scout.after(anchor, period)?.cells;
    let moves = moves(scout, &anchor.cells, &next, period.saturating_mul(scout.rule.range().into()))?;
    let scale = scout.time_of(anchor).saturating_add(period).saturating_add(size);
    let wait = match scout.can_jump() {
        true => scale.saturating_mul(LATENESS).max(MIN_LATENESS),
        false => scale.saturating_mul(LATENESS_IN_STEPS),
    };
    let wait = wait.checked_next_power_of_two().ok_or(Stop::TooHard)?;
    let late = scout.after(anchor, wait)?;
    let later = scout.after(&late, period)?.cells;
    let gain = later.population() as f64 - late.cells.population() as f64;
    let laps = (wait / period) as i64;
    let speed = spread(&anchor.cells, &late.cells) as f64 / wait as f64;
    let mut found = None;
    let mut unbroken_ends = 0;
    // A source has more landmarks than the far end of its stream.
    let leader = match &moves[..] {
        [first, second, ..] if first.count < 2 * second.count => None,
        moves => moves.first().map(|first| first.shift),
    };
    for landmarks in moves {
        let shift = landmarks.shift;
        if !keeps_future(&scout.rule, shift) || !period.is_multiple_of(scout.rule.stride()) {
            continue;
        }
        let centre = landmarks.bounds.centre().offset(shift.x.saturating_mul(laps), shift.y.saturating_mul(laps));
        let Some(mut zone) = Zone::round(centre, &late, &later, Cycle { period, shift }) else { continue };
        if (zone.radius as u64) < size {
            continue;
        }
        zone.shorten(scout)?;
        log::debug!("{:?} comes back in {} within {}", zone.cycle.shift, zone.cycle.period, zone.radius);
        let Some(flow) = flow_from(scout, &zone, speed)? else { continue };
        if flow.is_unbroken && leader != Some(shift) {
            unbroken_ends += 1;
            continue;
        }
        let emitted = flow.cells * (period / zone.cycle.period) as f64;
        let is_all = !flow.has_wick && !flow.is_unbroken && (emitted - gain).abs() < 0.01;
        // More is emitted than is gained where the debris behind a puffer swallows a stream.
        let is_enough = flow.is_unbroken || (shift != Point::default() && (flow.has_wick || emitted > gain));
        log::debug!("it emits {emitted} cells of {gain}");
        let Some(mut growth) = describe(zone.cycle, flow, (landmarks.bounds, anchor.generation)) else { continue };
        if growth.kind == Behaviour::Gun {
            let repeats = growth.output.iter().fold(0, |common, object| greatest_common_divisor(common, object.count));
            growth.stream_period = zone.stream_period(scout, repeats)?;
        }
        if is_all {
            return Ok(Sources::One(growth));
        }
        if found.replace((growth, is_enough)).is_some() {
            return Ok(Sources::Unclear);
        }
    }
    Ok(match found {
        Some((growth, true)) if unbroken_ends <= usize::from(growth.leaves_wick) => Sources::One(growth),
        _ if unbroken_ends > 0 => Sources::Unclear,
        _ => Sources::None,
    })
}

/// The farthest that any edge of the bounds has moved.
fn spread(before: &Cells, after: &Cells) -> u64 {
    let edges = |cells: &Cells| cells.bounds().map_or([0; 4], |it| [it.left, it.top, it.right, it.bottom]);
    edges(before).into_iter().zip(edges(after)).map(|(from, to)| from.abs_diff(to)).fold(0, u64::max)
}

/// `None` for the end of a stream, and for a source that is no gun, puffer or rake.
fn describe(cycle: Cycle, flow: Flow, source: (Rect, u64)) -> Option<Growth> {
    let moves = cycle.shift != Point::default();
    // A wick that stays in place does not come from anything else that does.
    let leaves_wick = flow.has_wick && moves || flow.is_unbroken;
    let kind = match (moves, flow.objects.iter().all(|object| object.moves)) {
        (true, _) if leaves_wick => Behaviour::Puffer,
        (false, _) if leaves_wick => Behaviour::Gun,
        _ if flow.objects.is_empty() => return None,
        (false, _) => Behaviour::Gun,
        (true, true) => Behaviour::Rake,
        (true, false) => Behaviour::Puffer,
    };
    Some(Growth {
        kind,
        period: Some(cycle.period),
        stream_period: None,
        displacement: cycle.shift,
        output: flow.objects,
        leaves_wick,
        source: Some(source),
    })
}
