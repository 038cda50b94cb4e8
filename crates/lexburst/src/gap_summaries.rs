//! A view as the summaries that the gap model is fitted to, and their fits.

use lexburst_index::View;
use lexburst_stats::gap::{self, GapFit, GapSummary, GapTally, Prior};

use crate::term_passes::{Picker, share_out, stage_of_pass};
use crate::{Context, Error, Result};

/// Terms with their summaries, in order of term.
pub(crate) type Summaries = Vec<(u32, GapSummary)>;

/// Summarises the named terms or, if none is named, those that occur and are `wanted` for their number and
/// count. That takes as many passes over the text as the budget calls for. After each, `finish` adds at
/// most one result for each of its terms, which come in order.
pub(crate) fn summarise<T>(
    view: &View,
    wanted: impl Fn(u32, u64) -> bool,
    context: &Context,
    mut finish: impl FnMut(Summaries, &mut Vec<T>) -> Result<()>,
) -> Result<Vec<T>> {
    let (all, threads) = (view.vocabulary().len() as u64, rayon::current_num_threads() as u64);
    let wanted = |term, count| count > 0 && wanted(term, count);
    let mut results = Vec::new();
    // A term's cost is concave in its count, so it is at its most if all are equally common.
    let at_most = all.saturating_mul(GapTally::bytes_of_term(view.tokens().div_ceil(all.max(1)), threads));
    if view.vocabulary().named().is_empty() && at_most <= context.memory.for_a_pass(0) {
        context.progress.begin("Measuring gaps", Some(view.tokens()));
        let summaries = (0..).zip(tally_all(view, context)?);
        finish(summaries.filter(|(term, own)| wanted(*term, own.count())).collect(), &mut results)?;
        return Ok(results);
    }
    let passes = plan_passes(view, wanted, threads, context)?;
    results.reserve_exact(passes.iter().map(Vec::len).sum());
    for (number, terms) in passes.iter().enumerate() {
        context.progress.begin(&stage_of_pass("Measuring gaps", number, passes.len()), Some(view.tokens()));
        finish(terms.iter().copied().zip(tally_some(view, terms, context)?).collect(), &mut results)?;
    }
    Ok(results)
}

/// The terms of each pass: at least one, and in order.
fn plan_passes(
    view: &View,
    wanted: impl Fn(u32, u64) -> bool,
    threads: u64,
    context: &Context,
) -> Result<Vec<Vec<u32>>> {
    let mut named = view.vocabulary().named().to_vec();
    if !named.is_empty() {
        named.sort_unstable();
        return Ok(vec![named]);
    }
    context.progress.begin("Counting", Some(view.tokens()));
    let counts = view.term_counts(context.progress)?;
    let shown = (0..).zip(&counts).filter(|&(term, &count)| wanted(term, count));
    Ok(share_out(shown.map(|(term, &count)| (term, GapTally::bytes_of_term(count, threads))), context))
}

/// The summary of every term of the vocabulary.
fn tally_all(view: &View, context: &Context) -> Result<Vec<GapSummary>> {
    let tallies = view.scan(
        context.progress,
        || GapTally::new(view.vocabulary().len()),
        |tally, reader, document| {
            reader.occurrences(document, |found| tally.occurrence(found.term, found.position))?;
            tally.end_document(view.length(document));
            Ok(())
        },
    )?;
    Ok(GapTally::merge(tallies))
}

/// The summary of each of `terms`, which are in order, and at least one.
fn tally_some(view: &View, terms: &[u32], context: &Context) -> Result<Vec<GapSummary>> {
    let picker = Picker::new(terms);
    let tallies = view.scan(
        context.progress,
        || (GapTally::new(terms.len()), Picker::BATCH),
        |(tally, batch), reader, document| {
            picker.pick(reader, document, batch, |found| tally.occurrence(found.term, found.position))?;
            tally.end_document(view.length(document));
            Ok(())
        },
    )?;
    Ok(GapTally::merge(tallies.into_iter().map(|(tally, _)| tally).collect()))
}

/// The fit of each term in a view of so many `tokens`, at one step of progress a term.
pub(crate) fn fit_terms(
    terms: &[(u32, GapSummary)],
    tokens: u64,
    prior: Prior,
    context: &Context,
) -> Result<Vec<Option<GapFit>>> {
    let summaries: Vec<&GapSummary> = terms.iter().map(|(_, summary)| summary).collect();
    gap::fit_all(&summaries, tokens, prior, |done| context.progress.advance(done as u64))
        .ok_or(Error::CANCELLED)
}
