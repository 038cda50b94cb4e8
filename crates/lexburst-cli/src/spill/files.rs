//! The spilled arrays: each is the mapping of a file with no name, which keeps no handle open.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use memmap2::MmapRaw;

/// Linux allows a process about 65,000 mappings. The heap needs its own.
const MOST_ARRAYS: usize = 32_000;

static SPILLED: Mutex<Spilled> = Mutex::new(Spilled { arrays: BTreeMap::new(), folder: None, failure: None });
/// How many arrays there are, so that a run with none takes no lock.
static ARRAYS: AtomicUsize = AtomicUsize::new(0);

struct Spilled {
    /// By address.
    arrays: BTreeMap<usize, MmapRaw>,
    folder: Option<PathBuf>,
    /// Where an array could not go, and why.
    failure: Option<(PathBuf, io::Error)>,
}

fn lock() -> MutexGuard<'static, Spilled> {
    SPILLED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Chooses the folder now, as an allocator should not read the environment.
pub(super) fn prepare() {
    let folder = std::env::temp_dir();
    // Many systems keep /tmp in memory, and /var/tmp for large files.
    #[cfg(target_os = "linux")]
    let folder = if std::env::var_os("TMPDIR").is_none() && is_in_memory(&folder) {
        "/var/tmp".into()
    } else {
        folder
    };
    lock().folder = Some(folder);
}

/// Zeroed memory that a file backs. If there is none, [`take_failure`] says why.
pub(super) fn allocate(bytes: usize) -> Option<*mut u8> {
    let folder = lock().folder.clone()?;
    match map_file(&folder, bytes) {
        Ok(array) => {
            let start = array.as_mut_ptr();
            ARRAYS.fetch_add(1, Relaxed);
            lock().arrays.insert(start.addr(), array);
            Some(start)
        }
        Err(cause) => {
            lock().failure = Some((folder, cause));
            None
        }
    }
}

pub(super) fn holds(start: *mut u8) -> bool {
    ARRAYS.load(Relaxed) > 0 && lock().arrays.contains_key(&start.addr())
}

/// Frees the array at `start`, and tells whether there was one.
pub(super) fn free(start: *mut u8) -> bool {
    let array = (ARRAYS.load(Relaxed) > 0).then(|| lock().arrays.remove(&start.addr())).flatten();
    array.inspect(|_| _ = ARRAYS.fetch_sub(1, Relaxed)).is_some()
}

pub(super) fn take_failure() -> Option<(PathBuf, io::Error)> {
    lock().failure.take()
}

fn map_file(folder: &Path, bytes: usize) -> io::Result<MmapRaw> {
    if ARRAYS.load(Relaxed) >= MOST_ARRAYS {
        return Err(io::Error::other("this run has too many there"));
    }
    #[cfg(target_os = "linux")]
    check_room(folder, bytes as u64)?;
    let file = tempfile::tempfile_in(folder)?;
    reserve(&file, bytes as u64)?;
    MmapRaw::map_raw(&file)
}

#[cfg(target_os = "linux")]
fn is_in_memory(folder: &Path) -> bool {
    const TMPFS: rustix::fs::FsWord = 0x0102_1994;
    rustix::fs::statfs(folder).is_ok_and(|system| system.f_type == TMPFS)
}

/// Refuses a file that would save no memory, or would leave no room for results and other programs.
#[cfg(target_os = "linux")]
fn check_room(folder: &Path, bytes: u64) -> io::Result<()> {
    const SPARE_BYTES: u64 = 256 << 20;
    if is_in_memory(folder) {
        return Err(io::Error::other("it is itself in memory"));
    }
    let disk = rustix::fs::statvfs(folder)?;
    // Some network and user-space file systems give no size.
    if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < bytes + SPARE_BYTES {
        return Err(io::Error::other("its disk is nearly full"));
    }
    Ok(())
}

/// Takes room on the disk now, since a full disk could later be reported only by a crash.
fn reserve(mut file: &File, bytes: u64) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    match rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, bytes) {
        Err(rustix::io::Errno::OPNOTSUPP) => {}
        result => return Ok(result?),
    }
    io::copy(&mut io::Read::take(io::repeat(0), bytes), &mut file).map(drop)
}
