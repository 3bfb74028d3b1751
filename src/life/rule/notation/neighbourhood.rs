//! The neighbourhoods of Larger than Life, from what follows `N`.

/// The weight of each cell within reach of an even one.
pub(super) struct Neighbourhood {
    pub(super) reach: u32,
    /// Row by row.
    pub(super) weights: Vec<i32>,
    pub(super) flips_for_odd_cells: bool,
    pub(super) is_hexagonal: bool,
    /// The largest count that a list may name, with state weights of at most 1 and no `M1`.
    pub(super) size: u32,
}

impl Neighbourhood {
    /// `shape` is in upper case, and `counts_centre` is `M1`.
    pub(super) fn parse(shape: &str, range: u32, counts_centre: bool) -> Result<Self, String> {
        if let Some(digits) = shape.strip_prefix('W') {
            return Self::from_digits(digits, range, parse_weights);
        }
        let mut neighbourhood = match shape.strip_prefix('@') {
            Some(digits) => Self::from_digits(digits, range, parse_mask)?,
            None => Self::named(shape, range)?,
        };
        let centre = neighbourhood.weights.len() / 2;
        neighbourhood.weights[centre] += i32::from(counts_centre);
        Ok(neighbourhood)
    }

    fn new(reach: u32, weights: Vec<i32>, flips_for_odd_cells: bool, is_hexagonal: bool) -> Self {
        let size = weights.iter().map(|&weight| weight.max(0) as u32).sum();
        Self { reach, weights, flips_for_odd_cells, is_hexagonal, size }
    }

    fn named(shape: &str, range: u32) -> Result<Self, String> {
        let r = range as i32;
        let holds: fn(i32, i32, i32) -> bool = match shape {
            "G" if range > 50 => return Err(format!("the range of a Gaussian neighbourhood is at most 50, not {r}")),
            "L" if range > 250 => return Err(format!("the range on triangles is at most 250, not {r}")),
            "G" => {
                let weights = tabulate(range, |dx, dy| (r + 1 - dx.abs()) * (r + 1 - dy.abs()));
                return Ok(Self::new(range, weights, false, false));
            }
            "L" => |dx, dy, r| dy.abs() <= r && dx.abs() + dy.abs() <= 2 * r + i32::from(dy < 0),
            "M" => |_, _, _| true,
            "N" => |dx, dy, r| dx.abs() + dy.abs() <= r,
            "C" => |dx, dy, r| dx * dx + dy * dy <= r * r + r,
            "2" => |dx, dy, r| dx * dx + dy * dy <= r * r,
            "+" => |dx, dy, _| dx == 0 || dy == 0,
            "X" => |dx, dy, _| dx.abs() == dy.abs(),
            "*" => |dx, dy, _| dx == 0 || dy == 0 || dx.abs() == dy.abs(),
            "#" => |dx, dy, _| dx.abs() == 1 || dy.abs() == 1,
            "B" => |dx, dy, _| (dx + dy) % 2 != 0,
            "D" => |dx, dy, _| (dx + dy) % 2 == 0,
            "H" => |dx, dy, r| (dx - dy).abs() <= r,
            "A" => |dx, dy, _| dx == 0 || dy == 0 || dx == dy,
            "3" => |dx, dy, _| (dx == 0 && dy < 0) || (dy == 0 && dx < 0) || (dx == dy && dx > 0),
            _ => {
                return Err(format!(
                    "`N{shape}` is not a neighbourhood: after N comes one of M N C 2 + X * # B D H A 3 L G, \
                     or @ or W and hex digits"
                ));
            }
        };
        let reach = if shape == "L" { 2 * range } else { range };
        let weights = tabulate(reach, |dx, dy| i32::from((dx, dy) != (0, 0) && holds(dx, dy, r)));
        Ok(Self::new(reach, weights, shape == "L", matches!(shape, "H" | "A" | "3")))
    }

    /// `weights_of` is given the digits' values and the number of cells within range.
    fn from_digits(
        text: &str,
        range: u32,
        weights_of: fn(&[i32], usize) -> Result<Vec<i32>, String>,
    ) -> Result<Self, String> {
        let digits = hex_digits(text.strip_suffix(['L', 'H']).unwrap_or(text))?;
        let weights = weights_of(&digits, (2 * range as usize + 1).pow(2))?;
        Ok(Self::new(range, weights, text.ends_with('L'), text.ends_with('H')))
    }
}

pub(super) fn hex_digits(text: &str) -> Result<Vec<i32>, String> {
    let value = |digit: char| digit.to_digit(16).ok_or_else(|| format!("`{digit}` stands where a hex digit should"));
    text.chars().map(|digit| Ok(value(digit)? as i32)).collect()
}

fn tabulate(reach: u32, weight: impl Fn(i32, i32) -> i32) -> Vec<i32> {
    let offsets = -(reach as i32)..=reach as i32;
    let weight = &weight;
    offsets.clone().flat_map(|dy| offsets.clone().map(move |dx| weight(dx, dy))).collect()
}

/// A bit for each cell but the centre.
fn parse_mask(digits: &[i32], cells: usize) -> Result<Vec<i32>, String> {
    if digits.len() != cells / 4 {
        return Err(format!("at this range N@ takes {} hex digits, not {}", cells / 4, digits.len()));
    }
    let mut weights: Vec<i32> = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1)).collect();
    weights.insert(cells / 2, 0);
    Ok(weights)
}

/// One or two digits for each cell, whose top bit is a sign.
fn parse_weights(digits: &[i32], cells: usize) -> Result<Vec<i32>, String> {
    let signed = |value: i32, sign: i32| if value & sign == 0 { value } else { sign - value };
    match digits.len() {
        length if length == cells => Ok(digits.iter().map(|&digit| signed(digit, 8)).collect()),
        length if length == 2 * cells => Ok(digits.chunks(2).map(|pair| signed(16 * pair[0] + pair[1], 128)).collect()),
        length => Err(format!("at this range NW takes {cells} or {} hex digits, not {length}", 2 * cells)),
    }
}
