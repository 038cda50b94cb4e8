//! The innermost integral: over `l1`, with `p` and the difference `d = l2 - l1` held fixed.
//!
//! Every factor is then linear in `l1`, so the likelihood is log-concave: it has one peak, which
//! Newton's method finds, and a few nodes around the peak do the rest. The variable is the
//! logarithm of the odds `l1 / (1 - l2)`, which has no bounds.

use std::f64::consts::LOG2_E;

use pulp::{Simd, WithSimd};

use super::Prior;
use super::adaptive::Mass;
use super::factors::Factors;
use super::groups::Normals;
use super::likelihood::GapLikelihood;
use crate::lanes::{LANES, Lanes};

/// Nodes in standard deviations from the peak, each with its weight for `dx`.
type Rule = &'static [(f64, f64)];

const HERMITE_2: Rule = &[(-1.0, 2.066_365_7), (1.0, 2.066_365_7)];
const HERMITE_3: Rule = &[(0.0, 1.671_085_5), (-1.732_050_8, 1.872_321_4), (1.732_050_8, 1.872_321_4)];
const HERMITE_5: Rule = &[
    (0.0, 1.336_868_4),
    (-1.355_626_2, 1.395_236_7),
    (1.355_626_2, 1.395_236_7),
    (-2.856_970_0, 1.670_877_2),
    (2.856_970_0, 1.670_877_2),
];
/// For rates near 1, where the prior on `l2` stretches the peak into a shelf.
const TRAPEZOID: Rule = &{
    let (mut rule, mut k) = ([(0.0, 0.5); 33], 1);
    while k <= 16 {
        rule[2 * k - 1].0 = -0.5 * k as f64;
        rule[2 * k].0 = 0.5 * k as f64;
        k += 1;
    }
    rule
};

const MOST_NEWTON_STEPS: usize = 50;

/// What the first three means of a [`Mass`] are of. The fourth is always burstiness.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Measure {
    /// `p`, `l1` and `l2`.
    #[default]
    Parameters,
    /// The coordinates of [`Normals`].
    Coordinates,
    /// The logit of `p`, the log odds that a gap of no length is within a burst, and `l2 - l1`.
    Odds,
}

/// The posterior of one term, at one difference of rates at a time.
#[derive(Default)]
pub(super) struct Slice {
    /// What other groups say of this one. It takes the place of `prior`.
    pub borrowed: Option<Normals>,
    pub measure: Measure,
    ln_borrowed_peak: f64,
    prior: Prior,
    rule: Rule,
    count: f64,
    docs: f64,
    tokens: f64,
    gaps: Factors,
    tails: Factors,
    difference: f64,
    logit_of_difference: f64,
    /// `1 - difference`, the greatest `l1`.
    room: f64,
    decays_are_stale: bool,
}

/// The peak of the integrand, in the logarithm of the odds.
struct Peak<S> {
    odds: Lanes<S>,
    sd: Lanes<S>,
    /// The third derivative, in units of `sd`.
    skew: Lanes<S>,
}

impl Slice {
    pub fn load(&mut self, likelihood: &GapLikelihood, prior: Prior) {
        let &GapLikelihood { count, docs, tokens, .. } = likelihood;
        (self.prior, self.count, self.docs, self.tokens) = (prior, count, docs, tokens);
        self.rule = match () {
            () if tokens < 4.0 * count + 30.0 => TRAPEZOID,
            () if docs < 3.0 => HERMITE_5,
            () if docs < 10.0 => HERMITE_3,
            () => HERMITE_2,
        };
        self.ln_borrowed_peak = self.borrowed.as_ref().map_or(0.0, Normals::ln_peak);
        self.gaps.load(&likelihood.gaps);
        self.tails.load(&likelihood.tails);
    }

    /// Moves to the difference of rates with this logit.
    pub fn set_difference(&mut self, logit: f64) {
        let odds = logit.exp();
        self.room = 1.0 / (1.0 + odds);
        self.difference = odds * self.room;
        self.logit_of_difference = logit;
        self.decays_are_stale = true;
    }

    /// Appends the posterior mass per unit of both logits at each of `logits_of_p`.
    pub fn masses(&mut self, arch: pulp::Arch, logits_of_p: &[f64], masses: &mut Vec<Mass>) {
        arch.dispatch(Masses { slice: self, logits_of_p, masses });
    }

