//! Finds a table's separator and its header row.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::rows::{Dialect, ONE_COLUMN, Row, Rows};
use crate::limits::FIELDS;
use crate::{Cause, field_name};

const SEPARATORS: [u8; 5] = [b',', b'\t', b';', b'|', ONE_COLUMN];
const SAMPLE_ROWS: usize = 60;
/// A longer cell is not a column's name, and is looked at no further.
const NAME_BYTES: usize = 200;

pub struct Header {
    pub dialect: Dialect,
    /// One for each cell, all different.
    pub names: Vec<String>,
    /// Cells up to the last that has a name.
    named: usize,
    /// Where the row lies, without its line end.
    pub start: usize,
    pub end: usize,
    pub title_rows: usize,
    /// Whether it has one of the names sought.
    pub has_key: bool,
    /// Whether the row is more likely the first record of a table that has no header.
    pub is_data: bool,
    /// Whether this is plainly a table, even with no file name to say so.
    pub is_convincing: bool,
}

impl Header {
    /// The header of a file with no rows.
    pub fn none() -> Self {
        Header {
            dialect: Dialect { separator: b',', width: 0 },
            names: Vec::new(),
            named: 0,
            start: 0,
            end: 0,
            title_rows: 0,
            has_key: false,
            is_data: false,
            is_convincing: false,
        }
    }

    /// What stands for the header if its row is data: nothing, before that row, with columns named by place.
    pub fn by_place(self) -> Self {
        let mut names = vec![String::new(); self.names.len()];
        make_distinct(&mut names);
        Header { names, end: self.start, ..self }
    }

    /// Refuses a row that does not fit. Empty cells at the end of a row, or of the header, do not count.
    pub fn check(&self, rows: &Rows, row: &Row) -> Result<(), Cause> {
        let spans = rows.spans(row);
        if row.has_unclosed_quote {
            Err(Cause::UnclosedQuote)
        } else if spans.len() == self.names.len()
            || spans.get(self.named..).is_some_and(|extra| extra.iter().all(|span| span.is_empty()))
        {
            Ok(())
        } else if spans.len() > FIELDS {
            Err(Cause::TooManyFields)
        } else {
            Err(Cause::Width { expected: self.names.len(), found: spans.len() })
        }
    }
}

/// The best header among the first rows of `bytes`, or `None` if they hold no whole row. One of `keys`
/// marks a row as the header; failing that, the shape of the table does. `usual` wins a tie.
pub fn find_header(bytes: &[u8], is_at_end: bool, usual: u8, keys: &[String]) -> Option<Header> {
    let unquoted: Vec<u8> = bytes.iter().take(8).copied().filter(|&byte| byte != b'"').collect();
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\n', ..] = unquoted[..] {
        let start = memchr::memchr(b'\n', bytes)? + 1;
        let header = best_header(&bytes[start..], is_at_end, [separator, ONE_COLUMN], keys)?;
        return Some(Header {
            start: start + header.start,
            end: start + header.end,
            is_convincing: true,
            ..header
        });
    }
    let others = SEPARATORS.into_iter().filter(|&other| other != usual);
    best_header(bytes, is_at_end, [usual].into_iter().chain(others), keys)
}

fn best_header(
    bytes: &[u8],
    is_at_end: bool,
    separators: impl IntoIterator<Item = u8>,
    keys: &[String],
) -> Option<Header> {
    let headers =
        separators.into_iter().filter_map(|separator| Sample::new(bytes, is_at_end, separator).header(keys));
    let best = headers.min_by_key(|(header, share_fitting)| {
        let is_split = header.names.len() > 1;
        let is_table = is_split && *share_fitting >= 50;
        // A first row that one separator splits counts for more than another separator in the rows below.
        let is_on_top = is_split && header.title_rows == 0;
        let is_whole = header.dialect.separator == ONE_COLUMN;
        let is_plain_table =
            is_table && is_unspaced(&bytes[header.start..header.end], header.dialect.separator);
        Reverse((header.has_key, is_table, is_plain_table, is_on_top, *share_fitting, is_whole, header.named))
    });
    best.map(|(header, _)| header)
}

