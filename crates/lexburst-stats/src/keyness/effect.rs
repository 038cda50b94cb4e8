//! How much commoner a term is in the target, with an interval that respects the units.
//!
//! Each side's count gets gamma limits, as for a weighted sum of Poisson counts (Fay and Feuer), with the
//! weight estimated from how the units differ. The two sides' distances to their limits add in squares.

use std::f64::consts::LN_2;

use super::sample::{Frequency, Usage};
use super::{chunks, list};

/// The normal 97.5 % point.
const Z: f64 = 1.959_963_984_540_054;

/// The log ratio of the pooled rates.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Effect {
    /// log2 of the target's rate over the reference's. Where a side lacks the term, one occurrence is first
    /// shared between the sides in proportion to their tokens.
    pub log_ratio: f64,
    /// The 95 % interval; `None` where a side has one unit, or the term is on neither side.
    pub interval: Option<[f64; 2]>,
}

/// Between two sides that have so many `units`.
pub(super) fn between(sides: [Frequency; 2], units: [usize; 2], spreads: [Spread; 2]) -> Effect {
    let (counts, ln_ratio) = smoothed(sides);
    let estimable = units.iter().all(|&units| units > 1) && sides.iter().any(|side| side.count > 0.0);
    let interval = estimable.then(|| {
        // A side that saw little of the term may have missed the bursts that the other side saw.
        let burst = spreads[0].burst.max(spreads[1].burst);
        let [target, reference] = [0, 1].map(|side| spreads[side].reach(counts[side], burst));
        [ln_ratio - target[0].hypot(reference[1]), ln_ratio + target[1].hypot(reference[0])]
    });
    in_bits(ln_ratio, interval)
}

/// Against a list, whose texts are taken to differ as the target's units do.
pub(super) fn against_list(target: Usage, reference: Frequency) -> Effect {
    let (counts, ln_ratio) = smoothed([target.frequency(), reference]);
    let interval = (target.sample.units > 1 && target.count + reference.count > 0.0).then(|| {
        let spread = Spread::new(target);
        let unseen = list::unseen_burst(target, target.frequency().rate());
        let [down, up] = spread.reach(counts[0], spread.burst.max(unseen));
        let (count, burst) = (reference.count, list::listed_burst(target, reference.rate()));
        let listed = Spread { count, variance: count * burst, burst }.reach(counts[1], burst);
        [ln_ratio - down.hypot(listed[1]), ln_ratio + up.hypot(listed[0])]
    });
    in_bits(ln_ratio, interval)
}

/// The variance of a side's count per occurrence: about the size of a burst, and at least 1.
pub(super) fn burst(side: Usage) -> f64 {
    Spread::new(side).burst
}

fn in_bits(ln_ratio: f64, interval: Option<[f64; 2]>) -> Effect {
    Effect { log_ratio: ln_ratio / LN_2, interval: interval.map(|ends| ends.map(|end| end / LN_2)) }
}

/// The counts, made positive, and ln of the ratio of their rates.
fn smoothed(sides: [Frequency; 2]) -> ([f64; 2], f64) {
    let lacking = sides.iter().any(|side| side.count == 0.0);
    let added = if lacking { 1.0 / (sides[0].tokens + sides[1].tokens) } else { 0.0 };
    let counts = sides.map(|side| side.count + added * side.tokens);
    (counts, (counts[0] * sides[1].tokens / (counts[1] * sides[0].tokens)).ln())
}

/// How uncertain one side's count is.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    count: f64,
    /// The count's variance, widened for the number of units it was estimated from.
    variance: f64,
    /// Variance per occurrence: about the size of a burst.
    burst: f64,
}

impl Spread {
    const ABSENT: Self = Self { count: 0.0, variance: 0.0, burst: 1.0 };

    pub fn new(side: Usage) -> Self {
        let (rate, tokens) = (side.frequency().rate(), side.sample.tokens);
        // Start as if no unit held the term, then correct for those that do.
        let corrections = side.cells.iter().map(|cell| {
            cell.count * (cell.count - 2.0 * rate * cell.length) * tokens / (tokens - cell.length)
        });
        let variance = rate * rate * side.sample.leveraged_squares + corrections.sum::<f64>();
        let spread = Self::of(side.count, variance, side.sample.t_quantile);
        Self { variance: spread.variance.max(side.count + chunks::drift(side)), ..spread }
    }

    /// `variance` is the sum of the units' squared residuals, each over the share of tokens outside its unit.
    pub fn of(count: f64, variance: f64, t_quantile: f64) -> Self {
        if count == 0.0 {
            return Self::ABSENT;
        }
        Self {
            count,
            variance: (variance * (t_quantile / Z).powi(2)).max(count),
            burst: (variance / count).max(1.0),
        }
    }

    /// How far the limits lie below and above `centre`, in natural logarithms.
    fn reach(self, centre: f64, burst: f64) -> [f64; 2] {
        let shape = (self.count * self.count / self.variance).max(0.5);
        let (mean, variance) = (self.count + burst, self.variance + burst * burst);
        let upper = mean * relative_gamma_quantile((mean * mean / variance).max(0.5), Z);
        // The cube-root formula fails for small shapes, where the first term of the series is close.
        let small = || ((0.025_f64.ln() + libm::lgamma(shape + 1.0)) / shape).exp() / shape;
        let lower = relative_gamma_quantile(shape, -Z).max(if shape < 2.0 { small() } else { 0.0 });
        [-lower.ln(), (upper / centre).ln()]
    }
}

/// A gamma distribution's quantile over its mean, by Wilson and Hilferty's cube root.
fn relative_gamma_quantile(shape: f64, z: f64) -> f64 {
    let variance = 1.0 / (9.0 * shape);
    (1.0 - variance + z * variance.sqrt()).powi(3)
}
