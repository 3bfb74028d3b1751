//! A board of about 1000 x 1000 cells for one soup after another, which costs only as much as changes on it.
//!
//! It is cut into columns whose rows, with the four cells on either side, are a word each. A bit for each band of
//! eight rows tells whether that is awake: whether a cell within four of it changed in the last pass. So whatever has a
//! period of 1, 2 or 4 sleeps. A pass stacks the runs of awake bands, and the rule's kernel sweeps the stack.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;

use super::flight::PASS;
use crate::engine::bit_set::set_bits;
use crate::engine::circuit::{Circuit, Family};
use crate::engine::kernel::{Kernel, MAX_ROWS, Plane};
use crate::engine::setup::EngineSetup;
use crate::engine::vectors::Vectors;
use crate::life::{Point, Rect, Rule};

const WIDTH: usize = 64 - 2 * PASS;
const OWN: u64 = u64::MAX >> (2 * PASS) << PASS;
/// The cells that the column on the left sees, and those that the one on the right does.
const LEFT: u64 = ((1 << PASS) - 1) << PASS;
const RIGHT: u64 = LEFT.reverse_bits();
const BAND: usize = 2 * PASS;
const BANDS: usize = u128::BITS as usize;
/// The outer ones, and the outer bands, stay empty.
const COLUMNS: usize = 21;
/// A run's bands, and one on either side, have a bit each in a word.
const MAX_RUN: usize = 62;
/// The rows to spare keep neighbouring columns out of the same sets of the cache.
const STRIDE: usize = BANDS * BAND + 72;
/// Where the origin is. A soup of 16 x 16 cells lies in the middle of a column.
const ORIGIN: Point = Point::new((COLUMNS / 2 * WIDTH + (WIDTH - 16) / 2) as i64, (BANDS / 2 * BAND - 8) as i64);

/// Life has come to the edge of a [`SoupBoard`].
pub(crate) struct Outgrown;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([u64; STRIDE]);

/// A bit for each band of each column.
#[derive(Default)]
struct Bands {
    of_column: [u128; COLUMNS],
    /// A bit for each column that has any.
    columns: u32,
}

impl Bands {
    #[inline(always)]
    fn add(&mut self, column: usize, bands: u128) {
        self.of_column[column] |= bands;
        self.columns |= u32::from(bands != 0) << column;
    }
}

/// Awake bands of one column, and their place in the stacks.
struct Run {
    column: usize,
    rows: Range<usize>,
    stack: usize,
    first: usize,
}

pub(crate) struct SoupBoard {
    /// For even and odd generations, or one for both.
    kernels: Arc<[Kernel]>,
    vectors: Vectors,
    columns: Vec<Column>,
    awake: Bands,
    /// Those that have ever been awake. All cells are in them.
    used: Bands,
    used_bands: u128,
    runs: Vec<Run>,
    /// Each with its number of rows. After a pass they hold what has changed in it.
    stacks: Vec<(Plane, usize)>,
    spare: Box<Plane>,
    scratch: Vec<u64>,
    fingerprint: u64,
}

impl SoupBoard {
    /// Whether it runs this rule.
    pub(crate) fn runs(rule: &Rule) -> bool {
        rule.is_binary() && rule.board().is_unbounded()
    }

    pub(crate) fn new(rule: &Rule, setup: &EngineSetup) -> Option<Self> {
        let vectors = setup.kernel.vectors.unwrap_or_else(Vectors::widest);
        let kernels = || Kernel::for_each_parity(rule, Family::TwoStates, vectors, Circuit::of).into();
        Self::runs(rule).then(|| Self::with_kernels(kernels(), vectors))
    }

    /// An empty board under the same rule.
    pub(crate) fn another(&self) -> Self {
        Self::with_kernels(self.kernels.clone(), self.vectors)
    }

    fn with_kernels(kernels: Arc<[Kernel]>, vectors: Vectors) -> Self {
        Self {
            kernels,
            vectors,
            columns: vec![Column([0; STRIDE]); COLUMNS],
            awake: Bands::default(),
            used: Bands::default(),
            used_bands: 0,
            runs: Vec::new(),
            stacks: vec![(Plane::zeroed(), 0)],
            spare: Box::new(Plane::zeroed()),
            scratch: Vec::new(),
            fingerprint: 0,
        }
    }

