//! Items that are each stored once and named by a number, for any number of threads and with no locks.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use bytemuck::Zeroable;

use super::arena::Arena;
use crate::engine::error::EngineError;

/// An item's share of the index, which is between a third and two thirds full and doubles by copying.
const INDEX_BYTES: u64 = 28;
/// The numbers that a thread takes at a time.
const BATCH: u32 = 64;
/// Keeps the top bit of a number free.
const MAX_ITEMS: usize = (1 << 31) - 1;
/// The items' arena grows by this factor. Room that is not used yet costs nothing.
const GROWTH: usize = 16;
/// A sample is taken from this much of the index.
const SAMPLED_ENTRIES: usize = 1 << 15;

pub(super) trait Item: Zeroable + Send + Sync {
    /// What tells it from others.
    type Key: Copy + PartialEq;
    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u32;
}

/// The pool must grow, or be collected, before it takes more.
#[derive(Clone, Copy, Debug)]
pub(super) struct Full;

/// Numbers that one thread has taken and not used yet.
pub(super) type Reserve = Range<u32>;

/// Number 0 is the item of zeros, which is not in the index.
pub(super) struct Pool<T> {
    items: Arena<T>,
    /// Open addressing. An entry is an item's hash and its number, so that a probe touches an item
    /// only when it is almost surely the right one, and growing touches none.
    index: Arena<Entry>,
    /// The numbers that have been handed out, on a cache line that no reader needs.
    taken: OwnLine,
    /// How far `taken` may go before the next stop.
    allowed: u32,
}

#[derive(Default)]
struct Entry(AtomicU64);

// SAFETY: it holds only an integer.
unsafe impl Zeroable for Entry {}

#[repr(align(128))]
struct OwnLine(AtomicU32);

impl<T: Item> Pool<T> {
    const ITEM_BYTES: u64 = size_of::<T>() as u64 + INDEX_BYTES;

    pub(super) fn new() -> Result<Self, EngineError> {
        Ok(Self { items: Arena::new(1)?, index: Arena::new(1)?, taken: OwnLine(AtomicU32::new(1)), allowed: 1 })
    }

    pub(super) fn len(&self) -> usize {
        self.taken.0.load(Ordering::Relaxed) as usize
    }

    /// No item gets a number this high before the pool is next given room.
    pub(super) fn capacity(&self) -> usize {
        self.items.len()
    }

    /// Some of the numbers from `first` on, at random since they are in the order of their hashes.
    pub(super) fn sample(&self, first: usize) -> impl Iterator<Item = u32> {
        let entries = (0..self.index.len().min(SAMPLED_ENTRIES)).map(|at| self.index.get(at).0.load(Ordering::Acquire));
        entries.map(|entry| entry as u32).filter(move |&number| number as usize >= first.max(1))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.len() as u64 * Self::ITEM_BYTES
    }

    #[inline(always)]
    pub(super) fn get(&self, number: u32) -> &T {
        self.items.get(number as usize)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, number: u32) {
        self.items.prefetch(number as usize);
    }

    pub(super) fn items_mut(&mut self) -> &mut [T] {
        let len = self.len();
        &mut self.items.as_mut_slice()[..len]
    }

