//! Passes over all the documents of a view, on all cores. Each advances its progress by tokens.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::{Reader, Span, View};
use crate::{Error, Progress, Vocabulary};

/// About how many tokens a thread takes at a time.
const SHARE_TOKENS: u64 = 1 << 17;

/// Counts are kept only where a term has so many tokens on average, which makes them small beside the text.
const TOKENS_A_KEPT_COUNT: u64 = 64;

/// The counts of a vocabulary's terms in some documents.
pub(super) struct Counts(Arc<Vocabulary>, Arc<Vec<Span>>, Vec<u64>);

impl View {
    /// Visits every document with one state for each thread, and returns those states, at least one.
    ///
    /// Which state sees which document varies, so they must be merged in a way that does not care.
    pub fn scan<State: Send>(
        &self,
        progress: &dyn Progress,
        start: impl Fn() -> State + Sync,
        visit: impl Fn(&mut State, &mut Reader<'_>, u32) -> Result<(), Error> + Sync,
    ) -> Result<Vec<State>, Error> {
        let shares = self.shares();
        let next = AtomicUsize::new(0);
        let work = |_| {
            let (mut state, mut reader) = (start(), self.reader());
            while let Some((documents, tokens)) = shares.get(next.fetch_add(1, Ordering::Relaxed)) {
                documents.clone().try_for_each(|document| visit(&mut state, &mut reader, document))?;
                progress.step(*tokens)?;
            }
            Ok(state)
        };
        (0..rayon::current_num_threads().min(shares.len()).max(1)).into_par_iter().map(work).collect()
    }

    /// One result for each document, in order. Each thread has its own `scratch`.
    pub fn map<Scratch: Send, T: Send>(
        &self,
        progress: &dyn Progress,
        scratch: impl Fn() -> Scratch + Sync,
        visit: impl Fn(&mut Scratch, &mut Reader<'_>, u32) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let states = self.scan(
            progress,
            || (scratch(), Vec::new()),
            |(scratch, results), reader, document| {
                results.push((document, visit(scratch, reader, document)?));
                Ok(())
            },
        )?;
        let mut results: Vec<(u32, T)> = states.into_iter().flat_map(|(_, results)| results).collect();
        // A stable sort merges the threads' runs, each already in order.
        results.sort_by_key(|(document, _)| *document);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// How often each term of the vocabulary occurs. Asking a large view again costs no pass.
    pub fn term_counts(&self, progress: &dyn Progress) -> Result<Vec<u64>, Error> {
        if let Some(Counts(vocabulary, spans, counts)) = &*self.last_counts()
            && Arc::ptr_eq(vocabulary, &self.vocabulary)
            && Arc::ptr_eq(spans, &self.spans)
        {
            return progress.step(self.tokens()).map(|()| counts.clone());
        }
        if let Some(counts) = self.stored_counts()? {
            return progress.step(self.tokens()).map(|()| counts);
        }
        let mut tallies = self.in_pieces().as_ref().map_or(self, |(pieces, _)| pieces).scan(
            progress,
            || vec![0; self.vocabulary().len()],
            |counts, reader, document| {
                reader.occurrences(document, |occurrence| counts[occurrence.term as usize] += 1)
            },
        )?;
        let mut counts = tallies.swap_remove(0);
        tallies.iter().for_each(|more| counts.iter_mut().zip(more).for_each(|(count, more)| *count += more));
        if counts.len() as u64 * TOKENS_A_KEPT_COUNT <= self.tokens() {
            self.keep_counts(counts.clone());
        }
        Ok(counts)
    }

    pub(super) fn keep_counts(&self, counts: Vec<u64>) {
        *self.last_counts() = Some(Counts(self.vocabulary.clone(), self.spans.clone(), counts));
    }

    fn last_counts(&self) -> MutexGuard<'_, Option<Counts>> {
        self.shared.last_counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The same text with its long documents cut into pieces for threads to share, and the document of
    /// each piece. `None` if there is no need, or if a cut could change a term.
    pub fn in_pieces(&self) -> Option<(Self, Vec<u32>)> {
        const PIECE: u32 = SHARE_TOKENS as u32;
        let can_cut = self.has_positions() && self.vocabulary().of_entry(0).is_some();
        if !can_cut || self.spans.iter().all(|span| span.length <= 4 * PIECE) {
            return None;
        }
        let pieces = self.spans.iter().zip(0..).flat_map(|(&span, document)| {
            (0..span.length.max(1)).step_by(PIECE as usize).map(move |before| {
                let (start, length) = (span.start + u64::from(before), PIECE.min(span.length - before));
                (Span { start, length, ..span }, document)
            })
        });
        let (spans, documents): (Vec<Span>, Vec<u32>) = pieces.unzip();
        u32::try_from(spans.len())
            .is_ok()
            .then(|| (Self { spans: Arc::new(spans), ..self.clone() }, documents))
    }

    /// Runs of documents, each with its number of tokens, of a size for one thread to take at a time.
    pub fn shares(&self) -> Vec<(Range<u32>, u64)> {
        let mut shares = Vec::new();
        let (mut first, mut tokens) = (0, 0);
        for document in 0..self.documents() {
            tokens += u64::from(self.length(document));
            if tokens >= SHARE_TOKENS || document + 1 == self.documents() {
                shares.push((first..document + 1, tokens));
                (first, tokens) = (document + 1, 0);
            }
        }
        shares
    }
}
