//! The SMART format of the classic retrieval collections: Cranfield, CACM, CISI and Medlars.

use super::tagged;
use crate::formats::records::{self, Fault, Grammar, Record, line_starts};
use crate::formats::{Fit, Format, Open};

pub const FORMAT: Format = Format {
    extensions: &["all", "qry"],
    recognise: |head| Fit::sure_if(is_start(head.trim_ascii_start())),
    open: Open::Text(|stream| records::open(stream, Smart)),
};

const FIELDS: [(&str, &str); 5] =
    [("I", "id"), ("T", "title"), ("B", "source"), ("K", "keywords"), ("C", "categories")];

fn is_start(line: &[u8]) -> bool {
    let marks = [&b".I "[..], b".I\t", ".I\u{a0}".as_bytes()];
    marks.iter().find_map(|mark| line.strip_prefix(*mark)?.first()).is_some_and(u8::is_ascii_digit)
}

/// A dot and a capital alone on a line, or the line that starts a record.
fn tag(line: &str) -> Option<(&str, &str)> {
    let (tag, value) = line.strip_prefix('.')?.split_at_checked(1)?;
    (is_start(line.as_bytes()) || (tag.chars().all(|c| c.is_ascii_uppercase()) && value.trim().is_empty()))
        .then_some((tag, value))
}

struct Smart;

impl Grammar for Smart {
    fn starts(&self, bytes: &[u8]) -> Vec<usize> {
        line_starts(bytes, is_start)
    }

    fn read(&self, text: &str, record: &mut Record) -> Result<(), Fault> {
        let values = tagged(text, "SMART", Some("A"), tag)?;
        let of = |tag| {
            Vec::from_iter(values.iter().filter(|(own, _)| *own == tag).map(|(_, value)| value.as_str()))
                .join(" ")
        };
        FIELDS.into_iter().for_each(|(tag, name)| record.one(name, &of(tag)));
        values.iter().filter(|(tag, _)| *tag == "A").for_each(|(_, author)| record.item("author", author));
        let (title, body) = (of("T"), of("W"));
        record.part("abstract", &body);
        // Cranfield's abstracts begin with their titles.
        record.text([if body.starts_with(&title) { "" } else { &title }, &body]);
        Ok(())
    }
}
