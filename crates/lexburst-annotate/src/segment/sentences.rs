//! Tokens to sentences.

use lexburst_text::Breaks;

use super::abbreviations::{Abbreviation, OPENERS, abbreviation};
use super::{is_listed, special};
use crate::{Sentence, Token};

/// A sentence that has grown this long is a list or a table, and ends with its line.
const LONG: usize = 200;
/// No sentence that is not given is longer.
const LONGEST: usize = 1000;

/// Gathers tokens into sentences.
#[derive(Default)]
pub(super) struct Splitter<'a> {
    sentences: Vec<Sentence<'a>>,
    open: Vec<Token<'a>>,
    continues_paragraph: bool,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(starts_paragraph: bool) -> Self {
        Self { continues_paragraph: !starts_paragraph, ..Self::default() }
    }

    /// Adds the first of `tokens`, which stand together without spaces. `space` is the white space
    /// before it, if there is any.
    pub(super) fn push(&mut self, tokens: &[Token<'a>], space: Option<Breaks>) {
        let has = |kind| space.is_some_and(|space| space.contains(kind));
        let before = if has(Breaks::PARAGRAPH) {
            Breaks::ALL
        } else if self.open.len() >= if has(Breaks::LINE) { LONG } else { LONGEST }
            || self.ends_before(tokens, space.is_some())
        {
            Breaks::SENTENCE
        } else {
            Breaks::NONE
        };
        self.push_after(tokens[0].clone(), before);
    }

    /// Adds a token that is known to come after these breaks.
    pub(super) fn push_after(&mut self, token: Token<'a>, before: Breaks) {
        if before.contains(Breaks::SENTENCE) && !self.open.is_empty() {
            self.close();
            self.continues_paragraph = !before.contains(Breaks::PARAGRAPH);
        }
        self.open.push(token);
    }

    /// The sentences that are whole so far, which are all of them once the text `has_ended`.
    pub(super) fn take(&mut self, has_ended: bool) -> Vec<Sentence<'a>> {
        if has_ended && !self.open.is_empty() {
            self.close();
        }
        std::mem::take(&mut self.sentences)
    }

    fn close(&mut self) {
        // Draining leaves the buffer, and gives the sentence no more room than it needs.
        let tokens = self.open.drain(..).collect();
        self.sentences.push(Sentence {
            tokens,
            starts_paragraph: !self.continues_paragraph,
            ..Sentence::default()
        });
    }

    fn ends_before(&self, next: &[Token], is_spaced: bool) -> bool {
        if self.open.last().is_none_or(|last| last.form.ends_with(|c: char| c.is_ascii_alphanumeric())) {
            return false;
        }
        let Some(at) = self.open.iter().rposition(|token| !is_closer(token.form)) else { return false };
        let (last, first) = (self.open[at].form, next[0].form);
        if last.ends_with(['。', '！', '？', '।', '॥', '؟', '۔', '։', '።']) {
            return !is_closer(first) && !first.starts_with(['。', '！', '？']) || is_spaced;
        }
        let word =
            next.iter().take(3).map(|token| token.form).find(|form| form.contains(char::is_alphanumeric));
        let is_capital = word.is_some_and(|word| word.starts_with(char::is_uppercase));
        let is_small = word.is_some_and(|word| word.starts_with(char::is_lowercase));
        let is_face = |form: &str| special::emoticon(form).is_some();
        if !is_spaced || first.starts_with([',', ';', '.', '!', '?', ')', '”', '»']) || is_face(first) {
            return false;
        } else if is_face(last) {
            return is_capital;
        } else if !last.ends_with(['.', '!', '?', '…']) {
            return false;
        } else if last.starts_with(char::is_alphanumeric) {
            return abbreviation(last.trim_end_matches('.')) != Some(Abbreviation::Leading)
                && is_capital
                && word.is_some_and(|word| is_listed(word, OPENERS));
        } else if last.ends_with("..") || last == "…" {
            return is_capital && word != Some("I");
        }
        let previous = at.checked_sub(1).map_or("", |at| self.open[at].form);
        if last == "."
            && (at == 1 && previous.parse::<u8>().is_ok() || is_listed(previous, "no nos p") && !is_capital)
        {
            return false;
        }
        // A writer who began this sentence with a small letter may begin the next with one.
        let is_casual = self.open[0].form.starts_with(char::is_lowercase);
        let is_bare = at + 1 == self.open.len();
        !is_small || is_bare && (is_casual || last.len() > 1 || last == "." && previous.chars().count() > 3)
    }
}

fn is_closer(form: &str) -> bool {
    matches!(form, "\"" | "'" | "''" | ")" | "]" | "”" | "’" | "»" | "」" | "』" | "）")
}
