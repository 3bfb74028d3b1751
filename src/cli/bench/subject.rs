//! The patterns that the cases start from.

use anyhow::{Context, Result};

use crate::library;
use crate::life::{Blend, Cells, Point, Progress, Rect, Rule, Seed, Soup, Start};

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Soup(u64),
    SoupUnder(u64, &'static str),
    Ash(u64),
    /// Two streams of so many gliders each.
    Streams(i64),
    Library(&'static str),
}

pub(super) fn soup(side: u64, rule: &Rule) -> Start {
    let soup = Soup { area: Rect::centred(side, side), density: 0.5, seed: 1 };
    let mut start = Start { seed: Seed::Soup(soup), rule: rule.clone(), ..Start::default() };
    // Nobody else holds this handle, so nobody cancels it.
    start.mix_soup(&Progress::default()).ok();
    start
}

fn from_library(name: &str) -> Result<Start> {
    Ok(library::find(name).with_context(|| format!("the library has no {name}"))?.pattern.start())
}

/// Irregular streams that pass each other in lanes 40 cells apart, as the tape of a Demonoid does.
fn opposing_streams(gliders: i64) -> Cells {
    const SOUTH_EAST: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let glider = |n: i64, heading: i64| {
        let scrambled = (4 * n + heading).wrapping_mul(0x2545_f491_4f6c_dd1d);
        let along = 32 * n + ((scrambled ^ scrambled >> 29).wrapping_mul(0x2545_f491_4f6c_dd1d) >> 60);
        SOUTH_EAST.map(|(x, y)| Point::new(along + heading * (x + 20), along + heading * y))
    };
    (0..gliders).flat_map(|n| [glider(n, 1), glider(n, -1)]).flatten().collect()
}

impl Subject {
    pub(super) fn start(self) -> Result<Start> {
        match self {
            Self::Soup(side) => Ok(soup(side, &Rule::default())),
            Self::SoupUnder(side, rule) => Ok(soup(side, &rule.parse()?)),
            Self::Library(name) => from_library(name),
            Self::Streams(gliders) => Ok(Start::new(opposing_streams(gliders), &Rule::default(), 0)),
            Self::Ash(side) => {
                let object = |corner: Point| {
                    let is_block = (corner.x + corner.y) % 16 == 0;
                    if is_block { Rect::at(corner, 2, 2) } else { Rect::at(corner, 3, 1) }.squares(0)
                };
                let field: Cells = Rect::at(Point::default(), side, side).squares(3).flat_map(object).collect();
                // Its period of 15 fits no pass, so the board never sleeps whole and skips to the end.
                let restless = from_library("pentadecathlon")?.cells().placed_at(Point::new(-40, 0));
                Ok(Start::new(field.blend(&restless.unwrap_or_default(), Blend::Or), &Rule::default(), 0))
            }
        }
    }
}
