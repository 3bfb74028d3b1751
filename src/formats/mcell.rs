//! Mirek's Cellebration (`.mcl`): settings, and runs on `#L` lines.

use super::comments;
use super::draft::Draft;
use super::lines::{Line, Lines};
use super::read_error::ReadError;
use crate::life::{Board, Cells, CellsBuilder, Point, Rect, Rule, Tiling, spell_mcell_rule};

/// The families whose rules MCell writes in a notation that Golly has too.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];
/// Life in MCell's "Rules table" family.
const LIFE_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
/// LifeHistory in MCell's "Rules table" family. With more numbers after it, the states have other meanings.
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
const MAX_RUN: u64 = 1 << 31;

#[derive(Default)]
struct Settings<'a> {
    game: Option<(&'a str, Line<'a>)>,
    /// Its `#RULE` lines joined up, and the first of them.
    rule: Option<(String, Line<'a>)>,
    /// Golly's name for the rule, where that comes before any `#RULE`.
    golly_rule: Option<(&'a str, Line<'a>)>,
    board: Option<(u64, u64)>,
    wraps: bool,
}

pub(super) fn read(lines: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<Cells, ReadError> {
    let start = lines.clone();
    let (settings, line_count) = read_settings(lines, draft)?;
    let is_long_history = set_rule(&settings, draft)?;
    draft.lose("its MCell settings");
    let mut body = Body { builder: CellsBuilder::default(), at: Point::default(), is_long_history, odd_state: None };
    for line in start.take(line_count) {
        if let Some(runs) = line.text.strip_prefix("#L") {
            body.read(runs, line, draft)?;
        }
    }
    if let Some(number) = body.odd_state {
        draft.note(format!("line {number} has a state that the rule lacks, which was read as state 1"));
    }
    let cells = body.builder.finish();
    let Point { x, y } = corner(&cells, &draft.rule);
    cells.moved(x, y).ok_or_else(|| ReadError::Content("cells lie past the coordinate limit of 2^62".into()))
}

/// Reads to the end of the file's `#` lines, and gives their number too.
fn read_settings<'a>(lines: &mut Lines<'a>, draft: &mut Draft<'_>) -> Result<(Settings<'a>, usize), ReadError> {
    let mut settings = Settings::default();
    let mut count = 0;
    let mut is_in_description = false;
    let mut has_cells = false;
    while let Some(line) = lines.next_in_block() {
        draft.keep_going(line, 0)?;
        let (tag, value) = line.text.split_once([' ', '\t']).unwrap_or((line.text, ""));
        let is_next_file = count > 0 && tag.eq_ignore_ascii_case("#MCell");
        let is_untagged = !tag.is_empty() && !tag.starts_with('#');
        // An editor may have wrapped a description, whose lines then lack their tag.
        if is_untagged && is_in_description && !has_cells {
            comments::read_tagged(&format!("D {}", line.text), line, draft);
        } else if is_next_file || is_untagged {
            let mut below = lines.block().take(64).filter(|line| !line.text.is_empty());
            let is_cells = |next: Line<'_>| next.text.starts_with("#L");
            if is_untagged && if has_cells { below.next().is_some_and(is_cells) } else { below.any(is_cells) } {
                return Err(line.error("each line of an MCell file starts with `#`; was a long line wrapped?"));
            }
            lines.resume_at(line);
            break;
        } else if !tag.is_empty() {
            is_in_description = tag.eq_ignore_ascii_case("#D");
            has_cells |= tag.starts_with("#L");
        }
        count += 1;
        let value = value.trim();
        match tag.to_ascii_uppercase().as_str() {
            "#GAME" => settings.game = Some((value, line)),
            "#RULE" => settings.rule.get_or_insert((String::new(), line)).0.push_str(value),
            "#GOLLY" if settings.rule.is_none() => settings.golly_rule = Some((value, line)),
            "#BOARD" => settings.board = Some(read_size(value, line)?),
            "#WRAP" => settings.wraps = value == "1",
            "#DIV" if value.contains("act=1") && !value.starts_with("#SYSTEM") => {
                draft.note(format!(
                    "line {} was skipped: Lifescope lacks MCell's diversities, which add cells",
                    line.number
                ));
            }
            "#D" => comments::read_tagged(&format!("D {}", line.text.get(3..).unwrap_or_default()), line, draft),
            _ => {}
        }
    }
    Ok((settings, count))
}

fn read_size(text: &str, line: Line<'_>) -> Result<(u64, u64), ReadError> {
    let side = |side: &str| side.trim().parse().ok();
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| line.error("a board's size is two whole numbers, as in 60x40"))
}

