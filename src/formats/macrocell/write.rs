//! Writes each distinct node once, children first.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::LEVEL_SIGNATURE;
use crate::formats::comments;
use crate::life::{LEAF_LEVEL, Node, Pattern, Progress, Tree, identity};

pub(in crate::formats) fn write(out: &mut dyn Write, pattern: &Pattern, progress: &Progress) -> io::Result<()> {
    let cells =
        pattern.cells.moved(0, -1).ok_or_else(|| io::Error::other("macrocell cannot hold the world's top row"))?;
    let (root, level) = cells.root();
    writeln!(out, "[M2] {LEVEL_SIGNATURE}{})", if cells.is_empty() { 0 } else { level })?;
    writeln!(out, "#R {}\n#G {}", pattern.rule, pattern.generation)?;
    comments::write(out, &pattern.about, comments::HASH_PREFIXES)?;
    let mut writer = Writer {
        out,
        progress,
        population: cells.population(),
        cells_done: 0,
        // Golly takes leaves of 8 x 8 cells only under its two-state algorithms.
        has_states: !pattern.rule.is_binary() || cells.highest_state() > 1,
        leaves: FxHashMap::default(),
        branches: FxHashMap::default(),
        trees: FxHashMap::default(),
    };
    writer.tree(root, level).map(drop)
}

/// Gives each distinct node its number, writing it the first time.
struct Writer<'a> {
    out: &'a mut dyn Write,
    progress: &'a Progress,
    population: u128,
    cells_done: u128,
    has_states: bool,
    /// By their rows, or by their four states.
    leaves: FxHashMap<[u8; 8], u32>,
    branches: FxHashMap<[u32; 4], u32>,
    trees: FxHashMap<usize, u32>,
}

impl Writer<'_> {
    fn tree(&mut self, tree: &Tree, level: u32) -> io::Result<u32> {
        let Some(node) = tree else { return Ok(0) };
        let done_after = self.cells_done + node.population;
        let number = match self.trees.get(&identity(tree)) {
            Some(&number) => number,
            None if level == LEAF_LEVEL && self.has_states => self.state_square(&Node::states(tree), 0, level)?,
            None if level == LEAF_LEVEL => self.square(Node::rows(tree), 0, level)?,
            None => self.branch(level, |writer, quadrant| writer.tree(&Node::children(tree)[quadrant], level - 1))?,
        };
        self.trees.insert(identity(tree), number);
        self.cells_done = done_after;
        self.progress
            .report((done_after as f64 / self.population as f64 * 1e6) as u64, 1_000_000)
            .map_err(io::Error::other)?;
        Ok(number)
    }

    /// The square of side `2^level` that starts in column `x` of the first of `rows`.
    fn square(&mut self, rows: &[u64], x: usize, level: u32) -> io::Result<u32> {
        if level > 3 {
            let half = 1 << (level - 1);
            return self.branch(level, |writer, q| writer.square(&rows[q / 2 * half..], x + q % 2 * half, level - 1));
        }
        let bytes: [u8; 8] = std::array::from_fn(|row| (rows[row] >> x) as u8);
        let Some(last_row) = bytes.iter().rposition(|&byte| byte != 0) else { return Ok(0) };
        let next = self.next_number();
        let number = *self.leaves.entry(bytes).or_insert(next);
        if number == next {
            let mut text = Vec::with_capacity(73);
            for byte in &bytes[..=last_row] {
                text.extend((0..8 - byte.leading_zeros()).map(|column| b".*"[usize::from(byte >> column & 1)]));
                text.push(b'$');
            }
            text.push(b'\n');
            self.out.write_all(&text)?;
        }
        Ok(number)
    }

    /// Like [`Self::square`], down to leaves of four states.
    fn state_square(&mut self, rows: &[[u8; 64]], x: usize, level: u32) -> io::Result<u32> {
        if level > 1 {
            let half = 1 << (level - 1);
            let quadrant =
                |writer: &mut Self, q| writer.state_square(&rows[q / 2 * half..], x + q % 2 * half, level - 1);
            return self.branch(level, quadrant);
        }
        let states @ [nw, ne, sw, se] = [rows[0][x], rows[0][x + 1], rows[1][x], rows[1][x + 1]];
        if states == [0; 4] {
            return Ok(0);
        }
        let next = self.next_number();
        let number = *self.leaves.entry([nw, ne, sw, se, 0, 0, 0, 0]).or_insert(next);
        if number == next {
            writeln!(self.out, "1 {nw} {ne} {sw} {se}")?;
        }
        Ok(number)
    }

    fn branch(&mut self, level: u32, mut child: impl FnMut(&mut Self, usize) -> io::Result<u32>) -> io::Result<u32> {
        let children @ [nw, ne, sw, se] = [child(self, 0)?, child(self, 1)?, child(self, 2)?, child(self, 3)?];
        if children == [0; 4] {
            return Ok(0);
        }
        let next = self.next_number();
        let number = *self.branches.entry(children).or_insert(next);
        if number == next {
            writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        }
        Ok(number)
    }

    fn next_number(&self) -> u32 {
        (self.leaves.len() + self.branches.len() + 1) as u32
    }
}
