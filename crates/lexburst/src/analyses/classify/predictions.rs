//! The predictions of one model or of several folds, beside the true labels.

use std::collections::HashMap;

use lexburst_index::wording::{counted, listed};
use lexburst_stats::learn::Tallies;

use super::model::{Model, decide};
use super::scorer::Documents;
use crate::labels::Labels;
use crate::{Context, Error, Result};

pub(super) struct Predictions<'a> {
    labels: Option<&'a Labels>,
    /// The labels of the view, and then any others that a saved model has. Classes are places here.
    pub names: Vec<String>,
    pub is_list: bool,
    pub rows: Vec<Prediction>,
    /// How many documents held no term that their model knew.
    blind: usize,
}

pub(super) struct Prediction {
    pub document: u32,
    pub predicted: Vec<u32>,
    /// Of each class that the model has.
    pub probabilities: Vec<(u32, f64)>,
}

impl Prediction {
    /// The probability that the document has exactly these classes.
    pub fn probability_of(&self, classes: &[u32], is_list: bool) -> f64 {
        let own =
            |class| self.probabilities.iter().find(|other| other.0 == class).map_or(0.0, |found| found.1);
        let others = self.probabilities.iter().filter(|(class, _)| is_list && !classes.contains(class));
        classes.iter().map(|&class| own(class)).chain(others.map(|(_, p)| 1.0 - p)).product()
    }
}

impl<'a> Predictions<'a> {
    pub fn new(labels: Option<&'a Labels>, saved_classes: &[String]) -> Self {
        let mut names = labels.map_or(Vec::new(), |labels| labels.names.clone());
        names.extend(Vec::from_iter(saved_classes.iter().filter(|name| !names.contains(name)).cloned()));
        Self {
            labels,
            names,
            is_list: labels.is_some_and(|labels| labels.is_list),
            rows: Vec::new(),
            blind: 0,
        }
    }

    pub fn add(&mut self, model: &Model, documents: &Documents, context: &Context) -> Result<()> {
        context.progress.begin("Predicting", None);
        let places: HashMap<&String, u32> = self.names.iter().zip(0..).collect();
        let places = Vec::from_iter(model.classes.iter().map(|name| places[name]));
        let scores = model.scorer.scores(documents, places.len(), model.damped, context)?;
        for (&document, scores) in documents.numbers.iter().zip(scores.iter()) {
            let (predicted, probabilities) = decide(&model.odds, scores);
            self.rows.push(Prediction {
                document,
                predicted: predicted.into_iter().map(|class| places[class as usize]).collect(),
                probabilities: places.iter().copied().zip(probabilities).collect(),
            });
        }
        self.is_list = !model.is_exclusive();
        self.blind += documents.counts.iter().filter(|row| row.columns.is_empty()).count();
        Ok(())
    }

    /// Puts the documents in order, and says what is amiss with them, or with their labels if those are `scored`.
    pub fn finish(&mut self, scored: bool, context: &Context) {
        self.rows.sort_by_key(|row| row.document);
        if self.blind > 0 {
            context.note(format!("the model had no term to go on in {}", counted(self.blind, "document")));
        }
        let Some(labels) = self.labels.filter(|_| scored) else { return };
        labels.labelled(&Vec::from_iter(self.rows.iter().map(|row| row.document)), "scored", context);
        let mut unlearnt = Vec::new();
        for row in &self.rows {
            let is_new = |class: &&u32| row.probabilities.iter().all(|known| known.0 != **class);
            unlearnt.extend(
                labels.of(row.document).iter().filter(is_new).map(|&class| &self.names[class as usize]),
            );
        }
        unlearnt.sort();
        unlearnt.dedup();
        if !unlearnt.is_empty() {
            context.note(format!(
                "with no example to learn from, the model could not predict {}",
                listed(&unlearnt)
            ));
        }
    }

    /// The predictions that can be checked, each with the true classes.
    pub fn checked(&self) -> Result<Vec<(&Prediction, &'a [u32])>> {
        let Some(labels) = self.labels else { return Ok(Vec::new()) };
        let pairs = self.rows.iter().map(|row| (row, labels.of(row.document)));
        let pairs = Vec::from_iter(pairs.filter(|(_, actual)| labels.is_list || !actual.is_empty()));
        if pairs.iter().all(|(_, actual)| actual.is_empty()) {
            return Err(Error::Unsuitable(format!(
                "no predicted document has a `{}` to check against; without --train, --evaluate cross-validates",
                labels.field
            )));
        }
        Ok(pairs)
    }

    pub fn tallies(&self) -> Result<Tallies> {
        let mut tallies = Tallies::default();
        self.checked()?.into_iter().for_each(|(row, actual)| tallies.add(actual, &row.predicted));
        Ok(tallies)
    }
}
