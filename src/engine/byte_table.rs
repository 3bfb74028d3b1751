//! Looks many bytes up in a short table at once. Compilers do not find the shuffle instruction for that themselves.

#[derive(Clone)]
pub(super) struct ByteTable([u8; 256]);

impl ByteTable {
    /// Of the first 256 `entries`.
    pub(super) fn new(entries: impl IntoIterator<Item = u8>) -> Self {
        let mut entries = entries.into_iter();
        Self(std::array::from_fn(|_| entries.next().unwrap_or(0)))
    }

    /// Every index is below `end`, and the time follows that.
    #[inline(always)]
    pub(super) fn look_up<const N: usize>(&self, mut indices: [u8; N], end: usize) -> [u8; N] {
        #[cfg(target_arch = "x86_64")]
        if N.is_multiple_of(32) && is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has the instructions.
            unsafe { shuffle(&self.0[..end.next_multiple_of(16)], &mut indices) };
            return indices;
        }
        debug_assert!(indices.iter().all(|&index| usize::from(index) < end));
        for index in &mut indices {
            *index = self.0[usize::from(*index)];
        }
        indices
    }
}

/// A shuffle looks 32 indices up in 16 entries, and gives 0 for an index whose top bit is set.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn shuffle<const N: usize>(table: &[u8], indices: &mut [u8; N]) {
    use std::arch::x86_64::*;
    for indices in indices.as_chunks_mut::<32>().0 {
        let mut rest: __m256i = bytemuck::cast(*indices);
        let mut found = _mm256_setzero_si256();
        for &entries in table.as_chunks::<16>().0 {
            let within = _mm256_adds_epu8(rest, _mm256_set1_epi8(0x70));
            let entries = _mm256_broadcastsi128_si256(bytemuck::cast(entries));
            found = _mm256_or_si256(found, _mm256_shuffle_epi8(entries, within));
            rest = _mm256_sub_epi8(rest, _mm256_set1_epi8(16));
        }
        *indices = bytemuck::cast(found);
    }
}
