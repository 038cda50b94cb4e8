//! Looks for a query in the values of a field.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use lexburst_text::Breaks;
use rayon::prelude::*;
use regex::Regex;

use super::Query;
use super::marks::Marks;
use super::phrase::{Cutter, Phrase, Spelt};
use super::syntax::whole_word;
use crate::terms::slot::is_barrier;
use crate::{Error, Field, View};

/// A value, cut into words.
struct Text<'a> {
    text: &'a str,
    tokens: Vec<Range<usize>>,
    before: Vec<Breaks>,
    words: Vec<Cow<'a, str>>,
}

impl Query {
    /// Whether each value of `field` has a hit. Of the view's rules, only case and stems apply.
    pub(crate) fn in_values(&self, field: &Field, view: &View) -> Result<Vec<bool>, Error> {
        let (items, tokenizer) = (&view.shared.items, view.index().tokenizer());
        let spelling = items.spelling;
        let phrases = Cutter { tokenizer, spelling, has_spans: false, tags: &[], has_word: &|_| Ok(false) }
            .phrases(self)?;
        let mut patterns: HashMap<&str, Regex> = HashMap::default();
        for word in phrases.iter().flat_map(|phrase| &phrase.words) {
            if let Spelt::Like(pattern) = &word.spelt
                && !patterns.contains_key(pattern.as_str())
            {
                patterns.insert(pattern, whole_word(pattern, spelling.keep_case).map_err(Error::Query)?);
            }
        }
        let fits = |spelt: &Spelt, word: &str| match spelt {
            Spelt::Anyhow => true,
            Spelt::As(wanted) => match items.stemmer() {
                Some(stemmer) => stemmer.term(word) == stemmer.term(wanted),
                None => word == wanted,
            },
            Spelt::Like(pattern) => patterns[pattern.as_str()].is_match(word),
        };
        let has_hit = |text: String| {
            let mut tokens = Vec::new();
            tokenizer.tokenize(&text, 0..text.len(), &mut tokens);
            let text = Text {
                text: &text,
                tokens: tokens.iter().map(|token| token.range()).collect(),
                before: tokens.iter().map(|token| token.before).collect(),
                words: tokens.iter().map(|token| spelling.word(&text[token.range()])).collect(),
            };
            (0..tokens.len()).any(|start| phrases.iter().any(|phrase| text.has_at(start, phrase, fits)))
        };
        Ok(field.values().par_iter().map(|value| has_hit(value.to_string())).collect())
    }
}

impl Text<'_> {
    fn has_at(&self, start: usize, phrase: &Phrase, fits: impl Fn(&Spelt, &str) -> bool) -> bool {
        let (Self { text, tokens, .. }, end) = (self, start + phrase.words.len());
        let is_joined = |at: usize, typed: &Option<Marks>| match typed {
            None => at == start || !is_barrier(self.before[at]),
            Some(marks) if at == start => marks.precede(text, tokens, at),
            Some(marks) => is_barrier(self.before[at]) && *marks == Marks::before(text, tokens, at),
        };
        let mut words = (start..).zip(&phrase.words);
        end <= tokens.len()
            && words.all(|(at, word)| fits(&word.spelt, &self.words[at]) && is_joined(at, &word.before))
            && phrase.after().follow(text, tokens, end - 1)
    }
}
