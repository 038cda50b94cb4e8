//! Documents ranked for a query.

mod engine;
mod feedback;
mod figure;
mod hits;
mod judge;
mod kept;
mod queries;
mod snippet;

use std::num::NonZeroUsize;

use engine::Engine;
pub use engine::Model;
pub use judge::Grades;
use lexburst_index::{Layer, Parts, View};
use lexburst_stats::retrieval::Scored;
use lexburst_stats::weights::BM25_LENGTH_SHARE;
use lexburst_text::{Stemmer, stop_list};
use queries::Query;
pub use queries::QueryIds;
use serde::Serialize;

use crate::options::{Show, ViewOptions};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Product, Result, Role, Source};

/// How many documents a query gets unless `--top` says otherwise, as is usual at TREC.
const USUAL_DEPTH: usize = 1000;
const USUAL_K1: f64 = 1.5;

/// The hits, as `trec_eval` reads them.
pub const RUN: Product =
    Product { name: "trec", extension: "run", help: "A TREC run file", is_text: true, role: Role::Format };

/// The options of `search`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
#[command(group = clap::ArgGroup::new("asked").args(["query", "queries", "like"]).required(true))]
pub struct Search {
    /// What to look for, in ordinary words; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub query: Vec<String>,

    /// A file of queries: TREC or SMART topics, a table of `id` and `text`, or one a line
    #[arg(long, value_name = "FILE")]
    pub queries: Option<Source>,

    /// Find the documents that are most like the one with this id; may be repeated
    #[arg(long, value_name = "DOC")]
    pub like: Vec<String>,

    /// How to score; with --qrels, name several to compare them [default: inb2-lead, or tfidf with --like]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub model: Vec<Model>,

    /// Give at most N documents for each query [default: 1000]
    #[arg(long, value_name = "N")]
    pub top: Option<NonZeroUsize>,

    /// Search again with words from the first N hits added to the query; 5 is usual
    #[arg(long, value_name = "N")]
    pub feedback: Option<NonZeroUsize>,

    /// Add to the query words from this document, which you know to be relevant; may be repeated
    #[arg(long, value_name = "DOC", conflicts_with = "queries")]
    pub relevant: Vec<String>,

    /// Measure the rankings against these judgements, in place of listing them
    ///
    /// The file is TREC's, Cranfield's or SMART's, or a table of `query`, `doc` and `relevance`.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["show", "snippets"])]
    pub qrels: Option<Source>,

    /// With --qrels, give a row for each query in place of the means
    #[arg(long, requires = "qrels", conflicts_with_all = ["show", "snippets"])]
    pub per_query: bool,

    /// What the grades in --qrels are worth [default: gains, but binary in Cranfield's layout]
    #[arg(long, value_name = "NAME", requires = "qrels", conflicts_with_all = ["show", "snippets"])]
    pub grades: Option<Grades>,

    /// The part or column of --queries that is the query, such as desc; repeat to join several [default: a
    /// TREC topic's title, or else the text]
    #[arg(long, value_name = "FIELD", requires = "queries", conflicts_with_all = ["query", "like", "relevant"])]
    pub query_field: Vec<String>,

    /// How to name the queries of --queries [default: file, but position for SMART topics such as Cranfield's]
    #[arg(long, value_name = "NAME", requires = "queries", conflicts_with_all = ["query", "like", "relevant"])]
    pub query_ids: Option<QueryIds>,

    /// Give each hit its best passage with --queries too
    #[arg(long, requires = "queries", conflicts_with_all = ["query", "like", "relevant"])]
    pub snippets: bool,

    /// For bm25, how slowly further uses of a word stop counting [default: 1.5]
    #[arg(long, value_name = "K")]
    pub k1: Option<f64>,

    /// For bm25, how far length counts against a document, from 0 to 1 [default: 0.75]
    #[arg(long, value_name = "B")]
    pub b: Option<f64>,

    /// Which fields are added.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

/// What one model found for each query.
struct Run {
    model: Model,
    rankings: Vec<Vec<Scored>>,
    /// The terms of each query as it was last put, in order, each with what it was worth.
    weights: Vec<Vec<(u32, f32)>>,
}

impl Analysis for Search {
    const ABOUT: About = About {
        name: "search",
        summary: "Rank documents for a query, or find those like one",
        details: "A query is ordinary words, of which a document need not have all. Words are stemmed and \
            stopped as English unless --stem or --stop says otherwise; `none` turns either off. The default \
            model prefers the query's rare and bursty words, and a document that opens with them. To search \
            the passages of a book, add --segment. For an exact phrase or a pattern, use `kwic`, or \
            --where 'text~PHRASE' here.",
        example: "news.jsonl --query 'flood defences on the coast'",
        columns: &[
            ("model", "With --qrels, the model that is measured"),
            ("query", "The query, its id, or the document of --like"),
            ("rank", "The place of the hit, from 1"),
            ("doc", "The document"),
            ("score", "How well it matches; scores compare only within one query and model"),
            ("position", "Where the snippet starts, counting tokens from 1"),
            ("words", "The words of the snippet that match, as they are written there"),
            ("snippet", "The passage that has most of the query"),
            ("map", "Mean average precision"),
            ("ndcg10", "The discounted gain of the first ten hits, as a share of the most possible"),
            ("p10", "The share of the first ten hits that are relevant"),
            ("mrr", "The mean of one over the rank of the first relevant hit"),
            ("recall", "The share of the relevant documents that are among the hits"),
            ("queries", "How many queries have judgements"),
            ("map_p_value", "Of a paired t-test that `map` differs from the first model's"),
            ("ndcg10_p_value", "The same for `ndcg10`"),
        ],
        minor_columns: &["words", "position", "query", "queries", "recall", "mrr"],
        figure: Some("score by rank or, with --qrels, precision by recall"),
    };

