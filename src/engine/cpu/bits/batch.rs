//! Steps a group's awake tiles through a pass. Their windows are stacked in one array, which the kernel sweeps whole.
//! What leaks in from the window above or below goes no deeper than the halo.

use bytemuck::Zeroable;

use super::findings::{Changes, Findings};
use super::surface::{HALO, HEIGHT, OWN_COLUMNS, Surface, WIDTH};
use super::surface::{area_at, columns_of, moved_right, places_over, window_at};
use super::tiles::{GROUP, MISSING, Number, Tile, Tiles};
use crate::engine::bit_set::set_bits;
use crate::engine::cpu::edges::{Part, parts};
use crate::engine::kernel::{Kernel, MAX_ROWS, Plane};
use crate::life::{Leaf, Point, Rect};

const WINDOW_ROWS: usize = HEIGHT + 2 * HALO;

/// What the threads of a pass have in common.
pub(super) struct Pass<'a> {
    pub(super) tiles: &'a Tiles,
    pub(super) surface: &'a Surface,
    /// One for each generation.
    pub(super) kernels: &'a [&'a Kernel],
}

/// What a thread keeps from one group to the next.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Batch {
    planes: Vec<Plane>,
    next_planes: Vec<Plane>,
    rows: usize,
    /// Each tile, and the first row of its window.
    windows: Vec<(Number, usize)>,
    /// The place and the first row of each window that has a wall in it.
    walled: Vec<(Point, usize)>,
    scratch: Vec<u64>,
    pub(super) findings: Findings,
}

impl Batch {
    /// # Safety
    /// No other thread may step the same group meanwhile.
    #[inline(always)]
    pub(super) unsafe fn step_group(&mut self, pass: &Pass<'_>, group: usize) {
        self.planes.resize_with(pass.tiles.planes, Plane::zeroed);
        self.next_planes.resize_with(pass.tiles.planes, Plane::zeroed);
        let mut awake = pass.tiles.awake_in(group);
        let mut changed = 0;
        let mut empty = 0;
        loop {
            self.rows = 0;
            self.windows.clear();
            self.walled.clear();
            while self.rows + WINDOW_ROWS <= MAX_ROWS
                && let Some(number) = awake.next()
            {
                self.gather(pass, number);
            }
            if self.rows == 0 {
                return self.findings.stepped.push((group, [changed, empty]));
            }
            for kernel in pass.kernels {
                kernel.step(&self.planes, &mut self.next_planes, 0..self.rows, &mut self.scratch);
                std::mem::swap(&mut self.planes, &mut self.next_planes);
                for index in 0..self.walled.len() {
                    self.clear_outside(pass.surface, self.walled[index]);
                }
            }
            for index in 0..self.windows.len() {
                let (number, first) = self.windows[index];
                // SAFETY: the tile is in the caller's group.
                let (has_changed, is_empty) = unsafe { self.scatter(pass, number, first) };
                changed |= u64::from(has_changed) << (number as usize % GROUP);
                empty |= u64::from(is_empty) << (number as usize % GROUP);
            }
        }
    }

    #[inline(always)]
    fn gather(&mut self, pass: &Pass<'_>, number: Number) {
        let tiles = pass.tiles;
        let Tile { place, around, is_inner } = *tiles.tile(number);
        let is_above = |&(last, _): &(Number, usize)| last == around[1] && tiles.tile(last).is_inner;
        let continues = is_inner && self.windows.last().is_some_and(is_above);
        let first = if continues { self.rows - 2 * HALO } else { self.rows };
        self.windows.push((number, first));
        self.rows = first + WINDOW_ROWS;
        if !is_inner {
            return self.gather_across_edges(pass, place, first);
        }
        for (index, plane) in self.planes.iter_mut().enumerate() {
            let (window, _) = plane.rows[first..][..WINDOW_ROWS].as_chunks_mut::<HALO>();
            if !continues {
                join(tiles, &around[0..3], index, HEIGHT / HALO - 1, &mut window[..1]);
            }
            join(tiles, &around[3..6], index, 0, &mut window[1..=HEIGHT / HALO]);
            join(tiles, &around[6..9], index, 0, &mut window[HEIGHT / HALO + 1..]);
        }
    }

    #[inline(always)]
    fn gather_across_edges(&mut self, pass: &Pass<'_>, place: Point, first: usize) {
        let board = pass.surface.board;
        if !board.has_seams() {
            self.walled.push((place, first));
        }
        self.planes.iter_mut().for_each(|plane| plane.rows[first..][..WINDOW_ROWS].fill(0));
        let Some(seen) = pass.surface.seen_from(place) else { return };
        for part in parts(board, seen) {
            for source in places_over(part.source()) {
                let number = pass.tiles.number_at(source);
                for (index, plane) in self.planes.iter_mut().enumerate().filter(|_| number != MISSING) {
                    let window = &mut plane.rows[first..][..WINDOW_ROWS];
                    copy_part(&part, source, pass.tiles.plane(number, index), place, window);
                }
            }
        }
    }

