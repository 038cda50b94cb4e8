//! The step that must see documents in order: it numbers them, leaves out repeats and deals out chunks.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use lexburst_read::{BadRecord, Document, Parsed};
use lexburst_text::Tokenizer;
use xxhash_rust::xxh3::Xxh3Default;

use super::repeats::Repeats;
use super::{Builder, CHUNK_BYTES};
use crate::wording::counted;
use crate::{Error, Index};

/// The work of one thread: whole documents, or a piece of a long one.
pub(super) struct Chunk {
    pub documents: Arc<Vec<Document>>,
    /// At least one.
    pub pieces: Vec<Piece>,
}

pub(super) struct Piece {
    /// The document's place in the chunk's `documents`.
    pub place: usize,
    /// The document's number among those of the run.
    pub number: u32,
    pub range: Range<usize>,
    /// Given with a document's last piece.
    pub text_hash: Option<u64>,
}

impl Chunk {
    pub fn ends_a_document(&self) -> bool {
        self.pieces.last().is_some_and(|piece| piece.text_hash.is_some())
    }

    /// The sum of a hash of each document that ends here, with its number: so the digest of a run of
    /// documents is the same however it is cut.
    pub fn digest(&self) -> u64 {
        let digest = |piece: &Piece| {
            let mut hasher = Xxh3Default::new();
            (piece.number, &self.documents[piece.place]).hash(&mut hasher);
            hasher.finish()
        };
        self.pieces.iter().filter(|piece| piece.text_hash.is_some()).map(digest).fold(0, u64::wrapping_add)
    }
}

pub(super) struct Admitter<'a> {
    tokenizer: Tokenizer,
    chunks: VecDeque<Chunk>,
    documents: u32,
    most_documents: u32,
    repeats: Repeats<'a>,
    skipped: Vec<BadRecord>,
}

impl<'a> Admitter<'a> {
    pub fn new(builder: &Builder, earlier: Option<&'a Index>) -> Result<Self, Error> {
        Ok(Self {
            tokenizer: builder.tokenizer,
            chunks: VecDeque::new(),
            documents: 0,
            most_documents: u32::MAX - earlier.map_or(0, Index::documents) as u32,
            repeats: Repeats::new(builder.dedupe, earlier)?,
            skipped: Vec::new(),
        })
    }

    pub fn admit(&mut self, parsed: Parsed) -> Result<(), Error> {
        self.skipped.extend(parsed.skipped);
        let documents = Arc::new(parsed.documents);
        let mut pieces = Vec::with_capacity(documents.len());
        let mut bytes = 0;
        for (place, document) in documents.iter().enumerate() {
            let Some(text_hash) = self.repeats.admit(document)? else { continue };
            if self.documents == self.most_documents {
                return Err(Error::TooMany("documents", u32::MAX as usize));
            }
            let number = self.documents;
            self.documents += 1;
            let mut add = |range: Range<usize>| {
                bytes += range.len();
                let text_hash = (range.end == document.text.len()).then_some(text_hash);
                pieces.push(Piece { place, number, range, text_hash });
                // A long document ends its last chunk, so that a shard can end there.
                if bytes >= 2 * CHUNK_BYTES || (text_hash.is_some() && document.text.len() > CHUNK_BYTES) {
                    self.chunks.push_back(Chunk {
                        documents: documents.clone(),
                        pieces: std::mem::take(&mut pieces),
                    });
                    bytes = 0;
                }
            };
            if document.text.len() <= CHUNK_BYTES || document.tokens.is_some() {
                add(0..document.text.len());
            } else {
                self.tokenizer.pieces(&document.text, CHUNK_BYTES).for_each(add);
            }
        }
        if !pieces.is_empty() {
            self.chunks.push_back(Chunk { documents, pieces });
        }
        Ok(())
    }

    pub fn waiting(&self) -> usize {
        self.chunks.len()
    }

    /// At most so many chunks, as far as the first piece that `is_last`, and whether that was reached.
    pub fn take(&mut self, most: usize, mut is_last: impl FnMut(&Piece) -> bool) -> (Vec<Chunk>, bool) {
        let (mut taken, mut last) = (Vec::new(), None);
        while taken.len() < most
            && last.is_none()
            && let Some(mut chunk) = self.chunks.pop_front()
        {
            last = chunk.pieces.iter().position(&mut is_last);
            if let Some(last) = last.filter(|last| last + 1 < chunk.pieces.len()) {
                let pieces = chunk.pieces.split_off(last + 1);
                self.chunks.push_front(Chunk { documents: chunk.documents.clone(), pieces });
            }
            taken.push(chunk);
        }
        (taken, last.is_some())
    }

    /// Returns chunks that were taken last.
    pub fn put_back(&mut self, chunks: Vec<Chunk>) {
        chunks.into_iter().rev().for_each(|chunk| self.chunks.push_front(chunk));
    }

    pub fn notes(self) -> Vec<String> {
        let list: String = self.skipped.iter().map(|record| format!("\n  {record}")).collect();
        let skipped = format!("left out {}:{list}", counted(self.skipped.len(), "broken record"));
        (!self.skipped.is_empty()).then_some(skipped).into_iter().chain(self.repeats.notes()).collect()
    }
}