    /// Every cell that may be alive.
    pub(crate) fn area() -> Rect {
        Rect::at(Point::new(-ORIGIN.x, -ORIGIN.y), (COLUMNS * WIDTH) as u64, (BANDS * BAND) as u64)
    }

    pub(crate) fn clear(&mut self) {
        for column in set_bits(self.used.columns) {
            self.columns[column].0[rows_of(self.used.of_column[column])].fill(0);
        }
        self.awake = Bands::default();
        self.used = Bands::default();
        self.used_bands = 0;
    }

    /// Makes cells alive or dead. They must lie within `area`.
    pub(crate) fn set(&mut self, cells: impl Iterator<Item = Point>, area: Rect, alive: bool) -> Result<(), Outgrown> {
        let near = area.grown(PASS as i64).moved(ORIGIN.x, ORIGIN.y);
        if !Self::area().grown(-(WIDTH as i64)).encloses(area.grown(PASS as i64)) {
            return Err(Outgrown);
        }
        let bands = u128::MAX << (near.top as usize / BAND) & u128::MAX >> (BANDS - 1 - near.bottom as usize / BAND);
        for column in near.left as usize / WIDTH..=near.right as usize / WIDTH {
            self.awake.add(column, bands);
            self.used.add(column, bands);
        }
        self.used_bands |= bands;
        for cell in cells {
            let x = (cell.x + ORIGIN.x) as usize;
            let row = &mut self.columns[x / WIDTH].0[(cell.y + ORIGIN.y) as usize];
            let bit = 1 << (x % WIDTH + PASS);
            *row = if alive { *row | bit } else { *row & !bit };
        }
        Ok(())
    }

    /// Whether every pass from now on leaves the cells as they are.
    pub(crate) fn is_asleep(&self) -> bool {
        self.awake.columns == 0
    }

    /// Equal for two passes that made the same changes.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// It holds every cell that has been alive since the board was cleared, within passes too.
    pub(crate) fn used_area(&self) -> Rect {
        let rows = rows_of(self.used_bands);
        let left = self.used.columns.trailing_zeros() as usize * WIDTH;
        let right = (u32::BITS - self.used.columns.leading_zeros()) as usize * WIDTH;
        Rect::new(left as i64, rows.start as i64, right as i64 - 1, rows.end as i64 - 1).moved(-ORIGIN.x, -ORIGIN.y)
    }

    /// The words that hold the cells. They are equal for equal cells until more of the board is used.
    pub(crate) fn words(&self) -> impl Iterator<Item = &[u64]> {
        set_bits(self.used.columns).map(|column| &self.columns[column].0[rows_of(self.used.of_column[column])])
    }

    /// Advances by [`PASS`] generations.
    pub(crate) fn pass(&mut self) -> Result<(), Outgrown> {
        self.vectors.run(
            #[inline(always)]
            || {
                self.gather()?;
                self.step(|_, _, _| {});
                self.scatter();
                Ok(())
            },
        )
    }

    /// Makes a pass, and visits each cell of the awake bands that is alive in any of its generations.
    pub(crate) fn pass_visiting(&mut self, mut visit: impl FnMut(Point)) -> Result<(), Outgrown> {
        self.vectors.run(
            #[inline(always)]
            || {
                self.gather()?;
                let mut envelope = [0; MAX_ROWS];
                let runs = std::mem::take(&mut self.runs);
                self.step(
                    #[inline(always)]
                    |stack, generation, rows| {
                        envelope.iter_mut().zip(rows).for_each(|(all, row)| *all |= row);
                        if generation + 1 < PASS {
                            return;
                        }
                        for run in runs.iter().filter(|run| run.stack == stack) {
                            for (y, row) in run.rows.clone().zip(&envelope[run.first..]) {
                                set_bits(row & OWN).for_each(|bit| visit(cell_at(run.column, bit, y)));
                            }
                        }
                        envelope[..rows.len()].fill(0);
                    },
                );
                self.runs = runs;
                self.scatter();
                Ok(())
            },
        )
    }

    /// Has the next pass step every band that has been used.
    pub(crate) fn wake_all(&mut self) {
        self.awake = Bands { ..self.used };
    }

