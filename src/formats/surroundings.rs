//! The text round a pattern. Whatever in it could be a header, a rule or cells is named in a note.

use super::draft::Draft;
use super::lines::{Line, Lines, position, start_of};
use super::markup::{WRAPPERS, bare_word, without_emphasis};
use super::origin::Kind;
use super::read_error::ReadError;
use super::shapes::{could_be_row, is_alive, is_plain_runs, is_row, looks_like_row, looks_like_runs};
use super::{MAX_PROSE_LINES, apgcode_text, detect, rle_header};
use crate::life::Rule;

/// This much of each line is examined.
const EXAMINED_BYTES: usize = 8192;
/// This many words on each side are tried as the name of a rule.
const MAX_RULE_WORDS: usize = 2000;
const MAX_LISTED_LINES: usize = 5;

/// Refuses a header that mail has encoded, which would lose its size and its rule.
pub(super) fn check_for_mail_encoding<'a>(above: &Lines<'a>, first: Line<'a>) -> Result<(), ReadError> {
    let mut lines = above.clone().chain([first]).filter(|line| !line.text.starts_with(['#', '!']));
    match lines.find(|line| rle_header::is_quoted_printable(line.text)) {
        Some(line) => Err(line.error(
            "mail has mangled the header: it has `=3D` for `=` (quoted-printable); \
             copy the pattern from the message as a mail program shows it",
        )),
        None => Ok(()),
    }
}

/// Gives the pattern the rule of a line above it that holds nothing but `rule = ...`.
pub(super) fn read_rule_line(above: &Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    for line in above.clone().filter(|line| !line.text.is_empty() && !line.text.starts_with('#')) {
        let text = without_emphasis(line.text);
        if let Some((rule, "")) = rle_header::rule_field(text)
            && let Some(field) = rle_header::field(text)
        {
            draft.set_rule(&rle_header::tidy_rule(field.value), line)?;
            draft.claim_rule(rule, line);
        }
    }
    Ok(())
}

/// Examines what the reader of the pattern that starts at `first` has left on either side.
pub(super) fn review<'a>(above: &Lines<'a>, first: Line<'a>, below: &Lines<'a>, kind: Kind, draft: &mut Draft<'_>) {
    let mut suspects = Vec::new();
    let keeps_comments = matches!(kind, Kind::Rle | Kind::Plaintext);
    let is_skipped = |line: &Line<'_>| {
        let text = without_emphasis(line.text);
        !(line.text.is_empty() || keeps_comments && text.starts_with('#'))
    };
    let mut words_left = MAX_RULE_WORDS;
    let mut has_star_above = false;
    for line in above.clone().filter(is_skipped) {
        has_star_above |= line.text.contains('*');
        draft.lose("the text around the pattern");
        let is_rule_line = matches!(rle_header::rule_field(without_emphasis(line.text)), Some((_, "")));
        let touches = line.number + 1 >= first.number && !rle_header::is_plain_header(first.text);
        if !is_rule_line && (is_suspect(line.text, kind) || touches && could_start_cells(line.text, kind)) {
            suspects.push(line.number);
        }
        find_rules(line, &mut words_left, draft);
    }
    let ends_in_star =
        || below.above().filter(|line| !line.text.is_empty()).last().is_some_and(|line| line.text.ends_with('*'));
    if matches!(kind, Kind::Plaintext | Kind::Life105)
        && (has_star_above && ends_in_star() || first.lead().contains('*'))
    {
        let number = first.number;
        draft.note(format!(
            "Markdown's `*` stands before the pattern; from line {number} on, any `*` was read as a cell"
        ));
    }

    let is_kept = kind == Kind::Rle;
    let second = detect::next_pattern(below);
    let end = second.as_ref().map_or(usize::MAX, |second| second.line.number);
    let mut rest = below.clone().take_while(|line| line.number < end).filter(|line| !line.text.is_empty());
    let mut words_left = MAX_RULE_WORDS;
    for line in rest.by_ref().take(MAX_PROSE_LINES) {
        if !is_kept {
            draft.lose("the text around the pattern");
        }
        if !line.text.starts_with('#') || looks_like_row(line.text) && kind == Kind::Plaintext {
            if is_suspect(line.text, kind) {
                suspects.push(line.number);
            }
            find_rules(line, &mut words_left, draft);
        }
    }
    note_suspects(&suspects, draft);
    if let Some(line) = rest.find(|line| !line.text.starts_with(['#', '!'])) {
        draft.note(format!("the text from line {} on is past the limit, and was not searched", line.number));
    } else if second.is_some() {
        draft.note(format!("a second pattern starts at line {end}; only the first was read"));
        if !is_kept {
            draft.lose("a second pattern");
        }
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_break = |letter: char| letter.is_whitespace() || WRAPPERS.contains(&letter);
    start_of(text, EXAMINED_BYTES).split(is_break).filter(|word| !word.is_empty())
}

