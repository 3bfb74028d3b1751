//! Deals the groups of a pass out to threads. Each thread begins with the same share in every pass, whose cells are
//! then in its own cache, and goes on to the others' when that is done.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[repr(align(128))]
struct Share {
    /// The places in the list of the first group that nobody has taken, and past the last.
    next: AtomicUsize,
    end: usize,
}

#[derive(Default)]
pub(super) struct Shares {
    groups: Vec<usize>,
    shares: Vec<Share>,
}

impl Shares {
    pub(super) fn deal(&mut self, groups: impl Iterator<Item = usize>, threads: usize) {
        self.groups.clear();
        self.groups.extend(groups);
        let start = |share: usize| share * self.groups.len() / threads;
        self.shares.clear();
        self.shares.extend((0..threads).map(|share| Share { next: start(share).into(), end: start(share + 1) }));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub(super) fn threads(&self) -> usize {
        self.shares.len()
    }

    /// Groups that no other thread gets. The caller must finish each that it takes.
    pub(super) fn take(&self) -> impl Iterator<Item = usize> {
        let own = rayon_core::current_thread_index().map_or(0, |helper| helper + 1);
        self.shares.iter().cycle().skip(own).take(self.threads()).flat_map(move |share| {
            std::iter::from_fn(move || self.groups[..share.end].get(share.next.fetch_add(1, Relaxed)).copied())
        })
    }

    /// From 0 to 1.
    pub(super) fn share_taken(&self) -> f64 {
        let left: usize = self.shares.iter().map(|share| share.end.saturating_sub(share.next.load(Relaxed))).sum();
        1.0 - left as f64 / self.groups.len() as f64
    }
}
