//! The options that say which terms are columns and how they are weighted, and the learning of both.

use lexburst_index::View;
use lexburst_stats::gap::{GapFit, Prior};
use lexburst_stats::sparse::{Csr, Row};
use lexburst_stats::weights::{Idf, Norm, Scheme, Tf, Weights};
use serde::Serialize;

use crate::gap_summaries::{fit_terms, summarise};
use crate::{Context, Error, Result};

/// A usual way to weigh terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    /// How often the term occurs
    #[value(aliases = ["counts", "tf"])]
    Count,
    /// 1 if it occurs
    Binary,
    /// The count times the smooth idf, scaled to unit length, as in scikit-learn
    #[value(alias = "tf-idf")]
    Tfidf,
    /// The same with 1 + ln(count), so that repeats add less
    LogTfidf,
    /// What the term adds to the document's BM25 score
    Bm25,
    /// 1 + ln(count), times the term's `burstiness`, scaled to unit length
    Gap,
    /// The same with the logarithm of `gap_ratio`, as Sarkar proposed
    GapRatio,
}

impl Weight {
    fn scheme(self) -> Scheme {
        match self {
            Self::Count => Scheme::COUNT,
            Self::Binary => Scheme { tf: Tf::Binary, ..Scheme::COUNT },
            Self::Tfidf => Scheme::TFIDF,
            Self::LogTfidf => Scheme::LOG_TFIDF,
            Self::Bm25 => Scheme::BM25,
            Self::Gap | Self::GapRatio => Scheme { idf: Idf::None, ..Scheme::LOG_TFIDF },
        }
    }

    /// The factor that it takes from a term's fit, if it takes one.
    fn gap_factor(self) -> Option<fn(&GapFit) -> f64> {
        match self {
            Self::Gap => Some(|fit| fit.burstiness),
            Self::GapRatio => Some(|fit| (fit.rate_within / fit.rate_between).ln()),
            _ => None,
        }
    }
}

/// How terms are weighted. What is unset follows from `weight`, and that from the analysis.
#[derive(clap::Args, Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Weighting {
    /// How terms are weighted
    #[arg(long, value_name = "NAME")]
    pub weight: Option<Weight>,

    /// What a count is worth, in place of --weight's choice
    #[arg(long, value_name = "FORM")]
    pub tf: Option<Tf>,

    /// What a term in df of N documents is worth, in place of --weight's choice
    #[arg(long, value_name = "FORM")]
    pub idf: Option<Idf>,

    /// How a document's weights are scaled, in place of --weight's choice
    #[arg(long, value_name = "NAME")]
    pub norm: Option<Norm>,
}

impl Weighting {
    /// With `usual` as the weight, unless one was chosen.
    pub(crate) fn or(self, usual: Weight) -> Self {
        Self { weight: self.weight.or(Some(usual)), ..self }
    }

    pub(crate) fn scheme(&self) -> Scheme {
        let usual = self.weight.unwrap_or(Weight::Tfidf).scheme();
        Scheme {
            tf: self.tf.unwrap_or(usual.tf),
            idf: self.idf.unwrap_or(usual.idf),
            norm: self.norm.unwrap_or(usual.norm),
        }
    }

    pub(crate) fn needs_positions(&self) -> bool {
        self.weight.and_then(Weight::gap_factor).is_some()
    }

    /// Learns from the documents of `view`, whose `counts` have a column for each of `terms`.
    pub(crate) fn fit(
        &self,
        view: &View,
        terms: &[u32],
        counts: &Csr<u32>,
        context: &Context,
    ) -> Result<Weights> {
        let mut weights = self.scheme().fit(counts);
        if let Some(factor) = self.weight.and_then(Weight::gap_factor) {
            // Every one of `terms` occurs, so the fits are in step with the columns.
            let is_column = |term, _| terms.binary_search(&term).is_ok();
            let fits = summarise(view, is_column, context, |summaries, fits| {
                context.progress.begin("Fitting", Some(summaries.len() as u64));
                fit_terms(&summaries, view.tokens(), Prior::default(), context).map(|more| fits.extend(more))
            })?;
            for (weight, fit) in weights.factors.iter_mut().zip(&fits) {
                *weight *= fit.as_ref().map_or(0.0, factor).max(0.0);
            }
        }
        Ok(weights)
    }
}

/// Which of the terms that were learnt from become columns.
#[derive(clap::Args, Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Columns {
    /// Leave out terms that are in fewer than N of the documents learnt from
    #[arg(long, value_name = "N")]
    pub min_docs: Option<u32>,

    /// Leave out terms that are in more than this share of them, such as 0.5
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub max_share: Option<f64>,

    /// Of the rest, keep only the N that occur most often
    #[arg(long, value_name = "N")]
    pub max_terms: Option<usize>,
}

impl Columns {
    /// The error for a choice of no terms.
    pub(crate) fn none_chosen(&self) -> Error {
        let cause =
            if *self == Self::default() { "" } else { " that --min-docs, --max-share and --max-terms allow" };
        Error::Unsuitable(format!("the documents to learn from hold no terms{cause}"))
    }

    /// The chosen terms, ascending, from the counts of some documents. `least` stands in for `min_docs`.
    pub(crate) fn choose(
        &self,
        counts: &Csr<u32>,
        documents: &[u32],
        least: impl Fn(u32) -> u32,
    ) -> Vec<u32> {
        let cells = || counts.rows_at(documents).flat_map(Row::iter);
        let mut holders = vec![0u32; counts.width()];
        cells().for_each(|(term, _)| holders[term] += 1);
        let most = self.max_share.map_or(u32::MAX, |share| (share * documents.len() as f64 + 1e-9) as u32);
        let is_allowed = |&term: &u32| {
            let holders = holders[term as usize];
            (1..=most).contains(&holders) && holders >= self.min_docs.unwrap_or_else(|| least(term))
        };
        let mut terms = Vec::from_iter((0..counts.width() as u32).filter(is_allowed));
        if let Some(wanted) = self.max_terms.filter(|&wanted| wanted < terms.len()) {
            let mut uses = vec![0u64; counts.width()];
            cells().for_each(|(term, count)| uses[term] += u64::from(count));
            terms.select_nth_unstable_by_key(wanted, |&term| (std::cmp::Reverse(uses[term as usize]), term));
            terms.truncate(wanted);
            terms.sort_unstable();
        }
        terms
    }
}

/// A share of 1 leaves nothing out, and so can end a range of values that are tried.
fn share(typed: &str) -> Result<f64, &'static str> {
    let number = typed.trim().replace(',', ".").parse().ok();
    number.filter(|&number| 0.0 < number && number <= 1.0).ok_or("expected a number above 0, and at most 1")
}
