//! The populations that a run has seen, and the ticks along them.

/// The stretches of samples that skip no generation. Only within these may a line be drawn.
pub(super) fn unbroken_runs(samples: &[(u64, u128)]) -> impl Iterator<Item = &[(u64, u128)]> {
    samples.chunk_by(|earlier, later| later.0 - earlier.0 == 1)
}

/// The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`.
pub(super) fn round_interval(least: u64) -> u64 {
    let round = (0..=18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    round.into_iter().find(|&interval| interval >= least).unwrap_or(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_crosses_a_generation_that_was_not_seen() {
        let samples = [(0, 5), (1, 6), (2, 7), (1_000_000, 9), (1_000_002, 9), (1_000_003, 8)];
        assert_eq!(unbroken_runs(&samples).map(<[_]>::len).collect::<Vec<_>>(), [3, 1, 2]);
    }
}
