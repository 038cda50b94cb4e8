//! Lloyd's k-means by cosine, from a k-means++ start.

use rand::RngExt;
use rayon::prelude::*;

use super::dense::{Dense, WIDE};
use crate::learn::{GoOn, best};
use crate::random::stream;
use crate::sparse::Csr;

const MOST_ROUNDS: usize = 100;
/// The search ends when no more than one row in so many moves.
const SETTLED: usize = 500;

/// The partition, or `None` if the work was cancelled.
pub fn kmeans(matrix: &Csr<f32>, clusters: usize, seed: u64, go_on: GoOn) -> Option<Vec<u32>> {
    let mut of_row = start(matrix, clusters, seed, go_on)?;
    let mut sums = Dense::<WIDE>::sums(matrix.width(), clusters, matrix.iter().zip(of_row.iter().copied()));
    let mut sizes = super::moves::sizes(&of_row, clusters);
    for _ in 0..MOST_ROUNDS {
        go_on().then_some(())?;
        let scales =
            Vec::from_iter(sums.totals(|sum| sum * sum).iter().map(|square| square.sqrt().recip() as f32));
        let nearer = |room: &mut Vec<_>, row: usize| {
            let cosines = sums.products(matrix.row(row), room);
            cosines.iter_mut().zip(&scales).for_each(|(product, scale)| *product *= scale);
            let nearest = best(cosines);
            (cosines[nearest] > cosines[of_row[row] as usize] + 1e-6).then_some((row, nearest as u32))
        };
        let rows = (0..matrix.rows()).into_par_iter().with_min_len(64);
        let moves: Vec<(usize, u32)> = rows.map_init(|| sums.scratch(), nearer).flatten_iter().collect();
        for &(row, to) in &moves {
            let from = of_row[row];
            if sizes[from as usize] > 1 {
                sums.add(matrix.row(row), from, -1.0);
                sums.add(matrix.row(row), to, 1.0);
                sizes[from as usize] -= 1;
                sizes[to as usize] += 1;
                of_row[row] = to;
            }
        }
        if moves.len() <= matrix.rows() / SETTLED {
            break;
        }
    }
    Some(of_row)
}

/// Each row goes with the nearest of some seeds, which are drawn by their squared distance from earlier ones.
fn start(matrix: &Csr<f32>, clusters: usize, seed: u64, go_on: GoOn) -> Option<Vec<u32>> {
    let mut random = stream(seed, 0);
    // A seed's cosine is infinite, so that it keeps its own cluster and is not drawn again.
    let mut nearest = vec![(0u32, -1f32); matrix.rows()];
    let mut dense = vec![0.0; matrix.width()];
    for cluster in 0..clusters as u32 {
        go_on().then_some(())?;
        let distance = |&(_, cosine): &(u32, f32)| {
            if cosine.is_finite() { f64::from(1.0 - cosine).max(1e-9) } else { 0.0 }
        };
        let mut left = random.random::<f64>() * nearest.iter().map(distance).sum::<f64>();
        let is_drawn = |row| {
            left -= distance(row);
            left < 0.0
        };
        let drawn =
            nearest.iter().position(is_drawn).or(nearest.iter().rposition(|row| row.1.is_finite()))?;
        matrix.row(drawn).add_to(&mut dense, 1.0);
        nearest.par_iter_mut().enumerate().with_min_len(256).for_each(|(row, nearest)| {
            let cosine = if row == drawn { f32::INFINITY } else { matrix.row(row).dot(&dense) };
            if cosine > nearest.1 {
                *nearest = (cluster, cosine);
            }
        });
        matrix.row(drawn).add_to(&mut dense, -1.0);
    }
    Some(nearest.into_iter().map(|(cluster, _)| cluster).collect())
}
