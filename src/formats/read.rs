//! Reading a pattern: the steps that all formats share.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::bundle::{self, Bundle};
use super::detect::{Found, first_pattern, next_pattern, start_with_comments};
use super::draft::Draft;
use super::embedded::EmbeddedRule;
use super::input::{self, Input};
use super::lines::Lines;
use super::loaded::Loaded;
use super::options::ReadOptions;
use super::origin::{Kind, Origin};
use super::read_error::ReadError;
use super::rule_search::RuleSearch;
use super::script::{frame, paste};
use super::{MAX_COMMENT_BYTES, apgcode, life_1x, macrocell, mcell, plaintext, rle, surroundings};
use crate::life::{Cells, Pattern};

/// The most patterns of one zip that are opened together.
const MAX_ZIP_PATTERNS: usize = 32;

/// Reads the pattern in a file, whatever the file is called. Its rule file may lie beside it.
pub fn open(path: &Path, options: &ReadOptions) -> Result<Loaded, ReadError> {
    read(File::open(path)?, &options.for_file(Some(path)))
}

/// The text of a file, in whichever encoding it has.
pub(crate) fn read_text_file(path: &Path) -> Result<String, ReadError> {
    Ok(super::decode::text(File::open(path)?, &Default::default())?.0)
}

/// Reads a pattern in any supported format, recognised by its content.
pub fn read(input: impl Read, options: &ReadOptions) -> Result<Loaded, ReadError> {
    let bundle = match Input::open(input, &options.progress)? {
        Input::Text { text, gzipped } => return read_text(&text, gzipped, RuleSearch::new(options)),
        Input::Zip(bundle) => bundle,
    };
    match bundle.patterns()?.as_slice() {
        [path] => read_entry(&bundle, path, &mut bundle.text_limit(), options),
        paths => Err(ReadError::Content(format!(
            "the zip holds {} patterns; open it in the window, or unpack it and choose one: {}",
            paths.len(),
            bundle::list(paths)
        ))),
    }
}

/// Like [`read`], but gives each pattern of a zip that has several. Of those, one must be sound.
pub(crate) fn read_each(input: impl Read, options: &ReadOptions) -> Result<Vec<Loaded>, ReadError> {
    let bundle = match Input::open(input, &options.progress)? {
        Input::Text { text, gzipped } => return Ok(vec![read_text(&text, gzipped, RuleSearch::new(options))?]),
        Input::Zip(bundle) => bundle,
    };
    let paths = bundle.patterns()?;
    if paths.len() > MAX_ZIP_PATTERNS {
        let cause = format!("the zip holds {} patterns, and the limit is {MAX_ZIP_PATTERNS}", paths.len());
        return Err(ReadError::Content(format!("{cause}; unpack it and choose")));
    }
    let mut patterns = Vec::new();
    let mut faults = Vec::new();
    let mut bytes_left = bundle.text_limit();
    for path in &paths {
        match read_entry(&bundle, path, &mut bytes_left, options) {
            Ok(mut loaded) => {
                if paths.len() > 1 {
                    loaded.pattern.about.name.get_or_insert_with(|| bundle::split_folder(path).1.into());
                }
                patterns.push(loaded);
            }
            Err(fault @ (ReadError::Content(_) | ReadError::CutShort(_))) => faults.push(fault),
            Err(error) => return Err(error),
        }
    }
    let Some(first) = patterns.first_mut() else { return Err(faults.swap_remove(0)) };
    first.notes.extend(faults.iter().map(|fault| format!("a pattern was left out: {fault}")));
    Ok(patterns)
}

/// Reads a pattern of a zip, and takes the size of its text from `bytes_left`.
fn read_entry(bundle: &Bundle, path: &str, bytes_left: &mut u64, options: &ReadOptions) -> Result<Loaded, ReadError> {
    let search = RuleSearch { bundle: Some((bundle, path)), ..RuleSearch::new(options) };
    let read = bundle.text(path, *bytes_left, &options.progress).and_then(|text| {
        *bytes_left = bytes_left.saturating_sub(text.len() as u64);
        read_text(&text, false, search)
    });
    match read {
        Ok(mut loaded) => {
            loaded.origin.kind = Some(Kind::Zip);
            loaded.origin.dropped.push("the other files in the zip".into());
            Ok(loaded)
        }
        Err(ReadError::CutShort(cause)) => Err(ReadError::CutShort(format!("{}: {cause}", bundle::list(&[path])))),
        Err(ReadError::Cancelled(cancelled)) => Err(cancelled.into()),
        Err(error) => Err(ReadError::Content(format!("{}: {error}", bundle::list(&[path])))),
    }
}

fn read_text(text: &str, gzipped: bool, search: RuleSearch<'_>) -> Result<Loaded, ReadError> {
    let (text, embedded) = input::separate(text)?;
    let (mut loaded, _) = read_first(&text, RuleSearch { embedded: &embedded, ..search })?;
    loaded.origin.gzipped = gzipped;
    keep_rule_files(&embedded, &loaded.pattern, &mut loaded.origin);
    Ok(loaded)
}

