//! Reads a container through a memory map, checking each block on first use.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::Mmap;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    BLOCK_BYTES, Block, Codec, Directory, FOOTER_BYTES, FORMAT_VERSION, HEADER_BYTES, MAGIC, SectionEntry,
};
use crate::Error;

pub(crate) struct Container {
    path: PathBuf,
    map: Mmap,
    /// That of the directory, which depends on every block.
    pub checksum: u64,
    sections: BTreeMap<String, (SectionEntry, OnceLock<Option<Table>>)>,
}

/// The blocks of a section, and which of them have passed their checksums.
struct Table {
    blocks: Vec<Block>,
    checked: Vec<AtomicBool>,
}

static NO_BLOCKS: Table = Table { blocks: Vec::new(), checked: Vec::new() };

impl Container {
    /// Opens `file`, which errors will call `path`, and returns the description stored in it.
    pub fn open<D: DeserializeOwned>(file: &File, path: &Path) -> Result<(Self, D), Error> {
        // SAFETY: a map is unsound if its file changes. An index is never written in place, only
        // replaced by renaming, which leaves the mapped file as it was.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(file) }.map_err(Error::io("open", path))?;
        let mut container = Self { path: path.to_owned(), map, checksum: 0, sections: BTreeMap::new() };
        container.checksum = xxh3_64(container.directory()?);
        let directory: Directory<D> = serde_json::from_slice(container.directory()?)
            .map_err(|_| container.damaged("its directory is unreadable"))?;
        let unread = |(name, entry)| (name, (entry, OnceLock::new()));
        container.sections = directory.sections.into_iter().map(unread).collect();
        Ok((container, directory.description))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    pub fn section<'a>(&'a self, name: &str) -> Result<Section<'a>, Error> {
        let Some((name, (entry, table))) = self.sections.get_key_value(name) else {
            return Ok(Section { container: self, name: "missing", codec: Codec::Plain, table: &NO_BLOCKS });
        };
        let table = table.get_or_init(|| self.table(entry)).as_ref().ok_or_else(|| self.damaged_in(name))?;
        Ok(Section { container: self, name, codec: entry.codec, table })
    }

    pub fn damaged(&self, fault: impl Into<String>) -> Error {
        Error::Damaged { path: self.path.clone(), fault: fault.into() }
    }

    pub fn damaged_in(&self, section: &str) -> Error {
        self.damaged(format!("its {section} section fails its check"))
    }

    fn directory(&self) -> Result<&[u8], Error> {
        if !self.map.starts_with(MAGIC) && !MAGIC.starts_with(&self.map) {
            return Err(Error::NotAnIndex(self.path.clone()));
        }
        let cut = || self.damaged("it is cut short");
        let version: u32 =
            bytemuck::pod_read_unaligned(self.map.get(MAGIC.len()..HEADER_BYTES).ok_or_else(cut)?);
        if version > FORMAT_VERSION {
            return Err(Error::Newer { path: self.path.clone(), version });
        } else if version == 0 {
            return Err(self.damaged("its header is wrong"));
        }
        let footer = self.map.last_chunk::<FOOTER_BYTES>().and_then(|footer| footer.strip_suffix(MAGIC));
        let block: Block = bytemuck::pod_read_unaligned(footer.ok_or_else(cut)?);
        self.checked(&block).ok_or_else(|| self.damaged("its directory fails its check"))
    }

    fn table(&self, entry: &SectionEntry) -> Option<Table> {
        let blocks: Vec<Block> = bytemuck::pod_collect_to_vec(self.checked(&entry.table)?);
        // Blocks do not overlap, so a small file cannot claim a vast section by naming one many times.
        let (mut start, mut room) = (0, self.map.len() as u64);
        for block in &blocks {
            room = room.checked_sub(block.stored_bytes)?;
            let length = block.end.checked_sub(start)?;
            let fits = match entry.codec {
                Codec::Plain => length == block.stored_bytes,
                Codec::Zstd => length <= BLOCK_BYTES as u64,
            };
            self.stored(block).filter(|_| fits)?;
            start = block.end;
        }
        Some(Table { checked: blocks.iter().map(|_| AtomicBool::new(false)).collect(), blocks })
    }

    fn stored(&self, block: &Block) -> Option<&[u8]> {
        self.map.get(usize::try_from(block.offset).ok()?..)?.get(..usize::try_from(block.stored_bytes).ok()?)
    }

    fn checked(&self, block: &Block) -> Option<&[u8]> {
        self.stored(block).filter(|bytes| xxh3_64(bytes) == block.checksum)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    container: &'a Container,
    name: &'a str,
    codec: Codec,
    table: &'a Table,
}

