//! Items to terms, and the terms' numbers.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::items::Items;
use super::ngrams::Ngrams;
use super::phrases::Phrases;
use super::slot::Slot;
use super::typed::{Entries, Typed};
use super::{NONE, NgramSizes, TermRules};
use crate::shard::layout::CONTINUED;
use crate::strings::Strings;
use crate::{CountedTerms, Error, Occurrence, Progress, View};

/// Marks the value of a phrase that the user typed, which may start or end with a stop word.
const TYPED_PHRASE: u32 = 1 << 31;

const BATCH: usize = 256;

/// The terms of a view, numbered in the order of their text.
#[derive(Default)]
pub struct Vocabulary {
    names: Arc<Strings>,
    phrases: Phrases,
    /// For each shard, the term of each entry, where that is all there is to know.
    of_entry: Option<Vec<Vec<u32>>>,
    named: Vec<u32>,
    /// Sorted.
    only_named: Vec<u32>,
    /// How many words a term may have, unless the terms are those of a list.
    sizes: Option<NgramSizes>,
    /// The terms of each document of the index, where they were counted elsewhere.
    pub(crate) bags: Option<Vec<Vec<(u32, u32)>>>,
}

/// A term before it has its number.
struct Candidate<'a> {
    name: Cow<'a, str>,
    /// None if it cannot occur.
    node: Option<u32>,
    typed_phrase: bool,
}

impl Candidate<'_> {
    /// One for each way in which it can occur. Only a phrase has several: a word is itself alone.
    fn of(Typed { name, runs, stopped, .. }: Typed, phrases: &mut Phrases) -> Vec<Self> {
        let first = runs.first().and_then(|run| phrases.add(run));
        let mut all = vec![Self { name: name.clone().into(), node: first, typed_phrase: stopped.len() > 1 }];
        for run in runs.iter().skip(1).filter(|run| run[1..].iter().any(|slot| !slot.continues())) {
            let node = phrases.add(run);
            if node != first {
                all.push(Self { name: name.clone().into(), node, typed_phrase: true });
            }
        }
        all
    }
}

impl AsRef<str> for Candidate<'_> {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

impl Vocabulary {
    /// The vocabulary of a view that so far has only its items, and its terms' counts if they came to light.
    pub(crate) fn new(
        view: &View,
        rules: &TermRules,
        progress: &dyn Progress,
    ) -> Result<(Self, Option<Vec<u64>>), Error> {
        let items = &view.shared.items;
        let mut phrases = Phrases::new(items.names.len());
        let sizes = rules.only.is_none().then_some(rules.ngrams);
        let lists_nothing = rules.named.is_empty() && rules.stop_terms.is_empty();
        if sizes.is_some_and(NgramSizes::single_words) && lists_nothing && items.names.find("").is_none() {
            // The terms are just the items, whose names need no second copy.
            (0..items.names.len() as u32).for_each(|item| phrases.set(item, item));
            let (names, of_entry) = (items.names.clone(), terms_of_entries(items, &phrases));
            return Ok((Self { names, of_entry, phrases, sizes, ..Self::default() }, None));
        }
        let found = |node, name| Candidate { name, node: Some(node), typed_phrase: false };
        let mut ngrams = None;
        let mut candidates = Vec::new();
        if let Some(list) = &rules.only {
            let entries = items.entries_of(list);
            candidates
                .extend(list.iter().flat_map(|text| Candidate::of(items.typed(text, entries), &mut phrases)));
        } else {
            if rules.ngrams.shortest == 1 {
                candidates.extend((0..).zip(items.names.iter()).map(|(item, name)| found(item, name.into())));
            }
            let ngrams = ngrams.insert(Ngrams::add(view, rules, &mut phrases, progress)?);
            candidates.reserve_exact(ngrams.wanted().len() + rules.named.len());
            candidates.extend(ngrams.wanted().map(|(node, name)| found(node, name.into())));
        }
        candidates.retain(|candidate| {
            !["", CONTINUED].contains(&&*candidate.name) && !items.stop.has_term(&candidate.name)
        });
        let regular = candidates.len();
        let entries = items.entries_of(&rules.named);
        for text in &rules.named {
            let typed = items.typed(text, entries);
            if typed.name.is_empty() {
                return Err(Error::NoWord(text.clone(), "--term"));
            } else if typed.lost_marks {
                return Err(Error::MarksDropped { typed: text.clone(), read: typed.name, option: "--term" });
            } else if typed.stopped == [true] || items.stop.has_term(&typed.name) {
                return Err(Error::Stopped(text.clone()));
            }
            candidates.extend(Candidate::of(typed, &mut phrases));
        }

        let (names, mut terms) = Strings::sorted(&candidates);
        for (candidate, term) in candidates.iter().zip(&mut terms) {
            match candidate.node.map(|node| (node, phrases.value(node))) {
                Some((node, NONE)) => {
                    phrases.set(node, *term | if candidate.typed_phrase { TYPED_PHRASE } else { 0 })
                }
                // Two spellings of one phrase, such as `a-b` and `a/b`, are one term.
                Some((_, earlier)) => *term = earlier & !TYPED_PHRASE,
                None => {}
            }
        }
        let (regular, named) = terms.split_at(regular);
        let mut is_only_named: HashMap<u32, bool> = named.iter().map(|&term| (term, true)).collect();
        regular.iter().for_each(|term| _ = is_only_named.get_mut(term).map(|only| *only = false));
        let mut only_named: Vec<u32> = named.iter().copied().filter(|term| is_only_named[term]).collect();
        only_named.sort_unstable();
        let named = named.iter().copied().filter(|term| is_only_named.remove(term).is_some()).collect();
        let of_entry = terms_of_entries(items, &phrases);
        drop(candidates);
        let counts = ngrams.map(|ngrams| ngrams.term_counts(view, rules, (&phrases, names.len()), progress));
        let counts = counts.transpose()?.flatten();
        Ok((Self { names: Arc::new(names), of_entry, phrases, named, only_named, sizes, bags: None }, counts))
    }

