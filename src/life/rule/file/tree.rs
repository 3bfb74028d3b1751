//! Reads a `@TREE` section.

use super::super::definition::DecisionTree;
use super::nodes::Nodes;
use super::sections::{Section, leading_number, quoted, state_count};

/// The cells that a tree asks for. One with four neighbours leaves out the corners.
const ORDER: [(i8, i8); 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

pub(super) fn read_tree(section: Section) -> Result<DecisionTree, String> {
    let mut lines = section.lines().peekable();
    let mut settings = Settings::default();
    while let Some(line) = lines.next_if(|line| line.without_comment().contains('=')) {
        settings.read(line.without_comment()).map_err(|cause| line.error(cause))?;
    }
    let missing = |word: &str| section.heading.error(format!("the tree must begin with a line `{word}=`"));
    let states = settings.states.ok_or_else(|| missing("num_states"))?;
    let levels = settings.neighbours.ok_or_else(|| missing("num_neighbors"))? + 1;
    let count = settings.nodes.ok_or_else(|| missing("num_nodes"))?;

    let mut reader = Reader { states, levels, nodes: Nodes::new(states), listed: Vec::new() };
    let mut last_line = section.heading;
    for line in lines {
        reader.read_node(line.without_comment()).map_err(|cause| line.error(cause))?;
        last_line = line;
    }
    if reader.listed.len() != count {
        return Err(last_line.error(format!("the tree has {} nodes, but `num_nodes={count}`", reader.listed.len())));
    }
    match reader.listed.last() {
        Some(root) if root.level == levels => Ok(reader.nodes.into_tree(root.start, &ORDER[ORDER.len() - levels..])),
        _ => Err(last_line.error(format!("the tree must end with a node of level {levels}"))),
    }
}

#[derive(Default)]
struct Settings {
    states: Option<u16>,
    neighbours: Option<usize>,
    nodes: Option<usize>,
}

impl Settings {
    fn read(&mut self, text: &str) -> Result<(), String> {
        let (word, value) = text.split_once('=').unwrap_or_default();
        let value = value.trim();
        match word.trim() {
            "num_states" => self.states = Some(state_count(value)?),
            "num_neighbors" => match number(value)? {
                neighbours @ (4 | 8) => self.neighbours = Some(neighbours),
                other => return Err(format!("a tree has 4 or 8 neighbors, not {other}")),
            },
            "num_nodes" => self.nodes = Some(number(value)?),
            other => return Err(format!("{} is not a setting of a tree", quoted(other))),
        }
        Ok(())
    }
}

struct ListedNode {
    level: usize,
    start: u32,
}

struct Reader {
    states: u16,
    levels: usize,
    nodes: Nodes,
    /// The nodes by their numbers in the file.
    listed: Vec<ListedNode>,
}

impl Reader {
    fn read_node(&mut self, text: &str) -> Result<(), String> {
        let mut words = text.split_ascii_whitespace();
        let level = number(words.next().unwrap_or_default())?;
        if !(1..=self.levels).contains(&level) {
            return Err(format!("a node's level is 1 to {}, not {level}", self.levels));
        }
        let entries = words.map(|word| self.entry(level, number(word)?)).collect::<Result<Vec<_>, _>>()?;
        if entries.len() != usize::from(self.states) {
            return Err(format!("a node needs {} entries, and this has {}", self.states, entries.len()));
        }
        let start = self.nodes.add(level, &entries)?;
        self.listed.push(ListedNode { level, start });
        Ok(())
    }

    fn entry(&self, level: usize, written: usize) -> Result<u32, String> {
        if level == 1 {
            if written >= usize::from(self.states) {
                return Err(format!("there is no state {written}: the last is {}", self.states - 1));
            }
            return Ok(written as u32);
        }
        match self.listed.get(written) {
            Some(node) if node.level == level - 1 => Ok(node.start),
            Some(node) => Err(format!("node {written} has level {}, where {} is needed", node.level, level - 1)),
            None => Err(format!("node {written} is used before it is defined")),
        }
    }
}

fn number(word: &str) -> Result<usize, String> {
    leading_number(word).ok_or_else(|| format!("{} is not a number", quoted(word)))
}
