//! Penalised least squares of each class against the rest, by coordinate descent on the dual.
//!
//! Up to sixteen classes are fitted at once, one in each lane of a vector, so that a row and the weights of its
//! columns are fetched once for them all. The instructions that are used change no result.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};
use rand::seq::SliceRandom;

use super::{Classes, GoOn, Linear};
use crate::prefetch::prefetch;
use crate::random::stream;
use crate::sparse::{AHEAD, Csr};
use crate::vectors::{add_in_vectors, zeros};

const MOST_PASSES: usize = 1000;
/// Rows that are well beyond every margin are set aside, until one pass in so many takes all rows again.
const WHOLE_EVERY: usize = 5;
const WELL_BEYOND: f32 = 0.05;
/// The weights of a column are asked for so many cells before their use, in the same row or the one before.
const CELLS_AHEAD: usize = 64;
/// Every row jolts the biases, so their mean over so many of the last is taken.
const AVERAGED_ROWS: usize = 1024;
const LANES: usize = 16;
const CACHE_LINE_BYTES: usize = 64;

/// What is fitted.
#[derive(Clone, Copy)]
pub(crate) enum Loss {
    /// Scores of at least 1 in the class and at most -1 outside, with a bias, which is the weight of a constant 1.
    /// The weights of the columns are found.
    Hinge,
    /// Scores of 1 in the class and 0 outside, with no bias. The weights of the rows are found.
    Square,
}

pub(crate) struct Descent<'a> {
    pub rows: &'a Csr<f32>,
    /// The rows that are learnt from.
    pub chosen: &'a [u32],
    pub classes: &'a Classes,
    pub loss: Loss,
    /// For each row, what the penalty adds to its product with itself, and the sum of the two.
    pub diagonal: Vec<[f32; 2]>,
    /// A class is settled when a pass changes it by less than this share of what the first did.
    pub tolerance: f32,
    pub seed: u64,
    pub arch: Arch,
}

/// `L` classes on their way to the optimum.
struct Block<'a, const L: usize> {
    descent: &'a Descent<'a>,
    /// The rows of the next pass.
    order: Vec<u32>,
    /// For each row, a bit for each class that it is in.
    members: Vec<u16>,
    /// 1 for a class, and 0 for padding.
    is_used: [f32; L],
    of_rows: &'a mut [[f32; L]],
    of_columns: &'a mut [[f32; L]],
    biases: [f32; L],
    mean_biases: [f32; L],
}

impl Descent<'_> {
    /// The weights that the loss names, found on all cores; `None` if told to stop.
    pub fn solve(&self, go_on: GoOn) -> Option<Linear> {
        let count = self.classes.count();
        let width = match self.loss {
            Loss::Hinge => self.rows.width(),
            Loss::Square => self.rows.rows(),
        };
        match count {
            ..=2 => Linear::of_parts(width, count, 2, |classes| self.fit::<2>(classes, Arch::Scalar, go_on)),
            _ => Linear::of_parts(width, count, count.div_ceil(count.div_ceil(LANES)), |classes| {
                self.fit::<LANES>(classes, self.arch, go_on)
            }),
        }
    }

    fn fit<const L: usize>(&self, classes: Range<usize>, arch: Arch, go_on: GoOn) -> Option<Linear> {
        let mut members = vec![0; self.rows.rows()];
        for (lane, rows) in self.classes.members[classes.clone()].iter().enumerate() {
            rows.iter().for_each(|&row| members[row as usize] |= 1 << lane);
        }
        let [mut of_rows, mut of_columns] =
            [self.rows.rows(), self.rows.width()].map(|n| Aligned::zeros(n * L));
        let mut block = Block::<L> {
            descent: self,
            order: Vec::new(),
            members,
            is_used: std::array::from_fn(|lane| f32::from(lane < classes.len())),
            of_rows: of_rows.lanes(),
            of_columns: of_columns.lanes(),
            biases: [0.0; L],
            mean_biases: [0.0; L],
        };
        let (mut random, mut first, mut is_settled) = (stream(self.seed, classes.start as u64), None, false);
        for pass in 0..MOST_PASSES {
            go_on().then_some(())?;
            if is_settled || pass % WHOLE_EVERY == 0 {
                block.order = self.chosen.to_vec();
            }
            let is_whole = block.order.len() == self.chosen.len();
            block.order.shuffle(&mut random);
            let changes = arch.dispatch(&mut block);
            let first = first.get_or_insert(changes);
            is_settled =
                changes.iter().zip(first).all(|(now, first)| *now <= self.tolerance.powi(2) * *first);
            if is_settled && is_whole {
                break;
            }
        }
        let biases = block.mean_biases.into();
        let found = if matches!(self.loss, Loss::Hinge) { of_columns } else { of_rows };
        Some(Linear { weights: found.into_vec(), biases })
    }
}

