//! Where a shard is written: beside its final name until it is whole, or to a file with no name.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use tempfile::TempPath;

const PARTIAL_SUFFIX: &str = ".partial";
const RANDOM_CHARACTERS: usize = 6;

/// How much is written before the disk is asked to catch up.
const SYNC_BYTES: usize = 16 << 20;

pub(crate) struct Destination {
    file: File,
    saving: Option<Saving>,
}

/// What it takes to keep the file.
struct Saving {
    partial: TempPath,
    path: PathBuf,
    unsynced_bytes: usize,
    // Syncing as we go, on a thread that only waits, overlaps the disk's work with ours.
    sync: SyncSender<()>,
    syncer: JoinHandle<io::Result<()>>,
}

impl Destination {
    /// A file that the system removes once it is closed.
    pub fn temporary() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, saving: None })
    }

    /// A file that replaces `path` on [`Destination::finish`], and is removed if dropped before.
    pub fn replacing(path: &Path) -> io::Result<Self> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(io::ErrorKind::IsADirectory.into());
        };
        let prefix = format!(".{}.", name.display());
        remove_abandoned(folder, &prefix)?;
        let (file, partial) =
            partial_names(&prefix).make_in(folder, |partial| File::create_new(partial))?.into_parts();
        // Only `remove_abandoned` looks at the lock, and it leaves alone what it cannot lock.
        let _ = file.try_lock();
        if let Ok(earlier) = fs::metadata(&path) {
            file.set_permissions(earlier.permissions())?;
        }
        let (sync, requests) = sync_channel(1);
        let twin = file.try_clone()?;
        let syncer = std::thread::spawn(move || requests.iter().try_for_each(|()| twin.sync_data()));
        Ok(Self { file, saving: Some(Saving { partial, path, unsynced_bytes: 0, sync, syncer }) })
    }

    pub fn set_permissions(&self, permissions: fs::Permissions) -> io::Result<()> {
        self.file.set_permissions(permissions)
    }

    pub fn finish(self) -> io::Result<File> {
        if let Some(Saving { partial, path, sync, syncer, .. }) = self.saving {
            drop(sync);
            syncer.join().map_err(|_| io::Error::other("the thread that syncs the file failed"))??;
            self.file.sync_all()?;
            partial.persist(path)?;
            let _ = self.file.unlock();
        }
        Ok(self.file)
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        if let Some(saving) = &mut self.saving {
            saving.unsynced_bytes += written;
            if saving.unsynced_bytes >= SYNC_BYTES && saving.sync.try_send(()).is_ok() {
                saving.unsynced_bytes = 0;
            }
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Writes a file so that, whatever fails, an earlier one of that name stays whole.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_file_with(path, |out| out.write_all(bytes))
}

/// [`replace_file`] with what `write` makes, which need never be in memory as a whole.
pub fn replace_file_with<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), E>,
) -> Result<(), E> {
    if path.metadata().is_ok_and(|earlier| !earlier.is_file()) {
        // A pipe or a device cannot be renamed over.
        return write(&mut File::create(path)?);
    }
    let mut destination = BufWriter::new(Destination::replacing(path)?);
    write(&mut destination)?;
    destination.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
    Ok(())
}

/// Names for work that is not yet whole: `prefix`, some random characters, and `.partial`.
pub(crate) fn partial_names(prefix: &str) -> tempfile::Builder<'_, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(prefix).rand_bytes(RANDOM_CHARACTERS).suffix(PARTIAL_SUFFIX);
    names
}

/// Whether `name` is one of the [`partial_names`].
pub(crate) fn is_partial(name: &OsStr, prefix: &str) -> bool {
    let random = name.to_str().and_then(|name| name.strip_prefix(prefix)?.strip_suffix(PARTIAL_SUFFIX));
    random.is_some_and(|random| {
        random.len() == RANDOM_CHARACTERS && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// Removes what killed runs left of the same index. A run that is alive holds a lock on its file.
fn remove_abandoned(folder: &Path, prefix: &str) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let ours =
            is_partial(&entry.file_name(), prefix) && entry.file_type().is_ok_and(|kind| kind.is_file());
        if ours && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
