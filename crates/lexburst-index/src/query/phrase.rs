//! Cuts the alternatives of a query into words, as its corpus was cut.

use std::ops::Range;

use lexburst_text::{Tokenizer, fold, normalize};

use super::Query;
use super::marks::{Marks, is_visible};
use super::syntax::{MOST_ALTERNATIVES, too_many};
use crate::terms::spelling::Spelling;
use crate::{Error, wording};

const UNIVERSAL_TAGS: [&str; 16] = [
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT",
    "SCONJ", "SYM", "VERB",
];

/// How a word of a query must be spelt.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Spelt {
    Anyhow,
    As(String),
    /// To fit this regular expression.
    Like(String),
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// The punctuation typed before it, if any was.
    pub before: Option<Marks>,
    pub spelt: Spelt,
    /// If there are any, it must have one of these tags.
    pub tags: Vec<String>,
}

/// One alternative of a query. It has at least one word.
#[derive(Clone, Debug, Default)]
pub(super) struct Phrase {
    pub words: Vec<Word>,
    /// What was typed after the last word.
    rest: String,
}

impl Phrase {
    pub fn after(&self) -> Marks {
        Marks::of(&self.rest)
    }

    fn push(&mut self, spelt: Spelt) {
        let gap = std::mem::take(&mut self.rest);
        let before = gap.contains(is_visible).then(|| Marks::of(&gap));
        self.words.push(Word { before, spelt, tags: Vec::new() });
    }
}

/// What reading a query must know of a corpus.
pub(super) struct Cutter<'a> {
    pub tokenizer: Tokenizer,
    pub spelling: Spelling,
    /// Whether its words are phrases or names, so that a whole alternative is one.
    pub has_spans: bool,
    /// Its part-of-speech tags.
    pub tags: &'a [String],
    /// Whether it has a word that the tokenizer would cut, as text that came in tokens may.
    pub has_word: &'a dyn Fn(&Spelt) -> Result<bool, Error>,
}

/// What was typed between two spaces, without backslashes, and with a letter for each wildcard so
/// that a tokenizer takes it for part of a word.
#[derive(Default)]
struct Plain {
    text: String,
    wildcards: Vec<usize>,
}

impl Plain {
    fn of(typed: &str) -> Self {
        let (mut plain, mut chars) = (Self::default(), typed.chars());
        while let Some(c) = chars.next() {
            match c {
                '\\' => plain.text.extend(chars.next()),
                '*' => {
                    plain.wildcards.push(plain.text.len());
                    plain.text.push('x');
                }
                _ => plain.text.push(c),
            }
        }
        plain
    }

    fn words(&self, tokenizer: Tokenizer) -> Vec<Range<usize>> {
        let (mut tokens, mut words) = (Vec::new(), Vec::<Range<usize>>::new());
        tokenizer.tokenize(&self.text, 0..self.text.len(), &mut tokens);
        for token in tokens.iter().map(|token| token.range()) {
            // The letter does not join a script without spaces, but the wildcard must.
            let at_wildcard = self.wildcards.iter().any(|&at| at == token.start || at + 1 == token.start);
            match words.last_mut() {
                Some(last) if last.end == token.start && at_wildcard => last.end = token.end,
                _ => words.push(token),
            }
        }
        words
    }

    fn spelt(&self, word: Range<usize>, spelling: Spelling) -> Spelt {
        let mut start = word.start;
        let ends = self.wildcards.iter().copied().filter(|at| word.contains(at)).chain([word.end]);
        let parts: Vec<_> =
            ends.map(|end| spelling.word(&self.text[std::mem::replace(&mut start, end + 1)..end])).collect();
        match &parts[..] {
            [whole] => Spelt::As(whole.to_string()),
            _ if parts.iter().all(|part| part.is_empty()) => Spelt::Anyhow,
            _ => Spelt::Like(Vec::from_iter(parts.iter().map(|part| regex::escape(part))).join(".*")),
        }
    }
}

