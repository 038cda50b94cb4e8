//! Turns scores into probabilities. Fit these to scores of rows that the model did not learn from.
//!
//! Targets are softened as Platt proposed, as if one more row had been right and one wrong, so that a few
//! rows without an error do not give certainty.

use serde::{Deserialize, Serialize};

use super::{Scores, best};

const MOST_STEPS: usize = 100;
/// The least and the greatest scale of a softmax.
const SCALES: [f64; 2] = [1e-7, 2e4];

/// Probabilities of classes that exclude one another, in proportion to `exp(scale * score)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Softmax {
    /// The inverse of the temperature. It is positive, so the classes keep their order.
    pub scale: f64,
}

impl Softmax {
    /// The scale under which the true class of each row is likeliest.
    pub fn fit(scores: &Scores, truth: &[u32]) -> Self {
        let doubt =
            (scores.classes as f64 / (scores.classes as f64 - 1.0).max(1.0)) / (truth.len() as f64 + 2.0);
        let target = |(row, &class): (&[f32], &u32)| {
            let mean = row.iter().map(|&score| f64::from(score)).sum::<f64>() / row.len() as f64;
            (1.0 - doubt) * f64::from(row[class as usize]) + doubt * mean
        };
        let wanted: f64 = scores.iter().zip(truth).map(target).sum();
        // The expected score rises with the scale, at the rate of its variance, and equals the targets' at the
        // optimum. Newton's steps are kept within what is known of that.
        let (mut scale, [mut low, mut high]) = (1.0, SCALES);
        for _ in 0..MOST_STEPS {
            let (mut excess, mut slope) = (-wanted, 0.0);
            for row in scores.iter() {
                let (top, mut sums) = (row[best(row)], [0.0; 3]);
                for below in row.iter().map(|&score| f64::from(score - top)) {
                    let share = (scale * below).exp();
                    sums = [sums[0] + share, sums[1] + share * below, sums[2] + share * below * below];
                }
                let mean = sums[1] / sums[0];
                (excess, slope) = (excess + f64::from(top) + mean, slope + sums[2] / sums[0] - mean * mean);
            }
            *(if excess < 0.0 { &mut low } else { &mut high }) = scale;
            let newtons = Some(scale - excess / slope).filter(|next| (low..=high).contains(next));
            let before = std::mem::replace(&mut scale, newtons.unwrap_or((low * high).sqrt()));
            if (scale / before - 1.0).abs() < 1e-3 {
                break;
            }
        }
        Self { scale }
    }

    /// The probability of each class, from a row's scores.
    pub fn probabilities(self, scores: &[f32]) -> Vec<f64> {
        let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let mut shares =
            Vec::from_iter(scores.iter().map(|&score| (self.scale * f64::from(score - top)).exp()));
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        shares
    }
}

/// The probability of yes, as a logistic function of a score (Platt scaling).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sigmoid {
    /// What a unit of score adds to the log odds.
    pub slope: f64,
    /// The log odds at a score of 0.
    pub intercept: f64,
}

impl Sigmoid {
    /// The likeliest curve for these scores and answers.
    pub fn fit(examples: &[(f32, bool)]) -> Self {
        let yes = examples.iter().filter(|example| example.1).count() as f64;
        let no = examples.len() as f64 - yes;
        let targets = [1.0 / (no + 2.0), (yes + 1.0) / (yes + 2.0)];
        let points = || examples.iter().map(|&(score, answer)| (score, targets[usize::from(answer)]));
        let loss = |curve: Self| -> f64 {
            let of_point = |(score, target): (f32, f64)| {
                let odds = curve.log_odds(score);
                odds.max(0.0) + (-odds.abs()).exp().ln_1p() - target * odds
            };
            points().map(of_point).sum()
        };
        let mut curve = Self { slope: 0.0, intercept: ((yes + 1.0) / (no + 1.0)).ln() };
        let mut least = loss(curve);
        for _ in 0..MOST_STEPS {
            let ([mut ga, mut gb, mut ab], [mut aa, mut bb]) = ([0.0; 3], [1e-9; 2]);
            for (score, target) in points() {
                let (p, x) = (curve.probability(score), f64::from(score));
                let (error, spread) = (p - target, p * (1.0 - p));
                (ga, gb) = (ga + error * x, gb + error);
                (aa, ab, bb) = (aa + spread * x * x, ab + spread * x, bb + spread);
            }
            let determinant = aa * bb - ab * ab;
            let step = [(bb * ga - ab * gb) / determinant, (aa * gb - ab * ga) / determinant];
            if step[0] * ga + step[1] * gb < 1e-6 {
                break;
            }
            // Newton's step, halved until it helps.
            let trials = (0..20).map(|halvings| 0.5f64.powi(halvings)).map(|share| Self {
                slope: curve.slope - share * step[0],
                intercept: curve.intercept - share * step[1],
            });
            match trials.map(|trial| (trial, loss(trial))).find(|&(_, loss)| loss < least) {
                Some(better) => (curve, least) = better,
                None => break,
            }
        }
        curve
    }

    /// The log odds of yes.
    pub fn log_odds(self, score: f32) -> f64 {
        self.slope * f64::from(score) + self.intercept
    }

    /// The probability of yes.
    pub fn probability(self, score: f32) -> f64 {
        1.0 / (1.0 + (-self.log_odds(score)).exp())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    #[test]
    fn both_recover_the_curve_that_made_the_answers() {
        let mut random = stream(1, 0);
        let mut example = |curve: Sigmoid| {
            let score = random.random_range(-2.0..2.0);
            (score, random.random_bool(curve.probability(score)))
        };
        let found = Sigmoid::fit(&Vec::from_iter(
            (0..20_000).map(|_| example(Sigmoid { slope: 3.0, intercept: -1.0 })),
        ));
        assert!((found.slope - 3.0).abs() < 0.15 && (found.intercept + 1.0).abs() < 0.1, "{found:?}");

        let examples = Vec::from_iter((0..20_000).map(|_| example(Sigmoid { slope: 2.0, intercept: 0.0 })));
        let scores =
            Scores { classes: 2, values: examples.iter().flat_map(|example| [0.0, example.0]).collect() };
        let found =
            Softmax::fit(&scores, &Vec::from_iter(examples.iter().map(|example| u32::from(example.1))));
        assert!((found.scale - 2.0).abs() < 0.1, "{found:?}");
    }

    #[test]
    fn a_few_right_answers_give_no_certainty() {
        let scores = Scores { classes: 2, values: [1.0, 0.0].repeat(8) };
        let sure = Softmax::fit(&scores, &[0; 8]).probabilities(&[1.0, 0.0])[0];
        assert!((sure - 0.9).abs() < 1e-3, "{sure}");
    }
}
