//! The two passes over the text of the groups: for the terms' summaries, and for how their units scatter.

use std::collections::BTreeMap;

use lexburst_index::View;
use lexburst_stats::gap::groups::{Influence, Scatter};
use lexburst_stats::gap::{GapSummary, GapTally};
use rayon::prelude::*;

use crate::gap_summaries::{merge_by_term, tally_all};
use crate::{Context, Result};

/// Tokens for one thread to take at a time. Pieces are cut by size alone, so that sums of real numbers
/// come out the same on any number of threads.
const PIECE: u64 = 1 << 20;

/// A group of more tokens is tallied as a whole, since its pieces would each repeat its common terms.
const LARGE_GROUP: u64 = 4 * PIECE;

/// The documents of one unit in one group.
struct Unit {
    documents: Vec<u32>,
    tokens: u64,
}

/// One group of documents.
pub(super) struct Group {
    pub tokens: u64,
    pub units: usize,
    /// The sum of the squares of its units' lengths.
    pub squared_lengths: f64,
    /// In order of term, those that occur and those that were named.
    pub terms: Vec<(u32, GapSummary)>,
    pieces: Vec<Vec<Unit>>,
}

impl Group {
    fn new(view: &View, documents: &[u32], unit_of_document: &[u32]) -> Self {
        let mut units = BTreeMap::<u32, Vec<u32>>::new();
        for &document in documents {
            units.entry(unit_of_document[document as usize]).or_default().push(document);
        }
        let mut group = Self {
            tokens: 0,
            units: units.len(),
            squared_lengths: 0.0,
            terms: Vec::new(),
            pieces: Vec::new(),
        };
        for documents in units.into_values() {
            let tokens = documents.iter().map(|&document| u64::from(view.length(document))).sum();
            let piece = (group.tokens / PIECE) as usize;
            group.pieces.resize_with(piece + 1, Vec::new);
            group.pieces[piece].push(Unit { documents, tokens });
            group.tokens += tokens;
            group.squared_lengths += (tokens as f64).powi(2);
        }
        group
    }
}

/// The groups that have these `documents`, with the summaries of all their terms.
pub(super) fn summarise(view: &View, documents: &[&Vec<u32>], context: &Context) -> Result<Vec<Group>> {
    let units = view.units()?;
    let mut groups: Vec<Group> =
        documents.par_iter().map(|documents| Group::new(view, documents, &units.of_document)).collect();
    let parts = read_pieces("Measuring gaps", &groups, context, Option::default, |tally, group, units| {
        if group.tokens > LARGE_GROUP {
            return Ok(Vec::new());
        }
        let tally = tally.get_or_insert_with(|| GapTally::new(view.vocabulary().len()));
        let mut reader = view.reader();
        for &document in units.iter().flat_map(|unit| &unit.documents) {
            reader.occurrences(document, |found| tally.occurrence(found.term, found.position))?;
            tally.end_document(view.length(document));
        }
        Ok(tally.drain())
    })?;
    groups.par_iter_mut().zip(parts).for_each(|(group, parts)| {
        group.terms = merge_by_term(view, parts.into_iter().flatten().collect());
    });
    for (group, documents) in groups.iter_mut().zip(documents).filter(|(group, _)| group.tokens > LARGE_GROUP)
    {
        context.progress.begin("Measuring the gaps of a large group", Some(group.tokens));
        let summaries = (0..).zip(tally_all(&view.subset(documents), context)?);
        group.terms = merge_by_term(view, summaries.filter(|(_, summary)| summary.docs() > 0).collect());
    }
    Ok(groups)
}

/// A term in the open unit.
#[derive(Clone, Copy, Default)]
struct Open {
    pull: f64,
    /// Its latest position in the open document, or 0.
    last: u32,
    is_in_unit: bool,
    scatter: Scatter,
}

/// For each of each group's terms, the scatter of its units. `influences` has a place for every term.
pub(super) fn scatter(
    view: &View,
    groups: &[Group],
    influences: &[Option<Influence>],
    context: &Context,
) -> Result<Vec<Vec<Scatter>>> {
    let start = || vec![Open::default(); influences.len()];
    let parts = read_pieces("Comparing documents", groups, context, start, |open, _, units| {
        let mut reader = view.reader();
        let (mut in_document, mut in_unit, mut in_piece) = (Vec::new(), Vec::new(), Vec::new());
        for unit in units {
            for &document in &unit.documents {
                reader.occurrences(document, |found| {
                    let term = found.term as usize;
                    match std::mem::replace(&mut open[term].last, found.position) {
                        0 => in_document.push(term),
                        last => {
                            open[term].pull +=
                                influences[term].map_or(0.0, |on| on.gap(found.position - last))
                        }
                    }
                })?;
                for term in in_document.drain(..) {
                    let tail = view.length(document) - std::mem::take(&mut open[term].last);
                    open[term].pull += influences[term].map_or(0.0, |on| on.first() + on.tail(tail));
                    if !std::mem::replace(&mut open[term].is_in_unit, true) {
                        in_unit.push(term);
                    }
                }
            }
            for term in in_unit.drain(..) {
                let Open { pull, is_in_unit, scatter, .. } = &mut open[term];
                in_piece.extend((scatter.units == 0).then_some(term as u32));
                scatter.add(std::mem::take(pull), unit.tokens);
                *is_in_unit = false;
            }
        }
        let take = |term: u32| (term, std::mem::take(&mut open[term as usize].scatter));
        Ok(Vec::from_iter(in_piece.into_iter().map(take)))
    })?;
    let merge = |whole: &mut Vec<Scatter>, (group, parts): (&Group, Vec<Vec<(u32, Scatter)>>)| {
        parts.into_iter().flatten().for_each(|(term, part)| whole[term as usize].merge(&part));
        group.terms.iter().map(|(term, _)| std::mem::take(&mut whole[*term as usize])).collect()
    };
    let mut whole = vec![Scatter::default(); influences.len()];
    Ok(groups.iter().zip(parts).map(|parts| merge(&mut whole, parts)).collect())
}

/// For each group, what `read` makes of each of its pieces. Scratch space is as large as the vocabulary,
/// so pieces share it: there may be a group for every document.
fn read_pieces<Scratch, T: Send>(
    stage: &str,
    groups: &[Group],
    context: &Context,
    scratch: impl Fn() -> Scratch + Sync,
    read: impl Fn(&mut Scratch, &Group, &[Unit]) -> Result<T> + Sync,
) -> Result<Vec<Vec<T>>> {
    context.progress.begin(stage, Some(groups.iter().map(|group| group.tokens).sum()));
    let pieces =
        Vec::from_iter(groups.iter().flat_map(|group| group.pieces.iter().map(move |units| (group, units))));
    let chunk = pieces.len().div_ceil(8 * rayon::current_num_threads()).max(1);
    let read_chunk = |pieces: &[(&Group, &Vec<Unit>)]| {
        let mut scratch = scratch();
        let read_piece = |(group, units): &(&Group, &Vec<Unit>)| {
            context.progress.step(units.iter().map(|unit| unit.tokens).sum())?;
            read(&mut scratch, group, units)
        };
        pieces.iter().map(read_piece).collect::<Result<Vec<T>>>()
    };
    let chunks: Vec<Vec<T>> = pieces.par_chunks(chunk).map(read_chunk).collect::<Result<_>>()?;
    let mut parts = chunks.into_iter().flatten();
    Ok(groups.iter().map(|group| parts.by_ref().take(group.pieces.len()).collect()).collect())
}
