//! Splits cells into the parts that evolve as if the others were not there.
//!
//! Each connected piece starts with a label of its own, which its descendants inherit. Wherever a
//! cell sees several labels, and its fate is not what they would each have made it alone, they merge.
//! So a pulsar's twelve pieces become one part, while two blocks side by side stay two.

mod bulk;
mod labels;
mod sweep;
mod watch;

use std::ops::Range;

pub(super) use self::bulk::VAST;
pub(super) use self::labels::{Cell, index_of, pieces};
pub(super) use self::sweep::{Stepper, stepper_for};
pub(super) use self::watch::{Watch, shape_of};
use super::allowance::Allowance;
use super::shape::Shape;
use crate::engine::EngineError;
use crate::life::{Progress, Rule};

/// The independent parts as they stand after running `generations`, each in a fixed order.
/// `None` if the cells, summed over those generations, are more than `effort`.
pub(super) fn parts_after(
    pieces: &[Cell],
    rule: &Rule,
    generations: Range<u64>,
    effort: u64,
    room: Allowance,
    progress: &Progress,
) -> Result<Option<Vec<Shape>>, EngineError> {
    Ok(watched(pieces, rule, generations, effort, room, progress)?.map(|mut watch| watch.take_parts()))
}

/// Like [`parts_after`], for a caller that also needs to know which labels have merged.
pub(super) fn watched(
    pieces: &[Cell],
    rule: &Rule,
    generations: Range<u64>,
    mut effort: u64,
    room: Allowance,
    progress: &Progress,
) -> Result<Option<Watch>, EngineError> {
    room.check(size_of_val(pieces) as u64)?;
    let mut stepper = stepper_for(rule);
    let mut watch = Watch::new(pieces.to_vec(), generations.start);
    let mut bulk = None;
    for generation in generations.clone() {
        progress.report(generation - generations.start, generations.end - generations.start)?;
        let Some(effort_left) = effort.checked_sub(watch.live.len() as u64) else { return Ok(None) };
        effort = effort_left;
        // The other labels spread outwards, and the errors at the edge of what is left out spread inwards.
        let margin = 2 * (generations.end - generation + 1) as i64 * i64::from(rule.range());
        bulk = bulk::leave_out(&mut watch, bulk, margin);
        watch.step(stepper.as_mut(), room)?;
    }
    if let Some(label) = bulk {
        bulk::put_back(&mut watch, label, (pieces, generations.start), rule, room, progress)?;
    }
    Ok(Some(watch))
}
