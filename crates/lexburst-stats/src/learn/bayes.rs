//! The naive Bayes models that are linear. Each equals scikit-learn's of the same name; where classes do not
//! exclude one another, a score is the log odds of the class against the rest.

use std::ops::Range;

use rayon::prelude::*;

use super::{Classes, GoOn, Linear};
use crate::sparse::Csr;
use crate::vectors::zeros;

/// A kind of naive Bayes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bayes {
    /// Each column is present or absent. Every stored value must be 1.
    Bernoulli,
    /// A row is a bag of draws from its class.
    Multinomial,
    /// A row belongs to the class whose complement suits it least (Rennie and others, 2003).
    Complement,
}

impl Bayes {
    /// The model in which every column's sum in every class has `smoothing` added; `None` if told to stop.
    pub fn train(self, rows: &Csr<f32>, classes: &Classes, smoothing: f64, go_on: GoOn) -> Option<Linear> {
        // Most terms are missing from most classes, and their logarithms are found once for all.
        let with_log = |sum: f64| (sum, (sum + smoothing).ln());
        let mut totals = Vec::new();
        if self == Self::Complement || !classes.exclusive {
            let mut sums: Vec<f64> = zeros(rows.width());
            rows.iter()
                .for_each(|row| row.iter().for_each(|(column, value)| sums[column] += f64::from(value)));
            totals.par_extend(sums.into_par_iter().map(with_log));
        }
        let (zero, total) = (with_log(0.0), totals.iter().map(|total| total.0).sum::<f64>());
        Linear::of_parts(rows.width(), classes.count(), 1, |Range { start: class, .. }| {
            let (sums, members) = (classes.sums(class, rows, f64::from), classes.members[class].len());
            let (inside, mut weights, mut bias) = (sums.iter().sum::<f64>(), zeros(sums.len()), 0.0);
            let side = |members, total| Side { bayes: self, members, total, smoothing, classes };
            if self != Self::Complement || !classes.exclusive {
                let own = sums.iter().map(|&sum| if sum == 0.0 { zero } else { with_log(sum) });
                bias += side(members, inside).add(own, 1.0, &mut weights);
            }
            if self == Self::Complement || !classes.exclusive {
                let rest = |(&all, &own): (&(f64, f64), &f64)| {
                    if own == 0.0 { all } else { with_log((all.0 - own).max(0.0)) }
                };
                let others = side(classes.rows - members, (total - inside).max(0.0));
                bias -= others.add(totals.iter().zip(&sums).map(rest), -1.0, &mut weights);
            }
            go_on().then(|| Linear { weights, biases: vec![bias as f32] })
        })
    }
}

/// The rows of a class, or those outside it.
struct Side<'a> {
    bayes: Bayes,
    members: usize,
    /// The sum of all their cells.
    total: f64,
    smoothing: f64,
    classes: &'a Classes,
}

impl Side<'_> {
    /// Adds a multiple of the weights that give the log probability of a row, and returns their bias. Each
    /// column's sum comes with the logarithm of its smoothed value.
    fn add(&self, sums: impl Iterator<Item = (f64, f64)>, times: f64, weights: &mut [f32]) -> f64 {
        let Self { bayes, members, total, smoothing, classes } = *self;
        let mut bias = if bayes == Bayes::Complement { 0.0 } else { classes.log_prior(members) };
        if bayes == Bayes::Bernoulli {
            let absent = |sum: f64| (members as f64 - sum + smoothing).ln();
            let (from_all, whole) = (absent(0.0), absent(-smoothing));
            for (weight, (sum, log)) in weights.iter_mut().zip(sums) {
                let absent = if sum == 0.0 { from_all } else { absent(sum) };
                *weight += (times * (log - absent)) as f32;
                bias += absent - whole;
            }
        } else {
            let whole = (total + smoothing * weights.len() as f64).ln();
            weights
                .iter_mut()
                .zip(sums)
                .for_each(|(weight, (_, log))| *weight += (times * (log - whole)) as f32);
        }
        bias
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The worked example of Manning, Raghavan and Schütze's chapter 13: three documents about China, one not.
    #[test]
    fn scores_match_the_textbook_example() {
        let rows = [vec![(0, 2.0), (1, 1.0)], vec![(0, 2.0), (2, 1.0)], vec![(0, 1.0), (3, 1.0)]];
        let rows = Vec::from_iter(rows.into_iter().chain([vec![(0, 1.0), (4, 1.0), (5, 1.0)]]));
        let new = vec![(0, 3.0), (4, 1.0), (5, 1.0)];
        let (china, other) = ((3.0f32 / 7.0).powi(3) / 196.0, (2.0f32 / 9.0).powi(5));
        let present = [0.75 * 0.8 * 0.04 * 0.6f32.powi(3), 0.25 * (2.0f32 / 3.0).powi(6)];
        for (bayes, expected) in [
            (Bayes::Multinomial, [0.75 * china, 0.25 * other]),
            (Bayes::Complement, [1.0 / other, 1.0 / china]),
            (Bayes::Bernoulli, present),
        ] {
            let cell =
                |(column, value): (u32, f32)| (column, if bayes == Bayes::Bernoulli { 1.0 } else { value });
            let matrix =
                |rows: &[Vec<_>]| Csr::from_rows(6, rows.iter().map(|row| row.iter().copied().map(cell)));
            let scores = |exclusive| {
                let classes = Classes::new(2, exclusive, [&[0][..], &[0], &[0], &[1]]);
                bayes
                    .train(&matrix(&rows), &classes, 1.0, &|| true)
                    .unwrap()
                    .scores(&matrix(std::slice::from_ref(&new)))
                    .values
            };
            assert!(scores(true).iter().zip(expected).all(|(a, b)| (a - b.ln()).abs() < 1e-4), "{bayes:?}");
            assert!((scores(false)[0] - (expected[0] / expected[1]).ln()).abs() < 1e-4, "{bayes:?}");
        }
    }
}
