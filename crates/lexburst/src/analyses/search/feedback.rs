//! Widens queries with the words of documents that are taken to be relevant.

use std::collections::BTreeMap;

use lexburst_index::View;
use lexburst_index::wording::listed;
use lexburst_stats::retrieval::models::expansion_weight;
use rayon::prelude::*;

use super::queries::{Query, terms_of};
use crate::{Context, Result};

const ADDED_TERMS: usize = 10;
/// The best of them counts for this share of the query's own strongest term.
const ADDED_SHARE: f64 = 0.4;

pub(super) fn widen(queries: &mut [Query], view: &View, context: &Context) -> Result<()> {
    context.progress.begin("Counting", Some(view.tokens()));
    let totals = view.term_counts(context.progress)?;
    let is_alone = queries.len() == 1;
    queries.par_iter_mut().try_for_each(|query| {
        query.relevant.sort_unstable();
        query.relevant.dedup();
        let mut uses: BTreeMap<u32, (f64, usize)> = BTreeMap::new();
        for &document in &query.relevant {
            for (term, count) in terms_of(view, document)? {
                let (total, documents) = uses.entry(term).or_default();
                (*total, *documents) = (*total + f64::from(count), *documents + 1);
            }
        }
        let mut values = BTreeMap::from_iter(query.terms.iter().copied());
        // A new word that only one of several documents has is more likely that document's own subject.
        uses.retain(|term, (_, documents)| {
            *documents >= query.relevant.len().min(2) || values.contains_key(term)
        });
        let mean_count = |term: u32| totals[term as usize] as f64 / f64::from(view.documents());
        let weigh = |(term, (count, _))| (term, expansion_weight(count, mean_count(term)));
        let mut best = Vec::from_iter(uses.into_iter().map(weigh));
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        best.truncate(ADDED_TERMS);
        let new = best.iter().filter(|(term, _)| !values.contains_key(term));
        let new = Vec::from_iter(new.map(|&(term, _)| view.vocabulary().name(term)));
        if is_alone && !new.is_empty() {
            context.note(format!("feedback added {}", listed(&new)));
        }
        let strongest = values.values().copied().reduce(f32::max).filter(|&value| value > 0.0).unwrap_or(1.0);
        for &(term, weight) in &best {
            *values.entry(term).or_default() += strongest * (ADDED_SHARE * weight / best[0].1) as f32;
        }
        query.terms = values.into_iter().collect();
        Ok(())
    })
}
