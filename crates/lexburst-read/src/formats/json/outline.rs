//! Finds where the records of a JSON file start and end, a block at a time and without parsing them.

use std::ops::Range;

use memchr::memchr2;

use crate::Cause;
use crate::limits::{MARKUP_NESTING, NAME_BYTES, NESTING};

pub enum Event {
    /// An array of records starts, under this key. The key of one at the top is empty.
    Array(String),
    Record(Range<usize>),
    /// A value that holds no records has been passed, under this key.
    Member(String),
    /// An object has started, or an object or an array has ended.
    Bracket,
}

pub enum Fault {
    /// The bytes end too soon.
    Unfinished,
    Invalid,
    PastLimit(Cause),
}

/// The objects and arrays that are open around the records.
pub struct Outline {
    /// Each one's closing bracket, and its key with those of its parents.
    open: Vec<(u8, String)>,
    /// Whether an object at the top is looked into. Otherwise it is a record.
    enters_objects: bool,
}

impl Outline {
    pub fn new(enters_objects: bool) -> Self {
        Outline { open: Vec::new(), enters_objects }
    }

    pub fn is_at_top(&self) -> bool {
        self.open.is_empty()
    }

    pub fn path(&self) -> &str {
        self.open.last().map_or("", |(_, path)| path)
    }

    /// Takes one step from `at`, or none at the file's end. After a fault, `at` is where the step began.
    pub fn next(&mut self, bytes: &[u8], at: &mut usize, is_at_end: bool) -> Result<Option<Event>, Fault> {
        let gap = skip_gap(bytes, *at);
        if gap.is_err() && is_at_end && self.is_at_top() {
            *at = bytes.len();
            return Ok(None);
        }
        *at = gap?;
        let (start, closing) = (*at, self.open.last().map(|&(bracket, _)| bracket));
        let (event, end) = match (bytes[start], closing) {
            (bracket, Some(closing)) if bracket == closing => {
                self.open.pop();
                (Event::Bracket, start + 1)
            }
            (b'"', Some(b'}')) => self.member(bytes, start)?,
            (b'[', None) => (self.enter(b']', String::new())?, start + 1),
            (b'{', None) if self.enters_objects => (self.enter(b'}', String::new())?, start + 1),
            (b'{', None) | (_, Some(b']')) => {
                let end = value_end(bytes, start)?;
                (Event::Record(start..end), end)
            }
            _ => return Err(Fault::Invalid),
        };
        *at = end;
        Ok(Some(event))
    }

    fn enter(&mut self, closing: u8, path: String) -> Result<Event, Fault> {
        if self.open.len() == NESTING {
            return Err(Fault::PastLimit(Cause::TooDeep));
        }
        self.open.push((closing, path.clone()));
        Ok(if closing == b']' { Event::Array(path) } else { Event::Bracket })
    }

    fn member(&mut self, bytes: &[u8], start: usize) -> Result<(Event, usize), Fault> {
        let key_end = value_end(bytes, start)?;
        let colon = skip_gap(bytes, key_end)?;
        if bytes[colon] != b':' {
            return Err(Fault::Invalid);
        }
        let key: String = serde_json::from_slice(&bytes[start..key_end]).map_err(|_| Fault::Invalid)?;
        let path = if self.open.len() == 1 { key } else { format!("{}.{key}", self.path()) };
        if path.len() > NAME_BYTES {
            return Err(Fault::PastLimit(Cause::NameTooLong));
        }
        let value = skip_gap(bytes, colon + 1)?;
        Ok(match bytes[value] {
            b'{' => (self.enter(b'}', path)?, value + 1),
            b'[' if bytes[skip_gap(bytes, value + 1)?] == b'{' => (self.enter(b']', path)?, value + 1),
            _ => (Event::Member(path), value_end(bytes, value)?),
        })
    }
}

/// Passes white space and commas, and the byte-order marks, comments and code fences that stray among them.
fn skip_gap(bytes: &[u8], mut at: usize) -> Result<usize, Fault> {
    loop {
        at += match bytes[at..] {
            [] | [b'/' | b'`' | 0xef] | [b'`' | 0xef, _] => return Err(Fault::Unfinished),
            [b' ' | b'\n' | b'\t' | b',' | 0x1a | 0x1e, ..] => 1,
            [0xef, 0xbb, 0xbf, ..] => 3,
            [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => {
                memchr::memchr(b'\n', &bytes[at..]).ok_or(Fault::Unfinished)?
            }
            _ => return Ok(at),
        };
    }
}

fn value_end(bytes: &[u8], start: usize) -> Result<usize, Fault> {
    if !matches!(bytes[start], b'"' | b'{' | b'[') {
        let length =
            bytes[start..].iter().position(|byte| b",]} \n\t".contains(byte)).ok_or(Fault::Unfinished)?;
        return if length == 0 { Err(Fault::Invalid) } else { Ok(start + length) };
    }
    let (mut at, mut depth) = (start, 0);
    loop {
        match bytes.get(at).ok_or(Fault::Unfinished)? {
            b'"' => at = closing_quote(bytes, at + 1).ok_or(Fault::Unfinished)?,
            b'{' | b'[' if depth == MARKUP_NESTING => return Err(Fault::PastLimit(Cause::TooDeep)),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return Ok(at);
        }
    }
}

fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}
