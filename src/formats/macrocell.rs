//! Golly's macrocell format: a quadtree, a node a line. It stays a tree on the way in and out.
//!
//! Golly's root sits one row below ours, which is why both directions move the cells by one.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::comments;
use super::draft::Draft;
use super::lines::{Line, Lines};
use super::read_error::ReadError;
use super::shapes::ends_list;
use crate::life::{About, Cells, LEAF_LEVEL, Leaf, Node, Pattern, Progress, StateLeaf, Tree, identity};

/// Levels past [`Cells::MAX_LEVEL`] are accepted as long as they only add empty space.
const MAX_FILE_LEVEL: u32 = 128;
/// In the first line, the level of the root follows this, so that a file which is cut anywhere can be told.
const LEVEL_SIGNATURE: &str = "(Lifescope, level ";

/// A node as the file defines it. Number 0 is empty at every level.
struct Defined {
    level: u32,
    /// States at level 1, and nodes above it.
    children: [u32; 4],
    /// The non-zero cells, a byte a row, up to level 3.
    bits: u64,
    has_high_states: bool,
    /// The cells from [`LEAF_LEVEL`] to [`Cells::MAX_LEVEL`].
    tree: Tree,
    /// Whether a later node or a timeline frame has it.
    is_used: bool,
}

struct Reader {
    nodes: Vec<Defined>,
    bytes: u64,
}

