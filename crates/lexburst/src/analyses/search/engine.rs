//! A model, with the postings that it scores.

use std::sync::{Mutex, PoisonError};

use clap::ValueEnum;
use lexburst_index::{Occurrence, Postings, Uses, View};
use lexburst_stats::gap::{GapFit, GapSummary, Prior};
use lexburst_stats::retrieval::models::{
    Urn, burst_weight, gap_weight, inb2_stretch, inb2_weight, inl2_weight, shared_urn,
};
use lexburst_stats::retrieval::{Ranker, Scored, Term};
use lexburst_stats::weights::Idf;
use rayon::prelude::*;
use serde::Serialize;

use super::queries::Query;
use crate::gap_summaries::{fit_terms, summarise};
use crate::{Context, Result};

/// How documents are scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Model {
    /// inb2, with one more use for a word among a document's first ten
    Inb2Lead,
    /// Divergence from randomness, which weighs a word by its rarity and by how often it repeats
    Inb2,
    /// inb2, by rarity alone
    Inl2,
    /// Okapi BM25, as in Lucene
    Bm25,
    /// The cosine between tf-idf vectors, with the log of each count
    #[value(alias = "cosine", alias = "tf-idf")]
    Tfidf,
    /// inb2, with rarity and repetition taken from the gap model
    Gap,
    /// The evidence that both texts come from one Dirichlet compound multinomial
    Dcm,
    /// The cosine between texts by the words that burst in them
    Bursts,
}

impl Model {
    pub(super) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Whether a document's score depends on terms that the query lacks.
    pub(super) fn reads_every_term(self) -> bool {
        matches!(self, Self::Tfidf | Self::Dcm | Self::Bursts)
    }
}

pub(super) struct Engine {
    model: Model,
    documents: usize,
    /// Ascending. The two lists that follow are in their order.
    terms: Vec<u32>,
    postings: Postings,
    /// What one use in a query is worth.
    weights: Vec<f32>,
    /// For the DCM, with each document's number of occurrences.
    urn: Option<(Urn, Vec<f64>)>,
}

impl Engine {
    /// An engine that can answer `queries`, or any if there are none.
    pub fn new(
        model: Model,
        bm25: (f64, f64),
        queries: Option<&[Query]>,
        view: &View,
        context: &Context,
    ) -> Result<Self> {
        let mut terms = match queries.filter(|_| !model.reads_every_term()) {
            None => Vec::from_iter(0..view.vocabulary().len() as u32),
            Some(queries) => queries.iter().flat_map(|query| &query.terms).map(|&(term, _)| term).collect(),
        };
        terms.sort_unstable();
        terms.dedup();
        let documents = view.documents() as usize;
        let mean_length = view.tokens() as f64 / documents as f64;
        let fits = match model {
            Model::Gap => fit_gaps(view, |term, _| terms.binary_search(&term).is_ok(), context)?,
            Model::Bursts => fit_gaps(view, |_, summary| summary.repeat_docs() > 0, context)?,
            _ => Vec::new(),
        };
        context.progress.begin("Finding terms", Some(view.tokens()));
        let postings = match model {
            Model::Bursts => burst_postings(view, &fits, context)?,
            _ => count_postings(model, bm25, &terms, mean_length, view, context)?,
        };
        let weight = |(place, &term): (usize, &u32)| {
            let (holding, documents) = (postings.documents(place) as f64, documents as f64);
            let weight = match model {
                _ if holding == 0.0 => 0.0,
                Model::Inb2Lead | Model::Inb2 => {
                    inb2_weight(postings.count(place) as f64, holding, documents)
                }
                Model::Inl2 => inl2_weight(holding, documents),
                Model::Bm25 => Idf::Bm25.of(holding, documents),
                Model::Tfidf | Model::Dcm => Idf::Smooth.of(holding, documents),
                Model::Gap => fits[term as usize].as_ref().map_or(0.0, |fit| gap_weight(fit, mean_length)),
                Model::Bursts => 1.0,
            };
            weight as f32
        };
        let weights = terms.iter().enumerate().map(weight).collect();
        let mut engine = Self { model, documents, terms, postings, weights, urn: None };
        match model {
            Model::Tfidf | Model::Bursts => engine.scale_to_unit_vectors(),
            Model::Dcm => {
                let lengths = engine.sums(|value, _| value);
                let distinct: u64 =
                    (0..engine.terms.len()).map(|place| engine.postings.documents(place)).sum();
                engine.urn = Some((Urn::fit(&lengths, distinct as f64), lengths));
            }
            _ => {}
        }
        Ok(engine)
    }

