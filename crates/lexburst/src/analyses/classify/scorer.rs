//! What each method learns, and the scores that it gives to documents.

use lexburst_index::View;
use lexburst_stats::learn::{Dcm, GapClasses, Linear, Scores};
use lexburst_stats::sparse::Csr;
use lexburst_stats::weights::Weights;
use serde::{Deserialize, Serialize};

use super::gaps;
use crate::{Context, Result};

/// Some documents, in the terms of a model.
pub(super) struct Documents {
    /// Their numbers in the whole view.
    pub numbers: Vec<u32>,
    pub view: View,
    pub counts: Csr<u32>,
    /// The column of each term of the view.
    pub places: Vec<Option<u32>>,
}

impl Documents {
    /// `counts` are those of the whole `view`.
    pub fn new(
        view: &View,
        counts: &Csr<u32>,
        numbers: &[u32],
        places: Vec<Option<u32>>,
        width: usize,
    ) -> Self {
        let counts = counts.renumbered(numbers, width, &places);
        Self { numbers: numbers.to_vec(), view: view.subset(numbers), counts, places }
    }
}

/// Where classes do not exclude one another, the DCM and the gap model have a last class of all documents,
/// whose score is taken from the others'. This is a stored format.
#[derive(Serialize, Deserialize)]
pub(super) enum Scorer {
    Linear(Weights, Linear),
    Dcm(Dcm),
    Gap(GapClasses),
}

impl Scorer {
    /// With `damped`, a document's scores are divided by the root of its number of terms: words are not
    /// independent, so their evidence does not add up in full.
    pub fn scores(
        &self,
        documents: &Documents,
        classes: usize,
        damped: bool,
        context: &Context,
    ) -> Result<Scores> {
        let scores = match self {
            Self::Linear(weights, linear) => linear.scores(&weights.apply(&documents.counts)),
            Self::Dcm(dcm) => dcm.scores(&documents.counts),
            Self::Gap(model) => gaps::scores(model, documents, context)?,
        };
        if !damped && scores.classes == classes {
            return Ok(scores);
        }
        Ok(Scores::build(documents.numbers.len(), classes, |row, own| {
            let terms = if damped { documents.counts.row(row).columns.len().max(1) } else { 1 };
            own.copy_from_slice(&against_the_last(scores.row(row), classes));
            own.iter_mut().for_each(|score| *score /= (terms as f32).sqrt());
        }))
    }

    /// How far one use of a column's term speaks for each class.
    pub fn evidence(&self, column: usize, classes: usize, exclusive: bool) -> Vec<f32> {
        let raw = match self {
            Self::Linear(weights, linear) => {
                linear.column(column).iter().map(|weight| weight * weights.factors[column] as f32).collect()
            }
            Self::Dcm(dcm) => dcm.log_shares(column),
            Self::Gap(model) => model.column(column).iter().map(|rates| rates.between.ln()).collect(),
        };
        let mean = if exclusive { raw.iter().sum::<f32>() / classes as f32 } else { 0.0 };
        against_the_last(&raw, classes).into_iter().map(|evidence| evidence - mean).collect()
    }

    pub fn has_shape(&self, width: usize, classes: usize, exclusive: bool) -> bool {
        match self {
            Self::Linear(weights, linear) => {
                weights.factors.len() == width && linear.has_shape(width, classes)
            }
            Self::Dcm(dcm) => dcm.has_shape(width, classes + usize::from(!exclusive)),
            Self::Gap(model) => model.has_shape(width, classes + usize::from(!exclusive)),
        }
    }
}

fn against_the_last(scores: &[f32], classes: usize) -> Vec<f32> {
    let last = scores.get(classes).copied().unwrap_or(0.0);
    scores[..classes].iter().map(|score| score - last).collect()
}
