//! A JSON file: an array of records, at the top or under a key, or one object after another.

use std::ops::Range;

use serde_json::{Map, Value};

use super::outline::{Event, Fault, Outline};
use crate::formats::{Cutter, Fit, Format, Open, Opened, Piece, jsonl};
use crate::layout::{self, Layout};
use crate::limits::NAME_BYTES;
use crate::notes::Note;
use crate::source::Found;
use crate::stream::TextStream;
use crate::{Cause, Error, ReadOptions, field_name};

pub(in crate::formats) const FORMAT: Format = Format {
    extensions: &["json"],
    recognise: |head| Fit::likely_if(starts_array(head) || jsonl::looks_like_jsonl(head)),
    open: Open::Text(open),
};

fn starts_array(head: &[u8]) -> bool {
    head.trim_ascii_start().strip_prefix(b"[").is_some_and(jsonl::looks_like_jsonl)
}

/// Whether the file starts as one large value, which JSON Lines cannot.
pub(in crate::formats) fn is_one_value(head: &[u8]) -> bool {
    starts_array(head) || head.trim_ascii_start().starts_with(b"{\n")
}

/// Which arrays hold the records.
enum Wanted {
    /// None: the objects at the top are the records.
    Top,
    /// Those whose first record has a text field by name.
    Named,
    /// The one under this key.
    Only(String),
}

pub(in crate::formats) fn open(stream: &mut TextStream) -> Opened<dyn Cutter> {
    let mut lines = jsonl::lines(stream.buffer())
        .map(|line| stream.buffer()[line].trim_ascii_end())
        .filter(|line| !line.starts_with(b"//"));
    let is_object = |line: &[u8]| line.starts_with(b"{") && line.ends_with(b"}");
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    if !is_one_value(stream.buffer()) && second.starts_with(b"{") && (is_object(first) || is_object(second)) {
        drop(lines);
        return jsonl::open_lines(stream);
    }
    drop(lines);
    let wanted = loop {
        match survey(stream) {
            Ok(wanted) => break wanted,
            Err(Fault::Unfinished) if !stream.is_at_end() => stream.grow()?,
            // Cutting finds the fault again, and reports it.
            Err(_) => break Wanted::Top,
        }
    };
    // One value that is no array of records must be seen whole, in case it is a table in another shape.
    let is_strings = stream
        .buffer()
        .trim_ascii_start()
        .strip_prefix(b"[")
        .is_some_and(|items| items.trim_ascii_start().starts_with(b"\""));
    let may_be_frame = matches!(wanted, Wanted::Top) || (is_strings && stream.source.found == Found::Named);
    let is_unfinished =
        |bytes: &[u8]| matches!(Outline::new(false).next(bytes, &mut 0, false), Err(Fault::Unfinished));
    while may_be_frame && !stream.is_at_end() && (is_strings || is_unfinished(stream.buffer())) {
        stream.grow()?;
    }
    if may_be_frame
        && stream.is_at_end()
        && let Some(lines) = rows_of_frame(stream.buffer(), &stream.source.run.options)
    {
        *stream = TextStream::of_text(stream.source.clone(), lines)?;
        return jsonl::open_lines(stream);
    }
    let outline = Outline::new(!matches!(wanted, Wanted::Top));
    let mut cutter =
        Records { outline, wanted, is_taking: None, layout: Layout::default(), rows: 0, ready: None };
    let (length, records) = cutter.find(stream)?;
    let is_aside = stream.source.found == Found::AmongTexts;
    if is_aside && records.first().is_none_or(|record| stream.buffer()[record.start] != b'{') {
        return Ok(None);
    }
    let samples = jsonl::sample(stream, records.iter().cloned());
    let Some(layout) = Layout::choose(&stream.source, &samples)? else { return Ok(None) };
    (cutter.layout, cutter.ready) = (layout, Some((length, records)));
    Ok(Some(Box::new(cutter)))
}

fn has_text(record: &[u8], options: &ReadOptions) -> bool {
    let (mut outline, mut at) = (Outline::new(true), 0);
    std::iter::from_fn(|| outline.next(record, &mut at, true).ok().flatten()).any(
        |event| matches!(event, Event::Member(path) if layout::is_text_name(options, &field_name(&path))),
    )
}

/// Looks through the first value for the records.
fn survey(stream: &TextStream) -> Result<Wanted, Fault> {
    let (bytes, options) = (stream.buffer(), &stream.source.run.options);
    let (mut outline, mut at) = (Outline::new(true), 0);
    // Each array of records, with its size so far.
    let mut arrays: Vec<(String, usize)> = Vec::new();
    let mut is_named = false;
    loop {
        match outline.next(bytes, &mut at, stream.is_at_end()) {
            Ok(Some(Event::Array(path))) if path.is_empty() => return Ok(Wanted::Only(path)),
            Ok(Some(Event::Array(path))) => arrays.push((path, 0)),
            Ok(Some(Event::Member(path))) if layout::is_text_name(options, &field_name(&path)) => {
                return Ok(Wanted::Top);
            }
            Ok(Some(Event::Record(record))) => {
                let Some((_, size)) = arrays.last_mut() else { return Ok(Wanted::Top) };
                is_named |= *size == 0 && has_text(&bytes[record.clone()], options);
                *size += record.len();
            }
            Ok(Some(_)) if !outline.is_at_top() => {}
            Err(Fault::Unfinished)
                if !stream.is_at_end() && !is_named && 2 * largest(&arrays).1 < bytes.len() =>
            {
                return Err(Fault::Unfinished);
            }
            _ if is_named => return Ok(Wanted::Named),
            // An object that is mostly something else is itself the record.
            _ if 2 * largest(&arrays).1 < at => return Ok(Wanted::Top),
            _ => return Ok(Wanted::Only(largest(&arrays).0)),
        }
    }
}

