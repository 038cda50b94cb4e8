//! The product of `slow + fast exp(-d length)` over a term's gaps or tails, for many mixtures at once.

use std::f64::consts::LN_2;

use pulp::Simd;

use super::likelihood::Point;
use crate::lanes::{LANES, Lanes};

/// No factor is below 1e-37, so this many can be multiplied without underflow.
const RUN: usize = 8;

/// Some points to multiply into the product, after squaring it or not.
struct Run {
    square_first: bool,
    len: usize,
    points: [u16; RUN],
}

/// A likelihood's points, arranged so that the whole product needs one logarithm.
#[derive(Default)]
pub(super) struct Factors {
    lengths: Vec<[f64; LANES]>,
    /// `exp(-d length)` for the current difference of rates.
    decays: Vec<[f64; LANES]>,
    weights: Vec<f64>,
    /// Square and multiply: the points with each binary digit of their weight set, highest digit first.
    runs: Vec<Run>,
}

impl Factors {
    pub fn load(&mut self, points: &[Point]) {
        self.lengths.clear();
        self.lengths.resize(points.len().div_ceil(LANES), [0.0; LANES]);
        self.decays.resize(self.lengths.len(), [0.0; LANES]);
        self.lengths.as_flattened_mut().iter_mut().zip(points).for_each(|(to, point)| *to = point.length);
        self.weights.clear();
        self.weights.extend(points.iter().map(|point| point.weight as f64));

        self.runs.clear();
        let digits = points.iter().map(|point| point.weight.ilog2() + 1).max().unwrap_or(0);
        for digit in (0..digits).rev() {
            let mut run = Run { square_first: true, len: 0, points: [0; RUN] };
            for (index, point) in points.iter().enumerate() {
                let set = point.weight >> digit & 1 == 1;
                if run.len == RUN {
                    self.runs.push(run);
                    run = Run { square_first: false, len: 0, points: [0; RUN] };
                }
                run.points[run.len] = index as u16;
                run.len += usize::from(set);
            }
            self.runs.push(run);
        }
    }

    #[inline(always)]
    pub fn set_difference(&mut self, simd: impl Simd, difference: f64) {
        for (decays, &lengths) in self.decays.iter_mut().zip(&self.lengths) {
            *decays = (Lanes::new(simd, lengths) * -difference).exp().to_array();
        }
    }

    /// The logarithm of `scale` times the product.
    #[inline(always)]
    pub fn ln_product<S: Simd>(&self, scale: Lanes<S>, slow: Lanes<S>, fast: Lanes<S>) -> Lanes<S> {
        let decays = self.decays.as_flattened();
        let (mut fraction, mut exponent) = (slow.splat(1.0), slow.splat(0.0));
        for run in &self.runs {
            let mut product = slow.splat(1.0);
            for &point in &run.points[..run.len] {
                product = product * fast.mul_add(fast.splat(decays[usize::from(point)]), slow);
            }
            if run.square_first {
                (fraction, exponent) = (fraction * fraction, exponent + exponent);
            }
            let (rest, carry) = (fraction * product).split();
            (fraction, exponent) = (rest, exponent + carry);
        }
        (fraction * scale).ln() + exponent * LN_2
    }

    /// The weighted sums of the first three powers of `base + lift / factor`.
    #[inline(always)]
    pub fn power_sums<S: Simd>(
        &self,
        base: Lanes<S>,
        lift: Lanes<S>,
        slow: Lanes<S>,
        fast: Lanes<S>,
    ) -> [Lanes<S>; 3] {
        let mut sums = [slow.splat(0.0); 3];
        for (&decay, &weight) in self.decays.as_flattened().iter().zip(&self.weights) {
            let value = base + lift / fast.mul_add(fast.splat(decay), slow);
            let (weighted, square) = (value * weight, value * value);
            sums = [sums[0] + weighted, weighted.mul_add(value, sums[1]), weighted.mul_add(square, sums[2])];
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulp::Scalar;

    use super::*;

    proptest! {
        #[test]
        fn one_logarithm_equals_a_sum_of_many(
            points in prop::collection::vec((0.0..1e4, 1..1u64 << 33, 0..33u32), 0..60),
            ln_slow in -80.0..0.0f64,
            fast in 0.0..1.0f64,
            difference in 0.0..0.1f64,
        ) {
            let points: Vec<_> =
                points.iter().map(|&(length, weight, shift)| Point { length, weight: u64::max(weight >> shift, 1) }).collect();
            let ln_factor = |point: &Point| (ln_slow.exp() + fast * (-difference * point.length).exp()).ln();
            let expected = 3f64.ln() + points.iter().map(|point| point.weight as f64 * ln_factor(point)).sum::<f64>();

            let mut factors = Factors::default();
            factors.load(&points);
            factors.set_difference(Scalar::new(), difference);
            let [scale, slow, fast] = [3.0, ln_slow.exp(), fast].map(|x| Lanes::new(Scalar::new(), [x; LANES]));
            let actual = factors.ln_product(scale, slow, fast).to_array()[0];
            let weight = 1.0 + points.iter().map(|point| point.weight as f64).sum::<f64>();
            prop_assert!((actual - expected).abs() < 1e-12 * weight);
        }
    }
}