    /// Stacks the awake bands, with the rows above and below them.
    #[inline(always)]
    fn gather(&mut self) -> Result<(), Outgrown> {
        self.runs.clear();
        let mut stack = 0;
        let mut height = 0;
        for column in set_bits(std::mem::take(&mut self.awake.columns)) {
            let mut bands = std::mem::take(&mut self.awake.of_column[column]);
            self.used.add(column, bands);
            self.used_bands |= bands;
            if column == 0 || column == COLUMNS - 1 || bands & (1 | 1 << (BANDS - 1)) != 0 {
                return Err(Outgrown);
            }
            while bands != 0 {
                let first = bands.trailing_zeros() as usize;
                let end = first + (((bands >> first) as u64).trailing_ones() as usize).min(MAX_RUN);
                bands &= u128::MAX << end;
                let window = first * BAND - PASS..end * BAND + PASS;
                if height + window.len() > MAX_ROWS {
                    self.stacks[stack].1 = std::mem::take(&mut height);
                    stack += 1;
                    self.stacks.resize_with(self.stacks.len().max(stack + 1), Zeroable::zeroed);
                }
                let [left, own, right] = [column - 1, column, column + 1].map(|at| &self.columns[at].0[window.clone()]);
                join(left, own, right, &mut self.stacks[stack].0.rows[height..][..window.len()]);
                self.runs.push(Run { column, rows: first * BAND..end * BAND, stack, first: height + PASS });
                height += window.len();
            }
        }
        self.stacks[stack].1 = height;
        Ok(())
    }

    /// `look` is given the number of a stack, that of a generation in the pass, and the rows after it.
    #[inline(always)]
    fn step(&mut self, mut look: impl FnMut(usize, usize, &[u64])) {
        let (even, odd) = (&self.kernels[0], &self.kernels[self.kernels.len() - 1]);
        let spare = std::slice::from_mut(self.spare.as_mut());
        for (stack, (plane, height)) in self.stacks.iter_mut().enumerate() {
            let rows = 0..std::mem::take(height);
            if rows.is_empty() {
                break;
            }
            let plane = std::slice::from_mut(plane);
            for generation in (0..PASS).step_by(2) {
                even.step(plane, spare, rows.clone(), &mut self.scratch);
                look(stack, generation, &spare[0].rows[rows.clone()]);
                odd.step(spare, plane, rows.clone(), &mut self.scratch);
                look(stack, generation + 1, &plane[0].rows[rows.clone()]);
            }
        }
    }

    /// Stores the new rows, and wakes the bands that can see a change.
    #[inline(always)]
    fn scatter(&mut self) {
        self.fingerprint = 0;
        for run in &self.runs {
            let new = &mut self.stacks[run.stack].0.rows[run.first..][..run.rows.len()];
            let ([left, own, right], sum) = store(new, &mut self.columns[run.column].0[run.rows.clone()]);
            let band_above = run.rows.start / BAND - 1;
            self.awake.add(run.column - 1, u128::from(left) << band_above);
            self.awake.add(run.column, u128::from(own) << band_above);
            self.awake.add(run.column + 1, u128::from(right) << band_above);
            self.fingerprint = self.fingerprint.rotate_left(7).wrapping_add(sum ^ own);
        }
    }

    /// Visits the bounds of each stretch of rows of a column that changed in the last pass.
    pub(crate) fn for_each_change(&self, mut visit: impl FnMut(Rect)) {
        for run in &self.runs {
            let changes = &self.stacks[run.stack].0.rows[run.first..][..run.rows.len()];
            let mut stretch = (0, 0);
            for (y, &row) in (run.rows.start..).zip(changes.iter().chain(&[0])) {
                let (bits, height) = stretch;
                if row == 0 && bits != 0 {
                    bounds_of(run.column, bits, y - height..y).into_iter().for_each(&mut visit);
                }
                stretch = if row == 0 { (0, 0) } else { (bits | row, height + 1) };
            }
        }
    }

    pub(crate) fn is_empty_in(&self, area: Rect) -> bool {
        let has_none = |(column, mask, rows): (usize, u64, Range<usize>)| {
            self.columns[column].0[rows].iter().fold(0, |all, row| all | row) & mask == 0
        };
        self.parts_of(area).all(has_none)
    }

