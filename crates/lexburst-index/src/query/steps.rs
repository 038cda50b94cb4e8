//! The phrases of a query as tests of a view's items, and the test of one place.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::Query;
use super::marks::Marks;
use super::phrase::{Cutter, Phrase, Spelt, Word};
use super::syntax::whole_word;
use crate::terms::items::Items;
use crate::terms::slot::Slot;
use crate::terms::tags::{TagFilter, known_tags, tag_filters};
use crate::{Error, Reader, View};

/// Each pattern is tried on every word of the corpus.
const MOST_PATTERNS: usize = 200;

#[derive(Clone)]
pub(super) enum Wanted {
    Any,
    Item(u32),
    /// Whether each item is.
    Among(Arc<[bool]>),
}

impl Wanted {
    #[inline]
    fn has(&self, item: u32) -> bool {
        match self {
            Self::Any => true,
            Self::Item(wanted) => *wanted == item,
            Self::Among(wanted) => wanted[item as usize],
        }
    }
}

/// One item of a match: a word, or a phrase that the view maps to a term.
pub(super) struct Step {
    pub wanted: Wanted,
    before: Option<Marks>,
    /// For each shard; these take the place of the view's.
    tags: Option<Vec<Vec<TagFilter>>>,
}

/// One alternative of a query. It has at least one step.
pub(super) struct Sequence {
    pub steps: Vec<Step>,
    after: Marks,
    /// Whether punctuation was typed, which only the text can confirm.
    reads_text: bool,
}

/// The alternatives of `query` that can occur in the corpus.
pub(super) fn sequences(query: &Query, view: &View) -> Result<Vec<Sequence>, Error> {
    let items = &view.shared.items;
    let compiler = Compiler { view, patterns: RefCell::default() };
    let has_word = |spelt: &Spelt| {
        Ok(match spelt {
            Spelt::As(word) => items.word(word).is_some(),
            _ => compiler.pattern(spelt)?.is_some(),
        })
    };
    let tags = Vec::from_iter(known_tags(view.index())?);
    let cutter = Cutter {
        tokenizer: view.index().tokenizer(),
        spelling: items.spelling,
        has_spans: items.source.has_spans(),
        tags: &tags,
        has_word: &has_word,
    };
    cutter.phrases(query)?.iter().filter_map(|phrase| compiler.sequence(phrase).transpose()).collect()
}

struct Compiler<'a> {
    view: &'a View,
    patterns: RefCell<HashMap<String, Option<Wanted>>>,
}

impl Compiler<'_> {
    fn sequence(&self, phrase: &Phrase) -> Result<Option<Sequence>, Error> {
        let is_exact = |word: &Word| matches!(word.spelt, Spelt::As(_));
        let mut steps = Vec::new();
        for words in phrase.words.chunk_by(|a, b| is_exact(a) && is_exact(b)) {
            let wanted = if is_exact(&words[0]) {
                exact(words, &self.view.shared.items)
            } else {
                self.pattern(&words[0].spelt)?.map(|wanted| vec![(&words[0], wanted)])
            };
            let Some(wanted) = wanted else { return Ok(None) };
            for (word, wanted) in wanted {
                let tags = Some(tag_filters(self.view.index(), &word.tags)?).filter(|tags| !tags.is_empty());
                steps.push(Step { wanted, before: word.before.clone(), tags });
            }
        }
        // A query pasted with its quotation marks asks for nothing before it.
        steps[0].before.take_if(|marks| marks.is_empty());
        let after = phrase.after();
        let reads_text = !after.is_empty() || steps.iter().any(|step| step.before.is_some());
        Ok(Some(Sequence { steps, after, reads_text }))
    }

    /// What a word with wildcards, or a regular expression, stands for, unless that is nothing.
    fn pattern(&self, spelt: &Spelt) -> Result<Option<Wanted>, Error> {
        let Spelt::Like(pattern) = spelt else { return Ok(Some(Wanted::Any)) };
        let (items, mut patterns) = (&self.view.shared.items, self.patterns.borrow_mut());
        if !patterns.contains_key(pattern) {
            if patterns.len() == MOST_PATTERNS {
                let cause = format!("a query may have at most {MOST_PATTERNS} different patterns for words");
                return Err(Error::Query(cause));
            }
            let fitting =
                items.fitting(&whole_word(pattern, items.spelling.keep_case).map_err(Error::Query)?);
            patterns.insert(pattern.clone(), fitting.contains(&true).then(|| Wanted::Among(fitting.into())));
        }
        Ok(patterns[pattern].clone())
    }
}

