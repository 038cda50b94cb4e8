//! The factors that the distributions share.

use pulp::Simd;

use super::blocks::Score;
use crate::lanes::Lanes;

/// Stands for the logarithm of zero, so that no times it is nothing.
pub(super) const LN_ZERO: f64 = -1e200;

/// The logarithm of the part of a probability that no parameter changes: `length^count / count!`, or, for
/// `trials`, the binomial coefficient. The length need not be whole.
pub(super) struct Factor {
    pub trials: bool,
}

impl Score<0> for Factor {
    #[inline(always)]
    fn score<S: Simd>(&self, count: Lanes<S>, length: Lanes<S>) -> (Lanes<S>, [Lanes<S>; 0]) {
        if count.greatest() == 0.0 {
            return (count, []);
        }
        let (mut least, mut value) = (length, 0.0 - ln_rising(count, count.splat(1.0)).0);
        if self.trials {
            least = (length - count + 1.0).clamp(0.5, f64::MAX);
            value =
                (count - length - 0.5).if_positive(count.splat(LN_ZERO), value + ln_rising(count, least).0);
        }
        (count.mul_add((least - 1.0).ln_1p(), value), [])
    }
}

/// ln of 1 (1 + 1/base) (1 + 2/base) ... with `factors` factors, and its derivative by ln `1/base`.
///
/// A difference of log-gammas would lose every digit as `base` grows, so their series are subtracted.
#[inline(always)]
pub(super) fn ln_rising<S: Simd>(factors: Lanes<S>, base: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    const SERIES_FROM: f64 = 12.0;
    let zero = base.splat(0.0);
    let others = factors * (factors - 1.0);
    if (others * others).greatest() == 0.0 {
        return (zero, zero);
    }
    let (mut low, mut value, mut digamma) = (base, zero, zero);
    let shortfall = (SERIES_FROM - base).greatest();
    if shortfall > 0.0 {
        // The products of `low` and of `low + factors`, each with its derivative.
        let (mut below, mut above) = ((base.splat(1.0), zero), (base.splat(1.0), zero));
        for _ in 0..shortfall.ceil() as usize {
            let high = low + factors;
            below = (below.0 * low, below.1.mul_add(low, below.0));
            above = (above.0 * high, above.1.mul_add(high, above.0));
            low = low + 1.0;
        }
        value = factors * ((low - base) / base).ln_1p() - ((above.0 - below.0) / below.0).ln_1p();
        digamma = below.1 / below.0 - above.1 / above.0;
    }
    let inverse = 1.0 / low;
    let (below, above) = (remainders(inverse), remainders(1.0 / (low + factors)));
    let growth = (factors * inverse).ln_1p();
    value = value + (low + factors - 0.5) * growth - factors + (above.0 - below.0);
    (value, factors - base * (digamma + growth + below.1 - above.1))
}

/// What Stirling's formula leaves out of the log-gamma and digamma functions of `1 / r`.
#[inline(always)]
fn remainders<S: Simd>(r: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let square = r * r;
    let of_digamma = [1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0, -1.0 / 240.0];
    (
        r * square.polynomial(&[1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0]),
        square.mul_add(square.polynomial(&of_digamma), r * 0.5),
    )
}
