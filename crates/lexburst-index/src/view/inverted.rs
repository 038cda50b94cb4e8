//! What a saved index knows of a view's terms without a pass over its tokens.

use std::ops::Range;

use rayon::prelude::*;

use super::View;
use super::postings::{Lists, RUNS_A_THREAD};
use crate::shard::postings::{Batch, PostingsReader};
use crate::tally::Uses;
use crate::terms::NONE;
use crate::terms::items::Source;
use crate::{Error, Layer, Places, Progress};

/// A view with less than this share of its index is sooner read than looked up.
const LEAST_SHARE: u64 = 8;

impl View {
    /// Whether [`View::postings`] come from the index, at a cost that depends on the terms that are wanted.
    pub fn has_stored_postings(&self) -> bool {
        let has_batches = |shard: &std::sync::Arc<crate::shard::Shard>| {
            shard.batches().map_or(true, |batches| !batches.is_empty())
        };
        self.is_of_forms()
            && self.tokens().saturating_mul(LEAST_SHARE) >= self.index().tokens()
            && self.index().shards.iter().all(has_batches)
    }

    /// Whether each term is a set of forms, and the documents are some of the index's, whole and in order.
    fn is_of_forms(&self) -> bool {
        matches!(self.shared.items.source, Source::Layer(Layer::Form))
            && self.vocabulary().of_entry(0).is_some()
            && !self.is_segmented()
            && self.spans.is_sorted_by(|a, b| a.source < b.source)
    }

    /// [`View::term_counts`], if the index holds them.
    pub(super) fn stored_counts(&self) -> Result<Option<Vec<u64>>, Error> {
        if self.spans.len() != self.index().documents() || !self.is_of_forms() {
            return Ok(None);
        }
        let mut totals = vec![0; self.vocabulary().len()];
        for (number, shard) in self.index().shards.iter().enumerate() {
            let Some((counts, terms)) = shard.form_counts()?.zip(self.vocabulary().of_entry(number)) else {
                return Ok(None);
            };
            for (&term, count) in terms.iter().zip(counts).filter(|&(&term, _)| term != NONE) {
                totals[term as usize] += count;
            }
        }
        Ok(Some(totals))
    }

    /// The lists of each run of documents, for a view that [`View::has_stored_postings`].
    pub(super) fn stored_lists<Value: Fn(Uses) -> f32>(
        &self,
        places: &Places,
        progress: &dyn Progress,
        valuer: impl Fn(u32) -> Value + Sync,
    ) -> Result<Vec<Lists>, Error> {
        let mut all = Vec::new();
        for (number, (first, shard)) in self.index().numbered_shards().enumerate() {
            let wanted = (0..).zip(places.of_entries(number).unwrap_or_default());
            let (forms, place_of_form): (Vec<u32>, Vec<u32>) =
                wanted.filter(|&(_, &place)| place != NONE).unzip();
            let invert = |batches: &[Batch]| {
                let (mut reader, mut lists) = (shard.postings()?, Lists::new(places.len()));
                for batch in batches {
                    let sources = first + batch.documents.start..first + batch.documents.end;
                    let (mut union, tokens) = Union::new(self, sources, &valuer);
                    let mut found = reader.lists(batch, &forms)?;
                    found.iter_mut().for_each(|(place, _)| *place = place_of_form[*place] as usize);
                    found.sort_unstable_by_key(|&(place, _)| place);
                    for of_term in found.chunk_by(|a, b| a.0 == b.0) {
                        union.join(of_term, &mut reader, batch, &mut lists)?;
                    }
                    progress.step(tokens)?;
                }
                Ok(lists)
            };
            let batches = shard.batches()?;
            let run = batches.len().div_ceil(RUNS_A_THREAD * rayon::current_num_threads()).max(1);
            let runs: Result<Vec<_>, Error> = batches.par_chunks(run).with_max_len(1).map(invert).collect();
            all.extend(runs?);
        }
        Ok(all)
    }
}

/// Joins the lists of a term's forms within one batch.
struct Union<Value> {
    /// For each document of the batch that the view has, its number there and its valuer.
    documents: Vec<Option<(u32, Value)>>,
    uses: Vec<Uses>,
    /// A bit for each document that has uses, and a bit for each word of those that is not 0.
    marks: Vec<u64>,
    marked_words: Vec<u64>,
}

impl<Value: Fn(Uses) -> f32> Union<Value> {
    const UNUSED: Uses = Uses { count: 0, opens: false };

    /// For some documents of the index. Also gives how many tokens the view has of them.
    fn new(view: &View, sources: Range<u32>, valuer: impl Fn(u32) -> Value) -> (Self, u64) {
        let [start, end] =
            [sources.start, sources.end].map(|n| view.spans.partition_point(|span| span.source < n));
        let (mut documents, mut tokens) = (Vec::from_iter(sources.clone().map(|_| None)), 0);
        for document in start as u32..end as u32 {
            documents[(view.source(document) - sources.start) as usize] = Some((document, valuer(document)));
            tokens += u64::from(view.length(document));
        }
        let words = sources.len().div_ceil(64);
        let (uses, marks, marked_words) =
            (vec![Self::UNUSED; sources.len()], vec![0; words], vec![0; words.div_ceil(64)]);
        (Self { documents, uses, marks, marked_words }, tokens)
    }

    /// Adds to `lists` what the stored lists `of_term` hold, which all have its place.
    fn join(
        &mut self,
        of_term: &[(usize, Range<u64>)],
        reader: &mut PostingsReader,
        batch: &Batch,
        lists: &mut Lists,
    ) -> Result<(), Error> {
        let (uses, marks, marked_words) =
            (&mut self.uses[..], &mut self.marks[..], &mut self.marked_words[..]);
        let mut most = 0;
        for (_, list) in of_term {
            for (document, more) in reader.read(batch, list.clone())? {
                let (document, known) = (document as usize, &mut uses[document as usize]);
                *known =
                    Uses { count: known.count.saturating_add(more.count), opens: known.opens | more.opens };
                marks[document / 64] |= 1 << (document % 64);
                marked_words[document / (64 * 64)] |= 1 << (document / 64 % 64);
            }
            most += (list.end - list.start) as usize;
        }
        let list = lists.of(of_term[0].0 as u32);
        list.postings.reserve(most.min(uses.len()));
        for (high, words) in marked_words.iter_mut().enumerate() {
            for word in take_ones(words, high) {
                for place in take_ones(&mut marks[word], word) {
                    let uses = std::mem::replace(&mut uses[place], Self::UNUSED);
                    if let Some((document, value)) = &self.documents[place] {
                        list.push(*document, value(uses), uses);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Clears the word with this `number` in a set of bits, and gives the places of the ones that it had.
#[inline(always)]
fn take_ones(word: &mut u64, number: usize) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(word);
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| 64 * number + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
