//! Finds where the next pattern starts in a text, and which format it is in.

use super::lines::{Line, Lines, onward, position, start_of};
use super::markup::{WRAPPERS, strip_prefix_ignoring_case, without_emphasis};
use super::origin::Kind;
use super::read_error::ReadError;
use super::shapes::{is_alive, is_dead, is_plain_runs, is_row, is_run_symbol, looks_like_row, looks_like_runs};
use super::{MAX_PROSE_LINES, apgcode_text, programs, rle_header};

/// A pattern starts within this many lines, comments and blank ones included.
const MAX_LINES_ABOVE: usize = 1_000_000;
/// This much of each line is searched.
const SEARCHED_BYTES: usize = 8192;
/// This many lines are looked at to judge the one above them.
const LOOK_AHEAD: usize = 64;

pub(super) struct Found<'a> {
    pub(super) kind: Kind,
    /// The first line, without any words in front of the pattern.
    pub(super) line: Line<'a>,
}

/// Takes a line and those below it, and gives the format and the part of the line where a pattern starts.
type Recogniser = for<'a> fn(Line<'a>, &Lines<'a>) -> Option<(Kind, &'a str)>;

/// The first pattern of a whole text. What is too slight to stand out among others still counts when it is alone.
pub(super) fn first_pattern(text: &str) -> Result<Found<'_>, ReadError> {
    let refuse = |cause: &str| Err(ReadError::Content(cause.into()));
    let start = text.trim_start();
    let starts_with = |prefix: &str| strip_prefix_ignoring_case(start, prefix).is_some();
    if start.is_empty() {
        return refuse("the input is empty");
    }
    if starts_with("<!doctype") || starts_with("<html") || starts_with("<?xml") {
        return refuse("this looks like a web page (HTML), not a pattern; download the raw file");
    }
    let lines = Lines::new(text);
    let is_empty_picture = || lines.clone().all(|line| line.text.bytes().all(|byte| byte == b'.'));
    // A row with no live cell, among other text, is a ruled line or an ellipsis.
    let is_telling = |found: &Found<'_>| {
        let text = found.line.text;
        found.kind != Kind::Plaintext || text.starts_with('!') || text.contains(is_alive) || is_empty_picture()
    };
    let found = next_pattern(&lines).or_else(|| search(&lines, by_any_sign).filter(is_telling));
    if let Some(Line { number, .. }) = script_line(text, found.as_ref()) {
        return Err(ReadError::Script { line: number });
    }
    if let Some(found) = found {
        return Ok(found);
    }
    let mut last_searched = 0;
    for line in searched(&lines) {
        let mut words = start_of(line.text, SEARCHED_BYTES).split_whitespace();
        if !line.text.starts_with(['#', '!']) && words.any(apgcode_text::is_url) {
            return Err(line.error(
                "no pattern found, and web addresses are not fetched: download the file, or paste its text \
                 (a Catagolue address works if it holds an xs, xp or xq code, or a hashsoup)",
            ));
        }
        last_searched = line.number;
    }
    if lines.clone().nth(last_searched).is_some() {
        return refuse(&format!("no pattern found in the first {last_searched} lines, which is the limit"));
    }
    let has_field = |line: &Line<'_>| rle_header::keys(start_of(line.text, SEARCHED_BYTES)).any(is_standard_field);
    match searched(&lines).find(has_field) {
        Some(line) => Err(line.error("no pattern found: this could be an RLE header, but no cells follow it")),
        None => refuse(
            "no pattern found: this is text, but not RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode",
        ),
    }
}

/// A line that shows the text to be a script, whatever was found in it. A post may hold a script as well as a
/// pattern: in another code block, or below a pattern that has a header.
fn script_line<'a>(text: &'a str, found: Option<&Found<'a>>) -> Option<Line<'a>> {
    let lines = Lines::new(text);
    let Some(found) = found else { return searched(&lines).find(|line| programs::is_statement(line.text)) };
    let start = start_of(found.line.text, SEARCHED_BYTES);
    let has_height = rle_header::keys(start).filter_map(rle_header::field).any(|field| field.key == "y");
    let has_header = by_signature(start).is_some() || start.starts_with('!') || has_height;
    let ends_search = has_header && !programs::opens_like_script(text);
    let mut statement = None;
    for line in searched(&lines).take_while(|line| !ends_search || line.number <= found.line.number) {
        if line.opens_block() {
            if line.number > found.line.number {
                break;
            }
            statement = None;
        }
        statement = statement.or(programs::is_statement(line.text).then_some(line));
        if line.closes_block() {
            if line.number >= found.line.number {
                break;
            }
            statement = None;
        }
    }
    statement
}

