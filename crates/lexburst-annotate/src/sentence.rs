//! What annotation yields: sentences of tokens, and spans over them.

use std::borrow::Cow;
use std::ops::Range;

/// A word or a punctuation mark, as a treebank would cut it. What is not known of it is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Token<'a> {
    /// The token as written.
    pub form: &'a str,
    /// The offset of its first byte in the text.
    pub start: usize,
    /// Its universal part of speech, such as `NOUN`.
    pub upos: &'a str,
    /// Its tag in the treebank's own scheme, such as `NNS`.
    pub xpos: &'a str,
    /// Its dictionary form.
    pub lemma: Cow<'a, str>,
    /// Which of its senses is meant.
    pub sense: String,
}

impl<'a> Token<'a> {
    /// A token of which nothing is known but its place.
    pub fn new(form: &'a str, start: usize) -> Self {
        Self { form, start, ..Self::default() }
    }

    /// The offset just past its last byte.
    pub fn end(&self) -> usize {
        self.start + self.form.len()
    }

    pub(crate) fn is_capitalised(&self) -> bool {
        self.form.starts_with(char::is_uppercase)
    }
}

/// A chunk or a named entity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span<'a> {
    /// Its kind, such as `NP` or `PER`.
    pub label: &'a str,
    /// Its tokens, by their places in the sentence. There is at least one.
    pub tokens: Range<usize>,
}

/// The three parts of a noun phrase, by their places in the sentence. Together they are all of it, but for
/// any quotation mark after the determiner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NounPhrase {
    /// Articles, demonstratives and possessives; often none.
    pub determiner: Range<usize>,
    /// What stands between the determiner and the head; often nothing.
    pub modifiers: Range<usize>,
    /// The last noun, or the whole of a name, with anything after it.
    pub head: Range<usize>,
}

/// A sentence, with whatever layers have been asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence<'a> {
    /// Its tokens, of which there is at least one.
    pub tokens: Vec<Token<'a>>,
    /// Its chunks, in order. They do not overlap.
    pub chunks: Vec<Span<'a>>,
    /// Its named entities, in order. They do not overlap.
    pub entities: Vec<Span<'a>>,
    /// Whether it is the first of a paragraph.
    pub starts_paragraph: bool,
}

impl Sentence<'_> {
    /// Where some of its tokens, at least one, lie in the text.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end()
    }

    /// Some of its tokens as written, with a single space wherever the text has any.
    pub fn text(&self, tokens: Range<usize>) -> String {
        let mut text = String::new();
        for at in tokens.clone() {
            text.push_str(self.tokens[at].form);
            if at + 1 < tokens.end && !self.is_joined(at) {
                text.push(' ');
            }
        }
        text
    }

    /// Whether the token after the one at `at` follows it without a space.
    pub fn is_joined(&self, at: usize) -> bool {
        self.tokens.get(at + 1).is_some_and(|next| next.start == self.tokens[at].end())
    }

    /// Whether it is written wholly in capitals, as a headline may be.
    pub fn is_in_capitals(&self) -> bool {
        let forms = || self.tokens.iter().map(|token| token.form);
        !forms().any(|form| form.contains(char::is_lowercase))
            && forms().filter(|form| form.chars().filter(|c| c.is_uppercase()).count() > 1).count() > 1
    }

    /// The `NP` chunks, each cut into its parts.
    pub fn noun_phrases(&self) -> impl Iterator<Item = NounPhrase> {
        self.chunks.iter().filter(|chunk| chunk.label == "NP").map(|chunk| self.parts(chunk.tokens.clone()))
    }

    fn parts(&self, Range { start, end }: Range<usize>) -> NounPhrase {
        let is = |at: usize, tags: &[&str]| {
            tags.contains(&self.tokens[at].upos) || tags.contains(&self.tokens[at].xpos)
        };
        let is_name = |at: usize| is(at, &["PROPN", "NNP", "NNPS"]);
        let is_noun = |&at: &usize| is_name(at) || is(at, &["NOUN", "NN", "NNS"]);
        let mut head = (start..end).rev().find(is_noun).unwrap_or(end - 1);
        while head > start && is_name(head) {
            if is_name(head - 1) {
                head -= 1;
            } else if head > start + 1 && self.tokens[head - 1].form == "-" && is_name(head - 2) {
                head -= 2;
            } else {
                break;
            }
        }
        let determines = |at| is(at, &["DET", "PRON", "DT", "PDT", "WDT", "PRP$", "WP$", "POS"]);
        let determiner = start..(start..head).find(|&at| !determines(at)).unwrap_or(head);
        let modifiers = (determiner.end..head).find(|&at| !is(at, &["PUNCT", "``"])).unwrap_or(head)..head;
        NounPhrase { determiner, modifiers, head: head..end }
    }
}

/// For each of `length` tokens, `B` or `I` and the label of the span that it begins or is inside.
pub fn iob<'a>(spans: &[Span<'a>], length: usize) -> Vec<Option<(char, &'a str)>> {
    let mut marks = vec![None; length];
    for span in spans {
        marks[span.tokens.clone()].fill(Some(('I', span.label)));
        marks[span.tokens.start] = Some(('B', span.label));
    }
    marks
}

/// The spans that marks such as `B`, `I`, `E` and `S` (or `L` and `U`) stand for. An `I` that has
/// nothing to continue begins a span, as in the oldest of these schemes.
pub(crate) fn spans_of<'a>(marks: impl Iterator<Item = Option<(char, &'a str)>>) -> Vec<Span<'a>> {
    let mut spans: Vec<Span> = Vec::new();
    let mut is_open = false;
    for (at, mark) in marks.enumerate() {
        match (mark, spans.last_mut()) {
            (None, _) => {}
            (Some(('I' | 'E' | 'L', label)), Some(last)) if is_open && last.label == label => {
                last.tokens.end += 1;
            }
            (Some((_, label)), _) => spans.push(Span { label, tokens: at..at + 1 }),
        }
        is_open = matches!(mark, Some(('B' | 'I', _)));
    }
    spans
}
