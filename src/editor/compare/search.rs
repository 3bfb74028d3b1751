//! Finding the first generation at which two timelines differ within an area.

use super::difference::Difference;
use super::follower::Follower;
use crate::editor::history::timeline::Timeline;
use crate::engine::{EngineError, EngineSetup};
use crate::life::{MAX_GENERATION, Progress, Rect, Rule, Tiling};

/// How far past the end of the longer timeline it looks.
const LOOK_AHEAD: u64 = 100_000;
const LONGEST_JUMP: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Divergence {
    /// With the bounds of the cells that differ.
    At {
        generation: u64,
        cells: Rect,
    },
    NotBefore(u64),
    /// The whole boards have become the same, under one rule and with no edits ahead.
    Never,
}

pub(crate) fn first_difference(
    timelines: [&Timeline; 2],
    area: Rect,
    setup: &EngineSetup,
    progress: &Progress,
) -> Result<Divergence, EngineError> {
    let [own, other] = timelines;
    let first = own.first_generation().max(other.first_generation());
    let last = (own.last_generation().max(other.last_generation()) + LOOK_AHEAD).min(MAX_GENERATION);
    let mut boards = [Follower::new(own, setup, 0)?, Follower::new(other, setup, 0)?];
    let mut generation = first;
    let mut jump = 1;
    loop {
        for board in &mut boards {
            while !board.is_at(generation) {
                progress.report(generation - first, last - first)?;
                board.approach(generation)?;
            }
        }
        if let Some(cells) = differing_within(&mut boards, area)? {
            return Ok(Divergence::At { generation, cells });
        }
        let next_change = timelines.iter().filter_map(|timeline| timeline.next_change(generation)).min();
        jump = safe_jump(&mut boards, area, (2 * jump).min(LONGEST_JUMP))?;
        if jump == LONGEST_JUMP && next_change.is_none() && differing_within(&mut boards, Rect::WORLD)?.is_none() {
            return Ok(Divergence::Never);
        }
        let next = (generation + jump).min(next_change.unwrap_or(u64::MAX));
        if next > last && jump == LONGEST_JUMP || generation == last {
            return Ok(Divergence::NotBefore(last));
        }
        generation = next.min(last);
    }
}

fn differing_within([own, other]: &mut [Follower; 2], area: Rect) -> Result<Option<Rect>, EngineError> {
    let (here, there) = (own.engine().cells(area)?, other.engine().cells(area)?);
    Ok(if here == there { None } else { Difference::between(&here, &there, 0).bounds })
}

/// How many generations can pass with no difference arising in `area` before the last of them. It tries `wish` first.
fn safe_jump(boards: &mut [Follower; 2], area: Rect, wish: u64) -> Result<u64, EngineError> {
    let [rule, other_rule] = boards.each_mut().map(|board| board.engine().rule().clone());
    if rule != other_rule {
        return Ok(1);
    }
    let mut jump = wish;
    while jump > 1 {
        let source = source_of(area, jump, &rule);
        if differing_within(boards, source)?.is_none() {
            // Two whole boards that are the same stay so.
            let is_whole = source == Rect::WORLD
                || boards.iter_mut().try_fold(true, |so_far, board| {
                    let bounds = board.engine().summary()?.bounds;
                    Ok::<_, EngineError>(so_far && bounds.is_none_or(|bounds| source.encloses(bounds)))
                })?;
            return Ok(if is_whole { LONGEST_JUMP } else { jump });
        }
        jump /= 2;
    }
    Ok(1)
}

/// The cells that can have an effect on `area` within so many generations.
fn source_of(area: Rect, generations: u64, rule: &Rule) -> Rect {
    // A triangle's neighbours lie twice as far along its row.
    let reach = u64::from(rule.range()) * if rule.tiling() == Tiling::Triangles { 2 } else { 1 };
    let source = area.grown((generations * reach) as i64).intersection(Rect::WORLD).unwrap_or(Rect::WORLD);
    let crosses_seam = rule.board().has_seams() && !rule.board().area().encloses(source);
    if crosses_seam { Rect::WORLD } else { source }
}
