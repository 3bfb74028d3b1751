//! The odd Wolfram rules below 128, whose empty rows flash. They run with a state for each background.

use super::parsed::Parsed;
use crate::life::rule::lookup::{CellTest, LookupRule, States};

/// The three cells above are the digits of a number in base 3. Each empty cell beside or below adds this.
const EMPTY: u8 = 27;

/// `None` for any other rule.
pub(super) fn parse(text: &str) -> Option<Result<Parsed, String>> {
    let number: u8 = text.strip_prefix(['w', 'W'])?.parse().ok().filter(|number| number % 2 == 1 && *number < 128)?;
    let above = [(-1, 9), (0, 3), (1, 1)];
    let digits = above
        .into_iter()
        .flat_map(|(dx, worth)| [1, 2].map(|state| CellTest::of_state((dx, -1), state, state * worth)));
    let others = [(-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)].map(|offset| CellTest::of_state(offset, 0, EMPTY));
    let rule = LookupRule::new(3, States::Kinds, digits.chain(others).collect(), |state, sum| {
        let places_of =
            |state: u8| above.iter().fold(0, |places, (_, worth)| 2 * places + u8::from(sum / worth % 3 == state));
        match (places_of(1), places_of(2)) {
            _ if state != 0 || sum / EMPTY != 5 => state,
            (ones @ 1.., 0) if number >> ones & 1 == 0 => 2,
            (0, twos @ 1..) if number >> (7 - twos) & 1 == 1 => 1,
            _ => 0,
        }
    });
    Some(Ok(Parsed::new(format!("W{number}"), rule)))
}
