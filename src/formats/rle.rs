//! Run-length encoding: the header, the comment lines, and where the pattern goes.

use std::io::{self, Write};

use super::draft::Draft;
use super::lines::{Line, Lines, onward};
use super::markup::{bare_word, strip_prefix_ignoring_case, without_emphasis};
use super::origin::Anchor;
use super::read_error::ReadError;
use super::rle_body::{BodyReader, Extent, write_body};
use super::rle_header::{self, Field, Header, field};
use super::shapes::{is_prose, is_state_runs};
use super::{MAX_COMMENT_BYTES, comments};
use crate::life::{Blend, Board, Cells, Pattern, Point, Progress, Rect, Rule};

/// A line of a post may give the rule before the header does, but not this many.
const MAX_RULES: usize = 16;

pub(super) fn read<'a>(above: &Lines<'a>, lines: &mut Lines<'a>, draft: &mut Draft<'_>) -> Result<Cells, ReadError> {
    let extensions = read_comments_above(above, draft)?;
    let size = read_headers(lines, draft)?;
    let position = read_extensions(extensions, draft)?;
    let unplaced = corner_under(&draft.rule, size);
    let corner = position.unwrap_or(unplaced);
    draft.paste_corner = Some(unplaced);
    // Labels count from cell 0,0 of the file's own board, and go with the cells where a given board moves those.
    let own = position.unwrap_or_else(|| default_corner(size, draft.stated_board()));
    draft.origin.anchor = Some(Anchor { x: corner.x - own.x, y: corner.y - own.y, generation: 0 });
    draft.frame = Rect::at(corner, size.0, size.1).intersection(Rect::WORLD);
    let mut body = BodyReader::new(corner);
    let has_states = draft.states_in_file() > 2;
    let mut last_line = None;
    let mut has_end_mark = false;
    let mut is_a_row_a_line = true;
    while let Some(line) = lines.next_in_block() {
        let text = without_emphasis(line.text);
        match text.as_bytes() {
            [] => continue,
            [b'#', ..] => {
                draft.keep_going(line, 0)?;
                comments::read_tagged(&text[1..], line, draft);
                continue;
            }
            // The usual line, which is not worth a second look.
            [b'0'..=b'9' | b'b' | b'o' | b'$', b'0'..=b'9' | b'b' | b'o' | b'$', ..] => {}
            _ if has_states && is_state_runs(text) => {}
            _ if last_line.is_some() && (is_prose(text) || rle_header::is_plain_header(text)) => {
                lines.resume_at(line);
                break;
            }
            _ => {}
        }
        last_line = Some(line);
        is_a_row_a_line = is_a_row_a_line
            && text.strip_suffix('$').is_some_and(|row| !row.contains(|it: char| it == '$' || it.is_ascii_digit()));
        if let Some(rest) = body.read(text, line, draft)? {
            lines.resume_at(line.with_text(onward(rest, line.text)));
            has_end_mark = true;
            break;
        }
    }
    let extent = body.extent();
    let cells = body.finish(draft);
    if !has_end_mark {
        let place = last_line.map_or("after the header".into(), |line| format!("on line {}", line.number));
        let stop = format!("the RLE stops {place} with no `!`");
        // Programs write counts and measure the size. Someone who types out each row may well guess the size.
        let is_size_guessed = is_a_row_a_line && extent.rows > 1 && extent.columns < size.0;
        match sign_of_cut(&cells, &extent, size) {
            Some(sign) if is_size_guessed => draft.note(format!("{stop}, {sign}")),
            Some(sign) => draft.cut_short(format!("{stop}, {sign}"))?,
            None => draft.note(format!("{stop}, {}", doubt_about_end(&cells, corner, size))),
        }
    }
    read_trailer(lines, has_end_mark, draft)?;
    let was_nudged = position.is_none() && corner != default_corner(size, draft.rule.board());
    Ok(if was_nudged { wrapped_by_one(cells, draft.rule.board()) } else { cells })
}

/// Brings round the column and the row that were pushed off a torus to make a pattern begin on an even cell.
fn wrapped_by_one(cells: Cells, board: Board) -> Cells {
    let area = board.area();
    let (width, height) = board.size();
    let column = (Rect { left: area.right + 1, right: area.right + 1, ..Rect::WORLD }, -(width as i64), 0);
    let row = (Rect { top: area.bottom + 1, bottom: area.bottom + 1, ..Rect::WORLD }, 0, -(height as i64));
    [column, row].into_iter().filter(|_| board.has_seams()).fold(cells, |cells, (outside, dx, dy)| {
        let pushed = cells.clipped(outside);
        cells.blend(&pushed, Blend::Erase).blend(&pushed.moved(dx, dy).unwrap_or_default(), Blend::Or)
    })
}

