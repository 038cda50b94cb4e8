//! Sentences, tokens, parts of speech, lemmas, chunks and named entities, for lexburst.
//!
//! ```
//! use lexburst_annotate::{Layers, Pipeline};
//!
//! let text = "Mary Smith didn't sell the old houses.";
//! let sentence = &Pipeline::english().annotate(text, Layers::ALL)[0];
//! let houses = &sentence.tokens[7];
//! assert_eq!((houses.upos, houses.xpos, &*houses.lemma), ("NOUN", "NNS", "house"));
//! let name = &sentence.entities[0];
//! assert_eq!((name.label, &text[sentence.bytes(name.tokens.clone())]), ("PER", "Mary Smith"));
//! ```
//!
//! [`Pipeline::annotate_pieces`] does the same for a text too long to hold as sentences.

mod concepts;
mod error;
mod evaluate;
mod facts;
mod features;
mod finder;
mod gold;
mod keys;
mod learner;
mod lemmas;
mod lexicon;
pub mod model_file;
mod names;
mod pieces;
mod pipeline;
mod segment;
mod senses;
mod sentence;
mod simd;
mod tagger;
mod training;
mod word;

pub use concepts::{Concept, People, noun_phrases};
pub use error::{Error, Result};
pub use evaluate::evaluate;
pub use facts::{Fact, Facts};
pub use finder::{Finder, Spans};
pub use gold::{Column, Gold};
pub use lexicon::Unlabelled;
pub use pieces::{Consumer, Piece, Place};
pub use pipeline::{Layers, Pipeline};
pub use segment::{Text, sentences};
pub use senses::{SenseExample, SenseModel, SenseTrial, Senses, WordNet};
pub use sentence::{NounPhrase, Sentence, Span, Token, iob};
pub use tagger::Tagger;
pub use training::Training;
