//! The runs of an RLE file.

use std::io::{self, Write};

use super::draft::Draft;
use super::lines::Line;
use super::read_error::ReadError;
use crate::life::{Cells, CellsBuilder, Point, Progress, Rect};

/// Far above any real file, where one run is a line of cells.
const MAX_LIVE_RUN: u64 = 1 << 32;
const MAX_LINE_BYTES: usize = 70;
/// How much of a line is read between two looks at the limits.
const STRETCH_BYTES: usize = 4096;
const LONE_PREFIX: &str = "a letter from `p` to `y` needs a capital after it";

/// How far the runs have gone.
pub(super) struct Extent {
    pub(super) columns: u64,
    pub(super) rows: u64,
    /// The length of the row that has not ended.
    pub(super) last_row: u64,
    /// Where the next run would go.
    pub(super) cursor: Point,
    /// Whether a count, or the first letter of a state, waits for the rest of its run.
    pub(super) ends_in_run: bool,
}

pub(super) struct BodyReader {
    builder: CellsBuilder,
    corner: Point,
    at: Point,
    /// The length of the longest row that has ended, with any dead cells at its end.
    widest_row: u64,
    /// A count may be wrapped over a line end.
    count: Option<u64>,
    /// So may the two letters of a state above 24.
    prefix: Option<u8>,
    /// The cells so far of the 64-cell word that `at` is in.
    word: u64,
    /// The first line with a letter that only counts as a live cell because Golly takes it for one.
    odd_letter: Option<usize>,
}

impl BodyReader {
    pub(super) fn new(corner: Point) -> Self {
        Self {
            builder: CellsBuilder::default(),
            corner,
            at: corner,
            widest_row: 0,
            count: None,
            prefix: None,
            word: 0,
            odd_letter: None,
        }
    }

    /// Reads one line's runs, and gives what follows the `!` if it was among them.
    pub(super) fn read<'a>(
        &mut self,
        text: &'a str,
        line: Line<'a>,
        draft: &Draft<'_>,
    ) -> Result<Option<&'a str>, ReadError> {
        let bytes = text.as_bytes();
        let mut count = self.count.take();
        let states = draft.states_in_file();
        let mut index = 0;
        let mut next_look = 0;
        while index < bytes.len() {
            if index >= next_look {
                draft.keep_going(line, self.builder.bytes())?;
                next_look = index + STRETCH_BYTES;
            }
            if count.is_none() && states == 2 {
                index += self.read_short_runs(&bytes[index..bytes.len().min(next_look)]);
            }
            let Some(&symbol) = bytes.get(index) else { break };
            let rest = &text[index..];
            let fail = |cause: String| line.error_at(rest, cause);
            index += 1;
            let state = match symbol {
                b'0'..=b'9' => {
                    let longer =
                        count.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add((symbol - b'0').into()));
                    let longer = longer.filter(|&count| count <= 1 << 63);
                    count = Some(longer.ok_or_else(|| fail("the run count is too large: the limit is 2^63".into()))?);
                    continue;
                }
                b' ' | b'\t' | b'\\' => continue,
                b'!' => return Ok(Some(&text[index..])),
                b'A'..=b'X' if let Some(prefix) = self.prefix.take() => state_of(prefix, symbol),
                _ if self.prefix.is_some() => return Err(fail(LONE_PREFIX.into())),
                b'$' | b'b' | b'.' => 0,
                b'B' if states == 2 => 0,
                b'O' if states == 2 => 1,
                b'A'..=b'X' => u64::from(symbol - b'A') + 1,
                b'p'..=b'y' if matches!(bytes.get(index), Some(b'A'..=b'X')) => {
                    index += 1;
                    state_of(symbol, bytes[index - 1])
                }
                b'p'..=b'y' if index == bytes.len() && state_of(symbol, b'A') < states.into() => {
                    self.prefix = Some(symbol);
                    continue;
                }
                // Glider syntheses mark cells with `x`, `y` and `z`.
                b'o' | b'x' | b'y' => 1,
                b'z' if states == 2 => 1,
                b'p'..=b'w' => {
                    self.odd_letter.get_or_insert(line.number);
                    1
                }
                _ => return Err(line.stray(rest, "an RLE body")),
            };
            let state = draft.state_for(state).map_err(fail)?;
            self.run(symbol == b'$', state, count.take().unwrap_or(1)).map_err(|cause| fail(cause.into()))?;
        }
        self.count = count;
        Ok(None)
    }

    /// The bulk of a dense file: `b` and `o` with at most one digit, read without a branch on the
    /// data. Gives the number of bytes taken, and leaves everything else to the general path.
    fn read_short_runs(&mut self, bytes: &[u8]) -> usize {
        if !Rect::WORLD.contains(self.at.offset(9 * bytes.len() as i64, 0)) {
            return 0;
        }
        let mut index = 0;
        let mut x = self.at.x;
        let mut word = self.word;
        while let Some(&[first, second]) = bytes.get(index..index + 2) {
            let counted = first.wrapping_sub(b'1') < 9;
            let (length, symbol) = std::hint::select_unpredictable(counted, (first & 15, second), (1, first));
            // Zero for `b` and for `o`.
            if (symbol ^ b'b').min(symbol ^ b'o') != 0 {
                break;
            }
            let run = ((1 << length) - 1) * u64::from(symbol & 1);
            let start = x & !63;
            let used = x & 63;
            word |= run << used;
            x += i64::from(length);
            if x >= start + 64 {
                self.builder.insert_word(Point::new(start, self.at.y), word);
                word = run >> (64 - used);
            }
            index += 1 + usize::from(counted);
        }
        self.at.x = x;
        self.word = word;
        index
    }

    fn run(&mut self, ends_row: bool, state: u8, length: u64) -> Result<(), &'static str> {
        if length == 0 {
            return Err("a run count cannot be 0");
        }
        self.flush();
        if ends_row {
            self.widest_row = self.widest_row.max(self.at.x.abs_diff(self.corner.x));
            self.at = Point::new(self.corner.x, self.at.y.saturating_add_unsigned(length));
            return Ok(());
        }
        if state != 0 {
            if length > MAX_LIVE_RUN {
                return Err("too many cells in one run: the limit is 2^32");
            }
            if !Rect::WORLD.encloses(Rect::at(self.at, length, 1)) {
                return Err("a cell lies past the coordinate limit of 2^62");
            }
            self.builder.insert_state_run(self.at, length, state);
        }
        self.at.x = self.at.x.saturating_add_unsigned(length);
        Ok(())
    }

    fn flush(&mut self) {
        self.builder.insert_word(Point::new(self.at.x & !63, self.at.y), std::mem::take(&mut self.word));
    }

    pub(super) fn extent(&self) -> Extent {
        let last_row = self.at.x.abs_diff(self.corner.x);
        let rows = self.at.y.abs_diff(self.corner.y).saturating_add((last_row > 0).into());
        let ends_in_run = self.count.is_some() || self.prefix.is_some();
        Extent { columns: self.widest_row.max(last_row), rows, last_row, cursor: self.at, ends_in_run }
    }

    /// `None` if a letter was read that is no usual cell.
    pub(super) fn into_plain_cells(mut self) -> Option<Cells> {
        self.flush();
        self.odd_letter.is_none().then(|| self.builder.finish())
    }

    pub(super) fn finish(mut self, draft: &mut Draft<'_>) -> Cells {
        if let Some(number) = self.odd_letter {
            draft.note(format!("line {number} has a letter from `p` to `w`, which was read as a live cell"));
        }
        self.flush();
        self.builder.finish()
    }
}