/// The fields of a `#CXRLE` line.
struct Extension<'a> {
    fields: &'a str,
    line: Line<'a>,
    follows_comments: bool,
}

/// Gives the position, if there is one. Golly ignores a line that follows comments, and files are made for where
/// Golly puts them. But in a loose file under a two-state rule, with or without marks, it has always been honoured.
fn read_extensions(extensions: Vec<Extension<'_>>, draft: &mut Draft<'_>) -> Result<Option<Point>, ReadError> {
    let honours_all = !draft.is_in_bundle() && (draft.rule.is_binary() || draft.rule.has_history());
    let mut position = None;
    for Extension { fields, line, follows_comments } in extensions {
        if follows_comments && !honours_all {
            draft.note(format!("line {} was ignored, as in Golly: #CXRLE must come before the comments", line.number));
            draft.lose("a #CXRLE line below its comments");
        } else {
            position = read_extension(fields, line, draft)?.or(position);
        }
    }
    Ok(position)
}

fn read_comments_above<'a>(above: &Lines<'a>, draft: &mut Draft<'_>) -> Result<Vec<Extension<'a>>, ReadError> {
    let mut extensions = Vec::new();
    let mut follows_comments = false;
    for line in above.clone() {
        let text = without_emphasis(line.text);
        let after_words = || text.find("#CXRLE").map(|at| &text[at + 1..]);
        // Mail may have wrapped a `#CXRLE` line.
        if field(text).is_some_and(|field| field.key == "pos" || field.key == "gen") && !extensions.is_empty() {
            extensions.push(Extension { fields: text, line, follows_comments });
        }
        let Some(comment) = text.strip_prefix('#').or_else(after_words) else { continue };
        if let Some(fields) = strip_prefix_ignoring_case(comment, "CXRLE") {
            extensions.push(Extension { fields, line, follows_comments });
        } else if let Some(rule) = comment.strip_prefix("r ") {
            draft.set_rule(rule, line)?;
        } else {
            follows_comments = true;
            comments::read_tagged(comment, line, draft);
        }
    }
    Ok(extensions)
}

