//! One chunk of documents to the bytes and numbers that a shard stores.

use std::collections::BTreeMap;
use std::io;

use lexburst_read::{Annotations, Tokenised};
use lexburst_text::{Token, Tokenizer};

use super::admit::Chunk;
use super::dictionary::{BATCH, Dictionary, Sought};
use super::fields::Fields;
use super::shortcuts::Shortcuts;
use super::{Dictionaries, given, marked};
use crate::Layer;
use crate::file::{Compressed, Compressor};
use crate::shard::layout::{self, ANNOTATIONS, CHECKPOINT_TOKENS, Checkpoint, DocumentRecord, FORM, Parts};
use crate::shard::skeleton;

/// A chunk ready to be written. Its places count from the start of the chunk.
#[derive(Default)]
pub(super) struct Encoded {
    pub layers: BTreeMap<String, EncodedLayer>,
    pub breaks: Vec<u32>,
    pub documents: Vec<DocumentRecord>,
    pub checkpoints: Vec<Checkpoint>,
    pub end: Checkpoint,
    pub given_tokens: u64,
    /// The names of its fields, in order of first use.
    pub fields: Vec<String>,
    /// Parts of compressed sections, by the section's name.
    pub compressed: Vec<(String, Compressed)>,
}

/// The tokens of a chunk in one layer.
#[derive(Default)]
pub(super) struct EncodedLayer {
    ids: Vec<u32>,
    /// Entries that the shard's dictionary lacked, the tokens that have them, and their final numbers.
    new_entries: Dictionary,
    new_tokens: Vec<u32>,
    new_numbers: Vec<u32>,
}

/// The tokens of a chunk that the shortcuts did not find, which wait to be looked up many at a time.
#[derive(Default)]
struct Missed<'a> {
    tokens: Vec<usize>,
    sought: Vec<Sought<'a>>,
}

impl EncodedLayer {
    fn push(&mut self, known: &Dictionary, entry: &str) {
        self.ids.push(0);
        self.look_up(self.ids.len() - 1, known, &known.seek(entry, 0..entry.len()));
    }

    /// Guesses all the tokens first and notes the wrong guesses after, so that neither loop waits on a
    /// branch that it cannot foresee.
    fn extend<'a>(
        &mut self,
        known: &Dictionary,
        shortcuts: &Shortcuts,
        text: &'a str,
        tokens: &[Token],
        missed: &mut Missed<'a>,
    ) {
        for tokens in tokens.chunks(u64::BITS as usize) {
            let (first, mut wrong) = (self.ids.len(), 0u64);
            self.ids.resize(first + tokens.len(), 0);
            for (place, (token, id)) in tokens.iter().zip(&mut self.ids[first..]).enumerate() {
                let is_right;
                (*id, is_right) = shortcuts.guess(text, token.range());
                wrong |= u64::from(!is_right) << place;
            }
            while wrong != 0 {
                let place = wrong.trailing_zeros() as usize;
                missed.tokens.push(first + place);
                missed.sought.push(known.seek(text, tokens[place].range()));
                wrong &= wrong - 1;
            }
            if missed.tokens.len() >= BATCH {
                self.mend(known, missed);
            }
        }
    }

    fn mend(&mut self, known: &Dictionary, missed: &mut Missed) {
        known.prefetch(&missed.sought);
        for (token, sought) in missed.tokens.drain(..).zip(missed.sought.drain(..)) {
            self.look_up(token, known, &sought);
        }
    }

    #[inline(always)]
    fn look_up(&mut self, token: usize, known: &Dictionary, sought: &Sought) {
        self.ids[token] = known.find(sought).unwrap_or_else(|_| {
            self.new_tokens.push(token as u32);
            self.new_entries.add(sought)
        });
    }

    /// Each token's number in the shard's dictionary.
    pub fn into_ids(mut self) -> Vec<u32> {
        for token in self.new_tokens {
            let id = &mut self.ids[token as usize];
            *id = self.new_numbers[*id as usize];
        }
        self.ids
    }
}

impl Encoded {
    /// Adds the layers of the next document.
    fn add_annotations(&mut self, given: &Tokenised, dictionaries: &Dictionaries) {
        self.given_tokens += given.spans.len() as u64;
        for (name, values) in ANNOTATIONS.map(Layer::name).into_iter().zip(given.layers()) {
            let Some(values) = values else { continue };
            let (layer, known) = (self.layers.entry(name.to_owned()).or_default(), &dictionaries[name]);
            layer.ids.resize(self.end.token as usize, 0);
            values.for_each(|value| layer.push(known, value));
        }
    }

