//! A view as the table of terms by units that the keyword tests work on.

use lexburst_index::{Bags, Units, View};
use lexburst_stats::counts::UnitCounts;
use lexburst_stats::keyness::{self, Positions, Tester};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Context, Error, Result};

/// The terms of one document or unit, each with its count.
pub(crate) type Bag = Vec<(u32, u32)>;

/// The terms that an analysis covers, renumbered from 0 in the order of their text.
pub(crate) struct Covered {
    /// Their numbers in the vocabulary.
    pub terms: Vec<u32>,
    /// For each document of the view, its counts of them.
    pub bags: Bags,
}

impl Covered {
    /// Counts a view, and keeps the terms for whose number and total count `keep` holds.
    pub fn count(view: &View, keep: impl Fn(u32, u64) -> bool, context: &Context) -> Result<Self> {
        context.progress.begin("Counting", Some(view.tokens()));
        let mut bags = view.document_counts(context.progress)?;
        let mut totals = vec![0; view.vocabulary().len()];
        bags.iter().flatten().for_each(|&(term, count)| totals[term as usize] += u64::from(count));
        let terms: Vec<u32> =
            (0..).zip(totals).filter(|&(term, total)| keep(term, total)).map(|(term, _)| term).collect();
        let places = places(&terms, view);
        bags.renumber(|term| places[term as usize]);
        Ok(Self { terms, bags })
    }

    /// The text of each term.
    pub fn names<'a>(&self, view: &'a View) -> Vec<&'a str> {
        self.terms.iter().map(|&term| view.vocabulary().name(term)).collect()
    }

    /// The table with a column for each document.
    pub fn by_document(&self, view: &View) -> UnitCounts {
        let lengths = (0..view.documents()).map(|document| view.length(document).into()).collect();
        UnitCounts::from_rows(lengths, self.terms.len(), &Vec::from_iter(self.bags.iter()))
    }

    /// The table with a column for each unit.
    pub fn by_unit(&self, view: &View, units: &Units) -> UnitCounts {
        if units.count == view.documents() {
            return self.by_document(view);
        }
        let members = members(units);
        let merge = |counts: &mut Vec<u32>, documents: &Vec<u32>| {
            let cells = || documents.iter().flat_map(|&document| self.bags.of(document));
            cells().for_each(|&(term, count)| {
                counts[term as usize] = counts[term as usize].saturating_add(count)
            });
            let sums = cells().map(|&(term, _)| (term, std::mem::take(&mut counts[term as usize])));
            sums.filter(|&(_, sum)| sum > 0).collect::<Bag>()
        };
        let bags: Vec<Bag> = members.par_iter().map_init(|| vec![0; self.terms.len()], merge).collect();
        UnitCounts::from_rows(unit_lengths(view, units), self.terms.len(), &bags)
    }

    /// The table with a column for each chunk of about `size` tokens, and the unit of each chunk.
    pub fn by_chunk(&self, view: &View, units: &Units, size: u64) -> Result<(UnitCounts, Vec<u32>)> {
        let (mut lengths, mut of_chunk) = (Vec::new(), Vec::new());
        let mut cuts = Vec::new();
        for (unit, length) in (0..).zip(unit_lengths(view, units)) {
            let chunks = (length / size).max(1);
            cuts.push((lengths.len() as u64, chunks, length));
            lengths.extend(
                (0..chunks).map(|n| ((n + 1) * length).div_ceil(chunks) - (n * length).div_ceil(chunks)),
            );
            of_chunk.resize(lengths.len(), unit);
        }
        let chunk = |unit: usize, offset: u32| {
            let (first, chunks, length) = cuts[unit];
            (first + u64::from(offset) * chunks / length) as u32
        };
        let mut counts = UnitCounts::new(lengths);
        for chunks in self.locate(view, units, chunk)? {
            counts.push_term(chunks.into_iter().map(|chunk| (chunk, 1)));
        }
        Ok((counts, of_chunk))
    }

    /// Where each term occurs in each unit.
    pub fn positions(&self, view: &View, units: &Units) -> Result<Positions> {
        let mut positions = Positions::default();
        self.locate(view, units, |_, offset| offset)?
            .into_iter()
            .for_each(|offsets| positions.push_term(offsets));
        Ok(positions)
    }

    /// For each term, `place` of each occurrence's unit and offset there. A unit reads as one text.
    fn locate(&self, view: &View, units: &Units, place: impl Fn(usize, u32) -> u32) -> Result<Vec<Vec<u32>>> {
        let mut located = vec![Vec::new(); self.terms.len()];
        let (places, mut reader) = (places(&self.terms, view), view.reader());
        for (unit, documents) in members(units).into_iter().enumerate() {
            let mut before = 0u32;
            for document in documents {
                let too_long =
                    || Error::Unsuitable("a unit is too long for a test that uses positions".into());
                let after = before.checked_add(view.length(document)).ok_or_else(too_long)?;
                reader.occurrences(document, |found| {
                    if let Some(term) = places[found.term as usize] {
                        located[term as usize].push(place(unit, before + found.position - 1));
                    }
                })?;
                before = after;
            }
        }
        Ok(located)
    }
}

/// The place among `terms` of each term of the vocabulary.
fn places(terms: &[u32], view: &View) -> Vec<Option<u32>> {
    let mut places = vec![None; view.vocabulary().len()];
    (0..).zip(terms).for_each(|(place, &term)| places[term as usize] = Some(place));
    places
}

/// The number of tokens in each unit.
pub(crate) fn unit_lengths(view: &View, units: &Units) -> Vec<u64> {
    let mut lengths = vec![0; units.count as usize];
    (0..)
        .zip(&units.of_document)
        .for_each(|(document, &unit)| lengths[unit as usize] += u64::from(view.length(document)));
    lengths
}

/// The documents of each unit.
fn members(units: &Units) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); units.count as usize];
    (0..).zip(&units.of_document).for_each(|(document, &unit)| members[unit as usize].push(document));
    members
}

/// Everything that a [`Tester`] borrows.
pub(crate) struct Testable {
    pub counts: UnitCounts,
    keys: Vec<u64>,
    positions: Option<Positions>,
}

impl Testable {
    /// A term's random stream comes from its text, so its result does not depend on the other terms.
    pub fn new(counts: UnitCounts, names: &[impl AsRef<str>], positions: Option<Positions>) -> Self {
        Self { counts, keys: names.iter().map(|name| xxh3_64(name.as_ref().as_bytes())).collect(), positions }
    }

    /// The covered terms in these units, with what `tests` need.
    pub fn of(covered: &Covered, view: &View, units: &Units, tests: &[keyness::Test]) -> Result<Self> {
        let needs_positions = tests.iter().any(|test| test.needs_positions());
        let positions = needs_positions.then(|| covered.positions(view, units)).transpose()?;
        Ok(Self::new(covered.by_unit(view, units), &covered.names(view), positions))
    }

    pub fn tester(&self, context: &Context) -> Tester<'_> {
        let tester = Tester::new(&self.counts, &self.keys, context.seed);
        match &self.positions {
            Some(positions) => tester.with_positions(positions),
            None => tester,
        }
    }
}

impl From<keyness::Error> for Error {
    fn from(error: keyness::Error) -> Self {
        match error {
            keyness::Error::Cancelled => Self::CANCELLED,
            keyness::Error::NeedsUnits(_) => Self::Usage(error.to_string()),
            _ => Self::Unsuitable(error.to_string()),
        }
    }
}
