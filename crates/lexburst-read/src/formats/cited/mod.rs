//! Bibliographic records. Each format gives the same fields, through [`Citation`].

mod medline;
pub mod pubmed;
mod ris;
mod smart;

use jiff::civil;
pub(super) use {medline::FORMAT as MEDLINE, ris::FORMAT as RIS, smart::FORMAT as SMART};

use super::records::{Fault, Record, lines};
use crate::limits::NAME_BYTES;

#[derive(Default)]
struct Citation {
    title: String,
    /// The abstract, a paragraph for each section.
    sections: Vec<String>,
    date: String,
    authors: Vec<Author>,
}

#[derive(Default)]
struct Author {
    /// As in `Swanson, Don R`.
    name: String,
    /// As in `Swanson DR`.
    short_name: String,
    affiliations: Vec<String>,
}

impl Citation {
    fn put(self, record: &mut Record) {
        record.one("title", &self.title);
        record.part("abstract", &self.sections.join("\n\n"));
        if let Some(date) = loose_date(&self.date) {
            record.one("date", &date);
            record.one("year", &date[..4]);
        }
        for Author { name, short_name, affiliations } in &self.authors {
            let name = if name.is_empty() { short_name } else { name };
            record.item("authors", name);
            record.item("short_authors", short_name);
            let name = &name[..name.floor_char_boundary(NAME_BYTES)];
            affiliations
                .iter()
                .for_each(|affiliation| record.item("affiliations", &format!("{name}: {affiliation}")));
        }
        record.text(std::iter::once(self.title).chain(self.sections));
    }
}

/// A date such as `1998 Sep-Oct`, `Summer 2000` or `2024/05/21/` in ISO form: its start, as exactly as
/// it is known.
fn loose_date(written: &str) -> Option<String> {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let written = written.to_lowercase();
    let mut parts = written.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    let year: i16 = parts.find_map(|part| part.parse().ok().filter(|_| part.len() == 4))?;
    let month = parts.next().and_then(|part| {
        (1..).zip(MONTHS).find(|(_, name)| part.starts_with(name)).map(|(n, _)| n).or(part.parse().ok())
    });
    // In `1998-99` the second number is a year.
    let Some(month) = month.filter(|month| (1..=12).contains(month)) else {
        return Some(format!("{year:04}"));
    };
    let day = parts.next().and_then(|day| civil::Date::new(year, month, day.parse().ok()?).ok());
    Some(day.map_or_else(|| format!("{year:04}-{month:02}"), |date| date.to_string()))
}

/// The values of a record whose lines start with a tag, or else continue the line before. Under the tag
/// `list`, each line that is not indented is a value of its own.
fn tagged<'a>(
    text: &'a str,
    format: &str,
    list: Option<&'static str>,
    split: fn(&str) -> Option<(&str, &str)>,
) -> Result<Vec<(&'a str, String)>, Fault> {
    let mut values: Vec<(&str, String)> = Vec::new();
    for (offset, line) in lines(text).filter(|(_, line)| !line.trim().is_empty()) {
        match (split(line), values.last_mut()) {
            (Some((tag, value)), _) => values.push((tag, value.trim().to_owned())),
            (None, Some(&mut (tag, _))) if Some(tag) == list && !line.starts_with([' ', '\t']) => {
                values.push((tag, line.trim().to_owned()));
            }
            (None, Some((_, value))) => value.extend([if value.is_empty() { "" } else { " " }, line.trim()]),
            (None, None) => return Err(Fault::at(offset, format!("not the start of a {format} record"))),
        }
    }
    Ok(values)
}

/// A line such as `AB  - text`, with a tag of `longest` capitals or digits at most.
fn dashed(line: &str, longest: usize) -> Option<(&str, &str)> {
    // A word processor may have changed the spaces and the dash.
    let (padded, value) = line.split_once(['-', '–', '—'])?;
    let tag = padded.trim_end();
    let is_tag = (2..=longest).contains(&tag.len())
        && tag.starts_with(|c: char| c.is_ascii_uppercase())
        && tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let is_apart = value.chars().next().is_none_or(char::is_whitespace);
    (is_tag && (3..=4).contains(&padded.chars().count()) && is_apart).then_some((tag, value))
}

/// Whether the line at the start of `bytes` has this tag.
fn starts_with_tag(bytes: &[u8], tag: &str) -> bool {
    let line = || String::from_utf8_lossy(&bytes[..bytes.len().min(16)]);
    bytes.starts_with(tag.as_bytes()) && dashed(&line(), tag.len()).is_some()
}

#[cfg(test)]
mod tests {
    use super::loose_date;

    #[test]
    fn loose_dates_keep_what_is_known() {
        for (written, date) in [
            ("2019 Mar", "2019-03"),
            ("1977 Sep 01", "1977-09-01"),
            ("1998 Sep-Oct", "1998-09"),
            ("1998 Dec-1999 Jan", "1998-12"),
            ("2004 Feb 9-15", "2004-02-09"),
            ("2001 Feb 30", "2001-02"),
            ("Summer 2000", "2000"),
            ("2000 Autumn", "2000"),
            ("1975-1976", "1975"),
            ("2024/05/21/", "2024-05-21"),
            ("2024///", "2024"),
        ] {
            assert_eq!(loose_date(written).as_deref(), Some(date), "{written}");
        }
        assert_eq!(loose_date("n.d."), None);
    }
}
