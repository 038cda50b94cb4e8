//! Where each token stands: in its text, and in the spans of its sentence.

use std::ops::Range;

use lexburst_annotate::{Piece, iob};

/// `B` or `I`, and the kind of the span that a token begins or is inside.
pub(super) type Mark<'a> = Option<(char, &'a str)>;

pub(super) struct Place<'a> {
    /// In characters from the start of the text.
    pub(super) characters: Range<usize>,
    pub(super) chunk: Mark<'a>,
    /// Its part in a noun phrase, or nothing.
    pub(super) part: &'static str,
    pub(super) entity: Mark<'a>,
}

/// The places of each sentence's tokens.
pub(super) fn places<'s, 'a>(piece: &'s Piece<'a>) -> impl Iterator<Item = Vec<Place<'a>>> + 's {
    let (text, place) = (piece.text.written, &piece.place);
    let (is_ascii, mut byte, mut character) =
        (text[place.bytes.clone()].is_ascii(), place.bytes.start, place.characters_before);
    let mut reach = move |next: usize| {
        character += if is_ascii { next - byte } else { text[byte..next].chars().count() };
        byte = next;
        character
    };
    piece.sentences.iter().map(move |sentence| {
        let [chunks, entities] =
            [&sentence.chunks, &sentence.entities].map(|spans| iob(spans, sentence.tokens.len()));
        let mut places: Vec<Place> = (sentence.tokens.iter().zip(chunks).zip(entities))
            .map(|((token, chunk), entity)| Place {
                characters: reach(token.start)..reach(token.end()),
                chunk,
                part: "",
                entity,
            })
            .collect();
        for phrase in sentence.noun_phrases() {
            for (tokens, part) in
                [(phrase.determiner, "DET"), (phrase.modifiers, "MOD"), (phrase.head, "HEAD")]
            {
                places[tokens].iter_mut().for_each(|place| place.part = part);
            }
        }
        places
    })
}
