//! What the formats share whose records each start with a mark of their own, such as `<DOC>` or `PMID-`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Cutter, Opened, Piece};
use crate::layout::{self, Layout};
use crate::limits::NAME_BYTES;
use crate::notes::Note;
use crate::record::{RecordBuilder, Role};
use crate::source::Source;
use crate::stream::{BOM, Chunk, TextStream};
use crate::{Cause, Document, Error, Parsed, Tokenised};

/// How one format's records are found and read.
pub(super) trait Grammar: Send + Sync + 'static {
    /// Where records start. `bytes` begins with the file or with a record, and may end anywhere.
    fn starts(&self, bytes: &[u8]) -> Vec<usize>;

    /// The same, where `bytes` ends with the file.
    fn last_starts(&self, bytes: &[u8]) -> Vec<usize> {
        self.starts(bytes)
    }

    /// Reads a record, which runs up to the next one.
    fn read(&self, text: &str, record: &mut Record) -> Result<(), Fault>;

    /// Looks through the file's opening, or through what follows a record's [end](Record::end).
    fn pass_over(&self, _text: &str, _is_last: bool, _left_out: &mut LeftOut) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether what comes before the first mark is a record too, and not merely the file's opening.
    fn is_record(&self, _opening: &[u8]) -> bool {
        false
    }

    /// Whether every record has a value called `text`.
    fn names_its_text(&self) -> bool {
        true
    }
}

/// How many things of each name hold text and are in no record.
pub(super) type LeftOut = BTreeMap<String, u64>;

/// What is wrong with a record, and how many bytes into it.
pub(super) struct Fault {
    pub offset: usize,
    pub cause: Cause,
}

impl Fault {
    pub fn at(offset: usize, problem: impl ToString) -> Self {
        Self { offset, cause: Cause::Malformed(problem.to_string()) }
    }
}

/// A record being read.
pub(super) struct Record<'a, 'b> {
    builder: &'a mut RecordBuilder<'b>,
    has_id: bool,
    tokens: Option<(usize, Tokenised)>,
    refusal: Option<Cause>,
    pub keeps_boilerplate: bool,
    /// Where it ends, if it has an end mark of its own.
    pub end: Option<usize>,
    /// What the user should know of it.
    pub note: Option<Note>,
}

impl<'a, 'b> Record<'a, 'b> {
    fn new(builder: &'a mut RecordBuilder<'b>, source: &Source) -> Self {
        let keeps_boilerplate = source.run.options.keep_boilerplate;
        Self { builder, has_id: false, tokens: None, refusal: None, keeps_boilerplate, end: None, note: None }
    }

    /// Makes it a broken record.
    pub fn refuse(&mut self, cause: Cause) {
        self.refusal.get_or_insert(cause);
    }

    fn check(&mut self) -> Result<(), Cause> {
        self.refusal.take().map_or_else(|| self.builder.check_size(), Err)
    }

    pub fn one(&mut self, name: &str, value: &str) {
        self.put(name, value, false);
    }

    pub fn item(&mut self, list: &str, value: &str) {
        self.put(list, value, true);
    }

    /// A part of the text that is kept under its own name only if `--text-field` asks for it.
    pub fn part(&mut self, name: &str, value: &str) {
        if let role @ Role::Text(_) = self.builder.role(name) {
            self.builder.put(role, value, false);
        }
    }

    /// The text, from its paragraphs.
    pub fn text<T: AsRef<str>>(&mut self, paragraphs: impl IntoIterator<Item = T>) {
        let mut text = String::new();
        for paragraph in paragraphs.into_iter().filter(|paragraph| !paragraph.as_ref().trim().is_empty()) {
            text.extend([if text.is_empty() { "" } else { "\n\n" }, paragraph.as_ref().trim()]);
        }
        self.part("text", &text);
    }

    /// The text, already cut into tokens.
    pub fn tokenised(&mut self, (text, tokens): (String, Tokenised)) {
        self.part("text", &text);
        self.tokens = matches!(self.builder.role("text"), Role::Text(_)).then_some((text.len(), tokens));
    }

    fn put(&mut self, name: &str, value: &str, is_in_list: bool) {
        if name.len() > NAME_BYTES {
            return self.refuse(Cause::NameTooLong);
        } else if let Err(cause) = self.builder.check_size() {
            return self.refuse(cause);
        }
        let role = self.builder.role(name);
        self.has_id |= role == Role::Id && !value.trim().is_empty();
        self.builder.put(role, value, is_in_list);
    }

    /// Ends the record, which is the file's `row`th.
    fn finish(self, row: u64, only_id: Option<&str>) -> Document {
        let mut document = self.builder.finish_row(row);
        if let Some(id) = only_id.filter(|_| !self.has_id) {
            document.id = id.to_owned();
        }
        // The tokens no longer fit a text that other parts have joined.
        document.tokens = self
            .tokens
            .filter(|(length, _)| *length == document.text.len())
            .map(|(_, tokens)| Box::new(tokens));
        document
    }
}

/// The starts of the lines for which `is_start` holds of the rest of `bytes`.
pub(super) fn line_starts(bytes: &[u8], is_start: impl Fn(&[u8]) -> bool) -> Vec<usize> {
    let lines = std::iter::once(0).chain(memchr::memchr_iter(b'\n', bytes).map(|end| end + 1));
    // Files joined end to end keep their byte-order marks.
    let lines =
        lines.map(|start| start + if bytes[start..].starts_with(BOM.as_bytes()) { BOM.len() } else { 0 });
    lines.filter(|&start| is_start(&bytes[start..])).collect()
}

