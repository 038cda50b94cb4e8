//! The coordinates in which groups deviate from one another.

use std::f64::consts::TAU;

use pulp::Simd;

use crate::lanes::Lanes;

/// Independent normal distributions of the logit of `p`, the logarithm of `l1` and the logit of `l2 - l1`.
#[derive(Clone, Copy, Debug)]
pub(in crate::gap) struct Normals {
    pub means: [f64; 3],
    pub variances: [f64; 3],
}

impl Normals {
    /// The logarithm of the density is this plus [`Self::exponent`].
    pub fn ln_peak(&self) -> f64 {
        -0.5 * self.variances.iter().map(|variance| TAU * variance).product::<f64>().ln()
    }

    #[inline(always)]
    pub fn exponent<S: Simd>(&self, at: [Lanes<S>; 3]) -> Lanes<S> {
        let mut sum = at[0].splat(0.0);
        for (index, value) in at.into_iter().enumerate() {
            let deviation = value - self.means[index];
            sum = (deviation * (-0.5 / self.variances[index])).mul_add(deviation, sum);
        }
        sum
    }
}
