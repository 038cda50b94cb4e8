//! A text of any length, a few pieces at a time, with the result that the whole would give.
//!
//! Sentences help one another with capitals and with names, so a long text is read several times: for where to
//! cut it, for its capitals, for its names, and for the result. Only the last two run the models, and the tags and
//! entities are kept from one to the other, in a few bytes a token.

use std::ops::Range;

use rayon::prelude::*;

use crate::names::{self, Known};
use crate::pipeline::Workspace;
use crate::word::Casing;
use crate::{Layers, Pipeline, Sentence, Span, Spans, Text};

/// A text of no more bytes is one piece, and is read once.
const SHORT_BYTES: usize = 1 << 19;
/// A piece ends at the first sentence that it can after so many tokens.
const PIECE_TOKENS: usize = 1 << 13;
/// So many pieces for each thread are in memory at once.
const PIECES_AT_ONCE: usize = 8;

/// Some neighbouring sentences of a text. White space parts them from any others.
pub struct Piece<'a> {
    /// The whole text.
    pub text: Text<'a>,
    /// Where the piece lies in it.
    pub place: Place,
    /// Its sentences.
    pub sentences: Vec<Sentence<'a>>,
    beside: [Option<Place>; 2],
}

/// Where a [`Piece`] lies in its text.
#[derive(Clone, Debug)]
pub struct Place {
    /// Its bytes.
    pub bytes: Range<usize>,
    /// How many characters come before it.
    pub characters_before: usize,
    /// How many sentences come before it.
    pub sentences_before: usize,
    starts_paragraph: bool,
}

impl Place {
    fn whole(text: Text) -> Self {
        Self {
            bytes: 0..text.written.len(),
            characters_before: 0,
            sentences_before: 0,
            starts_paragraph: true,
        }
    }

    fn sentences<'a>(&self, text: Text<'a>) -> impl Iterator<Item = Sentence<'a>> + use<'a> {
        text.sentences_in(self.bytes.clone(), self.starts_paragraph)
    }
}

impl<'a> Piece<'a> {
    /// The tokens of the piece before, and of the one after.
    pub(crate) fn neighbours(&self) -> [Vec<&'a str>; 2] {
        self.beside.each_ref().map(|place| {
            let sentences = place.iter().flat_map(|place| place.sentences(self.text));
            sentences.flat_map(|sentence| sentence.tokens).map(|token| token.form).collect()
        })
    }
}

/// What the search for names leaves of a piece.
#[derive(Default)]
struct Labelled<'a> {
    /// The tagger's label for each token.
    labels: Vec<u16>,
    /// The entities of each sentence.
    entities: Vec<Vec<Span<'a>>>,
}

/// What to do with the pieces of a text.
pub struct Consumer<'c, Make, T, E> {
    /// Makes something of a piece, on any thread.
    pub make: Make,
    /// Takes what was made, in the order of the text.
    pub take: &'c mut dyn FnMut(T) -> Result<(), E>,
    /// Hears that a further share of the work is done, and may stop it.
    pub advance: &'c dyn Fn(f64) -> Result<(), E>,
}

impl Pipeline {
    /// Annotates a text on all cores, as [`Pipeline::annotate_sentences`] would, without ever holding all of it.
    pub fn annotate_pieces<'a, T: Send, E>(
        &'a self,
        text: Text<'a>,
        layers: Layers,
        consumer: Consumer<impl Fn(Piece<'a>) -> T + Sync, T, E>,
    ) -> Result<(), E> {
        if text.written.len() > SHORT_BYTES {
            return self.annotate_long(text, layers, PIECE_TOKENS, consumer);
        }
        let mut sentences = Vec::from_iter(text.sentences());
        self.annotate_sentences(&mut sentences, layers);
        (consumer.take)((consumer.make)(Piece {
            text,
            place: Place::whole(text),
            sentences,
            beside: [None, None],
        }))?;
        (consumer.advance)(1.0)
    }

    fn annotate_long<'a, T: Send, E>(
        &'a self,
        text: Text<'a>,
        layers: Layers,
        piece_tokens: usize,
        Consumer { make, take, advance }: Consumer<impl Fn(Piece<'a>) -> T + Sync, T, E>,
    ) -> Result<(), E> {
        let (places, mut casing) = cut(text, piece_tokens);
        let asked = casing.clone();
        in_order(
            places.len(),
            |at| asked.answers(places[at].sentences(text)),
            |answers| {
                casing.learn(answers);
                advance(0.0)
            },
        )?;

        let mends_names = self.mends_names(layers);
        let step = if mends_names { 0.5 } else { 1.0 } / places.len() as f64;
        let (mut known, mut labelled) = (Known::default(), Vec::new());
        if mends_names {
            in_order(
                places.len(),
                |at| self.find_names(places[at].sentences(text), layers, &casing),
                |(own, kept)| {
                    known.append(own);
                    labelled.push(kept);
                    advance(step)
                },
            )?;
        }

        let annotate = |at: usize| {
            let mut sentences = Vec::from_iter(places[at].sentences(text));
            if mends_names {
                self.complete(&mut sentences, &labelled[at], layers, &casing, &known);
                if let Some(last) = sentences.last_mut().filter(|_| at + 1 == places.len()) {
                    names::mend_signature(last);
                }
            } else {
                let work = &mut Workspace::default();
                sentences
                    .iter_mut()
                    .for_each(|sentence| _ = self.annotate_alone(sentence, layers, &casing, work));
            }
            let beside = [at.wrapping_sub(1), at + 1].map(|other| places.get(other).cloned());
            make(Piece { text, place: places[at].clone(), sentences, beside })
        };
        in_order(places.len(), annotate, |made| take(made).and_then(|()| advance(step)))
    }

