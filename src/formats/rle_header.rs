//! RLE's header: its fields in any order, wherever a line break or a sentence has put them.

use super::lines::{Line, Lines, onward, position, start_of};
use super::markup::{EMPHASIS, WRAPPERS, bare_word, without_emphasis};
use super::read_error::ReadError;
use super::shapes::{is_run_symbol, is_state_runs};
use crate::life::{Board, Rule};

/// Room for a MAP rule on a board, and for the start of the cells.
const MAX_BYTES: usize = 1024;
/// Room for the weights of the largest Larger than Life neighbourhood.
const MAX_RULE_BYTES: usize = 1 << 21;
const MAX_LINES: usize = 64;
const MAX_RULE_WORDS: usize = 24;
/// How many places in one line are tried as a header's start.
const MAX_TRIES: usize = 4;

pub(super) struct Header<'a> {
    pub(super) width: Option<u64>,
    pub(super) height: Option<u64>,
    /// Each rule that is given, with its line. The last one counts.
    pub(super) rules: Vec<(String, Line<'a>)>,
    /// A line that is only a number, and so may belong to the header or to the cells.
    pub(super) lone_number: Option<Line<'a>>,
}

/// `key = value`, where the value runs on to the end of the text.
pub(super) struct Field<'t> {
    /// In lower case.
    pub(super) key: String,
    pub(super) value: &'t str,
}

impl Field<'_> {
    fn is_numeric(&self) -> bool {
        self.value.starts_with(is_numeric)
    }

    pub(super) fn is_standard(&self) -> bool {
        self.key == "rule" || matches!(&*self.key, "x" | "y") && self.is_numeric()
    }
}

fn is_numeric(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '-' || letter == '+'
}

fn is_filler(letter: char) -> bool {
    letter.is_ascii_whitespace() || WRAPPERS.contains(&letter) || EMPHASIS.contains(&letter) || letter == '\\'
}

fn skip_separators(text: &str) -> &str {
    text.trim_start_matches(|letter| is_filler(letter) || [',', ';', '，'].contains(&letter))
}

/// The field that a text starts with.
pub(super) fn field(text: &str) -> Option<Field<'_>> {
    let text = skip_separators(text);
    let length = start_of(text, 16).find(|letter: char| !letter.is_ascii_alphabetic() && letter != '\n')?;
    let (written, rest) = text.split_at(length);
    let key = written.replace('\n', "").to_ascii_lowercase();
    if key.is_empty() || key != "rule" && written.trim_end().contains('\n') {
        return None;
    }
    let rest = rest.trim_start_matches(is_filler);
    let takes_colon = matches!(&*key, "x" | "y" | "rule");
    let value = if takes_colon { rest.strip_prefix(['=', ':', '＝', '：']) } else { rest.strip_prefix('=') }?;
    Some(Field { key, value: value.trim_start_matches(is_filler) })
}

/// The text from each word `x`, `y` or `rule` on.
pub(super) fn keys(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    let keys = words.filter(|word| ["x", "y", "rule"].iter().any(|key| key.eq_ignore_ascii_case(word)));
    keys.map(|word| onward(word, text))
}

/// A line that starts `x = 3` is a header whatever follows.
pub(super) fn is_plain_header(text: &str) -> bool {
    field(text).is_some_and(|field| field.key == "x" && field.is_numeric())
}

/// Where a header starts in `line`. Anything but a plain one needs cells after it, as prose has fields too.
pub(super) fn find<'a>(line: Line<'a>, lines: &Lines<'a>) -> Option<&'a str> {
    let text = without_emphasis(line.text);
    if is_plain_header(text) {
        return Some(onward(text, line.text));
    }
    let mut starts = keys(text).filter(|start| field(start).is_some() || !start.contains(' ')).take(MAX_TRIES);
    let start = starts.find(|start| {
        let mut rest = lines.clone();
        rest.resume_at(line.with_text(start));
        read(&mut rest).ok().flatten().is_some_and(|header| {
            let is_whole = !header.rules.is_empty() || header.width.is_some() && header.height.is_some();
            is_whole && (header.rules.iter().any(|(rule, _)| rule.contains('$')) || starts_with_cells(rest))
        })
    });
    start.map(|start| onward(start, line.text))
}

