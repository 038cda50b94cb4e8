//! The naive Bayes models that are linear. Each equals scikit-learn's of the same name; where classes do not
//! exclude one another, a score is the log odds of the class against the rest.

use rayon::prelude::*;

use super::{Classes, Linear};
use crate::sparse::Csr;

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
    /// The model in which every column's sum in every class has `smoothing` added.
    pub fn train(self, rows: &Csr<f32>, classes: &Classes, smoothing: f64) -> Linear {
        let mut totals = Vec::new();
        if self == Self::Complement || !classes.exclusive {
            totals = classes.with_everything().sums(classes.count(), rows, f64::from);
        }
        let one = |class: usize| {
            let (sums, members) = (classes.sums(class, rows, f64::from), classes.members[class].len());
            let side = |sums: &[f64], members| self.side(sums, members, classes, smoothing);
            if totals.is_empty() {
                return side(&sums, members);
            }
            let others = Vec::from_iter(totals.iter().zip(&sums).map(|(all, own)| (all - own).max(0.0)));
            let (against, against_bias) = side(&others, classes.rows - members);
            let (mut weights, bias) =
                if classes.exclusive { (vec![0.0; sums.len()], 0.0) } else { side(&sums, members) };
            weights.iter_mut().zip(against).for_each(|(weight, against)| *weight -= against);
            (weights, bias - against_bias)
        };
        Linear::of_classes(&(0..classes.count()).into_par_iter().map(one).collect::<Vec<_>>())
    }

    /// The log probability of a row, as weights and a bias, under some `members` with these `sums`.
    fn side(self, sums: &[f64], members: usize, classes: &Classes, smoothing: f64) -> (Vec<f32>, f32) {
        // Most terms are missing from most classes, and share one logarithm.
        fn each<T: Copy>(sums: &[f64], of: impl Fn(f64) -> T) -> impl Iterator<Item = T> {
            let of_zero = of(0.0);
            sums.iter().map(move |&sum| if sum == 0.0 { of_zero } else { of(sum) })
        }
        let mut bias = if self == Self::Complement { 0.0 } else { classes.log_prior(members) };
        let weights = if self == Self::Bernoulli {
            let absent = |sum| members as f64 - sum + smoothing;
            bias += each(sums, |sum| (absent(sum) / (members as f64 + 2.0 * smoothing)).ln()).sum::<f64>();
            each(sums, |sum| ((sum + smoothing) / absent(sum)).ln() as f32).collect()
        } else {
            let total = sums.iter().sum::<f64>() + smoothing * sums.len() as f64;
            each(sums, |sum| ((sum + smoothing) / total).ln() as f32).collect()
        };
        (weights, bias as f32)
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
                bayes.train(&matrix(&rows), &classes, 1.0).scores(&matrix(std::slice::from_ref(&new))).values
            };
            assert!(scores(true).iter().zip(expected).all(|(a, b)| (a - b.ln()).abs() < 1e-4), "{bayes:?}");
            assert!((scores(false)[0] - (expected[0] / expected[1]).ln()).abs() < 1e-4, "{bayes:?}");
        }
    }
}
