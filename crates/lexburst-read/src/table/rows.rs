//! Finds the rows and cells of delimited text, without copying them.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2};

use crate::Cause;
use crate::limits::FIELDS;
use crate::stream::{Chunk, is_fence};

/// The separator of a table whose cells run to the end of the line.
pub const ONE_COLUMN: u8 = b'\n';

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    /// Cells in the header, or 0 before it is known.
    pub width: usize,
}

/// Where a cell's contents lie. The limit on records keeps offsets within 32 bits.
#[derive(Clone, Copy)]
pub struct Span {
    start: u32,
    end: u32,
    has_doubled_quotes: bool,
}

impl Span {
    fn new(start: usize, end: usize, has_doubled_quotes: bool) -> Self {
        Span { start: start as u32, end: end as u32, has_doubled_quotes }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    fn unescape(self, written: &str) -> Cow<'_, str> {
        if !self.has_doubled_quotes {
            return written.into();
        }
        let (mut text, mut from) = (String::with_capacity(written.len()), 0);
        for quote in memchr_iter(b'"', written.as_bytes()).step_by(2) {
            text.push_str(&written[from..=quote]);
            from = quote + 2;
        }
        text.push_str(&written[from..]);
        text.into()
    }
}

pub struct Row {
    pub bytes: Range<usize>,
    spans: Range<usize>,
    /// Such a row is taken to end with the line on which its quote opens.
    pub has_unclosed_quote: bool,
}

/// The whole rows at the start of some bytes, less the empty ones.
#[derive(Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    spans: Vec<Span>,
    /// How many bytes they take up.
    pub length: usize,
}

impl Rows {
    /// Finds up to `most` rows. Unless the bytes end the file, a row that may go on is left.
    pub fn scan(bytes: &[u8], is_at_end: bool, dialect: Dialect, most: usize) -> Self {
        let whole_lines =
            if is_at_end { bytes.len() } else { memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1) };
        let scanner = Scanner { bytes: &bytes[..whole_lines], is_at_end, dialect };
        let mut found = Rows::default();
        while found.length < whole_lines && found.rows.len() < most {
            let (start, first) = (found.length, found.spans.len());
            let Some((end, has_unclosed_quote)) = scanner.row(start, &mut found.spans) else { break };
            found.length = whole_lines.min(end + 1);
            // In a single column, `""` is the only way to write an empty cell.
            let is_empty =
                found.spans[first..].iter().all(|s| bytes[s.range()].trim_ascii_start().is_empty())
                    && !(dialect.width == 1 && bytes[start] == b'"');
            if (is_empty && !has_unclosed_quote) || is_fence(&bytes[start..end]) {
                found.spans.truncate(first);
            } else {
                found.rows.push(Row {
                    bytes: start..end,
                    spans: first..found.spans.len(),
                    has_unclosed_quote,
                });
            }
        }
        found
    }

    pub fn spans(&self, row: &Row) -> &[Span] {
        &self.spans[row.spans.clone()]
    }

    /// A row's cells, from the chunk that was scanned.
    pub fn cells<'a>(
        &'a self,
        row: &Row,
        chunk: &'a Chunk,
    ) -> Result<impl Iterator<Item = Cow<'a, str>> + use<'a>, Cause> {
        let (text, start) = (chunk.text(row.bytes.clone())?, row.bytes.start);
        let written = move |span: &Span| &text[span.range().start - start..span.range().end - start];
        Ok(self.spans(row).iter().map(move |span| span.unescape(written(span))))
    }

    /// A row's cells for a first look, before its bytes are checked.
    pub fn lossy(&self, row: &Row, bytes: &[u8]) -> impl Iterator<Item = String> {
        self.spans(row)
            .iter()
            .map(|span| span.unescape(&String::from_utf8_lossy(&bytes[span.range()])).into())
    }
}

/// Adds a cell to the row that starts at `first`. One span stands for all the cells past the limit.
fn add(span: Span, spans: &mut Vec<Span>, first: usize) {
    if spans.len() <= first + FIELDS {
        spans.push(span);
    } else if !span.is_empty() {
        spans[first + FIELDS] = span;
    }
}

struct Scanner<'a> {
    bytes: &'a [u8],
    is_at_end: bool,
    dialect: Dialect,
}