/// The state that two letters stand for, from `pA` on.
fn state_of(prefix: u8, capital: u8) -> u64 {
    24 * u64::from(prefix - b'o') + u64::from(capital - b'A') + 1
}

/// The letters of a state above 0: a prefix from state 25 on, and a capital.
fn letters_of(state: u8) -> (Option<u8>, u8) {
    let group = (state - 1) / 24;
    ((group > 0).then_some(b'o' + group), b'A' + (state - 1) % 24)
}

/// `states` is the number that the rule has.
pub(super) fn write_body(
    out: &mut dyn Write,
    cells: &Cells,
    bounds: Rect,
    states: u16,
    progress: &Progress,
) -> io::Result<()> {
    let has_states = states > 2 || cells.highest_state() > 1;
    let mut line = Vec::with_capacity(2 * MAX_LINE_BYTES);
    let mut item = |count: u64, (prefix, symbol): (Option<u8>, u8)| -> io::Result<()> {
        let before = line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => line.push(b'0' + count as u8),
            _ => write!(line, "{count}")?,
        }
        if let Some(prefix) = prefix {
            line.push(prefix);
        }
        line.push(symbol);
        if line.len() > MAX_LINE_BYTES {
            line.insert(before, b'\n');
            out.write_all(line.drain(..=before).as_slice())?;
        }
        Ok(())
    };
    let mut at = bounds.corner();
    cells.try_for_each_state_run(|start, length, state| {
        if start.y > at.y {
            progress.report(start.y.abs_diff(bounds.top), bounds.height()).map_err(io::Error::other)?;
            item(start.y.abs_diff(at.y), (None, b'$'))?;
            at.x = bounds.left;
        }
        item(start.x.abs_diff(at.x), (None, if has_states { b'.' } else { b'b' }))?;
        at = start.offset(length as i64, 0);
        item(length, if has_states { letters_of(state) } else { (None, b'o') })
    })?;
    item(1, (None, b'!'))?;
    line.push(b'\n');
    out.write_all(&line)
}
