//! All that can be said of one word from where it occurs.

use std::cmp::Reverse;

use lexburst_index::{Hit, View};
use lexburst_stats::dispersion::Tally;
use lexburst_stats::gap::{self, GapSummary, Prior};
use serde::Serialize;

use super::rates::{self, Rate};
use crate::analyses::burstiness::verdict::Kind;
use crate::options::ViewOptions;
use crate::{Context, Corpus, Result};

const STRETCHES: u64 = 400;
const RICHEST: usize = 8;
const MOST_GROUPS: usize = 60;

/// Which word to profile, and by which fields.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Word {
    /// The word or phrase
    #[arg(long, value_name = "TERM")]
    pub term: String,

    /// Give its rate for each value of FIELD
    #[arg(long, value_name = "FIELD")]
    pub by: Option<String>,

    /// Give its rate over the dates in FIELD
    #[arg(long, value_name = "FIELD")]
    pub date: Option<String>,
}

/// A word's figures, which equal those of `freq` and `burstiness` where they share a name.
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    /// The query that finds the word.
    pub query: String,
    /// How often it occurs.
    pub count: usize,
    /// Documents that hold it.
    pub docs: usize,
    /// Documents in the view.
    pub documents: u32,
    /// Tokens in the view.
    pub tokens: u64,
    /// Its count in a million tokens.
    pub per_million: f64,
    /// Gries's deviation of proportions.
    pub dp: f64,
    /// The gap model, if the word occurs.
    pub fit: Option<Fit>,
    /// The distances from each use to the next, with the documents laid end to end.
    pub gaps: Vec<GapBin>,
    /// The uses in each of many equal stretches of the corpus.
    pub stretches: Vec<Option<Place>>,
    /// The documents with most uses.
    pub richest: Vec<Place>,
    /// The groups with most uses, from the highest rate down.
    pub groups: Vec<Rate>,
    /// How many further groups there are.
    pub more_groups: usize,
    /// The periods that have any text, in order.
    pub periods: Vec<Rate>,
}

/// As the columns of `burstiness`.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Fit {
    pub burstiness: f64,
    pub burstiness_sd: f64,
    pub kind: &'static str,
    pub gap_between: f64,
    pub gap_within: f64,
}

/// The gaps from one power of two up to the next.
#[derive(Clone, Debug, Default, Serialize)]
pub struct GapBin {
    /// Those inside a document.
    pub inside: u64,
    /// Those that end in a later document.
    pub across: u64,
    /// How many there would be if the uses fell at random.
    pub expected: f64,
}

/// Some uses, and where the first of them is.
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    /// The id of its document.
    pub doc: String,
    /// Its position there, from 1.
    pub position: u32,
    /// How many uses there are.
    pub count: usize,
}

impl Word {
    /// Finds the word and sums up its uses.
    pub fn profile(&self, corpus: &Corpus, view: &ViewOptions, context: &Context) -> Result<Profile> {
        let view = &super::view_of(corpus, view, context)?;
        let (hits, labels) = rayon::join(|| super::uses(&self.term, view, context), || view.labels());
        let (hits, labels) = (hits?, labels?);
        let mut by_document = Vec::from_iter(hits.chunk_by(|a, b| a.document == b.document));
        let mut counts = vec![0; view.documents() as usize];
        by_document.iter().for_each(|hits| counts[hits[0].document as usize] = hits.len() as u32);

        let (tokens, mut starts) = (view.tokens(), vec![0]);
        (0..view.documents()).for_each(|n| starts.push(starts[n as usize] + u64::from(view.length(n))));
        let along = |hit: &Hit| starts[hit.document as usize] + u64::from(hit.position) - 1;
        let (fit, (dp, gaps)) = rayon::join(
            || fit(view, &by_document),
            || (dp(view, &hits, &counts), gap_bins(&hits, along, tokens)),
        );

        let place = |hits: &[Hit]| {
            let first = hits.first()?;
            Some(Place { doc: labels(first.document), position: first.position, count: hits.len() })
        };
        let parts = STRETCHES.min(tokens);
        let edge = |part: u64| hits.partition_point(|hit| along(hit) * parts < part * tokens);
        let stretches = (0..parts).map(|part| place(&hits[edge(part)..edge(part + 1)])).collect();
        let docs = by_document.len();
        by_document.sort_by_key(|hits| Reverse(hits.len()));

        let by = self.by.as_deref().map(|name| view.field(name)).transpose()?;
        let mut groups = by.map(|field| rates::by_value(view, &field, &counts, context)).unwrap_or_default();
        groups.sort_by_key(|group| Reverse(group.count));
        let more_groups = groups.drain(MOST_GROUPS.min(groups.len())..).len();
        groups.sort_by(|a, b| b.per_million.total_cmp(&a.per_million));
        let periods = self.date.as_deref().map(|name| rates::by_period(view, name, &counts, context));
        Ok(Profile {
            query: super::literal(&self.term),
            count: hits.len(),
            docs,
            documents: view.documents(),
            tokens,
            per_million: 1e6 * hits.len() as f64 / tokens as f64,
            dp,
            fit,
            gaps,
            stretches,
            richest: by_document.iter().take(RICHEST).filter_map(|hits| place(hits)).collect(),
            groups,
            more_groups,
            periods: periods.transpose()?.unwrap_or_default(),
        })
    }
}

fn fit(view: &View, by_document: &[&[Hit]]) -> Option<Fit> {
    let (mut summary, mut positions) = (GapSummary::default(), Vec::new());
    for hits in by_document {
        positions.splice(.., hits.iter().map(|hit| hit.position));
        summary.add_document(&positions, view.length(hits[0].document));
    }
    let fit = gap::fit(&summary, view.tokens(), Prior::default())?;
    Some(Fit {
        burstiness: fit.burstiness,
        burstiness_sd: fit.burstiness_sd,
        kind: Kind::of(&summary, &fit).name(),
        gap_between: 1.0 / fit.rate_between,
        gap_within: 1.0 / fit.rate_within,
    })
}

fn dp(view: &View, hits: &[Hit], counts: &[u32]) -> f64 {
    let mut tally = Tally::new([hits.len() as u64], view.tokens());
    let (mut hits, mut uses) = (hits.iter(), Vec::new());
    for (document, &count) in (0..).zip(counts) {
        uses.splice(.., hits.by_ref().take(count as usize).map(|hit| (0, hit.position)));
        tally.read(&uses, view.length(document));
        tally.end_part();
    }
    tally.spread(0).dp
}

fn gap_bins(hits: &[Hit], along: impl Fn(&Hit) -> u64, tokens: u64) -> Vec<GapBin> {
    let mut bins = vec![GapBin::default(); u64::BITS as usize - 1];
    for pair in hits.windows(2) {
        let bin = &mut bins[(along(&pair[1]) - along(&pair[0])).ilog2() as usize];
        let is_inside = pair[0].document == pair[1].document;
        bin.inside += u64::from(is_inside);
        bin.across += u64::from(!is_inside);
    }
    // At random, gaps are geometric.
    let at_least = |power: i32| (1.0 - hits.len() as f64 / tokens as f64).powf(2f64.powi(power) - 1.0);
    for (power, bin) in (0..).zip(&mut bins) {
        bin.expected = hits.len().saturating_sub(1) as f64 * (at_least(power) - at_least(power + 1));
    }
    let last = bins.iter().rposition(|bin| bin.inside + bin.across > 0 || bin.expected >= 0.5);
    bins.truncate(last.map_or(0, |last| last + 1));
    bins
}
