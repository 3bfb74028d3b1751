//! Larger than Life as data for its two kernels.

use super::encoding::{Encoding, RuleHeader};
use super::taps::RunningSum;
use crate::engine::gpu::host::RuleTable;
use crate::engine::shader::Shader;
use crate::life::{RangeRule, Rule};

/// Half a tile. Triangles reach twice as far as their range.
const MAX_REACH: u32 = 32;
/// A texel.
const MAX_SQUARE_REACH: u32 = 16;
/// Each run of counts costs every cell two comparisons.
const MAX_RUNS: usize = 2048;

/// `None` if it is too large. With `is_plain` it takes no short cut: each cell adds up its whole neighbourhood.
pub(super) fn encode(whole: &Rule, rule: &RangeRule, is_plain: bool) -> Option<Encoding> {
    if rule.reach > MAX_REACH || rule.birth.len().max(rule.survival.len()) > MAX_RUNS {
        return None;
    }
    let mut header = RuleHeader::of(whole);
    let weighs_states = (0..).zip(&rule.state_weights).any(|(state, &weight)| weight != u32::from(state == 1));
    let centre = rule.weights.len() / 2;
    let is_square = rule.weights.iter().enumerate().all(|(place, &weight)| weight == 1 || place == centre);
    if is_square && !weighs_states && rule.reach <= MAX_SQUARE_REACH && !is_plain {
        // The kernel counts the centre once, whatever its weight.
        let entries = thresholds(rule, 1 - i64::from(rule.weights[centre]));
        header.threshold_count = entries.len() as u32;
        header.lead_rows = 2 * rule.reach;
        let shader = Shader::new("bytes/step_square");
        return Some(Encoding {
            method: "Square",
            shader,
            header,
            table: RuleTable::Fours(entries),
            stand_in: Some("R2,C3,S4-9,B5-8"),
        });
    }
    let sum = if is_plain { RunningSum::plain(rule) } else { RunningSum::cheapest(rule) };
    let corner = whole.board().area().corner();
    let mut entries = thresholds(rule, 0);
    header.corner_is_odd = ((corner.x ^ corner.y) & 1) as u32;
    header.threshold_count = entries.len() as u32;
    header.rows = sum.rows;
    header.lead_rows = sum.lead_rows();
    header.carried = sum.carried;
    entries.extend(sum.taps);
    // The kernel takes one tap before it looks at their number.
    entries.resize(entries.len().max(header.threshold_count as usize + 1), [0; 4]);
    header.tap_count = entries.len() as u32 - header.threshold_count;
    entries.extend(rule.state_weights.iter().map(|&weight| [weight as i32, 0, 0, 0]));
    let shader = Shader::new("bytes/step_taps").constant("WEIGHS_STATES", weighs_states);
    let stand_in = if weighs_states { "R1,C4,S5-12,B4-10,NW121302141,0312" } else { "R2,C3,S8-14,B5-9,NL" };
    Some(Encoding { method: "Taps", shader, header, table: RuleTable::Fours(entries), stand_in: Some(stand_in) })
}

/// The sums of stored cells at which a cell's fate changes: for birth and survival from an even generation,
/// then from an odd one. The kernel's sum for a cell in state 1 is `surplus` too high.
fn thresholds(rule: &RangeRule, surplus: i64) -> Vec<[i32; 4]> {
    let full_sum = rule.full_sum();
    let ends =
        rule.birth.iter().chain(&rule.survival).flat_map(|run| [i64::from(*run.start()), i64::from(*run.end()) + 1]);
    let mut candidates: Vec<i64> = ends.flat_map(|sum| [sum, full_sum - sum + 1]).chain([i32::MIN.into()]).collect();
    candidates.sort_unstable();
    candidates.dedup();
    let changes = |generation: u64, state: u8| {
        let is_inverted = rule.background(generation);
        let lives = |sum: i64| {
            let next =
                if is_inverted { rule.next_state(1 - state, full_sum - sum) } else { rule.next_state(state, sum) };
            (next == 1) != rule.background(generation + 1)
        };
        let mut changes = Vec::new();
        for &sum in &candidates {
            if lives(sum) != (changes.len() % 2 == 1) {
                changes.push((sum + i64::from(state) * surplus).clamp(i32::MIN.into(), i32::MAX.into()) as i32);
            }
        }
        changes
    };
    let lists = [changes(0, 0), changes(0, 1), changes(1, 0), changes(1, 1)];
    let longest = lists.iter().map(Vec::len).fold(1, usize::max);
    (0..longest).map(|index| lists.each_ref().map(|list| list.get(index).copied().unwrap_or(i32::MAX))).collect()
}
