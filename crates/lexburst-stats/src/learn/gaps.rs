//! The likelihood of a document's gaps under each class, with terms taken to be independent.

use serde::{Deserialize, Serialize};

/// The gap model of one term in one class. Rates are per token.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rates {
    /// The chance that a gap runs between bursts.
    pub p: f32,
    /// The slow rate.
    pub between: f32,
    /// The fast rate. If it is the slower, the term has no bursts.
    pub within: f32,
}

/// The gap model of every term in every class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GapClasses {
    /// Column after column.
    rates: Vec<Rates>,
    /// For each class, its log prior and the sum of its slow rates.
    classes: Vec<(f64, f64)>,
}

impl GapClasses {
    /// From each class's rates, by column, and log prior.
    pub fn new(classes: &[(Vec<Rates>, f64)]) -> Self {
        let width = classes.first().map_or(0, |(rates, _)| rates.len());
        let sum = |rates: &[Rates]| rates.iter().map(|rates| f64::from(rates.between)).sum();
        Self {
            rates: (0..width)
                .flat_map(|column| classes.iter().map(move |(rates, _)| rates[column]))
                .collect(),
            classes: classes.iter().map(|(rates, prior)| (*prior, sum(rates))).collect(),
        }
    }

    /// The rates of a column in each class.
    pub fn column(&self, column: usize) -> &[Rates] {
        &self.rates[column * self.classes.len()..][..self.classes.len()]
    }

    /// The log probability of each class and of a document of `length` tokens, from the sorted
    /// `(column, position)` of its occurrences.
    pub fn scores(&self, occurrences: &[(u32, u32)], length: u32) -> Vec<f32> {
        // Present or absent, a term's factors hold `exp(-l1 length)`. What is left concerns only those present.
        let mut sums =
            Vec::from_iter(self.classes.iter().map(|(prior, rate)| prior - rate * f64::from(length)));
        for uses in occurrences.chunk_by(|a, b| a.0 == b.0) {
            for (sum, &Rates { p, between, within }) in sums.iter_mut().zip(self.column(uses[0].0 as usize)) {
                let within = within.max(between);
                let fast = |gap: u32| (1.0 - p) * ((between - within) * gap as f32).max(-60.0).exp();
                *sum += f64::from((between * (p + fast(length - uses[uses.len() - 1].1))).ln());
                for pair in uses.windows(2) {
                    *sum += f64::from((p * between + within * fast(pair[1].1 - pair[0].1)).ln());
                }
            }
        }
        sums.into_iter().map(|sum| sum as f32).collect()
    }

    /// Whether it has this many columns and classes.
    pub fn has_shape(&self, width: usize, classes: usize) -> bool {
        self.classes.len() == classes && self.rates.len() == width * classes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_the_product_of_the_models_factors() {
        let (p, slow, fast) = (0.3f32, 0.002f32, 0.05f32);
        let rates = vec![Rates { p, between: slow, within: fast }, Rates { p, between: 0.01, within: fast }];
        let gap = |w: f32| p * slow * (-slow * w).exp() + (1.0 - p) * fast * (-fast * w).exp();
        let tail = p * (-slow * 30.0).exp() + (1.0 - p) * (-fast * 30.0).exp();
        let expected =
            0.25 * slow * (-slow * 40.0).exp() * gap(10.0) * gap(120.0) * tail * (-0.01f32 * 200.0).exp();
        let found = GapClasses::new(&[(rates, 0.25f64.ln())]).scores(&[(0, 40), (0, 50), (0, 170)], 200);
        assert!((found[0] - expected.ln()).abs() < 1e-4);
    }
}
