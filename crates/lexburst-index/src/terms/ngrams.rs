//! Finds the n-grams of a view, one length at a time, so that only common ones are ever lengthened.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::{FixedState, RandomState};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::phrases::Phrases;
use super::slot::Slot;
use super::{NgramSizes, TermRules};
use crate::strings::Strings;
use crate::{Error, Progress, View};

/// Counts are kept in this many tables, so that threads seldom want the same one and each batch of
/// additions stays within a small part of memory. A pass over the text fills as many as fit the budget.
const TABLES: usize = 256;
/// A budget too small even for these is overstepped, so that the passes come to an end.
const FEWEST_TABLES: usize = 4;
const BATCH: usize = 2048;

/// The node of an n-gram's first words, and its last item.
type Extension = (u32, u32);

/// The n-grams that were added to a [`Phrases`].
#[derive(Default)]
pub(super) struct Ngrams {
    first_node: u32,
    /// In order of node, and so the shortest first.
    names: Strings,
    too_short: usize,
    /// How often each was met. That is its count as a term, unless it may have ended in a stop word.
    counts: Vec<u32>,
}

impl Ngrams {
    /// Adds the n-grams to `phrases`, which so far has only the words.
    pub fn add(
        view: &View,
        rules: &TermRules,
        phrases: &mut Phrases,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let words = &view.shared.items.names;
        let mut ngrams = Self { first_node: words.len() as u32, ..Self::default() };
        let mut name = String::new();
        for length in 2..=rules.ngrams.longest {
            let mut extensions = common_extensions(view, rules, phrases, length, progress)?;
            if words.len() + ngrams.names.len() + extensions.len() > i32::MAX as usize {
                return Err(Error::TooMany("distinct n-grams", i32::MAX as usize));
            }
            // Words are numbered by their text, so this leaves the names all but sorted.
            extensions
                .par_sort_unstable_by_key(|&((start, last), _)| u64::from(start) << 32 | u64::from(last));
            phrases.reserve(extensions.len());
            extensions.iter().for_each(|&((start, last), _)| _ = phrases.add_child(start, Slot(last)));
            ngrams.counts.extend(extensions.iter().map(|&(_, count)| count));
            for ((start, last), _) in extensions {
                let start = match start.checked_sub(ngrams.first_node) {
                    Some(shorter) => ngrams.names.get(shorter),
                    None => words.get(start),
                };
                name.clear();
                name.extend([start, " ", words.get(last)]);
                ngrams.names.push(&name);
            }
            if length < rules.ngrams.shortest {
                ngrams.too_short = ngrams.names.len();
            }
        }
        Ok(ngrams)
    }

    /// The node and name of each that has a wanted length.
    pub fn wanted(&self) -> impl ExactSizeIterator<Item = (u32, &str)> {
        (self.first_node..u32::MAX).zip(self.names.iter()).skip(self.too_short)
    }

    /// The count in `view` of each of so many `terms`, which are the values of `phrases`, if finding the
    /// n-grams has shown it. That spares a pass in which every one would be looked up.
    pub fn term_counts(
        &self,
        view: &View,
        rules: &TermRules,
        (phrases, terms): (&Phrases, usize),
        progress: &dyn Progress,
    ) -> Result<Option<Vec<u64>>, Error> {
        let (items, NgramSizes { shortest, longest }) = (&view.shared.items, rules.ngrams);
        let stops_words = || items.of_entry.iter().flatten().any(|&word| items.mapped_alone(word).stopped());
        if longest == 1
            || !rules.named.is_empty()
            || items.depend_on_context()
            || (shortest.max(2) < longest && stops_words())
            || self.counts.contains(&u32::MAX)
        {
            return Ok(None);
        }
        let mut words = Vec::new();
        if shortest == 1 {
            progress.begin("Counting words", Some(view.tokens()));
            words = view.scan(
                progress,
                || vec![0; items.names.len()],
                |counts, reader, document| {
                    let run = reader.items(document, false)?;
                    run.iter().for_each(|slot| counts[slot.item() as usize] += u64::from(!slot.stopped()));
                    Ok(())
                },
            )?;
        }
        let mut counts = vec![0; terms];
        let ngrams = (self.first_node..).zip(self.counts.iter().map(|&count| count.into()));
        for (node, count) in words.into_iter().flat_map(|counts| (0..).zip(counts)).chain(ngrams) {
            if let Some(total) = counts.get_mut(phrases.value(node) as usize) {
                *total += count;
            }
        }
        Ok(Some(counts))
    }
}

type Table = HashMap<Extension, u32, RandomState>;