impl Cutter<'_> {
    pub fn phrases(&self, query: &Query) -> Result<Vec<Phrase>, Error> {
        let mut all = Vec::new();
        for alternative in &query.alternatives {
            let mut readings = vec![Phrase::default()];
            for typed in alternative.split(|c| c == ' ' && !self.has_spans) {
                let (word, tags) = self.split_tag(typed)?;
                if query.regex {
                    readings[0].push(Spelt::Like(normalize(word).into_owned()));
                } else if self.has_spans {
                    let plain = Plain::of(word);
                    readings[0].push(match plain.spelt(0..plain.text.len(), self.spelling) {
                        Spelt::Anyhow => Spelt::Like(".+".into()),
                        spelt => spelt,
                    });
                } else {
                    self.extend(&mut readings, &Plain::of(word))?;
                }
                for last in readings.iter_mut().filter_map(|reading| reading.words.last_mut()) {
                    last.tags.extend_from_slice(&tags);
                }
                if all.len() + readings.len() > 2 * MOST_ALTERNATIVES {
                    return Err(Error::Query(too_many()));
                }
            }
            readings.retain(|reading| !reading.words.is_empty());
            if readings.is_empty() {
                return Err(Error::NoWord(alternative.clone(), "the query"));
            }
            all.append(&mut readings);
        }
        Ok(all)
    }

    /// The words of `plain` with its punctuation between them, if the corpus has those marks as tokens.
    fn with_marks(&self, plain: &Plain, words: &[Range<usize>]) -> Result<Option<Vec<Spelt>>, Error> {
        let (mut tokens, mut end) = (Vec::new(), 0);
        for word in words.iter().map(Some).chain([None]) {
            let gap = end..word.map_or(plain.text.len(), |word| word.start);
            if !Marks::of(&plain.text[gap.clone()]).is_empty() {
                let mark = plain.spelt(gap, self.spelling);
                if !(self.has_word)(&mark)? {
                    return Ok(None);
                }
                tokens.push(mark);
            }
            if let Some(word) = word {
                tokens.push(plain.spelt(word.clone(), self.spelling));
                end = word.end;
            }
        }
        Ok((!words.is_empty() && tokens.len() > words.len()).then_some(tokens))
    }

    /// Adds the words of `plain` to each reading, and makes more readings if text that came in tokens
    /// may have it in other pieces.
    fn extend(&self, readings: &mut Vec<Phrase>, plain: &Plain) -> Result<(), Error> {
        let (words, all) = (plain.words(self.tokenizer), 0..plain.text.len());
        let whole = plain.spelt(all.clone(), self.spelling);
        let also_whole = words.first() != Some(&all) && (self.has_word)(&whole)?;
        let mut others = Vec::new();
        for tokens in also_whole.then(|| vec![whole]).into_iter().chain(self.with_marks(plain, &words)?) {
            for mut reading in readings.iter().cloned() {
                tokens.iter().for_each(|token| reading.push(token.clone()));
                others.push(reading);
            }
        }
        for reading in readings.iter_mut() {
            let mut end = 0;
            for word in &words {
                reading.rest.push_str(&plain.text[std::mem::replace(&mut end, word.end)..word.start]);
                reading.push(plain.spelt(word.clone(), self.spelling));
            }
            reading.rest.push_str(&plain.text[end..]);
        }
        readings.append(&mut others);
        Ok(())
    }

    /// `run/VERB` as a word and the tags that it names. In `and/or` the slash is punctuation.
    fn split_tag<'t>(&self, typed: &'t str) -> Result<(&'t str, Vec<String>), Error> {
        let split = typed.rsplit_once('/').filter(|(word, tag)| !word.is_empty() && !tag.is_empty());
        let Some((word, tag)) = split.filter(|(word, _)| !word.ends_with('\\')) else {
            return Ok((typed, Vec::new()));
        };
        let start = tag.strip_suffix('*').map(|start| fold(start.strip_suffix('.').unwrap_or(start)));
        let is_named = |known: &&String| match &start {
            Some(start) => fold(known).starts_with(&**start),
            None => fold(known) == fold(tag),
        };
        let named: Vec<String> = self.tags.iter().filter(is_named).cloned().collect();
        let capitals = tag.trim_end_matches(['*', '$']);
        let in_capitals = capitals.len() > 1 && capitals.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_small = |c: char| !c.is_uppercase() && !c.is_numeric();
        if !named.is_empty() {
            Ok((word, named))
        } else if !(UNIVERSAL_TAGS.contains(&tag) || in_capitals && word.chars().all(is_small)) {
            Ok((typed, named))
        } else if self.tags.is_empty() {
            Err(Error::Query(format!(
                "`{typed}` asks for a part of speech, and this text has no tags; add them with \
                 --annotate. For the slash itself, write {word}\\/{tag}"
            )))
        } else {
            Err(Error::UnknownTag {
                tag: tag.to_owned(),
                near: wording::suggestions(tag, self.tags.to_vec()),
            })
        }
    }
}
