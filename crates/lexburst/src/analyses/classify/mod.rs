//! Learns labels from some documents, and gives them to others.

mod doubts;
mod figure;
mod gaps;
mod learner;
mod model;
mod options;
mod predictions;
mod saved;
mod scorer;
mod selection;
mod tables;

use std::collections::HashSet;

use lexburst_index::View;
use lexburst_index::wording::counted;
use lexburst_stats::learn::Folds;
pub use options::{Classify, Learning, Method, Selector};

use self::learner::Learner;
use self::model::Model;
use self::predictions::Predictions;
use self::saved::Saved;
use crate::labels::{Labels, Split};
use crate::options::ViewOptions;
use crate::{About, Analysis, Context, Error, Needs, Outcome, Product, Result, Source, matrix, vectorizer};

const FOLDS: u32 = 5;

impl Analysis for Classify {
    const ABOUT: About = About {
        name: "classify",
        summary: "Learn a label from some documents, and predict it for others",
        details: "Learns from the documents that meet --train, and predicts the rest. Without --train it \
            predicts the documents that have no label or, if all have one, each from the others by \
            cross-validation. Nothing is learnt from a document that is being predicted. If the label is a \
            list, a document gets every class that is likelier than not. The default method counts pairs of \
            words too, as with --ngrams 1-2. Use --unit where documents share a speaker or a thread, or the \
            measures and probabilities will be too hopeful. For who wrote a text, use `attribute`.",
        example: "posts.csv --label topic --train split=train --evaluate --plot confusion.svg",
        columns: &[
            ("doc", "The document"),
            ("predicted", "Its likeliest class, or its list of classes, the likeliest first"),
            ("class", "With --every-class, --per-class or --explain, the class"),
            ("probability", "The chance that this is right; of a list, that the whole of it is"),
            ("measure", "With --evaluate, `accuracy`, `macro_f1`, `log_loss` and others"),
            ("value", "The measure's value"),
            ("term", "With --explain, a word or phrase that speaks for the class"),
            ("weight", "How far it speaks for this class rather than others, in the model"),
            ("docs", "The documents that have the class; with --explain, those of them that hold the term"),
            (
                "score",
                "The weight, times how much larger a share of the class holds the term than of the rest",
            ),
            ("precision", "With --per-class, the share of the documents given the class that have it"),
            ("recall", "The share of the documents with the class that were given it"),
            ("f1", "The harmonic mean of the two"),
        ],
        minor_columns: &[],
        figure: Some("which classes are taken for which"),
    };

    const PRODUCTS: &[Product] = &[saved::MODEL];

    fn adjust(&self, view: &mut ViewOptions, _: &Context) -> Result<()> {
        let counts_text = view.terms.is_none() && view.term_field.is_none();
        if self.model.is_none() && self.learning.method() == Method::Combined && counts_text {
            view.ngrams = view.ngrams.or("1-2".parse().ok());
        }
        Ok(())
    }

    fn needs(&self, context: &Context) -> Result<Needs<'_>> {
        self.check(context)?;
        if let Some(source) = &self.model {
            let refuses_units = Some("a saved model learns nothing");
            return Ok(Needs {
                recipe: Some(saved::recipe(source, context)?),
                refuses_units,
                ..Needs::default()
            });
        }
        let learning = &self.learning;
        let needs = vectorizer::needs(&learning.weighting, &learning.columns);
        Ok(Needs {
            parts: Split::parts(&self.train),
            positions: needs.positions
                || learning.method() == Method::Gap
                || learning.select == Some(Selector::Burstiness),
            min_count: learning.columns.min_docs.unwrap_or(learning.method().least_docs_of_phrase()).into(),
            ..Needs::default()
        })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        self.show.fields(view)?;
        match (&self.model, &self.label) {
            (Some(source), _) => self.apply(source, view, context),
            (None, Some(field)) => self.learn(&Labels::new(view, field)?, view, context),
            (None, None) => Err(Error::Usage("give --label, or a saved --model".into())),
        }
    }
}

impl Classify {
    fn apply(&self, source: &Source, view: &View, context: &Context) -> Result<Outcome> {
        let saved = Saved::read(source, context)?;
        saved.recipe.check(view)?;
        let field = self.label.as_ref().unwrap_or(&saved.field);
        let labels = self.wants_truth(context).then(|| Labels::new(view, field)).transpose()?;
        let mut predictions = Predictions::new(labels.as_ref(), &saved.model.classes, self.every_class);
        let (counts, all) = (matrix::counts(view, context)?, Vec::from_iter(0..view.documents()));
        let places = crate::recipe::places_among(&saved.terms, view);
        let read = |numbers: &[u32]| {
            scorer::Documents::new(view, &counts, numbers, places.clone(), saved.terms.len())
        };
        predictions.add(&saved.model, &all, read, context)?;
        predictions.finish(self.wants_truth(context), context);
        let figure = context.figure(|| figure::draw(&predictions))?;
        Ok(Outcome { figure, ..self.table(&predictions, view)? })
    }

