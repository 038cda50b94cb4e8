//! Sixteen `f64`s worked on together, with whatever vector instructions the processor has.
//!
//! Everything here must be inlined into a function that `pulp` has dispatched.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

/// The same on every processor, so that all of them integrate over the same nodes.
pub(crate) const LANES: usize = 16;

const FRACTION_BITS: u64 = (1 << 52) - 1;
const UPPER_WORD_FRACTION_BITS: u32 = 20;
const EXPONENT_BIAS: f64 = 1023.0;
/// Adding this to a small whole number puts it at the foot of the upper 32 bits.
const UPPER_WORD: f64 = (1u64 << UPPER_WORD_FRACTION_BITS) as f64;
/// Adding and then subtracting this rounds to a whole number.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// The series of `2 atanh(x) / x` in the square of `x`.
#[inline(always)]
fn atanh<const N: usize>() -> [f64; N] {
    const {
        let (mut terms, mut k) = ([0.0; N], 0);
        while k < N {
            terms[k] = 2.0 / (2 * k + 1) as f64;
            k += 1;
        }
        terms
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Aligned([f64; LANES]);

/// A vector of [`LANES`] numbers.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S> {
    simd: S,
    values: Aligned,
}

/// Applies an expression to each machine vector of some `Lanes`. A closure might not be inlined.
macro_rules! each_vector {
    ($first:ident $(, $rest:ident)* => $body:expr) => {{
        let mut result = $first;
        let vectors: &mut [S::f64s] = cast_slice_mut(&mut result.values.0);
        $(let mut $rest = cast_slice::<f64, S::f64s>(&$rest.values.0).iter();)*
        for vector in vectors {
            let $first = *vector;
            $(let $rest = *$rest.next().expect("as many vectors as the first");)*
            *vector = $body;
        }
        result
    }};
}

macro_rules! operator {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd> $trait for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, b: Self) -> Self {
                let a = self;
                each_vector!(a, b => self.simd.$instruction(a, b))
            }
        }

        impl<S: Simd> $trait<f64> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, b: f64) -> Self {
                self.$method(self.splat(b))
            }
        }

        impl<S: Simd> $trait<Lanes<S>> for f64 {
            type Output = Lanes<S>;
            #[inline(always)]
            fn $method(self, b: Lanes<S>) -> Lanes<S> {
                b.splat(self).$method(b)
            }
        }
    };
}

