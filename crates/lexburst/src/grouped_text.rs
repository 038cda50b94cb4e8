//! The text of some groups, taken term by term.
//!
//! Work that is done group by group costs a vocabulary for each, or holds every term of every group at
//! once. Here a pass over all the groups gathers the uses of as many terms as the budget allows.

use lexburst_index::View;
use lexburst_stats::gap::GapSummary;
use rayon::prelude::*;

use crate::term_passes::{Picker, share_out, stage_of_pass};
use crate::{Context, Result};

/// The documents of the groups, end to end. One that is in several groups is there several times.
pub(crate) struct GroupedText {
    view: View,
    /// For each place, its group and its document in the whole view.
    places: Vec<(u32, u32)>,
    /// The size of each group.
    pub tokens: Vec<u64>,
}

/// How a term is shared among the groups.
#[derive(Clone, Copy)]
pub(crate) struct Census {
    pub term: u32,
    /// The groups that hold it.
    pub groups: u32,
    pub count: u64,
    /// Its count in the group that uses it most.
    pub most: u64,
}

/// The uses of a term in one document.
pub(crate) struct Holder<'a> {
    /// Its place among the documents of all the groups.
    pub place: u32,
    pub group: u32,
    /// Its number in the whole view.
    pub document: u32,
    pub length: u32,
    pub positions: &'a [u32],
    pub widths: &'a [u32],
}

