//! When to open a device again after a loss, and when to give up.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::engine::{Gpu, GpuWatch};

/// A device that is lost, or fails to come back, this often within the time is given up on.
const MAX_LOSSES: usize = 5;
const LOSS_MEMORY: Duration = Duration::from_secs(60);
const FIRST_WAIT: Duration = Duration::from_millis(250);
/// After this long, whatever still holds the lost device is no longer waited for.
const LONGEST_RELEASE: Duration = Duration::from_secs(20);
/// While a driver restarts, only the software adapter is there. So many offers of that are declined.
const TRIES_FOR_A_CARD: u32 = 2;

#[derive(Default)]
pub(super) struct Losses {
    times: Vec<Instant>,
    /// The device that was lost last, and when.
    lost: Option<(GpuWatch, Instant)>,
    tries_for_a_card: u32,
}

impl Losses {
    pub(super) fn note_loss(&mut self, gpu: &Gpu) -> Result<()> {
        self.lost = Some((gpu.watch(), Instant::now()));
        self.tries_for_a_card = if gpu.is_software() { 0 } else { TRIES_FOR_A_CARD };
        self.note_failure().map(drop)
    }

    /// Gives the wait before the next try.
    pub(super) fn note_failure(&mut self) -> Result<Duration> {
        self.times.retain(|when| when.elapsed() < LOSS_MEMORY);
        self.times.push(Instant::now());
        if self.times.len() >= MAX_LOSSES {
            bail!(
                "the graphics device keeps failing; update its driver or try another --adapter. Any unsaved work comes back at the next start"
            );
        }
        Ok(FIRST_WAIT * (1 << self.times.len()))
    }

    /// Direct3D 12 cannot open a GPU again while any part of the lost device lives.
    pub(super) fn is_device_still_held(&self) -> bool {
        self.lost.as_ref().is_some_and(|(watch, since)| watch.is_held() && since.elapsed() < LONGEST_RELEASE)
    }

    /// The wait before the next try, if a software adapter is not yet to stand in for a card.
    pub(super) fn wait_for_card(&mut self, is_software: bool) -> Option<Duration> {
        self.tries_for_a_card = if is_software { self.tries_for_a_card.checked_sub(1)? } else { return None };
        Some(8 * FIRST_WAIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_card_is_waited_for_twice_and_endless_failures_end_the_window() {
        let mut losses = Losses { tries_for_a_card: TRIES_FOR_A_CARD, ..Losses::default() };
        assert_eq!([false, true, true, true].map(|it| losses.wait_for_card(it).is_some()), [false, true, true, false]);
        assert_eq!([(); 5].map(|()| losses.note_failure().is_ok()), [true, true, true, true, false]);
    }
}
