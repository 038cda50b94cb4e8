//! Lloyd's k-means by cosine, from a k-means++ start.

use rand::RngExt;
use rayon::prelude::*;

use super::dense::{Dense, WIDE};
use crate::learn::{GoOn, best};
use crate::random::stream;
use crate::sparse::Csr;

const MOST_ROUNDS: usize = 50;
/// The search ends when no more than one row in so many moves.
const SETTLED: usize = 500;
/// Nearly all the moves are of rows near a border, so after each round over all rows, the one row in so many
/// that is nearest to one gets some rounds more.
const BORDER: usize = 6;
const BORDER_ROUNDS: usize = 5;

/// The partition, or `None` if the work was cancelled.
pub fn kmeans(matrix: &Csr<f32>, clusters: usize, seed: u64, go_on: GoOn) -> Option<Vec<u32>> {
    let of_row = start(matrix, clusters, seed, go_on)?;
    let sums = Dense::<WIDE>::sums(matrix.width(), clusters, matrix.iter().zip(of_row.iter().copied()));
    let (sizes, squares) = (super::moves::sizes(&of_row, clusters), sums.totals(|sum| sum * sum));
    let mut means = Means { matrix, of_row, sums, squares, sizes };
    let all = Vec::from_iter(0..matrix.rows());
    for _ in 0..MOST_ROUNDS {
        go_on().then_some(())?;
        let (moved, margins) = means.round(&all);
        if moved <= all.len() / SETTLED {
            break;
        }
        let mut border = all.clone();
        border.select_nth_unstable_by(all.len() / BORDER, |&a, &b| margins[a].total_cmp(&margins[b]));
        border.truncate(all.len() / BORDER);
        border.sort_unstable();
        for _ in 0..BORDER_ROUNDS {
            means.round(&border);
        }
    }
    Some(means.of_row)
}

struct Means<'a> {
    matrix: &'a Csr<f32>,
    of_row: Vec<u32>,
    /// For each cluster, the sum of its rows, that sum's squared length, and how many they are.
    sums: Dense<WIDE>,
    squares: Vec<f64>,
    sizes: Vec<usize>,
}

impl Means<'_> {
    /// Moves some rows to their nearest centres. Returns how many moved, and for each how far apart its
    /// cosines with its own centre and with the best other were, as a share of their sum.
    fn round(&mut self, rows: &[usize]) -> (usize, Vec<f32>) {
        let scales = Vec::from_iter(self.squares.iter().map(|square| square.sqrt().recip() as f32));
        let judge = |room: &mut Vec<_>, &row: &usize| {
            let cosines = self.sums.products(self.matrix.row(row), room);
            cosines.iter_mut().zip(&scales).for_each(|(product, scale)| *product *= scale);
            let own = std::mem::take(&mut cosines[self.of_row[row] as usize]);
            let (rival, other) = (best(cosines), cosines[best(cosines)]);
            ((other > own + 1e-6).then_some(rival), (own - other).abs() / (own + other))
        };
        let judged = rows.par_iter().with_min_len(64).map_init(|| self.sums.scratch(), judge);
        let (nearer, margins): (Vec<Option<usize>>, Vec<f32>) = judged.unzip();
        let mut moved = 0;
        for (&row, to) in rows.iter().zip(nearer) {
            let from = self.of_row[row] as usize;
            if let Some(to) = to.filter(|_| self.sizes[from] > 1) {
                self.squares[from] += f64::from(self.sums.add(self.matrix.row(row), from as u32, -1.0));
                self.squares[to] += f64::from(self.sums.add(self.matrix.row(row), to as u32, 1.0));
                self.sizes[from] -= 1;
                self.sizes[to] += 1;
                self.of_row[row] = to as u32;
                moved += 1;
            }
        }
        (moved, margins)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_ends_nearest_to_its_own_centre() {
        let mut random = stream(1, 0);
        let points = Vec::from_iter((0..300).map(|_| {
            let point: [f32; 4] = std::array::from_fn(|_| random.random());
            point.map(|part| part / point.iter().map(|part| part * part).sum::<f32>().sqrt())
        }));
        let matrix = Csr::from_rows(4, points.iter().map(|&point| (0..).zip(point)));
        let of_row = kmeans(&matrix, 11, 1, &|| true).unwrap();
        let mut sums = [[0.0; 4]; 11];
        matrix.iter().zip(&of_row).for_each(|(row, &own)| row.add_to(&mut sums[own as usize], 1.0));
        for (row, &own) in matrix.iter().zip(&of_row) {
            let cosines =
                sums.map(|sum| row.dot(&sum) / sum.iter().map(|part| part * part).sum::<f32>().sqrt());
            assert!(cosines[own as usize] > cosines[best(&cosines)] - 1e-5);
        }
        assert_eq!(kmeans(&matrix, 11, 1, &|| false), None);
    }
}
