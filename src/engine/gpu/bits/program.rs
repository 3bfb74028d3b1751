//! A rule on bit planes, as the host sees it.

use std::sync::Arc;

use super::shape::{HALO, LANES_PER_TILE, Shape};
use super::step_shader::step_kernel;
use crate::engine::circuit::{Circuit, Family};
use crate::engine::error::EngineError;
use crate::engine::gpu::host::{Edges, Grid, Packing, Passes, Program, Strips, Trial, Tuning, slot_bytes};
use crate::life::{Board, Cells, CellsBuilder, LEAF_LEVEL, Node, Point, Rect, Rule, Topology};

/// A tile is `2^TILE_LEVEL` cells wide, so that a row is one texel.
pub(in crate::engine) const TILE_LEVEL: u32 = 7;
const TILE: u32 = 1 << TILE_LEVEL;
const TWO_STATES: Packing =
    Packing { folder: "bits", grid: Grid { level: TILE_LEVEL }, planes: 1, row_texels: 1, has_colours: false };
/// All the memory that a tile of two states takes.
pub(in crate::engine) const SLOT_BYTES: u64 = slot_bytes(TWO_STATES);

/// Past this many gates in a pass, compiling the strip kernel takes longer than its extra stages save.
const MAX_GATES_PER_PASS: usize = 1000;
/// What a further plane adds to each stage's compilation, as so many gates.
const GATES_PER_PLANE: usize = 25;
/// The strip kernel's pass for what a full one would overshoot. Every further length would cost a compilation.
const SHORT_PASS: u32 = 4;
/// The reference engine is slow, and a self-check holds up the first step.
const TRIAL_SIDE: u64 = 10;

#[derive(Clone)]
pub(crate) struct BitProgram {
    rule: Rule,
    family: Family,
    tuning: Tuning,
    shape: Shape,
}

impl BitProgram {
    /// `None` for a rule that bit planes cannot hold, or that needs two circuits.
    pub(crate) fn new(rule: &Rule, tuning: Tuning, shape: Shape) -> Option<Self> {
        let family = Family::of(rule).filter(|_| rule.transition().parts().len() == 1)?;
        Some(Self { rule: rule.clone(), family, tuning, shape })
    }

    fn edges(&self) -> Edges {
        Edges::of(self.rule.board(), TWO_STATES.grid)
    }

    /// The generations in the next pass, with so many `left` to go.
    fn pass_length(&self, left: u64) -> u32 {
        let Self { rule, family, shape, .. } = self;
        let longest = if family.has_true_borders(rule) { shape.generations } else { 1 };
        if shape.strips.is_none() {
            return left.min(longest.into()) as u32;
        }
        let gates = Circuit::of(rule.step_from(0)).size() + GATES_PER_PLANE * (family.planes() as usize - 1);
        let affordable = (MAX_GATES_PER_PASS / gates.max(1)).max(1) as u32;
        let longest = longest.min(1 << affordable.ilog2());
        [longest, SHORT_PASS.min(longest)].into_iter().find(|&length| u64::from(length) <= left).unwrap_or(1)
    }
}

impl Program for BitProgram {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn packing(&self) -> Packing {
        let planes = self.family.planes();
        Packing { planes, has_colours: planes > 1, ..TWO_STATES }
    }

    fn tuning(&self) -> Tuning {
        self.tuning
    }

    fn cost(&self) -> u32 {
        self.family.planes()
    }

    fn sight(&self) -> u32 {
        HALO
    }

    fn passes(&self, left: u64) -> Passes {
        let length = self.pass_length(left);
        let strips = match self.shape.strips {
            None => Strips { invocations: LANES_PER_TILE, per_tile: 1..=1, busy: 1 },
            Some(shape) => {
                // A strip also has to run through the rows above and below it, so it must not get too short.
                let shortest = length.next_power_of_two().max(8).min(shape.rows);
                Strips { invocations: 1, per_tile: TILE / shape.rows..=TILE / shortest, busy: shape.lanes }
            }
        };
        Passes {
            kernel: step_kernel(&self.rule, self.family, self.edges(), &self.shape, length),
            length,
            border_depth: self.pass_length(u64::MAX),
            strips,
            // The strip kernel's lanes would stand idle on sleeping tiles, and one more read for each row is slow on a CPU.
            needs_preparation: self.shape.strips.is_some(),
            rule: Default::default(),
        }
    }

    fn trial(&self, length: u32) -> Result<Trial, EngineError> {
        let small = |topology| Board::new(topology, TRIAL_SIDE + 4, TRIAL_SIDE + 4).map_err(EngineError::Unsupported);
        let board = match self.edges() {
            Edges::None | Edges::Wrapped => Board::default(),
            Edges::Walls => small(Topology::Walled)?,
            Edges::Bordered => small(Topology::Torus { shift_x: 0, shift_y: 0 })?,
        };
        let program = Self { rule: self.rule.on(board)?, ..self.clone() };
        // The tile kernel serves every length, and a long pass shows more faults than a short one.
        let generations = if self.shape.strips.is_none() { program.pass_length(u64::MAX) } else { length };
        Ok(Trial { program: Arc::new(program), soup_side: TRIAL_SIDE, generations })
    }

    fn simpler(&self) -> Option<Arc<dyn Program>> {
        Some(Arc::new(Self { shape: self.shape.simpler()?, ..self.clone() }))
    }

    fn pack(&self, cells: &Cells, corner: Point, lines: &mut Vec<u8>) {
        let leaves = Node::children(cells.node_at(corner, TILE_LEVEL));
        for plane in 0..self.family.planes() as usize {
            for half in leaves.chunks(2) {
                let [left, right] = [&half[0], &half[1]].map(|leaf| Node::plane(leaf, plane));
                let rows: [[u64; 2]; TILE as usize / 2] = std::array::from_fn(|row| [left[row], right[row]]);
                lines.extend_from_slice(bytemuck::cast_slice(&rows));
            }
        }
    }

    fn unpack(&self, lines: &[u8], corner: Point, builder: &mut CellsBuilder) {
        // A word is half a row, and a leaf is a quarter of a tile.
        let words = lines.as_chunks::<8>().0;
        let plane_words = 2 * TILE as usize;
        for (quadrant, leaf) in Rect::at(corner, TILE.into(), TILE.into()).squares(LEAF_LEVEL).enumerate() {
            let first = quadrant / 2 * plane_words / 2 + quadrant % 2;
            let rows_of = |plane: &[[u8; 8]]| std::array::from_fn(|row| u64::from_ne_bytes(plane[first + 2 * row]));
            match self.family {
                Family::TwoStates => builder.insert_leaf(leaf, rows_of(words)),
                _ => builder.insert_planes(leaf, words.chunks_exact(plane_words).map(rows_of).collect()),
            }
        }
    }
}