operator!(Add, add, add_f64s);
operator!(Sub, sub, sub_f64s);
operator!(Mul, mul, mul_f64s);
operator!(Div, div, div_f64s);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn new(simd: S, values: [f64; LANES]) -> Self {
        Self { simd, values: Aligned(values) }
    }

    #[inline(always)]
    pub fn to_array(self) -> [f64; LANES] {
        self.values.0
    }

    /// `value` in every lane of a vector like this one.
    #[inline(always)]
    pub fn splat(self, value: f64) -> Self {
        let mut result = self;
        cast_slice_mut(&mut result.values.0).fill(self.simd.splat_f64s(value));
        result
    }

    /// `self * b + c`, fused where that is fast.
    #[inline(always)]
    pub fn mul_add(self, b: Self, c: Self) -> Self {
        let a = self;
        each_vector!(a, b, c => self.simd.mul_add_e_f64s(a, b, c))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let a = self;
        each_vector!(a => self.simd.sqrt_f64s(a))
    }

    #[inline(always)]
    pub fn clamp(self, least: f64, greatest: f64) -> Self {
        let (a, simd) = (self, self.simd);
        each_vector!(a => simd.min_f64s(simd.max_f64s(a, simd.splat_f64s(least)), simd.splat_f64s(greatest)))
    }

    /// `yes` where this is positive, and `no` elsewhere.
    #[inline(always)]
    pub fn if_positive(self, yes: Self, no: Self) -> Self {
        let (a, simd) = (self, self.simd);
        each_vector!(a, yes, no => simd.select_f64s(simd.greater_than_f64s(a, simd.splat_f64s(0.0)), yes, no))
    }

    #[inline(always)]
    pub fn greatest(self) -> f64 {
        let vectors: &[S::f64s] = cast_slice(&self.values.0);
        let mut greatest = vectors[0];
        for &vector in &vectors[1..] {
            greatest = self.simd.max_f64s(greatest, vector);
        }
        self.simd.reduce_max_f64s(greatest)
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        let vectors: &[S::f64s] = cast_slice(&self.values.0);
        let mut sum = vectors[0];
        for &vector in &vectors[1..] {
            sum = self.simd.add_f64s(sum, vector);
        }
        self.simd.reduce_sum_f64s(sum)
    }

    /// The exponential, held within `e^±300` so that no product with it is subnormal, and so slow.
    #[inline(always)]
    pub fn exp(self) -> Self {
        const TAYLOR: [f64; 12] = {
            let (mut terms, mut k) = ([1.0; 12], 1);
            while k < terms.len() {
                terms[k] = terms[k - 1] / k as f64;
                k += 1;
            }
            terms
        };
        let x = self.clamp(-300.0, 300.0);
        let octaves = x.mul_add(x.splat(LOG2_E), x.splat(ROUNDER)) - ROUNDER;
        let power = (octaves + (UPPER_WORD + EXPONENT_BIAS)).shift_words::<true>();
        octaves.mul_add(x.splat(-LN_2), x).polynomial(&TAYLOR) * power
    }

    /// The natural logarithm of positive normal numbers.
    #[inline(always)]
    pub fn ln(self) -> Self {
        let (fraction, exponent) = self.split();
        let ratio = (fraction - SQRT_2) / (fraction + SQRT_2);
        (ratio * ratio).polynomial(&atanh::<8>()).mul_add(ratio, (exponent + 0.5) * LN_2)
    }

    /// The logarithm of one more than this, to the last digit however small it is.
    #[inline(always)]
    pub fn ln_1p(self) -> Self {
        let (fraction, exponent) = ((self + 1.0) * SQRT_2).split();
        let is_far = exponent * exponent;
        let ratio =
            is_far.if_positive(fraction - SQRT_2, self) / is_far.if_positive(fraction + SQRT_2, self + 2.0);
        (ratio * ratio).polynomial(&atanh::<10>()).mul_add(ratio, exponent * LN_2)
    }

    /// Positive normal numbers as a fraction from 1 to 2 and a power of two.
    #[inline(always)]
    pub fn split(self) -> (Self, Self) {
        let (a, simd) = (self, self.simd);
        let mask = simd.splat_f64s(f64::from_bits(FRACTION_BITS));
        let rest = simd.splat_f64s(f64::from_bits(!FRACTION_BITS));
        let fraction = each_vector!(a => simd.or_f64s(simd.and_f64s(a, mask), simd.splat_f64s(1.0)));
        let shifted = each_vector!(a => simd.and_f64s(a, rest)).shift_words::<false>();
        let exponent = each_vector!(shifted => simd.or_f64s(shifted, simd.splat_f64s(UPPER_WORD)));
        (fraction, exponent - (UPPER_WORD + EXPONENT_BIAS))
    }

    /// Moves the foot of each 32-bit word up to where an exponent lies, or back. `pulp` has no 64-bit shift.
    #[inline(always)]
    fn shift_words<const UP: bool>(mut self) -> Self {
        let (simd, bits) = (self.simd, self.simd.splat_u32s(UPPER_WORD_FRACTION_BITS));
        for words in cast_slice_mut::<f64, S::u32s>(&mut self.values.0) {
            *words = if UP {
                simd.wrapping_dyn_shl_u32s(*words, bits)
            } else {
                simd.wrapping_dyn_shr_u32s(*words, bits)
            };
        }
        self
    }

    /// Takes an even number of coefficients, lowest first, in pairs to shorten the chain of results.
    #[inline(always)]
    pub fn polynomial<const N: usize>(self, coefficients: &[f64; N]) -> Self {
        let square = self * self;
        let mut sum = self.mul_add(self.splat(coefficients[N - 1]), self.splat(coefficients[N - 2]));
        for pair in (0..N / 2 - 1).rev() {
            let low =
                self.mul_add(self.splat(coefficients[2 * pair + 1]), self.splat(coefficients[2 * pair]));
            sum = sum.mul_add(square, low);
        }
        sum
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;
    use pulp::{Arch, WithSimd};

    use super::*;

    /// The portable instructions, the best this processor has, and any between.
    pub fn instruction_sets() -> Vec<Arch> {
        #[cfg(target_arch = "x86_64")]
        let between = pulp::x86::V3::try_new().map(Arch::V3);
        #[cfg(not(target_arch = "x86_64"))]
        let between = None;
        [Arch::Scalar, Arch::new()].into_iter().chain(between).collect()
    }

    struct ExpAndLn([f64; LANES], [f64; LANES], [f64; LANES]);

    impl WithSimd for ExpAndLn {
        type Output = Self;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> Self {
            let [exp, ln, ln_1p] = [self.0, self.1, self.2].map(|values| Lanes::new(simd, values));
            Self(exp.exp().to_array(), ln.ln().to_array(), ln_1p.ln_1p().to_array())
        }
    }

    proptest! {
        #[test]
        fn exp_and_ln_match_the_library(logs in prop::array::uniform16(-300.0..300.0f64), scale in 0..4) {
            let logs = logs.map(|log| log / 30f64.powi(scale));
            for arch in instruction_sets() {
                let ExpAndLn(exps, lns, ln_1ps) = arch.dispatch(ExpAndLn(logs, logs.map(f64::exp), logs.map(f64::exp)));
                for lane in 0..LANES {
                    prop_assert!((exps[lane] / logs[lane].exp() - 1.0).abs() < 1e-13);
                    prop_assert!((lns[lane] - logs[lane]).abs() < 2e-13);
                    prop_assert!((ln_1ps[lane] / logs[lane].exp().ln_1p() - 1.0).abs() < 2e-15);
                }
            }
        }
    }
}
