//! Which documents of a shard hold given forms.

use std::ops::Range;

use super::Shard;
use super::layout::{self, BatchEnd, ListEnd, Posting, REGION_TOKENS, STRETCH_TOKENS};
use crate::file::{PackedReader, SectionReader};
use crate::tally::Uses;
use crate::{Error, Layer};

/// Reading so many lists' ends in a row takes about as long as looking one up.
const LOOK_UP_COST: u64 = 64;

/// Neighbouring documents, whose postings are sorted together.
pub(crate) struct Batch {
    pub documents: Range<u32>,
    lists: Range<u64>,
    postings: Range<u64>,
}

/// Where the postings of a form are, with the form's place among those that were sought.
pub(crate) type List = (usize, Range<u64>);

pub(crate) struct PostingsReader<'a> {
    shard: &'a Shard,
    lists: SectionReader<'a>,
    postings: PackedReader<'a>,
    ends: Vec<ListEnd>,
}

impl Shard {
    /// The batches, which hold every document; or none, if the shard has no postings.
    pub fn batches(&self) -> Result<Vec<Batch>, Error> {
        let section = self.container.section(layout::USE_BATCHES)?;
        let mut last = BatchEnd::default();
        let batch = |end: BatchEnd| {
            let start = std::mem::replace(&mut last, end);
            let documents = start.documents as u32..u32::try_from(end.documents).ok()?;
            (start.documents <= end.documents && start.lists <= end.lists && start.postings <= end.postings)
                .then_some(Batch {
                    documents,
                    lists: start.lists..end.lists,
                    postings: start.postings..end.postings,
                })
        };
        let batches: Option<Vec<Batch>> = section.values()?.into_iter().map(batch).collect();
        let is_whole = last.documents == u64::from(self.description.documents)
            && last.lists == self.container.section(layout::USE_LISTS)?.len() / size_of::<ListEnd>() as u64
            && last.postings <= self.description.tokens;
        batches.filter(|batches| batches.is_empty() || is_whole).ok_or_else(|| section.damaged())
    }

    pub fn postings(&self) -> Result<PostingsReader<'_>, Error> {
        let lists = self.container.section(layout::USE_LISTS)?.reader();
        let postings = PackedReader::new(self.container.section(layout::USES)?, usize::MAX);
        Ok(PostingsReader { shard: self, lists, postings, ends: Vec::new() })
    }

    /// How often each form is used, if the shard has postings.
    pub fn form_counts(&self) -> Result<Option<Vec<u64>>, Error> {
        let section = self.container.section(layout::FORM_COUNTS)?;
        let counts: Vec<u64> = section.values()?;
        let is_sound = counts.len() == self.entries(&layout::LayerSections::of(Layer::Form.name()))?
            && counts.iter().try_fold(0, |sum: u64, &count| sum.checked_add(count))
                == Some(self.description.tokens);
        if is_sound || counts.is_empty() { Ok(is_sound.then_some(counts)) } else { Err(section.damaged()) }
    }

    /// For each stretch of the shard, one bit for each region that may hold any of some ascending `forms`.
    pub fn regions_with(&self, forms: &[u32]) -> Result<Vec<u64>, Error> {
        /// So many postings in a batch leave hardly a region out.
        const USELESS: u64 = 512;
        let (batches, mut reader) = (self.batches()?, self.postings()?);
        let none = if batches.is_empty() { u64::MAX } else { 0 };
        let mut regions = vec![none; self.description.tokens.div_ceil(STRETCH_TOKENS) as usize];
        let mut mark = |first: u32, last: u32| {
            let tokens = self.extent(first)?.start.token..self.extent(last)?.end.token;
            for region in tokens.start / REGION_TOKENS..tokens.end.div_ceil(REGION_TOKENS) {
                regions[region as usize / 64] |= 1 << (region % 64);
            }
            Ok::<_, Error>(())
        };
        for batch in batches.iter().filter(|batch| !batch.documents.is_empty()) {
            let lists = reader.lists(batch, forms)?;
            if lists.iter().map(|(_, list)| list.end - list.start).sum::<u64>() > USELESS {
                mark(batch.documents.start, batch.documents.end - 1)?;
                continue;
            }
            for (_, list) in lists {
                for (document, _) in reader.read(batch, list)? {
                    mark(batch.documents.start + document, batch.documents.start + document)?;
                }
            }
        }
        Ok(regions)
    }
}

impl PostingsReader<'_> {
    /// The lists of those of some ascending `forms` that a batch has, in order.
    pub fn lists(&mut self, batch: &Batch, forms: &[u32]) -> Result<Vec<List>, Error> {
        let mut found = Vec::new();
        self.find(batch, batch.lists.clone(), forms, 0, &mut found)?;
        let is_sound = |(_, list): &List| list.start <= list.end && list.end <= batch.postings.end;
        let is_ordered = found.windows(2).all(|pair| pair[0].1.end <= pair[1].1.start);
        if is_ordered && found.iter().all(is_sound) { Ok(found) } else { Err(self.damaged()) }
    }

    /// The postings of a list, with documents counted from the start of their batch. A document may have
    /// several, whose uses add up.
    #[inline]
    pub fn read(
        &mut self,
        batch: &Batch,
        list: Range<u64>,
    ) -> Result<impl Iterator<Item = (u32, Uses)>, Error> {
        let postings = self.postings.read(list)?;
        if postings
            .iter()
            .copied()
            .reduce(u32::max)
            .is_some_and(|last| Posting(last).document() >= batch.documents.len() as u32)
        {
            return Err(self.shard.container.damaged_in(layout::USES));
        }
        Ok(postings.iter().map(|&posting| (Posting(posting).document(), Posting(posting).uses())))
    }

    /// A binary search for many forms at once, which come after `skipped` others.
    fn find(
        &mut self,
        batch: &Batch,
        among: Range<u64>,
        forms: &[u32],
        skipped: usize,
        found: &mut Vec<List>,
    ) -> Result<(), Error> {
        if forms.is_empty() {
            return Ok(());
        } else if among.end - among.start > LOOK_UP_COST * forms.len().min(64) as u64 {
            let middle = among.start.midpoint(among.end);
            let pivot = self.ends(middle..middle + 1)?[0].form;
            let (below, others) = forms.split_at(forms.partition_point(|&form| form < pivot));
            self.find(batch, among.start..middle, below, skipped, found)?;
            return self.find(batch, middle..among.end, others, skipped + below.len(), found);
        }
        // A list starts where the one before it ends.
        let ends = self.ends(among.start.saturating_sub(1).max(batch.lists.start)..among.end)?;
        let mut at = 0;
        for (place, &form) in (skipped..).zip(forms) {
            at += ends[at..].iter().take_while(|list| list.form < form).count();
            if let Some(list) = ends.get(at).filter(|list| list.form == form) {
                let start = at.checked_sub(1).map_or(0, |before| ends[before].end);
                let [start, end] = [start, list.end].map(|n| batch.postings.start.saturating_add(n.into()));
                found.push((place, start..end));
            }
        }
        Ok(())
    }

    fn ends(&mut self, lists: Range<u64>) -> Result<&[ListEnd], Error> {
        self.ends.resize((lists.end - lists.start) as usize, ListEnd::default());
        self.lists
            .read(lists.start * size_of::<ListEnd>() as u64, bytemuck::cast_slice_mut(&mut self.ends))?;
        Ok(&self.ends)
    }

    fn damaged(&self) -> Error {
        self.shard.container.damaged_in(layout::USE_LISTS)
    }
}
