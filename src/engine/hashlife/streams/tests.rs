//! Jumps in layers against the reference engine, with the choice taken out of the clock's hands.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::heading::Heading;
use super::*;
use crate::engine::hashlife::universe::{Outcome, Quadtree, Stretch, Universe};
use crate::engine::{Engine, ReferenceEngine};
use crate::life::{Blend, Cells, Orientation, Point, Progress, Rect, Rule, Soup, Start};

/// Always uses layers along `heading`, or never. It surveys all branches after each stretch.
struct Forced {
    streams: Streams,
    heading: Option<Heading>,
    surveyed: Arc<Mutex<Option<Heading>>>,
}

impl Shortcut<BitStepper> for Forced {
    fn prepare(&mut self, store: &Store<Bits>, exponent: u32) -> Duration {
        self.streams.worked = Duration::ZERO;
        self.streams.is_in_use = self.heading.is_some();
        self.streams.layers = self.streams.layers.take().or_else(|| Layers::new(self.heading?).ok());
        self.streams.prepare(store, exponent);
        Duration::MAX
    }

    fn run(
        &self,
        worker: &mut Worker<BitStepper>,
        jump: &Jump<'_, Bits>,
        node: NodeId,
        level: u32,
    ) -> Option<Result<NodeId, Stopped>> {
        self.streams.run(worker, jump, node, level)
    }

    fn note_work(&mut self, store: &Store<Bits>, _: Duration, has_ended_a_jump: bool) {
        self.streams.note_work(store, Duration::ZERO, has_ended_a_jump);
        if has_ended_a_jump {
            *self.surveyed.lock().unwrap() = survey::opposing_traffic(store, 0, &mut self.streams.stepper);
        }
    }

    fn bytes(&self) -> u64 {
        self.streams.bytes()
    }

    fn make_room(&mut self, limit: u64) -> Result<bool, EngineError> {
        self.streams.make_room(limit)
    }

    fn nodes_to_keep(&mut self) -> Vec<NodeId> {
        self.streams.nodes_to_keep()
    }

    fn note_collection(&mut self, store: &Store<Bits>, kept: &[NodeId]) {
        self.streams.note_collection(store, kept);
    }

    fn give_up(&mut self, store: &Store<Bits>) {
        self.streams.give_up(store);
    }
}

struct Run {
    tree: Quadtree<BitStepper>,
    surveyed: Arc<Mutex<Option<Heading>>>,
}

impl Run {
    fn new(rule: &Rule, heading: Option<Heading>, memory_limit: u64, cells: &Cells) -> Self {
        let surveyed = Arc::<Mutex<_>>::default();
        let forced = Forced { streams: Streams::new(BitStepper::new(rule)), heading, surveyed: surveyed.clone() };
        let mut tree = Quadtree::new(BitStepper::new(rule), memory_limit).unwrap().with_shortcut(forced);
        tree.set_cells(cells, &Progress::default()).unwrap();
        Self { tree, surveyed }
    }

    fn jump(&mut self, stretch: &Stretch<'_>) -> Cells {
        loop {
            match self.tree.work(stretch).unwrap() {
                Outcome::Finished => return self.tree.cells(),
                Outcome::Unfinished(_) => {}
                Outcome::TooLong => panic!("the jump does not fit"),
            }
        }
    }
}

fn whole(exponent: u32) -> Stretch<'static> {
    Stretch { exponent, is_odd: false, deadline: None, helpers: None }
}

fn after(cells: &Cells, rule: &Rule, generations: u64) -> Cells {
    let mut oracle = ReferenceEngine::default();
    oracle.load(&Start::new(cells.clone(), rule, 0), &Progress::default()).unwrap();
    oracle.advance(generations).unwrap();
    oracle.cells(Rect::WORLD).unwrap()
}

fn random(seed: u64, draw: i64, below: u64) -> i64 {
    let mixed = (seed << 20).wrapping_add_signed(draw).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) % below) as i64
}

/// Gliders or lightweight spaceships in random phases, at random distances on either side of the origin.
fn stream(heading: Heading, ships: i64, seed: u64) -> Cells {
    let rows: &[&str] =
        if heading.reach() == 4 { &[".o.", "..o", "ooo"] } else { &["o..o.", "....o", "o...o", ".oooo"] };
    let cells = (0..).zip(rows).flat_map(|(y, row)| row.match_indices('o').map(move |(x, _)| Point::new(x as i64, y)));
    let turn = Orientation { transpose: heading.dx == 0, flip_x: heading.dx < 0, flip_y: heading.dy < 0 };
    let first = cells.collect::<Cells>().oriented(turn);
    let phases = [0, 1, 2, 3].map(|phase| after(&first, &Rule::default(), phase));
    (0..ships).fold(Cells::default(), |all, n| {
        let along = 24 * (n - ships / 2) + random(seed, 2 * n, 14);
        let ship = phases[random(seed, 2 * n + 1, 4) as usize]
            .moved(along * i64::from(heading.dx), along * i64::from(heading.dy));
        all.blend(&ship.unwrap(), Blend::Or)
    })
}