fn is_standard_field(text: &str) -> bool {
    rle_header::field(text).is_some_and(|field| field.is_standard())
}

/// The next pattern in `lines`. Each reader stops where its pattern does, so this also finds one after another.
pub(super) fn next_pattern<'a>(lines: &Lines<'a>) -> Option<Found<'a>> {
    // A header settles the matter, so that a title or an apgcode above it cannot be taken for the pattern.
    let Some(certain) = search(lines, by_header_or_end) else { return search(lines, by_content) };
    if certain.kind == Kind::Rle && is_last_line_of_runs(certain.line.text) {
        return search(lines, by_content).filter(|found| found.line.number <= certain.line.number).or(Some(certain));
    }
    Some(certain)
}

/// Where in `text` a pattern that was found among `lines` starts, with the comments above it that are its own.
pub(super) fn start_with_comments(text: &str, lines: &Lines<'_>, found: &Found<'_>) -> usize {
    let first = found.line;
    if first.lead().contains('!') {
        // The line begins with the end of the pattern before.
        return position(first.text, text);
    }
    if by_signature(first.text).is_some() {
        return first.offset;
    }
    let mut comments = None;
    let mut follows_gap = false;
    let mut has_heading = false;
    for line in lines.clone().take_while(|line| line.number < first.number) {
        let is_tagged = line.text.starts_with('#') && !line.text.starts_with("#L ") && !line.lead().contains('!');
        if is_tagged || found.kind == Kind::Plaintext && line.text.starts_with('!') && line.text.len() > 1 {
            // After a gap the comments start anew, unless a name or the like has already begun the pattern.
            if follows_gap && !has_heading || comments.is_none() {
                comments = Some(line.offset);
            }
            has_heading |= ["#N ", "#O ", "#CXRLE", "!Name:", "!Author:"].iter().any(|tag| line.text.starts_with(tag));
        } else if !line.text.is_empty() {
            comments = None;
            has_heading = false;
        }
        follows_gap = line.text.is_empty();
    }
    comments.unwrap_or(first.offset)
}

/// The lines that a pattern may start in.
fn searched<'a>(lines: &Lines<'a>) -> impl Iterator<Item = Line<'a>> + use<'a> {
    let mut prose = 0;
    lines.clone().take(MAX_LINES_ABOVE).take_while(move |line| {
        prose += usize::from(!line.text.is_empty() && !line.text.starts_with(['#', '!']));
        prose <= MAX_PROSE_LINES
    })
}

fn search<'a>(lines: &Lines<'a>, recognise: Recogniser) -> Option<Found<'a>> {
    let mut below = lines.clone();
    searched(lines).filter(|line| !line.text.is_empty() && !is_script_line(line.text)).find_map(|line| {
        below.resume_at(line);
        below.next();
        let (kind, start) = recognise(line.with_text(start_of(line.text, SEARCHED_BYTES)), &below)?;
        Some(Found { kind, line: line.with_text(onward(start, line.text)) })
    })
}

/// The cells in a line of a LifeViewer script are not a pattern of their own.
pub(super) fn is_script_line(text: &str) -> bool {
    text.starts_with("[[ ") && text.ends_with(" ]]") || text.starts_with("PASTE ")
}

fn by_header_or_end<'a>(line: Line<'a>, below: &Lines<'a>) -> Option<(Kind, &'a str)> {
    let text = without_emphasis(line.text);
    if let Some(kind) = by_signature(text) {
        return Some((kind, text));
    }
    if text.starts_with(['#', '!']) {
        return None;
    }
    if let Some(found) = by_signature_after_words(text, below) {
        return Some(found);
    }
    let start = if is_last_line_of_runs(text) { Some(text) } else { rle_header::find(line, below) };
    Some((Kind::Rle, start?))
}

