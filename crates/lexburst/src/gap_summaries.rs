//! A view as the summaries that the gap model is fitted to, and their fits.

use lexburst_index::View;
use lexburst_stats::gap::{self, GapFit, GapSummary, GapTally, Prior};
use rayon::prelude::*;

use crate::{Context, Error, Result};

/// Terms with their summaries, in order of term.
pub(crate) type Summaries = Vec<(u32, GapSummary)>;

/// Uses are picked out so many at a time.
const BATCH: usize = 512;
const UNWANTED: u32 = u32::MAX;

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
    for (number, terms) in (1..).zip(&passes) {
        let pass =
            if passes.len() > 1 { format!(" (pass {number} of {})", passes.len()) } else { String::new() };
        context.progress.begin(&format!("Measuring gaps{pass}"), Some(view.tokens()));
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
    let shown = || (0..).zip(&counts).filter(|&(term, &count)| wanted(term, count));
    let costs = || shown().map(|(term, &count)| (term, GapTally::bytes_of_term(count, threads)));
    let most = context.memory.for_a_pass(costs().map(|(_, bytes)| bytes).sum());
    let (mut passes, mut room) = (Vec::<Vec<u32>>::new(), 0);
    for (term, bytes) in costs() {
        match passes.last_mut() {
            Some(pass) if bytes <= room => pass.push(term),
            _ => {
                passes.push(vec![term]);
                room = most;
            }
        }
        room = room.saturating_sub(bytes);
    }
    Ok(passes)
}

/// The summary of every term of the vocabulary.
pub(crate) fn tally_all(view: &View, context: &Context) -> Result<Vec<GapSummary>> {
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
    let first = terms[0];
    let mut places = vec![UNWANTED; (terms[terms.len() - 1] - first) as usize + 1];
    (0..).zip(terms).for_each(|(place, term)| places[(term - first) as usize] = place);
    let tallies = view.scan(
        context.progress,
        || (GapTally::new(terms.len()), [(0, 0); BATCH]),
        |(tally, batch), reader, document| {
            let mut waiting = 0;
            reader.occurrences(
                document,
                #[inline(always)]
                |found| {
                    // Without a branch on whether the term is in range, which could not be predicted.
                    let offset = found.term.wrapping_sub(first);
                    batch[waiting % BATCH] = (offset, found.position);
                    waiting += usize::from((offset as usize) < places.len());
                    if waiting == BATCH {
                        add_wanted(&mut batch[..std::mem::take(&mut waiting)], &places, tally);
                    }
                },
            )?;
            add_wanted(&mut batch[..waiting], &places, tally);
            tally.end_document(view.length(document));
            Ok(())
        },
    )?;
    Ok(GapTally::merge(tallies.into_iter().map(|(tally, _)| tally).collect()))
}

/// Tallies `(offset in places, position)`s, which it overwrites.
#[inline(never)]
fn add_wanted(uses: &mut [(u32, u32)], places: &[u32], tally: &mut GapTally) {
    // In a loop of its own, so that the cache misses overlap.
    uses.iter_mut().for_each(|(term, _)| *term = places[*term as usize]);
    let wanted = uses.iter().filter(|(place, _)| *place != UNWANTED);
    wanted.for_each(|&(place, position)| tally.occurrence(place, position));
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

/// In order of term, one summary for each term that has any, and for each named term.
pub(crate) fn merge_by_term(view: &View, mut summaries: Vec<(u32, GapSummary)>) -> Vec<(u32, GapSummary)> {
    summaries.extend(view.vocabulary().named().iter().map(|&term| (term, GapSummary::default())));
    summaries.par_sort_by_key(|(term, _)| *term);
    summaries.par_chunk_by_mut(|a, b| a.0 == b.0).for_each(|parts| {
        if let [(_, whole), rest @ ..] = parts {
            rest.iter_mut().for_each(|(_, part)| whole.merge(&std::mem::take(part)));
        }
    });
    summaries.dedup_by_key(|(term, _)| *term);
    summaries
}