/// Whether a line could be a header or cells.
fn is_suspect(text: &str, kind: Kind) -> bool {
    if detect::is_script_line(text) {
        return false;
    }
    let text = start_of(text, EXAMINED_BYTES);
    let is_field = |start| rle_header::field(start).is_some_and(|field| field.is_standard());
    let is_row_word = |word: &str| {
        let is_markdown = word.chars().all(|mark| "*#_-".contains(mark));
        word.len() > 1 && is_row(word) && word.contains(is_alive) && !is_markdown
    };
    let is_cells = |word: &str| looks_like_runs(word) || is_plain_runs(word) && word.len() > 3 && word.contains('o');
    let is_numbers = words(text).count() > 1 && words(text).all(|word| word.parse::<i64>().is_ok());
    let is_drawn = matches!(kind, Kind::Plaintext | Kind::Life105 | Kind::Macrocell);
    rle_header::keys(text).any(is_field)
        || detect::by_signature(text).is_some()
        || apgcode_text::find(text).is_some()
        || words(text).any(|word| is_row_word(word) || is_cells(word))
        || is_numbers
        || is_drawn && text.contains(is_alive) && (looks_like_row(text) || could_be_row(text, 3))
}

/// Whether the end of the text just in front of a pattern with no header could be its beginning.
fn could_start_cells(text: &str, kind: Kind) -> bool {
    let last_word = words(text).next_back().and_then(|word| word.rsplit(['(', ')', ']', '>', ':', '=']).next());
    let Some(word) = last_word.filter(|word| !word.is_empty()) else { return false };
    match kind {
        Kind::Rle => word.chars().all(|symbol| "0123456789boBOA$".contains(symbol)),
        Kind::Plaintext => is_row(word) && word.contains(is_alive),
        _ => false,
    }
}

/// Tells the draft of rules that a sentence names, as in "this works in HighLife".
fn find_rules(line: Line<'_>, words_left: &mut usize, draft: &mut Draft<'_>) {
    if draft.has_stated_rule() {
        return;
    }
    let words: Vec<&str> = words(line.text).take(*words_left).collect();
    *words_left -= words.len();
    for (index, first) in words.iter().enumerate() {
        let phrases = words[index..].iter().take(3).rev();
        let phrases =
            phrases.map(|last| &line.text[position(first, line.text)..position(last, line.text) + last.len()]);
        if let Some(rule) = phrases.into_iter().find_map(rule_in_prose) {
            draft.mention_rule(rule, line);
        }
    }
}

/// Leaves out what only happens to parse, such as a date or the verb "move".
fn rule_in_prose(phrase: &str) -> Option<Rule> {
    let phrase = bare_word(phrase.rsplit('=').next()?.trim_end_matches(['!', '/']));
    let lower = phrase.to_lowercase();
    let is_notation = lower.starts_with('b') && lower.contains('s') && lower.contains(|c: char| c.is_ascii_digit());
    // Many of the rarer names, such as `Simple` and `Stream`, are everyday words.
    let is_rare = || Rule::is_known_name(phrase) && !Rule::is_usual_name(phrase);
    let is_name = phrase.len() > 3 && (phrase.starts_with(char::is_uppercase) && !is_rare() || lower.contains("life"));
    if is_notation || is_name { rle_header::tidy_rule(phrase).parse().ok() } else { None }
}

fn note_suspects(lines: &[usize], draft: &mut Draft<'_>) {
    let listed: Vec<String> = lines.iter().take(MAX_LISTED_LINES).map(|number| format!("line {number}")).collect();
    let more = match lines.len() - listed.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    if !listed.is_empty() {
        draft.note(format!("text that could be a header or cells was not read, on {}{more}", listed.join(", ")));
    }
}
