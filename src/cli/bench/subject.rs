//! The patterns that the cases start from.

use anyhow::{Context, Result};

use crate::library;
use crate::life::{Blend, Cells, Point, Rect, Rule, Seed, Soup, Start};

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Soup(u64),
    SoupUnder(u64, &'static str),
    Ash(u64),
    Library(&'static str),
}

pub(super) fn soup(side: u64, rule: &Rule) -> Start {
    let soup = Soup { area: Rect::centred(side, side), density: 0.5, seed: 1 };
    Start { seed: Seed::Soup(soup), rule: rule.clone(), generation: 0 }
}

fn from_library(name: &str) -> Result<Start> {
    Ok(library::find(name).with_context(|| format!("the library has no {name}"))?.pattern.start())
}

impl Subject {
    pub(super) fn start(self) -> Result<Start> {
        match self {
            Self::Soup(side) => Ok(soup(side, &Rule::default())),
            Self::SoupUnder(side, rule) => Ok(soup(side, &rule.parse()?)),
            Self::Library(name) => from_library(name),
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