    /// The bounds of the live cells in an area.
    pub(crate) fn bounds_in(&self, area: Rect) -> Option<Rect> {
        let bounds = self.parts_of(area).filter_map(|(column, mask, rows)| {
            let words = &self.columns[column].0[rows.clone()];
            let all = words.iter().fold(0, |all, row| all | row) & mask;
            let has_cells = |row: &u64| row & mask != 0;
            let first = (all != 0).then(|| words.iter().position(has_cells)).flatten()?;
            bounds_of(column, all, rows.start + first..rows.start + words.iter().rposition(has_cells)? + 1)
        });
        bounds.reduce(Rect::union)
    }

    pub(crate) fn for_each_cell_in(&self, area: Rect, mut visit: impl FnMut(Point)) {
        for (column, mask, rows) in self.parts_of(area) {
            for (y, row) in rows.clone().zip(&self.columns[column].0[rows]) {
                set_bits(row & mask).for_each(|bit| visit(cell_at(column, bit, y)));
            }
        }
    }

    pub(crate) fn is_alive(&self, cell: Point) -> bool {
        let x = (cell.x + ORIGIN.x) as usize;
        self.columns[x / WIDTH].0[(cell.y + ORIGIN.y) as usize] >> (x % WIDTH + PASS) & 1 != 0
    }

    /// Each column that an area lies on, with the area's bits and rows in it.
    fn parts_of(&self, area: Rect) -> impl Iterator<Item = (usize, u64, Range<usize>)> {
        let area = area.moved(ORIGIN.x, ORIGIN.y);
        let within =
            |first: i64, last: i64, end: usize| first.max(0) as usize..(last + 1).clamp(0, end as i64) as usize;
        let (xs, rows) = (within(area.left, area.right, COLUMNS * WIDTH), within(area.top, area.bottom, BANDS * BAND));
        let columns = if xs.is_empty() || rows.is_empty() { 0..0 } else { xs.start / WIDTH..xs.end.div_ceil(WIDTH) };
        columns.map(move |column| {
            let [start, end] = [xs.start, xs.end].map(|x| x.saturating_sub(column * WIDTH).min(WIDTH) + PASS);
            (column, (1 << end) - (1 << start), rows.clone())
        })
    }
}

/// From the first of these bands to the last.
fn rows_of(bands: u128) -> Range<usize> {
    bands.trailing_zeros() as usize * BAND..(BANDS - bands.leading_zeros() as usize) * BAND
}

fn cell_at(column: usize, bit: usize, row: usize) -> Point {
    Point::new((column * WIDTH + bit - PASS) as i64 - ORIGIN.x, row as i64 - ORIGIN.y)
}

fn bounds_of(column: usize, bits: u64, rows: Range<usize>) -> Option<Rect> {
    let last = cell_at(column, bits.checked_ilog2()? as usize, rows.end - 1);
    let first = cell_at(column, bits.trailing_zeros() as usize, rows.start);
    Some(Rect::new(first.x, first.y, last.x, last.y))
}

#[inline(always)]
fn join(left: &[u64], own: &[u64], right: &[u64], joined: &mut [u64]) {
    let [left, own, right] = [left, own, right].map(|rows| rows.as_chunks::<BAND>().0);
    for (((joined, left), own), right) in joined.as_chunks_mut::<BAND>().0.iter_mut().zip(left).zip(own).zip(right) {
        *joined = std::array::from_fn(|row| left[row] >> WIDTH | own[row] | right[row] << WIDTH);
    }
}

/// For each row of a run, the bands that see it. Bit 0 is the band above the run.
static SEEN_FROM: [u64; MAX_RUN * BAND] = {
    let mut bands = [0; MAX_RUN * BAND];
    let mut row = 0;
    while row < bands.len() {
        bands[row] = 0b11 << ((row + PASS) / BAND);
        row += 1;
    }
    bands
};

/// Replaces `old` by `new`, and `new` by the changes. Gives the bands of the three columns that see one, and their sum.
#[inline(always)]
fn store(new: &mut [u64], old: &mut [u64]) -> ([u64; 3], u64) {
    let [mut left, mut own, mut right, mut sum] = [0u64; 4];
    for ((new, old), &bands) in new.iter_mut().zip(old).zip(&SEEN_FROM) {
        let change = *new & OWN ^ *old;
        *old ^= change;
        *new = change;
        left |= if change & LEFT != 0 { bands } else { 0 };
        own |= if change != 0 { bands } else { 0 };
        right |= if change & RIGHT != 0 { bands } else { 0 };
        sum = sum.wrapping_add(change);
    }
    ([left, own, right], sum)
}