    pub(crate) fn counted(CountedTerms { names, named, only_named, bags, .. }: CountedTerms) -> Self {
        let mut own = Strings::default();
        names.into_iter().for_each(|name| _ = own.push(name));
        Self { names: Arc::new(own), named, only_named, bags: Some(bags), ..Self::default() }
    }

    /// The number of terms. Not all of them need occur in a given view.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are no terms.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The text of a term.
    pub fn name(&self, term: u32) -> &str {
        self.names.get(term)
    }

    /// The term whose text is exactly `name`.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.names.find(name)
    }

    /// The terms of [`TermRules::named`], in their order and without repeats.
    pub fn named(&self) -> &[u32] {
        &self.named
    }

    /// Whether a term exists only because it was named. Such a term must not change any other's result.
    pub fn is_only_named(&self, term: u32) -> bool {
        self.only_named.binary_search(&term).is_ok()
    }

    pub(crate) fn admit(&self, items: &Items, typed: &str, entries: Entries) -> Option<String> {
        let Typed { name, stopped, .. } = items.typed(typed, entries);
        let counted = match self.sizes {
            Some(sizes) => (sizes.shortest..=sizes.longest).contains(&stopped.len()),
            None => self.find(&name).is_some(),
        };
        (counted && !*stopped.first()? && !*stopped.last()? && !items.stop.has_term(&name)).then_some(name)
    }

    pub(crate) fn of_entry(&self, list: usize) -> Option<&[u32]> {
        self.of_entry.as_ref().map(|lists| lists[list].as_slice())
    }

    pub(crate) fn has_sequences(&self) -> bool {
        self.phrases.has_sequences()
    }

    #[inline]
    pub(crate) fn occurrences(&self, run: &[Slot], mut visit: impl FnMut(Occurrence)) {
        // Each step is taken for a batch of positions in turn, so that its cache misses overlap.
        let mut found: Vec<(Occurrence, bool)> = Vec::with_capacity(2 * BATCH.min(run.len()));
        for start in (0..run.len()).step_by(BATCH) {
            let batch = start..run.len().min(start + BATCH);
            self.phrases.prefetch(&run[batch.clone()]);
            for at in batch.filter(|&at| !run[at].continues()) {
                for (node, last, width) in self.phrases.starting(&run[at..]) {
                    if width > 1 || self.phrases.value(node) != NONE {
                        let node = Occurrence { term: node, position: at as u32 + 1, width: width as u32 };
                        found.push((node, run[at].stopped() || last.stopped()));
                    }
                }
            }
            found.iter_mut().for_each(|(node, _)| node.term = self.phrases.value(node.term));
            for (value, stopped) in found.drain(..) {
                if value.term != NONE && (value.term & TYPED_PHRASE != 0 || !stopped) {
                    visit(Occurrence { term: value.term & !TYPED_PHRASE, ..value });
                }
            }
        }
    }
}

fn terms_of_entries(items: &Items, phrases: &Phrases) -> Option<Vec<Vec<u32>>> {
    let term = |&word: &Slot| {
        let mut run = [word];
        items.apply_map(&mut run);
        if run[0].stopped() { NONE } else { phrases.value(run[0].item()) }
    };
    let lists = items.of_entry.par_iter().map(|words| words.iter().map(term).collect());
    (!items.depend_on_context() && !phrases.has_sequences()).then(|| lists.collect())
}
