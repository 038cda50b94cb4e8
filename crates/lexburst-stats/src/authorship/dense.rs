//! Symmetric matrices: made from the products of sparse rows, and solved by Cholesky's method.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::sparse::Csr;
use crate::vectors::zeros;

/// Products are taken over a multiple of this length, which every vector register divides.
const LANES: usize = 16;
/// The rows of each side that are multiplied at once. Their twelve sums fit AVX2's registers.
const TALL: usize = 4;
const WIDE: usize = 3;
/// Rows that are worked on together, and stay in the cache meanwhile. A multiple of all the above.
const PANEL: usize = 48;

/// A column that more than one row in so many has is quicker to multiply densely.
const DENSE_FROM: usize = 7;

/// A symmetric matrix, of which only the lower triangle is kept up.
pub(super) struct Symmetric {
    size: usize,
    /// The size, padded to whole panels.
    stride: usize,
    cells: Vec<f32>,
}

/// The products of the rows of two panels, over their first `length` cells.
struct Products<'a> {
    sides: [&'a [f32]; 2],
    length: usize,
}

impl WithSimd for Products<'_> {
    type Output = [[f32; PANEL]; PANEL];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let row = |side: usize, row: usize| {
            let cells = self.sides[side];
            S::as_simd_f32s(&cells[row * (cells.len() / PANEL)..][..self.length]).0
        };
        let mut products = [[0.0; PANEL]; PANEL];
        for top in (0..PANEL).step_by(TALL) {
            let [a, b, c, d] = [row(0, top), row(0, top + 1), row(0, top + 2), row(0, top + 3)];
            for left in (0..PANEL).step_by(WIDE) {
                let [x, y, z] = [row(1, left), row(1, left + 1), row(1, left + 2)];
                let mut sums = [[simd.splat_f32s(0.0); WIDE]; TALL];
                for ((((((&a, &b), &c), &d), &x), &y), &z) in
                    a.iter().zip(b).zip(c).zip(d).zip(x).zip(y).zip(z)
                {
                    sums = [
                        add_products(simd, sums[0], a, [x, y, z]),
                        add_products(simd, sums[1], b, [x, y, z]),
                        add_products(simd, sums[2], c, [x, y, z]),
                        add_products(simd, sums[3], d, [x, y, z]),
                    ];
                }
                for (products, sums) in products[top..].iter_mut().zip(sums) {
                    for (product, sum) in products[left..].iter_mut().zip(sums) {
                        *product = simd.reduce_sum_f32s(sum);
                    }
                }
            }
        }
        products
    }
}

#[inline(always)]
fn add_products<S: Simd>(simd: S, sums: [S::f32s; WIDE], a: S::f32s, b: [S::f32s; WIDE]) -> [S::f32s; WIDE] {
    [
        simd.mul_add_e_f32s(a, b[0], sums[0]),
        simd.mul_add_e_f32s(a, b[1], sums[1]),
        simd.mul_add_e_f32s(a, b[2], sums[2]),
    ]
}

#[inline]
pub(super) fn add_multiple(sums: &mut [f32], times: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += times * value);
}

impl Symmetric {
    /// The matrix whose lower triangle `fill` writes, a row at a time.
    fn build(size: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let stride = size.next_multiple_of(PANEL).max(PANEL);
        let mut cells = zeros(stride * stride);
        let rows = cells.par_chunks_mut(stride).take(size).with_max_len(PANEL);
        rows.enumerate().for_each(|(row, cells)| fill(row, &mut cells[..=row]));
        Self { size, stride, cells }
    }

    /// The product of each two distinct `rows`, with `diagonal` for a row and itself. `columns` is their
    /// transpose.
    pub fn of_products(rows: &Csr<f32>, columns: &Csr<f32>, diagonal: f32, arch: Arch) -> Self {
        let size = rows.rows();
        let is_dense = |holders: &[u32]| holders.len() > 1 && holders.len() * DENSE_FROM > size;
        let mut matrix = Self::build(size, |row, cells| {
            for (column, value) in rows.row(row).iter() {
                let column = columns.row(column);
                if !is_dense(column.columns) {
                    column.iter().take_while(|&(other, _)| other < row).for_each(|(other, own)| {
                        cells[other] += value * own;
                    });
                }
            }
        });
        let common = Vec::from_iter(columns.iter().filter(|column| is_dense(column.columns)));
        let (length, stride) = (common.len().next_multiple_of(LANES), matrix.stride);
        let mut dense = vec![0.0; stride * length];
        for (place, column) in common.iter().enumerate() {
            column.iter().for_each(|(row, value)| dense[row * length + place] = value);
        }
        let panel = |number: usize| &dense[number * PANEL * length..][..PANEL * length];
        matrix.cells.par_chunks_mut(PANEL * stride).with_max_len(1).enumerate().for_each(|(number, rows)| {
            for other in 0..=number {
                let products = arch.dispatch(Products { sides: [panel(number), panel(other)], length });
                for (row, products) in rows.chunks_mut(stride).zip(&products) {
                    add_multiple(&mut row[other * PANEL..], 1.0, products);
                }
            }
        });
        (0..size).for_each(|row| matrix.cells[row * stride + row] = diagonal);
        matrix
    }

