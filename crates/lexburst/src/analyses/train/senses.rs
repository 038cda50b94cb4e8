//! `train senses`.

use std::collections::HashSet;

use lexburst_annotate::{SenseExample, SenseModel, SenseTrial};
use lexburst_index::wording::counted;

use super::MODEL;
use crate::annotated::in_file;
use crate::{Context, Outcome, Result, labels};

const FOLDS: usize = 10;

pub(super) fn run(files: &[(String, String)], evaluate: bool, context: &Context) -> Result<Outcome> {
    let mut examples = Vec::new();
    for (name, text) in files {
        examples.extend(SenseExample::read(text).map_err(in_file(name))?);
    }
    let (go_on, failed) = (|| context.progress.advance(1), in_file("cannot train"));
    context.progress.begin("Learning", None);
    let words = HashSet::<_>::from_iter(examples.iter().map(|example| &example.lemma)).len();
    let mut measures =
        vec![("examples".to_owned(), examples.len() as f64), ("words".to_owned(), words as f64)];
    let caption = if evaluate {
        let trials = SenseModel::try_out(&examples, FOLDS, context.seed, &go_on).map_err(&failed)?;
        let share = |part: fn(&SenseTrial) -> usize| {
            trials.iter().map(part).sum::<usize>() as f64 / examples.len() as f64
        };
        measures.push(("accuracy".into(), share(|trial| trial.right)));
        measures.push(("commonest_sense".into(), share(|trial| trial.commonest)));
        let of_word = |trial: &SenseTrial| {
            (format!("accuracy_{}", trial.lemma), trial.right as f64 / trial.examples as f64)
        };
        measures.extend(trials.iter().filter(|_| words > 1).map(of_word));
        "Accuracy on held-out examples, in ten folds; commonest_sense is that of always guessing one sense."
    } else {
        context.note(format!(
            "learnt the senses of {} from {}",
            counted(words, "word"),
            counted(examples.len(), "example")
        ));
        "What the model learnt from."
    };
    Outcome::new(labels::measures_table(&measures), caption, None).with_product(MODEL, context, || {
        Ok(SenseModel::train(&examples, context.seed, &go_on).map_err(&failed)?.to_bytes())
    })
}
