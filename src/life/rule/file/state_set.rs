//! A set of cell states.

/// A bit for each of the 256 states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct StateSet([u64; 4]);

impl StateSet {
    /// Every state of a rule that has this many.
    pub fn all(states: u16) -> Self {
        let bits_in = |word: usize| usize::from(states).saturating_sub(64 * word).min(64);
        Self(std::array::from_fn(|word| ((1u128 << bits_in(word)) - 1) as u64))
    }

    pub fn insert(&mut self, state: u8) {
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
    }

    pub fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn is_within(self, other: Self) -> bool {
        self.without(other).is_empty()
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// The states, lowest first.
    pub fn states(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&bits| bits != 0)?;
            let bit = self.0[word].trailing_zeros();
            self.0[word] &= self.0[word] - 1;
            Some(word as u8 * 64 + bit as u8)
        })
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut set = Self::default();
        for state in states {
            set.insert(state);
        }
        set
    }
}