/// Puts the rule files in the trailer, so that a save under another rule does not destroy them.
fn keep_rule_files(rules: &[EmbeddedRule], pattern: &Pattern, origin: &mut Origin) {
    let mut has_lost_one = false;
    for rule in rules {
        if origin.trailer.len() + rule.text.len() <= MAX_COMMENT_BYTES {
            origin.trailer.truncate(origin.trailer.trim_end().len());
            origin.trailer.push_str("\n\n");
            origin.trailer.push_str(&rule.text);
        } else {
            has_lost_one |= rule.name != pattern.rule.notation();
        }
    }
    if has_lost_one {
        origin.dropped.push("a rule file that it does not use".into());
    }
}

/// Reads the first pattern in a text, and gives the lines after it too.
pub(super) fn read_first<'a>(text: &'a str, search: RuleSearch<'_>) -> Result<(Loaded, Lines<'a>), ReadError> {
    let Found { kind, line } = first_pattern(text)?;
    let mut start = Lines::new(text);
    start.resume_at(line);
    let above = start.above();
    surroundings::check_for_mail_encoding(&above, line)?;
    let read_up_to = |limit: usize| {
        let mut lines = start.clone();
        lines.limit_blocks(limit);
        let mut draft = Draft::new(search, text.len())?;
        let cells = read_cells(kind, &above, &mut lines, &mut draft)?;
        lines.limit_blocks(usize::MAX);
        Ok::<_, ReadError>((cells, draft, lines))
    };
    let (mut cells, mut draft, mut lines) = read_up_to(usize::MAX)?;
    // Only now is it known where a second pattern starts, whose comments the reader has taken for its own.
    if let Some(second) = next_pattern(&lines) {
        let mut below = start.clone();
        below.next();
        (cells, draft, lines) = read_up_to(start_with_comments(text, &below, &second).max(line.offset + 1))?;
    }
    surroundings::review(&above, line, &lines, kind, &mut draft);
    let pasted = paste::take_from(&mut draft, &cells);
    let mut loaded = draft.finish(pasted)?;
    frame::after_reading(&mut loaded.pattern, &mut loaded.origin, &cells, &above, line);
    Ok((loaded, lines))
}

fn read_cells<'a>(
    kind: Kind,
    above: &Lines<'a>,
    lines: &mut Lines<'a>,
    draft: &mut Draft<'_>,
) -> Result<Cells, ReadError> {
    draft.origin.kind = Some(kind);
    surroundings::read_rule_line(above, draft)?;
    match kind {
        Kind::Rle => rle::read(above, lines, draft),
        Kind::Plaintext => plaintext::read(above, lines, draft),
        Kind::Life105 | Kind::Life106 => life_1x::read(above, lines, draft),
        Kind::Macrocell => macrocell::read(lines, draft),
        Kind::Apgcode => apgcode::read(lines, draft),
        Kind::MCell => mcell::read(lines, draft),
        Kind::Zip => unreachable!("no text is recognised as a zip"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origin(text: &str) -> Origin {
        Origin { anchor: None, ..read(text.as_bytes(), &ReadOptions::default()).unwrap().origin }
    }

    #[test]
    fn the_text_after_the_end_mark_is_kept_as_it_stands() {
        let kept = origin("x = 1, y = 1\no! one\n#C a comment\n  > two\n\nx = 2, y = 1\n2o!\n");
        assert_eq!(kept.trailer, " one\n  > two\n\nx = 2, y = 1\n2o!\n");
        assert_eq!(kept.dropped, [""; 0]);
        let bare = Origin { kind: Some(Kind::Rle), ..Origin::default() };
        assert_eq!(origin("#C one\nx = 1, y = 1\no!\n#C two\n\n"), bare);
        assert_eq!(origin("```\nx = 1, y = 1\no!\n```\n"), bare);
    }

    #[test]
    fn what_a_save_would_destroy_is_listed() {
        let cases = [
            ("x = 5, y = 1, rule = B3/S23:P2,2\n5o!", Kind::Rle, "3 cells outside the board"),
            ("A title\nx = 1, y = 1\no!", Kind::Rle, "the text around the pattern"),
            ("OO\nOO\nA caption", Kind::Plaintext, "the text around the pattern"),
            ("#Life 1.05\n**\n#Life 1.05\n**", Kind::Life105, "a second pattern"),
            ("#C above\n#Life 1.06\n0 0", Kind::Life106, "the text around the pattern"),
            ("[M2]\n#FRAMES 1 0 2^0\n*$\n#FRAME 0 1", Kind::Macrocell, "its timeline frames"),
        ];
        for (text, kind, dropped) in cases {
            assert_eq!(origin(text), Origin { kind: Some(kind), dropped: vec![dropped.into()], ..Origin::default() });
        }
    }
}
