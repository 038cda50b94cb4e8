//! Finds the n-grams of a view, one length at a time, so that only common ones are ever lengthened.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::{FixedState, RandomState};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::TermRules;
use super::phrases::Phrases;
use super::slot::Slot;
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
            extensions.par_sort_unstable_by_key(|&(start, last)| u64::from(start) << 32 | u64::from(last));
            phrases.reserve(extensions.len());
            extensions.iter().for_each(|&(start, last)| _ = phrases.add_child(start, Slot(last)));
            for (start, last) in extensions {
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
) -> Result<Vec<Extension>, Error> {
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
            common.extend(
                table.into_iter().filter_map(|(extension, count)| (count >= min_count).then_some(extension)),
            );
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
