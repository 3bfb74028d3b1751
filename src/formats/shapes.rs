//! What cells look like in a line of text: the runs of RLE, and the rows of a picture.

use super::lines::start_of;

/// This much of a line tells what it is.
const SAMPLE_BYTES: usize = 1024;

pub(super) const BLACK_SQUARES: [char; 2] = ['⬛', '⚫'];
pub(super) const WHITE_SQUARES: [char; 2] = ['⬜', '⚪'];

/// Autocorrect makes one `…` of three dots.
pub(super) fn is_dead(mark: char) -> bool {
    matches!(mark, '.' | '-' | '_' | '…' | '·' | '□' | '░' | '○' | '◻' | '◽' | '▫' | '☐' | '⬜' | '⚪')
}

pub(super) fn is_alive(mark: char) -> bool {
    matches!(
        mark,
        'O' | '*' | 'o' | 'X' | 'x' | '#' | '@' | '■' | '█' | '▓' | '●' | '•' | '◼' | '◾' | '▪' | '⬛' | '⚫'
    ) || is_coloured(mark)
}

pub(super) fn is_coloured(mark: char) -> bool {
    matches!(mark, '🟠'..='🟫' | '🔴' | '🔵')
}

pub(super) fn is_cell(mark: char) -> bool {
    is_dead(mark) || is_alive(mark)
}

/// Markdown's escapes, and the selectors that follow emoji.
pub(super) fn is_invisible(mark: char) -> bool {
    matches!(mark, '\\' | '\u{fe0e}' | '\u{fe0f}')
}

fn visible(text: &str) -> impl Iterator<Item = char> + Clone {
    start_of(text, SAMPLE_BYTES).chars().filter(|&mark| !mark.is_whitespace() && !is_invisible(mark))
}

/// Cells and nothing else.
pub(super) fn is_row(text: &str) -> bool {
    visible(text).next().is_some() && visible(text).all(is_cell)
}

/// Mostly cells. A damaged row must fail, not pass for a title. Digits may be repeat counts, but not in a date.
pub(super) fn looks_like_row(text: &str) -> bool {
    let has_counts = !text.contains('-');
    let marks = visible(text).filter(|mark| !(has_counts && mark.is_ascii_digit()));
    marks.map(|mark| if is_cell(mark) { 1 } else { -1 }).sum::<i32>() > 0
}

/// One word that is no English one, of which at least one character in `share` is a cell or passes for one.
pub(super) fn could_be_row(text: &str, share: usize) -> bool {
    let near_misses = visible(text).filter(|&mark| is_cell(mark) || matches!(mark, '0' | ',' | '–' | '—')).count();
    let letters = visible(text).filter(|&mark| mark.is_ascii_lowercase() && !is_cell(mark)).count();
    !text.contains(' ') && letters < 2 && visible(text).any(is_cell) && near_misses * share >= visible(text).count()
}

pub(super) fn is_run_symbol(symbol: char) -> bool {
    matches!(symbol, '0'..='9' | 'b' | 'o' | '.' | 'A'..='F' | 'O' | '$' | '!')
}

/// Nothing but runs, of any of the 256 states.
pub(super) fn is_state_runs(text: &str) -> bool {
    let runs = start_of(text, SAMPLE_BYTES).split('!').next().unwrap_or_default().as_bytes();
    runs.iter().enumerate().all(|(index, symbol)| match symbol {
        b'p'..=b'y' => runs.get(index + 1).is_none_or(u8::is_ascii_uppercase),
        _ => matches!(symbol, b'0'..=b'9' | b'A'..=b'X' | b'.' | b'b' | b'o' | b'$' | b'\\'),
    })
}

/// Only what the middle of a two-state row is made of.
pub(super) fn is_plain_runs(text: &str) -> bool {
    !text.is_empty() && visible(text).all(|symbol| matches!(symbol, '0'..='9' | 'b' | 'o'))
}

/// A word that is mostly runs, and that neither prose nor a picture would hold.
pub(super) fn looks_like_runs(word: &str) -> bool {
    let word = word.split_inclusive('!').next().unwrap_or(word);
    let has = |wanted: fn(char) -> bool| visible(word).any(wanted);
    let symbols = visible(word).filter(|&symbol| is_run_symbol(symbol)).count();
    let row_ends = visible(word).filter(|&symbol| symbol == '$').count();
    let has_count = has(|symbol| symbol.is_ascii_digit());
    let has_cells = has(|symbol| matches!(symbol, 'b' | 'o' | 'A' | 'O'));
    let is_mostly_runs = symbols * 4 >= visible(word).count() * 3;
    let has_syntax = row_ends > 0
        || word.strip_suffix('!').is_some_and(|runs| has_count || is_plain_runs(runs))
        || has_count && has(|symbol| matches!(symbol, 'b' | 'A')) && has(|symbol| matches!(symbol, 'o' | '.' | 'B'));
    has_cells && (is_mostly_runs && has_syntax || row_ends > 1 && symbols * 2 >= visible(word).count())
}

/// Words, as below a pattern that has no end mark, and not a damaged line of runs.
pub(super) fn is_prose(text: &str) -> bool {
    let is_symbol = |symbol: char| is_run_symbol(symbol) || matches!(symbol, 'G'..='X' | 'x' | 'y');
    let symbols = visible(text).filter(|&symbol| is_symbol(symbol)).count();
    symbols * 2 <= visible(text).count() && !start_of(text, SAMPLE_BYTES).split(' ').any(looks_like_runs)
}

/// Whether a line below a list of rows, nodes or coordinates is no longer part of it.
#[inline]
pub(super) fn ends_list(text: &str) -> bool {
    match text.as_bytes().first() {
        None | Some(b'0'..=b'9' | b'.' | b'*' | b'$' | b'#') => false,
        // The header of an RLE that follows.
        Some(b'x') if text.contains('=') => true,
        _ => text == "--" || visible(text).filter(|&mark| mark.is_alphabetic() && !is_cell(mark)).count() >= 2,
    }
}
