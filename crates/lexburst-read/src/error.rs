//! What can go wrong, and where.

use std::io;

use crate::limits;

/// Why reading stopped. Each message names the file, and any option that settles the matter.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be opened, read or unpacked.
    #[error("cannot read {path}: {cause}")]
    Io {
        /// The file.
        path: String,
        /// What the system or the unpacker reported.
        cause: io::Error,
    },
    /// A record of a corpus is broken.
    #[error("{0}; --skip-bad leaves out such {kind}", kind = if .0.line > 0 { "records" } else { "files" })]
    Record(BadRecord),
    /// A record is broken, and cannot be left out.
    #[error(transparent)]
    Line(BadRecord),
    /// A file is in a format that is not read.
    #[error("{path} looks like {kind}, which cannot be read; {advice}")]
    Unsupported {
        /// The file.
        path: String,
        /// What it seems to be.
        kind: &'static str,
        /// What to do about it.
        advice: &'static str,
    },
    /// A file is in a format that this build leaves out.
    #[error("cannot read {path}: this build of lexburst lacks the feature `{feature}`")]
    NotBuilt {
        /// The file.
        path: String,
        /// The Cargo feature that reads it.
        feature: &'static str,
    },
    /// No one field is plainly the text.
    #[error("{path} has no obvious text field; choose one with --text-field from: {}", .fields.join(", "))]
    NoTextField {
        /// The file.
        path: String,
        /// The fields it has.
        fields: Vec<String>,
    },
    /// An option names a field that a file lacks.
    #[error("{path} has no field `{name}` for {option}; it has: {}", .fields.join(", "))]
    NoSuchField {
        /// The file.
        path: String,
        /// The option that named the field.
        option: &'static str,
        /// The field asked for.
        name: String,
        /// The fields it has.
        fields: Vec<String>,
    },
    /// A list of terms has several columns, and none is called `term`.
    #[error("{path} has several columns and none headed `term`; add that heading, or list one term a line")]
    NoTermColumn {
        /// The file.
        path: String,
    },
    /// `--encoding` names no known encoding.
    #[error("unknown --encoding `{0}`; use a name such as utf-8, utf-16le, windows-1252 or shift_jis")]
    UnknownEncoding(String),
}

impl Error {
    pub(crate) fn io(path: impl ToString, cause: io::Error) -> Self {
        Error::Io { path: path.to_string(), cause }
    }
}

/// A record that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}{}: {cause}", if *.line > 0 { format!(", line {}", .line) } else { String::new() })]
pub struct BadRecord {
    /// The file.
    pub path: String,
    /// The line, counted from 1, or 0 if the fault is in the file as a whole.
    pub line: u64,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong with a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// Bytes that the file's encoding, named here, does not allow.
    #[error("bytes that are not valid {0} (if the file has another encoding, name it with --encoding)")]
    Encoding(&'static str),
    /// The JSON parser's complaint.
    #[error("not a whole JSON object: {0}")]
    Json(String),
    /// A quoted cell with no proper end.
    #[error("a quote opens a cell and is not closed at the cell's end (write a quote inside a cell as \"\")")]
    UnclosedQuote,
    /// A row that does not fit its header.
    #[error("the header has {expected} cells but this row has {found}")]
    Width {
        /// Cells in the header.
        expected: usize,
        /// Cells in the row.
        found: usize,
    },
    /// A file that is cut short or breaks the rules of its format, and how.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// A record that breaks the rules of its format, and how.
    #[error("{0}")]
    Malformed(String),
    /// A file that needs a password or a key.
    #[error("it is encrypted; save a copy that needs no password")]
    Encrypted,
    /// A member of a ZIP archive that is neither stored nor deflated.
    #[error("it is packed by a method that is not read; unpack the archive first")]
    Compression,
    /// A PDF of pictures or empty pages.
    #[error("the PDF has no text layer; if it is a scan, run it through OCR first")]
    NoTextLayer,
    /// A PDF whose fonts do not say which letters they draw.
    #[error(
        "the PDF has no readable text layer, since its fonts do not name their letters; run it through OCR"
    )]
    UnknownGlyphs,
    /// The YAML or TOML parser's complaint.
    #[error("its front matter is not valid: {0}")]
    FrontMatter(String),
    /// The limit on unpacked size.
    #[error(
        "it unpacks to over {} times its size, as a decompression bomb does; if you trust it, unpack it first",
        limits::UNPACKING_RATIO
    )]
    Bomb,
    /// The limit on archives within archives.
    #[error("archives nested deeper than the limit of {} levels", limits::ARCHIVE_NESTING)]
    NestedArchives,
    /// The limit on elements within elements.
    #[error("elements nested deeper than the limit of {} levels", limits::MARKUP_NESTING)]
    TooDeeplyMarked,
    /// The size limit.
    #[error("a record or text file longer than the limit of {} GiB", limits::RECORD_BYTES >> 30)]
    TooLong,
    /// The nesting limit.
    #[error("values nested deeper than the limit of {} levels", limits::NESTING)]
    TooDeep,
    /// The limit on fields.
    #[error("more fields than the limit of {}", limits::FIELDS)]
    TooManyFields,
    /// The limit on names.
    #[error("a name longer than the limit of {} bytes", limits::NAME_BYTES)]
    NameTooLong,
    /// The limit on the cells of a side table.
    #[error(
        "a table that is almost all empty, with more cells than the limit of {}",
        limits::FREE_TABLE_CELLS
    )]
    TooManyCells,
}

impl Cause {
    pub(crate) fn damaged(how: impl ToString) -> Self {
        // A library may quote the damaged bytes.
        Cause::Damaged(how.to_string().chars().filter(|c| !c.is_control()).take(200).collect())
    }
}
