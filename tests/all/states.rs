//! Cells of many states, against a plain map of them.

use std::collections::BTreeMap;

use lifescope::life::{Blend, Cells, Orientation, Point, Rect};
use proptest::prelude::*;

use crate::support::seeded;

/// By row and column.
type Model = BTreeMap<(i64, i64), u8>;

fn model() -> impl Strategy<Value = Model> {
    let run = (-70..70i64, -70..70i64, 1..90i64, prop_oneof![1..=3u8, 1..=255u8]);
    let cells = |(x, y, length, state)| (x..x + length).map(move |x| ((y / 3, x), state));
    prop::collection::vec(run, 0..60).prop_map(move |runs| runs.into_iter().flat_map(cells).collect())
}

fn listed(model: &Model) -> Vec<(Point, u8)> {
    model.iter().map(|(&(y, x), &state)| (Point::new(x, y), state)).collect()
}

fn cells(model: &Model) -> Cells {
    Cells::from_states(listed(model))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn states_are_kept_counted_moved_and_turned(a in model(), dx in -200..200i64, dy in -200..200i64) {
        let own = cells(&a);
        prop_assert_eq!(own.states(), listed(&a));
        prop_assert!(listed(&a).iter().all(|&(cell, state)| own.state(cell) == state));
        prop_assert_eq!(own.highest_state(), a.values().copied().max().unwrap_or(0));
        let mut counts = BTreeMap::new();
        a.values().for_each(|&state| *counts.entry(state).or_insert(0u128) += 1);
        prop_assert_eq!(own.state_counts(), counts.into_iter().collect::<Vec<_>>());
        let moved: Model = a.iter().map(|(&(y, x), &state)| ((y + dy, x + dx), state)).collect();
        prop_assert_eq!(own.moved(dx, dy).unwrap().states(), listed(&moved));
        let turned: Model = a.iter().map(|(&(y, x), &state)| ((x, -1 - y), state)).collect();
        prop_assert_eq!(own.oriented(Orientation::CLOCKWISE).states(), listed(&turned));
        prop_assert_eq!(own.in_state(200).states(), listed(&a.keys().map(|&cell| (cell, 200)).collect()));
        prop_assert_eq!(own == own.in_state(1), a.values().all(|&state| state == 1));
    }

    #[test]
    fn blends_overwrite_toggle_and_mask(a in model(), b in model()) {
        for blend in [Blend::Or, Blend::Xor, Blend::Erase, Blend::Keep] {
            let result = |cell| match (blend, a.get(cell), b.get(cell)) {
                (Blend::Or, own, new) => new.or(own),
                (Blend::Xor, own, new) => own.xor(new),
                (Blend::Erase, own, None) | (Blend::Keep, own, Some(_)) => own,
                _ => None,
            };
            let expected = a.keys().chain(b.keys()).filter_map(|cell| Some((*cell, *result(cell)?))).collect();
            prop_assert_eq!(cells(&a).blend(&cells(&b), blend), cells(&expected));
        }
    }
}

#[test]
fn a_vast_regular_pattern_is_counted_by_state() {
    let square = |side: u64, state| Cells::filled(Rect::centred(side, side)).in_state(state);
    let cells = square(1 << 40, 7).blend(&square(1001, 255), Blend::Or);
    assert_eq!(cells.state_counts(), [(7, (1 << 80) - 1001 * 1001), (255, 1001 * 1001)]);
}
