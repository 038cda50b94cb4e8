//! Writes a container from front to back.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{BLOCK_BYTES, Block, Codec, Directory, FORMAT_VERSION, HEADER_BYTES, MAGIC, SectionEntry};

/// Higher levels would take longer than all the rest of indexing.
const ZSTD_LEVEL: i32 = 1;

/// Short blocks are held back until there are so many bytes of them, and then written section by section.
/// A field or the list of documents is then read from a few places in the file, and not from hundreds.
const HELD_BYTES: usize = 4 << 20;

/// Compresses parts of sections, away from the thread that writes them.
pub(crate) struct Compressor(zstd::bulk::Compressor<'static>);

/// A part of a section as compressed blocks, each with its length unpacked.
#[derive(Default)]
pub(crate) struct Compressed(Vec<(Vec<u8>, usize)>);

impl Compressor {
    pub fn new() -> io::Result<Self> {
        zstd::bulk::Compressor::new(ZSTD_LEVEL).map(Self)
    }

    pub fn compress(&mut self, bytes: &[u8]) -> io::Result<Compressed> {
        let blocks = bytes.chunks(BLOCK_BYTES).map(|block| Ok((self.0.compress(block)?, block.len())));
        blocks.collect::<io::Result<_>>().map(Compressed)
    }
}

pub(crate) struct ContainerWriter<W> {
    out: W,
    offset: u64,
    sections: BTreeMap<String, Unfinished>,
    held_bytes: usize,
}

struct Unfinished {
    codec: Codec,
    blocks: Vec<Block>,
    /// The blocks that are not yet written, by their numbers, and their bytes.
    held: Vec<usize>,
    bytes: Vec<u8>,
}

impl<W: Write> ContainerWriter<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(MAGIC)?;
        out.write_all(&FORMAT_VERSION.to_le_bytes())?;
        Ok(Self { out, offset: HEADER_BYTES as u64, sections: BTreeMap::new(), held_bytes: 0 })
    }

    /// Adds values to the end of a plain section.
    pub fn append<T: bytemuck::Pod>(&mut self, section: &str, values: &[T]) -> io::Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        bytes.chunks(BLOCK_BYTES).try_for_each(|block| self.append_block(section, block))
    }

    /// Adds bytes to the end of a plain section as exactly one block.
    pub(super) fn append_block(&mut self, section: &str, bytes: &[u8]) -> io::Result<()> {
        self.add(section, Codec::Plain, bytes, bytes.len())
    }

    /// Adds blocks to the end of a compressed section.
    pub fn append_compressed(&mut self, section: &str, part: &Compressed) -> io::Result<()> {
        part.0.iter().try_for_each(|(stored, length)| self.add(section, Codec::Zstd, stored, *length))
    }

    /// Ends the file. A section to which nothing was added is left out, and reads as empty.
    pub fn finish(mut self, description: impl Serialize) -> io::Result<W> {
        self.write_held()?;
        let mut sections = BTreeMap::new();
        for (name, Unfinished { codec, blocks, .. }) in std::mem::take(&mut self.sections) {
            sections.insert(name, SectionEntry { codec, table: self.write(bytemuck::cast_slice(&blocks))? });
        }
        let directory = self.write(&serde_json::to_vec(&Directory { description, sections })?)?;
        self.out.write_all(bytemuck::bytes_of(&directory))?;
        self.out.write_all(MAGIC)?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn add(&mut self, section: &str, codec: Codec, stored: &[u8], length: usize) -> io::Result<()> {
        let is_short = stored.len() < BLOCK_BYTES;
        let block = if is_short { Block::of(stored, 0) } else { self.write(stored)? };
        let new = || Unfinished { codec, blocks: Vec::new(), held: Vec::new(), bytes: Vec::new() };
        let Unfinished { blocks, held, bytes, .. } =
            self.sections.entry(section.to_owned()).or_insert_with(new);
        if is_short {
            held.push(blocks.len());
            bytes.extend_from_slice(stored);
            self.held_bytes += stored.len();
        }
        let start = blocks.last().map_or(0, |last| last.end);
        blocks.push(Block { end: start + length as u64, ..block });
        if self.held_bytes >= HELD_BYTES { self.write_held() } else { Ok(()) }
    }

    fn write_held(&mut self) -> io::Result<()> {
        for Unfinished { blocks, held, bytes, .. } in self.sections.values_mut() {
            self.out.write_all(&std::mem::take(bytes))?;
            for number in held.drain(..) {
                blocks[number].offset = self.offset;
                self.offset += blocks[number].stored_bytes;
            }
        }
        self.held_bytes = 0;
        Ok(())
    }

    fn write(&mut self, stored: &[u8]) -> io::Result<Block> {
        self.out.write_all(stored)?;
        let block = Block::of(stored, self.offset);
        self.offset += block.stored_bytes;
        Ok(block)
    }
}

impl Block {
    fn of(stored: &[u8], offset: u64) -> Self {
        let stored_bytes = stored.len() as u64;
        Self { offset, stored_bytes, checksum: xxh3_64(stored), end: stored_bytes }
    }
}
