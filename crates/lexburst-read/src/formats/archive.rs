//! ZIP and tar archives, read as the folders that they would unpack to.

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::sync::Arc;

use zip::CompressionMethod;

use super::package::Package;
use super::{Fit, Format, InputFormat, Open, Opened, Piece, Reader};
use crate::limits::{ARCHIVE_NESTING, NAME_BYTES};
use crate::member::{Member, Stored};
use crate::notes::Note;
use crate::slice::Slice;
use crate::source::{Found, Source};
use crate::unpack::Contents;
use crate::{Batches, Cause, Error, walk};

pub(super) const ZIP: Format = Format {
    extensions: &["zip"],
    recognise: |head| Fit::likely_if(head.starts_with(b"PK\x03\x04")),
    open: Open::Bytes(open_zip),
};
pub(super) const TAR: Format = Format {
    extensions: &["tar", "tgz", "tzst"],
    recognise: |head| Fit::sure_if(matches!(head.get(257..265), Some(b"ustar\x0000" | b"ustar  \0"))),
    open: Open::Bytes(open_tar),
};

const TAR_BLOCK: u64 = 512;

/// An archive's files by the parts of their paths, which is a folder's order. `None` is no ordinary file.
type Listing = BTreeMap<Vec<String>, Option<Stored>>;

fn parts(path: &str) -> Vec<String> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).map(str::to_owned).collect()
}

fn open_zip(source: Arc<Source>, contents: Contents) -> Opened<dyn Reader> {
    let mut package = Package::open(&contents).map_err(|cause| source.fault(cause))?;
    if let Some(format) = format_within(&mut package, &source)? {
        return super::open_binary(format, source, contents);
    }
    package.check_size().map_err(|cause| source.fault(cause))?;
    let mut listing = Listing::new();
    for index in 0..package.zip.len() {
        let damaged = |error| source.fault(Cause::damaged(error));
        let file = package.zip.by_index_raw(index).map_err(damaged)?;
        if file.is_dir() {
            continue;
        }
        let is_deflated = file.compression() == CompressionMethod::Deflated;
        let stored = match contents.bytes.part(file.data_start().unwrap_or(u64::MAX), file.compressed_size())
        {
            _ if file.encrypted() => Stored::Unreadable(Cause::Encrypted),
            _ if !is_deflated && file.compression() != CompressionMethod::Stored => {
                Stored::Unreadable(Cause::Compression)
            }
            Ok(bytes) => Stored::Zipped { bytes, is_deflated, size: file.size(), checksum: file.crc32() },
            Err(error) => Stored::Unreadable(Cause::damaged(error)),
        };
        // Many programs write names in UTF-8 without saying so.
        let name =
            str::from_utf8(file.name_raw()).map(Into::into).or_else(|_| file.name()).map_err(damaged)?;
        listing.insert(parts(&name), (!file.is_symlink()).then_some(stored));
    }
    open_folder(&source, &contents, listing)
}

/// The format of a ZIP file that is a document and not a folder.
fn format_within(package: &mut Package, source: &Source) -> Result<Option<InputFormat>, Error> {
    let media_type = package.text("mimetype").unwrap_or_default();
    let is_office = package.has("[Content_Types].xml");
    Ok(Some(match media_type.trim() {
        "application/epub+zip" => InputFormat::Epub,
        "application/vnd.oasis.opendocument.spreadsheet" => InputFormat::Xlsx,
        _ if is_office && package.has_folder("word/") => InputFormat::Docx,
        _ if is_office && package.has_folder("xl/") => InputFormat::Xlsx,
        other if is_office || other.starts_with("application/vnd.oasis") => {
            let (kind, advice) = ("an office document of another kind", "save it as DOCX, PDF or text");
            return Err(Error::Unsupported { path: source.path(), kind, advice });
        }
        _ => return Ok(None),
    }))
}

fn open_tar(source: Arc<Source>, contents: Contents) -> Opened<dyn Reader> {
    let mut listing = Listing::new();
    let result = list_tar(&contents.bytes, &mut listing);
    // The library's messages quote the damaged bytes.
    let damaged = |_| source.fault(Cause::damaged("it is cut short, or is not a tar archive"));
    result.map_err(damaged)?;
    // Links may repeat a file without limit.
    let size = listing.values().flatten().map(Stored::size).fold(0, u64::saturating_add);
    contents
        .allowance
        .spend(size.saturating_sub(contents.bytes.size()))
        .map_err(|cause| source.fault(cause))?;
    open_folder(&source, &contents, listing)
}

