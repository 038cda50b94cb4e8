//! Ridge regression of each author against the rest, solved for the weights of the rows.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::dense::{Symmetric, add_multiple};
use super::resemblance::Resemblance;
use super::{Known, Method, Model};
use crate::learn::{Classes, Descent, Loss, Scores};
use crate::sparse::Csr;
use crate::vectors::{add_in_vectors, zeros};

/// The columns are scored in so many shares, whatever the number of threads.
const SHARES: usize = 4;

/// Of coordinate descent. A closer fit tells authors apart no better.
const TOLERANCE: f32 = 0.25;

/// A column that more than one known row in so many has is evidence by its absence too.
const COMMON_FROM: usize = 10;

/// Ridge regression on rows of about unit length.
///
/// Scores are shifted so that a text by the average author scores 0 for each, and scaled by the length of
/// each author's weights. Otherwise authors with many rows would be given everyone's texts.
pub struct Ridge {
    known: Known,
    rows: Csr<f32>,
    columns: Csr<f32>,
    /// A row's product with itself, as if it had unit length, and the penalty.
    diagonal: f32,
    /// The product of each two rows, if the equations are solved exactly.
    products: Option<Symmetric>,
}

struct Weights<'a> {
    ridge: &'a Ridge,
    /// For each known row, what its product with a text adds to each author's score.
    of_rows: Scores,
}

impl Ridge {
    /// Solves `exactly`, at a cost in the cube of the rows, or by coordinate descent, whose cost is in proportion.
    pub fn new(rows: Csr<f32>, known: Known, penalty: f32, exactly: bool) -> Self {
        let (columns, diagonal) = (rows.transposed(), 1.0 + penalty);
        let products = exactly.then(|| Symmetric::of_products(&rows, &columns, diagonal, Arch::new()));
        Self { known, rows, columns, diagonal, products }
    }

    /// The weights of every row, of which only the `chosen` have any, and how those resemble one another.
    fn solve_exactly(
        &self,
        products: &Symmetric,
        chosen: &[u32],
        shares: &[f32],
    ) -> (Vec<f32>, Vec<Resemblance>) {
        let (known, authors) = (&self.known, self.known.authors);
        let products = products.select(chosen);
        let resemblances = Resemblance::of_products(&products, known, chosen, shares);
        let (mut solved, mut weights) =
            (vec![0.0; chosen.len() * authors], vec![0.0; self.rows.rows() * authors]);
        solved.chunks_mut(authors).zip(chosen).for_each(|(targets, &row)| targets[known.author(row)] = 1.0);
        products.solve(&mut solved, authors, Arch::new());
        for (solved, &row) in solved.chunks(authors).zip(chosen) {
            weights[row as usize * authors..][..authors].copy_from_slice(solved);
        }
        (weights, resemblances)
    }

    /// As [`Ridge::solve_exactly`].
    fn descend(&self, chosen: &[u32], shares: &[f32]) -> (Vec<f32>, Vec<Resemblance>) {
        let Self { known, rows, diagonal, .. } = self;
        let classes = &Classes { members: known.members(chosen), rows: rows.rows(), exclusive: true };
        let descent = Descent {
            rows,
            chosen,
            classes,
            loss: Loss::Square,
            diagonal: rows.iter().map(|row| [diagonal - row.square(), *diagonal]).collect(),
            tolerance: TOLERANCE,
            seed: 0,
            arch: Arch::new(),
        };
        let (solved, resemblances) =
            rayon::join(|| descent.solve(&|| true), || Resemblance::of_rows(rows, known, chosen, shares));
        (solved.expect("nothing stops it").weights, resemblances)
    }
}

impl Method for Ridge {
    fn rows(&self) -> &Csr<f32> {
        &self.rows
    }

