//! Names and noun phrases as terms, with each person under one name throughout a text.

use std::ops::Range;

use foldhash::HashMap;

use crate::Sentence;
use crate::names::PERSON;
use crate::segment::is_listed;

const HONORIFICS: &str = "colonel commander senator mr ms dr prof professor sir lord rev captain";
/// With one of these, a surname is as likely to be that of a wife or a daughter.
const OF_ANOTHER: &str = "mrs miss lady madame mme";
const AFTER_SURNAME: &str = "jr sr ii iii iv";

/// Some tokens of a sentence, and the term that they count as.
#[derive(Clone, Debug, PartialEq)]
pub struct Concept<'a> {
    /// The tokens, by their places in the sentence.
    pub tokens: Range<usize>,
    /// The term.
    pub name: String,
    /// The kind of entity, or `NP`.
    pub label: &'a str,
}

/// The people whom a text has so far named in full.
#[derive(Default)]
pub struct People(HashMap<String, String>);

fn is_among(sentence: &Sentence, at: usize, list: &str) -> bool {
    is_listed(sentence.tokens[at].form.trim_end_matches('.'), list)
}

impl People {
    /// The name that these tokens stand for: a bare surname is the last full name that ended in it.
    pub fn name(&mut self, sentence: &Sentence, mut tokens: Range<usize>) -> String {
        while tokens.len() > 1 && is_among(sentence, tokens.start, HONORIFICS) {
            tokens.start += 1;
        }
        let written = sentence.text(tokens.clone());
        if is_among(sentence, tokens.start, OF_ANOTHER) {
            return written;
        } else if tokens.start > 0 && is_among(sentence, tokens.start - 1, OF_ANOTHER) {
            return sentence.text(tokens.start - 1..tokens.end);
        }
        let key = |end: usize, from: usize| sentence.text(from..end).to_lowercase();
        let is_word = |&at: &usize| {
            sentence.tokens[at].form.contains(char::is_alphabetic) && !is_among(sentence, at, AFTER_SURNAME)
        };
        let end = tokens.clone().rfind(is_word).map_or(tokens.end, |last| last + 1);
        if let Some(full) = self.0.get(&key(end, tokens.start)) {
            return full.clone();
        }
        // Each ending of a name may stand for it, as *van Halteren* and *Halteren* do.
        for from in (tokens.start + 1..end).filter(|&from| !sentence.is_joined(from - 1)) {
            self.0.insert(key(end, from), written.clone());
        }
        written
    }

    /// The named entities of the text's next sentence. A proper noun that is a known surname is that
    /// person, whatever the model took it for.
    pub fn entities<'a>(&mut self, sentence: &Sentence<'a>) -> Vec<Concept<'a>> {
        let (mut spans, mut found, mut at) = (sentence.entities.iter().peekable(), Vec::new(), 0);
        let is_proper = |at: usize| sentence.tokens.get(at).is_some_and(|token| token.upos == "PROPN");
        while at < sentence.tokens.len() {
            let span = spans.next_if(|span| span.tokens.start == at);
            let tokens = span.map_or(at..at + 1, |span| span.tokens.clone());
            let stands_alone = is_proper(at) && !is_proper(tokens.end);
            let is_known = || self.0.contains_key(&sentence.text(tokens.clone()).to_lowercase());
            let label = span.map(|span| span.label);
            if label == Some(PERSON) || stands_alone && is_known() {
                found.push(Concept {
                    name: self.name(sentence, tokens.clone()),
                    tokens: tokens.clone(),
                    label: PERSON,
                });
            } else if let Some(label) = label {
                found.push(Concept { name: sentence.text(tokens.clone()), tokens: tokens.clone(), label });
            }
            at = tokens.end;
        }
        found
    }
}

/// The noun phrases of a sentence that have a noun, without their determiners. One that ends in a
/// person's name is that person.
pub fn noun_phrases<'a>(sentence: &Sentence<'a>, entities: &[Concept<'a>]) -> Vec<Concept<'a>> {
    let is_noun = |at: usize| ["NOUN", "PROPN"].contains(&sentence.tokens[at].upos);
    let concept = |phrase: crate::NounPhrase| {
        let is_word = |&at: &usize| sentence.tokens[at].form.contains(char::is_alphanumeric);
        let last = phrase.head.clone().rfind(|&at| is_noun(at))?;
        let tokens = (phrase.modifiers.start..=last).find(is_word)?..last + 1;
        let person = entities.iter().find(|entity| entity.label == PERSON && entity.tokens.end == tokens.end);
        let name = person.map_or_else(|| sentence.text(tokens.clone()), |person| person.name.clone());
        Some(Concept { tokens, name, label: "NP" })
    };
    sentence.noun_phrases().filter_map(concept).collect()
}
