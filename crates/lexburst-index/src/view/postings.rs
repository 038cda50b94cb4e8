//! Which documents hold given terms: from the index if it knows, and else from one pass over the tokens.

use std::ops::Range;

use rayon::prelude::*;

use super::{PLACED_USES, Places, View};
use crate::tally::{OPENING_TOKENS, Tally, Uses};
use crate::terms::NONE;
use crate::{Error, Progress};

/// Each thread takes about so many runs of documents, so that none waits long for the last.
const RUNS_A_THREAD: usize = 3;

/// A document, with the value of a term in it.
pub(super) type Cell = (u32, f32);

/// For each of some terms, known by their places in a list, the documents that hold it.
#[derive(Debug)]
pub struct Postings {
    /// Memory comes sooner in a few long blocks than in a list for each term.
    blocks: Vec<Vec<Cell>>,
    /// For each term, its runs: a block, and a part of it that is not empty.
    runs: Vec<Vec<(usize, Range<usize>)>>,
    counts: Vec<u64>,
}

/// Some of a term's documents.
pub(super) struct Run {
    pub place: usize,
    pub cells: Range<usize>,
    /// The term's uses in them.
    pub count: u64,
}

impl Postings {
    /// The postings that are in `lists`, in each of which a term counts as used once in a document.
    pub fn of(lists: Vec<Vec<Cell>>) -> Self {
        let mut all = Self::empty(lists.len());
        lists.into_iter().enumerate().for_each(|(place, list)| all.add_list(place, list.len() as u64, list));
        all
    }

    /// A term's documents with their values, in order. No run is empty, and where they end means nothing.
    pub fn runs(&self, place: usize) -> impl Iterator<Item = &[Cell]> {
        self.runs[place].iter().map(|(block, cells)| &self.blocks[*block][cells.clone()])
    }

    /// How many documents hold a term.
    pub fn documents(&self, place: usize) -> u64 {
        self.runs[place].iter().map(|(_, cells)| cells.len() as u64).sum()
    }

    /// How often a term occurs in them all.
    pub fn count(&self, place: usize) -> u64 {
        self.counts[place]
    }

    /// Multiplies each value by the `factor` for its term's place and its document.
    pub fn scale(&mut self, factor: impl Fn(usize, u32) -> f32) {
        for (place, runs) in self.runs.iter().enumerate() {
            for (block, cells) in runs {
                let cells = self.blocks[*block][cells.clone()].iter_mut();
                cells.for_each(|(document, value)| *value *= factor(place, *document));
            }
        }
    }

    pub(super) fn empty(terms: usize) -> Self {
        Self { blocks: Vec::new(), runs: vec![Vec::new(); terms], counts: vec![0; terms] }
    }

    /// Adds later documents: a block, and the runs that lie in it.
    pub(super) fn add(&mut self, block: Vec<Cell>, runs: impl IntoIterator<Item = Run>) {
        for Run { place, cells, count } in runs.into_iter().filter(|run| !run.cells.is_empty()) {
            self.runs[place].push((self.blocks.len(), cells));
            self.counts[place] += count;
        }
        self.blocks.extend((!block.is_empty()).then_some(block));
    }

    fn add_list(&mut self, place: usize, count: u64, list: Vec<Cell>) {
        let cells = 0..list.len();
        self.add(list, [Run { place, cells, count }]);
    }
}

impl View {
    /// The postings of each of some distinct `terms`. For a document, `valuer` gives the function that
    /// values its uses of a term.
    pub fn postings<Value: Fn(Uses) -> f32>(
        &self,
        terms: &[u32],
        progress: &dyn Progress,
        valuer: impl Fn(u32) -> Value + Sync,
    ) -> Result<Postings, Error> {
        let places = Places::in_tables(self, terms.iter().copied());
        match terms {
            [] => Ok(Postings::empty(0)),
            _ if self.has_stored_postings() => self.stored_postings(&places, progress, valuer),
            _ => self.counted_postings(&places, progress, valuer),
        }
    }

    fn counted_postings<Value: Fn(Uses) -> f32>(
        &self,
        places: &Places,
        progress: &dyn Progress,
        valuer: impl Fn(u32) -> Value + Sync,
    ) -> Result<Postings, Error> {
        let invert = |shares: &[(Range<u32>, u64)]| {
            let (mut reader, mut tally, mut lists) =
                (self.reader(), Tally::new(places.len()), vec![(Vec::new(), 0); places.len()]);
            let mut wanted = [0; PLACED_USES];
            for (documents, tokens) in shares {
                for document in documents.clone() {
                    reader.placed(document, places, |places, positions| {
                        let opening =
                            positions.iter().take_while(|&&at| at as usize <= OPENING_TOKENS).count();
                        tally.add(sift(&places[..opening], &mut wanted), opening > 0);
                        tally.add(sift(&places[opening..], &mut wanted), false);
                    })?;
                    let value = valuer(document);
                    for (place, uses) in tally.drain() {
                        let (list, count) = &mut lists[place as usize];
                        list.push((document, value(uses)));
                        *count += u64::from(uses.count);
                    }
                }
                progress.step(*tokens)?;
            }
            Ok(lists)
        };
        let shares = self.shares();
        let run = shares.len().div_ceil(RUNS_A_THREAD * rayon::current_num_threads()).max(1);
        let runs: Result<Vec<_>, Error> = shares.par_chunks(run).with_max_len(1).map(invert).collect();
        let mut all = Postings::empty(places.len());
        for lists in runs? {
            lists.into_iter().enumerate().for_each(|(place, (list, count))| all.add_list(place, count, list));
        }
        Ok(all)
    }
}

/// The `places` that are not [`NONE`], found without a branch, which could not be predicted.
#[inline]
fn sift<'a>(places: &[u32], wanted: &'a mut [u32; PLACED_USES]) -> &'a [u32] {
    let mut kept = 0usize;
    for &place in places {
        wanted[kept % PLACED_USES] = place;
        kept = kept.wrapping_add(usize::from(place != NONE));
    }
    &wanted[..kept]
}