    fn fit(&self, chosen: &[u32]) -> Box<dyn Model + '_> {
        let (known, authors, counts) = (&self.known, self.known.authors, self.known.counts(chosen));
        let present = counts.iter().filter(|&&count| count > 0).count() as f32;
        let shares =
            Vec::from_iter(chosen.iter().map(|&row| 1.0 / (present * counts[known.author(row)] as f32)));
        let (mut values, resemblances) = match &self.products {
            Some(products) => self.solve_exactly(products, chosen, &shares),
            None => self.descend(chosen, &shares),
        };
        let usual = Resemblance::usual_products(&resemblances, present);
        let of_row = |row: u32| row as usize * authors..(row as usize + 1) * authors;
        let (mut offsets, mut lengths) = (vec![0.0; authors], vec![0f32; authors]);
        for (&row, &usual) in chosen.iter().zip(&usual) {
            lengths[known.author(row)] += values[of_row(row)][known.author(row)];
            add_multiple(&mut offsets, usual, &values[of_row(row)]);
        }
        lengths.iter_mut().for_each(|length| *length = length.max(1e-6).sqrt());
        // The offset is taken in proportion to a text's likeness to all rows, which falls with its length.
        let level: f32 = shares.iter().zip(&usual).map(|(share, usual)| share * usual).sum();
        for (&row, share) in chosen.iter().zip(shares) {
            let weights = &mut values[of_row(row)];
            add_multiple(weights, -share / level.max(1e-6), &offsets);
            weights.iter_mut().zip(&lengths).for_each(|(weight, length)| *weight /= length);
        }
        Box::new(Weights { ridge: self, of_rows: Scores { classes: authors, values } })
    }
}

/// What one share of the columns adds to the scores of the rows `asked`, which are given by column.
struct Share<'a> {
    weights: &'a Weights<'a>,
    asked: &'a Csr<f32>,
    share: usize,
}

impl WithSimd for Share<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f32> {
        const RUN: usize = 64;
        let (Weights { ridge, of_rows }, asked) = (self.weights, self.asked);
        let authors = of_rows.classes;
        let (mut scores, mut weights) = (zeros(asked.width() * authors), vec![0.0; authors]);
        for start in (self.share * RUN..asked.rows()).step_by(SHARES * RUN) {
            for column in (start..asked.rows().min(start + RUN)).filter(|&n| !asked.row(n).columns.is_empty())
            {
                weights.fill(0.0);
                for (row, value) in ridge.columns.row(column).iter() {
                    add_in_vectors(simd, &mut weights, value, of_rows.row(row));
                }
                for (row, value) in asked.row(column).iter() {
                    add_in_vectors(simd, &mut scores[row * authors..][..authors], value, &weights);
                }
            }
        }
        scores
    }
}

impl Model for Weights<'_> {
    /// Goes column by column, so that the weights of a million features are never all held.
    fn scores(&self, rows: &Csr<f32>) -> Scores {
        let (authors, asked, arch) = (self.of_rows.classes, &rows.transposed(), Arch::new());
        let share = |share| arch.dispatch(Share { weights: self, asked, share });
        let mut shares: Vec<Vec<f32>> = (0..SHARES).into_par_iter().map(share).collect();
        let mut values = shares.remove(0);
        shares.iter().for_each(|more| add_multiple(&mut values, 1.0, more));
        Scores { classes: authors, values }
    }

    fn evidence(&self, rows: &Csr<f32>, authors: [usize; 2]) -> Vec<(u32, f32)> {
        let Ridge { known, columns, .. } = self.ridge;
        let counts = known.counts(&known.all());
        let of_row = |row: u32| {
            let (weights, author) = (self.of_rows.row(row as usize), known.author(row));
            let share = if authors.contains(&author) { 0.5 / counts[author] as f32 } else { 0.0 };
            [weights[authors[0]] - weights[authors[1]], share]
        };
        let of_rows = Vec::from_iter(known.all().into_iter().map(of_row));
        let mut means = vec![0.0; rows.width()];
        rows.iter().for_each(|row| row.add_to(&mut means, 1.0 / rows.rows() as f32));
        let weigh = |(column, mean): (u32, f32)| {
            let holders = columns.row(column as usize);
            (mean > 0.0 || holders.columns.len() * COMMON_FROM > of_rows.len()).then(|| {
                let mut sums = [0.0; 2];
                holders.iter().for_each(|(row, value)| add_multiple(&mut sums, value, &of_rows[row]));
                let [weight, midway] = sums;
                (column, (mean - midway) * weight)
            })
        };
        (0..).zip(means).filter_map(weigh).collect()
    }
}
