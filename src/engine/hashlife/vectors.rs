//! Runs a base case with the widest vector instructions that the CPU has.

/// `work`, and all that it calls, must be `#[inline(always)]`, so that it is compiled for each width.
#[inline(always)]
pub(super) fn with_widest_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vl") {
        // SAFETY: the CPU has the feature.
        return unsafe { with_avx512(work) };
    } else if is_x86_feature_detected!("avx2") {
        // SAFETY: the CPU has the feature.
        return unsafe { with_avx2(work) };
    }
    plainly(work)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512vl")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(never)]
fn plainly<T>(work: impl FnOnce() -> T) -> T {
    work()
}
