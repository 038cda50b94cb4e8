//! Saves an index, or adds to one, taking up the work of a run that was cut short.

use std::fs;
use std::path::{Path, PathBuf};

use lexburst_read::Batches;

use super::feed::Feed;
use super::publish::publish;
use super::stage::Stage;
use super::store::Store;
use super::turn::Turn;
use super::{Builder, Built};
use crate::manifest::{MANIFEST, Manifest, is_part_of_an_index};
use crate::wording::counted;
use crate::{Error, Index, Progress};

impl Builder {
    /// Writes an index to `path`. An earlier index there stays whole until the new one is complete;
    /// any other kind of file is never replaced.
    ///
    /// After [`Error::InputChanged`], a call with the documents read anew carries on.
    pub fn save(self, documents: Batches, path: &Path, progress: &dyn Progress) -> Result<Built, Error> {
        let target = Target::new(path, progress)?;
        let mut stage = target.stage(&target.turn()?, self.settings(&documents, &[]), 0)?;
        let notes = self.make_shards(Feed::new(&self, documents, None, progress)?, &mut stage, path)?;
        if stage.finished().is_empty() {
            // An empty index is of no use, and would replace one that was.
            return Err(Error::NothingToSave(notes));
        }
        let shards = stage.finished().iter().map(|shard| shard.checksum).collect();
        let index = target.publish(&target.turn()?, stage, &Manifest { shards, last_added: None })?;
        Ok(Built { index, notes })
    }

    /// As [`Builder::save`], but puts the documents after those of the index at `path`, in new shards.
    pub fn add(self, documents: Batches, path: &Path, progress: &dyn Progress) -> Result<Built, Error> {
        let target = Target::new(path, progress)?;
        // What is new depends on what the index holds, so no other run may change it meanwhile.
        let turn = target.turn()?;
        let earlier = Index::open(target.path)?;
        if earlier.tokenizer() != self.tokenizer {
            return Err(Error::MixedTokenizers(earlier.tokenizer(), self.tokenizer));
        }
        let mut shards: Vec<u64> = earlier.shards.iter().map(|shard| shard.checksum()).collect();
        let mut stage = target.stage(&turn, self.settings(&documents, &shards), shards.len())?;
        let feed = Feed::new(&self, documents, Some(&earlier), progress)?;
        let mut notes = self.make_shards(feed, &mut stage, path)?;
        let last_added = stage.finished().iter().map(|shard| shard.digest).reduce(u64::wrapping_add);
        // A run that is killed at its very end has done its work, and repeating it must do no harm.
        if last_added.is_some() && path.is_dir() && Manifest::read(path)?.last_added == last_added {
            notes = vec!["added nothing, as these very documents were the last to be added".to_owned()];
        } else if last_added.is_none() {
            notes.push("found no document to add".to_owned());
        } else {
            let documents = stage.finished().iter().map(|shard| shard.documents as usize).sum();
            notes.push(format!("added {}", counted(documents, "document")));
            shards.extend(stage.finished().iter().map(|shard| shard.checksum));
            drop(earlier);
            return Ok(Built {
                index: target.publish(&turn, stage, &Manifest { shards, last_added })?,
                notes,
            });
        }
        stage.close();
        Ok(Built { index: earlier, notes })
    }

    /// What the new shards depend on besides their documents. A pipe has none: if it turned out to hold
    /// other documents than last time, they could not be read again.
    fn settings(&self, documents: &Batches, earlier_shards: &[u64]) -> Option<String> {
        let builder = Self { memory: Default::default(), ..*self };
        documents
            .total_bytes()
            .map(|_| format!("{} {builder:?} {earlier_shards:?}", env!("CARGO_PKG_VERSION")))
    }

    /// Makes the shards that `stage` lacks, and returns notes for the user.
    fn make_shards(&self, mut feed: Feed, stage: &mut Stage, path: &Path) -> Result<Vec<String>, Error> {
        let failed = Error::io("write", path);
        let resumed = stage.finished().len();
        let mut make = || {
            for (place, shard) in stage.finished().to_vec().into_iter().enumerate() {
                if feed.skip(shard.documents)? != shard.digest {
                    stage.truncate(place).map_err(failed)?;
                    return Err(Error::InputChanged);
                }
            }
            while feed.has_more()? {
                let store = stage.next_shard().and_then(Store::saved).map_err(failed)?;
                let (shard, digest) = self.make_shard(&mut feed, store, path)?;
                let more = feed.has_more();
                stage.add(shard, digest, !matches!(more, Ok(false))).map_err(failed)?;
                more?;
            }
            Ok(())
        };
        match make() {
            Err(cause @ (Error::Io { .. } | Error::Read(_))) if stage.is_kept() => {
                Err(Error::Unfinished { cause: cause.into(), kept_in: stage.folder.clone() })
            }
            other => other,
        }?;
        let resumed =
            (resumed > 0).then(|| format!("took up {} from an unfinished run", counted(resumed, "shard")));
        Ok(resumed.into_iter().chain(feed.notes()).collect())
    }
}

/// Where an index goes.
struct Target<'a> {
    /// As the user named it.
    path: &'a Path,
    /// Absolute, and with links followed.
    real: PathBuf,
    progress: &'a dyn Progress,
}

impl<'a> Target<'a> {
    fn new(path: &'a Path, progress: &'a dyn Progress) -> Result<Self, Error> {
        // With no slash at its end, since the index may be a file.
        let path = path.components().as_path();
        let real = fs::canonicalize(path).or_else(|_| std::path::absolute(path));
        let target =
            Self { path, real: real.map_err(Error::io("write", path))?.components().collect(), progress };
        target.check().map(|()| target)
    }

    fn check(&self) -> Result<(), Error> {
        let exists = self.real.metadata().is_ok_and(|file| !file.is_file() || file.len() > 0);
        if is_part_of_an_index(&self.real) {
            Err(Error::PartOfAnIndex(self.path.to_owned()))
        } else if exists && !Index::is_surely_index(&self.real) {
            Err(Error::WouldReplace(self.path.to_owned()))
        } else {
            Ok(())
        }
    }

    fn turn(&self) -> Result<Turn, Error> {
        Turn::take(&self.real, self.progress)
    }

    fn stage(&self, turn: &Turn, settings: Option<String>, first_place: usize) -> Result<Stage, Error> {
        let earlier = if self.real.is_dir() { self.real.join(MANIFEST) } else { self.real.clone() };
        let permissions = earlier.metadata().ok().map(|file| file.permissions());
        Stage::open(turn, &self.real, settings, first_place, permissions)
            .map_err(Error::io("write", self.path))
    }

    fn publish(&self, turn: &Turn, stage: Stage, manifest: &Manifest) -> Result<Index, Error> {
        // Something else may have taken the name since the run began.
        self.check()?;
        publish(turn, &stage, &self.real, manifest).map_err(Error::io("write", self.path))?;
        stage.close();
        Index::open(self.path)
    }
}
