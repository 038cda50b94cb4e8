//! The choices that decide what a term is.

use std::fmt;
use std::str::FromStr;

use lexburst_text::Stemmer;
use serde::Serialize;

/// What counts as a term in a [`crate::View`]. By default, every token, with its case folded.
#[derive(Clone, Debug, Default)]
pub struct TermRules {
    /// Tells `Bill` from `bill`.
    pub keep_case: bool,
    /// Counts words by their stems.
    pub stemmer: Option<Stemmer>,
    /// Variants, which may be phrases, each with the term that it counts as.
    pub map: Vec<(String, String)>,
    /// Words that are not counted, as they stand in the text.
    pub stop_words: Vec<String>,
    /// Words and phrases that are not counted, as they stand in the text or as terms.
    pub stop_terms: Vec<String>,
    /// If given, the only words and phrases that are counted.
    pub only: Option<Vec<String>>,
    /// Words and phrases that are terms whatever else is, without changing the count of any other.
    pub named: Vec<String>,
    /// How many words a term has.
    pub ngrams: NgramSizes,
    /// N-grams that occur less often than this may be left out, which saves most of their memory.
    pub min_count: u64,
    /// The budget within which n-grams are counted, in as many passes as that takes.
    pub memory: crate::Memory,
    /// Which annotation of a token is its term.
    pub layer: Layer,
    /// If any are given, only tokens with one of these part-of-speech tags are counted.
    pub tags: Vec<String>,
    /// Takes the values of this field as a document's terms, in place of its text.
    pub term_field: Option<String>,
    /// Leaves the vocabulary empty, for work that only looks for queries.
    pub no_terms: bool,
    /// Counts every word of the text singly. The lists, the n-grams and the field of terms are left to an
    /// analysis that makes its own phrases, and finds them in [`crate::View::rules`].
    pub words_only: bool,
}

impl TermRules {
    /// The rules that a view itself applies, unless these serve.
    pub(crate) fn for_words(&self) -> Option<Self> {
        self.words_only.then(|| Self {
            keep_case: self.keep_case,
            stemmer: self.stemmer,
            layer: self.layer,
            tags: self.tags.clone(),
            ..Self::default()
        })
    }

    /// The rules for searching the text in a condition, unless these serve. Which terms are counted must
    /// not change which documents are chosen.
    pub(crate) fn for_text(&self) -> Option<Self> {
        let counts_tags = !matches!(self.layer, Layer::Form | Layer::Lemma);
        (counts_tags || !self.tags.is_empty() || self.term_field.is_some()).then(|| Self {
            keep_case: self.keep_case,
            stemmer: self.stemmer,
            map: self.map.clone(),
            layer: if counts_tags { Layer::Form } else { self.layer },
            no_terms: true,
            ..Self::default()
        })
    }
}

/// An annotation of each token.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// The word as written
    #[default]
    Form,
    /// Its dictionary form
    Lemma,
    /// Its universal part of speech
    Upos,
    /// Its tag in the corpus's own tag set
    Xpos,
    /// The noun phrase that it is in, without the determiner
    #[value(aliases = ["np", "noun-phrase"])]
    Phrase,
    /// The name that it is in; a person's bare surname counts as their full name
    Entity,
    /// The kind of that name, which is used as a tag
    #[value(skip)]
    EntityKind,
}

impl Layer {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Form => "form",
            Self::Lemma => "lemma",
            Self::Upos => "upos",
            Self::Xpos => "xpos",
            Self::Phrase => "phrase",
            Self::Entity => "entity",
            Self::EntityKind => "entity-kind",
        }
    }

    /// Whether one value may cover several tokens, and most tokens have none.
    pub const fn has_spans(self) -> bool {
        matches!(self, Self::Phrase | Self::Entity)
    }
}

/// The numbers of words that a term may have, written `2` or `1-3`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "String")]
pub struct NgramSizes {
    pub(crate) shortest: usize,
    pub(crate) longest: usize,
}

impl NgramSizes {
    const LIMIT: usize = 12;

    /// From the fewest words to the most.
    pub fn lengths(self) -> std::ops::RangeInclusive<usize> {
        self.shortest..=self.longest
    }

    /// Whether every term is a single word.
    pub fn single_words(self) -> bool {
        self.longest == 1
    }
}

impl Default for NgramSizes {
    fn default() -> Self {
        Self { shortest: 1, longest: 1 }
    }
}

impl FromStr for NgramSizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (shortest, longest) = text.split_once(['-', '–']).unwrap_or((text, text));
        match (shortest.trim().parse(), longest.trim().parse()) {
            (Ok(shortest), Ok(longest)) if [1, shortest, longest, Self::LIMIT].is_sorted() => {
                Ok(Self { shortest, longest })
            }
            _ => Err(format!("expected a size such as 2, or a range such as 1-3, from 1 to {}", Self::LIMIT)),
        }
    }
}

impl fmt::Display for NgramSizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.longest - self.shortest {
            0 => write!(f, "{}", self.longest),
            _ => write!(f, "{}-{}", self.shortest, self.longest),
        }
    }
}

impl From<NgramSizes> for String {
    fn from(sizes: NgramSizes) -> Self {
        sizes.to_string()
    }
}
