//! The two families that are a list of sixteen numbers: Margolus's blocks, and partitioned cellular automata.

use super::number::parse_number;
use super::parsed::{Parsed, Tiling};
use crate::life::Point;
use crate::life::rule::lookup::{CellTest, LookupRule, MOORE, States};
use crate::life::rule::transition::Transition;

/// What each value of four bits becomes.
type Outputs = [u8; 16];

/// `None` for any other rule.
pub(super) fn parse(text: &str) -> Option<Result<Parsed, String>> {
    let text = text.to_ascii_uppercase();
    if let Some(list) = text.strip_prefix("2PCA4,") {
        return Some(parse_outputs(list).and_then(|outputs| pca(&text, outputs)));
    }
    let is_list = |list: &&str| list.starts_with(|first: char| first.is_ascii_digit()) && list.contains([',', ';']);
    let list = text.strip_prefix("MS,D").or(text.strip_prefix('M').filter(is_list))?;
    Some(parse_outputs(list).and_then(|outputs| margolus(&text, outputs)))
}

pub(super) fn parse_outputs(list: &str) -> Result<Outputs, String> {
    let output = |text: &str| match parse_number(text, "each entry")? {
        output @ ..16 => Ok(output as u8),
        output => Err(format!("an entry is 0 to 15, not {output}")),
    };
    let outputs = list.split([',', ';']).map(output).collect::<Result<Vec<u8>, String>>()?;
    Outputs::try_from(outputs)
        .map_err(|outputs| format!("a Margolus or PCA rule takes 16 numbers, not {}", outputs.len()))
}

fn pca(notation: &str, outputs: Outputs) -> Result<Parsed, String> {
    if outputs[0] != 0 {
        return Err("the first number of a PCA rule must be 0, or empty space would change".into());
    }
    // Each bit of a state is a part that moves to the neighbour on its side.
    let arrivals = [((0, 1), 4, 1), ((-1, 0), 8, 2), ((0, -1), 1, 4), ((1, 0), 2, 8)];
    let tests = arrivals.map(|(offset, bit, weight)| CellTest::of_bits(offset, bit, bit, weight)).into();
    let rule = LookupRule::new(16, States::Particles, tests, |_, sum| outputs[usize::from(sum % 16)]);
    Ok(Parsed { needs_plain_board: true, kind: Some("PCA".into()), ..Parsed::new(notation.into(), rule) })
}

fn margolus(notation: &str, outputs: Outputs) -> Result<Parsed, String> {
    let steps = match (outputs[0], outputs[15]) {
        (0, _) => [outputs; 2],
        // Empty space flashes, so cells are stored as their difference from it.
        (15, 0) => [outputs.map(|output| 15 - output), std::array::from_fn(|value| outputs[15 - value])],
        _ => return Err("a Margolus rule must begin with 0, or else begin with 15 and end with 0".into()),
    };
    let kind = (outputs[0] == 0).then(|| "Margolus".into());
    Ok(Parsed { kind, ..blocks(notation.into(), steps, Point::default(), 2) })
}

/// `steps` are for even and odd generations, and an even one has a block at `corner`. A block that holds a state
/// above 1 stays as it is.
pub(super) fn blocks(notation: String, steps: [Outputs; 2], corner: Point, states: u16) -> Parsed {
    let halves = [0, 1].map(|parity| block_step(steps[parity as usize], corner.offset(parity, parity), states).into());
    // Only a rule that is run as it is written shows its empty space flashing.
    let transition = Transition::alternating(halves, steps[0][0] == 15 && steps[1][15] == 0);
    Parsed { tiling: Tiling::Blocks(corner), needs_plain_board: true, ..Parsed::new(notation, transition) }
}

/// A sum's lowest three bits are the other cells of the block: across, up or down, and opposite. The next two are the
/// cell's own place in it, and the rest count the others that are in state 0 or 1.
fn block_step(outputs: Outputs, corner: Point, states: u16) -> LookupRule {
    let weights = |weight: &dyn Fn(i8, i8) -> u8| {
        [0, 1].map(|y| [0, 1].map(|x| weight(((x ^ corner.x) & 1) as i8, ((y ^ corner.y) & 1) as i8)))
    };
    let mut tests =
        vec![CellTest { weights: weights(&|x, y| 8 * (x + 2 * y) as u8), ..CellTest::of_bits((0, 0), 0, 0, 0) }];
    for (dx, dy) in MOORE {
        let in_block = |weight: u8| weights(&|x, y| if (x + dx) >> 1 == 0 && (y + dy) >> 1 == 0 { weight } else { 0 });
        tests.push(CellTest {
            weights: in_block(1 << (dx.abs() + 2 * dy.abs() - 1)),
            ..CellTest::of_state((dx, dy), 1, 0)
        });
        if states > 2 {
            tests.push(CellTest { weights: in_block(32), ..CellTest::of_bits((dx, dy), !1, 0, 0) });
        }
    }
    LookupRule::new(states, if states > 2 { States::Kinds } else { States::Ages }, tests, |state, sum| {
        if state > 1 || states > 2 && sum / 32 < 3 {
            return state;
        }
        let place = sum >> 3 & 3;
        let value = (1..4).fold(state << place, |value, other| value | (sum >> (other - 1) & 1) << (place ^ other));
        outputs[usize::from(value)] >> place & 1
    })
}