    /// Whether it has the postings of every term of `queries`.
    pub fn can_answer(&self, queries: &[Query]) -> bool {
        queries.iter().flat_map(|query| &query.terms).all(|(term, _)| self.terms.binary_search(term).is_ok())
    }

    /// For each document, the sum of a function of each of its values and that term's weight.
    fn sums(&self, part: impl Fn(f32, f32) -> f32) -> Vec<f64> {
        let mut sums = vec![0.0; self.documents];
        for (place, &weight) in self.weights.iter().enumerate() {
            for &(document, value) in self.postings.runs(place).flatten() {
                sums[document as usize] += f64::from(part(value, weight));
            }
        }
        sums
    }

    fn scale_to_unit_vectors(&mut self) {
        let squares = self.sums(|value, weight| (value * weight).powi(2));
        let scales = Vec::from_iter(squares.iter().map(|square| square.sqrt().recip() as f32));
        self.postings.scale(|place, document| self.weights[place] * scales[document as usize]);
    }

    /// Turns a query's counts into the values that the model gives to a text's.
    pub fn prepare(&self, query: &mut Query) {
        for (term, value) in &mut query.terms {
            match (self.model, query.like) {
                (Model::Tfidf, _) => *value = 1.0 + value.ln(),
                (Model::Bursts, Some(like)) => {
                    let own = |run: &[Scored]| {
                        run.binary_search_by_key(&like, |posting| posting.0).ok().map(|at| run[at].1)
                    };
                    *value = self.postings.runs(self.place(*term)).find_map(own).unwrap_or(0.0);
                }
                _ => {}
            }
        }
    }

    fn place(&self, term: u32) -> usize {
        self.terms.partition_point(|&other| other < term)
    }

    /// What each term of a query is worth, of those that can add to a score.
    pub fn weights(&self, query: &Query) -> Vec<(u32, f32)> {
        let weighed = query.terms.iter().map(|&(term, value)| (term, value * self.weights[self.place(term)]));
        let mut weights = Vec::from_iter(weighed.filter(|&(_, weight)| weight > 0.0));
        if matches!(self.model, Model::Tfidf | Model::Bursts) {
            let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            weights.iter_mut().for_each(|(_, weight)| *weight /= length);
        }
        weights
    }

    /// The `top` documents for each query.
    pub fn rank(&self, queries: &[Query], top: usize, context: &Context) -> Result<Vec<Vec<Scored>>> {
        context.progress.begin("Ranking", Some(queries.len() as u64));
        // Queries differ widely in cost, so threads take them singly, and share out rankers as they do.
        let idle = Mutex::new(Vec::new());
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let rank = |query: &Query| {
            context.progress.step(1)?;
            let ranker = idle().pop();
            let mut ranker = ranker.unwrap_or_else(|| Ranker::new(self.documents));
            let mut best =
                self.rank_one(&mut ranker, query, top.saturating_add(usize::from(query.like.is_some())));
            idle().push(ranker);
            best.retain(|&(document, _)| Some(document) != query.like);
            best.truncate(top);
            Ok(best)
        };
        queries.par_iter().with_max_len(1).map(rank).collect()
    }

