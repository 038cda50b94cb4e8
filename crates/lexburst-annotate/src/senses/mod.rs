//! Which sense of a word is meant: learnt from examples, or chosen among WordNet's.

mod learnt;
mod wordnet;

pub use learnt::{SenseExample, SenseModel, SenseTrial};
pub use wordnet::WordNet;

use crate::Piece;

/// How many tokens on either side of a word can tell its sense.
pub(crate) const REACH: usize = 50;

/// A word among the others of its text, all in lower case.
#[derive(Clone, Copy)]
struct Setting<'a> {
    words: &'a [String],
    at: usize,
}

impl<'a> Setting<'a> {
    /// The word so many places away, or nothing past the end of the text.
    fn word(self, offset: isize) -> &'a str {
        self.at.checked_add_signed(offset).and_then(|at| self.words.get(at)).map_or("", String::as_str)
    }

    /// The stems of the other words within `reach`, each with its distance.
    fn stems(self, reach: usize) -> impl Iterator<Item = (&'a str, usize)> {
        let places = self.at.saturating_sub(reach)..self.words.len().min(self.at + reach + 1);
        let places =
            places.filter(move |&at| at != self.at && self.words[at].starts_with(char::is_alphanumeric));
        places.map(move |at| (stem(&self.words[at]), at.abs_diff(self.at)))
    }
}

/// The first letters of a word, which serve as a stem in most languages.
fn stem(word: &str) -> &str {
    let start = word.char_indices().nth(5).map_or(word, |(end, _)| &word[..end]);
    start.strip_suffix('s').filter(|rest| rest.len() > 2).unwrap_or(start)
}

/// The ways to choose senses. A model has the say on the words that it has learnt.
#[derive(Default)]
pub struct Senses {
    /// What was learnt from examples.
    pub model: Option<SenseModel>,
    /// The dictionary, for any other noun, verb, adjective or adverb.
    pub wordnet: Option<WordNet>,
}

impl Senses {
    /// Whether there is any way to choose.
    pub fn any(&self) -> bool {
        self.model.is_some() || self.wordnet.is_some()
    }

    /// Gives senses to the tokens of a piece, which must have their tags and lemmas.
    pub fn choose(&self, piece: &mut Piece) {
        if !self.any() {
            return;
        }
        let [before, after] = piece.neighbours();
        let before = &before[before.len().saturating_sub(REACH)..];
        let tokens = Vec::from_iter(piece.sentences.iter_mut().flat_map(|sentence| &mut sentence.tokens));
        let forms = (before.iter().copied().chain(tokens.iter().map(|token| token.form)))
            .chain(after.into_iter().take(REACH));
        let words = Vec::from_iter(forms.map(str::to_lowercase));
        for (at, token) in (before.len()..).zip(tokens) {
            let (setting, lemma) = (Setting { words: &words, at }, token.lemma.to_lowercase());
            let learnt = self.model.as_ref().and_then(|model| model.choose(&lemma, token.upos, setting));
            let sense = learnt
                .map(str::to_owned)
                .or_else(|| self.wordnet.as_ref()?.choose(&lemma, token.upos, setting));
            token.sense = sense.unwrap_or_default();
        }
    }
}