    /// By the hash's high bits, so that growing copies the entries in order.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.index.len() as u64) >> 32) as usize
    }

    /// Begins to fetch the index entry that a search for this hash starts at.
    #[inline(always)]
    pub(super) fn prefetch_entry(&self, hash: u32) {
        self.index.prefetch(self.home(hash));
    }

    /// Begins to fetch the item that a search for this hash will most likely end at.
    #[inline(always)]
    pub(super) fn prefetch_item(&self, hash: u32) {
        let home = self.home(hash);
        let [first, second] =
            [home, (home + 1) & (self.index.len() - 1)].map(|at| self.index.get(at).0.load(Ordering::Relaxed));
        let number_if_same = |entry: u64| if (entry >> 32) as u32 == hash { entry as u32 } else { 0 };
        self.prefetch(number_if_same(first) | number_if_same(second));
    }

    /// The number of the item with this key, which is added if it is new.
    #[inline(always)]
    pub(super) fn find(&self, key: &T::Key, hash: u32, reserve: &mut Reserve) -> Result<u32, Full> {
        let mut at = self.home(hash);
        loop {
            let mut entry = self.index.get(at).0.load(Ordering::Acquire);
            if entry == 0 {
                if reserve.start == reserve.end {
                    *reserve = self.take_batch()?;
                }
                let number = reserve.start;
                // SAFETY: the number is this thread's own, and is not known elsewhere until it is in the index.
                unsafe { self.items.write(number as usize, T::new(*key)) };
                let new = u64::from(hash) << 32 | u64::from(number);
                match self.index.get(at).0.compare_exchange(0, new, Ordering::Release, Ordering::Acquire) {
                    Ok(_) => {
                        reserve.start += 1;
                        return Ok(number);
                    }
                    Err(other) => entry = other,
                }
            }
            if (entry >> 32) as u32 == hash && self.get(entry as u32).key() == key {
                return Ok(entry as u32);
            }
            at = (at + 1) & (self.index.len() - 1);
        }
    }

    #[cold]
    fn take_batch(&self) -> Result<Reserve, Full> {
        let more = |taken: u32| (taken < self.allowed).then(|| self.allowed.min(taken + BATCH));
        let first = self.taken.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, more).map_err(|_| Full)?;
        Ok(first..self.allowed.min(first + BATCH))
    }

    /// Makes room for more items, within `spare_bytes`, and tells whether there is any. The pool
    /// will never have more than `most_bytes`.
    pub(super) fn make_room(&mut self, spare_bytes: u64, most_bytes: u64) -> Result<bool, EngineError> {
        let len = self.len();
        let most = usize::try_from(most_bytes / Self::ITEM_BYTES).map_or(MAX_ITEMS, |most| most.min(MAX_ITEMS));
        let affordable = most.min(len.saturating_add((spare_bytes / Self::ITEM_BYTES) as usize));
        if affordable <= len {
            self.allowed = len as u32;
            return Ok(false);
        }
        if len >= self.items.len() {
            // Counted down from the most, so that the last copy is of a small part of that.
            let sizes = std::iter::successors(Some(most), |size| Some(size / GROWTH));
            let size = sizes.take_while(|&size| size >= (2 * len).max(1024)).last().unwrap_or(most);
            self.items =
                self.items.resized(size, len).or_else(|_| self.items.resized(size.min(2 * len + 1024), len))?;
        }
        if len >= self.index.len() / 3 * 2 {
            let factor = if self.index.len() < 1 << 19 && affordable > 8 * len { 4 } else { 2 };
            self.grow_index((factor * self.index.len()).max(512))?;
        }
        self.allowed = affordable.min(self.items.len()).min(self.index.len() / 3 * 2) as u32;
        Ok(true)
    }

    fn grow_index(&mut self, size: usize) -> Result<(), EngineError> {
        let mut old = std::mem::replace(&mut self.index, Arena::new(size)?);
        let index = self.index.as_mut_slice();
        for entry in old.as_mut_slice().iter_mut().map(|entry| *entry.0.get_mut()).filter(|&entry| entry != 0) {
            place(index, entry);
        }
        Ok(())
    }

    /// Keeps the items that have a new number, which must follow their order, and indexes them anew
    /// after `update` has changed each. Every reserve becomes invalid.
    pub(super) fn compact(&mut self, numbers: &[u32], mut update: impl FnMut(&mut T)) {
        let items = self.items_mut();
        let mut len = 1;
        for (old, _) in numbers.iter().enumerate().filter(|(_, new)| **new != 0) {
            items.swap(old, len);
            update(&mut items[len]);
            len += 1;
        }
        *self.taken.0.get_mut() = len as u32;
        self.allowed = len as u32;
        // Smaller arenas give the memory back. If the system has none for them, the old ones will do.
        if len < numbers.len() / 2
            && let Ok(items) = self.items.resized(self.items.len(), len)
        {
            self.items = items;
        }
        match Arena::new((len / 2 * 3 + 512).next_power_of_two()) {
            Ok(index) => self.index = index,
            Err(_) => self.index.as_mut_slice().fill_with(Entry::default),
        }
        let index = self.index.as_mut_slice();
        for number in 1..len {
            place(index, u64::from(T::hash(self.items.get(number).key())) << 32 | number as u64);
        }
    }
}

fn place(index: &mut [Entry], entry: u64) {
    let mut at = (((entry >> 32) * index.len() as u64) >> 32) as usize;
    while *index[at].0.get_mut() != 0 {
        at = (at + 1) & (index.len() - 1);
    }
    *index[at].0.get_mut() = entry;
}

/// Mixes two words into one.
#[inline(always)]
pub(super) fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    (product >> 64) as u64 ^ product as u64
}

/// Spreads a folded word over the 32 bits of a hash.
#[inline(always)]
pub(super) fn finish_hash(word: u64) -> u32 {
    (word.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}
