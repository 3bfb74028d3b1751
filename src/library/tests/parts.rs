//! Running cells, and picking known objects out of them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::analysis::census;
use crate::engine::{Engine, EngineKind, EngineSetup, HashLife};
use crate::library::find;
use crate::life::{Blend, Cells, Orientation, Point, Progress, Rect, Rule, Start};

/// An engine that keeps what it has worked out, for many runs of like cells.
pub(super) struct Runner {
    engine: Box<dyn Engine>,
    rule: Rule,
}

impl Runner {
    pub(super) fn new(rule: &Rule) -> Self {
        let engine: Box<dyn Engine> = match rule.range() {
            1 => Box::new(HashLife::new(1 << 30, None)),
            _ => EngineSetup::default().engine(EngineKind::Cpu).unwrap(),
        };
        Self { engine, rule: rule.clone() }
    }

    pub(super) fn life() -> Self {
        Self::new(&Rule::default())
    }

    pub(super) fn after(&mut self, cells: &Cells, generations: u64) -> Cells {
        self.engine.load(&Start::new(cells.clone(), &self.rule, 0), &Progress::default()).unwrap();
        self.engine.advance(generations).unwrap();
        self.engine.cells(Rect::WORLD).unwrap()
    }

    /// The least period in place, if it is at most `limit`.
    pub(super) fn period(&mut self, cells: &Cells, limit: u64) -> Option<u64> {
        (1..=limit).find(|&period| self.after(cells, period) == *cells)
    }
}

pub(super) fn with(cells: &Cells, more: &Cells) -> Cells {
    cells.blend(more, Blend::Or)
}

pub(super) fn without(cells: &Cells, part: &Cells) -> Cells {
    cells.blend(part, Blend::Erase)
}

pub(super) fn at_origin(cells: &Cells) -> Cells {
    cells.placed_at(Point::default()).unwrap()
}

pub(super) fn cells_of(name: &str) -> &'static Cells {
    &find(name).unwrap_or_else(|| panic!("the library has no {name}")).pattern.cells
}

fn around(cell: Point, reach: i64) -> impl Iterator<Item = Point> {
    Rect::spanning(cell, cell).grown(reach).squares(0)
}

/// The groups of cells that are too far from one another to share a neighbour, each as a sorted list.
pub(super) fn clusters(cells: &Cells) -> Vec<Vec<Point>> {
    let points = cells.points();
    let mut left: FxHashSet<Point> = points.iter().copied().collect();
    let mut clusters = Vec::new();
    for first in points {
        let mut cluster: Vec<Point> = left.take(&first).into_iter().collect();
        let mut next = 0;
        while let Some(&cell) = cluster.get(next) {
            cluster.extend(around(cell, 2).filter(|near| left.remove(near)));
            next += 1;
        }
        cluster.sort_by_key(|cell| (cell.y, cell.x));
        clusters.extend((next > 0).then_some(cluster));
    }
    clusters
}

/// Every copy of the shape, as it is turned, that no other cell touches.
pub(super) fn copies(cells: &Cells, shape: &Cells) -> Vec<Cells> {
    let shape = shape.points();
    let copy_from = |first: Point| {
        let copy = || shape.iter().map(|cell| cell.offset(first.x - shape[0].x, first.y - shape[0].y));
        let copy: Cells = copy().all(|cell| cells.contains(cell)).then(|| copy().collect())?;
        let mut near = copy.points().into_iter().flat_map(|cell| around(cell, 1));
        near.all(|cell| cells.contains(cell) == copy.contains(cell)).then_some(copy)
    };
    cells.points().into_iter().filter_map(copy_from).collect()
}

/// Finds a library entry in any orientation, and a ship in any of its four phases.
pub(super) struct Finder {
    shapes: Vec<Cells>,
}

impl Finder {
    pub(super) fn new(name: &str) -> Self {
        let phases = if find(name).unwrap().group == "Spaceships" { 4 } else { 1 };
        let mut life = Runner::life();
        let mut shapes = Vec::new();
        for phase in 0..phases {
            let cells = life.after(cells_of(name), phase);
            for shape in Orientation::all().map(|turn| at_origin(&cells.oriented(turn))) {
                if !shapes.contains(&shape) {
                    shapes.push(shape);
                }
            }
        }
        Self { shapes }
    }

    pub(super) fn all(&self, cells: &Cells) -> Vec<Cells> {
        self.shapes.iter().flat_map(|shape| copies(cells, shape)).collect()
    }

    /// How many there are, if the cells are those and `rest` and no others.
    pub(super) fn count_beside(&self, cells: &Cells, rest: &Cells) -> Option<u64> {
        let found = self.all(&without(cells, rest));
        (found.iter().fold(rest.clone(), |all, one| with(&all, one)) == *cells).then_some(found.len() as u64)
    }
}

/// How far a ship of period 4 moves in one period.
pub(super) fn heading(life: &mut Runner, ship: &Cells) -> Point {
    let [from, to] = [ship, &life.after(ship, 4)].map(|cells| cells.bounds().unwrap().corner());
    to.offset(-from.x, -from.y)
}

/// A ship of period 4 as it was so many generations earlier.
pub(super) fn rewound(life: &mut Runner, ship: &Cells, generations: u64) -> Cells {
    let periods = generations.div_ceil(4);
    let step = heading(life, ship);
    let earlier = ship.moved(-step.x * periods as i64, -step.y * periods as i64).unwrap();
    life.after(&earlier, 4 * periods - generations)
}

/// How many of each apgcode there are. Every cell must belong to one.
pub(super) fn objects(cells: Cells) -> BTreeMap<String, u64> {
    let found = census(&Start::new(cells, &Rule::default(), 0), u64::MAX, &Progress::default()).unwrap();
    assert_eq!(found.unsettled_cells, 0);
    found.objects.into_iter().map(|object| (object.apgcode.unwrap(), object.count)).collect()
}
