//! The words of the titles, with their variants merged.

use foldhash::HashSet;
use lexburst_index::View;
use lexburst_stats::discovery::technicality;
use lexburst_text::{fold, normalize};
use rayon::prelude::*;

use super::english;
use super::titles::{NO_WORD, Titles};

/// A form that is this many times rarer than a word is a misprint or foreign, and not its singular.
const STRAY: usize = 50;

/// What part a word can play in a term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Content,
    /// On the language's stop list.
    Function,
    Number,
    /// One letter, as in *vitamin D*.
    Letter,
}

/// Words are numbered as the view's terms are, but only one of each set of variants is used.
pub(super) struct Lexicon<'a> {
    view: &'a View,
    /// For each term of the view, its word.
    words: Vec<u32>,
    /// The uses of each term, before variants are merged.
    counts: Vec<usize>,
    roles: Vec<Role>,
    is_stopped: Vec<bool>,
    technicalities: Vec<f64>,
}

impl<'a> Lexicon<'a> {
    /// Also replaces the terms in `titles` with their words.
    pub fn new(view: &'a View, titles: &mut Titles) -> Self {
        let (vocabulary, stemmer) = (view.vocabulary(), view.rules().stemmer);
        let terms = || (0..vocabulary.len() as u32).into_par_iter();
        let mut counts = vec![0; vocabulary.len()];
        titles
            .tokens
            .iter()
            .filter(|token| token.word != NO_WORD)
            .for_each(|token| counts[token.word as usize] += 1);
        let stem = |word: &str| stemmer.map_or(word.into(), |stemmer| stemmer.term(word)).into_owned();
        let mut stop_words: HashSet<String> =
            view.rules().stop_words.iter().map(|word| stem(&fold(word))).collect();
        if !stop_words.is_empty() {
            stop_words.extend(english::TITLE_STOP_WORDS.map(stem));
        }
        let is_stopped: Vec<bool> =
            terms().map(|term| stop_words.contains(&*fold(vocabulary.name(term)))).collect();
        let roles = terms().map(|term| role(vocabulary.name(term), is_stopped[term as usize])).collect();
        let mut lexicon =
            Self { view, words: Vec::new(), counts, roles, is_stopped, technicalities: Vec::new() };

        let word = |term| lexicon.plainest(vocabulary.name(term), Some(term)).unwrap_or(term);
        let (words, general): (Vec<u32>, _) =
            rayon::join(|| terms().map(word).collect(), || english::rates(stemmer));
        let mut rates = vec![(0.0, english::UNSEEN_RATE); words.len()];
        for (term, &word) in (0..).zip(&words) {
            let (own_rate, general_rate) = &mut rates[word as usize];
            *own_rate += lexicon.counts[term as usize] as f64 / titles.tokens.len().max(1) as f64;
            *general_rate += general.get(&*fold(vocabulary.name(term))).unwrap_or(&0.0);
        }
        lexicon.technicalities = rates.into_iter().map(|(own, general)| technicality(own, general)).collect();
        titles.tokens.par_iter_mut().filter(|token| token.word != NO_WORD).for_each(|token| {
            token.word = words[token.word as usize];
        });
        Self { words, ..lexicon }
    }

    /// The word of the titles that `name` is a variant of, which may be its own `term`.
    fn plainest(&self, name: &str, term: Option<u32>) -> Option<u32> {
        let count = term.map_or(0, |term| self.counts[term as usize]);
        let is_content = |term: u32| self.role(term) == Role::Content;
        let may_vary = self.view.rules().stemmer.is_none() && term.is_none_or(is_content);
        let mut forms = may_vary.then(|| english::plainer_forms(name)).into_iter().flatten();
        let plainer = forms.find_map(|form| {
            let is_used = |&other: &u32| self.counts[other as usize] * STRAY > count && is_content(other);
            self.view.vocabulary().find(&form).filter(is_used)
        });
        plainer.map_or(term.filter(|_| count > 0), |other| self.plainest(self.name(other), Some(other)))
    }

    /// The word that is spelt so, as the view spells, if the titles have it.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.plainest(name, self.view.vocabulary().find(name))
    }

    /// For each word that a user typed, the word of the titles, if they have it in any form.
    pub fn typed(&self, text: &str) -> Vec<Option<u32>> {
        let rules = self.view.rules();
        let word = |typed| {
            let name = if rules.keep_case { normalize(typed) } else { fold(typed) };
            self.find(&name).or_else(|| match rules.stemmer {
                Some(stemmer) => self.find(&stemmer.term(&name)),
                None => ["s", "'s"].iter().find_map(|ending| self.find(&format!("{name}{ending}"))),
            })
        };
        self.view.index().tokenizer().words(text).map(word).collect()
    }

    /// One more than the highest number of a word.
    pub fn size(&self) -> usize {
        self.words.len()
    }

    pub fn name(&self, word: u32) -> &str {
        self.view.vocabulary().name(word)
    }

    pub fn role(&self, word: u32) -> Role {
        self.roles[word as usize]
    }

    /// Whether the language's stop list has it, as it has some letters.
    pub fn is_stopped(&self, word: u32) -> bool {
        self.is_stopped[word as usize]
    }

    pub fn technicality(&self, word: u32) -> f64 {
        self.technicalities[word as usize]
    }
}

fn role(name: &str, is_stopped: bool) -> Role {
    if !name.chars().any(char::is_alphabetic) {
        Role::Number
    } else if name.chars().count() == 1 && name.chars().all(|c| c.is_lowercase() || c.is_uppercase()) {
        Role::Letter
    } else if is_stopped {
        Role::Function
    } else {
        Role::Content
    }
}
