//! Trying a test on random splits of a corpus, where every find is false.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::split::{Scratch, Split};
use super::{Error, Progress, Side, Test, Tester};
use crate::fdr::q_values;
use crate::random::{stream, subseed};

/// How a test fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    /// One for each level asked for.
    pub levels: Vec<Level>,
    /// Points `(share of p-values, the p-value at that share)`, ascending and densest among small shares. A
    /// test that holds its error rate has no p-value below its share.
    pub quantiles: Vec<(f64, f64)>,
    /// The number of units in each split's target and reference.
    pub units: [usize; 2],
}

/// A test's errors at one level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// The level.
    pub alpha: f64,
    /// The share of p-values at or below it; NaN if the test gave none.
    pub false_positive_rate: f64,
    /// The mean number of terms in a split with a q-value at or below it.
    pub discoveries: f64,
    /// The share of splits with any such term.
    pub splits_with_discoveries: f64,
}

/// How a corpus is split.
#[derive(Clone, Copy, Debug)]
pub struct Splitting {
    /// How many times.
    pub splits: usize,
    /// The share of the units on the target's side, which gets at least one.
    pub target_share: f64,
    /// The tests that run rounds take one term in so many, and other terms in each split. Their discoveries are
    /// scaled up to match.
    pub one_in: usize,
}

impl Tester<'_> {
    /// Runs each of `tests` on the same random splits. Progress counts each term once for each split.
    pub fn calibrate(
        &self,
        tests: &[Test],
        Splitting { splits, target_share, one_in }: Splitting,
        alphas: &[f64],
        progress: Progress,
    ) -> Result<Vec<Calibration>, Error> {
        tests.iter().try_for_each(|&test| self.check(test))?;
        let lengths = self.counts.lengths();
        let mut order: Vec<usize> = (0..lengths.len()).filter(|&unit| lengths[unit] > 0).collect();
        if order.len() < 2 {
            return Err(Error::TooFewUnits);
        }
        let drawn = ((order.len() as f64 * target_share).round() as usize).clamp(1, order.len() - 1);
        let step = |test: Test| if test.runs_rounds() { one_in } else { 1 };
        // For each test and split, the terms' p-values.
        let mut trials = vec![Vec::new(); tests.len()];
        for round in 0..splits {
            order.shuffle(&mut stream(subseed(self.seed, round as u64), 0));
            let mut sides = vec![Side::Reference; lengths.len()];
            order[..drawn].iter().for_each(|&unit| sides[unit] = Side::Target);
            let split = Split::new(lengths, &sides)?;
            let of_terms = self.each_term(progress, |term, scratch: &mut Scratch| {
                let gathered = split.gather(self, term, scratch);
                let p_value = |&test: &Test| match (term + round) % step(test) {
                    0 => {
                        split.ln_p(self, test, split.with_gaps(self, test, gathered, scratch), scratch).exp()
                    }
                    _ => f64::NAN,
                };
                Vec::from_iter(tests.iter().map(p_value))
            })?;
            for (test, trial) in trials.iter_mut().enumerate() {
                trial.push(Vec::from_iter(of_terms.iter().map(|own| own[test]).filter(|p| !p.is_nan())));
            }
        }
        let units = [drawn, order.len() - drawn];
        let sum_up = |(trial, &test): (Vec<Vec<f64>>, _)| Calibration::new(&trial, step(test), alphas, units);
        Ok(trials.into_par_iter().zip(tests).map(sum_up).collect())
    }
}

impl Calibration {
    /// From each split's p-values, which are of one term in `one_in`.
    fn new(splits: &[Vec<f64>], one_in: usize, alphas: &[f64], units: [usize; 2]) -> Self {
        // A p-value that equals alpha must not fail by a rounding error.
        let passing = |values: &[f64], alpha: f64| {
            values.iter().filter(|&&p| p <= alpha * (1.0 + 1e-12)).count() as f64
        };
        let q_values = Vec::from_iter(splits.iter().map(|p_values| q_values(p_values)));
        let mut pooled = splits.concat();
        pooled.sort_unstable_by(f64::total_cmp);
        let level = |&alpha: &f64| {
            let found = q_values.iter().map(|q_values| passing(q_values, alpha));
            Level {
                alpha,
                false_positive_rate: passing(&pooled, alpha) / pooled.len() as f64,
                discoveries: one_in as f64 * found.clone().sum::<f64>() / splits.len() as f64,
                splits_with_discoveries: found.filter(|&found| found > 0.0).count() as f64
                    / splits.len() as f64,
            }
        };
        Self { levels: alphas.iter().map(level).collect(), quantiles: quantiles(&pooled), units }
    }
}

/// Ranks that grow by a tenth each time, but by no more than a hundredth of the whole.
fn quantiles(sorted: &[f64]) -> Vec<(f64, f64)> {
    let size = sorted.len();
    let next = |&rank: &usize| (rank < size).then(|| (rank + (rank / 10).min(size / 100).max(1)).min(size));
    let ranks = std::iter::successors((size > 0).then_some(1), next);
    ranks.map(|rank| (rank as f64 / size as f64, sorted[rank - 1])).collect()
}
