//! Bytes to UTF-8, a block at a time: the one place where encodings are handled.

use std::sync::LazyLock;

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use regex::bytes::Regex;

/// Stands for bytes that do not decode. It is not UTF-8, so the record that holds it is reported.
const INVALID: u8 = 0xff;

/// Converts one file. UTF-8 passes through unchecked, to be checked with each record on a worker thread.
pub struct Decoder {
    /// Unknown while the file is plain ASCII, which reads the same in any encoding.
    encoding: Option<&'static Encoding>,
    /// What the file says of itself. Bytes that are plainly Unicode overrule it, as editors leave it unchanged.
    declared: Option<&'static Encoding>,
    converter: Option<encoding_rs::Decoder>,
}

impl Decoder {
    pub fn new(encoding: Option<&'static Encoding>) -> Self {
        Decoder { encoding, declared: None, converter: None }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.converter.as_ref().map_or(UTF_8, encoding_rs::Decoder::encoding)
    }

    /// Converts `buffer[start..]`, the file's next block, in place.
    pub fn convert(&mut self, buffer: &mut Vec<u8>, start: usize, is_last: bool) {
        self.declared = self.declared.or_else(|| declared_in(buffer));
        self.encoding = self.encoding.or_else(|| {
            let found = encoding_of(&buffer[start..], is_last)?;
            self.declared.filter(|_| found.output_encoding() != UTF_8).or(Some(found))
        });
        let Some(encoding) = self.encoding.filter(|&encoding| encoding != UTF_8) else { return };
        let converter = self.converter.get_or_insert_with(|| encoding.new_decoder());
        let block = buffer.split_off(start);
        let mut rest = &block[..];
        let mut scratch = [0; 8192];
        loop {
            let (result, read, written) =
                converter.decode_to_utf8_without_replacement(rest, &mut scratch, is_last);
            buffer.extend_from_slice(&scratch[..written]);
            rest = &rest[read..];
            match result {
                DecoderResult::InputEmpty => return,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => buffer.push(INVALID),
            }
        }
    }
}

/// The encoding in an XML declaration or a web page's `<meta>`, if it is not one of Unicode's.
fn declared_in(head: &[u8]) -> Option<&'static Encoding> {
    /// As far as HTML looks.
    const REACH: usize = 1024;
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let opening = r"<\?xml[^>]*encoding|<(?:!doctype html|html).*?<meta[^>]*charset";
        Regex::new(&format!(r#"(?is-u)\A(?:{opening})\s*=\s*["']?([\w.:-]+)"#)).expect("a valid pattern")
    });
    let head = head[..head.len().min(REACH)].trim_ascii_start();
    let found = head.starts_with(b"<").then(|| DECLARATION.captures(head))??;
    Encoding::for_label(&found[1]).filter(|encoding| encoding.output_encoding() != UTF_8)
}

/// The library's guess from where a block stops being ASCII, or nothing if it is all plain ASCII.
fn encoding_of(block: &[u8], is_last: bool) -> Option<&'static Encoding> {
    const BEFORE: usize = 512;
    const AFTER: usize = 16 << 10;
    const WORDS: usize = 100;
    let ascii = Encoding::ascii_valid_up_to(block);
    let (start, mut end) = (ascii.saturating_sub(BEFORE) / 2 * 2, block.len().min(ascii + AFTER));
    if end < block.len() || !is_last {
        // A character cut in two would rule out its own encoding; no byte below `0` is part of one.
        let after_sign = (ascii + 1..=end).rev().find(|&at| at % 2 == 0 && block[at - 1] < b'0');
        // Chinese may run on with no such byte. This cut is whole both in UTF-8 and in pairs of bytes.
        let before_character = || (ascii..end).step_by(2).rfind(|&at| block[at] & 0xc0 != 0x80);
        end = after_sign.or_else(before_character).unwrap_or(end);
    }
    // The library is slow, and learns nothing from plain words. It takes UTF-16 only in whole pairs of bytes.
    let is_paired = block[start..end].contains(&0);
    let words = block[start..end].split_inclusive(u8::is_ascii_whitespace);
    let mut sample = Vec::from_iter(words.filter(|word| is_paired || !word.is_ascii()).take(WORDS)).concat();
    sample.resize(sample.len().next_multiple_of(2), b' ');
    let guess = Encoding::for_label(disarm::api::detect_encoding(&sample).label.as_bytes());
    guess.filter(|&guess| guess != UTF_8 || ascii < block.len())
}
