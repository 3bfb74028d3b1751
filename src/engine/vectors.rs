//! The processor's vector instructions, which are chosen at run time.

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Vectors {
    Avx512,
    Avx2,
    Neon,
    /// Only what every processor of the program's architecture has.
    Plain,
}

impl Vectors {
    #[inline(always)]
    pub(super) fn widest() -> Self {
        [Self::Avx512, Self::Avx2, Self::Neon].into_iter().find(|it| it.are_present()).unwrap_or(Self::Plain)
    }

    #[inline(always)]
    pub(super) fn are_present(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("popcnt"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
            Self::Neon => cfg!(target_arch = "aarch64"),
            _ => self == Self::Plain,
        }
    }

    /// `work`, and all that it calls, must be `#[inline(always)]`, so that it is compiled for each width.
    #[inline(always)]
    pub(super) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the processor has the feature.
            Self::Avx512 if self.are_present() => unsafe { with_avx512(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the processor has the feature.
            Self::Avx2 if self.are_present() => unsafe { with_avx2(work) },
            _ => plainly(work),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512vl,popcnt")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(never)]
fn plainly<T>(work: impl FnOnce() -> T) -> T {
    work()
}
