//! Plaintext (`.cells`), with the repeat counts of dblife.
//!
//! The format has no rule, so one other than Life goes in a `!Rule:` comment, which other programs pass over.
//! `!Position:` and `!Generation:` follow it where the pattern would run differently without them.

use std::io::{self, Write};

use super::comments;
use super::draft::Draft;
use super::lines::{Line, Lines};
use super::markup::{strip_prefix_ignoring_case, without_emphasis};
use super::origin::Anchor;
use super::picture::{Style, row_text};
use super::read_error::ReadError;
use super::shapes::{could_be_row, is_alive, is_cell, is_invisible, is_row, looks_like_row};
use crate::life::{About, Cells, CellsBuilder, Pattern, Point, Progress, Rect, Rule};

const MAX_REPEAT: i64 = 1 << 31;

/// What the comments above the rows have said of how the pattern runs.
#[derive(Default)]
struct Settings {
    has_rule: bool,
    position: Option<Point>,
}

impl Settings {
    /// Tells whether the comment was a setting. A pattern's own comments are written behind a space, so none is one.
    fn read(&mut self, comment: &str, line: Line<'_>, draft: &mut Draft<'_>) -> Result<bool, ReadError> {
        let Some((key, value)) = comment.split_once(':') else { return Ok(false) };
        match (key.to_ascii_lowercase().as_str(), value.trim()) {
            (_, "") => return Ok(false),
            ("rule", rule) => {
                draft.set_rule(rule, line)?;
                self.has_rule = true;
            }
            ("generation", number) if self.has_rule => draft.set_generation(number, line)?,
            ("position", pair) if self.has_rule => {
                let position = pair.parse().ok().filter(|&position| Rect::WORLD.contains(position));
                let fault = || line.error("the position is not a pair x,y within the limit of 2^62");
                self.position = Some(position.ok_or_else(fault)?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Where the first row begins. With a board but no position, the cells are centred, as an RLE's are.
    fn corner(&self, cells: &Cells, rule: &Rule) -> Point {
        let to_centre = cells.bounds().filter(|_| self.has_rule && !rule.board().is_unbounded());
        let centred = to_centre.map(|it| Rect::centred(it.width(), it.height()).corner().offset(-it.left, -it.top));
        self.position.or(centred).unwrap_or_default()
    }
}

pub(super) fn read<'a>(above: &Lines<'a>, lines: &mut Lines<'a>, draft: &mut Draft<'_>) -> Result<Cells, ReadError> {
    let last_row = last_row(lines, draft)?;
    let rows = lines.block().take_while(|line| line.number <= last_row).filter(|line| is_drawn(line.text));
    let style = Style::of(rows.clone());
    let first = lines.clone().next().map_or(0, |line| line.number);
    let has_comments = lines.clone().next().is_some_and(|line| line.text.starts_with('!'));
    for line in above.clone() {
        let comment = without_emphasis(line.text).strip_prefix('#');
        let touches = line.number + 1 == first && !has_comments && (comment.is_none() || style.draws_with('#'));
        if touches && could_be_row(line.text, 2) && !is_row(line.text) {
            return Err(damaged_row(line));
        }
        if let Some(comment) = comment {
            comments::read_tagged(comment, line, draft);
        }
    }
    if let Some(doubt) = style.doubt(rows, has_comments) {
        draft.note(doubt);
    }
    let mut builder = CellsBuilder::default();
    let mut settings = Settings::default();
    let mut first_row = None;
    let mut y = 0;
    while let Some(line) = lines.next_in_block() {
        draft.keep_going(line, builder.bytes())?;
        let comment = line.text.strip_prefix('!');
        let has_rows_below = || lines.block().any(|below| is_drawn(below.text) && looks_like_row(row_text(below.text)));
        let names_another = |comment| is_name(comment) && (draft.about.name.is_some() || has_rows_below());
        if line.number > last_row && comment.is_none_or(names_another) {
            lines.resume_at(line);
            break;
        }
        if let Some(comment) = comment {
            if first_row.is_some() || !settings.read(comment, line, draft)? {
                read_comment(comment, line, draft);
            }
            continue;
        }
        if is_drawn(line.text) {
            first_row.get_or_insert(y);
            read_row(line, y, &style, &mut builder, draft)?;
            if row_text(line.text).len() < line.text.len() {
                draft.lose("the text around the pattern");
            }
        }
        y += 1;
    }
    let cells = builder.finish();
    let Point { x, y } = settings.corner(&cells, &draft.rule);
    // LifeViewer's labels count from the start of the first row that is drawn.
    draft.origin.anchor = Some(Anchor { x, y: y + first_row.unwrap_or(0), generation: 0 });
    cells.moved(x, y).ok_or_else(|| ReadError::Content("a cell lies past the coordinate limit of 2^62".into()))
}

/// A dblife command such as `1k28h@!` draws nothing, but takes up a row.
fn is_drawn(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('!') && !text.ends_with("@!")
}

fn is_name(comment: &str) -> bool {
    strip_prefix_ignoring_case(comment.trim_start(), "Name:").is_some()
}

/// The number of the last line before a caption, another pattern or the end.
fn last_row(lines: &Lines<'_>, draft: &Draft<'_>) -> Result<usize, ReadError> {
    let mut last_row = None;
    let mut rest = lines.clone();
    while let Some(line) = rest.next_in_block() {
        draft.keep_going(line, 0)?;
        if last_row.is_some() && line.text.strip_prefix('!').is_some_and(is_name) {
            break;
        }
        if !is_drawn(line.text) {
            continue;
        }
        let text = row_text(line.text);
        if looks_like_row(text) {
            last_row = Some(line.number);
            continue;
        }
        let is_between_rows = !text.contains([' ', ':']) && rest.block().next().is_some_and(|next| is_row(next.text));
        let starts_as_row = text.split(' ').next().is_some_and(|word| is_row(word) && word.contains(is_alive));
        let is_damaged = could_be_row(text, 2) || is_between_rows || starts_as_row;
        if last_row.is_none_or(|last| last + 1 == line.number && is_damaged) {
            return Err(damaged_row(line));
        }
        break;
    }
    last_row.ok_or_else(|| ReadError::Content("no pattern found: there are `!` comments, but no rows of cells".into()))
}

fn damaged_row(line: Line<'_>) -> ReadError {
    let stray = line.text.find(|mark| !is_cell(mark) && !is_invisible(mark) && mark != ' ');
    line.stray(&line.text[stray.unwrap_or(0)..], "a plaintext row")
}

fn read_comment(comment: &str, line: Line<'_>, draft: &mut Draft<'_>) {
    if !comments::admit(comment, line, draft) {
        return;
    }
    let about = &mut draft.about;
    let value = |key| strip_prefix_ignoring_case(comment.trim_start(), key).map(|value| value.trim().to_owned());
    match (value("Name:"), value("Author:")) {
        (Some(name), _) if about.name.is_none() => about.name = Some(name),
        (_, Some(author)) if about.author.is_none() => about.author = Some(author),
        _ if comment.trim().is_empty() && about.comments.is_empty() => {}
        _ => about.comments.push(comment.strip_prefix(' ').unwrap_or(comment).into()),
    }
}

fn read_row(
    line: Line<'_>,
    y: i64,
    style: &Style,
    builder: &mut CellsBuilder,
    draft: &Draft<'_>,
) -> Result<(), ReadError> {
    let text = style.cells_of(line.text);
    let mut at = Point::new(style.first_column(line), y);
    let mut repeat: Option<i64> = None;
    for (index, mark) in text.char_indices() {
        let rest = &text[index..];
        match mark {
            '0' if repeat.is_none() => {
                return Err(line.error_at(rest, "the digit `0` is not a cell; a live one is the letter `O`"));
            }
            '0'..='9' => {
                let count = repeat.unwrap_or(0) * 10 + i64::from(mark as u8 - b'0');
                if count > MAX_REPEAT {
                    return Err(line.error_at(rest, "the repeat count is too large: the limit is 2^31"));
                }
                repeat = Some(count);
            }
            ' ' | '\t' => at.x += i64::from(style.spaces_are_dead()),
            '…' => at.x += repeat.take().unwrap_or(1) + 2,
            _ if style.is_alive(mark) => {
                draft.keep_going(line, builder.bytes())?;
                let length = repeat.take().unwrap_or(1);
                builder.insert_run(at, length as u64);
                at.x += length;
            }
            _ if is_cell(mark) => at.x += repeat.take().unwrap_or(1),
            _ if is_invisible(mark) => {}
            _ => return Err(line.stray(rest, "a plaintext row")),
        }
    }
    repeat.map_or(Ok(()), |_| Err(line.error("the row ends on a number")))
}

/// Under a rule that alternates, an odd generation is part of what the cells mean.
pub(super) fn holds_generation(rule: &Rule) -> bool {
    rule.alternates()
}

/// On a bounded board, and on triangles or blocks, where the cells lie decides how they run.
pub(super) fn holds_position(rule: &Rule) -> bool {
    !rule.board().is_unbounded() || rule.depends_on_place()
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, progress: &Progress) -> io::Result<()> {
    let rule = &pattern.rule;
    if pattern.about == About::default() && *rule == Rule::default() {
        // Golly tells the format by its first `!`.
        writeln!(out, "!")?;
    }
    comments::write(out, &pattern.about, ["!Name: ", "!Author: ", "! "])?;
    let bounds = pattern.cells.bounds().unwrap_or(Rect::new(0, 0, 0, 0));
    if *rule != Rule::default() {
        writeln!(out, "!Rule: {rule}")?;
    }
    if holds_position(rule) {
        writeln!(out, "!Position: {},{}", bounds.left, bounds.top)?;
    }
    if holds_generation(rule) {
        writeln!(out, "!Generation: {}", pattern.generation)?;
    }
    let mut at = bounds.corner();
    let mut repeat = |text: &[u8], count: u64| (0..count).try_for_each(|_| out.write_all(text));
    pattern.cells.try_for_each_run(|start, length| {
        if start.y > at.y {
            progress.report(start.y.abs_diff(bounds.top), bounds.height()).map_err(io::Error::other)?;
            repeat(b"\n", 1)?;
            repeat(b".\n", start.y.abs_diff(at.y) - 1)?;
            at.x = bounds.left;
        }
        repeat(b".", start.x.abs_diff(at.x))?;
        at = start.offset(length as i64, 0);
        repeat(b"O", length)
    })?;
    repeat(if pattern.cells.is_empty() { b".\n" } else { b"\n" }, 1)
}