/// Tells whether the rule is the longer of the two tables for LifeHistory.
fn set_rule(settings: &Settings<'_>, draft: &mut Draft<'_>) -> Result<bool, ReadError> {
    // MCell's blocks wrap whatever the file says.
    let wraps = settings.wraps || settings.game.is_some_and(|(game, _)| game.eq_ignore_ascii_case("Margolus"));
    let suffix = settings.board.map(|(width, height)| format!("{}{width},{height}", if wraps { 'T' } else { 'P' }));
    let on_board = |rule: &str| match &suffix {
        Some(suffix) if Rule::split_board(rule).1.is_empty() => format!("{rule}:{suffix}"),
        _ => rule.to_owned(),
    };
    if let Some((name, line)) = settings.golly_rule {
        return draft.set_rule(&on_board(name), line).map(|()| false);
    }
    if let Some((table, line)) = &settings.rule
        && let Some(more) = table.strip_prefix(HISTORY_TABLE)
    {
        draft.set_rule(&on_board("LifeHistory"), *line)?;
        return Ok(more.contains(|letter: char| letter.is_ascii_digit()));
    }
    if let Some((table, line)) = &settings.rule {
        let board = suffix.as_ref().and_then(|suffix| suffix.parse().ok()).unwrap_or_default();
        let is_life =
            table.strip_prefix(LIFE_TABLE).is_some_and(|more| more.replace(",0", "").trim_matches(',').is_empty());
        let own = || spell_mcell_rule(settings.game?.0, table, board);
        if let Some(rule) = is_life.then(|| "B3/S23".into()).or_else(own) {
            return draft.set_rule(&on_board(&rule), *line).map(|()| false);
        }
    }
    if let Some((game, line)) = settings.game
        && !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game))
        && !draft.has_stated_rule()
    {
        return Err(line.error(match spell_mcell_rule(game, "", Board::default()) {
            Some(_) => format!("MCell's family `{game}` needs a #RULE line"),
            None => format!("Lifescope does not run MCell's family `{game:.60}`"),
        }));
    }
    match &settings.rule {
        Some((rule, line)) => draft.set_rule(&on_board(rule), *line)?,
        None if draft.has_stated_rule() => {}
        None => {
            let life = on_board("B3/S23").parse();
            draft.rule = life.map_err(|error| ReadError::Content(format!("the #BOARD line makes the {error}")))?;
        }
    }
    Ok(false)
}

struct Body {
    builder: CellsBuilder,
    at: Point,
    is_long_history: bool,
    /// The first line with a state that the rule lacks.
    odd_state: Option<usize>,
}

impl Body {
    fn read(&mut self, runs: &str, line: Line<'_>, draft: &Draft<'_>) -> Result<(), ReadError> {
        let mut count: Option<u64> = None;
        let mut prefix = 0;
        for (index, symbol) in runs.bytes().enumerate() {
            let state = match symbol {
                b'A'..=b'X' => 24 * std::mem::take(&mut prefix) + u64::from(symbol - b'A') + 1,
                _ if prefix > 0 => return Err(line.stray(&runs[index - 1..], "MCell without a capital after it")),
                b'0'..=b'9' => {
                    let longer = count.unwrap_or(0) * 10 + u64::from(symbol - b'0');
                    if longer > MAX_RUN {
                        return Err(line.error_at(&runs[index..], "the run count is too large: the limit is 2^31"));
                    }
                    count = Some(longer);
                    continue;
                }
                b'a'..=b'j' => {
                    prefix = u64::from(symbol - b'a') + 1;
                    continue;
                }
                b' ' | b'\t' | b'\\' => continue,
                b'.' | b'$' => 0,
                _ => return Err(line.stray(&runs[index..], "an MCell row")),
            };
            draft.keep_going(line, self.builder.bytes())?;
            let length = count.take().unwrap_or(1).max(1);
            if symbol == b'$' {
                self.at = Point::new(0, self.at.y + length as i64);
            } else {
                let state = self.state_for(state, line, draft)?;
                self.builder.insert_state_run(self.at, length, state);
                self.at.x += length as i64;
            }
        }
        if count.is_some() || prefix > 0 {
            return Err(line.error("the line ends in the middle of a run"));
        }
        Ok(())
    }

    fn state_for(&mut self, written: u64, line: Line<'_>, draft: &Draft<'_>) -> Result<u8, ReadError> {
        let state = match written {
            3 if self.is_long_history => 5,
            5 if self.is_long_history => 3,
            8 if self.is_long_history => 4,
            other => other,
        };
        if state >= draft.states_in_file().into() {
            self.odd_state.get_or_insert(line.number);
            return Ok(1);
        }
        draft.state_for(state).map_err(|cause| line.error(cause))
    }
}

/// Where the first row starts. Golly centres the cells on a board, and rounds the other way than for RLE.
/// Blocks are placed as MCell does it, since a cell's place in its block decides how it runs.
fn corner(cells: &Cells, rule: &Rule) -> Point {
    let Some(bounds) = cells.bounds() else { return Point::default() };
    let (width, height) = rule.board().size();
    let rounding = u64::from(!matches!(rule.tiling(), Tiling::Blocks(_)));
    let margin = |side: u64, used: u64| if side == 0 { 0 } else { (side + rounding).saturating_sub(used) as i64 / 2 };
    Rect::centred(width, height).corner().offset(margin(width, bounds.width()), margin(height, bounds.height()))
}
