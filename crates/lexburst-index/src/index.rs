//! A stored corpus: a list of shards that reads as their concatenation.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;

use lexburst_text::Tokenizer;

use crate::Error;
use crate::build::repeats;
use crate::file::MAGIC;
use crate::shard::Shard;
use crate::shard::layout::ID_FIELD;
use xxhash_rust::xxh3::xxh3_64;

/// A stored corpus. Cloning it is cheap.
#[derive(Clone)]
pub struct Index {
    /// At least one.
    pub(crate) shards: Vec<Arc<Shard>>,
    /// For each shard, which of the corpora being compared it belongs to.
    pub(crate) corpora: Vec<usize>,
}

impl Index {
    /// The extension of an index file.
    pub const EXTENSION: &str = "lxb";

    /// Opens an index, in a time that does not depend on its size.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::io("open", path))?;
        Shard::open(&file, path).map(Self::of)
    }

    /// Whether `path` is a file that is named as an index or starts as one, sound or not.
    pub fn is_index(path: &Path) -> bool {
        let starts_as_one = || {
            let mut start = [0; MAGIC.len()];
            File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == MAGIC
        };
        let named_as_one = path.extension().is_some_and(|end| end.eq_ignore_ascii_case(Self::EXTENSION));
        path.is_file() && (named_as_one || starts_as_one())
    }

    /// The contents of each shard's file, by which the index can go to another process.
    pub fn shard_bytes(&self) -> impl Iterator<Item = &[u8]> {
        self.shards.iter().map(|shard| shard.bytes())
    }

    /// A temporary index of one of the [`Index::shard_bytes`].
    pub fn from_shard_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let folder = tempfile::env::temp_dir();
        let write = || tempfile::tempfile().and_then(|mut file| file.write_all(bytes).map(|()| file));
        Shard::open(&write().map_err(Error::io("write", &folder))?, &folder).map(Self::of)
    }

    /// This index followed by `next`, as one corpus.
    pub fn then(self, next: &Self) -> Result<Self, Error> {
        self.join(next, 0)
    }

    /// This index followed by `next`, as another corpus that [`crate::View::corpus`] tells apart.
    /// A view of both gives them the same terms.
    pub fn beside(self, next: &Self) -> Result<Self, Error> {
        self.join(next, 1)
    }

    fn join(mut self, next: &Self, step: usize) -> Result<Self, Error> {
        if self.tokenizer() != next.tokenizer() {
            return Err(Error::MixedTokenizers(self.tokenizer(), next.tokenizer()));
        }
        if self.documents() + next.documents() > u32::MAX as usize {
            return Err(Error::TooMany("documents", u32::MAX as usize));
        }
        let first = self.corpora[self.corpora.len() - 1] + step;
        self.corpora.extend(next.corpora.iter().map(|corpus| first + corpus));
        self.shards.extend_from_slice(&next.shards);
        Ok(self)
    }

    /// How the text was cut into tokens.
    pub fn tokenizer(&self) -> Tokenizer {
        self.shards[0].description.tokenizer
    }

    /// The number of documents.
    pub fn documents(&self) -> usize {
        self.shards.iter().map(|shard| shard.description.documents as usize).sum()
    }

    /// The number of tokens.
    pub fn tokens(&self) -> u64 {
        self.shards.iter().map(|shard| shard.description.tokens).sum()
    }

    /// The names of the fields, in order of first use.
    pub fn fields(&self) -> Vec<&str> {
        let mut seen = foldhash::HashSet::default();
        let all = self.shards.iter().flat_map(|shard| &shard.description.fields);
        all.map(String::as_str).filter(|name| seen.insert(*name)).collect()
    }

    /// Whether any tokens were given by their formats, in which punctuation is a token too.
    pub(crate) fn came_in_tokens(&self) -> bool {
        self.shards.iter().any(|shard| shard.description.given_tokens > 0)
    }

    /// How many ids, and how many texts, occur in one shard and again in a later one.
    pub fn repeats_across_shards(&self) -> Result<[usize; 2], Error> {
        let mut all = [Vec::new(), Vec::new()];
        for shard in self.shards.iter().filter(|_| self.shards.len() > 1) {
            let mut ids = Vec::new();
            shard.field_values(ID_FIELD, |_, id, _| ids.push(xxh3_64(id.as_bytes())))?;
            let texts =
                shard.documents()?.iter().map(|record| record.text_hash).filter(|&hash| hash != xxh3_64(b""));
            for (all, mut own) in all.iter_mut().zip([ids, texts.collect()]) {
                own.sort_unstable();
                own.dedup();
                all.extend(own);
            }
        }
        Ok(all.map(repeats))
    }

    /// The corpora in which some document has a field.
    pub(crate) fn corpora_with(&self, field: &str) -> Vec<usize> {
        let having = self
            .shards
            .iter()
            .zip(&self.corpora)
            .filter(|(shard, _)| shard.description.fields.iter().any(|name| name == field));
        let mut corpora: Vec<usize> = having.map(|(_, &corpus)| corpus).collect();
        corpora.dedup();
        corpora
    }

    pub(crate) fn of(shard: Shard) -> Self {
        Self { shards: vec![Arc::new(shard)], corpora: vec![0] }
    }

    /// Each shard, with the number in the index of its first document.
    pub(crate) fn numbered_shards(&self) -> impl Iterator<Item = (u32, &Shard)> {
        self.shards.iter().scan(0, |next, shard| {
            Some((std::mem::replace(next, *next + shard.description.documents), shard.as_ref()))
        })
    }
}
