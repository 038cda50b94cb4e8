//! A number for each term and cluster, laid out for products with sparse rows.

use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use crate::sparse::{Csr, Row};
use crate::vectors::zeros;

/// How many clusters are worked on together, where there are more than two.
pub(super) const WIDE: usize = 8;

/// A dense matrix with a column for each cluster, each row padded to whole blocks of `LANES`.
pub(super) struct Dense<const LANES: usize> {
    pub clusters: usize,
    blocks: usize,
    cells: Vec<f32>,
    arch: pulp::Arch,
}

impl<const LANES: usize> Dense<LANES> {
    pub fn zeros(rows: usize, clusters: usize) -> Self {
        let blocks = clusters.div_ceil(LANES);
        Self { clusters, blocks, cells: zeros(rows * blocks * LANES), arch: pulp::Arch::new() }
    }

    /// For each column of a matrix, its sum over the rows of each cluster.
    pub fn sums<'a>(width: usize, clusters: usize, rows: impl Iterator<Item = (Row<'a, f32>, u32)>) -> Self {
        let mut sums = Self::zeros(width, clusters);
        rows.for_each(|(row, cluster)| _ = sums.add(row, cluster, 1.0));
        sums
    }

    /// Adds a multiple of a sparse row to a cluster's column, and returns the growth of its squared length.
    #[inline]
    pub fn add(&mut self, row: Row<f32>, cluster: u32, times: f32) -> f32 {
        let (cells, stride) = (&mut self.cells[..], self.blocks * LANES);
        row.iter().fold(0.0, |growth, (term, value)| {
            let (cell, step) = (&mut cells[term * stride + cluster as usize], times * value);
            *cell += step;
            growth + step * (2.0 * *cell - step)
        })
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.cells.chunks_exact(self.blocks * LANES).map(|row| &row[..self.clusters])
    }

    /// For each cluster, the sum of a function of its cells.
    pub fn totals(&self, of: impl Fn(f64) -> f64) -> Vec<f64> {
        let mut totals = vec![0.0; self.clusters];
        for row in self.rows() {
            totals.iter_mut().zip(row).for_each(|(total, &cell)| *total += of(f64::from(cell)));
        }
        totals
    }

    /// Room for [`Dense::products`].
    pub fn scratch(&self) -> Vec<[f32; LANES]> {
        vec![[0.0; LANES]; self.blocks]
    }

    /// The product of a sparse row with each cluster's column.
    #[inline]
    pub fn products<'a>(&self, row: Row<f32>, room: &'a mut [[f32; LANES]]) -> &'a mut [f32] {
        self.arch.dispatch(Products { dense: self, row, room });
        &mut room.as_flattened_mut()[..self.clusters]
    }

    /// As many blocks as stay in registers. Each lane adds in order, so any instructions give the same sums.
    #[inline(always)]
    fn blocks_of_products<const BLOCKS: usize>(&self, row: Row<f32>, first: usize) -> [[f32; LANES]; BLOCKS] {
        let (mut sums, cells) = ([[0.0; LANES]; BLOCKS], &self.cells.as_chunks::<LANES>().0[first..]);
        for (&term, &value) in row.columns.iter().zip(row.values) {
            let Some(blocks) = cells[(term as usize).wrapping_mul(self.blocks)..].first_chunk::<BLOCKS>()
            else {
                break;
            };
            for (sum, cell) in sums.as_flattened_mut().iter_mut().zip(blocks.as_flattened()) {
                *sum += value * cell;
            }
        }
        sums
    }

    /// Becomes the product of two matrices, with each row then changed by `finish`.
    pub fn multiply(&mut self, left: &Csr<f32>, right: &Self, finish: impl Fn(&mut [f32]) + Sync) {
        let rows = self.cells.as_chunks_mut().0.par_chunks_mut(self.blocks).enumerate().with_min_len(64);
        rows.for_each(|(row, room)| finish(right.products(left.row(row), room)));
    }

    /// Changes every row, on all cores.
    pub fn change(&mut self, change: impl Fn(usize, &mut [f32]) + Sync) {
        let rows = self.cells.par_chunks_mut(self.blocks * LANES).enumerate().with_min_len(256);
        rows.for_each(|(number, row)| change(number, &mut row[..self.clusters]));
    }
}

/// A closure would be called from the dispatched code, and not compiled into it.
struct Products<'a, const LANES: usize> {
    dense: &'a Dense<LANES>,
    row: Row<'a, f32>,
    room: &'a mut [[f32; LANES]],
}

impl<const LANES: usize> WithSimd for Products<'_, LANES> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { dense, row, room } = self;
        for (first, room) in (0..).step_by(4).zip(room.chunks_mut(4)) {
            match room.len() {
                1 => room.copy_from_slice(&dense.blocks_of_products::<1>(row, first)),
                2 => room.copy_from_slice(&dense.blocks_of_products::<2>(row, first)),
                3 => room.copy_from_slice(&dense.blocks_of_products::<3>(row, first)),
                _ => room.copy_from_slice(&dense.blocks_of_products::<4>(row, first)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn products_are_the_plain_sums(clusters in 1..80usize, cells in vec(-1.0..1f32, 400), values in vec(0.0..1f32, 3)) {
            let (mut dense, row) = (Dense::<WIDE>::zeros(5, clusters), Row { columns: &[0, 1, 4], values: &values });
            dense.change(|term, row| row.copy_from_slice(&cells[80 * term..][..clusters]));
            let plain = |cluster| row.iter().fold(0.0, |sum, (term, value)| sum + value * cells[80 * term + cluster]);
            for arch in [pulp::Arch::new(), pulp::Arch::Scalar] {
                dense.arch = arch;
                prop_assert_eq!(dense.products(row, &mut dense.scratch()).to_vec(), Vec::from_iter((0..clusters).map(plain)));
            }
        }
    }
}
