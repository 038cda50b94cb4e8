//! Notices documents that repeat an earlier one, in this run or in the index that it adds to.

use foldhash::HashSet;
use lexburst_read::Document;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::shard::TextReader;
use crate::shard::layout::ID_FIELD;
use crate::wording::counted;
use crate::{Error, Index};

/// What makes a document a repeat of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Dedupe {
    /// The same id
    Id,
    /// Exactly the same text
    Text,
}

/// How many of `hashes` equal another before them. This sorts them.
pub(crate) fn repeats(hashes: &mut [u64]) -> usize {
    hashes.par_sort_unstable();
    hashes.windows(2).filter(|pair| pair[0] == pair[1]).count()
}

#[derive(Default)]
pub(super) struct Repeats<'a> {
    dedupe: Option<Dedupe>,
    /// Of the ids, and of the texts that are not empty.
    hashes: [Vec<u64>; 2],
    /// How many of each the earlier index already repeats.
    known: [usize; 2],
    // Dropping a document calls for a hash that is too long ever to collide.
    deduped_keys: HashSet<u128>,
    stored_texts: Option<StoredTexts<'a>>,
    deduped: usize,
    /// When adding by id, the hashes of the texts that were left out.
    texts_left_out: Option<Vec<u64>>,
}

impl<'a> Repeats<'a> {
    pub fn new(dedupe: Option<Dedupe>, earlier: Option<&'a Index>) -> Result<Self, Error> {
        let mut new = Self { dedupe, ..Self::default() };
        let Some(index) = earlier else { return Ok(new) };
        for shard in &index.shards {
            shard.add_hashes(&mut new.hashes)?;
            if dedupe == Some(Dedupe::Id) {
                shard.field_values(ID_FIELD, |_, id, _| {
                    _ = new.deduped_keys.insert(xxh3_128(id.as_bytes()))
                })?;
            }
        }
        new.known = new.hashes.each_mut().map(|hashes| repeats(hashes));
        new.texts_left_out = (dedupe == Some(Dedupe::Id)).then(Vec::new);
        new.stored_texts = (dedupe == Some(Dedupe::Text)).then(|| StoredTexts::of(index)).transpose()?;
        Ok(new)
    }

    /// The hash of a document's text, unless the document is to be left out.
    pub fn admit(&mut self, document: &Document) -> Result<Option<u64>, Error> {
        let text_hash = xxh3_64(document.text.as_bytes());
        let key = match self.dedupe {
            None => "",
            Some(Dedupe::Id) => &document.id,
            Some(Dedupe::Text) => &document.text,
        };
        if !key.is_empty()
            && (!self.deduped_keys.insert(xxh3_128(key.as_bytes()))
                || self.stored_texts.as_mut().map_or(Ok(false), |stored| stored.has(key, text_hash))?)
        {
            self.deduped += 1;
            if let Some(hashes) = &mut self.texts_left_out {
                hashes.extend((!document.text.is_empty()).then_some(text_hash));
            }
            return Ok(None);
        }
        self.hashes[0].push(xxh3_64(document.id.as_bytes()));
        self.hashes[1].extend((!document.text.is_empty()).then_some(text_hash));
        Ok(Some(text_hash))
    }

    /// How many of the documents that were left out for their ids have a text that the index lacks. An id
    /// that comes from a file's name or a row's number may be another document's in another run.
    fn lost_texts(&mut self) -> usize {
        let Some(left_out) = &self.texts_left_out else { return 0 };
        self.hashes[1].par_sort_unstable();
        left_out.iter().filter(|hash| self.hashes[1].binary_search(hash).is_err()).count()
    }

    pub fn notes(mut self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.deduped > 0 {
            notes.push(format!("left out {}", counted(self.deduped, "repeated document")));
        }
        if let lost @ 1.. = self.lost_texts() {
            let documents = counted(lost, "document");
            notes.push(format!(
                "that includes {documents} with a known id but a new text; --dedupe text would add such documents"
            ));
        }
        for ((mut hashes, known), key) in self.hashes.into_iter().zip(self.known).zip(["id", "text"]) {
            if let new @ 1.. = repeats(&mut hashes) - known {
                let documents = counted(new, "document");
                notes.push(format!(
                    "kept {documents} with the same {key} as an earlier one (see --dedupe {key})"
                ));
            }
        }
        notes
    }
}

/// The texts of an index. It stores only a short hash of each, so a match is checked against the text.
struct StoredTexts<'a> {
    index: &'a Index,
    /// Each hash with its shard and its document there, sorted.
    hashes: Vec<(u64, u32, u32)>,
    /// For each shard, once it is needed.
    readers: Vec<Option<TextReader<'a>>>,
}

impl<'a> StoredTexts<'a> {
    fn of(index: &'a Index) -> Result<Self, Error> {
        let mut hashes = Vec::with_capacity(index.documents());
        for (number, shard) in (0..).zip(&index.shards) {
            hashes.extend((0..).zip(shard.documents()?).map(|(n, record)| (record.text_hash, number, n)));
        }
        hashes.par_sort_unstable();
        Ok(Self { index, hashes, readers: index.shards.iter().map(|_| None).collect() })
    }

    fn has(&mut self, text: &str, text_hash: u64) -> Result<bool, Error> {
        let first = self.hashes.partition_point(|&(hash, ..)| hash < text_hash);
        for &(_, number, document) in self.hashes[first..].iter().take_while(|(hash, ..)| *hash == text_hash)
        {
            let shard = &self.index.shards[number as usize];
            let reader = match &mut self.readers[number as usize] {
                Some(reader) => reader,
                unopened => unopened.insert(shard.text()?),
            };
            let extent = shard.extent(document)?;
            if reader.passage(document, extent.start.token..extent.end.token)?.text == text {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
