//! Other mentions, in the same text, of the names that have been found: *Gates* for *Bill Gates*, and
//! *Scott* for *Scott Instruments Corp*.

use std::ops::Range;

use foldhash::HashMap;

use super::cues::Cue;
use super::organisations::is_ticker;
use super::{Hint, ORGANISATION, PERSON, PLACE, label_of, overlapping, set};
use crate::Sentence;
use crate::keys::join;

/// No longer mention is looked for.
const LONGEST: usize = 8;

/// How surely some words stand for an entity, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// They were taken for one elsewhere.
    Repeated,
    /// They begin an organisation's name.
    Beginning,
    /// They end a person's.
    Surname,
    /// They are all of an organisation's but the likes of *Inc*, or its initials.
    Whole,
}

fn hash(hints: &[Hint]) -> u64 {
    hints.iter().fold(0, |hash, hint| join(hash, hint.lower))
}

/// The ways in which a text may mention the entities that were found in it.
#[derive(Default)]
pub(crate) struct Known<'a>(HashMap<u64, (Evidence, &'a str)>);

impl<'a> Known<'a> {
    /// Learns from the text's next sentence.
    pub(crate) fn learn(&mut self, sentence: &Sentence<'a>, hints: &[Hint]) {
        short_forms(sentence, hints, |tokens, evidence, label| {
            self.note(hash(&hints[tokens]), (evidence, label))
        });
    }

    /// Adds what was learnt from the next part of the text.
    pub(crate) fn append(&mut self, later: Self) {
        later.0.into_iter().for_each(|(form, meaning)| self.note(form, meaning));
    }

    fn note(&mut self, form: u64, meaning: (Evidence, &'a str)) {
        let best = self.0.entry(form).or_insert(meaning);
        if meaning.0 > best.0 {
            *best = meaning;
        }
    }

    /// Marks the further mentions in a sentence.
    pub(crate) fn spread(&self, sentence: &mut Sentence<'a>, hints: &[Hint]) {
        let mut start = 0;
        while start < hints.len() {
            let ends = start + 1..=hints.len().min(start + LONGEST) * usize::from(hints[start].is_name);
            let hashes = ends.scan(0, |hash, end| {
                *hash = join(*hash, hints[end - 1].lower);
                Some((end, *hash))
            });
            let found = hashes.filter_map(|(end, hash)| Some((end, *self.0.get(&hash)?))).last();
            let Some((end, (evidence, label))) = found else {
                start += 1;
                continue;
            };
            if is_mention(sentence, hints, start..end, evidence) {
                set(sentence, start..end, label);
            }
            start = end;
        }
    }
}

/// Gives `note` each way in which the entities of a sentence may be mentioned again.
fn short_forms<'a>(
    sentence: &Sentence<'a>,
    hints: &[Hint],
    mut note: impl FnMut(Range<usize>, Evidence, &'a str),
) {
    for entity in &sentence.entities {
        let Range { start, end } = entity.tokens;
        note(start..end, Evidence::Repeated, entity.label);
        if entity.label == PERSON && end - start > 1 {
            note(end - 1..end, Evidence::Surname, PERSON);
        } else if entity.label == ORGANISATION {
            let is_own = |&at: &usize| hints[at].is_name && !hints[at].is(Cue::Legal);
            let last = (start..end).rev().find(is_own).unwrap_or(start);
            if hints[end - 1].is(Cue::Legal) {
                note(start..last + 1, Evidence::Whole, ORGANISATION);
            }
            if hints[start..end].iter().any(|hint| hint.cue.is_some()) {
                let is_name = |&at: &usize| {
                    is_own(&at)
                        && (at > start || sentence.tokens[at].upos == "PROPN" && hints[at].cue.is_none())
                };
                (start..last)
                    .filter(is_name)
                    .for_each(|at| note(start..at + 1, Evidence::Beginning, ORGANISATION));
            }
            if let [open, initials, close, ..] = &sentence.tokens[end..]
                && (open.form, close.form) == ("(", ")")
                && initials.is_capitalised()
                && !initials.form.contains(char::is_lowercase)
            {
                note(end + 1..end + 2, Evidence::Whole, ORGANISATION);
            }
        }
    }
}

/// Whether `tokens`, which are spelt as a known name is, should be marked as it.
fn is_mention(sentence: &Sentence, hints: &[Hint], tokens: Range<usize>, evidence: Evidence) -> bool {
    let others = &sentence.entities[overlapping(sentence, &tokens)];
    let is_within =
        others.iter().all(|other| tokens.start <= other.tokens.start && other.tokens.end <= tokens.end);
    let is_name = |at: usize| hints.get(at).is_some_and(|hint| hint.is_part());
    let is_in_longer = is_name(tokens.end) || is_name(tokens.start.wrapping_sub(1));
    let is_ordinary =
        tokens.len() == 1 && hints[tokens.start].is_common && sentence.tokens[tokens.start].upos != "PROPN";
    is_within
        && (!is_ordinary || evidence == Evidence::Surname && !sentence.is_in_capitals())
        && !is_ticker(sentence, tokens.start.wrapping_sub(1))
        && match (evidence, label_of(sentence, &tokens)) {
            (Evidence::Repeated, Some(_)) | (Evidence::Beginning, Some(PLACE)) => false,
            (Evidence::Whole, _) | (_, Some(_)) => true,
            (_, None) => !is_in_longer || tokens.len() > 1 || sentence.is_in_capitals(),
        }
}
