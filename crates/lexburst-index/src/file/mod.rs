//! The container of a shard: named sections, each a run of bytes cut into checksummed blocks.
//!
//! Numbers are little-endian, and checksums are XXH3-64.
//!
//! | Part | Bytes |
//! | --- | --- |
//! | Header | [`MAGIC`], then the format version as a `u32` |
//! | Blocks | Those of all sections, interleaved as they were made, so that building streams |
//! | Block tables | For each section, one [`Block`] for each of its blocks |
//! | Directory | [`Directory`] as JSON |
//! | Footer | The [`Block`] of the directory, then [`MAGIC`] again |
//!
//! Opening reads the header, the footer and the directory. Everything else is checked on first use.

mod destination;
mod packed;
mod reader;
mod writer;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use destination::{Destination, is_partial, partial_names};
pub use destination::{replace_file, replace_file_with};
pub(crate) use packed::{PackedReader, PackedWriter};
pub(crate) use reader::{Container, Section, SectionReader};
pub(crate) use writer::{Compressed, Compressor, ContainerWriter};

use crate::Error;

#[cfg(target_endian = "big")]
compile_error!("index files are little-endian, and are read without conversion");

/// The high first byte and the line end show up a file that was handled as text.
pub(crate) const MAGIC: &[u8; 8] = b"\x89LXB\r\n\x1a\n";

/// The format version that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

const HEADER_BYTES: usize = MAGIC.len() + size_of::<u32>();
const FOOTER_BYTES: usize = size_of::<Block>() + MAGIC.len();

/// The most that a block holds before compression: little enough to unpack for one concordance line.
const BLOCK_BYTES: usize = 1 << 16;

/// Where a block is in the file and in its section.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Block {
    offset: u64,
    stored_bytes: u64,
    checksum: u64,
    /// The length of the section, unpacked, up to and including this block.
    end: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Codec {
    Plain,
    /// Each block is one Zstandard frame.
    Zstd,
}

#[derive(Debug, Serialize, Deserialize)]
struct SectionEntry {
    codec: Codec,
    table: Block,
}

#[derive(Debug, Serialize, Deserialize)]
struct Directory<Description> {
    description: Description,
    sections: BTreeMap<String, SectionEntry>,
}

/// Whether `path` is a file that starts with [`MAGIC`].
pub(crate) fn starts_as_container(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == MAGIC
}

/// Writes a container that has a description and no sections.
pub(crate) fn write_record(destination: Destination, record: &impl Serialize) -> io::Result<()> {
    ContainerWriter::new(destination)?.finish(record)?.finish().map(drop)
}

/// Reads what [`write_record`] wrote.
pub(crate) fn read_record<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let file = File::open(path).map_err(Error::io("open", path))?;
    Ok(Container::open(&file, path)?.1)
}
