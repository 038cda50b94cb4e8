//! Models that score each class by a weighted sum, and their scores.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::sparse::{Csr, Row};

/// While a model is put together from parts, so that what is being written stays in the cache.
const CLASSES_IN_WAVE: usize = 32;
const COLUMNS_IN_RUN: usize = 256;

/// A score for each row and class; the higher, the likelier.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    /// The number of classes, at least one.
    pub classes: usize,
    /// Row after row.
    pub values: Vec<f32>,
}

impl Scores {
    /// The scores of `rows` rows, made on all cores. `fill` finds those of a row at zero.
    pub fn build(rows: usize, classes: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut values = vec![0.0; rows * classes];
        values
            .par_chunks_mut(classes)
            .with_min_len(64)
            .enumerate()
            .for_each(|(row, scores)| fill(row, scores));
        Self { classes, values }
    }

    /// The scores of one row.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.classes..][..self.classes]
    }

    /// The scores of each row.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.classes)
    }
}

/// The first class with the highest of a row's `scores`.
pub fn best(scores: &[f32]) -> usize {
    (0..scores.len()).fold(0, |best, class| if scores[class] > scores[best] { class } else { best })
}

/// A weight for each column and class, and a bias for each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linear {
    /// Column after column, each with a weight for every class.
    pub weights: Vec<f32>,
    /// The score of each class for an empty row.
    pub biases: Vec<f32>,
}

impl Linear {
    /// The model of `count` classes, of which `fit` makes so many `together`, on all cores. It may add classes
    /// as padding, and stops the work by making none. Only a few parts are held beside the whole.
    pub(super) fn of_parts(
        width: usize,
        count: usize,
        together: usize,
        fit: impl Fn(Range<usize>) -> Option<Self> + Sync,
    ) -> Option<Self> {
        let parts =
            Vec::from_iter((0..count).step_by(together).map(|first| first..count.min(first + together)));
        let mut whole = Self { weights: vec![0.0; width * count], biases: vec![0.0; count] };
        for wave in
            parts.chunks(CLASSES_IN_WAVE.div_ceil(together).next_multiple_of(rayon::current_num_threads()))
        {
            let fitted: Vec<Self> =
                wave.par_iter().with_max_len(1).cloned().map(&fit).collect::<Option<_>>()?;
            let runs = whole.weights.par_chunks_mut(COLUMNS_IN_RUN * count).enumerate();
            runs.for_each(|(run, columns)| {
                for (classes, part) in wave.iter().zip(&fitted) {
                    let own = part.weights[run * COLUMNS_IN_RUN * part.biases.len()..]
                        .chunks_exact(part.biases.len());
                    for (all, own) in columns.chunks_exact_mut(count).zip(own) {
                        match own {
                            [only] => all[classes.start] = *only,
                            _ => all[classes.clone()].copy_from_slice(&own[..classes.len()]),
                        }
                    }
                }
            });
            for (classes, part) in wave.iter().zip(&fitted) {
                whole.biases[classes.clone()].copy_from_slice(&part.biases[..classes.len()]);
            }
        }
        Some(whole)
    }

    /// The weight of a column for each class.
    #[inline]
    pub fn column(&self, column: usize) -> &[f32] {
        &self.weights[column * self.biases.len()..][..self.biases.len()]
    }

    /// Whether it has this many columns and classes.
    pub fn has_shape(&self, width: usize, classes: usize) -> bool {
        self.biases.len() == classes && self.weights.len() == width * classes
    }

    /// The scores of every row.
    pub fn scores(&self, rows: &Csr<f32>) -> Scores {
        Scores::build(rows.rows(), self.biases.len(), |row, scores| self.score(rows.row(row), scores))
    }

    /// Writes the scores of one row.
    pub fn score(&self, row: Row<f32>, scores: &mut [f32]) {
        scores.copy_from_slice(&self.biases);
        for (column, value) in row.iter() {
            scores.iter_mut().zip(self.column(column)).for_each(|(score, weight)| *score += value * weight);
        }
    }
}
