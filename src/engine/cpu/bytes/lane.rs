//! The integers that sums are kept in. A narrower one fits more to a vector instruction.

/// Arithmetic wraps, which does no harm as long as the possible sums of a neighbourhood are all told apart.
pub(super) trait Lane: bytemuck::Pod + Ord {
    fn wrapped(value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($integer:ty),*) => {$(
        impl Lane for $integer {
            #[inline(always)]
            fn wrapped(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )*};
}

lanes!(u8, u16, u32);
