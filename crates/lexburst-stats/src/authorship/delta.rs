//! Burrows' Delta and cosine Delta: distances between z-scores.

use super::dense::add_multiple;
use super::{Known, Method, Model};
use crate::learn::Scores;
use crate::sparse::{Csr, Row};

/// The mean and the spread of each column, which turn a row into z-scores.
#[derive(Clone, Debug)]
pub struct Standard {
    /// The z-score of a zero.
    pub(super) of_zero: Vec<f32>,
    /// One over the standard deviation; 0 for a column that does not vary.
    pub(super) scales: Vec<f32>,
}

impl Standard {
    /// From the rows of a reference corpus.
    pub fn of(reference: &Csr<f32>) -> Self {
        let mut sums = vec![[0.0f64; 2]; reference.width()];
        for (column, value) in reference.iter().flat_map(Row::iter) {
            let ([sum, squares], value) = (sums[column], f64::from(value));
            sums[column] = [sum + value, squares + value * value];
        }
        let rows = reference.rows() as f64;
        let of_column = |[sum, squares]: [f64; 2]| {
            let scatter = squares - sum * sum / rows;
            let scale = if scatter > 1e-9 * squares { ((rows - 1.0) / scatter).sqrt() } else { 0.0 };
            ((-sum / rows.max(1.0) * scale) as f32, scale as f32)
        };
        let (of_zero, scales) = sums.into_iter().map(of_column).unzip();
        Self { of_zero, scales }
    }

    /// That of a `reference`, or without one, of the `rows` that are `chosen`. Had held-out rows a part in
    /// the means, they would seem unlike an author who has most of the rest.
    pub(super) fn or_own(reference: Option<&Self>, rows: &Csr<f32>, chosen: &[u32]) -> Self {
        reference.cloned().unwrap_or_else(|| Self::of(&rows.select_rows(chosen)))
    }

    /// The mean z-scores of some rows.
    pub fn mean<'a>(&self, rows: impl ExactSizeIterator<Item = Row<'a, f32>>) -> Vec<f32> {
        let (mut means, share) = (self.of_zero.clone(), 1.0 / rows.len() as f32);
        for (column, value) in rows.flat_map(Row::iter) {
            means[column] += share * value * self.scales[column];
        }
        means
    }
}

/// The mean z-scores of each author.
#[derive(Clone, Debug)]
pub struct Centroids {
    pub(super) of_author: Vec<Vec<f32>>,
    /// The mean of the authors that have rows.
    centre: Vec<f32>,
}

impl Centroids {
    /// From the `rows` that are `chosen`.
    pub fn of(rows: &Csr<f32>, known: &Known, chosen: &[u32], standard: &Standard) -> Self {
        let own = known.members(chosen);
        let of_author = Vec::from_iter(own.iter().map(|own| standard.mean(rows.rows_at(own))));
        let present = Vec::from_iter((0..own.len()).filter(|&author| !own[author].is_empty()));
        let mut centre = vec![0.0; rows.width()];
        present
            .iter()
            .for_each(|&author| add_multiple(&mut centre, 1.0 / present.len() as f32, &of_author[author]));
        Self { of_author, centre }
    }

    /// The cosine between the ways in which a text and an author depart from the average author. A text
    /// that departs in a way of its own is unlike them all, however few they are.
    pub fn likeness(&self, text: &[f32], author: usize) -> f32 {
        let [text, author] = [text, &self.of_author[author]]
            .map(|point| unit(point.iter().zip(&self.centre).map(|(z, centre)| z - centre).collect()));
        text.iter().zip(author).map(|(a, b)| a * b).sum()
    }
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(1e-12);
    vector.iter_mut().for_each(|x| *x /= length);
    vector
}

/// How two vectors of z-scores are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    /// Their mean absolute difference.
    Burrows,
    /// One less their cosine.
    Cosine,
}

/// Scores a row by minus its distance from each author's centroid.
pub struct Delta {
    /// Relative frequencies, or any other measurements.
    pub rows: Csr<f32>,
    /// Who wrote them.
    pub known: Known,
    /// What makes z-scores of them, if not the rows themselves.
    pub reference: Option<Standard>,
    /// How those are compared.
    pub distance: Distance,
}

struct Points<'a> {
    delta: &'a Delta,
    standard: Standard,
    of_author: Vec<Vec<f32>>,
}

impl Delta {
    fn point(&self, z_scores: Vec<f32>) -> Vec<f32> {
        if self.distance == Distance::Cosine { unit(z_scores) } else { z_scores }
    }

    /// What a column adds to the distance between two points.
    fn term(&self) -> impl Fn(f32, f32) -> f32 {
        let (is_cosine, share) = (self.distance == Distance::Cosine, 1.0 / self.rows.width() as f32);
        move |a, b| if is_cosine { share - a * b } else { share * (a - b).abs() }
    }

    fn distance(&self, a: &[f32], b: &[f32]) -> f32 {
        // Several sums, so that no addition waits for the one before.
        let (term, mut sums) = (self.term(), [0.0; 16]);
        let ((a, last_a), (b, last_b)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
        for (a, b) in a.iter().zip(b) {
            (0..16).for_each(|lane| sums[lane] += term(a[lane], b[lane]));
        }
        last_a.iter().zip(last_b).map(|(&a, &b)| term(a, b)).chain(sums).sum()
    }
}

impl Method for Delta {
    fn rows(&self) -> &Csr<f32> {
        &self.rows
    }

    fn fit(&self, chosen: &[u32]) -> Box<dyn Model + '_> {
        let standard = Standard::or_own(self.reference.as_ref(), &self.rows, chosen);
        let centroids = Centroids::of(&self.rows, &self.known, chosen, &standard);
        let of_author = centroids.of_author.into_iter().map(|centroid| self.point(centroid)).collect();
        Box::new(Points { delta: self, standard, of_author })
    }
}

impl Points<'_> {
    fn of_row(&self, row: Row<f32>) -> Vec<f32> {
        self.delta.point(self.standard.mean([row].into_iter()))
    }
}

impl Model for Points<'_> {
    fn scores(&self, rows: &Csr<f32>) -> Scores {
        Scores::build(rows.rows(), self.of_author.len(), |row, scores| {
            let text = self.of_row(rows.row(row));
            for (score, author) in scores.iter_mut().zip(&self.of_author) {
                *score = -self.delta.distance(&text, author);
            }
        })
    }

    fn evidence(&self, rows: &Csr<f32>, authors: [usize; 2]) -> Vec<(u32, f32)> {
        let (mut evidence, term) = (vec![0.0; rows.width()], self.delta.term());
        let [first, second] = authors.map(|author| &self.of_author[author]);
        for text in rows.iter().map(|row| self.of_row(row)) {
            for (column, (sum, &own)) in evidence.iter_mut().zip(&text).enumerate() {
                *sum += (term(own, second[column]) - term(own, first[column])) / rows.rows() as f32;
            }
        }
        (0..).zip(evidence).collect()
    }
}
