//! The threads that help the caller's, and how many of them join a jump.

use std::num::NonZeroUsize;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// A jump gets a second thread after this long, and twice as many each time that it has taken twice as long.
const TIME_ALONE: Duration = Duration::from_micros(500);
/// More would take longer to start than they could save.
const MOST_THREADS: usize = 256;
/// The plan is reviewed at least this often.
const LONGEST_STRETCH: Duration = Duration::from_millis(250);

pub(super) enum Helpers {
    /// No jump has needed them yet. `threads` includes the caller's, and is `None` for every core.
    NotStarted { threads: Option<NonZeroUsize> },
    /// The wrapper keeps the public engine unwind safe.
    Started(AssertUnwindSafe<ThreadPool>),
    /// The caller's thread does all the work.
    Unavailable,
}

/// Who helps with one stretch of work.
pub(super) struct Team<'a> {
    /// The threads that may help, and how many of them should.
    pub(super) helpers: Option<(&'a ThreadPool, usize)>,
    /// How long it should work before it is chosen again.
    pub(super) longest_stretch: Duration,
}

impl Helpers {
    /// The team for a jump that has taken `spent` so far.
    pub(super) fn team(&mut self, spent: Duration) -> Team<'_> {
        let wished = (spent.as_micros() / TIME_ALONE.as_micros()) as usize;
        if wished > 0
            && let Self::NotStarted { threads } = *self
        {
            *self = Self::start(threads);
        }
        let until_more_join = spent.max(TIME_ALONE);
        match self {
            Self::Unavailable => Team { helpers: None, longest_stretch: LONGEST_STRETCH },
            Self::Started(AssertUnwindSafe(pool)) if wished > 0 => {
                let all = pool.current_num_threads();
                let longest_stretch = if wished >= all { LONGEST_STRETCH } else { until_more_join };
                Team { helpers: Some((pool, wished.min(all))), longest_stretch }
            }
            _ => Team { helpers: None, longest_stretch: until_more_join },
        }
    }

    fn start(threads: Option<NonZeroUsize>) -> Self {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok());
        let helpers = threads.map_or(0, |threads| threads.get().min(MOST_THREADS) - 1);
        if helpers == 0 {
            return Self::Unavailable;
        }
        let builder = ThreadPoolBuilder::new().thread_name(|number| format!("hashlife {number}"));
        builder.num_threads(helpers).build().map_or(Self::Unavailable, |pool| Self::Started(AssertUnwindSafe(pool)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joining(helpers: &mut Helpers, spent: Duration) -> (usize, Duration) {
        let team = helpers.team(spent);
        (team.helpers.map_or(0, |(_, count)| count), team.longest_stretch)
    }

    #[test]
    fn more_join_the_longer_a_jump_takes() {
        let mut helpers = Helpers::NotStarted { threads: NonZeroUsize::new(4) };
        assert_eq!(joining(&mut helpers, TIME_ALONE / 2), (0, TIME_ALONE));
        assert!(matches!(helpers, Helpers::NotStarted { .. }));
        assert_eq!(joining(&mut helpers, 2 * TIME_ALONE), (2, 2 * TIME_ALONE));
        assert_eq!(joining(&mut helpers, 8 * TIME_ALONE), (3, LONGEST_STRETCH));
        assert_eq!(joining(&mut helpers, Duration::ZERO), (0, TIME_ALONE), "the next jump starts alone");
    }

    #[test]
    fn a_single_thread_works_in_long_stretches() {
        let mut helpers = Helpers::NotStarted { threads: NonZeroUsize::new(1) };
        assert_eq!(joining(&mut helpers, TIME_ALONE), (0, LONGEST_STRETCH));
    }
}
