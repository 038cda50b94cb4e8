//! The Dirichlet compound multinomial: each document draws its own word probabilities from its class, so that
//! a word once used is likelier to be used again (Madsen, Kauchak and Elkan, 2005).

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Classes, GoOn, Linear, Scores};
use crate::sparse::Csr;

const MOST_ROUNDS: usize = 200;
const TOLERANCE: f64 = 1e-3;
/// Up to this count, a rising product is quicker than two log gammas.
const SHORT: u32 = 8;

/// A Dirichlet distribution for each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dcm {
    /// The logarithm of each parameter, with the log priors as biases.
    logs: Linear,
    /// The sum of each class's parameters. The smaller, the burstier.
    precisions: Vec<f64>,
}

impl Dcm {
    /// Fits each class at one step; `None` if told to stop. Every term is given `smoothing` more documents.
    pub fn train(counts: &Csr<u32>, classes: &Classes, smoothing: f64, go_on: GoOn) -> Option<Self> {
        let precisions = Vec::from_iter((0..classes.count()).map(|_| OnceLock::new()));
        let logs = Linear::of_parts(counts.width(), classes.count(), 1, |Range { start: class, .. }| {
            let parameters = estimate(counts, classes, class, smoothing);
            precisions[class].get_or_init(|| parameters.iter().sum::<f64>());
            let weights = parameters.iter().map(|parameter| parameter.ln() as f32).collect();
            let prior = classes.log_prior(classes.members[class].len()) as f32;
            go_on().then(|| Linear { weights, biases: vec![prior] })
        })?;
        Some(Self {
            logs,
            precisions: precisions.into_iter().map(OnceLock::into_inner).collect::<Option<_>>()?,
        })
    }

    /// The log probability of each row's words, in their order, and of the class.
    pub fn scores(&self, counts: &Csr<u32>) -> Scores {
        Scores::build(counts.rows(), self.precisions.len(), |row, scores| {
            let row = counts.row(row);
            let length: f64 = row.values.iter().map(|&count| f64::from(count)).sum();
            let start = |(&precision, &prior)| {
                f64::from(prior) + libm::lgamma(precision) - libm::lgamma(precision + length)
            };
            let mut sums = Vec::from_iter(self.precisions.iter().zip(&self.logs.biases).map(start));
            for (column, count) in row.iter() {
                for (sum, &log) in sums.iter_mut().zip(self.logs.column(column)) {
                    *sum +=
                        f64::from(log) + if count > 1 { repeats(f64::from(log.exp()), count) } else { 0.0 };
                }
            }
            scores.iter_mut().zip(sums).for_each(|(score, sum)| *score = sum as f32);
        })
    }

    /// For each class, the log probability that a document starts with a column's term.
    pub fn log_shares(&self, column: usize) -> Vec<f32> {
        self.logs
            .column(column)
            .iter()
            .zip(&self.precisions)
            .map(|(log, sum)| log - sum.ln() as f32)
            .collect()
    }

    /// Whether it has this many columns and classes.
    pub fn has_shape(&self, width: usize, classes: usize) -> bool {
        self.logs.has_shape(width, classes) && self.precisions.len() == classes
    }
}

/// `ln((a + 1) (a + 2) ... (a + count - 1))`.
fn repeats(a: f64, count: u32) -> f64 {
    match count {
        ..=SHORT => (1..count).map(|n| a + f64::from(n)).product::<f64>().ln(),
        _ => libm::lgamma(a + f64::from(count)) - libm::lgamma(a + 1.0),
    }
}

/// For 1, 2 and so on, how many of `counts` are greater. Every difference of digammas is a sum over these.
fn exceeding(counts: impl Iterator<Item = usize> + Clone) -> Vec<f64> {
    let mut greater = vec![0.0; counts.clone().max().unwrap_or(0).saturating_sub(1)];
    counts.filter(|&count| count > 1).for_each(|count| greater[count - 2] += 1.0);
    (1..greater.len()).rev().for_each(|at| greater[at - 1] += greater[at]);
    greater
}

