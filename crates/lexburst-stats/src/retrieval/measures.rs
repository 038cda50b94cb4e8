//! How good a ranking is, as `trec_eval` measures it.

use crate::tails::ln_t_upper;

const CUT_OFF: usize = 10;
/// Precision is interpolated at recalls of 0, 0.1 and so on to 1.
pub const RECALL_LEVELS: usize = 11;

/// The measures of one ranking.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measures {
    /// The mean, over all relevant documents, of the precision where each is found.
    pub average_precision: f64,
    /// The discounted gain of the first ten, as a share of the most that there could be.
    pub ndcg10: f64,
    /// The share of the first ten that are relevant.
    pub precision10: f64,
    /// One over the rank of the first relevant document.
    pub reciprocal_rank: f64,
    /// The share of the relevant documents that are found.
    pub recall: f64,
    /// For each level of recall, the best precision at that level or beyond.
    pub curve: [f64; RECALL_LEVELS],
}

impl Measures {
    /// From the grade at each rank, and those of all the judged documents. Grades above 0 are relevant.
    pub fn of(ranked: &[i32], judged: impl Iterator<Item = i32>) -> Self {
        let mut ideal = Vec::from_iter(judged.filter(|&grade| grade > 0));
        if ideal.is_empty() {
            return Self::default();
        }
        ideal.sort_unstable_by(|a, b| b.cmp(a));
        let gain = |grades: &[i32]| {
            let discounted =
                |(rank, &grade): (u32, &i32)| f64::from(grade.max(0)) / f64::from(rank + 1).log2();
            (1..).zip(grades).take(CUT_OFF).map(discounted).fold(0.0, |sum, gain| sum + gain)
        };
        let ranks = Vec::from_iter((1..).zip(ranked).filter(|(_, grade)| **grade > 0).map(|(rank, _)| rank));
        let precisions =
            Vec::from_iter((1..).zip(&ranks).map(|(found, &rank)| f64::from(found) / rank as f64));
        let relevant = ideal.len() as f64;
        let best_from = |level: usize| {
            let needed = (level * ideal.len()).div_ceil(RECALL_LEVELS - 1);
            precisions.iter().skip(needed.saturating_sub(1)).copied().fold(0.0, f64::max)
        };
        Self {
            average_precision: precisions.iter().fold(0.0, |sum, precision| sum + precision) / relevant,
            ndcg10: gain(ranked) / gain(&ideal),
            precision10: ranks.partition_point(|&rank| rank <= CUT_OFF) as f64 / CUT_OFF as f64,
            reciprocal_rank: precisions.first().copied().unwrap_or(0.0),
            recall: ranks.len() as f64 / relevant,
            curve: std::array::from_fn(best_from),
        }
    }
}

/// The two-sided p-value of Student's t-test that paired `differences` have a mean of zero.
pub fn paired_p_value(differences: &[f64]) -> Option<f64> {
    let pairs = differences.len() as f64;
    let mean = differences.iter().sum::<f64>() / pairs;
    let variance =
        differences.iter().map(|difference| (difference - mean).powi(2)).sum::<f64>() / (pairs - 1.0);
    (variance > 0.0)
        .then(|| (2.0 * ln_t_upper(mean.abs() / (variance / pairs).sqrt(), pairs - 1.0).exp()).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_equal_those_of_trec_eval() {
        let ranked = [0, 2, 0, -1, 1, 0, 0, 3, 0, 0, 0, 1];
        let found = Measures::of(&ranked, ranked.into_iter().chain([2, 1]));
        let own =
            [found.average_precision, found.ndcg10, found.precision10, found.reciprocal_rank, found.recall];
        let expected = [0.268_055_555_556, 0.403_242_671_031, 0.3, 0.5, 2.0 / 3.0];
        assert!(own.iter().zip(expected).all(|(own, expected)| (own - expected).abs() < 1e-11), "{own:?}");
        assert_eq!(found.curve, [0.5, 0.5, 0.4, 0.4, 0.375, 0.375, 1.0 / 3.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(Measures::of(&[0, 0], [0].into_iter()), Measures::default());
    }

    #[test]
    fn the_paired_test_equals_scipys() {
        assert!((paired_p_value(&[0.1, -0.05, 0.2, 0.0, 0.15]).unwrap() - 0.159_552_852_698).abs() < 1e-9);
        assert_eq!([paired_p_value(&[0.1]), paired_p_value(&[0.0; 3])], [None; 2]);
    }
}
