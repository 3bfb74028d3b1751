//! When the next frame is drawn, and how long frames have taken.

use std::time::{Duration, Instant};

/// While frames are drawn, the window's monitor is looked up again this often, since it may have moved.
const MONITOR_CHECK: Duration = Duration::from_millis(500);
/// Frames may come a twentieth sooner than the display's, so that none is missed.
const MILLIHERTZ_TO_INTERVAL: Duration = Duration::from_secs(950);
const SLOWEST_MILLIHERTZ: u32 = 60_000;

pub(super) struct Pacing {
    /// The least time between two frames. Not every surface waits for the display by itself.
    interval: Duration,
    /// The monitor's refresh rate, and when it was last found. Wayland tells none before the first frame.
    monitor: Option<(u32, Instant)>,
    last_frame: Instant,
    wanted: Option<Instant>,
    /// Kept only for `--stats`.
    times: Option<Vec<Duration>>,
}

impl Pacing {
    pub(super) fn new(keeps_times: bool) -> Self {
        let now = Instant::now();
        Self {
            interval: MILLIHERTZ_TO_INTERVAL / SLOWEST_MILLIHERTZ,
            monitor: None,
            last_frame: now,
            wanted: Some(now),
            times: keeps_times.then(Vec::new),
        }
    }

    /// `millihertz` gives the refresh rate of the monitor that the window is on.
    pub(super) fn follow_monitor(&mut self, now: Instant, millihertz: impl FnOnce() -> Option<u32>) {
        if self.monitor.is_some_and(|(_, found)| now < found + MONITOR_CHECK) {
            return;
        }
        let Some(millihertz) = millihertz() else { return };
        if self.monitor.replace((millihertz, now)).is_none_or(|(before, _)| before != millihertz) {
            log::info!("the monitor shows {} frames a second", f64::from(millihertz) / 1000.0);
        }
        self.interval = MILLIHERTZ_TO_INTERVAL / millihertz.max(SLOWEST_MILLIHERTZ);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cap_follows_a_monitor_that_is_known_late_or_changes() {
        let mut pacing = Pacing::new(false);
        let start = Instant::now();
        let seen = [(0, None), (10, Some(144_000)), (20, Some(60_000)), (600, Some(240_000)), (1200, Some(0))];
        let caps = seen.map(|(milliseconds, millihertz)| {
            pacing.follow_monitor(start + Duration::from_millis(milliseconds), || millihertz);
            (0.95 / pacing.interval.as_secs_f64()).round()
        });
        assert_eq!(caps, [60.0, 144.0, 144.0, 240.0, 60.0]);
    }
}
