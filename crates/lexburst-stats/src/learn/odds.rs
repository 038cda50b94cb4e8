//! The probabilities of a classifier, and the share of each in a blend of two, learnt from held-out scores.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Classes, Scores, Sigmoid, Softmax};

/// A class with at least this many held-out rows on each side has a curve of its own.
const OWN_CURVE: usize = 10;
/// The share of the second classifier in a blend is a multiple of one over this.
const BLEND_STEPS: u32 = 8;

/// Turns a row's scores into probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Odds {
    /// One class a row. Scores are first divided by their spread in the row, which grows with a document's
    /// length more than the chance of being right does.
    Exclusive {
        /// The mean variance of a row's scores.
        variance: f32,
        /// What the divided scores mean.
        softmax: Softmax,
    },
    /// A curve for each class.
    Independent(Vec<Sigmoid>),
}

impl Odds {
    /// Fits to scores of rows that were not learnt from.
    pub fn fit(scores: &Scores, truth: &Classes) -> Self {
        if truth.exclusive {
            let variance = mean_variance(scores);
            let values = scores.iter().flat_map(|row| evened(row, variance)).collect();
            let softmax = Softmax::fit(&Scores { classes: scores.classes, values }, &class_of_rows(truth));
            return Self::Exclusive { variance, softmax };
        }
        let examples = |class: usize| {
            scores.iter().enumerate().map(move |(row, own)| (own[class], truth.has(row, class)))
        };
        let is_common = |class: usize| {
            (OWN_CURVE..=truth.rows.saturating_sub(OWN_CURVE)).contains(&truth.members[class].len())
        };
        let (shared, own): (Sigmoid, Vec<_>) = rayon::join(
            || Sigmoid::fit(&Vec::from_iter((0..truth.count()).flat_map(examples))),
            || {
                let classes = (0..truth.count()).into_par_iter();
                classes
                    .map(|class| is_common(class).then(|| Sigmoid::fit(&Vec::from_iter(examples(class)))))
                    .collect()
            },
        );
        Self::Independent(own.into_iter().map(|curve| curve.unwrap_or(shared)).collect())
    }

    /// The probability of each class.
    pub fn probabilities(&self, scores: &[f32]) -> Vec<f64> {
        match self {
            Self::Exclusive { variance, softmax } => softmax.probabilities(&evened(scores, *variance)),
            Self::Independent(curves) => {
                curves.iter().zip(scores).map(|(curve, &s)| curve.probability(s)).collect()
            }
        }
    }
}

/// The blend of two classifiers of exclusive classes under which held-out rows are likeliest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// The part that the second has, when both have the same spread.
    pub share: f32,
    /// What the scores of each are multiplied by.
    factors: [f32; 2],
}

impl Blend {
    /// The first classifier alone.
    pub const FIRST: Self = Self { share: 0.0, factors: [1.0, 0.0] };

    /// Fits to the two classifiers' scores of rows that they did not learn from.
    pub fn fit(first: &Scores, second: &Scores, truth: &Classes) -> Self {
        let (spreads, actual) =
            ([first, second].map(|scores| mean_variance(scores).sqrt()), class_of_rows(truth));
        let trial = |step: u32| {
            let share = step as f32 / BLEND_STEPS as f32;
            let blend = Self { share, factors: [(1.0 - share) / spreads[0], share / spreads[1]] };
            let mut scores = first.clone();
            blend.mix(&mut scores.values, &second.values);
            let odds = Odds::fit(&scores, truth);
            let losses =
                scores.iter().zip(&actual).map(|(row, &class)| -odds.probabilities(row)[class as usize].ln());
            (losses.sum::<f64>(), blend)
        };
        let trials: Vec<_> = (0..BLEND_STEPS).into_par_iter().map(trial).collect();
        trials.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Self::FIRST, |(_, blend)| blend)
    }

    /// Replaces the first's scores, weights or biases with the blend's.
    pub fn mix(self, first: &mut [f32], second: &[f32]) {
        first.iter_mut().zip(second).for_each(|(a, b)| *a = self.factors[0] * *a + self.factors[1] * b);
    }
}

fn class_of_rows(truth: &Classes) -> Vec<u32> {
    let mut classes = vec![0; truth.rows];
    (0..)
        .zip(&truth.members)
        .for_each(|(class, rows)| rows.iter().for_each(|&row| classes[row as usize] = class));
    classes
}

fn mean_and_variance(row: &[f32]) -> (f32, f32) {
    let mean = row.iter().sum::<f32>() / row.len() as f32;
    (mean, row.iter().map(|score| (score - mean).powi(2)).sum::<f32>() / row.len() as f32)
}

fn mean_variance(scores: &Scores) -> f32 {
    let sum: f64 = scores.iter().map(|row| f64::from(mean_and_variance(row).1)).sum();
    if sum > 0.0 { (sum / scores.iter().len() as f64) as f32 } else { 1.0 }
}

/// With two classes the spread is all that a row says, so its own counts for more the more classes there are.
fn evened(row: &[f32], usual_variance: f32) -> Vec<f32> {
    let ((mean, variance), usual_share) = (mean_and_variance(row), (2.0 / row.len() as f32).min(1.0));
    let spread = (usual_share * usual_variance + (1.0 - usual_share) * variance).sqrt();
    row.iter().map(|score| (score - mean) / spread).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    #[test]
    fn a_blend_follows_the_better_classifier_whatever_its_scale() {
        let actual = Vec::from_iter((0..1500).map(|row| [row % 3]));
        let truth = Classes::new(3, true, actual.iter().map(|class| &class[..]));
        let noisy = |item, signal: f32, scale: f32| {
            let mut random = stream(1, item);
            let hits = actual.iter().flat_map(|class| (0..3).map(move |other| f32::from(class[0] == other)));
            Scores {
                classes: 3,
                values: hits.map(|hit| scale * (signal * hit + random.random::<f32>())).collect(),
            }
        };
        let share = |signal| Blend::fit(&noisy(0, 0.4, 1.0), &noisy(1, signal, 100.0), &truth).share;
        assert_eq!((share(0.0), share(0.4)), (0.0, 0.5));
    }
}
