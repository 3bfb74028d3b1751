//! A tree of cells in a recovery file: its distinct nodes with children before parents, then its root.
//!
//! `docs/formats.md` has the bytes. It is a memory dump so that a huge board is written in moments.

use std::io::{self, Read, Write};

use rustc_hash::FxHashMap;

use crate::life::{Body, Cells, LEAF_LEVEL, Leaf, Node, Tree, identity};

/// In place of a node's level, plus the number of planes, begins a leaf that has more than one.
const PLANES: u8 = 128;
const MAX_PLANES: u8 = 9;
/// In place of a node's level, ends the nodes.
const END: u8 = 0;

pub(super) fn write_tree(out: &mut impl Write, cells: &Cells) -> io::Result<()> {
    let (root, level) = cells.root();
    let root = write_node(out, root, level, &mut FxHashMap::default())?;
    out.write_all(&[END])?;
    out.write_all(&root.to_le_bytes())
}

/// Gives the node's number: 0 for empty space, and from 1 in the order written.
fn write_node(out: &mut impl Write, tree: &Tree, level: u32, numbers: &mut FxHashMap<usize, u32>) -> io::Result<u32> {
    let Some(node) = tree else { return Ok(0) };
    if let Some(&number) = numbers.get(&identity(tree)) {
        return Ok(number);
    }
    let mut record = vec![level as u8];
    match &node.body {
        Body::Leaf(planes) => {
            if planes.len() > 1 {
                record[0] = PLANES + planes.len() as u8;
            }
            planes.iter().for_each(|plane| record.extend_from_slice(plane.map(u64::to_le_bytes).as_flattened()));
        }
        Body::Branch(children) => {
            for child in children {
                record.extend(write_node(out, child, level - 1, numbers)?.to_le_bytes());
            }
        }
    }
    out.write_all(&record)?;
    let number = numbers.len() as u32 + 1;
    numbers.insert(identity(tree), number);
    Ok(number)
}

pub(super) fn damaged(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

fn read_bytes<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

fn read_plane(input: &mut impl Read) -> io::Result<Leaf> {
    let bytes: [u8; 512] = read_bytes(input)?;
    Ok(std::array::from_fn(|row| u64::from_le_bytes(bytes.as_chunks().0[row])))
}

pub(super) fn read_tree(input: &mut impl Read) -> io::Result<Cells> {
    let mut nodes: Vec<(u32, Tree)> = vec![(0, None)];
    loop {
        let [level] = read_bytes(input)?;
        let mut numbered = |levels: std::ops::RangeInclusive<u32>| {
            let node = nodes.get(u32::from_le_bytes(read_bytes(input)?) as usize);
            node.filter(|(level, _)| *level == 0 || levels.contains(level))
                .cloned()
                .ok_or_else(|| damaged("a node is out of place"))
        };
        let tree = match u32::from(level) {
            _ if level == END => {
                let (level, root) = numbered(LEAF_LEVEL + 2..=Cells::MAX_LEVEL)?;
                return Ok(if root.is_some() { Cells::from_root(root, level) } else { Cells::default() });
            }
            LEAF_LEVEL => Node::leaf(Box::new(read_plane(input)?)),
            _ if (PLANES + 2..=PLANES + MAX_PLANES).contains(&level) => {
                let planes = (PLANES..level).map(|_| read_plane(input)).collect::<io::Result<_>>()?;
                nodes.push((LEAF_LEVEL, Node::from_planes(planes)));
                continue;
            }
            level if (LEAF_LEVEL..=Cells::MAX_LEVEL).contains(&level) => {
                let mut children: [Tree; 4] = Default::default();
                for child in &mut children {
                    *child = numbered(level - 1..=level - 1)?.1;
                }
                Node::branch(level, children)
            }
            _ => return Err(damaged("a node has an impossible size")),
        };
        nodes.push((level.into(), tree));
    }
}
