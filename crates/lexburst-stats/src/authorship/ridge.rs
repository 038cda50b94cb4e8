//! Ridge regression of each author against the rest, solved through the products of the rows.

use pulp::Arch;
use rayon::prelude::*;

use super::dense::{Symmetric, add_multiple};
use super::{Known, Method, Model};
use crate::learn::Scores;
use crate::sparse::Csr;

/// The columns are scored in so many shares, whatever the number of threads.
const SHARES: usize = 4;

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
    members: Vec<Member>,
}

/// A share of the rows that is solved alone.
struct Member {
    rows: Vec<u32>,
    products: Symmetric,
}

struct Weights<'a> {
    ridge: &'a Ridge,
    /// For each known row, what its product with a text adds to each author's score.
    of_rows: Scores,
}

impl Ridge {
    /// Beyond `most_rows` rows the work is dealt to a committee whose weights are summed, so that its cost
    /// grows with the rows and not with their cube.
    pub fn new(rows: Csr<f32>, known: Known, penalty: f32, most_rows: usize) -> Self {
        let columns = rows.transposed();
        let size = rows.rows().div_ceil(most_rows);
        let mut by_author = known.all();
        by_author.sort_by_key(|&row| known.author(row));
        let member = |first: usize| {
            let mut own = Vec::from_iter(by_author.iter().copied().skip(first).step_by(size));
            own.sort_unstable();
            let products = |rows, columns| Symmetric::of_products(rows, columns, 1.0 + penalty, Arch::new());
            let part = (size > 1).then(|| rows.select_rows(&own)).map(|rows| (rows.transposed(), rows));
            let products =
                part.as_ref().map_or_else(|| products(&rows, &columns), |part| products(&part.1, &part.0));
            Member { products, rows: own }
        };
        Self { members: (0..size).into_par_iter().map(member).collect(), known, rows, columns }
    }

    /// The weights of a member's rows that are `chosen`, with the squared length of each author's.
    fn solve(&self, member: &Member, chosen: &[u32]) -> (Vec<u32>, Vec<f32>, Vec<f32>) {
        let (known, authors) = (&self.known, self.known.authors);
        let (places, rows): (Vec<usize>, Vec<u32>) = member
            .rows
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, row)| chosen.binary_search(row).is_ok())
            .unzip();
        let (mut weights, mut lengths) = (vec![0.0; rows.len() * authors], vec![0.0; authors]);
        if !known.has_rivals(&rows) {
            return (rows, weights, lengths);
        }
        let counts = known.counts(&rows);
        let present = counts.iter().filter(|&&count| count > 0).count() as f32;
        let shares =
            Vec::from_iter(rows.iter().map(|&row| 1.0 / (present * counts[known.author(row)] as f32)));
        let products = member.products.select(&places);
        let usual = self.usual_products(&products, &rows, &shares, present);

        weights.chunks_mut(authors).zip(&rows).for_each(|(targets, &row)| targets[known.author(row)] = 1.0);
        products.solve(&mut weights, authors, Arch::new());
        let mut offsets = vec![0.0; authors];
        for ((weights, &row), &usual) in weights.chunks(authors).zip(&rows).zip(&usual) {
            lengths[known.author(row)] += weights[known.author(row)];
            add_multiple(&mut offsets, usual, weights);
        }
        // The offset is taken in proportion to a text's likeness to all rows, which falls with its length.
        let level: f32 = shares.iter().zip(&usual).map(|(share, usual)| share * usual).sum();
        for (weights, share) in weights.chunks_mut(authors).zip(shares) {
            add_multiple(weights, -share / level.max(1e-6), &offsets);
        }
        (rows, weights, lengths)
    }

    /// For each row, the product to expect with a new text, by any of the authors with equal chance.
    fn usual_products(&self, products: &Symmetric, rows: &[u32], shares: &[f32], authors: f32) -> Vec<f32> {
        let of = |all: &[u32]| Vec::from_iter(rows.iter().map(|&row| all[row as usize]));
        let (author_of, unit_of) = (of(&self.known.author_of), of(&self.known.unit_of));
        // The weighted sum over other authors; the sum and the count over the author's other units.
        let (mut others, mut own) = (vec![0.0; rows.len()], vec![[0.0; 2]; rows.len()]);
        for row in 0..rows.len() {
            let mut sum = 0.0;
            for (other, &product) in products.row(row)[..row].iter().enumerate() {
                if author_of[other] != author_of[row] {
                    sum += shares[other] * product;
                    others[other] += shares[row] * product;
                } else if unit_of[other] != unit_of[row] {
                    [row, other]
                        .into_iter()
                        .for_each(|end| add_multiple(&mut own[end], 1.0, &[product, 1.0]));
                }
            }
            others[row] += sum;
        }
        others.iter_mut().for_each(|sum| *sum *= authors / (authors - 1.0));
        let excess = |(other, [sum, count]): (&f32, &[f32; 2])| (*count > 0.0).then(|| sum / count - other);
        let excesses = Vec::from_iter(others.iter().zip(&own).map(excess));
        // An author with one unit is taken to resemble themself as much as the others do.
        let typical =
            excesses.iter().flatten().sum::<f32>() / excesses.iter().flatten().count().max(1) as f32;
        others
            .iter()
            .zip(excesses)
            .map(|(other, excess)| other + excess.unwrap_or(typical) / authors)
            .collect()
    }
}

impl Method for Ridge {
    fn rows(&self) -> &Csr<f32> {
        &self.rows
    }

    fn fit(&self, chosen: &[u32]) -> Box<dyn Model + '_> {
        let authors = self.known.authors;
        let solved: Vec<_> = self.members.par_iter().map(|member| self.solve(member, chosen)).collect();
        let mut lengths = vec![0.0; authors];
        solved.iter().for_each(|(_, _, own)| add_multiple(&mut lengths, 1.0, own));
        lengths.iter_mut().for_each(|length| *length = length.max(1e-6).sqrt());
        let mut values = vec![0.0; self.rows.rows() * authors];
        for (rows, weights, _) in &solved {
            for (&row, weights) in rows.iter().zip(weights.chunks(authors)) {
                let scaled = weights.iter().zip(&lengths).map(|(weight, length)| weight / length);
                values[row as usize * authors..]
                    .iter_mut()
                    .zip(scaled)
                    .for_each(|(cell, weight)| *cell = weight);
            }
        }
        Box::new(Weights { ridge: self, of_rows: Scores { classes: authors, values } })
    }
}

impl Model for Weights<'_> {
    /// Goes column by column, so that the weights of a million features are never all held.
    fn scores(&self, rows: &Csr<f32>) -> Scores {
        const RUN: usize = 64;
        let (authors, asked) = (self.of_rows.classes, rows.transposed());
        let share = |share: usize| {
            let (mut scores, mut weights) = (vec![0.0; rows.rows() * authors], vec![0.0; authors]);
            for start in (share * RUN..asked.rows()).step_by(SHARES * RUN) {
                for column in
                    (start..asked.rows().min(start + RUN)).filter(|&n| !asked.row(n).columns.is_empty())
                {
                    weights.fill(0.0);
                    for (row, value) in self.ridge.columns.row(column).iter() {
                        add_multiple(&mut weights, value, self.of_rows.row(row));
                    }
                    for (row, value) in asked.row(column).iter() {
                        add_multiple(&mut scores[row * authors..], value, &weights);
                    }
                }
            }
            scores
        };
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
