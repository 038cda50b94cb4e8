//! Scores that say which of some authors wrote a piece of text, and how far they can be trusted.
//!
//! A piece is a row of features. A [`Method`] holds the rows of known authorship and fits a [`Model`] to
//! any of them, so that folds share the work that does not depend on who wrote what.
//! `docs/methods/authorship.md` gives the formulas.

mod conformal;
mod delta;
mod dense;
mod profile;
mod rates;
mod resemblance;
mod ridge;
#[cfg(test)]
mod tests;

pub use conformal::Conformal;
pub use delta::{Centroids, Delta, Distance, Standard};
pub use profile::{Profiling, Setting};
pub use rates::Trials;
pub use ridge::Ridge;

use crate::learn::{Folds, Scores};
use crate::sparse::Csr;

/// Who wrote each known row, and which rows belong together.
#[derive(Clone, Debug)]
pub struct Known {
    /// How many authors there are. Not all of them need have a row.
    pub authors: usize,
    /// The author of each row.
    pub author_of: Vec<u32>,
    /// The unit of each row, such as its book.
    pub unit_of: Vec<u32>,
}

/// A way of telling authors apart, with the known rows.
pub trait Method: Send + Sync {
    /// Every known row.
    fn rows(&self) -> &Csr<f32>;

    /// Learns from the known rows `chosen`, which ascend and have at least two authors.
    fn fit(&self, chosen: &[u32]) -> Box<dyn Model + '_>;
}

/// What a [`Method`] has learnt.
pub trait Model: Send + Sync {
    /// The score of each row for each author; the higher, the likelier. That of an author who had no row
    /// to learn from means nothing.
    fn scores(&self, rows: &Csr<f32>) -> Scores;

    /// How far each column speaks for the first author against the second, over the rows of one text.
    /// Columns with little to say may be left out.
    fn evidence(&self, rows: &Csr<f32>, authors: [usize; 2]) -> Vec<(u32, f32)>;
}

impl Known {
    /// The number of every row.
    pub fn all(&self) -> Vec<u32> {
        (0..self.author_of.len() as u32).collect()
    }

    /// How many of the rows `chosen` each author has.
    pub fn counts(&self, chosen: &[u32]) -> Vec<u32> {
        let mut counts = vec![0; self.authors];
        chosen.iter().for_each(|&row| counts[self.author(row)] += 1);
        counts
    }

    /// Whether the rows `chosen` have the two authors that a [`Method`] needs.
    pub fn has_rivals(&self, chosen: &[u32]) -> bool {
        chosen.iter().any(|&row| self.author(row) != self.author(chosen[0]))
    }

    /// Folds that keep units whole, and an author's neighbouring units together.
    ///
    /// Neighbours tend to share a date and a subject, which a new text will not.
    pub fn folds(&self, wanted: usize, seed: u64) -> Folds {
        let mut places = foldhash::HashMap::default();
        let mut units = vec![0; self.authors];
        for (&unit, &author) in self.unit_of.iter().zip(&self.author_of) {
            places.entry(unit).or_insert_with(|| {
                units[author as usize] += 1;
                (author as usize, units[author as usize] - 1)
            });
        }
        let runs = wanted.min(units.iter().copied().max().unwrap_or(0));
        let run = |unit| {
            let (author, place): (usize, usize) = places[unit];
            (author * runs + place * runs / units[author]) as u32
        };
        Folds::new(&self.author_of, &Vec::from_iter(self.unit_of.iter().map(run)), wanted, seed)
    }

    /// Each author's rows among those `chosen`.
    pub fn members(&self, chosen: &[u32]) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.authors];
        chosen.iter().for_each(|&row| members[self.author(row)].push(row));
        members
    }

    fn author(&self, row: u32) -> usize {
        self.author_of[row as usize] as usize
    }
}

/// The mean and the standard deviation of some values; the latter is 0 for fewer than two.
pub fn mean_and_sd(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count.max(1.0);
    (mean, (values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0)).sqrt())
}

/// At most `most` of `items`, evenly spaced.
pub fn spread<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let kept = most.min(items.len());
    (0..kept).map(|n| items[(2 * n + 1) * items.len() / (2 * kept)].clone()).collect()
}
