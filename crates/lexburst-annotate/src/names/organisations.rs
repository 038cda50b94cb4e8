//! Names that show by their last word, or by the word after them, that they are organisations'.

use super::cues::Cue;
use super::{Hint, ORGANISATION, PERSON, PLACE, is_hyphen, label_of, overlapping, part_end, set};
use crate::Sentence;
use crate::segment::is_listed;

/// No rule makes a longer name.
const LONGEST: usize = 12;

pub(super) fn find(sentence: &mut Sentence, hints: &[Hint]) {
    let shows_names = !sentence.is_in_capitals();
    for at in 0..hints.len() {
        let name = Name { sentence, hints };
        let is_last = || !hints.get(at + 1).is_some_and(|next| next.is_part()) || name.starts_person(at + 1);
        let tokens = match hints[at].cue {
            Some(Cue::Legal) if hints[at].is_name && name.form(at + 1) != "-" => name.start(at)..name.end(at),
            Some(Cue::Body) if shows_names && hints[at].is_name && is_last() => name.start(at)..name.end(at),
            Some(Cue::Post) if at > 0 && name.may_employ(at - 1) => name.start(at - 1)..at,
            _ if at > 0 && hints[at - 1].is_part() && is_ticker(sentence, at) => name.start(at - 1)..at,
            _ => continue,
        };
        let is_inside = sentence.entities[overlapping(sentence, &tokens)].iter().any(|entity| {
            entity.label == ORGANISATION
                && entity.tokens.start <= tokens.start
                && entity.tokens.end >= tokens.end
        });
        let is_known = label_of(sentence, &tokens)
            .is_some_and(|label| label == PLACE || label == PERSON && tokens.len() > 1);
        let is_likely = if hints[at].is(Cue::Post) { !is_known } else { tokens != (at..at + 1) };
        if is_likely && !is_inside {
            set(sentence, tokens, ORGANISATION);
        }
    }
}

/// Whether a company's symbol on a stock exchange begins at `at`, as newswires write it: `<IBM>`.
pub(super) fn is_ticker(sentence: &Sentence, at: usize) -> bool {
    matches!(sentence.tokens.get(at..), Some([open, symbol, close, ..])
        if (open.form, close.form) == ("<", ">") && symbol.is_capitalised() && !symbol.form.contains(char::is_lowercase))
}

struct Name<'s, 'a> {
    sentence: &'s Sentence<'a>,
    hints: &'s [Hint],
}

impl Name<'_, '_> {
    fn form(&self, at: usize) -> &str {
        self.sentence.tokens.get(at).map_or("", |token| token.form)
    }

    fn starts_person(&self, at: usize) -> bool {
        let name = at..part_end(self.sentence, self.hints, at);
        let is_plain = self.hints[name.clone()].iter().all(|hint| hint.cue.is_none());
        name.len() > 1 && is_plain && label_of(self.sentence, &name) == Some(PERSON)
    }

    fn may_employ(&self, at: usize) -> bool {
        self.hints[at].is_part() && !self.hints[at].is_common && self.sentence.tokens[at].upos == "PROPN"
    }

    /// Where the name whose last word is at `last` begins.
    fn start(&self, last: usize) -> usize {
        let mut start = last;
        while let Some(further) = self.step_back(start, last).filter(|further| last - further < LONGEST) {
            start = further;
        }
        start
    }

    /// The start of the next part to the left of `start`, in a name that ends at `last`.
    fn step_back(&self, start: usize, last: usize) -> Option<usize> {
        let is_legal = |at: usize| self.hints[at].is(Cue::Legal);
        let is_part = |at: usize| self.hints[at].is_part() && (is_legal(start) || !is_legal(at));
        let before = start.checked_sub(1)?;
        if is_part(before) {
            return Some(before);
        }
        let further = before.checked_sub(1).filter(|&further| is_part(further))?;
        let joins = match self.form(before) {
            "&" => true,
            "-" => is_hyphen(self.sentence, before),
            "," | "'s" | "’s" => is_legal(start),
            ")" if is_legal(start) => {
                let open = (before.saturating_sub(3)..before).find(|&at| self.form(at) == "(")?;
                return open.checked_sub(1).filter(|&at| is_part(at));
            }
            // Two names may be joined in the same way, but then the second is seldom so short or so plain.
            "and" | "AND" if !is_legal(further) => {
                let is_short = is_legal(last) && (start..last).filter(|&at| !is_legal(at)).count() <= 1;
                let is_plain = self.hints[further].is_common && self.hints[start].is_common;
                is_short || is_plain && !self.hints[further].is(Cue::Body)
            }
            "of" | "OF" => self.hints[further].is(Cue::Body) && is_legal(last),
            "de" | "du" | "des" | "di" | "der" | "van" | "et" | "und" => true,
            _ => false,
        };
        joins.then_some(further)
    }

    /// Where the name whose cue is at `cue` ends, as *Bank* goes on with *of England*.
    fn end(&self, cue: usize) -> usize {
        let start = cue + 2 + usize::from(self.form(cue + 2) == "the");
        let goes_on = self.hints[cue].is(Cue::Body) || is_listed(self.form(start), "america");
        if !goes_on || !is_listed(self.form(cue + 1), "of") || start >= self.hints.len() {
            return cue + 1;
        }
        let end = part_end(self.sentence, self.hints, start);
        if end > start && end - cue < LONGEST { end } else { cue + 1 }
    }
}
