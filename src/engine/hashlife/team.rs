//! How many threads join a jump.

use std::time::Duration;

use rayon_core::ThreadPool;

use crate::engine::helpers::Helpers;

/// A jump gets a second thread after this long, and twice as many each time that it has taken twice as long.
const TIME_ALONE: Duration = Duration::from_micros(500);
/// The plan is reviewed at least this often.
const LONGEST_STRETCH: Duration = Duration::from_millis(250);

/// Who helps with one stretch of work.
pub(super) struct Team<'a> {
    /// The threads that may help, and how many of them should.
    pub(super) helpers: Option<(&'a ThreadPool, usize)>,
    /// How long it should work before it is chosen again.
    pub(super) longest_stretch: Duration,
}

impl<'a> Team<'a> {
    /// The team for a jump that has taken `spent` so far.
    pub(super) fn after(spent: Duration, helpers: &'a mut Helpers) -> Self {
        let wished = (spent.as_micros() / TIME_ALONE.as_micros()) as usize;
        if wished == 0 {
            return Self { helpers: None, longest_stretch: TIME_ALONE };
        }
        let Some(pool) = helpers.pool() else { return Self { helpers: None, longest_stretch: LONGEST_STRETCH } };
        let all = pool.current_num_threads();
        let longest_stretch = if wished >= all { LONGEST_STRETCH } else { spent };
        Self { helpers: Some((pool, wished.min(all))), longest_stretch }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;

    fn joining(helpers: &mut Helpers, spent: Duration) -> (usize, Duration) {
        let team = Team::after(spent, helpers);
        (team.helpers.map_or(0, |(_, count)| count), team.longest_stretch)
    }

    #[test]
    fn more_join_the_longer_a_jump_takes() {
        let mut helpers = Helpers::new(NonZeroUsize::new(4));
        assert_eq!(joining(&mut helpers, TIME_ALONE / 2), (0, TIME_ALONE));
        assert!(!helpers.are_started());
        assert_eq!(joining(&mut helpers, 2 * TIME_ALONE), (2, 2 * TIME_ALONE));
        assert_eq!(joining(&mut helpers, 8 * TIME_ALONE), (3, LONGEST_STRETCH));
        assert_eq!(joining(&mut helpers, Duration::ZERO), (0, TIME_ALONE), "the next jump starts alone");
    }

    #[test]
    fn a_single_thread_works_in_long_stretches() {
        let mut helpers = Helpers::new(NonZeroUsize::new(1));
        assert_eq!(joining(&mut helpers, TIME_ALONE), (0, LONGEST_STRETCH));
    }
}