impl<'a> Section<'a> {
    /// The length in bytes, unpacked.
    pub fn len(&self) -> u64 {
        self.table.blocks.last().map_or(0, |last| last.end)
    }

    /// The whole section, as values.
    pub fn values<T: bytemuck::Pod>(self) -> Result<Vec<T>, Error> {
        let mut values = vec![T::zeroed(); self.len() as usize / size_of::<T>()];
        self.reader().read(0, bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }

    pub fn reader(self) -> SectionReader<'a> {
        SectionReader { section: self, decompressor: None, unpacked: Vec::new(), unpacked_block: None }
    }

    pub fn damaged(&self) -> Error {
        self.container.damaged_in(self.name)
    }

    /// The bytes of a block as they are stored.
    pub(super) fn block(&self, number: usize) -> Result<&'a [u8], Error> {
        let block = self.table.blocks.get(number).ok_or_else(|| self.damaged())?;
        let checked = &self.table.checked[number];
        if !checked.load(Ordering::Relaxed) {
            self.container.checked(block).ok_or_else(|| self.damaged())?;
            checked.store(true, Ordering::Relaxed);
        }
        self.container.stored(block).ok_or_else(|| self.damaged())
    }

    fn extent(&self, block: usize) -> Range<u64> {
        block.checked_sub(1).map_or(0, |before| self.table.blocks[before].end)..self.table.blocks[block].end
    }
}

/// Reads any part of a section, keeping the block that it unpacked last.
pub(crate) struct SectionReader<'a> {
    section: Section<'a>,
    decompressor: Option<zstd::bulk::Decompressor<'static>>,
    unpacked: Vec<u8>,
    unpacked_block: Option<usize>,
}

impl SectionReader<'_> {
    /// Fills `out` with the bytes from `start` on.
    pub fn read(&mut self, mut start: u64, mut out: &mut [u8]) -> Result<(), Error> {
        let section = self.section;
        while !out.is_empty() {
            let block = section.table.blocks.partition_point(|block| block.end <= start);
            let bytes = self.unpack(block)?;
            let bytes = &bytes[(start - section.extent(block).start) as usize..];
            let (filled, rest) = out.split_at_mut(bytes.len().min(out.len()));
            filled.copy_from_slice(&bytes[..filled.len()]);
            start += filled.len() as u64;
            out = rest;
        }
        Ok(())
    }

    fn unpack(&mut self, block: usize) -> Result<&[u8], Error> {
        let stored = self.section.block(block)?;
        if self.section.codec == Codec::Plain {
            return Ok(stored);
        }
        if self.unpacked_block != Some(block) {
            self.unpacked_block = None;
            let extent = self.section.extent(block);
            self.unpacked.resize((extent.end - extent.start) as usize, 0);
            let unpacked = self.unpacked.as_mut_slice();
            let length = self.decompressor.get_or_insert_default().decompress_to_buffer(stored, unpacked);
            if length.ok() != Some(self.unpacked.len()) {
                return Err(self.section.damaged());
            }
            self.unpacked_block = Some(block);
        }
        Ok(&self.unpacked)
    }
}
