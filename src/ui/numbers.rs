//! Numbers as people read and type them.

use std::time::SystemTime;

use crate::life::{Rule, parse_count};

/// `2 electron tail`, or `State 2` if it has no name.
pub(super) fn state_label(rule: &Rule, state: u8) -> String {
    match rule.state_name(state) {
        Some(name) => format!("{state} {:.40}", name.replace(char::is_control, " ")),
        None => format!("State {state}"),
    }
}

/// A seed that differs each time, and is short enough to type again.
pub(super) fn fresh_seed() -> u64 {
    (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() % 1_000_000_000) as u64
}

/// `5000` or `1e12`, or counted from `now`: `+100`, `-10`.
pub(super) fn parse_generation(text: &str, now: u64) -> Result<u64, String> {
    match (text.trim().strip_prefix('+'), text.trim().strip_prefix('-')) {
        (Some(ahead), _) => parse_count(ahead).map(|ahead| now + ahead),
        (_, Some(back)) => parse_count(back).map(|back| now.saturating_sub(back)),
        _ => parse_count(text),
    }
}

/// `1,234,567`
pub(super) fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 cell`, `2,000 cells`
pub(super) fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `512`, `4.1k`, `17M`, `2.3e15`
pub(super) fn rough(number: f64) -> String {
    let thousands = (number.abs().max(1.0).log10() / 3.0) as usize;
    let scaled = number / 1000f64.powi(thousands as i32);
    match ["", "k", "M", "G", "T"].get(thousands) {
        Some(unit) if scaled.abs() < 10.0 && scaled.fract().abs() > 0.05 => format!("{scaled:.1}{unit}"),
        Some(unit) => format!("{scaled:.0}{unit}"),
        None => format!("{number:.1e}"),
    }
}

/// Pixels to cells: `8:1` when close and `1:64` from afar.
pub(super) fn scale(pixels_per_cell: f64) -> String {
    if pixels_per_cell > 0.99 {
        format!("{}:1", rough(pixels_per_cell + 1e-6))
    } else {
        format!("1:{}", rough(1.0 / pixels_per_cell + 1e-6))
    }
}
