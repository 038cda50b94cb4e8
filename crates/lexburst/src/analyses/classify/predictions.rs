//! The predictions of one model or of several folds, beside the true labels.

use std::collections::{BTreeSet, HashMap, HashSet};

use lexburst_index::wording::{counted, listed, thousands};
use lexburst_stats::learn::Tallies;
use lexburst_stats::sparse::places_of;
use rayon::prelude::*;

use super::model::{Model, decide};
use super::scorer::Documents;
use crate::labels::Labels;
use crate::{Context, Error, Result};

const SCORES_AT_A_TIME: usize = 1 << 22;
/// In a row, and then in the list that a table is made from.
const BYTES_A_PROBABILITY: u64 = 32;

pub(super) struct Predictions<'a> {
    labels: Option<&'a Labels>,
    /// The labels of the view, and then any others that a saved model has. Classes are places here.
    pub names: Vec<String>,
    pub is_list: bool,
    pub rows: Vec<Prediction>,
    /// Whether each row keeps the probability of every class.
    keeps_all: bool,
    /// How many documents held no term that their model knew.
    blind: usize,
    /// The true classes that a document's model lacked.
    unlearnt: BTreeSet<u32>,
}

pub(super) struct Prediction {
    pub document: u32,
    pub predicted: Vec<u32>,
    /// The probability that the document has exactly those classes, and that it has exactly its true ones.
    pub probability: f64,
    pub of_truth: f64,
    /// Of each class that the model has, if they are kept.
    pub probabilities: Vec<(u32, f64)>,
}

/// The probability that a document has exactly these of a model's classes, from that of `each`.
fn probability_of(classes: &[u32], each: &[f64], is_list: bool) -> f64 {
    let own: f64 = classes.iter().map(|&class| each[class as usize]).product();
    let others = (0..).zip(if is_list { each } else { &[] }).filter(|(class, _)| !classes.contains(class));
    others.fold(own, |all, (_, probability)| all * (1.0 - probability))
}

impl<'a> Predictions<'a> {
    pub fn new(labels: Option<&'a Labels>, saved_classes: &[String], keeps_all: bool) -> Self {
        let own = labels.map_or(&[][..], |labels| &labels.names);
        let is_own = HashSet::<_>::from_iter(own);
        Self {
            labels,
            names: own
                .iter()
                .chain(saved_classes.iter().filter(|name| !is_own.contains(name)))
                .cloned()
                .collect(),
            is_list: labels.is_some_and(|labels| labels.is_list),
            rows: Vec::new(),
            keeps_all,
            blind: 0,
            unlearnt: BTreeSet::new(),
        }
    }

    /// Predicts the documents with these `numbers`, some of which `read` puts in the model's terms at a time.
    pub fn add(
        &mut self,
        model: &Model,
        numbers: &[u32],
        read: impl Fn(&[u32]) -> Documents,
        context: &Context,
    ) -> Result<()> {
        if self.keeps_all {
            let rows = (self.rows.len() + numbers.len()) as u64 * model.classes.len() as u64;
            let parts = format!("the {} rows of --every-class", thousands(rows));
            context.afford(rows * BYTES_A_PROBABILITY, &parts, "predict fewer documents at a time")?;
        }
        context.progress.begin("Predicting", None);
        let places: HashMap<&String, u32> = self.names.iter().zip(0..).collect();
        let places = Vec::from_iter(model.classes.iter().map(|name| places[name]));
        let (in_model, is_list) = (places_of(&places, self.names.len()), !model.is_exclusive());
        let (labels, keeps_all) = (self.labels, self.keeps_all);
        let truth = |document| labels.map_or(&[][..], |labels| labels.of(document));
        let predict = |(&document, scores): (&u32, &[f32])| {
            let (predicted, each) = decide(&model.odds, scores);
            let actual: Option<Vec<u32>> =
                truth(document).iter().map(|&class| in_model[class as usize]).collect();
            Prediction {
                document,
                probability: probability_of(&predicted, &each, is_list),
                of_truth: actual.map_or(0.0, |actual| probability_of(&actual, &each, is_list)),
                predicted: predicted.into_iter().map(|class| places[class as usize]).collect(),
                probabilities: if keeps_all {
                    places.iter().copied().zip(each).collect()
                } else {
                    Vec::new()
                },
            }
        };
        for numbers in numbers.chunks(SCORES_AT_A_TIME.div_ceil(places.len())) {
            context.progress.step(0)?;
            let documents = read(numbers);
            let scores = model.scorer.scores(&documents, places.len(), model.damped, context)?;
            self.rows.par_extend(numbers.par_iter().zip(scores.values.par_chunks(places.len())).map(predict));
            self.blind += documents.counts.iter().filter(|row| row.columns.is_empty()).count();
        }
        let actual = numbers.iter().flat_map(|&document| truth(document));
        self.unlearnt.extend(actual.filter(|&&class| in_model[class as usize].is_none()));
        self.is_list = is_list;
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
        let mut unlearnt = Vec::from_iter(self.unlearnt.iter().map(|&class| &self.names[class as usize]));
        unlearnt.sort();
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
