//! Bisection, single moves, and then a mixture of multinomials, in which a document may belong in part to
//! several clusters and a word counts by its ratio between them, not by its difference.

use super::bisect::bisect;
use super::dense::{Dense, WIDE};
use super::moves::{improve, sizes};
use crate::learn::{GoOn, best};
use crate::sparse::Csr;

/// Of single moves between all the clusters, and then of expectation-maximisation.
const PASSES: usize = 4;
const ROUNDS: usize = 15;
/// The weight that every term has in every cluster: about half of one use.
const SMOOTHING: f32 = 0.05;
/// Keeps shares clear of the subnormal numbers, which are slow.
const LEAST_LOG: f32 = -30.0;

/// The partition, or `None` if the work was cancelled.
pub fn mixture(matrix: &Csr<f32>, clusters: usize, seed: u64, go_on: GoOn) -> Option<Vec<u32>> {
    let start = || {
        let mut of_row = bisect(matrix, clusters, seed, go_on)?;
        let rows = Vec::from_iter(0..matrix.rows() as u32);
        improve::<WIDE>(matrix, &rows, &mut of_row, clusters, PASSES, go_on).map(|_| of_row)
    };
    let (of_row, by_term) = rayon::join(start, || matrix.transposed());
    let mut of_row = of_row?;
    let mut shares = Dense::<WIDE>::zeros(matrix.rows(), clusters);
    shares.change(|row, shares| shares[of_row[row] as usize] = 1.0);
    let mut terms = Dense::zeros(matrix.width(), clusters);
    for _ in 0..ROUNDS {
        go_on().then_some(())?;
        terms.multiply(&by_term, &shares, |sums| sums.iter_mut().for_each(|sum| *sum += SMOOTHING));
        let totals = Vec::from_iter(terms.totals(|sum| sum).into_iter().map(|total| total as f32));
        terms.change(|_, sums| {
            sums.iter_mut().zip(&totals).for_each(|(sum, total)| *sum = (*sum / total).ln())
        });
        shares.multiply(matrix, &terms, |logs| {
            let most = logs[best(logs)];
            logs.iter_mut().for_each(|log| *log = (*log - most).max(LEAST_LOG).exp());
            let sum: f32 = logs.iter().sum();
            logs.iter_mut().for_each(|share| *share /= sum);
        });
        let likeliest = Vec::from_iter(shares.rows().map(|shares| best(shares) as u32));
        if sizes(&likeliest, clusters).contains(&0) {
            break;
        }
        of_row = likeliest;
    }
    Some(of_row)
}
