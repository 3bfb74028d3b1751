//! Rule notations to truth tables and canonical spellings.

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Table, hensel};

const MOORE: usize = Table::ALL_ALIVE ^ Table::CENTRE;
const HEXAGONAL: usize = MOORE ^ Table::bit(1, -1) ^ Table::bit(-1, 1);
const VON_NEUMANN: usize = HEXAGONAL ^ Table::bit(-1, -1) ^ Table::bit(1, 1);

/// The canonical spelling and the table of a rule with no board and no spaces.
pub(super) fn parse(text: &str) -> Result<(String, Table), String> {
    if text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("MAP")) {
        return parse_map(&text[3..]);
    }
    let text = text.to_ascii_lowercase();
    if text.is_empty() {
        return Err("it is empty; Life is B3/S23".into());
    }
    match text.strip_prefix('w') {
        Some(number) if is_number(number) => parse_wolfram(number),
        _ => foreign_family(&text).map_or_else(|| parse_birth_and_survival(&text), |family| Err(unsupported(family))),
    }
}

fn unsupported(family: &str) -> String {
    format!("this is {family}, which Lifescope does not run")
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn foreign_family(text: &str) -> Option<&'static str> {
    let digit_after =
        |letter: char| text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_list = |part: &str| !part.chars().next().is_some_and(|c| c.is_ascii_alphabetic() || c == '-');
    let lists = text.trim_end_matches(['h', 'v']).split(['/', '_', 'b', 's']);
    if text.contains(',') && (digit_after('r') || text.split(',').all(is_number)) {
        Some("a Larger than Life rule")
    } else if text.matches('/').count() == 2 || digit_after('g') {
        Some("a multi-state Generations rule")
    } else if text.ends_with("investigator") {
        Some("a multi-state Investigator rule")
    } else if !lists.into_iter().all(is_list) || !text.starts_with(|c: char| "bs/".contains(c) || c.is_ascii_digit()) {
        Some("an unknown name or a rule table")
    } else {
        None
    }
}

fn parse_wolfram(number: &str) -> Result<(String, Table), String> {
    let number = number.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or("a Wolfram rule's number is even and at most 254")?;
    Ok((format!("W{number}"), Table::from_fn(|cells| cells & Table::CENTRE != 0 || number >> (cells >> 6) & 1 != 0)))
}

fn parse_map(encoded: &str) -> Result<(String, Table), String> {
    let encoded = encoded.trim_end_matches('=');
    let order: &[(i64, i64)] = match encoded.len() {
        86 => &[(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)],
        // Golly's two-state algorithms read the hexagonal rows from the bottom up.
        22 => &[(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)],
        6 => &[(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)],
        _ if encoded.rsplit_once('/').is_some_and(|(_, states)| is_number(states)) => {
            return Err(unsupported("a multi-state Generations rule"));
        }
        length => return Err(format!("MAP takes 86, 22 or 6 characters, not {length}")),
    };
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(encoded);
    let bytes = bytes.map_err(|_| "what follows MAP is not base64")?;
    let table = Table::from_fn(|cells| {
        let index = order.iter().fold(0, |index, &(dx, dy)| index * 2 + usize::from(cells & Table::bit(dx, dy) != 0));
        bytes[index / 8] << (index % 8) & 0x80 != 0
    });
    Ok((format!("MAP{encoded}"), table))
}

fn parse_birth_and_survival(text: &str) -> Result<(String, Table), String> {
    let (text, neighbours, ending) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(text), _) => (text, HEXAGONAL, "H"),
        (_, Some(text)) => (text, VON_NEUMANN, "V"),
        _ => (text, MOORE, ""),
    };
    let (birth, survival) = split_lists(text)?;
    let (birth, survival) = (parse_list(birth, neighbours)?, parse_list(survival, neighbours)?);
    let table =
        Table::from_fn(|cells| if cells & Table::CENTRE == 0 { birth } else { survival }.get(cells & neighbours));
    Ok((format!("B{}/S{}{ending}", spell(birth, neighbours), spell(survival, neighbours)), table))
}

/// The birth list and the survival list. With no letter to tell them apart, survival comes first.
fn split_lists(text: &str) -> Result<(&str, &str), String> {
    let (first, second) = text.split_once(['/', '_']).unwrap_or_else(|| {
        let second_letter = text.char_indices().skip(1).find(|&(_, c)| c == 'b' || c == 's');
        text.split_at(second_letter.map_or(text.len(), |(at, _)| at))
    });
    if first == text && !text.starts_with(['b', 's']) {
        return Err("it needs B and S, or a slash, as in B3/S23".into());
    }
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}

/// The neighbourhoods, with a dead centre, that a list such as `2-i34q` names.
fn parse_list(mut list: &str, neighbours: usize) -> Result<Table, String> {
    let most = neighbours.count_ones();
    let mut named = Table::default();
    let mut forms = [None; 9];
    while let Some(first) = list.chars().next() {
        let count = first.to_digit(10).ok_or_else(|| format!("`{first}` stands where a neighbour count should"))?;
        if count > most {
            return Err(format!("a cell has only {most} neighbours here, not {count}"));
        }
        let rest = &list[1..];
        let (letters, rest) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        list = rest;
        let excluding = letters.starts_with('-');
        let letters = letters.strip_prefix('-').unwrap_or(letters);
        if excluding && letters.is_empty() {
            return Err(format!("`{count}-` needs letters after it"));
        }
        if !letters.is_empty() && neighbours != MOORE {
            return Err("letters cannot be combined with H or V".into());
        }
        if forms[count as usize].replace(excluding) == Some(!excluding) {
            return Err(format!("{count} is given both with and without a minus"));
        }
        let mut shapes = Vec::new();
        for letter in letters.chars() {
            let found = hensel::neighbourhoods(count as usize, letter);
            if found.is_empty() {
                return Err(format!("`{count}{letter}` is not a shape of {count} neighbours"));
            }
            shapes.extend(found);
        }
        let listed = |cells: usize| letters.is_empty() || shapes.contains(&cells) != excluding;
        named =
            named | Table::from_fn(|cells| cells & !neighbours == 0 && cells.count_ones() == count && listed(cells));
    }
    Ok(named)
}

/// The shortest spelling of a list, with letters in order and no minus on a tie.
fn spell(named: Table, neighbours: usize) -> String {
    let spell_count = |count: usize| {
        let mut all = (0..=neighbours).filter(|cells| cells & !neighbours == 0 && cells.count_ones() as usize == count);
        if all.all(|cells| named.get(cells)) {
            return count.to_string();
        }
        let is_named = |&letter: &char| neighbours == MOORE && named.get(hensel::neighbourhoods(count, letter)[0]);
        let (kept, dropped): (String, String) = hensel::letters(count).partition(is_named);
        match kept.len() {
            0 => String::new(),
            length if length <= dropped.len() + 1 => format!("{count}{kept}"),
            _ => format!("{count}-{dropped}"),
        }
    };
    (0..=neighbours.count_ones() as usize).map(spell_count).collect()
}