fn largest(arrays: &[(String, usize)]) -> (String, usize) {
    arrays.iter().max_by_key(|(_, size)| size).cloned().unwrap_or_default()
}

/// As JSON Lines, a table that is written by columns, with its header apart, or with its ids as keys.
fn rows_of_frame(bytes: &[u8], options: &ReadOptions) -> Option<String> {
    let frame = match serde_json::from_slice(bytes).ok()? {
        Value::Object(frame) => frame,
        texts => Map::from_iter([("text".to_owned(), texts)]),
    };
    let is_text = |name: &String| layout::is_text_name(options, &field_name(name));
    let length = |column: &Value| column.as_array().map(Vec::len).or(column.as_object().map(Map::len));
    let first = frame.values().next()?;
    let is_numbered = |column: &Value| {
        column.as_object().is_none_or(|cells| cells.keys().all(|key| key.parse::<u64>().is_ok()))
    };
    // Each row will repeat the names.
    let is_short = |name: &&str| name.len() <= NAME_BYTES;
    let is_by_columns = frame.keys().all(|name| is_short(&name.as_str()))
        && frame.values().all(|column| length(column).is_some() && length(column) == length(first))
        && (frame.keys().any(is_text) || frame.values().all(is_numbered))
        && !options.text_field.iter().any(|name| name.contains('.'));
    let rows: Vec<Map<String, Value>> = match (frame.get("columns"), frame.get("data")) {
        (Some(Value::Array(names)), Some(Value::Array(rows))) => {
            let names: Vec<String> = names
                .iter()
                .map(|name| name.as_str().filter(is_short).map(str::to_owned))
                .collect::<Option<_>>()?;
            let row = |row: &Value| {
                let cells = row.as_array().filter(|cells| cells.len() == names.len())?;
                Some(names.iter().cloned().zip(cells.iter().cloned()).collect())
            };
            rows.iter().map(row).collect::<Option<_>>()?
        }
        _ if is_by_columns => {
            let keys: Vec<&String> =
                first.as_object().map(|cells| cells.keys().collect()).unwrap_or_default();
            let cell =
                |column: &Value, row: usize| column.get(row).or_else(|| column.get(keys.get(row)?)).cloned();
            let row =
                |row| frame.iter().map(|(name, column)| Some((name.clone(), cell(column, row)?))).collect();
            (0..length(first)?).map(row).collect::<Option<_>>()?
        }
        _ if frame
            .values()
            .all(|record| record.as_object().is_some_and(|fields| fields.keys().any(is_text))) =>
        {
            let with_id = |(key, record): (&String, &Value)| {
                let mut fields = record.as_object().cloned().unwrap_or_default();
                if !fields.keys().any(|name| field_name(name) == "id") {
                    fields.insert("id".into(), key.clone().into());
                }
                fields
            };
            frame.iter().map(with_id).collect()
        }
        _ => return None,
    };
    Some(rows.into_iter().map(|row| Value::Object(row).to_string() + "\n").collect())
}

/// How many bytes hold some whole records, and where those are.
type Whole = (usize, Vec<Range<usize>>);

struct Records {
    outline: Outline,
    wanted: Wanted,
    /// Whether the open array is wanted, once its first record has shown that.
    is_taking: Option<bool>,
    layout: Layout,
    rows: u64,
    ready: Option<Whole>,
}

impl Records {
    /// Finds the buffer's whole records, reading on until there is one or the file ends.
    fn find(&mut self, stream: &mut TextStream) -> Result<Whole, Error> {
        let (mut at, mut records) = (0, Vec::new());
        loop {
            match self.outline.next(stream.buffer(), &mut at, stream.is_at_end()) {
                Ok(Some(Event::Record(record))) => {
                    if self.takes(&stream.buffer()[record.clone()], stream) {
                        records.push(record);
                    }
                }
                Ok(Some(Event::Array(_))) => self.is_taking = None,
                Ok(Some(_)) => {}
                Ok(None) => return Ok((at, records)),
                Err(_) if !records.is_empty() => return Ok((at, records)),
                Err(Fault::Unfinished) if !stream.is_at_end() => {
                    stream.cut(std::mem::take(&mut at));
                    stream.grow()?;
                }
                Err(fault) => {
                    let cause = match fault {
                        Fault::Unfinished => {
                            Cause::damaged("the JSON that starts here is cut short, or lacks a quote")
                        }
                        Fault::Invalid => Cause::damaged("it is not valid JSON from here on"),
                        Fault::PastLimit(cause) => cause,
                    };
                    return Err(Error::Record(stream.cut(at).lines().bad(at, cause)));
                }
            }
        }
    }

    fn takes(&mut self, record: &[u8], stream: &TextStream) -> bool {
        *self.is_taking.get_or_insert_with(|| {
            let (source, path) = (&stream.source, self.outline.path());
            let is_wanted = match &self.wanted {
                Wanted::Top => true,
                Wanted::Named => has_text(record, &source.run.options),
                Wanted::Only(key) => key == path,
            };
            if !path.is_empty() {
                let note = if is_wanted { Note::RecordsUnder } else { Note::OtherArray };
                source.run.notes.add(note, 1, &format!("{}: {path}", source.file));
            }
            is_wanted
        })
    }
}

impl Cutter for Records {
    fn cut(&mut self, stream: &mut TextStream) -> Result<Option<Box<dyn Piece>>, Error> {
        let (length, records) = match self.ready.take() {
            Some(ready) => ready,
            None => self.find(stream)?,
        };
        Ok((!records.is_empty())
            .then(|| jsonl::piece(stream.cut(length), records, &mut self.rows, &self.layout)))
    }
}
