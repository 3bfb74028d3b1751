//! What the two tile engines can be expected to take, before they have been measured.

use crate::engine::circuit::Family;
use crate::life::{Rule, Transition};

/// To move one tile from any engine to another.
const SECONDS_TO_MOVE_A_TILE: f64 = 8e-6;
/// On fewer tiles than this the GPU is hardly the faster, so it is not opened.
pub(super) const TILES_FOR_A_GPU: u64 = 32;
/// The same for the rules that the CPU engine steps a cell at a time.
const SLOW_TILES_FOR_A_GPU: u64 = 16;

/// The engines that can hold the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    HashLife,
    Cpu,
    Gpu,
}

/// What the GPU is, or at best may be if it is not open yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Adapter {
    Missing,
    /// It shares its cores with the other engines.
    Software,
    Card,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Machine {
    pub(super) adapter: Adapter,
    pub(super) is_open: bool,
    pub(super) threads: usize,
}

/// What depends on the processor that steps the tiles. Times are in seconds, and for Life.
pub(super) struct Terms {
    pub(super) per_call: f64,
    pub(super) per_generation: f64,
    per_tile_generation: f64,
    pub(super) first_trial: f64,
    /// The time between trials of HashLife, in trials.
    pub(super) wait: f64,
    /// The same while a soup is still boiling, when a trial has little hope.
    pub(super) wait_while_boiling: f64,
}

impl Terms {
    /// On an NVIDIA H100, a pass of 16 generations takes 5 µs, and 11 ns a tile.
    const CARD: Self = Self {
        per_call: 0.35e-3,
        per_generation: 5e-6 / 16.0,
        per_tile_generation: 11e-9 / 16.0,
        first_trial: 0.05,
        wait: 1.0,
        wait_while_boiling: 4.0,
    };
    /// This and the next are for one thread.
    const SOFTWARE: Self = Self {
        per_call: 0.0,
        per_generation: 1e-5,
        per_tile_generation: 2e-6,
        first_trial: 0.22,
        wait: 4.0,
        wait_while_boiling: 30.0,
    };
    const CPU: Self = Self { per_generation: 1e-7, per_tile_generation: 0.25e-6, first_trial: 0.01, ..Self::SOFTWARE };
}

/// Roughly how many times as long as under Life each engine takes for a tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    cpu: f64,
    gpu: f64,
    /// The fewest tiles that may go to the GPU.
    pub(super) tiles_for_a_gpu: u64,
}

impl Effort {
    pub(super) fn of(rule: &Rule) -> Self {
        let (cpu, gpu, tiles_for_a_gpu) = match (Family::of(rule), rule.transition().at(0)) {
            // The GPU has one circuit for a rule, so it steps two by turns as bytes.
            (Some(family), _) if rule.transition().parts().len() > 1 => (family.planes().into(), 64.0, TILES_FOR_A_GPU),
            (Some(family), _) => (family.planes().into(), family.planes().into(), TILES_FOR_A_GPU),
            (None, Transition::Range(_) | Transition::Lookup(_)) => (80.0, 64.0, TILES_FOR_A_GPU),
            (None, _) => (1000.0, 64.0, SLOW_TILES_FOR_A_GPU),
        };
        Self { cpu, gpu, tiles_for_a_gpu }
    }
}

/// The pattern, and the work that is asked for. A tile is 128 x 128 cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Workload {
    pub(super) machine: Machine,
    pub(super) place: Place,
    pub(super) tiles: u64,
    pub(super) generations_left: u64,
    /// What the work that a move would throw away is worth.
    pub(super) unfinished_generations: f64,
    pub(super) effort: Effort,
}

impl Workload {
    pub(super) fn seconds_to_move(self) -> f64 {
        self.tiles as f64 * SECONDS_TO_MOVE_A_TILE
    }

    pub(super) fn is_card(self, place: Place) -> bool {
        place == Place::Gpu && self.machine.adapter == Adapter::Card
    }

    pub(super) fn terms(self, place: Place) -> Terms {
        match place {
            _ if self.is_card(place) => Terms::CARD,
            Place::Gpu => Terms::SOFTWARE,
            _ => Terms::CPU,
        }
    }

    /// The seconds that a tile engine is likely to take for a generation.
    pub(super) fn guess(self, place: Place) -> f64 {
        let terms = self.terms(place);
        let effort = if place == Place::Gpu { self.effort.gpu } else { self.effort.cpu };
        let threads = if self.is_card(place) { 1 } else { self.machine.threads };
        // A pass of a single generation costs what one of 16 does.
        effort.min(16.0) * terms.per_generation
            + effort * self.tiles as f64 * terms.per_tile_generation / threads as f64
    }
}