/// The first rows, as one separator divides them.
struct Sample<'a> {
    bytes: &'a [u8],
    separator: u8,
    rows: Rows,
}

impl<'a> Sample<'a> {
    fn new(bytes: &'a [u8], is_at_end: bool, separator: u8) -> Self {
        Sample {
            bytes,
            separator,
            rows: Rows::scan(bytes, is_at_end, Dialect { separator, width: 0 }, SAMPLE_ROWS),
        }
    }

    fn width(&self, row: &Row) -> usize {
        self.rows.spans(row).len()
    }

    fn filled(&self, row: &Row) -> usize {
        self.rows.spans(row).iter().filter(|span| !span.is_empty()).count()
    }

    fn is_comment(&self, row: &Row) -> bool {
        let line = &self.bytes[row.bytes.clone()];
        line.starts_with(b"# ") || line.starts_with(b"##")
    }

    /// The row's cells as names, if they are short enough to be.
    fn names(&self, row: &Row) -> Option<Vec<String>> {
        let is_short = row.bytes.len() <= NAME_BYTES * self.width(row);
        is_short.then(|| self.rows.lossy(row, self.bytes).map(|cell| field_name(&cell)).collect())
    }

    /// The header, and the percentage of the rows below that fit it.
    fn header(&self, keys: &[String]) -> Option<(Header, usize)> {
        let rows = &self.rows.rows;
        let (index, has_key) = match self.separator {
            ONE_COLUMN => self.single_header(keys)?,
            _ => self.split_header(keys)?,
        };
        let row = &rows[index];
        let mut names: Vec<String> = self.rows.lossy(row, self.bytes).map(|cell| field_name(&cell)).collect();
        let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let looks_like_names = self.rows.lossy(row, self.bytes).all(|cell| looks_like_name(&cell));
        let below = &rows[index + 1..];
        let is_data = !has_key && self.is_like_those_below(row, below).unwrap_or(!looks_like_names);
        make_distinct(&mut names);
        let mut header = Header {
            dialect: Dialect { separator: self.separator, width: names.len() },
            names,
            named,
            start: row.bytes.start,
            end: row.bytes.end,
            title_rows: index,
            has_key,
            is_data,
            is_convincing: false,
        };
        let fitting = below.iter().filter(|row| header.check(&self.rows, row).is_ok()).count();

        let is_regular = named > 1 && fitting == below.len() && fitting >= 2 && index == 0;
        let is_unspaced = is_unspaced(&self.bytes[row.bytes.clone()], self.separator);
        let has_keyed_columns = has_key && named > 1 && (2 * fitting >= below.len() || is_unspaced);
        let has_keyed_column =
            has_key && index == 0 && self.bytes[row.bytes.clone()] == *header.names[0].as_bytes();
        header.is_convincing =
            looks_like_names && (has_keyed_columns || has_keyed_column || (is_regular && is_unspaced));
        Some((header, (100 * fitting).checked_div(below.len()).unwrap_or(if index == 0 { 100 } else { 0 })))
    }

    /// Whether a row is data, if its columns tell: a word over numbers or dates is a name, but a value that
    /// comes again is not.
    fn is_like_those_below(&self, row: &Row, below: &[Row]) -> Option<bool> {
        let cells = |row| -> Vec<String> { self.rows.lossy(row, self.bytes).collect() };
        let top = cells(row);
        let below: Vec<_> = below.iter().map(cells).filter(|cells| *cells != top).collect();
        let column = |place: usize| {
            below.iter().filter_map(move |cells| cells.get(place)).filter(|cell| !cell.is_empty())
        };
        let is_figures = |cell: &String| {
            cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
        };
        let heads_figures = |(place, cell): (usize, &String)| {
            cell.contains(char::is_alphabetic)
                && column(place).next().is_some()
                && column(place).all(is_figures)
        };
        if top.iter().enumerate().any(heads_figures) {
            return Some(false);
        }
        let comes_again = |(place, cell): (usize, &String)| column(place).any(|other| other == cell);
        top.iter().enumerate().any(comes_again).then_some(true)
    }

