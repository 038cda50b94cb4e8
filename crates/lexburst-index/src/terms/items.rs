//! Tokens to items: case, stems, the map, stop words and the filter on tags.

use std::borrow::Cow;
use std::sync::Arc;

use lexburst_text::{Stemmer, normalize};
use rayon::prelude::*;
use regex::Regex;

use super::phrases::Phrases;
use super::slot::Slot;
use super::spelling::Spelling;
use super::stop::StopList;
use super::tags::{TagFilter, tag_filters};
use super::typed::Entries;
use super::{Layer, NONE, TermRules};
use crate::shard::Shard;
use crate::shard::layout::CONTINUED;
use crate::strings::Strings;
use crate::{Error, Field, Index};

/// Where a document's tokens come from.
#[derive(Clone)]
pub(crate) enum Source {
    Layer(Layer),
    Field(Arc<Field>),
}

impl Source {
    pub fn has_spans(&self) -> bool {
        matches!(self, Self::Layer(layer) if layer.has_spans())
    }
}

pub(crate) struct Items {
    pub source: Source,
    pub spelling: Spelling,
    /// Sorted: the words of the corpus, and those of the map.
    pub names: Arc<Strings>,
    /// For each shard (or for the field), the word of each entry, before the map.
    pub of_entry: Vec<Vec<Slot>>,
    /// For each shard, its filters, of which a token must pass one. Empty if tags do not matter.
    pub tag_filters: Vec<Vec<TagFilter>>,
    /// The words before stemming, with the stem of each.
    pub(super) unstemmed: Option<(Stemmer, Strings, Vec<u32>)>,
    /// Variants, with the [`Slot`] of their term as the value.
    pub(super) map: Phrases,
    has_map: bool,
    pub(super) has_marks_as_tokens: bool,
    pub(super) stop: StopList,
}

