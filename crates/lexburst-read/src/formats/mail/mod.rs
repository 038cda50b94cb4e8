//! Mailboxes in the mbox format, and single messages.

mod message;

use std::io::{BufRead, BufReader, Read};
use std::sync::{Arc, LazyLock};

use encoding_rs::{Encoding, UTF_8};

use regex::bytes::Regex;

use super::{Fit, Format, Open, Opened, Piece, Reader};
use crate::layout::{FieldSample, Layout};
use crate::limits::RECORD_BYTES;
use crate::record::RecordBuilder;
use crate::slice::Slice;
use crate::source::Source;
use crate::stream::{BLOCK, BOM};
use crate::unpack::Contents;
use crate::{Cause, Error, Parsed};

pub(super) const FORMAT: Format = Format {
    extensions: &["mbox", "mbx", "eml"],
    recognise,
    // Each message declares its own encoding, so the file is not decoded as a whole.
    open: Open::Bytes(open),
};

fn recognise(head: &[u8]) -> Fit {
    let mut lines = head.strip_prefix(BOM.as_bytes()).unwrap_or(head).split(|&byte| byte == b'\n');
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    // A letter in plain text may start `From Jane`.
    let has_no_sender = first.trim_ascii_end() == b"From" || first.starts_with(b"From - ");
    Fit::sure_if(is_dated_separator(first) || (has_no_sender && is_header(second)))
}

fn open(source: Arc<Source>, contents: Contents) -> Opened<dyn Reader> {
    let fields = message::FIELDS.map(|name| FieldSample::new(name.to_owned()));
    let Some(layout) = Layout::choose(&source, &fields)? else { return Ok(None) };
    let mut bytes = BufReader::new(contents.bytes);
    let head = bytes.fill_buf().map_err(|cause| source.io(cause))?;
    let (encoding, mark) = Encoding::for_bom(head).unwrap_or((UTF_8, 0));
    if encoding != UTF_8 || head.iter().take(2).any(|&byte| byte == 0) {
        return Err(source.fault(Cause::Malformed("mail in UTF-16 cannot be read; save it as UTF-8".into())));
    }
    let is_one_message = !head[mark..].trim_ascii_start().starts_with(b"From ");
    let line_end = if head.contains(&b'\n') || !head.contains(&b'\r') { b'\n' } else { b'\r' };
    bytes.consume(mark);
    Ok(Some(Box::new(Mailbox {
        source,
        layout,
        bytes,
        is_one_message,
        line_end,
        read_ahead: Vec::new(),
        consumed: 0,
        lines: 0,
        messages: 0,
    })))
}

/// Whether a line starts a message, whatever is around it. Not every program escapes other lines that begin
/// with `From`.
fn is_dated_separator(line: &[u8]) -> bool {
    static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)^From .* \w{3} +\w{3} +\d+ +\d+:\d\d.* \d{4}").expect("a valid pattern")
    });
    line.starts_with(b"From ") && SEPARATOR.is_match(line)
}

/// Whether a line is a header, and not prose such as `Note: this`.
fn is_header(line: &[u8]) -> bool {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)^(?:[a-z]+-[\w-]+|from|to|cc|date|subject|received|sender|status|path):")
            .expect("a valid pattern")
    });
    HEADER.is_match(line)
}

struct Mailbox {
    source: Arc<Source>,
    layout: Layout,
    bytes: BufReader<Slice>,
    is_one_message: bool,
    /// A carriage return in the mailboxes of old Macs.
    line_end: u8,
    /// The next message's first line, if it took that to tell that the last had ended.
    read_ahead: Vec<u8>,
    consumed: u64,
    lines: u64,
    messages: u64,
}

impl Mailbox {
    /// The next message and its first line, unless the file has ended.
    fn next_message(&mut self) -> Result<Option<(u64, Vec<u8>)>, Error> {
        let mut message = std::mem::take(&mut self.read_ahead);
        let first_line = self.lines + u64::from(message.is_empty());
        // Where the last line starts, if a header after it would make it a separator.
        let mut undated: Option<usize> = None;
        loop {
            let start = message.len();
            let room = (RECORD_BYTES + 1 - start) as u64;
            let read = (&mut self.bytes).take(room).read_until(self.line_end, &mut message);
            if let Some(end) = message[start..].last_mut().filter(|end| **end == self.line_end) {
                *end = b'\n';
            }
            let ended = read.map_err(|cause| self.source.io(cause))? == 0;
            self.lines += 1;
            self.consumed += (message.len() - start) as u64;
            let line = &message[start..];
            if message.len() > RECORD_BYTES {
                return Err(Error::Line(self.source.bad(first_line, Cause::TooLong)));
            }
            let separator = undated.take().filter(|_| is_header(line));
            if ended || separator.is_some() || is_dated_separator(line) {
                let next = if separator.is_some() { line.to_vec() } else { Vec::new() };
                message.truncate(separator.unwrap_or(start));
                if !message.trim_ascii().is_empty() {
                    self.read_ahead = next;
                    return Ok(Some((first_line, message)));
                } else if ended {
                    return Ok(None);
                }
                message = next;
            } else if line.starts_with(b"From ") && !self.is_one_message {
                let before = &message[..start];
                let is_apart = before.ends_with(b"\n\n")
                    || before.ends_with(b"\n\r\n")
                    || before.trim_ascii_end().is_empty();
                undated = is_apart.then_some(start);
            } else if line.starts_with(b">")
                && line[line.iter().take_while(|&&byte| byte == b'>').count()..].starts_with(b"From ")
            {
                message.remove(start);
            }
        }
    }
}

impl Reader for Mailbox {
    fn next_piece(&mut self) -> Result<Option<Box<dyn Piece>>, Error> {
        let mut piece = Messages {
            source: self.source.clone(),
            layout: self.layout.clone(),
            messages: Vec::new(),
            size: 0,
            first_row: self.messages + 1,
        };
        while piece.size < BLOCK
            && let Some(message) = self.next_message()?
        {
            piece.size += message.1.len();
            piece.messages.push(message);
            self.messages += 1;
        }
        Ok((piece.size > 0).then(|| Box::new(piece) as _))
    }

    fn consumed(&self) -> u64 {
        self.consumed
    }
}

struct Messages {
    source: Arc<Source>,
    layout: Layout,
    messages: Vec<(u64, Vec<u8>)>,
    size: usize,
    first_row: u64,
}

impl Piece for Messages {
    fn size(&self) -> usize {
        self.size
    }

    fn parse(self: Box<Self>, parsed: &mut Parsed) -> Result<(), Error> {
        let mut builder = RecordBuilder::new(&self.source, &self.layout);

        for ((line, bytes), row) in self.messages.iter().zip(self.first_row..) {
            match message::read(bytes, &self.source, &mut builder) {
                Ok(()) => parsed.documents.push(builder.finish_row(row)),
                Err(cause) => {
                    builder.clear();
                    parsed.reject(&self.source, self.source.bad(*line, cause))?;
                }
            }
        }
        builder.close();
        Ok(())
    }
}
