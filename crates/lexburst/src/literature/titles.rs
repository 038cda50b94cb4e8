//! The words of every title, end to end.

use lexburst_index::{Progress, Reader, View};
use lexburst_text::Breaks;
use rayon::prelude::*;

use crate::{Error, Result};

/// The word of a token that the view does not count.
pub(super) const NO_WORD: u32 = u32::MAX;

/// What parts a token from the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Joint {
    Space,
    Hyphen,
    /// No phrase crosses this.
    Break,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub word: u32,
    pub record: u32,
    pub joint: Joint,
}

pub(super) struct Titles {
    /// A token's index here is its *place*.
    pub tokens: Vec<Token>,
    /// The first place of each record, and the end of the last.
    starts: Vec<u32>,
    /// How many records have text that was not read.
    pub shortened: usize,
}

impl Titles {
    pub fn read(view: &View, whole: bool, progress: &dyn Progress) -> Result<Self> {
        progress.begin("Reading titles", Some(view.tokens()));
        let shares = view.shares().into_par_iter().map(|(records, length)| {
            let (mut reader, mut tokens) = (view.reader(), Vec::new());
            records.into_iter().try_for_each(|record| push_title(&mut reader, record, whole, &mut tokens))?;
            progress.step(length)?;
            Ok(tokens)
        });
        let tokens = shares.collect::<Result<Vec<_>>>()?.concat();
        if u32::try_from(tokens.len()).is_err() {
            return Err(Error::Unsuitable("the literatures have more than 4,000 million words".into()));
        }
        let mut starts = vec![0; view.documents() as usize + 1];
        tokens.iter().for_each(|token| starts[token.record as usize + 1] += 1);
        let shortened = (0..).zip(&starts[1..]).filter(|&(record, &read)| read < view.length(record)).count();
        (1..starts.len()).for_each(|record| starts[record] += starts[record - 1]);
        Ok(Self { tokens, starts, shortened })
    }

    pub fn of(&self, record: u32) -> &[Token] {
        &self.tokens[self.start(record) as usize..self.start(record + 1) as usize]
    }

    pub fn start(&self, record: u32) -> u32 {
        self.starts[record as usize]
    }

    #[inline]
    pub fn at(&self, place: u32) -> Token {
        self.tokens[place as usize]
    }

    /// The word at a place, if a phrase can go on to it.
    #[inline]
    pub fn joined(&self, place: u32) -> Option<u32> {
        let token = self.tokens.get(place as usize)?;
        (token.joint != Joint::Break && token.word != NO_WORD).then_some(token.word)
    }
}

fn push_title(reader: &mut Reader, record: u32, whole: bool, tokens: &mut Vec<Token>) -> Result<()> {
    let start = tokens.len();
    for (number, before) in reader.breaks(record)?.enumerate() {
        let is_new_paragraph = before.contains(Breaks::PARAGRAPH);
        if is_new_paragraph && number > 0 && !whole {
            break;
        }
        let is_break = number == 0 || is_new_paragraph || before.contains(Breaks::PUNCTUATION);
        tokens.push(Token {
            word: NO_WORD,
            record,
            joint: if is_break { Joint::Break } else { Joint::Space },
        });
    }
    let title = &mut tokens[start..];
    reader.occurrences(record, |found| {
        if let Some(token) = title.get_mut(found.position as usize - 1) {
            token.word = found.term;
        }
    })?;
    // Only the text tells a hyphen from other punctuation.
    if title.iter().skip(1).any(|token| token.joint == Joint::Break) {
        let passage = reader.passage(record, 1..=title.len() as u32)?;
        for (token, pair) in title[1..].iter_mut().zip(passage.tokens.windows(2)) {
            if matches!(&passage.text[pair[0].end..pair[1].start], "-" | "\u{2010}" | "\u{2011}" | "–") {
                token.joint = Joint::Hyphen;
            }
        }
    }
    Ok(())
}
