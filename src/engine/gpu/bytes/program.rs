//! A rule on bytes, as the host sees it.

use std::sync::Arc;

use super::encoding::{Encoding, RuleHeader};
use super::{clauses, lookup, marked, range, tree};
use crate::engine::error::EngineError;
use crate::engine::gpu::host::{
    Edges, Grid, Kernel, Packing, Passes, Program, RuleTable, Strips, SurveyIntervals, Trial, Tuning,
};
use crate::life::{
    Board, Cells, CellsBuilder, Definition, LEAF_LEVEL, LookupRule, Node, Point, Rule, Topology, Transition,
};

/// A tile is as large as a leaf of `Cells`.
const GRID: Grid = Grid { level: LEAF_LEVEL };
const TILE: u32 = 1 << GRID.level;
const ROW_TEXELS: u32 = TILE / 16;
/// llvmpipe silently ends an invocation's loops after 65,535 turns in all.
const MAX_TURNS: u32 = 60_000;
/// The invocations that keep a large card busy.
const BUSY_INVOCATIONS: u32 = 1 << 17;
/// The rest of a row takes about as long as so many taps.
const OTHER_TURNS: u32 = 8;
/// The soup of a self-check fills its board, so that it meets the edges at once.
const TRIAL_SIDE: u64 = 20;

pub(crate) struct ByteProgram {
    rule: Rule,
    tuning: Tuning,
    /// For even generations, with the table for odd ones too.
    encoding: Encoding,
    odd_header: RuleHeader,
    /// Whether it is the fall-back for a faulty driver: the rule with no short cuts, compiled with every check.
    is_plain: bool,
}

impl ByteProgram {
    pub(crate) fn new(rule: &Rule, tuning: Tuning) -> Result<Self, EngineError> {
        Self::encode(rule, tuning, false)
    }

    fn encode(rule: &Rule, tuning: Tuning, is_plain: bool) -> Result<Self, EngineError> {
        let encode = |part| encode(rule, part, is_plain).ok_or_else(|| EngineError::not_on_gpu(rule));
        let mut encoding = encode(rule.transition().at(0))?;
        let mut odd_header = encoding.header;
        if let [_, odd] = rule.transition().parts() {
            let Encoding { header, table, .. } = encode(odd)?;
            odd_header = RuleHeader { first_entry: encoding.table.append(table), ..header };
        }
        Ok(Self { rule: rule.clone(), tuning, encoding, odd_header, is_plain })
    }

    fn has_border(&self) -> bool {
        Edges::of(self.rule.board(), GRID) == Edges::Bordered
    }

    /// The turns of the kernel's loops for one row, which is also about what the row costs.
    fn turns_per_row(&self) -> u32 {
        let turns = |header: &RuleHeader| header.threshold_count + header.tap_count + OTHER_TURNS;
        turns(&self.encoding.header).max(turns(&self.odd_header))
    }

    fn strips(&self) -> Strips {
        let lead_rows = self.encoding.header.lead_rows.max(self.odd_header.lead_rows);
        let (shortest, tallest) = match self.tuning.is_software {
            // A tile is then one vector, which sleeps or works as a whole.
            true => (TILE / 2, TILE / 2),
            // The lead rows cost about half as much as the others, so this keeps them under half of a strip's work.
            false => ((lead_rows / 2).next_power_of_two().max(2), 8 * self.sight()),
        };
        let within_turns = (MAX_TURNS / self.turns_per_row()).saturating_sub(lead_rows).max(1);
        let strips_of = |rows: u32| TILE >> rows.min(TILE / 2).min(within_turns).ilog2();
        let per_tile = strips_of(tallest)..=strips_of(shortest);
        Strips { invocations: ROW_TEXELS, per_tile, busy: BUSY_INVOCATIONS / ROW_TEXELS }
    }
}

/// `part` is the whole of `rule`, or one of its halves. `None` if it is too large.
fn encode(rule: &Rule, part: &Transition, is_plain: bool) -> Option<Encoding> {
    match part {
        Transition::Marked { neighbours, marks, .. } => Some(marked::encode(rule, *marks, *neighbours)),
        Transition::File(file) => match &file.definition {
            Definition::Tree(tree) => tree::encode(rule, tree, is_plain),
            Definition::Clauses(clauses) => Some(clauses::encode(rule, clauses)),
        },
        Transition::Range(range) => range::encode(rule, range, is_plain),
        Transition::Lookup(lookup) => Some(lookup::encode(rule, lookup)),
        Transition::Binary(table) | Transition::Generations { table, .. } => {
            Some(lookup::encode(rule, &LookupRule::of_table(*table, part.states())))
        }
        Transition::Alternating { .. } => None,
    }
}

impl Program for ByteProgram {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn packing(&self) -> Packing {
        Packing { folder: "bytes", grid: GRID, planes: 1, row_texels: ROW_TEXELS, has_colours: self.rule.states() > 2 }
    }

    /// A pass is one generation, which may move life anything from nothing to half a tile. And a tile that
    /// sleeps still has many invocations.
    fn tuning(&self) -> Tuning {
        let mut tuning = self.tuning;
        tuning.survey_intervals = SurveyIntervals { shortest: 16, first: 64, longest: 2048 };
        tuning.rings /= 2;
        tuning.cheap_tiles /= 8;
        tuning.small_board = tuning.small_board.max(100);
        tuning.unlisted_slots = tuning.unlisted_slots.min(2048);
        tuning
    }

    fn cost(&self) -> u32 {
        self.turns_per_row() / OTHER_TURNS
    }

    fn sight(&self) -> u32 {
        self.rule.range()
    }

    fn passes(&self, _: u64) -> Passes {
        let Encoding { method, shader, header, .. } = &self.encoding;
        let kernel = Kernel {
            name: format!("Step{}{method}", if self.is_plain { "Plain" } else { "" }),
            shader: shader.clone().constant("HAS_BORDER", self.has_border()).number("TABLE_WIDTH", RuleTable::WIDTH),
            workgroup: self.tuning.workgroup,
            is_unchecked: !self.is_plain,
        };
        let rule = [*header, self.odd_header].map(bytemuck::cast);
        Passes { kernel, length: 1, border_depth: self.sight(), strips: self.strips(), needs_preparation: false, rule }
    }

    fn table(&self) -> Option<&RuleTable> {
        Some(&self.encoding.table)
    }

    fn trial(&self, _: u32) -> Result<Trial, EngineError> {
        let topology = if self.has_border() { Topology::Torus { shift_x: 0, shift_y: 0 } } else { Topology::Walled };
        let board = Board::new(topology, TRIAL_SIDE, TRIAL_SIDE).map_err(EngineError::Unsupported)?;
        let rule = match self.encoding.stand_in {
            Some(text) => text.parse::<Rule>()?.on(board)?,
            None => self.rule.on(board)?,
        };
        let program = Arc::new(Self::encode(&rule, self.tuning, self.is_plain)?);
        Ok(Trial { program, soup_side: TRIAL_SIDE, generations: 3 })
    }

    fn simpler(&self) -> Option<Arc<dyn Program>> {
        if self.is_plain {
            return None;
        }
        Some(Arc::new(Self::encode(&self.rule, self.tuning, true).ok()?))
    }

    fn pack(&self, cells: &Cells, corner: Point, lines: &mut Vec<u8>) {
        lines.extend_from_slice(Node::states(cells.node_at(corner, GRID.level)).as_flattened());
    }

    fn unpack(&self, lines: &[u8], corner: Point, builder: &mut CellsBuilder) {
        for states in lines.as_chunks().0.as_chunks().0 {
            builder.insert_states(corner, states);
        }
    }
}
