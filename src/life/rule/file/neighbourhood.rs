//! The neighbourhoods of a `@TABLE`, and the symmetries that each allows.

use super::sections::quoted;
use crate::life::{Orientation, Point};

/// Which cells a transition lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Neighbourhood {
    VonNeumann,
    Moore,
    Hexagonal,
    OneDimensional,
}

/// The rearrangements of its neighbours under which a transition also holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// Evenly spaced turns of the ring of neighbours, and perhaps each of them reversed.
    Ring { turns: usize, reflects: bool },
    /// Any order.
    Permute,
}

impl Neighbourhood {
    pub fn named(name: &str) -> Result<Self, String> {
        match name {
            "vonNeumann" => Ok(Self::VonNeumann),
            "Moore" => Ok(Self::Moore),
            "hexagonal" => Ok(Self::Hexagonal),
            "oneDimensional" => Ok(Self::OneDimensional),
            _ => Err(format!(
                "{} is not a neighborhood: use vonNeumann, Moore, hexagonal or oneDimensional",
                quoted(name)
            )),
        }
    }

    /// The centre and then the ring of neighbours, as a transition lists them.
    pub fn cells(self) -> &'static [(i8, i8)] {
        match self {
            Self::VonNeumann => &[(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)],
            Self::Moore => &[(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
            Self::Hexagonal => &[(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
            Self::OneDimensional => &[(0, 0), (-1, 0), (1, 0)],
        }
    }

    pub fn symmetry(self, name: &str) -> Result<Symmetry, String> {
        match name {
            "none" => return Ok(Symmetry::Ring { turns: 1, reflects: false }),
            "permute" => return Ok(Symmetry::Permute),
            _ => {}
        }
        let known = self.ring_symmetries();
        if let Some(&(_, turns, reflects)) = known.iter().find(|symmetry| symmetry.0 == name) {
            return Ok(Symmetry::Ring { turns, reflects });
        }
        let names: Vec<&str> = known.iter().map(|symmetry| symmetry.0).collect();
        Err(format!(
            "{} is not a symmetry of this neighborhood: use none, {} or permute",
            quoted(name),
            names.join(", ")
        ))
    }

    /// Each one's name, its number of turns, and whether it reflects.
    fn ring_symmetries(self) -> &'static [(&'static str, usize, bool)] {
        const SQUARE: [(&str, usize, bool); 5] = [
            ("reflect_horizontal", 1, true),
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("rotate8", 8, false),
            ("rotate8reflect", 8, true),
        ];
        match self {
            Self::VonNeumann => &SQUARE[..3],
            Self::Moore => &SQUARE,
            Self::Hexagonal => {
                &[("rotate2", 2, false), ("rotate3", 3, false), ("rotate6", 6, false), ("rotate6reflect", 6, true)]
            }
            // Swapping the two neighbours is half a turn of their ring.
            Self::OneDimensional => &[("reflect", 2, false)],
        }
    }
}

impl Symmetry {
    /// The turns and flips of the grid that are among its rearrangements.
    pub fn orientations(self, neighbourhood: Neighbourhood) -> Vec<Orientation> {
        let cells: Vec<Point> =
            neighbourhood.cells().iter().map(|&(dx, dy)| Point::new(dx.into(), dy.into())).collect();
        let arrangements = self.arrangements(neighbourhood);
        let is_allowed = |turn: &Orientation| {
            let centre = turn.apply(Point::default());
            let image = |cell: &Point| turn.apply(*cell).offset(-centre.x, -centre.y);
            let places: Option<Vec<usize>> =
                cells.iter().map(|cell| cells.iter().position(|&other| other == image(cell))).collect();
            places.is_some_and(|places| self == Self::Permute || arrangements.contains(&places))
        };
        Orientation::all().filter(is_allowed).collect()
    }

    /// The orders in which to try a transition's cells: for each place, the cell that stands there.
    /// `Permute` has only the order as written, since it is never expanded.
    pub fn arrangements(self, neighbourhood: Neighbourhood) -> Vec<Vec<usize>> {
        let ring = neighbourhood.cells().len() - 1;
        let Self::Ring { turns, reflects } = self else { return vec![(0..=ring).collect()] };
        let arrangement = |neighbour_at: &dyn Fn(usize) -> usize| {
            std::iter::once(0).chain((0..ring).map(|place| 1 + neighbour_at(place) % ring)).collect()
        };
        let mut arrangements = Vec::new();
        for turn in (0..ring).step_by(ring / turns) {
            arrangements.push(arrangement(&|place| turn + place));
            if reflects {
                arrangements.push(arrangement(&|place| turn + ring - place));
            }
        }
        arrangements
    }
}
