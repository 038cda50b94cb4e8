//! One immutable file of an index.

pub(crate) mod layout;
mod pairs;
pub(crate) mod postings;
pub(crate) mod skeleton;
mod text;

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use bytemuck::Zeroable;
use layout::{Checkpoint, Description, DocumentRecord, LayerSections, ValueHeader};
pub use text::Passage;
pub(crate) use text::TextReader;
use xxhash_rust::xxh3::xxh3_64;

use crate::file::{Container, PackedReader};
use crate::strings::Strings;
use crate::{Error, Layer};

pub(crate) struct Shard {
    container: Container,
    pub description: Description,
    documents: OnceLock<Vec<DocumentRecord>>,
    forms: OnceLock<Strings>,
}

/// Fills `cell` once, unless that fails.
fn cached<T>(cell: &OnceLock<T>, load: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    match cell.get() {
        Some(value) => Ok(value),
        None => load().map(|value| cell.get_or_init(|| value)),
    }
}

impl Shard {
    pub fn open(file: &File, path: &Path) -> Result<Self, Error> {
        let (container, description) = Container::open::<Description>(file, path)?;
        // Arrays of these sizes are made before any section is read. A token takes at least a bit.
        let records = container.section(layout::DOCUMENTS)?.len() / size_of::<DocumentRecord>() as u64;
        let token_bytes = container.section(&LayerSections::of(layout::FORM).ids)?.len();
        if u64::from(description.documents) != records || description.tokens / 8 > token_bytes {
            return Err(container.damaged("its directory does not fit its contents"));
        }
        let (documents, forms) = Default::default();
        Ok(Self { container, description, documents, forms })
    }

    /// Tells this shard from any other.
    pub fn checksum(&self) -> u64 {
        self.container.checksum
    }

    /// Adds the hashes of its ids, and of its texts that are not empty.
    pub fn add_hashes(&self, [ids, texts]: &mut [Vec<u64>; 2]) -> Result<(), Error> {
        texts.extend(
            self.documents()?.iter().map(|record| record.text_hash).filter(|&hash| hash != xxh3_64(b"")),
        );
        self.field_values(layout::ID_FIELD, |_, id, _| ids.push(xxh3_64(id.as_bytes())))
    }

    pub fn bytes(&self) -> &[u8] {
        self.container.bytes()
    }

    pub fn documents(&self) -> Result<&[DocumentRecord], Error> {
        let records = cached(&self.documents, || {
            let mut records = Vec::new();
            self.each_document(|record| records.push(record)).map(|()| records)
        });
        records.map(Vec::as_slice)
    }

    /// Gives `visit` the record of each document in turn, and keeps none.
    pub fn each_document(&self, mut visit: impl FnMut(DocumentRecord)) -> Result<(), Error> {
        const AT_A_TIME: usize = 1 << 10;
        const BYTES: u64 = size_of::<DocumentRecord>() as u64;
        let (section, documents) = (self.container.section(layout::DOCUMENTS)?, self.description.documents);
        let (mut reader, mut start) = (section.reader(), Checkpoint::default());
        let mut records = vec![DocumentRecord::zeroed(); AT_A_TIME];
        for first in (0..u64::from(documents)).step_by(AT_A_TIME) {
            records.truncate((u64::from(documents) - first) as usize);
            reader.read(first * BYTES, bytemuck::cast_slice_mut(&mut records))?;
            for &record in &records {
                if !self.is_extent(&(std::mem::replace(&mut start, record.end)..record.end)) {
                    return Err(section.damaged());
                }
                visit(record);
            }
        }
        let is_whole =
            section.len() == u64::from(documents) * BYTES && start.token == self.description.tokens;
        if is_whole { Ok(()) } else { Err(section.damaged()) }
    }

    /// Where a document starts and ends.
    pub fn extent(&self, document: u32) -> Result<Range<Checkpoint>, Error> {
        let section = self.container.section(layout::DOCUMENTS)?;
        let mut records = [DocumentRecord::zeroed(); 2];
        let offset = u64::from(document.saturating_sub(1)) * size_of::<DocumentRecord>() as u64;
        section
            .reader()
            .read(offset, bytemuck::cast_slice_mut(&mut records[usize::from(document == 0)..]))?;
        Some(records[0].end..records[1].end)
            .filter(|extent| self.is_extent(extent))
            .ok_or_else(|| section.damaged())
    }