fn is_last_line_of_runs(text: &str) -> bool {
    let text = without_emphasis(text);
    text.ends_with('!') && text.contains('$') && text.chars().all(is_run_symbol) && looks_like_runs(text)
}

/// The format that a first line such as `#Life 1.06` announces.
pub(super) fn by_signature(text: &str) -> Option<Kind> {
    if ["[M2]", "[M2\\]"].iter().any(|start| strip_prefix_ignoring_case(text, start).is_some()) {
        return Some(Kind::Macrocell);
    }
    if strip_prefix_ignoring_case(text, "#MCell").is_some() {
        return Some(Kind::MCell);
    }
    let version = strip_prefix_ignoring_case(text, "#Life")?.trim_start().strip_prefix("1.0")?;
    Some(if version.starts_with('6') { Kind::Life106 } else { Kind::Life105 })
}

fn by_signature_after_words<'a>(text: &'a str, below: &Lines<'a>) -> Option<(Kind, &'a str)> {
    let mut starts = text.match_indices(['[', '#']).map(|(at, _)| &text[at..]);
    let (kind, start) = starts.find_map(|start| Some((by_signature(start)?, start)))?;
    let next = below.clone().take(LOOK_AHEAD).find(|line| !line.text.is_empty())?;
    let is_data = |letter: char| "#.*$-\\".contains(letter) || letter.is_ascii_digit();
    // A sentence may name a format too.
    (next.text.starts_with(is_data) && start.split(' ').count() <= 4).then_some((kind, start))
}

fn by_content<'a>(line: Line<'a>, below: &Lines<'a>) -> Option<(Kind, &'a str)> {
    let text = line.text;
    if text.starts_with("#P ") {
        return Some((Kind::Life105, text));
    }
    if matches!(text, "#A" | "#R") {
        let mut rest =
            below.block().take(LOOK_AHEAD).filter(|line| !line.text.is_empty() && !line.text.starts_with('#'));
        let is_pair =
            |line: Line<'_>| line.text.split_whitespace().map(|word| word.parse::<i64>().is_ok()).eq([true; 2]);
        return rest.next().is_some_and(is_pair).then_some((Kind::Life106, text));
    }
    if without_emphasis(text).starts_with('!') {
        let mut rest = below.block().take(LOOK_AHEAD).filter(|line| !line.text.is_empty());
        let rows_follow = rest.find(|line| !line.text.starts_with('!')).is_none_or(|line| looks_like_row(line.text));
        let has_more = below.block().next().is_some();
        return (rows_follow && has_more).then_some((Kind::Plaintext, onward(without_emphasis(text), text)));
    }
    if !without_emphasis(text).starts_with('#') {
        // The earlier of the two, which is also the longer.
        let runs = start_of_runs(text, below).map(|start| (Kind::Rle, onward(start, text)));
        let code = apgcode_text::find(text).map(|code| (Kind::Apgcode, code));
        if let Some(found) = runs.into_iter().chain(code).max_by_key(|(_, start)| start.len()) {
            return Some(found);
        }
    }
    let start = first_row_after_words(text, below).or_else(|| starts_picture(text, below).then_some(text));
    Some((Kind::Plaintext, start?))
}

/// One row or one run, a file of comments, or a file whose line breaks were lost.
fn by_any_sign<'a>(line: Line<'a>, below: &Lines<'a>) -> Option<(Kind, &'a str)> {
    let text = line.text;
    if text.starts_with('#') {
        let header = rle_header::keys(text).find(|start| rle_header::is_plain_header(start) && start.contains('!'));
        let is_alone = is_row(text) && text.len() > 1 && below.clone().next().is_none();
        return header.map(|start| (Kind::Rle, start)).or(is_alone.then_some((Kind::Plaintext, text)));
    }
    if text.chars().all(is_run_symbol) && text.contains(['b', 'o']) && text.contains(|c: char| c.is_ascii_digit()) {
        return Some((Kind::Rle, text));
    }
    (text.starts_with('!') || looks_like_row(text)).then_some((Kind::Plaintext, text))
}