fn starts_with_cells(lines: Lines<'_>) -> bool {
    let mut texts = lines.take(MAX_LINES).map(|line| without_emphasis(line.text));
    let text = texts.find(|text| !text.is_empty() && !text.starts_with('#')).unwrap_or_default();
    let word = start_of(text, MAX_BYTES).split([' ', '`']).next().unwrap_or_default().replace('\\', "");
    let word = word.split_inclusive('!').next().unwrap_or_default();
    let is_mostly_runs =
        word.matches(is_run_symbol).count() * 4 >= word.len() * 3 || is_state_runs(word) && word.contains(['$', '.']);
    // Digits alone are a number in a sentence, and `o` and dots alone are a picture.
    is_mostly_runs && (word.contains(['$', '!', 'b']) || word.contains(is_numeric) && word.contains(['o', 'A', 'O']))
}

/// The lines that a header may be wrapped over, as one text.
struct Joined<'a> {
    text: String,
    /// Each line, and where it starts in the text.
    lines: Vec<(usize, Line<'a>)>,
}

impl<'a> Joined<'a> {
    fn new(lines: &Lines<'a>) -> Self {
        let mut joined = Self { text: String::new(), lines: Vec::new() };
        for line in lines.clone().take(MAX_LINES).filter(|line| !line.text.is_empty()) {
            let text = without_emphasis(line.text);
            if text.starts_with('#') {
                break;
            }
            let part = header_part(text);
            joined.lines.push((joined.text.len(), line.with_text(onward(text, line.text))));
            joined.text.push_str(part);
            if part.contains(['$', '!']) || joined.text.len() + 4 >= MAX_BYTES {
                break;
            }
            joined.text.push('\n');
        }
        joined
    }

    /// The line that `rest` starts in, cut to start there.
    fn line_at(&self, rest: &str) -> Option<Line<'a>> {
        let at = position(rest, &self.text);
        let (start, line) = self.lines.iter().rfind(|(start, _)| *start <= at)?;
        Some(line.with_text(&line.text[(at - start).min(line.text.len())..]))
    }
}

/// As much of a line as a header can take up. Only Larger than Life and MCell's rules table make it long.
fn header_part(text: &str) -> &str {
    let start = start_of(text, MAX_BYTES);
    if ![",C", ",c", "RulesTable,"].iter().any(|sign| start.contains(sign)) {
        return start;
    }
    let longest = start_of(text, MAX_RULE_BYTES);
    let rest_of_word = longest[start.len()..].find([' ', '\t', '$', '!']);
    rest_of_word.map_or(longest, |length| &longest[..start.len() + length])
}

/// Reads the fields that `lines` start with, if any, and moves on to what follows them.
pub(super) fn read<'a>(lines: &mut Lines<'a>) -> Result<Option<Header<'a>>, ReadError> {
    let joined = Joined::new(lines);
    let mut header = Header { width: None, height: None, rules: Vec::new(), lone_number: None };
    let mut rest = joined.text.as_str();
    let is_in_sentence = joined.lines.first().is_some_and(|(_, line)| line.lead().contains(char::is_alphabetic));
    while let Some(field) = field(rest)
        && let Some(line) = joined.line_at(field.value)
    {
        if field.key == "rule" {
            let (rule, after) =
                field.value.split_at(rule_length(field.value, is_in_sentence && header.width.is_none()));
            if !rule.is_empty() {
                header.rules.push((tidy_rule(rule), line));
            }
            rest = after;
            continue;
        }
        let (number, after) = field.value.split_at(number_length(field.value));
        if number.is_empty() {
            return Err(line.error_at(line.text, format!("`{}` needs a number", field.key)));
        }
        let number = Some(number.replace('\n', "").parse().unwrap_or(0));
        match &*field.key {
            "x" => header.width = number,
            "y" => header.height = number,
            _ => {}
        }
        rest = after;
    }
    if rest.len() == joined.text.len() {
        return Ok(None);
    }
    if let Some(next) = joined.line_at(skip_separators(rest)) {
        let mut read = joined.lines.iter().map(|(_, line)| *line).filter(|line| line.number <= next.number);
        header.lone_number = read.find(|line| line.text.bytes().all(|byte| byte.is_ascii_digit()));
        lines.resume_at(next);
    }
    Ok(Some(header))
}

