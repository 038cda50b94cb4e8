//! An annotator's marks as layers of the index's own tokens, which they never move.

use lexburst_read::Annotations;
use lexburst_text::Token;

use crate::Layer;
use crate::shard::layout::CONTINUED;

/// Each layer's value for each of some neighbouring tokens of `text`. A token takes the mark of its first
/// letter or digit, so *don't* has the tag of *do*.
pub(super) fn layers<'a>(
    text: &'a str,
    tokens: &[Token],
    marks: &'a Annotations,
) -> [(Layer, Vec<&'a str>); 6] {
    let anchor =
        |token: &Token| token.start + text[token.range()].find(char::is_alphanumeric).unwrap_or(0) as u32;
    let anchors = Vec::from_iter(tokens.iter().map(anchor));
    let has_word = |from: u32, to: u32| {
        text.get(from as usize..to as usize).is_some_and(|part| part.contains(char::is_alphanumeric))
    };
    let layers = [
        (Layer::Lemma, &marks.lemma),
        (Layer::Upos, &marks.upos),
        (Layer::Xpos, &marks.xpos),
        (Layer::EntityKind, &marks.entity_kind),
        (Layer::Entity, &marks.entity),
        (Layer::Phrase, &marks.phrase),
    ];
    layers.map(|(layer, marks)| {
        let values = marks.at(&anchors).zip(tokens).map(|(mark, token)| {
            let Some((bytes, value)) = mark else { return "" };
            let starts_earlier = has_word(bytes.start, token.start);
            match layer {
                // The lemma of *e-mail* or of an address is not that of each of its pieces.
                Layer::Lemma if starts_earlier || has_word(token.end, bytes.end) => &text[token.range()],
                _ if layer.has_spans() && starts_earlier => CONTINUED,
                _ => value,
            }
        });
        (layer, values.collect())
    })
}
