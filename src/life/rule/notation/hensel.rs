//! The letters for the shapes that live neighbours can make: Alan Hensel's on squares, and Paul Callahan's on hexagons.

use crate::life::Orientation;
use crate::life::rule::table::Table;

/// One example of each shape of up to four neighbours, as a ring: N = 1, NE = 2, ... NW = 128.
/// A shape of five to seven is the complement of the same letter's shape of three to one.
const SHAPES: [&[(char, u8)]; 5] = [
    &[],
    &[('c', 2), ('e', 1)],
    &[('a', 3), ('c', 10), ('e', 5), ('i', 17), ('k', 9), ('n', 34)],
    &[('a', 7), ('c', 42), ('e', 21), ('i', 14), ('j', 13), ('k', 37), ('n', 11), ('q', 35), ('r', 19), ('y', 41)],
    &[
        ('a', 15),
        ('c', 170),
        ('e', 85),
        ('i', 27),
        ('j', 53),
        ('k', 45),
        ('n', 46),
        ('q', 39),
        ('r', 23),
        ('t', 57),
        ('w', 54),
        ('y', 43),
        ('z', 51),
    ],
];

const RING: [(i64, i64); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// The letters that go with this many neighbours, in alphabetical order.
pub(super) fn letters(count: usize) -> impl Iterator<Item = char> {
    SHAPES[count.min(8 - count)].iter().map(|&(letter, _)| letter)
}

/// The neighbourhoods of a shape, with a dead centre. Empty for a letter that the count lacks.
pub(super) fn neighbourhoods(count: usize, letter: char) -> Vec<usize> {
    let examples = SHAPES[count.min(8 - count)].iter().filter(|shape| shape.0 == letter);
    let rings = examples.map(|&(_, ring)| if count > 4 { !ring } else { ring });
    let cells = rings.map(|ring| (0..8).filter(|n| ring >> n & 1 != 0).map(|n| Table::bit(RING[n].0, RING[n].1)).sum());
    cells.flat_map(|cells| Orientation::all().map(move |turn| Table::orient(cells, turn))).collect()
}

/// The same on hexagons, where two to four neighbours are ortho, meta or para.
pub(super) fn hexagonal_neighbourhoods(count: usize, letter: char) -> Vec<usize> {
    const SIDES: [(i64, i64); 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
    const RINGS: [[u8; 3]; 3] = [[0b11, 0b101, 0b1001], [0b111, 0b1011, 0b10101], [0b1111, 0b10111, 0b11011]];
    let Some((rings, shape)) = RINGS.get(count.wrapping_sub(2)).zip("omp".find(letter)) else { return Vec::new() };
    let places = (0..6).filter(|place| rings[shape] >> place & 1 != 0);
    let turned = |turn: usize, way: usize| {
        places.clone().map(|place| SIDES[(turn + way * place) % 6]).map(|(dx, dy)| Table::bit(dx, dy)).sum()
    };
    (0..6).flat_map(|turn| [turned(turn, 1), turned(turn, 5)]).collect()
}

/// The neighbourhoods that an isotropic rule cannot tell apart.
pub(crate) struct IsotropicShape {
    pub(crate) count: usize,
    /// As a rule spells it, such as `2a` or `8`.
    pub(crate) name: String,
    /// With a dead centre.
    pub(crate) neighbourhoods: Vec<usize>,
}

/// All 51, by rising count.
pub(crate) fn isotropic_shapes() -> Vec<IsotropicShape> {
    let only =
        |count: usize, cells: usize| IsotropicShape { count, name: count.to_string(), neighbourhoods: vec![cells] };
    let lettered = (1..8).flat_map(|count| {
        letters(count).map(move |letter| IsotropicShape {
            count,
            name: format!("{count}{letter}"),
            neighbourhoods: neighbourhoods(count, letter),
        })
    });
    [only(0, 0)].into_iter().chain(lettered).chain([only(8, Table::ALL_ALIVE ^ Table::CENTRE)]).collect()
}