/// How many of the draws beyond the first of each document are expected to be fresh ones, with parameter `a`.
fn fresh(a: f64, exceeding: &[f64]) -> f64 {
    exceeding.iter().zip(1u32..).map(|(documents, n)| documents * a / (a + f64::from(n))).sum()
}

/// The parameters of a class, by Minka's fixed-point iteration.
fn estimate(counts: &Csr<u32>, classes: &Classes, class: usize, smoothing: f64) -> Vec<f64> {
    let rows = || classes.members[class].iter().map(|&row| counts.row(row as usize));
    let lengths =
        Vec::from_iter(rows().map(|row| row.values.iter().map(|&count| count as usize).sum::<usize>()));
    let (filled, longer) =
        (lengths.iter().filter(|&&n| n > 0).count() as f64, exceeding(lengths.iter().copied()));
    let mut repeated = Vec::from_iter(rows().flat_map(|row| row.iter()).filter(|cell| cell.1 > 1));
    repeated.sort_unstable();
    let of_term = |cells: &[(usize, u32)]| (cells[0].0, exceeding(cells.iter().map(|cell| cell.1 as usize)));
    let repeated = Vec::from_iter(repeated.chunk_by(|a, b| a.0 == b.0).map(of_term));

    // A parameter is its term's fresh draws over `scale`. Only those of repeated terms change.
    let documents = classes.sums(class, counts, |_| 1.0);
    let (mut draws, all_documents) = (documents.clone(), documents.iter().sum::<f64>());
    let (mut precision, mut scale) = (all_documents / filled.max(1.0), filled.max(1.0));
    for _ in 0..if filled > 0.0 { MOST_ROUNDS } else { 0 } {
        let mut all_draws = all_documents;
        for (term, exceeding) in &repeated {
            let later = fresh(draws[*term] / scale, exceeding);
            (draws[*term], all_draws) = (documents[*term] + later, all_draws + later);
        }
        scale = (filled + fresh(precision, &longer)) / precision;
        let before = std::mem::replace(&mut precision, all_draws / scale);
        if (precision / before - 1.0).abs() < TOLERANCE {
            break;
        }
    }
    // Smoothing moves the mean, and leaves the precision as it was fitted.
    let total = draws.iter().sum::<f64>() + smoothing * draws.len() as f64;
    draws.iter().map(|draws| (draws + smoothing) / total * precision.max(1e-3)).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    #[test]
    fn an_urn_gives_its_parameters_back_and_its_probabilities() {
        let (truth, mut random) = ([0.2, 0.5, 1.3, 4.0], stream(1, 0));
        let mut document = || {
            let mut counts = [0u32; 4];
            for drawn in 0..40 {
                let mut left = random.random::<f64>() * (6.0 + f64::from(drawn));
                let mut passes = |&term: &usize| {
                    left -= truth[term] + f64::from(counts[term]);
                    left < 0.0
                };
                let term = (0..3).find(&mut passes).unwrap_or(3);
                counts[term] += 1;
            }
            (0..).zip(counts).filter(|cell| cell.1 > 0)
        };
        let counts = Csr::from_rows(4, (0..4000).map(|_| document()));
        let model =
            Dcm::train(&counts, &Classes::new(1, true, vec![&[0][..]; 4000]), 1e-9, &|| true).unwrap();
        let found = Vec::from_iter(model.logs.weights.iter().map(|log| f64::from(log.exp())));
        assert!(found.iter().zip(truth).all(|(found, truth)| (found / truth - 1.0).abs() < 0.1), "{found:?}");

        let sum: f64 = found.iter().sum();
        let step = |n: u32| ((found[3] + f64::from(n)) / (sum + 2.0 + f64::from(n))).ln();
        let expected =
            (found[0] / sum * (found[0] + 1.0) / (sum + 1.0)).ln() + (0..12).map(step).sum::<f64>();
        let score = model.scores(&Csr::from_rows(4, [[(0, 2), (3, 12)]])).values[0];
        assert!((f64::from(score) - expected).abs() < 1e-4);
    }
}
