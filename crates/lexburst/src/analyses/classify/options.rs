//! The options of `classify`, and their defaults.

use lexburst_index::Condition;
use lexburst_stats::learn::Bayes;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::saved;
use crate::options::{Show, first_changed};
use crate::vectorizer::{Columns, Weight, Weighting};
use crate::{Context, Error, Result, Source};

/// The options of `classify`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Classify {
    /// The field to learn and predict; it may be a list
    #[arg(long, value_name = "FIELD", required_unless_present = "model")]
    pub label: Option<String>,

    /// Learn from the documents that meet COND, such as split=train, and predict the rest
    #[arg(long, value_name = "COND")]
    pub train: Vec<Condition>,

    /// Predict every document with a model that --save-model wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ["train", "folds", "explain"])]
    pub model: Option<Source>,

    /// Say how good the predictions are; without --train, by cross-validation
    #[arg(long, conflicts_with_all = ["explain", "every_class", "show"])]
    pub evaluate: bool,

    /// Give the precision and recall of each class, as --evaluate does of all
    #[arg(long, conflicts_with_all = ["explain", "every_class", "show"])]
    pub per_class: bool,

    /// Give each document the probability of every class
    #[arg(long, conflicts_with = "explain")]
    pub every_class: bool,

    /// List the words behind each class
    #[arg(long, conflicts_with = "show")]
    pub explain: bool,

    /// How many words --explain lists for a class [default: 10]
    #[arg(long, value_name = "N", requires = "explain", conflicts_with_all = ["model", "evaluate", "per_class", "every_class", "show"])]
    pub top: Option<usize>,

    /// How many parts cross-validation cuts the documents into [default: 5]
    #[arg(long, value_name = "K", conflicts_with = "train", value_parser = clap::value_parser!(u32).range(2..))]
    pub folds: Option<u32>,

    /// How the model is learnt.
    #[command(flatten)]
    #[serde(flatten)]
    pub learning: Learning,

    /// Which fields are added.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

/// How a model is learnt.
#[derive(clap::Args, Clone, Debug, Default, PartialEq, Serialize)]
pub struct Learning {
    /// The kind of classifier [default: combined]
    #[arg(long, value_name = "NAME")]
    pub method: Option<Method>,

    /// What naive Bayes adds to each term's count in each class [default: see --method]
    #[arg(long, value_name = "ALPHA", alias = "alpha", value_parser = positive)]
    pub smoothing: Option<f64>,

    /// What an error costs the SVM; the higher, the closer it fits [default: see --method]
    #[arg(long, value_name = "C", value_parser = positive)]
    pub cost: Option<f64>,

    /// Keep only the best terms, by this measure
    #[arg(long, value_name = "NAME")]
    pub select: Option<Selector>,

    /// How many terms --select keeps [default: as many as do best in cross-validation]
    #[arg(long, value_name = "N", requires = "select", value_parser = clap::value_parser!(u32).range(1..))]
    pub features: Option<u32>,

    /// How terms are weighted.
    #[command(flatten)]
    #[serde(flatten)]
    pub weighting: Weighting,

    /// Which terms are used.
    #[command(flatten)]
    #[serde(flatten)]
    pub columns: Columns,
}

/// A kind of classifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// svm and complement on words and pairs, in the blend that cross-validation finds best (cost 4)
    Combined,
    /// A linear support vector machine (log-tfidf, cost 1)
    #[value(alias = "linear-svm")]
    Svm,
    /// Naive Bayes on which terms a document has and lacks (smoothing 0.01)
    #[value(alias = "bernoulli-nb")]
    Bernoulli,
    /// Naive Bayes on how often it has them (counts, smoothing 0.01)
    #[value(alias = "multinomial-nb")]
    Multinomial,
    /// Naive Bayes that learns a class from the documents outside it (log-tfidf, smoothing 0.1)
    #[value(alias = "complement-nb")]
    Complement,
    /// Naive Bayes that expects words to repeat: the Dirichlet compound multinomial (smoothing 0.01)
    #[value(alias = "dcm-nb")]
    Dcm,
    /// The likelihood of the gaps between each term's uses, under each class (smoothing 0.01)
    Gap,
}

