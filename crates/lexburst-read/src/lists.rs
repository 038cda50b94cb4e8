//! Small side tables, read whole: term lists, frequency lists and the like.

use std::sync::Arc;

use crate::formats::{self, Claim, InputFormat, json, jsonl};
use crate::layout::Layout;
use crate::limits::{FIELDS, FREE_TABLE_CELLS, TABLE_CELLS_A_BYTE};
use crate::record::RecordBuilder;
use crate::stream::Chunk;
use crate::table::{self, Dialect, Header, ONE_COLUMN, Rows};
use crate::{Cause, Cell, Error, Input, field_name, walk};

/// A side table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// The names, spelled as [`field_name`] spells them. Empty if there is no header.
    pub columns: Vec<String>,
    /// The rows that are not empty. Under a header, each has one cell a column.
    pub rows: Vec<Row>,
}

/// A row of a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The line on which it starts, for messages.
    pub line: u64,
    /// Its cells, without surrounding space. A missing value is empty.
    pub cells: Vec<String>,
}

impl Table {
    /// Where the column of this name is.
    pub fn column(&self, name: &str) -> Option<usize> {
        let name = field_name(name);
        self.columns.iter().position(|column| *column == name)
    }
}

/// Reads a list of terms: one a line, or the `term` (or `word`) column of a table.
pub fn read_terms(input: &Input) -> Result<Vec<String>, Error> {
    const KEYS: [&str; 5] = ["term", "terms", "word", "words", "token"];
    // A few lines such as `apollo 11` are more likely phrases than words with counts.
    let (table, path) = read(input, &KEYS, 10, None)?;
    let is_counted = |row: &Row| row.cells[1..].iter().all(|cell| cell.is_empty() || is_count(cell));
    let column = match KEYS.iter().find_map(|key| table.column(key)) {
        Some(column) => column,
        None if table.columns.len() <= 1 && table.rows.iter().all(is_counted) => 0,
        None => return Err(Error::NoTermColumn { path }),
    };
    let terms = table.rows.into_iter().map(|mut row| row.cells.swap_remove(column));
    Ok(terms.filter(|term| !term.is_empty()).collect())
}

/// Reads CSV, TSV, JSON Lines, Parquet, a workbook's first sheet or a plain list.
///
/// The header is the row that has one of the names in `keys`; of a plain list, only the first of them can
/// be. With no such row, `columns` is empty and every row is data. A plain list with a number at the end of
/// every line, or at the start as `uniq -c` puts it, gives rows of `[term, count]`.
pub fn read_table(input: &Input, keys: &[&str]) -> Result<Table, Error> {
    Ok(read(input, keys, 1, None)?.0)
}

/// [`read_table`] of only the first lines, to learn cheaply what a file is.
pub fn read_table_start(input: &Input, keys: &[&str]) -> Result<Table, Error> {
    Ok(read(input, keys, 1, Some(100))?.0)
}

fn read(
    input: &Input,
    keys: &[&str],
    fewest_counts: usize,
    most_lines: Option<usize>,
) -> Result<(Table, String), Error> {
    let chunk = load(input, most_lines)?;
    let path = chunk.source.path();
    Ok((parse(chunk, keys, fewest_counts)?, path))
}

/// A small file, or its first lines, as text.
pub(crate) fn load(input: &Input, most_lines: Option<usize>) -> Result<Chunk, Error> {
    let source = Arc::new(walk::named(input, &Arc::default()));
    source.naming.check(&source)?;
    let mut stream = formats::open_table(source, most_lines)?;
    Ok(match most_lines {
        Some(most) => {
            let last_end = memchr::memchr_iter(b'\n', stream.buffer()).take(most).last();
            stream.cut(last_end.map_or(stream.buffer().len(), |end| end + 1))
        }
        None => stream.cut_rest()?,
    })
}

/// A plain list is taken to have counts only if it has at least `fewest_counts` lines.
pub(crate) fn parse(chunk: Chunk, keys: &[&str], fewest_counts: usize) -> Result<Table, Error> {
    let source = chunk.source.clone();
    if formats::looks_like_jsonl(&chunk.bytes) {
        return from_jsonl(&chunk);
    }
    let is_table =
        matches!(source.naming.claim, Claim::Format(InputFormat::Csv | InputFormat::Tsv | InputFormat::Xlsx));
    let usual = if source.naming.claim == Claim::Format(InputFormat::Csv) { b',' } else { b'\t' };
    let keys: Vec<String> = keys.iter().map(|key| field_name(key)).collect();
    let header = table::find_header(&chunk.bytes, true, usual, &keys).unwrap_or_else(Header::none);
    let is_split = header.names.len() > 1;
    Ok(if header.has_key && (is_table || is_split || header.names[0] == keys[0]) {
        let rows = delimited(&chunk, header.dialect, Some(&header), usual)?;
        Table { columns: header.names, rows }
    } else if is_table || (is_split && header.dialect.separator == b'\t') {
        let separator = if header.title_rows == 0 { header.dialect.separator } else { ONE_COLUMN };
        let dialect = Dialect { separator, ..header.dialect };
        Table { columns: Vec::new(), rows: delimited(&chunk, dialect, None, usual)? }
    } else {
        Table {
            columns: Vec::new(),
            rows: plain_list(&chunk.into_text().map_err(Error::Line)?, fewest_counts),
        }
    })
}

