//! One chunk of documents to the bytes and numbers that a shard stores.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use lexburst_read::{Annotations, Cell, Document, Tokenised};
use lexburst_text::{Token, Tokenizer};

use super::admit::Chunk;
use super::dictionary::Dictionary;
use super::shortcuts::Shortcuts;
use super::{Dictionaries, given, marked};
use crate::Layer;
use crate::file::{Compressed, Compressor};
use crate::shard::layout::{
    self, ANNOTATIONS, CHECKPOINT_TOKENS, Checkpoint, DocumentRecord, FORM, ID_FIELD, Parts, ValueHeader,
};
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
    pub digest: u64,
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

impl EncodedLayer {
    fn push(&mut self, known: &Dictionary, entry: &str) {
        self.ids.push(0);
        self.look_up(self.ids.len() - 1, known, entry, 0..entry.len());
    }

    /// Guesses all the tokens first and mends the wrong guesses after, so that neither loop waits on a
    /// branch that it cannot foresee.
    fn extend(&mut self, known: &Dictionary, shortcuts: &Shortcuts, text: &str, tokens: &[Token]) {
        for tokens in tokens.chunks(u64::BITS as usize) {
            let (first, mut missed) = (self.ids.len(), 0u64);
            self.ids.resize(first + tokens.len(), 0);
            for (place, (token, id)) in tokens.iter().zip(&mut self.ids[first..]).enumerate() {
                let is_right;
                (*id, is_right) = shortcuts.guess(text, token.range());
                missed |= u64::from(!is_right) << place;
            }
            while missed != 0 {
                let place = missed.trailing_zeros() as usize;
                self.look_up(first + place, known, text, tokens[place].range());
                missed &= missed - 1;
            }
        }
    }

    #[inline]
    fn look_up(&mut self, token: usize, known: &Dictionary, text: &str, range: Range<usize>) {
        self.ids[token] = known.get(text, range.clone()).unwrap_or_else(|| {
            self.new_tokens.push(token as u32);
            self.new_entries.add(&text[range])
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
            layer.new_numbers = layer.new_entries.entries.iter().map(|entry| dictionary.add(entry)).collect();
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
        let mut encoded = Encoded { digest: chunk.digest(), ..Encoded::default() };
        let mut forms = EncodedLayer::default();
        let mut fields = BTreeMap::new();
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
            forms.extend(known_forms, self.shortcuts, &document.text, &self.tokens);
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
                add_fields(&mut fields, piece.number - first_document, document);
            }
        }
        encoded.layers.insert(FORM.to_owned(), forms);

        let mut compressor = Compressor::new()?;
        encoded.compressed.push((layout::TEXT.to_owned(), compressor.compress(&self.skeleton)?));
        for (name, values) in fields {
            encoded.compressed.push((layout::field_section(name), compressor.compress(&values)?));
        }
        Ok(encoded)
    }
}

fn add_fields<'a>(fields: &mut BTreeMap<&'a str, Vec<u8>>, number: u32, document: &'a Document) {
    let mut add = |name, values: &[String], in_list: bool| {
        let section = fields.entry(name).or_default();
        for value in values {
            let header = ValueHeader { document: number, bytes: value.len() as u32, in_list: in_list.into() };
            section.extend_from_slice(bytemuck::bytes_of(&header));
            section.extend_from_slice(value.as_bytes());
        }
    };
    add(ID_FIELD, std::slice::from_ref(&document.id), false);
    for (name, cell) in &document.fields {
        add(name, cell.values(), matches!(cell, Cell::List(_)));
    }
}
