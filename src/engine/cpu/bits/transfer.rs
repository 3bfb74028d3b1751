//! Between tiles and `Cells`. Their rows and planes are the same, but a leaf is 64 cells wide and lies on two tiles.

use rustc_hash::FxHashSet;

use super::surface::{OWN_COLUMNS, area_at, moved_right, places_over, places_under, window_at};
use super::tiles::{Number, Tiles};
use crate::life::{Blend, Cells, CellsBuilder, LEAF_LEVEL, Leaf, Node, Point, Rect, Soup};

fn leaf_area(corner: Point) -> Rect {
    Rect::at(corner, 1 << LEAF_LEVEL, 1 << LEAF_LEVEL)
}

#[inline(always)]
fn add_moved(plane: &mut Leaf, rows: &Leaf, cells: i64, columns: u64) {
    plane.iter_mut().zip(rows).for_each(|(row, &other)| *row |= moved_right(other, cells) & columns);
}

/// The places of the tiles that may have some of `cells`, column by column.
pub(super) fn places_of(cells: &Cells) -> Vec<Point> {
    let occupied = |corner: Point| Some(cells.node_at(corner, LEAF_LEVEL).as_ref()?.extent.moved(corner.x, corner.y));
    let mut places: Vec<Point> =
        cells.squares(LEAF_LEVEL).into_iter().filter_map(occupied).flat_map(places_over).collect();
    places.sort_unstable();
    places.dedup();
    places
}

/// Fills `planes` with the part of `cells` that lies on a tile.
pub(super) fn cut(cells: &Cells, place: Point, planes: &mut [Leaf]) {
    planes.fill([0; 64]);
    for corner in area_at(place).squares(LEAF_LEVEL) {
        for (plane, rows) in planes.iter_mut().zip(Node::planes(cells.node_at(corner, LEAF_LEVEL))) {
            add_moved(plane, rows, corner.x - window_at(place).left, OWN_COLUMNS);
        }
    }
}

/// The part of a soup that lies on a tile, with no need for all its cells.
#[inline(always)]
pub(super) fn cut_soup(soup: &Soup, place: Point) -> Leaf {
    let mut plane = [0; 64];
    let Some(area) = area_at(place).intersection(soup.area) else { return plane };
    for corner in area.squares(LEAF_LEVEL) {
        if let Some(part) = leaf_area(corner).intersection(area) {
            add_moved(&mut plane, &soup.leaf(part), corner.x - window_at(place).left, OWN_COLUMNS);
        }
    }
    plane
}

/// Blends a tile's `given` cells into its `own`.
pub(super) fn blend_into(own: &mut [Leaf], given: &[Leaf], blend: Blend) {
    for y in 0..64 {
        let (has_own, has_given) = (own[0][y], given[0][y]);
        let (kept, taken) = match blend {
            Blend::Or => (!has_given, has_given),
            Blend::Xor => (!has_given, !has_own),
            Blend::Erase => (!has_given, 0),
            Blend::Keep => (has_given, 0),
        };
        own.iter_mut().zip(given).for_each(|(own, given)| own[y] = own[y] & kept | given[y] & taken);
    }
}

/// The tiles that have cells in `area`, and their places.
pub(super) fn tiles_in(tiles: &Tiles, area: Rect) -> impl Iterator<Item = (Number, Point)> {
    let all = tiles.numbers().map(|number| (number, tiles.tile(number).place));
    all.filter(move |&(_, place)| area_at(place).intersection(area).is_some())
}

pub(super) fn state_at(tiles: &Tiles, cell: Point) -> u8 {
    let place = places_under(Rect::at(cell, 1, 1)).corner();
    let number = tiles.number_at(place);
    let [x, y] = [cell.x - window_at(place).left, cell.y - area_at(place).top];
    let bit = |index: usize| (tiles.plane(number, index)[y as usize] >> x & 1) as u8;
    // The first plane has the cells that are not 0, and the others the bits of their state less 1.
    (1..tiles.planes).rev().fold(0u8, |bits, index| bits << 1 | bit(index)).wrapping_add(bit(0))
}

pub(super) fn cells(tiles: &Tiles, area: Rect) -> Cells {
    let corners: FxHashSet<Point> =
        tiles_in(tiles, area).flat_map(|(_, place)| area_at(place).squares(LEAF_LEVEL)).collect();
    let mut builder = CellsBuilder::default();
    for corner in corners {
        let mut planes = vec![[0; 64]; tiles.planes];
        for place in places_over(leaf_area(corner)) {
            let number = tiles.number_at(place);
            for (index, plane) in planes.iter_mut().enumerate() {
                add_moved(plane, tiles.plane(number, index), window_at(place).left - corner.x, u64::MAX);
            }
        }
        match planes[..] {
            [rows] => builder.insert_leaf(corner, rows),
            _ => builder.insert_planes(corner, planes),
        }
    }
    builder.finish().clipped(area)
}