/// Where runs with no header start in a line.
fn start_of_runs<'a>(text: &'a str, below: &Lines<'a>) -> Option<&'a str> {
    let bare = without_emphasis(text);
    // A narrow wrap, or spaces, can leave too little in a word to tell by.
    let is_fragment = |text: &str| is_plain_runs(&text.replace(['$', ' '], "")) && !text.starts_with("0 ");
    if is_fragment(bare) && bare.split_once(' ').is_none_or(|(first, _)| first.parse::<u64>().is_err()) {
        let mut rest = below.block().take(LOOK_AHEAD).map(|line| without_emphasis(line.text));
        let is_runs = |text: &str| text.contains('$') || text.ends_with('!') || text.contains('b');
        let ends_runs = |text: &str| text.strip_suffix('!').is_some_and(|runs| runs.is_empty() || is_fragment(runs));
        let first_telling = rest.find(|text| !is_fragment(text) || text.contains('$'));
        if bare.contains('$') && bare.contains('o')
            || first_telling.is_some_and(|text| is_runs(text) && (is_fragment(text) || ends_runs(text)))
            || first_telling.is_some_and(|text| text.split(' ').next().is_some_and(looks_like_runs))
        {
            return Some(bare);
        }
    }
    let is_break = |letter: char| " \t:=([]>*_".contains(letter) || WRAPPERS.contains(&letter);
    let mut start = None;
    for word in bare.split(is_break).filter(|word| !word.is_empty()) {
        if looks_like_runs(word) {
            return Some(start.unwrap_or(onward(word, bare)));
        }
        let after = &bare[position(word, bare) + word.len()..];
        let is_name = after.starts_with(": ") || word == "bob";
        let is_run = is_plain_runs(word) && word.ends_with(['b', 'o']) && !is_name;
        start = if is_run { start.or(Some(onward(word, bare))) } else { None };
    }
    None
}

/// Whether a picture starts here, and not a ruled line, a heading or an ellipsis.
fn starts_picture(text: &str, below: &Lines<'_>) -> bool {
    if !looks_like_row(text) {
        return false;
    }
    let next = below.block().next().map_or("", |line| line.text);
    let is_ruled_line = !text.contains(is_alive) && !text.contains(['.', '…']);
    if is_ruled_line && (next.is_empty() || next.contains('.') || next.starts_with("- ") && text == "-")
        || !is_row(text) && !looks_like_row(next)
    {
        return false;
    }
    let block = below.block().take(LOOK_AHEAD).map(|line| start_of(line.text, SEARCHED_BYTES));
    let rows: Vec<&str> = block.take_while(|text| text.is_empty() || looks_like_row(text)).collect();
    let any_row = |has: fn(char) -> bool| rows.iter().chain([&text]).any(|row| row.contains(has));
    if text.starts_with('#') && any_row(|mark| is_alive(mark) && mark != '#') {
        return false;
    }
    let has_more_rows = rows.iter().any(|row| !row.is_empty());
    rows.len() == LOOK_AHEAD || any_row(is_alive) && (has_more_rows || any_row(is_dead))
}

/// A first row that shares its line with words, as in `Look: .O.`
fn first_row_after_words<'a>(text: &'a str, below: &Lines<'a>) -> Option<&'a str> {
    let next = below.block().next()?.text;
    if text.starts_with('#') || !looks_like_row(next) {
        return None;
    }
    let introduced =
        text.rsplit_once(|letter| ":]>".contains(letter) || WRAPPERS.contains(&letter)).map(|(_, row)| row.trim());
    let last_word = text.rsplit_once(' ').map(|(_, word)| word);
    let fits = |word: &&str| word.contains(is_alive) && (word.contains(is_dead) || word.len() == next.len());
    let row = introduced.filter(|row| is_row(row)).or(last_word.filter(|word| is_row(word) && fits(word)))?;
    // Anything but words in front makes it a damaged row.
    let letters = text[..position(row, text)].matches(|mark: char| mark.is_alphabetic() && !is_alive(mark)).count();
    (letters >= 2 || !looks_like_row(text)).then_some(row)
}
