//! Documents to shards, in waves.
//!
//! While one wave is cut into tokens on all cores, the next is read and the last is written. Within a
//! wave the dictionaries are only read; new entries join them between waves, in text order. So memory
//! does not grow with the number of tokens, and the files are the same on any number of threads.
//!
//! A shard ends with the document that brings it to its size, or its dictionaries to their share of memory.

mod admit;
mod dictionary;
mod encode;
mod feed;
mod fields;
mod given;
mod marked;
mod pairs;
mod postings;
mod publish;
mod repeats;
mod save;
mod shortcuts;
mod stage;
mod store;
mod turn;

use std::collections::BTreeMap;
use std::path::Path;

use admit::Chunk;
use dictionary::Dictionary;
use encode::{Encoded, Encoder};
use feed::Feed;
use foldhash::HashSet;
use lexburst_read::Batches;
use lexburst_text::Tokenizer;
use rayon::prelude::*;
pub use repeats::Dedupe;
pub(crate) use repeats::repeats;
use shortcuts::Shortcuts;
use store::Store;

use crate::file::Destination;
use crate::shard::Shard;
use crate::shard::layout::{ANNOTATIONS, FORM, ID_FIELD, Parts};
use crate::{Error, Index, Memory, Progress, Size};

/// About how much text one thread takes at a time.
const CHUNK_BYTES: usize = 1 << 20;
/// What a chunk takes in all, as it is read, parsed, encoded and waiting to be written.
const CHUNK_MEMORY: u64 = 8 * CHUNK_BYTES as u64;

/// With this many chunks a thread in a wave, threads seldom wait for its end.
const CHUNKS_A_THREAD: usize = 8;
const MOST_CHUNKS_A_WAVE: usize = 128;

/// More distinct field names than this are surely data that was written as names.
const MOST_FIELDS: usize = 100_000;

/// Each layer's dictionary, by the layer's name.
type Dictionaries = BTreeMap<String, Dictionary>;

/// Makes an [`Index`] of documents.
#[derive(Clone, Copy, Debug, Default)]
pub struct Builder {
    /// How text is cut into tokens.
    pub tokenizer: Tokenizer,
    /// Which repeated documents are left out.
    pub dedupe: Option<Dedupe>,
    /// How much text a shard holds, if not [`Builder::SHARD_SIZE`].
    pub shard_size: Option<Size>,
    /// The budget, which ends a shard sooner if its vocabulary is large.
    pub memory: Memory,
}

/// A new index, and what a user should know of how its documents were read.
pub struct Built {
    /// The index.
    pub index: Index,
    /// What was repeated, skipped or not a document.
    pub notes: Vec<String>,
}

impl Builder {
    /// How much text a shard holds by default.
    pub const SHARD_SIZE: Size = Size(2_000_000_000);

    /// Makes an index that lasts as long as it is used, with only the `parts` asked for.
    pub fn temporary(
        self,
        documents: Batches,
        parts: Parts,
        progress: &dyn Progress,
    ) -> Result<Built, Error> {
        let folder = tempfile::env::temp_dir();
        let mut feed = Feed::new(&self, documents, None, progress)?;
        let mut shards = Vec::new();
        while shards.is_empty() || feed.has_more()? {
            let store = Destination::temporary().and_then(|destination| Store::temporary(destination, parts));
            shards.push(self.make_shard(&mut feed, store.map_err(Error::io("write", &folder))?, &folder)?.0);
        }
        Ok(Built { index: Index::of(shards), notes: feed.notes() })
    }

