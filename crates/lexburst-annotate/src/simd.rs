//! Vector instructions, chosen at run time.

/// Runs `work` compiled for the widest vectors that the processor has. Only what is inlined into it gains.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    // The bound matters: a closure that could be called again is reached through a shim that is not inlined.
    pulp::Arch::new().dispatch(work)
}

/// Weights are added, and keys compared, this many at a time.
pub(crate) const LANES: usize = 16;

/// The two inner loops of labelling, which compilers do not reliably vectorise.
pub(crate) trait Kernel: Copy {
    /// The sums, lane by lane, of the blocks of `weights` at `places`.
    fn sum(self, weights: &[[i8; LANES]], places: &[usize]) -> [i16; LANES];

    /// How many of `keys` are less than `key`.
    fn below(self, keys: &[u32; LANES], key: u32) -> usize;
}

/// The kernel for any processor.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn sum(self, weights: &[[i8; LANES]], places: &[usize]) -> [i16; LANES] {
        let mut total = [0i16; LANES];
        for &place in places {
            let block = &weights[place];
            total = std::array::from_fn(|lane| total[lane].wrapping_add(block[lane].into()));
        }
        total
    }

    #[inline(always)]
    fn below(self, keys: &[u32; LANES], key: u32) -> usize {
        keys.iter().map(|&own| u32::from(own < key)).sum::<u32>() as usize
    }
}

#[cfg(target_arch = "x86_64")]
impl Kernel for pulp::x86::V3 {
    #[inline(always)]
    fn sum(self, weights: &[[i8; LANES]], places: &[usize]) -> [i16; LANES] {
        let mut total = self.avx._mm256_setzero_si256();
        for &place in places {
            let wide = self.avx2._mm256_cvtepi8_epi16(pulp::cast!(weights[place]));
            total = self.avx2._mm256_add_epi16(total, wide);
        }
        pulp::cast!(total)
    }

    #[inline(always)]
    fn below(self, keys: &[u32; LANES], key: u32) -> usize {
        let [low, high]: [std::arch::x86_64::__m256i; 2] = pulp::cast!(*keys);
        let key = self.avx._mm256_set1_epi32(key as i32);
        let low = self.avx2._mm256_cmpeq_epi32(self.avx2._mm256_max_epu32(low, key), low);
        let high = self.avx2._mm256_cmpeq_epi32(self.avx2._mm256_max_epu32(high, key), high);
        // Each key that is not less sets two bits.
        self.avx2._mm256_movemask_epi8(self.avx2._mm256_packs_epi32(low, high)).count_zeros() as usize / 2
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_kernels_agree(weights: [[i8; LANES]; 3], keys: [u32; LANES], other: u32) {
            if let Some(kernel) = pulp::x86::V3::try_new() {
                prop_assert_eq!(kernel.sum(&weights, &[2, 0, 2]), Portable.sum(&weights, &[2, 0, 2]));
                for key in keys.into_iter().chain([other, 0, u32::MAX]) {
                    prop_assert_eq!(kernel.below(&keys, key), Portable.below(&keys, key));
                }
            }
        }
    }
}
