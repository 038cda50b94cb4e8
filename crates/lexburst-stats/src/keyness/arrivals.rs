//! Lijffijt's inter-arrival tests: would a text built from the reference's gaps hold the term as often?

use rand::RngExt;
use rand_distr::{Distribution, Exp1, Gamma};

use super::moments::Moments;
use super::rounds::{Cumulants, Rounds, ln_p_of, out_of_reach};
use super::sample::Frequency;

/// The shapes that a fit may give. Equal gaps would give an infinite one.
const SHAPES: [f64; 2] = [0.05, 20.0];

/// Where each term occurs within its units.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    ends: Vec<usize>,
    offsets: Vec<u32>,
}

impl Positions {
    /// Adds the next term of the table of counts: each occurrence's offset from the start of its unit, in
    /// order of unit and then of offset.
    pub fn push_term(&mut self, offsets: impl IntoIterator<Item = u32>) {
        self.offsets.extend(offsets);
        self.ends.push(self.offsets.len());
    }

    pub(super) fn term(&self, term: usize) -> Option<&[u32]> {
        let start = term.checked_sub(1).map_or(Some(&0), |before| self.ends.get(before))?;
        Some(&self.offsets[*start..*self.ends.get(term)?])
    }
}

/// Turns ascending positions in a text of `length` tokens into the gaps that follow them, the last
/// wrapping round to the first. Occurrences that share a position are taken to be a token apart.
pub(super) fn wrap_into_gaps(positions: &mut [f64], length: f64) {
    let mut next = positions.first().map_or(0.0, |first| first + length);
    for position in positions.iter_mut().rev() {
        (*position, next) = ((next - *position).max(1.0), *position);
    }
}

/// The maximum-likelihood shape of a Weibull distribution; `None` for fewer than two gaps.
pub(super) fn weibull_shape(gaps: &[f64]) -> Option<f64> {
    if gaps.len() < 2 {
        return None;
    }
    let longest = gaps.iter().copied().fold(0.0, f64::max);
    let logs: Vec<f64> = gaps.iter().map(|gap| (gap / longest).ln()).collect();
    let [mean_log, log_variance, ..] = logs.iter().copied().collect::<Moments>().central();
    let mut shape = (std::f64::consts::PI / (6.0 * log_variance).sqrt()).clamp(SHAPES[0], SHAPES[1]);
    for _ in 0..50 {
        let mut tilted = Moments::default();
        logs.iter().for_each(|&log| tilted += Moments::of(log).weighted((shape * log).exp()));
        let [mean, variance, ..] = tilted.central();
        let step = (1.0 / shape + mean_log - mean) / (variance + 1.0 / (shape * shape));
        let before = shape;
        shape = (shape + step).max(shape / 2.0).clamp(SHAPES[0], SHAPES[1]);
        if (shape - before).abs() < 1e-4 * shape {
            break;
        }
    }
    Some(shape)
}

/// ln p with gaps drawn from `gaps` themselves.
pub(super) fn ln_empirical(target: Frequency, gaps: &[f64], rounds: Rounds) -> f64 {
    let mut powers = [0.0; 6];
    for gap in gaps {
        powers.iter_mut().fold(1.0, |power, sum| {
            *sum += power;
            power * gap
        });
    }
    if let Some(chance) = without_rounds(target, powers, || gaps) {
        return ln_p_of(chance);
    }
    let ends: Vec<f64> = gaps
        .iter()
        .scan(0.0, |end, gap| {
            *end += gap;
            Some(*end)
        })
        .collect();
    ln_p_of(rounds.hit_rate(|random| {
        // Starting at a random token of the reference picks a gap in proportion to its length.
        let start = (random.random::<f64>() * powers[1]).floor();
        let first = ends[ends.partition_point(|&end| end <= start).min(ends.len() - 1)] - start;
        fits(target, first, || gaps[random.random_range(0..gaps.len() as u32) as usize])
    }))
}

