//! The kinds of feature: how each is found in a piece, and how it is written for a reader.

use std::ops::Range;

use foldhash::HashSet;
use lexburst_index::Vocabulary;

use super::texts::{Piece, Symbol};

const LETTERS: usize = 4;
const ENDING_LETTERS: usize = 3;
const SENTENCE_BAND: u32 = 5;

/// A kind of feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A term, however it is written.
    Term,
    /// A word with its capitals, or a mark.
    Symbol,
    /// Two of those.
    Pair,
    /// One to three, with all but the common words reduced to their shapes.
    Frame,
    /// As a frame, but the rare words keep their endings too.
    Sequence,
    /// A run of letters within a word, whose ends count as letters.
    Letters,
    /// The band that a sentence's length falls in.
    SentenceLength,
    /// One to three tags.
    Tags,
    /// One to three constituents.
    Chunks,
    /// A chunk with the tags that it is made of.
    Phrase,
}

/// Finds features. Each has a key, which is a hash of what it is.
pub(super) struct Finder<'a> {
    pub vocabulary: &'a Vocabulary,
    /// The words and marks that frames and sequences keep.
    pub common: HashSet<Symbol>,
}

fn mixed(key: u64, part: u64) -> u64 {
    let product = u128::from(key ^ part) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d)
}

/// Visits each run of `lengths` codes with its key and its place.
fn runs(seed: u64, codes: &[u64], lengths: Range<usize>, mut visit: impl FnMut(u64, Range<usize>)) {
    for start in 0..codes.len() {
        let mut key = seed;
        for (length, &code) in (1..lengths.end).zip(&codes[start..]) {
            key = mixed(key, code);
            if length >= lengths.start {
                visit(key, start..start + length);
            }
        }
    }
}

/// Visits the runs of letters in a word, with places among its letters and the space on either side.
fn letter_runs(seed: u64, word: &str, letters: &mut Vec<u64>, visit: impl FnMut(u64, Range<usize>)) {
    letters.clear();
    letters.extend([' '].into_iter().chain(word.chars()).chain([' ']).map(u64::from));
    let length = LETTERS.min(letters.len());
    runs(seed, letters, length..length + 1, visit);
}

fn ending(word: &str) -> &str {
    &word[word.char_indices().nth_back(ENDING_LETTERS - 1).map_or(0, |(start, _)| start)..]
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Term | Self::Symbol => "word",
            Self::Pair => "pair",
            Self::Frame => "frame",
            Self::Sequence => "sequence",
            Self::Letters => "letters",
            Self::SentenceLength => "sentence",
            Self::Tags => "tags",
            Self::Chunks => "chunks",
            Self::Phrase => "phrase",
        }
    }

    /// The piece's words, from 0, at or just before a place that [`Finder::find`] gave.
    pub fn words_at(self, piece: &Piece, place: Range<usize>) -> Range<u32> {
        let words = |end: usize| piece.symbols[..end].iter().filter(|symbol| symbol.is_word()).count() as u32;
        match self {
            Self::SentenceLength => place.start as u32..place.start as u32 + 1,
            Self::Tags | Self::Chunks | Self::Phrase => {
                piece.syntax[place.start].word..piece.syntax[place.end - 1].word + 1
            }
            _ => words(place.start)..words(place.end),
        }
    }

    fn seed(self) -> u64 {
        mixed(self as u64, u64::MAX)
    }
}

