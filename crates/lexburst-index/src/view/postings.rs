//! Which documents hold given terms, found in one pass over the tokens.

use std::ops::Range;

use rayon::prelude::*;

use super::{Reader, View};
use crate::terms::NONE;
use crate::{Error, Progress};

/// A document is read this many tokens at a time, which keeps them in the cache.
const WINDOW: usize = 1 << 12;
/// Each thread takes about so many runs of documents, so that none waits long for the last.
const RUNS_A_THREAD: usize = 3;

/// The documents that hold one term.
#[derive(Clone, Debug, Default)]
pub struct Postings {
    /// Each document with a value, in order. No run is empty, and where they end means nothing.
    pub runs: Vec<Vec<(u32, f32)>>,
    /// How often the term occurs in them all.
    pub count: u64,
}

impl Postings {
    /// How many documents hold the term.
    pub fn documents(&self) -> u64 {
        self.runs.iter().map(|run| run.len() as u64).sum()
    }
}

/// How one document uses a term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uses {
    /// How often.
    pub count: u32,
    /// Whether it is among the document's opening tokens.
    pub opens: bool,
}

impl View {
    /// The postings of each of some distinct `terms`. A document opens with `opening` tokens, and
    /// `valuer` gives for a document the function that values its uses of a term.
    pub fn postings<Value: Fn(Uses) -> f32>(
        &self,
        terms: &[u32],
        opening: u32,
        progress: &dyn Progress,
        valuer: impl Fn(u32) -> Value + Sync,
    ) -> Result<Vec<Postings>, Error> {
        let places = Places::new(self, terms);
        let invert = |shares: &[(Range<u32>, u64)]| {
            let (mut reader, mut tally) = (self.reader(), Tally::new(terms.len()));
            let mut lists: Vec<(Vec<(u32, f32)>, u64)> = vec![Default::default(); terms.len()];
            for (documents, tokens) in shares {
                for document in documents.clone() {
                    let opened = tally.read(self, &mut reader, document, &places, opening)?;
                    let value = valuer(document);
                    for (order, (place, count)) in tally.drain().enumerate() {
                        let (list, total) = &mut lists[place];
                        list.push((document, value(Uses { count, opens: order < opened })));
                        *total += u64::from(count);
                    }
                }
                progress.step(*tokens)?;
            }
            Ok(lists)
        };
        let shares = if terms.is_empty() { Vec::new() } else { self.shares() };
        let run = shares.len().div_ceil(RUNS_A_THREAD * rayon::current_num_threads()).max(1);
        let runs: Result<Vec<_>, Error> = shares.par_chunks(run).with_max_len(1).map(invert).collect();
        let mut all = vec![Postings::default(); terms.len()];
        for lists in runs? {
            for (postings, (list, count)) in all.iter_mut().zip(lists).filter(|(_, (_, count))| *count > 0) {
                postings.runs.push(list);
                postings.count += count;
            }
        }
        Ok(all)
    }
}

/// Where each term stands among those wanted, or [`NONE`].
struct Places {
    of_term: Vec<u32>,
    /// For each shard, the place of each entry's term, where one token is all that a term takes.
    of_entry: Option<Vec<Vec<u32>>>,
}

impl Places {
    fn new(view: &View, terms: &[u32]) -> Self {
        let mut of_term = vec![NONE; view.vocabulary().len()];
        (0..).zip(terms).for_each(|(place, &term)| of_term[term as usize] = place);
        let place = |&term: &u32| of_term.get(term as usize).copied().unwrap_or(NONE);
        let of_shard = |shard| {
            let terms = view.has_positions().then(|| view.vocabulary().of_entry(shard))??;
            Some(terms.iter().map(place).collect())
        };
        let of_entry = (0..view.index().shards.len()).map(of_shard).collect();
        Self { of_term, of_entry }
    }
}

/// One document's counts of the wanted terms, by their places.
struct Tally {
    counts: Vec<u32>,
    /// The places met so far, in order of first use, with room for one more.
    met: Vec<u32>,
    distinct: usize,
    window: Box<[u32; WINDOW]>,
}

impl Tally {
    fn new(places: usize) -> Self {
        Self { counts: vec![0; places], met: vec![0; places + 1], distinct: 0, window: Box::new([0; WINDOW]) }
    }

    /// Counts a document, and returns how many of the terms are in its opening.
    fn read(
        &mut self,
        view: &View,
        reader: &mut Reader,
        document: u32,
        places: &Places,
        opening: u32,
    ) -> Result<usize, Error> {
        let (span, mut opened) = (view.span(document), 0);
        let Some(of_entry) = places.of_entry.as_ref().map(|lists| &lists[span.shard as usize]) else {
            reader.occurrences(document, |found| {
                self.window[0] = places.of_term[found.term as usize];
                self.count(usize::from(self.window[0] != NONE));
                if found.position <= opening {
                    opened = self.distinct;
                }
            })?;
            return Ok(opened);
        };
        let (tokens, opening) = (span.tokens(), (opening as usize).min(WINDOW));
        for start in tokens.clone().step_by(WINDOW) {
            let mut entries = reader.entries(document, start..tokens.end.min(start + WINDOW as u64))?;
            if start == tokens.start {
                let first;
                (first, entries) = entries.split_at(opening.min(entries.len()));
                self.sift(first, of_entry);
                opened = self.distinct;
            }
            self.sift(entries, of_entry);
        }
        Ok(opened)
    }

    /// Neither this nor [`Tally::count`] branches on the text, which could not be predicted.
    #[inline]
    fn sift(&mut self, entries: &[u32], of_entry: &[u32]) {
        let (window, mut kept) = (&mut *self.window, 0usize);
        for &entry in entries {
            let place = of_entry[entry as usize];
            window[kept % WINDOW] = place;
            kept = kept.wrapping_add(usize::from(place != NONE));
        }
        self.count(kept);
    }

    #[inline]
    fn count(&mut self, kept: usize) {
        let (counts, met, mut distinct) = (&mut self.counts[..], &mut self.met[..], self.distinct);
        for &place in &self.window[..kept] {
            let count = &mut counts[place as usize];
            met[distinct] = place;
            distinct += usize::from(*count == 0);
            *count += 1;
        }
        self.distinct = distinct;
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, u32)> {
        let Self { counts, met, distinct, .. } = self;
        let met = met[..std::mem::take(distinct)].iter();
        met.map(|&place| (place as usize, std::mem::take(&mut counts[place as usize])))
    }
}
