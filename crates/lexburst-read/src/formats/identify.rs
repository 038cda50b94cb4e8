//! Which format a file is in, from its name and its first bytes.

use super::{FORMATS, Fit, InputFormat, jsonl};
use crate::notes::Note;
use crate::source::{Found, Source};
use crate::stream::TextStream;
use crate::unpack::{HEAD_BYTES, Unpacked};
use crate::{Error, layout, table};

const CONVERT: &str = "save it as text, CSV or JSON Lines";
const RESAVE: &str = "save it as DOCX, PDF or text";
const UNPACK: &str = "unpack it first (only ZIP, tar, gzip and zstd are read directly)";

/// What a file's extension says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    Format(InputFormat),
    /// A format that is not read: its name, and what to do.
    Foreign(&'static str, &'static str),
    /// An extension that is not known.
    Unknown,
    /// No extension.
    Nothing,
}

impl Claim {
    pub const INDEX: Claim = Claim::Foreign("an index", "give an index by itself, not among other files");
}

/// What a file's name says of it.
#[derive(Clone)]
pub struct Naming {
    pub claim: Claim,
    pub is_packed: bool,
    /// The length of the name without its extensions.
    pub stem_len: usize,
}

impl Naming {
    pub fn of(file: &str) -> Self {
        let packed =
            split_extension(file).filter(|(_, end)| matches!(&**end, "gz" | "gzip" | "zst" | "zstd"));
        let name = packed.as_ref().map_or(file, |(stem, _)| stem);
        let (stem, claim) = split_extension(name).map_or((name, Claim::Nothing), |(s, end)| (s, claim(&end)));
        Naming { claim, is_packed: packed.is_some(), stem_len: stem.len() }
    }

    /// Refuses a format that is not read.
    pub fn check(&self, source: &Source) -> Result<(), Error> {
        match self.claim {
            Claim::Foreign(kind, advice) => Err(Error::Unsupported { path: source.path(), kind, advice }),
            _ => Ok(()),
        }
    }
}

/// The `.001` of `wsj.001` and the end of `Mr. Smith` are not extensions.
fn split_extension(file: &str) -> Option<(&str, String)> {
    let (stem, end) = file.rsplit_once('.')?;
    let is_extension = end.len() <= 10
        && end.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && end.bytes().any(|byte| byte.is_ascii_alphabetic());
    (is_extension && !stem.is_empty()).then(|| (stem, end.to_ascii_lowercase()))
}

fn claim(extension: &str) -> Claim {
    if let Some(&(id, _)) = FORMATS.iter().find(|(_, format)| format.extensions.contains(&extension)) {
        return Claim::Format(id);
    }
    match extension {
        "lxb" => Claim::INDEX,
        "doc" | "odt" | "rtf" => Claim::Foreign("a word processor's document", RESAVE),
        "7z" | "rar" | "bz2" | "xz" => Claim::Foreign("an archive", UNPACK),
        _ => Claim::Unknown,
    }
}

/// Refuses a file that is not text of any kind.
pub fn check_content(stream: &TextStream) -> Result<(), Error> {
    let head = &stream.buffer()[..stream.buffer().len().min(HEAD_BYTES)];
    let is_control = |&&byte: &&u8| matches!(byte, 0..=8 | 0x0e..=0x19);
    let (kind, advice) = if head.starts_with(b"%PDF-") {
        ("a PDF", CONVERT)
    } else if head.starts_with(b"{\\rtf") {
        ("a word processor's document", RESAVE)
    } else if head.starts_with(b"PK\x03\x04") {
        ("a ZIP archive or an office document", CONVERT)
    } else if head.iter().filter(is_control).count() > (head.len() / 32).max(4) {
        ("binary data", "if it is text, name its encoding with --encoding")
    } else {
        return Ok(());
    };
    Err(Error::Unsupported { path: stream.source.path(), kind, advice })
}

/// The first format of its sort that fits the start of a file this well.
fn fitting(head: &[u8], is_binary: bool, fit: Fit) -> Option<InputFormat> {
    let head = &head[..head.len().min(HEAD_BYTES)];
    let found =
        FORMATS.iter().find(|(id, format)| id.is_binary() == is_binary && (format.recognise)(head) == fit);
    found.map(|&(id, _)| id)
}

/// The file's format, if that is not one of text.
pub fn binary_format(source: &Source, head: &[u8]) -> Option<InputFormat> {
    let said = source.expected_format().filter(|format| format.is_binary());
    fitting(head, true, Fit::Sure).or(said).or_else(|| fitting(head, true, Fit::Likely))
}

pub fn text_format(stream: &TextStream) -> Result<InputFormat, Error> {
    check_content(stream)?;
    let (source, head) = (&stream.source, stream.buffer());
    let options = &source.run.options;
    if let Some(format) = options.input_format.or_else(|| fitting(head, false, Fit::Sure)) {
        return Ok(format);
    }
    // Spreadsheets save tables as `.txt`, and only a table has a text field.
    let expects_fields = !options.text_field.is_empty() && source.found == Found::Named;
    Ok(match source.naming.claim {
        Claim::Format(format) if format != InputFormat::Text || !expects_fields => format,
        _ => fitting(head, false, Fit::Likely).unwrap_or_else(|| records_or_text(stream)),
    })
}

/// A file's format, unless looking would use the file up, or it is an archive or cannot be read.
pub fn format_of(source: Source) -> Option<InputFormat> {
    let bytes = source.size.and_then(|_| Unpacked::open(&source).ok())?;
    match binary_format(&source, bytes.head()) {
        Some(format) => (!format.is_archive()).then_some(format),
        None => text_format(&TextStream::new(source.into(), bytes).ok()?).ok(),
    }
}

fn records_or_text(stream: &TextStream) -> InputFormat {
    let source = &stream.source;
    if jsonl::is_mostly_objects(stream.buffer()) {
        return InputFormat::Jsonl;
    } else if source.found != Found::Named {
        return InputFormat::Text;
    }
    let names = layout::header_names(&source.run.options);
    let header = table::find_header(stream.buffer(), stream.is_at_end(), b',', &names);
    if header.is_some_and(|header| header.is_convincing) {
        return InputFormat::Csv;
    }
    // A pipe has no name to say what it holds.
    source.note(Note::OneText, source.size.is_none().into());
    InputFormat::Text
}