/// Two streams that fly in opposite directions, the second so many cells to the side.
fn opposing(axis: Heading, ships: i64, aside: i64, seed: u64) -> Cells {
    let (dx, dy) = if axis.dy == 0 { (0, aside) } else { (aside, 0) };
    let back = stream(axis.reversed(), ships, seed + 1000).moved(dx, dy).unwrap();
    stream(axis, ships, seed).blend(&back, Blend::Or)
}

#[test]
fn streams_that_collide_graze_or_pass_equal_the_reference() {
    let life = Rule::default();
    for axis in Heading::AXES {
        for aside in (-16..=16).chain([-40, 70]) {
            let seed = aside as u64 % 97;
            let cells = opposing(axis, 4, aside, seed).moved(random(seed, -1, 64), random(seed, -2, 64)).unwrap();
            let jumped = Run::new(&life, Some(axis), 1 << 30, &cells).jump(&whole(8));
            assert_eq!(jumped, after(&cells, &life, 256), "{axis:?}, {aside} aside");
        }
    }
}

#[test]
fn crossed_and_edited_streams_equal_the_reference_when_stopped_and_on_threads() {
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for (seed, rule) in (0..12).zip(["B3/S23", "B36/S23", "B3/S23-q4z"].into_iter().cycle()) {
        let rule: Rule = rule.parse().unwrap();
        let [axis, other] = [seed, seed + 1 + seed / 4].map(|n| Heading::AXES[n as usize % 4]);
        let mut cells = opposing(axis, 16, 20 + random(seed, 0, 40), seed);
        let mut run = Run::new(&rule, Some(axis), 1 << 30, &cells);
        let corner = Point::new(random(seed, 1, 60) - 30, random(seed, 2, 60) - 30);
        let edits = [
            stream(other, 4, seed + 1).moved(random(seed, 3, 30), 0).unwrap(),
            Soup { area: Rect::at(corner, 8, 8), density: 0.4, seed }.cells(),
            // A third stream makes the lanes of a layer more than one band.
            stream(axis, 8, seed + 2).moved(150, -70).unwrap(),
        ];
        for (turn, edit) in (0..).zip(edits) {
            let helpers = (seed % 2 == 0).then_some((&pool, 2));
            let stretch = Stretch { deadline: Some(Instant::now()), helpers, ..whole(7 + turn % 2) };
            cells = after(&cells, &rule, 1 << stretch.exponent);
            assert_eq!(run.jump(&stretch), cells, "seed {seed}, jump {turn}");
            cells = cells.blend(&edit, Blend::Xor);
            run.tree.set_cells(&cells, &Progress::default()).unwrap();
        }
    }
}

#[test]
fn the_survey_finds_passing_streams_and_layers_then_need_far_fewer_nodes() {
    let life = Rule::default();
    for axis in Heading::AXES {
        let cells = opposing(axis, 400, 30, 1);
        let [mut plain, mut layered] = [None, Some(axis)].map(|heading| Run::new(&life, heading, 1 << 30, &cells));
        assert_eq!(layered.jump(&whole(13)), plain.jump(&whole(13)));
        assert_eq!(*plain.surveyed.lock().unwrap(), Some(axis));
        assert!(3 * layered.tree.bytes() < plain.tree.bytes(), "{} {}", layered.tree.bytes(), plain.tree.bytes());
    }
    let soup = Soup { area: Rect::centred(200, 200), density: 0.5, seed: 1 }.cells();
    for cells in [soup, stream(Heading::AXES[0], 400, 1)] {
        let mut plain = Run::new(&life, None, 1 << 30, &cells);
        plain.jump(&whole(11));
        assert_eq!(*plain.surveyed.lock().unwrap(), None);
    }
}

#[test]
fn a_jump_in_layers_outlives_collections() {
    let (life, axis) = (Rule::default(), Heading::AXES[1]);
    let debris = Soup { area: Rect::at(Point::new(300, 300), 100, 100), density: 0.4, seed: 1 }.cells();
    let cells = opposing(axis, 100, 30, 1).blend(&debris, Blend::Or);
    let mut roomy = Run::new(&life, Some(axis), 1 << 30, &cells);
    let expected = roomy.jump(&whole(11));
    let mut cramped = Run::new(&life, Some(axis), roomy.tree.bytes() * 3 / 4, &cells);
    assert_eq!(cramped.jump(&whole(11)), expected);
    assert!(cramped.tree.collections() > 0);
    assert_eq!(expected, Run::new(&life, None, 1 << 30, &cells).jump(&whole(11)));
}
