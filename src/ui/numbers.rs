//! Numbers as people read and type them.

use std::time::SystemTime;

use crate::life::{Rule, parse_count, with_separators};
use crate::render::Camera;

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
    with_separators(number.into(), ',')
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

/// Pixels to cells, as in `8:1`, or the pixels of one cell.
pub(super) fn parse_scale(text: &str) -> Result<f64, String> {
    let (pixels, cells) = text.split_once([':', '/']).unwrap_or((text, "1"));
    let read = |part: &str| part.trim().parse::<f64>().ok().or_else(|| Some(parse_count(part).ok()? as f64));
    let scale = read(pixels).zip(read(cells)).map(|(pixels, cells)| pixels / cells);
    scale.filter(|scale| Camera::ZOOMS.contains(&scale.log2())).ok_or_else(|| "a scale is from 64:1 to 1:2^54".into())
}

/// An exact and short label for one of the ticks that lie `interval` apart: `1,100`, `1.25M`, `3e15`, `…000,250k`.
pub(super) fn tick_label(tick: u64, interval: u64) -> String {
    const UNITS: [&str; 5] = ["", "k", "M", "G", "T"];
    let digits = tick.to_string();
    let significant = digits.trim_end_matches('0').len();
    if tick < 10_000 || (tick < 10_000_000 && significant > 4) {
        return grouped(tick);
    }
    if significant <= 5 {
        let thousands = (digits.len() - 1) / 3;
        let (point, unit) = match UNITS.get(thousands) {
            Some(unit) => (digits.len() - 3 * thousands, (*unit).to_owned()),
            None => (1, format!("e{}", digits.len() - 1)),
        };
        let number = format!("{}.{}", &digits[..point], &digits[point..]);
        return format!("{}{unit}", number.trim_end_matches('0').trim_end_matches('.'));
    }
    let thousands = (interval.max(1).ilog10() / 3).min(4);
    let units = grouped(tick / 1000u64.pow(thousands));
    let (left_out, last) = units.split_at(units.len().saturating_sub("000,000".len()));
    format!("{}{last}{}", if left_out.is_empty() { "" } else { "…" }, UNITS[thousands as usize])
}

/// Pixels to cells: `8:1` when close and `1:64` from afar.
pub(super) fn scale(pixels_per_cell: f64) -> String {
    if pixels_per_cell > 0.99 {
        format!("{}:1", rough(pixels_per_cell + 1e-6))
    } else {
        format!("1:{}", rough(1.0 / pixels_per_cell + 1e-6))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_ticks_have_short_labels_that_differ() {
        let labels = |first: u64, interval: u64| [0, 1].map(|step| tick_label(first + step * interval, interval));
        assert_eq!(labels(1080, 20), ["1,080", "1,100"]);
        assert_eq!(labels(20_000, 500), ["20k", "20.5k"]);
        assert_eq!(labels(1_000_000, 50), ["1M", "1,000,050"]);
        assert_eq!(labels(1_200_000_000_000, 50_000_000_000), ["1.2T", "1.25T"]);
        assert_eq!(labels(10u64.pow(15), 200_000), ["1e15", "…000,200k"]);
        assert_eq!(labels(1 << 62, 1), ["…387,904", "…387,905"]);
    }

    #[test]
    fn a_scale_is_a_ratio_or_a_number_of_pixels() {
        assert_eq!(
            ["1:1", "8", " 1 : 2^6", "2.5:1", "1/1,000"].map(|text| parse_scale(text).unwrap()),
            [1.0, 8.0, 0.015625, 2.5, 0.001]
        );
        assert!(["", "0", "1:0", "-2", "65", "NaN", "big"].iter().all(|text| parse_scale(text).is_err()));
    }
}
