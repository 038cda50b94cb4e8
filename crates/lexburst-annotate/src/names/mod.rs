//! Rules that mend the English model's entities. The openly licensed examples have little news, so they
//! teach little of companies and titles; and the model sees one sentence at a time.

mod cues;
mod mentions;
mod organisations;

use std::ops::Range;

use cues::Cue;
pub(crate) use cues::LEGAL_FORMS;
pub(crate) use mentions::Known;

use crate::lexicon::Lexicon;
use crate::segment::is_listed;
use crate::word::{Case, Word};
use crate::{Sentence, Span};

pub(crate) const PERSON: &str = "PER";
const ORGANISATION: &str = "ORG";
const PLACE: &str = "LOC";

/// What the rules go by, for one token.
#[derive(Clone, Copy)]
pub(crate) struct Hint {
    lower: u64,
    /// Whether it has a capital that may make it part of a name.
    is_name: bool,
    /// Whether it is an ordinary word, which is usually written without a capital.
    is_common: bool,
    cue: Option<Cue>,
}

impl Hint {
    fn is(self, cue: Cue) -> bool {
        self.cue == Some(cue)
    }

    fn is_role(self) -> bool {
        matches!(self.cue, Some(Cue::Post | Cue::Title))
    }

    /// Whether it can be one of the words that make up a name.
    fn is_part(self) -> bool {
        self.is_name && !self.is_role() && !self.is(Cue::Date)
    }
}

/// The hint of each token of a tagged sentence.
pub(crate) fn hints(sentence: &Sentence, words: &[Word], lexicon: &Lexicon) -> Vec<Hint> {
    (sentence.tokens.iter().zip(words))
        .map(|(token, word)| {
            let cue = cues::cue(word.lower);
            let is_common = token.is_capitalised() && lexicon.entry(word.lower).is_usually_small();
            let is_nominal = matches!(token.upos, "PROPN" | "NOUN" | "ADJ");
            let is_name = match word.case {
                Case::None => false,
                Case::Lower | Case::Hidden => token.is_capitalised() && is_nominal,
                _ if word.is_first => is_nominal,
                _ => !matches!(token.upos, "PRON" | "DET"),
            };
            Hint { lower: word.lower, is_name, is_common, cue }
        })
        .collect()
}

/// Mends the entities of one sentence, and gives its [`hints`].
pub(crate) fn mend(sentence: &mut Sentence, words: &[Word], lexicon: &Lexicon) -> Vec<Hint> {
    let hints = hints(sentence, words, lexicon);
    // A headline's capitals are no evidence, so there a name must be known, or be found in the text below.
    let is_guess =
        |word: &Word| word.case == Case::Hidden && !lexicon.entry(word.lower).is_usually_capitalised();
    let mut entities = std::mem::take(&mut sentence.entities);
    entities.retain(|Span { tokens, .. }| {
        !words[tokens.clone()].iter().any(is_guess)
            && !organisations::is_ticker(sentence, tokens.start.wrapping_sub(1))
    });
    sentence.entities = entities;
    if !sentence.is_in_capitals() {
        mend_people(sentence, &hints);
    }
    organisations::find(sentence, &hints);
    hints
}

/// Takes a news agency's name at the very end of a text for its signature, unless it ends a person's name.
pub(crate) fn mend_signature(last: &mut Sentence) {
    let end = last.tokens.len();
    let is_in_longer =
        last.entities.last().is_some_and(|Span { tokens, .. }| tokens.end == end && tokens.len() > 1);
    if last.tokens.last().is_some_and(|token| is_listed(token.form, "reuter reuters")) && !is_in_longer {
        set(last, end - 1..end, ORGANISATION);
    }
}

/// Takes titles out of people's names, and takes the name after a title for a person's. One word after
/// *the* is no person.
fn mend_people(sentence: &mut Sentence, hints: &[Hint]) {
    const LONGEST: usize = 6;
    for entity in sentence.entities.iter_mut().filter(|entity| entity.label == PERSON) {
        let after_role = entity.tokens.clone().rev().find(|&at| hints[at].is_role()).map(|at| at + 1);
        entity.tokens.start = after_role.unwrap_or(entity.tokens.start);
        let form = |at: usize| sentence.tokens.get(at).map_or("", |token| token.form);
        let is_phrase = sentence
            .tokens
            .get(entity.tokens.end)
            .is_none_or(|next| !matches!(next.upos, "NOUN" | "PROPN" | "ADJ"));
        if entity.tokens.len() == 1
            && is_phrase
            && form(entity.tokens.start.wrapping_sub(1)).eq_ignore_ascii_case("the")
        {
            entity.label = ORGANISATION;
        }
    }
    sentence.entities.retain(|entity| !entity.tokens.is_empty());
    for start in (1..hints.len()).filter(|&at| hints[at - 1].is_role()) {
        let name = start..part_end(sentence, hints, start);
        let is_plain =
            |at: usize| hints[at].cue.is_none() && matches!(sentence.tokens[at].upos, "PROPN" | "PUNCT");
        let is_rare = hints[name.clone()].iter().any(|hint| !hint.is_common);
        let is_place = label_of(sentence, &name) == Some(PLACE) && name.len() == 1;
        if (1..=LONGEST).contains(&name.len()) && name.clone().all(is_plain) && is_rare && !is_place {
            set(sentence, name, PERSON);
        }
    }
}

/// Whether the token at `at` is a hyphen with no space on either side.
fn is_hyphen(sentence: &Sentence, at: usize) -> bool {
    at > 0 && sentence.tokens[at].form == "-" && sentence.is_joined(at - 1) && sentence.is_joined(at)
}

/// The end of the run of parts of a name, with any hyphens between them, that begins at `start`.
fn part_end(sentence: &Sentence, hints: &[Hint], start: usize) -> usize {
    let goes_on =
        |at: usize| hints[at].is_part() || at > start && is_hyphen(sentence, at) && hints[at + 1].is_part();
    (start..hints.len()).find(|&at| !goes_on(at)).unwrap_or(hints.len())
}

/// The entities that have any of `tokens`, by their places in the sentence's list.
fn overlapping(sentence: &Sentence, tokens: &Range<usize>) -> Range<usize> {
    let entities = &sentence.entities;
    entities.partition_point(|entity| entity.tokens.end <= tokens.start)
        ..entities.partition_point(|entity| entity.tokens.start < tokens.end)
}

/// The kind of the entity that is exactly `tokens`, if there is one.
fn label_of<'a>(sentence: &Sentence<'a>, tokens: &Range<usize>) -> Option<&'a str> {
    let first = sentence.entities.get(overlapping(sentence, tokens).start)?;
    (first.tokens == *tokens).then_some(first.label)
}

/// Makes `tokens` an entity, in place of any that it overlaps.
fn set<'a>(sentence: &mut Sentence<'a>, tokens: Range<usize>, label: &'a str) {
    sentence.entities.splice(overlapping(sentence, &tokens), [Span { label, tokens }]);
}
