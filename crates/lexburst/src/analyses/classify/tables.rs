//! The tables of `classify`.

use lexburst_index::View;
use lexburst_stats::learn::calibration_error;

use super::Classify;
use super::learner::Learner;
use super::model::Trained;
use super::predictions::Predictions;
use super::selection::words;
use crate::labels::measures_table;
use crate::options::LIST_SEPARATOR;
use crate::{Digest, Outcome, Result, Table};

const WORDS_A_CLASS: usize = 10;
/// In the log loss, no truth counts as less probable than this.
const LEAST_PROBABILITY: f64 = 1e-15;

pub(super) fn documents(predictions: &Predictions, options: &Classify, view: &View) -> Result<Outcome> {
    let (ids, fields) = (view.labels()?, options.show.fields(view)?);
    let name = |class: &u32| predictions.names[*class as usize].as_str();
    if options.every_class {
        let mut rows = Vec::new();
        for row in &predictions.rows {
            let first = rows.len();
            rows.extend(
                row.probabilities.iter().map(|&(class, probability)| (row.document, class, probability)),
            );
            rows[first..].sort_by(|a, b| b.2.total_cmp(&a.2));
        }
        let table = Table::of(&rows)
            .text("doc", |row| Some(ids(row.0)))
            .text("class", |row| Some(name(&row.1)))
            .real("probability", |row| row.2)
            .shown(&fields, |row| row.0);
        return Ok(Outcome::new(
            table.finish(),
            "The chance that each document has each class, the likeliest first.",
            None,
        ));
    }
    let table = Table::of(&predictions.rows)
        .text("doc", |row| Some(ids(row.document)))
        .text("predicted", |row| {
            (!row.predicted.is_empty())
                .then(|| Vec::from_iter(row.predicted.iter().map(name)).join(LIST_SEPARATOR))
        })
        .real("probability", |row| row.probability)
        .shown(&fields, |row| row.document);
    let caption = match predictions.is_list {
        true => {
            "The classes that are likelier than not for each document, and the chance that the whole list is right."
        }
        false => "The likeliest class of each document, and the chance that it is right.",
    };
    Ok(Outcome::new(table.finish(), caption, None))
}

pub(super) fn measures(predictions: &Predictions) -> Result<Outcome> {
    let (checked, tallies, is_list) = (predictions.checked()?, predictions.tallies()?, predictions.is_list);
    let documents = checked.len() as f64;
    let loss = checked.iter().map(|(row, _)| -row.of_truth.max(LEAST_PROBABILITY).ln());
    let claims = checked.iter().map(|(row, actual)| {
        let is_right =
            actual.len() == row.predicted.len() && actual.iter().all(|class| row.predicted.contains(class));
        (row.probability, is_right)
    });
    let mut measures = vec![("accuracy", tallies.accuracy()), ("macro_f1", tallies.macro_f1())];
    let pooled = tallies.pooled();
    if is_list {
        measures.extend([
            ("micro_f1", pooled.f1()),
            ("precision", pooled.precision()),
            ("recall", pooled.recall()),
        ]);
    } else {
        let commonest = tallies.classes.iter().map(|tally| tally.actual).max().unwrap_or(0);
        measures.push(("majority_accuracy", commonest as f64 / documents));
    }
    measures.extend([
        ("log_loss", loss.sum::<f64>() / documents),
        ("calibration_error", calibration_error(claims)),
        ("documents", documents),
    ]);
    let caption = match is_list {
        true => "Accuracy is of whole lists; micro F1 counts every label alike, and macro F1 every class.",
        false => {
            "Compare accuracy with always naming the commonest class; macro F1 counts every class alike."
        }
    };
    Ok(Outcome::new(measures_table(&measures), caption, None))
}

pub(super) fn per_class(predictions: &Predictions) -> Result<Outcome> {
    let tallies = predictions.names.iter().zip(predictions.tallies()?.classes);
    let rows = Vec::from_iter(tallies.filter(|(_, tally)| tally.actual + tally.predicted > 0));
    let table = Table::of(&rows)
        .text("class", |row| Some(row.0))
        .whole("docs", |row| row.1.actual)
        .real("precision", |row| row.1.precision())
        .real("recall", |row| row.1.recall())
        .real("f1", |row| row.1.f1());
    let caption =
        "Precision: how often the class is right when given. Recall: how many of its documents are found.";
    Ok(Outcome::new(table.finish(), caption, None))
}

pub(super) fn explanation(
    learner: &Learner,
    trained: &Trained,
    documents: &[u32],
    top: Option<usize>,
) -> Outcome {
    let (counts, classes) =
        (learner.documents(documents, &trained.terms).counts, learner.members(documents, &trained.labels));
    let mut words = words(&trained.model.scorer, &counts, &classes);
    words.sort_by(|a, b| {
        trained.labels[a.class].cmp(&trained.labels[b.class]).then(b.score.total_cmp(&a.score))
    });
    let best = words.chunk_by(|a, b| a.class == b.class);
    let best = Vec::from_iter(
        best.map(|words| &words[..words.len().min(top.unwrap_or(WORDS_A_CLASS))])
            .filter(|words| !words.is_empty()),
    );
    let term = |column: usize| learner.view.vocabulary().name(trained.terms[column]);
    let table = Table::of(best.iter().copied().flatten())
        .text("class", |word| Some(&trained.model.classes[word.class]))
        .text("term", |word| Some(term(word.column)))
        .real("weight", |word| word.weight)
        .whole("docs", |word| word.docs)
        .real("score", |word| word.score);
    let digest = Table::of(&best)
        .text("class", |words| Some(&trained.model.classes[words[0].class]))
        .text("terms", |words| Some(Vec::from_iter(words.iter().map(|word| term(word.column))).join(", ")));
    let caption = "The terms that do most to put a document in each class, the strongest first.";
    let digest = top.is_none().then(|| Digest { table: digest.finish(), caption: caption.into() });
    Outcome { digest, ..Outcome::new(table.finish(), caption, None) }
}
