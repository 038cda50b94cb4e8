//! What the bootstrap and inter-arrival tests share: rounds that stop early, and a curve that stands in for
//! them where a round adds up so many draws that the shape of its sum is known.

use std::ops::Add;

use cdflib::special::try_gamma_inc;

use super::moments::Moments;
use crate::random::Stream;
use crate::tails::ln_normal_upper;

/// The most rounds a term gets.
const ROUNDS: f64 = 9_999.0;
/// Rounds stop after this many hits, when the estimate's standard error is at most 14 % of it.
const ENOUGH_HITS: f64 = 50.0;
/// Hits that are so many standard errors short of a level settle that their rate is below it.
const SETTLED: f64 = 3.5;

/// One term's rounds.
pub(super) struct Rounds {
    pub random: Stream,
    /// A rate of hits, if all that matters is whether theirs is below it; or else 0.
    pub level: f64,
}

impl Rounds {
    /// Whether to go on after so many, which stops early as Besag and Clifford do.
    pub fn go_on(&self, hits: f64, rounds: f64) -> bool {
        let expected = self.level * rounds;
        hits < ENOUGH_HITS && rounds < ROUNDS && hits >= expected - SETTLED * expected.sqrt()
    }

    /// The share of rounds that are hits.
    pub fn hit_rate(mut self, mut round: impl FnMut(&mut Stream) -> bool) -> f64 {
        let (mut hits, mut rounds) = (0.0, 0.0);
        while self.go_on(hits, rounds) {
            hits += f64::from(u8::from(round(&mut self.random)));
            rounds += 1.0;
        }
        hits / rounds
    }
}

/// ln of the p-value of a full run with this share of hits, in which the data count as one more hit.
pub(super) fn ln_p_of(hit_rate: f64) -> f64 {
    ((1.0 + ROUNDS * hit_rate.min(1.0)) / (1.0 + ROUNDS)).ln()
}

/// The first four cumulants of a sum of independent draws.
#[derive(Clone, Copy)]
pub(super) struct Cumulants([f64; 4]);

impl Cumulants {
    /// Of the sum of `draws` draws from a distribution with these moments.
    pub fn of_sum(one: Moments, draws: f64) -> Self {
        let [mean, variance, third, fourth] = one.central();
        Self([mean, variance, third, fourth - 3.0 * variance * variance].map(|cumulant| cumulant * draws))
    }

    pub fn mean(self) -> f64 {
        self.0[0]
    }

    /// P(sum ≤ bar) from the gamma curve with the same first three cumulants, if it has the fourth too.
    pub fn at_most(self, bar: f64) -> Option<f64> {
        let [mean, variance, third, fourth] = self.0;
        let (z, skew) = ((bar - mean) / variance.sqrt(), third / variance.powf(1.5));
        let fits = skew.abs() < 0.6 && (fourth / (variance * variance) - 1.5 * skew * skew).abs() < 0.03;
        if !fits {
            return None;
        }
        if skew.abs() < 1e-3 {
            return Some(ln_normal_upper(-z).exp());
        }
        let shape = 4.0 / (skew * skew);
        let (below, above) = try_gamma_inc(shape, (shape + 2.0 * z / skew).max(0.0)).ok()?;
        Some(if skew > 0.0 { below } else { above })
    }
}

impl Add for Cumulants {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|order| self.0[order] + other.0[order]))
    }
}

/// Whether Chernoff's bound shows that a full run would almost surely have no hit, so that it can be spared.
/// `ln_bound` gives the bound at a slope, and `slope` is a guess at the best one.
pub(super) fn out_of_reach(mut slope: f64, ln_bound: impl Fn(f64) -> f64) -> bool {
    let enough = (0.1 / ROUNDS).ln();
    let mut best = ln_bound(slope);
    for factor in [2.0, 0.5] {
        for _ in 0..12 {
            let next = ln_bound(slope * factor);
            if best < enough || next.is_nan() || next >= best {
                break;
            }
            (slope, best) = (slope * factor, next);
        }
    }
    best < enough
}
