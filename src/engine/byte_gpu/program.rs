//! A rule as the kernel that steps it and the data that this reads.

use std::sync::Arc;

use super::arguments::RuleHeader;
use super::kernels::{Kernel, Method, Shape};
use super::range;
use super::rule_entries::RuleEntries;
use super::surface::Surface;
use super::tile::TILE;
use super::tree::MergedTree;
use crate::engine::error::EngineError;
use crate::life::{Marks, Rule, Table, Transition};

/// llvmpipe silently ends an invocation's loops after 65,535 turns in all.
const MOST_TURNS: u32 = 60_000;
/// The invocations that keep a large card busy.
const BUSY_INVOCATIONS: u32 = 1 << 17;
/// The rest of a row takes about as long as so many taps.
const OTHER_TURNS: u32 = 8;

pub(super) struct Program {
    pub(super) kernel: Kernel,
    pub(super) header: RuleHeader,
    pub(super) entries: RuleEntries,
    /// Whether the step differs between even and odd generations.
    pub(super) strobes: bool,
}

impl Program {
    pub(super) fn exists_for(rule: &Rule) -> bool {
        match rule.transition() {
            Transition::Binary(_) => false,
            Transition::Range(rule) => range::fits(rule),
            Transition::Generations { .. } | Transition::Marked { .. } | Transition::File(_) => true,
        }
    }

    pub(super) fn new(rule: &Rule) -> Result<Arc<Self>, EngineError> {
        let mut header = RuleHeader {
            reach: rule.range(),
            last_state: u32::from(rule.states()) - 1,
            fills_empty_space: rule.fills_empty_space().into(),
            ..RuleHeader::default()
        };
        let mut strobes = false;
        let (method, entries) = match rule.transition() {
            Transition::Generations { table, .. } => (Method::Generations, entries_of(*table)),
            Transition::Marked { neighbours, marks, .. } => {
                let neighbours = neighbours & !Table::CENTRE;
                let method = match marks {
                    Marks::History | Marks::Super => Method::History(neighbours),
                    Marks::Investigator => Method::Investigator(neighbours),
                };
                (method, entries_of(rule.step_from(0)))
            }
            Transition::File(file) => {
                let asked = file.tree.order.iter().map(|&(dx, dy)| (4 + dx + 3 * dy) as u32).collect();
                let MergedTree { group, entries } =
                    MergedTree::shallowest(&file.tree).ok_or_else(|| EngineError::not_on_gpu(rule))?;
                (Method::Tree { asked, group }, RuleEntries::Words(entries))
            }
            Transition::Range(range) if range::fits(range) => {
                strobes = range.background(0) != range.background(1);
                let (method, entries) = range::encode(range, rule.board(), &mut header);
                (method, RuleEntries::Fours(entries))
            }
            Transition::Binary(_) | Transition::Range(_) => return Err(EngineError::not_on_gpu(rule)),
        };
        let is_bordered = Surface::new(rule.board(), rule.range()).is_bordered();
        Ok(Arc::new(Self { kernel: Kernel::Step { method, is_bordered }, header, entries, strobes }))
    }

    /// The turns of the kernel's loops for one row, which is also about what the row costs.
    pub(super) fn turns_a_row(&self) -> u32 {
        self.header.threshold_count + self.header.tap_count + OTHER_TURNS
    }

    /// Into how many strips of rows, as a power of two, to cut each of so many tiles.
    pub(super) fn strip_bits(&self, shape: Shape, tiles: u32) -> u32 {
        // A strip also has to run through the rows above and below it, so it must not get too short.
        let rows = match shape.is_software {
            // A tile is then one vector, which sleeps or works as a whole.
            true => TILE / 2,
            false => (tiles / (BUSY_INVOCATIONS / (4 * TILE))).clamp(2, (8 * self.header.reach).min(TILE / 2)),
        };
        let most_rows = (MOST_TURNS / self.turns_a_row()).saturating_sub(self.header.lead_rows);
        TILE.ilog2() - rows.min(most_rows).max(1).ilog2()
    }
}

fn entries_of(table: Table) -> RuleEntries {
    RuleEntries::Words((0..=Table::ALL_ALIVE).map(|cells| table.get(cells).into()).collect())
}

/// The source of every kernel that this engine may use for the rule, on any adapter.
pub(in crate::engine) fn shader_variants(rule: &Rule) -> Vec<String> {
    let Ok(program) = Program::new(rule) else { return Vec::new() };
    let kernels = [
        program.kernel.clone(),
        Kernel::Border,
        Kernel::CountAwake,
        Kernel::CountStates,
        Kernel::Survey,
        Kernel::Draw,
        Kernel::Seal,
    ];
    let shapes = [false, true].map(|is_software| Shape::new(is_software, &wgpu::Limits::default()));
    kernels.iter().flat_map(|kernel| shapes.map(|shape| kernel.source(shape))).collect()
}