enum Quoted {
    /// The cell, and where its separator or line end is.
    Closed(Span, usize),
    /// A lone quote, here, is followed by more of the cell.
    Stray(usize),
    Open,
}

impl Scanner<'_> {
    /// Adds the cells of the row at `start`. Gives its end and whether a quote is unclosed, or `None` if it
    /// takes more bytes to tell.
    fn row(&self, start: usize, spans: &mut Vec<Span>) -> Option<(usize, bool)> {
        let (first, has_tabs) = (spans.len(), self.dialect.separator == b'\t');
        let (mut at, mut has_quotes) = (start, false);
        loop {
            let opening = self.skip_spaces(at);
            let quoted = (self.bytes.get(opening) == Some(&b'"')).then(|| self.quoted(opening + 1));
            has_quotes |= quoted.is_some();
            let (span, end) = match quoted {
                None => self.plain(if has_tabs || at == start { at } else { opening }),
                Some(Quoted::Closed(span, end)) => (span, end),
                // A cell that merely starts with a quotation.
                Some(Quoted::Stray(quote)) if has_tabs || quote < self.line_end(opening) => self.plain(at),
                Some(Quoted::Open)
                    if has_tabs && (self.is_at_end || self.are_bare_rows(start..self.bytes.len())) =>
                {
                    self.plain(at)
                }
                Some(Quoted::Open) if !self.is_at_end => return None,
                Some(_) => return Some((self.line_end(opening), true)),
            };
            add(span, spans, first);
            if self.bytes.get(end).is_some_and(|&byte| byte != b'\n') {
                at = end + 1;
            } else if has_tabs && has_quotes && self.swallows_cells(start..end, spans.len() - first) {
                spans.truncate(first);
                return Some((self.bare_row(start, spans), false));
            } else {
                return Some((end, false));
            }
        }
    }

    fn skip_spaces(&self, at: usize) -> usize {
        at + self.bytes[at..].iter().take_while(|&&byte| byte == b' ').count()
    }

    fn line_end(&self, at: usize) -> usize {
        memchr(b'\n', &self.bytes[at..]).map_or(self.bytes.len(), |length| at + length)
    }

    fn plain(&self, at: usize) -> (Span, usize) {
        let length = memchr2(self.dialect.separator, b'\n', &self.bytes[at..]);
        let end = length.map_or(self.bytes.len(), |length| at + length);
        (Span::new(at, end, false), end)
    }

    fn quoted(&self, start: usize) -> Quoted {
        let mut at = start;
        while let Some(length) = memchr(b'"', &self.bytes[at..]) {
            let quote = at + length;
            if self.bytes.get(quote + 1) == Some(&b'"') {
                at = quote + 2;
                continue;
            }
            let end = self.skip_spaces(quote + 1);
            return match self.bytes.get(end) {
                Some(&byte) if byte != b'\n' && byte != self.dialect.separator => Quoted::Stray(quote),
                _ => Quoted::Closed(Span::new(start, quote, at > start), end),
            };
        }
        Quoted::Open
    }

    /// Whether quotes that only belong to the text have joined what were cells or rows of a TSV file.
    fn swallows_cells(&self, row: Range<usize>, cells: usize) -> bool {
        memchr_iter(b'\t', &self.bytes[row.clone()]).count() >= cells && self.are_bare_rows(row)
    }

    /// Whether there are lines here that would each be a full row if quotes meant nothing.
    fn are_bare_rows(&self, range: Range<usize>) -> bool {
        let is_open = range.end == self.bytes.len() && !self.is_at_end;
        let mut lines = self.bytes[range].split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
        let is_row =
            |line: &[u8]| line[0] != b'\t' && memchr_iter(b'\t', line).count() + 1 == self.dialect.width;
        (!is_open || lines.clone().nth(1).is_some()) && lines.all(is_row)
    }

    fn bare_row(&self, mut at: usize, spans: &mut Vec<Span>) -> usize {
        let first = spans.len();
        loop {
            let (span, end) = self.plain(at);
            add(span, spans, first);
            if self.bytes.get(end) != Some(&b'\t') {
                return end;
            }
            at = end + 1;
        }
    }
}