    fn is_extent(&self, Range { start, end }: &Range<Checkpoint>) -> bool {
        let fits = |end: u64, start| end.checked_sub(start).is_some_and(|n| n <= i32::MAX as u64);
        fits(end.token, start.token) && fits(end.byte, start.byte) && end.token <= self.description.tokens
    }

    pub fn has_layer(&self, layer: Layer) -> bool {
        self.description.layers.iter().any(|name| name == layer.name())
    }

    /// The entries of a layer as they are written.
    pub fn written(&self, layer: Layer) -> Result<Strings, Error> {
        self.strings(&LayerSections::of(layer.name()).written)
    }

    /// [`Shard::written`] of the forms, read once.
    fn forms(&self) -> Result<&Strings, Error> {
        cached(&self.forms, || self.written(Layer::Form))
    }

    /// The folded entries of a layer, and which of them each written entry is.
    pub fn folded(&self, layer: Layer) -> Result<(Strings, Vec<u32>), Error> {
        let sections = LayerSections::of(layer.name());
        let folded = self.strings(&sections.folded)?;
        let folding: Vec<u32> = self.container.section(&sections.folding)?.values()?;
        let sound =
            folding.len() == self.entries(&sections)? && folding.iter().all(|&n| (n as usize) < folded.len());
        if sound { Ok((folded, folding)) } else { Err(self.container.damaged_in(&sections.folding)) }
    }

    /// Reads the number of each token's entry in a layer.
    pub fn ids(&self, layer: Layer) -> Result<PackedReader<'_>, Error> {
        let sections = LayerSections::of(layer.name());
        Ok(PackedReader::new(self.container.section(&sections.ids)?, self.entries(&sections)?))
    }

    /// Reads the bits of each token's [`lexburst_text::Breaks`].
    pub fn breaks(&self) -> Result<PackedReader<'_>, Error> {
        if !self.description.parts.breaks {
            return Err(Error::PartMissing("punctuation"));
        }
        Ok(PackedReader::new(self.container.section(layout::BREAKS)?, 1 << u8::BITS))
    }

    /// Gives `visit` each value of a field in order, with its document and whether it is in a list.
    pub fn field_values(&self, name: &str, mut visit: impl FnMut(u32, &str, bool)) -> Result<(), Error> {
        let section = self.container.section(&layout::field_section(name))?;
        let (mut reader, mut unread, mut bytes, mut last_document) =
            (section.reader(), 0..section.len(), Vec::new(), 0);
        // The section is read a part at a time, and a value that a part cuts short waits for the next.
        while !unread.is_empty() {
            let (waiting, more) = (bytes.len(), (unread.end - unread.start).min(1 << 16));
            bytes.resize(waiting + more as usize, 0);
            reader.read(unread.start, &mut bytes[waiting..])?;
            unread.start += more;
            let mut rest = bytes.as_slice();
            while let Some((header, after)) = rest.split_at_checked(size_of::<ValueHeader>())
                && let header = bytemuck::pod_read_unaligned::<ValueHeader>(header)
                && let Some((value, after)) = after.split_at_checked(header.bytes as usize)
            {
                let is_ordered = (last_document..self.description.documents).contains(&{ header.document });
                let value =
                    str::from_utf8(value).ok().filter(|_| is_ordered).ok_or_else(|| section.damaged())?;
                visit(header.document, value, header.in_list != 0);
                (rest, last_document) = (after, header.document);
            }
            bytes.drain(..bytes.len() - rest.len());
        }
        if bytes.is_empty() { Ok(()) } else { Err(section.damaged()) }
    }

    fn entries(&self, sections: &LayerSections) -> Result<usize, Error> {
        Ok(self.container.section(&sections.written[1])?.len() as usize / size_of::<u64>())
    }

    fn strings(&self, [text, ends]: &[String; 2]) -> Result<Strings, Error> {
        Strings::from_parts(self.container.section(text)?.values()?, self.container.section(ends)?.values()?)
            .ok_or_else(|| self.container.damaged_in(text))
    }
}
