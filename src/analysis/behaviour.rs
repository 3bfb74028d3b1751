//! The kinds of pattern that an analysis tells apart.

use std::fmt;

use super::cycle::Cycle;
use crate::life::Point;

/// What a pattern, or one object of a census, does in the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Behaviour {
    /// It stays as it is.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats somewhere else.
    Spaceship,
    /// It stays, and emits ships.
    Gun,
    /// It moves, and leaves only ships.
    Rake,
    /// It moves, and leaves anything else.
    Puffer,
    /// The population is in proportion to the time, and no one periodic source was found.
    Linear,
    /// The population is in proportion to the square of the time.
    Quadratic,
    /// It is objects that fly apart, and so never repeats as a whole.
    Ash,
    /// Nothing is left.
    Dies,
    /// Nothing was established.
    #[default]
    Unknown,
}

impl Behaviour {
    /// That of cells which come back with nothing beside them.
    pub(super) fn repeating(cycle: Cycle) -> Self {
        match cycle.period {
            _ if cycle.shift != Point::default() => Self::Spaceship,
            1 => Self::StillLife,
            _ => Self::Oscillator,
        }
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Rake => "rake",
            Self::Puffer => "puffer",
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
            Self::Ash => "ash",
            Self::Dies => "dies",
            Self::Unknown => "unknown",
        })
    }
}
