//! An index as a folder: shards, and a manifest that says which of them count.
//!
//! The manifest is a [container](crate::file) with no sections, so it has a magic number, a format
//! version and a checksum. A shard is named by its place and its checksum. New shards can therefore be
//! put beside the old, and replacing the manifest changes the index in one step.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(crate) use lexburst_read::INDEX_MANIFEST as MANIFEST;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::file::read_record;
use crate::shard::Shard;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The checksum of each shard, in order.
    pub shards: Vec<u64>,
    /// The digest of the documents that were last added, if any were.
    pub last_added: Option<u64>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        read_record(&folder.join(MANIFEST)).map_err(|error| missing_as_damage(error, folder))
    }

    /// The shards that it lists: at least one.
    pub fn open_shards(&self, folder: &Path) -> Result<Vec<Shard>, Error> {
        if self.shards.is_empty() {
            return Err(Error::Damaged { path: folder.to_owned(), fault: "it lists no shard".into() });
        }
        let shards = self.shards.iter().enumerate().map(|(place, &sum)| open_shard(folder, place, sum));
        shards.collect::<Result<_, _>>().map_err(|error| missing_as_damage(error, folder))
    }

    /// Removes the shards in `folder` that it does not list, and no other file.
    pub fn remove_unlisted(&self, folder: &Path) {
        for (place, checksum) in shards_in(folder) {
            if self.shards.get(place) != Some(&checksum) {
                // One that stays does no harm, and the next run tries again.
                let _ = fs::remove_file(folder.join(shard_name(place, checksum)));
            }
        }
    }
}

pub(crate) fn shard_name(place: usize, checksum: u64) -> String {
    format!("{place:05}-{checksum:016x}.lxb")
}

pub(crate) fn open_shard(folder: &Path, place: usize, checksum: u64) -> Result<Shard, Error> {
    let name = shard_name(place, checksum);
    let path = folder.join(&name);
    let shard = Shard::open(&File::open(&path).map_err(Error::io("open", &path))?, &path)?;
    if shard.checksum() != checksum {
        return Err(Error::Damaged { path: folder.to_owned(), fault: format!("{name} is another shard") });
    }
    Ok(shard)
}

/// The place and checksum of each file in `folder` that is named as a shard.
pub(crate) fn shards_in(folder: &Path) -> impl Iterator<Item = (usize, u64)> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| named_shard(&entry.file_name()))
}

fn named_shard(name: &OsStr) -> Option<(usize, u64)> {
    let (place, checksum) = name.to_str()?.strip_suffix(".lxb")?.split_once('-')?;
    let (place, checksum) = (place.parse().ok()?, u64::from_str_radix(checksum, 16).ok()?);
    (name == &*shard_name(place, checksum)).then_some((place, checksum))
}

/// Whether `path` has a name that the folder of an index keeps for its own files.
pub(crate) fn is_part_of_an_index(path: &Path) -> bool {
    let is_shard = path.file_name().and_then(named_shard).is_some() && path.with_file_name(MANIFEST).exists();
    is_shard || path.ends_with(MANIFEST)
}

fn missing_as_damage(error: Error, folder: &Path) -> Error {
    match error {
        Error::Io { path, cause, .. } if cause.kind() == io::ErrorKind::NotFound => Error::Damaged {
            path: folder.to_owned(),
            fault: format!("{} is missing", path.file_name().unwrap_or_default().display()),
        },
        other => other,
    }
}