/// The items of some words that are spelt out, each with its first word, unless one is unknown.
fn exact<'a>(words: &'a [Word], items: &Items) -> Option<Vec<(&'a Word, Wanted)>> {
    let slot = |word: &Word| match &word.spelt {
        Spelt::As(text) => Some(Slot::of(items.word(text)?).after_barrier_if(word.before.is_some())),
        _ => None,
    };
    let mut run: Vec<Slot> = words.iter().map(slot).collect::<Option<_>>()?;
    items.apply_map(&mut run);
    let starts = words.iter().zip(run).filter(|(_, slot)| !slot.continues());
    Some(starts.map(|(word, slot)| (word, Wanted::Item(slot.item()))).collect())
}

/// A place where a match may start.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub document: u32,
    /// How many tokens of the document come before it.
    pub before: u32,
    /// The items from there on, as far as any match could reach.
    pub run: &'a [Slot],
}

impl Sequence {
    /// How many items must be read, with their barriers unless that is one, to test it.
    pub fn reach(&self) -> u32 {
        self.steps.len() as u32 + u32::from(self.reads_text)
    }

    /// How many tokens match at `place`: none, or all that the sequence takes up.
    #[inline]
    pub fn width(&self, place: Place, view: &View, reader: &mut Reader) -> Result<u32, Error> {
        let items = &view.shared.items;
        // Where a corpus keeps punctuation as tokens, naming one is typing it.
        let names_mark = |step: &Step, slot: Slot| {
            (step.tags.is_some() || !matches!(step.wanted, Wanted::Any))
                && !items.names.get(slot.item()).contains(char::is_alphanumeric)
        };
        let mut at = 0;
        for (number, step) in self.steps.iter().enumerate() {
            let Some(&slot) = place.run.get(at).filter(|slot| step.wanted.has(slot.item())) else {
                return Ok(0);
            };
            if number > 0
                && slot.after_barrier() != step.before.is_some()
                && !(slot.after_barrier()
                    && (names_mark(step, slot) || names_mark(&self.steps[number - 1], place.run[at - 1])))
            {
                return Ok(0);
            }
            let tags = step.tags.as_ref().unwrap_or(&items.tag_filters);
            if !tags.is_empty() && !reader.has_tag(place.document, place.before + at as u32, tags)? {
                return Ok(0);
            }
            at = next_item(place.run, at);
        }
        Ok(if self.reads_text && !self.has_its_marks(place, at, reader)? { 0 } else { at as u32 })
    }

    fn has_its_marks(&self, place: Place, width: usize, reader: &mut Reader) -> Result<bool, Error> {
        // The text is slow to read, and at most places there is no punctuation at all.
        if self.steps[0].before.is_some() && !place.run[0].after_barrier()
            || !self.after.is_empty() && place.run.get(width).is_some_and(|next| !next.after_barrier())
        {
            return Ok(false);
        }
        // The passage starts a token early, for the marks before the match.
        let first = usize::from(place.before > 0);
        let passage = reader.passage(place.document, place.before.max(1)..=place.before + width as u32)?;
        let (text, tokens) = (passage.text.as_str(), passage.tokens.as_slice());
        let starts = std::iter::successors(Some(0), |&at| (at < width).then(|| next_item(place.run, at)));
        let fits = |(step, at): (&Step, usize)| match &step.before {
            Some(marks) if at == 0 => marks.precede(text, tokens, first),
            Some(marks) => *marks == Marks::before(text, tokens, first + at),
            None => true,
        };
        Ok(self.steps.iter().zip(starts).all(fits) && self.after.follow(text, tokens, first + width - 1))
    }
}

#[inline]
fn next_item(run: &[Slot], at: usize) -> usize {
    at + 1 + run[at + 1..].iter().take_while(|slot| slot.continues()).count()
}
