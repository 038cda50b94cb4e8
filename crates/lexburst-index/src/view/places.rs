//! Some terms of a view, each known by its place in a list.

use super::View;
use crate::terms::NONE;

/// Where each of some distinct terms stands in their list.
pub struct Places {
    terms: usize,
    lookup: Lookup,
}

enum Lookup {
    /// For each shard, the place of each entry's term or [`NONE`], where one token is all that a term takes.
    Entries(Vec<Vec<u32>>),
    /// The same for each term of the vocabulary.
    Terms(Vec<u32>),
    /// Only for the terms that have one.
    Few(foldhash::HashMap<u32, u32>),
}

impl View {
    /// Whether a table of the whole vocabulary would cost more than the text, as it would for each of
    /// many small groups.
    pub fn is_small_for_its_vocabulary(&self) -> bool {
        self.tokens() < self.vocabulary().len() as u64 / 16
    }
}

impl Places {
    /// The places of `terms`, for reading `view`.
    pub fn new(view: &View, terms: impl ExactSizeIterator<Item = u32>) -> Self {
        if view.is_small_for_its_vocabulary() {
            return Self { terms: terms.len(), lookup: Lookup::Few(terms.zip(0..).collect()) };
        }
        Self::in_tables(view, terms)
    }

    pub(super) fn in_tables(view: &View, terms: impl ExactSizeIterator<Item = u32>) -> Self {
        let (count, mut of_term) = (terms.len(), vec![NONE; view.vocabulary().len()]);
        terms.zip(0..).for_each(|(term, place)| of_term[term as usize] = place);
        let place = |&term: &u32| of_term.get(term as usize).copied().unwrap_or(NONE);
        let of_shard = |shard| {
            let terms = view.has_positions().then(|| view.vocabulary().of_entry(shard))??;
            Some(terms.iter().map(place).collect())
        };
        let of_entry: Option<_> = (0..view.index().shards.len()).map(of_shard).collect();
        Self { terms: count, lookup: of_entry.map_or(Lookup::Terms(of_term), Lookup::Entries) }
    }

    pub(super) fn len(&self) -> usize {
        self.terms
    }

    pub(super) fn of_entries(&self, shard: usize) -> Option<&[u32]> {
        match &self.lookup {
            Lookup::Entries(shards) => Some(&shards[shard]),
            _ => None,
        }
    }

    /// Puts each term's place, or [`NONE`], in its stead.
    fn replace(&self, terms: &mut [u32]) {
        match &self.lookup {
            Lookup::Terms(places) => terms.iter_mut().for_each(|term| *term = places[*term as usize]),
            Lookup::Few(places) => {
                terms.iter_mut().for_each(|term| *term = *places.get(term).unwrap_or(&NONE))
            }
            Lookup::Entries(_) => unreachable!("these places are those of another view"),
        }
    }
}

/// How many uses [`super::Reader::placed`] gives at most at a time.
pub const PLACED_USES: usize = 512;

impl super::Reader<'_> {
    /// Gives `visit` the uses in a document, a batch at a time and in order: the place of each one's term,
    /// which is `u32::MAX` if it has none, and its position. Some of those with no place may be left out.
    #[inline]
    pub fn placed(
        &mut self,
        document: u32,
        places: &Places,
        mut visit: impl FnMut(&[u32], &[u32]),
    ) -> Result<(), crate::Error> {
        let (span, mut batch) = (self.view().span(document), std::mem::take(&mut self.batch));
        batch.resize(2 * PLACED_USES, 0);
        let (terms, positions) = batch.split_at_mut(PLACED_USES);
        if let Some(of_entry) = places.of_entries(span.shard as usize) {
            for before in (0..span.length).step_by(PLACED_USES) {
                let entries =
                    self.entries(document, span.tokens_at(before + 1..=before + PLACED_USES as u32))?;
                terms.iter_mut().zip(entries).for_each(|(place, &entry)| *place = of_entry[entry as usize]);
                let positions = &mut positions[..entries.len()];
                positions
                    .iter_mut()
                    .zip(1..)
                    .for_each(|(position, n): (_, u32)| *position = before.wrapping_add(n));
                visit(&terms[..entries.len()], positions);
            }
        } else {
            // Looking many up at once lets the cache misses overlap.
            let mut waiting = 0;
            self.occurrences(document, |found| {
                (terms[waiting], positions[waiting]) = (found.term, found.position);
                waiting = (waiting + 1) % PLACED_USES;
                if waiting == 0 {
                    places.replace(terms);
                    visit(terms, positions);
                }
            })?;
            places.replace(&mut terms[..waiting]);
            visit(&terms[..waiting], &positions[..waiting]);
        }
        self.batch = batch;
        Ok(())
    }
}
