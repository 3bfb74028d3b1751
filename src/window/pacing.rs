//! When the next frame is drawn, and how long frames have taken.

use std::time::{Duration, Instant};

pub(super) struct Pacing {
    /// The least time between two frames. Not every surface waits for the display by itself.
    pub(super) interval: Duration,
    last_frame: Instant,
    wanted: Option<Instant>,
    /// Kept only for `--stats`.
    times: Option<Vec<Duration>>,
}

impl Pacing {
    pub(super) fn new(keeps_times: bool) -> Self {
        let now = Instant::now();
        Self { interval: Duration::ZERO, last_frame: now, wanted: Some(now), times: keeps_times.then(Vec::new) }
    }

    pub(super) fn want_frame(&mut self, delay: Duration) {
        let due = Instant::now().checked_add(delay).map(|due| due.max(self.last_frame + self.interval));
        self.wanted = self.wanted.into_iter().chain(due).min();
    }

    /// When a frame is wanted, if at all.
    pub(super) fn due(&self) -> Option<Instant> {
        self.wanted
    }

    /// Tells whether a frame is due, and takes it as asked for.
    pub(super) fn take_due(&mut self) -> bool {
        self.wanted.take_if(|due| *due <= Instant::now()).is_some()
    }

    pub(super) fn begin_frame(&mut self) {
        (self.last_frame, self.wanted) = (Instant::now(), None);
    }

    pub(super) fn end_frame(&mut self) {
        if let Some(times) = &mut self.times {
            times.push(self.last_frame.elapsed());
        }
    }

    pub(super) fn stats(&mut self) -> Option<String> {
        let times = self.times.as_mut()?;
        times.sort();
        let at = |percent: usize| Some(times.get(times.len().checked_sub(1)? * percent / 100)?.as_secs_f64() * 1000.0);
        Some(format!(
            "{} frames: median {:.1} ms, 95% {:.1} ms, longest {:.1} ms",
            times.len(),
            at(50)?,
            at(95)?,
            at(100)?
        ))
    }
}
