//! The documents of a corpus as sentences of treebank tokens.

use lexburst_annotate::{Sentence, given_sentences, sentences};
use lexburst_index::{Parts, Selection, TermRules, View};
use lexburst_text::Tokenizer;

use crate::{Context, Corpus, CorpusOptions, Result, Source};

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

/// What `visit` makes of each document's number, text and sentences, in order and on all cores. A
/// document that came cut into tokens keeps them, and has a sentence on each line.
pub(crate) fn map<T: Send>(
    view: &View,
    context: &Context,
    visit: impl for<'a> Fn(u32, &'a str, Vec<Sentence<'a>>) -> T + Sync,
) -> Result<Vec<T>> {
    let may_be_given = view.index().came_in_tokens() || view.index().tokenizer() == Tokenizer::Whitespace;
    Ok(view.map(
        context.progress,
        || (),
        |(), reader, document| {
            let passage = reader.passage(document, 1..=u32::MAX)?;
            let (text, tokens) = (&passage.text, &passage.tokens);
            // Beside tokenised files there may be plain ones, whose punctuation lies between their tokens.
            let ends = [0].into_iter().chain(tokens.iter().map(|token| token.end));
            let mut gaps = ends.zip(tokens.iter().map(|token| token.start).chain([text.len()]));
            let is_given = may_be_given && gaps.all(|(end, start)| text[end..start].trim().is_empty());
            let sentences = if is_given {
                given_sentences(
                    text,
                    &tokens.iter().map(|token| token.start as u32..token.end as u32).collect::<Vec<_>>(),
                )
            } else {
                sentences(text)
            };
            Ok(visit(document, text, sentences))
        },
    )?)
}