/// The counts of one pass. It starts on a range of the tables, and gives up the last of them whenever
/// they outgrow its memory.
struct Counts {
    tables: Vec<Mutex<Table>>,
    first: usize,
    end: AtomicUsize,
    bytes: AtomicUsize,
    most_bytes: usize,
}

impl Counts {
    fn new(tables: Range<usize>, most_bytes: usize) -> Self {
        let (first, end) = (tables.start, tables.end.into());
        Self {
            tables: (0..TABLES).map(|_| Mutex::default()).collect(),
            first,
            end,
            bytes: 0.into(),
            most_bytes,
        }
    }

    fn range(&self) -> Range<usize> {
        self.first..self.end.load(SeqCst)
    }

    fn lock(&self, table: usize) -> MutexGuard<'_, Table> {
        self.tables[table].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, number: usize, batch: &mut Vec<Extension>) {
        let mut table = self.lock(number);
        let before = table.allocation_size();
        for extension in batch.drain(..).take(if self.range().contains(&number) { usize::MAX } else { 0 }) {
            let count = table.entry(extension).or_default();
            *count = count.saturating_add(1);
        }
        self.bytes.fetch_add(table.allocation_size() - before, SeqCst);
        drop(table);
        let narrower = |end: usize| (end > self.first + FEWEST_TABLES).then(|| end - 1);
        while self.bytes.load(SeqCst) > self.most_bytes
            && let Ok(end) = self.end.fetch_update(SeqCst, SeqCst, narrower)
        {
            let given_up = std::mem::take(&mut *self.lock(end - 1));
            self.bytes.fetch_sub(given_up.allocation_size(), SeqCst);
        }
    }
}

fn common_extensions(
    view: &View,
    rules: &TermRules,
    phrases: &Phrases,
    length: usize,
    progress: &dyn Progress,
) -> Result<Vec<(Extension, u32)>, Error> {
    let min_count = u32::try_from(rules.min_count).unwrap_or(u32::MAX);
    // The rest is for what the tables yield, which is gathered while they are still there.
    let most_bytes = usize::try_from(rules.memory.for_a_pass(0) * 2 / 3).unwrap_or(usize::MAX);
    let (mut common, mut tables) = (Vec::new(), 0..TABLES);
    while !tables.is_empty() {
        let done = if tables.start > 0 {
            format!(" ({} % counted)", 100 * tables.start / TABLES)
        } else {
            String::new()
        };
        progress.begin(&format!("Finding {length}-grams{done}"), Some(view.tokens()));
        let counts = Counts::new(tables, most_bytes);
        count_extensions(view, rules, phrases, length, &counts, progress)?;
        let counted = counts.range();
        for table in counts.tables {
            let table = table.into_inner().unwrap_or_else(PoisonError::into_inner);
            common.extend(table.into_iter().filter(|&(_, count)| count >= min_count));
        }
        tables = counted.end..TABLES.min(counted.end + counted.len());
    }
    Ok(common)
}

fn count_extensions(
    view: &View,
    rules: &TermRules,
    phrases: &Phrases,
    length: usize,
    counts: &Counts,
    progress: &dyn Progress,
) -> Result<(), Error> {
    // An n-gram that ends in a stop word is no term, but may be the start of one.
    let may_end_stopped = length < rules.ngrams.longest;
    let has_continuations = view.shared.items.has_mapped_phrases();
    let batches = view.scan(
        progress,
        || vec![Vec::new(); TABLES],
        |batches, reader, document| {
            let (run, tables) = (reader.items(document, true)?, counts.range());
            for at in (0..run.len()).filter(|&at| !run[at].stopped()) {
                let last = match has_continuations {
                    true => run[at..].iter().filter(|slot| !slot.continues()).nth(length - 1),
                    false => run.get(at + length - 1),
                };
                let Some(last) =
                    last.filter(|last| !last.after_barrier() && (may_end_stopped || !last.stopped()))
                else {
                    continue;
                };
                // The table follows from the two ends, so that other passes are spared the walk between.
                let table = FixedState::default().hash_one((run[at].item(), last.item())) as usize % TABLES;
                if tables.contains(&table)
                    && let Some((start, ..)) = phrases.starting(&run[at..]).nth(length - 2)
                {
                    batches[table].push((start, last.item()));
                    if batches[table].len() == BATCH {
                        counts.add(table, &mut batches[table]);
                    }
                }
            }
            Ok(())
        },
    )?;
    batches
        .into_par_iter()
        .for_each(|mut batches| batches.iter_mut().enumerate().for_each(|(n, batch)| counts.add(n, batch)));
    Ok(())
}