    /// Adds the layers of the next tokens, but for those that their format gave.
    fn add_marks(&mut self, text: &str, tokens: &[Token], marks: &Annotations, dictionaries: &Dictionaries) {
        for (name, values) in
            marked::layers(text, tokens, marks).map(|(layer, values)| (layer.name(), values))
        {
            let layer = self.layers.entry(name.to_owned()).or_default();
            if layer.ids.len() <= self.end.token as usize {
                layer.ids.resize(self.end.token as usize, 0);
                let known = &dictionaries[name];
                values.into_iter().for_each(|value| layer.push(known, value));
            }
        }
    }

    pub fn number_new_entries(&mut self, dictionaries: &mut Dictionaries) {
        for (name, layer) in &mut self.layers {
            let dictionary = dictionaries.entry(name.clone()).or_default();
            layer.new_numbers = dictionary.add_all(&layer.new_entries.entries);
        }
    }
}

pub(super) struct Encoder<'a> {
    tokenizer: Tokenizer,
    parts: Parts,
    dictionaries: &'a Dictionaries,
    shortcuts: &'a Shortcuts,
    tokens: Vec<Token>,
    skeleton: Vec<u8>,
}

impl<'a> Encoder<'a> {
    pub fn new(
        tokenizer: Tokenizer,
        parts: Parts,
        dictionaries: &'a Dictionaries,
        shortcuts: &'a Shortcuts,
    ) -> Self {
        Self { tokenizer, parts, dictionaries, shortcuts, tokens: Vec::new(), skeleton: Vec::new() }
    }

    /// Encodes a chunk of the shard that starts with the run's `first_document`.
    pub fn encode(&mut self, chunk: &Chunk, first_document: u32) -> io::Result<Encoded> {
        let mut encoded = Encoded::default();
        let (mut forms, mut missed) = (EncodedLayer::default(), Missed::default());
        let mut fields = Fields::default();
        let known_forms = &self.dictionaries[FORM];
        self.skeleton.clear();
        // Enough for prose, so that the lists seldom move.
        let room = chunk.pieces.iter().map(|piece| piece.range.len()).sum::<usize>() / 5;
        forms.ids.reserve(room);
        encoded.breaks.reserve(if self.parts.breaks { room } else { 0 });
        for piece in &chunk.pieces {
            let document = &chunk.documents[piece.place];
            self.tokens.clear();
            if let Some(given) = &document.tokens {
                self.tokens.extend(given::tokens(&document.text, given));
                encoded.add_annotations(given, self.dictionaries);
            } else {
                self.tokenizer.tokenize(&document.text, piece.range.clone(), &mut self.tokens);
            }
            if let Some(marks) = &document.annotations {
                encoded.add_marks(&document.text, &self.tokens, marks, self.dictionaries);
            }
            forms.extend(known_forms, self.shortcuts, &document.text, &self.tokens, &mut missed);
            if self.parts.breaks {
                encoded.breaks.extend(self.tokens.iter().map(|token| u32::from(token.before.bits())));
            }
            if self.parts.text {
                let (text, mut from) = (document.text.as_bytes(), piece.range.start);
                for (before, tokens) in
                    (0..).step_by(CHECKPOINT_TOKENS).zip(self.tokens.chunks(CHECKPOINT_TOKENS))
                {
                    // A document's own start serves as its first checkpoint.
                    let here =
                        Checkpoint { token: encoded.end.token + before, byte: self.skeleton.len() as u64 };
                    encoded.checkpoints.extend((from > 0).then_some(here));
                    from = skeleton::append(text, from, tokens, &mut self.skeleton);
                }
                self.skeleton.extend_from_slice(&text[from..piece.range.end]);
            }
            encoded.end = Checkpoint {
                token: encoded.end.token + self.tokens.len() as u64,
                byte: self.skeleton.len() as u64,
            };
            if let Some(text_hash) = piece.text_hash {
                encoded.documents.push(DocumentRecord { end: encoded.end, text_hash });
                fields.add(piece.number - first_document, document);
            }
        }
        forms.mend(known_forms, &mut missed);
        encoded.layers.insert(FORM.to_owned(), forms);

        let mut compressor = Compressor::new()?;
        encoded.compressed.push((layout::TEXT.to_owned(), compressor.compress(&self.skeleton)?));
        for (name, values) in fields.sections {
            encoded.fields.push(name.to_owned());
            encoded.compressed.push((layout::field_section(name), compressor.compress(&values)?));
        }
        Ok(encoded)
    }
}
