//! The formats, one module each.
//!
//! A format finds whole records quickly on the reading thread, and hands them on as [`Piece`]s, which make
//! documents on any thread. To add one, write a module with a `FORMAT`, and give it a line in the list below.

mod identify;

use std::sync::Arc;

pub use identify::{Claim, Naming, format_of};
pub use jsonl::looks_like_jsonl;

use crate::guard::guarded;
use crate::notes::Note;
use crate::source::{Found, Source};
use crate::stream::{BLOCK, TextStream};
use crate::unpack::{Contents, Unpacked};
use crate::{Error, Parsed};

mod archive;
mod cited;
mod delimited;
mod docx;
mod epub;
#[cfg(feature = "arrow")]
pub mod frame;
mod html;
pub mod json;
pub mod jsonl;
mod mail;
mod markdown;
mod markup;
mod optional;
mod package;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "pdf")]
mod pdf;
mod records;
#[cfg(feature = "xlsx")]
mod spreadsheet;
mod text;
mod tokenised;

macro_rules! formats {
    ($($(#[$attribute:meta])* $name:ident => $format:path,)*) => {
        /// A format that documents are read from.
        #[derive(clap::ValueEnum, serde::Serialize, Clone, Copy, Debug, PartialEq, Eq)]
        #[serde(rename_all = "kebab-case")]
        pub enum InputFormat {
            $($(#[$attribute])* $name,)*
        }

        const FORMATS: &[(InputFormat, Format)] = &[$((InputFormat::$name, $format),)*];
    };
}

// Of two formats that fit a file equally well, the earlier is taken.
formats! {
    /// Plain text: the file is one document
    #[value(alias = "txt")]
    Text => text::FORMAT,
    /// JSON: an array of objects, which may be under a key
    Json => json::file::FORMAT,
    /// JSON Lines: one object a line
    #[value(alias = "ndjson")]
    Jsonl => jsonl::FORMAT,
    /// A table with a header, usually with commas or semicolons
    Csv => delimited::CSV,
    /// A table with a header, usually with tabs
    Tsv => delimited::TSV,
    /// A workbook: XLSX, XLS or ODS
    #[value(aliases = ["xls", "ods"])]
    Xlsx => optional::SPREADSHEET,
    /// A Parquet table
    Parquet => optional::PARQUET,
    /// A PDF with a text layer
    Pdf => optional::PDF,
    /// A Word document
    Docx => docx::FORMAT,
    /// An EPUB book
    Epub => epub::FORMAT,
    /// CoNLL-U, with its lemmas and tags
    Conllu => tokenised::CONLLU,
    /// A token a line, among tags, as for the Corpus Workbench
    #[value(alias = "vrt")]
    Vertical => tokenised::VERTICAL,
    /// XML: TEI, PubMed, a list of records, or one text
    #[value(aliases = ["tei", "pubmed"])]
    Xml => markup::XML,
    /// The SGML of TREC, TIPSTER and Reuters-21578
    #[value(alias = "trec")]
    Sgml => markup::SGML,
    /// The format of Cranfield and other classic collections
    Smart => cited::SMART,
    /// PubMed's export format
    #[value(alias = "nbib")]
    Medline => cited::MEDLINE,
    /// RIS, from a reference manager
    Ris => cited::RIS,
    /// A mailbox, or one message
    Mbox => mail::FORMAT,
    /// A web page
    Html => html::FORMAT,
    /// Markdown
    #[value(alias = "md")]
    Markdown => markdown::FORMAT,
    /// A ZIP archive, which is always known by its name or content
    #[value(skip)]
    Zip => archive::ZIP,
    /// A tar archive, which is always known by its name or content
    #[value(skip)]
    Tar => archive::TAR,
}

/// How to know a format, and how to read it.
struct Format {
    /// In lower case.
    extensions: &'static [&'static str],
    /// Judges a file's start: up to 4 KiB of text, or else of bytes.
    recognise: fn(&[u8]) -> Fit,
    open: Open,
}

/// How well the start of a file fits a format.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    No,
    /// Enough to go by if the file's name says nothing.
    Likely,
    /// Enough to overrule the file's name.
    Sure,
}

impl Fit {
    fn likely_if(is_like: bool) -> Self {
        if is_like { Fit::Likely } else { Fit::No }
    }

    fn sure_if(is_sure: bool) -> Self {
        if is_sure { Fit::Sure } else { Fit::No }
    }
}

/// Starts on a file. `None` means that it holds no documents, and only describes the files beside it.
type Opened<T> = Result<Option<Box<T>>, Error>;

enum Open {
    /// From text, decoded and with `\n` line ends.
    Text(fn(&mut TextStream) -> Opened<dyn Cutter>),
    /// From the bytes as they are, a piece at a time.
    Bytes(fn(Arc<Source>, Contents) -> Opened<dyn Reader>),
    /// From the bytes as they are, all at once and on the thread that parses.
    Whole(ReadWhole),
}

type ReadWhole = fn(&Arc<Source>, Contents, &mut Parsed) -> Result<(), Error>;

/// Cuts whole records off a text.
trait Cutter: Send {
    /// The next piece, or `None` at the end of the file.
    fn cut(&mut self, stream: &mut TextStream) -> Result<Option<Box<dyn Piece>>, Error>;
}

/// Whole records, not yet parsed.
pub trait Piece: Send {
    fn size(&self) -> usize;
    fn parse(self: Box<Self>, parsed: &mut Parsed) -> Result<(), Error>;
}

/// An open file of documents.
pub trait Reader: Send {
    /// The next piece, or `None` at the end of the file.
    fn next_piece(&mut self) -> Result<Option<Box<dyn Piece>>, Error>;
    /// Bytes of the file, as stored, that the pieces so far account for.
    fn consumed(&self) -> u64;
}

struct TextReader {
    stream: TextStream,
    cutter: Box<dyn Cutter>,
}

impl Reader for TextReader {
    fn next_piece(&mut self) -> Result<Option<Box<dyn Piece>>, Error> {
        let piece = self.cutter.cut(&mut self.stream)?;
        if piece.is_none() {
            self.stream.note_encoding();
        }
        Ok(piece)
    }

    fn consumed(&self) -> u64 {
        self.stream.consumed()
    }
}

/// Opens a file, or notes that it was found in a folder and holds no documents.
pub fn open(source: Arc<Source>) -> Opened<dyn Reader> {
    let note = match open_as_identified(source.clone()) {
        Err(Error::Unsupported { .. }) if source.found != Found::Named => Note::NotADocument,
        Ok(None) => Note::TextlessTable,
        opened => return opened,
    };
    source.note(note, 1);
    Ok(None)
}

fn open_as_identified(source: Arc<Source>) -> Opened<dyn Reader> {
    #[cfg(feature = "arrow")]
    if let crate::Input::Frame { frame, .. } = &source.input {
        return frame.open(source.clone());
    }
    let bytes = Unpacked::open(&source)?;
    if let Some(format) = identify::binary_format(&source, bytes.head()) {
        let contents = bytes.into_contents(&source)?;
        return open_binary(format, source, contents);
    }
    let mut stream = TextStream::new(source, bytes)?;
    let Open::Text(open) = identify::text_format(&stream)?.open() else { return Ok(None) };
    Ok(open(&mut stream)?.map(|cutter| Box::new(TextReader { stream, cutter }) as _))
}

/// Opens a side table as text, of which only `most_rows` may be wanted. Of a workbook, that is the first sheet
/// with any cells.
#[cfg_attr(not(feature = "arrow"), expect(unused_variables))]
pub fn open_table(source: Arc<Source>, most_rows: Option<usize>) -> Result<TextStream, Error> {
    #[cfg(feature = "arrow")]
    if let crate::Input::Frame { frame, .. } = &source.input {
        let lines =
            frame.json_lines(&source, most_rows).map_err(|cause| Error::Line(source.bad_file(cause)))?;
        return TextStream::of_text(source, lines);
    }
    let bytes = Unpacked::open(&source)?;
    #[cfg(feature = "parquet")]
    if identify::binary_format(&source, bytes.head()) == Some(InputFormat::Parquet) {
        let contents = bytes.into_contents(&source)?;
        let lines = guarded(|| parquet::json_lines(&source, contents, most_rows)).flatten();
        let lines = lines.map_err(|cause| Error::Line(source.bad_file(cause)))?;
        return TextStream::of_text(source, lines);
    }
    #[cfg(feature = "xlsx")]
    if source.expected_format() == Some(InputFormat::Xlsx) {
        let contents = bytes.into_contents(&source)?;
        let sheets = guarded(|| spreadsheet::sheets(&source, &contents)).flatten();
        let first = sheets.map_err(|cause| Error::Line(source.bad_file(cause)))?.into_iter().next();
        return TextStream::of_text(source, first.map(|(_, csv)| csv).unwrap_or_default());
    }
    let stream = TextStream::new(source, bytes)?;
    identify::check_content(&stream)?;
    Ok(stream)
}

fn open_binary(format: InputFormat, source: Arc<Source>, contents: Contents) -> Opened<dyn Reader> {
    match *format.open() {
        Open::Bytes(open) => {
            guarded(|| open(source.clone(), contents)).map_err(|cause| source.fault(cause))?
        }
        Open::Whole(read) => Ok(Some(Box::new(Some(WholeFile { source, contents, read })))),
        Open::Text(_) => Ok(None),
    }
}

struct WholeFile {
    source: Arc<Source>,
    contents: Contents,
    read: ReadWhole,
}

impl Reader for Option<WholeFile> {
    fn next_piece(&mut self) -> Result<Option<Box<dyn Piece>>, Error> {
        Ok(self.take().map(|file| Box::new(file) as _))
    }

    fn consumed(&self) -> u64 {
        0
    }
}

impl Piece for WholeFile {
    fn size(&self) -> usize {
        cost_of_whole(self.contents.bytes.size())
    }

    fn parse(self: Box<Self>, parsed: &mut Parsed) -> Result<(), Error> {
        let WholeFile { source, contents, read } = *self;
        guarded(|| read(&source, contents, parsed)).map_err(|cause| source.fault(cause))?
    }
}

/// The bytes of text that a file which is read whole counts as. It is more work than text of its size; but
/// however large, it must leave room for other threads to take other files.
pub fn cost_of_whole(size: u64) -> usize {
    size.saturating_mul(8).min(BLOCK as u64) as usize
}

/// The part of `size` that `done` is of `total`.
fn share(size: u64, done: u64, total: u64) -> u64 {
    (u128::from(size) * u128::from(done.min(total)) / u128::from(total.max(1))) as u64
}

impl InputFormat {
    /// Whether none of a file's work can be done before its batch is parsed.
    pub(crate) fn is_read_whole(self) -> bool {
        matches!(self.open(), Open::Whole(_))
    }

    pub(crate) fn is_one_document(self) -> bool {
        use InputFormat::{Docx, Epub, Html, Markdown, Pdf, Text};
        matches!(self, Text | Markdown | Html | Pdf | Docx | Epub)
    }

    pub(crate) fn is_archive(self) -> bool {
        matches!(self, InputFormat::Zip | InputFormat::Tar)
    }

    fn open(self) -> &'static Open {
        &FORMATS[self as usize].1.open
    }

    pub(crate) fn is_binary(self) -> bool {
        !matches!(self.open(), Open::Text(_))
    }
}
