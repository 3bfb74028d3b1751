//! Life 1.05 (blocks of rows) and Life 1.06 (a cell a line), and Xlife's lists, which are the latter by another name.

use std::io::{self, Write};

use super::draft::Draft;
use super::lines::{Line, Lines};
use super::read_error::ReadError;
use super::shapes::ends_list;
use super::{comments, detect};
use crate::life::{Cells, CellsBuilder, Pattern, Point, Progress, Rect};

pub(super) fn read<'a>(above: &Lines<'a>, lines: &mut Lines<'a>, draft: &mut Draft<'_>) -> Result<Cells, ReadError> {
    let mut builder = CellsBuilder::default();
    let mut row = Point::default();
    // A file that lacks its first line is known by its first `#P`, `#A` or `#R`, which its rule and comments come before.
    if lines.clone().next().is_some_and(|first| detect::by_signature(first.text).is_none()) {
        for line in above.clone().filter(|line| ["#R ", "#D", "#C", "#O"].iter().any(|tag| line.text.starts_with(tag)))
        {
            read_directive(line, &mut row, draft)?;
        }
    }
    let mut has_cells = false;
    while let Some(line) = lines.next_in_block() {
        draft.keep_going(line, builder.bytes())?;
        if line.text.is_empty() {
            continue;
        }
        if has_cells && (ends_list(line.text) || detect::by_signature(line.text).is_some()) {
            lines.resume_at(line);
            break;
        }
        if line.text.starts_with('#') {
            read_directive(line, &mut row, draft)?;
            continue;
        }
        has_cells = true;
        if line.text.starts_with(['.', '*', 'O', 'o', '…', '\\']) {
            read_row(line, row, &mut builder, draft)?;
            row.y += 1;
        } else {
            builder.insert_run(read_pair(line.text, line)?, 1);
        }
    }
    Ok(builder.finish())
}

fn read_directive(line: Line<'_>, row: &mut Point, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let directive = &line.text[1..];
    let (tag, rest) = directive.split_once([' ', '\t']).unwrap_or((directive, ""));
    match tag {
        _ if detect::by_signature(line.text).is_some() => {}
        "P" if rest.is_empty() => *row = Point::default(),
        "P" => *row = read_pair(rest, line)?,
        "A" | "R" if rest.is_empty() => {}
        "R" => draft.set_rule(rest, line)?,
        "N" => {
            draft.set_rule("B3/S23", line)?;
            if !rest.is_empty() {
                comments::read_tagged(directive, line, draft);
            }
        }
        _ => comments::read_tagged(directive, line, draft),
    }
    Ok(())
}

fn read_pair(text: &str, line: Line<'_>) -> Result<Point, ReadError> {
    let mut numbers =
        text.trim_end_matches('*').split([' ', '\t', ',', '\\']).filter(|word| !word.is_empty()).map(str::parse);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Ok(x)), Some(Ok(y)), None) if Rect::WORLD.contains(Point::new(x, y)) => Ok(Point::new(x, y)),
        _ => Err(line.error("expected two whole numbers, x and y, within the limit of 2^62")),
    }
}

fn read_row(line: Line<'_>, mut at: Point, builder: &mut CellsBuilder, draft: &Draft<'_>) -> Result<(), ReadError> {
    for (index, mark) in line.text.char_indices().filter(|(_, mark)| !mark.is_whitespace() && *mark != '\\') {
        match mark {
            '.' => {}
            '…' => at.x += 2,
            '*' | 'O' | 'o' if Rect::WORLD.contains(at) => {
                draft.keep_going(line, builder.bytes())?;
                builder.insert_run(at, 1);
            }
            '*' | 'O' | 'o' => return Err(line.error("a cell lies past the coordinate limit of 2^62")),
            _ => return Err(line.stray(&line.text[index..], "a Life 1.05 row")),
        }
        at.x += 1;
    }
    Ok(())
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, progress: &Progress) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    let mut written = 0;
    pattern.cells.try_for_each_run(|Point { x, y }, length| {
        written += length;
        progress.report(written, pattern.cells.population() as u64).map_err(io::Error::other)?;
        (x..x + length as i64).try_for_each(|x| writeln!(out, "{x} {y}"))
    })
}
