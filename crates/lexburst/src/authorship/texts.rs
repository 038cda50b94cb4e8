//! Documents as runs of words and marks, cut into pieces of a like size.

use std::collections::HashMap;
use std::sync::Mutex;

use lexburst_index::{Passage, Reader, View, Vocabulary};
use lexburst_text::Breaks;

use super::copies::sketch;
use super::syntax::{Parser, Tagged};
use crate::{Context, Result};

/// About how many words a piece of a long document has.
pub(super) const PIECE_WORDS: u32 = 1_000;

/// A term with its capitals, or a punctuation mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Symbol(pub u32);

impl Symbol {
    const MARK: u32 = 1 << 31;
    /// A word that the view does not count, which still takes up its place.
    pub const HIDDEN: Self = Self(Self::MARK - 4);

    /// 0 for small letters, 1 for a first capital, 2 for all capitals, 3 for a number.
    pub fn shape(self) -> u32 {
        self.0 & 3
    }

    pub fn is_word(self) -> bool {
        self.0 < Self::MARK
    }

    pub fn term(self) -> Option<u32> {
        (self.0 < Self::HIDDEN.0).then_some(self.0 >> 2)
    }

    fn word(term: u32, written: &str) -> Self {
        let mut letters = written.chars();
        let shape = match letters.next() {
            Some(first) if first.is_numeric() => 3,
            Some(first) if first.is_uppercase() => {
                1 + u32::from(letters.next().is_some_and(char::is_uppercase))
            }
            _ => 0,
        };
        Self(term << 2 | shape)
    }

    /// Much as it was written.
    pub fn name(self, vocabulary: &Vocabulary) -> String {
        let Some(name) = self.term().map(|term| vocabulary.name(term)) else {
            return char::from_u32(self.0 ^ Self::MARK).unwrap_or('_').into();
        };
        let (first, rest) = name.split_at(name.ceil_char_boundary(1));
        match self.shape() {
            1 => first.to_uppercase() + rest,
            2 => name.to_uppercase(),
            _ => name.to_owned(),
        }
    }
}

/// Adds the marks that lie between two words. Spacing and the cut of quotes and dashes are the typesetter's.
fn push_marks(between: &str, symbols: &mut Vec<Symbol>) {
    let mut characters = between.chars().peekable();
    while let Some(character) = characters.next() {
        let is_repeated = std::iter::from_fn(|| characters.next_if_eq(&character)).count() > 0;
        let mark = match character {
            _ if character.is_whitespace() => continue,
            '-' if is_repeated => '—',
            '.' if is_repeated => '…',
            '\'' | '`' if is_repeated => '"',
            '–' | '―' => '—',
            '‘' | '’' | '`' => '\'',
            '“' | '”' | '„' => '"',
            other => other,
        };
        symbols.push(Symbol(Symbol::MARK | u32::from(mark)));
    }
}

/// A short document, or a stretch of a long one.
#[cfg_attr(test, derive(Default))]
pub(super) struct Piece {
    pub document: u32,
    /// How many of the document's words come before it.
    pub before: u32,
    pub words: u32,
    pub symbols: Vec<Symbol>,
    /// What shows whether it repeats another text.
    pub sketch: Vec<u64>,
    /// Where sentences start, counted in words from 0; if wanted.
    pub sentences: Vec<u32>,
    /// Its tokens as the tagger cuts them; if wanted.
    pub syntax: Vec<Tagged>,
    /// The gap parameters of its terms, kept because every fold asks for them again.
    pub gap_fits: Mutex<HashMap<u32, [f32; 3]>>,
}

/// What is read besides words and marks.
#[derive(Clone, Copy)]
pub(super) struct Extras<'a> {
    pub sentences: bool,
    pub syntax: Option<&'a Parser>,
}

/// The pieces of each document. An empty one has none.
pub(super) fn read(view: &View, extras: Extras, context: &Context) -> Result<Vec<Vec<Piece>>> {
    context.progress.begin("Reading styles", Some(view.tokens()));
    Ok(view.map(context.progress, Vec::new, |terms, reader, document| {
        pieces(reader, document, view.length(document), extras, terms)
    })?)
}

fn pieces(
    reader: &mut Reader,
    document: u32,
    length: u32,
    extras: Extras,
    terms: &mut Vec<Option<u32>>,
) -> Result<Vec<Piece>, lexburst_index::Error> {
    terms.clear();
    terms.resize(length as usize, None);
    reader.occurrences(document, |found| terms[found.position as usize - 1] = Some(found.term))?;
    let breaks = if extras.sentences { Vec::from_iter(reader.breaks(document)?) } else { Vec::new() };
    let count = u64::from((length.saturating_add(PIECE_WORDS / 2) / PIECE_WORDS).max(length.min(1)));
    let cut = |piece: u64| (piece * u64::from(length) / count) as u32;
    let piece = |piece: u64| {
        let (before, end) = (cut(piece), cut(piece + 1));
        let (passage, words) = (reader.passage(document, before + 1..=end)?, before as usize..end as usize);
        let starts = (0..).zip(breaks.get(words.clone()).unwrap_or_default());
        Ok(Piece {
            document,
            before,
            words: end - before,
            symbols: symbols(&passage, &terms[words]),
            sketch: sketch(&passage),
            sentences: starts.filter(|(_, before)| is_full_stop(**before)).map(|(n, _)| n).collect(),
            syntax: extras.syntax.map(|parser| parser.tag(&passage)).unwrap_or_default(),
            gap_fits: Mutex::default(),
        })
    };
    (0..count).map(piece).collect()
}

/// A blank line starts a sentence too, but in double-spaced text that would measure the lines.
fn is_full_stop(before: Breaks) -> bool {
    before.contains(Breaks::SENTENCE) && before.contains(Breaks::PUNCTUATION)
}

fn symbols(Passage { text, tokens }: &Passage, terms: &[Option<u32>]) -> Vec<Symbol> {
    let (mut symbols, mut end) = (Vec::with_capacity(tokens.len() * 5 / 4), 0);
    for (token, term) in tokens.iter().zip(terms) {
        push_marks(&text[end..token.start], &mut symbols);
        symbols.push(term.map_or(Symbol::HIDDEN, |term| Symbol::word(term, &text[token.clone()])));
        end = token.end;
    }
    push_marks(&text[end..], &mut symbols);
    symbols
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typesetting_does_not_change_the_marks() {
        let [plain, typeset] = ["...\"\n -- '-", "…” — ‘-"].map(|between| {
            let mut symbols = Vec::new();
            push_marks(between, &mut symbols);
            String::from_iter(symbols.iter().map(|symbol| symbol.name(&Vocabulary::default())))
        });
        assert_eq!([plain, typeset], ["…\"—'-"; 2]);
    }
}