impl Items {
    pub fn new(index: &Index, source: Source, rules: &TermRules) -> Result<Self, Error> {
        let has_spans = source.has_spans();
        let tokenizer = (matches!(source, Source::Layer(_)) && !has_spans).then(|| index.tokenizer());
        let spelling = Spelling { tokenizer, keep_case: rules.keep_case };
        let lists: Vec<(Strings, Vec<u32>)> = match &source {
            Source::Layer(layer) if !index.shards.iter().any(|shard| shard.has_layer(*layer)) => {
                return Err(Error::NoLayer(layer.name()));
            }
            Source::Layer(layer) => index
                .shards
                .par_iter()
                .map(|shard| spelled(shard, *layer, rules.keep_case))
                .collect::<Result<_, _>>()?,
            Source::Field(field) => {
                vec![Strings::sorted(&Vec::from_iter(
                    field.values().iter().map(|v| spelling.name(&v.to_string())),
                ))]
            }
        };
        let (words, word_of_entry) = merged(lists);
        let (names, name_of_word, unchanged) = if rules.stemmer.is_none() && rules.map.is_empty() {
            let places = Vec::from_iter(0..words.len() as u32);
            (words, places, None)
        } else {
            fn stem(stemmer: Option<Stemmer>, word: &str) -> Cow<'_, str> {
                stemmer.map_or(word.into(), |stemmer| stemmer.term(word))
            }
            let typed = rules.map.iter().flat_map(|(variant, term)| [variant, term]);
            let typed = typed
                .flat_map(|text| spelling.words(text))
                .map(|word| stem(rules.stemmer, &word.text).into_owned());
            let typed = Vec::from_iter(typed.chain(rules.map.iter().map(|(_, term)| spelling.name(term))));
            let (names, places) = words.changed(|word| stem(rules.stemmer, word), &typed);
            (names, places, Some(words))
        };
        if names.len() > Slot::MOST_ITEMS {
            return Err(Error::TooMany("distinct words", Slot::MOST_ITEMS));
        }
        let entries = match unchanged.as_ref().filter(|_| rules.stemmer.is_some()) {
            Some(words) => Entries::of(&rules.stop_terms, spelling, words, &names),
            None => Entries::Words,
        };
        let stop = StopList::new(spelling, rules, entries);
        let words = unchanged.as_ref().unwrap_or(&names);
        let slot = |word: u32| {
            let item = name_of_word[word as usize];
            match words.get(word) {
                // The first name is the empty one, which no query finds.
                CONTINUED if has_spans => Slot(0).continuation(),
                word => Slot(item).stopped_if(stop.has_word(word) || stop.has_term(names.get(item))),
            }
        };
        let slots: Vec<Slot> = (0..words.len() as u32).into_par_iter().map(slot).collect();
        let mut items = Self {
            source,
            spelling,
            of_entry: word_of_entry
                .into_par_iter()
                .map(|words| words.into_iter().map(|word| slots[word as usize]).collect())
                .collect(),
            tag_filters: tag_filters(index, &rules.tags)?,
            map: Phrases::new(if rules.map.is_empty() { 0 } else { names.len() }),
            has_map: !rules.map.is_empty(),
            has_marks_as_tokens: index.came_in_tokens() && !has_spans,
            names: Arc::new(names),
            unstemmed: rules.stemmer.zip(unchanged).map(|(stemmer, words)| (stemmer, words, name_of_word)),
            stop,
        };
        items.add_map(&rules.map)?;
        Ok(items)
    }

    /// Whether an item depends on more than its own token's entry.
    pub fn depend_on_context(&self) -> bool {
        self.has_mapped_phrases() || !self.tag_filters.is_empty()
    }

    pub fn has_mapped_phrases(&self) -> bool {
        self.map.has_sequences() || self.source.has_spans()
    }

    /// Replaces each variant in `run` with its term, taking the longest where several start together.
    pub fn apply_map(&self, run: &mut [Slot]) {
        let mut at = 0;
        while self.has_map && at < run.len() {
            let variants =
                self.map.starting(&run[at..]).map(|(node, _, width)| (self.map.value(node), width));
            match variants.filter(|&(term, _)| term != NONE).last() {
                Some((term, width)) => {
                    run[at] = Slot(term).after_barrier_if(run[at].after_barrier());
                    run[at + 1..at + width].fill(Slot(term).continuation());
                    at += width;
                }
                None => at += 1,
            }
        }
    }

    /// What a word becomes unless it is part of a mapped phrase.
    #[inline]
    pub fn mapped_alone(&self, word: Slot) -> Slot {
        let term = if self.has_map { self.map.value(word.item()) } else { NONE };
        if term == NONE { word } else { Slot(term) }
    }

    pub fn stemmer(&self) -> Option<Stemmer> {
        self.unstemmed.as_ref().map(|(stemmer, ..)| *stemmer)
    }

    /// For each item, whether its name or any word that counts as it fits `pattern`.
    pub fn fitting(&self, pattern: &Regex) -> Vec<bool> {
        let among = |words: &Strings| -> Vec<u32> {
            // Threads that share a `Regex` queue for its scratch space.
            let fits = |pattern: &mut Regex, n| {
                (!words.get(n).is_empty() && pattern.is_match(words.get(n))).then_some(n)
            };
            let numbers = (0..words.len() as u32).into_par_iter().with_min_len(1 << 14);
            numbers.map_with(pattern.clone(), fits).flatten_iter().collect()
        };
        let mut found = among(&self.names);
        if let Some((_, words, stems)) = &self.unstemmed {
            found.extend(among(words).into_iter().map(|word| stems[word as usize]));
        }
        let mut fitting = vec![false; self.names.len()];
        found.into_iter().for_each(|item| fitting[self.mapped_alone(Slot(item)).item() as usize] = true);
        fitting
    }

    /// The item of a word that is spelt as the view spells, before the map.
    pub fn word(&self, spelled: &str) -> Option<u32> {
        let Some((stemmer, words, stems)) = &self.unstemmed else { return self.names.find(spelled) };
        // A stem copied from a result must not be stemmed a second time.
        let as_word = words.find(spelled).map(|word| stems[word as usize]);
        as_word.or_else(|| self.names.find(spelled)).or_else(|| self.names.find(&stemmer.term(spelled)))
    }
}

/// A shard's distinct words in a layer, and the word of each entry.
fn spelled(shard: &Shard, layer: Layer, keep_case: bool) -> Result<(Strings, Vec<u32>), Error> {
    if !shard.has_layer(layer) {
        Ok((Strings::default(), Vec::new()))
    } else if keep_case {
        Ok(shard.written(layer)?.changed(normalize, &[]))
    } else {
        shard.folded(layer)
    }
}

/// One sorted list of words for all shards, and for each shard the word of each entry.
fn merged(mut lists: Vec<(Strings, Vec<u32>)>) -> (Strings, Vec<Vec<u32>>) {
    if lists.len() == 1 {
        let (words, of_entry) = lists.remove(0);
        return (words, vec![of_entry]);
    }
    let (words, places) = Strings::merged(&Vec::from_iter(lists.iter().map(|(words, _)| words)));
    let of_entry = lists
        .into_par_iter()
        .zip(places)
        .map(|((_, of_entry), places)| of_entry.into_iter().map(|word| places[word as usize]).collect());
    (words, of_entry.collect())
}
