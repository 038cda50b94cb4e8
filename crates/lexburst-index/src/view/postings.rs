//! Which documents hold given terms: from the index if it knows, and else from one pass over the tokens.

use std::ops::Range;

use rayon::prelude::*;

use super::{PLACED_USES, Places, View};
use crate::tally::{OPENING_TOKENS, Tally, Uses};
use crate::terms::NONE;
use crate::{Error, Progress};

/// Each thread takes about so many runs of documents, so that none waits long for the last.
pub(super) const RUNS_A_THREAD: usize = 3;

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

/// The postings of each term, by its place, in one run of documents.
pub(super) struct Lists(Vec<List>);

#[derive(Clone, Default)]
pub(super) struct List {
    pub postings: Vec<(u32, f32)>,
    count: u64,
}

impl Lists {
    pub fn new(terms: usize) -> Self {
        Self(vec![List::default(); terms])
    }

    #[inline]
    pub fn of(&mut self, place: u32) -> &mut List {
        &mut self.0[place as usize]
    }
}

impl List {
    #[inline]
    pub fn push(&mut self, document: u32, value: f32, uses: Uses) {
        self.postings.push((document, value));
        self.count += u64::from(uses.count);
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
    ) -> Result<Vec<Postings>, Error> {
        let places = Places::in_tables(self, terms.iter().copied());
        let runs = match terms {
            [] => Vec::new(),
            _ if self.has_stored_postings() => self.stored_lists(&places, progress, valuer)?,
            _ => self.counted_lists(&places, progress, valuer)?,
        };
        let mut all = vec![Postings::default(); terms.len()];
        for Lists(lists) in runs {
            for (postings, list) in all.iter_mut().zip(lists).filter(|(_, list)| list.count > 0) {
                postings.runs.push(list.postings);
                postings.count += list.count;
            }
        }
        Ok(all)
    }

    fn counted_lists<Value: Fn(Uses) -> f32>(
        &self,
        places: &Places,
        progress: &dyn Progress,
        valuer: impl Fn(u32) -> Value + Sync,
    ) -> Result<Vec<Lists>, Error> {
        let invert = |shares: &[(Range<u32>, u64)]| {
            let (mut reader, mut tally, mut lists) =
                (self.reader(), Tally::default(), Lists::new(places.len()));
            tally.grow(places.len());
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
                    tally.drain().for_each(|(place, uses)| lists.of(place).push(document, value(uses), uses));
                }
                progress.step(*tokens)?;
            }
            Ok(lists)
        };
        let shares = self.shares();
        let run = shares.len().div_ceil(RUNS_A_THREAD * rayon::current_num_threads()).max(1);
        shares.par_chunks(run).with_max_len(1).map(invert).collect()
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
