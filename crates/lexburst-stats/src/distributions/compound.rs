//! The binomial and the Poisson, with a rate that may vary between units, and with extra zeros.
//!
//! A varying rate makes them the beta-binomial and the negative binomial.

use pulp::Simd;

use super::blocks::{Cells, Score};
use super::climb::{from_free, likeliest, to_free};
use super::sample::{mean_rate, total};
use super::special::{LN_ZERO, ln_rising};
use crate::lanes::Lanes;

/// Seven of the models, of which the simpler have zero for `dispersion`, `zero_odds` or both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Compound {
    /// Whether each token is a trial, as in the binomial.
    pub trials: bool,
    pub rate: f64,
    /// The inverse of the shape of the rate's gamma distribution, or of the first shape of its beta.
    pub dispersion: f64,
    /// The odds that a unit cannot hold the term at all.
    pub zero_odds: f64,
}

impl Compound {
    /// The binomial or Poisson that fits best.
    pub fn plain(trials: bool, rate: f64) -> Self {
        Self { trials, rate, dispersion: 0.0, zero_odds: 0.0 }
    }

    pub fn zero_share(&self) -> f64 {
        self.zero_odds / (1.0 + self.zero_odds)
    }

    /// Whether every token of a unit is the term if one is, which is the binomial models' upper bound.
    pub fn is_saturated(&self) -> bool {
        self.trials && (self.rate > 1.0 - 1e-6 || self.dispersion * self.rate > 1e6)
    }

    pub fn kernel(self) -> Kernel {
        let ln_miss = if self.trials { (-self.rate).ln_1p().max(LN_ZERO) } else { 0.0 };
        let ln_open = if self.zero_odds > 0.0 { -self.zero_odds.ln_1p() } else { 0.0 };
        Kernel { law: self, ln_rate: self.rate.ln().max(LN_ZERO), ln_miss, ln_open }
    }

    /// The best fit in which the given share of the excess variance is at first put down to dispersion,
    /// and the rest to zeros. A parameter that gets no share stays at zero.
    pub fn fit(trials: bool, cells: &Cells, dispersed: f64) -> Self {
        let rate = mean_rate(cells);
        if trials && rate > 1.0 - 1e-9 {
            return Self::plain(trials, 1.0);
        }
        // By moments, but well clear of zero.
        let pairs = total(cells, |cell| cell.count * (cell.count - 1.0)).max(0.5);
        let excess = (pairs / total(cells, |cell| (rate * cell.length).powi(2))).max(1.2).ln();
        let zeros = total(cells, |cell| f64::from(cell.count == 0.0));
        let most_odds = (zeros + 0.1) / total(cells, |cell| f64::from(cell.count > 0.0));
        let zero_odds = ((1.0 - dispersed) * excess).exp_m1().min(most_odds);
        let rate = rate * (1.0 + zero_odds);
        let first = if trials { rate.min(0.9) / (1.0 - rate.min(0.9)) } else { rate };
        let start = [first.ln(), to_free((dispersed * excess).exp_m1()), to_free(zero_odds)];

        let at = |[first, dispersion, zero_odds]: [f64; 3]| {
            let rate = if trials { 1.0 / (1.0 + (-first).exp()) } else { first.exp() };
            let (dispersion, zero_odds) = (from_free(dispersion), from_free(zero_odds));
            (
                Self { trials, rate, dispersion: dispersion.0, zero_odds: zero_odds.0 },
                [1.0, dispersion.1, zero_odds.1],
            )
        };
        let (_, best) = likeliest(cells, start, |place| {
            let (law, stretch) = at(place);
            (law.kernel(), stretch)
        });
        at(best).0
    }
}

/// The part of the log probability that depends on the parameters, with derivatives by the logarithms of
/// the rate (or its odds), the dispersion and the odds of a zero.
pub(super) struct Kernel {
    law: Compound,
    ln_rate: f64,
    ln_miss: f64,
    ln_open: f64,
}

impl Score<3> for Kernel {
    #[inline(always)]
    fn score<S: Simd>(&self, count: Lanes<S>, length: Lanes<S>) -> (Lanes<S>, [Lanes<S>; 3]) {
        let Compound { trials, rate, dispersion, zero_odds } = self.law;
        let (mean, misses) = (length * rate, (length - count).clamp(0.0, f64::MAX));
        let (mut value, mut by_rate, mut by_dispersion) =
            (count * self.ln_rate, count - mean, count.splat(0.0));
        if trials {
            value = value + misses * self.ln_miss;
        } else if dispersion == 0.0 {
            value = value - mean;
        }
        if dispersion > 0.0 {
            let shape = 1.0 / dispersion;
            let (rising, by_rising) = ln_rising(count, count.splat(shape));
            if trials {
                let missed = ln_rising(misses, count.splat(shape * (1.0 - rate) / rate));
                let all = ln_rising(length, count.splat(shape / rate));
                value = value + rising + (missed.0 - all.0);
                by_rate = by_rate + missed.1 - all.1 * (1.0 - rate);
                by_dispersion = by_rising + (missed.1 - all.1);
            } else {
                let (power, narrowing) = (count * dispersion + 1.0, 1.0 / (mean * dispersion + 1.0));
                let ln_widening = (mean * dispersion).ln_1p() * shape;
                value = value + rising - power * ln_widening;
                by_rate = by_rate * narrowing;
                by_dispersion = by_rising + ln_widening - power * mean * narrowing;
            }
        }
        // The chance that the unit could have held the term.
        let mut open = count.splat(1.0);
        if zero_odds > 0.0 {
            let chance = value.exp();
            open = count.if_positive(open, chance / (chance + zero_odds));
            value = count.if_positive(value, (chance + zero_odds).ln()) + self.ln_open;
        }
        (value, [open * by_rate, open * by_dispersion, (1.0 - self.law.zero_share()) - open])
    }
}