/// Reads up to the cells, and gives the declared size. Some programs put the rule apart from the size.
fn read_headers(lines: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(u64, u64), ReadError> {
    let mut size = (0, 0);
    let mut rules = Vec::new();
    while let Some(line) = lines.next() {
        draft.keep_going(line, 0)?;
        let text = without_emphasis(line.text);
        if let Some(comment) = text.strip_prefix('#') {
            comments::read_tagged(comment, line, draft);
        } else if !text.is_empty() {
            lines.resume_at(line);
            let Some(header) = rle_header::read(lines)? else { break };
            let Header { width, height, rules: more_rules, lone_number } = header;
            size = (width.unwrap_or(size.0), height.unwrap_or(size.1));
            rules.extend(more_rules);
            if rules.len() > MAX_RULES {
                return Err(line.error("one header follows another, with no cells between them"));
            }
            if let Some(Line { number, .. }) = lone_number {
                draft.note(format!("line {number} is only a number, which may belong to the header or to the cells"));
            }
        }
    }
    let last_rule = rules.pop();
    for (rule, line) in &rules {
        if let Ok(rule) = rule.parse() {
            draft.claim_rule(rule, *line);
        }
    }
    if let Some((rule, line)) = last_rule {
        if rule.contains('$') {
            return Err(line.error("the rule runs on into the cells; put a space or a line break between them"));
        }
        draft.set_rule(&rule, line)?;
    }
    Ok(size)
}

/// What shows that runs which end without a `!` are not the whole pattern.
fn sign_of_cut(cells: &Cells, extent: &Extent, (width, height): (u64, u64)) -> Option<String> {
    let &Extent { columns, rows, last_row, cursor, ends_in_run } = extent;
    let ends_alive = last_row > 0 && Rect::WORLD.contains(cursor) && cells.contains(cursor.offset(-1, 0));
    if ends_in_run {
        Some("in the middle of a run".into())
    } else if rows < height || columns < width {
        Some(format!("at {columns} x {rows} of the header's {width} x {height} cells"))
    } else if is_larger(extent, (width, height)) {
        None
    } else if last_row > 0 && !ends_alive && last_row != width {
        Some("before the end of a row".into())
    } else if height == 0 && last_row == 0 && rows > 0 {
        Some("where another row should start".into())
    } else {
        None
    }
}

fn is_larger(extent: &Extent, (width, height): (u64, u64)) -> bool {
    height > 0 && extent.rows > height || width > 0 && extent.columns > width
}

/// Some programs pad the rows with dead cells, so only live ones count.
fn doubt_about_end(cells: &Cells, corner: Point, (width, height): (u64, u64)) -> String {
    let is_past = |last: i64, first: i64, side: u64| side > 0 && last.abs_diff(first) >= side;
    if cells.bounds().is_some_and(|live| is_past(live.right, corner.x, width) || is_past(live.bottom, corner.y, height))
    {
        format!("and is larger than the header's {width} x {height} cells: other text may have been read as cells")
    } else {
        "so its last cells may be missing".into()
    }
}

/// Keeps what follows the cells. Comment lines in the pattern's own block become comments instead.
fn read_trailer(lines: &Lines<'_>, has_end_mark: bool, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut block = lines.block();
    let mut trailer = String::from(if has_end_mark { "" } else { "\n" });
    let mut has_text = false;
    let mut is_cut = false;
    for (index, line) in lines.clone().enumerate() {
        draft.keep_going(line, 0)?;
        let is_in_block = block.next().is_some_and(|it| it.number == line.number);
        let follows_end_mark = has_end_mark && index == 0;
        if is_in_block
            && !follows_end_mark
            && let Some(comment) = line.text.strip_prefix('#')
        {
            comments::read_tagged(comment, line, draft);
            continue;
        }
        let text = if follows_end_mark { onward(line.text, line.raw) } else { line.raw };
        let is_blank = bare_word(line.text).is_empty();
        has_text |= !is_blank;
        if trailer.len() + text.len() <= MAX_COMMENT_BYTES && !is_cut {
            trailer.push_str(text);
        } else if !is_blank && !is_cut {
            is_cut = true;
            let limit = MAX_COMMENT_BYTES >> 20;
            draft.note(format!("the text from line {} on was left out: the limit is {limit} MiB", line.number));
            draft.lose("the text past the limit");
        }
    }
    if has_text {
        draft.origin.trailer = trailer;
    }
    Ok(())
}

/// Reads the rest of a `#CXRLE` line, and gives the position if there is one.
fn read_extension(mut fields: &str, line: Line<'_>, draft: &mut Draft<'_>) -> Result<Option<Point>, ReadError> {
    let mut position = None;
    while let Some(Field { key, value: rest }) = field(fields) {
        let end = rest.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(rest.len());
        let value = &rest[..end];
        fields = &rest[end..];
        if key == "gen" {
            draft.set_generation(value, line)?;
        } else if key == "pos" {
            let coordinate = |text: &str| text.trim_matches([' ', '\t', ',']).parse().ok();
            let corner = value.split_once(',').and_then(|(x, y)| Some(Point::new(coordinate(x)?, coordinate(y)?)));
            let corner = corner.filter(|&corner| Rect::WORLD.contains(corner));
            position = Some(corner.ok_or_else(|| line.error("Pos is not a pair x,y within the limit of 2^62"))?);
        }
    }
    match fields.trim_start() {
        rest if rest.starts_with(['e', 'E']) => Err(line.error_at(rest, "numbers here are written in full")),
        _ => Ok(position),
    }
}

/// Where a pattern of this size begins if it has no position. LifeViewer takes its top left for an even cell.
pub(super) fn corner_under(rule: &Rule, size: (u64, u64)) -> Point {
    let corner = default_corner(size, rule.board());
    if rule.needs_even_sides() { corner.offset(corner.x & 1, corner.y & 1) } else { corner }
}

/// Where Golly puts a pattern that has no position of its own.
fn default_corner((width, height): (u64, u64), board: Board) -> Point {
    let fits = |cells: u64, side: u64| cells > 0 && cells <= if side == 0 { 1 << 62 } else { side };
    let centred = !board.is_unbounded() && fits(width, board.size().0) && fits(height, board.size().1);
    let (width, height) = if centred { (width, height) } else { board.size() };
    Rect::centred(width, height).corner()
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, progress: &Progress) -> io::Result<()> {
    let bounds = pattern.cells.bounds();
    let Point { x, y } = bounds.map(Rect::corner).unwrap_or_default();
    writeln!(out, "#CXRLE Pos={x},{y} Gen={}", pattern.generation)?;
    comments::write(out, &pattern.about, comments::HASH_PREFIXES)?;
    write_area(out, &pattern.cells, bounds, &pattern.rule, progress)
}

/// The header and the cells of `area`, which holds them all.
pub(super) fn write_area(
    out: &mut dyn Write,
    cells: &Cells,
    area: Option<Rect>,
    rule: &Rule,
    progress: &Progress,
) -> io::Result<()> {
    let (width, height) = area.map_or((0, 0), |area| (area.width(), area.height()));
    writeln!(out, "x = {width}, y = {height}, rule = {rule}")?;
    write_body(out, cells, area.unwrap_or(Rect::new(0, 0, 0, 0)), rule.states(), progress)
}