    fn find_names<'a>(
        &'a self,
        sentences: impl Iterator<Item = Sentence<'a>>,
        layers: Layers,
        casing: &Casing,
    ) -> (Known<'a>, Labelled<'a>) {
        let (mut known, mut kept, work) = (Known::default(), Labelled::default(), &mut Workspace::default());
        for mut sentence in sentences {
            let hints = self.annotate_alone(
                &mut sentence,
                Layers { lemmas: false, chunks: false, ..layers },
                casing,
                work,
            );
            known.learn(&sentence, &hints.unwrap_or_default());
            kept.labels.extend(&work.labels);
            kept.entities.push(sentence.entities.to_vec());
        }
        (known, kept)
    }

    /// Adds the other layers to what [`Pipeline::find_names`] kept, and the names that the whole text shows.
    fn complete<'a>(
        &'a self,
        sentences: &mut [Sentence<'a>],
        kept: &Labelled<'a>,
        layers: Layers,
        casing: &Casing,
        known: &Known<'a>,
    ) {
        let (mut labels, work) = (kept.labels.iter(), &mut Workspace::default());
        for (sentence, entities) in sentences.iter_mut().zip(&kept.entities) {
            casing.read(sentence, &mut work.words);
            work.labels.clear();
            work.labels.extend(labels.by_ref().take(sentence.tokens.len()));
            self.annotate_labelled(sentence, Layers { entities: false, ..layers }, work);
            sentence.entities.clone_from(entities);
            known.spread(
                sentence,
                &names::hints(sentence, &work.words, self.finder(Spans::Entities).lexicon()),
            );
        }
    }
}

/// The places of the pieces, and the words whose case the text's capitals hide.
fn cut(text: Text, piece_tokens: usize) -> (Vec<Place>, Casing) {
    let (mut places, mut casing) = (Vec::new(), Casing::default());
    let (mut open, mut tokens, mut start) = (Place::whole(text), 0, 0);
    for (sentences_before, sentence) in text.sentences().enumerate() {
        if tokens >= piece_tokens && text.written[start..].starts_with([' ', '\n']) {
            let next = Place {
                bytes: start..open.bytes.end,
                characters_before: open.characters_before
                    + text.written[open.bytes.start..start].chars().count(),
                sentences_before,
                starts_paragraph: sentence.starts_paragraph,
            };
            (open.bytes.end, tokens) = (start, 0);
            places.push(std::mem::replace(&mut open, next));
        }
        tokens += sentence.tokens.len();
        start = sentence.bytes(0..sentence.tokens.len()).end;
        casing.ask(&sentence);
    }
    places.push(open);
    (places, casing)
}

/// Gives `take` what `make` gives for each number below `count`, a few at a time.
fn in_order<T: Send, E>(
    count: usize,
    make: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let wave = PIECES_AT_ONCE * rayon::current_num_threads();
    (0..count).step_by(wave).try_for_each(|first| {
        let made: Vec<T> = (first..count.min(first + wave)).into_par_iter().map(&make).collect();
        made.into_iter().try_for_each(&mut take)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[rustfmt::skip]
    const PARTS: [&str; 21] = [
        "Scott", "Instruments", "Corp", "said", "Mary Gates", "Gates", "the", "apple", "Apple", "rose.", "It", "Mr.",
        "\n\nAPPLE GATES RISE\n\n", "\n", "\n\n", "\n   ", "naïve?", "\"", "好。好", "\u{200e}", "Reuter",
    ];

    proptest! {
        #[test]
        fn pieces_give_what_the_whole_does(
            parts in prop::collection::vec(prop::sample::select(&PARTS[..]), 0..120),
            piece_tokens in 1..30usize,
            (is_given, entities) in any::<(bool, bool)>(),
        ) {
            let written = parts.join(" ");
            let tokens = crate::sentences(&written).into_iter().flat_map(|sentence| sentence.tokens);
            let tokens = Vec::from_iter(tokens.map(|token| token.start as u32..token.end() as u32));
            let text = Text { written: &written, given: is_given.then_some(&tokens[..]) };
            let (pipeline, layers) = (Pipeline::english(), Layers { entities, ..Layers::ALL });
            let (mut whole, mut joined) = (Vec::from_iter(text.sentences()), Vec::new());
            pipeline.annotate_sentences(&mut whole, layers);

            let take = &mut |(place, sentences): (Place, _)| {
                prop_assert_eq!(place.sentences_before, joined.len());
                prop_assert_eq!(place.characters_before, written[..place.bytes.start].chars().count());
                joined.extend::<Vec<_>>(sentences);
                Ok(())
            };
            let consumer = Consumer { make: piece_parts, take, advance: &|_| Ok(()) };
            pipeline.annotate_long(text, layers, piece_tokens, consumer)?;
            prop_assert_eq!(joined, whole);
        }
    }

    fn piece_parts(piece: Piece) -> (Place, Vec<Sentence>) {
        (piece.place, piece.sentences)
    }
}
