//! A stored corpus: a list of shards that reads as their concatenation.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use lexburst_text::Tokenizer;

use crate::Error;
use crate::build::repeats;
use crate::file::starts_as_container;
use crate::manifest::{MANIFEST, Manifest, shards_in};
use crate::shard::Shard;

/// A stored corpus. Cloning it is cheap.
#[derive(Clone)]
pub struct Index {
    /// At least one.
    pub(crate) shards: Vec<Arc<Shard>>,
    /// For each shard, which of the corpora being compared it belongs to.
    pub(crate) corpora: Vec<usize>,
    /// How many shards each of the indexes had that were joined to make this one.
    joined: Vec<usize>,
}

impl Index {
    /// The extension of an index file.
    pub const EXTENSION: &str = "lxb";

    /// Opens an index, a file or a folder, in a time that depends only on how many shards it has.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if path.ends_with(MANIFEST) {
            return Err(Error::Manifest(path.to_owned()));
        } else if !path.is_dir() {
            let shard =
                File::open(path).map_err(Error::io("open", path)).and_then(|file| Shard::open(&file, path));
            // A folder may have taken the place of the file just now.
            if shard.is_ok() || !path.is_dir() {
                return Ok(Self::of(vec![shard?]));
            }
        }
        if !Self::is_index(path) {
            return Err(Error::NotAnIndex(path.to_owned()));
        }
        let mut manifest = Manifest::read(path)?;
        loop {
            let shards = manifest.open_shards(path);
            // A run that replaces the index removes the old shards, but only after their manifest.
            if shards.is_ok() || std::mem::replace(&mut manifest, Manifest::read(path)?) == manifest {
                return shards.map(Self::of);
            }
        }
    }

    /// Whether `path` is a file that is named as an index or starts as one, or a folder of shards: sound
    /// or not.
    pub fn is_index(path: &Path) -> bool {
        let named_as_one = path.extension().is_some_and(|end| end.eq_ignore_ascii_case(Self::EXTENSION));
        (path.is_file() && (named_as_one || starts_as_container(path)))
            || path.join(MANIFEST).is_file()
            || (named_as_one && shards_in(path).next().is_some())
    }

    /// Whether more than a name shows `path` to be an index, so that another may replace it.
    pub(crate) fn is_surely_index(path: &Path) -> bool {
        starts_as_container(path)
            || starts_as_container(&path.join(MANIFEST))
            || (Self::is_index(path) && shards_in(path).next().is_some())
    }

    /// The contents of each shard's file, by which the index can go to another process.
    pub fn shard_bytes(&self) -> impl Iterator<Item = &[u8]> {
        self.shards.iter().map(|shard| shard.bytes())
    }

    /// A temporary index of one of the [`Index::shard_bytes`].
    pub fn from_shard_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let folder = tempfile::env::temp_dir();
        let write = || tempfile::tempfile().and_then(|mut file| file.write_all(bytes).map(|()| file));
        Shard::open(&write().map_err(Error::io("write", &folder))?, &folder)
            .map(|shard| Self::of(vec![shard]))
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
        self.joined.extend_from_slice(&next.joined);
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

    /// The number of shards.
    pub fn shard_count(&self) -> usize {
        self.shards.len()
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
    pub fn came_in_tokens(&self) -> bool {
        self.shards.iter().any(|shard| shard.description.given_tokens > 0)
    }

    /// How many ids, and how many texts, occur in one of the indexes that were joined and again in a later
    /// one. The repeats within each were told of when it was made.
    pub fn repeats_across_indexes(&self) -> Result<[usize; 2], Error> {
        let (mut all, mut shards) = ([Vec::new(), Vec::new()], self.shards.iter());
        for &count in self.joined.iter().filter(|_| self.joined.len() > 1) {
            let mut own = [Vec::new(), Vec::new()];
            shards.by_ref().take(count).try_for_each(|shard| shard.add_hashes(&mut own))?;
            for (all, mut own) in all.iter_mut().zip(own) {
                own.sort_unstable();
                own.dedup();
                all.extend(own);
            }
        }
        Ok(all.map(|mut hashes| repeats(&mut hashes)))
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

    pub(crate) fn of(shards: Vec<Shard>) -> Self {
        let (corpora, joined) = (vec![0; shards.len()], vec![shards.len()]);
        Self { shards: shards.into_iter().map(Arc::new).collect(), corpora, joined }
    }

    /// Each shard, with the number in the index of its first document.
    pub(crate) fn numbered_shards(&self) -> impl Iterator<Item = (u32, &Shard)> {
        self.shards.iter().scan(0, |next, shard| {
            Some((std::mem::replace(next, *next + shard.description.documents), shard.as_ref()))
        })
    }
}