/// Refuses a table that would be vast once every row had every column, although it came from few `bytes`.
pub(crate) fn check_extent(rows: usize, columns: usize, bytes: usize) -> Result<(), Cause> {
    if columns > FIELDS {
        Err(Cause::TooManyFields)
    } else if rows.saturating_mul(columns) > FREE_TABLE_CELLS.max(bytes.saturating_mul(TABLE_CELLS_A_BYTE)) {
        Err(Cause::TooManyCells)
    } else {
        Ok(())
    }
}

fn delimited(chunk: &Chunk, dialect: Dialect, header: Option<&Header>, usual: u8) -> Result<Vec<Row>, Error> {
    let scanned = Rows::scan(&chunk.bytes, true, dialect, usize::MAX);
    check_extent(scanned.rows.len(), dialect.width, chunk.bytes.len())
        .map_err(|cause| Error::Line(chunk.source.bad_file(cause)))?;
    let is_csv = usual == b',' || !matches!(dialect.separator, b'\t' | ONE_COLUMN);
    let mut finder = chunk.lines();
    let mut rows = Vec::new();
    for row in scanned.rows.iter().filter(|row| header.is_none_or(|header| row.bytes.start >= header.end)) {
        let line = finder.line_at(row.bytes.start);
        let checked = match header {
            Some(header) => header.check(&scanned, row),
            None if row.has_unclosed_quote => Err(Cause::UnclosedQuote),
            None => Ok(()),
        };
        let cells = checked.and_then(|()| scanned.cells(row, chunk));
        let cells = cells.map_err(|cause| Error::Line(chunk.source.bad(line, cause)))?;
        let mut cells: Vec<String> =
            cells.map(|cell| if is_csv { unguarded(&cell) } else { &cell }.trim().to_owned()).collect();
        if let Some(header) = header {
            cells.resize(header.names.len(), String::new());
        }
        rows.push(Row { line, cells });
    }
    Ok(rows)
}

/// Takes off the apostrophe that keeps a spreadsheet from running a cell of CSV as a formula.
fn unguarded(cell: &str) -> &str {
    let is_formula =
        |rest: &&str| rest.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\n']);
    cell.strip_prefix('\'').filter(is_formula).unwrap_or(cell)
}

fn from_jsonl(chunk: &Chunk) -> Result<Table, Error> {
    let layout = Layout::default();
    let mut builder = RecordBuilder::new(&chunk.source, &layout);
    let mut finder = chunk.lines();
    let mut records = Vec::new();
    for range in jsonl::lines(&chunk.bytes) {
        let line = finder.line_at(range.start);
        let result = chunk.text(range).and_then(|text| json::put_object(text, &mut builder));
        result.map_err(|cause| Error::Line(chunk.source.bad(line, cause)))?;
        records.push((line, builder.take_fields()));
    }
    let columns: Vec<String> = builder.names_met().map(|name| name.to_string()).collect();
    check_extent(records.len(), columns.len(), chunk.bytes.len())
        .map_err(|cause| Error::Line(chunk.source.bad_file(cause)))?;
    let places: foldhash::HashMap<_, usize> = builder.names_met().zip(0..).collect();
    let rows = records.into_iter().filter(|(_, fields)| !fields.is_empty()).map(|(line, fields)| {
        let mut cells = vec![String::new(); columns.len()];
        for (name, cell) in fields {
            cells[places[&name]] = match cell {
                Cell::One(value) => value,
                Cell::List(values) => serde_json::Value::from(values).to_string(),
            };
        }
        Row { line, cells }
    });
    Ok(Table { rows: rows.collect(), columns })
}

fn plain_list(text: &str, fewest_counts: usize) -> Vec<Row> {
    type Split = fn(&str) -> Option<(&str, &str)>;
    let count_last: Split = |line| line.rsplit_once([' ', '\t', ',', ';']);
    let count_first: Split = |line| line.split_once([' ', '\t']).map(|(count, term)| (term, count));
    let numbered = (1..).zip(text.lines().map(str::trim));
    let lines: Vec<(u64, &str)> =
        numbered.filter(|(_, text)| !text.is_empty() && !text.starts_with("# ")).collect();
    let row =
        |line, cells: &[&str]| Row { line, cells: cells.iter().map(|cell| cell.trim().to_owned()).collect() };
    let counted = |split: Split| -> Option<Vec<Row>> {
        let counted_row = |&(line, text): &(u64, &str)| {
            let (term, count) = split(text).filter(|(_, count)| is_count(count))?;
            Some(row(line, &[term.trim_end().trim_end_matches([',', ';']), count]))
        };
        lines.iter().map(counted_row).collect()
    };
    let rows = (lines.len() >= fewest_counts).then(|| counted(count_last).or_else(|| counted(count_first)));
    rows.flatten().unwrap_or_else(|| lines.iter().map(|&(line, text)| row(line, &[text])).collect())
}

fn is_count(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(f64::is_finite)
}