    /// Kills what has been born in a window beyond the board's edges.
    #[inline(always)]
    fn clear_outside(&mut self, surface: &Surface, (place, first): (Point, usize)) {
        let window = window_at(place);
        let Some(inside) = window.intersection(surface.area) else { return };
        let columns = columns_of(inside, place);
        for plane in &mut self.planes {
            let rows = &mut plane.rows[first..][..WINDOW_ROWS];
            rows.iter_mut().for_each(|row| *row &= columns);
            rows[..(inside.top - window.top) as usize].fill(0);
            rows[(inside.bottom - window.top) as usize + 1..].fill(0);
        }
    }

    /// Stores a tile's next cells, and wakes the tiles that see a change. Tells whether there is any, and whether the
    /// tile stays empty.
    ///
    /// # Safety
    /// No other thread may store this tile meanwhile.
    #[inline(always)]
    unsafe fn scatter(&mut self, pass: &Pass<'_>, number: Number, first: usize) -> (bool, bool) {
        let Pass { tiles, surface, .. } = *pass;
        let tile = tiles.tile(number);
        if !tile.is_inner {
            self.clear_outside(surface, (tile.place, first));
            self.findings.has_left_the_world |=
                leaves_the_world(tile.place, &self.planes[0].rows[first + HALO..][..HEIGHT]);
        }
        let mut changes = Changes::default();
        for (index, plane) in self.planes.iter().enumerate() {
            // SAFETY: the caller has the tile's next planes to itself.
            let next = unsafe { &mut *tiles.next_plane(number, index) };
            let (rows, _) = plane.rows[first + HALO..][..HEIGHT].as_chunks::<HALO>();
            for (next, &rows) in next.as_chunks_mut().0.iter_mut().zip(rows) {
                *next = rows.map(|row| row & OWN_COLUMNS);
            }
            changes.add(tiles.plane(number, index), next);
        }
        self.findings.wake_watchers(tiles, surface, number, &changes);
        (changes.anywhere != 0, changes.anywhere == 0 && *tiles.plane(number, 0) == [0; 64])
    }
}

/// Puts together bands of a window's rows from one plane of three tiles side by side, from band `first` on.
/// A band is read whole before it is written, which lets the compiler use vectors.
#[inline(always)]
fn join(tiles: &Tiles, three: &[Number], plane: usize, first: usize, window: &mut [[u64; HALO]]) {
    let (west, _) = tiles.plane(three[0], plane).as_chunks::<HALO>();
    let (middle, _) = tiles.plane(three[1], plane).as_chunks::<HALO>();
    let (east, _) = tiles.plane(three[2], plane).as_chunks::<HALO>();
    for (band, out) in (first..).zip(window) {
        let mut rows = middle[band];
        for (y, row) in rows.iter_mut().enumerate() {
            *row |= west[band][y] >> WIDTH | east[band][y] << WIDTH;
        }
        *out = rows;
    }
}

/// Adds to the window of the tile at `place` what `part` shows of the tile at `source`.
#[inline(always)]
fn copy_part(part: &Part, source: Point, cells: &Leaf, place: Point, window: &mut [u64]) {
    let Some(area) = part.source().intersection(area_at(source)) else { return };
    let columns = columns_of(area, source);
    let rows = &cells[area.top as usize % HEIGHT..=area.bottom as usize % HEIGHT];
    let corner = window_at(place).corner();
    let image = |dx: i64, dy: i64| part.image_of(area.corner().offset(dx, dy)).offset(-corner.x, -corner.y);
    let first = image(0, 0);
    let first_column = i64::from(columns.trailing_zeros());
    if image(1, 2) == first.offset(1, 2) {
        for (row, cells) in window[first.y as usize..].iter_mut().zip(rows) {
            *row |= moved_right(cells & columns, first.x - first_column);
        }
        return;
    }
    for (dy, cells) in (0..).zip(rows) {
        for cell in set_bits(cells & columns).map(|x| image(x as i64 - first_column, dy)) {
            window[cell.y as usize] |= 1 << cell.x;
        }
    }
}

fn leaves_the_world(place: Point, rows: &[u64]) -> bool {
    // The world's top and bottom are those of tiles.
    let inside = area_at(place).intersection(Rect::WORLD).map_or(0, |area| columns_of(area, place));
    inside != OWN_COLUMNS && rows.iter().any(|row| row & OWN_COLUMNS & !inside != 0)
}
