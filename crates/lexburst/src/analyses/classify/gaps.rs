//! The gap model within each class: as a classifier, and as a way to rank terms.

use lexburst_index::{Progress, View};
use lexburst_stats::gap::{GapFit, GapSummary, Prior};
use lexburst_stats::learn::{Classes, GapClasses, Rates, Scores};

use super::scorer::Documents;
use crate::gap_summaries::{fit_terms, summarise};
use crate::{Context, Result};

/// A term that repeats in fewer documents than this says too little about its bursts.
const LEAST_REPEAT_DOCS: u64 = 3;
/// The `p` and the fast rate of every term, if none repeats that often.
const UNINFORMED: (f32, f32) = (0.5, 0.01);

/// Progress that keeps to the stage it is in, where there would be one for every class and fold.
struct SameStage<'a>(&'a dyn Progress);

impl Progress for SameStage<'_> {
    fn begin(&self, _: &str, _: Option<u64>) {}

    fn advance(&self, steps: u64) -> bool {
        self.0.advance(steps)
    }
}

/// The column, summary and fit of each term that repeats in at least so many documents of `view`.
fn fits(
    view: &View,
    of: &Documents,
    least: u64,
    context: &Context,
) -> Result<Vec<(usize, GapSummary, GapFit)>> {
    let context = &Context { progress: &SameStage(context.progress), notes: Default::default(), ..*context };
    let has_column = |term: u32, _| of.places[term as usize].is_some();
    summarise(view, has_column, context, |mut summaries, fitted| {
        summaries.retain(|(_, summary)| summary.repeat_docs() >= least);
        let fits = fit_terms(&summaries, view.tokens(), Prior::default(), context)?;
        let with_column = |((term, summary), fit): ((u32, _), Option<_>)| {
            Some((of.places[term as usize]? as usize, summary, fit?))
        };
        fitted.extend(summaries.into_iter().zip(fits).filter_map(with_column));
        Ok(())
    })
}

/// A term has its own fit in a class where it repeats enough. Elsewhere its slow rate comes from its documents
/// in the class, and its bursts are those of all classes together, or else those of the median term.
pub(super) fn train(
    documents: &Documents,
    classes: &Classes,
    smoothing: f64,
    context: &Context,
) -> Result<GapClasses> {
    let pooled = fits(&documents.view, documents, LEAST_REPEAT_DOCS, context)?;
    let median = |part: fn(&GapFit) -> f64| {
        let mut values = Vec::from_iter(pooled.iter().map(|(.., fit)| part(fit) as f32));
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let usual = median(|fit| fit.p).zip(median(|fit| fit.rate_within)).unwrap_or(UNINFORMED);
    let mut bursts = vec![usual; documents.counts.width()];
    pooled.iter().for_each(|(column, _, fit)| bursts[*column] = (fit.p as f32, fit.rate_within as f32));

    let of_class = |(class, members): (usize, &Vec<u32>)| {
        let view = documents.view.subset(members);
        let tokens = view.tokens() as f64 + smoothing * bursts.len() as f64;
        let borrowed =
            |(docs, &(p, within))| Rates { p, between: ((docs + smoothing) / tokens) as f32, within };
        let docs = classes.sums(class, &documents.counts, |_| 1.0);
        let mut rates = Vec::from_iter(docs.into_iter().zip(&bursts).map(borrowed));
        for (column, _, fit) in fits(&view, documents, LEAST_REPEAT_DOCS, context)? {
            rates[column] =
                Rates { p: fit.p as f32, between: fit.rate_between as f32, within: fit.rate_within as f32 };
        }
        Ok((rates, classes.log_prior(members.len())))
    };
    Ok(GapClasses::new(&classes.members.iter().enumerate().map(of_class).collect::<Result<Vec<_>>>()?))
}

pub(super) fn scores(model: &GapClasses, documents: &Documents, context: &Context) -> Result<Scores> {
    let rows = documents.view.map(context.progress, Vec::new, |occurrences, reader, document| {
        occurrences.clear();
        reader.occurrences(document, |found| {
            occurrences.extend(documents.places[found.term as usize].map(|column| (column, found.position)))
        })?;
        occurrences.sort_unstable();
        Ok(model.scores(occurrences, documents.view.length(document)))
    })?;
    Ok(Scores { classes: rows.first().map_or(1, Vec::len), values: rows.concat() })
}

/// For each column, one over its best rank in any class, so that the best of each class come in turn; 0 if it
/// repeats in none. A class ranks terms by the least burstiness that they surely have, and how often they show it.
pub(super) fn merits(documents: &Documents, classes: &Classes, context: &Context) -> Result<Vec<f64>> {
    let mut merits = vec![0f64; documents.counts.width()];
    for members in &classes.members {
        let strength = |(column, summary, fit): (usize, GapSummary, GapFit)| {
            let surely = (fit.burstiness - 2.0 * fit.burstiness_sd).max(0.0);
            (column, surely * (1.0 + summary.repeat_docs() as f64).log2(), fit.log10_bf)
        };
        let mut ranked = Vec::from_iter(
            fits(&documents.view.subset(members), documents, 1, context)?.into_iter().map(strength),
        );
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.2.total_cmp(&a.2)));
        for (rank, (column, ..)) in (1u32..).zip(ranked) {
            merits[column] = merits[column].max(1.0 / f64::from(rank));
        }
    }
    Ok(merits)
}
