//! A view as a matrix of counts, with a row for each document and a column for each term.

use std::sync::{Mutex, PoisonError};

use lexburst_index::View;
use lexburst_stats::sparse::Csr;

use crate::{Context, Result};

/// The terms of a document of up to so many tokens are quicker to sort than to find among all the others.
const SORTED_TOKENS: u32 = 32;
/// The counts of more terms than this are not in the cache. They are fetched together for a batch of uses.
const CACHED_TERMS: usize = 1 << 18;
const USES_IN_BATCH: usize = 1 << 12;

/// How often each term of the vocabulary occurs in each document. This is a stage of progress.
pub(crate) fn counts(view: &View, context: &Context) -> Result<Csr<u32>> {
    let (terms, shares) = (view.vocabulary().len(), view.shares());
    context.progress.begin("Counting", Some(view.tokens()));
    // A counter is as long as the vocabulary, so each is used again.
    let idle = Mutex::new(Vec::new());
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    Csr::stacked(terms, shares.len(), |share| {
        let ((documents, tokens), counter) = (shares[share].clone(), idle().pop());
        let mut counter = counter.unwrap_or_else(|| RowCounter::new(terms));
        let (mut reader, mut part, mut few) = (view.reader(), Csr::new(terms), Vec::new());
        for document in documents {
            few.clear();
            if view.length(document) <= SORTED_TOKENS {
                reader.occurrences(document, |found| few.push(found.term))?;
                part.push_cells(counter.by_sorting(&mut few));
                continue;
            }
            if terms <= CACHED_TERMS {
                reader.occurrences(document, |found| counter.add(found.term))?;
            } else {
                reader.occurrences(document, |found| {
                    few.push(found.term);
                    if few.len() == USES_IN_BATCH {
                        few.drain(..).for_each(|term| counter.add(term));
                    }
                })?;
                few.iter().for_each(|&term| counter.add(term));
            }
            part.push_cells(counter.finish());
        }
        idle().push(counter);
        context.progress.step(tokens)?;
        Ok(part)
    })
}

/// Counts the terms of one document, and yields them in order without sorting: a bit marks each term that
/// was met, and a bit of a second level each word of those bits.
struct RowCounter {
    counts: Vec<u32>,
    met: Vec<u64>,
    words_met: Vec<u64>,
    cells: Vec<(u32, u32)>,
}

impl RowCounter {
    fn new(terms: usize) -> Self {
        let (met, words_met) = (vec![0; terms.div_ceil(64)], vec![0; terms.div_ceil(64 * 64)]);
        Self { counts: vec![0; terms], met, words_met, cells: Vec::new() }
    }

    #[inline]
    fn add(&mut self, term: u32) {
        let term = term as usize;
        self.counts[term] += 1;
        self.met[term / 64] |= 1 << (term % 64);
        self.words_met[term / (64 * 64)] |= 1 << (term / 64 % 64);
    }

    fn by_sorting(&mut self, terms: &mut [u32]) -> &[(u32, u32)] {
        terms.sort_unstable();
        self.cells.clear();
        self.cells.extend(terms.chunk_by(u32::eq).map(|uses| (uses[0], uses.len() as u32)));
        &self.cells
    }

    fn finish(&mut self) -> &[(u32, u32)] {
        self.cells.clear();
        for (high, words) in self.words_met.iter_mut().enumerate().filter(|(_, words)| **words != 0) {
            for word in take_bits(words).map(|bit| 64 * high + bit) {
                for term in take_bits(&mut self.met[word]).map(|bit| 64 * word + bit) {
                    self.cells.push((term as u32, std::mem::take(&mut self.counts[term])));
                }
            }
        }
        &self.cells
    }
}

/// Clears a word, and yields the places of the bits that were set.
#[inline]
fn take_bits(word: &mut u64) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(word);
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn rows_are_counted_in_order(rows in prop::collection::vec(prop::collection::vec(0..9000u32, 0..300), 1..4)) {
            let mut counter = RowCounter::new(9000);
            for mut row in rows {
                let mut expected = BTreeMap::new();
                for &term in &row {
                    counter.add(term);
                    *expected.entry(term).or_insert(0) += 1;
                }
                let expected = Vec::from_iter(expected);
                prop_assert_eq!(counter.finish(), &expected);
                prop_assert_eq!(counter.by_sorting(&mut row), &expected);
            }
        }
    }
}
