//! What a saved index knows of a view's terms without a pass over its tokens.

use std::ops::Range;

use rayon::prelude::*;

use super::View;
use super::postings::{Cell, Postings, Run};
use crate::shard::postings::{Batch, List, PostingsReader};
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

    /// [`View::postings`] of a view that [`View::has_stored_postings`].
    pub(super) fn stored_postings<Value: Fn(Uses) -> f32>(
        &self,
        places: &Places,
        progress: &dyn Progress,
        valuer: impl Fn(u32) -> Value + Sync,
    ) -> Result<Postings, Error> {
        let mut all = Postings::empty(places.len());
        for (number, (first, shard)) in self.index().numbered_shards().enumerate() {
            let wanted = (0..).zip(places.of_entries(number).unwrap_or_default());
            let (forms, place_of_form): (Vec<u32>, Vec<u32>) =
                wanted.filter(|&(_, &place)| place != NONE).unzip();
            let look_up = |batch| {
                let mut lists = shard.postings()?.lists(batch, &forms)?;
                lists.iter_mut().for_each(|(place, _)| *place = place_of_form[*place] as usize);
                lists.sort_unstable_by_key(|&(place, _)| place);
                Ok((batch, lists))
            };
            let batches = shard.batches()?;
            let found: Vec<(&Batch, Vec<List>)> =
                batches.par_iter().map(look_up).collect::<Result<_, Error>>()?;

            // Each batch fills a part of one block, with room for all that its lists hold.
            let room = |lists: &[List]| lists.iter().map(|(_, list)| (list.end - list.start) as usize).sum();
            let mut block = vec![(0, 0.0); found.iter().map(|(_, lists)| -> usize { room(lists) }).sum()];
            let (mut rest, mut start) = (&mut block[..], 0);
            let parts = found.into_iter().map(|(batch, lists)| {
                let part;
                (part, rest) = std::mem::take(&mut rest).split_at_mut(room(&lists));
                start += part.len();
                (batch, lists, start - part.len(), part)
            });
            let fill = |(batch, lists, start, part): (&Batch, Vec<List>, usize, &mut [Cell])| {
                let sources = first + batch.documents.start..first + batch.documents.end;
                let (mut union, tokens) = Union::new(self, sources, &valuer);
                let (mut reader, mut runs, mut filled) = (shard.postings()?, Vec::new(), 0);
                for of_term in lists.chunk_by(|a, b| a.0 == b.0) {
                    union.add(of_term, &mut reader, batch)?;
                    let (documents, count) = union.drain(&mut part[filled..]);
                    runs.push(Run {
                        place: of_term[0].0,
                        cells: start + filled..start + filled + documents,
                        count,
                    });
                    filled += documents;
                }
                progress.step(tokens).map(|()| runs)
            };
            let parts = Vec::from_iter(parts).into_par_iter().with_max_len(1);
            let runs: Vec<Vec<Run>> = parts.map(fill).collect::<Result<_, _>>()?;
            all.add(block, runs.into_iter().flatten());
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

    fn add(&mut self, lists: &[List], reader: &mut PostingsReader, batch: &Batch) -> Result<(), Error> {
        let (uses, marks, marked_words) =
            (&mut self.uses[..], &mut self.marks[..], &mut self.marked_words[..]);
        for (_, list) in lists {
            for (document, more) in reader.read(batch, list.clone())? {
                let (document, known) = (document as usize, &mut uses[document as usize]);
                *known =
                    Uses { count: known.count.saturating_add(more.count), opens: known.opens | more.opens };
                marks[document / 64] |= 1 << (document % 64);
                marked_words[document / (64 * 64)] |= 1 << (document / 64 % 64);
            }
        }
        Ok(())
    }

    /// Moves what was added to the start of `out`, and gives the number of documents and of uses.
    fn drain(&mut self, out: &mut [Cell]) -> (usize, u64) {
        let (uses, marks, documents) = (&mut self.uses[..], &mut self.marks[..], &self.documents[..]);
        let (mut filled, mut count) = (0, 0);
        for (high, words) in self.marked_words.iter_mut().enumerate() {
            for word in take_ones(words, high) {
                for place in take_ones(&mut marks[word], word) {
                    let uses = std::mem::replace(&mut uses[place], Self::UNUSED);
                    if let Some((document, value)) = &documents[place] {
                        out[filled] = (*document, value(uses));
                        (filled, count) = (filled + 1, count + u64::from(uses.count));
                    }
                }
            }
        }
        (filled, count)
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
