//! Large whole numbers: how far they go, and how people write them.

/// The last generation that can be reached.
pub const MAX_GENERATION: u64 = 1 << 62;

/// Reads a number of generations written as `1000`, `1,000`, `1e9`, `2.5e6` or `2^40`.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let written = text.trim();
    let malformed = || format!("`{written}` is not a whole number such as 1000, 1e9 or 2^40");
    let digits = |part: &str| -> Result<u128, String> {
        let mut groups = part.split([',', '_']);
        let grouped = groups.next().is_some_and(|first| !first.is_empty()) && groups.all(|group| group.len() == 3);
        let plain = part.replace([',', '_'], "");
        let valid = grouped && plain.bytes().all(|byte| byte.is_ascii_digit());
        valid.then(|| plain.parse().unwrap_or(u128::MAX)).ok_or_else(malformed)
    };
    let power = |base: u128, exponent: u128| base.saturating_pow(exponent.min(200) as u32);
    let count = if let Some((base, exponent)) = written.split_once('^') {
        power(digits(base)?, digits(exponent)?)
    } else if let Some((mantissa, exponent)) = written.split_once(['e', 'E']) {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = digits(exponent)?.checked_sub(fraction.len() as u128).ok_or_else(malformed)?;
        digits(&format!("{whole}{fraction}"))?.saturating_mul(power(10, zeros))
    } else {
        digits(written)?
    };
    let allowed = u64::try_from(count).ok().filter(|&count| count <= MAX_GENERATION);
    allowed.ok_or_else(|| format!("`{written}` is past the limit of 2^62"))
}

/// `-1,234,567`, for an integer and this `separator`.
pub(crate) fn with_separators(number: impl ToString, separator: char) -> String {
    let number = number.to_string();
    let (sign, digits) = number.split_at(usize::from(number.starts_with('-')));
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    sign.to_owned() + &groups.join(&separator.to_string())
}
