//! The pass that measures dispersion.
//!
//! Threads share out the text to read it, but the terms to tally them. So there is one record for each
//! term, however many threads there are, and it meets the term's uses in the order of the text.

use std::ops::Range;

use lexburst_index::{PLACED_USES, Places, Reader, View};
use lexburst_stats::dispersion::{Spread, Tally};
use rayon::prelude::*;

use super::counts::Counted;
use crate::{Context, Result};

/// Dealing takes longer with every tally, and beyond this costs more than it saves.
const MOST_TALLIES: usize = 8;
const SHARES_A_THREAD: usize = 2;

/// The tallies of a list of terms, which were dealt out among them in turn.
pub(crate) struct Spreads(Vec<Tally>);

impl Spreads {
    /// Over the documents of a view.
    pub fn over_documents(view: &View, terms: &[Counted], context: &Context) -> Result<Self> {
        Self::new(view, terms, &|_| true, context)
    }

    /// Over its units. Their documents are brought together, so positions are not those of the view.
    pub fn over_units(view: &View, terms: &[Counted], context: &Context) -> Result<Self> {
        let units = view.units()?.of_document;
        let mut order: Vec<u32> = (0..view.documents()).collect();
        order.sort_by_key(|&document| units[document as usize]);
        let unit = |place: u32| order.get(place as usize).map(|&document| units[document as usize]);
        Self::new(&view.subset(&order), terms, &|place| unit(place) != unit(place + 1), context)
    }

    /// The spread of the term at this place in the list.
    pub fn spread(&self, place: usize) -> Spread {
        self.0[place % self.0.len()].spread(place / self.0.len())
    }

    /// The position in the view of that term's first use.
    pub fn first(&self, place: usize) -> u64 {
        self.0[place % self.0.len()].first(place / self.0.len())
    }

    fn new(
        view: &View,
        terms: &[Counted],
        ends_part: &(dyn Fn(u32) -> bool + Sync),
        context: &Context,
    ) -> Result<Self> {
        if let Some((pieces, documents)) = view.in_pieces() {
            let ends_part = |piece: u32| {
                let document = documents[piece as usize];
                documents.get(piece as usize + 1) != Some(&document) && ends_part(document)
            };
            return Self::new(&pieces, terms, &ends_part, context);
        }
        let (shares, tokens) = (view.shares(), view.tokens());
        let threads = rayon::current_num_threads().min(shares.len()).max(1);
        let hands = threads.next_power_of_two().min(MOST_TALLIES);
        let counts = |hand| terms.iter().skip(hand).step_by(hands).map(|&(_, count)| count);
        let mut tallies: Vec<Tally> =
            (0..hands).into_par_iter().map(|hand| Tally::new(counts(hand), tokens)).collect();
        let places = Places::new(view, terms.iter().map(|&(term, _)| term));

        // One round of shares is read while the round before is tallied.
        let round = shares.len().clamp(1, threads * SHARES_A_THREAD);
        let [mut reading, mut ready] =
            [(); 2].map(|()| Vec::from_iter((0..round).map(|_| Deal::new(view, hands))));
        for shares in shares.chunks(round).chain([&[][..]]) {
            let read = |(n, deal): (usize, &mut Deal)| -> Result<()> {
                let (documents, tokens) = shares.get(n).cloned().unwrap_or_default();
                deal.read(documents, &places)?;
                Ok(context.progress.step(tokens)?)
            };
            let dealt = Vec::from_iter(ready.iter().map(|deal| (deal.documents.clone(), &deal.hands)));
            let tally = |(hand, tally): (usize, &mut Tally)| {
                for (documents, hands) in &dealt {
                    let Hand { uses, ends } = &hands[hand];
                    for (document, extent) in documents.clone().zip(ends.windows(2)) {
                        tally.read(&uses[extent[0]..extent[1]], view.length(document));
                        if ends_part(document) {
                            tally.end_part();
                        }
                    }
                }
            };
            let ((), read) = rayon::join(
                || tallies.par_iter_mut().enumerate().for_each(tally),
                || reading.par_iter_mut().enumerate().try_for_each(read),
            );
            read?;
            std::mem::swap(&mut reading, &mut ready);
        }
        Ok(Self(tallies))
    }
}

/// The uses in a run of documents, dealt into one hand for each tally: a power of two.
struct Deal<'a> {
    reader: Reader<'a>,
    documents: Range<u32>,
    hands: Vec<Hand>,
}

/// Aligned, so that threads never write to one cache line.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Hand {
    /// The term's number in its tally, and its position in its document.
    uses: Vec<(u32, u32)>,
    /// Zero, and then where the uses of each document end.
    ends: Vec<usize>,
}

impl<'a> Deal<'a> {
    fn new(view: &'a View, hands: usize) -> Self {
        Self { reader: view.reader(), documents: 0..0, hands: vec![Hand::default(); hands] }
    }

    fn read(&mut self, documents: Range<u32>, places: &Places) -> Result<()> {
        self.documents = documents.clone();
        let hands = &mut self.hands[..];
        for hand in hands.iter_mut() {
            hand.uses.clear();
            hand.ends.splice(.., [0]);
        }
        let mut own = [(0, 0); PLACED_USES];
        for document in documents {
            self.reader
                .placed(document, places, |places, positions| deal(places, positions, hands, &mut own))?;
            hands.iter_mut().for_each(|hand| hand.ends.push(hand.uses.len()));
        }
        Ok(())
    }
}

/// Deals out the uses that have places, by way of `own`.
#[inline(never)]
fn deal(places: &[u32], positions: &[u32], hands: &mut [Hand], own: &mut [(u32, u32); PLACED_USES]) {
    const UNLISTED: u32 = 1 << 31;
    let (mask, shift) = (UNLISTED | (hands.len() as u32 - 1), hands.len().ilog2());
    for (number, hand) in (0..).zip(hands) {
        let mut kept = 0usize;
        for (&place, &position) in places.iter().zip(positions) {
            // Without a branch, and without a choice of where to write: neither could be predicted.
            own[kept % PLACED_USES] = (place >> shift, position);
            kept = kept.wrapping_add(usize::from(place & mask == number));
        }
        hand.uses.extend_from_slice(&own[..kept]);
    }
}
