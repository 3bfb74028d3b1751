//! Reading all the patterns in one text, such as a forum post.

use std::io::Read;

use super::decode;
use super::detect::{next_pattern, start_with_comments};
use super::input;
use super::lines::Lines;
use super::loaded::Loaded;
use super::options::ReadOptions;
use super::origin::Kind;
use super::read::read_first;
use super::read_error::ReadError;
use super::rule_search::RuleSearch;

const MAX_PATTERNS: usize = 100;

/// Each pattern with its own comments, in order. Only the first must be sound: a fault in a later one ends
/// the reading, with a note.
pub(crate) fn read_several(input: impl Read, options: &ReadOptions) -> Result<Vec<Loaded>, ReadError> {
    let (text, _) = decode::text(input, &options.progress)?;
    let (text, embedded) = input::separate(&text)?;
    let search = RuleSearch { embedded: &embedded, ..RuleSearch::new(options) };
    let (mut last, mut rest) = take_pattern(&text, search)?;
    let mut patterns = Vec::new();
    while !rest.is_empty() {
        let number = patterns.len() + 2;
        if number > MAX_PATTERNS {
            last.notes.push(format!("only the first {MAX_PATTERNS} patterns were read, which is the limit"));
            break;
        }
        match take_pattern(rest, search) {
            Ok((pattern, after)) => {
                patterns.push(std::mem::replace(&mut last, pattern));
                rest = after;
            }
            Err(error) => {
                last.notes
                    .push(format!("pattern {number} and any after it were not read; counting from its start, {error}"));
                break;
            }
        }
    }
    patterns.push(last);
    Ok(patterns)
}

/// The first pattern, read from its own part of the text alone, and the text after that part.
fn take_pattern<'a>(text: &'a str, search: RuleSearch<'_>) -> Result<(Loaded, &'a str), ReadError> {
    let mut own = text;
    loop {
        if let Some(start) = start_of_overshadowing(own) {
            own = &own[..start];
        }
        let (loaded, below) = read_first(own, search)?;
        // A header is found before a nearer pattern that has none, so the shorter part is searched again.
        match next_pattern(&below).map(|next| start_with_comments(own, &below, &next)) {
            Some(start) if start > 0 => own = &own[..start],
            _ => return Ok((loaded, &text[own.len()..])),
        }
    }
}

/// Where the pattern that a reader would take starts, if it would pass over a plaintext one for it.
fn start_of_overshadowing(text: &str) -> Option<usize> {
    let lines = Lines::new(text);
    let start = start_with_comments(text, &lines, &next_pattern(&lines)?);
    let above = next_pattern(&Lines::new(&text[..start]))?;
    (above.kind == Kind::Plaintext && above.line.text.starts_with('!')).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pattern's name, population and comments, and then the notes.
    fn read(text: &str) -> Vec<String> {
        let patterns = read_several(text.as_bytes(), &ReadOptions::default()).unwrap();
        let facts = patterns.iter().map(|Loaded { pattern, .. }| {
            let name = pattern.about.name.as_deref().unwrap_or("-");
            format!("{name} {} {}", pattern.cells.population(), pattern.about.comments.join("+")).trim().to_owned()
        });
        facts.chain(patterns.iter().flat_map(|loaded| loaded.notes.clone())).collect()
    }

    #[test]
    fn each_pattern_gets_its_own_name_and_comments() {
        let one = "#N One\n#C a\nx = 1, y = 1\no!\n";
        let two = "#N Two\n#C b\nx = 2, y = 1\n2o!\n";
        for text in [
            format!("{one}{two}"),
            format!("{one}\nAnd then I found this:\n\n{two}"),
            format!("```\n{one}```\nAlso\n```\n{two}```\n"),
            format!("[code]{one}[/code]\n[code]{two}[/code]"),
            format!("{one}{two}").replace('\n', "\r\n"),
        ] {
            assert_eq!(read(&text), ["One 1 a", "Two 2 b"], "{text}");
        }
        assert_eq!(read(&format!("{one}#C after\n\n{two}")), ["One 1 a+after", "Two 2 b"]);
        assert_eq!(read(one), ["One 1 a"]);
    }

    #[test]
    fn formats_may_be_mixed_and_patterns_may_share_a_line() {
        let text = "x = 1, y = 1\no!\n\n!Name: Block\nOO\nOO\n\nx = 3, y = 1\n3o! x = 5, y = 1\n5o!";
        assert_eq!(read(text), ["- 1", "Block 4", "- 3", "- 5"]);
        assert_eq!(read("!Name: Block\nOO\nOO\n\n#N Dot\nx = 1, y = 1\no!"), ["Block 4", "Dot 1"]);
    }

    #[test]
    fn a_later_fault_or_the_limit_keeps_what_was_read_and_says_so() {
        let faulty = read("x = 1, y = 1\no!\nx = 3, y = 1\n3o?!");
        assert!(matches!(&faulty[..], [first, note] if first == "- 1" && note.contains("pattern 2")), "{faulty:?}");
        let many = read(&"x = 1, y = 1\no!\n".repeat(MAX_PATTERNS + 5));
        assert!(many.len() == MAX_PATTERNS + 1 && many[MAX_PATTERNS].contains("limit"));
    }
}
