//! The three ways to cut a text into tokens.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::class::Class;
use crate::{Breaks, scan, unspaced};

/// A way to cut text into tokens.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tokenizer {
    /// Unicode words and numbers, in any script
    #[default]
    Words,
    /// Runs of letters and their marks
    Letters,
    /// Whatever lies between white space, for text that is already split
    Whitespace,
}

/// A token's place in its text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Token {
    /// The offset of its first byte.
    pub start: u32,
    /// The offset just past its last byte.
    pub end: u32,
    /// What parts it from the token before.
    pub before: Breaks,
}

impl Token {
    /// The token's bytes in its text.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Tokenizer {
    /// Appends the tokens in `range`, which is the whole of `text` or one of its
    /// [`pieces`](Self::pieces). Their offsets count from the start of `text`.
    ///
    /// # Panics
    ///
    /// If `text` is longer than 2 GiB.
    pub fn tokenize(self, text: &str, range: Range<usize>, tokens: &mut Vec<Token>) {
        assert!(text.len() <= 1 << 31, "a text of {} bytes is too long to tokenize", text.len());
        scan::scan(self, text, range, tokens);
    }

    /// Divides `text` into ranges of about `size` bytes that, tokenized apart, give exactly the
    /// tokens and breaks of the whole. A range runs on to the end of a token; an empty text has none.
    pub fn pieces(self, text: &str, size: usize) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let piece =
                start..self.token_end(text, start, text.ceil_char_boundary(start.saturating_add(size)));
            start = piece.end;
            (!piece.is_empty()).then_some(piece)
        })
    }

    /// The tokens of `text`, as written.
    pub fn words(self, text: &str) -> impl Iterator<Item = &str> {
        let mut tokens = Vec::new();
        self.tokenize(text, 0..text.len(), &mut tokens);
        tokens.into_iter().map(|token| &text[token.range()])
    }

    /// The end of a token soon after byte `target` of the piece that begins at `piece`, or else
    /// of the text. Cutting there keeps a gap, and so its breaks, with the token after it.
    fn token_end(self, text: &str, piece: usize, target: usize) -> usize {
        let mut in_token = false;
        for (i, c) in text[target..].char_indices() {
            let (at, class) = (target + i, Class::of(c));
            if self == Self::Words && class.needs_segmenter() {
                return unspaced::stretch_end_after(text, piece, at);
            }
            let included = self.includes(text, at, c, class, in_token);
            if in_token && !included {
                return at;
            }
            in_token = included;
        }
        text.len()
    }
}

impl fmt::Display for Tokenizer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Words => "words",
            Self::Letters => "letters",
            Self::Whitespace => "whitespace",
        })
    }
}
