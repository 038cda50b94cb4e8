//! What the models see of a token's spelling, as hashes. Nothing here is particular to a language.

use std::borrow::Borrow;

use foldhash::HashMap;

use crate::Sentence;
use crate::keys::join;

/// How a word uses capitals.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Case {
    /// It has no letter that has a case.
    #[default]
    None,
    Lower,
    Title,
    Upper,
    Mixed,
    /// Its sentence is all in capitals, and the rest of its text does not show how it is written.
    Hidden,
}

/// A token's spelling. The default stands beyond the edges of a sentence.
#[derive(Clone, Copy, Default)]
pub(crate) struct Word {
    /// The whole in lower case, with every digit as 0 and every double quotation mark alike.
    pub(crate) lower: u64,
    /// The first one to four characters of that.
    pub(crate) prefixes: [u64; 4],
    /// The last one to five.
    pub(crate) suffixes: [u64; 5],
    /// Its runs of letters, of digits and of each other character.
    pub(crate) pattern: u64,
    pub(crate) case: Case,
    /// Whether a capital would tell nothing here, as at the start of a sentence or a quotation.
    pub(crate) is_first: bool,
}

impl Word {
    pub(crate) fn new(form: &str) -> Self {
        match form {
            "“" | "”" | "``" | "''" => Self::new("\""),
            _ if form.is_ascii() => {
                let lower = form.bytes().map(|byte| char::from(byte.to_ascii_lowercase()));
                Self::spelt(lower, case(form.bytes().map(char::from)))
            }
            _ => Self::spelt(lexburst_text::fold(form).chars(), case(form.chars())),
        }
    }

    #[inline(always)]
    fn spelt(lower: impl DoubleEndedIterator<Item = char> + Clone, case: Case) -> Self {
        let lower = lower.map(|c| if c.is_ascii_digit() { '0' } else { c });
        let mut word = Self { case, ..Self::default() };
        let mut last_kind = ' ';
        for (at, c) in lower.clone().enumerate() {
            word.lower = join(word.lower, c.into());
            if let Some(prefix) = word.prefixes.get_mut(at) {
                *prefix = word.lower;
            }
            let kind = if c.is_alphabetic() { 'x' } else { c };
            if kind != last_kind {
                (word.pattern, last_kind) = (join(word.pattern, kind.into()), kind);
            }
        }
        let mut ending = 0;
        for (suffix, c) in word.suffixes.iter_mut().zip(lower.rev()) {
            ending = join(ending, c.into());
            *suffix = ending;
        }
        word
    }
}

#[inline(always)]
fn case(mut chars: impl Iterator<Item = char>) -> Case {
    let kinds = |c: char| (c.is_uppercase(), c.is_lowercase());
    let first = chars.next().map(kinds).unwrap_or_default();
    let rest = chars.map(kinds).fold((false, false), |(upper, lower), own| (upper | own.0, lower | own.1));
    match (first.0, rest.0, first.1 | rest.1) {
        (false, false, false) => Case::None,
        (false, false, true) => Case::Lower,
        (true, false, _) => Case::Title,
        (_, true, false) => Case::Upper,
        (_, true, true) => Case::Mixed,
    }
}

/// Each word of `sentence` as it is written.
pub(crate) fn written<'s>(sentence: &'s Sentence) -> impl Iterator<Item = Word> + 's {
    let mut is_first = true;
    sentence.tokens.iter().map(move |token| {
        let word = Word { is_first, ..Word::new(token.form) };
        let is_opener = || matches!(token.form, "\"" | "“" | "‘" | "``" | ":");
        is_first = word.case == Case::None && (is_first || is_opener());
        word
    })
}

/// How a text writes, in its ordinary sentences, the words of those that are all in capitals.
#[derive(Clone, Default)]
pub(crate) struct Casing(HashMap<u64, Case>);

impl Casing {
    pub(crate) fn of(text: &[Sentence]) -> Self {
        let mut casing = Self::default();
        text.iter().for_each(|sentence| casing.ask(sentence));
        casing.learn(casing.answers(text));
        casing
    }

    /// Notes the words of a sentence, if its capitals hide their case.
    pub(crate) fn ask(&mut self, sentence: &Sentence) {
        if sentence.is_in_capitals() {
            self.0.extend(written(sentence).map(|word| (word.lower, Case::Hidden)));
        }
    }

    /// How some sentences write the words that were asked about, in order.
    pub(crate) fn answers<'a>(
        &self,
        sentences: impl IntoIterator<Item = impl Borrow<Sentence<'a>>>,
    ) -> Vec<(u64, Case)> {
        let mut answers = Vec::new();
        for sentence in sentences.into_iter().take(if self.0.is_empty() { 0 } else { usize::MAX }) {
            if !sentence.borrow().is_in_capitals() {
                let tells = |word: &Word| {
                    (word.case == Case::Lower || !word.is_first) && self.0.contains_key(&word.lower)
                };
                answers.extend(written(sentence.borrow()).filter(tells).map(|word| (word.lower, word.case)));
            }
        }
        answers
    }

    /// The last answer holds, unless any was in lower case.
    pub(crate) fn learn(&mut self, answers: Vec<(u64, Case)>) {
        for (word, answer) in answers {
            if let Some(case) = self.0.get_mut(&word).filter(|case| **case != Case::Lower) {
                *case = answer;
            }
        }
    }

    /// Replaces `words` with those of `sentence`, in the case that the text would ordinarily give them.
    pub(crate) fn read(&self, sentence: &Sentence, words: &mut Vec<Word>) {
        words.clear();
        words.extend(written(sentence));
        if sentence.is_in_capitals() {
            for word in words.iter_mut().filter(|word| word.case != Case::None) {
                word.case = self.0.get(&word.lower).copied().unwrap_or(Case::Hidden);
            }
        }
    }
}
