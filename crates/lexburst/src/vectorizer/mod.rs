//! Documents as rows of weights, with the terms and weights learnt from one corpus and applied to any.
//!
//! ```
//! use lexburst::vectorizer::{Settings, Vectorizer};
//! use lexburst::{Context, CorpusOptions};
//!
//! let (sources, options) = (["../../examples/gazette.jsonl".into()], CorpusOptions::default());
//! let context = Context::default();
//! let (learnt, rows) = Vectorizer::fit(&sources, &options, &Settings::default(), &context)?;
//! let restored = Vectorizer::from_bytes(&learnt.to_bytes())?;
//! assert_eq!(restored.transform::<f64>(&sources, &options, &context)?, rows);
//! assert_eq!((rows.rows(), rows.width()), (85, learnt.terms().len()));
//! # Ok::<(), lexburst::Error>(())
//! ```

mod weighting;

use lexburst_index::{Selection, TermRules, View};
pub use lexburst_stats::sparse::Csr;
use lexburst_stats::sparse::places_of;
use lexburst_stats::weights::Weights;
pub use lexburst_stats::weights::{Idf, Norm, Real, Tf};
use serde::{Deserialize, Serialize};
pub use weighting::{Columns, Weight, Weighting};

use crate::options::ViewOptions;
use crate::recipe::places_among;
use crate::stored::Kind;
use crate::{Context, Corpus, CorpusOptions, Needs, Recipe, Result, Source, matrix};

const STORED: Kind = Kind { name: "vectorizer", version: 1 };

/// What a [`Vectorizer`] is to learn. By default, what scikit-learn's `TfidfVectorizer` does.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Settings {
    /// How terms are weighted.
    #[command(flatten)]
    #[serde(flatten)]
    pub weighting: Weighting,

    /// Which terms are columns.
    #[command(flatten)]
    #[serde(flatten)]
    pub columns: Columns,

    /// What a term is. The options that choose documents apply only to those that are learnt from.
    #[command(flatten)]
    #[serde(flatten)]
    pub view: ViewOptions,
}

/// A way to make terms, a vocabulary, and weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vectorizer {
    recipe: Recipe,
    terms: Vec<String>,
    weights: Weights,
}

impl Vectorizer {
    /// Learns from a corpus, and returns its rows too.
    pub fn fit<T: Real>(
        sources: &[Source],
        options: &CorpusOptions,
        settings: &Settings,
        context: &Context,
    ) -> Result<(Self, Csr<T>)> {
        let Settings { weighting, columns, view } = settings;
        let rules = view.rules(&needs(weighting, columns), context)?;
        let view = open(sources, options, &view.selection(), &rules, context)?;
        let all = Vec::from_iter(0..view.documents());
        let (terms, weights, counts) = learn(&view, &all, weighting, columns, context)?;
        let names = || terms.iter().map(|&term| view.vocabulary().name(term).to_owned()).collect();
        let (terms, rows) = rayon::join(names, || weights.apply(&counts));
        Ok((Self { recipe: Recipe::of(&view), terms, weights }, rows))
    }

    /// A row for each document of any corpus. Terms that were not learnt are dropped.
    pub fn transform<T: Real>(
        &self,
        sources: &[Source],
        options: &CorpusOptions,
        context: &Context,
    ) -> Result<Csr<T>> {
        let options = CorpusOptions { tokenizer: Some(self.recipe.tokenizer), ..options.clone() };
        let view = open(sources, &options, &Selection::default(), &self.recipe.rules()?, context)?;
        let (counts, places) =
            rayon::join(|| matrix::counts(&view, context), || places_among(&self.terms, &view));
        let all = Vec::from_iter(0..view.documents());
        Ok(self.weights.apply(&counts?.renumbered(&all, self.terms.len(), &places)))
    }

    /// The term of each column. They are in order of their text.
    pub fn terms(&self) -> &[String] {
        &self.terms
    }

    /// The factor of each column: its idf, times what the gap model gives it.
    pub fn factors(&self) -> &[f64] {
        &self.weights.factors
    }

    /// All that was learnt, with a format version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        STORED.write(self)
    }

    /// Restores what [`Vectorizer::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let restored: Self = STORED.read(bytes, "this")?;
        let is_whole = restored.terms.len() == restored.weights.factors.len();
        is_whole.then_some(restored).ok_or_else(|| STORED.damaged("this"))
    }
}

fn open(
    sources: &[Source],
    options: &CorpusOptions,
    selection: &Selection,
    rules: &TermRules,
    context: &Context,
) -> Result<View> {
    let corpus = Corpus::open_parts(sources, options, View::parts_needed(selection, rules), context)?;
    Ok(context.noting(|notes| View::new(corpus.index(), selection, rules, context.progress, notes))?)
}

/// What learning these weights needs of a view.
pub(crate) fn needs(weighting: &Weighting, columns: &Columns) -> Needs<'static> {
    Needs {
        positions: weighting.needs_positions(),
        min_count: columns.min_docs.map_or(0, u64::from),
        refuses_units: Some("each document has its own row"),
        ..Needs::default()
    }
}

/// The terms and weights that the documents `train` give, and the counts of those terms in every document.
pub(crate) fn learn(
    view: &View,
    train: &[u32],
    weighting: &Weighting,
    columns: &Columns,
    context: &Context,
) -> Result<(Vec<u32>, Weights, Csr<u32>)> {
    let mut counts = matrix::counts(view, context)?;
    let terms = columns.choose(&counts, train, |_| 1);
    if terms.is_empty() {
        return Err(columns.none_chosen());
    }
    if terms.len() < counts.width() {
        let all = Vec::from_iter(0..view.documents());
        counts = counts.renumbered(&all, terms.len(), &places_of(&terms, counts.width()));
    }
    let some = (train.len() < counts.rows()).then(|| counts.select_rows(train));
    let weights = weighting.fit(&view.subset(train), &terms, some.as_ref().unwrap_or(&counts), context)?;
    Ok((terms, weights, counts))
}