    fn learn(&self, labels: &Labels, view: &View, context: &Context) -> Result<Outcome> {
        let (train, rest) = self.split(labels, view, context)?;
        doubts::check(labels, &train, view, context)?;
        let saves = context.products.contains(&saved::MODEL);
        let cross_validates = self.train.is_empty()
            && (self.wants_truth(context) || (rest.is_empty() && !saves && !self.explain));
        if self.folds.is_some() && !cross_validates {
            return Err(Error::Usage(
                "--folds has no effect, as nothing is cross-validated; see --evaluate".into(),
            ));
        }
        let learner = Learner::new(&self.learning, view, labels, context)?;
        let validated = cross_validates.then(|| self.cross_validate(&learner, &train)).transpose()?;
        // A figure alone does not change which documents are listed.
        let lists_rest = !(self.evaluate || self.per_class || self.explain || rest.is_empty());
        let predicts_rest = lists_rest || (!cross_validates && (!self.explain || context.wants_figure));
        if cross_validates && !lists_rest && !rest.is_empty() {
            context.note(format!("left out {} with no `{}`", counted(rest.len(), "document"), labels.field));
        }
        let trained =
            (predicts_rest || saves || self.explain).then(|| Model::train(&learner, &train)).transpose()?;
        let mut predicted = Predictions::new(Some(labels), &[], self.every_class);
        if let Some(trained) = trained.as_ref().filter(|_| predicts_rest) {
            predicted.add(&trained.model, &rest, |some| learner.documents(some, &trained.terms), context)?;
            predicted.finish(!cross_validates && self.wants_truth(context), context);
            if rest.is_empty() && !self.explain {
                context.note("every document was learnt from, so none is left to predict");
            }
        }
        let checked = validated.as_ref().unwrap_or(&predicted);
        let mut outcome = match trained.as_ref().filter(|_| self.explain) {
            Some(trained) => tables::explanation(&learner, trained, &train, self.top),
            None => self.table(if lists_rest { &predicted } else { checked }, view)?,
        };
        outcome.figure = context.figure(|| figure::draw(checked))?;
        outcome.table.settings.extend(self.learning.settings());
        let Some(trained) = trained else { return Ok(outcome) };
        outcome.table.settings.extend(trained.settings());
        if self.learning.select.is_some() && self.learning.features.is_none() {
            context.note(format!("cross-validation chose to keep {}", counted(trained.terms.len(), "term")));
        }
        outcome.with_product(saved::MODEL, context, || Ok(Saved::new(trained, labels, view).to_bytes()))
    }

    /// The documents to learn from, and those to predict.
    fn split(&self, labels: &Labels, view: &View, context: &Context) -> Result<(Vec<u32>, Vec<u32>)> {
        let Split { train, rest } = Split::new(view, &self.train, context)?;
        if self.train.is_empty() {
            return Ok(train.into_iter().partition(|&document| labels.class(document).is_some()));
        }
        let (train, units) = (labels.labelled(&train, "learnt from", context), view.units()?.of_document);
        let learnt: HashSet<u32> = train.iter().map(|&document| units[document as usize]).collect();
        if let shared @ 1.. =
            rest.iter().filter(|&&document| learnt.contains(&units[document as usize])).count()
        {
            let (shared, unit) = (counted(shared, "document"), view.unit_field().unwrap_or("parent"));
            context.note(format!(
                "--train parts {shared} from others with the same `{unit}`, which flatters the model"
            ));
        }
        Ok((train, rest))
    }

    fn cross_validate<'a>(&self, learner: &Learner<'a>, documents: &[u32]) -> Result<Predictions<'a>> {
        let (strata, units) = learner.strata_and_units(documents);
        let wanted = self.folds.unwrap_or(FOLDS) as usize;
        let folds = Folds::new(&strata, &units, wanted, learner.context.seed);
        let classes = learner.classes_among(documents)?;
        if !learner.labels.is_list && classes.len() == documents.len() {
            return Err(Error::Unsuitable(format!(
                "no two documents have the same `{}`, so none can be predicted from the others; check --label",
                learner.labels.field
            )));
        }
        if folds.count < 2 {
            return Err(Error::Unsuitable(
                "cross-validation needs two units or more; see --unit and --segment".into(),
            ));
        }
        let mut predictions = Predictions::new(Some(learner.labels), &[], self.every_class);
        for fold in 0..folds.count {
            let (learnt, held) = learner::split(&folds, fold, documents);
            let trained = Model::train(learner, &learnt).map_err(|error| match error {
                Error::Unsuitable(cause) => Error::Unsuitable(format!("with one fold held out, {cause}")),
                other => other,
            })?;
            predictions.add(
                &trained.model,
                &held,
                |some| learner.documents(some, &trained.terms),
                learner.context,
            )?;
        }
        let folds = folds.count;
        learner.context.note(format!(
            "each labelled document was predicted from the others, by cross-validation in {folds} folds"
        ));
        predictions.finish(self.wants_truth(learner.context), learner.context);
        Ok(predictions)
    }

    fn table(&self, predictions: &Predictions, view: &View) -> Result<Outcome> {
        if self.per_class {
            tables::per_class(predictions)
        } else if self.evaluate {
            tables::measures(predictions)
        } else {
            tables::documents(predictions, self, view)
        }
    }
}