    const PRODUCTS: &[Product] = &[RUN];

    /// One language that is named serves for both stems and stop words, and English if none is.
    fn adjust(&self, view: &mut ViewOptions, context: &Context) -> Result<()> {
        if view.term_field.is_some() || matches!(view.layer, Layer::Upos | Layer::Xpos) {
            return Ok(());
        }
        let named = view.stem.iter().map(Stemmer::to_string).chain(view.stop.iter().map(Source::to_string));
        let language = named.into_iter().find(|name| stop_list(name).is_some()).unwrap_or("english".into());
        let mut chosen = Vec::new();
        if view.stem.is_none() && view.layer == Layer::Form {
            view.stem = language.parse().ok();
            chosen.extend(view.stem.map(|stemmer| format!("--stem {stemmer}")));
        }
        if view.stop.is_empty() && view.terms.is_none() {
            view.stop.push(language.as_str().into());
            chosen.push(format!("--stop {language}"));
        }
        if !chosen.is_empty() {
            context.note(format!("searching with {}; name another language, or none", chosen.join(" and ")));
        }
        Ok(())
    }

    fn needs(&self, context: &Context) -> Result<Needs<'_>> {
        let models = self.models();
        let refusal = if models.len() > 1 && self.qrels.is_none() {
            Some("several models can be compared only with --qrels")
        } else if models.len() > 1 && context.products.contains(&RUN) {
            Some("a run file holds one model's hits")
        } else if self.k1.or(self.b).is_some() && !models.contains(&Model::Bm25) {
            Some("--k1 and --b apply only to --model bm25")
        } else if !(0.0..=1000.0).contains(&self.bm25().0) || !(0.0..=1.0).contains(&self.bm25().1) {
            Some("--k1 must be from 0 to 1000, and --b from 0 to 1")
        } else {
            None
        };
        refusal.map_or(Ok(()), |cause| Err(Error::Usage(cause.into())))?;
        Ok(Needs {
            parts: Parts { text: self.has_snippets(context), ..Parts::default() },
            positions: models.iter().any(|model| matches!(model, Model::Gap | Model::Bursts)),
            refuses_units: Some("--show adds a field to each hit"),
            ..Needs::default()
        })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let fields = self.show.fields(view)?;
        let judgements =
            self.qrels.as_ref().map(|file| judge::read(file, self.grades, context)).transpose()?;
        let queries = self.gather(view, judgements.as_ref(), context)?;
        let runs = self.models().into_iter().map(|model| self.search(model, &queries, view, context));
        let (runs, labels) = rayon::join(|| runs.collect::<Result<Vec<Run>>>(), || view.labels());
        let (runs, labels) = (runs?, labels?);
        queries::note_misses(&queries, &runs[0].rankings, self.queries.is_none(), context);
        let outcome = match &judgements {
            Some(judgements) => {
                judgements.measure(&runs, &queries, self.per_query, view, &labels, context)?
            }
            None => self.list(&runs[0], &queries, &fields, view, &labels, context)?,
        };
        outcome.with_product(RUN, context, || hits::run_file(&runs[0], &queries, &labels))
    }
}

impl Search {
    fn models(&self) -> Vec<Model> {
        let usual = if self.like.is_empty() { Model::Inb2Lead } else { Model::Tfidf };
        if self.model.is_empty() { vec![usual] } else { self.model.clone() }
    }

    fn bm25(&self) -> (f64, f64) {
        (self.k1.unwrap_or(USUAL_K1), self.b.unwrap_or(BM25_LENGTH_SHARE))
    }

    fn has_snippets(&self, context: &Context) -> bool {
        (self.snippets || self.queries.is_none()) && self.qrels.is_none() && !context.products.contains(&RUN)
    }

    fn search(&self, model: Model, queries: &[Query], view: &View, context: &Context) -> Result<Run> {
        let mut queries = queries.to_vec();
        let mut engine = kept::engine((model, self.bm25()), &queries, view, context)?;
        queries.iter_mut().for_each(|query| engine.prepare(query));
        if self.feedback.is_some() || !self.relevant.is_empty() {
            if let Some(depth) = self.feedback {
                let rankings = engine.rank(&queries, depth.get(), context)?;
                for (query, ranking) in queries.iter_mut().zip(rankings) {
                    query.relevant.extend(ranking.iter().map(|&(document, _)| document));
                }
            }
            feedback::widen(&mut queries, view, context)?;
            if !engine.can_answer(&queries) {
                engine = Engine::new(model, self.bm25(), Some(&queries), view, context)?.into();
            }
        }
        let rankings = engine.rank(&queries, self.top.map_or(USUAL_DEPTH, NonZeroUsize::get), context)?;
        Ok(Run { model, rankings, weights: queries.iter().map(|query| engine.weights(query)).collect() })
    }
}