/// Each line without any byte-order mark, with its offset.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n').scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len() + 1), line.trim_start_matches(BOM)))
    })
}

pub(super) fn open(stream: &mut TextStream, grammar: impl Grammar) -> Opened<dyn Cutter> {
    let options = &stream.source.run.options;
    let is_plain = grammar.names_its_text() && options.text_field.is_empty() && options.id_field.is_none();
    let layout = if is_plain {
        Some(Layout::asked(options))
    } else {
        let records = whole_records(stream, &grammar)?;
        let put = |text: &str, builder: &mut RecordBuilder| {
            grammar.read(text, &mut Record::new(builder, &stream.source)).is_ok()
        };
        Layout::choose(&stream.source, &layout::sample(stream, records.into_iter(), put))?
    };
    Ok(layout.map(|layout| Box::new(RecordCutter { grammar: Arc::new(grammar), layout, rows: 0 }) as _))
}

/// Reads on until the buffer holds a whole record or the file's end, and says where its records lie.
fn whole_records(stream: &mut TextStream, grammar: &dyn Grammar) -> Result<Vec<Range<usize>>, Error> {
    loop {
        let buffer = stream.buffer();
        let mut bounds =
            if stream.is_at_end() { grammar.last_starts(buffer) } else { grammar.starts(buffer) };
        let opening = &buffer[..bounds.first().copied().unwrap_or(buffer.len())];
        // With no mark at all, the format's own reader must say what is wrong.
        if !opening.trim_ascii().is_empty() && (bounds.is_empty() || grammar.is_record(opening)) {
            bounds.insert(0, 0);
        }
        bounds.extend(stream.is_at_end().then_some(buffer.len()));
        if bounds.len() > 1 || stream.is_at_end() {
            return Ok(bounds.windows(2).map(|pair| pair[0]..pair[1]).collect());
        }
        stream.grow()?;
    }
}

struct RecordCutter {
    grammar: Arc<dyn Grammar>,
    layout: Layout,
    rows: u64,
}

impl Cutter for RecordCutter {
    fn cut(&mut self, stream: &mut TextStream) -> Result<Option<Box<dyn Piece>>, Error> {
        let records = whole_records(stream, &*self.grammar)?;
        let Some(last) = records.last() else { return Ok(None) };
        let is_last = stream.is_at_end();
        let (chunk, first_row) = (stream.cut(last.end), self.rows + 1);
        self.rows += records.len() as u64;
        let (grammar, layout) = (self.grammar.clone(), self.layout.clone());
        Ok(Some(Box::new(Records { chunk, records, first_row, is_last, grammar, layout })))
    }
}

struct Records {
    chunk: Chunk,
    records: Vec<Range<usize>>,
    first_row: u64,
    /// Whether the file ends with these.
    is_last: bool,
    grammar: Arc<dyn Grammar>,
    layout: Layout,
}

impl Records {
    /// Checks a stretch that is in no record.
    fn pass_over(&self, range: Range<usize>, left_out: &mut LeftOut) -> Result<(), Fault> {
        let is_last = self.is_last && range.end == self.chunk.bytes.len();
        let bytes = &self.chunk.bytes[range.clone()];
        if !is_last && bytes.trim_ascii().is_empty() {
            return Ok(());
        }
        let passed = self.grammar.pass_over(&String::from_utf8_lossy(bytes), is_last, left_out);
        passed.map_err(|fault| Fault { offset: range.end.min(range.start + fault.offset), ..fault })
    }
}

impl Piece for Records {
    fn size(&self) -> usize {
        self.chunk.bytes.len()
    }

    fn parse(self: Box<Self>, parsed: &mut Parsed) -> Result<(), Error> {
        let source = &self.chunk.source;
        let (mut builder, mut left_out) = (RecordBuilder::new(source, &self.layout), LeftOut::new());
        let mut finder = self.chunk.lines();
        let mut report = |checked: Result<(), Fault>, parsed: &mut Parsed| {
            checked.or_else(|fault| parsed.reject(source, finder.bad(fault.offset, fault.cause)))
        };
        let of_whole = |cause| Fault { offset: 0, cause };
        let is_only = self.is_last && self.first_row == 1 && self.records.len() == 1;
        report(self.pass_over(0..self.records[0].start, &mut left_out), parsed)?;
        for (range, row) in self.records.iter().zip(self.first_row..) {
            let mut record = Record::new(&mut builder, source);
            let text = self.chunk.text(range.clone()).map_err(of_whole);
            let read = text.and_then(|text| self.grammar.read(text, &mut record));
            let checked = match read.and_then(|()| record.check().map_err(of_whole)) {
                Ok(()) => {
                    let end = record.end;
                    record.note.take().into_iter().for_each(|note| source.note(note, 1));
                    parsed.documents.push(record.finish(row, is_only.then(|| source.stem())));
                    end.map_or(Ok(()), |end| self.pass_over(range.start + end..range.end, &mut left_out))
                }
                Err(fault) => {
                    builder.clear();
                    Err(Fault { offset: range.end.min(range.start + fault.offset), ..fault })
                }
            };
            report(checked, parsed)?;
        }
        for (name, count) in left_out {
            source.run.notes.add(Note::OutsideRecords, count, &format!("{name} in {}", source.file));
        }
        builder.close();
        Ok(())
    }
}
