//! Files that options name. The front that runs a request decides what a name stands for, so that a
//! web form cannot reach a path.

use std::path::PathBuf;

use lexburst_index::Index;
use lexburst_read::Input;

use crate::{Error, Result};

/// The name of a file, as the user gave it.
#[derive(Clone, Debug, PartialEq)]
pub struct Source(pub PathBuf);

impl Source {
    /// The contents of a file that is not text, such as a model.
    pub(crate) fn bytes(&self, files: &dyn Files) -> Result<Vec<u8>> {
        match files.resolve(self)? {
            Input::Path(path) => {
                std::fs::read(path).map_err(|cause| Error::Unsuitable(format!("cannot read {self}: {cause}")))
            }
            Input::Bytes { bytes, .. } => Ok(bytes.to_vec()),
            _ => Err(Error::Usage("a model must be a file".into())),
        }
    }
}

impl<Name: Into<PathBuf>> From<Name> for Source {
    fn from(name: Name) -> Self {
        Self(name.into())
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.display().fmt(f)
    }
}

impl serde::Serialize for Source {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Turns names into something to read.
pub trait Files: Sync {
    /// What `source` stands for.
    fn resolve(&self, source: &Source) -> Result<Input>;

    /// The index that `source` stands for as a corpus, if the front has it open already.
    fn opened(&self, _source: &Source) -> Option<Index> {
        None
    }
}

/// Takes names as paths, and `-` as standard input.
#[derive(Clone, Copy, Debug)]
pub struct LocalFiles;

impl Files for LocalFiles {
    fn resolve(&self, Source(path): &Source) -> Result<Input> {
        Ok(if path.as_os_str() == "-" { Input::Stdin } else { Input::Path(path.clone()) })
    }
}