    /// A row, up to and with the diagonal.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.cells[row * self.stride..][..=row]
    }

    /// The matrix of only these rows and columns, which ascend.
    pub fn select(&self, kept: &[u32]) -> Self {
        Self::build(kept.len(), |row, cells| {
            let whole = self.row(kept[row] as usize);
            cells.iter_mut().zip(kept).for_each(|(cell, &column)| *cell = whole[column as usize]);
        })
    }

    /// Replaces `sides`, which has `width` values for each row, by the solution. The matrix must be
    /// positive definite.
    pub fn solve(mut self, sides: &mut [f32], width: usize, arch: Arch) {
        self.factorise(arch);
        // Each thread takes a few of the sides through both triangles.
        let solve_some = |first: usize| {
            let wanted = first..width.min(first + LANES);
            let mut values = vec![[0.0; LANES]; self.size];
            for (row, side) in sides.chunks(width).enumerate() {
                let (factors, mut sums) = (self.row(row), [0.0; LANES]);
                sums[..wanted.len()].copy_from_slice(&side[wanted.clone()]);
                values[..row]
                    .iter()
                    .zip(factors)
                    .for_each(|(done, factor)| add_multiple(&mut sums, -factor, done));
                values[row] = sums.map(|sum| sum / factors[row]);
            }
            for row in (0..self.size).rev() {
                let factors = self.row(row);
                let done = values[row].map(|sum| sum / factors[row]);
                values[row] = done;
                values[..row]
                    .iter_mut()
                    .zip(factors)
                    .for_each(|(sums, factor)| add_multiple(sums, -factor, &done));
            }
            (wanted, values)
        };
        let solved: Vec<_> = (0..width).into_par_iter().step_by(LANES).map(solve_some).collect();
        for (wanted, values) in solved {
            for (side, values) in sides.chunks_mut(width).zip(values) {
                side[wanted.clone()].copy_from_slice(&values[..wanted.len()]);
            }
        }
    }

    /// Becomes its lower Cholesky factor, a panel of columns at a time.
    fn factorise(&mut self, arch: Arch) {
        let stride = self.stride;
        for start in (0..self.size).step_by(PANEL) {
            let (own, below) = self.cells[start * stride..].split_at_mut(PANEL * stride);
            let mut products = arch.dispatch(Products { sides: [own, own], length: start });
            // The corner's factor, by columns. Padding gets a pivot too, and stays zero.
            let mut corner = [[0.0; PANEL]; PANEL];
            for (row, (cells, products)) in own.chunks_mut(stride).zip(&mut products).enumerate() {
                let cells = &mut cells[start..=start + row];
                add_multiple(cells, -1.0, products);
                for column in 0..=row {
                    let rest = cells[column];
                    let factor =
                        if column < row { rest / corner[column][column] } else { rest.max(1e-6).sqrt() };
                    (cells[column], corner[column][row]) = (factor, factor);
                    add_multiple(&mut cells[column + 1..], -factor, &corner[column][column + 1..]);
                }
            }
            below.par_chunks_mut(PANEL * stride).for_each(|rows| {
                let mut columns = arch.dispatch(Products { sides: [own, rows], length: start });
                for (column, factors) in corner.iter().enumerate() {
                    let mut done = columns[column];
                    for (done, cells) in done.iter_mut().zip(rows.chunks_mut(stride)) {
                        *done = (cells[start + column] - *done) / factors[column];
                        cells[start + column] = *done;
                    }
                    for (later, &factor) in columns.iter_mut().zip(factors).skip(column + 1) {
                        add_multiple(later, factor, &done);
                    }
                }
            });
        }
    }
}