    #[inline(always)]
    fn peak<S: Simd>(&self, p: Lanes<S>, q: Lanes<S>) -> Peak<S> {
        let guess = (0.5 * (self.count + self.docs) + 1.0) / self.tokens;
        let mut l1 = p.splat(guess.min(0.9 * self.room));
        let mut odds = l1 / (self.room - l1);
        let mut steps = 0;
        loop {
            // Each gap's factor grows as a power of l1 between 0 and 1. The log-uniform prior divides by
            // l2, which grows as the power `ratio`.
            let l2 = l1 + self.difference;
            let (ratio, slow) = (l1 / l2, p * l1);
            let mut sums = self.gaps.power_sums(ratio, (1.0 - ratio) * slow, slow, q * l2);
            if self.prior == Prior::LogUniform && self.borrowed.is_none() {
                sums = [sums[0] - ratio, sums[1] - ratio * ratio, sums[2] - ratio * ratio * ratio];
            }
            // The gamma density with the same two derivatives, cut off at `room`, peaks at a root of a quadratic.
            let mut shape = sums[1] + (self.docs + 1.0);
            let mut rate = self.tokens - (sums[0] - sums[1]) / l1;
            let mut precision = 0.0;
            if let Some(normals) = &self.borrowed {
                precision = 1.0 / normals.variances[1];
                // Far above the peak, no gamma density has these derivatives.
                let tilt = (1.0 + normals.means[1] - l1.ln()) * precision;
                shape = (shape + tilt - 1.0).clamp(0.2 * (precision + self.docs), f64::MAX);
                rate = rate + precision / l1;
            }
            let half = (shape - 1.0 - rate * self.room) * 0.5;
            let root = half.mul_add(half, shape).sqrt();
            let next = half.if_positive(root + half, shape / (root - half));
            let free = 1.0 / (1.0 + next);
            let used = next * free;
            let curvature = (free * free).mul_add(shape, used * used);

            steps += 1;
            // Under a normal prior the density is less like a gamma, so one step lands less close.
            let slack = if self.borrowed.is_some() { 0.05 } else { 1.0 };
            let unsettled = (next - odds) * (next - odds) * curvature - next * odds * slack;
            if unsettled.greatest() <= 0.0 || steps == MOST_NEWTON_STEPS {
                let sd = 1.0 / curvature.sqrt();
                let second = next - shape;
                let third = second - 2.0 * (sums[1] - sums[2]) + precision;
                let skew = free * free * (free * third - 3.0 * used * second) - used * (free - used);
                return Peak { odds: next, sd, skew: (skew * sd * sd * sd).clamp(-1.0, 1.0) };
            }
            (odds, l1) = (next, used * self.room);
        }
    }

    /// The logarithm of the integral, and the means of [`Mass`].
    #[inline(always)]
    fn integrate<S: Simd>(&self, logit_of_p: Lanes<S>) -> (Lanes<S>, [Lanes<S>; 8]) {
        let odds_of_p = logit_of_p.exp();
        let q = 1.0 / (1.0 + odds_of_p);
        let p = odds_of_p * q;
        let peak = self.peak(p, q);

        let zero = p.splat(0.0);
        let (mut ln_first, mut total, mut sums) = (zero, zero, [zero; 6]);
        for (index, &(node, weight)) in self.rule.iter().enumerate() {
            // Bending the nodes by the skew makes a gamma density very nearly normal.
            let bend = peak.skew * (node / 6.0);
            let stretch = bend.mul_add(bend * 3.0 + 2.0, p.splat(1.0));
            let mut odds = peak.odds;
            if node != 0.0 {
                odds =
                    odds * (peak.sd * node * bend.mul_add(bend + 1.0, p.splat(1.0))).clamp(-25.0, 25.0).exp();
            }
            let slack = self.room / (1.0 + odds);
            let l1 = (odds * slack).clamp(1e-24, 1.0);
            let l2 = l1 + self.difference;
            let (ln_l1, inverse_l2) = (l1.ln(), 1.0 / l2);
            let coordinates = [logit_of_p, ln_l1, p.splat(self.logit_of_difference)];
            let prior = match self.prior {
                _ if self.borrowed.is_some() => 1.0 / (p * q * l1 * (self.difference * self.room)),
                Prior::LogUniform => inverse_l2 / (0.0 - ln_l1),
                Prior::Uniform => 1.0 / (slack + self.difference),
            };
            let mut ln_density = self.gaps.ln_product(slack * prior, p * l1, q * l2)
                + (ln_l1 * (self.docs + 1.0) - l1 * self.tokens);
            if let Some(normals) = &self.borrowed {
                ln_density = ln_density + normals.exponent(coordinates) + self.ln_borrowed_peak;
            }
            let mut mass = stretch * weight;
            if index == 0 {
                ln_first = ln_density;
            } else {
                mass = mass * (ln_density - ln_first).exp();
            }
            let strength = l2.ln() - ln_l1;
            let burstiness = q * inverse_l2 * strength * (self.difference * LOG2_E);
            total = total + mass;
            let [slow, fast] = match self.measure {
                Measure::Parameters => [l1, l2],
                Measure::Coordinates => [coordinates[1], coordinates[2]],
                Measure::Odds => [strength - logit_of_p, p.splat(self.difference)],
            };
            for (index, value) in [slow, fast, burstiness].into_iter().enumerate() {
                let weighted = mass * value;
                sums[2 * index] = sums[2 * index] + weighted;
                sums[2 * index + 1] = weighted.mul_add(value, sums[2 * index + 1]);
            }
        }

        let first = if self.measure == Measure::Parameters { p } else { logit_of_p };
        let (mut means, inverse) = ([first * first; 8], 1.0 / total);
        means[0] = first;
        for (mean, &sum) in means[2..].iter_mut().zip(&sums) {
            *mean = sum * inverse;
        }
        let scale = total * peak.sd * p * q * self.difference;
        (ln_first + self.tails.ln_product(scale, p, q), means)
    }
}

struct Masses<'a> {
    slice: &'a mut Slice,
    logits_of_p: &'a [f64],
    masses: &'a mut Vec<Mass>,
}

impl WithSimd for Masses<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { slice, logits_of_p, masses } = self;
        if std::mem::take(&mut slice.decays_are_stale) {
            slice.gaps.set_difference(simd, slice.difference);
            slice.tails.set_difference(simd, slice.difference);
        }
        for chunk in logits_of_p.chunks(LANES) {
            let mut logits = [chunk[0]; LANES];
            logits[..chunk.len()].copy_from_slice(chunk);
            let (ln, means) = slice.integrate(Lanes::new(simd, logits));
            let (ln, means) = (ln.to_array(), means.map(Lanes::to_array));
            masses.extend(
                (0..chunk.len()).map(|lane| Mass {
                    ln: ln[lane],
                    means: std::array::from_fn(|index| means[index][lane]),
                }),
            );
        }
    }
}