impl Finder<'_> {
    /// Visits each use of a feature with its key and its place: among the piece's tagged tokens for
    /// syntax, its words for a sentence, and otherwise its symbols.
    pub fn find(&self, kind: Kind, piece: &Piece, mut visit: impl FnMut(u64, Range<usize>)) {
        let seed = kind.seed();
        let terms =
            piece.symbols.iter().enumerate().filter_map(|(at, symbol)| Some((at..at + 1, symbol.term()?)));
        let codes = || Vec::from_iter(piece.symbols.iter().map(|&symbol| self.code(kind, symbol)));
        let starts =
            || piece.syntax.iter().enumerate().filter_map(|(at, token)| Some((at, token.starts?.code())));
        let bounds = || Vec::from_iter(starts().map(|(at, _)| at).chain([piece.syntax.len()]));
        match kind {
            Kind::Term => terms.for_each(|(place, term)| visit(mixed(seed, term.into()), place)),
            Kind::Symbol => runs(seed, &codes(), 1..2, visit),
            Kind::Pair => runs(seed, &codes(), 2..3, visit),
            Kind::Frame | Kind::Sequence => runs(seed, &codes(), 1..4, visit),
            Kind::Letters => {
                let letters = &mut Vec::new();
                for (place, term) in terms {
                    letter_runs(seed, self.vocabulary.name(term), letters, |key, _| {
                        visit(key, place.clone())
                    });
                }
            }
            Kind::SentenceLength => piece.sentences.array_windows().for_each(|&[start, end]| {
                visit(mixed(seed, ((end - start - 1) / SENTENCE_BAND).into()), start as usize..end as usize)
            }),
            Kind::Tags => {
                runs(seed, &Vec::from_iter(piece.syntax.iter().map(|token| token.tag.code())), 1..4, visit)
            }
            Kind::Chunks => {
                let (bounds, labels) = (bounds(), Vec::from_iter(starts().map(|(_, label)| label)));
                runs(seed, &labels, 1..4, |key, place| visit(key, bounds[place.start]..bounds[place.end]));
            }
            Kind::Phrase => {
                for ((start, label), &end) in starts().zip(&bounds()[1..]) {
                    let tags = piece.syntax[start..end].iter().map(|token| token.tag.code());
                    if label != piece.syntax[start].tag.code() {
                        visit(tags.fold(mixed(seed, label), mixed), start..end);
                    }
                }
            }
        }
    }

    /// The feature that [`Finder::find`] gave with this key and place, in words.
    pub fn describe(&self, kind: Kind, piece: &Piece, key: u64, place: Range<usize>) -> String {
        let tagged = || piece.syntax[place.clone()].iter();
        let tags = || Vec::from_iter(tagged().map(|token| token.tag.name())).join(" ");
        let chunks = || Vec::from_iter(tagged().filter_map(|token| Some(token.starts?.name()))).join(" ");
        let term = || piece.symbols[place.start].term().map_or("", |term| self.vocabulary.name(term));
        match kind {
            Kind::Term => term().to_owned(),
            Kind::Letters => {
                let mut name = String::new();
                letter_runs(kind.seed(), term(), &mut Vec::new(), |own, run| {
                    if own == key {
                        name = format!("_{}_", term()).chars().take(run.end).skip(run.start).collect();
                    }
                });
                name
            }
            Kind::SentenceLength => {
                let least = (place.len() as u32 - 1) / SENTENCE_BAND * SENTENCE_BAND + 1;
                format!("{least} to {} words", least + SENTENCE_BAND - 1)
            }
            Kind::Tags => tags(),
            Kind::Chunks => chunks(),
            Kind::Phrase => format!("{} → {}", chunks(), tags()),
            Kind::Symbol | Kind::Pair | Kind::Frame | Kind::Sequence => {
                let name = |&symbol: &Symbol| match self.mask(kind, symbol) {
                    Some(ending) => ["*", "A*", "AA*", "9*"][symbol.shape() as usize].to_owned() + ending,
                    None => symbol.name(self.vocabulary),
                };
                Vec::from_iter(piece.symbols[place.clone()].iter().map(name)).join(" ")
            }
        }
    }

    /// What is left of a word besides its shape, if this kind of feature does not keep it whole.
    #[inline]
    fn mask(&self, kind: Kind, symbol: Symbol) -> Option<&str> {
        let masks = matches!(kind, Kind::Frame | Kind::Sequence);
        let term = symbol.term().filter(|_| masks && !self.common.contains(&symbol))?;
        Some(if kind == Kind::Sequence { ending(self.vocabulary.name(term)) } else { "" })
    }

    #[inline]
    fn code(&self, kind: Kind, symbol: Symbol) -> u64 {
        let masked =
            |ending: &str| ending.bytes().map(u64::from).fold(1 << 40 | u64::from(symbol.shape()), mixed);
        self.mask(kind, symbol).map_or(symbol.0.into(), masked)
    }
}
