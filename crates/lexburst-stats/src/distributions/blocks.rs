//! Cells in blocks that are scored at once in vector registers.

use std::array::from_fn;

use pulp::{Simd, WithSimd};

use super::climb::Slope;
use super::sample::Cell;
use crate::lanes::{LANES, Lanes};

/// One number for each cell of a block.
pub(super) type Row = [f64; LANES];

/// Some cells. The last block is filled up with cells of no weight.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub counts: Row,
    pub lengths: Row,
    pub weights: Row,
}

/// A list of cells, and the same in blocks.
pub(super) struct Cells {
    list: Vec<Cell>,
    pub blocks: Vec<Block>,
}

impl From<Vec<Cell>> for Cells {
    fn from(list: Vec<Cell>) -> Self {
        let block = |cells: &[Cell]| {
            let at = |lane: usize| cells.get(lane).copied().unwrap_or(Cell { weight: 0.0, ..cells[0] });
            Block {
                counts: from_fn(|lane| at(lane).count),
                lengths: from_fn(|lane| at(lane).length),
                weights: from_fn(|lane| at(lane).weight),
            }
        };
        Self { blocks: list.chunks(LANES).map(block).collect(), list }
    }
}

impl std::ops::Deref for Cells {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.list
    }
}

/// A function of a count and a length, with `N` derivatives.
pub(super) trait Score<const N: usize> {
    /// Must be `#[inline(always)]`.
    fn score<S: Simd>(&self, count: Lanes<S>, length: Lanes<S>) -> (Lanes<S>, [Lanes<S>; N]);

    /// Its weighted sum.
    fn total(&self, blocks: &[Block]) -> Slope<N> {
        pulp::Arch::new().dispatch(Scoring { score: self, blocks, visit: None })
    }

    /// Its values in one block.
    fn row(&self, block: &Block) -> Row {
        let mut row = [0.0; LANES];
        let visit = &mut |values: &Row, _: &[Row; N]| row = *values;
        pulp::Arch::new().dispatch(Scoring { score: self, blocks: &[*block], visit: Some(visit) });
        row
    }

    /// Its value at each cell.
    fn each(&self, cells: &Cells) -> Vec<Slope<N>> {
        let mut all = Vec::with_capacity(cells.blocks.len() * LANES);
        let visit = &mut |values: &Row, slopes: &[Row; N]| {
            all.extend((0..LANES).map(|lane| (values[lane], from_fn(|n| slopes[n][lane]))));
        };
        pulp::Arch::new().dispatch(Scoring { score: self, blocks: &cells.blocks, visit: Some(visit) });
        all.truncate(cells.len());
        all
    }
}

type Visit<'a, const N: usize> = &'a mut dyn FnMut(&Row, &[Row; N]);

struct Scoring<'a, T: ?Sized, const N: usize> {
    score: &'a T,
    blocks: &'a [Block],
    visit: Option<Visit<'a, N>>,
}

impl<T: Score<N> + ?Sized, const N: usize> WithSimd for Scoring<'_, T, N> {
    type Output = Slope<N>;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> Slope<N> {
        let zero = Lanes::new(simd, [0.0; LANES]);
        let (mut total, mut gradient) = (zero, [zero; N]);
        for block in self.blocks {
            let (value, slopes) =
                self.score.score(Lanes::new(simd, block.counts), Lanes::new(simd, block.lengths));
            let weight = Lanes::new(simd, block.weights);
            total = weight.mul_add(value, total);
            for (sum, slope) in gradient.iter_mut().zip(slopes) {
                *sum = weight.mul_add(slope, *sum);
            }
            if let Some(visit) = &mut self.visit {
                visit(&value.to_array(), &slopes.map(Lanes::to_array));
            }
        }
        let mut sums = [0.0; N];
        for (sum, lanes) in sums.iter_mut().zip(gradient) {
            *sum = lanes.sum();
        }
        (total.sum(), sums)
    }
}