/// A group that holds a term, with its holders and their summary.
pub(crate) type Held<'a> = (u32, &'a [Holder<'a>], GapSummary);

/// A place, a position and a width.
type Use = [u32; 3];

impl GroupedText {
    pub fn new<'a>(view: &View, groups: impl Iterator<Item = &'a Vec<u32>>) -> Self {
        let (mut places, mut tokens) = (Vec::new(), Vec::new());
        for (group, documents) in (0..).zip(groups) {
            places.extend(documents.iter().map(|&document| (group, document)));
            tokens.push(documents.iter().map(|&document| u64::from(view.length(document))).sum());
        }
        Self { view: view.subset(&Vec::from_iter(places.iter().map(|place| place.1))), places, tokens }
    }

    /// A census of every term of the vocabulary.
    pub fn census(&self, context: &Context) -> Result<Vec<Census>> {
        context.progress.begin("Counting", Some(self.view.tokens()));
        if self.tokens.len() == 1 {
            let counts = (0..).zip(self.view.term_counts(context.progress)?);
            return Ok(counts.map(|(term, count)| Census::in_one_group(term, count)).collect());
        }
        let terms = self.view.vocabulary().len();
        let blank = || Vec::from_iter((0..terms as u32).map(|term| Census::in_one_group(term, 0)));
        let groups = self.places.chunk_by(|a, b| a.0 == b.0);
        let groups = groups.scan(0, |end, group| Some(std::mem::replace(end, *end + group.len())..*end));
        let parts = groups.par_bridge().try_fold(
            || (blank(), vec![0; terms], self.view.reader()),
            |(mut all, mut counts, mut reader), places| {
                let (mut held, group) = (Vec::new(), self.places[places.start].0);
                context.progress.step(self.tokens[group as usize])?;
                for place in places.map(|place| place as u32) {
                    reader.occurrences(place, |found| {
                        held.extend((counts[found.term as usize] == 0).then_some(found.term));
                        counts[found.term as usize] += 1;
                    })?;
                }
                for term in held {
                    all[term as usize]
                        .add(Census::in_one_group(term, std::mem::take(&mut counts[term as usize])));
                }
                Result::<_>::Ok((all, counts, reader))
            },
        );
        let mut whole = blank();
        for part in parts.map(|part| Ok(part?.0)).collect::<Result<Vec<_>>>()? {
            whole.iter_mut().zip(part).for_each(|(whole, part)| whole.add(part));
        }
        Ok(whole)
    }

    /// All that `work` makes of the holders of each of `terms`, which are in order. It makes at most one
    /// thing of every `uses_each` uses.
    pub fn map_terms<T: Send>(
        &self,
        stage: &str,
        terms: &[Census],
        uses_each: u64,
        context: &Context,
        work: impl Fn(u32, &[Holder]) -> Vec<T> + Sync,
    ) -> Result<Vec<T>> {
        // A list that grows may have twice the room that it needs.
        let lists = (rayon::current_num_threads() * size_of::<Vec<Use>>() + size_of::<Vec<T>>()) as u64;
        let bytes =
            |count| lists + count * 2 * size_of::<Use>() as u64 + count / uses_each * size_of::<T>() as u64;
        let passes = share_out(terms.iter().map(|census| (census.term, bytes(census.count))), context);
        let mut results = Vec::new();
        for (number, terms) in passes.iter().enumerate() {
            context
                .progress
                .begin(&stage_of_pass("Gathering uses", number, passes.len()), Some(self.view.tokens()));
            let uses = self.gather(terms, context)?;
            context.progress.begin(&stage_of_pass(stage, number, passes.len()), Some(terms.len() as u64));
            let made = uses.into_par_iter().zip(terms).with_max_len(16).map(|(parts, &term)| {
                context.progress.step(1)?;
                Ok(self.with_holders(parts, |holders| work(term, holders)))
            });
            results.extend(made.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        Ok(results)
    }

    /// For each of `terms`, the uses that each thread found.
    fn gather(&self, terms: &[u32], context: &Context) -> Result<Vec<Vec<Vec<Use>>>> {
        let picker = Picker::new(terms);
        let mut found = self.view.scan(
            context.progress,
            || (vec![Vec::new(); terms.len()], Picker::BATCH),
            |(uses, batch), reader, place| {
                picker.pick(reader, place, batch, |found| {
                    uses[found.term as usize].push([place, found.position, found.width]);
                })
            },
        )?;
        let of_term = |term| found.iter_mut().map(|(uses, _)| std::mem::take(&mut uses[term])).collect();
        Ok((0..terms.len()).map(of_term).collect())
    }

    fn with_holders<T>(&self, parts: Vec<Vec<Use>>, work: impl FnOnce(&[Holder]) -> T) -> T {
        let mut documents = Vec::from_iter(parts.iter().flat_map(|uses| uses.chunk_by(|a, b| a[0] == b[0])));
        // A stable sort merges the threads' runs, each already in order.
        documents.sort_by_key(|uses| uses[0][0]);
        let column =
            |index: usize| Vec::from_iter(documents.iter().copied().flatten().map(|found| found[index]));
        let (positions, widths) = (column(1), column(2));
        let mut end = 0;
        let holder = |uses: &[Use]| {
            let (place, start) = (uses[0][0], end);
            let (group, document) = self.places[place as usize];
            end += uses.len();
            let (positions, widths) = (&positions[start..end], &widths[start..end]);
            Holder { place, group, document, length: self.view.length(place), positions, widths }
        };
        let holders = Vec::from_iter(documents.into_iter().map(holder));
        drop(parts);
        work(&holders)
    }
}

impl Census {
    fn in_one_group(term: u32, count: u64) -> Self {
        Self { term, groups: u32::from(count > 0), count, most: count }
    }

    fn add(&mut self, other: Self) {
        self.groups += other.groups;
        self.count += other.count;
        self.most = self.most.max(other.most);
    }
}

/// The groups among the holders of a term.
pub(crate) fn by_group<'a>(holders: &'a [Holder<'a>]) -> impl Iterator<Item = Held<'a>> {
    holders.chunk_by(|a, b| a.group == b.group).map(|holders| {
        let mut summary = GapSummary::default();
        holders.iter().for_each(|holder| summary.add_document(holder.positions, holder.length));
        (holders[0].group, holders, summary)
    })
}
