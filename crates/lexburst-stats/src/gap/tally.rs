//! The one pass over a corpus that summarises every term.

use rayon::prelude::*;

use super::GapSummary;
use crate::prefetch::prefetch;

/// Occurrences are taken in batches, each step in a loop of its own, so that cache misses overlap
/// and nothing branches on whether a term is new to the document.
const BATCH: usize = 1024;
/// How many terms ahead to fetch memory.
const AHEAD: usize = 32;

/// All that is known of a term, in one cache line.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Slot {
    summary: GapSummary,
    /// Its latest position in the open document, or 0.
    last: u32,
    repeated: bool,
}

/// Gathers a [`GapSummary`] for every term from a stream of occurrences.
pub struct GapTally {
    slots: Vec<Slot>,
    /// Terms and positions not yet counted.
    waiting: Vec<(u32, u32)>,
    in_document: Vec<u32>,
}

impl GapTally {
    /// A tally of the term ids below `terms`.
    pub fn new(terms: usize) -> Self {
        Self {
            slots: vec![Slot::default(); terms],
            waiting: Vec::with_capacity(BATCH),
            in_document: Vec::new(),
        }
    }

    /// Notes `term` at `position` of the open document. A term's positions ascend from 1.
    #[inline]
    pub fn occurrence(&mut self, term: u32, position: u32) {
        prefetch(self.slots.as_ptr().wrapping_add(term as usize));
        self.waiting.push((term, position));
        if self.waiting.len() == BATCH {
            self.count_gaps();
        }
    }

    /// Closes the open document, which has `length` tokens.
    pub fn end_document(&mut self, length: u32) {
        self.count_gaps();
        let prepare = |slot: &Slot| slot.summary.tails.prepare(length - slot.last);
        self.in_document.iter().take(AHEAD).for_each(|&term| prepare(&self.slots[term as usize]));
        for (index, &term) in self.in_document.iter().enumerate() {
            if let Some(&later) = self.in_document.get(index + AHEAD) {
                prepare(&self.slots[later as usize]);
            }
            let Slot { summary, last, repeated } = &mut self.slots[term as usize];
            summary.tails.push(length - std::mem::take(last));
            summary.repeat_docs += u64::from(*repeated);
        }
        self.in_document.clear();
    }

    /// For every term id, whether it occurred or not, its summary over all the `tallies`.
    ///
    /// # Panics
    /// If there is no tally, or a document is still open.
    pub fn merge(mut tallies: Vec<Self>) -> Vec<GapSummary> {
        let is_closed = |tally: &Self| tally.waiting.is_empty() && tally.in_document.is_empty();
        assert!(tallies.iter().all(is_closed), "a document is still open");
        let mut whole = tallies.swap_remove(0).slots;
        for tally in tallies {
            whole.par_iter_mut().zip(tally.slots).for_each(|(whole, part)| {
                match (whole.summary.tails.is_empty(), part.summary.tails.is_empty()) {
                    (_, true) => {}
                    (true, false) => whole.summary = part.summary,
                    (false, false) => whole.summary.merge(&part.summary),
                }
            });
        }
        whole.into_iter().map(|slot| slot.summary).collect()
    }

    /// About how many bytes a term of this `count` takes in so many `tallies`, and once they are merged.
    pub fn bytes_of_term(count: u64, tallies: u64) -> u64 {
        /// Two lists, each the least that can be allocated.
        const LISTS: u64 = 64;
        /// Two sets of bins, in long documents.
        const BINS: u64 = 4096;
        let slots = (tallies + 1) * size_of::<Slot>() as u64;
        slots + count.min(tallies) * LISTS + (4 * count).min(tallies * BINS)
    }

    fn count_gaps(&mut self) {
        let (mut gaps, mut firsts) = (0, self.in_document.len());
        self.in_document.resize(firsts + self.waiting.len(), 0);
        for index in 0..self.waiting.len() {
            let (term, position) = self.waiting[index];
            let slot = &mut self.slots[term as usize];
            slot.repeated = slot.last != 0;
            // Write to both lists, and keep the entry in one.
            self.waiting[gaps] = (term, position - slot.last);
            self.in_document[firsts] = term;
            gaps += usize::from(slot.repeated);
            firsts += usize::from(!slot.repeated);
            slot.last = position;
        }
        self.in_document.truncate(firsts);
        for &(term, gap) in &self.waiting[..gaps] {
            self.slots[term as usize].summary.gaps.prepare(gap);
        }
        for &(term, gap) in &self.waiting[..gaps] {
            self.slots[term as usize].summary.gaps.push(gap);
        }
        self.waiting.clear();
    }
}
