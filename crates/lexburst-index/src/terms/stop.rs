//! The words and terms that are not counted.

use foldhash::HashSet;
use lexburst_text::fold;

use super::TermRules;
use super::spelling::Spelling;
use super::typed::Entries;

pub(super) struct StopList {
    words: HashSet<String>,
    terms: HashSet<String>,
    keep_case: bool,
}

impl StopList {
    /// `entries` says what the user's own list holds.
    pub fn new(spelling: Spelling, rules: &TermRules, entries: Entries) -> Self {
        // An entry such as `e.g.` may stand for a token with its last mark, or for one without.
        let spellings = |text: &String| {
            [
                spelling.name(text),
                spelling.words(text).into_iter().flat_map(|word| [word.joint, word.text]).collect(),
            ]
        };
        let mut words: HashSet<String> = rules.stop_words.iter().flat_map(spellings).collect();
        let terms: HashSet<String> = match entries {
            Entries::Words => rules.stop_terms.iter().flat_map(spellings).collect(),
            Entries::Stems => rules.stop_terms.iter().map(|text| spelling.name(text)).collect(),
        };
        words.extend(terms.iter().filter(|_| entries == Entries::Words).cloned());
        Self { words, terms, keep_case: spelling.keep_case }
    }

    /// An entry in lower case stops a word in any case. A token with no value in a layer is stopped.
    pub fn has_word(&self, word: &str) -> bool {
        let is_listed = || self.words.contains(word) || (self.keep_case && self.words.contains(&*fold(word)));
        word.is_empty() || (!self.words.is_empty() && is_listed())
    }

    pub fn has_term(&self, name: &str) -> bool {
        !self.terms.is_empty() && self.terms.contains(name)
    }
}
