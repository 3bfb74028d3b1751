//! What a cell sees of the cells round it, as a sum of what each shows, for every family of rules.
//! A sum can be taken over some of those cells alone, which is how parts are told apart.

use crate::life::{RangeRule, Rule, Table, Transition};

const SQUARE: [(i64, i64); 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub(super) trait Sight {
    /// The default is the view of empty space.
    type View: Copy + Default;

    /// The cells that a cell looks at, itself included, in reading order.
    fn offsets(&self) -> &[(i64, i64)];

    /// Adds a cell in `state` at the offset with this index.
    fn add(&self, view: &mut Self::View, place: usize, state: u8);

    fn next_state(&self, view: Self::View) -> u8;

    /// Gets ready for the step from `generation`.
    fn prepare(&mut self, _generation: u64) {}
}

pub(super) struct BinarySight<'a> {
    rule: &'a Rule,
    step: Table,
}

impl<'a> BinarySight<'a> {
    pub(super) fn new(rule: &'a Rule) -> Self {
        Self { rule, step: rule.step_from(0) }
    }
}

impl Sight for BinarySight<'_> {
    type View = u16;

    fn offsets(&self) -> &[(i64, i64)] {
        &SQUARE
    }

    #[inline]
    fn add(&self, view: &mut u16, place: usize, _state: u8) {
        let (dx, dy) = SQUARE[place];
        *view |= Table::bit(dx, dy) as u16;
    }

    #[inline]
    fn next_state(&self, view: u16) -> u8 {
        self.step.get(view.into()).into()
    }

    fn prepare(&mut self, generation: u64) {
        self.step = self.rule.step_from(generation);
    }
}

/// For any other rule on the 3 x 3 neighbourhood.
pub(super) struct StateSight<'a>(pub(super) &'a Transition);

impl Sight for StateSight<'_> {
    type View = [u8; 9];

    fn offsets(&self) -> &[(i64, i64)] {
        &SQUARE
    }

    fn add(&self, view: &mut [u8; 9], place: usize, state: u8) {
        view[place] = state;
    }

    fn next_state(&self, view: [u8; 9]) -> u8 {
        self.0.next_state(view)
    }
}

/// For Larger than Life on squares, where empty cells neither count nor come alive.
pub(super) struct RangeSight<'a> {
    rule: &'a RangeRule,
    offsets: Vec<(i64, i64)>,
    weights: Vec<i32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RangeView {
    sum: i64,
    centre: u8,
}

impl<'a> RangeSight<'a> {
    pub(super) fn new(rule: &'a RangeRule) -> Self {
        let reach = i64::from(rule.reach);
        let square = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
        let seen = square.zip(rule.weights.iter().copied()).filter(|&(offset, weight)| weight != 0 || offset == (0, 0));
        let (offsets, weights) = seen.unzip();
        Self { rule, offsets, weights }
    }
}

impl Sight for RangeSight<'_> {
    type View = RangeView;

    fn offsets(&self) -> &[(i64, i64)] {
        &self.offsets
    }

    #[inline]
    fn add(&self, view: &mut RangeView, place: usize, state: u8) {
        view.sum += i64::from(self.weights[place]) * i64::from(self.rule.state_weights[usize::from(state)]);
        if self.offsets[place] == (0, 0) {
            view.centre = state;
        }
    }

    fn next_state(&self, RangeView { sum, centre }: RangeView) -> u8 {
        self.rule.next_state(centre, sum)
    }
}