pub(super) fn read(lines: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<Cells, ReadError> {
    let start = lines.clone();
    let mut count = 0;
    let mut has_nodes = false;
    let signature = lines.next_in_block().map_or("", |line| line.text);
    let mut frames = Vec::new();
    // The rule may come last, and says what the nodes mean.
    while let Some(line) = lines.next_in_block() {
        if has_nodes && (ends_list(line.text) || line.text.starts_with('[')) {
            lines.resume_at(line);
            break;
        }
        count += 1;
        let Some(directive) = line.text.strip_prefix('#') else {
            has_nodes |= !line.text.is_empty();
            continue;
        };
        draft.keep_going(line, 0)?;
        match directive.split_once([' ', '\t']) {
            Some(("R", rule)) => draft.set_rule(rule, line)?,
            Some(("G", generation)) => draft.set_generation(generation, line)?,
            Some(("FRAMES", _)) => draft.lose("its timeline frames"),
            Some(("FRAME", numbers)) => {
                frames.extend(numbers.split_whitespace().nth(1).and_then(|node| node.parse::<usize>().ok()));
                draft.lose("its timeline frames");
            }
            _ => comments::read_tagged(directive, line, draft),
        }
    }
    let mut reader = Reader {
        nodes: vec![Defined {
            level: 0,
            children: [0; 4],
            bits: 0,
            has_high_states: false,
            tree: None,
            is_used: false,
        }],
        bytes: 0,
    };
    let mut broken_line = None;
    for line in start.skip(1).take(count).filter(|line| !line.text.is_empty() && !line.text.starts_with('#')) {
        draft.keep_going(line, reader.bytes)?;
        let is_leaf = line.text.starts_with(['.', '*', '$', '\\']);
        let node = if is_leaf { read_leaf(line) } else { reader.read_branch(line, draft) };
        if node.is_err() && is_broken_off(line) {
            broken_line = Some(format!("the macrocell stops in the middle of line {}", line.number));
            break;
        }
        reader.bytes += (size_of::<Defined>() + size_of::<Node>()) as u64;
        reader.nodes.push(node?);
    }
    for number in frames {
        if let Some(frame) = reader.nodes.get_mut(number) {
            frame.is_used = true;
        }
    }
    let mut root = &reader.nodes[reader.nodes.len() - 1];
    // Lifescope's own empty patterns have names and comments too, but its first line says whether there are nodes.
    let may_lack_nodes = !has_nodes && !signature.contains("(Lifescope");
    let is_only_text = may_lack_nodes && draft.about != About::default();
    let only_text = || is_only_text.then(|| "the macrocell stops after its comments, before any node".into());
    if let Some(sign) = broken_line.or_else(|| reader.sign_of_cut(signature)).or_else(only_text) {
        draft.cut_short(sign)?;
        // Where the parts belong is lost with their parents, so only the largest can be given.
        root = reader.unused().rev().max_by_key(|node| node.level).unwrap_or(root);
        draft.lose("the other parts of its tree");
    } else if reader.unused().any(|node| !std::ptr::eq(node, root)) {
        draft.note("some nodes are no part of the last one, and were left out: the file may be cut short".into());
        draft.lose("its unused nodes");
    } else if may_lack_nodes {
        draft.note("the macrocell has no nodes: it is an empty pattern, or is cut short".into());
    }
    let cells = reader.cells_of(root).and_then(|cells| cells.moved(0, 1));
    cells.ok_or_else(|| {
        ReadError::Content("the pattern is too large: cells lie past the coordinate limit of 2^62".into())
    })
}

/// Whether the text ends within this line, before the fifth number of a node.
fn is_broken_off(line: Line<'_>) -> bool {
    let is_numbers = line.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
    !line.raw.ends_with('\n') && is_numbers && line.text.split(' ').count() < 5
}

fn read_leaf(line: Line<'_>) -> Result<Defined, ReadError> {
    let mut bits = 0;
    let mut x = 0;
    let mut y = 0;
    for (index, mark) in line.text.bytes().enumerate() {
        match mark {
            b'$' => {
                x = 0;
                y += 1;
            }
            b'.' | b'*' if x > 7 || y > 7 => return Err(line.error("a leaf is at most 8 x 8 cells")),
            b'.' | b'*' => {
                bits |= u64::from(mark == b'*') << (8 * y + x);
                x += 1;
            }
            b' ' | b'\t' | b'\\' => {}
            _ => return Err(line.stray(&line.text[index..], "a macrocell leaf")),
        }
    }
    Ok(Defined { level: 3, children: [0; 4], bits, has_high_states: false, tree: None, is_used: false })
}

impl Reader {
    fn read_branch(&mut self, line: Line<'_>, draft: &Draft<'_>) -> Result<Defined, ReadError> {
        let malformed = || line.error("a node is five numbers: a level and four quadrants");
        let mut numbers = line.text.trim_end_matches('*').split_ascii_whitespace().map(|word| word.parse::<u32>().ok());
        let mut next = || numbers.next().flatten().ok_or_else(malformed);
        let level = next()?;
        let children = [next()?, next()?, next()?, next()?];
        if level == 0 || numbers.next().is_some() {
            return Err(malformed());
        }
        if level > MAX_FILE_LEVEL {
            return Err(line.error(format!("the tree is too deep: the limit is {MAX_FILE_LEVEL} levels")));
        }
        let mut node = Defined { level, children, bits: 0, has_high_states: false, tree: None, is_used: false };
        for (quadrant, number) in children.into_iter().enumerate() {
            let bits = match self.nodes.get_mut(number as usize) {
                _ if level == 1 => {
                    let state = draft.state_for(number.into()).map_err(|cause| line.error(cause))?;
                    node.children[quadrant] = state.into();
                    node.has_high_states |= state > 1;
                    u64::from(state > 0)
                }
                None => return Err(line.error(format!("node {number} is not defined yet"))),
                Some(child) if number != 0 && child.level != level - 1 => {
                    return Err(line.error(format!("node {number} has level {}, not {}", child.level, level - 1)));
                }
                Some(child) => {
                    child.is_used = true;
                    node.has_high_states |= child.has_high_states;
                    child.bits
                }
            };
            if level <= 3 {
                node.bits |= bits << ((quadrant % 2 + quadrant / 2 * 8) << (level - 1));
            }
        }
        if level == LEAF_LEVEL {
            node.tree = self.leaf_of(&node, 0);
            self.bytes += size_of_val(Node::planes(&node.tree)) as u64;
        } else if (LEAF_LEVEL..=Cells::MAX_LEVEL).contains(&level) {
            node.tree = self.branch_of(level, children);
        }
        Ok(node)
    }

    fn branch_of(&self, level: u32, children: [u32; 4]) -> Tree {
        Node::branch(level, children.map(|number| self.nodes[number as usize].tree.clone()))
    }

    fn leaf_of(&self, node: &Defined, inset: usize) -> Tree {
        if node.has_high_states {
            let mut states = [[0; 64]; 64];
            self.paint_states(node, inset, inset, &mut states);
            return Node::from_states(&states);
        }
        let mut rows = Box::new([0; 64]);
        self.paint(node, inset, inset, &mut rows);
        Node::leaf(rows)
    }

    fn paint(&self, node: &Defined, x: usize, y: usize, rows: &mut Leaf) {
        if node.level <= 3 {
            for (row, byte) in rows[y..].iter_mut().zip(node.bits.to_le_bytes()) {
                *row |= u64::from(byte) << x;
            }
            return;
        }
        let half = 1 << (node.level - 1);
        for (quadrant, &number) in node.children.iter().enumerate().filter(|(_, number)| **number != 0) {
            self.paint(&self.nodes[number as usize], x + quadrant % 2 * half, y + quadrant / 2 * half, rows);
        }
    }

    fn paint_states(&self, node: &Defined, x: usize, y: usize, states: &mut StateLeaf) {
        if node.level <= 3 && !node.has_high_states {
            for cell in (0..64).filter(|cell| node.bits >> cell & 1 != 0) {
                states[y + cell / 8][x + cell % 8] = 1;
            }
            return;
        }
        let half = 1 << (node.level - 1);
        for (quadrant, &number) in node.children.iter().enumerate().filter(|(_, number)| **number != 0) {
            let left = x + quadrant % 2 * half;
            let top = y + quadrant / 2 * half;
            if node.level == 1 {
                states[top][left] = number as u8;
            } else {
                self.paint_states(&self.nodes[number as usize], left, top, states);
            }
        }
    }

    /// The nodes that are part of no other, in the file's order.
    fn unused(&self) -> impl DoubleEndedIterator<Item = &Defined> {
        self.nodes[1..].iter().filter(|node| !node.is_used)
    }

    /// What shows that the last node is not the root. A file has no end mark, but children come before their
    /// parents, so a cut leaves nodes whose parent is missing, or a tree lower than its program would write.
    fn sign_of_cut(&self, signature: &str) -> Option<String> {
        let last = self.nodes.last()?;
        let has_rival = self.unused().any(|node| node.level >= last.level && !std::ptr::eq(node, last));
        if has_rival {
            return Some("the macrocell stops before the node that joins its parts".into());
        }
        let stated_level =
            signature.split_once(LEVEL_SIGNATURE).and_then(|(_, rest)| rest.split_once(')')?.0.parse().ok());
        let least_level = match stated_level {
            Some(level) => level,
            None if self.nodes.len() == 1 => 0,
            None if signature.contains("(Lifescope)") => LEAF_LEVEL + 1,
            // Golly's root is never a leaf.
            None if signature.contains("(golly") => self.nodes[1].level + 1,
            None => 0,
        };
        (last.level < least_level).then(|| "the macrocell stops before its root node".into())
    }

    /// The cells of `root`, centred on the origin; `None` if they reach outside the world.
    fn cells_of(&self, root: &Defined) -> Option<Cells> {
        if root.level <= LEAF_LEVEL {
            let leaf = self.leaf_of(root, 32 - (1 << root.level) / 2);
            return Cells::from_root(Node::branch(LEAF_LEVEL + 1, [None, None, None, leaf]), LEAF_LEVEL + 1)
                .moved(-32, -32);
        }
        let mut quadrants = root.children;
        for _ in Cells::MAX_LEVEL..root.level {
            for (quadrant, number) in quadrants.iter_mut().enumerate() {
                let mut children = self.nodes[*number as usize].children;
                *number = std::mem::take(&mut children[3 - quadrant]);
                (children == [0; 4]).then_some(())?;
            }
        }
        let level = root.level.min(Cells::MAX_LEVEL);
        Some(Cells::from_root(self.branch_of(level, quadrants), level))
    }
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, progress: &Progress) -> io::Result<()> {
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