fn list_tar(bytes: &Slice, listing: &mut Listing) -> io::Result<()> {
    let mut archive = tar::Archive::new(BufReader::with_capacity(TAR_BLOCK as usize, bytes.clone()));
    let mut end = 0;
    for entry in archive.entries_with_seek()? {
        let entry = entry?;
        let kind = entry.header().entry_type();
        let stored = match entry.link_name_bytes() {
            Some(target) if kind.is_hard_link() => {
                listing.get(&parts(&String::from_utf8_lossy(&target))).cloned().flatten()
            }
            _ if kind.is_file() => Some(Stored::Plain(bytes.part(entry.raw_file_position(), entry.size())?)),
            _ => None,
        };
        end = entry.raw_file_position() + entry.header().entry_size()?.next_multiple_of(TAR_BLOCK);
        if !kind.is_dir() && !kind.is_pax_global_extensions() {
            listing.insert(parts(&String::from_utf8_lossy(&entry.path_bytes())), stored);
        }
    }
    // A block of zeros ends an archive, so that one cut between two files can be told from a whole one.
    bytes.part(end, TAR_BLOCK).map(drop)
}

fn open_folder(source: &Source, contents: &Contents, listing: Listing) -> Opened<dyn Reader> {
    let depth = source.member.as_ref().map_or(0, |member| member.depth) + 1;
    if depth > ARCHIVE_NESTING {
        return Err(source.fault(Cause::NestedArchives));
    }
    let is_hidden = |part: &String| walk::is_hidden_name(part.as_bytes());
    // The one folder that holds everything is the archive itself.
    let mut tops = listing.keys().filter(|path| !path.iter().any(is_hidden)).map(|path| path.split_last());
    let top = tops.next().flatten().and_then(|(_, folders)| folders.first());
    let is_shared = tops.all(|path| path.is_some_and(|(_, folders)| folders.first() == top));
    let top = top.filter(|_| is_shared).cloned();

    let prefix = if source.is_only_input { String::new() } else { format!("{}/", source.stem()) };
    let (outer_path, mut last_hidden, mut members) = (source.path(), String::new(), Vec::new());
    for (path, stored) in listing {
        let inner = &path[usize::from(top.is_some() && path.first() == top.as_ref())..];
        if let Some(hidden) = inner.iter().position(is_hidden) {
            let name = prefix.clone() + &inner[..=hidden].join("/");
            if name != last_hidden {
                source.run.notes.add(Note::NotADocument, 1, &name);
                last_hidden = name;
            }
            continue;
        }
        let file = prefix.clone() + &inner.join("/");
        let Some(stored) = stored else {
            source.run.notes.add(Note::NotADocument, 1, &file);
            continue;
        };
        if file.len() > NAME_BYTES {
            return Err(source.fault(Cause::NameTooLong));
        }
        let mut found =
            Source::new(source.input.clone(), file, Some(stored.size()), Found::InFolder, &source.run);
        let path = format!("{outer_path}/{}", path.join("/"));
        found.member = Some(Box::new(Member { path, depth, allowance: contents.allowance.clone(), stored }));
        members.push(found);
    }
    let batches = Batches::of(walk::documents_among(members), source.run.clone());
    Ok(Some(Box::new(Folder { batches, done: 0, stored_size: source.size.unwrap_or(contents.bytes.size()) })))
}

struct Folder {
    batches: Batches,
    /// Bytes of the members, unpacked.
    done: u64,
    stored_size: u64,
}

impl Reader for Folder {
    fn next_piece(&mut self) -> Result<Option<Box<dyn Piece>>, Error> {
        let batch = self.batches.next().transpose()?;
        self.done += batch.as_ref().map_or(0, |batch| batch.input_bytes());
        Ok(batch.map(|batch| Box::new(batch) as _))
    }

    fn consumed(&self) -> u64 {
        super::share(self.stored_size, self.done, self.batches.total_bytes().unwrap_or(0))
    }
}
