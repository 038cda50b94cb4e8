//! A whole classifier, with all that is settled on documents held out of its training: the number of terms, the
//! blend, and the probabilities.

use std::collections::HashSet;

use lexburst_index::wording::thousands;
use lexburst_stats::learn::{Blend, Classes, Folds, Odds, Scores, Tallies, best};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::learner::{self, Fitted, Learner};
use super::scorer::Scorer;
use super::selection::{descend, sizes};
use crate::Result;

const FOLDS: usize = 5;
/// No further fold is held out once this many documents have been.
const ENOUGH_HELD_OUT: usize = 1500;
/// Of a larger fold only a sample is scored, which gives this many scores. Each class of a list needs its own.
const ENOUGH_SCORES: [usize; 2] = [1 << 18, 1 << 22];
/// The model that predicts them learns from a sample of about this many tokens at most, which errs towards doubt.
const ENOUGH_TOKENS: u64 = 16_000_000;
/// With fewer held-out documents than this, the user is told not to trust the probabilities.
const FEW_HELD_OUT: usize = 20;

/// This is a stored format.
#[derive(Serialize, Deserialize)]
pub(super) struct Model {
    pub classes: Vec<String>,
    pub scorer: Scorer,
    pub damped: bool,
    pub odds: Odds,
}

/// A model, with what ties it to the view that it was learnt from.
pub(super) struct Trained {
    pub model: Model,
    pub terms: Vec<u32>,
    /// The label of each class.
    pub labels: Vec<u32>,
    bayes_share: Option<f32>,
}

impl Trained {
    pub fn settings(&self) -> impl Iterator<Item = (String, Value)> {
        let share = self.bayes_share.map(|share| ("bayes_share".into(), json!(share)));
        [("terms_kept".into(), json!(self.terms.len()))].into_iter().chain(share)
    }
}

/// What one number of terms came to.
struct Trial {
    blend: Blend,
    odds: Odds,
    /// Micro-averaged F1, which for exclusive classes is accuracy.
    success: f64,
}

impl Model {
    pub fn train(learner: &Learner, documents: &[u32]) -> Result<Trained> {
        let labels = learner.classes_among(documents)?;
        let terms = learner.terms_of(documents, labels.len());
        if terms.is_empty() {
            return Err(learner.learning.columns.none_chosen());
        } else if learner.most_terms(labels.len()) == Some(terms.len()) {
            let [classes, terms] = [labels.len(), terms.len()].map(|n| thousands(n as u64));
            learner.context.note(format!(
                "for {classes} classes, only the commonest {terms} terms were used; --max-terms sets another number"
            ));
        }
        learner.context.progress.begin("Learning", None);
        let (sizes, candidates) = sizes(learner.learning, terms.len());
        let choose = || -> Result<_> {
            let trials = validate(learner, documents, &labels, (&sizes, candidates))?;
            // Of equals the last is taken, which has the fewest terms.
            let chosen = trials.into_iter().enumerate().max_by(|a, b| a.1.success.total_cmp(&b.1.success));
            Ok(chosen.expect("there is a candidate"))
        };
        let fit = |chosen: usize| -> Result<_> {
            let (steps, mut last) = (&sizes[..=sizes.len() - candidates + chosen], None);
            descend(
                learner,
                (documents, &learner.members(documents, &labels)),
                terms,
                (steps, 1),
                |fitted| {
                    last = Some(fitted);
                    Ok(())
                },
            )?;
            Ok(last.expect("the last step is fitted"))
        };
        let ((_, Trial { blend, odds, .. }), Fitted { terms, mut scorer, second }) =
            if candidates == 1 && learner.is_small(labels.len()) {
                let (chosen, fitted) = rayon::join(choose, || fit(0));
                (chosen?, fitted?)
            } else {
                let chosen = choose()?;
                let fitted = fit(chosen.0)?;
                (chosen, fitted)
            };
        if let (Scorer::Linear(_, first), Some(second)) = (&mut scorer, &second) {
            blend.mix(&mut first.weights, &second.weights);
            blend.mix(&mut first.biases, &second.biases);
        }
        let classes = labels.iter().map(|&label| learner.labels.names[label as usize].clone()).collect();
        let model = Self { classes, scorer, damped: learner.damps(), odds };
        Ok(Trained { model, terms, labels, bayes_share: second.map(|_| blend.share) })
    }

