//! Betters a partition one row at a time.
//!
//! The aim is that of k-means by cosine: the sum of each row's cosine with its centre, which is the sum of
//! the lengths of the clusters' summed vectors. A row moves if that raises the aim. Unlike Lloyd's rounds,
//! this allows for the row's own pull on its centre, which in many dimensions holds most rows where they are.

use super::dense::Dense;
use crate::learn::GoOn;
use crate::sparse::{Csr, Row};

/// The search ends when no more than one row in so many moves.
const SETTLED: usize = 200;

pub(super) fn sizes(of_row: &[u32], clusters: usize) -> Vec<usize> {
    let mut sizes = vec![0; clusters];
    of_row.iter().for_each(|&cluster| sizes[cluster as usize] += 1);
    sizes
}

/// Passes over some `rows` of a matrix, whose clusters are `of_row`, and returns the length of each sum.
pub(super) fn improve<const LANES: usize>(
    matrix: &Csr<f32>,
    rows: &[u32],
    of_row: &mut [u32],
    clusters: usize,
    passes: usize,
    go_on: GoOn,
) -> Option<Vec<f64>> {
    let rows = || matrix.rows_at(rows);
    let mut sums = Dense::<LANES>::sums(matrix.width(), clusters, rows().zip(of_row.iter().copied()));
    let mut lengths = Vec::from_iter(sums.totals(|sum| sum * sum).into_iter().map(f64::sqrt));
    let (mut sizes, mut room) = (sizes(of_row, clusters), sums.scratch());
    let mut try_move = |row: Row<f32>, own: &mut u32| {
        let (from, products) = (*own as usize, sums.products(row, &mut room));
        let changed = |cluster: usize, sign: f64| {
            (lengths[cluster].powi(2) + 2.0 * sign * f64::from(products[cluster]) + 1.0).max(0.0).sqrt()
        };
        let gains = (0..clusters).filter(|&to| to != from).map(|to| (to, changed(to, 1.0) - lengths[to]));
        let (to, gain) = gains.reduce(|best, next| if next.1 > best.1 { next } else { best })?;
        let left = changed(from, -1.0);
        (sizes[from] > 1 && gain > lengths[from] - left + 1e-5).then(|| {
            sums.add(row, *own, -1.0);
            sums.add(row, to as u32, 1.0);
            (lengths[from], lengths[to]) = (left, lengths[to] + gain);
            (sizes[from], sizes[to], *own) = (sizes[from] - 1, sizes[to] + 1, to as u32);
        })
    };
    for _ in 0..passes {
        go_on().then_some(())?;
        let moved = rows().zip(of_row.iter_mut()).filter_map(|(row, own)| try_move(row, own)).count();
        if moved <= of_row.len() / SETTLED {
            break;
        }
    }
    Some(lengths)
}
