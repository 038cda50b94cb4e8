//! The step in which finished shards become the index. Wherever it is cut short, the index is either the
//! earlier one or the new.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::stage::{SET_ASIDE, Stage};
use super::turn::Turn;
use crate::file::write_record;
use crate::manifest::{MANIFEST, Manifest, shard_name};

const NEW_FOLDER: &str = "index";

/// Makes `index` hold the shards of `manifest`: those that it keeps of its own, and then those of `stage`.
pub(super) fn publish(_: &Turn, stage: &Stage, index: &Path, manifest: &Manifest) -> io::Result<()> {
    if index.is_dir() {
        // A folder stays one even for a single shard, as the user may keep other files in it.
        fill(index, stage, manifest)?;
        manifest.remove_unlisted(index);
    } else if manifest.shards.len() == 1 {
        fs::rename(stage.path_of(0), index)?;
    } else {
        let folder = stage.folder.join(NEW_FOLDER);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder)?;
        if stage.first_place > 0 {
            let first = folder.join(shard_name(0, manifest.shards[0]));
            fs::hard_link(index, &first).or_else(|_| {
                fs::copy(index, &first)?;
                File::options().write(true).open(&first)?.sync_all()
            })?;
        }
        fill(&folder, stage, manifest)?;
        if index.exists() { exchange(&folder, index)? } else { fs::rename(&folder, index)? }
    }
    index.parent().into_iter().for_each(sync_names);
    Ok(())
}

fn fill(folder: &Path, stage: &Stage, manifest: &Manifest) -> io::Result<()> {
    // Whatever needs room on the disk is done while the shards are still where a rerun finds them.
    let written = stage.folder.join(MANIFEST);
    write_record(stage.destination(&written)?, manifest)?;
    for (shard, finished) in stage.finished().iter().enumerate() {
        fs::rename(
            stage.path_of(shard),
            folder.join(shard_name(stage.first_place + shard, finished.checksum)),
        )?;
    }
    sync_names(folder);
    fs::rename(written, folder.join(MANIFEST))?;
    sync_names(folder);
    Ok(())
}

/// Puts `folder` in the place of `file`, which a rename cannot do. Where the system has no single step
/// for it, the next run puts back a file that was left set aside.
fn exchange(folder: &Path, file: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, folder, CWD, file, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    let aside = folder.with_file_name(SET_ASIDE);
    fs::rename(file, &aside)?;
    fs::rename(folder, file).inspect_err(|_| _ = fs::rename(&aside, file))
}

/// Makes the renames in a folder outlast a loss of power, on systems that can be asked to.
fn sync_names(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
