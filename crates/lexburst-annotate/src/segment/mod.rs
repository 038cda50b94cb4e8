//! A text to sentences of tokens, in the manner of the English Web Treebank.

mod abbreviations;
mod sentences;
mod special;
mod words;

use std::ops::Range;

use lexburst_text::{Breaks, Tokenizer};

use crate::{Sentence, Token};

/// Cuts `text` into sentences and tokens. Every character is in exactly one token, but for white space and
/// invisible marks that belong to none.
///
/// # Panics
///
/// If `text` is longer than 2 GiB.
pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let mut stretches = Vec::new();
    Tokenizer::Whitespace.tokenize(text, 0..text.len(), &mut stretches);
    let mut splitter = sentences::Splitter::default();
    let mut tokens = Vec::new();
    let mut before = None;
    for stretch in stretches {
        words::cut(&text[stretch.range()], stretch.start as usize, &mut tokens);
        before = Some(before.unwrap_or(Breaks::NONE) | stretch.before);
        for at in 0..tokens.len() {
            splitter.push(&tokens[at..], before.take());
        }
        tokens.clear();
    }
    splitter.finish()
}

/// The sentences of a text whose tokens are given, with a line end before each sentence and two
/// before each paragraph.
pub fn given_sentences<'a>(text: &'a str, tokens: &[Range<u32>]) -> Vec<Sentence<'a>> {
    let mut splitter = sentences::Splitter::default();
    let mut end = 0;
    for token in tokens {
        let start = token.start as usize;
        let before = match text[end..start].matches('\n').count() {
            0 => Breaks::NONE,
            1 => Breaks::SENTENCE,
            _ => Breaks::ALL,
        };
        end = token.end as usize;
        splitter.push_after(Token::new(&text[start..end], start), before);
    }
    splitter.finish()
}

/// Whether `word`, in any case, is in `list`, which is in lower case and parted by spaces.
pub(crate) fn is_listed(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|entry| entry.eq_ignore_ascii_case(word.as_bytes()))
}
