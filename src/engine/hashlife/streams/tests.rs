//! Jumps in layers against the reference engine, and the choice of layers with no real clock.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::*;
use crate::engine::hashlife::universe::{Outcome, Quadtree, Stretch, Universe};
use crate::engine::{Engine, ReferenceEngine};
use crate::life::{Blend, Cells, Orientation, Point, Progress, Rect, Rule, Soup, Start};

#[derive(Clone, Copy)]
enum Choice {
    Always(Heading),
    Never,
    /// By its own reviews, after beginning with these layers.
    Free(Option<Heading>),
}

/// What a stretch counts as under a free choice. One that stops at once does about so much work.
const STRETCH: Duration = Duration::from_micros(20);

struct Forced {
    streams: Streams,
    choice: Choice,
    heading_in_use: Arc<Mutex<Option<Heading>>>,
}

impl Shortcut<BitStepper> for Forced {
    fn prepare(&mut self, store: &Store<Bits>, exponent: u32) -> Duration {
        let wanted = match &mut self.choice {
            Choice::Always(heading) => Some(*heading),
            Choice::Never => None,
            Choice::Free(first) => first.take(),
        };
        if let Some(heading) = wanted.filter(|_| self.streams.layers.is_none()) {
            self.streams.take_up(heading);
        }
        self.streams.prepare(store, exponent);
        *self.heading_in_use.lock().unwrap() = self.streams.layers.as_ref().map(|layers| layers.heading);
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

    fn note_work(&mut self, _: Duration, has_ended_a_jump: bool) {
        let took = if matches!(self.choice, Choice::Free(_)) { STRETCH } else { Duration::ZERO };
        self.streams.note_work(took, has_ended_a_jump);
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
    heading_in_use: Arc<Mutex<Option<Heading>>>,
}

impl Run {
    fn new(rule: &Rule, choice: Choice, memory_limit: u64, cells: &Cells) -> Self {
        let heading_in_use = Arc::<Mutex<_>>::default();
        let forced =
            Forced { streams: Streams::new(BitStepper::new(rule)), choice, heading_in_use: heading_in_use.clone() };
        let mut tree = Quadtree::new(BitStepper::new(rule), memory_limit).unwrap().with_shortcut(forced);
        tree.set_cells(cells, &Progress::default()).unwrap();
        Self { tree, heading_in_use }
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
            let jumped = Run::new(&life, Choice::Always(axis), 1 << 30, &cells).jump(&whole(8));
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
        let mut run = Run::new(&rule, Choice::Always(axis), 1 << 30, &cells);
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
fn passing_streams_are_found_and_then_need_far_fewer_nodes() {
    let life = Rule::default();
    for axis in Heading::AXES {
        let cells = opposing(axis, 400, 30, 1);
        let [mut plain, mut free] = [Choice::Never, Choice::Free(None)].map(|it| Run::new(&life, it, 1 << 30, &cells));
        assert_eq!(free.jump(&Stretch { deadline: Some(Instant::now()), ..whole(13) }), plain.jump(&whole(13)));
        assert_eq!(*free.heading_in_use.lock().unwrap(), Some(axis));
        assert!(2 * free.tree.bytes() < plain.tree.bytes(), "{} {}", free.tree.bytes(), plain.tree.bytes());
    }
}

#[test]
fn layers_are_not_taken_up_for_a_soup_or_one_stream_and_are_put_down() {
    let soup = Soup { area: Rect::centred(600, 600), density: 0.5, seed: 1 }.cells();
    let single = stream(Heading::AXES[0], 1000, 1);
    for (cells, first) in [(&soup, None), (&single, None), (&soup, Some(Heading::AXES[0]))] {
        let mut run = Run::new(&Rule::default(), Choice::Free(first), 1 << 30, cells);
        run.jump(&Stretch { deadline: Some(Instant::now()), ..whole(12) });
        assert_eq!(*run.heading_in_use.lock().unwrap(), None);
    }
}

#[test]
fn a_jump_in_layers_outlives_collections() {
    let (life, axis) = (Rule::default(), Heading::AXES[1]);
    let debris = Soup { area: Rect::at(Point::new(300, 300), 100, 100), density: 0.4, seed: 1 }.cells();
    let cells = opposing(axis, 100, 30, 1).blend(&debris, Blend::Or);
    let mut roomy = Run::new(&life, Choice::Always(axis), 1 << 30, &cells);
    let expected = roomy.jump(&whole(11));
    let mut cramped = Run::new(&life, Choice::Always(axis), roomy.tree.bytes() * 3 / 4, &cells);
    assert_eq!(cramped.jump(&whole(11)), expected);
    assert!(cramped.tree.collections() > 0);
    assert_eq!(expected, Run::new(&life, Choice::Never, 1 << 30, &cells).jump(&whole(11)));
}