/// ln p with gaps drawn from the Weibull distribution of this shape whose mean is `1 / rate`.
pub(super) fn ln_weibull(target: Frequency, rate: f64, shape: f64, rounds: Rounds) -> f64 {
    let exponent = 1.0 / shape;
    let scale = 1.0 / (rate * libm::tgamma(1.0 + exponent));
    let powers = std::array::from_fn(|n| scale.powi(n as i32) * libm::tgamma(1.0 + n as f64 * exponent));
    // Rounding each gap down to a quantile can only make a hit likelier, so the bound still holds.
    let shortened =
        || -> [f64; 64] { std::array::from_fn(|n| scale * (-(1.0 - n as f64 / 64.0).ln()).powf(exponent)) };
    if let Some(chance) = without_rounds(target, powers, shortened) {
        return ln_p_of(chance);
    }
    let by_length = Gamma::new(1.0 + exponent, 1.0).expect("a positive shape");
    ln_p_of(rounds.hit_rate(|random| {
        let first = scale * f64::powf(by_length.sample(random), exponent) * random.random::<f64>();
        fits(target, first, || scale * f64::from(f32::powf(Exp1.sample(random), exponent as f32)))
    }))
}

/// Whether the target's count fits into its length, the first occurrence coming at `first`.
fn fits(target: Frequency, first: f64, mut gap: impl FnMut() -> f64) -> bool {
    let mut position = first;
    for _ in 1..target.count as u64 {
        if position > target.tokens {
            break;
        }
        position += gap();
    }
    position <= target.tokens
}

/// The chance of a hit, where it can be had from the gaps' power sums or bounded through `gaps`.
fn without_rounds<G: AsRef<[f64]>>(
    target: Frequency,
    powers: [f64; 6],
    gaps: impl FnOnce() -> G,
) -> Option<f64> {
    let gap = Moments(std::array::from_fn(|n| powers[n]));
    let wait = Moments(std::array::from_fn(|n| powers[n + 1] / (n + 1) as f64));
    let later = target.count - 1.0;
    let last = Cumulants::of_sum(wait, 1.0) + Cumulants::of_sum(gap, later);
    // A few observed gaps make a lumpy sum, whatever its cumulants.
    last.at_most(target.tokens).filter(|_| later >= 10.0).or_else(|| {
        let hopeless = last.mean() > target.tokens && later >= 5.0 && {
            let gaps = gaps();
            let gaps = gaps.as_ref();
            out_of_reach(0.25 * later / target.tokens, |slope| {
                let mean = gaps.iter().map(|gap| (-slope * gap).exp()).sum::<f64>() / gaps.len() as f64;
                slope * target.tokens + later * mean.ln()
            })
        };
        hopeless.then_some(0.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::stream;

    #[test]
    fn gaps_wrap_round_the_end() {
        let mut positions = [14.0, 43.0, 52.0, 91.0];
        wrap_into_gaps(&mut positions, 106.0);
        assert_eq!(positions, [29.0, 9.0, 39.0, 29.0]);
    }

    #[test]
    fn shape_agrees_with_scipy() {
        let shape = weibull_shape(&[1.0, 2.0, 2.0, 7.0, 30.0, 400.0, 1200.0]).unwrap();
        assert!((shape - 0.38879).abs() < 1e-4, "{shape}");
        assert_eq!(weibull_shape(&[5.0, 5.0]), Some(SHAPES[1]));
        assert_eq!(weibull_shape(&[5.0]), None);
    }

    #[test]
    fn weibull_thresholds_are_those_lijffijt_published() {
        for (rate, shape, published) in [(0.022, 1.01, 61), (0.009, 0.93, 30)] {
            let significant = |&count: &u32| {
                let text = Frequency { count: f64::from(count), tokens: 2000.0 };
                ln_weibull(text, rate, shape, Rounds { random: stream(1, 0), level: 0.0 }).exp() <= 0.01
            };
            assert_eq!((1..100).find(significant), Some(published));
        }
    }
}