/// A number goes on over a line break if another field follows it there.
fn number_length(text: &str) -> usize {
    let whole = text.find(|letter| !is_numeric(letter) && letter != '\n').unwrap_or(text.len());
    let on_first_line = text.find(|letter| !is_numeric(letter)).unwrap_or(text.len());
    if field(&text[whole..]).is_some_and(|next| next.is_standard()) { whole } else { on_first_line }
}

/// A rule may hold spaces and line breaks (`B36 / S23`, `Day & Night`), so it is the most words that make one.
/// Outside a sentence only cells may follow it on its line, so that `Life 3445` is not taken for `Life`.
fn rule_length(text: &str, is_in_sentence: bool) -> usize {
    // In `Bosco's rule:T20,20` the name goes on, and a board follows it.
    let is_board =
        |value: &str| value.split_whitespace().next().is_some_and(|word| bare_word(word).parse::<Board>().is_ok());
    let is_field = |next: Field<'_>| next.key == "rule" && !is_board(next.value) || next.is_numeric();
    let starts_field = |&at: &usize| field(&text[at..]).is_some_and(is_field);
    let next_field = text.match_indices([' ', '\t', '\n', ',', ';']).map(|(at, _)| at).find(starts_field);
    let text = &text[..next_field.unwrap_or(text.len())];
    let mut ends = Vec::new();
    for word in text.split_ascii_whitespace().take(MAX_RULE_WORDS) {
        let up_to_end = word.split_inclusive('!').next().unwrap_or(word);
        let has_cells = word.contains(['$', '!']) || word.starts_with('.');
        if has_cells && (!ends.is_empty() || up_to_end.chars().all(|symbol| is_run_symbol(symbol) || symbol == '\\')) {
            break;
        }
        ends.push(position(word, text) + word.len());
    }
    let longest = ends.iter().rfind(|&&end| tidy_rule(&text[..end]).parse::<Rule>().is_ok());
    let name_goes_on = |end: usize| {
        let is_on_line = |&&next: &&usize| next > end && !text[end..next].contains('\n');
        let word = ends.iter().find(is_on_line).map_or("", |&next| bare_word(text[end..next].trim()));
        let is_runs = is_state_runs(word) && (word.contains(['b', 'o', '.']) || !is_name(&text[..end]));
        !word.is_empty() && !is_runs
    };
    let longest = longest.filter(|&&end| is_in_sentence || !name_goes_on(end));
    // If none does, the error should quote the whole name.
    let on_first_line = || ends.iter().rfind(|&&end| !text[..end].contains('\n'));
    longest.or_else(on_first_line).copied().unwrap_or(0)
}

/// Whether a rule is given by a name alone, which a number or a capital may go on from.
fn is_name(written: &str) -> bool {
    Rule::is_known_name(&tidy_rule(written))
}

/// Whether mail has written the `=` of a field in this line as `=3D`.
pub(super) fn is_quoted_printable(text: &str) -> bool {
    keys(start_of(text, MAX_BYTES)).any(|start| {
        let (key, rest) = start.split_at(start.find(|letter: char| !letter.is_alphabetic()).unwrap_or(0));
        let value = rest.trim_start_matches("=20").trim_start().strip_prefix("=3D");
        // The name of a rule could start that way, but a size could not.
        value.is_some_and(|value| key.len() == 1 || value.starts_with([' ', '=']) || value.parse::<Rule>().is_ok())
    })
}

/// A rule without the marks of a sentence, Markdown or autocorrect.
pub(super) fn tidy_rule(written: &str) -> String {
    let rule = bare_word(written).replace(['\\', '\n'], "").replace('–', "-");
    // A name may end in a bracket of its own.
    if rule.contains('(') && !rule.contains(')') { rule + ")" } else { rule }
}

/// The rule in a `rule = ...` field of this text, and the text after it.
pub(super) fn rule_field(text: &str) -> Option<(Rule, &str)> {
    let value = field(text).filter(|field| field.key == "rule")?.value;
    let (rule, rest) = value.split_at(rule_length(start_of(value, MAX_BYTES), true));
    Some((tidy_rule(rule).parse().ok()?, rest))
}
