//! Catagolue's two spellings of Larger than Life: `g4r2b4t6s3t8` and `r2b000030s0000f0`.

use super::neighbourhood::hex_digits;
use super::number::parse_number;

const EXAMPLES: &str = "Catagolue writes Larger than Life as r2b5t7s5t9, or with r(r + 1) hex digits as r1b04s06";

/// The same rule in Golly's notation or HROT. `None` if it does not begin as one of these.
pub(super) fn as_larger_than_life(text: &str) -> Option<Result<String, String>> {
    let text = text.to_ascii_lowercase();
    let (states, rest) = after_numbered(&text, 'g').unwrap_or(("2", &text));
    let (range, rest) = after_numbered(rest, 'r')?;
    let lists = rest.strip_prefix('b')?.split_once('s')?;
    Some(spell(range, lists).map(|lists| format!("R{range},C{states},{lists}")))
}

/// The digits that follow `letter`, and the text after them.
fn after_numbered(text: &str, letter: char) -> Option<(&str, &str)> {
    let rest = text.strip_prefix(letter)?;
    Some(rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).filter(|&digits| digits > 0)?))
}

fn spell(range: &str, (birth, survival): (&str, &str)) -> Result<String, String> {
    if birth.contains('t') && survival.contains('t') {
        return Ok(format!("M1,S{},B{},NM", survival.replace('t', ".."), birth.replace('t', "..")));
    }
    let range = u64::from(parse_number(range, "the range")?);
    let counts = |mask: &str| {
        if mask.len() as u64 != range * (range + 1) {
            return Err(EXAMPLES.to_owned());
        }
        let digits = hex_digits(mask)?;
        let bits = digits.iter().rev().flat_map(|digit| [0, 1, 2, 3].map(|bit| digit >> bit & 1 == 1));
        Ok((1..).zip(bits).filter(|&(_, is_set)| is_set).map(|(count, _)| format!("{count},")).collect::<String>())
    };
    let (survival, alone) = survival.strip_suffix('z').map_or((survival, ""), |mask| (mask, "0"));
    Ok(format!("S{}{alone},B{}", counts(survival)?, counts(birth)?))
}