/// A way to rank terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selector {
    /// The number of documents that hold the term
    #[value(alias = "docs")]
    Df,
    /// Its greatest χ² with a class
    Chi2,
    /// Its information gain
    #[value(aliases = ["ig", "information-gain"])]
    Gain,
    /// Its rank by burstiness within a class
    Burstiness,
    /// The use that the classifier makes of it, which is learnt again each time the terms are halved
    Use,
}

impl Method {
    /// In how many documents an n-gram must be, unless `--min-docs` says. Most are in one, and teach nothing.
    pub(super) fn least_docs_of_phrase(self) -> u32 {
        if self == Self::Combined { 2 } else { 1 }
    }

    pub(super) fn bayes(self) -> Option<Bayes> {
        match self {
            Self::Bernoulli => Some(Bayes::Bernoulli),
            Self::Multinomial => Some(Bayes::Multinomial),
            Self::Complement => Some(Bayes::Complement),
            _ => None,
        }
    }

    fn has_svm(self) -> bool {
        matches!(self, Self::Combined | Self::Svm)
    }

    fn takes_weights(self) -> bool {
        !matches!(self, Self::Bernoulli | Self::Dcm | Self::Gap)
    }
}

impl Learning {
    pub(super) fn method(&self) -> Method {
        self.method.unwrap_or(Method::Combined)
    }

    pub(super) fn smoothing(&self) -> f64 {
        self.smoothing.unwrap_or(if matches!(self.method(), Method::Combined | Method::Complement) {
            0.1
        } else {
            0.01
        })
    }

    pub(super) fn cost(&self) -> f64 {
        self.cost.unwrap_or(if self.method() == Method::Combined { 4.0 } else { 1.0 })
    }

    pub(super) fn weighting(&self) -> Weighting {
        self.weighting.or(match self.method() {
            Method::Combined | Method::Svm | Method::Complement => Weight::LogTfidf,
            Method::Multinomial | Method::Dcm | Method::Gap => Weight::Count,
            Method::Bernoulli => Weight::Binary,
        })
    }

    /// The values that are in force, given or not.
    pub(super) fn settings(&self) -> Map<String, Value> {
        let method = self.method();
        let settings = [
            ("method", Some(json!(method))),
            ("weight", method.takes_weights().then(|| json!(self.weighting().weight))),
            ("smoothing", (method != Method::Svm).then(|| json!(self.smoothing()))),
            ("cost", method.has_svm().then(|| json!(self.cost()))),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
    }
}

impl Classify {
    /// Whether predictions are compared with the true labels.
    pub(super) fn wants_truth(&self, context: &Context) -> bool {
        self.evaluate || self.per_class || context.wants_figure
    }

    /// Refuses options that would have no effect.
    pub(super) fn check(&self, context: &Context) -> Result<()> {
        let (learning, method, applies) = (&self.learning, self.learning.method(), self.model.is_some());
        if let Some(option) = first_changed(learning, &Learning::default()).filter(|_| applies) {
            return Err(Error::Usage(format!("a saved --model learns nothing; leave out {option}")));
        }
        let faults = [
            (
                applies && context.products.contains(&saved::MODEL),
                "--model is saved already; leave out --save-model",
            ),
            (
                applies && self.label.is_some() && !self.wants_truth(context),
                "with a saved --model, --label serves only --evaluate, --per-class and --plot",
            ),
            (
                learning.cost.is_some() && !method.has_svm(),
                "--cost applies only to --method svm and combined",
            ),
            (
                learning.smoothing.is_some() && method == Method::Svm,
                "--smoothing does not apply to --method svm",
            ),
            (
                learning.weighting != Weighting::default() && !method.takes_weights(),
                "--method bernoulli, dcm and gap model the text itself, and take no --weight, --tf, --idf or --norm",
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(Error::Usage(fault.1.into())))
    }
}

fn positive(typed: &str) -> Result<f64, &'static str> {
    let number = typed.trim().replace(',', ".").parse().ok();
    number.filter(|number| (1e-10..=1e6).contains(number)).ok_or("expected a number from 1e-10 to 1e6")
}
