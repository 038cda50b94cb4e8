//! Lets one run at a time change an index.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Error, Progress};

const PAUSE: Duration = Duration::from_millis(20);

/// A lock on a file beside the index, which the system releases even if the run is killed.
pub(super) struct Turn {
    file: File,
    path: PathBuf,
}

impl Turn {
    /// Waits until no other run has its turn at `index`, which is an absolute path.
    pub fn take(index: &Path, progress: &dyn Progress) -> Result<Self, Error> {
        let path = index.with_file_name(format!(".{}.lock", index.file_name().unwrap_or_default().display()));
        let mut has_waited = false;
        loop {
            if let Some(file) = locked(&path).map_err(Error::io("write", index))? {
                return Ok(Self { file, path });
            }
            if !std::mem::replace(&mut has_waited, true) {
                progress.begin("Waiting for another run on this index", None);
            }
            progress.step(0)?;
            std::thread::sleep(PAUSE);
        }
    }
}

fn locked(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    // A file system without locks should not keep a lone run from its work.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        return Ok(None);
    }
    if file.metadata()?.len() == 0 {
        return Ok(Some(file));
    }
    match fs::metadata(path) {
        Ok(named) if named.len() > 0 => Err(io::Error::other(format!("{} is in the way", path.display()))),
        _ => Ok(None),
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // Another run may have opened the file just before it lost its name. A length tells it so.
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.file.set_len(1);
        }
    }
}
