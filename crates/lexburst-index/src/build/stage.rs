//! The hidden folder beside an index in which a run makes its shards, and from which a later run can
//! take them up.
//!
//! | File | Holds |
//! | --- | --- |
//! | `lock` | Nothing. The run that owns the folder has a lock on it |
//! | `journal` | A [`Journal`], replaced after each shard that more will follow |
//! | shards | Named as they will be in the index |

use std::fs::{self, File, Permissions};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::turn::Turn;
use crate::file::{Destination, is_partial, partial_names, read_record, write_record};
use crate::manifest::{open_shard, shard_name};
use crate::shard::Shard;

const LOCK: &str = "lock";
const JOURNAL: &str = "journal";
const NEXT_SHARD: &str = "next";
/// An index of one file, for the moment in which a folder takes its name.
pub(super) const SET_ASIDE: &str = "earlier";

#[derive(Serialize, Deserialize)]
struct Journal {
    /// Everything but the documents on which the shards depend.
    settings: String,
    shards: Vec<Finished>,
}

/// A shard that is whole and on the disk.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Finished {
    pub checksum: u64,
    pub documents: u32,
    /// The sum of its documents' digests.
    pub digest: u64,
}

pub(super) struct Stage {
    pub folder: PathBuf,
    /// The place in the index of the first shard that is made here.
    pub first_place: usize,
    /// Those of the earlier index, which the new files take.
    permissions: Option<Permissions>,
    journal: Journal,
    /// Whether the folder outlasts the run.
    is_kept: bool,
    can_resume: bool,
    _lock: File,
}

impl Stage {
    /// Takes up what a dead run with the same `settings` left, or else starts anew. What any other dead
    /// run left is removed. Without `settings`, the run neither resumes nor can be resumed.
    pub fn open(
        _: &Turn,
        index: &Path,
        settings: Option<String>,
        first_place: usize,
        permissions: Option<Permissions>,
    ) -> io::Result<Self> {
        let (parent, name) = index.parent().zip(index.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let prefix = format!(".{}.", name.display());
        let mut taken_up = None;
        for (folder, lock) in abandoned(parent, &prefix)? {
            if !index.exists() && folder.join(SET_ASIDE).exists() {
                fs::rename(folder.join(SET_ASIDE), index)?;
            }
            let journal = read_record::<Journal>(&folder.join(JOURNAL)).ok();
            match journal.filter(|journal| taken_up.is_none() && Some(&journal.settings) == settings.as_ref())
            {
                Some(journal) => taken_up = Some((folder, lock, journal)),
                None => remove(&folder),
            }
        }
        let can_resume = settings.is_some();
        let (folder, _lock, mut journal) = match taken_up {
            Some(found) => found,
            None => {
                let folder = partial_names(&prefix).tempdir_in(parent)?;
                let lock = File::create_new(folder.path().join(LOCK))?;
                // Only `abandoned` looks at the lock, and it leaves alone what it cannot lock.
                let _ = lock.try_lock();
                (folder.keep(), lock, Journal { settings: settings.unwrap_or_default(), shards: Vec::new() })
            }
        };
        let places = (first_place..).zip(&journal.shards);
        let sound = places.take_while(|(place, shard)| open_shard(&folder, *place, shard.checksum).is_ok());
        journal.shards.truncate(sound.count());
        let is_kept = !journal.shards.is_empty();
        Ok(Self { folder, first_place, permissions, journal, is_kept, can_resume, _lock })
    }

    pub fn finished(&self) -> &[Finished] {
        &self.journal.shards
    }

    /// Whether the finished shards will still be there for another run.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// Where a finished shard is.
    pub fn path_of(&self, shard: usize) -> PathBuf {
        self.folder.join(shard_name(self.first_place + shard, self.journal.shards[shard].checksum))
    }

    /// Where to write a file of the index.
    pub fn destination(&self, path: &Path) -> io::Result<Destination> {
        let destination = Destination::replacing(path)?;
        self.permissions.clone().map(|earlier| destination.set_permissions(earlier)).transpose()?;
        Ok(destination)
    }

    pub fn next_shard(&self) -> io::Result<Destination> {
        self.destination(&self.folder.join(NEXT_SHARD))
    }

    /// Takes in what was written to [`Stage::next_shard`].
    pub fn add(&mut self, shard: Shard, digest: u64, more_will_follow: bool) -> io::Result<()> {
        let (checksum, documents) = (shard.checksum(), shard.description.documents);
        drop(shard);
        self.journal.shards.push(Finished { checksum, documents, digest });
        fs::rename(self.folder.join(NEXT_SHARD), self.path_of(self.journal.shards.len() - 1))?;
        if more_will_follow || self.is_kept { self.record() } else { Ok(()) }
    }

    /// Forgets all but the first `shards`.
    pub fn truncate(&mut self, shards: usize) -> io::Result<()> {
        (shards..self.journal.shards.len()).try_for_each(|shard| fs::remove_file(self.path_of(shard)))?;
        self.journal.shards.truncate(shards);
        self.record()
    }

    /// Removes the folder.
    pub fn close(mut self) {
        self.is_kept = false;
    }

    fn record(&mut self) -> io::Result<()> {
        if self.can_resume {
            write_record(Destination::replacing(&self.folder.join(JOURNAL))?, &self.journal)?;
            self.is_kept = !self.journal.shards.is_empty();
        }
        Ok(())
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if !self.is_kept {
            remove(&self.folder);
        }
    }
}

/// Removes a run's folder. The lock goes last, since it tells the folder from a user's.
fn remove(work: &Path) {
    let remove = |path: &Path| _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
    let entries = fs::read_dir(work).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name() != LOCK).for_each(|entry| remove(&entry.path()));
    remove(work);
}

/// The folders of runs on the same index that are no longer alive, each now locked.
fn abandoned(parent: &Path, prefix: &str) -> io::Result<Vec<(PathBuf, File)>> {
    let lock = |entry: fs::DirEntry| {
        let is_named = is_partial(&entry.file_name(), prefix) && entry.file_type().ok()?.is_dir();
        let path = is_named.then(|| entry.path())?;
        // A name alone does not show that this is not the user's.
        let is_ours = path.join(LOCK).is_file() || fs::read_dir(&path).ok()?.next().is_none();
        let open = || File::options().write(true).create(true).truncate(false).open(path.join(LOCK));
        let lock = is_ours.then(open)?.ok()?;
        lock.try_lock().is_ok().then_some((path, lock))
    };
    Ok(fs::read_dir(parent)?.flatten().filter_map(lock).collect())
}
