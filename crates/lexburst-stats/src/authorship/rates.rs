//! The error rates of accepting or rejecting claims of authorship by their scores.

use rayon::prelude::*;

/// The scores of true claims and of false ones. A claim is accepted if it reaches the threshold.
#[derive(Clone, Debug)]
pub struct Trials {
    /// Ascending, as are the false.
    genuine: Vec<f32>,
    false_claims: Vec<f32>,
}

impl Trials {
    /// From scores in any order; `None` unless there are some of each.
    pub fn new(mut genuine: Vec<f32>, mut false_claims: Vec<f32>) -> Option<Self> {
        genuine.sort_unstable_by(f32::total_cmp);
        false_claims.par_sort_unstable_by(f32::total_cmp);
        (!genuine.is_empty() && !false_claims.is_empty()).then_some(Self { genuine, false_claims })
    }

    /// The corners of the curve of false accept and false reject rates, as the threshold rises.
    pub fn curve(&self) -> Vec<[f64; 2]> {
        let mut corners = vec![[1.0, 0.0]];
        for tied in self.genuine.chunk_by(|a, b| a == b) {
            corners.push(self.rates(|score| score < tied[0]));
            corners.push(self.rates(|score| score <= tied[0]));
        }
        corners.push([0.0, 1.0]);
        corners
    }

    /// The rate at which the curve crosses the diagonal.
    pub fn equal_error_rate(&self) -> f64 {
        let curve = self.curve();
        let after = curve.partition_point(|[accepts, rejects]| accepts > rejects);
        let [before, after] = [curve[after - 1], curve[after]];
        let share = (before[0] - before[1]) / ((before[0] - before[1]) - (after[0] - after[1]));
        before[0] + share * (after[0] - before[0])
    }

    /// The share of false claims that pass where no true one fails.
    pub fn false_accepts_at_no_false_rejects(&self) -> f64 {
        self.rates(|score| score < self.genuine[0])[0]
    }

    /// The share of true claims that fail where no false one passes.
    pub fn false_rejects_at_no_false_accepts(&self) -> f64 {
        self.rates(|score| score <= self.false_claims[self.false_claims.len() - 1])[1]
    }

    fn rates(&self, is_rejected: impl Fn(f32) -> bool) -> [f64; 2] {
        let rejected =
            |scores: &[f32]| scores.partition_point(|&score| is_rejected(score)) as f64 / scores.len() as f64;
        [1.0 - rejected(&self.false_claims), rejected(&self.genuine)]
    }
}
