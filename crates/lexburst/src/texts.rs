//! The documents of a corpus as texts to annotate.

use std::ops::Range;

use lexburst_annotate::Text;
use lexburst_index::{Parts, Reader, Selection, TermRules, View};
use lexburst_text::Tokenizer;

use crate::{Context, Corpus, CorpusOptions, Result, Source};

/// A long document is read so many tokens at a time, as a passage takes several times the room of its text.
const PASSAGE_TOKENS: u32 = 1 << 16;

/// A view of documents that is good for their text alone.
pub(crate) fn view(
    sources: &[Source],
    options: &CorpusOptions,
    selection: &Selection,
    context: &Context,
) -> Result<View> {
    options.check_used(sources, context)?;
    let rules = TermRules { no_terms: true, ..TermRules::default() };
    Corpus::open_parts(sources, options, Parts::ALL, context)?.view(selection, &rules, context)
}

/// A document's text, and its tokens if it came cut into them.
pub(crate) struct Written(String, Option<Vec<Range<u32>>>);

impl Written {
    pub fn read(view: &View, reader: &mut Reader, document: u32) -> Result<Self, lexburst_index::Error> {
        let may_be_given = view.index().came_in_tokens() || view.index().tokenizer() == Tokenizer::Whitespace;
        let (mut text, mut tokens) = (String::new(), Vec::new());
        for before in (0..view.length(document).max(1)).step_by(PASSAGE_TOKENS as usize) {
            let is_last = view.length(document) - before <= PASSAGE_TOKENS;
            let passage = reader
                .passage(document, before + 1..=if is_last { u32::MAX } else { before + PASSAGE_TOKENS })?;
            if may_be_given {
                let place = |byte| (text.len() + byte) as u32;
                tokens.extend(passage.tokens.iter().map(|token| place(token.start)..place(token.end)));
            }
            text.push_str(&passage.text);
        }
        // Beside tokenised files there may be plain ones, whose punctuation lies between their tokens.
        let ends = [0].into_iter().chain(tokens.iter().map(|token| token.end as usize));
        let mut gaps = ends.zip(tokens.iter().map(|token| token.start as usize).chain([text.len()]));
        let is_given = may_be_given && gaps.all(|(end, start)| text[end..start].trim().is_empty());
        Ok(Self(text, is_given.then_some(tokens)))
    }

    pub fn text(&self) -> Text<'_> {
        Text { written: &self.0, given: self.1.as_deref() }
    }
}

/// What `visit` makes of each document, in order and on all cores.
pub(crate) fn map<T: Send>(
    view: &View,
    context: &Context,
    visit: impl Fn(Text) -> Result<T, lexburst_index::Error> + Sync,
) -> Result<Vec<T>> {
    Ok(view.map(
        context.progress,
        || (),
        |(), reader, document| visit(Written::read(view, reader, document)?.text()),
    )?)
}
