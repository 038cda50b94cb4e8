//! Models that score each class by a weighted sum, and their scores.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::sparse::{Csr, Row};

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
    /// The model from each class's weights and bias.
    pub fn of_classes(classes: &[(Vec<f32>, f32)]) -> Self {
        let width = classes.first().map_or(0, |(weights, _)| weights.len());
        let weights = Scores::build(width, classes.len(), |column, weights| {
            weights.iter_mut().zip(classes).for_each(|(weight, (own, _))| *weight = own[column])
        });
        Self { weights: weights.values, biases: classes.iter().map(|(_, bias)| *bias).collect() }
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