    fn has_key(&self, row: &Row, keys: &[String]) -> bool {
        self.names(row).is_some_and(|names| names.iter().any(|name| keys.contains(name)))
    }

    /// In one column, only comments or a title with an empty line under it can stand above the header.
    fn single_header(&self, keys: &[String]) -> Option<(usize, bool)> {
        let rows = &self.rows.rows;
        let first = rows.iter().position(|row| !self.is_comment(row)).or((!rows.is_empty()).then_some(0))?;
        if self.has_key(&rows[first], keys) {
            return Some((first, true));
        }
        let is_set_apart = |next: &&Row| next.bytes.start > rows[first].bytes.end + 1;
        let is_titled = rows.get(first + 1).filter(is_set_apart).is_some_and(|next| self.has_key(next, keys));
        Some((first + usize::from(is_titled), is_titled))
    }

    fn split_header(&self, keys: &[String]) -> Option<(usize, bool)> {
        let rows = &self.rows.rows;
        let count = |width| rows.iter().filter(|row| self.width(row) == width).count();
        let widths = rows.iter().map(|row| self.width(row)).filter(|&width| width > 1);
        let width = widths.min_by_key(|&width| Reverse(count(width)))?;
        let is_wide = |row: &Row| self.width(row) == width && !self.is_comment(row);
        let fullest = rows.iter().filter(|row| is_wide(row)).map(|row| self.filled(row)).max().unwrap_or(0);
        let first_full = rows.iter().position(|row| is_wide(row) && self.filled(row) == fullest).unwrap_or(0);
        let is_keyed = |row: &Row| self.width(row) > 1 && !self.is_comment(row) && self.has_key(row, keys);
        // A full row may name groups of columns, but a value that is a key by chance tends to come again.
        let under_groups = || {
            let mut keyed = (first_full + 1..rows.len()).filter(|&index| is_keyed(&rows[index]));
            keyed.next().filter(|&index| index == first_full + 1 && keyed.next().is_none())
        };
        if let Some(index) = rows[..=first_full].iter().position(is_keyed).or_else(under_groups) {
            return Some((index, true));
        }
        let index = rows.iter().position(|row| is_wide(row) && self.filled(row) >= fullest.min(2))?;
        // One name with nothing to set it apart as a title heads a single column that holds separators.
        let is_lone_name =
            index > 0 && self.width(&rows[0]) == 1 && rows[0].bytes.end + 1 == rows[1].bytes.start;
        let is_one_word = !self.bytes[rows[0].bytes.clone()].trim_ascii().contains(&b' ');
        (!(is_lone_name && is_one_word)).then_some((index, false))
    }
}

/// A few words, or an identifier of any length.
fn looks_like_name(cell: &str) -> bool {
    match cell.split_whitespace().count() {
        1 if cell.is_ascii() => true,
        words => words <= 4 && cell.chars().count() <= 40,
    }
}

/// Titles and verse have commas too, but with a space after them.
fn is_unspaced(row: &[u8], separator: u8) -> bool {
    memchr::memmem::find(row, &[separator, b' ']).is_none()
}

/// Names each unnamed column by its place, and numbers a name that comes again.
fn make_distinct(names: &mut [String]) {
    let mut taken = HashSet::default();
    for (place, name) in (1..).zip(names) {
        if name.is_empty() {
            *name = format!("column_{place}");
        }
        while !taken.insert(name.clone()) {
            *name = format!("{name}_{place}");
        }
    }
}
