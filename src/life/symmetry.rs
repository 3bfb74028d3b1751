//! The symmetries that a soup or a drawing can be given.

use std::fmt;
use std::str::FromStr;

use super::{About, Blend, Cancelled, Cells, Orientation, Progress, Rect, Seed, Soup, Start};

/// A group of turns and mirrors of the square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Symmetry {
    /// None.
    #[default]
    C1,
    /// A half turn.
    C2,
    /// Quarter turns.
    C4,
    /// A mirror that swaps left and right.
    D2,
    /// Mirrors on both axes.
    D4,
    /// Mirrors on both axes and both diagonals.
    D8,
}

/// Why there is no symmetric soup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SymmetryError {
    #[error("a {0} soup must be square")]
    NotSquare(Symmetry),
    #[error("a symmetric soup's side is limited to {} cells", Symmetry::LONGEST_SIDE)]
    TooLarge,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

const SAME: Orientation = Orientation { transpose: false, flip_x: false, flip_y: false };
const HALF_TURN: Orientation = Orientation { transpose: false, flip_x: true, flip_y: true };
const DIAGONAL: Orientation = Orientation { transpose: true, flip_x: false, flip_y: false };
const ANTIDIAGONAL: Orientation = Orientation { transpose: true, flip_x: true, flip_y: true };

impl Symmetry {
    pub(crate) const ALL: [Self; 6] = [Self::C1, Self::C2, Self::C4, Self::D2, Self::D4, Self::D8];

    /// A symmetric soup is made in main memory, where one of this side takes about 150 MB.
    const LONGEST_SIDE: u64 = 32_768;

    /// The whole group, the identity first.
    pub(crate) fn orientations(self) -> &'static [Orientation] {
        use Orientation as O;
        match self {
            Self::C1 => &[SAME],
            Self::C2 => &[SAME, HALF_TURN],
            Self::C4 => &[SAME, HALF_TURN, O::CLOCKWISE, O::ANTICLOCKWISE],
            Self::D2 => &[SAME, O::FLIP_X],
            Self::D4 => &[SAME, HALF_TURN, O::FLIP_X, O::FLIP_Y],
            Self::D8 => {
                &[SAME, HALF_TURN, O::FLIP_X, O::FLIP_Y, O::CLOCKWISE, O::ANTICLOCKWISE, DIAGONAL, ANTIDIAGONAL]
            }
        }
    }

    /// Refuses a width and height that [`Self::soup`] would refuse.
    pub(crate) fn check_size(self, [width, height]: [u64; 2]) -> Result<(), SymmetryError> {
        if width != height && self.orientations().iter().any(|it| it.transpose) {
            return Err(SymmetryError::NotSquare(self));
        }
        if self != Self::C1 && width.max(height) > Self::LONGEST_SIDE {
            return Err(SymmetryError::TooLarge);
        }
        Ok(())
    }

    /// Makes a start from a soup symmetric, and notes that in its name and comments. Any other start stays as it is.
    pub(crate) fn impose(self, start: &mut Start, about: &mut About, progress: &Progress) -> Result<(), SymmetryError> {
        if let Seed::Soup(soup) = start.seed
            && self != Self::C1
        {
            start.seed = self.soup(soup, progress)?;
            about.name = about.name.take().map(|name| format!("{name} {self}"));
            about.comments.push(format!("Its symmetry is {self}."));
        } else {
            start.mix_soup(progress)?;
        }
        Ok(())
    }

    /// The soup, symmetric about its area's centre. Each set of cells that the group maps onto each other takes the
    /// value of just one of them, so axes and diagonals are as dense as the rest.
    pub(crate) fn soup(self, soup: Soup, progress: &Progress) -> Result<Seed, SymmetryError> {
        let area = soup.area;
        let size = [area.width(), area.height()];
        self.check_size(size)?;
        if self == Self::C1 {
            return Ok(Seed::Soup(soup));
        }
        if let Some(cells) = soup.uniform_cells() {
            return Ok(Seed::Cells(cells));
        }
        let free = Cells::from_leaves(area, &mut |part: Rect| {
            progress.check()?;
            let mut rows = [0; 64];
            for y in part.top..=part.bottom {
                let end = area.left + self.free_cells_in_row(y.abs_diff(area.top), size) as i64;
                let columns = (end - (part.left & !63)).clamp(0, 64) as u32;
                rows[(y & 63) as usize] = u64::MAX.unbounded_shr(64 - columns);
            }
            if rows != [0; 64] {
                rows.iter_mut().zip(soup.leaf(part)).for_each(|(row, random)| *row &= random);
            }
            Ok::<_, Cancelled>(rows)
        })?;
        let mut cells = Cells::default();
        let group = self.orientations();
        for (done, &orientation) in (0..).zip(group) {
            progress.report(done, group.len() as u64)?;
            let turned = orientation.apply_to(area);
            let image = free.oriented(orientation).moved(area.left - turned.left, area.top - turned.top);
            cells = cells.blend(&image.ok_or(SymmetryError::TooLarge)?, Blend::Or);
        }
        Ok(Seed::Cells(cells))
    }

    /// How many cells at the left of a row are chosen at random. All others are images of such cells.
    fn free_cells_in_row(self, row: u64, [width, height]: [u64; 2]) -> u64 {
        let is_above_middle = row < height / 2;
        match self {
            Self::C1 => width,
            Self::D2 => width.div_ceil(2),
            _ if row >= height.div_ceil(2) => 0,
            Self::C2 if is_above_middle => width,
            Self::C4 if is_above_middle => width / 2,
            Self::C2 | Self::C4 | Self::D4 => width.div_ceil(2),
            Self::D8 => row + 1,
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}"))
    }
}

impl FromStr for Symmetry {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|symmetry| symmetry.to_string().eq_ignore_ascii_case(name));
        found.ok_or("the symmetries are C1, C2, C4, D2, D4 and D8")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Point, Rule};

    fn cells(symmetry: Symmetry, soup: Soup) -> Cells {
        Start { seed: symmetry.soup(soup, &Progress::default()).unwrap(), rule: Rule::default(), ..Start::default() }
            .cells()
    }

    #[test]
    fn a_soup_has_its_symmetry_and_no_other() {
        for symmetry in Symmetry::ALL {
            for size in [[16, 16], [17, 17], [131, 131], [70, 9], [9, 70]] {
                if symmetry.check_size(size).is_err() {
                    continue;
                }
                let area = Rect::at(Point::new(-30, 50), size[0], size[1]);
                let cells = cells(symmetry, Soup { area, density: 0.5, seed: 3 });
                assert_eq!(cells.bounds(), Some(area), "{symmetry} {size:?}");
                for orientation in Orientation::all() {
                    let is_kept = cells.oriented(orientation).placed_at(area.corner()).unwrap() == cells;
                    assert_eq!(is_kept, symmetry.orientations().contains(&orientation), "{symmetry} {size:?}");
                }
            }
        }
    }

    #[test]
    fn every_cell_is_alive_as_often_as_the_density_says() {
        for symmetry in Symmetry::ALL {
            for area in [Rect::centred(4, 4), Rect::centred(5, 5)] {
                let soups: Vec<_> = (0..400).map(|seed| cells(symmetry, Soup { area, density: 0.3, seed })).collect();
                for cell in area.squares(0) {
                    let alive = soups.iter().filter(|soup| soup.contains(cell)).count();
                    assert!((85..=155).contains(&alive), "{symmetry}: {cell:?} is alive in {alive} of 400");
                }
                assert_eq!(cells(symmetry, Soup { area, density: 1.0, seed: 1 }), Cells::filled(area));
            }
        }
    }
}
