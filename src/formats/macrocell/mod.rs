//! Golly's macrocell format: a quadtree, a node a line. It stays a tree on the way in and out.
//!
//! Golly's root sits one row below ours, which is why both directions move the cells by one.

mod nodes;
mod write;

use self::nodes::{Defined, cells_of};
pub(super) use self::write::write;
use super::comments;
use super::draft::Draft;
use super::lines::{Line, Lines};
use super::read_error::ReadError;
use super::shapes::ends_list;
use crate::life::{About, Cells, LEAF_LEVEL, Leaf, Node};

/// Levels past [`Cells::MAX_LEVEL`] are accepted as long as they only add empty space.
const MAX_FILE_LEVEL: u32 = 128;
/// In the first line, the level of the root follows this, so that a file which is cut anywhere can be told.
const LEVEL_SIGNATURE: &str = "(Lifescope, level ";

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
    let mut reader = Reader { nodes: vec![Defined::default()], bytes: 0 };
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
    cells_of(&reader.nodes, root).ok_or_else(|| {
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
    Ok(Defined { level: 3, bits, ..Defined::default() })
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
        let mut node = Defined { level, children, ..Defined::default() };
        for (quadrant, number) in children.into_iter().enumerate() {
            let bits = match self.nodes.get_mut(number as usize) {
                _ if level == 1 => {
                    let state = draft.state_for(number.into()).map_err(|cause| line.error(cause))?;
                    node.children[quadrant] = state.into();
                    node.highest_state = node.highest_state.max(state);
                    u64::from(state > 0)
                }
                None => return Err(line.error(format!("node {number} is not defined yet"))),
                Some(child) if number != 0 && child.level != level - 1 => {
                    return Err(line.error(format!("node {number} has level {}, not {}", child.level, level - 1)));
                }
                Some(child) => {
                    child.is_used = true;
                    node.highest_state = node.highest_state.max(child.highest_state);
                    child.bits
                }
            };
            if level <= 3 {
                node.bits |= bits << ((quadrant % 2 + quadrant / 2 * 8) << (level - 1));
            }
        }
        if level == LEAF_LEVEL {
            let planes = 1 + usize::from(node.highest_state).next_power_of_two().ilog2() as usize;
            self.bytes += (planes * size_of::<Leaf>()) as u64;
        }
        Ok(node)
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
}
