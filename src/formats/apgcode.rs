//! Reads Catagolue's object codes, such as `xq4_153`, and its soups, such as `hashsoup/C1/k_abc12/b3s23`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::apgcode_text::{SOUP_PREFIX, find, first_word};
use super::draft::Draft;
use super::lines::{Line, Lines};
use super::read_error::ReadError;
use crate::life::{Cells, CellsBuilder, Point, Rule, SoupSymmetry};

/// In `[xq4_153](https://.../xq4_153/b3s23)` it is the address that has the rule.
fn with_rule(text: &str) -> &str {
    let code = first_word(text);
    let has_rule = |later: &&str| first_word(later).strip_prefix(code).is_some_and(|rest| rest.starts_with('/'));
    find(&text[code.len()..]).filter(has_rule).unwrap_or(text)
}

pub(super) fn read(lines: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<Cells, ReadError> {
    let Some(line) = lines.next() else { return Ok(Cells::default()) };
    let text = with_rule(line.text);
    let word = first_word(text);
    lines.resume_at(line.with_text(text[word.len()..].trim_start()));
    if let Some(path) = word.strip_prefix(SOUP_PREFIX) {
        return read_soup(path, line, draft);
    }
    let (code, rule) = word.split_once('/').unwrap_or((word, ""));
    read_rule(rule, line, draft)?;
    let (prefix, data) = code.split_once('_').unwrap_or((code, ""));
    let prefix = prefix.trim_end_matches('\\');
    if !prefix.starts_with('x') {
        return Err(line.error("only xs, xp and xq apgcodes describe cells"));
    }
    let mut builder = CellsBuilder::default();
    let mut at = Point::default();
    let mut after_y = false;
    for (index, letter) in data.char_indices() {
        draft.keep_going(line, builder.bytes())?;
        let digit = if letter.is_ascii_uppercase() { None } else { letter.to_digit(36) };
        let digit = i64::from(digit.ok_or_else(|| line.stray(&data[index..], "a two-state apgcode"))?);
        match letter {
            _ if std::mem::take(&mut after_y) => at.x += 4 + digit,
            'w' => at.x += 2,
            'x' => at.x += 3,
            'y' => after_y = true,
            'z' => at = Point::new(0, at.y + 5),
            _ => {
                (0..5).filter(|row| digit >> row & 1 != 0).for_each(|row| builder.insert_run(at.offset(0, row), 1));
                at.x += 1;
            }
        }
    }
    if after_y || data.is_empty() {
        return Err(line.error("the apgcode is cut short"));
    }
    let cells = builder.finish();
    if prefix.strip_prefix("xs").is_some_and(|claimed| claimed.parse() != Ok(cells.population())) {
        return Err(line.error(format!("the apgcode starts `{prefix}`, but holds {} cells", cells.population())));
    }
    draft.about.name = Some(format!("{prefix}_{data}"));
    Ok(cells)
}

/// The source that opens a soup, if it is given its rule.
pub(crate) fn soup_source(symmetry: &str, name: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
    format!("{SOUP_PREFIX}{symmetry}/{}", utf8_percent_encode(name, ESCAPED))
}

fn read_soup(path: &str, line: Line<'_>, draft: &mut Draft<'_>) -> Result<Cells, ReadError> {
    // Markdown escapes an underscore.
    let path = path.replace('\\', "");
    let mut segments = path
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .splitn(3, '/')
        .map(|segment| percent_decode_str(segment).decode_utf8_lossy());
    let symmetry: SoupSymmetry = segments.next().unwrap_or_default().parse().map_err(|cause| line.error(cause))?;
    let name = segments.next().filter(|name| !name.is_empty());
    let name =
        name.ok_or_else(|| line.error("a soup is written as hashsoup/SYMMETRY/NAME/RULE, and this has no name"))?;
    read_rule(&segments.next().unwrap_or_default(), line, draft)?;
    draft.about.name = Some(format!("Soup {name}"));
    Ok(symmetry.soup(&name, &draft.rule))
}

/// In an address the rule is one segment, which a symmetry or a query may follow.
fn read_rule(path: &str, line: Line<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let path = path.split(['?', '#']).next().unwrap_or(path).trim_end_matches('/');
    let segment = path.split('/').next().unwrap_or(path);
    let is_whole_rule = segment.contains(['b', 'B']) && segment.contains(['s', 'S']) && path.parse::<Rule>().is_err();
    match if is_whole_rule { segment } else { path } {
        "" => Ok(()),
        rule => draft.set_rule(rule, line),
    }
}