    pub fn is_exclusive(&self) -> bool {
        matches!(self.odds, Odds::Exclusive { .. })
    }
}

/// The classes that a row's scores call for, the likeliest first, and the probability of every class.
pub(super) fn decide(odds: &Odds, scores: &[f32]) -> (Vec<u32>, Vec<f64>) {
    let probabilities = odds.probabilities(scores);
    let mut classes = match odds {
        Odds::Exclusive { .. } => vec![best(scores) as u32],
        Odds::Independent(_) => {
            (0..).zip(&probabilities).filter(|(_, p)| **p > 0.5).map(|(class, _)| class).collect()
        }
    };
    classes.sort_by(|&a, &b| probabilities[b as usize].total_cmp(&probabilities[a as usize]));
    (classes, probabilities)
}

/// Tries each candidate number of terms on documents that are held out of `documents`.
fn validate(
    learner: &Learner,
    documents: &[u32],
    labels: &[u32],
    sizes: (&[usize], usize),
) -> Result<Vec<Trial>> {
    let (strata, units) = learner.strata_and_units(documents);
    let folds = Folds::in_runs(&strata, &units, FOLDS);
    let (mut held_out, mut scores) = (Vec::new(), vec![Vec::<Scores>::new(); sizes.1]);
    for fold in 0..folds.count {
        let (learnt, mut held) = learner::split(&folds, fold, documents);
        let tokens = learner.view.subset(&learnt).tokens().max(ENOUGH_TOKENS);
        let learnt = learner.sample(&learnt, (learnt.len() as u64 * ENOUGH_TOKENS).div_ceil(tokens) as usize);
        let (classes, terms) = (learner.members(&learnt, labels), learner.terms_of(&learnt, labels.len()));
        if classes.exclusive {
            // A class that was held out whole could not have been predicted.
            let unlearnt = labels.iter().zip(&classes.members).filter(|(_, rows)| rows.is_empty());
            let unlearnt = HashSet::<_>::from_iter(unlearnt.map(|(&label, _)| Some(label)));
            held.retain(|&document| !unlearnt.contains(&learner.labels.class(document)));
        }
        if terms.is_empty() || held.is_empty() {
            continue;
        }
        let enough = ENOUGH_SCORES[usize::from(!classes.exclusive)] / labels.len();
        let held = learner.sample(&held, enough.max(ENOUGH_HELD_OUT));
        let mut candidates = scores.iter_mut();
        descend(learner, (&learnt, &classes), terms, sizes, |fitted| {
            let parts = candidates.next().expect("one visit a candidate");
            for (part, more) in learner.scores(&fitted, &held, labels.len())?.into_iter().enumerate() {
                match parts.get_mut(part) {
                    Some(so_far) => so_far.values.extend(more.values),
                    None => parts.push(more),
                }
            }
            Ok(())
        })?;
        held_out.extend(held);
        if held_out.len() >= ENOUGH_HELD_OUT {
            break;
        }
    }
    if held_out.len() < FEW_HELD_OUT {
        learner.context.note("there are too few documents to learn from for the probabilities to mean much");
    }
    let truth = learner.members(&held_out, labels);
    // With nothing held out there is no choice to make, and every term is kept.
    scores.truncate(if held_out.is_empty() { 1 } else { sizes.1 });
    Ok(scores.into_iter().map(|parts| Trial::of(parts, &truth)).collect())
}

impl Trial {
    fn of(parts: Vec<Scores>, truth: &Classes) -> Self {
        let mut parts = parts.into_iter();
        let mut scores = parts.next().unwrap_or(Scores { classes: truth.count(), values: Vec::new() });
        let mut blend = Blend::FIRST;
        if let Some(second) = parts.next() {
            blend = Blend::fit(&scores, &second, truth);
            blend.mix(&mut scores.values, &second.values);
        }
        let odds = Odds::fit(&scores, truth);
        let mut actual = vec![Vec::new(); truth.rows];
        for (class, rows) in (0..).zip(&truth.members) {
            rows.iter().for_each(|&row| actual[row as usize].push(class));
        }
        let mut tallies = Tallies::default();
        scores.iter().zip(&actual).for_each(|(row, actual)| tallies.add(actual, &decide(&odds, row).0));
        Self { blend, odds, success: tallies.pooled().f1().max(0.0) }
    }
}