    /// A shard of the next documents, and if it is saved, the sum of their digests. Errors name `path`.
    fn make_shard(&self, feed: &mut Feed, mut store: Store, path: &Path) -> Result<(Shard, u64), Error> {
        let failed = Error::io("write", path);
        let (parts, is_saved) = (store.parts(), store.is_saved());
        let mut dictionaries = empty_dictionaries();
        let mut shortcuts = Shortcuts::default();
        let mut contents = Contents::new();
        let threads = rayon::current_num_threads();
        let affordable = (self.memory.percent(20) / CHUNK_MEMORY).max(1) as usize;
        let most_chunks = (threads * CHUNKS_A_THREAD).min(MOST_CHUNKS_A_WAVE).min(affordable);
        // The first waves are small, because nearly every word in them is new.
        let mut wave_chunks = threads.min(most_chunks);
        let mut unwritten: Vec<Encoded> = Vec::new();
        let mut room = self.shard_size.unwrap_or(Self::SHARD_SIZE).0;
        let (mut first_document, mut is_full) = (None, false);

        while !is_full && !feed.is_spent() {
            let Feed { input, intake } = &mut *feed;
            let wanted = if intake.admitter.waiting() < wave_chunks { wave_chunks } else { 0 };
            let write = || unwritten.drain(..).try_for_each(|chunk| store.append(chunk, &dictionaries));
            let encode = || -> Result<(Vec<Chunk>, Vec<_>), Error> {
                intake.admit()?;
                let chunks;
                (chunks, is_full) = intake.admitter.take(2 * wave_chunks, |piece| {
                    first_document.get_or_insert(piece.number);
                    room = room.saturating_sub(piece.range.len() as u64);
                    room == 0 && piece.text_hash.is_some()
                });
                let first = first_document.unwrap_or_default();
                let encoder = || Encoder::new(self.tokenizer, parts, &dictionaries, &shortcuts);
                let encoded = chunks.par_iter().map_init(encoder, |encoder, chunk| {
                    Ok((encoder.encode(chunk, first)?, if is_saved { chunk.digest() } else { 0 }))
                });
                let encoded = encoded.collect::<std::io::Result<_>>().map_err(failed)?;
                Ok((chunks, encoded))
            };
            let ((read, written), encoded) =
                rayon::join(|| rayon::join(|| input.read(wanted), write), encode);
            written.map_err(failed)?;
            intake.unparsed = read;
            let (mut chunks, encoded) = encoded?;
            for (chunk, (mut encoded, digest)) in chunks.iter().zip(encoded) {
                contents.add(&encoded.fields, digest)?;
                encoded.number_new_entries(&mut dictionaries);
                unwritten.push(encoded);
                if chunk.ends_a_document() && self.is_outgrown_by(&dictionaries) {
                    is_full = true;
                    break;
                }
            }
            // These were encoded with dictionaries that the next shard will not have.
            intake.admitter.put_back(chunks.split_off(unwritten.len()));
            chunks.into_par_iter().for_each(drop);
            shortcuts.follow(&dictionaries[FORM]);
            wave_chunks = (2 * wave_chunks).min(most_chunks);
            intake.progress.step(0)?;
        }

        dictionaries.values_mut().for_each(Dictionary::drop_table);
        let file = store.finish(unwritten, self.tokenizer, contents.fields, &dictionaries).map_err(failed)?;
        Ok((Shard::open(&file, path)?, contents.digest))
    }

    fn is_outgrown_by(&self, dictionaries: &Dictionaries) -> bool {
        // Smaller shards would each repeat the vocabulary, and cost more memory when they are read.
        const LEAST_BYTES: u64 = 16 << 20;
        dictionaries.values().map(Dictionary::peak_bytes).sum::<u64>()
            > self.memory.percent(50).max(LEAST_BYTES)
    }
}

/// What is known of a shard's documents as a whole.
struct Contents {
    /// In order of first use.
    fields: Vec<String>,
    known_fields: HashSet<String>,
    digest: u64,
}

impl Contents {
    fn new() -> Self {
        Self {
            fields: vec![ID_FIELD.to_owned()],
            known_fields: HashSet::from_iter([ID_FIELD.to_owned()]),
            digest: 0,
        }
    }

    fn add(&mut self, fields: &[String], digest: u64) -> Result<(), Error> {
        self.digest = self.digest.wrapping_add(digest);
        self.fields.extend(fields.iter().filter(|&name| self.known_fields.insert(name.clone())).cloned());
        if self.fields.len() > MOST_FIELDS { Err(Error::TooMany("fields", MOST_FIELDS)) } else { Ok(()) }
    }
}

/// In a layer of annotations, entry 0 is that of a token with none.
fn empty_dictionaries() -> Dictionaries {
    let mut dictionaries = Dictionaries::from([(FORM.to_owned(), Dictionary::default())]);
    for layer in ANNOTATIONS {
        let dictionary = dictionaries.entry(layer.name().to_owned()).or_default();
        dictionary.add(&dictionary.seek("", 0..0));
    }
    dictionaries
}
