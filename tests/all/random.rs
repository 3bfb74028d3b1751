//! Random rules, boards and cells for the property tests.

use base64::Engine as _;
use lifescope::life::{Blend, Cells, Point, Rect};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::support::soup;

#[derive(Clone, Copy, Debug)]
pub enum Family {
    Totalistic,
    BirthFromNothing,
    Hexagonal,
    VonNeumann,
    Hensel,
    Map,
    Wolfram,
}

pub const FAMILIES: [Family; 7] = {
    use Family::*;
    [Totalistic, BirthFromNothing, Hexagonal, VonNeumann, Hensel, Map, Wolfram]
};

fn digits(all: &str) -> impl Strategy<Value = String> + use<> {
    subsequence(all.chars().collect::<Vec<_>>(), 0..=all.len()).prop_map(String::from_iter)
}

fn hensel_counts() -> impl Strategy<Value = String> {
    let letters = ["ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz", "ceaiknjqry", "ceaikn", "ce"];
    let counts: Vec<_> = (1..)
        .zip(letters)
        .map(|(count, letters)| {
            digits(letters)
                .prop_map(move |chosen| if chosen.len() % 3 == 0 { String::new() } else { format!("{count}{chosen}") })
        })
        .collect();
    counts.prop_map(|counts| counts.concat())
}

pub fn rule(family: Family) -> BoxedStrategy<String> {
    let outer = |first: &'static str, births: &str, survivals: &str, suffix: &'static str| {
        (digits(births), digits(survivals)).prop_map(move |(b, s)| format!("B{first}{b}/S{s}{suffix}")).boxed()
    };
    match family {
        Family::Totalistic => outer("", "12345678", "012345678", ""),
        Family::BirthFromNothing => outer("0", "12345678", "012345678", ""),
        Family::Hexagonal => outer("", "0123456", "0123456", "H"),
        Family::VonNeumann => outer("", "01234", "01234", "V"),
        Family::Hensel => (hensel_counts(), hensel_counts()).prop_map(|(b, s)| format!("B{b}/S{s}")).boxed(),
        Family::Map => any::<[u8; 64]>()
            .prop_map(|bits| format!("MAP{}", base64::prelude::BASE64_STANDARD_NO_PAD.encode(bits)))
            .boxed(),
        Family::Wolfram => (0..128u32).prop_map(|half| format!("W{}", 2 * half)).boxed(),
    }
}

pub fn any_rule() -> impl Strategy<Value = String> {
    select(&FAMILIES[..]).prop_flat_map(rule)
}

/// Narrower than a pass, round a tile's side, and over several tiles.
fn side() -> impl Strategy<Value = u32> {
    prop_oneof![1..20u32, 20..126u32, 126..131u32, 250..270u32]
}

/// One suffix of every kind, the plane first.
pub fn every_board() -> impl Strategy<Value = Vec<String>> {
    let kinds = [
        "", ":PW,H", ":TW,H", ":PW,0", ":P0,H", ":TW,0", ":T0,H", ":TW+N,H", ":TW,H-N", ":KW*,H", ":KW,H*", ":KW*+1,H",
        ":KW,H*+1", ":CW,H", ":SW",
    ];
    let sized = |kind: &'static str| {
        (side(), side(), 1..40u32).prop_map(move |(w, h, n)| {
            kind.replace('W', &w.to_string()).replace('H', &h.to_string()).replace('N', &n.to_string())
        })
    };
    Vec::from(kinds.map(sized))
}

pub fn any_board() -> impl Strategy<Value = String> {
    every_board().prop_flat_map(select)
}

/// A small soup, as a place from 0 to 2 along each axis of an area, an offset, a size, a density and a seed.
#[derive(Clone, Copy, Debug)]
pub struct Patch([u8; 2], [i64; 2], [u64; 2], f64, u64);

pub fn patch() -> impl Strategy<Value = Patch> {
    ([0..3u8, 0..3u8], [-14..4i64, -14..4i64], [1..20u64, 1..20u64], 0.2..0.9, any::<u64>())
        .prop_map(|(a, b, c, d, e)| Patch(a, b, c, d, e))
}

impl Patch {
    /// At an edge, a corner or the middle of `board`; where that is endless, on the edges of tiles.
    pub fn cells(self, board: Rect) -> Cells {
        let Self(place, offset, size, density, seed) = self;
        let along = |axis: usize, low: i64, high: i64| {
            [low.max(-256), 0, high.min(128)][usize::from(place[axis])] + offset[axis]
        };
        let corner = Point::new(along(0, board.left, board.right), along(1, board.top, board.bottom));
        soup(Rect::at(corner, size[0], size[1]), density, seed)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Advance(u64),
    Edit(Patch, Blend),
}

/// Runs of up to `longest` generations, with edits between them.
pub fn moves(longest: u64) -> impl Strategy<Value = Vec<Move>> {
    let blend = select(&[Blend::Or, Blend::Or, Blend::Xor, Blend::Xor, Blend::Erase, Blend::Erase, Blend::Keep][..]);
    let pair = ((patch(), blend), 1..=longest)
        .prop_map(|((patch, blend), run)| [Move::Edit(patch, blend), Move::Advance(run)]);
    (patch(), patch(), proptest::collection::vec(pair, 1..4)).prop_map(|(a, b, pairs)| {
        [Move::Edit(a, Blend::Or), Move::Edit(b, Blend::Or), Move::Advance(3)]
            .into_iter()
            .chain(pairs.concat())
            .collect()
    })
}