impl<const L: usize> WithSimd for &mut Block<'_, L> {
    type Output = [f32; L];

    /// A pass, which moves each row in turn to its own optimum, and returns the sum of the squared changes.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [f32; L] {
        let Block { descent, order, members, is_used, of_rows, of_columns, biases, mean_biases } = self;
        let rows = descent.rows;
        let [outside, floor, constant] = match descent.loss {
            Loss::Hinge => [-1.0, 0.0, 1.0],
            Loss::Square => [0.0, f32::NEG_INFINITY, 0.0],
        };
        let (mut squares, mut kept, averaged) = ([0.0; L], 0, AVERAGED_ROWS.min(order.len()));
        *mean_biases = [0.0; L];
        for at in 0..order.len() {
            if let Some(&later) = order.get(at + AHEAD) {
                rows.prefetch(later as usize);
                prefetch(&of_rows[later as usize]);
            }
            let row = order[at] as usize;
            let (cells, [penalty, whole], mut scores) = (rows.row(row), descent.diagonal[row], *biases);
            let next = order.get(at + 1).map_or(&[][..], |&next| rows.row(next as usize).columns);
            let ask = |&column: &u32| prefetch(of_columns.as_ptr().wrapping_add(column as usize));
            let (later, mut next) =
                (cells.columns.get(CELLS_AHEAD..).unwrap_or(&[]), next.iter().take(CELLS_AHEAD));
            for (cell, (column, value)) in cells.iter().enumerate() {
                later.get(cell).or_else(|| next.next()).inspect(|column| ask(column));
                add_in_vectors(simd, &mut scores, value, &of_columns[column]);
            }
            next.for_each(ask);
            let (mut sides, mut targets, mut classes) = ([-1.0; L], [outside; L], members[row]);
            while classes != 0 {
                let lane = classes.trailing_zeros() as usize;
                (sides[lane], targets[lane], classes) = (1.0, 1.0, classes & (classes - 1));
            }
            // A row's weight for a class has the sign of its side, and a size of at least the floor.
            let (step, mut changes, mut greatest) =
                (whole.recip(), [0.0; L], simd.splat_f32s(f32::NEG_INFINITY));
            for n in 0..size_of::<[f32; L]>() / size_of::<S::f32s>() {
                let part = |lanes: &[f32; L]| vectors::<S>(lanes)[n];
                let (before, side) = (part(&of_rows[row]), part(&sides));
                let held = simd.add_f32s(part(&scores), simd.mul_f32s(simd.splat_f32s(penalty), before));
                let wanted = simd.mul_f32s(simd.splat_f32s(step), simd.sub_f32s(part(&targets), held));
                let size = simd.mul_f32s(side, simd.add_f32s(before, wanted));
                let change =
                    simd.sub_f32s(simd.mul_f32s(side, simd.max_f32s(size, simd.splat_f32s(floor))), before);
                let change = simd.mul_f32s(change, part(is_used));
                vectors_mut::<S>(&mut changes)[n] = change;
                vectors_mut::<S>(&mut squares)[n] =
                    simd.add_f32s(part(&squares), simd.mul_f32s(change, change));
                let nearness = simd.sub_f32s(size, simd.splat_f32s(floor - WELL_BEYOND * step));
                greatest = simd.max_f32s(
                    greatest,
                    simd.mul_f32s(simd.min_f32s(nearness, simd.splat_f32s(1.0)), part(is_used)),
                );
            }
            order[kept] = row as u32;
            kept += usize::from(simd.reduce_max_f32s(greatest) > 0.0);
            if changes.iter().fold(0, |bits, change: &f32| bits | change.to_bits()) << 1 != 0 {
                add_in_vectors(simd, &mut of_rows[row], 1.0, &changes);
                add_in_vectors(simd, biases, constant, &changes);
                for (&column, &value) in cells.columns.iter().zip(cells.values) {
                    add_in_vectors(simd, &mut of_columns[column as usize], value, &changes);
                }
            }
            if at + averaged >= order.len() {
                add_in_vectors(simd, mean_biases, (averaged as f32).recip(), biases);
            }
        }
        order.truncate(kept);
        squares
    }
}

#[inline(always)]
fn vectors<S: Simd>(lanes: &[f32]) -> &[S::f32s] {
    S::as_simd_f32s(lanes).0
}

#[inline(always)]
fn vectors_mut<S: Simd>(lanes: &mut [f32]) -> &mut [S::f32s] {
    S::as_mut_simd_f32s(lanes).0
}

/// Numbers that start on a line of the cache, so that no vector of them lies across two.
struct Aligned {
    cells: Vec<f32>,
    used: Range<usize>,
}

impl Aligned {
    fn zeros(count: usize) -> Self {
        let cells: Vec<f32> = zeros(count + CACHE_LINE_BYTES / size_of::<f32>());
        let start = cells.as_ptr().addr().wrapping_neg() % CACHE_LINE_BYTES / size_of::<f32>();
        Self { cells, used: start..start + count }
    }

    fn lanes<const L: usize>(&mut self) -> &mut [[f32; L]] {
        self.cells[self.used.clone()].as_chunks_mut().0
    }

    fn into_vec(mut self) -> Vec<f32> {
        self.cells.truncate(self.used.end);
        self.cells.drain(..self.used.start);
        self.cells
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn neither_the_threads_nor_the_instructions_change_a_weight() {
        let mut random = stream(1, 0);
        let mut cell = |column| random.random_bool(0.3).then(|| (column, random.random::<f32>() / 3.0));
        let rows = Csr::from_rows(20, (0..100).map(|_| Vec::from_iter((0..20).filter_map(&mut cell))));
        let (chosen, labels) = (Vec::from_iter(0..100), Vec::from_iter((0..100).map(|row| row % 21)));
        let classes = &Classes::new(21, true, labels.chunks(1));
        for loss in [Loss::Hinge, Loss::Square] {
            let solve = |(threads, arch)| {
                let diagonal = rows.iter().map(|row| [0.5, row.square() + 1.5]).collect();
                let descent = Descent {
                    rows: &rows,
                    chosen: &chosen,
                    classes,
                    loss,
                    diagonal,
                    tolerance: 0.05,
                    seed: 1,
                    arch,
                };
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| descent.solve(&|| true).unwrap())
            };
            let [a, b, c] = [(1, Arch::new()), (3, Arch::Scalar), (8, Arch::new())].map(solve);
            assert!(a.weights.iter().any(|&weight| weight > 0.0) && a == b && a == c);
        }
    }
}