    fn rank_one(&self, ranker: &mut Ranker, query: &Query, top: usize) -> Vec<Scored> {
        let runs = |term| Vec::from_iter(self.postings.runs(self.place(term)));
        let Some((urn, lengths)) = &self.urn else {
            let terms =
                self.weights(query).into_iter().map(|(term, weight)| Term { weight, runs: runs(term) });
            return ranker.rank(&mut Vec::from_iter(terms), top);
        };
        let mut draws = 0.0;
        for &(term, count) in query.terms.iter().filter(|&&(term, _)| !runs(term).is_empty()) {
            let parameter = urn.per_document * self.postings.documents(self.place(term)) as f64;
            let gain = |seen: f32| shared_urn(parameter, seen.into(), count.into()) as f32;
            let usual: [f32; 8] = std::array::from_fn(|seen| gain(seen as f32));
            let gain = |seen: f32| usual.get(seen as usize).copied().unwrap_or_else(|| gain(seen));
            runs(term).iter().for_each(|run| ranker.add(run, gain));
            draws += f64::from(count);
        }
        ranker.finish(top, |document, sum| {
            sum - shared_urn(urn.concentration, lengths[document as usize], draws) as f32
        })
    }
}

/// Postings whose values depend on a count and the length of its document.
fn count_postings(
    model: Model,
    (k1, b): (f64, f64),
    terms: &[u32],
    mean_length: f64,
    view: &View,
    context: &Context,
) -> Result<Postings> {
    let has_lead = model == Model::Inb2Lead && view.has_positions();
    let valuer = |document| {
        let length = f64::from(view.length(document));
        // The count that is worth half as much as any number could be.
        let half = match model {
            Model::Bm25 => k1 * (1.0 - b + b * length / mean_length),
            _ => inb2_stretch(length, mean_length).recip(),
        } as f32;
        move |Uses { count, opens }| {
            let count = (count + u32::from(opens & has_lead)) as f32;
            match model {
                Model::Tfidf => 1.0 + count.ln(),
                Model::Dcm => count,
                _ => count / (count + half),
            }
        }
    };
    Ok(view.postings(terms, context.progress, valuer)?)
}

/// For each term of the vocabulary, its fit if it is `wanted`.
fn fit_gaps(
    view: &View,
    wanted: impl Fn(u32, &GapSummary) -> bool,
    context: &Context,
) -> Result<Vec<Option<Box<GapFit>>>> {
    let mut fits = vec![None; view.vocabulary().len()];
    summarise::<()>(
        view,
        |_, _| true,
        context,
        |mut summaries, _| {
            summaries.retain(|(term, summary)| wanted(*term, summary));
            context.progress.begin("Fitting", Some(summaries.len() as u64));
            for ((term, _), fit) in
                summaries.iter().zip(fit_terms(&summaries, view.tokens(), Prior::default(), context)?)
            {
                fits[*term as usize] = fit.map(Box::new);
            }
            Ok(())
        },
    )?;
    Ok(fits)
}

/// For each term of the vocabulary, the documents in which it bursts, and how strongly.
fn burst_postings(view: &View, fits: &[Option<Box<GapFit>>], context: &Context) -> Result<Postings> {
    let rows = view.map(context.progress, Vec::<Occurrence>::new, |uses, reader, document| {
        uses.clear();
        reader.occurrences(document, |found| uses.push(found))?;
        uses.sort_unstable_by_key(|found| (found.term, found.position));
        let weigh = |uses: &[Occurrence]| {
            let fit = fits[uses[0].term as usize].as_ref().filter(|_| uses.len() > 1)?;
            let weight = burst_weight(fit, uses.iter().map(|found| found.position)) as f32;
            (weight > 1e-3).then_some((uses[0].term, weight))
        };
        Ok(Vec::from_iter(uses.chunk_by(|a, b| a.term == b.term).filter_map(weigh)))
    })?;
    let mut lists = vec![Vec::new(); fits.len()];
    for (document, row) in (0..).zip(rows) {
        row.into_iter().for_each(|(term, weight)| lists[term as usize].push((document, weight)));
    }
    Ok(Postings::of(lists))
}
