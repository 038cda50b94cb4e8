//! A text to sentences of tokens, in the manner of the English Web Treebank.

mod abbreviations;
mod sentences;
mod special;
mod words;

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashSet;
use lexburst_text::{Breaks, Tokenizer};

use self::sentences::Splitter;
use crate::{Sentence, Token};

/// Text is tokenised in runs of about this many bytes.
const RUN_BYTES: usize = 1 << 15;

/// A text, and perhaps the tokens that it came cut into.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    /// All of it. It is at most 2 GiB long.
    pub written: &'a str,
    /// Its tokens, if they are given. A line end then comes before each sentence, and two before each paragraph.
    pub given: Option<&'a [Range<u32>]>,
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(written: &'a str) -> Self {
        Self { written, given: None }
    }
}

impl<'a> Text<'a> {
    /// Its sentences, each cut when it is asked for. Unless the tokens are given, every character is in exactly
    /// one, but for white space and invisible marks that belong to none.
    pub fn sentences(self) -> impl Iterator<Item = Sentence<'a>> {
        self.sentences_in(0..self.written.len(), true)
    }

    /// The sentences in a stretch that begins and ends where a sentence has ended before white space.
    pub(crate) fn sentences_in(
        self,
        bytes: Range<usize>,
        starts_paragraph: bool,
    ) -> impl Iterator<Item = Sentence<'a>> {
        let (part, offset) = (&self.written[bytes.clone()], bytes.start);
        let mut splitter = Splitter::new(starts_paragraph);
        let (mut stretches, mut tokens, mut before, mut end) = (Vec::new(), Vec::new(), None, offset);
        Tokenizer::Whitespace.pieces(part, RUN_BYTES).flat_map(move |run| {
            let run = offset + run.start..offset + run.end;
            let is_last = run.end == bytes.end;
            if let Some(given) = self.given {
                let [from, to] = [run.start, run.end]
                    .map(|byte| given.partition_point(|token| (token.start as usize) < byte));
                for token in &given[from..to] {
                    let start = token.start as usize;
                    let before = match self.written[end..start].matches('\n').count() {
                        0 => Breaks::NONE,
                        1 => Breaks::SENTENCE,
                        _ => Breaks::ALL,
                    };
                    end = token.end as usize;
                    splitter.push_after(Token::new(&self.written[start..end], start), before);
                }
            } else {
                Tokenizer::Whitespace.tokenize(self.written, run, &mut stretches);
                for stretch in stretches.drain(..) {
                    words::cut(&self.written[stretch.range()], stretch.start as usize, &mut tokens);
                    before = Some(before.unwrap_or(Breaks::NONE) | stretch.before);
                    for at in 0..tokens.len() {
                        splitter.push(&tokens[at..], before.take());
                    }
                    tokens.clear();
                }
            }
            splitter.take(is_last)
        })
    }
}

/// All the [sentences](Text::sentences) of a plain text.
pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    Text::from(text).sentences().collect()
}

/// Whether `word`, in any case, is in `list`, which is in lower case and parted by spaces.
pub(crate) fn is_listed(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|entry| entry.eq_ignore_ascii_case(word.as_bytes()))
}

/// A list as [`is_listed`] takes it, for one that is long or is asked of every word.
pub(crate) struct WordSet(&'static str, OnceLock<HashSet<&'static [u8]>>);

impl WordSet {
    pub(crate) const fn new(list: &'static str) -> Self {
        Self(list, OnceLock::new())
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        let mut room = [0; 32];
        let Some(lower) = room.get_mut(..word.len()) else { return false };
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        self.1.get_or_init(|| self.0.split(' ').map(str::as_bytes).collect()).contains(&*lower)
    }
}
